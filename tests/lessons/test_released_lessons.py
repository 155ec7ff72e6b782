"""Learners keep their edited notebooks, so the code of the released lessons must go on running."""

import json
from pathlib import Path

import pytest

from tests.lesson import Lesson

RELEASED = json.loads((Path(__file__).parents[1] / "data" / "lessons_0.1.json").read_text(encoding="utf-8"))


@pytest.mark.parametrize("name", RELEASED)
def test_it_runs_unchanged(name):
    lesson = Lesson(RELEASED[name])
    assert lesson.explorers and not any(explorer.error for explorer in lesson.explorers.values())
    assert lesson.verdicts[0].status == "not attempted"

"""Each file here names its notebook as LESSON, and gets that lesson's parts as fixtures."""

import pytest

from tests.conftest import cells_of, lesson_called
from tests.lesson import Lesson


@pytest.fixture
def lesson(request):
    return lesson_called(request.module.LESSON)


@pytest.fixture
def nb(lesson):
    """The notebook's variables, as its last cell leaves them."""
    return lesson.variables


@pytest.fixture
def says(lesson):
    return lesson.says


@pytest.fixture
def move(lesson):
    return lesson.move


@pytest.fixture
def notches(lesson):
    return lesson.notches


@pytest.fixture
def edited(request):
    """Run the lesson afresh, after a learner's edits: a dict from old text to new."""

    def run(edits):
        sources = cells_of(request.module.LESSON, "code")
        for old, new in edits.items():
            assert any(old in source for source in sources), old
            sources = [source.replace(old, new) for source in sources]
        lesson = Lesson(sources)
        assert not any(explorer.error for explorer in lesson.explorers.values())
        return lesson

    return run

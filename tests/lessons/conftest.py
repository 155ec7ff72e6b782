"""Each file here names its notebook as LESSON, and gets that lesson's parts as fixtures."""

import pytest

from tests.conftest import lesson_called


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

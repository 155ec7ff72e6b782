"""Stop an answer whose loop never ends."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from gdhelpers._display import is_learners


class Endless(BaseException):
    """Not an Exception, so that an answer's own `except` cannot swallow it."""


@contextmanager
def line_limit(most: int) -> Iterator[None]:
    """Only the learner's own lines count. A library may run millions just to be imported."""
    lines = 0

    def count(*_: Any) -> Any:
        nonlocal lines
        lines += 1
        if lines > most:
            raise Endless
        return count

    debugger = sys.gettrace()
    sys.settrace(lambda frame, *_: count if _is_own(frame) else None)
    try:
        yield
    finally:
        sys.settrace(debugger)


def _is_own(frame: Any) -> bool:
    file = frame.f_code.co_filename
    # Libraries also make code from text, and Python gives all such code a name in angle brackets.
    library = sys.modules.get(frame.f_globals.get("__name__")) if file.startswith("<") else None
    return is_learners(getattr(library, "__file__", None) or file)

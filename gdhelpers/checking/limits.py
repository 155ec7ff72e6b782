"""Stop an answer whose loop never ends."""

import math
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import numpy as np

from gdhelpers._display import is_learners


class Endless(BaseException):
    """Not an Exception, so that an answer's own `except` cannot swallow it."""


def outgrows(value: Any, largest: float) -> bool:
    """Whether this is, or holds, more than so many things. A list may even hold itself."""
    if isinstance(value, int):
        return abs(value) > largest
    waiting, count = [value], 0
    while waiting and count <= largest:
        part = waiting.pop()
        count += (
            part.size if isinstance(part, np.ndarray) else len(part) if isinstance(part, list | tuple) else 0
        )
        waiting += part if isinstance(part, list | tuple) else ()
    return count > largest


@contextmanager
def line_limit(most: int, largest: float = math.inf) -> Iterator[None]:
    """Only the learner's own lines count. A library may run millions just to be imported.

    A number or a list that keeps doubling would soon fill the memory, so `largest` bounds those.
    """
    lines = 0

    def count(frame: Any, *_: Any) -> Any:
        nonlocal lines
        lines += 1
        if lines > most or largest < math.inf and any(outgrows(v, largest) for v in frame.f_locals.values()):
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

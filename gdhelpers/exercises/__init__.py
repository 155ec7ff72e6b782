"""The exercises, in a file for each notebook. Each file lists its own in a dict named EXERCISES."""

import importlib
import pkgutil
from collections import Counter
from functools import cache

from gdhelpers.checking.forms import Exercise


@cache
def all_exercises() -> dict[str, Exercise]:
    tables = [
        importlib.import_module(f"{__name__}.{m.name}").EXERCISES for m in pkgutil.iter_modules(__path__)
    ]
    if twice := [name for name, count in Counter(name for t in tables for name in t).items() if count > 1]:
        raise ValueError(f"Two lessons have an exercise called {twice[0]!r}. Rename one.")
    return {name: exercise for table in tables for name, exercise in table.items()}

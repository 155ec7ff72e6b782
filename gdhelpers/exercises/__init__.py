"""The exercises, one file a lesson. Each file lists its own in a dict named EXERCISES."""

import importlib
import pkgutil
from functools import cache

from gdhelpers.checking.forms import Exercise


@cache
def all_exercises() -> dict[str, Exercise]:
    lessons = [module.name for module in pkgutil.iter_modules(__path__)]
    tables = [importlib.import_module(f"{__name__}.{lesson}").EXERCISES for lesson in lessons]
    return {name: exercise for table in tables for name, exercise in table.items()}

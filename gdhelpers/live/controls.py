"""Controls. Each has a list of values, so the browser names a frame by position and never rounds."""

import math
from collections.abc import Sequence
from typing import Any

import ipywidgets as widgets
import numpy as np
from traitlets import validate

from gdhelpers import _inputs

_MAX_NOTCHES = 10_000


class _Slider(widgets.SelectionSlider):
    @validate("value")
    def _validate_value(self, proposal: Any) -> Any:
        """Any number goes to the nearest notch."""
        return min(values_of(self), key=lambda value: abs(value - proposal.value))


def _look(name: str) -> dict[str, Any]:
    return {"description": name, "style": {"description_width": "140px"}, "layout": {"width": "390px"}}


def notches(name: str, values: Sequence[Any], value: Any, digits: int = 4) -> widgets.Widget:
    """A slider over a list of numbers."""
    labels = [f"{v:,}" if isinstance(v, int) else f"{float(f'{v:.{digits}g}'):,.10g}" for v in values]
    index = int(np.argmin(np.abs(np.subtract(values, value))))
    return _Slider(options=list(zip(labels, values, strict=True)), index=index, **_look(name))


def slider(name: str, low: float, high: float, value: float, step: float | None = None) -> widgets.Widget:
    """Without a step, it moves by 1 if all its numbers are whole, and else by a hundredth of its range."""
    whole = all(isinstance(number, (int, np.integer)) for number in (low, high, value, step or 1))
    step = _inputs.positive(step or (1 if whole else (high - low) / 100), "A slider's step")
    if not 0 <= (high - low) / step <= _MAX_NOTCHES:
        raise ValueError(f"A slider runs from low up to high in at most {_MAX_NOTCHES:,} steps.")
    places = 6 - math.floor(math.log10(step))  # rounding there makes 0.1 + 0.2 come out as 0.3
    values = [round(low + i * step, places) + 0.0 for i in range(int((high - low) / step + 1e-6) + 1)]
    return notches(name, [round(v) for v in values] if whole else values, value, digits=8)


def log_slider(name: str, low: float, high: float, value: float) -> widgets.Widget:
    """Each notch multiplies the value by the same factor: 20 notches make a factor of 10."""
    low, high = _inputs.positive(low, "A log slider's low end"), _inputs.positive(high, "Its high end")
    values = [float(f"{low * 10 ** (i / 20):.3g}") for i in range(round(20 * math.log10(high / low)) + 1)]
    values[-1] = high
    values[int(np.argmin(np.abs(np.log(values) - math.log(value))))] = value
    return notches(name, values, value, digits=3)


def menu(name: str, options: Sequence[str]) -> widgets.Widget:
    return widgets.Dropdown(options=list(options), **_look(name))


def switch(name: str, value: bool) -> widgets.Widget:
    return widgets.Checkbox(value=value, **_look(name))


def values_of(control: Any) -> Sequence[Any]:
    if isinstance(control, widgets.Checkbox):
        return (False, True)
    if not hasattr(control, "options"):
        raise TypeError("Make each control with live.slider, log_slider, notches, menu or switch.")
    return [option[1] if isinstance(option, tuple) else option for option in control.options]


def notch_of(control: Any) -> int:
    return int(control.value) if isinstance(control, widgets.Checkbox) else control.index

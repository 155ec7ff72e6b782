"""What the learner is shown: a hint, a solution or a verdict."""

import base64
import io
import re
from dataclasses import dataclass
from html import escape

import numpy as np

from gdhelpers._display import PLAIN_TEXT
from gdhelpers._inputs import Array

_COLOURS = {"not attempted": "#888888", "correct": "#009E73", "wrong": "#D55E00", "crashed": "#CC79A7"}


@dataclass(frozen=True, repr=False, eq=False)
class Note:
    """Text for the learner: a heading, a body, and parts that stay folded until clicked."""

    heading: str
    text: str
    folded: tuple[str, ...] = ()
    is_code: bool = False
    paths: tuple[Array, Array] | None = None  # the learner's steps, and the right ones

    def __repr__(self) -> str:
        return "\n".join([f"{self.heading.capitalize()}.", self.text, *self.folded])

    def _repr_html_(self) -> str:
        body = f"<pre>{escape(self.text)}</pre>" if self.is_code else _marked_up(self.text)
        more = "".join(
            f"<details><summary>Another hint</summary>{_marked_up(t)}</details>" for t in self.folded
        )
        more += _picture(*self.paths) if self.paths else ""
        style = f"border-left: 4px solid {_COLOURS.get(self.heading, '#0072B2')}; padding: 4px 12px"
        return f'<div {PLAIN_TEXT} style="{style}"><b>{self.heading.capitalize()}.</b> {body}{more}</div>'


class Verdict(Note):
    """True only if the answer is correct."""

    @property
    def status(self) -> str:
        return self.heading

    def __bool__(self) -> bool:
        return self.status == "correct"


def _marked_up(text: str) -> str:
    return re.sub("`([^`]+)`", r"<code>\1</code>", escape(text)).replace("\n", "<br>")


def _picture(yours: Array, right: Array) -> str:
    from matplotlib.figure import Figure

    from gdhelpers import plots

    figure = Figure(figsize=(6.4, 2.5))
    ax, on_a_map = plots.axes(figure), right.ndim == 2
    lines = [tuple(path.T) if on_a_map else (np.arange(len(path)), path) for path in (right, yours)]
    # Frame the right path, and as much of the other as lies near it.
    known, other = (np.column_stack(line) for line in lines)
    near = (abs(other - known.mean(axis=0)) <= 4 * np.ptp(known, axis=0)).all(axis=1)
    xlim, ylim = plots.window_round(np.vstack([known, other[near]]))
    plots.label(
        ax,
        "Your steps beside the right ones",
        *(("w₁", "w₂") if on_a_map else ("step", "value")),
        xlim=xlim,
        ylim=ylim,
    )
    plots.series(ax, *lines[0], color=plots.BLUE, marker="o", markersize=6)
    plots.series(ax, *lines[1], color=plots.RED, marker="x", linestyle="--")
    plots.start(ax, *known[0])
    plots.legend(
        ax, {"right": plots.nth_style(0) | {"marker": "o"}, "yours": plots.nth_style(1) | {"marker": "x"}}
    )
    figure.savefig(png := io.BytesIO(), format="png", dpi=150)
    source = base64.b64encode(png.getvalue()).decode()
    return (
        f'<br><img src="data:image/png;base64,{source}" width="640" alt="Your steps beside the right ones">'
    )

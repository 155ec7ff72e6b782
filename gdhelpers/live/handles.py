"""Handles: places in a picture that stand for controls, and can be dragged."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes


def grab(
    ax: Axes, x: str | float, y: str | float | Callable[..., Any], about: tuple[float, float] | None = None
) -> None:
    """Let the pointer move a control, by a handle in this panel. Call it in a scene or in its frame.

    grab(ax, "w1", "w2")                     two controls are its coordinates; either may be a fixed number
    grab(ax, "w", lambda w: (w, loss(w)))    one control moves it along a track. `w` is an array
    grab(ax, "angle", track, about=(0, 0))   the same, turning about a point to face the pointer
    """
    ax.add_artist(Handle(x, y, about)).set(visible=False, in_layout=False)


class Handle(Artist):
    def __init__(self, x: Any, y: Any, about: Any) -> None:
        super().__init__()
        self.x, self.y, self.about = x, y, about

    def places(self, values: Mapping[str, Sequence[Any]]) -> dict[str, Any]:
        """Where it lies at each notch of its controls, in points from the picture's top left corner."""
        ax: Any = self.axes
        names = [name for name in (self.x, self.y) if isinstance(name, str)]
        xs, ys = (np.array(values[v], float) if isinstance(v, str) else v for v in (self.x, self.y))
        xs, ys = np.atleast_1d(*(ys(xs) if callable(ys) else (xs, ys)))
        if len(names) == 1:
            xs, ys = np.broadcast_arrays(xs, ys)

        def on_screen(x: Any, y: Any) -> Any:
            points = ax.transData.transform(np.column_stack(np.broadcast_arrays(x, y)))
            return np.nan_to_num(points * [1, -1] + [0, ax.figure.bbox.height]).clip(-1e6, 1e6).round(1)

        left, bottom, width, height = ax.bbox.bounds
        across = on_screen(xs, ax.get_ylim()[0])[:, 0]
        return {
            "box": [left, ax.figure.bbox.height - bottom - height, width, height],
            "controls": [list(values).index(name) for name in (names[0], names[-1])],
            "xs": across.tolist(),
            "ys": on_screen(ax.get_xlim()[0], ys)[:, 1].tolist(),
            "about": self.about and on_screen(*self.about)[0].tolist(),
            "sideways": bool(len(across) > 1 and abs(np.sign(np.diff(xs)).sum()) == len(xs) - 1),
        }

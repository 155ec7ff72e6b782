"""The engine that ties controls to a picture.

A scene is a function that draws a fixed backdrop on a Figure and returns a `frame` function. The frame
takes the controls' values, draws what moves, and returns a sentence. On each change the engine restores
the backdrop's pixels, paints only what the frame added, and sends one small PNG to the browser.
"""

import base64
import inspect
import io
from collections.abc import Callable, Sequence
from functools import cache, lru_cache, partial
from html import escape
from typing import Any

import ipywidgets as widgets
import numpy as np
from IPython import get_ipython
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.colors import to_rgb
from matplotlib.figure import Figure
from PIL import Image

from gdhelpers import plots
from gdhelpers._display import PLAIN_TEXT, describe

Frame = Callable[..., str]
Scene = Callable[..., Frame]


def _look(name: str) -> dict[str, Any]:
    return {"description": name, "style": {"description_width": "140px"}, "layout": {"width": "390px"}}


def slider(name: str, low: float, high: float, value: float, step: float | None = None) -> widgets.Widget:
    """Without a step, it moves by 1 if all its numbers are whole, and else by a hundredth of its range."""
    whole = all(isinstance(number, int) for number in (low, high, value, step or 1))
    step = step or (1 if whole else (high - low) / 100)
    if whole:
        return widgets.IntSlider(value=value, min=low, max=high, step=step, **_look(name))
    digits = ".3f" if step < 0.01 else ".2f"
    return widgets.FloatSlider(
        value=value, min=low, max=high, step=step, readout_format=digits, **_look(name)
    )


def log_slider(name: str, low: float, high: float, value: float) -> widgets.Widget:
    """Each notch multiplies the value by the same factor: 20 notches make a factor of 10."""
    ends = {"min": np.log10(low), "max": np.log10(high)}
    return widgets.FloatLogSlider(value=value, step=0.05, readout_format=".3g", **ends, **_look(name))


def notches(name: str, values: Sequence[Any], value: Any) -> widgets.Widget:
    """A slider over a list of numbers."""
    return widgets.SelectionSlider(options=[(f"{v:.4g}", v) for v in values], value=value, **_look(name))


def menu(name: str, options: Sequence[str]) -> widgets.Widget:
    return widgets.Dropdown(options=list(options), **_look(name))


def switch(name: str, value: bool) -> widgets.Widget:
    return widgets.Checkbox(value=value, **_look(name))


class Explorer:
    """Controls, a picture and a sentence.

    Controls that `scene` names as parameters choose a backdrop; the others go to its frame. `play` names
    a whole-number slider to give play and pause buttons.
    """

    def __init__(self, scene: Scene, alt: str, play: str | None = None, **controls: widgets.Widget) -> None:
        self.controls, self.alt = controls, alt
        self.png, self.sentence, self.error = b"", "", ""
        self._backdrop_names = list(inspect.signature(scene).parameters)[1:]
        self._stage = lru_cache(maxsize=6)(partial(_Stage, scene))
        width, height = (round(100 * inches) for inches in plots.SIZE)
        fit = {"width": "100%", "max_width": f"{width}px", "height": "auto", "margin": "0"}
        self.picture = widgets.Image(format="url", width=width, height=height, layout=fit)
        self._caption = widgets.HTML(layout={"max_width": f"{width}px", "min_height": "48px"})

        row, self._links = list(controls.values()), []
        if play:
            track = controls[play]
            pace = int(np.clip(8000 / track.max, 50, 400))  # milliseconds a frame
            buttons = widgets.Play(value=track.value, min=track.min, max=track.max, interval=pace)
            # Linked in the browser, so a slow kernel skips frames and never builds up a queue.
            self._links.append(widgets.jslink((buttons, "value"), (track, "value")))
            row.append(buttons)
        bar = widgets.Box(row, layout={"flex_flow": "row wrap", "max_width": f"{width}px"})
        self.widget = widgets.VBox([bar, self.picture, self._caption])
        self._parts = [*self._links, *row, bar, self.picture, self._caption, self.widget]

        self._redraw()
        for control in controls.values():
            control.observe(self._redraw, "value")
        _replace_earlier(self)

    def _redraw(self, _change: object = None) -> None:
        values = {name: control.value for name, control in self.controls.items()}
        try:
            with np.errstate(all="ignore"):
                stage = self._stage(*[values.pop(name) for name in self._backdrop_names])
                self.sentence, self.png = stage.render(values)
            # A data URL loads inside the page. Raw bytes take a detour that often costs a screen refresh.
            self.picture.value = b"data:image/png;base64," + base64.b64encode(self.png)
            self.error = ""
        except Exception as error:  # JupyterLab would show nothing at all
            self.sentence = self.error = describe(error)
        style = "line-height: 1.5; white-space: pre-wrap"
        # The Image widget has no alt text, so screen readers get it from an empty stand-in.
        alt = f'<span role="img" aria-label="{escape(self.alt)}"></span>'
        self._caption.value = f'<div {PLAIN_TEXT} style="{style}">{alt}{escape(self.sentence)}</div>'

    def close(self) -> None:
        """Free the widgets and pictures, which ipywidgets would otherwise keep for ever."""
        for part in getattr(self, "_parts", ()):  # none if it is closed already
            part.unobserve(None, "value")
            for piece in (part, getattr(part, "layout", None), getattr(part, "style", None)):
                if piece is not None:
                    piece.close()
        # IPython keeps a cell's earlier results in `Out`, so leave it next to nothing to hold.
        vars(self).clear()

    def _repr_mimebundle_(self, **_: Any) -> tuple[dict[str, Any], dict[str, Any]]:
        if not vars(self):
            return {"text/plain": "This explorer was replaced when its cell ran again."}, {}
        # A live notebook shows the widget. The PNG is for readers who have not run the cell.
        bundle = self.widget._repr_mimebundle_() | {"image/png": self.png}
        return bundle | {"text/plain": f"Explorer: {self.alt}"}, {"image/png": {"alt": self.alt}}


class _Stage:
    """A figure with its backdrop drawn and its axes fixed."""

    def __init__(self, scene: Scene, *choices: Any) -> None:
        figure = Figure(figsize=plots.SIZE, dpi=100, facecolor="white")
        self.canvas = FigureCanvasAgg(figure)
        self.frame = scene(figure, *choices)
        self.canvas.draw()
        self.backdrop = self.canvas.copy_from_bbox(figure.bbox)
        self.fixed = {ax: set(ax.get_children()) for ax in figure.axes}
        self.marks = {line for ax in figure.axes for line in ax.lines if line.zorder == plots.MARK_LAYER}
        for ax in self.fixed:
            ax.set_autoscale_on(False)

    def render(self, values: dict[str, Any]) -> tuple[str, bytes]:
        self.canvas.restore_region(self.backdrop)
        try:
            sentence = self.frame(**values) or ""
        finally:
            for ax, fixed in self.fixed.items():
                added = [artist for artist in ax.get_children() if artist not in fixed]
                # Stars are painted again, so that a path which arrives does not hide one.
                for artist in sorted(added + [m for m in self.marks if m.axes is ax], key=lambda a: a.zorder):
                    ax.draw_artist(artist)
                for artist in added:
                    artist.remove()
        size, rgba = self.canvas.get_width_height(), self.canvas.buffer_rgba()
        return sentence, _png(Image.frombytes("RGB", size, rgba, "raw", "RGBX"))  # X skips the alpha


def _png(pixels: Image.Image) -> bytes:
    """With a palette, at one byte a pixel, which compresses several times faster and smaller than three."""
    file = io.BytesIO()
    indexed = pixels.quantize(palette=_palette(), dither=Image.Dither.NONE)
    indexed.save(file, "png", compress_level=2)
    return file.getvalue()


@cache
def _palette() -> Image.Image:
    """Every course colour fading to white, for smooth edges, then the heat map's and a few spares."""
    fades = [np.linspace(to_rgb(colour), 1, 12, endpoint=False) for colour in plots.COLOURS]
    greys = np.linspace([0, 0, 0], 1, 29)
    spares = (np.indices((4, 4, 4)).reshape(3, -1).T + 0.5) / 4
    colours = np.vstack([greys, *fades, plots.HEAT(range(plots.HEAT.N))[:, :3], spares])
    palette = Image.new("P", (1, 1))
    palette.putpalette(np.round(255 * colours).astype(np.uint8).tobytes())
    return palette


_made_by_cell: dict[str, tuple[str, list[Explorer]]] = {}


def _replace_earlier(explorer: Explorer) -> None:
    """Close the explorers that the current cell made the last time it ran."""
    kernel = getattr(get_ipython(), "kernel", None)
    if kernel is None:
        return
    request = kernel.get_parent()
    cell = request["metadata"].get("cellId") or request["content"].get("code", "")
    run, made = _made_by_cell.get(cell, ("", []))
    if run != request["header"]["msg_id"]:
        while made:
            made.pop().close()
    _made_by_cell[cell] = (request["header"]["msg_id"], [*made, explorer])

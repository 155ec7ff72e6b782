"""An explorer: its widgets, its answers to the browser, and the still picture that outlives the kernel."""

import base64
import inspect
import io
from functools import lru_cache, partial
from html import escape
from pathlib import Path
from time import perf_counter
from typing import Any

import anywidget
import ipywidgets as widgets
import traitlets
from IPython import get_ipython
from IPython.display import display
from PIL import Image

from gdhelpers import plots
from gdhelpers._display import PLAIN_TEXT, describe
from gdhelpers.live.controls import notch_of, values_of
from gdhelpers.live.stage import Scene, Stage

WIDGET_VIEW = "application/vnd.jupyter.widget-view+json"

# A saved notebook keeps only a widget's name. So a still follows each widget, and one of the two shows.
_STILL = """<style>
.jp-OutputArea-child:has(.gd-picture) + .jp-OutputArea-child:has(.gd-still),
.jp-OutputArea-child:has(+ .jp-OutputArea-child .gd-still):not(:has(.gd-picture)) {{ display: none }}
</style><div class="gd-still"><img src="data:image/png;base64,{png}" alt="{alt}" width="{width}">
<p {plain}>{text}
<i>This is a still picture. To bring it to life, choose Run ▸ Run All Cells.</i></p></div>"""


class _Picture(anywidget.AnyWidget):
    # As text, since anywidget would watch a path for changes, on a thread of its own.
    _esm, _css = (Path(__file__).with_name(f"picture.{kind}").read_text("utf-8") for kind in ("js", "css"))
    setup = traitlets.Dict().tag(sync=True)


class Explorer:
    """Controls, a picture and a sentence.

    Controls that `scene` names as parameters choose a backdrop; the others go to its frame. `play` names
    a slider to give a Play button.
    """

    def __init__(self, scene: Scene, alt: str, play: str | None = None, **controls: widgets.Widget) -> None:
        self.controls, self.alt, self.play = controls, alt, play
        self._choices = {name: values_of(control) for name, control in controls.items()}
        self._backdrop_names = list(inspect.signature(scene).parameters)[1:]
        self._stage = lru_cache(maxsize=6)(partial(Stage, scene))
        self._frame = lru_cache(maxsize=2)(self._draw)

        setup = {
            "alt": alt,
            "size": [72 * inches for inches in plots.SIZE],
            "controls": [control.model_id for control in controls.values()],
            "counts": [len(values) for values in self._choices.values()],
            "play": play and {"control": list(controls).index(play), "pace": self._pace},
            "first": self._reply(self._at, []),
        }
        self._picture = _Picture(setup=setup)
        self._picture.on_msg(lambda picture, request, _: request and picture.send(self._reply(**request)))
        bar = widgets.Box(list(controls.values()), layout={"flex_flow": "row wrap"}).add_class("gd-controls")
        self.widget = widgets.VBox([bar, self._picture]).add_class("gd-explorer")
        self._parts = [*controls.values(), bar, self._picture, self.widget]
        _replace_earlier(self)

    @property
    def sentence(self) -> str:
        return self._frame(self._at)["text"]

    @property
    def numbers(self) -> dict[str, Any]:
        """The values behind the sentence, if the frame gave them."""
        return self._frame(self._at)["numbers"]

    @property
    def error(self) -> str:
        return self.sentence if self._frame(self._at).get("failed") else ""

    def save(self, path: str | Path) -> None:
        """Save the picture as .png, .svg or .pdf, or its playback as .gif."""
        kind = Path(path).suffix.lower()
        if kind not in (".png", ".svg", ".pdf", ".gif"):
            raise ValueError(f"End the name in .png, .svg, .pdf or .gif, not {Path(path).name!r}.")
        if kind != ".gif":
            Path(path).write_bytes(self._file(self._at, 200, kind[1:]))
            return
        # With no Play button, the last control is the one that moves.
        i, at = list(self.controls).index(self.play) if self.play else len(self.controls) - 1, self._at
        count = len(list(self._choices.values())[i])
        shown = sorted({*range(0, count, -(-count // 150)), count - 1})
        first, *rest = (
            Image.open(io.BytesIO(self._file((*at[:i], n, *at[i + 1 :]), dpi=100))) for n in shown
        )
        first.save(
            path, save_all=True, append_images=rest, duration=[self._pace] * len(rest) + [1500], loop=0
        )

    def close(self) -> None:
        """Free the widgets and pictures, which ipywidgets would otherwise keep for ever."""
        for part in getattr(self, "_parts", ()):  # none if it is closed already
            for piece in (part, getattr(part, "layout", None), getattr(part, "style", None)):
                if piece is not None:
                    piece.close()
        # IPython keeps a cell's earlier results in `Out`, so leave it next to nothing to hold.
        vars(self).clear()

    @property
    def _at(self) -> tuple[int, ...]:
        return tuple(map(notch_of, self.controls.values()))

    @property
    def _pace(self) -> int:
        """Milliseconds for each frame of playback."""
        return min(max(8000 // len(self._choices[self.play]), 50), 400) if self.play else 150

    def _staged(self, at: tuple[int, ...]) -> tuple[str, Stage, dict[str, Any]]:
        values = {name: choices[i] for (name, choices), i in zip(self._choices.items(), at, strict=True)}
        chosen = [values.pop(name) for name in self._backdrop_names]
        return repr(chosen), self._stage(*chosen), values

    def _draw(self, at: tuple[int, ...]) -> dict[str, Any]:
        try:
            name, stage, values = self._staged(at)
            return stage.overlay(values, self._choices) | {"stage": name, "backdrop": stage.backdrop}
        except Exception as error:  # JupyterLab would show nothing at all
            blank = {"svg": "", "handles": [], "numbers": {}, "stage": "", "backdrop": ""}
            return blank | {"text": describe(error), "failed": True}

    def _reply(self, at: Any, held: list[str]) -> dict[str, Any]:
        """The frame at these notches, with its backdrop unless the browser holds that already."""
        began, frame = perf_counter(), self._frame(tuple(at))
        left_out = ("numbers", "backdrop") if frame["stage"] in held else ("numbers",)
        sent = {name: part for name, part in frame.items() if name not in left_out}
        return sent | {"at": list(at), "cost": 1000 * (perf_counter() - began)}

    def _file(self, at: tuple[int, ...], dpi: int, kind: str = "png") -> bytes:
        _, stage, values = self._staged(at)
        stage.save(file := io.BytesIO(), values, self._choices, at, format=kind, dpi=dpi)
        return file.getvalue()

    def _ipython_display_(self) -> None:
        if not vars(self):
            return print("This explorer was replaced when its cell ran again.")
        png = "" if self.error else base64.b64encode(self._file(self._at, dpi=150)).decode()
        words = {"alt": escape(self.alt), "text": escape(self.sentence), "plain": PLAIN_TEXT}
        html, width = partial(_STILL.format, png=png, **words), round(100 * plots.SIZE[0])
        still = {"text/html": html(width=width), "image/png": png, "text/plain": f"Explorer: {self.alt}"}
        display({WIDGET_VIEW: self.widget._repr_mimebundle_()[WIDGET_VIEW]}, raw=True)
        display(still, metadata={"image/png": {"alt": self.alt, "width": width}}, raw=True)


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

import gc
import io
import math
import weakref

import ipywidgets as widgets
import numpy as np
import pytest
from PIL import Image

import gdhelpers as gd
from gdhelpers import data, explorers, live, optimizers, plots
from tests.conftest import RULES


def ends(control):
    if isinstance(control, widgets.Checkbox):
        return [False, True]
    if isinstance(control, widgets.FloatLogSlider):
        return [10**control.min, 10**control.max]
    if hasattr(control, "options"):
        values = [option[1] if isinstance(option, tuple) else option for option in control.options]
        return values if isinstance(control, widgets.Dropdown) else [values[0], values[-1]]
    return [control.min, control.max]


def picture(explorer):
    assert not explorer.error and explorer.sentence and "nan" not in explorer.sentence.split()
    assert len(explorer.picture.value) < 50_000
    assert len(Image.open(io.BytesIO(explorer.png)).getcolors()) > 20
    return bytes(explorer.picture.value)


def drive(explorer):
    """Each control to both ends, where the picture must differ, then all of them to random corners."""
    controls, first = list(explorer.controls.values()), picture(explorer)
    defaults = [control.value for control in controls]
    for control, default in zip(controls, defaults, strict=True):
        pictures = set()
        for end in ends(control):
            control.value = end
            pictures.add(picture(explorer))
        assert len(pictures) == len(ends(control)), (
            f"{control.description} changes nothing in: {explorer.alt}"
        )
        control.value = default
    rng = np.random.default_rng(0)
    for _ in range(40):
        control = controls[rng.integers(len(controls))]
        control.value = ends(control)[rng.integers(len(ends(control)))]
        picture(explorer)
    for control, default in zip(controls, defaults, strict=True):
        control.value = default
    assert picture(explorer) == first, "an earlier frame left a mark"


def test_every_control_of_every_lesson(lessons, number):
    found = lessons(number).explorers
    assert len(found) >= (2 if number else 1)
    for explorer in found:
        drive(explorer)


@pytest.mark.parametrize("rule", RULES)
def test_every_rule_can_be_explored_and_raced(rule, line):
    explorer = gd.explore(line, rule=rule)
    assert float(explorer.sentence.split("loss = ")[1].split(",")[0]) < 0.02 * line.loss([0, 0])
    assert rule.__name__ in explorers.race(rule).sentence


@pytest.mark.parametrize(
    ("arguments", "options"),
    [
        ([lambda w: (w - 4) ** 2], {}),
        ([lambda w: w[0] ** 2 + 5 * w[1] ** 2], {}),
        ([lambda x, y: math.sin(x) + (y - 2) ** 2], {"rule": optimizers.adam}),
        ([lambda w: w - math.log(w)], {"start": 5}),
        ([lambda w: (w[0] - 3e8) ** 2], {"start": [1e8]}),
        ([lambda w: (1e9 * w - 2) ** 2], {"start": 0}),
        ([abs], {"start": 2}),
        ([[1, 2, 3], [2, 4, 7]], {}),
        (data.diabetes(), {"batch_size": 32}),
        ([gd.Softmax(*data.digits().validation)], {"steps": 20}),
    ],
)
def test_a_learners_own_problem(arguments, options):
    explorer = gd.explore(*arguments, **options)
    drive(explorer)


def test_a_callbacks_error_is_shown_as_text_and_the_explorer_recovers():
    def scene(figure):
        ax = plots.axes(figure)

        def frame(n):
            ax.plot([0, 1], [0, 1])
            if n == 1:
                raise ValueError("<script>")
            return "fine"

        return frame

    explorer = live.Explorer(scene, "a line", n=live.slider("n", 0, 2, 0))
    explorer.controls["n"].value = 1
    shown = explorer.widget.children[-1].value
    assert "raise ValueError(" in shown and "&lt;script&gt;" in shown and "<script>" not in shown
    explorer.controls["n"].value = 2
    assert explorer.sentence == "fine" and not explorer.error


def test_a_first_explorer_needs_no_step_and_no_sentence():
    def scene(figure):
        ax = plots.axes(figure)
        return lambda x: plots.dot(ax, x, x)

    explorer = live.Explorer(scene, "a dot", x=live.slider("x", 0, 1, 0.5))
    assert (explorer.controls["x"].step, explorer.sentence, explorer.error) == (0.01, "", "")


def test_a_closed_explorer_lets_go_of_its_picture():
    explorer = explorers.race()
    held = weakref.ref(explorer.picture)
    explorer.close()
    explorer.close()
    gc.collect()
    assert held() is None and "replaced" in explorer._repr_mimebundle_()[0]["text/plain"]


def test_likely_slips_are_named():
    with pytest.raises(TypeError, match="slider for the rate"):
        gd.explore(abs, lr=0.1)
    for draw in (lambda: plots.curve(None, abs, (0, 1)), lambda: plots.contours(None, abs, (0, 1), (0, 1))):
        with pytest.raises(TypeError, match="Wrap a loss"):
            draw()


def test_an_explorer_keeps_its_own_copy_of_the_data():
    X, y = data.linear(50)
    explorer = gd.explore(X, y)
    first, slider = picture(explorer), explorer.controls["lr"]
    default, y[:] = slider.value, 0
    for slider.value in default / np.arange(9, 0, -1):
        pass
    assert picture(explorer) == first

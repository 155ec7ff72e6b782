"""The reference scene, in ipympl: contours with a 300-step path, and a loss curve, at 900 × 360."""

from typing import Any

import ipywidgets as widgets
import matplotlib.pyplot as plt
import numpy as np

from gdhelpers._inputs import Array


def _slider() -> widgets.IntSlider:
    return widgets.IntSlider(value=20, min=1, max=90)  # the rate, in thousandths


def _run(lr: float) -> tuple[Array, Array]:
    curvatures, path = np.array([1, 20]), [np.array([-3.0, 1.0])]
    for _ in range(300):
        path.append(path[-1] - lr * curvatures * path[-1])
    return np.array(path), np.square(path) @ curvatures / 2


def _figure(lr: float) -> tuple[Any, Any, Any]:
    figure, (left, right) = plt.subplots(1, 2, figsize=(9, 3.6), dpi=100)
    x, y = np.meshgrid(np.linspace(-4, 4, 90), np.linspace(-2, 2, 90))
    left.contour(x, y, (x**2 + 20 * y**2) / 2, 12)
    path, losses = _run(lr)
    right.set(yscale="log", ylim=(1e-8, 1e2))
    return figure, left.plot(*path.T, ".-")[0], right.plot(losses)[0]


def ipympl() -> widgets.Widget:
    """Used as its documentation advises: make the figure once, then change the lines' data."""
    plt.switch_backend("module://ipympl.backend_nbagg")
    slider = _slider()
    with plt.ioff():
        figure, path_line, loss_line = _figure(slider.value / 1000)

    def update(change: Any) -> None:
        path, losses = _run(change.new / 1000)
        path_line.set_data(*path.T)
        loss_line.set_ydata(losses)
        figure.canvas.draw_idle()

    slider.observe(update, "value")
    return widgets.VBox([slider, figure.canvas])

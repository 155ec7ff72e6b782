"""Fit a line by hand, and then let descent do it."""

from matplotlib.figure import Figure

from gdhelpers import plots
from gdhelpers.explorers import _stall
from gdhelpers.live import Explorer, Frame, Report, grab, notches, slider
from gdhelpers.optimizers import gradient_descent
from gdhelpers.problems import LeastSquares
from gdhelpers.runs import descend


def guess_the_price() -> Explorer:
    kg, paid = _stall.FOUR

    def scene(figure: Figure) -> Frame:
        left, right = plots.axes(figure, 2)
        _stall.receipts_panel(left, kg, "Your price is a line. Drag the ring")
        _stall.curve_panel(right, kg, paid, "The loss says how badly the line fits")
        _stall.grab_line(left, "w")
        grab(right, "w", lambda w: (w, _stall.loss_of(w, kg, paid)))
        plots.legend(left, _stall.KEY)

        def frame(w: float) -> Report:
            loss = _stall.loss_of(w, kg, paid)
            _stall.line_on(left, kg, paid, w)
            plots.dot(right, w, loss, plots.BLUE)
            bills = ", ".join(f"{bill:g}" for bill in w * kg)
            return f"At {w:g} coins a kilogram the bills would be {bills}. The loss is {loss:.2f}.", {
                "loss": loss
            }

        return frame

    alt = (
        "A line through four receipts, "
        "beside the point that it makes on the U-shaped curve of the loss at each price."
    )
    return Explorer(scene, alt, w=slider("price w", 0, 8, 2, 0.1))


def watch_it_learn() -> Explorer:
    line = LeastSquares(*_stall.FOUR)
    return _stall.learning_line(
        _stall.FOUR,
        lambda start, lr: descend(line, gradient_descent, start, lr, steps=20).path,
        20,
        "Step by step a line swings onto four receipts, while its point goes down a U-shaped curve.",
        lr=notches("learning rate", [0.002, 0.005, 0.01, 0.02, 0.04, 0.06, 0.1, 0.12, 0.14], 0.02),
    )

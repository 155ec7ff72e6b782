"""The numbers in the prose of 01_derivatives.ipynb, against what the notebook computes."""

LESSON = "derivatives"


def test_nudge_the_price_and_see_what_happens(nb, says, move):
    says("So the price rose by 0.1, and the loss rose by {}.", nb.loss(5.1) - nb.loss(5))
    says("The loss rose {} times as much as the price did.", nb.secant_slope(nb.loss, 5, 0.1))
    says(
        "A gap of 2 would give a slope of {}, because the curve gets steeper further on.",
        nb.secant_slope(nb.loss, 5, 2),
    )
    says(
        "About {}, {} and {}.",
        move("secant", w=5, h=0.001).slope,
        move("secant", w=6, h=0.001).slope,
        move("secant", w=2, h=0.001).slope,
    )
    says("A gap of 1.5 gives a slope of {}.", move("secant", w=3.5, h=1.5).slope)


def test_the_derivative(nb, says, move):
    says("The slopes close in on {}.", nb.secant_slope(nb.loss, 5, 1e-7))
    says(
        "It goes to {}, then to {}, and hops between them for ever.",
        move("walk_downhill", stride=2, step=12).path[1],
        move("walk_downhill", stride=2, step=12).path[2],
    )
    says("A stride of 1.5 is at {} after two steps.", move("walk_downhill", stride=1.5).path[2])


def test_slopes_by_hand(nb, says):
    says("At $w = 3$, for example, it is {}.", nb.secant_slope(lambda w: w**2, 3, 1e-7))
    says(
        r"The slope of $4w^2 + 5w$ at $w = 1$ is $8 \times 1 + 5 = {}$.",
        nb.secant_slope(lambda w: 4 * w**2 + 5 * w, 1, 1e-7),
    )


def test_the_chain_rule(nb, says):
    says("| Error | 9 | {} | {} |", 3 * 7.01 - 12, 3 * 7.01 - 21)
    says("| Loss | {} | {} | {} |", nb.big_loss(7), nb.big_loss(7.01), nb.big_loss(7.01) - nb.big_loss(7))
    says(r"So the slope is $18 \times 3 = {}$.", nb.secant_slope(nb.big_loss, 7, 1e-7))
    says("**Multiply the two:** 20 × 3 = {}.", nb.secant_slope(lambda w: 5 * (3 * w - 1) ** 2, 1, 1e-7))


def test_optional_close_up_a_curve_is_a_line(says, move):
    says("The slopes are then {} and {}.", move("zoom", power=100).left, move("zoom", power=100).right)
    says(
        "The left half has a slope of {} and the right half {}, however far you zoom.",
        move("zoom", shape="a corner", power=1000).left,
        move("zoom", shape="a corner", power=1000).right,
    )
    assert abs(move("zoom", power=100).left - move("zoom", power=100).right) < 0.1

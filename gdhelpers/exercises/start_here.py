"""First exercises, to practise on."""

from gdhelpers.checking.forms import Exercise, call


def square_error(guess: float, truth: float) -> float:
    return (guess - truth) ** 2


EXERCISES = {
    "pear_loss": Exercise(
        solution=9,
        moral="The prediction is 10, the error is 10 − 7 = 3, and 3² = 9.",
        hints=[
            "First predict the bill: the price times the kilograms.",
            "Subtract what was paid, then square.",
        ],
        mistakes=[
            (10, "That is the prediction. Subtract what was paid, and square the result."),
            (3, "That is the error. Now square it."),
            (-3, "That is the error, taken the other way round. Now square it."),
            (6, "You doubled the error. Squaring is multiplying it by itself."),
            (4, "You compared the price of 1 kg with the bill for 2 kg. Predict the bill first."),
            (
                -2,
                "You compared the price of 1 kg with the bill for 2 kg. Predict the bill, "
                "and square the error.",
            ),
            (2.25, "You compared prices for one kilogram. The error is in the whole bill."),
            (51, "You squared both numbers and then subtracted. Subtract first."),
            (100, "You squared the prediction. Subtract what was paid first."),
            (4.5, "There is only one receipt, so there is nothing to divide by."),
            (1, "In Python, 3 ^ 2 is not a square. Write 3 ** 2."),
            (-39, "Only what was paid is squared. Put brackets round the subtraction."),
        ],
    ),
    "taxi_loss": Exercise(
        solution=10,
        moral="The errors are 2 and −4, their squares are 4 and 16, and the mean of those is 10.",
        hints=[
            "Predict each fare, and find each error.",
            "Square each error, then add them and divide by 2.",
        ],
        mistakes=[
            (20, "That is the total of the squares. The loss is their mean."),
            (-1, "That is the mean error, in which misses cancel. Square each error first."),
            (1, "You averaged the errors, so they partly cancelled. Square each one first."),
            (-2, "That is the sum of the errors. Square each, then take the mean."),
            (3, "That is the mean size of the errors. Square each one first."),
            (6, "That is the total size of the errors. Square each, then take the mean."),
            (-6, "A square is never negative: (−4)² is 16. In Python, write (-4) ** 2."),
            (
                4,
                "That is one trip's square, or the square of the summed errors. Average both trips' squares.",
            ),
            (16, "That is the second trip alone. Take the mean of both."),
            (12, "Only the second square is halved. Put brackets round the sum."),
            (9, "You averaged the sizes and then squared. Square first."),
            (128.5, "You compared the price of 1 km with each whole fare. Predict the fares first."),
        ],
    ),
    "square_error": Exercise(
        solution=square_error,
        moral="That is the loss that most of this course uses.",
        hints=["In Python, x ** 2 is x squared.", "Subtract first, inside brackets."],
        cases=[call("With guess 7 and truth 4", 7, 4), call("With guess 1 and truth 6", 1, 6)],
        mistakes=[
            (
                lambda guess, truth: guess - truth**2,
                "Only truth is squared. Put brackets round the difference.",
            ),
            (lambda guess, truth: guess - truth, "That is the difference. Now square it."),
            (lambda guess, truth: (guess - truth) ^ 2, "In Python, ^ is not a power. Use **."),
            (lambda guess, truth: abs(guess - truth), "That is the size of the difference. Now square it."),
            (lambda guess, truth: guess**2 - truth**2, "Subtract first, and then square."),
        ],
    ),
}

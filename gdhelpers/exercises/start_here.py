"""A first exercise, to practise on."""

from gdhelpers.checking.forms import Exercise, call


def square_error(guess: float, truth: float) -> float:
    return (guess - truth) ** 2


EXERCISES = {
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
            (lambda guess, truth: guess**2 - truth**2, "Subtract first, and then square."),
        ],
    ),
}

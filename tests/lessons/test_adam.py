"""The numbers in the prose of 13_adam.ipynb, against what the notebook computes."""

from pytest import approx

from gdhelpers import optimizers

LESSON = "adam"


def test_explorers(says, move):
    assert move("adam_steps").moves[0] == approx([1, 1])
    uncorrected = move("adam_steps", corrected=False).moves
    says(r"${}\,\eta$, and more than $5\,\eta$.", uncorrected[0, 0])
    assert uncorrected.max() > 5
    says(r"$\beta_1 = 0.95$ gives ${}\,\eta$", move("adam_steps", corrected=False, beta1=0.95).moves[0, 0])
    assert move("adam_steps", corrected=False, beta2=0.99).moves[0] == approx([1, 1])
    assert set(move("race", surface="plateau").order[:2]) == {"rmsprop", "adam"}


def test_experiments(nb, says):
    assert nb.between_walls(optimizers.adam)[-1] == 1 and nb.between_walls(optimizers.amsgrad)[-1] < -0.9
    penalty, decay = nb.shrunk.values()
    assert abs(penalty[0]) < 0.05 and penalty[1] > 0.85 and decay == approx([0.997**300] * 2, abs=0.03)
    says(r"\approx {}$. We average", decay.mean())

"""The numbers in the prose of 06_batch_stochastic_minibatch.ipynb, against what the notebook computes."""

from pytest import approx

LESSON = "batch_stochastic_minibatch"


def test_ask_a_handful(says):
    says(
        "Carry on to the fourth, and its large slope throws the price past 4, to about {}.",
        3.632 - 0.05 * 2 * (3.632 * 4 - 17) * 4,
    )


def test_cutting_the_data_into_batches(says, move):
    says(
        "The two curves are then the same, and the price settles on {}.",
        move("pulling_rows", size=12, step=24).path[-1],
    )


def test_a_thousand_receipts(nb, says, move):
    end, bold = move("three_paths", seen=2000), move("three_paths", seen=2000, lr=0.005)
    says(
        "(The two columns are of similar size, so we leave them unstandardised, and the weights "
        "stay prices.) The best weights are near (4, 2), and leave a loss of about {}.",
        nb.stall.loss([4, 2]),
    )
    says(
        "Full-batch makes {}, mini-batch {} and stochastic {}.",
        end["Full-batch"][0],
        end["Mini-batch"][0],
        end.Stochastic[0],
    )
    says(
        "Their losses are {}, {} and {}, so stochastic is still ahead.",
        end["Full-batch"][1],
        end["Mini-batch"][1],
        end.Stochastic[1],
    )
    says("Full-batch and mini-batch get further, and mini-batch now wins, with {}.", bold["Mini-batch"][1])
    says("Stochastic jitters much more, and ends at {}.", bold.Stochastic[1])
    says("A rate of 0.005 ends {} above it.", move("batch_dial", size=50, lr=0.005).excess)
    assert all(move("batch_dial", size=50, lr=0.005, seed=seed).excess < 0.1 for seed in range(5))


def test_the_race(nb, says):
    assert 2 / nb.stall.curvatures()[-1] == approx(0.011, abs=1e-4)
    for seed in range(5):
        runs = [nb.train(size, lr, seed) for size, lr in [(1000, 0.008), (50, 0.003), (1, 0.0001)]]
        assert all(path[-1] == approx([4, 2], abs=0.06) and epochs < 100 for path, epochs in runs)
        assert len(runs[0][0]) < len(runs[1][0]) < len(runs[2][0])
        after_three_epochs = [nb.stall.loss(path[3 * (len(path) - 1) // epochs]) for path, epochs in runs]
        assert runs[0][1] > max(runs[1][1], runs[2][1])
        assert nb.stall.loss(nb.train(50, 0.003, seed)[0][20]) == approx(
            nb.stall.loss(nb.train(1000, 0.003)[0][20]), rel=0.2
        )
        assert after_three_epochs[0] > 10 and max(after_three_epochs[1:]) < 1.2
    says(
        "It has the prices, {} and {}, after reading {} receipts.",
        nb.trace.path[-1, 0],
        nb.trace.path[-1, 1],
        nb.trace.examples[-1],
    )


def test_optional_why_shuffle(nb, says):
    says("Shuffled, the loss settles near {}.", nb.losses_in_order(True)[-1])
    says(
        "Sorted, the last batches of each epoch all pull the prices up, and leave a loss of about {}.",
        nb.losses_in_order(False)[-1],
    )

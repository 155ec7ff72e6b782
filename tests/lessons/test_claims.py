"""What the lessons' prose and folded answers say, checked against their own variables and explorers."""

import re

import numpy as np
import pytest
from pytest import approx

import gdhelpers as gd
from gdhelpers import data, explorers, landscapes, optimizers
from gdhelpers.exercises import all_exercises
from gdhelpers.optimizers import gradient_descent, momentum


def after(words, sentence):
    """The first number after these words."""
    return float(
        re.search(re.escape(words) + r"\D*?(-?[\d,]*\.?\d+(e[-+]?\d+)?)", sentence)[1].replace(",", "")
    )


def arrival(sentence):
    return after("from step", sentence) if "from step" in sentence else np.inf


def notches(low, high):
    """The positions of a log slider."""
    return low * 10 ** np.arange(0, np.log10(high / low) + 1e-9, 0.05)


def test_00_dips(lessons):
    says = lessons(0).says
    assert "shallow dip" in says(0)
    assert all("deep dip" in says(0, start=start) for start in (3.5, 5.5, 6.5))
    assert not any("deep dip" in says(0, start=4, lr=lr) for lr in notches(0.56, 1))
    assert after("w =", says(0, start=8)) > 7.9


def test_01_secants_and_zoom(lessons):
    says = lessons(1).says
    for w in (1, 2, -1.5, 0):
        assert after("slope of", says(0, w=w, h=0.001)) == approx(2 * w, abs=0.01)
    assert after("slope of", says(0, w=-0.5, h=1.2)) > 0 > after("slope of", says(0, w=-0.5, h=0.9))
    close = says(1, power=71)
    assert after("is", close) - after("half, and", close) < 0.1
    assert after("is", says(1, power=1000)) == approx(-0.33, abs=0.01)
    assert "-1.00 across the left half, and 1.00" in says(1, shape="a corner", power=1000)


def test_01_difference_errors(lessons):
    def error(kind, h):
        return abs(after(kind, lessons(1).says(2, h=h)) - 3.63)

    assert error("Forward", 0.1) / error("Forward", 0.01) == approx(10, rel=0.05)
    assert error("Central", 0.1) / error("Central", 0.01) == approx(100, rel=0.05)
    gaps = 10.0 ** np.arange(-17, 0.1, 0.5)
    assert 1e-6 <= min(gaps, key=lambda h: error("Central", h)) <= 1e-5
    assert min(gaps, key=lambda h: error("Forward", h)) == approx(1e-8)
    assert error("Central", 1e-5) < 1e-9 and error("Forward", 1e-8) < 1e-7
    assert error("Central", 1e-17) == error("Forward", 1e-17) == 3.63


def test_02_tables_follow_the_closed_form(lessons):
    lesson, k = lessons(2), np.arange(27)
    assert lesson.gentle == approx(4 - 4 * 0.8**k)
    assert lesson.bold == approx(4 - 4 * (-0.8) ** k)
    assert [c[13] for c in lesson.step_table(lesson.bold).values()] == approx(
        [13, 4.2199, 0.048357, 0.0272008], rel=1e-5
    )


def test_02_regimes_and_stopping(lessons):
    lesson = lessons(2)
    for lr, words in {
        0.3: "creeps",
        0.5: "One step",
        0.7: "overshoots",
        1: "bounces",
        1.1: "diverges",
    }.items():
        assert words in lesson.says(0, lr=lr)
    assert after("loss =", lesson.says(0, lr=0.3)) == after("loss =", lesson.says(0, lr=0.7))
    assert lesson.descend_until_quiet(0, 0.1, 1e-4) == (26, approx(3.98791, abs=1e-5))
    assert lesson.descend_until_quiet(0, 0.1, 1e-6) == (36, approx(3.99870, abs=1e-5))
    assert lesson.descend_until_quiet(0, 1, 1e-4) == (1, 8)
    assert re.search("stops at step 1,.*\n.*does not fire", lesson.says(1, lr=1e-6))
    assert after("w =", lesson.says(1, tol=1).splitlines()[1]) < 3.9


def test_02_local_minima(lessons):
    says, slope = lessons(2).says, landscapes.two_dips_slope
    assert "shallow" in says(2, start=3.3) and "deep" in says(2, start=3.4)
    assert "shallow" in says(2, start=1.5, lr=0.63) and "leaping" in says(2, start=4.8, lr=0.63)
    assert [gd.Function(slope).gradient(w) for w in (2, 5)] == approx([2, 4], rel=0.02)
    assert abs(slope(-0.5)) < 0.01 < abs(slope(-0.4)) and slope(7.7) < 0.01 < slope(7.6)


def test_03_directions_and_valleys(lessons):
    says = lessons(3).says
    assert "(3, 3)" in says(0, w1=1.5, w2=0.5)
    for angle, slope in {0: 4, 90: 3, 37: 5, 127: 0, 307: 0, 217: -5}.items():
        assert after("slope is", says(1, angle=angle)) == approx(slope, abs=0.02)
    assert np.degrees(np.arctan2(-0.5, -2)) % 360 == approx(194, abs=0.5)
    assert arrival(says(2, kappa=1, lr=1)) == 1
    for kappa, best in {10: (22, 0.18), 30: (68, 0.06)}.items():
        assert min((arrival(says(2, kappa=kappa, lr=i / 100)), i / 100) for i in range(1, 25)) == best


def test_03_linear_model_and_diabetes(lessons):
    lesson = lessons(3)
    assert lesson.derived == approx(lesson.measured, rel=1e-8)
    assert lesson.trace.path[-1] == approx([4, 2], abs=0.02)
    assert 2 / lesson.line.curvatures()[-1] == approx(0.011, abs=1e-4)
    raw, scaled = lesson.fits.values()
    assert np.linalg.cond(raw.problem.X) ** 2 == approx(52e6, rel=0.01)
    assert np.linalg.cond(scaled.problem.X) ** 2 == approx(470, rel=0.01)
    assert scaled.path[-1] == approx(np.linalg.lstsq(scaled.problem.X, lesson.progression)[0], abs=0.005)
    assert raw.losses[-1] > 1.1 * scaled.losses[-1]


def test_04_explorers(lessons):
    says = lessons(4).says

    def losses(**values):
        return [float(loss) for loss in re.findall(r"loss (\S+)\.", says(0, **values))]

    assert "Batch: 0 updates" in says(0, seen=10) and losses(seen=10)[2] < 2
    assert list(np.sign(np.subtract(losses(lr=0.005), losses()))) == [-1, -1, 1]
    assert all(losses(lr=lr)[2] < 1 for lr in notches(0.0001, 0.0016)) and losses(lr=0.002)[2] >= 1
    for seed in range(5):
        assert after("ended", says(1, size=50, lr=0.005, seed=seed)) < 0.1


@pytest.mark.parametrize("seed", range(5))
def test_04_race(lessons, seed):
    lesson = lessons(4)
    batch, stochastic, mini = runs = [lesson.train(*method, seed=seed) for method in lesson.methods.values()]
    for run in runs:
        assert run["path"][-1] == approx([4, 2], abs=0.06) and run["epochs"] < 100
    assert len(batch["path"]) < len(mini["path"]) < len(stochastic["path"])
    for run in (stochastic, mini):
        assert lesson.line.loss(run["path"][3 * len(run["path"]) // run["epochs"] - 3]) < 1.2
    assert lesson.line.loss(batch["path"][3]) > 10


def test_04_sorted_rows_and_big_data(lessons):
    lesson = lessons(4)
    shuffled, in_order = (line.get_ydata() for line in lesson.shuffle_panel.lines)
    assert shuffled[-1] < 1.1 and in_order[199::100] == approx([5] * 4, abs=0.5)
    assert 50 * lesson.time_to_fit(50, 0.003)[0] < 10_000 and lesson.time_to_fit(100_000, 0.008)[0] > 10


def test_04_more_rows_need_no_more_mini_batch_steps():
    def steps(rows):
        line = gd.LeastSquares(*data.linear(rows))
        runs = gd.sweep(
            line, gradient_descent, [1, 1], [0.003], batch_sizes=[50], seeds=range(5), steps=200, target=1.2
        )
        return np.median(runs.steps_to_target)

    assert steps(100_000) == approx(steps(1000), rel=0.25)


def test_05_cloud(lessons):
    lesson = lessons(5)
    misses = [after("about", lesson.says(0, size=size)) for size in (4, 16, 64)]
    assert np.divide(misses[:-1], misses[1:]) == approx([2, 2], rel=0.15)
    assert after("uphill for", lesson.says(0, size=1)) <= 1
    near = {
        size: after("uphill for", lesson.says(0, place="near the minimum", size=size)) for size in (1, 8, 32)
    }
    assert near[1] > 25 and near[8] > 5 > near[32]
    for B, cloud in lesson.clouds.items():
        assert cloud.mean(axis=0) == approx(lesson.line.gradient([1, 1]), rel=0.05)
        assert B * cloud.var(axis=0).sum() == approx(lesson.clouds[1].var(axis=0).sum(), rel=0.1)


@pytest.mark.parametrize("seed", range(3))
def test_05_noise_floor(lessons, seed):
    lesson = lessons(5)
    *small, large = [lesson.hover(lr, B, seed) / (lr * lesson.V / (4 * B)) for lr, B in lesson.settings]
    assert small == approx([1] * 4, abs=0.23) and large > 2
    shuffled = gd.descend(
        lesson.line, gradient_descent, lesson.line.solution, 0.001, steps=5000, batch_size=50, seed=seed
    )
    assert shuffled.losses.mean() - lesson.least < lesson.hover(0.001, 50, seed)


def test_05_schedules(lessons):
    lesson = lessons(5)

    def excess(**values):
        return after("averages", lesson.says(1, **values))

    best = min(notches(1e-4, 0.004), key=lambda lr: excess(lr=lr))
    assert best == approx(0.0005, rel=0.15) and excess(lr=best) == approx(0.004, rel=0.1)
    assert excess(kind="step") < 0.001
    assert all(0.001 < excess(kind="cosine", lr=lr) < 0.003 for lr in notches(0.001, 0.008))
    assert excess(kind="inverse time", lr=0.0005) > 1
    _, constant, decayed = lesson.settled.values()
    assert constant[-200:].mean() == approx(constant[500:700].mean(), rel=0.2)
    assert decayed[-200:].mean() < min(decayed[500:700].mean() / 4, constant[-200:].mean() / 30)


@pytest.mark.parametrize("seed", range(3))
def test_05_escape(lessons, seed):
    deep = {noise: np.mean(abs(lessons(5).final_positions(noise, seed) - 5) < 1) for noise in (0, 2, 6)}
    assert deep[0] == 0 and deep[2] > 0.7 and deep[6] < 0.25


def test_05_drift(lessons):
    errors = {lr: after(":", lessons(5).says(2, lr=lr)) for lr in notches(0.0002, 0.2)}
    best = min(errors, key=errors.get)
    assert 0.015 < best < 0.04 and 0.24 < errors[best] < 0.3
    assert after(":", lessons(5).says(2, lr=best, decay=True)) > 2 * errors[best]
    assert after("online,", lessons(5).says(2)) == approx(1, abs=0.2)


def test_06_fair_comparison(lessons):
    lesson = lessons(6)
    assert lesson.grid.final_losses.size == 3360
    assert lesson.says(0, lr=0.00005).endswith(" 1.") and lesson.says(0, lr=0.0057).endswith(" 128.")
    excess = np.median(lesson.grid.final_losses, axis=1) - lesson.least
    tuned, lrs = excess.min(axis=1)[:8], np.take(lesson.grid.lrs, excess.argmin(axis=1))
    assert tuned.max() / tuned.min() < 3 and excess[:8, 10].max() / excess[:8, 10].min() > 2000
    assert lrs[:8] / lesson.grid.batch_sizes[:8] == approx([6.25e-5] * 8, rel=0.35)
    assert lrs.max() < 0.011 < lrs[0] * 256
    assert np.isfinite(excess[5:, -2]).all() and (excess[5:, -2] > lesson.line.loss([1, 1])).all()

    def ending(rows):
        line = gd.LeastSquares(lesson.line.X[:rows], lesson.line.y[:rows])
        runs = gd.sweep(line, gradient_descent, [1, 1], [0.002], batch_sizes=[32], seeds=range(64), epochs=5)
        return np.median(runs.final_losses) - line.loss(line.solution)

    assert ending(1000) > 2 * ending(992)  # the short last batch causes the jump


def test_06_knee(lessons):
    lesson = lessons(6)
    for lrs, best, needed in lesson.tuned:
        assert lrs[0] < best < lrs[-1] and np.isfinite(needed).all()
    assert (lesson.run.lr, lesson.run.steps[-1]) == approx((lesson.tuned[2][1], lesson.S[2]))
    assert lesson.S[:2] / lesson.S[1:3] == approx([4, 4], rel=0.15) and lesson.S[-2] / lesson.S[-1] < 1.5
    assert 64 < lesson.measured < 200
    assert (lesson.S < min(lesson.S) * (1 + lesson.measured / lesson.sizes))[3:5].all()  # a sharper bend
    assert sum(len(lrs) * len(needed) for lrs, _, needed in lesson.tuned) == 270
    for seed in range(3):

        def scale(lr, steps, seed=seed):
            run = gd.descend(
                lesson.softmax, gradient_descent, lesson.zeros, lr, steps=steps, batch_size=16, seed=seed
            )
            return np.median([lesson.noise_scale(w) for w in run.path[:: len(run.path) // 12]])

        assert 0.5 < scale(lesson.run.lr, lesson.S[2]) / lesson.measured < 2
        assert scale(0.5, 700) > 3 * lesson.measured
    assert {after("B =", lesson.says(2, overhead=rows)) for rows in (30, 100, 300, 1000)} == {64, 256}


def test_06_growing_batches_and_accuracy(lessons):
    neither, shrink, grow = lessons(6).staged.values()
    assert grow[0] < 0.45 * shrink[0] and grow[1] == approx(shrink[1], rel=0.5) and neither[1] > 10 * grow[1]
    epochs, updates, tuned = np.array(list(lessons(6).held_out.values())) / 100
    assert epochs[0] - epochs[2] > 0.05 and np.ptp(updates) < 0.01
    assert (tuned > epochs).all() and np.ptp(tuned) < 0.01


def test_07_explorers(lessons):
    says = lessons(7).says
    for beta in (0.91, 0.92):
        assert after("passes", says(0, beta=beta)) >= 99 and after("signal and", says(0, beta=beta)) <= 5
    assert after("passes", says(0, beta=0.99)) == approx(45, abs=0.5)
    steps, beta = min((arrival(says(1, beta=i / 50)), i / 50) for i in range(25, 49))
    assert (steps, beta) == (34, 0.76)
    assert arrival(says(1, lr=0.1, beta=0.5)) < 20
    plain = gd.descend(landscapes.valley(25), gradient_descent, [-3, 1], 2 / 26, steps=100)
    assert np.argmax(plain.losses < 1e-3) == 61 < arrival(says(1))
    assert arrival(says(1, name="nesterov")) < arrival(says(1))
    assert "diverges" in says(1, name="nesterov", lr=0.06) and "diverges" not in says(1, lr=0.06)
    assert "diverges" in says(2, lr=0.12, beta=0.48) and "diverges" not in says(2, lr=0.12, beta=0.52)
    assert np.ptp([arrival(says(2, lr=lr, beta=0.8)) for lr in (0.02, 0.06, 0.12)]) < 12


def test_07_experiments(lessons):
    lesson = lessons(7)
    over, critical, under = (trace.path for trace in lesson.damped.values())
    assert min(over.min(), critical.min()) > 0 > under.min() and (critical[2:] < over[2:]).all()
    plain, heavy = map(np.array, lesson.counts.values())
    assert (plain[1], heavy[1]) == (922, 119) and round(plain[-1] / heavy[-1]) == 74
    assert plain[1:] / plain[:-1] == approx([11] * 3, abs=0.5) and (heavy[1:] / heavy[:-1] < 4).all()
    assert ((1400**0.5 - 1) / (1400**0.5 + 1)) ** 2 == approx(0.9, abs=0.002)
    slow, with_momentum, effective = lesson.floors.values()
    assert with_momentum == approx(10 * slow, rel=0.25) and with_momentum == approx(effective, rel=0.2)
    assert lesson.look_ahead == approx(lesson.stored) and lesson.ours[:2] == approx([0.9, 0.729])


def test_08_explorers(lessons):
    says = lessons(8).says
    assert after("Adagrad is at", says(0, lr=0.32)) > -0.1 > after("Adagrad is at", says(0, lr=0.2))

    def rmsprop(lr, rho):
        return gd.descend(gd.Function(lambda w: w**2), optimizers.rmsprop, -4, lr, steps=200, rho=rho).path

    assert 80 < np.argmax(rmsprop(0.05, 0.9) > -0.1) < 100
    moves = abs(np.diff(rmsprop(0.32, 0.9)))
    assert moves.min() < 1e-4 and moves[-1] == approx(0.32, rel=0.3)
    assert rmsprop(1, 0.999)[1] + 4 == approx(32, abs=0.5)
    assert "w₁ by 1.00 η and w₂ by 1.00 η" in says(1)
    assert "by 3.16" in says(1, corrected=False) and after("longest", says(1, corrected=False)) > 5
    assert "by 1.58" in says(1, corrected=False, beta1=0.95)
    assert "by 1.00" in says(1, corrected=False, beta2=0.99)
    heavy = gd.descend(landscapes.valley(1000), momentum, [-3, 1], 0.003, steps=200).losses
    aligned, turned = (arrival(says(2, degrees=degrees).splitlines()[0]) for degrees in (0, 5))
    assert aligned < np.flatnonzero(heavy >= 1e-3)[-1] < turned
    best = {
        name: min(after("still", says(2, name=name, degrees=45, lr=lr)) for lr in notches(0.01, 10))
        for name in ("adagrad", "rmsprop", "adam")
    }
    assert min(best, key=best.get) == "adam" and best["adam"] > 1e-3


def test_08_experiments(lessons):
    lesson = lessons(8)
    plain, adaptive = (weights[-4:].mean() for weights in lesson.learned.values())
    assert plain < 0.6 and adaptive > 0.9
    assert lesson.reached[0] < 0.2 and lesson.reached[2] > 3.9
    assert (
        lesson.between_walls(optimizers.adam)[-1] == 1 and lesson.between_walls(optimizers.amsgrad)[-1] < -0.9
    )
    penalty, decay = lesson.shrunk.values()
    assert abs(penalty[0]) < 0.05 and penalty[1] > 0.85 and decay == approx([0.997**300] * 2, abs=0.03)


def test_09_race(lessons):
    def order(**values):
        return re.findall(r"(\w+) [\d.e-]+[,.]", lessons(9).says(0, **values).split(":")[1])

    assert (
        set(order(surface="plateau")[:2]) == set(order(surface="saddle", step=40)[:2]) == {"rmsprop", "adam"}
    )
    assert order(lr1=0.001, lr2=0.001, lr3=0.001)[0] == "gradient_descent"

    lion = all_exercises()["lion"].solution
    pit = [
        gd.descend(landscapes.plateau, *run, steps=120).losses < 0.5
        for run in [(lion, landscapes.START, 0.2), (optimizers.adam, landscapes.START, 0.1)]
    ]
    assert 0 < pit[0].argmax() < pit[1].argmax()
    assert "lion" in explorers.race(lion).sentence


def test_09_lion_comes_last_without_decay(lessons, monkeypatch):
    lesson, lion = lessons(9), all_exercises()["lion"].solution
    monkeypatch.setitem(lesson.lrs, lion, 0.003 * np.geomspace(0.01, 100, 9))
    weights = np.array([lesson.train(lion, seed) for seed in range(5)])
    best = np.mean([[lesson.validation_loss(w) for w in row] for row in weights], axis=0).argmin()
    accuracy = np.mean([lesson.network.accuracy(w, *lesson.digits.test) for w in weights[:, best]])
    assert 0.005 < min(map(np.mean, lesson.accuracy.values())) - accuracy < 0.025


def test_09_contest(lessons):
    lesson = lessons(9)
    assert lesson.network.size == 2410 and sum(table.size for table in lesson.losses.values()) == 270
    means = {rule: table.mean(axis=0) for rule, table in lesson.losses.items()}
    tuned = [means[rule][i] for rule, i in lesson.best.items()]
    assert all(2 <= i <= 6 for i in lesson.best.values()) and 0.06 < min(tuned) < max(tuned) < 0.09
    assert min(means[rule][i - 2] for rule, i in lesson.best.items()) > max(tuned)
    best_rates = {rule: lesson.lrs[rule][i] for rule, i in lesson.best.items()}
    assert best_rates[gradient_descent] == approx(100 * best_rates[optimizers.adam])
    accuracy = np.array(list(lesson.accuracy.values()))
    assert accuracy.mean(axis=1) == approx([0.98] * 6, abs=0.005)
    assert np.ptp(accuracy.mean(axis=1)) <= np.ptp(accuracy, axis=1).mean()
    assert np.mean(lesson.ours == lesson.y_test) == approx(np.mean(lesson.theirs == lesson.y_test), abs=0.015)


def test_10_gallery(lessons):
    lesson = lessons(10)
    for name, trace in lesson.gallery.items():
        assert list(gd.diagnose(trace).findings) == [name]
    listed = re.search(r"In order: (.*)\.", "\n".join(cell.source for cell in lesson.cells))[1].split(", ")
    for number, name in enumerate(listed, start=1):
        assert lesson.says(0, number=number, guess=name).startswith("Yes")
        assert lesson.says(0, number=number, guess=listed[number - 2]).startswith("No")


def test_10_own_problems(lessons):
    lesson = lessons(10)
    slider = lesson.explorers[1].controls["lr"]
    rates = notches(10**slider.min, 10**slider.max)
    assert any(
        after("w =", s) < 0 and after("loss =", s) < 1
        for s in (lesson.says(1, lr=lr) for lr in rates[(rates > 7) & (rates < 11)])
    )
    assert gd.explore(lesson.my_loss, start=[0, 0]).controls["lr"].max < slider.max - 1
    assert lesson.fit.path[-1] == approx(np.linalg.lstsq(lesson.problem.X, lesson.target)[0], abs=1e-6)
    assert "diverges" in lesson.says(2, lr=0.5) and "diverges" not in lesson.says(2, lr=0.45)
    raw = gd.explore(data.with_intercept(lesson.features), lesson.target, rule=momentum)
    assert raw.controls["lr"].max <= lesson.explorers[2].controls["lr"].max - 3.5
    assert after("loss =", raw.sentence) > 1.1 * lesson.fit.losses[-1]

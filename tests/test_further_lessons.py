"""Lessons 14 to 18: what a slide says is computed apart from the app, and found in what the app draws."""

import numpy as np
import pytest
import statsmodels.api as sm
from scipy.special import expit
from sklearn.metrics import confusion_matrix, roc_auc_score

from logreg_gui.analysis import derived
from logreg_gui.analysis.goals import is_met
from logreg_gui.analysis.pinned import PINNED_QUALITY
from logreg_gui.analysis.results import Request, analyse, fitted
from logreg_gui.analysis.sweep import SWEEP
from logreg_gui.engine.solvers.own.code import Code
from logreg_gui.scene import files
from logreg_gui.scene.differences import differences
from logreg_gui.ui.pictures.coefficients import odds_picture
from logreg_gui.ui.plotting.marks import Text
from logreg_gui.ui.state.view_state import ViewState
from logreg_gui.ui.theme import THEMES
from tests.scenes import DATA, having

PATHS = sorted((DATA.parent / "lessons").glob("1[4-8]-*.lesson"))
LESSONS = [files.load(path) for path in PATHS]
SLIDES = {slide.title: slide for lesson in LESSONS for slide in lesson.slides if not slide.text_only}
CLAIMS = {}
close = np.testing.assert_allclose


def claim(title):
    """The check gets the slide's Scene, and returns the figures that the slide must quote."""
    return lambda check: CLAIMS.update({title: check})


def computed(scene, row):
    return analyse(Request(scene, (row,)))[row]


def design(scene):
    table = scene.data.table
    x = sm.add_constant(np.column_stack([table[name].values for name in scene.data.inputs]))
    return x, (table[scene.data.target].values == scene.data.classes.index(scene.positive)) * 1.0


def logistic(scene):
    x, y = design(scene)
    return sm.Logit(y, x).fit(disp=0)


def line(scene):
    """Return the weights of least squares, which the app must draw too."""
    x, y = design(scene)
    weights, results = np.linalg.lstsq(x, y)[0], fitted(Request(scene, (derived.LEAST_SQUARES,)))
    close(results[derived.LEAST_SQUARES].weights @ results.model.problem.design, x @ weights, atol=1e-8)
    return weights


def marked(scene, kind):
    return [mark for mark in scene.annotations if mark.kind == kind]


@claim("A line through 0s and 1s")
def _(scene):
    height, [arrow] = line(scene) @ (1, 6), marked(scene, "arrow")
    close(arrow.places[-1], (6, height), atol=0.01)
    return f"{height:.2f}"


@claim("Three more students")
def _(scene):
    before, added = scene.pin.scene, design(scene)[0][-3:]
    assert (added @ line(before) > 3).all() and line(scene)[1] < line(before)[1] / 4
    close(logistic(scene).params, logistic(before).params, atol=1e-5)
    return f"{line(scene)[0]:.2f}", "{:g}, {:g} and {:g}".format(*added[:, 1])


@claim("What each fit pays")
def _(scene):
    assert scene.view.likelihood and (-np.log(logistic(scene).predict()[-3:]) < 1e-6).all()
    added = design(scene)[0][-3:]
    close([mark.places[-1] for mark in marked(scene, "pen")], np.c_[added[:, 1], added @ line(scene)], atol=1e-3)
    assert (added @ line(scene) > 1).all()


@claim("With two inputs")
def _(scene):
    (x, y), weights = design(scene), line(scene)
    assert (x[:, 1] > 4).sum() == 12 and (x @ weights)[-12:].mean() == pytest.approx(1, abs=0.15)
    wrong = [((fit > 0.5) != y).sum() for fit in (logistic(scene).predict(), x @ weights)]
    return f"with {wrong[0]} points", f"gets {wrong[1]} wrong"


def errors(scene):
    """Return the misses and the false alarms."""
    table = confusion_matrix(design(scene)[1], logistic(scene).predict() > scene.view.threshold)
    close(computed(scene, derived.QUALITY).scores["Logistic"][0].confusion, table)
    return table[1, 0], table[0, 1]


@claim("From a probability to a decision")
def _(scene):
    misses, alarms = errors(scene)
    return f"At {scene.view.threshold}", f"misses {misses}", f"for {alarms} benign"


@claim("A cautious doctor")
def _(scene):
    before = "{} misses and the {} false".format(*errors(scene.pin.scene))
    return f"of {scene.view.threshold}", before, "fall to {}, and false alarms rise to {}".format(*errors(scene))


@claim("Every threshold at once")
def _(scene):
    x, y = design(scene)
    close(computed(scene, derived.QUALITY).roc[2], roc_auc_score(y, x[:, 1]))


@claim("Does 25% mean 25%?")
def _(scene):
    predicted, observed, counts = computed(scene, derived.QUALITY).calibration
    bins = np.split(np.argsort(design(scene)[0][:, 1]), counts.cumsum()[:-1].astype(int))
    close(predicted, [logistic(scene).predict()[rows].mean() for rows in bins], atol=1e-6)
    close(observed, [design(scene)[1][rows].mean() for rows in bins])
    assert len(bins) == 10 and (np.abs(observed - predicted) < 2 * np.sqrt(0.25 / counts)).all()


@claim("A timid model")
def _(scene):
    timid, bold = computed(scene, derived.QUALITY), computed(scene, PINNED_QUALITY)[derived.QUALITY]
    close(timid.roc[2], bold.roc[2])
    misses = [np.abs(quality.calibration[0] - quality.calibration[1]).mean() for quality in (timid, bold)]
    assert misses[0] > 5 * misses[1] and np.ptp(timid.calibration[0]) < 0.4


# Departments A to F, women and men, rejected and admitted.
BERKELEY = np.loadtxt(DATA / "berkeley.csv", delimiter=",", skiprows=1, usecols=3).reshape(6, 2, 2)[:, ::-1, ::-1]


def admitted(counts):
    return counts[..., 1] / counts.sum(axis=-1)


def odds_ratios(columns):
    """Fit the departments and these columns. Return the columns' odds ratios, and whether each interval holds 1."""
    x = np.column_stack([np.repeat(np.eye(6), 2, axis=0), columns])
    fit = sm.GLM(np.tile([0, 1], 12), x.repeat(2, axis=0), sm.families.Binomial(), freq_weights=BERKELEY.ravel()).fit()
    return np.exp(fit.params[6:]), (fit.conf_int()[6:].prod(axis=1) < 0).tolist()


def drawn_odds(scene):
    """Return each row's name on the plot of odds ratios, with the value written on it."""
    picture = odds_picture(
        ViewState(scene, analyse(Request(scene, (derived.COEFFICIENTS,))), THEMES["light"]), 500, 500
    )
    values = (mark.text for mark in picture.backdrop if isinstance(mark, Text))
    return dict(zip((name for _, name in picture.axes[1].ticks), values, strict=True))


@claim("Berkeley, 1973")
def _(scene):
    women, men = (f"{share:.0%}" for share in admitted(BERKELEY.sum(axis=0)))
    assert [mark.text for mark in scene.annotations] == [women, men]
    return f"{men} of the men", f"{women} of the women"


@claim("Department by department")
def _(scene):
    shares = admitted(BERKELEY)
    assert [mark.text for mark in scene.annotations] == [f"{share:.0%}" for share in shares.ravel()]
    lead = 100 * (shares[:, 1] - shares[:, 0])
    return " and ".join(np.array([*"ABCDEF"])[lead > 0]), "{:.0f} or {:.0f} points".format(*lead[lead > 0])


@claim("Who applied where?")
def _(scene):
    assert (scene.positive, scene.pin.scene.positive) == ("female", "yes")
    applied, easy = BERKELEY.sum(axis=2), admitted(BERKELEY.sum(axis=1))
    women = applied[:, 0] / applied.sum(axis=1)
    assert women[:2].max() < 0.12 < 0.45 < women[2:].min() and easy[:2].min() > easy[2:].max()
    shares = applied[:2].sum(axis=0) / applied.sum(axis=0)
    assert shares[1] > 0.5
    return f"{shares[0]:.0%} of the women"


@claim("Like with like")
def _(scene):
    [ratio], [holds_one] = odds_ratios(np.tile([1, 0], 6))
    women, men = BERKELEY.sum(axis=0)[:, 1] / BERKELEY.sum(axis=0)[:, 0]
    assert holds_one and drawn_odds(scene)["gender=female"] == f"{ratio:.2f}"
    close(10 ** marked(scene, "arrow")[0].places[0][0], women / men, atol=0.005)
    return f"{ratio:.2f}", f"{women / men:.2f}"


@claim("One ratio for all six?")
def _(scene):
    ratios, hold_one = odds_ratios(np.kron(np.eye(6), [[1], [0]]))
    assert hold_one == [False] + [True] * 5
    drawn = drawn_odds(scene)
    assert [drawn[f"{name}:female"] for name in "ABCDEF"] == [f"{ratio:.2f}" for ratio in ratios]
    return f"{ratios[0]:.2f} times", f"{BERKELEY[1, 0].sum():.0f} women"


def spreads(scene):
    """Return the two slopes of each draw, after checking that the ellipse has their spread."""
    results = fitted(Request(scene, (derived.DRAWS, derived.WALD)))
    slopes = results[derived.DRAWS].weights[:, 1:]
    close(np.hypot.reduce(results[derived.WALD].root, axis=0)[1:], slopes.std(axis=0), rtol=0.25)
    return slopes


def check_ring(scene):
    """The drawn ring is the Wald ellipse of the first sample. Return that sample's fit."""
    first = logistic(SLIDES["Many samples"].scene)
    offsets = np.array(marked(scene, "pen")[0].places) - first.params[1:]
    close((offsets @ np.linalg.inv(first.cov_params()[1:, 1:]) * offsets).sum(axis=1), 5.991, rtol=0.01)
    return first


@claim("A second sample")
def _(scene):
    first = scene.pin.scene
    assert first.data.sample == scene.data.sample
    assert np.abs(logistic(first).params - logistic(scene).params).max() > 0.1
    return f"{len(scene.data.table)} points"


@claim("Many samples")
def _(scene):
    fit = logistic(scene)
    close(np.corrcoef(spreads(scene).T)[0, 1], fit.cov_params()[1, 2] / fit.bse[1:].prod(), atol=0.25)


@claim("Four times the data")
def _(scene):
    close(logistic(scene).bse[1:] / check_ring(scene).bse[1:], 0.5, atol=0.05)
    return f"for {len(scene.data.table)}?"


@claim("With a penalty")
def _(scene):
    turn = np.array([[np.cos(1.05), -np.sin(1.05)], [np.sin(1.05), np.cos(1.05)]])
    blob = turn @ np.diag([1.25, 0.8]) ** 2 @ turn.T * (0.2 + 2.8 * scene.data.sample.noise) ** 2
    truth, slopes = np.linalg.solve(blob, [2, 0.6]), spreads(scene)
    close(marked(scene, "arrow")[0].places[-1], truth, atol=0.005)
    assert (slopes.std(axis=0) < 0.7 * check_ring(scene).bse[1:]).all() and 0 < slopes[:, 0].max() < truth[0]


@claim("Only one sample")
def _(scene):
    draws = computed(scene, derived.DRAWS)
    low, high = np.quantile(draws.weights[:, 1], [0.05, 0.95])
    assert draws.is_bootstrap and high > 3 * low
    return f"{len(scene.data.table)} students"


def standard(scene):
    x, y = design(scene)
    x[:, 1:] = (x[:, 1:] - x[:, 1:].mean(axis=0)) / x[:, 1:].std(axis=0)
    return x, y


def curvatures(scene):
    x, y = standard(scene)
    return np.linalg.eigvalsh(np.linalg.inv(sm.Logit(y, x).fit(disp=0).cov_params())) / len(y)


def descent(scene, step, beta=0.0, limit=2_000):
    """Return the steps that bring the gradient to its tolerance, or infinity."""
    (x, y), weights, move = standard(scene), np.zeros(3), 0
    for k in range(limit):
        gradient = (expit(x @ weights) - y) @ x / len(y)
        if np.linalg.norm(gradient) <= 1e-7:
            return k
        move = beta * move - step * gradient
        weights = weights + move
    return np.inf


def steps(scene):
    count = descent(scene, scene.solver.settings["step"])
    assert fitted(Request(scene)).run.iterations == count
    return count


@claim("Walking downhill")
def _(scene):
    gaps = fitted(Request(scene)).run.objective + logistic(scene).llf
    close(gaps[21:100] / gaps[20:99], (1 - 4 * curvatures(scene)[0]) ** 2, rtol=0.03)
    assert descent(scene, 2) / steps(scene) == pytest.approx(2, abs=0.1)


@claim("How long a step?")
def _(scene):
    values, edge = np.array(scene.view.sweep.over[0].values), 2 / curvatures(scene)[-1]
    counts = np.array([descent(scene, step, limit=600) for step in values])
    close(computed(scene, SWEEP).outcomes(0, "iterations")[:, 1], counts)
    assert (np.isinf(counts) == (values > edge)).all()
    return f"η = {values[counts.argmin()]:g}.", f"2/L* = {edge:.1f}"


@claim("A narrow valley")
def _(scene):
    before = scene.pin.scene
    close([curvatures(each)[-1] / curvatures(each)[0] for each in (before, scene)], [10, 100], rtol=1e-3)
    assert differences(before, scene) == ("κ = 10", "κ = 100") and round(steps(scene) / steps(before)) == 9
    return f"took {steps(before)}", f"{steps(scene):,}"


@claim("Three solvers against κ")
def _(scene):
    low, *_, high = scene.view.sweep.over[0].values
    sweep = computed(having(scene, view__sweep__over__0__values=(low, high)), SWEEP)
    growth = [np.divide(*sweep.outcomes(run, "iterations")[::-1, 1]) for run in range(3)]
    assert high == 100 * low and 80 < growth[0] < 100 and 8 < growth[1] < 12 and growth[2] == 1


@claim("A noisy slope")
def _(scene):
    floors = computed(having(scene, solvers__0__settings__repeats=1), SWEEP).outcomes(0, "floor")[:, 1]
    assert (floors[1:] < floors[:-1] / 1.5).all() and floors[-1] > 0.05


@claim("Your turn")
def _(scene):
    [goal], source = SLIDES["Your turn"].goals, scene.solver.code.text
    results = fitted(Request(scene))
    assert results.outcome(results.run) == "not_run"
    assert min(descent(scene, step, limit=200) for step in range(1, 13)) > goal.bound
    solved = Code(source.replace("= -step * g", "= beta * move - step * g"), allowed=True)
    work = having(scene, solvers__0__code=solved, solvers__0__settings={"step": 8.0, "beta": 0.8})
    measured = computed(work, derived.MEASURED)
    assert is_met(goal, measured) and measured["steps"] == descent(scene, 8, 0.8)
    return f"κ = {scene.data.sample.kappa:g}"


@pytest.mark.parametrize("title", SLIDES)
def test_a_slide_says_what_is_computed(title):
    slide = SLIDES[title]
    quoted = CLAIMS[title](slide.scene) or ()
    for figure in [quoted] if isinstance(quoted, str) else quoted:
        assert figure in f"{slide.text} {slide.question} {slide.answer} {slide.notes}"


def test_the_lessons_are_short_and_credit_their_data():
    assert len(LESSONS) == 5 and all(4 <= len(lesson.slides) <= 6 for lesson in LESSONS)
    for slide in (slide for lesson in LESSONS for slide in lesson.slides):
        for scene in filter(None, [slide.scene, slide.scene.pin and slide.scene.pin.scene]):
            assert scene.data.sample or scene.data.credit

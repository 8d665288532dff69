"""Every shipped slide is run, and what it says is checked. A check may return the figures that the slide must quote."""

import numpy as np
import pytest
from scipy.special import expit

from logreg_gui.analysis.derived import ACCURACY, BEST_WEIGHTS, NAIVE_BAYES, PATH, POSTERIOR, PULLS, QUALITY, STEP, SVM
from logreg_gui.analysis.quality import assess
from logreg_gui.engine.driver import Ending
from logreg_gui.scene import edits, files
from logreg_gui.scene.scene import SolverSpec, Start
from logreg_gui.ui.teaching.player import shipped_lessons
from logreg_gui.ui.widgets.formula import typeset
from tests.scenes import analysed, arrays, from_arrays, having, inferred, solved

TOUR, *LESSONS = map(files.load, shipped_lessons())
SLIDES = {slide.title: slide for lesson in LESSONS for slide in lesson.slides}
CLAIMS = {}
close = np.testing.assert_allclose


def claim(*titles):
    return lambda check: CLAIMS.update(dict.fromkeys(titles, check))


def varied(r, **changes):
    return analysed(having(r.scene, **changes))


def estimates(r):
    return inferred(r).estimates[0]


def outcomes(r):
    return [r.outcome(run) for run in r.runs]


def gap(r, k=0):
    return r.runs[k].objective - r.optimum.objective


def scores(r, model="Logistic"):
    return assess(r.model, r[BEST_WEIGHTS], r.scene.view.threshold, r[NAIVE_BAYES], r[SVM]).scores[model]


def angle(first, second):
    return np.degrees(np.arccos(first @ second / np.linalg.norm(first) / np.linalg.norm(second)))


@claim("From hours to a probability")
def _(r):
    b, w = estimates(r)
    assert r.scene.view.slope and r.model.link.derivatives(np.zeros(1), 1.0)[2] == 0.25
    return f"{-b / w:.1f} hours"


@claim("Why it is a linear model")
def _(r):
    assert r.scene.view.scale == "predictor"
    return f"adds {estimates(r)[1]:.1f}"


@claim("A regression, until you pick a threshold")
def _(r):
    b, w = estimates(r)
    return f"{r.scene.view.threshold:.0%}", f"{(np.log(4) - b) / w:.1f} hours"


@claim("Other links")
def _(r):
    return f"deviance {inferred(r).deviance:.1f}, against {inferred(varied(r, model__link='logit')).deviance:.1f}"


@claim("Scoring a model")
def _(r):
    return f"{r.model.problem.rows} × log 2 = {r.run.objective[-1]:.2f}"


@claim("Fit it by hand")
def _(r):
    assert r.run.iterations == 0 and gap(r)[0] > 10
    return f"{r.optimum.objective:.2f}"


@claim("Confident mistakes cost most")
def _(r):
    close(r.model.problem.design @ (r[PULLS].force * r.model.problem.targets[0]), 0, atol=1e-7)


@claim("Let the gradient do it")
def _(r):
    problem, start = r.model.problem, r.run.weights[0]
    wrong = problem.design @ (arrays(r)[1] - expit(start @ problem.design))
    assert outcomes(r) == ["converged"] and problem.at(start - 0.01 * wrong).objective > r.run.objective[0]


@claim("The step size")
def _(r):
    assert outcomes(r) == ["max_iter", "converged"]
    return f"after {r.runs[0].iterations} steps", f"arrives in {r.runs[1].iterations}"


@claim("Too large a step")
def _(r):
    assert outcomes(r) == ["diverged"] and (np.diff(r.run.objective[::2]) > 0).all()
    return f"η = {r.scene.solver.settings['step']}"


@claim("A narrow valley")
def _(r):
    scaled = varied(r, model__standardize=True, start=Start())
    return f"for {r.run.iterations} steps", f"it takes {scaled.run.iterations}"


@claim("Stochastic gradients")
def _(r):
    assert gap(r, 0)[-20:].mean() > 30 * gap(r, 1)[-20:].mean()
    assert r.run.passes[1] == pytest.approx(0.1)


@claim("When to stop")
def _(r):
    assert (r.run.ending, outcomes(r)[0]) == (Ending.RULE, "stalled")
    return f"{r.scene.solver.tolerance:.1%}", f"{gap(r)[-1]:.1f} above"


@claim("Use the curvature")
def _(r):
    assert "quadratic model" in r[STEP].ellipses
    assert all(np.linalg.eigvalsh(r.model.problem.hessian(w))[0] > 0 for w in r.run.weights)


@claim("Quadratic convergence")
def _(r):
    assert gap(r)[3] < gap(r)[2] ** 2 and np.ptp(np.diff(np.log(gap(r, 1)[15:35]))) < 0.05
    return f"{r.runs[0].iterations} steps against {r.runs[1].iterations}"


@claim("A full step can diverge")
def _(r):
    assert outcomes(r) == ["diverged"]
    return "falls to {:.1f}, then leaps to {:.1f} and {:.0f}".format(*r.run.objective[3:6])


@claim("Halve it until it falls")
def _(r):
    assert outcomes(r) == ["converged", "diverged"] and (np.diff(r.run.objective) <= 1e-12).all()
    return f"{r.optimum.objective:.2f}"


@claim("Curvature from secants", "The estimate closes in")
def _(r):
    early, late = (np.ptp(list(analysed(r.scene, position=k)[STEP].ellipses.values()), axis=1) for k in (1, None))
    assert early[1, 0] == pytest.approx(early[1, 1], rel=0.01) and early[1, 0] > 2 * early[0, 0]
    close(*late, rtol=0.1)


@claim("A short memory")
def _(r):
    assert set(outcomes(r)) == {"converged"}
    return "On {} weights Newton needs {} steps, BFGS {} and L-BFGS {}".format(
        r.model.problem.size, *(x.iterations for x in r.runs)
    )


@claim("What a step costs")
def _(r):
    assert r.runs[0].iterations < r.runs[1].iterations and SLIDES["What a step costs"].figure
    return f"{r.model.problem.size} weights"


@claim("A perfect split")
def _(r):
    assert r.optimum.separation == "complete" and (np.diff(np.linalg.norm(r.run.weights, axis=1)) > 0).all()


@claim("A tie does not help")
def _(r):
    assert r.optimum.separation == "quasi"


@claim("L2 brings the optimum back")
def _(r):
    w = r.optimum.weights
    assert outcomes(r) == ["converged"]
    close(varied(r, model__penalty="none").model.problem.at(w).gradient[1:], -r.scene.model.lam * w[1:])


@claim("The penalty is a prior")
def _(r):
    return "from {:.1f} to {:.1f}".format(
        *(np.linalg.norm(x.optimum.weights[1:]) for x in (varied(r, model__strength=1.0), r))
    )


@claim("The diamond has corners")
def _(r):
    assert r.run.weights[-1, 2] == 0 != r.run.weights[-1, 1]


@claim("L1 chooses inputs")
def _(r):
    assert r.model.problem.size == 11
    return f"λ = {r.scene.model.lam:g}, L1 keeps {np.count_nonzero(r.run.weights[-1, 1:])} "


@claim("ADMM splits the work")
def _(r):
    assert r.run.weights[-1, 2] == 0 != r[STEP].companion[-1, 1]
    last = analysed(r.scene, position=r.run.iterations).get(STEP)
    assert max(values[-1] for values in last.residuals.values()) < 1e-4


@claim("No line will do", "Add squares", "Kernels")
def _(r):
    return f"{r[ACCURACY]:.0%}"


@claim("Overfitting")
def _(r):
    train, test = scores(r)
    return f"{test.log_loss:.2f} a point, against {train.log_loss:.2f}"


@claim("Choosing λ")
def _(r):
    assert r.scene.model.lam == pytest.approx(r[PATH].best, rel=0.03)
    return f"λ = {r[PATH].best:.2g}", f"falls to {scores(r)[1].log_loss:.2f}"


@claim("The odds ratio")
def _(r):
    w, (low, high) = estimates(r)[1], np.exp(inferred(r).interval)[:, 0, 1]
    return f"is {w:.2f}", f"by {np.exp(w):.1f}", f"{low:.1f} to {high:.1f}"


@claim("Odds are not risk")
def _(r):
    b, w = estimates(r)
    return (
        f"exp({w:.1f}) is {np.exp(w):.1f}",
        f"{expit(b + w):.0%} against {expit(b):.0%}: {expit(b + w) / expit(b):.1f} times",
    )


@claim("Challenger")
def _(r):
    return f"by {np.exp(-estimates(r)[1]):.2f}", f"{arrays(r)[0].min():g} °F", f"{r.model.problem.rows} shuttle"


@claim("Other things being equal")
def _(r):
    alone = varied(r, data__inputs=("bill_depth_mm",))
    return f"male by {np.exp(estimates(alone)[1]):.1f}", f"factor is {np.exp(estimates(r)[1]):.1f}"


@claim("One against the rest")
def _(r):
    assert {0, 1, 2} == set((r.model.problem.predictor(r.optimum.weights) > 0).sum(axis=0))


@claim("Against a pivot")
def _(r):
    x, y = arrays(r)
    assert r.model.output_names == ["B", "C"]
    assert np.abs(estimates(solved(from_arrays(x[y < 2], y[y < 2]))) - estimates(r)).max() > 0.05


@claim("Softmax")
def _(r):
    assert varied(r, model__multiclass="pivot").optimum.nll == pytest.approx(r.optimum.nll)
    return f"{r.optimum.nll:.2f} in both"


@claim("A Gaussian at the mode")
def _(r):
    close(r[POSTERIOR].root.T @ r[POSTERIOR].root @ r.model.problem.hessian(r.optimum.weights), np.eye(2), atol=1e-9)


def doubt(r, *place):
    return np.linalg.norm(r[POSTERIOR].root @ r.model.features.design(np.array(place, dtype=float)[:, None]))


@claim("Many boundaries are plausible")
def _(r):
    assert doubt(r, 2, 4.5) > 3 * doubt(r, 0, 0)


@claim("Average over them")
def _(r):
    def predictor(weights):
        return r.model.problem.predictor(weights)

    shrinkage = (r[POSTERIOR].moderated(predictor)[1] - 0.5) / (expit(predictor(r.optimum.weights)[0]) - 0.5)
    assert 0 < shrinkage.min() <= shrinkage.max() < 1


@claim("More data, less doubt")
def _(r):
    few = solved(SLIDES["Average over them"].scene)
    assert doubt(r, 2, 4.5) < doubt(few, 2, 4.5) / 2.5
    return f"{r.model.problem.rows} points in place of {few.model.problem.rows}"


@claim("Model the classes instead")
def _(r):
    return f"gets {scores(r, 'Naive Bayes')[0].accuracy:.0%} right", f"regression gets {r[ACCURACY]:.0%}"


def disagreement(r):
    return angle(np.diff(r[NAIVE_BAYES].means / r[NAIVE_BAYES].variances, axis=0)[0], estimates(r)[1:])


@claim("The same form")
def _(r):
    assert disagreement(r) > 10


@claim("When its assumptions hold")
def _(r):
    assert disagreement(r) < 4
    return f"{r.model.problem.rows:,} points"


@claim("Two losses")
def _(r):
    margins = r.model.problem.predictor(r[SVM].weights)[0] * r.model.problem.targets[0]
    assert (margins[~support(r)] > 1).all() and r[QUALITY].margins.max() > 3


def support(r):
    return np.isin(r.model.dataset.train.ids, r[SVM].support)


def svm_line(r):
    return r.model.coefficients(r[SVM].weights)[0]


@claim("Support vectors")
def _(r):
    close(svm_line(solved(edits.delete_points(r.scene, ~support(r)))), svm_line(r), atol=1e-4)
    assert r[PULLS].force.min() > 0
    return f"{support(r).sum()} ringed"


@claim("A far, mislabelled point")
def _(r):
    without = solved(edits.delete_points(r.scene, np.array([0])))
    assert min(angle(line(r)[1:], line(without)[1:]) for line in (estimates, svm_line)) > 8


@claim("A rare class")
def _(r):
    assert scores(r, "SVM")[0].confusion[1, 0] >= 10
    found, balanced = (scores(each)[0].confusion[1, 1] for each in (r, varied(r, model__balanced=True)))
    return f"the {arrays(r)[1].sum()} rare", f"finds {found}", f"raises that to {balanced}"


@pytest.mark.parametrize("title", SLIDES)
def test_a_slide_says_what_is_computed(title):
    slide = SLIDES[title]
    quoted = CLAIMS[title](analysed(slide.scene)) or ()
    for figure in [quoted] if isinstance(quoted, str) else quoted:
        assert figure in f"{slide.text} {slide.question} {slide.answer}"
    assert all(typeset(line).svg for line in slide.formula.splitlines())


def test_the_course_is_complete_and_the_tour_is_made_of_its_slides():
    assert len(LESSONS) == 13 and all(3 <= len(lesson.slides) <= 6 for lesson in LESSONS)
    assert 14 <= len(TOUR.slides) <= 16
    for slide in TOUR.slides:
        original = SLIDES[slide.title]
        assert having(slide, scene__data=original.scene.data) == original
        assert (
            solved(having(slide.scene, solvers=(SolverSpec(),))).run.objective[-1]
            == solved(having(original.scene, solvers=(SolverSpec(),))).run.objective[-1]
        )

"""Every slide of lessons 1 to 13 is run, and what it says is checked."""

import numpy as np
import pytest
from scipy.special import expit, ndtri

from logreg_gui.analysis.derived import ACCURACY, NAIVE_BAYES, PATH, POSTERIOR, PULLS, QUALITY, STEP, SVM
from logreg_gui.engine.driver import Ending
from logreg_gui.scene.scene import Start
from tests.claims import LESSONS, Claims, close, curve, estimates, gap, outcomes, pin, scores, varied
from tests.scenes import analysed, arrays, from_arrays, inferred, solved

SLIDES = [slide for lesson in LESSONS for slide in lesson.slides]
claim = Claims()


def angle(first, second):
    return np.degrees(np.arccos(first @ second / np.linalg.norm(first) / np.linalg.norm(second)))


@claim("From hours to a probability")
def _(r):
    b, w = estimates(r)
    return f"{-b / w:.1f} hours", f"{-b / w:.1f}, where"


@claim("The sigmoid's slope")
def _(r):
    assert r.scene.view.slope
    return f"at {r.model.link.derivatives(np.zeros(1), 1.0)[2][0]:g}"


@claim("Odds and log-odds")
def _(r):
    assert r.scene.view.scale == "predictor"
    return f"adds {estimates(r)[1]:.1f}"


@claim("From a probability to a verdict")
def _(r):
    b, w = estimates(r)
    return f"{r.scene.view.threshold:g}", f"{(np.log(4) - b) / w:.1f} hours"


@claim("Other links")
def _(r):
    hours, (b, w) = np.linspace(0.5, 5.5), estimates(r)
    close(ndtri(curve(r, hours)), b + w * hours, atol=1e-6)
    assert 0 < np.abs(curve(r, hours) - curve(pin(r), hours)).max() < 0.02


@claim("Scoring a model")
def _(r):
    return f"{r.model.problem.rows} × log 2 = {r.run.objective[-1]:.2f}"


@claim("Fit it by hand")
def _(r):
    assert r.run.iterations == 0 and gap(r)[0] > 10
    return f"{r.optimum.objective:.2f}"


@claim("What each point costs")
def _(r):
    margins = r.model.problem.predictor(r.optimum.weights)[0] * r.model.problem.targets[0]
    assert r.scene.view.likelihood and margins.argmin() == arrays(r)[0].sum(axis=1).argmin()


@claim("Every point pulls")
def _(r):
    close(r.model.problem.design @ (r[PULLS].force * r.model.problem.targets[0]), 0, atol=1e-7)


@claim("Let the gradient do it")
def _(r):
    design, (start, second) = r.model.problem.design, r.run.weights[:2]
    ascent = design @ (arrays(r)[1] - expit(start @ design))
    close(r.model.problem.at(start).gradient, -ascent)
    assert outcomes(r) == ["converged"] and angle(second - start, ascent + 1e-4) < 0.01


@claim("The step size")
def _(r):
    assert outcomes(r) == ["max_iter", "converged"]
    return f"{r.runs[0].iterations} are far too few", f"takes {r.runs[1].iterations} steps"


@claim("A larger step still")
def _(r):
    assert outcomes(r) == ["diverged"] and (np.diff(r.run.objective[::2]) > 0).all()
    return f"η = {r.scene.solver.settings['step']}"


@claim("A narrow valley")
def _(r):
    scaled = varied(r, model__standardize=True, start=Start())
    assert scaled.run.iterations < r.run.iterations / 2
    return f"for {r.run.iterations} steps"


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


@claim("Newton against gradient descent")
def _(r):
    assert gap(r)[3] < gap(r)[2] ** 2 and np.ptp(np.diff(np.log(gap(r, 1)[15:35]))) < 0.05
    return f"{r.runs[0].iterations} steps against {r.runs[1].iterations}"


@claim("Always the full step")
def _(r):
    assert outcomes(r) == ["diverged"] and np.sign(np.diff(r.run.objective[:6])).tolist() == [-1, -1, -1, 1, 1]


@claim("Halve it until it falls")
def _(r):
    assert outcomes(r) == ["converged", "diverged"] and (np.diff(r.run.objective) <= 1e-12).all()
    return f"{r.optimum.objective:.2f}"


@claim("Curvature from two gradients", "The estimate closes in")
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
    assert r.runs[0].iterations < r.runs[1].iterations
    return f"is {r.model.problem.size}"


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
    assert r.scene.model.lam > r.scene.pin.scene.model.lam
    assert np.linalg.norm(estimates(r)[1:]) < np.linalg.norm(estimates(pin(r))[1:]) / 2


@claim("The L1 penalty")
def _(r):
    assert r.run.weights[-1, 2] == 0 != r.run.weights[-1, 1]


@claim("L1 chooses inputs")
def _(r):
    kept = [name[5:].replace("_", " ") for name, w in zip(r.scene.data.inputs, estimates(r)[1:]) if w]
    assert np.count_nonzero(estimates(varied(r, model__strength=3.0))[1:]) > len(kept)
    return "λ = {:g}, L1 keeps 3: {}, {} and {}.".format(r.scene.model.lam, *kept), f"keeps {len(kept)}"


@claim("ADMM splits the work")
def _(r):
    assert r.run.weights[-1, 2] == 0 != r[STEP].companion[-1, 1]
    last = analysed(r.scene, position=r.run.iterations).get(STEP)
    assert max(values[-1] for values in last.residuals.values()) < 1e-4


@claim("A ring", "Add squares", "Kernels")
def _(r):
    return f"{r[ACCURACY]:.0%}"


@claim("Degree ten")
def _(r):
    train, test = scores(r)
    return f"{test.log_loss:.2f} a point, against {train.log_loss:.2f}"


@claim("Choosing λ")
def _(r):
    assert r.scene.model.lam == pytest.approx(r[PATH].best, rel=0.03)
    return f"λ = {r[PATH].best:.2g}", f"least, {r[PATH].loss.min():.2f}"


@claim("The final test")
def _(r):
    (train, test), (weak_train, weak_test) = scores(r), scores(varied(r, model__strength=0.01))
    assert weak_train.log_loss < train.log_loss and weak_test.log_loss > test.log_loss
    return f"loss is {test.log_loss:.2f}"


@claim("The odds ratio")
def _(r):
    w, (low, high) = estimates(r)[1], np.exp(inferred(r).interval)[:, 0, 1]
    return f"is {w:.1f}", f"by {np.exp(w):.1f}", f"{low:.1f} to {high:.1f}"


@claim("Smokers and non-smokers")
def _(r):
    b, w = estimates(r)
    return (
        f"odds ratio of {np.exp(w):.1f}",
        f"{expit(b + w):.0%} against {expit(b):.0%}: {expit(b + w) / expit(b):.1f} times",
    )


@claim("Challenger")
def _(r):
    return f"by {np.exp(estimates(r)[1]):.2f}", f"{arrays(r)[0].min():g} °F", f"{r.model.problem.rows} shuttle"


@claim("Bill depth alone", "A second input")
def _(r):
    return f" {np.exp(estimates(r)[1]):.1f}"


@claim("Comparing inputs")
def _(r):
    ratios = np.exp(estimates(r)[1:] * arrays(r)[0].std(axis=0))
    assert 50 < ratios.min() < ratios.max() < 75


@claim("One against the rest")
def _(r):
    assert {0, 1, 2} == set((r.model.problem.predictor(r.optimum.weights) > 0).sum(axis=0))


@claim("Against a pivot")
def _(r):
    x, y = arrays(r)
    assert r.model.output_names == ["B", "C"]
    assert varied(r, model__pivot="B").optimum.nll == pytest.approx(r.optimum.nll)
    assert np.abs(estimates(solved(from_arrays(x[y < 2], y[y < 2]))) - estimates(r)).max() > 0.05


@claim("Softmax")
def _(r):
    assert varied(r, model__multiclass="pivot").optimum.nll == pytest.approx(r.optimum.nll)
    return f"stays {r.optimum.nll:.2f}"


@claim("A Gaussian at the peak")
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
    few = pin(r)
    assert doubt(r, 2, 4.5) < doubt(few, 2, 4.5) / 2.5
    return f"{r.model.problem.rows} points in place of {few.model.problem.rows}"


@claim("Model the classes instead")
def _(r):
    return f"gets {scores(r, 'Naive Bayes')[0].accuracy:.0%} right", f"a line gets {r[ACCURACY]:.0%}"


def disagreement(r):
    return angle(np.diff(r[NAIVE_BAYES].means / r[NAIVE_BAYES].variances, axis=0)[0], estimates(r)[1:])


@claim("Shared variances")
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
    whole = pin(r)
    close(svm_line(r), svm_line(whole), atol=1e-4)
    assert np.linalg.norm(estimates(r)) < 0.7 * np.linalg.norm(estimates(whole))
    assert set(r.scene.data.table.ids) == set(whole[SVM].support)
    return f"{support(whole).sum()} ringed"


@claim("A far, mislabelled point")
def _(r):
    without = pin(r)
    assert min(angle(line(r)[1:], line(without)[1:]) for line in (estimates, svm_line)) > 8


@claim("A rare class")
def _(r):
    assert scores(r, "SVM")[0].confusion[1, 0] >= 10
    found, balanced = (scores(each)[0].confusion[1, 1] for each in (r, varied(r, model__balanced=True)))
    return f"the {arrays(r)[1].sum()} rare", f"finds only {found}", f"it finds {balanced}"


@pytest.mark.parametrize("slide", SLIDES, ids=lambda slide: slide.title)
def test_a_slide_says_what_is_computed(slide):
    claim.check(slide)

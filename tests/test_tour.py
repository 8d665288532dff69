"""The 50-minute lecture says what is computed."""

import re

import numpy as np
import pytest
from scipy.special import expit

from logreg_gui.analysis.derived import PATH
from tests.claims import TOUR, Claims, close, curve, estimates, gap, outcomes, pin, scores, varied
from tests.scenes import arrays

HOURS = np.linspace(0.5, 5.5, 200)
claim = Claims()


@claim("Will you pass?")
def _(r):
    return f"says {curve(r, 3.0)[0]:.0%}", f"3 hours: {curve(r, 3.0)[0]:.0%}"


@claim("A straight line first")
def _(r):
    x, y = arrays(r)
    assert r.scene.view.least_squares and r.scene.look.frame[1] > 6
    return f"6 hours: {np.polyval(np.polyfit(x[:, 0], y, 1), 6):.0%}"


@claim("The model: logistic regression")
def _(r):
    b, w = estimates(r)
    close(curve(r, HOURS), expit(b + w * HOURS), atol=1e-7)


@claim("What a weight means")
def _(r):
    b, w = estimates(r)
    close(r.scene.annotations[0].places, [(3, b + 3 * w), (4, b + 3 * w), (4, b + 4 * w)], atol=1e-3)
    return f"w = {w:.1f}", f"odds by {np.exp(w):.1f}", f"+{w:.1f}: odds × {np.exp(w):.1f}"


@claim("Scoring a curve", "The loss surface")
def _(r):
    x, y = arrays(r)
    p = curve(r, x[:, 0])
    close(r.run.objective, -np.log(np.where(y, p, 1 - p).prod()))
    close(r.optimum.weights, estimates(r))  # the map's axes are b and w themselves
    assert gap(r)[0] > 2


@claim("Walking downhill")
def _(r):
    assert outcomes(r) == ["converged"] and 200 < r.run.iterations < 1000
    close(r.run.weights[1], -r.model.problem.at(r.run.weights[0]).gradient / 20)


@claim("A longer stride")
def _(r):
    assert gap(varied(r, solvers__0__max_iter=2000))[-2:].min() > 0.1
    assert (np.diff(varied(r, solvers__0__settings__step=0.5).run.objective) < 0).all()
    return f"η = {r.scene.solver.settings['step']:g}"


@claim("Using the curvature")
def _(r):
    assert outcomes(r) == ["converged", "max_iter"] and gap(r, 1)[-1] > 0.1
    return f"in {r.runs[0].iterations} steps", f"after {r.runs[1].iterations}"


@claim("A tidier class")
def _(r):
    x, y = arrays(r)
    assert r.optimum.separation == "complete" and len(y) == 16 and ((x[:, 0] > 2.6) == y).all()


@claim("A flexible curve")
def _(r):
    assert outcomes(r) == ["converged"] and r.optimum.nll < pin(r).optimum.nll
    assert (np.maximum.accumulate(curve(r, HOURS)) - curve(r, HOURS)).max() > 0.2
    return f"loss of {pin(r).optimum.nll:.2f}"


@claim("A price on large weights")
def _(r):
    assert outcomes(r) == ["converged"] and 0 < estimates(varied(r, model__strength=10.0))[1] < estimates(r)[1]
    close(r.optimum.objective, r.optimum.nll + estimates(r)[1] ** 2 / 2)


@claim("How strong a penalty?")
def _(r):
    assert r.scene.model.lam == pytest.approx(r[PATH].best, rel=0.3) and (np.diff(curve(r, HOURS)) > 0).all()


@claim("Back to the exam")
def _(r):
    strict = varied(r, view__threshold=0.8)
    assert 0.5 < curve(r, 3.0) < 0.8 and scores(strict)[0].confusion.tolist() == [[10, 0], [4, 6]]
    return f"misjudge {20 - np.trace(scores(r)[0].confusion)} of the 20"


@pytest.mark.parametrize("slide", TOUR.slides[:-1], ids=lambda slide: slide.title)
def test_a_slide_says_what_is_computed(slide):
    claim.check(slide)


def test_the_notes_fill_fifty_minutes_on_one_example():
    spans = [re.match(r"Minutes (\d+) to (\d+)", slide.notes).groups() for slide in TOUR.slides]
    starts, ends = zip(*spans)
    assert (*starts, "50") == ("0", *ends)
    assert {slide.scene.data.inputs for slide in TOUR.slides} == {("hours",)} and TOUR.slides[-1].text_only

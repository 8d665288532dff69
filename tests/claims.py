"""Checks of what slides say. A check runs on a slide's results, and may return figures that the slide must quote."""

import numpy as np

from logreg_gui.analysis.derived import BEST_WEIGHTS, NAIVE_BAYES, SVM
from logreg_gui.analysis.quality import assess
from logreg_gui.scene import files
from logreg_gui.ui.teaching.player import shipped_lessons
from logreg_gui.ui.widgets.formula import typeset
from logreg_gui.ui.widgets.prose import pieces
from tests.scenes import analysed, having, inferred

TOUR, *LESSONS = map(files.load, shipped_lessons()[:14])
close = np.testing.assert_allclose


class Claims(dict):
    """The checks, by the titles of their slides."""

    def __call__(self, *titles):
        return lambda check: self.update(dict.fromkeys(titles, check))

    def check(self, slide):
        quoted = self[slide.title](analysed(slide.scene)) or ()
        for figure in [quoted] if isinstance(quoted, str) else quoted:
            assert figure in f"{words(slide)} {labels(slide)}"
        inline = [piece.latex for piece in pieces(words(slide)) if piece.latex]
        assert all(typeset(latex).svg for latex in [*slide.formula.splitlines(), *inline])


def words(slide):
    return " ".join(f"{slide.text} {slide.question} {slide.answer}".split())


def labels(slide):
    return " ".join(mark.text for mark in slide.scene.annotations)


def varied(r, **changes):
    return analysed(having(r.scene, **changes))


def pin(r):
    return analysed(r.scene.pin.scene)


def estimates(r):
    return inferred(r).estimates[0]


def outcomes(r):
    return [r.outcome(run) for run in r.runs]


def gap(r, k=0):
    return r.runs[k].objective - r.optimum.objective


def scores(r, model="Logistic"):
    return assess(r.model, r[BEST_WEIGHTS], r.scene.view.threshold, r[NAIVE_BAYES], r[SVM]).scores[model]


def curve(r, x):
    """The fitted probabilities at these values of the one input."""
    return r.model.link.probability(r.model.predictor(r.run.weights[-1], np.atleast_2d(x))[0])

"""Move a point, until the converged boundary is painted."""

from statistics import median

import numpy as np
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from sklearn.inspection import DecisionBoundaryDisplay
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import PolynomialFeatures, StandardScaler

from logreg_gui.scene.sources import resampled
from tests.benchmarks.measure import fresh_seed, row, timed
from tests.benchmarks.screen import Screen, is_current
from tests.scenes import arrays, sample
from tests.user import spin


class Peer:
    def __init__(self, degree):
        self.canvas = FigureCanvasAgg(Figure((7, 7), dpi=100))
        self.axes = self.canvas.figure.add_subplot()
        terms = StandardScaler(), PolynomialFeatures(degree, include_bias=False), StandardScaler()
        self.model = make_pipeline(*terms, LogisticRegression(solver="newton-cholesky", tol=1e-8))

    def redraw(self, x, y):
        self.model.fit(x, y)
        for artist in list(self.axes.collections):  # quicker than clearing the axes
            artist.remove()
        DecisionBoundaryDisplay.from_estimator(self.model, x, ax=self.axes, response_method="predict_proba")
        self.axes.scatter(*x.T, c=y, s=12)
        self.canvas.draw()


def run():
    screen = Screen()
    for size, degree, target in (200, 5, 4), (2_000, 5, 5), (20_000, 5, 10), (100_000, 3, 20):
        scene = sample("moons", size, model__features="poly", model__settings={"degree": degree})
        screen.user.load(resampled(scene, scene.data.sample, fresh_seed()))
        peer, move, ours, theirs = Peer(degree), screen.grab_point(), [], []
        for _ in range(21):
            spin(0.03)
            ours.append(screen.until_painted(move, lambda state: is_current(state) and state.results.run.ending))
            screen.user.settle()
            results = screen.user.results
            theirs.append(timed(lambda peer=peer, results=results: peer.redraw(*arrays(results))))
        screen.release()
        np.testing.assert_allclose(results.run.weights[-1, 1:], peer.model[-1].coef_[0], atol=1e-3)
        yield row(
            f"edit: {size:,} points, degree {degree} (ms)",
            median(ours),
            median(theirs),
            "scikit-learn + matplotlib",
            target,
        )

"""What the window or the command line asks for, and the immutable answer."""

from collections import deque
from dataclasses import dataclass

import numpy as np

from logreg_gui.analysis.fit import Fit
from logreg_gui.analysis.inference import Inference, infer
from logreg_gui.analysis.inside import Inside
from logreg_gui.analysis.lambda_path import LambdaPath
from logreg_gui.analysis.landscape import Landscape
from logreg_gui.analysis.quality import Quality
from logreg_gui.engine.arrays import Array, Vector
from logreg_gui.engine.driver import Outcome, Run
from logreg_gui.engine.laplace import Posterior
from logreg_gui.engine.naive_bayes import NaiveBayes
from logreg_gui.engine.optimum import Optimum
from logreg_gui.engine.plane import Frame
from logreg_gui.engine.svm import Svm
from logreg_gui.limits import InputError
from logreg_gui.scene.scene import Scene


@dataclass(frozen=True)
class Request:
    scene: Scene
    gesture: bool = False  # the mouse is down, so the plane holds still
    map_aspect: float = 1.0  # width / height of the decision boundary's plot
    surface_aspect: float = 1.4
    position: float | None = None  # on the timeline, for the step to look inside; None is the end

    @property
    def tab(self) -> str | None:
        """The tab in view. Hidden views cost nothing."""
        return self.scene.look.tab if "tabs" in self.scene.look.panels else None


@dataclass(frozen=True, eq=False)
class Prediction:
    """Probabilities averaged over the posterior."""

    frame: Frame
    probabilities: Array  # classes × y × x


@dataclass(frozen=True, eq=False)
class Results:
    request: Request
    trouble: InputError | None = None  # why there is no fit
    fit: Fit | None = None
    runs: tuple[Run, ...] = ()
    optimum: Optimum | None = None
    accuracy: float | None = None  # of the selected run's last iterate
    landscape: Landscape | None = None
    inside: Inside | None = None
    inference: Inference | None = None
    path: LambdaPath | None = None
    quality: Quality | None = None
    pulls: Vector | None = None
    posterior: Posterior | None = None
    prediction: Prediction | None = None
    naive_bayes: NaiveBayes | None = None
    svm: Svm | None = None
    behind: frozenset[str] = frozenset()  # the fields that still hold an earlier Scene's value, or none yet
    whole: bool = False  # every view has had its turn
    settled: bool = False  # nothing is left to compute

    @property
    def scene(self) -> Scene:
        return self.request.scene

    @property
    def run(self) -> Run:
        return self.runs[self.scene.selected]

    @property
    def best_weights(self) -> Vector:
        """The optimum, on which all statistics rest; where there is none, the last iterate."""
        return self.optimum.weights if self.optimum and not self.optimum.separation else self.run.weights[-1]

    def inferred(self, ratio_tests: bool = True) -> Inference:
        """Compute the whole coefficient table, whichever tab is in view."""
        assert self.fit is not None and self.optimum is not None
        return deque(infer(self.fit, self.optimum, self.best_weights, ratio_tests), maxlen=1)[0]

    def outcome(self, run: Run) -> Outcome | None:
        known = self.optimum is not None and "optimum" not in self.behind and run.ending is not None
        return run.outcome(self.optimum) if known and self.optimum else None


# The fields that come after the runs. Until one is ready, its views keep the earlier Scene's value.
CARRIED: tuple[str, ...] = ("optimum", "landscape", "inside", "inference", "path", "quality")
CARRIED += ("pulls", "posterior", "prediction", "naive_bayes", "svm")


def clock(run: Run, unit: str) -> Vector:
    """Return each iterate's time on the timeline."""
    return {"passes": run.passes, "seconds": run.seconds}.get(unit, np.arange(len(run.objective), dtype=float))


def iteration_at(run: Run, unit: str, position: float | None) -> int:
    if position is None:
        return run.iterations
    if unit == "iteration":
        return min(int(position), run.iterations)
    return max(int(np.searchsorted(clock(run, unit), position, side="right")) - 1, 0)


def laplace_obstacle(fit: Fit, optimum: Optimum) -> str | None:
    if fit.problem.penalty.has_l1:
        return "The Laplace approximation needs a smooth prior: L2, or no penalty."
    if optimum.separation or optimum.rank_deficient or not optimum.certain:
        return "With no prior and no single optimum, there is no posterior to approximate. Add L2."
    return None

"""One prediction, step by step: x → z → odds → p, with an interval."""

from dataclasses import dataclass

import numpy as np

from logreg_gui.analysis.inference import Z_95
from logreg_gui.analysis.model import Model
from logreg_gui.engine.arrays import Array, Matrix, Vector
from logreg_gui.engine.laplace import Posterior
from logreg_gui.engine.links import LINKS
from logreg_gui.engine.optimum import Optimum
from logreg_gui.engine.statistics import covariance_root, estimable

MOST_NINES = 7


@dataclass(frozen=True, eq=False)
class Uncertainty:
    """How well the optimum is known."""

    model: Model
    root: Array | None  # any × outputs × terms; the weights' covariance is RᵀR
    name: str  # of the interval, or else why there is none
    optimum: Optimum

    def decides(self, values: Matrix) -> bool:
        """Collinear terms have many optima, which agree only on rows like the data's."""
        design = self.model.features.design(values)
        return not self.optimum.rank_deficient or bool(estimable(self.model.problem, self.optimum, design).all())


def uncertainty(model: Model, optimum: Optimum) -> Uncertainty:
    problem, root = model.problem, None
    if optimum.separation:
        name = "the classes separate, so no finite estimates exist"
    elif not optimum.certain:
        name = "rounding hides the optimum"
    elif problem.penalty.has_l1:
        name = "an L1 penalty gives none"
    elif problem.penalty.absent or problem.penalty.firth:
        name, root = "95% confidence interval", covariance_root(problem, optimum)
    else:
        name = "95% credible interval"
        root = Posterior.at(problem, optimum.weights, 0).root.reshape(-1, *problem.shape)
    return Uncertainty(model, root, name, optimum)


def class_log_odds(model: Model, z: Matrix) -> Matrix:
    """Return classes × rows: each class against all the others. Unlike a probability, it stays exact near 1."""
    scores = model.likelihood.log_scores(z)
    return np.array([own - np.logaddexp.reduce(np.delete(scores, k, axis=0)) for k, own in enumerate(scores)])


def predictor_interval(known: Uncertainty, values: Matrix) -> Vector:
    """Return Wald's interval for the z of one row, with two classes."""
    assert known.root is not None
    design = known.model.features.design(values)[:, 0]
    return known.optimum.weights @ design + Z_95 * np.linalg.norm(known.root @ design) * np.array([-1, 1])


def log_odds_intervals(known: Uncertainty, values: Matrix) -> Matrix:
    """Return classes × (low, high) for one row. With more than two classes, they are by the delta method."""
    model = known.model
    if model.binary:
        return np.sort(class_log_odds(model, predictor_interval(known, values)[None]), axis=1)
    assert known.root is not None
    z, spread = model.predictor(known.optimum.weights, values), known.root @ model.features.design(values)[:, 0]
    nudge = 1e-5 * np.eye(len(z))
    slopes = (class_log_odds(model, z + nudge) - class_log_odds(model, z - nudge)) / 2e-5
    errors = np.linalg.norm(slopes @ spread.T, axis=1)
    return class_log_odds(model, z) + Z_95 * np.outer(errors, [-1, 1])


def spelled_chance(log_odds: float) -> str:
    """Spell a probability with the digits that tell it from 0 and from 1."""
    rarer = float(LINKS["logit"].probability(np.array([-abs(log_odds)]))[0])
    if rarer >= 0.001:
        return f"{rarer if log_odds < 0 else 1 - rarer:.3f}"
    if rarer < 1e-300:
        return "almost 0" if log_odds < 0 else "almost 1"
    decimals = int(np.ceil(-np.log10(rarer)))
    if log_odds < 0:
        return f"{rarer:.2g}"
    return f"{1 - rarer:.{decimals}f}" if decimals <= MOST_NINES else f"1 − {rarer:.0e}"


def spelled_probability(probability: float) -> str:
    if not 0 < probability < 1:
        return "almost 1" if probability else "almost 0"
    return spelled_chance(float(np.log(probability) - np.log1p(-probability)))


def spelled_odds(log_odds: float) -> str:
    if abs(log_odds) > 700:
        larger = f"e^{abs(log_odds):.4g}"
    else:
        ratio = float(np.exp(abs(log_odds)))
        larger = f"{ratio:,.0f}" if 100 <= ratio < 1e7 else f"{ratio:.3g}"
    return f"{larger} to 1" if log_odds >= 0 else f"1 to {larger}"

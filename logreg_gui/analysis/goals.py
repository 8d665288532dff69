"""What a homework's goals can ask about, and whether a run meets them."""

import operator
from collections.abc import Mapping
from dataclasses import dataclass
from math import isfinite

from logreg_gui.analysis.model import Model
from logreg_gui.analysis.quality import assess
from logreg_gui.engine.driver import Outcome, Run
from logreg_gui.engine.optimum import Optimum
from logreg_gui.scene.lesson import Goal, Measure, Relation

Measured = Mapping[Measure, float]  # what has no value is left out

RELATIONS = {"under": operator.lt, "at most": operator.le, "at least": operator.ge, "over": operator.gt}
UNSOLVED = "the solver gave no usable weights"


@dataclass(frozen=True)
class Quantity:
    label: str
    relation: Relation  # the usual one
    bound: float  # a usual one
    absent: str = UNSOLVED  # why it may have no value
    percent: bool = False

    def spelled(self, value: float, digits: int = 4) -> str:
        return f"{100 * value:.{digits}g}%" if self.percent else f"{value:.{digits if value % 1 else 12}g}"


QUANTITIES: dict[Measure, Quantity] = {
    "held-out-loss": Quantity("Held-out loss", "under", 0.3, "needs a hold-out and a fit"),
    "held-out-accuracy": Quantity("Held-out accuracy", "at least", 0.9, "needs a hold-out and a fit", percent=True),
    "held-out-auc": Quantity("Held-out AUC", "at least", 0.9, "needs a hold-out, two classes and a fit"),
    "loss": Quantity("Training loss", "under", 0.3),
    "accuracy": Quantity("Training accuracy", "at least", 0.9, percent=True),
    "weights": Quantity("Weights", "at most", 6),
    "nonzero-weights": Quantity("Non-zero weights", "at most", 6),
    "steps": Quantity("Steps to converge", "at most", 20, "not converged"),
    "passes": Quantity("Passes to converge", "at most", 50, "not converged"),
    "gap": Quantity("Gap to the optimum", "under", 0.01, "needs an optimum and a fit"),
}


def measure(model: Model, run: Run, optimum: Optimum, threshold: float, by_hand: bool) -> Measured | None:
    """Measure the run's last iterate, which is the fit on screen. Return None while the run goes on."""
    if not (run.ending or by_hand):
        return None
    outcome = run.outcome(optimum)
    if outcome in (Outcome.FAILED, Outcome.NOT_RUN, Outcome.DIVERGED) or not isfinite(run.objective[-1]):
        return {}
    weights = run.weights[-1]
    quality = assess(model, weights, threshold, None, None)
    train, *test = quality.scores["Logistic"]
    found: dict[Measure, float | None] = {
        "loss": train.log_loss,
        "accuracy": train.accuracy,
        "weights": len(weights),
        "nonzero-weights": int((weights != 0).sum()),
    }
    if test:
        found["held-out-loss"], found["held-out-accuracy"] = test[0].log_loss, test[0].accuracy
        found["held-out-auc"] = quality.roc[2] if quality.roc else None
    if not optimum.separation:
        found["gap"] = max(run.objective[-1] - optimum.objective, 0.0)
    if outcome is Outcome.CONVERGED and not by_hand:
        found["steps"], found["passes"] = run.iterations, run.passes[-1]
    return {name: float(value) for name, value in found.items() if value is not None and isfinite(value)}


def is_met(goal: Goal, measured: Measured) -> bool:
    return goal.measure in measured and bool(RELATIONS[goal.relation](measured[goal.measure], goal.bound))


def wording(goal: Goal) -> str:
    quantity = QUANTITIES[goal.measure]
    return f"{quantity.label} {goal.relation} {quantity.spelled(goal.bound, 10)}"


def reading(goal: Goal, measured: Measured) -> str:
    """Spell the value with enough digits that it does not look like the bound, or say why there is none."""
    quantity, value = QUANTITIES[goal.measure], measured.get(goal.measure)
    if value is None:
        return quantity.absent
    telling = (n for n in range(3, 12) if quantity.spelled(value, n) != quantity.spelled(goal.bound, n))
    return quantity.spelled(value, next(telling, 10))

"""A solver whose every step is the same linear rule, and what theory says of it near the optimum."""

from dataclasses import dataclass

import numpy as np

from logreg_gui.engine.arrays import Vector


@dataclass(frozen=True)
class Recurrence:
    """w ← w + βv − η·g, per row, where v is the last move. Gradient descent has β = 0."""

    eta: float
    beta: float = 0.0
    looks_ahead: bool = False  # g is taken at w + βv, as Nesterov does

    @property
    def stable_below(self) -> float:
        """The optimum attracts while η·L* is under this."""
        return 2 * (1 + self.beta) / (1 + 2 * self.beta * self.looks_ahead)

    def rate(self, eigenvalues: Vector) -> float:
        """Return the factor by which the distance to the optimum shrinks in a step."""
        pull = self.eta * eigenvalues
        product = self.beta * (1 - pull * self.looks_ahead)
        total = 1 - pull + product
        # Along each eigenvector the error is a sum of powers of the roots of r² − total·r + product.
        spread = np.sqrt(total.astype(complex) ** 2 - 4 * product)
        return float(np.abs([total + spread, total - spread]).max() / 2)

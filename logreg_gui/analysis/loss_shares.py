"""Each training row's share of the loss, at any weights."""

from dataclasses import dataclass

import numpy as np

from logreg_gui.analysis.model import Model
from logreg_gui.analysis.spots import Ids, gather
from logreg_gui.engine.arrays import Indices, Matrix, Vector
from logreg_gui.engine.likelihoods import Likelihood

MOST_ROWS, FEWEST_ROWS, MOST_CELLS = 2_000, 600, 1_000_000


@dataclass(frozen=True, eq=False)
class LossShares:
    """Rows that are alike count as one. Of very many only some are kept, so that a frame can score them."""

    likelihood: Likelihood
    ids: Ids
    labels: Indices  # the target's levels
    design: Matrix
    targets: Matrix
    multiples: Vector  # of one case's loss: counts times class weights
    is_complete: bool
    blind: float  # the total loss of weights that are all zero

    def at(self, weights: Vector) -> Vector:
        z = weights.reshape(-1, len(self.design)) @ self.design
        return np.nan_to_num(self.multiples * self.likelihood.loss(z, self.targets), posinf=1e200)


def loss_shares(model: Model) -> LossShares:
    problem, train, likelihood = model.problem, model.dataset.train, model.likelihood
    most = int(np.clip(MOST_CELLS // problem.size, FEWEST_ROWS, MOST_ROWS))
    columns = [*train.values, train.labels.astype(float)]
    spots = gather(columns, train.ids, train.labels, problem.row_weights, likelihood.classes, most)
    rows = spots.first
    labels = np.array(model.dataset.classes)[train.labels[rows]]
    blind = float(problem.total(likelihood.loss(np.zeros_like(problem.targets), problem.targets)))
    design, targets = problem.design[:, rows], problem.targets[:, rows]
    return LossShares(likelihood, train.ids[rows], labels, design, targets, spots.totals, not spots.thinned, blind)

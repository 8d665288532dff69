"""The Laplace approximation to the posterior: N(ŵ, H⁻¹), with the L2 penalty as the prior N(0, I/λ)."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from logreg_gui.checkpoint import checkpoint
from logreg_gui.engine.arrays import Array, Matrix, Vector, pseudo_power
from logreg_gui.engine.likelihoods import Likelihood
from logreg_gui.engine.problem import Problem

Predictor = Callable[[Vector], Array]  # weights to outputs × places; linear
DRAWS = 200


@dataclass(frozen=True, eq=False)
class Posterior:
    """A normal distribution over the weights, centred on the optimum."""

    likelihood: Likelihood
    mean: Vector
    precision: Matrix
    root: Matrix  # the covariance is rootᵀ root
    draws: Matrix

    @classmethod
    def at(cls, problem: Problem, mode: Vector, seed: int) -> "Posterior":
        hessian = problem.standardised.hessian(problem.to_standard(mode))
        scale = 1 / np.sqrt(hessian.diagonal() + 1e-300)
        root = problem.from_standard(pseudo_power(hessian * scale * scale[:, None], -0.5, cutoff=1e-14) * scale)
        # Mirrored pairs halve the noise, and keep the draws centred on the mode.
        offsets = np.random.default_rng(seed).standard_normal((DRAWS // 2, len(root))) @ root
        return cls(
            problem.likelihood,
            mode,
            problem.hessian(mode) if problem.scaling else hessian,
            root,
            mode + np.concatenate([offsets, -offsets]),
        )

    def monte_carlo(self, predictor: Predictor) -> Array:
        """Average the probabilities of sampled models."""
        return self._sum(lambda draw: self.likelihood.probabilities(predictor(draw)), self.draws) / len(self.draws)

    def moderated(self, predictor: Predictor) -> Array:
        """σ(m / √(1 + πv/8)), or Φ(m / √(1 + v)). Only likelihoods with a `moderation` have such a formula."""
        assert self.likelihood.moderation is not None
        variance = self._sum(lambda direction: predictor(direction) ** 2, self.root)
        return self.likelihood.probabilities(predictor(self.mean) / np.sqrt(1 + self.likelihood.moderation * variance))

    def average(self, predictor: Predictor, kind: str) -> Array:
        """Predict by the moderated formula if it is asked for and there is one, and otherwise by Monte Carlo."""
        if kind == "moderated" and self.likelihood.moderation is not None:
            return self.moderated(predictor)
        return self.monte_carlo(predictor)

    @staticmethod
    def _sum(term: Predictor, vectors: Matrix) -> Array:
        total = term(vectors[0])
        for vector in vectors[1:]:
            checkpoint()
            total += term(vector)
        return total

"""A Scene's model on its data: the problem to solve, and predictions from any weights."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from logreg_gui.analysis.cases import Cases
from logreg_gui.analysis.dataset import Dataset
from logreg_gui.analysis.terms import chosen_basis
from logreg_gui.checkpoint import compute_clock
from logreg_gui.engine.arrays import Indices, Matrix, Vector
from logreg_gui.engine.design import Features, learn_features
from logreg_gui.engine.features import FEATURE_MAPS
from logreg_gui.engine.likelihoods import Bernoulli, Likelihood, Multinomial
from logreg_gui.engine.links import LINKS, Link
from logreg_gui.engine.names import distinct
from logreg_gui.engine.penalty import Penalty
from logreg_gui.engine.problem import Problem
from logreg_gui.limits import InputError
from logreg_gui.scene.scene import ModelSpec, Start


@dataclass(frozen=True, eq=False)
class Model:
    """A dataset, its features and the Problem that they make. It holds no weights, and any thread may read it."""

    dataset: Dataset
    features: Features
    problem: Problem
    seconds: float  # spent on the features

    @classmethod
    def unpenalised(cls, dataset: Dataset, model: ModelSpec, cases: Cases | None = None) -> "Model":
        """Everything is learned from the training rows alone."""
        began = compute_clock()
        cases = dataset.train if cases is None else cases
        likelihood = choose_likelihood(dataset.class_names, model)
        features, design, scaling = learn_features(
            dataset.inputs(cases),
            chosen_basis(dataset, model.intercept) if dataset.terms and model.features == "linear" else model.features,
            model.settings,
            standardize=model.standardize,
            intercept=model.intercept,
            outputs=len(likelihood.outputs),
            seed=dataset.seed,
        )
        sizes = cases.class_sizes
        class_weights = cases.total / (len(sizes) * sizes[cases.labels]) if model.balanced else None
        none = Penalty.none(len(design) * len(likelihood.outputs))
        targets = likelihood.targets(cases.labels)
        problem = Problem(
            design, targets, likelihood, none, model.intercept, class_weights, scaling, counts=cases.counts
        )
        return cls(dataset, features, problem, compute_clock() - began)

    def penalised(self, strength: float, l1_ratio: float, firth: bool = False) -> "Model":
        if firth:
            if not self.binary or not isinstance(self.likelihood, Bernoulli) or self.link is not LINKS["logit"]:
                raise InputError("Firth's correction needs two classes and the logit link. Use L2 instead.")
            return replace(self, problem=replace(self.problem, penalty=Penalty.none(self.problem.size, firth=True)))
        penalised = np.ones(self.problem.shape)
        penalised[:, : self.features.intercept] = 0
        penalty = Penalty.elastic_net(strength, l1_ratio, penalised.ravel())
        return replace(self, problem=replace(self.problem, penalty=penalty))

    @property
    def likelihood(self) -> Likelihood:
        return self.problem.likelihood

    @property
    def link(self) -> Link:
        return self.likelihood.link if isinstance(self.likelihood, Bernoulli) else LINKS["logit"]

    @property
    def binary(self) -> bool:
        """Whether there is one predictor, for one positive class."""
        return len(self.likelihood.outputs) == 1

    @property
    def one_vs_rest(self) -> bool:
        return isinstance(self.likelihood, Bernoulli) and not self.binary

    @property
    def output_names(self) -> list[str]:
        return [self.dataset.class_names[k] for k in self.likelihood.outputs]

    @cached_property
    def weight_names(self) -> list[str]:
        terms = self.features.names
        return terms if self.binary else distinct([f"{term} ({name})" for name in self.output_names for term in terms])

    def predictor(self, weights: Vector, values: Matrix) -> Matrix:
        design = self.problem.design if values is self.dataset.train.values else self.features.design(values)
        return weights.reshape(self.problem.shape) @ design

    def decide(self, z: Matrix, threshold: float) -> Indices:
        if not self.binary:
            return self.likelihood.log_scores(z).argmax(axis=0)
        positive = self.likelihood.outputs[0]
        return np.where(z[0] > self.link.predictor(threshold), positive, 1 - positive)

    def coefficients(self, weights: Vector) -> Matrix:
        """Return outputs × terms in the data's own units. Softmax's intercepts sum to zero."""
        coefficients = weights.reshape(self.problem.shape) @ self.features.to_data_units
        if self.likelihood.shift_invariant and self.features.intercept:
            coefficients[:, 0] -= coefficients[:, 0].mean()
        return coefficients

    def start(self, start: Start, seed: int) -> Vector:
        if start.kind == "random":
            return self.problem.from_standard(np.random.default_rng(seed).standard_normal(self.problem.size))
        weights = np.array(start.weights if start.kind == "custom" else ())
        outputs, baseline = self.problem.shape[0], self.dataset.baseline
        if baseline is not None and len(weights) == self.problem.size - outputs:  # saved with the first level at zero
            weights = np.insert(weights.reshape(outputs, -1), baseline, 0.0, axis=1).ravel()
        return weights if len(weights) == self.problem.size else np.zeros(self.problem.size)


def needs_all_levels(model: ModelSpec) -> bool:
    """Without an intercept, a level that has no term would be pinned at z = 0. Kernels pin nothing."""
    return not model.intercept and FEATURE_MAPS[model.features].has_units


def choose_likelihood(names: tuple[str, ...], model: ModelSpec) -> Likelihood:
    everyone = tuple(range(len(names)))
    if (positive := model.positive_among(names)) is not None:
        return Bernoulli(2, (names.index(positive),), LINKS[model.link])
    if model.multiclass == "ovr":
        return Bernoulli(len(names), everyone)
    if model.multiclass == "softmax":
        return Multinomial(len(names), everyone)
    pivot = names.index(model.pivot) if model.pivot in names else 0
    return Multinomial(len(names), tuple(k for k in everyone if k != pivot))

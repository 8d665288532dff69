"""The quantities that can be plotted along a run."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field

import numpy as np

from logreg_gui.analysis.cases import Cases
from logreg_gui.analysis.model import Model
from logreg_gui.analysis.repeats import Repeats
from logreg_gui.checkpoint import checkpoint
from logreg_gui.engine.arrays import Array, Indices, Matrix, Vector
from logreg_gui.engine.driver import Run
from logreg_gui.engine.margin import angles, hard_margin
from logreg_gui.engine.optimum import Optimum
from logreg_gui.engine.scores import log_losses
from logreg_gui.engine.spectrum import Convergence, Spectrum, Theory, eigenvalues_at, flat_directions
from logreg_gui.limits import MAX_ITERATIONS
from logreg_gui.runtime.derived import same

MOST_LINES = 12
GAP_RESOLUTION = 1e-14  # of the objective; under this, rounding decides
NO_OPTIMUM = "These data are separable, so there is no optimum to measure from. Add a penalty, or plot the angle."


@dataclass(frozen=True)
class Quantity:
    title: str
    label: str  # of its axis
    log: bool = True
    power: int = 0  # near the optimum it shrinks as this power of the distance
    of_steps: bool = False  # it compares an iterate with the one before
    many: bool = False  # it has several lines, so only the selected run is plotted


QUANTITIES = {
    "gap": Quantity("Gap", "objective − optimum", power=2),
    "objective": Quantity("Objective", "objective", log=False),
    "gradient": Quantity("Gradient norm", "gradient norm per row", power=1),
    "distance": Quantity("Distance to w*", "distance to optimum", power=1),
    "ratio": Quantity("Ratio of errors", "ratio of distances", log=False, of_steps=True),
    "step": Quantity("Step length", "step length", power=1, of_steps=True),
    "weights": Quantity("Each weight", "weight", log=False, many=True),
    "norm": Quantity("Norm of weights", "norm of weights", log=False),
    "heldout": Quantity("Held-out loss", "log loss per row", log=False),
    "angle": Quantity("Angle to max margin", "angle to margin (°)"),
    "spectrum": Quantity("Hessian's spectrum", "eigenvalue per row", many=True),
}
NEED_THEORY = "distance", "ratio", "spectrum"


@dataclass(frozen=True, eq=False)
class Gauge:
    """Measures one quantity of one model."""

    name: str
    read: Callable[[Run, Indices], Array] = lambda run, at: np.full(len(at), np.nan)  # iterates, or iterates × lines
    cost: int = 1  # multiplications for one iterate
    obstacle: str = ""  # why it cannot be measured

    @property
    def quantity(self) -> Quantity:
        return QUANTITIES[self.name]

    def iterates(self, count: int) -> Indices:
        """Choose all that are cheap enough. A longer run keeps the choices of a shorter one."""
        if self.cost <= 5_000:
            return np.arange(count)
        growth = 1.02 if self.cost < 1e6 else 1.3
        chosen = np.unique((growth ** np.arange(np.log(MAX_ITERATIONS) / np.log(growth))).astype(np.intp))
        return np.append(0, chosen[chosen < count])


@dataclass(frozen=True, eq=False)
class Series:
    """One run's values. With repeats, `seeds` has a row for each, at the iterations of those."""

    run: Run
    at: Indices
    values: Matrix  # iterates × lines
    repeats: Repeats | None = None
    seeds: Matrix | None = None


@dataclass(frozen=True, eq=False)
class Measures:
    gauge: Gauge
    series: dict[int, Series] = field(default_factory=dict)  # by position in the race


def mean_loss(model: Model, cases: Cases, balanced: bool = False) -> Callable[[Matrix], Vector]:
    """Return the function from rows of weights to their log loss per case, on these cases."""
    design = model.features.design(cases.values)
    counts = np.ones(len(cases)) if cases.counts is None else cases.counts
    if balanced:
        counts = counts / model.dataset.train.class_sizes[cases.labels]
    shares = counts / counts.sum()

    def loss(weights: Matrix) -> Vector:
        checkpoint()
        z = (weights.reshape(-1, *model.problem.shape) @ design).transpose(1, 0, 2)
        scores = model.likelihood.log_scores(z.reshape(len(z), -1))
        return log_losses(scores, np.tile(cases.labels, len(weights))).reshape(len(weights), -1) @ shares

    return loss


def gaps(objective: Vector, optimum: Optimum) -> Vector:
    return np.maximum(objective - optimum.objective, GAP_RESOLUTION * optimum.objective)


def gauge(model: Model, optimum: Optimum, theory: Theory | None, name: str) -> Gauge:
    """Without an optimum, the objective stands in for the gap."""
    problem, spectrum = model.problem, theory.spectrum if theory else None
    if name == "objective" or (name == "gap" and optimum.separation):
        return Gauge("objective", lambda run, at: run.objective[at])
    if name == "gap":
        return Gauge(name, lambda run, at: gaps(run.objective[at], optimum))
    if name == "gradient":
        return Gauge(name, lambda run, at: run.gradient_norm[at])
    if name == "norm":
        return Gauge(name, lambda run, at: np.linalg.norm(run.weights[at], axis=1))
    if name == "step":
        return Gauge(name, _step_lengths)
    if name == "weights":
        shown = shown_weights(optimum)
        return Gauge(name, lambda run, at: run.weights[np.ix_(at, shown)])
    if name == "heldout":
        return _heldout(model)
    if name == "angle":
        return _angle(model)
    if name == "spectrum":
        last = problem.size - 1
        ranks = np.linspace(min(flat_directions(problem, optimum), last), last, MOST_LINES).round().astype(np.intp)
        cost = 20_000 + (problem.rows + 10 * problem.size) * problem.size**2
        ranks = np.unique(ranks)
        return Gauge(name, lambda run, at: np.array([eigenvalues_at(problem, w)[ranks] for w in run.weights[at]]), cost)
    if optimum.separation:
        return Gauge(name, obstacle=NO_OPTIMUM)
    spectrum = spectrum or Spectrum(np.ones(1), np.empty((0, problem.size)), optimum.weights)
    if name == "distance":
        return Gauge(name, lambda run, at: spectrum.distances(run.weights[at]).clip(spectrum.resolution / 100))
    return Gauge(name, lambda run, at: _ratios(spectrum, run, at))


def shown_weights(optimum: Optimum) -> Indices:
    """Return all, or the largest."""
    return np.sort(np.argsort(-np.abs(optimum.weights))[:MOST_LINES])


def _step_lengths(run: Run, at: Indices) -> Vector:
    return np.where(at > 0, np.linalg.norm(run.weights[at] - run.weights[at - 1], axis=1), np.nan)


def _ratios(spectrum: Spectrum, run: Run, at: Indices) -> Vector:
    now, before = spectrum.distances(run.weights[at]), spectrum.distances(run.weights[at - 1])
    return np.where((at > 0) & (before > 100 * spectrum.resolution), now / before.clip(1e-300), np.nan)


def _heldout(model: Model) -> Gauge:
    """Its lines are the held-out loss and the training loss."""
    train, test = model.dataset.train, model.dataset.test
    if test is None:
        return Gauge("heldout", obstacle="No points are held out. Raise Hold out, under Model.")
    losses = mean_loss(model, test), mean_loss(model, train)
    cost = (len(train) + len(test)) * (model.problem.size + 10)
    return Gauge("heldout", lambda run, at: np.column_stack([loss(run.weights[at]) for loss in losses]), cost)


def _angle(model: Model) -> Gauge:
    if not model.binary:
        return Gauge("angle", obstacle="The maximum margin is between two classes.")
    direction = hard_margin(model.problem)
    if direction is None:
        return Gauge("angle", obstacle="No boundary separates these classes, so there is no maximum margin.")
    return Gauge("angle", lambda run, at: angles(run.weights[at], direction))


def measure(
    gauge: Gauge, runs: tuple[Run, ...], selected: int, previous: Measures | None, *repeats: Repeats | None
) -> Iterator[Measures | None]:
    """While runs stream in, only their new iterates are measured."""
    known = previous.series if previous and previous.gauge is gauge else {}
    series = {}
    for position, run in enumerate(runs):
        if gauge.obstacle or (gauge.quantity.many and position != selected):
            continue
        earlier, repeated = known.get(position), repeats[position]
        at = gauge.iterates(len(run.objective))
        at = np.append(at, run.iterations) if run.ending and at[-1] < run.iterations else at
        pieces = [earlier.values] if earlier and _continues(run, earlier, at) else []
        for piece in _read_in_pieces(gauge, run, at[sum(map(len, pieces)) :]):
            pieces.append(piece)
            if gauge.cost > 1:
                yield None
        seeds = None
        if earlier and earlier.repeats is repeated:
            seeds = earlier.seeds
        elif repeated and not gauge.quantity.of_steps and not gauge.quantity.many:
            rows = np.arange(len(repeated.iterations))
            seeds = np.array([np.vstack(list(_read_in_pieces(gauge, each, rows)))[:, 0] for each in repeated.runs])
        series[position] = Series(run, at, np.vstack(pieces), repeated, seeds)
    yield Measures(gauge, series)


def _continues(run: Run, earlier: Series, at: Indices) -> bool:
    old = earlier.run
    is_same_run = old.plan == run.plan and same(old.objective, run.objective[: len(old.objective)])
    return is_same_run and same(old.weights[0], run.weights[0]) and same(earlier.at, at[: len(earlier.at)])


def _read_in_pieces(gauge: Gauge, run: Run, at: Indices) -> Iterator[Matrix]:
    size = max(500_000 // max(gauge.cost, run.weights.shape[1]), 1)
    for first in range(0, len(at), size):
        checkpoint()
        some = at[first : first + size]
        yield gauge.read(run, some).reshape(len(some), -1)


@dataclass(frozen=True, eq=False)
class Rates:
    """Of the distance to the optimum, for one run."""

    theory: Theory
    run: Run
    predicted: float | None = None
    measured: Convergence | None = None


def rates(model: Model, theory: Theory, runs: tuple[Run, ...], previous: tuple[Rates, ...] | None) -> tuple[Rates, ...]:
    """A run is measured once, when it has ended."""

    def of(run: Run) -> Rates:
        if theory.spectrum is None:
            return Rates(theory, run)
        spectrum = theory.spectrum
        known = next((each for each in previous or () if each.theory is theory and each.run.plan is run.plan), None)
        if known and known.run is run:
            return known
        if known:
            predicted = known.predicted
        else:
            rule = run.plan.recurrence(model.problem)
            predicted = rule.rate(spectrum.eigenvalues) if rule else None
        measured = Convergence.measured(spectrum.distances(run.weights), spectrum.resolution) if run.ending else None
        return Rates(theory, run, predicted, measured)

    return tuple(map(of, runs))


def envelope(x: Vector, y: Vector, columns: int) -> Indices:
    """Thin a curve whose x rises: keep its ends, and its lowest and highest point in each of so many columns."""
    if len(x) <= 2 * columns or not x[-1] > x[0]:
        return np.arange(len(x))
    column = ((x - x[0]) * (columns / (x[-1] - x[0]))).astype(np.intp)
    is_first = np.diff(column, prepend=-1) > 0
    starts, group = np.flatnonzero(is_first), np.cumsum(is_first) - 1
    kept = [np.array([0, len(x) - 1])]
    for extreme in np.fmin, np.fmax:
        hits = np.flatnonzero(y == extreme.reduceat(y, starts)[group])
        kept.append(hits[np.diff(group[hits], prepend=-1) > 0])
    return np.unique(np.concatenate(kept))

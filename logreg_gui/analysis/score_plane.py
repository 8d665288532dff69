"""A plane in which every row stands at its own score, however many inputs there are.

Two classes: the linear predictor, against the inputs' main direction that is left. Three: the plane of the class
scores, which is exact. More: the plane that holds most of the scores' variation.
"""

from dataclasses import dataclass

import numpy as np

from logreg_gui.analysis.model import Model
from logreg_gui.analysis.spots import Spots, gather
from logreg_gui.data.table import Table
from logreg_gui.engine.arrays import Array, Matrix, Vector
from logreg_gui.engine.driver import Run
from logreg_gui.engine.plane import Frame
from logreg_gui.engine.scaling import Scaling

MOST_CELLS = 3_000_000  # terms × spots: what one frame can multiply
FEWEST_SPOTS, MOST_SPOTS = 1_500, 30_000
DIRECTIONS = 16  # of the inputs, among which the main one that is left is sought
LEAST_REACH = 3.0  # of a score's axis, to each side
FARTHEST = 1e30
KNEE = 10.0
# Scores of three classes to a place: the second against the first, and the third against their mean.
CONTRASTS = np.array([[-1.0, 1.0, 0.0], [-0.5, -0.5, 1.0]])


def eased(score: Array) -> Array:
    """Return a score's place on its axis: nearly itself up to ±KNEE, and logarithmic far beyond.

    Under separation scores reach tens of thousands, and on a linear axis all that matters would lie on the boundary.
    """
    return KNEE * np.arcsinh(score / KNEE)


def uneased(place: Array) -> Array:
    return KNEE * np.sinh(np.clip(place / KNEE, -200, 200))


@dataclass(frozen=True, eq=False)
class ShownRows:
    """The rows that are drawn, held-out ones too, so few that a frame can score them all."""

    model: Model
    spots: Spots  # its classes are the target's levels
    values: Matrix  # inputs × spots
    design: Matrix  # terms × spots
    scaling: Scaling  # of the inputs
    directions: Matrix  # the main ones of the standardised inputs × inputs
    along: Matrix  # directions × spots

    def predictor(self, weights: Vector) -> Matrix:
        return _finite(weights.reshape(-1, len(self.design)) @ self.design)


def shown_rows(model: Model) -> ShownRows:
    dataset = model.dataset
    cases = dataset.everyone
    labels = np.array(dataset.classes)[cases.labels]
    most = int(np.clip(MOST_CELLS // max(model.problem.size, 1), FEWEST_SPOTS, MOST_SPOTS))
    spots = gather(cases.values, cases.ids, labels, cases.counts, dataset.classes[-1] + 1, most)
    values = cases.values[:, spots.first]
    scaling = Scaling.learn(values, centred=True)
    standard = scaling.apply(values)
    directions = _main_directions(standard)
    return ShownRows(model, spots, values, model.features.design(values), scaling, directions, directions @ standard)


def _main_directions(standard: Matrix) -> Matrix:
    """Return an orthonormal basis, by subspace iteration: a full decomposition of 2,000 inputs takes seconds."""
    if len(standard) <= DIRECTIONS:
        return np.eye(len(standard))
    basis = np.random.default_rng(0).standard_normal((len(standard), DIRECTIONS))
    for _ in range(4):
        basis = np.linalg.qr(standard @ (basis.T @ standard).T)[0]
    return basis.T


@dataclass(frozen=True, eq=False)
class ScorePlane:
    """Its directions are those of the run's last iterate, so that only the scores move with the timeline."""

    rows: ShownRows
    last: Vector  # weights
    contrasts: Matrix  # one or two × the scores
    heights: Vector | None = None  # two classes: of each spot
    loadings: Vector | None = None  # and height = loadings · standardised inputs − line(last score)
    line: tuple[float, float] = (0.0, 0.0)  # its slope and intercept
    share: float = 1.0  # of the scores' variation that the plane holds

    @property
    def exact(self) -> bool:
        """Whether a place decides the probabilities."""
        return self.rows.model.likelihood.classes <= 3

    def places(self, z: Matrix) -> Matrix:
        """Return spots × 2 for the rows' predictor."""
        scores = self.contrasts @ _scores(self.rows.model, z)
        return scores.T if self.heights is None else np.column_stack([eased(scores[0]), self.heights])

    def places_of(self, values: Matrix, weights: Vector) -> Matrix:
        """Return rows × 2 for rows that are not among those shown, from their coded inputs."""
        model = self.rows.model
        design = model.features.design(values)
        now, last = (self.contrasts @ _scores(model, w.reshape(-1, len(design)) @ design) for w in (weights, self.last))
        if self.loadings is None:
            return now.T
        heights = self.loadings @ self.rows.scaling.apply(values) - np.polyval(self.line, last[0])
        return np.column_stack([eased(now[0]), heights])

    def log_scores_at(self, x: Array, y: Array) -> Array:
        """Return classes × …, in an exact plane."""
        model, x = self.rows.model, x if self.heights is None else uneased(x)
        if model.binary:
            return model.likelihood.log_scores(x[None])
        return np.stack([-x / 2, x / 2, y][: model.likelihood.classes])


def _finite(z: Matrix) -> Matrix:
    """A diverged run overflows."""
    return z if abs(z.sum()) < FARTHEST else np.nan_to_num(z).clip(-FARTHEST, FARTHEST)


def _scores(model: Model, z: Matrix) -> Matrix:
    return z if model.binary else _finite(model.likelihood.log_scores(z))


def score_plane(rows: ShownRows, run: Run, previous: ScorePlane | None) -> ScorePlane:
    model, last = rows.model, run.weights[-1]
    scores = _scores(model, rows.predictor(last))
    if model.likelihood.classes == 3:
        return ScorePlane(rows, last, CONTRASTS)
    if model.likelihood.classes > 3:
        centred = scores - scores.mean(axis=0)
        centred -= centred.mean(axis=1, keepdims=True)
        # The last term keeps out the direction that raises every score alike, even where nothing varies.
        spreads, axes = np.linalg.eigh(centred @ centred.T - 1.0 / len(scores))
        contrasts = _unflipped(axes.T[::-1][:2], previous.contrasts if previous else None)
        total = spreads[1:].sum()
        return ScorePlane(rows, last, contrasts, share=spreads[-2:].sum() / total if total > 1e-9 else 1.0)
    contrasts = np.ones((1, 1)) if model.binary else CONTRASTS[:1, :2]
    score = (contrasts @ scores)[0]
    centred = score - score.mean()
    slopes = rows.along @ centred / (centred @ centred or 1.0)
    left = rows.along - np.outer(slopes, centred)
    loadings = np.linalg.eigh(left @ left.T)[1][:, -1] @ rows.directions
    loadings = _unflipped(loadings[None], previous.loadings if previous else None)[0]
    mix = rows.directions @ loadings
    slope = float(mix @ slopes)
    return ScorePlane(rows, last, contrasts, mix @ left, loadings, (slope, -slope * float(score.mean())))


def _unflipped(axes: Matrix, earlier: Array | None) -> Matrix:
    """An eigenvector's sign is arbitrary. Follow the earlier picture, or else make the largest entry positive."""
    if earlier is not None and earlier.size == axes.size:
        lean = (axes * earlier).sum(axis=1)
    else:
        lean = axes[np.arange(len(axes)), np.abs(axes).argmax(axis=1)]
    return axes * np.where(lean < 0, -1, 1)[:, None]


def score_frame(plane: ScorePlane, gesture: bool, previous: Frame | None) -> Frame:
    """Hold every row at the last iterate. The frame stays for as long as it suits, so that a control's effect shows."""
    x, y = plane.places(plane.rows.predictor(plane.last)).T
    reach = np.array([-LEAST_REACH, LEAST_REACH])
    x, y = np.append(x, reach), np.append(y, reach if plane.heights is None else reach / 3)
    snug = Frame.around(x, y, 0.07)
    if previous is None:
        return snug
    inside = previous.holds(x, y)
    suits = inside.all() and snug.width > previous.width / 2 and snug.height > previous.height / 2
    return previous if suits or (gesture and inside.mean() > 0.5) else snug


@dataclass(frozen=True, eq=False)
class RowsOnSlice:
    """The shown rows, and what a slice puts under each: its plotted inputs, with the others held."""

    rows: ShownRows
    places: Matrix
    design: Matrix

    def misplaced(self, model: Model, weights: Vector, threshold: float) -> Array:
        """Mark the spots whose own prediction differs from the colour under them."""
        under = _finite(weights.reshape(-1, len(self.design)) @ self.design)
        return model.decide(self.rows.predictor(weights), threshold) != model.decide(under, threshold)


def rows_on_slice(rows: ShownRows, table: Table, axes: tuple[str, ...], held: dict[str, float]) -> RowsOnSlice:
    positions = np.searchsorted(table.ids, rows.spots.ids[rows.spots.first])
    plotted = {name: table[name].values[positions] for name in axes}
    values = rows.model.dataset.encode({name: np.full(len(positions), value) for name, value in held.items()} | plotted)
    return RowsOnSlice(rows, np.column_stack(list(plotted.values())), rows.model.features.design(values))

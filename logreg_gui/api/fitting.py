"""`fit`, and what it returns. Any thread may call these, and nothing process-wide changes."""

import inspect
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from dataclasses import replace as replace_fields
from functools import cached_property, partial
from os import PathLike
from pathlib import Path
from typing import Any, TypeVar

import numpy as np
from msgspec.structs import replace
from numpy.typing import ArrayLike, NDArray

from logreg_gui.analysis import derived, inference, scoring
from logreg_gui.analysis.results import Request, Results, fitted
from logreg_gui.analysis.verdict import verdict
from logreg_gui.data import in_memory
from logreg_gui.data.reading import read_table
from logreg_gui.data.table import Table
from logreg_gui.engine.names import distinct
from logreg_gui.engine.solvers.own.code import Function
from logreg_gui.export import report
from logreg_gui.limits import InputError, counted
from logreg_gui.options import idle
from logreg_gui.options.listing import GROUPS, Options, from_keywords, with_keywords
from logreg_gui.options.scenes import guesses, open_scene, table_scene, with_options
from logreg_gui.runtime.derived import Derived
from logreg_gui.runtime.scheduler import Scheduler
from logreg_gui.scene.edits import start_at
from logreg_gui.scene.paths import changed
from logreg_gui.scene.scene import Scene

T = TypeVar("T")
ARRAY_ROLES = ("counts", "trials", "failures")  # beside y, these may be arrays too
Floats = NDArray[np.float64]
ByClass = dict[str, dict[str, T]]  # {class: {term: value}}


@dataclass(frozen=True, eq=False, repr=False)
class SolverRun:
    """What one solver did. Each array has a row for each iterate, and row 0 is the start."""

    weights: Floats  # iterates × weights, in the solver's coordinates: see `FittedModel.weight_names`
    objectives: Floats
    gradient_norms: Floats  # per row, in standardised coordinates
    passes: Floats  # over the data, so far
    status: str  # converged, max_iter, stalled, diverged, separated or failed
    message: str
    coefficients: ByClass[float]  # of the last iterate, in the data's units

    @property
    def iterations(self) -> int:
        return len(self.objectives) - 1

    def __repr__(self) -> str:
        return f"<SolverRun: {self.message}>"


class FittedModel:
    """A model at its optimum, from `fit`. It never changes, and printing it gives the table of coefficients."""

    def __init__(self, scene: Scene, guessed: list[str]) -> None:
        self._scene, self._guessed = changed(scene, "start.by_hand", False), guessed
        results = fitted(Request(self._scene, (derived.UNCHECKED_OPTIMUM,), race=False))
        self._model, self._optimum = results[derived.MODEL], results[derived.UNCHECKED_OPTIMUM]
        self._weights = self._optimum.weights
        if self._optimum.separation or not self._optimum.certain:
            results = self._results(self._scene)
            self._weights = results[derived.BEST_WEIGHTS]
            warnings.warn(verdict(results).text, RuntimeWarning, stacklevel=3)

    @property
    def classes(self) -> tuple[str, ...]:
        """The labels, in the order of `predict_proba`'s columns."""
        return self._model.dataset.class_names

    @property
    def weight_names(self) -> list[str]:
        """What each column of a run's `weights` multiplies. With `standardize`, these terms are standardised."""
        return list(self._model.weight_names)

    @property
    def coefficients(self) -> ByClass[float]:
        """{class: {term: value}}, in the data's units."""
        return report.by_class(self._model, self._model.coefficients(self._weights))

    @property
    def objective(self) -> float:
        """The negative log-likelihood, summed over the rows, plus the penalty."""
        return self._model.problem.at(self._weights).objective if self.separation else self._optimum.objective

    @property
    def separation(self) -> str | None:
        """Either "complete" or "quasi" where no finite optimum exists. The coefficients are then a last iterate."""
        return self._optimum.separation

    @cached_property
    def std_errors(self) -> ByClass[float] | None:
        """Shaped as `coefficients`. None where they would be invalid, as under a penalty."""
        with _as_value_errors():
            errors = inference.infer(self._model, self._optimum, self._weights).errors
        return None if errors is None else report.by_class(self._model, errors)

    @cached_property
    def intervals(self) -> ByClass[list[float]] | None:
        """{class: {term: [low, high]}}, 95%: from the profile likelihood, or Wald's for a large model."""
        with _as_value_errors():
            ends = self._results(self._scene, derived.INTERVALS)[derived.INTERVALS].interval
        return None if ends is None else report.by_class(self._model, np.stack(ends, axis=-1))

    def summary(self) -> dict[str, Any]:
        """Return the object that `logreg-gui fit --json` prints."""
        with _as_value_errors():
            results = self._results(self._scene, derived.INTERVALS)
            return report.summary(results, results[derived.INTERVALS], [*map(with_keywords, self._guessed)])

    def predict_proba(self, x: Any) -> Floats:
        """Return rows × classes. A row with a missing input gets NaN.

        `x` is an array of rows × inputs, or a path, data frame or dict whose columns are matched by name.
        """
        with _as_value_errors():
            return scoring.probabilities(self._model, self._weights, self._new_rows(x))

    def run(
        self, solver: str | PathLike[str] | Function | None = None, *, start: ArrayLike | None = None, **settings: Any
    ) -> SolverRun:
        """Run a solver from zero, or from the flat weights `start`.

        `settings` are `max_iter`, `tol`, `stop` and the solver's own: `model.run("gd", stepping="fixed", step=0.5)`.
        The solver is a name, a generator function `(f, w)` of your own, or a .py file that holds one. If yours fails,
        there is a RuntimeWarning, and the run holds the iterates up to there.
        """
        with _as_value_errors():
            shared = {option.keyword: settings.pop(option.keyword, None) for option in GROUPS["solver"]}
            own = (shared["set"] or {}) | settings
            if callable(solver):
                solver, own = _with_keywords(solver, own), {}
            scene = with_options(self._scene, from_keywords(shared | {"solver": solver, "set": own}))
            results = self._results(scene if start is None else start_at(scene, self._checked_start(start)))
            run = results.run
            if run.fault:
                warnings.warn(verdict(results).text, RuntimeWarning, stacklevel=2)
            return SolverRun(
                weights=run.weights.copy(),
                objectives=run.objective.copy(),
                gradient_norms=run.gradient_norm.copy(),
                passes=run.passes.copy(),
                status=str(results.outcome(run)),
                message=verdict(results).text,
                coefficients=report.by_class(self._model, self._model.coefficients(run.weights[-1])),
            )

    def __repr__(self) -> str:
        return self._printed

    @cached_property
    def _printed(self) -> str:
        with _as_value_errors():
            results = self._results(self._scene, derived.COEFFICIENTS)
            return report.printed(results, results[derived.COEFFICIENTS], [*map(with_keywords, self._guessed)])

    def _results(self, scene: Scene, *also: Derived[Any]) -> Results:
        known: dict[Derived[Any], object] = {derived.DATASET: self._model.dataset, derived.MODEL: self._model}
        scheduler = Scheduler(known | {derived.UNCHECKED_OPTIMUM: self._optimum})
        return fitted(Request(replace(scene, solvers=(scene.solver,), selected=0), also), scheduler)

    def _checked_start(self, start: ArrayLike) -> Floats:
        weights = np.asarray(start, dtype=float).ravel()
        if len(weights) != self._model.problem.size or not np.isfinite(weights).all():
            raise InputError(f"start must hold {counted(self._model.problem.size, 'finite number')}; see weight_names.")
        return weights

    def _new_rows(self, x: Any) -> Table:
        if isinstance(x, str | PathLike):
            return read_table(Path(x))
        names = self._scene.data.inputs
        x = in_memory.as_rows(x, len(names))
        columns = in_memory.columns_of(x)
        if not in_memory.has_names(x):
            if len(columns) != len(names):
                shape = f"rows × {counted(len(names), 'input')}"
                raise InputError(f"x has {counted(len(columns), 'column')}, but must be {shape}.")
            columns = [replace_fields(column, name=name) for column, name in zip(columns, names)]
        return in_memory.table_of(columns)


def fit(data: Any, y: ArrayLike | None = None, **options: Any) -> FittedModel:
    """Fit a logistic regression, and return it at its optimum.

    `data` is an array of rows × inputs, with a label for each row in `y`. Or it is a table: a path, a data frame or
    a dict of columns. The keywords and defaults are the command line's, with `strength` for `--lambda`:

        fit(x, y, penalty="l2", strength=1.0)
        fit("penguins.csv", target="sex")

    Bad arguments raise a ValueError that names the cause.
    """
    with _as_value_errors():
        if y is not None and isinstance(options.get("trials"), int | np.integer):
            options["trials"] = np.full(np.shape(y)[:1], options["trials"])
        arrays = {role: options[role] for role in ARRAY_ROLES if np.ndim(options.get(role, 0)) and y is not None}
        if isinstance(y, str):
            raise InputError(f"y holds the labels themselves. To name their column, write target={y!r}.")
        chosen = from_keywords(options | {role: f"({role})" for role in arrays})
        if isinstance(data, str | PathLike):
            if y is not None:
                raise InputError("A file holds its own labels: leave out y, and name their column with target.")
            chosen.file = Path(data)
            scene, guessed = open_scene(chosen)
        else:
            idle.refuse(chosen, ("sheet",), "applies only to a workbook")
            idle.refuse(chosen, ("header",), "applies only to a file")
            scene = table_scene(_table(data, y, arrays, chosen), "Data from Python", chosen)
            guessed = guesses(scene, chosen)
        return FittedModel(scene, guessed)


def _with_keywords(solver: Function, keywords: dict[str, Any]) -> Function:
    try:
        inspect.signature(solver).bind("f", "w", **keywords)
    except (TypeError, ValueError) as error:
        raise InputError(f"The solver cannot be called with f, w and these keywords: {error}.") from None
    return partial(solver, **keywords)


def _table(data: Any, y: ArrayLike | None, arrays: dict[str, Any], options: Options) -> Table:
    """With `y`, nothing is guessed: it is the target, and every other column is an input."""
    if y is None and not in_memory.has_names(data):
        raise InputError("An array needs its labels too: fit(x, y).")
    columns = in_memory.columns_of(data)
    if y is None:
        return in_memory.table_of(columns)
    idle.refuse(options, ("target",), "names a column of a table; leave it out when y is given")
    if not columns:
        raise InputError("x has no columns.")
    names = [column.name for column in columns]
    inputs = [name for name in names if name not in (options.counts, options.trials, options.failures)]
    options.target, options.columns = (
        distinct([*names, "y"])[-1],
        options.columns or (None if options.terms else inputs),
    )
    if options.trials or options.failures:
        options.successes = options.successes or options.target
    counting = [in_memory.column_of(getattr(options, role), values) for role, values in arrays.items()]
    return in_memory.table_of([*columns, *counting, in_memory.column_of(options.target, y)])


@contextmanager
def _as_value_errors() -> Iterator[None]:
    try:
        with np.errstate(all="ignore"):  # a diverging solver overflows, and its run says so
            yield
    except InputError as error:
        raise ValueError(with_keywords(str(error))) from None

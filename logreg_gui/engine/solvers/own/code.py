"""A user's solver as a value, and the Solver that is made of it."""

import ast
import inspect
import sys
import tokenize
import warnings
from collections.abc import Callable, Generator, Iterator, Mapping
from contextlib import suppress
from functools import cached_property, partial
from pathlib import Path
from traceback import walk_stack, walk_tb
from types import FrameType
from typing import Any

import numpy as np

from logreg_gui.checkpoint import checkpoint, compute_clock
from logreg_gui.engine.arrays import Vector
from logreg_gui.engine.problem import Problem
from logreg_gui.engine.setting import Value, Values
from logreg_gui.engine.solvers.base import BUSY, Calmer, NotRunError, Solver, SolverError, Step, explained
from logreg_gui.engine.solvers.own.guard import CHECK, Guard, Stopped, with_checkpoints
from logreg_gui.engine.solvers.own.objective import Objective
from logreg_gui.engine.solvers.own.signature import STEP_NAME, keyword_defaults, last_generator, settings_for
from logreg_gui.limits import InputError

OWN = "own"  # its name in a Scene
MAX_LETTERS = 100_000
PATIENCE = 4.0  # seconds for one step, and more on large data
SOURCE_NAME = "<your solver>"
NAMELESS = "Your solver"
Function = Callable[..., Any]

TEMPLATE = """\
# Per row: f.value(w), f.gradient(w), f.hessian(w),
# f.gradient(w, rows), f.rows; for L1, f.prox(w, step).
def heavy_ball(f, w, step=0.5, beta=0.5):  # sliders
    previous = w
    while True:
        move = beta * (w - previous) - step * f.gradient(w)
        previous = w
        w = f.prox(w + move, step)
        yield w
"""


class Code:
    """A solver's source, and whether the user has asked to run it. Immutable.

    A file stores the text alone, so whatever is opened is not allowed, and follows no path.
    """

    def __init__(self, text: str, allowed: bool = False, path: Path | None = None, function: Function | None = None):
        if len(text) > MAX_LETTERS:
            raise InputError(f"A solver's source is limited to {MAX_LETTERS:,} characters.")
        self.text, self.allowed, self.path, self.function = text, allowed, path, function

    @classmethod
    def read(cls, path: Path) -> "Code":
        """Take a .py file that the user has named as a solver."""
        try:
            with tokenize.open(path) as file:
                return cls(file.read(MAX_LETTERS + 1), allowed=True, path=path.absolute())
        except (OSError, SyntaxError, UnicodeError) as error:
            raise InputError(f"Could not read {path.name}: {getattr(error, 'strerror', error)}") from error

    @classmethod
    def of(cls, function: Function) -> "Code":
        return cls("", allowed=True, function=function)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Code) and self._key == other._key

    def __hash__(self) -> int:
        return hash(self.text)

    @property
    def _key(self) -> object:
        return self.text, self.allowed, self.path, self.function

    @property
    def unreadable(self) -> bool:
        return self.solver.label == NAMELESS

    def mentions(self, name: str) -> bool:
        compiled = getattr(getattr(self.function, "func", self.function), "__code__", None)
        return name in (compiled.co_names if compiled else self.text)

    @cached_property
    def solver(self) -> Solver:
        """Nothing is run to make it. Source that cannot be read gives a solver that fails with the reason."""
        if self.function:
            return _from_function(self.function)
        try:
            label, defaults, load = _from_source(self.text)
        except SolverError as error:
            label, defaults, load = NAMELESS, {}, partial(_refuse, SolverError, error.message, error.line)
        if not self.allowed:
            load = partial(_refuse, NotRunError, "its code came with a file, and runs only when you ask", None)
        return _solver(label, defaults, load, SOURCE_NAME)


def _refuse(kind: type[SolverError], message: str, line: int | None) -> Function:
    raise kind(message, line)


def _from_function(function: Function) -> Solver:
    parameters = list(inspect.signature(function).parameters.values())[2:]
    defaults = {each.name: each.default for each in parameters if each.default is not each.empty}
    inner = getattr(function, "func", function)  # of a partial
    filename = inner.__code__.co_filename if hasattr(inner, "__code__") else ""
    return _solver(getattr(inner, "__name__", "solver"), defaults, lambda: function, filename)


def _from_source(text: str) -> tuple[str, dict[str, object], Function]:
    try:
        with warnings.catch_warnings(action="ignore"):
            tree = ast.parse(text, SOURCE_NAME)
            function = last_generator(tree)
            defaults = keyword_defaults(tree, function)
            compiled = compile(with_checkpoints(tree), SOURCE_NAME, "exec", dont_inherit=True)
    except SyntaxError as error:
        raise SolverError(f"{type(error).__name__}: {error.msg}", error.lineno or 1) from None
    except (ValueError, RecursionError, MemoryError) as error:
        raise SolverError(explained(error), 1) from None
    name, line = function.name, function.lineno

    def load() -> Function:
        # Standard output may be JSON that another program reads.
        names: dict[str, Any] = {"__name__": "solver", "np": np, "print": partial(print, file=sys.stderr)}
        names[CHECK] = checkpoint
        exec(compiled, names)
        return names[name]

    required = len(function.args.posonlyargs + function.args.args) - len(function.args.defaults)
    if required > 2 or (required + len(function.args.defaults) < 2 and not function.args.vararg):
        raise SolverError(f"{name} must take f and w, and have a default for any other argument", line)
    return name, defaults, load


def _solver(label: str, defaults: Mapping[str, object], load: Function, filename: str) -> Solver:
    settings = tuple(settings_for(defaults))
    return Solver(
        label,
        partial(_iterate, load, filename),
        lambda settings, l1: r"w \leftarrow \text{what your code yields}",
        "Your own solver.",
        settings,
        max_iter=5_000,
        tolerance=1e-7,
        calmer=_shorter_step,
        replayable=False,
    )


def _shorter_step(problem: Problem, settings: Values) -> Calmer | None:
    for name, value in settings.items():
        if STEP_NAME.fullmatch(name) and not isinstance(value, str):
            return Calmer("Shorten the step", {name: value / 4})
    return None


def _iterate(load: Function, filename: str, problem: Problem, start: Vector, /, **settings: Value) -> Iterator[Step]:
    keywords = {name: value == "true" if isinstance(value, str) else value for name, value in settings.items()}

    def steps() -> Iterator[Step]:
        generator = None
        try:
            generator = load()(Objective(problem), start, **keywords)
            if not isinstance(generator, Iterator):
                raise SolverError("it is no generator; `yield w` after each step")
            began = compute_clock()
            for value in generator:
                seconds = compute_clock() - began
                frame = getattr(generator, "gi_frame", None)
                yield Step(_as_weights(value, problem.size, frame and frame.f_lineno), seconds=seconds)
                began = compute_clock()
        except (SolverError, Stopped, GeneratorExit):
            raise
        except BaseException as error:  # sys.exit() too
            frames = list(walk_tb(error.__traceback__))
            raise SolverError(explained(error), _own_line(frames[::-1], filename)) from error
        finally:
            with suppress(BaseException):  # a bare `except:` may resist that
                if isinstance(generator, Generator):
                    generator.close()

    guard, patience = Guard(steps), PATIENCE + min(problem.design.size / 1e6, 16)
    try:
        for step in guard.values(patience):
            yield step or BUSY
    except TimeoutError:
        line = _own_line(list(walk_stack(sys._current_frames().get(guard.thread.ident or 0))), filename)
        raise SolverError(f"it ran for {patience:.0f} seconds without yielding, and was stopped", line) from None
    finally:
        guard.stop()


def _own_line(innermost_first: list[tuple[FrameType, int]], filename: str) -> int | None:
    return next((line for frame, line in innermost_first if frame.f_code.co_filename == filename), None)


def _as_weights(value: object, size: int, line: int | None) -> Vector:
    try:
        weights = np.array(value)
    except ValueError:  # ragged, such as a pair of the weights and the loss
        weights = np.array(None)
    if weights.dtype.kind not in "iuf":
        raise SolverError(f"it yielded {type(value).__name__}, not an array of {size} real weights", line)
    if weights.shape != (size,):
        raise SolverError(f"it yielded shape {weights.shape}, not ({size},)", line)
    if not np.isfinite(weights).all():
        raise SolverError(f"it yielded {'NaN' if np.isnan(weights).any() else 'infinity'}", line)
    return weights.astype(float)

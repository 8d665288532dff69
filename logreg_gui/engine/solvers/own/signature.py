"""Finds a source's solver and its controls by reading it. Nothing here runs the source."""

import ast
import operator
import re
from collections.abc import Callable, Iterator, Mapping
from math import isfinite

from logreg_gui.engine.setting import Setting
from logreg_gui.engine.solvers.base import SolverError
from logreg_gui.engine.solvers.batches import REPEATS, seed_setting

STEP_NAME = re.compile(r"(step(_?size)?|eta|η|lr|(learning_)?rate|alpha)_?0?")
SHARE_NAME = re.compile(r"(beta|β|momentum|decay|rho|gamma|mu)_?\d?")
ARITHMETIC: dict[type, Callable[..., object]] = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.Div: operator.truediv,
    ast.Pow: lambda base, power: base**power if abs(power) < 400 else None,
}


def last_generator(tree: ast.Module) -> ast.FunctionDef:
    functions = [node for node in tree.body if isinstance(node, ast.FunctionDef)]
    generators = [function for function in functions if _yields(function)]
    if not generators:
        line = functions[-1].lineno if functions else 1
        raise SolverError("no function here yields; write def solver(f, w), and `yield w` after each step", line)
    return generators[-1]


def _yields(node: ast.AST) -> bool:
    own = (child for child in ast.iter_child_nodes(node) if not isinstance(child, ast.FunctionDef | ast.Lambda))
    return any(isinstance(child, ast.Yield | ast.YieldFrom) or _yields(child) for child in own)


def keyword_defaults(tree: ast.Module, function: ast.FunctionDef) -> dict[str, object]:
    """A default that only running could tell is None."""
    constants: dict[str, object] = {}
    for node in tree.body[: tree.body.index(function)]:
        if isinstance(node, ast.Assign) and isinstance(node.targets[0], ast.Name):
            constants[node.targets[0].id] = _number(node.value, constants)
    given = function.args
    after_f_and_w = given.args[max(2 - len(given.posonlyargs), 0) :]
    positional = list(zip(reversed(after_f_and_w), reversed(given.defaults)))[::-1]
    pairs = [*positional, *zip(given.kwonlyargs, given.kw_defaults)]
    return {argument.arg: _number(default, constants) for argument, default in pairs if default}


def _number(node: ast.expr, constants: Mapping[str, object]) -> object:
    value: object = None
    try:
        if isinstance(node, ast.Constant):
            value = node.value
        elif isinstance(node, ast.Name):
            value = constants[node.id]
        elif isinstance(node, ast.UnaryOp) and isinstance(node.op, ast.USub):
            value = ARITHMETIC[ast.Sub](0, _number(node.operand, constants))
        elif isinstance(node, ast.BinOp):
            value = ARITHMETIC[type(node.op)](_number(node.left, constants), _number(node.right, constants))
    except (KeyError, TypeError, ArithmeticError):
        return None
    return value if isinstance(value, int | float) and abs(value) < 1e100 else None


def settings_for(defaults: Mapping[str, object]) -> Iterator[Setting]:
    """Give each number a slider around its default, and each True or False a choice."""
    for name, default in defaults.items():
        about = f"The argument {name} of your solver."
        if name == "seed":
            yield from (seed_setting(default if isinstance(default, int) and 0 <= default <= 2**32 else 0), REPEATS)
        elif name == REPEATS.name and "seed" in defaults:
            continue
        elif isinstance(default, bool):
            yield Setting(name, name, str(default).lower(), about, {"true": "True", "false": "False"})
        elif isinstance(default, int | float) and isfinite(default):
            yield _slider(name, default, about)


def _slider(name: str, default: float, about: str) -> Setting:
    size, is_share = abs(default) or 1, SHARE_NAME.fullmatch(name) and 0 <= default <= 1
    whole = isinstance(default, int) and not (is_share or STEP_NAME.fullmatch(name))  # step=1 is no count
    if is_share:
        low, high = 0.0, 1.0
    elif whole:
        low, high = (1, 100 * size) if default > 0 else (10 * default, 10 * size)
    else:
        low, high = (size / 1000, 1000 * size) if default > 0 else (-2 * size, 2 * size)
    value = default if whole else float(default)
    return Setting(name, name, value, about, low=low, high=high, log=low > 0, typed=(-1e100, 1e100))

"""Every option: its keyword, how its value is checked, and its help. The command line's flags derive from this."""

import re
from collections.abc import Callable, Collection, Iterable, Mapping
from dataclasses import dataclass, replace
from difflib import get_close_matches
from numbers import Real
from pathlib import Path
from types import SimpleNamespace
from typing import Any, Literal

import numpy as np

from logreg_gui.engine.driver import STOPPING_RULES
from logreg_gui.engine.features import FEATURE_MAPS, FEATURE_SETTINGS
from logreg_gui.engine.links import LINKS
from logreg_gui.engine.setting import Setting
from logreg_gui.engine.solvers import SOLVERS
from logreg_gui.engine.solvers.own.code import Code
from logreg_gui.limits import MAX_ITERATIONS, InputError
from logreg_gui.scene.scene import MAX_STRENGTH, MULTICLASS, PENALTIES

Check = Callable[[Any], Any]  # takes typed text or a Python value, and returns the value or raises InputError


class Options(SimpleNamespace):
    """An attribute for each option. `given` holds the flags of those that the user set, by keyword."""

    given: dict[str, str]
    earlier_solvers: tuple[tuple[str | Code, dict[str, str]], ...] = ()  # in a race, each with its `set`


def text(value: object) -> str:
    """Spell a name or a label as a table would: 1.0 is "1"."""
    return str(value).removesuffix(".0") if isinstance(value, float | np.floating) else str(value)


def within(kind: type[float] | type[int], low: float, high: float) -> Check:
    def number(value: Any) -> float:
        try:
            found = float(value)
        except (TypeError, ValueError, OverflowError):
            raise InputError(f"{value!r} is not a number") from None
        if not low <= found <= high:
            raise InputError(f"{value} is not between {low:g} and {high:g}")
        if kind is int and not found.is_integer():
            raise InputError(f"{value} is not a whole number")
        return kind(found)

    return number


def one_of(choices: Collection[str]) -> Check:
    def choice(value: object) -> str:
        if str(value).lower() not in choices:
            raise InputError(f"{value!r} is not one of {', '.join(choices)}")
        return str(value).lower()

    return choice


def solver_or_code(value: object) -> str | Code:
    """To name a file or a function here is to ask that it be run."""
    if callable(value):
        return Code.of(value)
    if isinstance(value, str | Path) and Path(value).suffix.lower() == ".py":
        return Code.read(Path(value))
    if str(value).lower() not in SOLVERS:
        raise InputError(f"{value!r} is not one of {', '.join(SOLVERS)}, nor a .py file")
    return str(value).lower()


def yes_or_no(value: object) -> bool:
    if not isinstance(value, np.bool_ | Real) or value not in (0, 1):
        raise InputError(f"{value!r} is not True or False")
    return bool(value)


def check_for(setting: Setting) -> Check:
    if setting.choices:
        return one_of(setting.choices)
    return within(int if isinstance(setting.default, int) else float, *setting.limits)


@dataclass(frozen=True)
class Option:
    keyword: str
    check: Check
    metavar: str | None
    help: str = ""
    form: Literal["one", "list", "switch", "pairs", "lists"] = "one"  # NAME=VALUE or a dict; lists repeat a NAME
    spelled: str = ""  # the flag, where it is not the keyword

    @property
    def flag(self) -> str:
        return self.spelled or "--" + self.keyword.replace("_", "-")

    @property
    def default(self) -> object:
        return {} if self.form in ("pairs", "lists") else None

    def checked(self, value: Any) -> object:
        if self.form in ("pairs", "lists"):
            if not isinstance(value, Mapping):
                raise InputError(f"{value!r} is not a dict")
            check = self.check if self.form == "pairs" else replace(self, form="list").checked
            return {text(name): check(item) for name, item in value.items()}
        if self.form == "list":
            several = isinstance(value, Iterable) and not isinstance(value, str)
            items = [self.check(item) for item in (value if several else [value])]
            if not items:
                raise InputError("the list is empty")
            return items
        return self.check(value)


def _choice(keyword: str, choices: Collection[str], help: str) -> Option:
    return Option(keyword, one_of(choices), "|".join(choices), help)


def _switch(keyword: str, help: str) -> Option:
    return Option(keyword, yes_or_no, None, help, "switch")


def _own_settings() -> str:
    names = {name: ", ".join(setting.name for setting in solver.settings) for name, solver in SOLVERS.items()}
    return "; ".join(f"{solver}: {settings}" for solver, settings in names.items() if settings)


GROUPS = {
    "data": [
        Option("target", text, "COL", "the column of classes (default: guessed)"),
        Option("columns", text, "COL", "the inputs (default: guessed)", "list"),
        Option("terms", text, "TERM", "terms made of columns: x, x^2, log(x), sqrt(x) or a:b", "list"),
        Option("reference", text, "COL=LEVEL", "the level that the others are compared with (default: first)", "pairs"),
        Option("counts", text, "COL", "the number of cases that each row stands for (default: guessed)"),
        Option("successes", text, "COL", "in place of a target: successes, out of --trials or beside --failures"),
        Option("trials", text, "COL"),
        Option("failures", text, "COL"),
        Option("positive", text, "LABEL", "the class whose probability is modelled (default: guessed)"),
        Option("categories", text, "COL", "columns of numbers to treat as categories", "list"),
        Option("missing", text, "COL=CODE", "a text or a number that means missing in a column", "lists"),
        Option("keep", text, "COL=TEXT", "a value, such as NA or 999, that would be taken for missing", "lists"),
        Option("sheet", text, "NAME", "the sheet of a workbook"),
        Option("header", within(int, 0, 10_000), "ROW", "the row that names the columns, or 0 (default: guessed)"),
        Option("holdout", within(float, 0, 0.5), "SHARE", "rows to keep back for testing"),
        Option("seed", within(int, 0, 2**32), "N"),
    ],
    "model": [
        _choice("features", FEATURE_MAPS, "default: linear"),
        *(Option(name, check_for(setting), "X", setting.help) for name, setting in FEATURE_SETTINGS.items()),
        _switch("standardize", "default: on"),
        _switch("intercept", "default: on"),
        _choice("penalty", PENALTIES, "default for a table: none"),
        Option("strength", within(float, 0, MAX_STRENGTH), "X", "default: 1", spelled="--lambda"),
        Option("l1_ratio", within(float, 0, 1), "X", "default: 0.5"),
        _choice("link", LINKS, "default: logit"),
        _choice("multiclass", MULTICLASS, "default for a table: pivot"),
        Option("pivot", text, "LABEL", "default: the first class"),
        _switch("balanced", "weight the classes equally"),
    ],
    "solver": [
        Option("solver", solver_or_code, "NAME|FILE.py", f"{', '.join(SOLVERS)} (default: newton); repeat it to race"),
        Option("max_iter", within(int, 1, MAX_ITERATIONS), "N"),
        Option("tol", within(float, 0, 1), "X"),
        _choice("stop", STOPPING_RULES, "what --tol applies to (default: gradient)"),
        Option("set", text, "NAME=VALUE", f"a setting of the solver before it ({_own_settings()})", "pairs"),
    ],
}
OPTIONS = {option.keyword: option for group in GROUPS.values() for option in group}
_DEFAULTS = {keyword: option.default for keyword, option in OPTIONS.items()}


def from_keywords(keywords: Mapping[str, object]) -> Options:
    """Check a Python call's keywords. None stands for the default."""
    options = Options(**_DEFAULTS, file=None, given={})
    for keyword, value in keywords.items():
        if keyword not in OPTIONS:
            nearest = ["strength"] if keyword.startswith("lam") else get_close_matches(keyword, OPTIONS, 1)
            advice = f"Did you mean {nearest[0]}?" if nearest else f"Choose from {', '.join(OPTIONS)}."
            raise InputError(f"There is no option {keyword!r}. {advice}")
        if value is not None:
            try:
                setattr(options, keyword, OPTIONS[keyword].checked(value))
            except InputError as error:
                raise InputError(f"{keyword}: {error}.") from None
            options.given[keyword] = OPTIONS[keyword].flag
    return options


def with_keywords(message: str) -> str:
    """Respell a message's flags for someone who called from Python."""
    keywords = {option.flag: keyword for keyword, option in OPTIONS.items()}
    without_set = re.sub(r"--set:? ", "", message)
    return re.sub(r"--[a-z0-9-]+", lambda flag: keywords.get(flag[0], flag[0]), without_set)

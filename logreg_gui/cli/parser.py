"""An argument parser that takes each option once, and notes in `given` those that were typed."""

import argparse
from collections.abc import Callable
from typing import Any, NoReturn

from logreg_gui.limits import InputError
from logreg_gui.options.listing import GROUPS, Check, Option


class Parser(argparse.ArgumentParser):
    def __init__(self, prog: str, usage: str) -> None:
        super().__init__(prog, usage, allow_abbrev=False)
        self.register("action", None, Once)
        self.set_defaults(given={})

    def error(self, message: str) -> NoReturn:
        raise InputError(message)

    def add_scene_options(self) -> None:
        for title, options in GROUPS.items():
            group = self.add_argument_group(title)
            for option in options:
                group.add_argument(option.flag, dest=option.keyword, help=option.help, **_form(option))


def _form(option: Option) -> dict[str, Any]:
    if option.keyword == "solver":
        return {"action": NextSolver, "type": typed(option.check), "metavar": option.metavar}
    if option.form == "switch":
        return {"action": Switch}
    if option.form == "lists":
        return {"action": RepeatedAssignments, "default": {}, "metavar": option.metavar}
    if option.form == "pairs":
        return {"action": Assignments, "default": {}, "metavar": option.metavar}
    return {"type": typed(option.check), "metavar": option.metavar, "nargs": "+" if option.form == "list" else None}


def typed(check: Check) -> Callable[[str], object]:
    def value(text: str) -> object:
        try:
            return check(text)
        except InputError as error:
            raise argparse.ArgumentTypeError(error) from None

    return value


class Once(argparse.Action):
    """Store a value or, for an option that takes none, True."""

    def __call__(self, parser: Any, args: argparse.Namespace, value: Any, option: str | None = None) -> None:
        if option:
            self.note(args, option)
        if value == "":
            raise InputError(f"{option} is empty.")
        setattr(args, self.dest, True if self.nargs == 0 else value)

    def note(self, args: argparse.Namespace, option: str) -> None:
        if self.dest in args.given:
            advice = "List all its values after one" if self.nargs == "+" else "Give only one"
            raise InputError(f"{option} would override the earlier {args.given[self.dest]}. {advice}.")
        args.given = args.given | {self.dest: option}


class Switch(argparse.BooleanOptionalAction, Once):
    def __call__(self, parser: Any, args: argparse.Namespace, value: Any, option: str | None = None) -> None:
        self.note(args, str(option))
        super().__call__(parser, args, value, option)


class NextSolver(argparse.Action):
    """Begin another entry in the race, with its own `--set`."""

    def __call__(self, parser: Any, args: argparse.Namespace, value: Any, option: str | None = None) -> None:
        if args.solver:
            args.earlier_solvers, args.set = (*args.earlier_solvers, (args.solver, args.set)), {}
        args.solver, args.given = value, args.given | {self.dest: option}


class RepeatedAssignments(argparse.Action):
    """Collect NAME=VALUE, as a list for each name."""

    def __call__(self, parser: Any, args: argparse.Namespace, text: Any, option: str | None = None) -> None:
        name, _, value = text.rpartition("=")
        if not name or not value:
            raise InputError(f"{option} takes {self.metavar}, not {text!r}.")
        earlier = getattr(args, self.dest)
        setattr(args, self.dest, earlier | {name: [*earlier.get(name, ()), value]})
        args.given = args.given | {self.dest: option}


class Assignments(argparse.Action):
    """Collect NAME=VALUE, once for each name."""

    def __call__(self, parser: Any, args: argparse.Namespace, text: Any, option: str | None = None) -> None:
        name, _, value = text.partition("=")
        earlier = getattr(args, self.dest)
        if name in earlier:
            raise InputError(f"{option} {text} would override the earlier {name}={earlier[name]}. Give only one.")
        setattr(args, self.dest, earlier | {name: value})
        args.given = args.given | {self.dest: option}

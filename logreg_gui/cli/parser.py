"""An argument parser that takes each option once, and notes in `given` those that were typed."""

import argparse
from typing import Any, NoReturn

from logreg_gui.limits import InputError


class Parser(argparse.ArgumentParser):
    def __init__(self, prog: str, usage: str) -> None:
        super().__init__(prog, usage, allow_abbrev=False)
        self.register("action", None, Once)
        self.set_defaults(given={})

    def error(self, message: str) -> NoReturn:
        raise InputError(message)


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


class Assignments(argparse.Action):
    """Collect NAME=VALUE, once for each name."""

    def __call__(self, parser: Any, args: argparse.Namespace, text: Any, option: str | None = None) -> None:
        name, _, value = text.partition("=")
        earlier = getattr(args, self.dest)
        if name in earlier:
            raise InputError(f"{option} {text} would override the earlier {name}={earlier[name]}. Give only one.")
        setattr(args, self.dest, earlier | {name: value})
        args.given = args.given | {self.dest: option}

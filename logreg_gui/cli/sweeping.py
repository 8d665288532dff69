"""The `sweep` command."""

import json
from pathlib import Path

from msgspec.structs import replace

from logreg_gui.analysis.results import Request, fitted
from logreg_gui.analysis.sweep import SWEEP, Sweep
from logreg_gui.analysis.sweep_member import MEASURES
from logreg_gui.cli.parser import Assignments, Parser
from logreg_gui.cli.system import start_qt
from logreg_gui.engine.driver import Outcome
from logreg_gui.export.style import Style
from logreg_gui.export.sweep import printed, records
from logreg_gui.export.tables import write_table
from logreg_gui.limits import InputError
from logreg_gui.options import idle
from logreg_gui.options.listing import Options
from logreg_gui.scene import variables
from logreg_gui.scene.paths import changed
from logreg_gui.scene.scene import Scene
from logreg_gui.scene.view import SweepSpec

PICTURES = ".png", ".svg", ".pdf"
ALIASES = {"strength": variables.LAMBDA, "l1-ratio": "l1_ratio", "max-iter": "max_iter"}


def add_arguments(parser: Parser) -> None:
    add = parser.add_argument
    about = "A,B,C or LOW:HIGH:COUNT, of a solver's setting, lambda, degree, gamma, tol…; twice for a map"
    add("--over", action=Assignments, default={}, metavar="NAME=VALUES", required=True, help=about)
    add("--outcome", choices=MEASURES, help="what the picture shows (default: what suits the sweep)")
    add("--json", nargs=0, help="print a list with an object for each run")
    add("-o", "--out", type=Path, help="ends in .png, .svg, .pdf or .csv")
    add("--theme", choices=("light", "dark", "contrast"), default="light")


def check(args: Options) -> None:
    """Refuse what is wrong whatever the file holds."""
    suffix = args.out.suffix.lower() if args.out else ""
    if len(args.over) > 2:
        raise InputError("Give --over once, or twice for a map.")
    if args.out and suffix not in (*PICTURES, ".csv"):
        raise InputError(f"Cannot write {args.out.name}: the name must end in .png, .svg, .pdf or .csv.")
    if suffix not in PICTURES:
        idle.refuse(args, ("theme",), "applies only to a picture; see -o")


def _with_sweep(scene: Scene, args: Options) -> Scene:
    offered, over = variables.variables(scene), []
    for typed, values in args.over.items():
        name = typed if typed in offered else ALIASES.get(typed, typed)
        if name not in offered:
            raise InputError(f"--over: there is no {typed!r} to sweep here. Choose from {', '.join(offered)}.")
        if name in args.set or name.replace(variables.LAMBDA, "strength") in args.given.keys() - {"seed"}:
            raise InputError(f"--over {typed} would override the {typed} that is also given. Give only one.")
        if offered[name] is variables.STRENGTH and not scene.model.has_strength:
            idle.refuse(args, ("penalty",), f"{scene.model.penalty} has no lambda to sweep")
        over.append(variables.parse_swept(offered[name], values))
    runs = variables.positions(scene, [offered[each.name] for each in over])
    if not runs or len({each.name for each in over}) < len(over):
        raise InputError(f"--over: no solver here has {' and '.join(args.over)} as two settings.")
    if not args.earlier_solvers:  # as `fit` does, take one solver of a scene's race
        scene = replace(scene, solvers=(scene.solvers[runs[0]],), selected=0)
    elif len(over) == 2:
        raise InputError("A map takes one --solver.")
    if args.outcome == "heldout" and not scene.model.holdout and "holdout" not in args.over:
        raise InputError("--outcome heldout needs --holdout.")
    return changed(scene, "view.sweep", SweepSpec(tuple(over), args.outcome or "auto"))


def _refuse_failure(sweep: Sweep) -> None:
    """Some members may fail, as one with too long a step does. A run none of whose members works is an error."""
    for run in sweep.grid.runs:
        members = [member for (position, _), member in sweep.members.items() if position == run]
        if all(member.fault for member in members) or any(member.status is Outcome.NOT_RUN for member in members):
            raise InputError(next(member.fault for member in members if member.fault))


def sweep(scene: Scene, guesses: list[str], args: Options) -> int:
    scene = _with_sweep(scene, args)
    is_picture = args.out and args.out.suffix.lower() in PICTURES
    if is_picture:
        start_qt()
    if args.json or not is_picture:
        listed = changed(scene, "view.sweep.outcome", args.outcome or "iterations")
        results = fitted(Request(listed, (SWEEP,), race=False))
        _refuse_failure(results[SWEEP])
        if args.json:
            print(json.dumps(records(results), indent=2))
        if args.out and not is_picture:
            write_table(args.out, results, "sweep")
        elif not args.json:
            print(*guesses, printed(results), sep="\n")
    if is_picture:
        from logreg_gui.ui.export.rendering import render_figure

        if drawn := render_figure(scene, args.out, "sweep", None, args.theme, Style()).get(SWEEP):
            _refuse_failure(drawn)
    if args.out and not args.json:
        print(*guesses, f"Wrote {args.out}", sep="\n")
    return 0

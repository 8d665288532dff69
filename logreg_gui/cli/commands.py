"""What each command does. Only the window and `render` import Qt."""

import gc
import json
import sys
from pathlib import Path
from typing import Any

import numpy as np
from msgspec.structs import replace

from logreg_gui.analysis.derived import COEFFICIENTS, INTERVALS
from logreg_gui.analysis.results import Request, Results, fitted
from logreg_gui.analysis.verdict import failure
from logreg_gui.cli import sweeping
from logreg_gui.cli.oversize import refuse_oversize
from logreg_gui.cli.parser import Parser, typed
from logreg_gui.cli.system import require_qt, start_qt
from logreg_gui.data.reading import check_readable
from logreg_gui.data.reading.progress import Progress
from logreg_gui.engine.driver import Ending
from logreg_gui.export import PLOTS, TABLES, report, scored
from logreg_gui.export.style import FONT_SIZES, Size, Style
from logreg_gui.export.tables import NEEDS, write_table
from logreg_gui.limits import MAX_ITERATIONS, InputError
from logreg_gui.options import idle
from logreg_gui.options.listing import Options, within
from logreg_gui.options.scenes import check_before_reading, names_table, open_content, open_scene
from logreg_gui.runtime.derived import Derived
from logreg_gui.scene.files import LESSON_SUFFIX
from logreg_gui.scene.lesson import Lesson
from logreg_gui.scene.paths import changed
from logreg_gui.scene.scene import Scene
from logreg_gui.version import __version__

USAGE = """logreg-gui [FILE] [OPTIONS]                  open the window
       logreg-gui fit FILE [OPTIONS] [--json]       print the fit
       logreg-gui sweep [FILE] --over NAME=VALUES   run once for each value
       logreg-gui render [FILE] [OPTIONS] -o OUT    write plots, an animation, a table or a script
       logreg-gui render LESSON -o OUT.pdf          write a handout
       logreg-gui check LESSON HAND-IN...           print who met which goal"""
RUN_IT = "To run it, save it as a file and name that with --solver."


def run(words: list[str]) -> int:
    if words[:1] == ["check"]:
        from logreg_gui.cli.check import check

        gc.enable()
        return check(words[1:])
    command = words[0] if words[:1] in (["fit"], ["sweep"], ["render"]) else "window"
    parser = Parser(prog="logreg-gui", usage=USAGE)
    parser.add_argument("--version", action="version", version=f"logreg-gui {__version__}")
    about = "a table (CSV, TSV, Excel, OpenDocument), a .logreg scene or a .lesson"
    parser.add_argument("file", metavar="FILE", type=Path, nargs=None if command == "fit" else "?", help=about)
    if command == "fit":
        parser.add_argument("--json", nargs=0, help="print one JSON object")
    if command == "sweep":
        sweeping.add_arguments(parser)
        parser.set_defaults(score=None)
    if command in ("fit", "render"):
        about = "another table: fit prints the model's scores on it, and render writes its probabilities to a .csv"
        parser.add_argument("--score", type=Path, metavar="OTHER", help=about)
    if command == "render":
        add = parser.add_argument
        add("-o", "--out", type=Path, required=True, help="ends in .png, .svg, .pdf, .gif, .csv or .py")
        add("--plot", choices=PLOTS, default="all", help="default: all")
        add("--table", choices=TABLES, default="points", help="what a .csv holds (default: points)")
        add("--iteration", type=typed(within(int, 0, MAX_ITERATIONS)), metavar="N", help="default: the last")
        add("--slice", nargs=0, help="with more than two inputs, plot the first two and not the scores")
        add("--theme", choices=("light", "dark", "contrast"), default="light")
        add("--size", type=typed(Size.read), metavar="WxH", help="of a picture: 16x10cm, 6x4in or 1200x800px")
        add("--font-size", type=typed(within(float, *FONT_SIZES)), metavar="POINTS", help="of the axes' labels")
        add("--caption", nargs=0, help="state the settings under the plots")
        add("--greyscale", nargs=0, help="use colours and dashes that stay apart in black and white")
        add("--answers", nargs=0, help="a lesson's handout shows the answers")
    parser.add_scene_options()
    args = parser.parse_args(words[command != "window" :], Options())
    if command != "window":
        gc.freeze()  # the modules stay for good
        gc.enable()
    with np.errstate(all="ignore"):
        return {"window": window, "fit": fit, "sweep": sweep, "render": render}[command](args)


def _scene(args: Options) -> tuple[Scene, list[str]]:
    if args.score:
        check_readable(args.score)
    if names_table(args):
        check_before_reading(args)
        refuse_oversize(args)
    scene, guesses = open_scene(args)
    idle.check_seed(scene, args)
    return scene, guesses


def _solved(scene: Scene, *also: Derived[Any]) -> Results:
    """A scene that was saved in the middle of a fit by hand is solved from there."""
    return fitted(Request(changed(scene, "start.by_hand", False), also))


def _report_faults(results: Results) -> None:
    """A solver that failed is an error. One that came with a scene, and so has not run, gets a remark."""
    for name, run in zip(results.names, results.runs):
        if run.ending is Ending.FAILED:
            raise InputError(failure(name, run))
        if run.ending is Ending.NOT_RUN:
            print("logreg-gui:", failure(name, run), RUN_IT, file=sys.stderr)


def fit(args: Options) -> int:
    if args.earlier_solvers:
        raise InputError("fit takes one --solver. To race several, use render or the window.")
    scene, guesses = _scene(args)
    wanted = INTERVALS if args.json else COEFFICIENTS
    results = _solved(replace(scene, solvers=(scene.solver,), selected=0), wanted)
    if results.run.ending is Ending.NOT_RUN:
        raise InputError(f"{failure(results.names[0], results.run)} {RUN_IT}")
    _report_faults(results)
    table = results[wanted]
    other = scored.score_file(results, args.score) if args.score else None
    if args.json:
        scores = {"scored": scored.summary(other, args.score)} if other else {}
        print(json.dumps(report.summary(results, table, guesses) | scores, indent=2))
    else:
        print(report.printed(results, table, guesses))
        if other:
            print(f"\n{scored.printed(other, args.score)}")
    return 0


def _refuse_overwriting(args: Options) -> None:
    sources = (path for path in (args.file, args.score) if path and path.exists())
    if args.out and args.out.exists() and any(map(args.out.samefile, sources)):
        raise InputError(f"Writing {args.out.name} would overwrite the data. Choose another name.")


def sweep(args: Options) -> int:
    sweeping.check(args)
    _refuse_overwriting(args)
    return sweeping.sweep(*_scene(args), args)


def render(args: Options) -> int:
    suffix = args.out.suffix.lower()
    if suffix not in (".png", ".svg", ".pdf", ".gif", ".csv", ".py"):
        raise InputError(f"Cannot write {args.out.name}: the name must end in .png, .svg, .pdf, .gif, .csv or .py.")
    _refuse_overwriting(args)
    idle.check_output(args)
    if args.file and args.file.suffix.lower() == LESSON_SUFFIX and suffix == ".pdf":
        return _render_handout(args)
    idle.refuse(args, ("answers",), "applies only to a lesson that is written to a .pdf")
    scene, guesses = _scene(args)
    if not scene.shows_scores:
        idle.refuse(args, ("slice",), "changes nothing: the plot already shows the inputs themselves")
    if args.score:
        results = _solved(scene)
        other = scored.score_file(results, args.score)
        scored.write_predictions(args.out, other)
        guesses = [*guesses, scored.printed(other, args.score)]
    elif suffix == ".csv":
        results = _solved(scene, *NEEDS[args.table])
        if args.table not in ("iterates", "sweep") and results.optimum and not results.optimum.separation:
            idle.refuse(args, idle.SOLVER_OPTIONS, f"does not change the {args.table}, which are the optimum's")
        write_table(args.out, results, args.table)
    elif suffix == ".py":
        results = _solved(scene)
        from logreg_gui.export.script import write_script  # it loads SciPy

        write_script(args.out, results)
    else:
        start_qt()
        from logreg_gui.ui.export.rendering import render_figure

        scene = changed(scene, "view.many_inputs", "slice") if args.slice else scene
        results = render_figure(scene, args.out, args.plot, args.iteration, args.theme, _style(args))
    print(*guesses, f"Wrote {args.out}", sep="\n")
    _report_faults(results)
    return 0


def _style(args: Options) -> Style:
    return Style(args.size, args.font_size, bool(args.caption), bool(args.greyscale))


def _render_handout(args: Options) -> int:
    lesson, _ = open_content(args)
    if not isinstance(lesson, Lesson):
        raise InputError(f"{args.file.name} holds one scene; give it the suffix .logreg.")
    start_qt()
    from logreg_gui.ui.export.rendering import render_handout

    render_handout(lesson, args.out, bool(args.answers), _style(args))
    print(f"Wrote {args.out}")
    return 0


def window(args: Options) -> int:
    def read(progress: Progress) -> tuple[Scene | Lesson, list[str]]:
        content, guesses = open_content(args, progress)
        return content, [guess.rpartition(" Choose")[0] for guess in guesses]

    if sys.stderr is not None:  # without a console, the window says what is wrong
        check_before_reading(args)
    require_qt(with_display=True)
    from logreg_gui.ui.window.launch import open_window

    open_window(args.file, read, args.sheet)

"""The command line's options, and the Scene that they describe."""

import argparse
from collections.abc import Callable, Iterable

from msgspec.structs import replace

from logreg_gui.cli import idle
from logreg_gui.cli.parser import Assignments, Parser, Switch
from logreg_gui.data.reading import Progress, check_readable, read_table
from logreg_gui.data.table import Table, find
from logreg_gui.engine.driver import STOPPING_RULES
from logreg_gui.engine.features import FEATURE_MAPS, FEATURE_SETTINGS
from logreg_gui.engine.links import LINKS
from logreg_gui.engine.setting import Setting, Value
from logreg_gui.engine.solvers import SOLVERS
from logreg_gui.limits import MAX_ITERATIONS, InputError
from logreg_gui.scene import files, sources
from logreg_gui.scene.edits import reconciled
from logreg_gui.scene.lesson import Lesson
from logreg_gui.scene.scene import MAX_STRENGTH, MULTICLASS, PENALTIES, Scene, SolverSpec, changed

MODEL_OPTIONS = (
    "features",
    "standardize",
    "intercept",
    "penalty",
    "strength",
    "l1_ratio",
    "link",
    "multiclass",
    "balanced",
    "holdout",
)


def within(kind: Callable[[str], float], low: float, high: float) -> Callable[[str], float]:
    def number(text: str) -> float:
        if not low <= (value := kind(text)) <= high:
            raise argparse.ArgumentTypeError(f"{text} is not between {low:g} and {high:g}")
        return value

    return number


def add_scene_options(parser: Parser) -> None:
    add = parser.add_argument_group("data").add_argument
    add("--target", metavar="COL", help="the column of classes (default: guessed)")
    add("--columns", nargs="+", metavar="COL", help="the inputs (default: guessed)")
    add("--positive", metavar="LABEL", help="the class whose probability is modelled (default: guessed)")
    add("--categories", nargs="+", metavar="COL", default=[], help="columns of numbers to treat as categories")
    add("--sheet", help="the sheet of a workbook")
    add("--holdout", type=within(float, 0, 0.5), metavar="SHARE", help="rows to keep back for testing")
    add("--seed", type=within(int, 0, 2**32), metavar="N")
    add = parser.add_argument_group("model").add_argument
    add("--features", choices=FEATURE_MAPS, type=str.lower, help="default: linear")
    for name, setting in FEATURE_SETTINGS.items():
        kind = int if isinstance(setting.default, int) else float
        add(
            f"--{name}",
            type=within(kind, setting.low, setting.high),
            metavar="N" if kind is int else "X",
            help=setting.help,
        )
    add("--standardize", action=Switch, help="default: on")
    add("--intercept", action=Switch, help="default: on")
    add("--penalty", choices=PENALTIES, type=str.lower, help="default for a table: none")
    add("--lambda", dest="strength", type=within(float, 0, MAX_STRENGTH), metavar="X", help="default: 1")
    add("--l1-ratio", type=within(float, 0, 1), metavar="X", help="default: 0.5")
    add("--link", choices=LINKS, type=str.lower, help="default: logit")
    add("--multiclass", choices=MULTICLASS, type=str.lower, help="default for a table: pivot")
    add("--pivot", metavar="LABEL", help="default: the first class")
    add("--balanced", action=Switch, help="weight the classes equally")
    add = parser.add_argument_group("solver").add_argument
    add("--solver", choices=SOLVERS, type=str.lower, help="default: newton")
    add("--max-iter", type=within(int, 1, MAX_ITERATIONS), metavar="N")
    add("--tol", dest="tolerance", type=within(float, 0, 1), metavar="X")
    add("--stop", dest="rule", choices=STOPPING_RULES, help="what --tol applies to (default: gradient)")
    own = "; ".join(
        f"{name}: {', '.join(s.name for s in solver.settings)}" for name, solver in SOLVERS.items() if solver.settings
    )
    add("--set", action=Assignments, default={}, metavar="NAME=VALUE", help=f"a solver's own setting ({own})")


def names_table(args: argparse.Namespace) -> bool:
    return args.file is not None and args.file.suffix.lower() not in (files.SCENE_SUFFIX, files.LESSON_SUFFIX)


def check_before_reading(args: argparse.Namespace) -> None:
    """Refuse what is wrong whatever the file holds."""
    idle.check_source(args)
    if args.file is None:
        open_content(args)
        return
    check_readable(args.file)
    if names_table(args):  # every table starts with the same model and solver, so any data will do
        stand_in = sources.opening_scene().data
        without_labels = argparse.Namespace(**vars(args) | {"positive": None, "pivot": None})
        with_options(sources.with_table(Scene(stand_in), stand_in), without_labels)


def table_scene(table: Table, args: argparse.Namespace) -> Scene:
    for name in args.categories:
        table = table.with_column(table[name].as_categories())
    data = sources.table_data(table, files.readable_name(args.file), args.target, args.columns)
    for name in args.categories:
        if table[name].name not in (data.target, *data.inputs):
            raise InputError(f"--categories names {name!r}, which is not among the inputs; see --columns.")
    return with_options(sources.with_table(Scene(data), data), args)


def open_content(args: argparse.Namespace, progress: Progress = lambda _: None) -> tuple[Scene | Lesson, list[str]]:
    """Return what the file and the options describe, and what had to be guessed."""
    idle.check_source(args)
    if names_table(args):
        scene = table_scene(read_table(args.file, args.sheet, progress), args)
        return scene, _guesses(scene, args)
    content = files.load(args.file) if args.file else sources.opening_scene()
    if isinstance(content, Lesson):
        return content, []
    if args.target or args.columns:
        old = content.data
        content = sources.with_columns(
            content,
            sources.table_data(
                old.table.with_column(old.table[old.target].as_numbers()),
                old.title,
                args.target or old.target,
                args.columns,
            ),
        )
    return reconciled(content, with_options(content, args)), []


def _guesses(scene: Scene, args: argparse.Namespace) -> list[str]:
    data, said = scene.data, []
    if not args.target:
        said.append(f"Guessed the target: {data.target}. Choose another with --target.")
    if not args.columns:
        said.append(f"Guessed the inputs: {', '.join(data.inputs)}. Choose others with --columns.")
    if not args.positive and scene.positive is not None:
        said.append(f"Guessed the positive class: {scene.positive}. Choose the other with --positive.")
    return said


def _given(args: argparse.Namespace, names: Iterable[str]) -> dict[str, Value]:
    return {name: getattr(args, name) for name in names if getattr(args, name) is not None}


def with_options(scene: Scene, args: argparse.Namespace) -> Scene:
    classes = scene.data.classes
    labels = {
        role: classes[find(str(label), classes, "class")] for role, label in _given(args, ("positive", "pivot")).items()
    }
    settings = scene.model.settings | _given(args, FEATURE_SETTINGS)
    model = replace(scene.model, **_given(args, MODEL_OPTIONS), **labels, settings=settings)
    if args.multiclass or args.pivot:
        model = replace(model, multiclass_for_two=len(classes) == 2)
    scene = replace(scene, model=model)
    idle.check_model(scene, args)
    if args.seed is not None:
        scene = sources.resampled(scene, scene.data.sample, args.seed)
    if args.solver:
        scene = replace(scene, solvers=(SolverSpec(args.solver),), selected=0)
    own = {setting.name: setting for setting in SOLVERS[scene.solver.name].settings}
    chosen = scene.solver.settings | {name: _parsed(name, text, own) for name, text in args.set.items()}
    choice = replace(scene.solver, **_given(args, ("max_iter", "tolerance", "rule")), settings=chosen)
    for name in args.set:
        if (needs := own[name].only_if) and chosen.get(needs[0], own[needs[0]].default) not in needs[1]:
            raise InputError(f"--set {name} needs --set {needs[0]}={' or '.join(needs[1])}.")
    return changed(scene, f"solvers.{scene.selected}", choice)


def _parsed(name: str, spelled: str, settings: dict[str, Setting]) -> Value:
    if name not in settings:
        raise InputError(f"--set: this solver has no setting {name!r}; it has {', '.join(settings) or 'none'}.")
    setting = settings[name]
    try:
        if setting.accepts(value := type(setting.default)(spelled)):
            return value
    except ValueError:
        pass
    allowed = ", ".join(setting.choices) or f"a number from {setting.low:g} to {setting.high:g}"
    raise InputError(f"--set {name} takes {allowed}, not {spelled!r}.")

"""The command line's options, and the Scene that they describe."""

import argparse
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import NoReturn

from msgspec.structs import replace

from logreg_gui.data.reading import Progress, check_readable, read_table
from logreg_gui.data.table import find
from logreg_gui.engine.driver import STOPPING_RULES
from logreg_gui.engine.features import FEATURE_MAPS, FEATURE_SETTINGS
from logreg_gui.engine.links import LINKS
from logreg_gui.engine.setting import Setting, Value
from logreg_gui.engine.solvers import SOLVERS
from logreg_gui.limits import MAX_ITERATIONS, InputError
from logreg_gui.scene import files, sources
from logreg_gui.scene.edits import reconciled
from logreg_gui.scene.lesson import Lesson
from logreg_gui.scene.scene import MAX_STRENGTH, MULTICLASS, PENALTIES, Runner, Scene, changed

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


class Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise InputError(message)


def within(kind: Callable[[str], float], low: float, high: float) -> Callable[[str], float]:
    def number(text: str) -> float:
        if not low <= (value := kind(text)) <= high:
            raise argparse.ArgumentTypeError(f"{text} is not between {low:g} and {high:g}")
        return value

    return number


def add_scene_options(parser: Parser) -> None:
    switch = argparse.BooleanOptionalAction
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
    add("--standardize", action=switch, help="default: on")
    add("--intercept", action=switch, help="default: on")
    add("--penalty", choices=PENALTIES, type=str.lower, help="default for a table: none")
    add("--lambda", dest="strength", type=within(float, 0, MAX_STRENGTH), metavar="X", help="default: 1")
    add("--l1-ratio", type=within(float, 0, 1), metavar="X", help="default: 0.5")
    add("--link", choices=LINKS, type=str.lower, help="default: logit")
    add("--multiclass", choices=MULTICLASS, type=str.lower, help="default for a table: pivot")
    add("--pivot", metavar="LABEL", help="default: the first class")
    add("--balanced", action=switch, help="weight the classes equally")
    add = parser.add_argument_group("solver").add_argument
    add("--solver", choices=SOLVERS, type=str.lower, help="default: newton")
    add("--max-iter", type=within(int, 1, MAX_ITERATIONS), metavar="N")
    add("--tol", dest="tolerance", type=within(float, 0, 1), metavar="X")
    add("--stop", dest="rule", choices=STOPPING_RULES, help="what --tol applies to (default: gradient)")
    own = "; ".join(
        f"{name}: {', '.join(s.name for s in solver.settings)}" for name, solver in SOLVERS.items() if solver.settings
    )
    add("--set", action="append", default=[], metavar="NAME=VALUE", help=f"a solver's own setting ({own})")


def check_before_reading(args: argparse.Namespace) -> None:
    """Refuse what is wrong whatever the file holds."""
    if args.file is None:
        open_content(args)
    else:
        check_readable(args.file)


def open_content(args: argparse.Namespace, progress: Progress = lambda _: None) -> tuple[Scene | Lesson, list[str]]:
    """Return what the file and the options describe, and what had to be guessed."""
    path: Path | None = args.file
    if path is None:
        content: Scene | Lesson = sources.opening_scene()
    elif path.suffix.lower() in (files.SCENE_SUFFIX, files.LESSON_SUFFIX):
        content = files.load(path)
    else:
        table = read_table(path, args.sheet, progress)
        for name in args.categories:
            table = table.with_column(table[name].as_categories())
        data = sources.table_data(table, path.name, args.target, args.columns)
        scene = with_options(sources.with_table(Scene(data), data), args)
        return scene, _guesses(scene, args)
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
    _refuse_idle_options(replace(scene, model=model), args)
    scene = replace(scene, model=model)
    if args.seed is not None:
        scene = sources.resampled(scene, scene.data.sample, args.seed)
    if args.solver:
        scene = replace(scene, solvers=(Runner(args.solver),), selected=0)
    own = {setting.name: setting for setting in SOLVERS[scene.runner.name].settings}
    chosen = scene.runner.settings | dict(_parsed(text, own) for text in args.set)
    runner = replace(scene.runner, **_given(args, ("max_iter", "tolerance", "rule")), settings=chosen)
    for name in dict(_parsed(text, own) for text in args.set):
        if (needs := own[name].only_if) and chosen.get(needs[0], own[needs[0]].default) not in needs[1]:
            raise InputError(f"--set {name} needs --set {needs[0]}={' or '.join(needs[1])}.")
    return changed(scene, f"solvers.{scene.selected}", runner)


def _refuse_idle_options(scene: Scene, args: argparse.Namespace) -> None:
    """An option that would be ignored means that the user expects another model than they would get."""
    model, many = scene.model, scene.positive is None and len(scene.active_classes) > 1
    used = [setting.name for setting in FEATURE_MAPS[model.features].settings]
    refusals = {
        "--lambda needs --penalty l2, l1 or elasticnet.": args.strength and model.penalty == "none",
        "--l1-ratio needs --penalty elasticnet.": args.l1_ratio not in (None, model.l1_share),
        f"--link {args.link} needs a two-class model.": args.link not in (None, "logit") and many,
        "--positive needs a two-class model; with more classes, see --pivot.": args.positive and many,
        "--pivot needs --multiclass pivot.": args.pivot and model.multiclass != "pivot",
        **{
            f"--{name} does not apply to {model.features} features; see --features.": name not in used
            for name in _given(args, FEATURE_SETTINGS)
        },
    }
    for message, idle in refusals.items():
        if idle:
            raise InputError(message)


def _parsed(text: str, settings: dict[str, Setting]) -> tuple[str, Value]:
    name, _, spelled = text.partition("=")
    if name not in settings:
        raise InputError(f"--set: this solver has no setting {name!r}; it has {', '.join(settings) or 'none'}.")
    setting = settings[name]
    try:
        if setting.accepts(value := type(setting.default)(spelled)):
            return name, value
    except ValueError:
        pass
    allowed = ", ".join(setting.choices) or f"a number from {setting.low:g} to {setting.high:g}"
    raise InputError(f"--set {name} takes {allowed}, not {spelled!r}.")

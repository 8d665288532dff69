"""Refuses options that would have no effect: the user expects something other than they would get."""

import argparse
from collections.abc import Collection

from logreg_gui.engine.features import FEATURE_MAPS, FEATURE_SETTINGS, Polynomial
from logreg_gui.engine.solvers import SOLVERS
from logreg_gui.limits import InputError
from logreg_gui.scene.files import LESSON_SUFFIX, SCENE_SUFFIX
from logreg_gui.scene.scene import Scene

SOLVER_OPTIONS = ("solver", "max_iter", "tolerance", "rule", "set")
PICTURE_OPTIONS = ("plot", "theme", "iteration")
PLOTS_OF_THE_OPTIMUM = ("odds", "path", "roc", "calibration", "margins")


def refuse(args: argparse.Namespace, names: Collection[str], reason: str) -> None:
    for name, option in args.given.items():
        if name in names:
            raise InputError(f"{option} {reason}.")


def check_source(args: argparse.Namespace) -> None:
    suffix = args.file.suffix.lower() if args.file else SCENE_SUFFIX
    if suffix == LESSON_SUFFIX:
        refuse(args, args.given.keys() - {"out", "json"}, "does not apply to a lesson")
    if suffix == SCENE_SUFFIX:
        refuse(args, ("sheet", "categories"), "applies only when FILE is a table")


def check_output(args: argparse.Namespace) -> None:
    suffix = args.out.suffix.lower()
    if suffix != ".csv":
        refuse(args, ("table",), f"applies only to a .csv, not to a {suffix}")
    if suffix in (".csv", ".py"):
        refuse(args, PICTURE_OPTIONS, f"applies only to a picture, not to a {suffix}")
    if suffix == ".py":
        refuse(args, SOLVER_OPTIONS, "does not apply to a script, which finds the optimum in its own way")
    if suffix == ".gif":
        refuse(args, ("iteration",), "does not apply to a .gif, which shows the whole run; see --max-iter")
    if args.plot in PLOTS_OF_THE_OPTIMUM:
        refuse(args, ("iteration",), f"does not apply to --plot {args.plot}, which shows the optimum")


def check_model(scene: Scene, args: argparse.Namespace) -> None:
    model = scene.model
    if model.penalty == "none":
        refuse(args, ("strength",), "needs --penalty l2, l1 or elasticnet")
    if model.penalty != "elasticnet":
        refuse(args, ("l1_ratio",), "needs --penalty elasticnet")
    if model.multiclass != "pivot":
        refuse(args, ("pivot",), "needs --multiclass pivot")
    if scene.positive is None and len(scene.active_classes) > 1:
        refuse(args, ("positive",), "needs a two-class model; with more classes, see --pivot")
        if args.link != "logit":
            refuse(args, ("link",), f"{args.link} needs a two-class model")
    unused = set(FEATURE_SETTINGS) - {setting.name for setting in FEATURE_MAPS[model.features].settings}
    refuse(args, unused, f"does not apply to {model.features} features; see --features")


def check_seed(scene: Scene, args: argparse.Namespace) -> None:
    """Not for the window, where anything may turn random later."""
    uses_of_chance = (
        scene.data.sample,
        scene.model.holdout,
        not issubclass(FEATURE_MAPS[scene.model.features], Polynomial),
        any(SOLVERS[choice.name].seeded for choice in scene.solvers),
        scene.start.kind == "random",
        scene.view.bayes != "off",
        getattr(args, "plot", None) == "path",  # the folds of cross-validation
    )
    if not any(uses_of_chance):
        refuse(args, ("seed",), "has no effect, since nothing here is random; see --holdout, --features and --solver")

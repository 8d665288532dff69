"""Refuses options that would have no effect: the user expects something other than they would get."""

from collections.abc import Collection

from logreg_gui.engine.features import FEATURE_MAPS, FEATURE_SETTINGS, Polynomial
from logreg_gui.limits import InputError
from logreg_gui.options.listing import Options
from logreg_gui.scene.files import LESSON_SUFFIX, SCENE_SUFFIX
from logreg_gui.scene.race import solver_of
from logreg_gui.scene.scene import Scene

SOLVER_OPTIONS = ("solver", "max_iter", "tol", "stop", "set")
PICTURE_OPTIONS = ("plot", "theme", "size", "font_size", "caption", "greyscale", "iteration")
PLOTS_OF_THE_OPTIMUM = ("odds", "sweep", "path", "roc", "calibration", "margins")


def refuse(options: Options, names: Collection[str], reason: str) -> None:
    for name, option in options.given.items():
        if name in names:
            raise InputError(f"{option} {reason}.")


def check_source(options: Options) -> None:
    suffix = options.file.suffix.lower() if options.file else SCENE_SUFFIX
    if suffix == LESSON_SUFFIX:
        refuse(
            options,
            options.given.keys() - {"out", "json", "answers", "caption", "greyscale"},
            "does not apply to a lesson",
        )
    if suffix == SCENE_SUFFIX:
        refuse(options, ("sheet", "header", "categories", "missing", "keep"), "applies only when FILE is a table")


def check_output(options: Options) -> None:
    suffix = options.out.suffix.lower()
    if suffix != ".csv":
        refuse(options, ("table", "score"), f"applies only to a .csv, not to a {suffix}")
    if options.score:
        refuse(options, ("table",), "does not apply with --score, which writes the other table's rows")
    if suffix in (".csv", ".py") or options.plot not in ("all", "boundary"):
        refuse(options, ("slice",), "applies only to a picture of the decision boundary")
    if suffix in (".csv", ".py"):
        refuse(options, PICTURE_OPTIONS, f"applies only to a picture, not to a {suffix}")
    if options.greyscale:
        refuse(options, ("theme",), "does not go with --greyscale, which has its own colours")
    if suffix == ".py":
        refuse(options, SOLVER_OPTIONS, "does not apply to a script, which finds the optimum in its own way")
    if suffix == ".gif":
        refuse(options, ("iteration",), "does not apply to a .gif, which shows the whole run; see --max-iter")
    if options.plot in PLOTS_OF_THE_OPTIMUM:
        refuse(options, ("iteration",), f"does not apply to --plot {options.plot}, which shows the optimum")


def check_model(scene: Scene, options: Options) -> None:
    model = scene.model
    if not model.has_strength:
        refuse(options, ("strength",), "needs --penalty l2, l1 or elasticnet")
    if model.features != "linear":
        refuse(options, ("terms",), f"does not apply to {model.features} features, which make their own terms")
    if model.penalty != "elasticnet":
        refuse(options, ("l1_ratio",), "needs --penalty elasticnet")
    if model.multiclass != "pivot":
        refuse(options, ("pivot",), "needs --multiclass pivot")
    if scene.positive is None and len(scene.active_classes) > 1:
        refuse(options, ("positive",), "needs a two-class model; with more classes, see --pivot")
        if options.link != "logit":
            refuse(options, ("link",), f"{options.link} needs a two-class model")
    unused = set(FEATURE_SETTINGS) - {setting.name for setting in FEATURE_MAPS[model.features].settings}
    refuse(options, unused, f"does not apply to {model.features} features; see --features")


def check_seed(scene: Scene, options: Options) -> None:
    """Not for the window, where anything may turn random later."""
    uses_of_chance = (
        scene.data.sample,
        scene.model.holdout,
        not issubclass(FEATURE_MAPS[scene.model.features], Polynomial),
        any(solver_of(choice).seeded for choice in scene.solvers),
        scene.start.kind == "random",
        scene.view.bayes != "off",
        getattr(options, "plot", None) in ("path", "sweep")
        or hasattr(options, "over"),  # the folds of cross-validation
    )
    if not any(uses_of_chance):
        refuse(
            options, ("seed",), "has no effect, since nothing here is random; see --holdout, --features and --solver"
        )

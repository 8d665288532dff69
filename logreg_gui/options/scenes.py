"""From a file and options to the Scene that they describe."""

from collections.abc import Iterable
from typing import Any

from msgspec.structs import replace

from logreg_gui.data.guessing import unused_notes
from logreg_gui.data.reading import check_readable, read_table
from logreg_gui.data.reading.progress import Progress
from logreg_gui.data.reading.recoding import missing_codes, recoded, with_codes
from logreg_gui.data.table import Table, find
from logreg_gui.engine.features import FEATURE_SETTINGS
from logreg_gui.engine.setting import Setting, Value
from logreg_gui.engine.solvers.own.code import Code
from logreg_gui.limits import MAX_SOLVERS, InputError
from logreg_gui.options import idle
from logreg_gui.options.listing import Options, check_for
from logreg_gui.scene import files, sources
from logreg_gui.scene.choices import UnfitTableError
from logreg_gui.scene.edits import reconciled
from logreg_gui.scene.grouping import source_table
from logreg_gui.scene.lesson import Lesson
from logreg_gui.scene.paths import changed
from logreg_gui.scene.race import own_solver, solver_of, with_run_seeds
from logreg_gui.scene.scene import Data, Scene, SolverSpec
from logreg_gui.scene.terms import plain_terms
from logreg_gui.scene.writing import readable_name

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
COUNTING_OPTIONS = ("counts", "successes", "trials", "failures")
STOPPING_FIELDS = {"max_iter": "max_iter", "tol": "tolerance", "stop": "rule"}


def names_table(options: Options) -> bool:
    return options.file is not None and options.file.suffix.lower() not in (files.SCENE_SUFFIX, files.LESSON_SUFFIX)


def check_before_reading(options: Options) -> None:
    """Refuse what is wrong whatever the file holds."""
    idle.check_source(options)
    if options.file is None:
        open_content(options)
        return
    check_readable(options.file)
    if names_table(options):  # every table starts with the same model and solver, so any data will do
        stand_in = sources.opening_scene().data
        without_labels = Options(**vars(options) | {"positive": None, "pivot": None})
        with_options(sources.with_table(Scene(stand_in), stand_in), without_labels)


def _roles(table: Table, options: Options) -> dict[str, Any]:
    """Return the arguments of `table_data`. Beside --terms, each of --columns is a term too."""
    counting = _given(options, COUNTING_OPTIONS)
    if options.target and (options.trials or options.failures):
        counting.setdefault("successes", options.target)
    if counting and set(counting) not in ({"counts"}, {"successes", "trials"}, {"successes", "failures"}):
        raise InputError("Give either --counts, or --successes with one of --trials and --failures.")
    plain = plain_terms(table[name].name for name in options.columns or ())
    terms = [*plain, *options.terms] if options.terms else []
    return {
        "target": options.target,
        "inputs": options.columns,
        "terms": terms,
        "references": options.reference,
        **counting,
    }


def _with_other_roles(old: Data, options: Options) -> Data:
    """Keep the roles that the options leave open. A new target has its inputs guessed anew."""
    table = source_table(old)
    roles = _roles(table, options)
    roles["target"] = options.target or options.successes or old.target
    if not (options.target or options.successes or options.columns or options.terms):
        counting = {table[str(name)].name for name in _given(options, COUNTING_OPTIONS).values()}
        roles |= {"inputs": [name for name in old.inputs if name not in counting], "terms": old.terms}
        roles["references"] = dict(old.references) | {
            table[name].name: level for name, level in options.reference.items()
        }
    if not _given(options, COUNTING_OPTIONS):
        if old.grouping is None:
            roles["counts"] = old.counts
        elif table[roles["target"]].name == old.target:
            roles |= {"successes": old.target, old.grouping.other_holds: old.grouping.other}
    table = table.with_column(table[old.target].as_numbers())
    return sources.table_data(table, old.title, **roles, guess_counted=False)


def table_scene(table: Table, title: str, options: Options) -> Scene:
    table = with_codes(table, options.missing, options.keep)
    for name in options.categories or ():
        table = table.with_column(recoded(table[name], table.ids, True, missing_codes(table[name])))
    data = sources.table_data(table, title, **_roles(table, options))
    for name in options.categories or ():
        if table[name].name not in (data.target, *data.inputs):
            raise InputError(f"--categories names {name!r}, which is not among the inputs; see --columns.")
    return with_options(sources.with_table(Scene(data), data), options)


def open_content(options: Options, progress: Progress = lambda _: None) -> tuple[Scene | Lesson, list[str]]:
    """Return what the file and the options describe, and what had to be guessed."""
    idle.check_source(options)
    if names_table(options):
        table = read_table(options.file, options.sheet, progress, options.header)
        try:
            scene = table_scene(table, readable_name(options.file), options)
        except InputError as error:
            raise UnfitTableError(error, table) from None
        return scene, guesses(scene, options)
    content = files.load(options.file) if options.file else sources.opening_scene()
    if isinstance(content, Lesson):
        return content, []
    if any(getattr(options, name) for name in ("target", "columns", "terms", "reference", *COUNTING_OPTIONS)):
        content = sources.with_columns(content, _with_other_roles(content.data, options))
    return reconciled(content, with_options(content, options)), []


def open_scene(options: Options) -> tuple[Scene, list[str]]:
    content, guessed = open_content(options)
    if not isinstance(content, Scene):
        raise InputError(f"{options.file.name} is a lesson; open it in the window, or render it to a .pdf.")
    return content, guessed


def guesses(scene: Scene, options: Options) -> list[str]:
    data, said = scene.data, []
    if not options.target and not data.grouping:
        said.append(f"Guessed the target: {data.target}. Choose another with --target.")
    if not options.columns and not options.terms:
        said.append(f"Guessed the inputs: {', '.join(data.inputs)}. Choose others with --columns.")
        said += unused_notes(data.table, data.target, used={*data.inputs, data.counts or ""})
    if not options.positive and scene.positive is not None and not data.grouping:
        said.append(f"Guessed the positive class: {scene.positive}. Choose the other with --positive.")
    return said


def _given(options: Options, names: Iterable[str]) -> dict[str, Value]:
    return {name: getattr(options, name) for name in names if getattr(options, name) is not None}


def with_options(scene: Scene, options: Options) -> Scene:
    classes = scene.data.classes
    labels = {
        role: classes[find(str(label), classes, "class")]
        for role, label in _given(options, ("positive", "pivot")).items()
    }
    settings = scene.model.settings | _given(options, FEATURE_SETTINGS)
    model = replace(scene.model, **_given(options, MODEL_OPTIONS), **labels, settings=settings)
    if options.multiclass or options.pivot:
        model = replace(model, multiclass_for_two=len(classes) == 2)
    scene = replace(scene, model=model)
    idle.check_model(scene, options)
    if options.seed is not None:
        scene = sources.resampled(scene, scene.data.sample, options.seed)
    return _with_solvers(scene, options)


def _with_solvers(scene: Scene, options: Options) -> Scene:
    """`--set` belongs to one solver. The stopping options hold for all that are named, and `--seed` for all."""
    if options.solver:
        entries = [*options.earlier_solvers, (options.solver, options.set)]
        if len(entries) > MAX_SOLVERS:
            raise InputError(f"The limit is {MAX_SOLVERS} solvers in one race.")
        specs = (own_solver(name) if isinstance(name, Code) else SolverSpec(name) for name, _ in entries)
        scene = replace(scene, solvers=tuple(specs), selected=0)
        assigned = {position: settings for position, (_, settings) in enumerate(entries)}
    else:
        assigned = {scene.selected: options.set}
    if options.seed is not None or (options.solver and scene.seed):
        scene = with_run_seeds(scene, scene.seed)
    stopping = {STOPPING_FIELDS[name]: value for name, value in _given(options, STOPPING_FIELDS).items()}
    for position, settings in assigned.items():
        scene = changed(scene, f"solvers.{position}", replace(_with_set(scene.solvers[position], settings), **stopping))
    return scene


def _with_set(spec: SolverSpec, assigned: dict[str, str]) -> SolverSpec:
    if assigned and spec.code and spec.code.unreadable:
        return spec  # it has no settings, and its run will say why
    own = {setting.name: setting for setting in solver_of(spec).settings}
    chosen = spec.settings | {name: _parsed(name, text, own) for name, text in assigned.items()}
    for name in assigned:
        if (needs := own[name].only_if) and chosen.get(needs[0], own[needs[0]].default) not in needs[1]:
            raise InputError(f"--set {name} needs --set {needs[0]}={' or '.join(needs[1])}.")
    return replace(spec, settings=chosen)


def _parsed(name: str, spelled: str, settings: dict[str, Setting]) -> Value:
    if name not in settings:
        raise InputError(f"--set: this solver has no setting {name!r}; it has {', '.join(settings) or 'none'}.")
    try:
        return check_for(settings[name])(spelled)
    except InputError as error:
        raise InputError(f"--set {name}: {error}.") from None

"""Every result that is derived from a Scene: its name, its function, and what that function reads.

The scheduler calls a function again only when something that it reads has changed.
"""

from collections.abc import Callable
from operator import attrgetter, getitem
from typing import Any

from msgspec.structs import replace

from logreg_gui.analysis import (
    goals,
    guesses,
    inference,
    influence,
    loss_shares,
    loss_surface,
    measures,
    probe,
    quality,
    repeats,
    resampling,
    rivals,
    score_plane,
    solving,
    step_detail,
    viewpoint,
)
from logreg_gui.analysis.dataset import build_dataset
from logreg_gui.analysis.lambda_path import LambdaPath, trace_path
from logreg_gui.analysis.model import Model, needs_all_levels
from logreg_gui.engine.driver import Run
from logreg_gui.engine.optimum import Optimum
from logreg_gui.engine.spectrum import Theory
from logreg_gui.limits import MAX_SOLVERS
from logreg_gui.runtime.derived import Derived, IfReady, Previous
from logreg_gui.scene.edits import meaning, slice_values
from logreg_gui.scene.framing import visible_frame
from logreg_gui.scene.improvising import shown_guesses
from logreg_gui.scene.race import repeat_count
from logreg_gui.scene.scene import Data, ModelSpec, Scene
from logreg_gui.scene.variables import has_step, lambda_range

request = attrgetter  # reads a field of the Request


def scene(part: str | Callable[[Scene], object]) -> Callable[[Any], object]:
    """Read a part of the request's Scene, by its path or with a function."""
    return attrgetter(f"scene.{part}") if isinstance(part, str) else lambda asked: part(asked.scene)


def _fitted_data(scene: Scene) -> Data:
    return replace(scene.data, title="", credit="", sample=None, original=None)


def _all_rows(scene: Scene) -> Data:
    return replace(_fitted_data(scene), left_out=())


def _without_penalty(scene: Scene) -> ModelSpec:
    return replace(scene.model, penalty="none", strength=0.0, l1_ratio=0.0)


def _layout(model: Model, chosen: object) -> object:
    return model.weight_names, model.dataset.classes, chosen


def _run(position: int) -> Derived[Run]:
    plan = scene(lambda s: solving.plan(s.solvers[position]))
    is_racing = scene(lambda s: position < len(s.solvers))
    return Derived(f"run {position}", solving.run, MODEL, START, plan, scene("start.by_hand"), when=is_racing)


def _repeats(position: int) -> Derived[repeats.Repeats]:
    def count(s: Scene) -> int:
        return repeat_count(s.solvers[position]) if position < len(s.solvers) and not s.start.by_hand else 1

    plan = scene(lambda s: solving.plan(s.solvers[position]))
    is_repeated = scene(lambda s: count(s) > 1)
    return Derived(f"repeats {position}", repeats.repeat, MODEL, START, plan, scene(count), when=is_repeated)


def _frame(asked: Any) -> object:
    return visible_frame(asked.scene, asked.map_aspect)


def _is_drawing_again(asked: Any) -> bool:
    """Draws take a second to gather, and in a drag they would only flicker."""
    return bool(asked.scene.view.draw_again and not asked.gesture)


def _race(layout: object, looks: object, *runs: Run | None) -> tuple[Run, ...]:
    """It reads the runs' names and colours so that a change of those is answered too."""
    return tuple(filter(None, runs))


def _theory(model: Model, optimum: Optimum) -> Theory:
    return Theory.of(model.problem, optimum)


def _shows_theory(scene: Scene) -> bool:
    return scene.view.theory or scene.view.curve in measures.NEED_THEORY


# fmt: off
DATASET = Derived("dataset", build_dataset, scene(_fitted_data), scene("model.holdout"), scene("seed"),
                  scene(lambda s: needs_all_levels(s.model)))
UNPENALISED = Derived("unpenalised model", Model.unpenalised, DATASET, scene(_without_penalty))
MODEL = Derived("model", Model.penalised, UNPENALISED, scene("model.lam"), scene("model.l1_share"),
                scene(lambda s: s.model.penalty == "firth"))
# While this stays the same, an earlier Scene's results can be drawn until the new ones are ready.
LAYOUT = Derived("layout", _layout, MODEL, scene(lambda s: (meaning(s), s.axes, len(s.solvers))))

START = Derived("start", Model.start, MODEL, scene("start"), scene("seed"))
RUN = tuple(map(_run, range(MAX_SOLVERS)))
RUNS = Derived("runs", _race, LAYOUT, scene(lambda s: [(each.label, each.colour) for each in s.solvers]), *RUN)
REPEATS = tuple(map(_repeats, range(MAX_SOLVERS)))
SELECTED_RUN = Derived[Run]("selected run", getitem, RUNS, scene("selected"))
ACCURACY = Derived("accuracy", quality.final_accuracy, MODEL, SELECTED_RUN,
                   scene("start.by_hand"), scene("view.threshold"))

UNCHECKED_OPTIMUM = Derived("unchecked optimum", solving.optimum, MODEL, may_wait=True)
OPTIMUM = Derived("optimum", solving.checked, UNCHECKED_OPTIMUM, RUNS)
BEST_WEIGHTS = Derived("best weights", solving.best_weights, OPTIMUM, SELECTED_RUN)

WALD = Derived("Wald", resampling.wald, MODEL, OPTIMUM, when=scene("view.draw_again"), may_wait=True)

THEORY = Derived("theory", _theory, MODEL, UNCHECKED_OPTIMUM, when=scene(_shows_theory), may_wait=True)
STEP_LIMITS = Derived("step limits", _theory, MODEL, UNCHECKED_OPTIMUM, when=scene(has_step), may_wait=True)
GAUGE = Derived("gauge", measures.gauge, MODEL, UNCHECKED_OPTIMUM, THEORY, scene("view.curve"))
MEASURES = Derived[measures.Measures]("measures", measures.measure, GAUGE, RUNS, scene("selected"), Previous(),
                                      *map(IfReady, REPEATS))
RATES = Derived("rates", measures.rates, MODEL, THEORY, RUNS, Previous(), when=scene("view.theory"))

PATHS = Derived("paths", viewpoint.paths_so_far, MODEL, RUNS, Previous())
VIEWPOINT = Derived("viewpoint", viewpoint.choose_viewpoint, PATHS, IfReady(OPTIMUM), LAYOUT,
                    viewpoint.Framing.of, request("gesture"), IfReady(WALD), Previous())
HEIGHTS = Derived("heights", loss_surface.compute_heights, MODEL, VIEWPOINT, request("gesture"))
LOSS_SURFACE = Derived("loss surface", loss_surface.with_paths, MODEL, HEIGHTS, RUNS, IfReady(OPTIMUM))

REPLAY = Derived("replay", step_detail.Replay, MODEL, START, scene(lambda s: solving.plan(s.solver)))
STEP_NUMBER = Derived("step number", step_detail.step_at, SELECTED_RUN, scene("view.clock"), request("position"))
STEP_ENDS = Derived("step ends", step_detail.step_ends, SELECTED_RUN, STEP_NUMBER)
STEP = Derived[step_detail.StepDetail | None]("step", step_detail.describe_step,
                                              MODEL, REPLAY, STEP_NUMBER, STEP_ENDS, VIEWPOINT)

ESTIMATES = Derived("estimates", inference.infer, MODEL, OPTIMUM, BEST_WEIGHTS)
INTERVALS = Derived[inference.Inference]("intervals", inference.with_profiles, ESTIMATES, OPTIMUM)
COEFFICIENTS = Derived[inference.Inference]("coefficients", inference.with_profiles_and_tests, ESTIMATES, OPTIMUM)
PROFILE = Derived[inference.ProfileCurve | None]("profile", inference.trace_profile, ESTIMATES, OPTIMUM,
                                                 scene("look.profiled"), when=scene("look.profiled"))
BAND = Derived[inference.Inference]("confidence band", lambda table: table, ESTIMATES,
                                    when=scene(lambda s: len(s.axes) == 1 and s.view.band))
PATH = Derived[LambdaPath]("λ path", trace_path, UNPENALISED, scene(_without_penalty), scene("model.l1_share"),
                           scene(lambda_range))
PULLS = Derived("pulls", quality.pulls, MODEL, BEST_WEIGHTS, when=scene("view.pull"))

NAIVE_BAYES = Derived("naive Bayes", rivals.naive_bayes, DATASET, scene("view.naive_bayes"), scene("model.balanced"),
                      when=scene(lambda s: s.view.naive_bayes != "off"))
SVM = Derived("SVM", rivals.svm, UNPENALISED, scene("view.svm_strength"), when=scene("view.svm"))
LEAST_SQUARES = Derived("least squares", rivals.least_squares, UNPENALISED, when=scene("view.least_squares"))
POSTERIOR = Derived("posterior", rivals.posterior, MODEL, OPTIMUM, when=scene(lambda s: s.view.bayes != "off"))
PREDICTION = Derived("prediction", rivals.predict, MODEL, POSTERIOR, scene("view.bayes"), scene("axes"),
                     scene(slice_values), _frame,
                     when=scene(lambda s: s.view.bayes not in ("off", "plugin")))
QUALITY = Derived("quality", quality.assess, MODEL, BEST_WEIGHTS, scene("view.threshold"), NAIVE_BAYES, SVM)

SHOWN_ROWS = Derived("shown rows", score_plane.shown_rows, UNPENALISED)
SCORE_PLANE = Derived("score plane", score_plane.score_plane, SHOWN_ROWS, SELECTED_RUN, Previous(),
                      when=scene("shows_scores"))
SCORE_FRAME = Derived("score frame", score_plane.score_frame, SCORE_PLANE, request("gesture"), Previous(),
                      when=scene("shows_scores"))
ROWS_ON_SLICE = Derived("rows on slice", score_plane.rows_on_slice, SHOWN_ROWS, scene("data.table"), scene("axes"),
                        scene(slice_values), when=scene(lambda s: len(s.data.inputs) > 2 and not s.shows_scores))
UNCERTAINTY = Derived("uncertainty", probe.uncertainty, MODEL, OPTIMUM, when=scene("look.probe"))
DIAGNOSTICS = Derived[influence.Diagnostics]("diagnostics", influence.diagnose, MODEL, OPTIMUM, BEST_WEIGHTS,
                                             scene(_fitted_data), when=scene("look.sheet"))
WITH_ALL_ROWS = Derived("with all rows", influence.fit_with_all_rows, scene(_all_rows), scene("model"), scene("seed"),
                        when=scene("data.left_out"), may_wait=True)
MEASURED = Derived[goals.Measured | None]("measured", goals.measure, MODEL, SELECTED_RUN, OPTIMUM,
                                          scene("view.threshold"), scene("start.by_hand"))

RANKING = Derived("ranking", guesses.rank, MODEL, OPTIMUM, scene("data.table"), scene(shown_guesses),
                  scene("view.threshold"), when=scene(shown_guesses), may_wait=True)
LOSS_SHARES = Derived("loss shares", loss_shares.loss_shares, UNPENALISED, when=scene("view.likelihood"))
TRUTH = Derived("truth", resampling.known_truth, scene("data"), scene("seed"))
DRAWS = Derived[resampling.Draws]("draws", resampling.draw_again, MODEL, UNCHECKED_OPTIMUM, TRUTH,
                                  when=_is_drawing_again)
FIRST_DRAWS = Derived("first draws", resampling.first_draws, DRAWS, when=_is_drawing_again)
FAN = Derived("fan", resampling.fan_out, MODEL, FIRST_DRAWS, scene("axes"), scene(slice_values), _frame,
              scene("view.threshold"), scene("view.scale"), when=_is_drawing_again)

OF_MANY_INPUTS: tuple[Derived[Any], ...] = SCORE_PLANE, SCORE_FRAME, ROWS_ON_SLICE
OVER_THE_MAP: tuple[Derived[Any], ...] = (NAIVE_BAYES, SVM, LEAST_SQUARES, PULLS, POSTERIOR, PREDICTION, BAND,
                                          UNCERTAINTY, WITH_ALL_ROWS, LOSS_SHARES)
# fmt: on

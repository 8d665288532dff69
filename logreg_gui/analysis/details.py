"""The results beyond the runs and the surface: which of them a request needs, and what each depends on."""

from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

import numpy as np

from logreg_gui.analysis.cache import Cache
from logreg_gui.analysis.fit import Fit, plan
from logreg_gui.analysis.inference import infer
from logreg_gui.analysis.inside import Replay, look_inside
from logreg_gui.analysis.lambda_path import trace_path
from logreg_gui.analysis.quality import assess, pulls
from logreg_gui.analysis.results import Prediction, Results, iteration_at, laplace_obstacle
from logreg_gui.analysis.section import Section
from logreg_gui.engine.arrays import Vector
from logreg_gui.engine.laplace import Posterior
from logreg_gui.engine.naive_bayes import NaiveBayes
from logreg_gui.engine.plane import Frame
from logreg_gui.engine.svm import fit_svm
from logreg_gui.scene.edits import held_values
from logreg_gui.scene.scene import Scene
from logreg_gui.scene.sources import visible_frame

# A field of Results, the key under which it is kept, and the steps that compute it.
Detail = tuple[str, object, Callable[[], Iterator[Any]]]
PREDICTION_GRID = 64


def once(compute: Callable[..., object], *arguments: object) -> Callable[[], Iterator[Any]]:
    def steps() -> Iterator[Any]:
        yield compute(*arguments)

    return steps


def details(latest: Callable[[], Results], base: Fit, cache: Cache) -> Iterator[Detail]:
    """Yield in order of urgency. `latest` has the details so far, for those that build on them."""
    results = latest()
    fit, optimum, run, request, scene = results.fit, results.optimum, results.run, results.request, results.scene
    assert fit is not None and optimum is not None
    view, train = scene.view, fit.dataset.train
    tab = request.tab
    weights = results.best_weights
    model = (fit, weights.tobytes())

    if view.naive_bayes != "off":
        settings = (view.naive_bayes == "shared", scene.model.balanced, fit.dataset.baseline)
        yield "naive_bayes", (train, settings), once(NaiveBayes.fit, train.values, train.labels, *settings)
    if view.svm and fit.binary:
        yield "svm", (base, view.svm_strength), once(fit_svm, base.problem, view.svm_strength)
    if view.pull:
        yield "pulls", model, once(pulls, fit, weights)
    if view.bayes != "off" and laplace_obstacle(fit, optimum) is None:
        yield "posterior", fit, once(Posterior.at, fit.problem, weights, scene.seed)
        if view.bayes != "plugin" and (posterior := latest().posterior):
            place = (visible_frame(scene, request.map_aspect), scene.axes, held_values(scene))
            yield "prediction", (posterior, view.bayes, place), once(predict, fit, posterior, scene, place[0])
    if tab == "coefficients" or (len(scene.axes) == 1 and fit.binary):  # one input has a confidence band
        yield "inference", (model, tab == "coefficients"), partial(infer, fit, optimum, weights, tab == "coefficients")
    if tab == "step" and run.iterations:
        yield _step(results, fit, run.weights[0], cache)
    if tab == "quality":
        rivals = latest().naive_bayes if view.naive_bayes != "off" else None, latest().svm if view.svm else None
        yield "quality", (model, view.threshold, rivals), once(assess, fit, weights, view, *rivals)
    if tab == "path":
        yield "path", (base, scene.model.l1_share), partial(trace_path, base, scene.model)


def _step(results: Results, fit: Fit, start: Vector, cache: Cache) -> Detail:
    scene, landscape = results.scene, results.landscape
    assert landscape is not None
    recipe = plan(scene.runner, scene.seed)
    replay = cache.get("replay", (fit, start.tobytes(), recipe), lambda: Replay(fit.problem, start, recipe))
    iteration = max(iteration_at(results.run, scene.view.clock, results.request.position), 1)
    if results.request.position is None:  # a converged run's very last steps are lost in rounding
        telling = np.flatnonzero(np.abs(np.diff(results.run.objective)) > 1e-9 * results.run.objective[1:])
        iteration = int(telling.max(initial=0)) + 1
    terrain = landscape.terrain
    steps = partial(look_inside, fit, results.run, replay, iteration, terrain.plane, terrain.frame)
    return "inside", (replay, iteration, terrain), steps


def predict(fit: Fit, posterior: Posterior, scene: Scene, frame: Frame) -> Prediction:
    flat = len(scene.axes) == 1
    x, y = frame.grid(*((4 * PREDICTION_GRID, 1) if flat else (PREDICTION_GRID, PREDICTION_GRID)))
    predictor = Section(fit, scene.axes, held_values(scene), x, y).predictor
    probabilities = posterior.average(predictor, scene.view.bayes)
    return Prediction(frame, np.nan_to_num(probabilities, nan=1 / fit.likelihood.classes))

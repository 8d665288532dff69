"""From a request to its results, in order of urgency: the runs, the optimum, the surface, then the details."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np
from msgspec.structs import replace as replace_part

from logreg_gui.analysis.cache import Cache, Job
from logreg_gui.analysis.dataset import build_dataset
from logreg_gui.analysis.details import details
from logreg_gui.analysis.fit import Fit, plan
from logreg_gui.analysis.landscape import Landscape, Terrain, choose_frame, choose_plane, describe, trail
from logreg_gui.analysis.quality import accuracy
from logreg_gui.analysis.race import Race
from logreg_gui.analysis.results import Request, Results
from logreg_gui.engine.optimum import Optimum, find_optimum
from logreg_gui.engine.plane import Frame
from logreg_gui.limits import InputError
from logreg_gui.scene.edits import meaning
from logreg_gui.scene.scene import Scene

FIRST_SLICE = 0.004  # seconds for the solvers before anything is shown
LATER_SLICE = 0.03
CARRIED = (
    "optimum",
    "landscape",
    "inside",
    "inference",
    "path",
    "quality",
    "pulls",
    "posterior",
    "prediction",
    "naive_bayes",
    "svm",
)


class Analyst:
    """Keeps each result until the part of the Scene that it depends on changes. One thread uses it at a time."""

    def __init__(self) -> None:
        self._cache = Cache()
        self._latest: Results | None = None
        self._terrain: tuple[object, Terrain] | None = None

    def finish(self, request: Request) -> Results:
        with np.errstate(all="ignore"):
            for results in self.rounds(request):
                if results.settled:
                    break
        return results

    def rounds(self, request: Request) -> Iterator[Results]:
        """Yield ever fuller results, the last one settled. The caller may stop at any yield."""
        try:
            for results in self._rounds(request):
                self._latest = results
                yield results
        except InputError as trouble:
            self._latest = None
            yield Results(request, trouble.with_traceback(None), whole=True, settled=True)
        except Exception:  # a generator that an exception has passed through is dead
            self._cache.forget("race", "replay", *(f"job {name}" for name in CARRIED))
            raise

    def _rounds(self, request: Request) -> Iterator[Results]:
        scene, cache = request.scene, self._cache
        base, fit = self._fit(scene)
        start = fit.start(scene.start, scene.seed)
        race = cache.get("race", (fit, start.tobytes(), scene.start.held), lambda: Race(fit.problem, start))
        race.enter([plan(runner, scene.seed) for runner in scene.solvers])
        results, seconds = self._carried(request, fit), FIRST_SLICE
        while not results.settled:
            if not scene.start.held:
                race.advance(seconds, scene.selected)
            yield (results := replace(results, runs=race.runs, whole=False))
            optimum = cache.get("optimum", fit, lambda: find_optimum(fit.problem))
            settled = scene.start.held or all(run.ending for run in results.runs)
            score = (
                accuracy(fit, results.run.weights[-1], scene.view.threshold) if results.run.ending or settled else None
            )
            yield (results := _fresh(replace(results, accuracy=score), "optimum", optimum))
            if "surface" in scene.look.panels or request.tab == "step":
                yield (results := _fresh(results, "landscape", self._landscape(results, fit, optimum, settled)))
            wanted = {"optimum", "landscape"} if "landscape" not in results.behind else {"optimum"}
            for name, key, steps in details(lambda: results, base, cache):
                job = cache.get(f"job {name}", key, lambda: Job(steps()))  # noqa: B023
                job.advance(seconds)
                wanted.add(name)
                settled &= job.done
                if job.value is not None:
                    yield (results := _fresh(results, name, job.value))
            unwanted = dict.fromkeys(set(CARRIED) - wanted)
            yield (results := replace(results, **unwanted, behind=results.behind & wanted, whole=True, settled=settled))
            seconds = LATER_SLICE

    def _fit(self, scene: Scene) -> tuple[Fit, Fit]:
        """Return the fit without its penalty, and with it."""
        data, model, cache = scene.data, scene.model, self._cache
        rows = (data.table, data.target, data.inputs, model.holdout, scene.seed)
        dataset = cache.get("dataset", rows, lambda: build_dataset(data, model.holdout, scene.seed))
        shape = replace_part(model, penalty="none", strength=0.0, l1_ratio=0.0)
        base = cache.get("base", (dataset, shape), lambda: Fit.unpenalised(dataset, model))
        return base, cache.get(
            "fit", (base, model.lam, model.l1_share), lambda: base.penalised(model.lam, model.l1_share)
        )

    def _carried(self, request: Request, fit: Fit) -> Results:
        """Start from the last results, where they still make sense, so that no view goes blank meanwhile."""
        last = self._latest
        if last is None or last.fit is None or _kind(last.scene, last.fit) != _kind(request.scene, fit):
            self._terrain = None
            return Results(request, fit=fit, behind=frozenset(CARRIED))
        kept = {name: getattr(last, name) for name in CARRIED}
        if last.fit.dataset.train.ids is not fit.dataset.train.ids:  # these two hold a value for each row
            kept |= {"pulls": None, "svm": None}
        return Results(request, fit=fit, behind=frozenset(CARRIED), **kept)

    def _landscape(self, results: Results, fit: Fit, optimum: Optimum, complete: bool) -> Landscape:
        request, runs, view = results.request, results.runs, results.scene.view
        anchor = results.best_weights
        apart, aspect = view.apart and not fit.problem.penalty.absent, request.surface_aspect
        zoom = results.scene.look.surface_frame
        # While runs stream in, the plane is refitted each time they have grown fourfold.
        progress = [(len(run.objective).bit_length() // 2, run.ending) for run in runs]
        paths = (results.scene.solvers, runs[0].weights[0].tobytes(), progress, complete and anchor.tobytes())
        ground = (fit, view.plane, apart, aspect, zoom)
        key = (ground, None if request.gesture and not optimum.separation else paths)
        if self._terrain is None or self._terrain[0] != key:
            old = self._terrain and self._terrain[1]
            frozen = request.gesture and old is not None
            plane = (
                old.plane.through(anchor)
                if old and frozen
                else choose_plane(fit, view.plane, anchor, runs, old.plane if old else None)
            )
            frame = Frame(*zoom).widened(aspect) if zoom else choose_frame(plane, anchor, runs, apart, aspect)
            if old and frozen and not zoom and _still_serves(old.frame, frame, plane.project(anchor)):
                frame = old.frame
            if old and frozen and self._terrain and self._terrain[0][0] == ground:  # type: ignore[index]
                terrain = old  # only the start or a solver is being changed
            else:
                terrain = Terrain.survey(
                    fit.problem, plane, frame, anchor, apart, hurry=request.gesture or not complete
                )
                terrain.shade, terrain.lines  # noqa: B018 (computed here, to spare the window's thread)
            self._terrain = key, terrain
        terrain = self._terrain[1]
        star = None if optimum.separation else terrain.plane.project(anchor)
        return Landscape(
            terrain,
            tuple(trail(terrain, run) for run in runs),
            star,
            *describe(fit, terrain.plane, runs, star is not None),
        )


def fitted(request: Request) -> Results:
    results = Analyst().finish(request)
    if results.trouble:
        raise results.trouble
    return results


def _still_serves(frame: Frame, needed: Frame, star: np.ndarray) -> bool:
    return bool(frame.holds(star[:1], star[1:])[0]) and needed.width > frame.width / 4


def _kind(scene: Scene, fit: Fit) -> object:
    return meaning(scene), scene.axes, len(scene.solvers), fit.weight_names, fit.dataset.classes


def _fresh(results: Results, name: str, value: object) -> Results:
    return replace(results, **{name: value}, behind=results.behind - {name})  # type: ignore[arg-type]

"""From a request to its results, in order of urgency: the runs, the optimum, the surface, then the details."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np
from msgspec.structs import replace as replace_part

from logreg_gui.analysis.cache import Cache, Job
from logreg_gui.analysis.dataset import build_dataset
from logreg_gui.analysis.details import details
from logreg_gui.analysis.fit import Fit, needs_all_levels, plan
from logreg_gui.analysis.quality import accuracy
from logreg_gui.analysis.race import Race
from logreg_gui.analysis.results import CARRIED, Request, Results
from logreg_gui.analysis.surveyor import Surveyor
from logreg_gui.engine.checkpoint import compute_clock
from logreg_gui.engine.optimum import Optimum, find_optimum
from logreg_gui.limits import InputError
from logreg_gui.scene.edits import meaning
from logreg_gui.scene.scene import Scene

FIRST_SLICE = 0.004  # seconds for the solvers before anything is shown
LATER_SLICE = 0.03
SLOW_OPTIMUM = 0.03


class Analyst:
    """Keeps each result until the part of the Scene that it depends on changes. One thread uses it at a time."""

    def __init__(self) -> None:
        self._cache = Cache()
        self._optimum_is_slow = False
        self._latest: Results | None = None
        self._surveyor = Surveyor()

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

        def latest() -> Results:
            return results

        while not results.settled:
            if not scene.start.held:
                race.advance(seconds, scene.selected)
            yield (results := replace(results, runs=race.runs, whole=False))
            if request.gesture and seconds == FIRST_SLICE and self._optimum_is_slow and "optimum" in results.behind:
                yield (results := self._without_optimum(results, fit))
                seconds = LATER_SLICE
                continue
            optimum = cache.get("optimum", fit, partial(self._optimum, fit))
            if optimum.certain and any(run.disproves(optimum) for run in results.runs):
                optimum = replace(optimum, certain=False)
            settled, wanted = scene.start.held or all(run.ending for run in results.runs), {"optimum"}
            if results.run.ending or settled:
                results = replace(results, accuracy=accuracy(fit, results.run.weights[-1], scene.view.threshold))
            yield (results := _fresh(results, "optimum", optimum))
            if "surface" in scene.look.panels or request.tab == "step":
                wanted.add("landscape")
                landscape = self._surveyor.landscape(results, fit, not optimum.separation, settled)
                yield (results := _fresh(results, "landscape", landscape))
            for name, key, steps in details(latest, base, cache):
                job = cache.get(f"job {name}", key, partial(Job, steps))
                job.advance(seconds)
                wanted.add(name)
                settled &= job.done
                if job.value is not None:
                    yield (results := _fresh(results, name, job.value))
            unwanted: dict[str, Any] = dict.fromkeys(set(CARRIED) - wanted)
            yield (results := replace(results, **unwanted, behind=results.behind & wanted, whole=True, settled=settled))
            seconds = LATER_SLICE

    def _optimum(self, fit: Fit) -> Optimum:
        began, self._optimum_is_slow = compute_clock(), True  # in case it is cancelled
        optimum = find_optimum(fit.problem)
        self._optimum_is_slow = compute_clock() - began > SLOW_OPTIMUM
        return optimum

    def _without_optimum(self, results: Results, fit: Fit) -> Results:
        """While the mouse moves, let the surface follow on its frozen plane. The star returns when it rests."""
        if old := results.landscape:
            new = self._surveyor.landscape(results, fit, has_optimum=False, complete=False)
            results = _fresh(results, "landscape", replace(new, caption=old.caption))
        return replace(results, whole=True)

    def _fit(self, scene: Scene) -> tuple[Fit, Fit]:
        """Return the fit without its penalty, and with it."""
        data, model, cache = scene.data, scene.model, self._cache
        all_levels = needs_all_levels(model)
        rows = (data.table, data.target, data.inputs, model.holdout, scene.seed, all_levels)
        dataset = cache.get("dataset", rows, lambda: build_dataset(data, model.holdout, scene.seed, all_levels))
        shape = replace_part(model, penalty="none", strength=0.0, l1_ratio=0.0)
        base = cache.get("base", (dataset, shape), lambda: Fit.unpenalised(dataset, model))
        return base, cache.get(
            "fit", (base, model.lam, model.l1_share), lambda: base.penalised(model.lam, model.l1_share)
        )

    def _carried(self, request: Request, fit: Fit) -> Results:
        """Start from the last results, where they still make sense, so that no view goes blank meanwhile."""
        last = self._latest
        if last is None or last.fit is None or _kind(last.scene, last.fit) != _kind(request.scene, fit):
            self._surveyor = Surveyor()
            return Results(request, fit=fit, behind=frozenset(CARRIED))
        kept = {name: getattr(last, name) for name in CARRIED}
        if not np.array_equal(last.fit.dataset.train.ids, fit.dataset.train.ids):  # these two hold a value for each row
            kept |= {"pulls": None, "svm": None}
        return Results(request, fit=fit, behind=frozenset(CARRIED), **kept)


def fitted(request: Request) -> Results:
    results = Analyst().finish(request)
    if results.trouble:
        raise results.trouble
    return results


def _kind(scene: Scene, fit: Fit) -> object:
    return meaning(scene), scene.axes, len(scene.solvers), fit.weight_names, fit.dataset.classes


def _fresh(results: Results, name: str, value: object) -> Results:
    return replace(results, **{name: value}, behind=results.behind - {name})  # type: ignore[arg-type]

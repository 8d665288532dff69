"""Decides when the loss surface gets a new plane, a new frame or new heights."""

from logreg_gui.analysis.fit import Fit
from logreg_gui.analysis.landscape import Landscape, Terrain, choose_frame, choose_plane, describe, trail
from logreg_gui.analysis.results import Results
from logreg_gui.engine.plane import Frame


class Surveyor:
    """The plane is frozen during a gesture, and refitted on release without flipping."""

    def __init__(self) -> None:
        self._terrain: Terrain | None = None
        self._ground: object = None
        self._paths: object = None

    def landscape(self, results: Results, fit: Fit, has_optimum: bool, complete: bool) -> Landscape:
        request, scene, runs = results.request, results.scene, results.runs
        ground = (
            fit,
            "optimum" in results.behind,
            scene.view.plane,
            scene.view.apart,
            request.surface_aspect,
            scene.look.surface_frame,
        )
        # While runs stream in, the plane is refitted each time they have grown fourfold.
        growth = [(len(run.objective).bit_length() // 2, run.ending) for run in runs]
        paths = (scene.solvers, runs[0].weights[0].tobytes(), growth, complete and results.best_weights.tobytes())
        terrain = self._terrain
        if terrain is None or ground != self._ground or (paths != self._paths and not request.gesture):
            terrain = self._terrain = self._survey(results, fit, hurry=request.gesture or not complete)
            self._ground, self._paths = ground, None if request.gesture else paths
        star = terrain.plane.project(results.best_weights) if has_optimum else None
        trails = tuple(trail(terrain, run) for run in runs)
        return Landscape(terrain, trails, star, *describe(fit, terrain.plane, runs, has_optimum))

    def _survey(self, results: Results, fit: Fit, hurry: bool) -> Terrain:
        request, scene, anchor, old = results.request, results.scene, results.best_weights, self._terrain
        frozen = old if request.gesture else None
        apart = scene.view.apart and not fit.problem.penalty.absent
        if frozen:
            plane = frozen.plane.through(anchor)
        else:
            plane = choose_plane(fit, scene.view.plane, anchor, results.runs, old.plane if old else None)
        if scene.look.surface_frame:
            frame = Frame(*scene.look.surface_frame).widened(request.surface_aspect)
        else:
            frame = choose_frame(plane, anchor, results.runs, apart, request.surface_aspect)
            # The frame holds still too, for as long as it shows the optimum at a useful size.
            if frozen and frozen.frame.holds(*plane.project(anchor)) and frame.width > frozen.frame.width / 4:
                frame = frozen.frame
        return Terrain.survey(fit.problem, plane, frame, anchor, apart, hurry)

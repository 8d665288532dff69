"""Classic experiments on solvers, each an edit of the Scene. A table of the user's own stays, where it can serve."""

from collections.abc import Callable

from msgspec.structs import replace

from logreg_gui.data.generators import WITH_KAPPA
from logreg_gui.scene.paths import changed
from logreg_gui.scene.scene import ModelSpec, Sample, Scene, SolverSpec, Start
from logreg_gui.scene.sources import with_sample
from logreg_gui.scene.variables import sweeping
from logreg_gui.scene.view import Panel, Swept

HELD_OUT = 0.3


def with_holdout(scene: Scene) -> Scene:
    return changed(scene, "model.holdout", scene.model.holdout or HELD_OUT)


def _racing(scene: Scene, *solvers: SolverSpec, beside: Panel = "surface") -> Scene:
    """The tab holds the result, so it shares the window with only one plot."""
    scene = changed(scene, "look.panels", (beside, "tabs"))
    view = replace(scene.view, curve="gap", clock="iteration", log_curve=None, log_clock=False, theory=False)
    return replace(scene, solvers=solvers, selected=0, start=Start(), view=view)


def _plotting(scene: Scene, **view: object) -> Scene:
    return replace(scene, view=replace(scene.view, **view), look=replace(scene.look, tab="convergence"))


def _on_sample(scene: Scene, sample: Sample, model: ModelSpec) -> Scene:
    """Only a sample makes way for the one that shows the effect best."""
    return replace(with_sample(scene, sample), model=model) if scene.data.sample else scene


def _safe_descent(limit: int | None = None) -> SolverSpec:
    return SolverSpec("gd", {"stepping": "safe"}, max_iter=limit)


def stability(scene: Scene) -> Scene:
    return sweeping(_racing(scene, _safe_descent()), Swept("step", count=40))


def momentum_map(scene: Scene) -> Scene:
    return sweeping(_racing(scene, SolverSpec("momentum")), Swept("step"), Swept("beta"))


def conditioning(scene: Scene) -> Scene:
    valley = replace(with_sample(scene, Sample(WITH_KAPPA, 160)), model=ModelSpec(penalty="none"))
    tuned = SolverSpec("momentum", {"stepping": "tuned"}, label="Momentum, tuned to κ")
    solvers = _safe_descent(50_000), tuned, SolverSpec("newton")
    return sweeping(_racing(valley, *solvers), Swept("kappa", 2, 1000, 10))


def orders(scene: Scene) -> Scene:
    return _plotting(_racing(scene, _safe_descent(), SolverSpec("newton")), curve="distance", theory=True)


def noise_floor(scene: Scene) -> Scene:
    scene = _on_sample(scene, Sample("blobs", 128, 0.5), ModelSpec())
    settings = {"stepping": "fixed", "step": 0.5, "batch": 4, "repeats": 10}
    solvers = (SolverSpec(name, dict(settings), max_iter=800) for name in ("sgd", "saga"))  # type: ignore[arg-type]
    return sweeping(_racing(scene, *solvers), Swept("batch", 2, 64, 6), outcome="floor")


def best_rho(scene: Scene) -> Scene:
    scene = scene if scene.model.l1_share else changed(scene, "model.penalty", "l1")
    return sweeping(_racing(scene, SolverSpec("admm", {"balancing": "fixed"}, max_iter=500)), Swept("rho", 0.03, 300))


def early_stopping(scene: Scene) -> Scene:
    flexible = ModelSpec("poly", {"degree": 7}, penalty="none", holdout=0.5)
    scene = with_holdout(_on_sample(scene, Sample("moons", 60, 0.3), flexible))
    return _plotting(_racing(scene, _safe_descent(5_000), beside="boundary"), curve="heldout", log_clock=True)


def margin(scene: Scene) -> Scene:
    scene = changed(_on_sample(scene, Sample("separable", 20, 0.6), ModelSpec()), "model.penalty", "none")
    return _plotting(_racing(scene, _safe_descent(), beside="boundary"), curve="angle", log_clock=True)


EXPERIMENTS: dict[str, Callable[[Scene], Scene]] = {
    "The longest stable step": stability,
    "Momentum's η and β": momentum_map,
    "Iterations against κ": conditioning,
    "Linear and quadratic convergence": orders,
    "SGD's noise floor, beside SAGA": noise_floor,
    "ADMM's best ρ": best_rho,
    "Early stopping": early_stopping,
    "The drift to the maximum margin": margin,
}

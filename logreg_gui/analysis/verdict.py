"""How a fit ended, in a teacher's words, with the remedy."""

from collections.abc import Callable
from dataclasses import dataclass
from dataclasses import replace as replace_fields

import numpy as np
from msgspec.structs import replace

from logreg_gui.analysis.dataset import NothingToFitError
from logreg_gui.analysis.derived import ACCURACY
from logreg_gui.analysis.inference import UNCERTAIN
from logreg_gui.analysis.model import Model
from logreg_gui.analysis.results import Results
from logreg_gui.analysis.solving import plan
from logreg_gui.engine.driver import Ending, Outcome, Run
from logreg_gui.engine.optimum import Optimum
from logreg_gui.limits import MAX_ITERATIONS, counted
from logreg_gui.scene.edits import start_at
from logreg_gui.scene.paths import changed
from logreg_gui.scene.race import with_solver
from logreg_gui.scene.scene import Scene, Start

MOST_NAMED = 6


@dataclass(frozen=True)
class Remedy:
    label: str
    edit: Callable[[Scene], Scene]


@dataclass(frozen=True)
class Verdict:
    text: str
    remedy: Remedy | None = None
    alternative: Remedy | None = None
    without_solver: str | None = None  # what is left to say where solvers are not the subject; by default, all
    figures: str = ""  # the end of the text, where that is only the objective and the accuracy


def setting(label: str, path: str, value: object) -> Remedy:
    return Remedy(label, lambda scene: changed(scene, path, value))


def solver_change(label: str, **fields: object) -> Remedy:
    return Remedy(label, lambda scene: changed(scene, f"solvers.{scene.selected}", replace(scene.solver, **fields)))


ADD_L2 = Remedy("Add L2", lambda s: replace(s, model=replace(s.model, penalty="l2", strength=s.model.strength or 1.0)))
USE_FIRTH = setting("Use Firth", "model.penalty", "firth")
STANDARDIZE = setting("Standardize", "model.standardize", True)
USE_NEWTON = Remedy("Use Newton", lambda scene: with_solver(scene, "newton"))


def readable(value: float) -> str:
    return f"{value:,.0f}" if 1e3 <= value < 1e9 else f"{value:.4g}"


def collinearity(model: Model, optimum: Optimum) -> str | None:
    if optimum.span is None or not optimum.rank_deficient:
        return None
    names = [model.features.names[j] for j in optimum.span.collinear_terms]
    listed = ", ".join(names[:MOST_NAMED]) + (f" and {len(names) - MOST_NAMED} more" if len(names) > MOST_NAMED else "")
    cause = f"The term {listed} never varies" if len(names) == 1 else f"The terms {listed} are collinear"
    return f"{cause}, so many weights fit equally well."


def failure(name: str, run: Run) -> str | None:
    if run.fault is None:
        return None
    cause = run.fault.message.removesuffix(".")
    if run.ending is Ending.NOT_RUN:
        return f"{name} has not run: {cause}."
    return f"{name} failed at line {run.fault.line}: {cause}." if run.fault.line else f"{name} failed: {cause}."


def verdict(results: Results, iteration: int | None = None) -> Verdict:
    """Describe how the selected run ended or, given an earlier iteration, that iterate."""
    scene, model, optimum = results.scene, results.model, results.optimum
    if isinstance(results.trouble, NothingToFitError):
        return Verdict(results.trouble.invitation)
    if model is None and scene.model.penalty == "firth" and not scene.suits_firth:
        return Verdict(str(results.trouble), replace_fields(ADD_L2, label="Use L2"))
    if model is None:
        simpler = (
            setting("Use linear features", "model.features", "linear") if scene.model.features != "linear" else None
        )
        return Verdict(str(results.trouble), simpler)
    run, solver = results.run, results.names[scene.selected]
    if failed := failure(solver, run):
        return Verdict(failed, None if scene.solver.code else USE_NEWTON)
    if iteration is not None and iteration < run.iterations:
        return _on_the_way(scene, solver, run, iteration, optimum)
    figures, accuracy = f"Objective {readable(run.objective[-1])}", results.get(ACCURACY)
    figures += "." if accuracy is None else f", accuracy {accuracy:.1%}."
    if scene.start.by_hand:
        best = f" The best possible is {readable(optimum.objective)}." if optimum and not optimum.separation else ""
        return Verdict(
            f"Your fit: {figures.lower()}{best}",
            setting(f"Let {solver} continue", "start.by_hand", False),
            without_solver=best.strip(),
        )
    outcome = results.outcome(run)
    if outcome is None or optimum is None:
        return Verdict(
            f"{solver} is at iteration {run.iterations:,}…" if not run.ending else "Checking the optimum…",
            without_solver="",
        )
    steps = counted(run.iterations, "iteration")
    if outcome is Outcome.SEPARATED:
        return Verdict(_separated(optimum), ADD_L2, USE_FIRTH if scene.suits_firth else None)
    if outcome is Outcome.CONVERGED:
        return _converged(results, model, optimum, f"{solver} converged in {steps}.", figures)
    if outcome is Outcome.DIVERGED:
        return Verdict(
            f"{solver} diverged after {steps}: its steps overshoot.", _calmer(model, run) or _otherwise(scene)
        )
    unscaled = model.problem.scaling is not None
    if not optimum.certain:
        remedy = ADD_L2 if model.problem.penalty.absent else None
        return Verdict(f"{solver} stopped after {steps}. {UNCERTAIN}", STANDARDIZE if unscaled else remedy)
    gap = f"{run.objective[-1] - optimum.objective:.2g} above the optimum"
    if model.problem.penalty.firth and run.gradient_norm[-1] * model.problem.cases < 1e-4:
        lowest = Remedy("Start at the lowest", lambda scene: start_at(scene, optimum.weights))
        return Verdict(f"{solver} found a local minimum, {gap}: Firth's objective is not convex.", lowest)
    if (code := scene.solver.code) and model.problem.penalty.has_l1 and not code.mentions("prox"):
        return Verdict(f"{solver} ended {gap}: f.gradient leaves out the L1 term, which needs f.prox(w, step).")
    if outcome is Outcome.MAX_ITER and _bounces(run, optimum) and (calmer := _calmer(model, run)):
        return Verdict(f"{solver} still bounces around after {steps}, {gap}: its steps are too long to settle.", calmer)
    if outcome is Outcome.MAX_ITER:
        longer = min(10 * run.iterations, MAX_ITERATIONS)
        can_run = replace(scene.solver, max_iter=longer)
        more = plan(can_run).limit(model.problem.size) > run.iterations
        remedy = solver_change("Run longer", max_iter=longer) if more else _otherwise(scene)
        return Verdict(f"{solver} reached its limit of {steps}, {gap}.", STANDARDIZE if unscaled else remedy)
    if run.ending is Ending.RULE:
        tighter = solver_change("Tighten the rule", tolerance=run.plan.threshold / 1000)
        return Verdict(f"{solver} was stopped by your rule after {steps}, {gap}.", tighter)
    if scene.solver.code:
        return Verdict(f"{solver} returned after {steps}, {gap}.")
    remedy = ADD_L2 if scene.solver.name == "newton" else USE_NEWTON
    text = f"{solver} stalled after {steps}, {gap}: no step that it tries helps."
    return Verdict(text, STANDARDIZE if unscaled else remedy)


def _converged(results: Results, model: Model, optimum: Optimum, said: str, figures: str) -> Verdict:
    if collinear := collinearity(model, optimum):
        return Verdict(f"{said} {collinear}", ADD_L2, without_solver=collinear)
    penalty = model.problem.penalty
    if penalty.has_l1 and not (optimum.weights * penalty.l1).any():
        # The first weight enters where λ falls to the largest slope of the likelihood.
        slopes = np.abs(model.problem.at(optimum.weights).gradient)[penalty.l1 > 0]
        lower = float(f"{slopes.max() / results.scene.model.l1_share / 4:.2g}")
        return Verdict("L1 has set every weight to zero.", setting("Lower λ", "model.strength", lower))
    return Verdict(f"{said} {figures}", without_solver="", figures=figures)


def _separated(optimum: Optimum) -> str:
    how = "separate the classes" if optimum.separation == "complete" else "separate some of the points perfectly"
    return f"These features {how}, so the weights grow without end."


def _on_the_way(scene: Scene, solver: str, run: Run, iteration: int, optimum: Optimum | None) -> Verdict:
    objective = run.objective[iteration]
    said = f"{solver} at iteration {iteration:,}: objective {readable(objective)}"
    if optimum and optimum.separation:
        return Verdict(f"{said}. {_separated(optimum)}", ADD_L2, USE_FIRTH if scene.suits_firth else None)
    if optimum and optimum.certain:
        return Verdict(f"{said}, {max(objective - optimum.objective, 0):.2g} above the optimum.")
    return Verdict(f"{said}.")


def _bounces(run: Run, optimum: Optimum) -> bool:
    """Whether the objective goes up and down, and has stopped closing in."""
    gaps, quarter = run.objective - optimum.objective, max(run.iterations // 4, 1)
    rose = (np.diff(gaps[-max(quarter, 10) :]) > 1e-9 * optimum.objective).any()
    return bool(rose and gaps[-quarter:].mean() > 0.5 * gaps[-2 * quarter : -quarter].mean())


def _calmer(model: Model, run: Run) -> Remedy | None:
    calmer = run.plan.solver.calmer(model.problem, run.plan.settings)
    if calmer is None:
        return None

    def edit(scene: Scene) -> Scene:
        return changed(scene, f"solvers.{scene.selected}.settings", {**scene.solver.settings, **calmer.settings})

    return Remedy(calmer.label, edit)


def _otherwise(scene: Scene) -> Remedy | None:
    if scene.start.kind != "zero":
        return setting("Start from zero", "start", Start())
    return None if scene.solver.code else USE_NEWTON

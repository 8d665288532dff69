"""What sets two Scenes apart, in a few words for each."""

from logreg_gui.data.generators import WITH_KAPPA
from logreg_gui.engine.features import FEATURE_MAPS
from logreg_gui.engine.links import LINKS
from logreg_gui.engine.setting import resolved
from logreg_gui.scene.race import run_names
from logreg_gui.scene.scene import MULTICLASS, PENALTIES, Scene

MOST_NAMED = 3
Traits = dict[str, str]  # by subject; a subject that does not apply is left out


def differences(first: Scene, second: Scene) -> tuple[str, str]:
    """Return a label for each, such as "λ = 0.01" and "λ = 10". Both are empty if their fits are the same."""
    traits = [_data(first, second) | _model(first), _data(second, first) | _model(second)]
    if _plain_solver(first) != _plain_solver(second):
        for own, name in zip(traits, run_names([first.solver, second.solver])):
            own["solver"] = name
    if first.start != second.start:
        for own, scene, age in zip(traits, (first, second), ("earlier", "new")):
            kind = scene.start.kind if first.start.kind != second.start.kind else age
            own["start"] = "by hand" if scene.start.by_hand else f"{kind} start"
    return _label(*traits), _label(*traits[::-1])


def _label(own: Traits, other: Traits) -> str:
    parts = [text for subject, text in own.items() if other.get(subject) != text]
    return ", ".join(parts if len(parts) <= MOST_NAMED else [*parts[:MOST_NAMED], "…"])


def _plain_solver(scene: Scene) -> object:
    spec = scene.solver
    return spec.name, spec.settings, spec.rule, spec.tolerance, spec.max_iter, spec.code and spec.code.text


def _data(scene: Scene, other: Scene) -> Traits:
    data = scene.data
    if data.title != other.data.title:
        return {"title": data.title or "untitled data"}
    traits = {"rows": f"{len(data.table) - len(data.left_out):,} points", "target": f"target {data.target}"}
    if data.sample:
        traits["noise"] = f"noise {data.sample.noise:g}"
        if data.sample.name == WITH_KAPPA:
            traits["kappa"] = f"κ = {data.sample.kappa:g}"
    terms, others = _terms(scene), _terms(other)
    if set(terms) != set(others):
        extra = [term for term in terms if term not in others]
        lacking = [term for term in others if term not in terms]
        named = extra or lacking
        listed = ", ".join(named) if len(named) <= MOST_NAMED else f"{len(named):,} terms"
        traits["terms"] = f"{'with' if extra else 'without'} {listed}"
    return traits | {"seed": f"seed {scene.seed}"}


def _terms(scene: Scene) -> list[str]:
    return [" × ".join(factor.name for factor in term) for term in scene.data.terms] or list(scene.data.inputs)


def _model(scene: Scene) -> Traits:
    model, features = scene.model, FEATURE_MAPS[scene.model.features]
    traits = {"features": features.label}
    values = resolved(features.settings, model.settings)
    traits |= {each.name: f"{each.label} {values[each.name]:g}" for each in features.settings}
    traits["penalty"] = PENALTIES[model.penalty]
    if model.has_strength:
        traits["strength"] = f"λ = {model.strength:g}"
    if model.penalty == "elasticnet":
        traits["share"] = f"L1 share {model.l1_ratio:g}"
    if scene.positive is None:
        traits["kind"] = MULTICLASS[model.multiclass]
    else:
        traits["kind"] = LINKS[model.link].label
        traits["threshold"] = f"threshold {scene.view.threshold:g}"
    return traits | {
        "standardize": "standardized" if model.standardize else "not standardized",
        "intercept": "with intercept" if model.intercept else "no intercept",
        "balanced": "balanced" if model.balanced else "not balanced",
        "holdout": f"{100 * model.holdout:g}% held out",
    }

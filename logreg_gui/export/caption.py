"""The settings behind a figure, in a few sentences."""

from logreg_gui.analysis.results import Results
from logreg_gui.engine.features import FEATURE_MAPS
from logreg_gui.engine.links import LINKS
from logreg_gui.engine.setting import resolved
from logreg_gui.limits import counted
from logreg_gui.scene.originals import describe_edits
from logreg_gui.scene.race import described_run
from logreg_gui.scene.scene import MULTICLASS, PENALTIES, Scene

MOST_NAMED = 6


def settings_caption(results: Results, iteration: int | None) -> str:
    """`iteration` is the selected run's on show, or None if the fit is hidden. Nothing here tells the fit."""
    scene = results.scene
    return " ".join(f"{', '.join(parts)}." for parts in (_data(results), _model(scene), _solvers(results, iteration)))


def _data(results: Results) -> list[str]:
    scene, data = results.scene, results.scene.data
    rows = len(data.table) - (results.model.dataset.dropped if results.model and not data.grouping else 0)
    parts = [f"{data.title or 'Data'}: {counted(rows, 'row')}"]
    if results.model and data.counts:
        dataset = results.model.dataset
        parts = [
            f"{data.title or 'Data'}: {counted(int(sum(c.total for c in (dataset.train, dataset.test) if c)), 'case')}"
        ]
    if data.sample:
        parts.append(f"noise {data.sample.noise:g}")
    if edits := describe_edits(data):
        parts.append(edits)
    if scene.model.holdout:
        parts.append(f"{100 * scene.model.holdout:g}% held out")
    if data.sample or scene.model.holdout or scene.model.features in ("rbf", "fourier"):
        parts.append(f"seed {scene.seed}")
    return parts


def _model(scene: Scene) -> list[str]:
    data, model, features = scene.data, scene.model, FEATURE_MAPS[scene.model.features]
    terms = [" × ".join(factor.name for factor in term) for term in data.terms] if model.features == "linear" else []
    names = terms or data.inputs
    inputs = " + ".join(names) if len(names) <= MOST_NAMED else counted(len(names), "term" if terms else "input")
    if scene.positive is None:
        parts = [f"{MULTICLASS[model.multiclass]} model of {data.target} on {inputs}"]
    else:
        parts = [f"{LINKS[model.link].label} model of {data.target} = {scene.positive} on {inputs}"]
    if model.features != "linear":
        values = resolved(features.settings, model.settings)
        own = ", ".join(f"{each.label.lower()} {values[each.name]:g}" for each in features.settings)
        parts.append(f"{features.label} features ({own})")
    parts.append("standardized" if model.standardize else "not standardized")
    if not model.intercept:
        parts.append("no intercept")
    if model.balanced:
        parts.append("classes balanced")
    parts.append("no penalty" if model.penalty == "none" else f"{PENALTIES[model.penalty]} penalty")
    if model.has_strength:
        parts.append(f"λ = {model.strength:g}")
    if model.penalty == "elasticnet":
        parts.append(f"L1 share {model.l1_ratio:g}")
    if scene.positive is not None and scene.view.threshold != 0.5:
        parts.append(f"threshold {scene.view.threshold:g}")
    return parts


def _solvers(results: Results, iteration: int | None) -> list[str]:
    scene = results.scene
    if scene.start.by_hand:
        return ["Fitted by hand"]
    parts = ["; ".join(map(described_run, scene.solvers))]
    if scene.start.kind != "zero":
        parts.append(f"from a {scene.start.kind} start")
    if iteration is not None and iteration < results.run.iterations:
        parts.append(f"at iteration {iteration:,} of {results.run.iterations:,}")
    return parts

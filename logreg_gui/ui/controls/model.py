"""The Features, Regularization, Model and Compare sections."""

from collections.abc import Callable
from functools import partial
from typing import Any

from logreg_gui.analysis.model import choose_likelihood
from logreg_gui.analysis.rivals import laplace_obstacle
from logreg_gui.engine.features import FEATURE_MAPS, FEATURE_SETTINGS
from logreg_gui.engine.links import LINKS
from logreg_gui.engine.setting import Setting
from logreg_gui.engine.terms import Terms
from logreg_gui.limits import counted
from logreg_gui.scene.paths import changed
from logreg_gui.scene.scene import MAX_STRENGTH, MULTICLASS, PENALTIES, Scene
from logreg_gui.scene.terms import spelled
from logreg_gui.ui.controls.fields import Binding, Choice, Field, Number, Range, Switch, setting_field
from logreg_gui.ui.controls.section import Folded, Note, Section
from logreg_gui.ui.state.session import Session
from logreg_gui.ui.state.view_state import ViewState
from logreg_gui.ui.widgets.basic import Button, label, shortened

STRENGTHS = Range(1e-4, 1e4, log=True, typed=(0, MAX_STRENGTH))
BAYES = {"off": "Off", "plugin": "Plug-in map", "montecarlo": "Monte Carlo map", "moderated": "Moderated map"}
NAIVE_BAYES = {"off": "Off", "separate": "Own variances", "shared": "Shared variances"}


def feature_fields(session: Session, name: str = "Kind") -> list[Field]:
    tip = "The model is linear in these terms. Richer terms let the boundary curve."

    def kinds(scene: Scene) -> dict[str, str]:
        labels = {key: kind.label for key, kind in FEATURE_MAPS.items()}
        return labels | {"linear": Terms.label} if scene.data.terms else labels

    def applies(setting: Setting, scene: Scene) -> bool:
        return setting in FEATURE_MAPS[scene.model.features].settings

    settings = (
        setting_field(session, each, "model.settings", partial(applies, each)) for each in FEATURE_SETTINGS.values()
    )
    return [Choice(session, name, tip, "model.features", kinds), *settings]


def term_switches(session: Session) -> list[Field]:
    tip = "Give every term mean 0 and spread 1. This changes what a penalty does, and how fast gradient descent is."
    return [
        Switch(session, "Standardize", tip, "model.standardize"),
        Switch(session, "Intercept", "A constant term, which is never penalised.", "model.intercept"),
    ]


def _penalty_options(scene: Scene) -> dict[str, str]:
    offers_firth = scene.suits_firth or scene.model.penalty == "firth"
    return {kind: name for kind, name in PENALTIES.items() if offers_firth or kind != "firth"}


def penalty_fields(session: Session) -> list[Field]:
    tip = "L2 shrinks all weights. L1 sets some to exactly zero. Firth's keeps them finite, with tests and no λ."
    return [
        Choice(session, "Penalty", tip, "model.penalty", _penalty_options),
        Number(
            session,
            "λ",
            "The penalty's strength: scikit-learn's 1/C.",
            "model.strength",
            STRENGTHS,
            lambda s: s.model.has_strength,
        ),
        Number(
            session,
            "L1 share",
            "0 is pure L2, and 1 pure L1.",
            "model.l1_ratio",
            Range(0, 1),
            lambda s: s.model.penalty == "elasticnet",
        ),
    ]


class FeatureSection(Section):
    def __init__(self, session: Session) -> None:
        self._count = label(kind="muted")
        super().__init__(session, "Features", self._count)
        for field in feature_fields(session):
            self.add(field)
        self.add(*term_switches(session))
        session.redrawn.connect(self._count_weights)

    def _count_weights(self, state: ViewState) -> None:
        model = state.results and state.results.model
        self._count.setText(counted(model.problem.size, "weight") if model else "")


def penalty_section(session: Session) -> Section:
    section = Section(session, "Regularization")
    for field in penalty_fields(session):
        section.add(field)
    return section


def two_classes(scene: Scene) -> bool:
    return scene.positive is not None


def _class_options(scene: Scene) -> dict[str, str]:
    return {name: name for name in scene.active_classes}


def holdout_field(session: Session) -> Field:
    tip = "The share of points kept back for testing, drawn hollow."
    return Number(session, "Hold out", tip, "model.holdout", Range(0, 0.5))


def _terms_in_words(scene: Scene) -> str:
    terms = scene.data.terms
    if not terms:
        return "Powers, logarithms and interactions"
    if scene.model.features != "linear":
        return f"{FEATURE_MAPS[scene.model.features].label} features replace your terms."
    return shortened(" + ".join(map(spelled, terms)), 90)


def model_fields(session: Session) -> list[Any]:
    def many(scene: Scene) -> bool:
        return not two_classes(scene)

    def family(name: str) -> Any:
        return lambda scene: many(scene) and scene.model.multiclass == name

    positive = Binding(lambda s: s.positive, lambda s, name: changed(s, "model.positive", name))
    pivot = Binding(
        lambda s: s.model.pivot if s.model.pivot in s.active_classes else s.active_classes[0],
        lambda s, name: changed(s, "model.pivot", name),
    )
    links = {name: link.label for name, link in LINKS.items()}
    return [
        Choice(
            session,
            "Link",
            "The curve that turns the linear predictor into a probability.",
            "model.link",
            links,
            two_classes,
        ),
        Choice(
            session,
            "Positive",
            "The class whose probability is modelled. Swapping it flips the signs.",
            positive,
            _class_options,
            two_classes,
        ),
        Number(
            session,
            "Threshold",
            "Predict the positive class above this probability.",
            "view.threshold",
            Range(0.01, 0.99),
            two_classes,
        ),
        Choice(
            session,
            "Classes",
            "Softmax and pivot fit all classes jointly; one-vs-rest fits each apart.",
            "model.multiclass",
            MULTICLASS,
            many,
        ),
        Choice(
            session, "Pivot", "The class that the others are compared with.", pivot, _class_options, family("pivot")
        ),
        Switch(
            session,
            "Show each binary fit",
            "Also shows what no class, or several, claim.",
            "view.binary_boundaries",
            family("ovr"),
        ),
        Note(lambda scene: "Other links and the threshold need two classes." if many(scene) else ""),
        Switch(
            session,
            "Balance the classes",
            "Weights rare classes up. Probabilities then assume equal classes.",
            "model.balanced",
        ),
        holdout_field(session),
    ]


def model_section(session: Session, choose_columns: Callable[[], None]) -> Folded:
    def summary(scene: Scene) -> str:
        kind = scene.model.link if two_classes(scene) else MULTICLASS[scene.model.multiclass].lower()
        return f"{kind}, {len(_class_options(scene))} classes"

    def parts(session: Session) -> list[Any]:
        terms = Note(_terms_in_words, Button("Terms…", "Choose terms and reference levels", choose_columns))
        return [terms, *model_fields(session)]

    return Folded(session, "Model", summary, parts)


def _bayes_options(scene: Scene) -> dict[str, str]:
    can_moderate = choose_likelihood(scene.active_classes, scene.model).moderation is not None
    return {kind: name for kind, name in BAYES.items() if can_moderate or kind != "moderated"}


def _bayes_in_force(scene: Scene) -> str:
    return scene.view.bayes if scene.view.bayes in _bayes_options(scene) else "montecarlo"


def compare_fields(session: Session) -> list[Any]:
    def obstacle(scene: Scene) -> str:
        results = session.results
        if scene.view.bayes == "off" or not (results and results.model and results.optimum):
            return ""
        return laplace_obstacle(results.model, results.optimum) or ""

    why_not = Note(obstacle)
    session.redrawn.connect(why_not.show_state)
    return [
        Choice(
            session,
            "Laplace",
            "A Gaussian posterior about the optimum. λ is the prior's precision. "
            "The moderated map needs two classes, and the logit or probit link.",
            Binding(_bayes_in_force, lambda s, kind: changed(s, "view.bayes", kind), "bayes"),
            _bayes_options,
        ),
        why_not,
        Choice(
            session, "Naive Bayes", "Models each class's points, not the boundary.", "view.naive_bayes", NAIVE_BAYES
        ),
        Switch(
            session,
            "SVM",
            "The hinge loss on the same features. Its support vectors are ringed.",
            "view.svm",
            two_classes,
        ),
        Number(
            session,
            "SVM's λ",
            "Larger values widen the margin.",
            "view.svm_strength",
            Range(1e-3, 1e3, log=True),
            lambda s: s.view.svm and two_classes(s),
        ),
        Switch(
            session,
            "Least squares",
            "The linear probability model: the same features fitted to labels of 0 and 1, with no penalty.",
            "view.least_squares",
            two_classes,
        ),
        Note(lambda scene: "" if two_classes(scene) else "The SVM and least squares need two classes."),
        Switch(
            session,
            "Confidence band",
            "The 95% band around the curve of a fit without a penalty.",
            "view.band",
            lambda s: len(s.axes) == 1 and two_classes(s),
        ),
        Switch(session, "Size points by their pull", "Every point pulls on the fit, with force |y − p|.", "view.pull"),
    ]


def compare_section(session: Session) -> Folded:
    def summary(scene: Scene) -> str:
        view = scene.view
        shown = {"Laplace": view.bayes != "off", "naive Bayes": view.naive_bayes != "off", "SVM": view.svm}
        shown["least squares"] = view.least_squares
        return ", ".join(name for name, on in shown.items() if on) or "Bayes, SVM"

    return Folded(session, "Compare", summary, compare_fields)

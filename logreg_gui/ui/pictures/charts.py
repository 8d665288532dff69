"""The charts of the statistics tabs."""

import numpy as np

from logreg_gui.analysis.derived import PATH, QUALITY
from logreg_gui.engine.arrays import Matrix
from logreg_gui.engine.plane import Frame
from logreg_gui.scene.race import run_colours
from logreg_gui.scene.scene import SolverSpec
from logreg_gui.ui.pictures.points import class_symbol
from logreg_gui.ui.pictures.waiting import waiting
from logreg_gui.ui.plotting.marks import DASHED, DOTTED, Area, Lines, Mark, Markers, Rule, Symbol, line
from logreg_gui.ui.plotting.picture import Axis, Key, Picture, message
from logreg_gui.ui.plotting.ticks import log_axis
from logreg_gui.ui.state.view_state import ViewState
from logreg_gui.ui.theme import racing

RATES = Frame(-0.03, 1.03, -0.04, 1.04)
MOST_PATHS = 60


def path_picture(state: ViewState, width: float, height: float) -> Picture:
    if state.model is None or (path := state.shown.get(PATH)) is None:
        return waiting(state, "The λ path")
    theme, spec, x = state.theme, state.scene.model, np.log10(path.strengths)
    sizes = np.abs(path.weights)  # name the weights that lead over most of the path
    order = np.argsort(-(sizes / (sizes.max(axis=1, keepdims=True) + 1e-300)).sum(axis=0))
    weights = path.weights[:, order[:MOST_PATHS]]
    bottom, top = Frame.around(x, np.append(weights, 0), 0.06)[2:]
    frame = Frame(x[-1] - 0.1, x[0] + 0.1, bottom, top)
    colours = [theme.classes[k] if k < 6 else theme.muted for k in range(weights.shape[1])]
    marks: list[Mark] = [
        Lines(
            np.column_stack([x[: len(column)], column]),
            colour,
            1.7 if colour != theme.muted else 1,
            1 if colour != theme.muted else 0.4,
            name=path.names[j],
        )
        for column, colour, j in zip(weights.T[::-1], colours[::-1], order[:MOST_PATHS][::-1])
    ]
    keys = [Key(path.names[j], colour) for j, colour in zip(order[: 6 if height > theme.px(170) else 2], colours)]
    marks += _lambda_line(state, frame)
    kind = "" if spec.has_strength else "If there were an L2 penalty. "
    return Picture(frame, (log_axis("λ", *frame[:2], grid=False), Axis("weight")), marks, (), keys, caption=kind)


def validation_picture(state: ViewState, width: float, height: float) -> Picture:
    theme = state.theme
    if state.model is None or (path := state.shown.get(PATH)) is None:
        return Picture()
    if path.loss is None or path.loss_error is None or path.best is None:
        working = f"Cross-validating… {path.progress:.0%}"
        return message(working if path.progress < 1 else "Cross-validation needs two points of each class.", theme)
    x, low = np.log10(path.strengths), float(path.loss.min())
    high = max(min(float(path.loss.max()), 1.6 * float(path.loss[0])), low * 1.01)
    frame = Frame(x[-1] - 0.1, x[0] + 0.1, low - 0.2 * (high - low), high + 0.1 * (high - low))
    band = np.column_stack(
        [np.append(x, x[::-1]), np.append(path.loss - path.loss_error, (path.loss + path.loss_error)[::-1])]
    )
    marks: list[Mark] = [
        Area(band, theme.ink, 0.1),
        Lines(np.column_stack([x, path.loss]), theme.ink, 2),
        Markers(np.array([np.log10(path.best), low]), Symbol("star", 14, theme.star, theme.ink, 0.9)),
        *_lambda_line(state, frame),
    ]
    return Picture(frame, (log_axis("λ", *frame[:2], grid=False), Axis("CV loss")), marks)


def _lambda_line(state: ViewState, frame: Frame) -> list[Mark]:
    at = float(np.clip(np.log10(state.scene.model.lam or 1e-300), frame.left + 0.03, frame.right - 0.03))
    return [Rule(at, state.theme.warning, width=2, dash=())]


def roc_picture(state: ViewState, width: float, height: float) -> Picture:
    if state.model is None or (quality := state.shown.get(QUALITY)) is None:
        return waiting(state, "The ROC curve")
    theme = state.theme
    if quality.roc is None:
        return message("An ROC curve needs two classes, with points of both among those tested.", theme)
    false_rate, true_rate, area = quality.roc
    positive, curve = state.model.likelihood.outputs[0], np.column_stack([false_rate, true_rate])
    confusion = quality.scores["Logistic"][-1].confusion
    called = confusion[:, positive] / confusion.sum(axis=1)
    dot = Symbol("o", 10, theme.ink, theme.card)
    marks: list[Mark] = [
        Area(np.vstack([curve, (1, 0)]), theme.classes[0], 0.1),
        Lines(line((0, 0), (1, 1)), theme.muted, 1, dash=DASHED),
        Lines(curve, theme.classes[0], 2.2),
        Markers(called[[1 - positive, positive]], dot),
    ]
    keys = [
        Key(f"AUC {area:.3f}", theme.classes[0]),
        Key(f"threshold {state.scene.view.threshold:.2g}", "", symbol=dot),
    ]
    caption = f"Detecting {state.model.output_names[0]}, {_tested_on(state)}."
    return Picture(
        RATES, (Axis("false positive rate"), Axis("true positive rate")), marks, (), keys, (1, 0), caption=caption
    )


def calibration_picture(state: ViewState, width: float, height: float) -> Picture:
    if state.model is None or (quality := state.shown.get(QUALITY)) is None:
        return waiting(state, "The calibration curve")
    theme, (predicted, observed, counts) = state.theme, quality.calibration
    places = np.column_stack([predicted, observed])
    marks: list[Mark] = [Lines(line((0, 0), (1, 1)), theme.muted, 1, dash=DASHED), Lines(places, theme.classes[0], 2)]
    marks += (
        Markers(p, Symbol("o", round(6 + 9 * (n / counts.max()) ** 0.5), theme.classes[0], theme.card))
        for p, n in zip(places, counts)
    )
    subject = state.model.output_names[0] if state.model.binary else "likeliest class"
    sizes = f"{counts.min():,}" if counts.min() == counts.max() else f"{counts.min():,} to {counts.max():,}"
    caption = f"Bins of {sizes}, {_tested_on(state)}."
    axes = Axis(f"predicted P({subject})"), Axis("observed share")
    return Picture(_rates_showing(places), axes, marks, caption=caption)


def _rates_showing(places: Matrix) -> Frame:
    """All of 0 to 1, unless the places would crowd. Both axes have one range, and it changes in steps."""
    low, high = float(places.min()), float(places.max())
    if high - low > 0.3 or len(places) == 1:
        return RATES
    step = 10.0 ** np.floor(np.log10(max(high - low, 1e-6)))
    low, high = step * np.floor(low / step), step * np.ceil(high / step)
    pad = 0.04 * (high - low)
    return Frame(low - pad, high + pad, low - pad, high + pad)


def _tested_on(state: ViewState) -> str:
    return "on the held-out points" if state.model and state.model.dataset.test else "on the training points"


def margins_picture(state: ViewState, width: float, height: float) -> Picture:
    if state.model is None or (quality := state.shown.get(QUALITY)) is None:
        return waiting(state, "The plot of margins")
    theme, model = state.theme, state.model
    left, right = (
        float(np.clip(quality.margins.min() - 0.5, -30, -3)),
        float(np.clip(quality.margins.max() + 0.5, 3, 12)),
    )
    x = np.linspace(left, right, 150)
    marks: list[Mark] = [
        Lines(line((left, 1), (0, 1), (0, 0), (right, 0)), theme.muted, 1.6, dash=DOTTED),
        Lines(line((left, 1 - left), (1, 0), (right, 0)), theme.rival, 2),
        Lines(np.column_stack([x, np.logaddexp(0, -x)]), theme.ink, 2),
    ]
    margins = quality.margins.clip(left, right)
    places = np.column_stack([margins, np.logaddexp(0, -margins)])
    counts = quality.margin_counts
    for k, level in enumerate(model.dataset.classes):
        own = quality.margin_labels == k
        sizes = None if counts is None else np.maximum(20 * np.sqrt(counts[own] / counts.max()), 4)  # area for cases
        marks.append(Markers(places[own], class_symbol(theme, level, 8), sizes=sizes))
    keys = [Key("logistic", theme.ink), Key("hinge", theme.rival), Key("0-1", theme.muted, DOTTED)]
    label = "margin: negative on the wrong side" if model.binary else "margin over the nearest rival class"
    return Picture(Frame(left, right, 0.05 * left, 1.05 - left), (Axis(label), Axis("loss")), marks, (), keys)


def step_cost_picture(state: ViewState, width: float, height: float) -> Picture:
    """Multiplications in one step, with n rows and d weights."""
    theme, rows = racing(state.theme, run_colours(list(map(SolverSpec, ("newton", "bfgs", "lbfgs"))))), 1_000
    d = np.geomspace(2, 10_000, 60)
    costs = {"Newton": rows * d**2 + d**3 / 3, "BFGS": 2 * rows * d + 3 * d**2, "L-BFGS": 2 * rows * d + 40 * d}
    marks: list[Mark] = [
        Lines(np.log10(np.column_stack([d, cost])), c, 2.2) for cost, c in zip(costs.values(), theme.solvers)
    ]
    axes = log_axis("weights, with 1,000 rows", 0.3, 4, grid=False), log_axis("products", 3, 12)
    return Picture(Frame(0.3, 4.2, 3, 12.5), axes, marks, (), list(map(Key, costs, theme.solvers)), (0, 1))

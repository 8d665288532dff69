"""Each point's share of the loss as a bar, and all the bars stacked into the total."""

import numpy as np

from logreg_gui.analysis.derived import LOSS_SHARES
from logreg_gui.analysis.loss_shares import LossShares
from logreg_gui.analysis.verdict import readable
from logreg_gui.engine.arrays import Matrix, Vector
from logreg_gui.scene.improvising import is_pin_beside
from logreg_gui.ui.pictures.cloud import Cloud, plotted, shows_proportions
from logreg_gui.ui.pictures.extras import with_marks
from logreg_gui.ui.pictures.points import diameters
from logreg_gui.ui.pictures.scores import scored_cloud
from logreg_gui.ui.plotting.marks import Area, Lines, Mark, Text, Viewport
from logreg_gui.ui.plotting.picture import Picture
from logreg_gui.ui.state.view_state import ViewState

BLIND_BAR = 0.08  # of the plot's height: the bar of the fullest point under weights of zero
BLIND_STACK = 0.85  # and of all of them, stacked
STACK_WIDTH, STACK_MARGIN = 16, 5
MOST_BARS = 400  # the longest
FEW = 150


def likelihood_bars(picture: Picture, state: ViewState, view: Viewport) -> Picture:
    """Neither scale depends on the weights, so a better fit shows as shorter bars."""
    model, scene = state.model, state.scene
    shares = state.shown.get(LOSS_SHARES) if model and scene.view.likelihood and picture.axes else None
    if model is None or shares is None or shares.design.shape[0] != model.problem.shape[1]:
        return picture
    cloud = scored_cloud(state) if scene.shows_scores else plotted(scene)
    if cloud is None or not len(cloud.spots):
        return picture
    weights = state.weights()
    losses, objective = shares.at(weights), state.shown.run.objective[state.iterations[state.selected]]
    total = float(losses.sum() if shares.is_complete else objective - model.problem.penalty.value(weights))
    bars, is_all = _bars(state, shares, losses, cloud, view)
    text = f"total loss {readable(total)}"
    if not model.problem.penalty.absent and not model.problem.penalty.firth:
        text += f"\n+ penalty {readable(max(objective - total, 0.0))}"
    whose = "each point's" if is_all and shares.is_complete else "some points'"
    caption = f"Bars: {whose} loss, −log P(own class). At the right, their sum."
    return with_marks(picture, bars, _stack(state, shares, losses, total, text, view), caption=caption)


def _bars(
    state: ViewState, shares: LossShares, losses: Vector, cloud: Cloud, view: Viewport
) -> tuple[list[Mark], bool]:
    """Return the bars, and whether they are all there. Each begins at its marker's rim."""
    spots, theme = cloud.spots, state.theme
    rows = np.searchsorted(spots.ids, shares.ids).clip(0, len(spots.ids) - 1)
    drawn = (spots.ids[rows] == shares.ids) & (spots.spot[rows] >= 0)
    used, spot = np.unique(spots.spot[rows[drawn]], return_inverse=True)
    fullest = np.bincount(spot, shares.multiples[drawn]).max(initial=1e-300)
    lengths = np.bincount(spot, losses[drawn]) * BLIND_BAR * view.height / (fullest * np.log(shares.likelihood.classes))
    longest = np.argsort(-lengths)[:MOST_BARS]
    longest = longest[lengths[longest] > 0.3]
    x, y = view.pixels(cloud.places[used[longest]]).T
    has_two_rows = len(state.scene.axes) == 1 and not shows_proportions(state.scene)
    way = np.where(y < view.height / 2, 1, -1) if has_two_rows else -1
    base = y + way * (diameters(cloud, spots.totals[used[longest]]) * theme.scale / 2 - 1)
    tip = base + way * np.minimum(lengths[longest] + 1, 2 * view.height)
    pixels = np.stack([x, base, x, tip, x, np.full(len(x), np.nan)], axis=1).reshape(-1, 2)
    width = 5 if len(used) <= FEW else 2.5
    bars = Lines(view.places(pixels), theme.ink, width, 0.75, dash=(1e4, 1.0), name="loss")  # a dash has square ends
    return [bars], len(longest) < MOST_BARS


def _stack(state: ViewState, shares: LossShares, losses: Vector, total: float, text: str, view: Viewport) -> list[Mark]:
    theme, marks = state.theme, list[Mark]()
    right, floor = view.width - theme.px(STACK_MARGIN), view.height - 1
    left = right - theme.px(STACK_WIDTH)
    height = min(BLIND_STACK * total / shares.blind, 0.99) * view.height
    order = np.lexsort((-losses, shares.labels))
    ends = floor - np.append(0, losses[order].cumsum()) * height / (losses.sum() or 1.0)

    def block(bottom: float, top: float) -> Matrix:
        return view.places(np.array([(left, bottom), (right, bottom), (right, top), (left, top)]))

    for label, first, count in zip(*np.unique(shares.labels[order], return_index=True, return_counts=True)):
        marks.append(Area(block(ends[first], ends[first + count]), theme.classes[label], 1.0))
    cuts = ends[1:-1][-np.diff(ends)[:-1] > 2.5]
    pixels = np.stack(np.broadcast_arrays(left, cuts, right, cuts, left, np.nan), axis=1).reshape(-1, 2)
    marks.append(Lines(view.places(pixels), theme.card, 0.8))
    title = theme.px(28) if is_pin_beside(state.scene) else 0  # it stands at the bottom too
    corner = view.places(np.array([left - 3, floor - title]))
    return [*marks, Text(corner, text, theme.ink, (1, 1), plate=True, size=13)]

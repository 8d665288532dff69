"""The class's guesses on the main plot and, once the fit is revealed, their ranking."""

from dataclasses import replace

import numpy as np

from logreg_gui.analysis.derived import RANKING
from logreg_gui.analysis.guesses import Ranking, curve_predictor
from logreg_gui.analysis.verdict import readable
from logreg_gui.engine.arrays import Matrix
from logreg_gui.engine.links import LINKS
from logreg_gui.engine.plane import Frame
from logreg_gui.scene.improvising import shown_guesses
from logreg_gui.scene.scene import Guess, Scene
from logreg_gui.ui.pictures.cloud import straightened
from logreg_gui.ui.pictures.extras import with_marks
from logreg_gui.ui.plotting.marks import DASHED, Lines, Mark, Markers, Symbol, Text, Viewport
from logreg_gui.ui.plotting.picture import Key, Picture
from logreg_gui.ui.state.view_state import ViewState
from logreg_gui.ui.theme import Theme

SAMPLES = 200
PLACES = "1st", "2nd", "3rd", "4th", "5th", "6th", "7th", "8th"


def guess_line(guess: Guess, scene: Scene, frame: Frame) -> Matrix:
    """Return close places along the guess, right across the frame."""
    if len(guess.axes) == 1:
        link, x = LINKS[scene.model.link], frame.grid(SAMPLES, 1)[0]
        z = curve_predictor(guess, link, x)
        return np.column_stack([x, z if straightened(scene) else link.probability(z)])
    size = np.array([frame.width, frame.height])
    along = np.subtract(guess.second, guess.first) / size
    along /= np.hypot(*along)
    to_middle = ((frame.left, frame.bottom) + size / 2 - guess.first) / size @ along
    return guess.first + np.outer(to_middle + np.linspace(-0.75, 0.75, SAMPLES), along * size)


def guesses_on_the_map(picture: Picture, state: ViewState, view: Viewport) -> Picture:
    scene, theme, begun = state.scene, state.theme, state.interaction.guess_begun
    guesses = shown_guesses(scene)
    if picture.axes is None or scene.shows_scores or not (guesses or state.interaction.tool == "guess"):
        return picture
    lines, marks = list[Mark](), list[Mark]()
    for k, guess in enumerate(guesses):
        places = guess_line(guess, scene, view.frame)
        lines.append(Lines(places, _colour(theme, k), 2.6, dash=DASHED, name=f"guess {k + 1}"))
        inside = places[view.frame.holds(*places.T)]
        if len(inside):  # each at its own distance along, so that like guesses do not cover each other's number
            share = 0.4 + 0.03 * k if len(guess.axes) == 1 else 0.9 - 0.07 * k
            marks.append(Text(_along(inside, share, view), str(k + 1), _colour(theme, k), plate=True, size=14))
    if begun:
        marks.append(Markers(np.array(begun), Symbol("o", 10, _colour(theme, len(guesses)), theme.card)))
    ranking = state.shown.get(RANKING) if state.model and guesses else None
    if ranking is None or ranking.guesses != guesses:
        return with_marks(picture, lines, marks, caption=_instruction(state))
    measure = "loss + penalty" if ranking.penalised else "loss"
    caption = f"Ranked by {measure}."
    if len(scene.axes) == 2:
        caption += " Each line gets the steepness that suits it best."
    return replace(with_marks(picture, lines, marks, _ranks(ranking, measure, theme), caption), legend_corner=None)


def _along(places: Matrix, share: float, view: Viewport) -> Matrix:
    lengths = np.append(0, np.hypot(*np.diff(view.pixels(places), axis=0).T).cumsum())
    return places[np.searchsorted(lengths, share * lengths[-1])]


def _instruction(state: ViewState) -> str:
    if state.interaction.tool != "guess" or state.for_export:
        return ""
    what = "an S-curve" if len(state.scene.axes) == 1 else "a boundary"
    reveal = " Q reveals the fit." if state.concealed else ""
    return f"Click twice to guess {what}.{reveal}"


def _colour(theme: Theme, number: int) -> str:
    others = theme.classes[2:]
    return others[number % len(others)]


def _ranks(ranking: Ranking, measure: str, theme: Theme) -> list[Key]:
    best, star = ranking.best, Symbol("star", 13, theme.star, theme.ink, 0.9)
    keys = [Key("no optimum exists" if best is None else f"optimum: {measure} {readable(best)}", "", symbol=star)]
    for place, k in zip(PLACES, np.argsort(ranking.losses, kind="stable").tolist()):
        loss = ranking.losses[k]
        gap = "" if best is None else f" ({float(f'{loss - best:.2g}'):+,g})".replace("-", "−")
        keys.append(Key(f"{place}, guess {k + 1}: {readable(loss)}{gap}", _colour(theme, k), DASHED))
    return keys

"""What holds for every slide of the tour and of lessons 1 to 13."""

import re

import numpy as np
import pytest

from logreg_gui.ui.controls import registry
from logreg_gui.ui.pictures.boundary import boundary_picture
from logreg_gui.ui.state.view_state import ViewState
from logreg_gui.ui.teaching.player import shipped_lessons
from logreg_gui.ui.theme import THEMES, rgb
from tests.claims import LESSONS, TOUR, words
from tests.scenes import analysed

SLIDES = [slide for lesson in (TOUR, *LESSONS) for slide in lesson.slides]
REQUESTS = {
    r"(Move|Raise|Lower) \$?λ": "strength",
    r"Lower η": "solver.step",
    r"Raise \$γ": "gamma",
    r"[Mm]ove (the threshold|it, and the two)": "threshold",
    r"Tick Standardize": "standardize",
    r"Tick Balance": "balanced",
    r"Move Points": "points",
    r"another pivot": "pivot",
    r"switch to Pivot": "multiclass",
    r"longer memory": "solver.memory",
    r"timeline": registry.TIMELINE,
}
DEFINITIONS = {
    r"\bpull": "pull is its error",
    r"\$B\$": "a batch $B$|an estimate $B$",
    r"\bpivot": "to compare with, the pivot",
    r"\bposterior": "the posterior our belief after",
    r"\bprior": "prior is a belief|prior is our belief",
    r"\bHessian": "Hessian $H$ holds|Hessian, the matrix",
    r"\bmargin": "margin is its score",
    r"\bsigmoid": "sigmoid $σ$",
}


@pytest.mark.parametrize("phrase", REQUESTS)
def test_a_slide_shows_the_control_that_it_asks_for(phrase):
    asking = [slide for slide in SLIDES if re.search(phrase, words(slide))]
    assert asking and all(REQUESTS[phrase] in slide.controls for slide in asking)


def test_a_slide_has_the_tool_that_it_asks_for():
    for slide in SLIDES:
        assert (slide.tool == "fit") == bool(re.search("Drag the (curve|boundary)", slide.text))
        assert (slide.tool == "guess") == ("two clicks" in slide.text)
        assert slide.scene.look.probe == ("probe" in slide.text)


@pytest.mark.parametrize("word", DEFINITIONS)
def test_a_lesson_defines_a_word_where_it_first_uses_it(word):
    for lesson in TOUR, *LESSONS:
        for text in [text for text in map(words, lesson.slides) if re.search(word, text)][:1]:
            assert any(definition in text for definition in DEFINITIONS[word].split("|"))


@pytest.mark.parametrize("theme", THEMES)
def test_regions_claimed_by_none_and_by_several_differ(theme):
    scene = LESSONS[9].slides[0].scene
    picture = boundary_picture(ViewState(scene, analysed(scene), THEMES[theme]), 400, 300)
    none, several = (rgb(key.symbol.fill) for key in picture.legend[-2:])
    assert np.abs(none - several).min() > 60 and picture.bar is None


def test_a_tool_stays_with_its_slide_and_every_control_exists(user):
    for slide in SLIDES:
        ids = [id for id in slide.controls if id not in registry.PARTS]
        assert [field.id for field in registry.build(user.session, slide.scene, ids)] == ids
    user.window.documents.open_shipped(shipped_lessons()[0])
    user.key("F5")
    for key, tool in ("PgDown", "pointer"), ("PgUp", "guess"):
        user.key(key)
        assert user.session.interaction.tool == tool
    user.window.player.go_to(5)
    user.settle()
    user.drag((1 / 0.6, 0.5), (3, 0.5))  # the handle stands on the threshold's line
    b, w = user.scene.start.weights
    assert -b / w == pytest.approx(3, abs=0.05) and user.scene.view.threshold == 0.5
    user.key("PgDown")
    assert user.session.interaction.tool == "pointer"

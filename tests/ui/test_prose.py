import pytest
from PySide6.QtGui import QFont

from logreg_gui.ui.widgets.prose import Prose, ProseLabel, pieces


@pytest.mark.parametrize(
    ("text", "maths"),
    [
        ("$5 and $10", []),
        ("from $5-$10", []),
        ("5$ to 7$", []),
        ("$a\nb$", []),
        (r"\$x\$", []),
        ("costs $5, where $x^2$ is the area", ["x^2"]),
        (r"$p$ and $1 - p$; $$\frac{a}{b}$$", ["p", "1 - p", r"\frac{a}{b}"]),
        (r"$\$5 + x$", [r"\$5 + x"]),
    ],
)
def test_only_maths_is_maths(text, maths):
    assert [piece.latex for piece in pieces(text) if piece.latex] == maths


def test_markup_and_broken_maths_stay_as_typed(qapp):
    text = r"<b>age</b> &amp; **x** $x_{$"
    prose = Prose(text + " $y$", QFont(), "black")
    assert prose.formula_count == 1
    assert prose.toPlainText().startswith(text)


def test_a_label_grows_for_a_tall_formula_and_for_wrapping(qtbot):
    plain, tall = ProseLabel("one two three"), ProseLabel(r"one $\frac{\sum_i a}{\frac{b}{c}}$")
    assert plain.heightForWidth(900) < tall.heightForWidth(900)
    assert plain.heightForWidth(40) > 1.9 * plain.heightForWidth(900)

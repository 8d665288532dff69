"""The registry of controls."""

from PySide6.QtGui import QTextDocumentFragment

from logreg_gui.ui.controls import registry
from logreg_gui.ui.controls.fields import Field
from logreg_gui.ui.widgets.basic import Button

# Lesson files store these, so none may change.
STORED = """sample points noise across up reshuffle features degree standardize intercept penalty strength l1_ratio
selected solver solver.step rule tolerance max_iter start link positive threshold multiclass pivot binary_boundaries
balanced holdout bayes naive_bayes svm svm_strength pull input.x₁ figures timeline
boundary_tools surface_tools tab_tools"""


def test_every_field_of_the_sidebar_is_on_offer_under_a_lasting_id(user):
    user.choose("Solver 1", "Gradient descent")
    for name in "Model settings", "Compare settings", "Stopping and start":
        user.find(name).click()
    offered = {control.id for control in registry.controls(user.session, user.scene)}
    assert offered >= set(STORED.split())
    in_sidebar = {field.id for field in user.window.sidebar.findChildren(Field) if field.isVisible()}
    assert len(in_sidebar) > 20 and in_sidebar <= {id.removeprefix("solver.") for id in offered}


def test_a_tooltip_shows_markup_as_it_was_typed(qapp):
    name = "<b>age</b> &amp; a<b"
    shown = QTextDocumentFragment.fromHtml(Button("Class", name, lambda: None).toolTip())
    assert shown.toPlainText() == name

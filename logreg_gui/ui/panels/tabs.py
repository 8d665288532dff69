"""The tabbed panel under the loss surface."""

from functools import partial

from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QSizePolicy, QStackedWidget

from logreg_gui.scene.scene import Scene
from logreg_gui.ui.controls.fields import Choice
from logreg_gui.ui.panels import pages
from logreg_gui.ui.panels.plot_card import fill_button
from logreg_gui.ui.session import Session
from logreg_gui.ui.widgets import Button, Card, box, holder

TABS: dict[str, tuple[str, str, type[pages.Page]]] = {
    "convergence": ("Convergence", "How fast each solver closes in", pages.ConvergencePage),
    "step": ("This step", "Why the selected solver went where it did", pages.StepPage),
    "coefficients": ("Coefficients", "Estimates, tests and odds ratios", pages.CoefficientsPage),
    "path": ("λ path", "The weights and the cross-validated loss as λ varies", pages.PathPage),
    "quality": ("Quality", "Accuracy, ROC and calibration", pages.QualityPage),
}


class TabsCard(Card):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.pages: dict[str, pages.Page] = {}
        self._buttons = {
            name: Button(title, tip, partial(session.set, "", "look.tab", name), checkable=True)
            for name, (title, tip, _) in TABS.items()
        }
        for button in self._buttons.values():
            button.setObjectName("tab")
        self._bar = holder(box(*self._buttons.values(), None, spacing=0))
        self._bar.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self._list = Choice(
            session,
            "Tab",
            "What this panel shows.",
            "look.tab",
            {name: tab[0] for name, tab in TABS.items()},
            named=False,
        )
        self._stack = QStackedWidget()
        self._stack.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
        self.column.addLayout(header := box(self._bar, self._list, fill_button(session, "tabs"), spacing=0))
        header.setStretch(0, 1)
        self.column.addWidget(self._stack, 1)
        session.scene_changed.connect(self._show)

    def _show(self, scene: Scene) -> None:
        tab = scene.look.tab
        if tab not in self.pages:
            self.pages[tab] = TABS[tab][2](self.session)
            self._stack.addWidget(self.pages[tab])
        self._stack.setCurrentWidget(self.pages[tab])
        self._list.display(tab, scene)
        for name, button in self._buttons.items():
            button.setChecked(name == tab)

    def resizeEvent(self, event: QResizeEvent) -> None:
        """Where the tabs do not fit, a drop-down stands in for them."""
        fits = self._bar.sizeHint().width() + self.session.theme.px(52) <= self.width()
        self._bar.setVisible(fits)
        self._list.setVisible(not fits)

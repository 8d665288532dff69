"""The tabbed panel under the loss surface."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QSizePolicy, QStackedWidget, QTabBar

from logreg_gui.scene.scene import Scene
from logreg_gui.ui.controls.fields import Choice
from logreg_gui.ui.panels.plot_card import fill_button
from logreg_gui.ui.state.session import Session
from logreg_gui.ui.tabs.coefficients import CoefficientsPage
from logreg_gui.ui.tabs.convergence import ConvergencePage
from logreg_gui.ui.tabs.page import Page
from logreg_gui.ui.tabs.quality import QualityPage
from logreg_gui.ui.tabs.step import StepPage
from logreg_gui.ui.tabs.sweep import SweepPage
from logreg_gui.ui.widgets.basic import Card, box, explain
from logreg_gui.ui.widgets.toolbar import Toolbar

TABS: dict[str, tuple[str, str, type[Page]]] = {
    "convergence": ("Convergence", "How fast each solver closes in", ConvergencePage),
    "step": ("This step", "Why the selected solver went where it did", StepPage),
    "coefficients": ("Coefficients", "Estimates, tests and odds ratios", CoefficientsPage),
    "sweep": ("Sweep", "Vary λ, a step size or any other number, and compare the outcomes", SweepPage),
    "quality": ("Quality", "Accuracy, ROC and calibration", QualityPage),
}


class TabsCard(Card):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.pages: dict[str, Page] = {}
        self.bar = QTabBar(drawBase=False, expanding=False, usesScrollButtons=False)
        self.bar.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.bar.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        explain(self.bar, "Tabs", "What this panel shows")
        for title, tip, _ in TABS.values():
            self.bar.setTabToolTip(self.bar.addTab(title), tip)
        self.bar.currentChanged.connect(lambda index: session.set("", "look.tab", list(TABS)[index]))
        titles = {name: title for name, (title, _, _) in TABS.items()}
        self._list = Choice(session, "Tab", "What this panel shows.", "look.tab", titles, named=False)
        self._stack = QStackedWidget()
        self._stack.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
        header = box(self.bar, self._list, fill_button(session, "tabs"), spacing=0)
        header.setStretch(0, 1)
        self.column.addWidget(Toolbar("tab_tools", header))
        self.column.addWidget(self._stack, 1)
        session.scene_changed.connect(self._show)

    def _show(self, scene: Scene) -> None:
        tab = scene.look.tab
        if tab not in self.pages:
            self.pages[tab] = TABS[tab][2](self.session)
            self._stack.addWidget(self.pages[tab])
        self._stack.setCurrentWidget(self.pages[tab])
        self._list.display(tab, scene)
        self.bar.setCurrentIndex(list(TABS).index(tab))

    def resizeEvent(self, event: QResizeEvent) -> None:
        """Where the tabs do not fit, a drop-down stands in for them."""
        fits = self.bar.sizeHint().width() + self.session.theme.px(52) <= self.width()
        self.bar.setVisible(fits)
        self._list.setVisible(not fits)

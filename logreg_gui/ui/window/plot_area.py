"""The three plots' cards, and how they share the room."""

from PySide6.QtCore import QByteArray, QMargins, QSettings, Qt
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QSplitter

from logreg_gui.scene.view import Panel
from logreg_gui.ui.panels.boundary import BoundaryCard
from logreg_gui.ui.panels.chart import ChartCard
from logreg_gui.ui.panels.code import CodeCard
from logreg_gui.ui.panels.surface import SurfaceCard
from logreg_gui.ui.state.session import Session
from logreg_gui.ui.tabs.card import TabsCard

GAP = 7


class PlotArea(QSplitter):
    def __init__(self, session: Session) -> None:
        super().__init__(handleWidth=GAP, childrenCollapsible=False)
        self._session, self._in_a_row = session, False
        self._presenting = False
        self._shared_by: tuple[Panel, ...] = ()
        self._panels: tuple[Panel, ...] = session.scene.look.panels
        self.boundary, self.surface, self.tabs = BoundaryCard(session), SurfaceCard(session), TabsCard(session)
        self._right = QSplitter(Qt.Orientation.Vertical, handleWidth=GAP, childrenCollapsible=False)
        self._right.addWidget(self.surface)
        self._right.addWidget(self.tabs)
        self.chart = ChartCard(session)
        self._right.addWidget(self.chart)
        self.code = CodeCard(session)
        self._left = QSplitter(Qt.Orientation.Vertical, handleWidth=GAP, childrenCollapsible=False)
        self._left.addWidget(self.boundary)
        self._left.addWidget(self.code)
        self._left.setSizes([5_600, 4_400])
        self.addWidget(self._left)
        self.addWidget(self._right)
        self._restore()
        self.splitterMoved.connect(self._remember)
        self._right.splitterMoved.connect(self._remember)
        self.code.toggled.connect(self._arrange)

    def _restore(self) -> None:
        for name, splitter, sizes in ("plots", self, [5_800, 4_200]), ("right", self._right, [5_300, 4_700]):
            splitter.setSizes(sizes)
            if isinstance(state := QSettings().value(f"layout/{name}"), QByteArray):
                splitter.restoreState(state)
        if self._presenting:
            self.setSizes([5_200, 4_800])
        self._right.setOrientation(Qt.Orientation.Vertical)

    def _remember(self) -> None:
        if self.chart.isHidden() and not self._in_a_row and len(self._panels) == 3 and not self._presenting:
            QSettings().setValue("layout/plots", self.saveState())
            QSettings().setValue("layout/right", self._right.saveState())

    def show_panels(self, panels: tuple[Panel, ...]) -> None:
        if self._session.theme.presenting != self._presenting:
            self._presenting = self._session.theme.presenting
            self._restore()
            self._in_a_row = False
        self._panels = panels
        margins = QMargins(4, 0, 4, 0) if self._session.theme.presenting else QMargins(10, 7, 10, 7)
        for card in self.boundary, self.surface, self.tabs, self.chart:
            card.column.setContentsMargins(margins)
        self._arrange()

    def _arrange(self) -> None:
        panels = self._panels
        for name, card in ("boundary", self.boundary), ("surface", self.surface), ("tabs", self.tabs):
            card.setVisible(name in panels)
        shows_chart, showed_chart = "chart" in panels, not self.chart.isHidden()
        self.chart.setVisible(shows_chart)
        self._left.setVisible("boundary" in panels or self.code.is_open)
        self._right.setVisible(set(panels) != {"boundary"})
        # Under a slide's words in large type, there is no height to stack two plots in.
        in_a_row = "boundary" not in panels or (len(panels) == 3 and self.width() > 2.6 * self.height())
        is_turned = in_a_row != self._in_a_row
        if is_turned:
            self._in_a_row = in_a_row
            self._restore()
            if in_a_row:
                self._right.setOrientation(Qt.Orientation.Horizontal)
                self._right.setSizes([5_200, 4_800])
        if in_a_row and (is_turned or panels != self._shared_by):
            self.setSizes([3_500, 6_500] if "boundary" in panels else [5_000, 5_000])  # there the source stands alone
        self._shared_by = panels
        if shows_chart and (not showed_chart or is_turned):
            self._right.setSizes([5_000] * 3)

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._arrange()

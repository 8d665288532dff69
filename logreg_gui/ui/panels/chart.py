"""A card for one more plot from the tabs, so that a slide can show any two."""

from logreg_gui.export import PLOTS
from logreg_gui.scene.scene import Scene
from logreg_gui.ui.panels.plot_card import LivePlot
from logreg_gui.ui.state.session import Session
from logreg_gui.ui.widgets.basic import Caption, Card, label


class ChartCard(Card):
    """Its plot is made when a Scene first asks for it."""

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.plot: LivePlot | None = None
        self._title = label(kind="title")
        self.column.addWidget(self._title)
        self.hide()
        session.scene_changed.connect(self._show)
        session.theme_changed.connect(lambda theme: self._title.setHidden(theme.presenting))

    def _show(self, scene: Scene) -> None:
        if "chart" not in scene.look.panels:
            return
        if self.plot is None:
            caption = Caption(1)
            self.plot = LivePlot(self.session, scene.look.chart, "Another plot", caption)
            self.plot.key = lambda state: (state.scene.view, state.scene.model, state.scene.look)
            self.column.addWidget(self.plot, 1)
            self.column.addWidget(caption)
        self.plot.name = scene.look.chart
        self._title.setText(PLOTS[scene.look.chart])

"""The controls that a slide shows, in place of the sidebar."""

from collections.abc import Sequence

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QComboBox, QGridLayout, QSizePolicy, QWidget

from logreg_gui.scene.scene import Scene
from logreg_gui.ui.controls import registry
from logreg_gui.ui.controls.fields import Choice, Field, Number
from logreg_gui.ui.state.session import Session
from logreg_gui.ui.widgets.basic import shortened

SLIDER, MOST_WIDTH, SPACING = 55, 330, 10  # before scaling


class Strip(QWidget):
    """Fields of the registry, in as many rows as its width needs."""

    refilled = Signal()  # other fields show now, and `fit` is due

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session, self._ids = session, tuple[str, ...]()
        self._built_for: object = None
        self._placed: list[Field] = []
        self.fields: list[Field] = []
        self._grid = QGridLayout(self)
        self._grid.setContentsMargins(0, 0, 0, 0)
        self._grid.setVerticalSpacing(2)
        self.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Fixed)
        session.scene_changed.connect(self._refresh)

    @property
    def shown(self) -> list[Field]:
        return [field for field in self.fields if not field.isHidden()]

    @property
    def row_width(self) -> int:
        """What all the fields need to stand in one row."""
        return sum(self._width_of(field) for field in self.shown)

    def offer(self, ids: Sequence[str]) -> None:
        self._ids = tuple(ids)
        self._refresh(self._session.scene)

    def _refresh(self, scene: Scene) -> None:
        key = self._ids and (self._ids, registry.shape(scene))
        if key != self._built_for:
            self._built_for = key
            self._build(scene)
        for field in self.fields:
            field.refresh(scene)
        if self.shown != self._placed:
            self.refilled.emit()

    def _build(self, scene: Scene) -> None:
        for field in self.fields:
            field.blockSignals(True)
            field.hide()
            field.deleteLater()
        self.fields = registry.build(self._session, scene, self._ids)
        for field in self.fields:
            field.setParent(self)
            field.caption.setText(shortened(field.name, 18) + " ")
            if isinstance(field, Choice):
                field.combo.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
                field.combo.setMinimumContentsLength(9)

    def _width_of(self, field: Field) -> int:
        px = self._session.theme.px
        return field.minimumSizeHint().width() + px(SLIDER) * isinstance(field, Number) + px(SPACING)

    def fit(self, width: int) -> None:
        shown, px = self.shown, self._session.theme.px
        columns = max(len(shown), 1)
        while columns > 1 and self._needed(shown, columns) > width + px(SPACING):
            columns -= 1
        while self._grid.takeAt(0):
            pass
        self._grid.setHorizontalSpacing(px(SPACING))
        for k, field in enumerate(shown):
            field.setMaximumWidth(px(MOST_WIDTH))
            self._grid.addWidget(field, *divmod(k, columns))
        self._placed = shown
        self.setFixedWidth(max(width, 0))

    def _needed(self, fields: list[Field], columns: int) -> int:
        return sum(max(map(self._width_of, fields[k::columns])) for k in range(columns))

"""The rows of a card that presenter mode hides until they are wanted."""

from PySide6.QtWidgets import QLayout, QSizePolicy, QWidget

from logreg_gui.ui.widgets.basic import box

TOOLBARS = {
    "boundary_tools": "The data plot's tools and classes",
    "surface_tools": "The loss surface's tools",
    "surface_caption": "What slice the loss surface is",
    "tab_tools": "The tabs and their options",
}


class Toolbar(QWidget):
    """A slide shows it by naming its `id`, or one of the fields in it."""

    def __init__(self, id: str, *parts: QWidget | QLayout) -> None:
        super().__init__()
        self.id = id
        self.setLayout(box(*parts, down=True))
        self.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Fixed)

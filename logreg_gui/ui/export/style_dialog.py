"""The size, font and palette of exported figures. They are remembered from one start to the next."""

from PySide6.QtCore import QSettings
from PySide6.QtWidgets import QCheckBox, QDialogButtonBox, QFormLayout, QLineEdit, QWidget

from logreg_gui.export.style import FONT_SIZES, Size, Style
from logreg_gui.limits import InputError
from logreg_gui.options.listing import within
from logreg_gui.ui.widgets.basic import explain, label
from logreg_gui.ui.widgets.dialog import Dialog

TEXTS = {
    "size": ("Size", "Automatic, or 16x10cm, 6x4in, 1200x800px"),
    "font_size": ("Font size", "Automatic, or points, such as 9"),
}
SWITCHES = {
    "caption": ("State the settings in a caption", "The data, model, penalty and solver, under the plots"),
    "greyscale": ("Colours that survive greyscale", "Classes differ in lightness, and runs in their dashes"),
}


def _style(size: str, font_size: str, caption: bool, greyscale: bool) -> Style:
    try:
        chosen_size = Size.read(size) if size.strip() else None
    except InputError as error:
        raise InputError(f"Size: {error}.") from None
    try:
        points = within(float, *FONT_SIZES)(font_size.strip().removesuffix("pt")) if font_size.strip() else None
    except InputError as error:
        raise InputError(f"Font size: {error}.") from None
    return Style(chosen_size, points, caption, greyscale)


def _stored(name: str) -> str:
    return str(QSettings().value(f"figure/{name}", ""))


def chosen_style() -> Style:
    return _style(_stored("size"), _stored("font_size"), bool(_stored("caption")), bool(_stored("greyscale")))


class StyleDialog(Dialog):
    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent, "Figure style")
        self._texts = {name: QLineEdit(_stored(name), placeholderText=hint) for name, (_, hint) in TEXTS.items()}
        self._switches = {name: QCheckBox(text) for name, (text, _) in SWITCHES.items()}
        self._fault, form = label(kind="question", wrap=True), QFormLayout()
        for name, entry in self._texts.items():
            explain(entry, *TEXTS[name])
            form.addRow(TEXTS[name][0], entry)
        for name, switch in self._switches.items():
            explain(switch, *SWITCHES[name])
            switch.setChecked(bool(_stored(name)))
            form.addRow("", switch)
        buttons = QDialogButtonBox(QDialogButtonBox.StandardButton.Ok | QDialogButtonBox.StandardButton.Cancel)
        buttons.accepted.connect(self.accept)
        buttons.rejected.connect(self.reject)
        about = "For images and animations. A handout takes the caption and the colours."
        self.column.addLayout(form)
        for widget in label(about, "muted", wrap=True), self._fault, buttons:
            self.column.addWidget(widget)
        self.setMinimumWidth(460)

    def accept(self) -> None:
        texts = {name: entry.text() for name, entry in self._texts.items()}
        switches = {name: switch.isChecked() for name, switch in self._switches.items()}
        try:
            _style(texts["size"], texts["font_size"], switches["caption"], switches["greyscale"])
        except InputError as error:
            self._fault.setText(str(error))
            return
        for name, text in (texts | {name: "yes" if on else "" for name, on in switches.items()}).items():
            QSettings().setValue(f"figure/{name}", text)
        super().accept()

"""Every colour, font size and line width. Class and solver colours are safe for colour-blind viewers."""

from dataclasses import dataclass, replace
from functools import cache, cached_property, lru_cache
from importlib.resources import files

import numpy as np
from numpy.typing import NDArray
from PySide6.QtGui import QColor, QFont, QPalette

CLASS_SHAPES = ("o", "t1", "s", "d", "t", "p", "+", "star", "h", "t2")  # names of pyqtgraph's symbols
_DEEP = ("#0072b2", "#d55e00", "#009e73", "#b85a94", "#b8960c", "#3fa7dc", "#6f4aa8", "#8c564b", "#59616b", "#7a9a01")
_BRIGHT = ("#56b4e9", "#ff9440", "#2fd0a0", "#e890c4", "#f0e442", "#9fdcff", "#b395f0", "#c99a8a", "#b4bcc8", "#b3d33a")
_DARK = ("#004c99", "#b33c00", "#006b4a", "#99306f", "#7d6500", "#0a7fb5", "#4b2590", "#5e3228", "#30353b", "#4f6600")
_SOLVER_COLOURS = ("#1b2430", "#b5449b", "#5448c8", "#a87900", "#c2334d", "#6b7686", "#00946b", "#2b9fd8", "#7a4a21")
STAGE_BODY = 18.67  # 28 pixels on a screen of 720 lines
ASSETS = str(files("logreg_gui_assets")).replace("\\", "/")


@dataclass(frozen=True)
class Theme:
    """The colours and sizes of the window, the stage or an export. The defaults are the light theme's."""

    window: str = "#f1f3f6"
    card: str = "#ffffff"
    border: str = "#d9dee6"
    ink: str = "#1b2430"
    muted: str = "#5a6472"
    faint: str = "#e8ebf0"
    chosen: str = "#e0e8f5"
    accent: str = "#3b4b66"
    warning: str = "#9a4a00"
    star: str = "#ffc933"
    valley: str = "#fffdf0"
    ridge: str = "#9dafc8"
    tint: float = 0.40  # how strongly a class colours its region
    classes: tuple[str, ...] = _DEEP
    regions: tuple[str, ...] = ("#2882cc", "#f08a10", *classes[2:])
    solver_colours: tuple[str, ...] = _SOLVER_COLOURS
    race: tuple[int, ...] = ()  # each run's place in `solver_colours`
    rival: str = "#6f3fb5"
    second_rival: str = "#00796b"
    third_rival: str = "#b3202c"
    pen: str = "#d1146e"
    answer: str = "#0b6138"
    presenting: bool = False
    in_handout: bool = False
    scale: float = 1.0  # of text and markers
    weight: float = 1.0  # of lines, on top of that

    @cached_property
    def solvers(self) -> tuple[str, ...]:
        """The colours of the race."""
        return tuple(self.solver_colours[place] for place in self.race)

    @property
    def legend_above(self) -> bool:
        """Whether a legend stands in a row over its plot, where it covers nothing."""
        return self.presenting or self.in_handout

    def enlarged(self, scale: float) -> "Theme":
        return replace(self, scale=scale)

    def on_stage(self, scale: float) -> "Theme":
        """The cards lose their edges, so that the slide is one page."""
        return replace(self, scale=scale, presenting=True, muted=blend(self.muted, self.ink, 0.3))

    @property
    def body(self) -> float:
        """The size in pixels of a slide's text."""
        return self.scale * (STAGE_BODY if self.presenting else 14)

    def px(self, length: float) -> int:
        return round(length * self.scale)

    def font(self, size: float = 12, bold: bool = False) -> QFont:
        font = QFont()
        font.setPixelSize(self.px(size))
        font.setBold(bold)
        return font

    def palette(self) -> QPalette:
        palette, role = QPalette(QColor(self.card), QColor(self.window)), QPalette.ColorRole
        roles = {
            self.ink: (role.WindowText, role.Text, role.ButtonText, role.ToolTipText, role.HighlightedText),
            self.card: (role.Base, role.ToolTipBase),
            self.window: (role.AlternateBase,),
            self.chosen: (role.Highlight,),
            self.muted: (role.PlaceholderText,),
        }
        for colour, its_roles in roles.items():
            for each in its_roles:
                palette.setColor(each, QColor(colour))
        return palette

    def slide_stylesheet(self, size: float = 1.0) -> str:
        """Question and answer differ in more than colour: one has a bar beside it, and the other a plate."""
        body = round(self.body * size)
        return f"""
        #headline {{ font-weight: bold; font-size: {round(1.18 * body)}px; }}
        #prose, #question, #answer {{ font-size: {body}px; }}
        #question {{ color: {self.warning}; }}
        ProseLabel#question {{ border: none; border-left: {body // 5}px solid {self.warning};
            padding-left: {body // 4}px; }}
        #answer {{ color: {self.answer}; background: {blend(self.card, self.answer, 0.12)};
            border-radius: {body // 5}px; padding: 0 {body // 4 + body // 5}px; }}
        """

    def stylesheet(self) -> str:
        return self._widget_stylesheet() + self.slide_stylesheet() + self._stage_stylesheet() * self.presenting

    def _stage_stylesheet(self) -> str:
        px = self.px
        return f"""
        QMainWindow {{ background: {self.card}; }}
        #card {{ border: none; border-radius: 0; }}
        #floating {{ background: {self.window}; border: 1px solid {self.border}; }}
        Caption#question {{ font-size: {px(13)}px; }}
        Strip QWidget, #remedy {{ font-size: {px(14)}px; }}
        Strip #number {{ max-width: {px(50)}px; min-width: {px(50)}px; }}
        QTableView, QHeaderView, QHeaderView::section {{ font-size: {px(14)}px; }}
        Page QLabel {{ font-size: {px(15)}px; }}
        Page Toolbar QLabel {{ font-size: {px(13)}px; }}
        """

    def _widget_stylesheet(self) -> str:
        px = self.px
        return f"""
        QWidget {{ font-size: {px(13)}px; color: {self.ink};
            selection-color: {self.ink}; selection-background-color: {self.chosen}; }}
        QWidget:disabled {{ color: {blend(self.muted, self.card, 0.45)}; }}
        QMenuBar, QMenu, QToolTip {{ background: {self.card}; color: {self.ink}; }}
        QMenuBar::item:selected, QMenu::item:selected {{ background: {self.chosen}; }}
        QMenu, QToolTip {{ border: 1px solid {self.border}; padding: 4px; }}
        QScrollArea, QScrollArea > QWidget > QWidget, QGraphicsView {{ background: transparent; border: none; }}
        QSplitter::handle {{ background: transparent; }}
        #card, #notice {{ background: {self.card}; border: 1px solid {self.border}; border-radius: 8px; }}
        #top {{ background: {self.card}; }}
        #top QMenuBar::item {{ padding: {px(7)}px {px(8)}px; background: transparent; }}
        #top QMenuBar::item:selected {{ background: {self.chosen}; }}
        #notice {{ background: {self.chosen}; border-color: {self.accent}; }}
        #notice QToolButton, #notice #remedy {{ padding: 0 {px(6)}px; min-height: {px(18)}px; }}
        #title {{ font-weight: bold; }}
        #muted {{ color: {self.muted}; font-size: {px(12)}px; }}
        QToolButton, QPushButton {{ border: 1px solid transparent; border-radius: 6px; padding: {px(4)}px {px(5)}px; }}
        QPushButton {{ border-color: {self.border}; background: {self.card}; padding: {px(5)}px {px(12)}px; }}
        QToolButton:hover, QPushButton:hover {{ background: {self.faint}; }}
        QToolButton:checked, QToolButton:pressed, #primary {{ background: {self.chosen}; }}
        QToolButton::menu-indicator {{ image: none; }}
        #remedy, QPushButton:default {{ background: {self.accent}; color: white; padding: {px(5)}px {px(10)}px; }}
        QComboBox, QLineEdit, QPlainTextEdit, QListWidget {{
            background: {self.card}; border: 1px solid {self.border}; border-radius: 6px;
            padding: {px(3)}px {px(6)}px; }}
        QComboBox {{ combobox-popup: 0; }}
        QComboBox::drop-down {{ border: none; width: {px(18)}px; }}
        QComboBox::down-arrow {{ image: url("{ASSETS}/arrow.svg"); width: {px(12)}px; height: {px(12)}px; }}
        QComboBox QAbstractItemView {{ background: {self.card}; }}
        #number, #plain {{ border-color: transparent; padding: {px(2)}px; }}
        #number {{ max-width: {px(58)}px; min-width: {px(58)}px; }}
        Sidebar #field {{ min-width: {px(62)}px; }}
        #time {{ min-width: {px(176)}px; max-width: {px(176)}px; }}
        #primary {{ min-width: {px(58)}px; }}
        #swatch {{ padding: 1px 0; }}
        QTabBar::tab {{ padding: {px(5)}px {px(7)}px; border: 1px solid transparent; border-radius: 6px; }}
        QTabBar::tab:hover {{ background: {self.faint}; }}
        QTabBar::tab:selected {{ background: {self.chosen}; }}
        #number:hover, #plain:hover {{ border-color: {self.border}; }}
        #plain[selected="true"] {{ background: {self.chosen}; }}
        QCheckBox::indicator, QListWidget::indicator {{ width: {px(13)}px; height: {px(13)}px; border-radius: 4px;
            border: 1px solid {self.muted}; }}
        QCheckBox::indicator:checked, QListWidget::indicator:checked {{ background: {self.accent};
            border-color: {self.accent}; image: url("{ASSETS}/tick.svg"); }}
        QCheckBox, QSlider {{ border: 1px solid transparent; border-radius: 6px; }}
        QSlider {{ min-height: {px(18)}px; }}
        QSlider::groove {{ height: 4px; border-radius: 2px; background: {self.border}; }}
        QSlider::sub-page {{ border-radius: 2px; background: {self.accent}; }}
        QSlider::handle {{ width: {2 * px(7)}px; margin: {2 - px(7)}px 0; border-radius: {px(7)}px;
            background: {self.accent}; }}
        QToolButton:focus, QPushButton:focus, QComboBox:focus, QLineEdit:focus, QCheckBox:focus, QSlider:focus,
        #number:focus, #plain:focus {{ border-color: {self.classes[0]}; }}
        QTableView {{ background: {self.card}; border: none; font-size: {px(12)}px; }}
        QHeaderView, QHeaderView::section, QTableCornerButton::section {{ background: {self.card}; border: none;
            color: {self.muted}; font-size: {px(12)}px; }}
        QHeaderView::section {{ padding: 2px 4px; }}
        QProgressBar {{ border: none; background: {self.border}; border-radius: 3px; max-height: 6px; }}
        QProgressBar::chunk {{ background: {self.accent}; border-radius: 3px; }}
        QScrollBar {{ background: transparent; }}
        QScrollBar:vertical {{ width: 8px; }}
        QScrollBar:horizontal {{ height: 8px; }}
        QScrollBar::handle {{ background: {blend(self.muted, self.card, 0.55)}; border-radius: 4px; min-height: 8px; }}
        QScrollBar::add-line, QScrollBar::sub-line {{ width: 0; height: 0; }}
        QScrollBar::add-page, QScrollBar::sub-page {{ background: none; }}
        """


THEMES = {
    "light": Theme(),
    "dark": Theme(
        *("#12161c", "#1c222b", "#343d4a", "#e9edf3", "#a3aebd", "#2a323e", "#31405a", "#5f82c0", "#ffb866"),
        valley="#56688a",
        ridge="#151a22",
        tint=0.33,
        classes=_BRIGHT,
        regions=("#2f8fe0", "#f07f20", *_BRIGHT[2:]),
        solver_colours=(
            "#f4f6fa",
            "#f285d8",
            "#a59cff",
            "#f0c040",
            "#ff7a8a",
            "#a9b4c2",
            "#3ddba8",
            "#6fcfff",
            "#d9a273",
        ),
        pen="#ff7ac0",
        answer="#7fe3ae",
        rival="#c9a8ff",
        second_rival="#5fe0cf",
        third_rival="#ff8f8f",
    ),
    "contrast": Theme(
        *("#ffffff", "#ffffff", "#000000", "#000000", "#000000", "#c4c4c4", "#cfdcf5", "#000000", "#8a2c00"),
        valley="#ffffff",
        ridge="#8096b8",
        tint=0.55,
        classes=_DARK,
        solver_colours=(
            "#000000",
            "#a3127f",
            "#3527b5",
            "#855f00",
            "#b0102e",
            "#505862",
            "#007552",
            "#0078b5",
            "#5e3410",
        ),
        pen="#c4005f",
        answer="#004d28",
        weight=1.4,
    ),
}


@lru_cache(64)
def racing(theme: Theme, places: tuple[int, ...]) -> Theme:
    return replace(theme, race=places)


@cache
def rgb(colour: str) -> NDArray[np.float64]:
    return np.array([int(colour[k : k + 2], 16) for k in (1, 3, 5)], dtype=float)


def blend(first: str, second: str, share: float) -> str:
    return "#" + bytes(np.round(rgb(first) + share * (rgb(second) - rgb(first))).astype(np.uint8)).hex()


def packed(colours: NDArray[np.float64]) -> NDArray[np.uint32]:
    """Pack … × 3 channels as opaque ARGB."""
    red, green, blue = np.moveaxis(np.round(colours).astype(np.uint32), -1, 0)
    return 0xFF000000 | red << 16 | green << 8 | blue


def ramp(first: str, second: str, shares: NDArray[np.float64]) -> NDArray[np.uint32]:
    return packed(rgb(first) + shares[..., None] * (rgb(second) - rgb(first)))

"""Small parts of the dock's tabs."""

from collections.abc import Callable
from typing import Any

from qgis.PyQt.QtCore import QSize, Qt
from qgis.PyQt.QtGui import QColor, QIcon, QPixmap
from qgis.PyQt.QtWidgets import (
    QHBoxLayout,
    QLabel,
    QListWidget,
    QScrollArea,
    QSizePolicy,
    QSlider,
    QToolButton,
    QVBoxLayout,
    QWidget,
)

SWATCH_SIDE = 14
LOWEST_LIST = 60


def button(text: str, tip: str, action: Callable[[], object] | None = None) -> Any:
    made = QToolButton(text=text, toolTip=tip)
    made.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Fixed)
    if action:
        made.clicked.connect(lambda _checked: action())
    return made


def slider(value: int, tip: str) -> Any:
    """From 0 to 100."""
    return QSlider(Qt.Orientation.Horizontal, maximum=100, value=value, toolTip=tip)


def note() -> Any:
    """It shows names and messages as they are, and never as HTML."""
    return QLabel(wordWrap=True, textFormat=Qt.TextFormat.PlainText)


def row(*widgets: Any) -> Any:
    layout = QHBoxLayout()
    for widget in widgets:
        layout.addWidget(widget)
    return layout


def swatch(colour: str) -> Any:
    square = QPixmap(SWATCH_SIDE, SWATCH_SIDE)
    square.fill(QColor(colour))
    return QIcon(square)


class ShortList(QListWidget):
    """It takes what room there is, and asks for little."""

    def __init__(self, tip: str) -> None:
        super().__init__(toolTip=tip)
        self.setMinimumHeight(LOWEST_LIST)

    def sizeHint(self) -> Any:
        return QSize(LOWEST_LIST, LOWEST_LIST)


def scrolled(*groups: tuple[Any, int]) -> Any:
    """Each has its share of the spare height. They scroll if the dock is too low, but never sideways."""
    content = QWidget()
    layout = QVBoxLayout(content)
    layout.setContentsMargins(0, 0, 0, 0)
    for group, stretch in groups:
        layout.addWidget(group, stretch)
    area = QScrollArea(widgetResizable=True, frameShape=QScrollArea.Shape.NoFrame)
    area.setWidget(content)
    area.setMinimumWidth(content.minimumSizeHint().width() + area.verticalScrollBar().sizeHint().width())
    return area

"""Drawing and clicking examples on the canvas. Shapes and points are in the canvas's CRS."""

from typing import Any

from qgis import core, gui
from qgis.PyQt.QtCore import Qt, pyqtSignal
from qgis.PyQt.QtGui import QColor


class DrawTool(gui.QgsMapTool):
    """Clicks add corners. A right click, a double click or Enter ends the polygon."""

    begun = pyqtSignal(object)  # the box round the corners so far
    drawn = pyqtSignal(object)

    def __init__(self, canvas: Any) -> None:
        super().__init__(canvas)
        self.setCursor(Qt.CursorShape.CrossCursor)
        self.corners: list[Any] = []
        self.is_after_double_click = False
        self.band = gui.QgsRubberBand(canvas, core.QgsWkbTypes.GeometryType.PolygonGeometry)
        self.band.setStrokeColor(QColor("white"))
        self.band.setFillColor(QColor(255, 255, 255, 70))
        self.band.setSecondaryStrokeColor(QColor("black"))
        self.band.setZValue(10)

    def canvasReleaseEvent(self, event: Any) -> None:
        if event.button() == Qt.MouseButton.RightButton:
            self.finish()
        elif self.is_after_double_click:
            self.is_after_double_click = False
        elif event.button() == Qt.MouseButton.LeftButton:
            self.show_corners([*self.corners, event.mapPoint()])
            self.begun.emit(core.QgsGeometry.fromMultiPointXY(self.corners).boundingBox())

    def canvasDoubleClickEvent(self, _event: Any) -> None:
        self.is_after_double_click = True
        self.finish()

    def canvasMoveEvent(self, event: Any) -> None:
        if self.corners:
            self.band.setToGeometry(core.QgsGeometry.fromPolygonXY([[*self.corners, event.mapPoint()]]), None)

    def keyPressEvent(self, event: Any) -> None:
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self.finish()
        elif event.key() == Qt.Key.Key_Escape:
            self.show_corners([])
        elif event.key() == Qt.Key.Key_Backspace:
            self.show_corners(self.corners[:-1])
            event.ignore()  # which tells QGIS not to delete the selected features

    def deactivate(self) -> None:
        self.show_corners([])
        super().deactivate()

    def show_corners(self, corners: list[Any]) -> None:
        self.corners = corners
        self.band.reset(core.QgsWkbTypes.GeometryType.PolygonGeometry)
        for corner in corners:
            self.band.addPoint(corner)

    def finish(self) -> None:
        corners = self.corners
        self.show_corners([])
        if len(corners) >= 3:
            self.drawn.emit(core.QgsGeometry.fromPolygonXY([corners]))


class ClickTool(gui.QgsMapTool):
    clicked = pyqtSignal(object)

    def __init__(self, canvas: Any) -> None:
        super().__init__(canvas)
        self.setCursor(Qt.CursorShape.CrossCursor)

    def canvasReleaseEvent(self, event: Any) -> None:
        if event.button() == Qt.MouseButton.LeftButton:
            self.clicked.emit(event.mapPoint())

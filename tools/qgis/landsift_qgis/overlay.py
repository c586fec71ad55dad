"""What the dock draws on the canvas, above the layers."""

import itertools
from typing import Any

from qgis import core, gui
from qgis.PyQt.QtCore import QPointF, QRectF, Qt
from qgis.PyQt.QtGui import QColor, QImage, QPainter, QPolygonF, QTransform

from .grid import Grid, transform_between
from .resident import Message

# In another CRS than its own, a picture is drawn in so many patches each way, which are then as good as flat.
PATCHES = 12
SCENE_LEVEL, MAP_LEVEL, OUTLINE_LEVEL = 1, 2, 3  # the layers are at -10


def image_of(reply: Message, colours: list[int] | None = None) -> Any:
    """With `colours`, its pixels are bytes that stand for those."""
    width, height = reply["window"][2:]
    kind = QImage.Format.Format_Indexed8 if colours else QImage.Format.Format_ARGB32
    image = QImage(reply["pixels"], width, height, reply["bytes"] // height, kind)
    if colours:
        image.setColorTable(colours)
    return image.convertToFormat(QImage.Format.Format_ARGB32_Premultiplied).copy()


class Picture(gui.QgsMapCanvasItem):
    """A picture of a part of a scene. It keeps its place on the ground when the canvas moves."""

    def __init__(self, canvas: Any, level: int) -> None:
        super().__init__(canvas)
        self.canvas = canvas
        self.image: Any = None
        self.reply: Message = {}
        self._grid: Grid | None = None
        self._on_screen: Any = None
        self.setZValue(level)

    def show_image(self, image: Any, reply: Message, grid: Grid) -> None:
        self.image, self.reply, self._grid = image, reply, grid
        self.updatePosition()

    def clear(self) -> None:
        self.image, self.reply = None, {}
        self.updatePosition()

    def boundingRect(self) -> Any:
        return QRectF(self.canvas.viewport().rect())

    def updatePosition(self) -> None:
        self.prepareGeometryChange()
        self._on_screen = None
        self.update()

    def paint(self, painter: Any, _option: Any = None, _widget: Any = None) -> None:
        if self.image is None or self._grid is None:
            return
        if self._on_screen is None:
            self._on_screen = self._draw(self._grid)
        painter.drawImage(0, 0, self._on_screen)

    def _draw(self, grid: Grid) -> Any:
        """Patches are joined before the opacity applies, or their seams would show."""
        ratio = self.canvas.devicePixelRatioF()
        result = QImage(self.canvas.viewport().size() * ratio, QImage.Format.Format_ARGB32_Premultiplied)
        result.setDevicePixelRatio(ratio)
        result.fill(Qt.GlobalColor.transparent)
        painter = QPainter(result)
        count = 1 if grid.crs == self.canvas.mapSettings().destinationCrs() else PATCHES
        width, height = self.image.width() / count, self.image.height() / count
        for col, row in itertools.product(range(count), repeat=2):
            patch = QRectF(col * width, row * height, width, height)
            if placing := self._placing(patch, grid):
                painter.setTransform(placing)
                with_margin = patch.adjusted(-1, -1, 1, 1).intersected(QRectF(self.image.rect()))
                painter.drawImage(with_margin, self.image, with_margin)
        painter.end()
        return result

    def _placing(self, patch: Any, grid: Grid) -> Any:
        """From the image to the screen. None if the patch has no place there."""
        settings, (first_col, first_row), step = self.canvas.mapSettings(), self.reply["window"][:2], self.reply["step"]
        to_canvas = transform_between(grid.crs, settings.destinationCrs())

        def on_screen(corner: Any) -> Any:
            # A pixel of a thinned picture is drawn round the pixel of the scene that it shows.
            col, row = ((place * step - (step - 1) / 2) for place in (first_col + corner.x(), first_row + corner.y()))
            return QPointF(settings.mapToPixel().transform(to_canvas.transform(grid.point_at(col, row))).toQPointF())

        corners = [patch.topLeft(), patch.topRight(), patch.bottomRight(), patch.bottomLeft()]
        placing = QTransform()
        try:
            is_placed = QTransform.quadToQuad(QPolygonF(corners), QPolygonF(list(map(on_screen, corners))), placing)
        except core.QgsCsException:
            return None
        return placing if is_placed else None


class Outlines:
    """Shapes in one CRS, by their colours."""

    def __init__(self, canvas: Any, width: int, level: int = OUTLINE_LEVEL) -> None:
        self.canvas, self.width, self.level = canvas, width, level
        self._bands: list[Any] = []

    def show(self, shapes: dict[str, list[Any]], crs: Any) -> None:
        self.clear()
        for colour, geometries in shapes.items():
            band = gui.QgsRubberBand(self.canvas)
            band.setToGeometry(core.QgsGeometry.collectGeometry(geometries), crs)
            band.setStrokeColor(QColor(colour))
            band.setFillColor(QColor(Qt.GlobalColor.transparent))
            band.setSecondaryStrokeColor(QColor(Qt.GlobalColor.white))
            band.setWidth(self.width)
            band.setIconSize(5 * self.width)
            band.setZValue(self.level)
            self._bands.append(band)

    def clear(self) -> None:
        while self._bands:
            self.canvas.scene().removeItem(self._bands.pop())

"""Between a scene's pixels and the map."""

import math
from typing import Any

from qgis import core

from .resident import Message

Window = tuple[int, int, int, int]  # the column, the row, the width and the height

# QGIS shows an image without georeferencing below the x axis.
PLAIN_IMAGE = (0, 1, 0, 0, 0, -1)


def transform_between(source: Any, target: Any) -> Any:
    return core.QgsCoordinateTransform(source, target, core.QgsProject.instance())


class Grid:
    def __init__(self, opened: Message) -> None:
        self.width, self.height = opened["width"], opened["height"]
        self.crs = core.QgsCoordinateReferenceSystem.fromWkt(opened["crs"])
        x, x_by_col, x_by_row, y, y_by_col, y_by_row = opened["transform"] or PLAIN_IMAGE
        self._corner, self._terms = (x, y), (x_by_col, x_by_row, y_by_col, y_by_row)

    def point_at(self, col: float, row: float) -> Any:
        """In the scene's CRS."""
        a, b, c, d = self._terms
        return core.QgsPointXY(self._corner[0] + a * col + b * row, self._corner[1] + c * col + d * row)

    def place_of(self, point: Any) -> tuple[float, float]:
        """The column and the row of a point in the scene's CRS."""
        a, b, c, d = self._terms
        x, y = point.x() - self._corner[0], point.y() - self._corner[1]
        return (d * x - b * y) / (a * d - b * c), (a * y - c * x) / (a * d - b * c)

    def shape_of(self, windows: list[Window]) -> Any:
        """They are joined while their corners are whole numbers, so that no rounding leaves gaps."""
        boxes = [core.QgsRectangle(col, row, col + width, row + height) for col, row, width, height in windows]
        shape = core.QgsGeometry.unaryUnion([core.QgsGeometry.fromRect(box) for box in boxes])
        shape.convertToMultiType()
        rings = [[[self.point_at(*point) for point in ring] for ring in part] for part in shape.asMultiPolygon()]
        return core.QgsGeometry.fromMultiPolygonXY(rings)

    def extent(self, crs: Any) -> Any:
        box = self.shape_of([(0, 0, self.width, self.height)]).boundingBox()
        return transform_between(self.crs, crs).transformBoundingBox(box)

    def window_under(self, extent: Any, crs: Any) -> Window | None:
        """None if the extent misses the scene."""
        try:
            seen = extent.intersect(self.extent(crs))
            if seen.isEmpty():
                return None
            box = transform_between(crs, self.crs).transformBoundingBox(seen)
        except core.QgsCsException:
            return None
        corners = core.QgsGeometry.fromRect(box).asPolygon()[0]
        cols, rows = zip(*map(self.place_of, corners), strict=True)
        col, row = max(math.floor(min(cols)), 0), max(math.floor(min(rows)), 0)
        width, height = min(math.ceil(max(cols)), self.width) - col, min(math.ceil(max(rows)), self.height) - row
        return (col, row, width, height) if min(width, height) > 0 else None

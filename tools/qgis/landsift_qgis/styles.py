"""How each output looks when QGIS loads it."""

import math
import re
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

from qgis import core
from qgis.PyQt.QtGui import QColor

from .parameters import Record

Style = Callable[[Any], object]

VIRIDIS = ["#440154", "#3b528b", "#21918c", "#5ec962", "#fde725"]
RED, GREY, YELLOW = "#d7191c", "#808080", "#ffd92f"
PIXELS_FOR_STRETCH = 250_000


def stored_style(layer: Any) -> None:
    layer.loadDefaultStyle()


def usual_range(layer: Any, band: int) -> tuple[float, float]:
    """From the 2nd to the 98th percentile."""
    low, high = layer.dataProvider().cumulativeCut(band, 0.02, 0.98, core.QgsRectangle(), PIXELS_FOR_STRETCH)
    return (low, high) if math.isfinite(low) and high > low else (0, 1)


def ramp(layer: Any, limits: tuple[float, float] | None = None) -> None:
    """The first band, from dark to bright."""
    low, high = limits or usual_range(layer, 1)
    values = [low + (high - low) * step / (len(VIRIDIS) - 1) for step in range(len(VIRIDIS))]
    colours = core.QgsColorRampShader(low, high)
    colours.setColorRampItemList(
        [
            colours.ColorRampItem(value, QColor(name), f"{value:.3g}")
            for value, name in zip(values, VIRIDIS, strict=True)
        ]
    )
    colours.setSourceColorRamp(colours.createColorRamp())
    shader = core.QgsRasterShader(low, high)
    shader.setRasterShaderFunction(colours)
    renderer = core.QgsSingleBandPseudoColorRenderer(layer.dataProvider(), 1, shader)
    renderer.setClassificationMin(low)
    renderer.setClassificationMax(high)
    layer.setRenderer(renderer)


def true_colour(layer: Any) -> None:
    """The first period of a composite; or its first band, if it lacks a colour."""
    numbers = range(1, layer.bandCount() + 1)
    bands = [
        next((band for band in numbers if re.search(rf"\b{colour}\b", layer.bandName(band))), 0)
        for colour in ("red", "green", "blue")
    ]
    if not all(bands):
        return ramp(layer)
    renderer = core.QgsMultiBandColorRenderer(layer.dataProvider(), *bands)
    setters = (
        renderer.setRedContrastEnhancement,
        renderer.setGreenContrastEnhancement,
        renderer.setBlueContrastEnhancement,
    )
    for band, give in zip(bands, setters, strict=True):
        stretch = core.QgsContrastEnhancement(layer.dataProvider().dataType(band))
        stretch.setContrastEnhancementAlgorithm(stretch.ContrastEnhancementAlgorithm.StretchToMinimumMaximum)
        low, high = usual_range(layer, band)
        stretch.setMinimumValue(low)
        stretch.setMaximumValue(high)
        give(stretch)
    layer.setRenderer(renderer)


def categories(layer: Any, expression: str, entries: list[tuple[object, str, str]]) -> None:
    """Each entry is a value of the expression, its colour and its label."""
    shown = []
    for value, colour, label in entries:
        symbol = core.QgsSymbol.defaultSymbol(layer.geometryType())
        symbol.setColor(QColor(colour))
        shown.append(core.QgsRendererCategory(value, symbol, label))
    layer.setRenderer(core.QgsCategorizedSymbolRenderer(expression, shown))


def named_outlines(layer: Any) -> None:
    layer.renderer().setSymbol(core.QgsFillSymbol.createSimple({"style": "no", "outline_width": "0.5"}))
    labels = core.QgsPalLayerSettings()
    labels.fieldName = "zone"
    text = labels.format()
    text.buffer().setEnabled(True)
    labels.setFormat(text)
    layer.setLabeling(core.QgsVectorLayerSimpleLabeling(labels))
    layer.setLabelsEnabled(True)


def arrows(layer: Any) -> None:
    symbol = core.QgsMarkerSymbol.createSimple({"name": "arrow", "color": YELLOW, "size": "5"})
    symbol.setDataDefinedAngle(core.QgsProperty.fromExpression("-angle"))  # QGIS turns clockwise
    layer.renderer().setSymbol(symbol)


def style_for(command: str, key: str, path: str, summary: Record) -> Style | None:
    """None leaves it to QGIS, as for a filtered scene."""
    if command == "polygons" or (path.endswith((".tif", ".tiff")) and Path(path).with_suffix(".qml").exists()):
        return stored_style
    has_parcels = "parcels" in summary
    if key.endswith("OUTPUT") and (has_parcels or command == "extract"):
        entries = [(own["id"], own["color"], own["name"]) for own in summary["classes"]]
        return partial(categories, expression="map_class" if has_parcels else "class", entries=entries)
    if key in ("CONFIDENCE", "PROBABILITIES"):
        return partial(ramp, limits=(0, 1))
    if key != "OUTPUT":
        return ramp
    by_command: dict[str, Style] = {
        "estimate": ramp,
        "composite": true_colour,
        "areas": named_outlines,
        "match": arrows,
        "audit": partial(categories, expression="suspect", entries=[(1, RED, "Suspect"), (0, GREY, "Not suspect")]),
        # Not by the map's class, which would sway whoever labels the points.
        "sample": partial(
            categories,
            expression="""if(coalesce("reference", '') = '', 1, 0)""",
            entries=[(1, YELLOW, "To label"), (0, GREY, "Labelled")],
        ),
    }
    return by_command.get(command)


class Styler(core.QgsProcessingLayerPostProcessorInterface):
    def __init__(self, style: Style) -> None:
        super().__init__()
        self.style = style

    def postProcessLayer(self, layer: Any, _context: Any, _feedback: Any) -> None:
        if layer.isSpatial():  # a CSV file is only a table
            self.style(layer)
            layer.triggerRepaint()


# QGIS calls a post-processor after its algorithm is gone, so Python must keep it alive.
_stylers: list[Styler] = []


def prepare_loading(context: Any, path: str, name: str, style: Style | None) -> None:
    """QGIS takes the name for a temporary file, and calls any other layer after its file."""
    if not context.willLoadLayerOnCompletion(path):
        return
    details = context.layerToLoadOnCompletionDetails(path)
    details.name = name
    if style:
        _stylers.append(Styler(style))
        details.setPostProcessor(_stylers[-1])

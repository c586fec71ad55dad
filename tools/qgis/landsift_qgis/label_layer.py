"""The labels are an ordinary vector layer. Its classes are the categories of its style."""

import csv
import re
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from qgis import core
from qgis.PyQt.QtGui import QColor

from .call import is_unset
from .grid import transform_between
from .layers import file_name_of, write_features
from .resident import RefusedError

MOST_CLASSES = 255
NEW_FIELD = "class"


@dataclass(frozen=True)
class LandClass:
    value: Any  # as the layer's field holds it
    name: str
    colour: str


def as_text(value: Any) -> str:
    """The same for a number, however a field or a style holds it."""
    return "" if is_unset(value) else re.sub(r"^(-?\d+)\.0*$", r"\1", str(value).strip())


def is_id(value: Any) -> bool:
    return re.fullmatch(r"[+-]?\d+", as_text(value)) is not None


def classes_of(layer: Any) -> list[LandClass]:
    """Of a vector layer with categories, or of a class map. Any other layer has none."""
    renderer = layer.renderer()
    if isinstance(renderer, core.QgsPalettedRasterRenderer):
        entries = [(entry.value, entry.label, entry.color) for entry in renderer.classes()]
    elif isinstance(renderer, core.QgsCategorizedSymbolRenderer):
        entries = [
            (value, entry.label(), entry.symbol().color())
            for entry in renderer.categories()
            for value in (entry.value() if isinstance(entry.value(), list) else [entry.value()])
        ]
    else:
        entries = []
    return [
        LandClass(value, (label if is_id(value) else "") or as_text(value), colour.name())
        for value, label, colour in entries
        if as_text(value)
    ]


def create_layer(path: str, crs: Any) -> Any:
    """A new layer of polygons in a GeoPackage. One that exists keeps its other layers."""
    options = core.QgsVectorFileWriter.SaveVectorOptions()
    options.driverName, options.layerName = "GPKG", Path(path).stem
    if Path(path).exists():
        options.actionOnExistingFile = core.QgsVectorFileWriter.ActionOnExistingFile.CreateOrOverwriteLayer
        there = core.QgsProviderRegistry.instance().querySublayers(path)
        while options.layerName.casefold() in (layer.name().casefold() for layer in there):
            options.layerName += "_new"
    empty = core.QgsVectorLayer(f"MultiPolygon?field={NEW_FIELD}:string", "", "memory")
    write_features(path, [], (empty.fields(), empty.wkbType(), crs), options, core.QgsCoordinateTransformContext())
    layer = core.QgsVectorLayer(f"{path}|layername={options.layerName}", options.layerName)
    layer.setCrs(crs)  # QGIS takes a GeoPackage without one to be in degrees
    return layer


class Labels:
    def __init__(self, layer: Any, field: str) -> None:
        self.layer, self.field = layer, field

    def are_points(self) -> bool:
        return bool(self.layer.geometryType() == core.QgsWkbTypes.GeometryType.PointGeometry)

    def is_styled_by_field(self) -> bool:
        renderer = self.layer.renderer()
        return isinstance(renderer, core.QgsCategorizedSymbolRenderer) and renderer.classAttribute() == self.field

    def classes(self) -> list[LandClass]:
        return classes_of(self.layer) if self.is_styled_by_field() else []

    def values_without_class(self) -> list[Any]:
        values = self.layer.uniqueValues(self.layer.fields().lookupField(self.field), MOST_CLASSES + 2)
        known = {"", *(as_text(land_class.value).casefold() for land_class in self.classes())}
        by_text = {as_text(value).casefold(): value for value in sorted(values, key=as_text)}
        return [value for text, value in by_text.items() if text not in known]

    def value_for(self, name: str) -> Any:
        """A field of numbers gets the next id."""
        if not self.layer.fields().field(self.field).isNumeric():
            return name
        return max((int(as_text(known.value)) for known in self.classes() if is_id(known.value)), default=0) + 1

    def set_classes(self, classes: list[LandClass]) -> None:
        """Those that the style has keep their symbols, but for the colour."""
        earlier = self.layer.renderer().categories() if self.is_styled_by_field() else []
        symbols = {as_text(category.value()): category.symbol().clone() for category in earlier}
        categories = []
        for land_class in classes:
            symbol = symbols.get(as_text(land_class.value)) or core.QgsSymbol.defaultSymbol(self.layer.geometryType())
            symbol.setColor(QColor(land_class.colour))
            categories.append(core.QgsRendererCategory(land_class.value, symbol, land_class.name))
        self.layer.setRenderer(core.QgsCategorizedSymbolRenderer(self.field, categories))
        self.layer.triggerRepaint()

    def add(self, shape: Any, crs: Any, land_class: LandClass) -> bool:
        """It is an edit like any other, which can be undone. False if the layer cannot be edited."""
        layer = self.layer
        if not layer.isEditable() and not layer.startEditing():
            return False
        shape.transform(transform_between(crs, layer.crs()))
        values = {layer.fields().lookupField(self.field): land_class.value}
        layer.beginEditCommand(f"Add an example of {land_class.name}")
        for part in shape.coerceToType(layer.wkbType()):
            layer.addFeature(core.QgsVectorLayerUtils.createFeature(layer, part, values))
        layer.endEditCommand()
        layer.triggerRepaint()
        return True


class Snapshot:
    """The labels at one moment, with their unsaved edits, which any thread may write to files."""

    def __init__(self, labels: Labels, folder: str) -> None:
        layer = labels.layer
        self.field, self.classes, self.crs = labels.field, labels.classes(), layer.crs()
        self.path = str(Path(folder, file_name_of(layer.name()) + ".fgb"))
        self.features: list[Any] = []  # once they are written, in the order of the file
        self._options: dict[str, list[str]] = {}
        self._source, self._fields = core.QgsVectorLayerFeatureSource(layer), layer.fields()

    def write_legend(self, path: str) -> str:
        """Names are numbered in alphabetical order, as the program would."""
        ids = {known: int(as_text(known.value)) for known in self.classes if is_id(known.value)}
        for known in sorted(set(self.classes) - set(ids), key=lambda known: known.name.casefold()):
            ids[known] = min(set(range(1, len(ids) + 2)) - set(ids.values()))
        with open(path, "w", newline="", encoding="utf-8") as file:
            rows = [(number, known.name, known.colour) for known, number in ids.items()]
            csv.writer(file).writerows([("id", "name", "color"), *rows])
        return path

    def write(self) -> dict[str, list[str]]:
        """Once. Returns the options that name its files."""
        self._options = self._options or self._write_files()
        return self._options

    def _write_files(self) -> dict[str, list[str]]:
        labelled = (feature for feature in self._source.getFeatures() if as_text(feature[self.field]))
        self.features = [feature for feature in labelled if not feature.geometry().isEmpty()]
        if len({as_text(feature[self.field]) for feature in self.features}) < 2:
            raise RefusedError("Draw or click an example of at least two classes.", 0)
        options = core.QgsVectorFileWriter.SaveVectorOptions()
        options.driverName, options.layerOptions = "FlatGeobuf", ["SPATIAL_INDEX=NO"]
        like = self._fields, core.QgsWkbTypes.Type.Unknown, self.crs
        write_features(self.path, self.features, like, options, core.QgsCoordinateTransformContext())
        legend = self.write_legend(str(Path(self.path).with_name("legend.csv")))
        return {"labels": [self.path], "field": [self.field], "legend": [legend]}

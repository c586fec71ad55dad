"""The part of the dock in which the user chooses the labels, adds classes, and draws examples."""

import math
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from qgis import core, gui
from qgis.PyQt.QtCore import pyqtSignal
from qgis.PyQt.QtGui import QColor
from qgis.PyQt.QtWidgets import (
    QColorDialog,
    QFileDialog,
    QFormLayout,
    QGroupBox,
    QLineEdit,
    QListWidgetItem,
)

from .grid import transform_between
from .label_layer import MOST_CLASSES, NEW_FIELD, Labels, LandClass, as_text, create_layer
from .live_map import LiveMap
from .map_tools import ClickTool, DrawTool
from .resident import Message
from .widgets import ShortList, button, row, slider, swatch

# All that changes the features or the classes of a layer.
SIGNALS = (
    *("featureAdded", "featureDeleted", "geometryChanged", "attributeValueChanged", "afterRollBack"),
    *("afterCommitChanges", "subsetStringChanged", "dataChanged", "crsChanged", "rendererChanged", "legendChanged"),
)
WIDEST_TOLERANCE = 1.5  # in standard deviations of the bands
PIXELS_ROUND_A_CORNER = 8


def ask_for_file(parent: Any, title: str, name: str, kind: str, may_exist: bool) -> str | None:
    """`name` is a suggestion, whose ending the file gets."""
    dialog = QFileDialog(parent, title, str(Path(core.QgsProject.instance().homePath() or Path.home(), name)), kind)
    dialog.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
    dialog.setDefaultSuffix(Path(name).suffix)
    dialog.setOption(QFileDialog.Option.DontConfirmOverwrite, may_exist)
    return dialog.selectedFiles()[0] if dialog.exec() else None


class LabelsPanel(QGroupBox):
    failed = pyqtSignal(str)

    def __init__(self, interface: Any, live: LiveMap) -> None:
        super().__init__("Labels")
        self.interface, self.live, self.canvas = interface, live, interface.mapCanvas()
        self.classes: list[LandClass] = []
        self.watched: Any = None
        filters = core.QgsMapLayerProxyModel.Filter
        self.layer_box = gui.QgsMapLayerComboBox(
            allowEmptyLayer=True, filters=filters.PolygonLayer | filters.PointLayer
        )
        self.layer_box.setLayer(None)
        self.field_box = gui.QgsFieldComboBox(allowEmptyFieldName=True)
        self.new_class = QLineEdit(placeholderText="Name of a new class")
        self.class_list = ShortList("Examples are of the selected class. Double-click one for its colour.")
        self.draw_tool, self.click_tool = DrawTool(self.canvas), ClickTool(self.canvas)
        self.draw_button = self.tool_button("Draw", "Click the corners, and right-click to finish", self.draw_tool)
        self.click_button = self.tool_button("Click", "A click grows into the like pixels round it", self.click_tool)
        self.undo_button = button("Undo", "Undo the last edit of the labels", self.undo)
        self.save_button = button("Save", "Save the edits of the labels to their file", self.save)
        self.growth = slider(35, "How unlike the pixels may be that a click grows into")

        layout = QFormLayout(self)
        layout.addRow("Layer", self.layer_box)
        layout.addRow("Class field", self.field_box)
        layout.addRow(self.class_list)
        layout.addRow(row(self.new_class, button("Add class", "Add a class of this name", self.add_class)))
        layout.addRow(row(self.draw_button, self.click_button, self.undo_button, self.save_button))
        layout.addRow("Growth", self.growth)

        self.layer_box.layerChanged.connect(self.choose_layer)
        self.field_box.fieldChanged.connect(self.choose_field)
        self.new_class.returnPressed.connect(self.add_class)
        self.class_list.itemDoubleClicked.connect(self.recolour)
        self.draw_tool.begun.connect(self.prepare_place)
        self.draw_tool.drawn.connect(lambda shape: self.add_example(shape, self.canvas_crs(), self.chosen_class()))
        self.click_tool.clicked.connect(self.grow)
        live.outdated.connect(self.show_classes)
        core.QgsProject.instance().layersWillBeRemoved.connect(self.forget_removed)

    def tool_button(self, text: str, tip: str, tool: Any) -> Any:
        made = button(text, tip, lambda: self.take_tool(tool))
        made.setCheckable(True)
        tool.setButton(made)
        return made

    def take_tool(self, tool: Any) -> None:
        self.canvas.setMapTool(tool)
        tool.button().setChecked(True)
        if self.live.labels:
            self.interface.setActiveLayer(self.live.labels.layer)  # whose edits Ctrl+Z undoes

    def put_tools_away(self) -> None:
        for tool in (self.draw_tool, self.click_tool):
            self.canvas.unsetMapTool(tool)

    def canvas_crs(self) -> Any:
        return self.canvas.mapSettings().destinationCrs()

    def forget_removed(self, ids: list[Any]) -> None:
        """Or the list would move on to another layer, and restyle it."""
        if self.watched and (self.watched.id() in ids or self.watched in ids):
            self.layer_box.setLayer(None)

    def choose_layer(self, layer: Any) -> None:
        for name in SIGNALS if self.watched else ():
            getattr(self.watched, name).disconnect(self.live.relabel)
        self.watched = layer
        for name in SIGNALS if layer else ():
            getattr(layer, name).connect(self.live.relabel)
        self.field_box.blockSignals(True)
        self.field_box.setLayer(layer)
        is_categorised = layer and isinstance(layer.renderer(), core.QgsCategorizedSymbolRenderer)
        self.field_box.setField(layer.renderer().classAttribute() if is_categorised else NEW_FIELD)
        self.field_box.blockSignals(False)
        self.choose_field(self.field_box.currentField())

    def choose_field(self, field: str) -> None:
        self.live.change(labels=Labels(self.watched, field) if self.watched and field else None)

    def show_classes(self) -> None:
        labels = self.live.labels
        classes = labels.classes() if labels else []
        if classes != self.classes:
            chosen = len(classes) - 1 if len(classes) == len(self.classes) + 1 else self.class_list.currentRow()
            self.classes = classes
            self.class_list.clear()
            for land_class in classes:
                self.class_list.addItem(QListWidgetItem(swatch(land_class.colour), land_class.name))
            self.class_list.setCurrentRow(min(max(chosen, 0), len(classes) - 1))
        self.draw_button.setEnabled(bool(labels and classes and not labels.are_points()))
        for widget in (self.click_button, self.undo_button, self.save_button):
            widget.setEnabled(bool(classes))
        if not classes or not self.draw_button.isEnabled():
            self.canvas.unsetMapTool(self.draw_tool)
        if labels and (values := labels.values_without_class()):
            self.add_classes(labels, [LandClass(value, as_text(value), "") for value in values])

    def add_class(self) -> None:
        name = " ".join(self.new_class.text().split())
        if not name or not (self.live.labels or self.create_labels()):
            return
        labels = self.live.labels
        assert labels
        if name.casefold() in (known.name.casefold() for known in labels.classes()):
            self.failed.emit(f"There is a class {name} already.")
            return
        self.new_class.clear()
        self.add_classes(labels, [LandClass(labels.value_for(name), name, "")])

    def add_classes(self, labels: Labels, added: list[LandClass]) -> None:
        """The program chooses colours that suit their names."""
        if len(labels.classes()) + len(added) > MOST_CLASSES:
            self.field_box.setField("")
            self.failed.emit(f"The field {labels.field} has over {MOST_CLASSES} classes; choose another.")
            return

        def add_with(reply: Message) -> None:
            if labels is not self.live.labels:
                return
            known = {as_text(land_class.value) for land_class in labels.classes()}
            coloured = zip(added, reply["colors"][-len(added) :], strict=True)
            new = [replace(own, colour=colour) for own, colour in coloured if as_text(own.value) not in known]
            if new:
                labels.set_classes([*labels.classes(), *new])

        entries = [{"name": own.name, "color": own.colour} for own in [*labels.classes(), *added]]
        self.live.ask("colours", {"classes": entries}, add_with)

    def create_labels(self) -> bool:
        if self.watched:
            self.failed.emit("Choose the field that holds the classes.")
            return False
        path = ask_for_file(self, "Where to keep the labels", "labels.gpkg", "GeoPackage (*.gpkg)", may_exist=True)
        if not path or not self.live.grid:
            return False
        try:
            layer = create_layer(path, self.live.grid.crs)
        except core.QgsProcessingException as error:
            self.failed.emit(str(error))
            return False
        self.layer_box.setLayer(core.QgsProject.instance().addMapLayer(layer))
        return True

    def chosen_class(self) -> LandClass | None:
        return self.classes[self.class_list.currentRow()] if self.classes else None

    def recolour(self) -> None:
        chosen, labels = self.chosen_class(), self.live.labels
        if chosen and labels and (colour := QColorDialog.getColor(QColor(chosen.colour), self)).isValid():
            labels.set_classes([replace(own, colour=colour.name()) if own == chosen else own for own in self.classes])

    def prepare_place(self, box: Any) -> None:
        """Its pixels are read while the user is still drawing."""
        margin = PIXELS_ROUND_A_CORNER * self.canvas.mapUnitsPerPixel()
        if self.live.grid and (window := self.live.grid.window_under(box.buffered(margin), self.canvas_crs())):
            self.live.ask("prepare", {"window": window})

    def grow(self, point: Any) -> None:
        grid, labels = self.live.grid, self.live.labels
        if not grid or not labels:
            return
        if labels.are_points():
            self.add_example(core.QgsGeometry.fromPointXY(point), self.canvas_crs(), self.chosen_class())
            return
        col, row_number = map(
            math.floor, grid.place_of(transform_between(self.canvas_crs(), grid.crs).transform(point))
        )
        details = {"col": col, "row": row_number, "tolerance": WIDEST_TOLERANCE * self.growth.value() / 100}
        self.live.ask("grow", details, partial(self.add_grown, self.chosen_class()))

    def add_grown(self, land_class: LandClass | None, reply: Message) -> None:
        if grid := self.live.grid:
            self.add_example(grid.shape_of(reply["runs"]), grid.crs, land_class)

    def add_example(self, shape: Any, crs: Any, land_class: LandClass | None) -> None:
        labels = self.live.labels
        if labels and land_class and not labels.add(shape, crs, land_class):
            self.failed.emit(f"{labels.layer.name()} cannot be edited; export it as a GeoPackage, and choose that.")

    def undo(self) -> None:
        self.watched.undoStack().undo()
        self.watched.triggerRepaint()

    def save(self) -> None:
        if self.watched.isEditable() and not self.watched.commitChanges(False):
            self.failed.emit("\n".join(self.watched.commitErrors()))

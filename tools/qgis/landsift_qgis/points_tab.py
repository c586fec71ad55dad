"""The dock's second tab, which steps through the points of `sample` with a key for each class."""

from typing import Any

from qgis import core, gui
from qgis.PyQt.QtCore import Qt
from qgis.PyQt.QtGui import QColor
from qgis.PyQt.QtWidgets import QFormLayout, QLineEdit, QListWidget, QListWidgetItem, QWidget

from .grid import transform_between
from .label_layer import LandClass, as_text, classes_of
from .overlay import OUTLINE_LEVEL
from .widgets import button, note, row, swatch

FIELD = "reference"
KEYS = "1234567890abcdefghijklmnpquvwxyz"  # QGIS has the other letters
MARKER_SIDE = 24


class PointsTab(QWidget):
    def __init__(self, interface: Any) -> None:
        super().__init__()
        self.canvas = interface.mapCanvas()
        self.ids: list[int] = []
        self.place = 0  # among those, of the point in hand
        self.classes: list[LandClass] = []
        self.hidden_maps: list[str] = []
        filters = core.QgsMapLayerProxyModel.Filter
        self.points_box = gui.QgsMapLayerComboBox(allowEmptyLayer=True, filters=filters.PointLayer)
        self.classes_box = gui.QgsMapLayerComboBox(allowEmptyLayer=True, toolTip="A class map, or a layer of labels")
        self.class_list, self.status = QListWidget(), note()
        self.other = QLineEdit(placeholderText="Another class, then Enter")
        self.marker = gui.QgsVertexMarker(self.canvas)
        self.marker.setIconType(gui.QgsVertexMarker.IconType.ICON_BOX)
        self.marker.setIconSize(MARKER_SIDE)
        self.marker.setPenWidth(3)
        self.marker.setColor(QColor("yellow"))
        self.marker.setZValue(OUTLINE_LEVEL + 2)
        self.marker.hide()
        self.back_button = button("Back", "The point before; Backspace", lambda: self.go_to(self.place - 1))
        self.skip_button = button("Skip", "The next point", lambda: self.go_to(self.place + 1))

        layout = QFormLayout(self)
        layout.addRow("Points", self.points_box)
        layout.addRow("Classes of", self.classes_box)
        for part in (self.status, self.class_list, self.other, row(self.back_button, self.skip_button)):
            layout.addRow(part)
        self.class_list.setFocusPolicy(Qt.FocusPolicy.NoFocus)  # or it would take the keys
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.points_box.layerChanged.connect(self.begin)
        self.classes_box.layerChanged.connect(self.list_classes)
        self.class_list.itemClicked.connect(lambda item: self.label(self.classes[self.class_list.row(item)].name))
        self.other.returnPressed.connect(self.label_as_other)
        self.canvas.keyPressed.connect(self.take_key)

    def showEvent(self, _event: Any) -> None:
        layers = list(core.QgsProject.instance().mapLayers().values())
        if not self.points():
            self.points_box.setLayer(next((layer for layer in layers if self.has_field(layer)), None))
        if not self.classes:
            with_classes = [layer for layer in layers if classes_of(layer) and not self.has_field(layer)]
            with_classes.sort(key=lambda layer: isinstance(layer, core.QgsVectorLayer))  # a map is the likelier
            self.classes_box.setLayer(with_classes[0] if with_classes else None)
        self.begin()

    def hideEvent(self, _event: Any) -> None:
        self.marker.hide()

    def hide_maps(self) -> None:
        """A class map would sway whoever labels the points that are to test it."""
        for node in core.QgsProject.instance().layerTreeRoot().findLayers():
            if isinstance(node.layer(), core.QgsRasterLayer) and classes_of(node.layer()) and node.isVisible():
                node.setItemVisibilityChecked(False)
                self.hidden_maps.append(node.layerId())

    def show_maps_again(self) -> None:
        while self.hidden_maps:
            if node := core.QgsProject.instance().layerTreeRoot().findLayer(self.hidden_maps.pop()):
                node.setItemVisibilityChecked(True)

    def keyPressEvent(self, event: Any) -> None:
        self.take_key(event)

    def take_key(self, event: Any) -> None:
        if not self.isVisible() or event.isAutoRepeat():
            return
        by_key = dict(zip(KEYS, self.classes, strict=False))
        if event.key() == Qt.Key.Key_Backspace:
            self.go_to(self.place - 1)
        elif event.text() in by_key:
            self.label(by_key[event.text()].name)

    @staticmethod
    def has_field(layer: Any) -> bool:
        return isinstance(layer, core.QgsVectorLayer) and layer.fields().lookupField(FIELD) >= 0

    def points(self) -> Any:
        layer = self.points_box.currentLayer()
        return layer if self.has_field(layer) else None

    def unlabelled(self) -> set[int]:
        return {point.id() for point in self.points().getFeatures() if not as_text(point[FIELD])}

    def begin(self) -> None:
        """At the first point without a class."""
        if not self.isVisible():
            return
        self.ids = [point.id() for point in self.points().getFeatures()] if self.points() else []
        self.list_classes()
        self.go_on_from(0)

    def list_classes(self) -> None:
        layer = self.classes_box.currentLayer()
        self.show_classes(classes_of(layer) if layer else [])

    def show_classes(self, classes: list[LandClass]) -> None:
        self.classes = classes
        self.class_list.clear()
        for place, land_class in enumerate(classes):
            key = KEYS[place] if place < len(KEYS) else " "
            self.class_list.addItem(QListWidgetItem(swatch(land_class.colour), f"{key}   {land_class.name}"))

    def go_on_from(self, first: int) -> None:
        """To the next point without a class, which may be one that was skipped."""
        waiting = self.unlabelled() if self.ids else set()
        places = [*range(first, len(self.ids)), *range(first)]
        self.go_to(next((place for place in places if self.ids[place] in waiting), len(self.ids)))

    def go_to(self, place: int) -> None:
        self.place = min(max(place, 0), len(self.ids))
        self.marker.setVisible(self.place < len(self.ids))
        self.setFocus()
        if not self.ids:
            self.status.setText(f"Choose points that have a field {FIELD}, as 'Sample points to label' writes.")
            return
        left = len(self.unlabelled())
        if self.place == len(self.ids):
            self.status.setText(f"{left} left." if left else "All points have a class. Now run 'Assess a map'.")
            return
        point = self.points().getFeature(self.ids[self.place])
        given = f", labelled {as_text(point[FIELD])}" if as_text(point[FIELD]) else ""
        self.status.setText(f"Point {self.place + 1} of {len(self.ids)}{given}; {left} left. What is truly there?")
        if point.hasGeometry():
            to_canvas = transform_between(self.points().crs(), self.canvas.mapSettings().destinationCrs())
            centre = to_canvas.transform(point.geometry().centroid().asPoint())
            self.marker.setCenter(centre)
            self.canvas.setCenter(centre)
            self.canvas.refresh()

    def label_as_other(self) -> None:
        if name := self.other.text().strip():
            self.other.clear()
            if name.casefold() not in (known.name.casefold() for known in self.classes):
                self.show_classes([*self.classes, LandClass(name, name, "#ffffff")])
            self.label(name)

    def label(self, name: str) -> None:
        """It is saved at once, unless the user is editing the layer anyway."""
        layer = self.points()
        if not layer or self.place >= len(self.ids):
            return
        field = layer.fields().lookupField(FIELD)
        if layer.fields()[field].isNumeric():
            self.status.setText(f"The field {FIELD} holds numbers, and must hold text for a class's name.")
            return
        saves = not layer.isEditable()
        if saves and not layer.startEditing():
            self.status.setText(f"{layer.name()} cannot be edited; export it as a GeoPackage, and choose that.")
            return
        layer.changeAttributeValue(self.ids[self.place], field, name)
        if saves and not layer.commitChanges():
            self.status.setText("\n".join(layer.commitErrors()))
            return
        layer.triggerRepaint()
        self.go_on_from(self.place + 1)

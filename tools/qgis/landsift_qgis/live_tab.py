"""The dock's first tab, from the scene to the finished map."""

from pathlib import Path
from typing import Any

from qgis import core, gui
from qgis.PyQt.QtWidgets import QComboBox, QFormLayout, QGroupBox, QProgressBar, QVBoxLayout, QWidget

from .grid import transform_between
from .label_layer import Snapshot
from .labels_panel import LabelsPanel, ask_for_file
from .live_map import LiveMap
from .resident import Message
from .scene_choice import SceneChoice, SceneDialog
from .whole_map import WholeMap
from .widgets import ShortList, button, note, row, scrolled, slider

# The first is the default, since it alone keeps up with the mouse on a series of a hundred features.
METHODS = {
    "Small neural network": {"method": "mlp", "hidden": "32", "max-per-class": "3000"},
    "Nearest neighbours": {"method": "knn"},
    "Random forest": {"method": "random-forest"},
    "Neural network": {"method": "mlp"},
    "Maximum likelihood": {"method": "max-likelihood"},
}
SHOWS = {"Classes": "classes", "Uncertainty, in yellow": "uncertainty", "Nothing": None}
FIRST_OPACITY = 70
FIRST_ADVICE = "Choose a raster layer, or press Series… for dates and products."
SERIES_TIP = "A series or products, and how to read any scene"
MOST_LISTED_SUSPECTS = 100


class LiveTab(QWidget):
    def __init__(self, interface: Any, live: LiveMap) -> None:
        super().__init__()
        self.live, self.canvas = live, interface.mapCanvas()
        self.whole_map: WholeMap | None = None
        self.suspect_shapes: list[Any] = []
        self.messages: dict[str, list[str]] = {"open": [FIRST_ADVICE]}  # by the step or the event that they are from
        self.labels_panel = LabelsPanel(interface, live)
        self.status, self.progress = note(), QProgressBar(textVisible=True)
        self.map_button = button("Map the whole scene…", "Write the map as a GeoTIFF, and load it", self.map_scene)
        layout = QVBoxLayout(self)
        layout.addWidget(scrolled((self.scene_group(), 0), (self.labels_panel, 1), (self.map_group(), 0)), 1)
        for widget in (self.status, self.progress, self.map_button):
            layout.addWidget(widget)

        live.answered.connect(self.on_answer)
        live.refused.connect(self.on_refusal)
        live.outdated.connect(self.forget_model)
        live.worker.progressed.connect(self.show_progress)
        live.worker.became_idle.connect(self.progress.reset)
        live.worker.restarted.connect(lambda text: self.say("restart", [text]))
        self.labels_panel.failed.connect(lambda text: self.say("labels", [text]))
        core.QgsProject.instance().layersWillBeRemoved.connect(self.forget_removed)
        core.QgsProject.instance().cleared.connect(self.close_scene)
        self.close_scene()

    def scene_group(self) -> Any:
        self.scene_box = gui.QgsMapLayerComboBox(
            allowEmptyLayer=True, filters=core.QgsMapLayerProxyModel.Filter.RasterLayer
        )
        self.scene_box.setLayer(None)
        self.scene_box.activated.connect(self.open_layer)
        self.series_button = button("Series…", SERIES_TIP, self.open_form)
        self.picture_box = QComboBox(toolTip="The dock draws the scene itself, for one that is no layer")
        self.picture_box.currentIndexChanged.connect(
            lambda: self.live.change(shown_period=self.picture_box.currentData())
        )
        group = QGroupBox("Scene")
        layout = QFormLayout(group)
        layout.addRow(row(self.scene_box, self.series_button))
        layout.addRow("Picture", self.picture_box)
        return group

    def map_group(self) -> Any:
        self.method_box, self.shows_box = QComboBox(), QComboBox()
        self.method_box.addItems(METHODS)
        self.shows_box.addItems(SHOWS)
        self.opacity = slider(FIRST_OPACITY, "The opacity of the live map")
        self.accuracy, self.suspect_list = note(), ShortList("Examples that look wrong; click one to go to it")
        self.method_box.currentTextChanged.connect(lambda name: self.live.change(method=METHODS[name]))
        self.shows_box.currentTextChanged.connect(self.show_map)
        self.opacity.valueChanged.connect(lambda percent: self.live.map.setOpacity(percent / 100))
        self.suspect_list.itemClicked.connect(self.go_to_suspect)
        self.live.change(method=METHODS[self.method_box.currentText()])
        self.live.map.setOpacity(FIRST_OPACITY / 100)
        group = QGroupBox("Live map")
        layout = QFormLayout(group)
        layout.addRow("Method", self.method_box)
        layout.addRow("Shows", self.shows_box)
        layout.addRow("Opacity", self.opacity)
        layout.addRow(self.accuracy)
        layout.addRow(self.suspect_list)
        return group

    def show_map(self) -> None:
        self.live.change(shows=SHOWS[self.shows_box.currentText()])

    def show_picture(self) -> None:
        """That of the middle period, unless the scene can be seen already."""
        if self.live.scene and not self.live.scene.is_on_canvas and self.picture_box.currentIndex() == 0:
            self.picture_box.setCurrentIndex((self.picture_box.count() + 1) // 2)

    def open_layer(self) -> None:
        layer = self.scene_box.currentLayer()
        self.open_scene(SceneChoice({"SCENE": [layer.id()]}, is_on_canvas=True) if layer else None)

    def open_form(self) -> None:
        dialog = SceneDialog(self.live.scene.values if self.live.scene else {}, self)
        dialog.exec()
        if dialog.values is not None:
            self.scene_box.setLayer(None)
            self.open_scene(SceneChoice(dialog.values, is_on_canvas=False))

    def close_scene(self) -> None:
        self.scene_box.setLayer(None)
        self.open_scene(None)

    def forget_removed(self, ids: list[Any]) -> None:
        layer = self.scene_box.currentLayer()
        if layer and (layer.id() in ids or layer in ids):
            self.close_scene()

    def open_scene(self, scene: SceneChoice | None) -> None:
        self.live.change(scene=scene)
        self.scene_box.setAllowEmptyLayer(True, "As in the form" if scene and not scene.is_on_canvas else "")
        self.picture_box.clear()
        self.labels_panel.setEnabled(False)
        self.labels_panel.put_tools_away()
        self.messages = {}
        self.say("open", ["Opening the scene…" if scene else FIRST_ADVICE])

    def show_scene(self, opened: Message) -> None:
        """Unless it is open already, and its process has only been started again."""
        if self.picture_box.count() > 0 or not self.live.grid or not self.live.scene:
            return
        self.picture_box.addItem("None", None)
        for period in dict.fromkeys(band["period"] for band in opened["bands"] if band["period"]) or [""]:
            self.picture_box.addItem(period or "The scene", period)
        self.show_picture()
        self.labels_panel.setEnabled(True)
        project = core.QgsProject.instance()
        if not project.mapLayers():
            project.setCrs(self.live.grid.crs)
        if not project.mapLayers() or not self.live.view():
            self.canvas.setExtent(self.live.grid.extent(self.canvas.mapSettings().destinationCrs()))
            self.canvas.refresh()

    def on_answer(self, name: str, reply: Message) -> None:
        self.say(name, reply["warnings"])
        if name == "open":
            self.show_scene(reply)
            self.series_button.setToolTip("\n".join([SERIES_TIP, *reply["readings"]]))
            self.advise()
        elif name == "train":
            self.map_button.setEnabled(self.whole_map is None)
            self.accuracy.setText("Checking the labels…")
        elif name == "validate":
            share = reply["assessment"]["overall_accuracy"]
            self.accuracy.setText(f"Held out, {share:.1%} of the labelled pixels get their class.")
            self.accuracy.setToolTip("\n".join(reply["assessment"]["notes"][:1]))
        elif name == "audit" and self.live.snapshot:
            self.list_suspects(reply["suspects"][:MOST_LISTED_SUSPECTS], self.live.snapshot)

    def on_refusal(self, name: str, text: str) -> None:
        if name == "validate":
            self.accuracy.setText(f"No held-out accuracy: {text}")
        elif name != "audit" or self.accuracy.toolTip():
            self.say(name, [text])

    def list_suspects(self, suspects: list[Message], snapshot: Snapshot) -> None:
        self.suspect_shapes = [snapshot.features[suspect["place"]].geometry() for suspect in suspects]
        self.suspect_list.clear()
        for suspect in suspects:
            likelier = f"looks like {suspect['likelier']}" if suspect["likelier"] else "is mixed"
            self.suspect_list.addItem(f"Suspect: {suspect['class']} that {likelier}")

    def go_to_suspect(self) -> None:
        if snapshot := self.live.snapshot:
            centre = self.suspect_shapes[self.suspect_list.currentRow()].boundingBox().center()
            to_canvas = transform_between(snapshot.crs, self.canvas.mapSettings().destinationCrs())
            self.canvas.setCenter(to_canvas.transform(centre))
            self.canvas.refresh()

    def forget_model(self) -> None:
        self.accuracy.clear()
        self.accuracy.setToolTip("")
        self.suspect_list.clear()
        self.map_button.setEnabled(False)
        self.messages = {"open": self.messages.get("open", [])}
        self.advise()

    def advise(self) -> None:
        lacks_labels = self.live.grid and not self.live.labels
        self.say("labels", ["Add a class, or choose a layer."] if lacks_labels else [])

    def say(self, source: str, texts: list[str]) -> None:
        self.messages[source] = texts
        lines = dict.fromkeys(text for texts in self.messages.values() for text in texts)
        self.status.setText("\n".join(lines))

    def show_progress(self, task: str, share: float) -> None:
        self.progress.setFormat(f"{task.capitalize()} %p%")
        self.progress.setValue(round(100 * share))

    def map_scene(self) -> None:
        scene, labels, snapshot = self.live.scene, self.live.labels, self.live.snapshot
        path = ask_for_file(self, "Where to write the map", "land-cover.tif", "GeoTIFF (*.tif)", may_exist=False)
        if not (path and scene and labels and snapshot):
            return
        legend = snapshot.write_legend(str(Path(self.live.folder.name, "colours.csv")))
        training = {"LABELS": labels.layer.id(), "FIELD": labels.field, "LEGEND": legend}
        method = {name.upper().replace("-", "_"): value for name, value in self.live.method.items()}
        self.map_button.setEnabled(False)
        self.say("map", ["Mapping the whole scene…"])
        self.whole_map = WholeMap({**scene.values, **training, **method, "OUTPUT": path})
        self.whole_map.ended.connect(self.show_whole_map)

    def show_whole_map(self, layer: Any, text: str) -> None:
        self.whole_map = None
        self.map_button.setEnabled(True)
        self.say("map", [text])
        if layer:  # which the dock's pictures would cover
            self.shows_box.setCurrentText("Nothing")
            self.picture_box.setCurrentIndex(0)

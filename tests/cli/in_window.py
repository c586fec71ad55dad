"""What a user does in the dock. QGIS runs the function that LANDSIFT_SCENARIO names."""

import json
import os
from pathlib import Path

import processing
from qgis import core, utils
from qgis.PyQt.QtCore import QDate, Qt
from qgis.PyQt.QtTest import QTest
from qgis.PyQt.QtWidgets import QTextEdit
from window import User, choose_file, click, pause, run, screenshot, wait_until

EXAMPLES = json.loads(Path("examples.json").read_text())  # each has a class, a column, a row and a side


def map_whole_scene(user, name):
    choose_file(name)
    click(user.tab.map_button)
    wait_until(lambda: user.tab.whole_map is None)
    user.settle()


def from_an_empty_project():
    user, seen = User(), {}
    screenshot("empty")
    user.open_form({"SCENE_FOLDER": str(Path("series").absolute()), "PERIOD": "month", "FROM": QDate(2024, 3, 1)})
    for name in dict.fromkeys(example[0] for example in EXAMPLES):
        user.add_class(name)
    seen["without examples"] = [user.preview(), user.tab.status.text()]
    for example in EXAMPLES[:-2]:
        user.draw_square(*example)
    name, col, row, _ = EXAMPLES[-2]
    user.choose_class(name)
    click(user.panel.click_button)
    user.click_at(col + 1.5, row + 1.5)
    user.settle()
    layer = user.live.labels.layer
    seen["drawn"], seen["accuracy"] = user.preview(), user.tab.accuracy.text()

    screenshot("live")
    user.draw_square("water", *EXAMPLES[-1][1:])
    seen["with a wrong one"] = user.preview()
    seen["suspects"] = [user.tab.suspect_list.item(row).text() for row in range(user.tab.suspect_list.count())]
    screenshot("suspect")
    click(user.panel.undo_button)
    user.settle()
    seen["undone"] = user.preview()

    user.live.worker.resident.process.kill()
    wait_until(lambda: "started again" in user.tab.status.text())
    user.settle()
    seen["restarted"], seen["labels"] = user.preview(), layer.featureCount()
    user.look_at(40, 30, 50, 40)
    seen["panned"] = user.preview()
    user.tab.shows_box.setCurrentIndex(1)
    user.settle()
    seen["uncertainty"] = user.preview()
    screenshot("uncertainty")

    map_whole_scene(user, "map.tif")
    click(user.panel.save_button)
    seen["colours"] = {known.name: known.colour for known in user.panel.classes}
    seen["points"] = check_points(user)
    process = user.live.worker.resident.process
    utils.unloadPlugin("landsift_qgis")
    return {**seen, "has ended": process.poll() is not None, "errors": user.errors}


def check_points(user):
    here = Path.cwd()
    values = {"MAP": str(here / "map.tif"), "PER_CLASS": 2, "BLIND": True, "OUTPUT": str(here / "points.gpkg")}
    processing.runAndLoadResults("landsift:sample", values)
    tab = user.dock.points_tab
    user.dock.tabs.setCurrentWidget(tab)
    centres = []
    for key in ["2", "1", Qt.Key.Key_Backspace, "5", "3"]:
        centres.append([user.canvas.center().x(), user.canvas.center().y()])
        QTest.keyClick(user.canvas if key == "3" else tab, key)
    user.settle()
    screenshot("points")
    return {"layers": [layer.name() for layer in user.canvas.layers()], "centres": centres, "status": tab.status.text()}


def with_layers_in_another_crs():
    """Returns the canvas's colours at some pixels of the scene."""
    user = User()
    user.open_layer(Path("scene.tif").absolute())
    core.QgsProject.instance().setCrs(core.QgsCoordinateReferenceSystem("EPSG:32635"))
    user.canvas.setRotation(20)
    labels = core.QgsProject.instance().addMapLayer(core.QgsVectorLayer(str(Path("areas.gpkg").absolute()), "areas"))
    user.panel.layer_box.setLayer(labels)
    user.tab.opacity.setValue(100)
    user.canvas.zoomToFullExtent()
    user.canvas.zoomOut()
    user.settle()
    user.add_class("marsh")
    user.draw_square("marsh", *EXAMPLES[0][1:])
    screenshot("another-crs")
    user.live.outlines.clear()
    user.live.suspects.clear()
    shown = user.canvas.viewport().grab().toImage()
    places = [(col, row) for row in range(0, 30, 3) for col in range(0, 40, 3)]
    colours = [
        shown.pixelColor(user.on_screen(col + 0.5, row + 0.5) * shown.devicePixelRatio()).name() for col, row in places
    ]
    map_whole_scene(user, "map.tif")
    user.tab.shows_box.setCurrentIndex(0)
    user.settle()
    had_map = user.preview() is not None
    labels.rollBack()
    core.QgsProject.instance().removeMapLayer(labels)
    user.settle()
    return {"places": places, "colours": colours, "maps": [had_map, user.preview() is not None]}


def on_a_plain_image():
    user = User()
    core.QgsProject.instance().setCrs(core.QgsCoordinateReferenceSystem("EPSG:32633"))
    user.open_layer(Path("plain.tif").absolute())
    for example in EXAMPLES:
        user.add_class(example[0])
        user.draw_square(*example)
    map_whole_scene(user, "map.tif")
    return {}


def run_from_form():
    """With every other field as the form has it."""
    User()
    scene = utils.iface.addRasterLayer(str(Path("scene.tif").absolute()), "Valley")
    labels = core.QgsProject.instance().addMapLayer(core.QgsVectorLayer(str(Path("areas.gpkg").absolute()), "areas"))
    values = {"SCENE": [scene], "LABELS": labels, "FIELD": "class", "VALIDATE": True}
    dialog = processing.createAlgorithmDialog("landsift:classify", values)
    dialog.resize(1100, 800)
    dialog.show()
    click(dialog.runButton())
    wait_until(dialog.wasExecuted)
    screenshot("log", dialog)
    layers = [layer.name() for layer in core.QgsProject.instance().mapLayers().values()]
    without_area = processing.createAlgorithmDialog(
        "landsift:search", {"URL": "http://127.0.0.1/?key=hush", "COLLECTION": "c"}
    )
    without_area.show()
    click(without_area.runButton())
    wait_until(lambda: "needs" in without_area.findChild(QTextEdit, "txtLog").toPlainText())
    return {
        "log of a search": without_area.findChild(QTextEdit, "txtLog").toPlainText(),
        "log": dialog.findChild(QTextEdit, "txtLog").toPlainText(),
        "summary": json.loads(dialog.results()["JSON"]),
        "map": dialog.results()["OUTPUT"],
        "accuracy": dialog.results()["OVERALL_ACCURACY"],
        "layers": sorted(layers),
    }


def forms():
    """The captions that each form shows before its advanced part is opened."""
    User()
    shown = {}
    for algorithm in core.QgsApplication.processingRegistry().providerById("landsift").algorithms():
        dialog = processing.createAlgorithmDialog(algorithm.id())
        dialog.resize(1000, 760)
        dialog.show()
        pause(0.05)
        wrappers = dialog.mainWidget().wrappers
        shown[algorithm.name()] = [key for key, wrapper in wrappers.items() if wrapper.wrappedWidget().isVisible()]
        screenshot(f"form-{algorithm.name()}", dialog)
        dialog.close()
    return shown


run(globals()[os.environ["LANDSIFT_SCENARIO"]])

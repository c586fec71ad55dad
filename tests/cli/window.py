"""Drives the plugin's dock with the mouse and the keys, in QGIS's own window. QGIS runs a script that uses this."""

import faulthandler
import json
import os
import sys
import time
import traceback
from pathlib import Path

import numpy as np
from qgis import core, utils
from qgis.PyQt.QtCore import QCoreApplication, QEventLoop, Qt, QTimer
from qgis.PyQt.QtTest import QTest
from qgis.PyQt.QtWidgets import QApplication, QLineEdit


def pause(seconds):
    loop = QEventLoop()
    QTimer.singleShot(round(1000 * seconds), loop.quit)
    loop.exec()


def wait_until(condition, seconds=40):
    end = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < end, "it took too long"
        pause(0.005)


def answer_dialog(action):
    """Of the dialog that is about to open."""

    def act():
        wait_until(QApplication.activeModalWidget)
        action(QApplication.activeModalWidget())

    QTimer.singleShot(0, act)


def choose_file(name):
    def choose(dialog):
        dialog.findChild(QLineEdit, "fileNameEdit").setText(str(Path(name).absolute()))
        dialog.accept()

    answer_dialog(choose)


def click(widget):
    assert widget.isEnabled()
    QTest.mouseClick(widget, Qt.MouseButton.LeftButton)


def screenshot(name, widget=None):
    """Only if LANDSIFT_SCREENSHOTS names a folder."""
    if folder := os.environ.get("LANDSIFT_SCREENSHOTS"):
        utils.iface.messageBar().clearWidgets()
        pause(0.5)
        (widget or utils.iface.mainWindow()).grab().save(f"{folder}/{name}.png")


class User:
    def __init__(self, size=(1400, 900)):
        QCoreApplication.setAttribute(Qt.ApplicationAttribute.AA_DontUseNativeDialogs)
        self.errors = []
        utils.showException = lambda *error, **_: self.errors.append("".join(traceback.format_exception(*error[:3])))
        utils.iface.mainWindow().setGeometry(0, 0, *size)
        utils.iface.newProject()
        for name in ("processing", "landsift_qgis"):
            assert name in utils.plugins or (utils.loadPlugin(name) and utils.startPlugin(name))
        self.plugin, self.canvas = utils.plugins["landsift_qgis"], utils.iface.mapCanvas()
        self.plugin.action.trigger()
        self.dock = self.plugin.dock
        self.live, self.tab, self.panel = self.dock.live, self.dock.live_tab, self.dock.live_tab.labels_panel
        self.settle()

    def settle(self):
        """Until the dock has nothing left to do or to show."""
        for _ in range(3):
            wait_until(lambda: self.errors or (self.live.is_idle() and not self.canvas.isDrawing()))
            pause(0.03)
        assert not self.errors, self.errors[0]

    def open_form(self, values):
        def fill_in(dialog):
            dialog.setParameters(values)
            screenshot("scene-form", dialog)
            click(dialog.runButton())

        answer_dialog(fill_in)
        click(self.tab.series_button)
        self.settle()

    def open_layer(self, path):
        layer = utils.iface.addRasterLayer(str(path), Path(path).stem)
        self.tab.scene_box.setLayer(layer)
        self.tab.scene_box.activated.emit(self.tab.scene_box.currentIndex())
        self.settle()

    def add_class(self, name):
        if not self.live.labels:
            choose_file("labels.gpkg")
        QTest.keyClicks(self.panel.new_class, name + "\r")
        self.settle()

    def choose_class(self, name):
        self.panel.class_list.setCurrentRow([known.name for known in self.panel.classes].index(name))

    def on_screen(self, col, row):
        """Of a place in the scene's pixels."""
        grid, settings = self.live.grid, self.canvas.mapSettings()
        to_canvas = core.QgsCoordinateTransform(grid.crs, settings.destinationCrs(), core.QgsProject.instance())
        return settings.mapToPixel().transform(to_canvas.transform(grid.point_at(col, row))).toQPointF().toPoint()

    def click_at(self, col, row, button=Qt.MouseButton.LeftButton):
        QTest.mouseClick(self.canvas.viewport(), button, Qt.KeyboardModifier.NoModifier, self.on_screen(col, row))

    def begin_square(self, name, col, row, side, seconds_between_clicks=0):
        self.choose_class(name)
        click(self.panel.draw_button)
        for corner in [(col, row), (col + side, row), (col + side, row + side), (col, row + side)]:
            self.click_at(*corner)
            pause(seconds_between_clicks)

    def draw_square(self, name, col, row, side):
        self.begin_square(name, col, row, side)
        self.click_at(col, row, Qt.MouseButton.RightButton)
        self.settle()

    def look_at(self, col, row, width, height):
        self.canvas.setExtent(self.live.grid.shape_of([(col, row, width, height)]).boundingBox())
        self.canvas.refresh()
        self.settle()

    def preview(self):
        """The window and the step of the live map, and its colours as 0xAARRGGBB."""
        picture = self.live.map
        if picture.image is None:
            return None
        pixels = np.frombuffer(picture.image.constBits().asstring(picture.image.sizeInBytes()), np.uint32)
        colours = pixels.reshape(picture.image.height(), -1).tolist()
        return {"window": picture.reply["window"], "step": picture.reply["step"], "colours": colours}


def run(scenario, most_seconds=100):
    """Writes result.json, and ends QGIS. A dialog that nobody answers ends it too, with the place on standard error."""

    def play():
        faulthandler.enable(sys.__stderr__)
        faulthandler.dump_traceback_later(most_seconds, file=sys.__stderr__, exit=True)
        try:
            result = scenario()
        except BaseException:
            screenshot("failure")
            result = {"failure": traceback.format_exc()}
        Path("result.json").write_text(json.dumps(result))
        os._exit(0)  # QGIS is apt to crash while Python is torn down

    QTimer.singleShot(0, play)

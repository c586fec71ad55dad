"""The panel in which the user draws labels and sees their map."""

from typing import Any

from qgis import gui
from qgis.PyQt.QtWidgets import QTabWidget

from .live_map import LiveMap
from .live_tab import LiveTab
from .points_tab import PointsTab


class Dock(gui.QgsDockWidget):
    def __init__(self, interface: Any) -> None:
        super().__init__("landsift", interface.mainWindow())
        self.setObjectName("landsift")
        self.live = LiveMap(interface.mapCanvas())
        self.live_tab, self.points_tab = LiveTab(interface, self.live), PointsTab(interface)
        self.tabs = QTabWidget()
        self.tabs.addTab(self.live_tab, "Live map")
        self.tabs.addTab(self.points_tab, "Check points")
        self.setWidget(self.tabs)
        self.tabs.currentChanged.connect(self.show_tab)
        self.closed.connect(self.live_tab.close_scene)

    def show_tab(self) -> None:
        if self.tabs.currentWidget() is self.points_tab:
            self.live.change(shows=None)
            self.live_tab.labels_panel.put_tools_away()
            self.live_tab.show_picture()
            self.points_tab.hide_maps()
        else:
            self.live_tab.show_map()
            self.points_tab.show_maps_again()

    def shut_down(self) -> None:
        """Ends the resident process, and takes all that the dock has drawn off the canvas."""
        panel = self.live_tab.labels_panel
        panel.put_tools_away()
        panel.layer_box.setLayer(None)
        for item in (panel.draw_tool.band, self.points_tab.marker):
            self.live.canvas.scene().removeItem(item)
        self.live.close()

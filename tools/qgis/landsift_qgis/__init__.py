"""landsift in QGIS: a Processing provider, and a dock with a live map."""

from typing import Any

from qgis.core import QgsApplication
from qgis.PyQt.QtCore import Qt

from .provider import Provider

MENU = "landsift"


class Plugin:
    def __init__(self, interface: Any) -> None:
        self.interface = interface  # None without a window
        self.provider: Provider | None = None
        self.action: Any = None
        self.dock: Any = None

    def initProcessing(self) -> None:
        if self.provider is None:
            self.provider = Provider()
            QgsApplication.processingRegistry().addProvider(self.provider)

    def initGui(self) -> None:
        self.initProcessing()
        if self.interface and self.provider:
            from qgis.PyQt.QtWidgets import QAction  # qgis_process has no widgets

            self.action = QAction(self.provider.icon(), "Live map", self.interface.mainWindow(), toolTip="landsift")
            self.interface.addPluginToRasterMenu(MENU, self.action)
            self.action.triggered.connect(self.show_dock)
            self.interface.addRasterToolBarIcon(self.action)

    def show_dock(self) -> None:
        from .dock import Dock

        if self.dock is None:
            self.dock = Dock(self.interface)
            self.interface.addDockWidget(Qt.DockWidgetArea.RightDockWidgetArea, self.dock)
        self.dock.setUserVisible(True)

    def unload(self) -> None:
        if self.dock:
            self.dock.shut_down()
            self.interface.removeDockWidget(self.dock)
            self.dock.deleteLater()
        if self.action:
            self.interface.removeRasterToolBarIcon(self.action)
            self.interface.removePluginRasterMenu(MENU, self.action)
        QgsApplication.processingRegistry().removeProvider(self.provider)
        self.provider = self.action = self.dock = None


def classFactory(interface: Any) -> Plugin:
    return Plugin(interface)

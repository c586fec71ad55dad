"""An algorithm for each command in commands.json, which the build makes from `landsift describe`."""

import json
from pathlib import Path

from processing.core.ProcessingConfig import ProcessingConfig, Setting
from qgis.core import QgsProcessingProvider
from qgis.PyQt.QtGui import QIcon

from .algorithm import Algorithm
from .program import MISSING, SETTING, find_program


class Provider(QgsProcessingProvider):
    def id(self) -> str:
        return "landsift"

    def name(self) -> str:
        return "landsift"

    def icon(self) -> QIcon:
        return QIcon(str(Path(__file__).with_name("icon.png")))

    def load(self) -> bool:
        ProcessingConfig.settingIcons[self.name()] = self.icon()
        ProcessingConfig.addSetting(
            Setting(self.name(), SETTING, "The program, if it is not on the PATH", "", valuetype=Setting.FILE)
        )
        ProcessingConfig.readSettings()
        self.refreshAlgorithms()
        return True

    def unload(self) -> None:
        ProcessingConfig.removeSetting(SETTING)

    def loadAlgorithms(self) -> None:
        for command in json.loads(Path(__file__).with_name("commands.json").read_text("utf-8")):
            self.addAlgorithm(Algorithm(command))

    def warningMessage(self) -> str:
        return "" if find_program() else MISSING

    def supportedOutputRasterLayerExtensions(self) -> list[str]:
        return ["tif", "tiff"]

    def supportsNonFileBasedOutput(self) -> bool:
        return False

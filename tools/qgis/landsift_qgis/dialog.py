"""The usual dialog of Processing, except that outputs can be advanced too."""

from typing import Any

from processing.gui.AlgorithmDialog import AlgorithmDialog
from processing.gui.ParametersPanel import ParametersPanel
from qgis.core import QgsProcessingParameterDefinition


class Panel(ParametersPanel):
    def addOutputLabel(self, label: Any) -> None:
        if output := self.advanced_output():
            self.addParameterLabel(output, label)
        else:
            super().addOutputLabel(label)

    def addOutputWidget(self, widget: Any, stretch: int = 0) -> None:
        if output := self.advanced_output():
            self.addParameterWidget(output, widget, stretch)
        else:
            super().addOutputWidget(widget, stretch)

    def advanced_output(self) -> Any:
        """The one that is being added, if it is advanced."""
        output = self.algorithm().parameterDefinition(list(self.wrappers)[-1])
        return output if output.flags() & QgsProcessingParameterDefinition.Flag.FlagAdvanced else None


class Dialog(AlgorithmDialog):
    def getParametersPanel(self, algorithm: Any, parent: Any) -> Panel:
        return Panel(parent, algorithm)

"""The usual dialog of Processing, except that outputs can be advanced too, and its log has no JSON or secret."""

from typing import Any

from processing.gui.AlgorithmDialog import AlgorithmDialog
from processing.gui.ParametersPanel import ParametersPanel
from qgis.core import QgsProcessingParameterDefinition

from .program import without_secrets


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

    def createFeedback(self) -> Any:
        """The dialog itself logs the values of the form, each between quotes."""
        feedback = super().createFeedback()
        log = feedback.pushCommandInfo
        feedback.pushCommandInfo = lambda text: log("'".join(map(without_secrets, text.split("'"))))
        return feedback

    def results(self) -> dict[str, Any]:
        return {**super().results(), **(self.algorithm().json_apart or {})}

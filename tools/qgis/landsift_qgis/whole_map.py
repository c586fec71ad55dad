"""Maps the whole scene in the background, with the algorithm `classify`."""

from pathlib import Path
from typing import Any

from qgis import core
from qgis.PyQt.QtCore import QObject, pyqtSignal

from .parameters import Record


class Feedback(core.QgsProcessingFeedback):
    def __init__(self) -> None:
        super().__init__()
        self.errors: list[str] = []
        self.warnings: list[str] = []

    def reportError(self, text: str, _is_fatal: bool = False) -> None:
        self.errors.append(text)

    def pushWarning(self, text: str) -> None:
        self.warnings.append(text)


class WholeMap(QObject):
    """QGIS shows its progress among its tasks, where it can be cancelled too."""

    ended = pyqtSignal(object, str)  # the new layer or None, and what is to be said

    def __init__(self, values: Record) -> None:
        super().__init__()
        self.context, self.feedback = core.QgsProcessingContext(), Feedback()
        self.context.setProject(core.QgsProject.instance())
        algorithm = core.QgsApplication.processingRegistry().algorithmById("landsift:classify")
        self.task = core.QgsProcessingAlgRunnerTask(algorithm, values, self.context, self.feedback)
        self.task.executed.connect(self.load)
        core.QgsApplication.taskManager().addTask(self.task)

    def load(self, has_succeeded: bool, results: Any) -> None:
        if not has_succeeded:
            self.ended.emit(None, "\n".join(self.feedback.errors) or "The map was cancelled.")
            return
        path = results["OUTPUT"]
        layer = core.QgsProject.instance().addMapLayer(core.QgsRasterLayer(path, Path(path).stem))
        self.ended.emit(layer, "\n".join([f"Wrote {path}.", *self.feedback.warnings]))

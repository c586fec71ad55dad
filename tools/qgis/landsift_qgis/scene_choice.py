"""The scene of the live map, and how it is read. Both are values of the form of `classify`."""

from typing import Any

from qgis import core
from qgis.PyQt.QtWidgets import QDialogButtonBox

from .algorithm import Algorithm
from .call import Call
from .dialog import Dialog
from .forms import SCENE
from .parameters import EXTENT, Record

READING_GROUPS = ("Bands", "Masks", "Series", "Further bands and the grid")
FURTHER_OPTIONS = ("scene", "extent", "context", "denoise", "device", "threads", "memory")
SIZE = 900, 720


def scene_algorithm() -> Any:
    """One that has only those values. It is never run."""
    classify = core.QgsApplication.processingRegistry().algorithmById("landsift:classify")
    options = [own for own in classify.options if own["group"] in READING_GROUPS or own["name"] in FURTHER_OPTIONS]
    about = {"name": "live", "title": "Scene of the live map", "summary": "Choose a scene, or a series and its period"}
    algorithm = Algorithm({**classify.command, **about, "options": options})
    algorithm.setProvider(classify.provider())
    return algorithm.create()


class SceneChoice:
    def __init__(self, values: Record, is_on_canvas: bool) -> None:
        self.values = values
        self.is_on_canvas = is_on_canvas  # as a raster layer, so that the dock need not draw it
        self._algorithm = scene_algorithm()

    def options(self) -> dict[str, list[str]]:
        """A layer without a file is copied, which may take long."""
        context = core.QgsProcessingContext()
        context.setProject(core.QgsProject.instance())
        return Call(self._algorithm, {**self.values, EXTENT: None}, context).given  # that is of the finished map


class SceneDialog(Dialog):
    """After `exec`, `values` are those that the user has chosen, or None."""

    def __init__(self, earlier: Record, parent: Any) -> None:
        super().__init__(scene_algorithm(), parent=parent)
        self.earlier = earlier
        self.values: Record | None = None
        self.runAsBatchButton.hide()
        self.buttonBox().button(QDialogButtonBox.StandardButton.Ok).setText("Open")
        self.setParameters(earlier)
        self.resize(*SIZE)

    def runAlgorithm(self) -> None:
        """QGIS cannot put files back into a list of them, so the earlier ones hold unless another scene is chosen."""
        values = self.createProcessingParameters()
        if not any(values.get(key) for key in SCENE.split()):
            values["SCENE_PRODUCT"] = self.earlier.get("SCENE_PRODUCT")
        self.values = values
        self.close()

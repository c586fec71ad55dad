"""An example Processing script: classifies a scene with one set of areas, and checks the map on another.

Add it with Processing Toolbox > Scripts > Add Script to Toolbox.
"""

from typing import Any

import processing
from qgis import core


class MapAndAssess(core.QgsProcessingAlgorithm):
    def name(self) -> str:
        return "mapandassess"

    def displayName(self) -> str:
        return "Map and assess with landsift"

    def createInstance(self) -> "MapAndAssess":
        return MapAndAssess()

    def initAlgorithm(self, _configuration: Any = None) -> None:
        self.addParameter(core.QgsProcessingParameterRasterLayer("SCENE", "Scene"))
        self.addParameter(core.QgsProcessingParameterFeatureSource("TRAINING", "Training areas"))
        self.addParameter(core.QgsProcessingParameterFeatureSource("REFERENCE", "Reference areas"))
        self.addParameter(core.QgsProcessingParameterField("FIELD", "Class field", parentLayerParameterName="TRAINING"))
        self.addParameter(core.QgsProcessingParameterRasterDestination("MAP", "Map"))
        self.addOutput(core.QgsProcessingOutputNumber("ACCURACY", "Overall accuracy"))

    def processAlgorithm(self, values: dict[str, Any], context: Any, feedback: Any) -> dict[str, Any]:
        child = {"context": context, "feedback": feedback, "is_child_algorithm": True}
        training = {"SCENE": [values["SCENE"]], "LABELS": values["TRAINING"], "FIELD": values["FIELD"]}
        path = processing.run("landsift:classify", {**training, "OUTPUT": values["MAP"]}, **child)["OUTPUT"]
        checking = {"MAP": path, "REFERENCE": values["REFERENCE"], "FIELD": values["FIELD"]}
        accuracy = processing.run("landsift:assess", checking, **child)["OVERALL_ACCURACY"]
        return {"MAP": path, "ACCURACY": accuracy}

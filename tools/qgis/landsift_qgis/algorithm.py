"""One command as a Processing algorithm."""

import html
import json
from typing import Any

from qgis import core

from .layers import features_file, raster_file
from .parameters import HIDDEN, PARCELS_OUTPUT, Record, is_date, is_plain_number, key_of, parameters_of
from .program import run
from .styles import style_for, style_on_loading


class Algorithm(core.QgsProcessingAlgorithm):
    def __init__(self, command: Record) -> None:
        super().__init__()
        self.command = command
        hidden = HIDDEN | ({"output"} if command["name"] == "assess" else set())  # there it stands for --report
        self.options = [option for option in command["options"] if option["name"] not in hidden]

    def createInstance(self) -> "Algorithm":
        return Algorithm(self.command)

    def name(self) -> str:
        return str(self.command["name"])

    def displayName(self) -> str:
        return str(self.command["title"])

    def group(self) -> str:
        return str(self.command["group"])

    def groupId(self) -> str:
        return self.group().lower()

    def shortDescription(self) -> str:
        return str(self.command["summary"])

    def shortHelpString(self) -> str:
        entries = [
            f"<b>{option['name']}</b>: {html.escape(option['help'])}."
            for option in self.options
            if not option["common"]
        ]
        return "\n".join([f"{self.command['summary']}.", *entries])

    def initAlgorithm(self, _configuration: Any = None) -> None:
        for option in self.options:
            for parameter in parameters_of(option, self.command):
                self.addParameter(parameter)
        self.addOutput(core.QgsProcessingOutputString("JSON", "The summary, as JSON"))

    def sources(self, option: Record, values: Record, context: Any) -> list[str]:
        key, paths = key_of(option), []
        if values.get(key) and option["type"] == "raster_or_vector":
            source = self.parameterAsSource(values, key, context)
            if source is None:
                raise core.QgsProcessingException(self.invalidSourceError(values, key))
            paths.append(features_file(source, context))
        elif values.get(key):
            many = (
                self.parameterAsLayerList
                if option["arity"] != "one"
                else lambda *call: [self.parameterAsRasterLayer(*call)]
            )
            paths += [raster_file(layer, context) for layer in many(values, key, context)]
        if values.get(f"{key}_RASTER"):
            paths.append(raster_file(self.parameterAsRasterLayer(values, f"{key}_RASTER", context), context))
        if values.get(f"{key}_FOLDER"):
            paths.append(self.parameterAsFile(values, f"{key}_FOLDER", context))
        if values.get(f"{key}_PRODUCT"):
            paths += self.parameterAsFileList(values, f"{key}_PRODUCT", context)
        return paths

    def key_for(self, option: Record, values: Record) -> str:
        writes_parcels = option["name"] == "output" and values.get("PARCELS") and values.get(PARCELS_OUTPUT)
        return PARCELS_OUTPUT if writes_parcels else key_of(option)

    def words_for(self, option: Record, values: Record, context: Any) -> list[str]:
        """Empty for what is unset or as by default."""
        key, kind = self.key_for(option, values), option["type"]
        if kind in ("raster", "raster_or_vector"):
            return self.sources(option, values, context)
        value = values.get(key)
        if value is None or value in ("", []) or value == core.NULL:
            return []
        if kind in ("raster_output", "vector_output"):
            words = [self.parameterAsOutputLayer(values, key, context)]
        elif kind.endswith("_output"):
            words = [self.parameterAsFileOutput(values, key, context)]
        elif kind == "flag":
            words = ["yes"] * self.parameterAsBoolean(values, key, context)
        elif kind == "file" and option["arity"] == "many":
            words = self.parameterAsFileList(values, key, context)
        elif kind == "crs":
            words = [self.parameterAsCrs(values, key, context).toWkt()]
        elif is_date(option):
            day = core.QgsProcessingParameters.parameterAsDate(self.parameterDefinition(key), values, context)
            words = [day.toString("yyyy-MM-dd") or str(value)]  # the program explains a text that is no date
        elif isinstance(value, list):
            words = [str(item) for item in value]
        elif is_plain_number(option):
            words = [repr(self.parameterAsDouble(values, key, context)).removesuffix(".0")]
        else:
            text = self.parameterAsString(values, key, context)
            may_have_spaces = key == "NEVER" or (key == "INDEX" and "=" in text)
            words = (
                text.replace(",", " ").split()
                if option["arity"] == "fixed"
                else text.split(";" if may_have_spaces else None)
                if option["arity"] == "repeated"
                else [text]
            )
        if key == "METHOD" and values.get("PARCELS") and not values.get("MODEL"):
            return words  # unasked, the program would take another method than the form shows
        return [] if words == [option["default"]] else [word for word in words if word]

    def processAlgorithm(self, values: Record, context: Any, feedback: Any) -> Record:
        flags = ["--json"] if self.name() == "batch" else ["--json", "--overwrite"]
        inputs, results = [], {}
        for option in self.options:
            words = self.words_for(option, values, context)
            if by_class := values.get(f"{key_of(option)}_BY_CLASS"):
                words = [*(words or filter(None, [option["default"]])), by_class]
            if not option["flag"]:
                inputs += words
            elif option["type"] == "flag":
                flags += [option["flag"]] * len(words)
            elif option["arity"] == "fixed":
                flags += [option["flag"], *words] if words else []
            else:
                flags += [f"--{option['name']}={word}" for word in words]
            if words and option["type"].endswith("_output"):
                results[self.key_for(option, values)] = words[0]
        summary = run([self.name(), *flags, "--", *inputs], feedback)
        for name, value in {**summary.get("assessment", {}), **summary}.items():
            if isinstance(value, int | float | str):
                feedback.pushInfo(f"{name}: {value}")
        for key, path in results.items():
            style_on_loading(context, path, style_for(self.name(), key, path, summary))
        return {**results, "JSON": json.dumps(summary)}

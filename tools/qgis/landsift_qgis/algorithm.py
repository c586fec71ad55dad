"""One command as a Processing algorithm."""

import html
import json
from typing import Any

from qgis import core

from .call import Call
from .forms import NUMBERS, form_of
from .parameters import HIDDEN, PARCELS_OUTPUT, Record, parameters_in_order
from .program import run
from .styles import prepare_loading, style_for


def number_in(summary: Record, key: str) -> float | None:
    """None if this run has no such figure. Those of quantities are listed, and the first counts."""
    parts = [summary, summary.get("assessment"), *(summary.get("validation") or [])[:1]]
    found = [part[key] for part in parts if isinstance(part, dict) and isinstance(part.get(key), int | float)]
    return found[0] if found else None


class Algorithm(core.QgsProcessingAlgorithm):
    def __init__(self, command: Record, json_apart: Record | None = None) -> None:
        """A dialog ends its log with every result, so there the JSON goes into `json_apart` in place of those."""
        super().__init__()
        self.command, self.json_apart = command, json_apart
        hidden = HIDDEN | ({"output"} if command["name"] == "assess" else set())  # there it stands for --report
        self.options = [option for option in command["options"] if option["name"] not in hidden]

    def createInstance(self) -> "Algorithm":
        return Algorithm(self.command, self.json_apart)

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

    def tags(self) -> list[str]:
        return [self.name(), *filter(None, form_of(self.command).tags.split(", "))]

    def shortHelpString(self) -> str:
        """Of the fields in front. The others have theirs as tips."""
        advanced = core.QgsProcessingParameterDefinition.Flag.FlagAdvanced
        helps: dict[str, str] = {}
        for parameter in self.parameterDefinitions():
            if not parameter.flags() & advanced:
                helps.setdefault(parameter.help(), parameter.description().partition(", as ")[0])
        entries = [f"<b>{html.escape(caption)}</b>: {text}." for text, caption in helps.items()]
        return "\n".join([f"{self.command['summary']}.", *entries])

    def createCustomParametersWidget(self, parent: Any = None) -> Any:
        from .dialog import Dialog  # qgis_process has no widgets

        in_dialog = Algorithm(self.command, json_apart={})
        in_dialog.setProvider(self.provider())
        return Dialog(in_dialog.create(), parent=parent)

    def initAlgorithm(self, _configuration: Any = None) -> None:
        for parameter in parameters_in_order(self.options, self.command):
            self.addParameter(parameter)
        for key in form_of(self.command).numbers:
            self.addOutput(core.QgsProcessingOutputNumber(*NUMBERS[key]))
        self.addOutput(core.QgsProcessingOutputString("JSON", "The summary, as JSON"))

    def layer_name(self, key: str, input_names: list[str]) -> str:
        """Such as "Land cover of Raleigh"."""
        names = {"OUTPUT": form_of(self.command).layer, PARCELS_OUTPUT: "Classified parcels"}
        name = names.get(key) or self.parameterDefinition(key).description().removeprefix("Raster of the ").capitalize()
        return f"{name} of {input_names[0]}" if len(input_names) == 1 else name

    def processAlgorithm(self, values: Record, context: Any, feedback: Any) -> Record:
        call = Call(self, values, context)
        summary = run(call.words(), call.copies, feedback)
        for key, path in call.outputs().items():
            style = style_for(self.name(), key, path, summary)
            prepare_loading(context, path, self.layer_name(key, call.layer_names), style)
        numbers = {NUMBERS[key][0]: number_in(summary, key) for key in form_of(self.command).numbers}
        results: Record = {**call.outputs(), **numbers}
        (results if self.json_apart is None else self.json_apart)["JSON"] = json.dumps(summary)
        return results

"""From the options of a command to the parameters of a form."""

import html
from typing import Any

from qgis import core

from .forms import form_of

Record = dict[str, Any]

# QGIS decides on overwriting, and hands over layers rather than files.
HIDDEN = {"json", "quiet", "progress", "overwrite", "layer", "reference-layer", "parcels-layer", "zone-layer"}
# A destination is either a raster or a vector layer, so classified parcels have one of their own.
PARCELS_OUTPUT = "PARCELS_OUTPUT"
EXTENT = "EXTENT"
# The option that an extent is given to is the first of these that the command has. Each has the extent's help.
TAKERS_OF_EXTENT = {
    "extent": "Map only this rectangle; labels outside it still count",
    "area": "The rectangle to search",
    "crop": "Work only on this rectangle",
}
UNITS = {"PIXELS": "in pixels", "HECTARES": "in hectares", "MB": "in MB", "PERCENT": "in per cent"}
# By the name of an option, or else of its command.
FILE_FILTERS = {
    "report": "HTML (*.html);;CSV (*.csv);;JSON (*.json);;Text (*.txt)",
    "preview": "PNG (*.png)",
    "draw": "PNG (*.png);;PDF (*.pdf);;SVG (*.svg)",
    "search": "STAC ItemCollection (*.json)",
}
SOURCES_OF_FIELDS = {"reference-field": ["reference"], "zone-field": ["zones"]}
LARGEST_INTEGER = 2**31 - 1


def key_of(option: Record) -> str:
    return str(option["name"]).upper().replace("-", "_")


def is_plain_number(option: Record) -> bool:
    """Whether a spin box can hold it: an empty one stands for a word such as "none" only if there is no default."""
    needs_words = option["choices"] and (option["default"] or option["type"] == "number")
    return (
        option["type"] in ("integer", "number") and (option["arity"] == "one" or option["by_class"]) and not needs_words
    )


def is_date(option: Record) -> bool:
    return bool(option["signature"].endswith(" DATE"))


def is_scene(option: Record) -> bool:
    """Whether it takes folders and products too."""
    return (option["type"], option["arity"]) == ("raster", "many") and option["name"] != "part"


def first_of(command: Record, kind: str, *names: str) -> Record | None:
    options = [option for option in command["options"] if option["type"] == kind]
    return next((option for option in options if not names or option["name"] in names), None)


def taker_of_extent(command: Record) -> str | None:
    names = [option["name"] for option in command["options"]]
    return next((name for name in TAKERS_OF_EXTENT if name in names), None)


def listed_values(option: Record) -> list[str]:
    """For an option that also takes other text than these, or several of them."""
    is_one_choice = option["type"] == "choice" and option["arity"] == "one"
    return list(
        option["suggestions"] or (option["choices"] if option["type"] == "choice" and not is_one_choice else [])
    )


def shown_default(option: Record) -> Any:
    """A number or a text that the program would not always take is left out, so that the form shows only what holds."""
    is_one_choice = option["type"] == "choice" and option["arity"] == "one"
    return None if option["default_varies"] and not is_one_choice else option["default"]


def number(option: Record, key: str, label: str, optional: bool) -> Any:
    whole = option["type"] == "integer"
    kinds = core.QgsProcessingParameterNumber.Type
    default = shown_default(option) and (int if whole else float)(shown_default(option))
    parameter = core.QgsProcessingParameterNumber(
        key, label, kinds.Integer if whole else kinds.Double, default, optional
    )
    if option["minimum"] is not None:
        parameter.setMinimum(option["minimum"])
    if option["maximum"] is not None:
        parameter.setMaximum(min(option["maximum"], LARGEST_INTEGER))
    return parameter


def layers(option: Record, key: str, label: str, optional: bool) -> list[Any]:
    if option["type"] == "raster_or_vector":
        return [
            core.QgsProcessingParameterFeatureSource(key, label, optional=True),
            core.QgsProcessingParameterRasterLayer(f"{key}_RASTER", f"{label}, as a raster", optional=True),
        ]
    if option["arity"] == "one":
        return [core.QgsProcessingParameterRasterLayer(key, label, optional=optional)]
    kinds = core.QgsProcessing.SourceType
    kind = kinds.TypeRaster if option["type"] == "raster" else kinds.TypeFile
    label_of_layers = f"{label}, as raster layers" if is_scene(option) else label
    files = core.QgsProcessingParameterMultipleLayers(key, label_of_layers, kind, optional=optional or is_scene(option))
    folder = core.QgsProcessingParameterFile.Behavior.Folder
    if not is_scene(option):
        return [files]
    return [
        files,
        core.QgsProcessingParameterFile(
            f"{key}_FOLDER", f"{label}, as a folder of bands or dates", folder, optional=True
        ),
        core.QgsProcessingParameterMultipleLayers(
            f"{key}_PRODUCT", f"{label}, as downloaded products, STAC or NetCDF", kinds.TypeFile, optional=True
        ),
    ]


def destination(option: Record, command: Record, key: str, label: str) -> Any:
    wanted = (
        option["required"] or option["name"] == "output" or (command["name"], option["name"]) == ("assess", "report")
    )
    flags = {"optional": not option["required"], "createByDefault": wanted}
    if option["type"] == "file_output":
        formats = FILE_FILTERS.get(option["name"]) or FILE_FILTERS.get(command["name"], "Models (*.model)")
        return core.QgsProcessingParameterFileDestination(key, label, formats, **flags)
    kind = {
        "raster_output": core.QgsProcessingParameterRasterDestination,
        "vector_output": core.QgsProcessingParameterVectorDestination,
        "folder_output": core.QgsProcessingParameterFolderDestination,
    }[option["type"]]
    return kind(key, label, **flags)


def plain(option: Record, command: Record, key: str, label: str, optional: bool) -> Any:
    kind, default = option["type"], shown_default(option)
    raster = first_of(command, "raster", "beside") or first_of(command, "raster")
    if kind.endswith("_output"):
        return destination(option, command, key, label)
    if kind == "flag":
        return core.QgsProcessingParameterBoolean(key, label, False)
    if kind == "file":
        return core.QgsProcessingParameterFile(key, label, optional=optional)
    if kind == "crs":
        return core.QgsProcessingParameterCrs(key, label, optional=True)
    if is_date(option):
        return core.QgsProcessingParameterDateTime(
            key, label, core.QgsProcessingParameterDateTime.Type.Date, optional=True
        )
    if kind == "choice" and option["arity"] == "one":
        return core.QgsProcessingParameterEnum(
            key,
            label,
            option["choices"],
            defaultValue=default,
            optional=optional and not default,
            usesStaticStrings=True,
        )
    if kind == "field":
        source = first_of(command, "raster_or_vector", *SOURCES_OF_FIELDS.get(option["name"], ["labels", "reference"]))
        return core.QgsProcessingParameterField(
            key,
            label,
            parentLayerParameterName=key_of(source) if source else "",
            allowMultiple=option["arity"] == "list",
            optional=True,
        )
    if kind == "band" and raster and raster["arity"] == "one":
        return core.QgsProcessingParameterBand(key, label, None, key_of(raster), optional=True, allowMultiple=True)
    if is_plain_number(option):
        return number(option, key, label, optional)
    text = core.QgsProcessingParameterString(key, label, default, optional=optional)
    if option["suggestions"] and option["arity"] == "one":
        text.setMetadata({"widget_wrapper": {"value_hints": option["suggestions"]}})
    return text


def caption_of(option: Record, command: Record) -> str:
    caption = form_of(command).captions.get(key_of(option), option["caption"])
    unit = UNITS.get(option["signature"].split()[-1])
    return f"{caption}, {unit}" if unit else str(caption)


def further_parameters(option: Record, label: str) -> list[Any]:
    """Those that give an option in another way than the parameter of its own name."""
    key, found = key_of(option), []
    if listed_values(option) and (option["arity"] != "one" or option["type"] == "file"):
        is_list = option["arity"] != "one"
        found.append(
            core.QgsProcessingParameterEnum(
                f"{key}_LIST",
                label,
                listed_values(option),
                allowMultiple=is_list,
                optional=True,
                usesStaticStrings=True,
            )
        )
    if option["by_class"]:
        found.append(core.QgsProcessingParameterString(f"{key}_BY_CLASS", f"{label}, as class=number", optional=True))
    if option["name"] == "mask":
        caption = "Masks of the dates: their path with * for the date, or none"
        found.append(core.QgsProcessingParameterString(f"{key}_PATTERN", caption, optional=True))
    if option["name"] == "parcels":
        caption = "Output parcels, in place of the map"
        found.append(
            core.QgsProcessingParameterVectorDestination(PARCELS_OUTPUT, caption, optional=True, createByDefault=True)
        )
    return found


def parameters_of(option: Record, command: Record) -> list[Any]:
    key, optional, label = key_of(option), not option["required"], caption_of(option, command)
    further = further_parameters(option, label)
    if any(parameter.name() == f"{key}_LIST" for parameter in further):
        label += ", from a file" if option["type"] == "file" else ", as text"
    if option["name"] == "extent":
        parameters = []
    elif option["type"] in ("raster", "raster_or_vector") or (option["type"], option["arity"]) == ("file", "many"):
        parameters = layers(option, key, label, optional)
    else:
        parameters = [plain(option, command, key, label, optional)]
    for parameter in [*parameters, *further]:
        parameter.setHelp(html.escape(option["help"]))
    if option["name"] == taker_of_extent(command):
        further.append(core.QgsProcessingParameterExtent(EXTENT, "Extent", optional=True))
        further[-1].setHelp(TAKERS_OF_EXTENT[option["name"]])
    return [*parameters, *further]


def parameters_in_order(options: list[Record], command: Record) -> list[Any]:
    """Those in front come first, in the order of the job. All the others are advanced."""
    by_key = {parameter.name(): parameter for option in options for parameter in parameters_of(option, command)}
    usual = [key_of(option) for option in options if option["essential"] and not option["common"]]
    in_front = [by_key.pop(key) for key in form_of(command).front.split() or usual]
    for parameter in by_key.values():
        parameter.setFlags(parameter.flags() | core.QgsProcessingParameterDefinition.Flag.FlagAdvanced)
    return [*in_front, *by_key.values()]

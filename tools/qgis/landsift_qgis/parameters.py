"""From the options of a command to the parameters of a form."""

from typing import Any

from qgis import core

Record = dict[str, Any]

# QGIS decides on overwriting, and hands over layers rather than files.
HIDDEN = {"json", "quiet", "progress", "overwrite", "layer", "reference-layer", "parcels-layer", "zone-layer"}
# A destination is either a raster or a vector layer, so classified parcels have one of their own.
PARCELS_OUTPUT = "PARCELS_OUTPUT"
IN_FRONT = {
    "labels",
    "model",
    "field",
    "bands",
    "legend",
    "method",
    "k",
    "reference",
    "area-adjusted",
    "size",
    "factor",
    "template",
    "template-at",
    "measure",
    "count",
    "per-class",
    "min-pixels",
    "list",
    "context",
    "period",
    "from",
    "to",
    "max-cloud",
    "statistic",
    "index",
    "dem",
    "samples",
    "parcels",
    "persistence",
    "never",
    "zones",
    "zone-field",
    "min-area",
    "title",
    "beside",
}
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


def number(option: Record, key: str, label: str, optional: bool) -> Any:
    whole = option["type"] == "integer"
    kinds = core.QgsProcessingParameterNumber.Type
    default = option["default"] and (int if whole else float)(option["default"])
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
            core.QgsProcessingParameterFeatureSource(key, f"{label}, as features", optional=True),
            core.QgsProcessingParameterRasterLayer(f"{key}_RASTER", f"{label}, as a raster", optional=True),
        ]
    if option["arity"] == "one":
        return [core.QgsProcessingParameterRasterLayer(key, label, optional=optional)]
    kinds = core.QgsProcessing.SourceType
    kind = kinds.TypeRaster if option["type"] == "raster" else kinds.TypeFile
    files = core.QgsProcessingParameterMultipleLayers(key, label, kind, optional=optional or is_scene(option))
    folder = core.QgsProcessingParameterFile.Behavior.Folder
    if not is_scene(option):
        return [files]
    return [
        files,
        core.QgsProcessingParameterFile(
            f"{key}_FOLDER", f"{label}, as a folder of bands or dates", folder, optional=True
        ),
        core.QgsProcessingParameterMultipleLayers(
            f"{key}_PRODUCT", f"{label}, as products: archives, metadata, STAC or NetCDF", kinds.TypeFile, optional=True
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
    kind, default = option["type"], option["default"]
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
    if not option["flag"]:
        return core.QgsProcessingParameterString(key, option["signature"], optional=optional)
    return core.QgsProcessingParameterString(
        key, f"{label} ({option['signature'].partition(option['flag'])[2].strip()})", default, optional=True
    )


def parameters_of(option: Record, command: Record) -> list[Any]:
    key, optional = key_of(option), not option["required"]
    label = option["name"] if len(option["name"]) == 1 else option["name"].replace("-", " ").capitalize()
    if option["type"] in ("raster", "raster_or_vector") or (option["type"], option["arity"]) == ("file", "many"):
        parameters = layers(option, key, label, optional)
    else:
        parameters = [plain(option, command, key, label, optional)]
    if option["by_class"]:
        parameters.append(core.QgsProcessingParameterString(f"{key}_BY_CLASS", f"{label}, as CLASS=N,…", optional=True))
    in_front = (
        option["required"] or not option["flag"] or option["name"] in IN_FRONT or option["type"].endswith("_output")
    )
    for index, parameter in enumerate(parameters):
        parameter.setHelp(option["help"])
        if not in_front or (index > 0 and option["name"] == "beside"):
            parameter.setFlags(parameter.flags() | core.QgsProcessingParameterDefinition.Flag.FlagAdvanced)
    if option["name"] == "parcels":
        parameters.append(
            core.QgsProcessingParameterVectorDestination(
                PARCELS_OUTPUT, "Classified parcels, in place of the map", optional=True, createByDefault=True
            )
        )
    return parameters

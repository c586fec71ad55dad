"""Starts QGIS with the plugin, runs the function that its argument names, and prints what that returns."""

import json
import os
import runpy
import shutil
import sys
import warnings
from pathlib import Path

from qgis import core
from qgis.PyQt.QtCore import QDate
from stac_api import Api, page


def here(name):
    return str(Path(name).absolute())


def run(name, **values):
    return processing.run(f"landsift:{name}", values)


def error_of(name, values, feedback=None):
    try:
        processing.run(f"landsift:{name}", values, feedback=feedback)
    except core.QgsProcessingException as error:
        return str(error)
    return ""


def every_command():
    scene, training = [here("scene.tif")], {"SCENE": [here("scene.tif")], "LABELS_RASTER": here("labels.tif")}
    Path(here("merge.csv")).write_text("from,to\n3,2\n")
    years = [shutil.copy(scene[0], here(f"{year}0601.tif")) for year in (2020, 2021)]
    api = Api()
    api.answer_in_turn(page([]))
    calls = {
        "search": {"URL": api.url, "COLLECTION": "c", "AREA_RASTER": scene[0], "FROM": "2024-03-01", "MAX_CLOUD": 20},
        "train": {**training, "OUTPUT": here("m.model"), "K": 3, "CONTEXT": "3,5"},
        "composite": {"SCENE": scene, "INDEX": "a = b1 / b2; b=b3", "EXTRA": scene, "OUTPUT": here("cube.tif")},
        "extract": training,
        "classify": {"SCENE": scene, "MODEL": here("m.model"), "OUTPUT": here("qgis.tif"), "WINDOW": "0 0 40 30"},
        "join": {"PART": [here("qgis.tif")]},
        "reclass": {"MAP": here("qgis.tif"), "TABLE": here("merge.csv"), "OUTPUT": here("merged.tif")},
        "areas": {"MAP": here("qgis.tif"), "ZONES": here("areas.gpkg") + "|layername=training", "ZONE_FIELD": "class"},
        "change": {"BEFORE": here("qgis.tif"), "AFTER": here("merged.tif"), "REPORT": here("change.html")},
        "polygons": {"MAP": here("qgis.tif"), "MIN_AREA": 0.05},
        "draw": {"MAP": here("qgis.tif"), "TITLE": "Land cover, 2024", "BESIDE": scene, "BANDS": "4,3,2"},
        "assess": {"MAP": here("qgis.tif"), "REFERENCE_RASTER": here("truth.tif"), "REPORT": here("report.html")},
        "sample": {"MAP": here("qgis.tif"), "PER_CLASS": 5},
        "tune": {**training, "K": "3,5", "METHOD": "knn,min-distance"},
        "audit": {**training, "METHOD": "mlp+random-forest", "HIDDEN": "8,8", "FOLDS": 2, "REPORT": here("audit.html")},
        "estimate": {"SCENE": scene, "LABELS": here("plots.gpkg"), "FIELD": ["volume", "height"], "VALIDATE": True},
        "cluster": {"SCENE_PRODUCT": scene[0], "CLASSES": 3, "METHOD": "isodata"},
        "history": {"SCENE": years, "MODEL": here("m.model"), "OUT_DIR": here("years"), "NEVER": "1:2; 2:3"},
        "batch": {"SCENE": scene, "MODEL": here("m.model"), "OUT_DIR": here("maps")},
        "filter": {"FILTER": "median", "IMAGE": scene[0], "BANDS": [3, 1], "SIZE": 5, "OUTPUT": here("median.tif")},
        "zoom": {"IMAGE": scene[0], "FACTOR": 1.5},
        "match": {"IMAGE": scene, "TEMPLATE_AT": "10 10 9", "MEASURE": "zncc"},
        "info": {"FILE": [here("m.model")]},
        "describe": {},
    }
    return [
        name
        for name, values in calls.items()
        if core.QgsApplication.processingRegistry().algorithmById(f"landsift:{name}").groupId()
        and json.loads(run(name, **{"OUTPUT": "TEMPORARY_OUTPUT", **values})["JSON"])
    ]


def algorithms():
    def about(parameter):
        optional = parameter.flags() & core.QgsProcessingParameterDefinition.Flag.FlagOptional
        return parameter.type() + ("" if optional or parameter.defaultValue() is not None else " required")

    return {
        algorithm.id(): {
            "parameters": {parameter.name(): about(parameter) for parameter in algorithm.parameterDefinitions()},
            "outputs": {output.name(): output.type() for output in algorithm.outputDefinitions()},
        }
        for algorithm in core.QgsApplication.processingRegistry().providerById("landsift").algorithms()
    }


def layers():
    project = core.QgsProject.instance()
    bands = [
        project.addMapLayer(core.QgsRasterLayer(here(f"band; {index}.tif"), f"band {index}")) for index in range(4)
    ]
    areas = project.addMapLayer(core.QgsVectorLayer(here("areas.gpkg") + "|layername=training", "areas"))
    values = {"SCENE": [bands[2], bands[0], bands[3]], "FIELD": "class"}
    loaded = processing.runAndLoadResults("landsift:classify", {**values, "LABELS": areas, "OUTPUT": here("layer.tif")})
    shown = next(layer for layer in project.mapLayers().values() if layer.source() == here("layer.tif"))
    run("classify", **values, LABELS=areas.materialize(core.QgsFeatureRequest()), OUTPUT=here("memory.tif"))
    processing.runAndLoadResults("landsift:polygons", {"MAP": shown, "OUTPUT": here("patches.gpkg")})
    patches = next(layer for layer in project.mapLayers().values() if "patches.gpkg" in layer.source())
    areas.selectByIds([1, 3])
    selected = run(
        "classify",
        **values,
        LABELS=core.QgsProcessingFeatureSourceDefinition(areas.id(), True),
        OUTPUT="TEMPORARY_OUTPUT",
    )
    return {
        "bands": [Path(band["file"]).name for band in json.loads(loaded["JSON"])["bands"]],
        "legend": [entry.label for entry in shown.renderer().classes()],
        "categories": [entry.label() for entry in patches.renderer().categories()],
        "selected": [entry["name"] for entry in json.loads(selected["JSON"])["classes"]],
    }


def series():
    products = [here(path) for path in Path("series").glob("*.tar")]
    dates = {"PERIOD": "month", "FROM": QDate(2024, 4, 1), "TO": "2024-06-30"}
    result = run(
        "classify", SCENE_PRODUCT=products, LABELS=here("series/training.geojson"), **dates, OUTPUT=here("qgis.tif")
    )
    return [period["name"] for period in json.loads(result["JSON"])["periods"]]


def about_style(layer):
    renderer = layer.renderer()
    details = {
        "paletted": lambda: [entry.label for entry in renderer.classes()],
        "singlebandpseudocolor": lambda: [renderer.classificationMin(), renderer.classificationMax()],
        "multibandcolor": lambda: renderer.usesBands(),
        "singleSymbol": lambda: [layer.labelsEnabled()],
        "categorizedSymbol": lambda: labels_in_use(layer),
    }
    return [renderer.type(), *details[renderer.type()]()]


def labels_in_use(layer):
    """Of the categories that features fall in."""
    expression, context = core.QgsExpression(layer.renderer().classAttribute()), core.QgsExpressionContext()
    values = set()
    for feature in layer.getFeatures():
        context.setFeature(feature)
        values.add(expression.evaluate(context))
    return [entry.label() for entry in layer.renderer().categories() if entry.value() in values]


def styled_layers():
    scene = {"SCENE_PRODUCT": here("series/LC08_L2SP_SIMULATED_20240811.tar")}
    training, land_cover = {**scene, "LABELS": here("series/training.geojson")}, {"MAP": here("classify.tif")}
    calls = {
        "classify.tif": {**training, "CONFIDENCE": here("confidence.tif")},
        "reclass.tif": {**land_cover, "TABLE": here("series/groups.csv")},
        "change.tif": {"BEFORE": here("classify.tif"), "AFTER": here("reclass.tif")},
        "composite.tif": scene,
        "estimate.tif": {"SCENE": [here("scene.tif")], "LABELS": here("plots.gpkg"), "FIELD": ["volume"]},
        "extract.gpkg": training,
        "audit.gpkg": training,
        "sample.gpkg": {**land_cover, "PER_CLASS": 5},
        "areas.geojson": {**land_cover, "ZONES": here("series/districts.geojson"), "ZONE_FIELD": "name"},
        "match.gpkg": {"IMAGE_PRODUCT": scene["SCENE_PRODUCT"], "TEMPLATE_AT": "50 50 9", "TOP": 5},
    }
    for output, values in calls.items():
        processing.runAndLoadResults(f"landsift:{Path(output).stem}", {**values, "OUTPUT": here(output)})
    parcels = {"PARCELS": training["LABELS"], "PARCELS_OUTPUT": here("parcels.gpkg"), "OUTPUT": "TEMPORARY_OUTPUT"}
    results = processing.runAndLoadResults("landsift:classify", {**training, **parcels, "METHOD": "knn"})
    assert json.loads(results["JSON"])["method"] == "knn"
    return {Path(layer.source()).stem: layer for layer in core.QgsProject.instance().mapLayers().values()}


def styles():
    return {name: about_style(layer) for name, layer in styled_layers().items()}


def changed_rasters():
    one_field = run(
        "train", SCENE=[here("scene.tif")], LABELS=here("areas.gpkg") + "|layername=training", OUTPUT=here("m.model")
    )
    project = core.QgsProject.instance()
    layers = {name: core.QgsRasterLayer(here("scene.tif"), name) for name in ("value", "range", "crs")}
    for band in range(1, 5):
        layers["value"].dataProvider().setUserNoDataValue(band, [core.QgsRasterRange(20, 20)])
        layers["range"].dataProvider().setUserNoDataValue(band, [core.QgsRasterRange(20, 22)])
    layers["crs"].setCrs(core.QgsCoordinateReferenceSystem("EPSG:32634"))
    plain = layers["value"]
    virtual = core.QgsRasterDataProvider.VirtualRasterParameters()
    virtual.crs, virtual.extent, virtual.width, virtual.height = plain.crs(), plain.extent(), 40, 30
    source = core.QgsRasterDataProvider.VirtualRasterInputLayers()
    source.name, source.uri, source.provider = "scene", here("scene.tif"), "gdal"
    virtual.rInputLayers, virtual.formula = [source], '"scene@1" + "scene@2"'
    uri = core.QgsRasterDataProvider.encodeVirtualRasterProviderUri(virtual)
    layers["virtual"] = core.QgsRasterLayer(uri, "sum", "virtualraster")
    for name, layer in layers.items():
        run("zoom", IMAGE=project.addMapLayer(layer), FACTOR=1, OUTPUT=here(f"{name}.tif"))
    return [entry["name"] for entry in json.loads(one_field["JSON"])["classes"]]


def model_and_script():
    source = core.QgsProcessingModelChildParameterSource
    model = core.QgsProcessingModelAlgorithm("smooth map")
    steps = {
        "classify": {"SCENE": here("scene.tif"), "LABELS_RASTER": here("labels.tif")},
        "filter": {"FILTER": "majority"},
    }
    for name, values in steps.items():
        step = core.QgsProcessingModelChildAlgorithm(f"landsift:{name}")
        step.setChildId(name)
        for key, value in values.items():
            step.addParameterSources(key, [source.fromStaticValue(value)])
        if name == "filter":
            step.addParameterSources("IMAGE", [source.fromChildOutput("classify", "OUTPUT")])
            output = core.QgsProcessingModelOutput("map")
            output.setChildId(name)
            output.setChildOutputName("OUTPUT")
            step.setModelOutputs({"map": output})
        model.addChildAlgorithm(step)
    model.updateDestinationParameters()
    processing.run(model, {model.destinationParameterDefinitions()[0].name(): here("modelled.tif")})

    script = runpy.run_path(str(Path(__file__).parents[2] / "tools/qgis/map_and_assess.py"))["MapAndAssess"]().create()
    areas = {
        name: f"{here('areas.gpkg')}|layername={layer}"
        for name, layer in (("TRAINING", "training"), ("REFERENCE", "other"))
    }
    return {
        "accuracy": processing.run(
            script, {"SCENE": here("scene.tif"), **areas, "FIELD": "class", "MAP": "TEMPORARY_OUTPUT"}
        )["ACCURACY"]
    }


def forms():
    advanced = core.QgsProcessingParameterDefinition.Flag.FlagAdvanced
    return {
        algorithm.name(): {
            "front": [own.name() for own in algorithm.parameterDefinitions() if not own.flags() & advanced],
            "captions": [own.description() for own in algorithm.parameterDefinitions()],
            "tags": algorithm.tags(),
        }
        for algorithm in core.QgsApplication.processingRegistry().providerById("landsift").algorithms()
    }


def defaults_of(name):
    """What a form, or a model that was saved from one, gives for the fields that the user has left alone."""
    algorithm = core.QgsApplication.processingRegistry().algorithmById(f"landsift:{name}")
    return {own.name(): own.defaultValue() for own in algorithm.parameterDefinitions()}


def default_values():
    training = {**defaults_of("classify"), "SCENE": [here("scene.tif")], "LABELS": here("few.gpkg")}
    training["OUTPUT"] = "TEMPORARY_OUTPUT"
    calls = {
        "unset": {**training, "SAVE_MODEL": here("m.model")},
        "typed": {**training, "K": 15},
        "forest": {**training, "K": 15, "METHOD": "random-forest"},
        "saved": {**training, "K": 15, "LABELS": None, "MODEL": here("m.model")},
    }
    return {name: json.loads(run("classify", **values)["JSON"]).get("k") for name, values in calls.items()}


def lists_and_extent():
    dates = {"SCENE_FOLDER": here("dates"), "PERIOD": "month", "MASK_PATTERN": here("masks/*.tif"), "MASK_VALUES": "1"}
    lists = {"STATISTIC_LIST": ["min", "max"], "INDEX_LIST": ["ndvi"], "INDEX": "twice = 2 * red"}
    run("composite", **dates, **lists, OUTPUT=here("cube.tif"))
    extent = "500250,500375,3999800,3999950 [EPSG:32633]"
    training = {"SCENE": [here("scene.tif")], "LABELS_RASTER": here("labels.tif"), "LEGEND_LIST": "nlcd"}
    run("classify", **training, EXTENT=extent, OUTPUT=here("part.tif"))
    run("composite", SCENE=[here("scene.tif")], EXTENT=extent.replace("375", "380"), OUTPUT=here("cropped.tif"))


def logs_and_numbers():
    feedback = core.QgsProcessingFeedback()
    values = {"MAP": here("map.tif"), "REFERENCE": here("points.gpkg"), "AREA_ADJUSTED": True}
    accuracy = processing.run("landsift:assess", values, feedback=feedback)["OVERALL_ACCURACY"]
    plots = {"SCENE": [here("scene.tif")], "LABELS": here("plots.gpkg"), "FIELD": ["volume"], "VALIDATE": True}
    errors = run("estimate", **plots, OUTPUT=here("volume.tif"))["RMSE"]
    assessed = run("assess", MAP=here("volume.tif"), REFERENCE=here("plots.gpkg"), FIELD="volume")["RMSE"]
    return {"log": feedback.textLog(), "accuracy": accuracy, "errors": [errors, assessed]}


def users_names():
    project = core.QgsProject.instance()
    scene = project.addMapLayer(core.QgsRasterLayer(here("scene.tif"), "Valley"))
    areas = project.addMapLayer(core.QgsVectorLayer(here("many.shp"), "Field visits"))
    areas.setSubsetString("\"class\" != 'town'")
    values = {"SCENE": [scene], "LABELS": areas, "FIELD": "class"}
    temporary = {"OUTPUT": "TEMPORARY_OUTPUT", "CONFIDENCE": "TEMPORARY_OUTPUT"}
    processing.runAndLoadResults("landsift:classify", {**values, **temporary})
    run("audit", **values, OUTPUT=here("audit.gpkg"), REPORT=here("audit.html"))
    return {
        "layers": sorted(layer.name() for layer in project.mapLayers().values()),
        "error": error_of("classify", {**values, **temporary, "FIELD": "crop"}),
        "command": json.loads(run("tune", **values, K="3", CONTEXT="none", OUTPUT=here("m.model"))["JSON"])["command"],
    }


def cancel():
    feedback = core.QgsProcessingFeedback()
    feedback.progressChanged.connect(lambda progress: progress > 0 and feedback.cancel())
    error = error_of("filter", {"FILTER": "median", "IMAGE": here("huge.vrt"), "OUTPUT": here("never.tif")}, feedback)
    return {"error": error, "progress": feedback.progress()}


def missing():
    return {"error": error_of("info", {})}


if __name__ == "__main__":
    application = core.QgsApplication([], True)
    application.initQgis()
    import landsift_qgis
    import processing
    from processing.core.Processing import Processing

    Processing.initialize()
    warnings.filterwarnings("error", category=DeprecationWarning, module="landsift_qgis")  # QGIS 4 may drop those
    plugin = landsift_qgis.classFactory(None)
    plugin.initGui()
    print(json.dumps(globals()[sys.argv[1]]()), flush=True)
    os._exit(0)  # QGIS is apt to crash while Python is torn down

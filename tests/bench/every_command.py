"""Every command that works on files, through the shell, Python and QGIS, on a small scene and a large one.

A job needs at least GDAL's decoding of the rasters that it reads, and its writing of the raster that it makes.
"""

import functools
import json
import os
import subprocess
import sys
import zipfile
from pathlib import Path
from shutil import rmtree, which

from harness import plain_gdal, run, seconds

SIDES = {"small": 500, "large": 4000}
LISTS = {"scene", "part", "file"}


def calls(folder):
    """Each command's options by their names in Python. The first is the one that has no flag at the shell."""

    def at(name):
        return str(folder / name)

    scene, mapped, labelled = {"scene": at("scene.tif")}, {"map": at("map.tif")}, {"labels": at("labels.tif")}
    model, raster = {"model": at("m.model")}, {"output": at("out.tif")}
    return {
        "train": {**scene, **labelled, "method": "min-distance", "output": at("out.model")},
        "classify": {**scene, **model, **raster},
        "batch": {**scene, **model, "out_dir": at("maps")},
        "cluster": {**scene, "classes": 8, **raster},
        "estimate": {**scene, "model": at("q.model"), **raster},
        "composite": {**scene, **raster},
        "extract": {**scene, **labelled, "max_samples": 20_000, "output": at("out.csv")},
        "tune": {**scene, **labelled, "method": "min-distance", "max_samples": 20_000, "output": at("out.model")},
        "audit": {**scene, **labelled, "max_samples": 20_000, "output": at("out.gpkg")},
        "assess": {**mapped, "reference": at("other.tif")},
        "sample": {**mapped, "per_class": 50, "output": at("out.gpkg")},
        "join": {"part": at("map.tif"), **raster},
        "reclass": {**mapped, "table": at("merge.csv"), **raster},
        "areas": {**mapped, "output": at("out.csv")},
        "change": {"before": at("map.tif"), "after": at("other.tif"), **raster},
        "polygons": {"map": at("other.tif"), "output": at("out.gpkg")},
        "draw": {**mapped, "output": at("out.png")},
        "filter": {"filter": "median", "image": at("scene.tif"), **raster},
        "zoom": {"image": at("scene.tif"), "factor": 1.5, **raster},
        "match": {"image": at("scene.tif"), "template_at": "40 30 16", "angles": 4, "top": 5, "output": at("out.csv")},
        "info": {"file": at("scene.tif")},
    }


def words_of(name, options):
    words = [name]
    for index, (key, value) in enumerate(options.items()):
        is_positional = index == 0 or key in ("after", "image")
        words += [value] if is_positional else ["--" + key.replace("_", "-"), *str(value).split(" ")]
    return [*words, "--overwrite", "-q"]


def prepare(bench, folder, side):
    """The labels are a smoothed map of clusters, and the plots of `estimate` are points valued by their cluster."""
    folder.mkdir()
    scene = bench.mosaic("landsat", side, side).replace(folder / "scene.tif")

    def landsift(*words):
        run("landsift", *words[:-1], "-q", "-o", folder / words[-1])

    landsift("cluster", scene, "--classes", 6, "--save-model", folder / "m.model", "map.tif")
    landsift("classify", scene, "--model", folder / "m.model", "--majority", 9, "other.tif")
    (folder / "labels.tif").write_bytes((folder / "other.tif").read_bytes())
    (folder / "merge.csv").write_text("from,to\n2,1\n")
    landsift("sample", folder / "map.tif", "--per-class", 50, "plots.gpkg")
    plots = ["--labels", folder / "plots.gpkg", "--field", "stratum"]
    run("landsift", "estimate", scene, *plots, "--method", "mlp", "--save-model", folder / "q.model", "-q")


def needed_seconds(name, options):
    read = [value for key, value in options.items() if key != "output" and str(value).endswith(".tif")]
    written = options.get("output", "")
    writing = plain_gdal("--rewrite", written, f"{written}.copy.tif", repeats=1) if written.endswith(".tif") else 0
    return writing + (0 if name == "info" else plain_gdal("--decode", *read, repeats=1))


def afresh(options, work):
    """The better of two runs. A batch would skip the maps of the run before."""

    def once():
        if "out_dir" in options:
            rmtree(options["out_dir"], ignore_errors=True)
        return seconds(work, 1)

    return min(once(), once())


def in_shell(name, options):
    return afresh(options, lambda: subprocess.run(["landsift", *map(str, words_of(name, options))], check=True))


def in_python(name, options):
    import landsift

    given = {key: value.split() if key == "template_at" else value for key, value in options.items()}
    return afresh(options, lambda: getattr(landsift, name)(**given, overwrite=True))


def time_in_qgis(folder):
    """This runs in a process of its own, and prints each command's seconds."""
    from qgis import core

    application = core.QgsApplication([], True)
    application.initQgis()
    import landsift_qgis
    import processing
    from processing.core.Processing import Processing

    Processing.initialize()
    plugin = landsift_qgis.classFactory(None)
    plugin.initGui()
    times = {}
    for name, options in calls(folder).items():
        values = {"OVERWRITE": True}
        for key, value in options.items():
            is_list = key in LISTS or (name, key) == ("match", "image")
            values[key.upper() + ("_RASTER" if key in ("labels", "reference") else "")] = [value] if is_list else value
        times[name] = afresh(options, functools.partial(processing.run, f"landsift:{name}", values))
    print(json.dumps(times), flush=True)
    os._exit(0)  # QGIS is apt to crash while Python is torn down


def in_qgis(folder):
    program = Path(which("landsift"))
    zipfile.ZipFile(program.parents[1] / "landsift-qgis.zip").extractall(folder / "plugins")
    paths = [folder / "plugins", "/usr/share/qgis/python", "/usr/share/qgis/python/plugins", *sys.path]
    settings = [f"PYTHONPATH={os.pathsep.join(map(str, paths))}", "QT_QPA_PLATFORM=offscreen", f"LANDSIFT={program}"]
    settings += [f"QGIS_CUSTOM_CONFIG_PATH={folder}/qgis", f"XDG_RUNTIME_DIR={folder}"]
    return json.loads(run("env", *settings, sys.executable, __file__, folder).output.splitlines()[-1])


def every_command(bench):
    for size, side in SIDES.items():
        folder = bench.folder / size
        prepare(bench, folder, side)
        qgis = in_qgis(folder)
        for name, options in calls(folder).items():
            shell = in_shell(name, options)
            figures = f"shell {shell:.2f}; Python {in_python(name, options):.2f}; QGIS {qgis[name]:.2f}"
            yield f"{name}, {size}", f"needs {needed_seconds(name, options):.2f} s; {figures}"


if __name__ == "__main__":
    time_in_qgis(Path(sys.argv[1]))

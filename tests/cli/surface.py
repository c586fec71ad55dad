"""What programs can depend on: commands, JSON keys, Python signatures, QGIS parameters and installed headers.

Run as a script, it records all that of the checkout's build in the folder that its argument names.
"""

import inspect
import json
import os
import shutil
import subprocess
import sys
import tempfile
import zipfile
from pathlib import Path

from support import ROOT, box, make_scene, point, write, write_vector

HEADERS = ROOT / "libgeo/geo/api"
QGIS_PREFIX = os.environ.get("QGIS_PREFIX_PATH", "/usr")  # conda sets it
TRAINED = "scene.tif --labels labels.tif"

# Between them these give every key. Later calls read what earlier ones wrote.
CALLS = [
    f"train {TRAINED} -o knn.model",
    f"train {TRAINED} --method max-likelihood --denoise 3 --context 5 -o gaussian.model",
    f"train {TRAINED} --method random-forest --trees 5 -o forest.model",
    f"classify {TRAINED} --validate -o map.tif",
    "classify scene.tif --model forest.model --window 0 0 40 30 -o part.tif",
    "classify scene.tif --model forest.model --reference points.gpkg --area-adjusted --report forest.json -o b.tif",
    "assess map.tif --reference points.gpkg --area-adjusted --report report.json",
    "sample map.tif --per-class 3 -o sample.gpkg",
    f"tune {TRAINED} --method all -k 3 --trees 5 -o tuned.model",
    "cluster scene.tif --classes 3 -o clusters.tif",
    "batch scene.tif missing.tif --model knn.model --out-dir maps",
    "join part.tif -o joined.tif",
    "filter median scene.tif -o median.tif",
    "filter majority map.tif -o majority.tif",
    "zoom scene.tif -o large.tif",
    "match scene.tif --template-at 10 10 9 -o hits.gpkg",
    "info",
    "info scene.tif labels.tif areas.gpkg knn.model gaussian.model forest.model",
    "describe",
]
JSON_FILES = ["report.json", "forest.json", "maps/summary.json"]


def keys_of(value, path):
    """The path and type of each value, as `info .files[].width: number`. A null may become anything."""
    if isinstance(value, dict):
        return {path} | {line for key, item in value.items() for line in keys_of(item, f"{path}.{key}")}
    if isinstance(value, list):
        return {path} | {line for item in value for line in keys_of(item, f"{path}[]")}
    kind = {bool: "boolean", int: "number", float: "number", str: "text"}.get(type(value))
    return {path, f"{path}: {kind}"} if kind else {path}


def json_keys(program):
    """It writes in the working directory."""
    values, classes = make_scene()
    write("scene.tif", values, nodata=0)
    write("labels.tif", classes)
    write_vector("areas.gpkg", [(box(0, 0, 7, 5), "wet"), (box(7, 0, 7, 5), "dry")])
    write_vector(
        "points.gpkg", [(point(col, row), int(classes[row, col])) for col in range(0, 40, 3) for row in (2, 9)]
    )
    lines = set()
    for call in CALLS:
        words = [program, *call.split(), "--json", "--device", "cpu"]
        output = json.loads(subprocess.run(words, capture_output=True, check=False).stdout)
        if call == "info":
            output["gpus"], output["cuda"] = [], None  # these depend on the machine
        lines |= keys_of(output, words[1] + " ")
    for name in JSON_FILES:
        lines |= keys_of(json.loads(Path(name).read_text()), name + " ")
    return sorted(line.strip() for line in lines)


def python_signatures():
    """For each public function its parameters in order, and for each exception its bases."""
    import landsift
    from landsift import distributed

    public = {name: getattr(landsift, name) for name in landsift.__all__}
    public |= {f"distributed.{name}": getattr(distributed, name) for name in ("classify_mosaic", "classify_scenes")}
    return {
        name: {"bases": [base.__name__ for base in thing.__mro__]}
        if inspect.isclass(thing)
        else {
            "parameters": {
                parameter.name: " ".join(
                    [parameter.kind.description]
                    + [f"at {place}"] * (parameter.kind <= parameter.POSITIONAL_OR_KEYWORD)
                    + ["required"] * (parameter.default is parameter.empty and parameter.kind != parameter.VAR_KEYWORD)
                )
                for place, parameter in enumerate(inspect.signature(thing).parameters.values())
            }
        }
        for name, thing in public.items()
    }


def qgis_environment(program, folder):
    """Unpacks the plugin of that build into a new profile, and returns the variables with which QGIS finds it."""
    plugins = Path(folder) / "qgis/profiles/default/python/plugins"
    zipfile.ZipFile(Path(program).parents[1] / "landsift-qgis.zip").extractall(plugins)
    return {
        "QGIS_CUSTOM_CONFIG_PATH": f"{folder}/qgis",
        "XDG_RUNTIME_DIR": str(folder),
        "QT_QPA_PLATFORM": "offscreen",
        "LANDSIFT": str(program),
        "PYTHONPATH": f"{plugins}:{QGIS_PREFIX}/share/qgis/python:{QGIS_PREFIX}/share/qgis/python/plugins",
    }


def qgis_algorithms(program):
    """It writes in the working directory."""
    words = [sys.executable, Path(__file__).with_name("in_qgis.py"), "algorithms"]
    return json.loads(subprocess.check_output(words, env=os.environ | qgis_environment(program, Path.cwd())))


def record(program, folder):
    shutil.copytree(HEADERS, folder / "geo/api", ignore=shutil.ignore_patterns("*.cpp"))
    with tempfile.TemporaryDirectory() as work:
        os.chdir(work)
        for name, value in {
            "describe": json.loads(subprocess.check_output([program, "describe"])),
            "json-keys": json_keys(program),
            "python": python_signatures(),
            "qgis": qgis_algorithms(program),
        }.items():
            (folder / f"{name}.json").write_text(json.dumps(value, indent=1) + "\n")


if __name__ == "__main__":
    sys.path.insert(0, str(ROOT / "build/dev/python"))
    record(str(ROOT / "build/dev/bin/landsift"), Path(sys.argv[1]).absolute())

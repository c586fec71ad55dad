"""A program that follows the released manual keeps working: every name in `released-names.txt` is still there."""

import importlib
import inspect
import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from landsift._summary import Summary
from support import ROOT, qgis_environment

SERIES = ROOT / "sample_scenes/series"
SCENE = "LC08_L2SP_SIMULATED_20240811.tar"
TRAINED = f"{SCENE} --labels training.geojson --field class"

# Between them these give every key. Later calls read what earlier ones wrote.
CALLS = [
    f"train {TRAINED} --validate -o m.model",
    f"classify {TRAINED} --reference reference.csv -o map.tif",
    "assess map.tif --reference reference.csv --area-adjusted",
    "sample map.tif --per-class 3 -o sample.gpkg",
    f"tune {TRAINED} -k 3 --context none -o tuned.model",
    f"audit {TRAINED}",
    f"estimate {SCENE} --labels plots.csv --field volume --validate -o volume.tif",
    f"cluster {SCENE} --classes 3 -o clusters.tif",
    f"batch {SCENE} missing.tif --model m.model --out-dir maps",
    f"composite {SCENE} --period month -o composite.tif",
    f"extract {TRAINED} -o samples.csv",
    "areas map.tif --zones districts.geojson",
    "change map.tif map.tif -o change.tif",
    "polygons map.tif -o patches.gpkg",
    "filter majority map.tif -o majority.tif",
    f"match {SCENE} --template-at 10 10 9 -o hits.gpkg",
    f"info {SCENE} m.model training.geojson",
]


def released(kind):
    """The names of one kind, by what they belong to."""
    lines = [line.split() for line in (ROOT / "tests/data/released-names.txt").read_text().splitlines()]
    names = {}
    for words in lines:
        if words[:1] == [kind]:
            names.setdefault(words[1], set()).update(words[2:])
    assert names
    return names


def missing(kind, present):
    """What is gone of each owner, where `present(owner)` gives the names that it has now."""
    gone = {owner: names - set(present(owner)) for owner, names in released(kind).items()}
    return {owner: names for owner, names in gone.items() if names}


def spellings(option):
    """As `--metric`, `--metric=euclidean` for a choice, and `-o` for a short form."""
    words = [word.rstrip(",") for word in option["signature"].split() if word.startswith("-")]
    return words + [f"{words[-1]}={choice}" for choice in option["choices"] if words]


def keys_of(value):
    if isinstance(value, dict):
        return set(value).union(*map(keys_of, value.values()))
    return set().union(*map(keys_of, value)) if isinstance(value, list) else set()


def summaries(program):
    """By their commands. It writes in the working directory."""
    shutil.copytree(SERIES, ".", dirs_exist_ok=True)
    places = [line.rpartition(",")[0] for line in Path("reference.csv").read_text().splitlines()[1:60]]
    Path("plots.csv").write_text("x,y,volume\n" + "".join(f"{place},{i}\n" for i, place in enumerate(places)))
    outputs = [subprocess.run([program, *call.split(), "--json"], capture_output=True, check=False) for call in CALLS]
    return {output.args[1]: json.loads(output.stdout) for output in outputs}


def json_keys(program):
    """Those of each command, at any depth."""
    return {command: keys_of(summary) for command, summary in summaries(program).items()}


def python_names(path):
    """The members of a module or a class, and the parameters of a class or a function."""
    thing = importlib.import_module("landsift")
    importlib.import_module("landsift.distributed")
    for name in path.split(".")[1:]:
        thing = getattr(thing, name)
    return [*dir(thing), *(inspect.signature(thing).parameters if callable(thing) else [])]


def qgis_names(program):
    words = [sys.executable, Path(__file__).with_name("in_qgis.py"), "algorithms"]
    algorithms = json.loads(subprocess.check_output(words, env=os.environ | qgis_environment(program, Path.cwd())))
    return {name: [*own["parameters"], *own["outputs"]] for name, own in algorithms.items()}


def test_every_command_option_and_choice_is_still_there(landsift):
    options = {command["name"]: command["options"] for command in landsift("describe")["commands"]}
    assert missing("options", lambda command: [word for own in options[command] for word in spellings(own)]) == {}


def test_every_json_key_is_still_there(landsift):
    assert missing("keys", json_keys(landsift.program).get) == {}


def test_every_kind_of_summary_shows_itself_in_a_notebook(landsift):
    for summary in [*summaries(landsift.program).values(), landsift("describe"), landsift("info")]:
        assert "<td>" in Summary(summary)._repr_html_()


def test_every_python_name_is_still_there():
    pytest.importorskip("distributed")
    pytest.importorskip("landsift._core")
    assert missing("python", python_names) == {}


@pytest.mark.skipif(not shutil.which("qgis_process"), reason="QGIS is not installed")
def test_every_qgis_parameter_is_still_there(landsift):
    assert missing("qgis", qgis_names(landsift.program).get) == {}

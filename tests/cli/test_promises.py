"""What every command promises, whatever it computes. A new command adds a row to `COMMANDS`."""

import json
import os
import re
import shutil
import signal
import subprocess
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np
import pytest
from conftest import Landsift
from osgeo import gdal
from stac_api import Api, item, page
from support import box, features_of, make_scene, point, read, write, write_vector


@dataclass
class Row:
    """The outputs of `words` are named `out` or `out.*`. The first word that names a file is spoilt for a refusal."""

    words: str
    exempt: dict = field(default_factory=dict)  # why a promise does not apply, by its name


LABELLED = "scene.tif --labels labels.tif"
WRITES_NOTHING = dict.fromkeys(["overwrite", "ctrl-c"], "it writes no file")
COMMANDS = {
    "classify": Row(f"{LABELLED} --context 5 --majority 3 --confidence out.confidence.tif -o out.tif"),
    "train": Row(f"{LABELLED} --method random-forest --trees 5 -o out.model"),
    "search": Row("{api} --collection s2 --area zones.gpkg -o out.json"),
    "composite": Row("20240110.tif 20240120.tif 20240310.tif --period month -o out.tif"),
    "extract": Row(f"{LABELLED} -o out.csv"),
    "assess": Row("map.tif --reference truth.tif --report out.csv"),
    "sample": Row("map.tif --per-class 9 -o out.gpkg"),
    "tune": Row(f"{LABELLED} --method min-distance --denoise none --folds 2 -o out.model"),
    "audit": Row(f"{LABELLED} -o out.gpkg"),
    "estimate": Row("scene.tif --labels plots.gpkg --field volume -o out.tif"),
    "cluster": Row("scene.tif --classes 3 -o out.tif"),
    "batch": Row(
        "scene.tif --model scene.model --out-dir out",
        {
            "overwrite": "it goes on with the folder of an earlier run, as test_batch.py checks",
            "bad input": "it notes the scene that failed in its summary and goes on, as test_batch.py checks",
        },
    ),
    "history": Row("20240110.tif 20250110.tif 20270110.tif --model scene.model --out-dir out --report out.csv"),
    "join": Row("map.tif truth.tif -o out.tif"),
    "reclass": Row("map.tif --table table.csv -o out.tif"),
    "areas": Row("map.tif --zones zones.gpkg -o out.csv"),
    "change": Row("map.tif truth.tif -o out.tif --report out.csv"),
    "polygons": Row("truth.tif -o out.gpkg"),
    "draw": Row("map.tif --beside scene.tif -o out.png"),
    "filter": Row("median scene.tif --size 5 -o out.tif"),
    "zoom": Row("scene.tif --factor 1.5 -o out.tif"),
    "match": Row("scene.tif --template-at 40 30 8 --angles 4 --top 5 -o out.csv"),
    "info": Row("scene.tif zones.gpkg", WRITES_NOTHING),
    "describe": Row("", WRITES_NOTHING | {"bad input": "it reads no file"}),
}
DESCRIBED = {
    command["name"]: [option["name"] for option in command["options"]]
    for command in json.loads(Landsift().run("describe").stdout)["commands"]
}
ABOUT_THE_RUN = re.compile("seconds|threads|memory|per_second")

# Ctrl-C comes as the first output is flushed, when there is most to leave behind.
INTERRUPTER = """
#include <signal.h>
static int flushes;
int fsync(int file) { return flushes++ ? 0 : raise(SIGINT); }
"""


def promise(name):
    """Runs a test for each command that is not exempt from it."""
    return pytest.mark.parametrize("command", [command for command, row in COMMANDS.items() if name not in row.exempt])


def without_run_facts(value):
    if isinstance(value, float):
        return f"{value:.12g}"  # the last digits of a sum of areas depend on its order
    if isinstance(value, dict):
        return {key: without_run_facts(part) for key, part in value.items() if not ABOUT_THE_RUN.search(key)}
    return [without_run_facts(part) for part in value] if isinstance(value, list) else value


def contents_of(path):
    """What a user sees of a file, whose bytes may also hold a time or the order in which blocks were written."""
    if path.suffix == ".tif":
        return gdal.Open(str(path)).GetGeoTransform(), read(path).shape, read(path).tobytes()
    if path.suffix == ".gpkg":
        return [feature | {"shape": feature["shape"].ExportToWkt()} for feature in features_of(path)]
    return path.read_bytes()


def outputs():
    return [*Path().glob("out.*"), *Path().glob("out/*.tif")]


def files():
    return {path: path.read_bytes() for path in Path().rglob("*") if path.is_file()}


@pytest.fixture(scope="module")
def inputs(tmp_path_factory):
    """The folder of what the rows read, and the address of the server that `search` asks."""
    folder = tmp_path_factory.mktemp("inputs")
    with pytest.MonkeyPatch.context() as patch, Api() as api:
        patch.chdir(folder)
        values, truth = make_scene(height=150, width=270, spread=40)
        random = np.random.default_rng(0)
        for seed, name in enumerate(["scene", "20240110", "20240120", "20240310", "20250110", "20270110"]):
            write(f"{name}.tif", np.roll(values, seed, 2), options=["TILED=YES", "BLOCKXSIZE=64", "BLOCKYSIZE=64"])
        write("truth.tif", truth, nodata=0)
        write("map.tif", np.roll(truth, 2, 1), nodata=0)
        write("labels.tif", truth * (random.random(truth.shape) < 0.01), nodata=0)
        plots = [(point(col, row), float(col + row)) for col, row in random.integers(0, 150, (30, 2))]
        write_vector("plots.gpkg", plots, fields=["volume"])
        write_vector("zones.gpkg", [(box(5, 5, 100, 90), 1), (box(110, 40, 150, 100), 2)])
        Path("table.csv").write_text("from,to\n1,2\n")
        Landsift()("train", *LABELLED.split(), "-o", "scene.model")
        subprocess.run(
            ["cc", "-shared", "-fPIC", "-xc", "-", "-o", "ctrl-c.so"], input=INTERRUPTER, text=True, check=True
        )
        api.answer_in_turn(page([item(3), item(4)]))
        yield folder, api.url


@pytest.fixture
def words(command, inputs, landsift):
    """The command's call, with its inputs in the test's folder."""
    folder, url = inputs
    shutil.copytree(folder, ".", dirs_exist_ok=True)
    return [command, *COMMANDS[command].words.format(api=url).split(), "--device", "cpu"]


@pytest.fixture
def result(landsift, words):
    """Runs the command with more options, and returns its summary and its outputs, which it then removes."""

    def run(*more):
        found = {"summary": without_run_facts(landsift(*words, *more))}
        for path in outputs():
            found[path.name] = contents_of(path)
            path.unlink()
        shutil.rmtree("out", ignore_errors=True)
        return found

    return run


@pytest.fixture(scope="module")
def known_results():
    return {}


@pytest.fixture
def usual(command, result, known_results):
    """The result on one thread."""
    if command not in known_results:
        known_results[command] = result("--threads", 1)
    return known_results[command]


def test_every_command_has_a_row_and_a_reason_for_each_exemption():
    assert sorted(COMMANDS) == sorted(DESCRIBED)
    assert all(reason for row in COMMANDS.values() for reason in row.exempt.values())


@promise("threads")
def test_threads_change_nothing(result, usual):
    assert result("--threads", 5) == usual


@promise("tiles")
def test_tiles_change_nothing(result, usual):
    assert result("--tile", 37) == usual


@promise("memory")
def test_a_memory_limit_changes_nothing_or_is_refused_with_one_that_works(landsift, words, result, usual):
    before = files()
    first_try = landsift.run(*words, "--memory", 1)
    shutil.rmtree("out", ignore_errors=True)  # a batch notes even a refusal in its summary
    limit = 1
    if first_try.returncode != 0:
        assert files() == before
        limit = re.search(r"needs --memory (\d+)", first_try.stderr)[1]
    assert result("--memory", limit, "--overwrite") == usual


@pytest.mark.parametrize("command", [command for command in COMMANDS if "window" in DESCRIBED[command]])
def test_a_window_is_that_part_of_the_whole(landsift, words, usual):
    col, row, width, height = 50, 20, 130, 70
    landsift(*words, "--window", col, row, width, height, "--tile", 37)
    rasters = list(Path().glob("out*.tif"))
    assert rasters
    for path in rasters:
        transform, shape, pixels = usual[path.name]
        whole = np.frombuffer(pixels, read(path).dtype).reshape(shape)
        assert np.array_equal(read(path), whole[..., row : row + height, col : col + width], equal_nan=True)
        assert list(gdal.Open(str(path)).GetGeoTransform()[::3]) == gdal.ApplyGeoTransform(transform, col, row)


@promise("bad input")
def test_a_bad_input_is_refused_and_leaves_nothing(landsift, words):
    first_input = Path(next(word for word in words if Path(word).is_file()))
    first_input.write_bytes(first_input.read_bytes()[:100])
    assert first_input.name in landsift.fails(3, *words)


@promise("overwrite")
def test_each_existing_output_is_refused_and_nothing_changes(landsift, words):
    for output in [Path(word) for word in words if word.startswith("out.")]:
        output.write_text("precious")
        assert "--overwrite" in landsift.fails(2, *words)
        output.unlink()


@promise("ctrl-c")
def test_ctrl_c_leaves_nothing_and_ends_the_program_by_the_signal(landsift, words):
    before = files()
    interrupting = {**os.environ, "LD_PRELOAD": "./ctrl-c.so", "ASAN_OPTIONS": "verify_asan_link_order=0"}
    assert landsift.run(*words, env=interrupting).returncode == -signal.SIGINT
    for lock in Path().glob("out/.landsift/*.lock"):  # a batch keeps these, since another run may be waiting on one
        lock.unlink()
    assert files() == before
    assert not list(Path().rglob(".landsift-*"))

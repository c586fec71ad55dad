"""The tree of steps that models and composites store."""

import json
from pathlib import Path

import numpy as np
import pytest
from osgeo import gdal
from series import Series
from support import about, write

MONTHLY = ["--period", "month", "--index", "ndvi"]


@pytest.fixture
def series(landsift):
    write("dem.tif", np.random.default_rng(0).random((30, 40), np.float32))
    return Series(range(5, 90, 10))


def steps_of_model(path):
    contents = Path(path).read_bytes()
    return json.loads(contents[16 : 16 + int.from_bytes(contents[12:16], "little")])["steps"]


def outline(step):
    inputs = ", ".join(map(outline, step["inputs"]))
    return step["step"] + (f"({inputs})" if inputs else "")


def test_a_model_and_a_composite_store_the_same_steps(landsift, series):
    options = [*series.files, *MONTHLY, "--dem", "dem.tif"]
    landsift("composite", *options, "-o", "cube.tif")
    landsift("train", *options, "--labels", "labels.tif", "--denoise", 3, "--context", "5,3", "-o", "m.model")
    steps = steps_of_model("m.model")
    assert outline(steps) == "context(denoise(extend(composite(index(read)), terrain(read))))"
    assert steps["settings"] == {"context": ["3", "5"]}
    assert steps["inputs"][0]["inputs"][0] == json.loads(about("cube.tif")["metadata"][""]["LANDSIFT_STEPS"])


def test_a_model_of_a_composite_has_its_steps_below_the_reading(landsift, series):
    landsift("composite", *series.files, *MONTHLY, "-o", "cube.tif")
    landsift("train", "cube.tif", "--labels", "labels.tif", "-o", "m.model")
    assert outline(steps_of_model("m.model")) == "read(composite(index(read)))"
    landsift("composite", *series.files, "--period", "month", "--index", "ndvi=nir-red", "-o", "other.tif")
    assert "has the formula nir-red" in landsift.refuses(3, "other.tif", "--model", "m.model")


@pytest.mark.parametrize("text", ["{", '{"step": 1}', '{"inputs": [' * 100_000], ids=["cut", "wrong", "deep"])
def test_damaged_steps_are_named(landsift, series, text):
    landsift("composite", *series.files, *MONTHLY, "-o", "cube.tif")
    gdal.Open("cube.tif", gdal.GA_Update).SetMetadataItem("LANDSIFT_STEPS", text)
    assert "LANDSIFT_STEPS of cube.tif is damaged" in landsift.refuses(3, "cube.tif", "--labels", "labels.tif")


def test_a_batch_goes_by_the_steps_and_not_by_how_they_were_typed(landsift, series):
    landsift("train", *series.files, *MONTHLY, "--labels", "labels.tif", "-o", "m.model")
    later = Series(range(5, 90, 10), year=2022)
    Path("farm.txt").write_text("".join(f"{path}\n" for path in [*series.files, *later.files]))

    def status(*options):
        return landsift("batch", "farm.txt", "--model", "m.model", "--out-dir", "out", *options)["scenes"][0]["status"]

    assert status() == "done"
    assert status("--period", "MONTH", "--index", "ndvi", "--from", "2021-01-01") == "skipped"
    assert status("--from", "2022-01-01") == "done"

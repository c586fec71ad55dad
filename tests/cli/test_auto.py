"""--method auto."""

import shlex
import subprocess
from pathlib import Path

import numpy as np
import pytest
from osgeo import gdal
from scipy import ndimage
from support import TRAINED, box, point, read, write, write_vector


def noisy_fields(side, bands=3, classes=3):
    """Fields that single pixels hardly tell apart. Returns their classes."""
    random = np.random.default_rng(0)
    truth = np.uint8(ndimage.gaussian_filter(random.random((classes, side, side)), (0, 9, 9)).argmax(0) + 1)
    means = random.normal(120, 14, (bands, classes + 1))
    write("scene.tif", np.uint8(random.normal(means[:, truth], 22).clip(1, 255)))
    return truth


def again(landsift, summary):
    """Runs the summary's command, and returns what it printed."""
    words = shlex.split(summary["command"])
    assert words[0] == "landsift"
    assert "auto" not in words
    return subprocess.run([landsift.program, *words[1:]], check=True, capture_output=True).stdout


def test_many_labels_get_context_and_the_command_gives_the_same_map(landsift):
    truth = noisy_fields(120)
    write("labels.tif", truth * (np.arange(120) < 60), nodata=0)
    plain = landsift.map(*TRAINED)
    summary = landsift.classify(*TRAINED, "--method", "auto", "--balance", 0.25, "--seed", 3, "--majority", 3)
    chosen = read("map.tif")
    assert summary["context"]
    assert summary["balance"] == 0.25
    assert (chosen == truth)[:, 60:].mean() > (plain == truth)[:, 60:].mean() + 0.15
    Path("map.tif").unlink()
    again(landsift, summary)
    assert (read("map.tif") == chosen).all()


@pytest.fixture
def few_polygons(landsift):
    """Returns the words that train on them, and the true classes."""
    truth = noisy_fields(120)
    places = [(col, row) for col in range(5, 115, 25) for row in range(5, 115, 30)]
    write_vector("l.gpkg", [(box(col, row, 4, 4), int(truth[row + 2, col + 2])) for col, row in places])
    return ["scene.tif", "--labels", "l.gpkg"], truth


def test_a_few_polygons_get_a_majority_filter_in_place_of_context(landsift, few_polygons):
    words, truth = few_polygons
    plain, smooth = landsift.map(*words), landsift.map(*words, "--majority", 5)
    assert (smooth == truth).mean() > (plain == truth).mean() + 0.1
    summary = landsift.classify(*words, "--method", "auto", "--validate", "--save-model", "m.model")
    assert (summary["method"], summary["context"], summary["majority"]) == ("knn", [], 5)
    assert gdal.Open("map.tif").GetMetadataItem("LANDSIFT_METHOD") == "knn"
    assert (read("map.tif") == smooth).all()
    assert (landsift.map("scene.tif", "--model", "m.model") == smooth).all()
    assert b"before the majority filter" in again(landsift, summary)
    assert (read("map.tif") == smooth).all()


def test_filters_that_are_given_stay(landsift, few_polygons):
    words, _ = few_polygons
    assert (landsift.map(*words, "--method", "auto", "--majority", "none") == landsift.map(*words)).all()
    training = ["train", *words, "--method", "auto", "-o", "m.model", "--overwrite"]
    assert "\nChose --method knn --majority 5\n" in landsift.run(*training).stdout
    assert "majority" not in landsift(*training, "--majority", "none")
    filtered = landsift(*training, "--denoise", 5, "--majority", 3)
    assert (filtered["denoise"], filtered["context"], filtered["majority"]) == (5, [], 3)


@pytest.mark.parametrize(("given", "side"), [(None, 7), (3, 3), ("none", "none")])
def test_a_model_keeps_its_majority_filter_until_another_is_named(landsift, few_polygons, given, side):
    import landsift as package

    words, _ = few_polygons
    expected = landsift.map(*words, "--majority", side)
    landsift("train", *words, "--majority", 7, "-o", "m.model")
    mapping = ["scene.tif", "--model", "m.model", *(["--majority", given] if given else [])]
    assert (landsift.map(*mapping, "--tile", 32) == expected).all()
    landsift("batch", *mapping, "--out-dir", "maps")
    assert (read("maps/scene.tif") == expected).all()
    cube = pytest.importorskip("dask.array").from_array(read("scene.tif"), (3, 50, 50))
    assert (package.load("m.model").predict_image(cube, majority=given).compute() == expected).all()


def test_validation_overrules_the_rules_where_they_are_clearly_wrong(landsift):
    """Only neighbours can follow so fine a pattern of classes."""
    values = np.random.default_rng(0).random((2, 6000))
    classes = 1 + (values * 14).astype(int).sum(0) % 2
    table = np.column_stack([classes, np.arange(6000) % 200, *values])
    np.savetxt("rows.csv", table, "%g", ",", header="class,group,a,b", comments="")
    assert landsift("train", "--samples", "rows.csv", "--method", "auto", "-o", "m.model")["method"] == "knn"


def test_a_series_gets_the_temporal_network_from_python_too(landsift):
    import landsift as package

    pandas = pytest.importorskip("pandas")
    random = np.random.default_rng(0)
    classes = random.integers(1, 3, 200)
    rows = pandas.DataFrame(random.normal(classes[:, None], 1, (200, 5)), columns=[f"ndvi_t{i}" for i in range(5)])
    model = package.Classifier("auto").fit(rows, classes)
    assert model.predict_proba(rows).shape == (200, 2)
    model.save("python.model")
    assert package.load("python.model").method == "tempcnn+random-forest"
    rows.assign(**{"class": classes}).to_csv("rows.csv", index=False)
    summary = landsift("train", "--samples", "rows.csv", "--method", "auto", "-o", "m.model")
    assert summary["method"] == "tempcnn+random-forest"


def test_quantities_and_parcels_get_a_method_too(landsift):
    truth = noisy_fields(60)
    places = [(col, row) for col in range(2, 56, 6) for row in range(2, 56, 6)]
    write_vector(
        "plots.gpkg", [(point(col, row), 10.5 * int(truth[row, col])) for col, row in places], fields=("volume",)
    )
    words = ["scene.tif", "--labels", "plots.gpkg", "--field", "volume", "--method", "auto"]
    summary = landsift("estimate", *words, "-o", "volume.tif", "--overwrite")
    first = read("volume.tif")
    again(landsift, summary)
    assert (read("volume.tif") == first).all()

    write_vector("l.gpkg", [(box(col, row, 4, 4), int(truth[row + 2, col + 2])) for col, row in places])
    words = ["scene.tif", "--labels", "l.gpkg", "--parcels", "l.gpkg", "--method", "auto", "-o", "checked.gpkg"]
    summary = landsift("classify", *words)
    assert summary["disagree"] < 0.3 * summary["checked"]
    assert f"--method {summary['method']}" in summary["command"]


def test_it_takes_no_options_of_a_method(landsift, scene):
    assert "--trees has no meaning for auto" in landsift.refuses(2, *TRAINED, "--method", "auto", "--trees", 5)
    assert "auto" in landsift.refuses(2, *TRAINED, "--method", "auto+knn")

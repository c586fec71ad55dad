"""The dock, in QGIS's own window on a virtual display, with no network. `in_window.py` plays the user."""

import json
import os
import shutil
import subprocess
from pathlib import Path

import numpy as np
import pytest
from osgeo import gdal
from support import ROOT, box, features_of, qgis_environment, read, window_command, write, write_vector

pytestmark = pytest.mark.skipif(not shutil.which("qgis"), reason="QGIS is not installed")


def in_window(landsift, scenario, examples=()):
    Path("examples.json").write_text(json.dumps(examples))
    environment = os.environ | qgis_environment(landsift.program, Path.cwd(), has_window=True)
    words = window_command(Path(__file__).with_name("in_window.py"))
    ended = subprocess.run(words, env=environment | {"LANDSIFT_SCENARIO": scenario}, capture_output=True, check=False)
    assert Path("result.json").exists(), (ended.stderr + ended.stdout).decode()
    result = json.loads(Path("result.json").read_text())
    assert "failure" not in result, result["failure"]
    return result


def colours_of(path):
    """As 0xAARRGGBB, and 0 for nodata."""
    raster = gdal.Open(path)
    palette = raster.GetRasterBand(1).GetColorTable()
    table = [0] + [int.from_bytes([255, *palette.GetColorEntry(value)[:3]], "big") for value in range(1, 256)]
    return np.array(table)[raster.ReadAsArray()]


def squares_of_training(landsift):
    """Squares within the training polygons of the sample series, the classes in turn."""
    scene = "series/LC08_L2SP_SIMULATED_20240811.tar"
    landsift("extract", scene, "--labels", "series/training.geojson", "-o", "pixels.gpkg")
    landsift("composite", scene, "-o", "grid.tif")
    to_pixels = gdal.InvGeoTransform(gdal.Open("grid.tif").GetGeoTransform())
    by_group = {}
    for pixel in features_of("pixels.gpkg"):
        col, row = gdal.ApplyGeoTransform(to_pixels, *pixel["shape"].GetPoint_2D())
        by_group.setdefault(pixel["group"], [pixel["class_name"], int(col), int(row), 4])
    names = ["water", "forest", "town", "wheat", "maize"]
    by_class = [[square for square in by_group.values() if square[0] == name] for name in names]
    return [squares[turn] for turn in range(4) for squares in by_class]


def test_from_an_empty_project_to_a_checked_map(landsift):
    shutil.copytree(ROOT / "sample_scenes/series", "series")
    examples = squares_of_training(landsift)
    seen = in_window(landsift, "from_an_empty_project", examples)
    assert seen["without examples"] == [None, "Draw or click an example of at least two classes."]
    assert (seen["errors"], seen["has ended"]) == ([], True)

    saved = features_of("labels.gpkg")
    assert seen["labels"] == len(saved) == len(examples) - 1
    assert sorted(label["class"] for label in saved) == sorted(example[0] for example in examples[:-1])
    words = ["series", "--from", "2024-03-01", "--period", "month", "--labels", "labels.gpkg", "--method", "mlp"]
    summary = landsift("classify", *words, "--hidden", 32, "--max-per-class", 3000, "--validate", "-o", "shell.tif")
    assert np.array_equal(read("map.tif"), read("shell.tif"))
    assert f"{summary['assessment']['overall_accuracy']:.1%}" in seen["accuracy"]
    assert (
        landsift("assess", "map.tif", "--reference", "series/reference.csv", "--field", "class")["overall_accuracy"]
        > 0.9
    )
    assert {entry["name"]: entry["color"] for entry in landsift("areas", "map.tif")["zones"][0]["classes"]} == seen[
        "colours"
    ]

    expected = colours_of("map.tif")
    assert np.array_equal(seen["drawn"]["colours"], expected)
    assert seen["drawn"] == seen["undone"] == seen["restarted"] != seen["with a wrong one"]
    assert seen["suspects"][0] == "Suspect: water that looks like maize"
    col, row, width, height = seen["panned"]["window"]
    assert col <= 40 < 90 <= col + width < expected.shape[1]
    assert np.array_equal(seen["panned"]["colours"], expected[row : row + height, col : col + width])
    assert len(np.unique(seen["uncertainty"]["colours"])) > 20

    points = features_of("points.gpkg")
    assert [point["reference"] for point in points[:4]] == ["maize", "wheat", "town", None]
    visited = [points[place]["shape"].GetPoint_2D() for place in (0, 1, 2, 1, 2)]
    assert np.allclose(seen["points"]["centres"], visited, rtol=0, atol=0.01)
    assert "map" not in seen["points"]["layers"]
    assert seen["points"]["status"].startswith("Point 4 of 10; 7 left")


def test_a_layer_of_numbers_on_a_turned_canvas_in_another_crs(landsift, scene):
    areas = [(box(0, 0, 7, 5), 10), (box(7, 0, 7, 5), 20), (box(14, 0, 6, 5), 30), (box(0, 5, 7, 5), 20)]
    write_vector("areas.gpkg", areas, crs="EPSG:4326")
    seen = in_window(landsift, "with_layers_in_another_crs", [["marsh", 21, 20, 5]])
    assert set(np.unique(read("map.tif"))) == {10, 20, 30, 31}
    expected = colours_of("map.tif")
    assert seen["colours"] == [f"#{expected[row, col] & 0xFFFFFF:06x}" for col, row in seen["places"]]
    assert seen["maps"] == [True, False]


def test_an_image_without_georeferencing_is_mapped(landsift):
    halves = np.repeat([[1, 2]], [20, 20], axis=1).repeat(30, axis=0)
    write("plain.tif", (50 * halves + np.arange(40) % 3).astype(np.uint8), transform=None, crs=None)
    in_window(landsift, "on_a_plain_image", [["a", 3, 3, 6], ['b, "c"', 25, 20, 6]])
    assert np.array_equal(read("map.tif"), halves)


def test_a_form_that_is_left_alone_does_what_the_shell_does(landsift, scene):
    write_vector("areas.gpkg", [(box(7 * place, 0, 7, 5), "abc"[place % 3]) for place in range(5)])
    seen = in_window(landsift, "run_from_form")
    summary = landsift.classify("scene.tif", "--labels", "areas.gpkg", "--validate")
    assert np.array_equal(read(seen["map"]), read("map.tif"))
    assert seen["accuracy"] == summary["assessment"]["overall_accuracy"]
    assert seen["summary"]["classes"] == summary["classes"]
    assert "Cross-validated in 5 folds" in seen["log"]
    assert '"classes"' not in seen["log"]
    assert "127.0.0.1" in seen["log of a search"]
    assert "hush" not in seen["log of a search"]
    assert seen["layers"] == ["Land cover of Valley", "Valley", "areas"]


def test_no_form_shows_more_than_ten_fields(landsift):
    shown = in_window(landsift, "forms")
    assert shown["assess"][:3] == ["MAP", "REFERENCE", "FIELD"]
    assert max(map(len, shown.values())) == len(shown["classify"]) == 10

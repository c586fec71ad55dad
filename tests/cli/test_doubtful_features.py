"""Indices, bands and grids whose plain arithmetic would mislead."""

import numpy as np
import pytest
from support import PIXEL, X0, Y0, about, read, write

OUT = ["-o", "cube.tif", "--overwrite"]
NAMES = ["blue", "red", "nir"]


@pytest.mark.parametrize("index", ["ndvi", "own=(nir-red)/(red+nir)"])
def test_a_normalised_difference_stays_within_one(landsift, index):
    red, nir = np.float32([0.1, -0.01, 0.0101]), np.float32([0.3, 0.0101, -0.01])
    landsift("composite", write("s_20210101.tif", [[red], [red], [nir]], names=NAMES), "--index", index, *OUT)
    assert read("cube.tif")[-1, 0] == pytest.approx([0.5, 1, -1])


@pytest.mark.parametrize("index", ["evi", "savi", "own=nir/(red+0.5)"])
def test_an_index_with_constants_needs_reflectances(landsift, index):
    stored = np.uint16([[[400, 500]], [[600, 900]], [[3000, 2000]]])
    landsift("composite", write("r_20210101.tif", np.float32(stored / 1e4), names=NAMES), "--index", index, *OUT)
    expected = read("cube.tif")[-1]
    call = ["composite", write("s_20210101.tif", stored, names=NAMES), "--index", index, *OUT]
    assert "--band-scale" in landsift.fails(3, *call)
    landsift(*call, "--band-scale", 1e-4)
    assert read("cube.tif")[-1] == pytest.approx(expected, rel=1e-5)


def test_a_formula_with_a_condition_is_refused(landsift):
    scene = write("s_20210101.tif", np.ones((3, 2, 2), np.float32), names=NAMES)
    assert "condition" in landsift.fails(2, "composite", scene, "--index", "x=nir?red:blue", *OUT)


def test_a_band_that_only_one_date_lacks_stays(landsift, scene):
    values = np.float32(scene)
    write("s_20210201.tif", values, nodata=-1)
    values[1] = -1
    landsift("composite", write("s_20210101.tif", values, nodata=-1), "s_20210201.tif", *OUT)
    assert (read("cube.tif") == scene).all()


def test_a_band_that_is_empty_throughout_a_mosaic_costs_no_pixels(landsift, scene):
    values = np.float32(scene)
    values[1] = -1
    write("west_20210101.tif", values, nodata=-1)
    write("east_20210101.tif", values, nodata=-1, transform=(X0 + 40 * PIXEL, PIXEL, 0, Y0, 0, -PIXEL))
    result = landsift.map("west_20210101.tif", "east_20210101.tif", "--period", "all", "--labels", "labels.tif")
    assert (result.shape, result.min()) == ((30, 80), 1)


def test_a_scene_across_180_degrees_stays_small_in_degrees(landsift, scene):
    write("s_20210101.tif", scene, transform=(815_000, 300, 0, 8_100_000, 0, -300), crs="EPSG:32760")
    landsift("composite", "s_20210101.tif", "--crs", "EPSG:4326", *OUT)
    assert max(about("cube.tif")["size"]) < 50
    assert np.isfinite(read("cube.tif")[0]).mean() > 0.8

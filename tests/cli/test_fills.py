"""Fills and alpha bands that a scene does not declare rightly."""

import numpy as np
import pytest
from osgeo import gdal
from support import PIXEL, X0, Y0, make_scene, noted, read, write

LABELS = ["--labels", "labels.tif"]
COLLAR = np.add.outer(np.arange(30), np.arange(40)) < 15


def with_collar(values, dtype, fill):
    return np.where(COLLAR, fill, values).astype(dtype)


@pytest.mark.parametrize(("dtype", "fill"), [("u2", 0), ("i2", 0), ("f4", 0), ("i2", -9999), ("f4", -9999)])
def test_a_fill_in_every_band_is_nodata(landsift, scene, dtype, fill):
    values = with_collar(scene, dtype, fill)
    values[0, -1, -1] = fill  # in one band it is a value
    expected = landsift.map(write("declared.tif", with_collar(values, dtype, 777), 777), *LABELS)
    summary = landsift.classify(write("s.tif", values), *LABELS)
    assert noted(summary, f"{fill} in every band")
    assert (read("map.tif") == expected).all()
    assert ((expected == 0) == COLLAR).all()
    assert (landsift.map("s.tif", *LABELS, "--nodata", "none") > 0).all()


def test_zero_in_a_single_band_is_a_value(landsift, scene):
    assert (landsift.map(write("s.tif", with_collar(scene[0], "u2", 0)), *LABELS) > 0).all()


@pytest.mark.parametrize("fill", [0, 255])
def test_a_collar_of_eight_bits_needs_the_users_word(landsift, scene, fill):
    write("s.tif", with_collar(scene, "u1", fill))
    assert f"--nodata {fill}" in landsift.refuses(3, "s.tif", *LABELS)
    assert ((landsift.map("s.tif", *LABELS, "--nodata", fill) == 0) == COLLAR).all()
    assert (landsift.map("s.tif", *LABELS, "--nodata", "none") > 0).all()
    assert landsift("info", "s.tif")["files"]


def test_near_infrared_that_is_marked_as_alpha_is_a_band(landsift, scene):
    values = scene.copy()
    values[3, :2] = 0
    expected = landsift.map(write("plain.tif", values), *LABELS)
    write("aerial.tif", values, options=["PHOTOMETRIC=RGB", "ALPHA=YES"])
    assert gdal.Info("aerial.tif", format="json")["bands"][3]["colorInterpretation"] == "Alpha"
    assert (landsift.map("aerial.tif", *LABELS) == expected).all()


def test_tiles_are_not_stacked_as_further_bands(landsift, scene):
    write("east.tif", make_scene(seed=1)[0], transform=(X0 + 30 * PIXEL, PIXEL, 0, Y0, 0, -PIXEL))
    assert "--period all" in landsift.refuses(3, "scene.tif", "east.tif", *LABELS)


def test_an_array_has_the_fill_that_a_file_has(landsift, scene):
    pytest.importorskip("landsift._core")
    from landsift import Classifier

    model = Classifier().fit(scene.reshape(4, -1).T, make_scene()[1].ravel())
    cube = with_collar(scene, "u2", 0)
    assert ((model.predict_image(cube) == 0) == COLLAR).all()
    assert (model.predict_image(cube, nodata="none") > 0).all()

"""Joining whole maps. The windows of one map are joined in test_python.py and test_replacing.py."""

import numpy as np
import pytest
from osgeo import gdal
from support import X0, Y0, about, named_map, read, write

NAMES = {1: "Forest", 2: "Water", 3: "Town"}


def shifted(cols, rows):
    return (X0 + 10 * cols, 10, 0, Y0 - 10 * rows, 0, -10)


@pytest.mark.parametrize("tile", [[], ["--tile", 16]])
def test_the_first_valid_map_wins(landsift, tile):
    first, second = np.random.default_rng(0).integers(0, 3, (2, 40, 50)).astype(np.uint8)
    named_map("a.tif", first, {1: "Forest", 2: "Water"}, transform=shifted(30, 10))
    named_map("b.tif", np.uint16([0, 1, 300])[second], {1: "FOREST", 300: "Town"})
    landsift("join", "a.tif", "b.tif", "-o", "whole.tif", *tile)
    expected = np.zeros((50, 80), int)
    expected[:40, :50] = read("b.tif")
    expected[10:, 30:] = np.where(first > 0, first, expected[10:, 30:])
    assert (read("whole.tif") == expected).all()
    whole = about("whole.tif")
    assert whole["geoTransform"] == list(shifted(0, 0))
    assert [name for name in whole["bands"][0]["categories"] if name] == ["Forest", "Water", "Town"]


def test_a_map_in_another_crs_is_brought_onto_the_firsts_grid(landsift):
    values = np.kron(np.random.default_rng(0).integers(1, 4, (6, 6)), np.ones((10, 10))).astype(np.uint8)
    named_map("a.tif", values, NAMES)
    gdal.Warp(
        "b.tif", named_map("east.tif", values, NAMES, transform=shifted(50, 0)), dstSRS="EPSG:32634", xRes=10, yRes=10
    )
    landsift("join", "a.tif", "b.tif", "-o", "whole.tif")
    left, _, _, top, *_ = about("whole.tif")["geoTransform"]
    height, width = read("whole.tif").shape
    bounds = (left, top - 10 * height, left + 10 * width, top)
    warped = gdal.Warp(
        "",
        ["b.tif", "a.tif"],
        format="MEM",
        dstSRS="EPSG:32633",
        outputBounds=bounds,
        width=width,
        height=height,
        errorThreshold=0,
    )
    assert (read("whole.tif") == warped.ReadAsArray()).mean() > 0.999
    assert np.count_nonzero(read("whole.tif")) == pytest.approx(60 * 110, rel=0.01)


@pytest.mark.parametrize(
    ("names", "words"),
    [
        ({1: "Forest", 2: "Town"}, "its 2 is Town, not Water"),
        ({1: "Forest", 7: "Water"}, "its Water is 7, not 2"),
        ({8: "Ice"}, "8 Ice, against 1 Forest"),
    ],
)
def test_maps_with_other_legends_are_refused(landsift, names, words):
    maps = named_map("a.tif", np.uint8([1, 2]), NAMES), named_map("b.tif", np.uint8(list(names)), names)
    assert words in landsift.fails(3, "join", *maps, "-o", "whole.tif")


def test_an_undeclared_background_gives_way(landsift):
    maps = write("a.tif", np.uint8([1, 9])), write("b.tif", np.uint8([2, 2]))
    landsift("join", *maps, "--nodata", 9, "-o", "whole.tif")
    assert read("whole.tif").tolist() == [[1, 2]]

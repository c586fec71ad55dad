"""One grid for many footprints, and the options that set it."""

import numpy as np
import pytest
from osgeo import gdal
from series import assert_close
from support import PIXEL, TRAINED, X0, Y0, about, polygon, read, warned, write, write_vector

OUT = ["-o", "cube.tif", "--overwrite"]
VALUES = np.random.default_rng(0).integers(1, 1000, (60, 80)).astype(np.float32)


def piece(name, col, row, width, height, values=VALUES):
    place = (X0 + col * PIXEL, PIXEL, 0, Y0 - row * PIXEL, 0, -PIXEL)
    return write(name, values[..., row : row + height, col : col + width], transform=place)


def warped_onto(grid, source):
    target = gdal.Translate("", grid, format="MEM", noData="nan")
    target.GetRasterBand(1).Fill(np.nan)
    gdal.Warp(target, source, errorThreshold=0)
    return target.ReadAsArray()


def test_tiles_without_dates_are_mosaicked(landsift):
    tiles = [piece("b.tif", 30, 20, 50, 40), piece("a.tif", 0, 0, 35, 25), piece("c.tif", 50, 0, 30, 10)]
    landsift("composite", *tiles, "--tile", 16, *OUT)
    covered = np.zeros(VALUES.shape, bool)
    covered[20:, 30:] = covered[:25, :35] = covered[:10, 50:] = True
    assert_close(read("cube.tif"), np.where(covered, VALUES, np.nan))
    assert about("cube.tif")["geoTransform"] == [X0, PIXEL, 0, Y0, 0, -PIXEL]


def test_the_grid_has_the_first_lattice_and_the_finest_pixels(landsift):
    write("a_20210101.tif", VALUES[:10, :10], transform=(X0 + 60, 30, 0, Y0, 0, -30))
    write("b_20210102.tif", VALUES, transform=(X0 + 3, 10, 0, Y0 - 3, 0, -10))
    landsift("composite", "b_20210102.tif", "a_20210101.tif", "--period", "1d", "--fill", "none", *OUT)
    assert about("cube.tif")["geoTransform"] == pytest.approx([X0, 10, 0, Y0, 0, -10])
    assert about("cube.tif")["size"] == [81, 61]
    assert_close(read("cube.tif")[0, :30, 6:36], VALUES[:10, :10].repeat(3, 0).repeat(3, 1))
    assert_close(read("cube.tif")[1, :60, :80], VALUES)


def test_another_crs_is_resampled_as_gdalwarp_does(landsift):
    piece("a.tif", 0, 0, 30, 30)
    gdal.Warp("b.tif", piece("all.tif", 30, 0, 50, 60), dstSRS="EPSG:32634", xRes=10, yRes=10, dstNodata=0)
    landsift("composite", "a.tif", "b.tif", "--statistic", "last", *OUT)
    second = warped_onto("cube.tif", "b.tif")
    assert np.isfinite(second).sum() > 2900
    assert_close(read("cube.tif"), np.where(np.isnan(second), warped_onto("cube.tif", "a.tif"), second))


@pytest.mark.parametrize(
    ("options", "side"),
    [(["--crs", "EPSG:3035"], 10), (["--crs", "EPSG:4326", "--resolution", 2e-4], 2e-4), (["--resolution", 30], 30)],
)
def test_crs_and_resolution(landsift, options, side):
    landsift("composite", piece("a.tif", 0, 0, 80, 60), *options, *OUT)
    assert about("cube.tif")["geoTransform"][1] == pytest.approx(side)
    assert_close(read("cube.tif"), warped_onto("cube.tif", "a.tif"))
    assert np.isfinite(read("cube.tif")).mean() > 0.7


def test_grid_takes_a_rasters_and_leaves_out_what_misses_it(landsift):
    tiles = [piece("a.tif", 0, 0, 40, 60), piece("b.tif", 70, 0, 10, 60)]
    summary = landsift("composite", *tiles, "--grid", piece("grid.tif", 5, 7, 20, 30), *OUT)
    assert_close(read("cube.tif"), VALUES[7:37, 5:25])
    assert warned(summary, "outside the grid", "b.tif")
    assert "no acquisition overlaps" in landsift.fails(3, "composite", "b.tif", "--grid", "grid.tif", *OUT)


def test_crop_cuts_a_map_to_polygons(landsift, expected):
    write_vector("farm.gpkg", [(polygon((5, 4), (25, 4), (25, 14), (15, 14), (15, 24), (5, 24)), 1)], crs="EPSG:4326")
    landsift("train", *TRAINED, "-o", "m.model")
    wanted = expected[4:24, 5:25].copy()
    wanted[10:, 10:] = 0
    for period in ([], ["--period", "all"]):
        np.testing.assert_array_equal(
            landsift.map("scene.tif", "--model", "m.model", "--crop", "farm.gpkg", *period), wanted
        )
        assert about("map.tif")["geoTransform"][::3] == [X0 + 50, Y0 - 40]


def test_training_over_several_tiles_is_training_on_the_whole(landsift, scene, expected):
    tiles = [piece(f"{col}-{row}.tif", col, row, 25, 18, scene) for col in (0, 15) for row in (0, 12)]
    np.testing.assert_array_equal(landsift.map(*tiles, "--period", "all", "--labels", "labels.tif"), expected)


def test_one_far_from_the_others_is_named(landsift):
    tiles = [piece(f"{day}.tif", 0, 0, 80, 60) for day in range(3)]
    write("near.tif", VALUES, transform=(X0 + 2000, PIXEL, 0, Y0, 0, -PIXEL))
    write("stray.tif", VALUES, transform=(X0 - 90_000, PIXEL, 0, Y0, 0, -PIXEL))
    assert warned(landsift("composite", *tiles, "near.tif", *OUT), "near.tif", "far from the others")
    assert landsift.fails(3, "composite", "stray.tif", *tiles, *OUT).startswith("landsift: error: stray.tif")
    assert "limit" in landsift.fails(2, "composite", *tiles, "--resolution", 1e-4, *OUT)


@pytest.mark.parametrize("resolution", [10, 17, 40])
def test_strips_that_the_grid_crosses_aslant_give_the_pixels_that_tiles_do(landsift, resolution):
    values = np.random.default_rng(0).integers(0, 50, (2, 150, 700)).astype(np.uint16)
    place = {"transform": (400_000, 10, 0, 5_600_000, 0, -10), "crs": "EPSG:32631", "nodata": 0}
    write("tiles.tif", values, options=["TILED=YES"], **place)
    write("strips.tif", values, options=["BLOCKYSIZE=3", "COMPRESS=DEFLATE"], **place)
    for name in ("tiles", "strips"):
        landsift("composite", f"{name}.tif", "--crs", "EPSG:32632", "--resolution", resolution, "-o", f"of-{name}.tif")
    assert np.isfinite(read("of-tiles.tif")).mean() > 0.5
    assert np.array_equal(read("of-strips.tif"), read("of-tiles.tif"), equal_nan=True)

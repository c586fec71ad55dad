"""A DEM's units, fill and extent, and its slope on the ground."""

import numpy as np
import pytest
from osgeo import gdal, osr
from support import X0, Y0, read, srs, warned, write

LABELS = ["--labels", "labels.tif"]
RAMP = np.tile(np.arange(40, dtype=np.float32), (30, 1)) + 100  # a metre for each pixel of 10 m


def terrain(landsift, dem, scene="scene_20210101.tif"):
    """Its elevation and slope."""
    landsift("composite", scene, "--dem", dem, "-o", "cube.tif", "--overwrite")
    return read("cube.tif")[-2:]


@pytest.fixture(autouse=True)
def _dated_scene(scene):
    write("scene_20210101.tif", scene)


def with_unit(path, unit):
    raster = gdal.Open(path, gdal.GA_Update)
    raster.GetRasterBand(1).SetUnitType(unit)
    return path


@pytest.mark.parametrize(("unit", "metres"), [("m", 1), ("ft", 0.3048), ("US survey foot", 1200 / 3937), ("cm", 0.01)])
def test_heights_are_taken_to_metres(landsift, unit, metres):
    elevation, slope = terrain(landsift, with_unit(write("dem.tif", RAMP / metres), unit))
    assert elevation == pytest.approx(RAMP, rel=1e-6)
    assert slope[1:-1, 1:-1] == pytest.approx(np.degrees(np.arctan(0.1)), rel=1e-3)


def test_an_unknown_unit_is_refused(landsift):
    assert "'fathom'" in landsift.refuses(3, "scene.tif", *LABELS, "--dem", with_unit(write("dem.tif", RAMP), "fathom"))


def test_minus_9999_is_no_height(landsift):
    heights = RAMP.copy()
    heights[9, 30] = -9999
    elevation, slope = terrain(landsift, write("dem.tif", heights))
    assert np.isnan(elevation[9, 30])
    assert np.nanmax(slope) < 6


@pytest.mark.parametrize("option", ["--dem", "--extra"])
def test_a_raster_that_covers_part_of_the_scene_is_refused(landsift, option):
    call = ["scene.tif", *LABELS, option, write("west.tif", RAMP[:, :30])]
    assert "no value in 25.0%" in landsift.refuses(3, *call)
    assert warned(landsift.classify(*call, "--allow", "partial"), "no value in 25.0%")
    assert (read("map.tif") == 0).sum() == 300


@pytest.mark.parametrize("crs", ["EPSG:3857", "EPSG:6933", "ESRI:54008"])
def test_slope_is_that_on_the_ground_in_any_projection(landsift, crs):
    x, y, _ = osr.CoordinateTransformation(srs("EPSG:32633"), srs(crs)).TransformPoint(X0, Y0)
    columns, rows = np.meshgrid(np.arange(200) + 0.5, np.arange(200) + 0.5)
    centres = np.column_stack([x - 1000 + 10 * columns.ravel(), y + 1000 - 10 * rows.ravel()])
    ground = np.array(osr.CoordinateTransformation(srs(crs), srs("EPSG:32633")).TransformPoints(centres.tolist()))
    heights = (0.3 * (ground[:, 0] - X0) + 0.4 * (ground[:, 1] - Y0)).reshape(200, 200)
    dem = write("dem.tif", np.float32(heights), transform=(x - 1000, 10, 0, y + 1000, 0, -10), crs=crs)
    assert terrain(landsift, dem)[1] == pytest.approx(np.degrees(np.arctan(0.5)), abs=0.05)

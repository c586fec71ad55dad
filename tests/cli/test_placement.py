"""Labels, masks and areas far from where a projection is at home."""

import json
from pathlib import Path

import numpy as np
import pytest
from osgeo import gdal, osr
from support import UTM, about, make_scene, read, samples_by_class, srs, write

ACROSS_180 = (179.98, 0.001, 0, -16, 0, -0.001)


def write_shapes(path, shapes):
    """Each is a class, a GeoJSON type, and coordinates in degrees."""
    features = [
        {"type": "Feature", "properties": {"c": value}, "geometry": {"type": kind, "coordinates": coordinates}}
        for value, kind, coordinates in shapes
    ]
    Path(path).write_text(json.dumps({"type": "FeatureCollection", "features": features}))
    return path


def ring(west, south, east, north):
    return [[[west, south], [east, south], [east, north], [west, north], [west, south]]]


def test_shapes_and_rasters_are_wrapped_across_180_degrees(landsift):
    values, classes = make_scene()
    write("scene.tif", values, transform=ACROSS_180, crs="EPSG:4326")
    shapes = [
        (1, "Polygon", ring(179.995, -16.005, -179.995, -16)),
        (2, "Polygon", ring(-179.99, -16.02, -179.98, -16.01)),
        (3, "Point", [-179.9995, -16.0295]),
    ]
    summary = landsift.classify("scene.tif", "--labels", write_shapes("l.geojson", shapes))
    assert samples_by_class(summary) == {1: 50, 2: 100, 3: 1}
    write("east.tif", classes[:, 20:], 0, (-180, *ACROSS_180[1:]), "EPSG:4326")
    summary = landsift("assess", write("m.tif", classes, 0, ACROSS_180, "EPSG:4326"), "--reference", "east.tif")
    assert (summary["count"], summary["overall_accuracy"]) == (600, 1)


def test_a_polygon_across_180_degrees_does_not_go_round_the_earth(landsift):
    write("world.tif", np.ones((180, 360), np.uint8), 0, (-180, 1, 0, 90, 0, -1), "EPSG:4326")
    write_shapes("l.geojson", [(1, "Polygon", ring(177, 0, -178, 2))])
    assert landsift("assess", "world.tif", "--reference", "l.geojson")["count"] == 10


@pytest.mark.parametrize("west", [-75, -165])
def test_a_shape_that_the_projection_cannot_take_is_clipped(landsift, scene, west):
    to_degrees = osr.CoordinateTransformation(srs(UTM), srs("EPSG:4326"))
    east = to_degrees.TransformPoint(500_100, 3_999_850)[0]
    write_shapes("area.geojson", [(1, "Polygon", ring(west, 0, east, 80))])
    mapped = landsift.map("scene.tif", "--labels", "labels.tif", "--mask", "area.geojson")
    assert ((mapped > 0) == (np.arange(40) < 10)).all()


def test_areas_where_the_scale_varies_along_a_row(landsift):
    step, width, height = 10_000, 500, 40
    transform = (500_000 - step * width / 2, step, 0, 1_000_000, 0, -step)
    classes = np.tile(np.uint8([1] * 50 + [2] * 450), (height, 1))
    write("wide.tif", classes, transform=transform)
    summary = landsift.classify("wide.tif", "--labels", "wide.tif", "-k", 1, "--tile", 37)
    to_equal_area = osr.CoordinateTransformation(srs(UTM), srs("EPSG:6933"))
    for entry, (first, last) in zip(summary["classes"], [(0, 50), (50, 500)], strict=True):
        cols, rows = [*range(first, last)], [*range(height)]
        outline = [(c, 0) for c in cols] + [(last, r) for r in rows]
        outline += [(c + 1, height) for c in cols[::-1]] + [(first, r + 1) for r in rows[::-1]]
        x, y, _ = np.array(to_equal_area.TransformPoints([gdal.ApplyGeoTransform(transform, *p) for p in outline])).T
        assert entry["area_ha"] == pytest.approx(abs(x @ np.roll(y, 1) - y @ np.roll(x, 1)) / 2e4, rel=1e-3)


def test_rpcs_place_a_window_and_a_zoom_where_they_place_the_scene(landsift, scene):
    def terms(index):
        return " ".join("1" if place == index else "0" for place in range(20))

    rpc = {"LINE_OFF": 15, "SAMP_OFF": 20, "LINE_SCALE": -15, "SAMP_SCALE": 20, "LAT_OFF": 45, "LONG_OFF": 9}
    rpc |= {"LAT_SCALE": 1, "LONG_SCALE": 1, "HEIGHT_OFF": 0, "HEIGHT_SCALE": 100}
    rpc |= {
        "LINE_NUM_COEFF": terms(2),
        "SAMP_NUM_COEFF": terms(1),
        "LINE_DEN_COEFF": terms(0),
        "SAMP_DEN_COEFF": terms(0),
    }
    raster = gdal.Open(write("raw.tif", scene, transform=None, crs=None), gdal.GA_Update)
    raster.SetMetadata({name: str(value) for name, value in rpc.items()}, "RPC")
    raster = None

    def ground(path, col, row):
        return gdal.Transformer(gdal.Open(path), None, ["METHOD=RPC"]).TransformPoint(0, col, row)[1][:2]

    landsift.classify(
        "raw.tif", "--labels", write("l.tif", read("labels.tif"), 0, None, None), "--window", 5, 7, 20, 10
    )
    landsift("zoom", "raw.tif", "--factor", 2, "-o", "zoom.tif")
    assert "RPC" in about("map.tif")["metadata"]
    assert ground("map.tif", 1, 2) == pytest.approx(ground("raw.tif", 6, 9))
    assert ground("zoom.tif", 12, 18) == pytest.approx(ground("raw.tif", 6, 9))

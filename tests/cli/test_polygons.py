from pathlib import Path

import numpy as np
import pytest
from osgeo import gdal, ogr
from scipy import ndimage
from support import TRANSFORM, column, features_of, named_map, read, warned, write


def painted(path, like):
    """The polygons' classes on the grid of a raster, by GDAL."""
    target = gdal.Translate("", like, format="MEM", outputType=gdal.GDT_Int32)
    target.GetRasterBand(1).Fill(0)
    gdal.Rasterize(target, path, attribute="class", layers=[Path(path).stem])
    return target.ReadAsArray()


@pytest.mark.parametrize(("seed", "classes", "step"), [(0, 2, 1), (1, 3, 1), (2, 6, 1000), (3, 2, -70000)])
def test_noise_becomes_valid_polygons_that_cover_just_its_patches(landsift, seed, classes, step):
    random = np.random.default_rng(seed)
    values = np.where(random.random((70, 90)) < 0.3, 1, random.integers(0, classes, (70, 90))) * step
    landsift("polygons", write("m.tif", values.astype(np.uint8 if step == 1 else np.int32), nodata=0), "-o", "m.gpkg")
    features = features_of("m.gpkg")
    assert all(own["shape"].IsValid() for own in features)
    assert [own["area_ha"] for own in features] == pytest.approx([own["shape"].Area() / 1e4 for own in features])
    assert (painted("m.gpkg", "m.tif") == values).all()
    for number in np.unique(values[values != 0]):
        sizes = np.bincount(ndimage.label(values == number)[0].ravel())[1:]
        assert sorted(round(own["area_ha"] * 100) for own in features if own["class"] == number) == sorted(sizes)


def test_a_patch_is_whole_across_the_windows_of_a_wide_map(landsift):
    values = np.ones((5, 3_000_000 // 2), np.uint8)
    values[1:4, 1:-1] = 2
    landsift("polygons", write("m.tif", values, options=["TILED=YES", "BLOCKYSIZE=16"]), "-o", "m.gpkg", "--memory", 4)
    assert [[ring.GetPointCount() for ring in own["shape"]] for own in features_of("m.gpkg")] == [[5], [5, 5]]


def test_areas_in_degrees_add_up_to_the_maps(landsift):
    values = np.random.default_rng(0).integers(1, 3, (60, 60))
    write("m.tif", values, transform=(10, 0.5, 0, 70, 0, -0.5), crs="EPSG:4326")
    summary = landsift("polygons", "m.tif", "-o", "m.geojson")
    features = features_of("m.geojson")
    added = [sum(own["area_ha"] for own in features if own["class"] == number) for number in (1, 2)]
    assert added == pytest.approx(column(landsift("areas", "m.tif")["zones"][0], "area_ha"))
    assert (summary["count"], column(summary, "area_ha")) == (len(features), pytest.approx(added))


def test_a_minimum_area_sieves_first(landsift):
    values = np.ones((50, 50), np.uint8)
    values[2, 2:8], values[4, 2:9], values[20:, 20:], values[30, 30] = 2, 2, 3, 2
    write("m.tif", values, nodata=0)
    landsift("polygons", "m.tif", "--min-area", 0.07, "-o", "p.gpkg")
    landsift("filter", "sieve", "m.tif", "--min-pixels", 7, "-o", "sieved.tif")
    assert (painted("p.gpkg", "m.tif") == read("sieved.tif")).all()
    assert min(own["area_ha"] for own in features_of("p.gpkg")) == pytest.approx(0.07)
    assert sorted(path.name for path in Path().glob("p.*")) == ["p.gpkg"]
    write("bare.tif", [1, 2], transform=TRANSFORM, crs=None)
    assert "no CRS" in landsift.fails(3, "polygons", "bare.tif", "--min-area", 1, "-o", "q.gpkg")


def test_the_style_has_the_names_and_replaces_nobodys(landsift):
    named_map("m.tif", np.uint8([1, 2]), {1: '<b>"Łąki"</b>', 2: "Water"})
    landsift("filter", "majority", "m.tif", "--size", 1, "-o", "map.tif")
    of_raster = Path("map.qml").read_text()
    for _ in range(2):
        assert landsift("polygons", "map.tif", "-o", "map.gpkg", "--overwrite")["warnings"] == []
        assert landsift("polygons", "map.tif", "-o", "other.shp", "--overwrite")["warnings"] == []
    assert warned(landsift("polygons", "map.tif", "-o", "map.shp"), "map.qml", "kept")
    assert Path("map.qml").read_text() == of_raster
    assert [own["name"] for own in features_of("other.shp")] == ['<b>"Łąki"</b>', "Water"]

    file = ogr.Open("map.gpkg", 1)
    styles = file.GetLayerByName("layer_styles")
    style = styles.GetNextFeature()
    assert style["styleQML"] == Path("other.qml").read_text()
    assert 'label="&lt;b&gt;&quot;Łąki' in style["styleQML"]
    style["styleQML"] = style["styleQML"].replace("Water", "Lake")
    styles.SetFeature(style)
    file = styles = None
    assert "layer_styles" in landsift.fails(2, "polygons", "map.tif", "-o", "map.gpkg", "--overwrite")


def vertices(features):
    return sum(ring.GetPointCount() for own in features for ring in own["shape"])


@pytest.mark.parametrize(("seed", "blur", "tolerance"), [(0, 0, 1.5), (1, 0.8, 1.5), (2, 2, 1), (3, 2, 4), (4, 3, 50)])
def test_simplified_polygons_are_valid_and_still_meet(landsift, seed, blur, tolerance):
    values = ndimage.gaussian_filter(np.random.default_rng(seed).random((4, 70, 90)), (0, blur, blur)).argmax(0)
    has_nodata = seed % 2
    write("m.tif", np.uint8(values + 1 - has_nodata), nodata=0)
    landsift("polygons", "m.tif", "-o", "stairs.gpkg")
    landsift("polygons", "m.tif", "-o", "simple.gpkg", "--simplify", tolerance)
    stairs, simple = features_of("stairs.gpkg"), features_of("simple.gpkg")
    assert blur < 2 or vertices(simple) < 0.6 * vertices(stairs)
    everything = ogr.Geometry(ogr.wkbMultiPolygon)
    for before, after in zip(stairs, simple, strict=True):
        assert (after["class"], after["area_ha"]) == (before["class"], before["area_ha"])
        assert after["shape"].IsValid()
        outline = after["shape"].Boundary()
        corners = [f"POINT ({x} {y})" for ring in before["shape"] for x, y in ring.GetPoints()]
        assert max(outline.Distance(ogr.CreateGeometryFromWkt(corner)) for corner in corners) <= 10 * tolerance
        everything.AddGeometry(after["shape"])
    covered = everything.UnionCascaded().Area()
    assert covered == pytest.approx(sum(own["shape"].Area() for own in simple), abs=1e-3)
    assert has_nodata or covered == pytest.approx(values.size * 100, abs=1e-3)


@pytest.mark.parametrize("degrees", [0, 20, 45, 63])
def test_a_building_comes_out_as_its_outline(landsift, degrees):
    across, down = np.indices((60, 60)) - 29.7
    cosine, sine = np.cos(np.radians(degrees)), np.sin(np.radians(degrees))
    house = (abs(across * cosine + down * sine) < 17) & (abs(down * cosine - across * sine) < 9)
    landsift("polygons", write("m.tif", np.uint8(house), nodata=0), "-o", "m.gpkg", "--simplify", 1.5)
    (outline,) = features_of("m.gpkg")
    assert 5 <= vertices([outline]) <= 8
    assert outline["shape"].Area() == pytest.approx(34 * 18 * 100, rel=0.08)


def test_simplifying_keeps_to_a_memory_limit(landsift):
    write("m.tif", np.random.default_rng(0).integers(1, 3, (300, 300), np.uint8))
    assert "--memory" in landsift.fails(2, "polygons", "m.tif", "-o", "m.gpkg", "--simplify", 1, "--memory", 4)

"""Nothing stale, nothing lost, and nothing under the name of another format."""

import resource
import signal
from pathlib import Path

import pytest
from osgeo import gdal, ogr
from support import TRAINED, about, names_by_class, needs_driver, point, read, warned, write, write_vector


@pytest.mark.parametrize("ending", ["png", "img", "gpkg", pytest.param("jp2", marks=needs_driver("JP2OpenJPEG"))])
def test_a_map_is_in_the_format_that_its_name_says(landsift, scene, ending):
    Path("l.csv").write_text("id,name\n1,a\n2,b\n3,c\n")
    call = *TRAINED, "--legend", "l.csv", "--nodata", 20
    expected = landsift.map(*call)
    landsift("classify", *call, "-o", f"m.{ending}")
    info = about(f"m.{ending}")
    assert info["driverShortName"] == {"png": "PNG", "img": "HFA", "gpkg": "GPKG", "jp2": "JP2OpenJPEG"}[ending]
    assert info["geoTransform"] == about("map.tif")["geoTransform"]
    assert (read(f"m.{ending}") == expected).all()
    summary = landsift("assess", f"m.{ending}", "--reference", "map.tif")
    assert (summary["count"], summary["overall_accuracy"]) == ((expected > 0).sum(), 1)
    assert names_by_class(landsift("sample", f"m.{ending}", "--count", 9, "-o", "p.csv")) == {1: "a", 2: "b", 3: "c"}
    assert not list(Path().glob("m.tif*"))


def test_formats_that_cannot_hold_an_output_are_refused(landsift, scene):
    assert "polygons" in landsift.fails(2, "classify", *TRAINED, "-o", "m.shp")
    assert ".tif" in landsift.fails(2, "classify", *TRAINED, "-o", "m.jpg")
    assert "GeoTIFF" in landsift.fails(2, "classify", *TRAINED, "-o", "m.img", "--format", "cog")
    assert "c.png" in landsift.refuses(4, *TRAINED, "--confidence", "c.png")


@pytest.mark.parametrize("ending", ["xlsx", "ods"])
def test_a_workbook_of_points_has_their_coordinates(landsift, expected, ending):
    landsift("sample", "map.tif", "--per-class", 5, "-o", f"p.{ending}")
    summary = landsift("assess", "map.tif", "--reference", f"p.{ending}", "--field", "map_class")
    assert (summary["count"], summary["overall_accuracy"]) == (15, 1)


@pytest.mark.parametrize(
    "ending", ["kml", "gml", "shp", "geojson", "geojsonl", "csv", "gpkg", "fgb", "xlsx", "ods", "tab"]
)
def test_a_full_disk_in_any_vector_format(landsift, expected, ending):
    def small_disk():
        signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
        resource.setrlimit(resource.RLIMIT_FSIZE, (6000, 6000))

    landsift.fails(4, "sample", "map.tif", "--count", 1000, "-o", f"p.{ending}", preexec_fn=small_disk)
    assert landsift("sample", "map.tif", "--count", 1000, "-o", f"p.{ending}")["count"] == 1000


@pytest.mark.parametrize(
    ("name", "stale"), [("p.shp", ["p.qix", "p.sbn"]), ("p.csv", ["p.prj"]), ("p.gpkg", ["p.gpkg-wal", "p.gpkg-shm"])]
)
def test_stale_sidecars_of_points_go(landsift, expected, name, stale):
    landsift("sample", "map.tif", "--count", 9, "-o", name)
    for sidecar in stale:
        Path(sidecar).write_text("old")
    landsift("sample", "map.tif", "--count", 9, "-o", name, "--overwrite")
    assert not any(Path(sidecar).exists() for sidecar in stale)


def test_stale_sidecars_of_a_map_go_but_not_those_of_a_shapefile(landsift, expected):
    write_vector("map.shp", [(point(0, 0), 1)])
    for name in ("map.tfw", "map.aux"):
        Path(name).write_text("old")
    landsift.classify(*TRAINED)
    assert [Path(f"map.{ending}").exists() for ending in ("tfw", "aux", "prj")] == [False, False, True]


def test_a_style_that_the_user_has_edited_is_kept(landsift, expected):
    assert not warned(landsift.classify(*TRAINED), "map.qml")
    edited = Path("map.qml").read_text().replace('label="1"', 'label="mine"')
    Path("map.qml").write_text(edited)
    assert warned(landsift.classify(*TRAINED), "map.qml", "kept")
    assert Path("map.qml").read_text() == edited


def test_other_layers_of_a_geopackage_are_not_lost(landsift, expected):
    write_vector("p.gpkg", [(point(0, 0), 1)], layer="roads")
    assert "roads" in landsift.fails(2, "sample", "map.tif", "--count", 9, "-o", "p.gpkg", "--overwrite")
    assert "roads" in landsift.fails(2, "classify", *TRAINED, "-o", "p.gpkg", "--overwrite")
    gdal.Translate("r.gpkg", "map.tif", creationOptions=["RASTER_TABLE=photo"])
    assert "photo" in landsift.fails(2, "sample", "map.tif", "--count", 9, "-o", "r.gpkg", "--overwrite")
    for count in (9, 12):
        landsift("classify", *TRAINED, "-o", "m.gpkg", "--overwrite")
        landsift("sample", "m.gpkg", "--count", count, "-o", "own.gpkg", "--overwrite")
    points = ogr.Open("own.gpkg")
    assert points.GetLayer(0).GetFeatureCount() == 12


def test_join_refuses_parts_of_two_models_of_one_name(landsift, scene):
    for row, values in (0, scene), (15, scene[::-1]):
        landsift("train", write("t.tif", values), "--labels", "labels.tif", "-o", "m.model", "--overwrite")
        landsift("classify", "scene.tif", "--model", "m.model", "--window", 0, row, 40, 15, "-o", f"{row}.tif")
    assert "model" in landsift.fails(3, "join", "0.tif", "15.tif", "-o", "whole.tif")
    stored = int.from_bytes(Path("m.model").read_bytes()[-4:], "little")
    assert about("15.tif")["metadata"][""]["LANDSIFT_MODEL_CHECKSUM"] == f"{stored:08x}"

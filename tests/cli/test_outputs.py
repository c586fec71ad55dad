import os
import resource
import signal
import subprocess
import time
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
import pytest
from osgeo import gdal
from support import about, make_scene, point, read, write, write_vector

TRAINED = ["scene.tif", "--labels", "labels.tif"]


def qml_entries(path="map.qml"):
    return [(e.get("value"), e.get("label"), e.get("color")) for e in ElementTree.parse(path).iter("paletteEntry")]


def test_a_map_carries_its_legend_areas_and_settings(landsift, scene):
    Path("legend.csv").write_text(
        "id,name,color\n1,<b>,#102030\n2,=SUM(A1),#405060\n3,R & D,#708090\n9,unused,#ffffff\n"
    )
    classes = landsift.map(*TRAINED, "--legend", "legend.csv", "-k", 3)
    names = ["<b>", "=SUM(A1)", "R & D"]
    assert qml_entries() == list(zip("123", names, ["#102030", "#405060", "#708090"], strict=True))
    raster = gdal.Open("map.tif")
    band = raster.GetRasterBand(1)
    assert about("map.tif")["bands"][0]["categories"] == ["", *names]
    assert band.GetColorTable().GetColorEntry(2) == (0x40, 0x50, 0x60, 255)
    assert (band.GetMaskFlags(), band.GetBlockSize()) == (gdal.GMF_NODATA, [256, 256])
    table = band.GetDefaultRAT()
    assert [table.GetValueAsDouble(row, 6) for row in range(3)] == pytest.approx(np.bincount(classes.ravel())[1:] / 100)
    metadata = raster.GetMetadata()
    assert (metadata["LANDSIFT_K"], metadata["LANDSIFT_METRIC"]) == ("3", "manhattan")
    assert metadata["LANDSIFT_VERSION"] in landsift.run("--version").stdout


def test_a_maps_style_and_the_lone_file_serve_as_a_legend(landsift, scene):
    Path("legend.csv").write_text("id,name,color\n1,a & b,#102030\n2,Łąki,#405060\n3,c,#708090\n")
    landsift("classify", *TRAINED, "--legend", "legend.csv", "-o", "first.tif")
    landsift.classify(*TRAINED, "--legend", "first.qml")
    assert qml_entries() == qml_entries("first.qml")
    Path("first.tif").rename("alone.tif")
    landsift.classify("scene.tif", "--labels", "alone.tif")
    assert qml_entries() == qml_entries("first.qml")


def test_names_without_colours_get_natural_and_distinct_ones(landsift, scene):
    names = ["a", "b", "c", "d", "e", "f", "Open water", "Pine forest"]
    summary = landsift.classify(
        "scene.tif", "--labels", write_vector("l.gpkg", [(point(i, 0), n) for i, n in enumerate(names)])
    )
    colours = [entry["color"] for entry in summary["classes"]]
    assert len(set(colours)) == 8
    assert [np.argmax(list(bytes.fromhex(colour[1:]))) for colour in colours[6:]] == [2, 1]


def test_a_window_beyond_the_scene_is_refused(landsift, scene):
    assert "40 × 30" in landsift.refuses(2, *TRAINED, "--window", 30, 0, 11, 5)


@pytest.mark.parametrize("value", [0, 9])
def test_a_constant_image_has_no_seam_or_frame(landsift, scene, value):
    flat = write("flat.tif", np.full((4, 50, 300), value, np.uint8))
    assert np.unique(landsift.map(flat, "--train-scene", *TRAINED, "--tile", 16, "--allow", "range")).tolist() in (
        [1],
        [2],
        [3],
    )


def test_a_cog_has_the_same_pixels_and_overviews_of_true_classes(landsift):
    values, classes = make_scene(height=700, width=600)
    call = [write("s.tif", values), "--labels", write("l.tif", classes * 50), "--max-samples", 200]
    expected = landsift.map(*call)
    assert (landsift.map(*call, "--format", "COG", "--confidence", "c.tif") == expected).all()
    raster = gdal.Open("map.tif")
    assert raster.GetMetadataItem("LAYOUT", "IMAGE_STRUCTURE") == "COG"
    assert np.unique(raster.GetRasterBand(1).GetOverview(0).ReadAsArray()).tolist() == [50, 100, 150]
    assert raster.GetRasterBand(1).GetDefaultRAT().GetRowCount() == 3
    assert sorted(path.name for path in Path().iterdir()) == [
        "c.tif",
        "l.tif",
        "map.qml",
        "map.tif",
        "map.tif.aux.xml",
        "s.tif",
    ]


def test_creation_options_apply_unless_they_would_change_classes(landsift, expected):
    options = ["--co", "COMPRESS=LZW", "--co", "TILED=NO", "--co", "BLOCKYSIZE=7", "--co", "INTERLEAVE=PIXEL"]
    landsift.classify(*TRAINED, "--probabilities", "default.tif")
    assert (landsift.map(*TRAINED, *options, "--tile", 9, "--probabilities", "p.tif") == expected).all()
    assert (read("p.tif") == read("default.tif")).all()
    assert about("map.tif")["metadata"]["IMAGE_STRUCTURE"]["COMPRESSION"] == "LZW"
    assert "change the classes" in landsift.refuses(2, *TRAINED, "--co", "COMPRESS=JPEG")
    assert "NONSENSE" in landsift.refuses(2, *TRAINED, "--co", "NONSENSE=1")


@pytest.mark.parametrize("environment", [{}, {"GDAL_TIFF_ENDIANNESS": "INVERTED"}])
def test_probabilities_are_those_that_gdal_would_store(landsift, scene, environment):
    large = write("large.tif", make_scene(height=300, width=600, seed=1, spread=60)[0])
    call = [large, "--train-scene", *TRAINED, "--allow", "range", "--probabilities"]
    landsift.classify(*call, "gdal.tif", "--co", "COMPRESS=LZW")
    landsift.classify(*call, "own.tif", "--tile", 200, env=os.environ | environment)
    assert np.array_equal(read("own.tif"), read("gdal.tif"))


def test_a_preview_shows_the_classes_colours(landsift, scene):
    summary = landsift.classify(*TRAINED, "--preview", "p.png")
    red, green, blue = read("p.png").astype(int)
    colours = set(np.unique(red << 16 | green << 8 | blue))
    assert all(int(entry["color"][1:], 16) in colours for entry in summary["classes"])


def test_overwriting_leaves_no_stale_sidecar(landsift, scene):
    landsift.classify(*TRAINED, "--legend", "worldcover", "--confidence", "c.tif")
    for name in ("map.tif", "c.tif"):
        raster = gdal.Open(name)
        raster.GetRasterBand(1).ComputeStatistics(False)
        raster.BuildOverviews("NEAREST", [2])
    raster = None
    labels = write_vector("l.gpkg", [(point(0, 0), "new"), (point(9, 9), "other")])
    landsift.classify("scene.tif", "--labels", labels, "--confidence", "c.tif")
    assert [label for _, label, _ in qml_entries()] == ["new", "other"]
    for name in ("map.tif", "c.tif"):
        assert not {"overviews", "mean"} & set(about(name)["bands"][0])


def test_no_input_is_replaced_and_no_style_unasked(landsift, expected):
    Path("link.tif").symlink_to("scene.tif")
    gdal.Translate("scene.vrt", "scene.tif")
    for source, target in (("scene.tif", "labels.tif"), ("link.tif", "./scene.tif"), ("scene.vrt", "scene.tif")):
        assert "the input" in landsift.fails(
            2, "classify", source, "--labels", "labels.tif", "-o", target, "--overwrite"
        )
    assert "two outputs" in landsift.refuses(2, *TRAINED, "--confidence", "x.tif", "--distance", "x.tif")
    Path("refused.qml").write_text("<qgis>my own style</qgis>")
    assert "refused.qml exists" in landsift.refuses(2, *TRAINED)


def test_a_missing_folder_is_a_failed_output(landsift, scene):
    assert "No such file" in landsift.fails(4, "classify", *TRAINED, "-o", "absent/map.tif")


@pytest.mark.parametrize("room", [0, 100, 1500, 20_000])
@pytest.mark.parametrize("more", [["--threads", 1], ["--threads", 3], ["--format", "cog"]])
def test_a_full_disk_keeps_the_old_files(landsift, expected, room, more):
    large = write("large.tif", make_scene(height=600, width=600, seed=1)[0])

    def limit():
        resource.setrlimit(resource.RLIMIT_FSIZE, (room, room))

    call = ["classify", large, "--train-scene", *TRAINED, "-o", "map.tif", "--overwrite", *more]
    # Newer versions of GDAL let libtiff print its own lines when a write fails.
    assert "cannot write map" in landsift.fails(4, *call, noise=r"(?m)^_tiff\w+Proc: .*\n", preexec_fn=limit)


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM, signal.SIGKILL])
def test_a_signal_leaves_the_old_map(landsift, expected, number):
    gdal.Translate("endless.vrt", "scene.tif", width=100_000, height=100_000)
    before = {path: path.read_bytes() for path in Path().iterdir()}
    call = [landsift.program, "classify", "endless.vrt", "--train-scene", *TRAINED, "-o", "map.tif", "--overwrite"]
    with subprocess.Popen(call, stderr=subprocess.DEVNULL) as process:
        while not list(Path().glob(".landsift-*/map.tif")):
            assert process.poll() is None
            time.sleep(0.01)
        process.send_signal(number)
        assert process.wait() == -number
    assert {path: path.read_bytes() for path in Path().iterdir() if path.is_file()} == before
    assert number == signal.SIGKILL or set(Path().iterdir()) == set(before)

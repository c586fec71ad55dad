"""Files that keep many bands pixel by pixel give the values that GDAL reads."""

import zipfile
from pathlib import Path

import numpy as np
import pytest
from osgeo import gdal
from support import make_scene, read, write

TILES = ["TILED=YES", "BLOCKXSIZE=32", "BLOCKYSIZE=16"]


def cube(dtype=np.uint16, height=37, width=75):
    return np.random.default_rng(0).integers(1, 120, (130, height, width)).astype(dtype)


def copy_of(landsift, path, *words):
    """The values as landsift reads them."""
    landsift("zoom", path, "--factor", 1, "-o", "copy.tif", "--overwrite", *words)
    return read("copy.tif")


@pytest.mark.parametrize(
    ("dtype", "options"),
    [
        (np.uint8, TILES),
        (np.int8, ["BLOCKYSIZE=1"]),
        (np.uint16, ["BLOCKYSIZE=5", "COMPRESS=DEFLATE"]),
        (np.uint16, ["BLOCKYSIZE=37"]),
        (np.uint16, ["BLOCKYSIZE=37", "COMPRESS=PACKBITS", "BIGTIFF=YES"]),
        (np.int16, [*TILES, "ENDIANNESS=BIG", "COMPRESS=LZW", "PREDICTOR=2"]),
        (np.float32, [*TILES, "COMPRESS=DEFLATE", "PREDICTOR=3"]),
        (np.float64, ["ENDIANNESS=BIG"]),
        (np.uint16, [*TILES, "NBITS=12"]),
        (np.float32, ["NBITS=16"]),
    ],
)
def test_every_form_of_geotiff(landsift, dtype, options):
    values = cube(dtype)
    path = write("cube.tif", values, options=["INTERLEAVE=PIXEL", *options])
    assert np.array_equal(copy_of(landsift, path), values)
    assert np.array_equal(copy_of(landsift, path, "--bands", "130,2,77", "--tile", 11), values[[129, 1, 76]])


def test_rows_longer_than_a_run(landsift):
    values = cube(height=3, width=700)
    assert np.array_equal(copy_of(landsift, write("cube.tif", values)), values)


@pytest.mark.parametrize(
    "options",
    [{"format": "ENVI", "creationOptions": ["INTERLEAVE=BIP"]}, {"outputType": gdal.GDT_Int64}, {"format": "COG"}],
)
def test_other_formats_and_types(landsift, options):
    gdal.Translate("other.img", write("cube.tif", cube()), **{"format": "GTiff", **options})
    assert np.array_equal(copy_of(landsift, "other.img"), cube())


def test_in_an_archive(landsift):
    with zipfile.ZipFile("cube.zip", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.write(write("cube.tif", cube(), options=TILES))
    assert np.array_equal(copy_of(landsift, "cube.zip"), cube())


def test_an_overview_is_not_taken_for_the_first_image(landsift):
    gdal.Open(write("cube.tif", cube(), options=TILES), gdal.GA_Update).BuildOverviews("AVERAGE", [2])
    assert np.array_equal(copy_of(landsift, "GTIFF_DIR:2:cube.tif"), read("GTIFF_DIR:2:cube.tif"))


@pytest.mark.parametrize("way", ["absent block", "mask band"])
def test_invalid_pixels_are_nodata(landsift, way):
    values, classes = make_scene(bands=130, height=37, width=75)
    values[:, 16:32, 32:64] = 255
    words = ["--labels", write("labels.tif", classes), "--method", "min-distance"]
    expected = landsift.map(write("planes.tif", values, nodata=255, options=["INTERLEAVE=BAND"]), *words)
    write("cube.tif", values, nodata=255 if way == "absent block" else None, options=[*TILES, "SPARSE_OK=YES"])
    if way == "mask band":
        raster = gdal.Open("cube.tif", gdal.GA_Update)
        raster.CreateMaskBand(gdal.GMF_PER_DATASET)
        raster.GetRasterBand(1).GetMaskBand().WriteArray(np.uint8(255) * (values[0] != 255))
        del raster
    assert np.array_equal(landsift.map("cube.tif", *words), expected)


@pytest.mark.parametrize("compression", ["DEFLATE", "LZW"])
def test_a_damaged_block_is_refused(landsift, compression):
    raster = gdal.Open(write("cube.tif", cube(), options=[*TILES, f"COMPRESS={compression}"]))
    start = int(raster.GetRasterBand(1).GetMetadataItem("BLOCK_OFFSET_2_0", "TIFF"))
    with Path("cube.tif").open("r+b") as file:
        file.seek(start + 100)
        file.write(b"\xff" * 1000)
    assert "damaged" in landsift.fails(3, "zoom", "cube.tif", "-o", "copy.tif")

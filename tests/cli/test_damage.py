"""Damaged downloads are named, and with --allow damaged a series does without them."""

import shutil
import tarfile
import zipfile
import zlib
from pathlib import Path

import numpy as np
import pytest
from osgeo import gdal
from series import Series
from support import TRAINED, box, read, warned, write, write_vector

NOISE = np.random.default_rng(0).integers(1, 60_000, (30, 40)).astype("uint16")


def packed(name, files, method=zipfile.ZIP_STORED):
    with zipfile.ZipFile(name, "w", method) as archive:
        for file in files:
            archive.write(file)
    return name


def flip_a_bit(archive, member):
    with zipfile.ZipFile(archive) as whole:
        entry = whole.getinfo(member)
    data = bytearray(Path(archive).read_bytes())
    data[entry.header_offset + 30 + len(member.encode()) + entry.compress_size * 9 // 10] ^= 4
    Path(archive).write_bytes(data)


@pytest.mark.parametrize("method", [zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED])
@pytest.mark.parametrize("is_zip64", [False, True])
def test_a_wrong_bit_is_found_in_the_members_that_are_read(landsift, monkeypatch, method, is_zip64):
    if is_zip64:
        monkeypatch.setattr(zipfile, "ZIP_FILECOUNT_LIMIT", 1)
    packed("p.zip", [write(f"Área/{band}.tif", NOISE) for band in ("red", "nir")], method)
    landsift("composite", "p.zip", "-o", "whole.tif")
    flip_a_bit("p.zip", "Área/nir.tif")
    refusal = landsift.fails(3, "composite", "p.zip", "-o", "c.tif")
    assert "damaged" in refusal
    assert "nir.tif" in refusal
    landsift("composite", "p.zip", "--bands", "red", "-o", "c.tif")
    assert (read("c.tif") == NOISE).all()


@pytest.mark.parametrize("option", ["--mask", "--dem", "--extra"])
@pytest.mark.parametrize("name", ["p.zip", "/vsizip/p.zip/n.tif", "p.vrt"])
def test_any_zipped_raster_is_checked(landsift, scene, option, name):
    gdal.BuildVRT("p.vrt", [f"/vsizip/{Path(packed('p.zip', [write('n.tif', NOISE)])).absolute()}/n.tif"])
    flip_a_bit("p.zip", "n.tif")
    assert "the checksum of n.tif is wrong" in landsift.refuses(3, *TRAINED, option, name)


def test_zipped_labels_are_checked(landsift, scene):
    write_vector("l.shp", [(box(0, 0, 7, 5), 1), (box(7, 0, 7, 5), 2)])
    flip_a_bit(packed("l.zip", sorted(Path().glob("l.*"))), "l.shp")
    assert "the checksum of l.shp is wrong" in landsift.refuses(3, "scene.tif", "--labels", "l.zip")


def test_a_wrong_bit_in_a_compressed_tar(landsift):
    with tarfile.open("p.tar.gz", "w:gz", compresslevel=0) as archive:
        archive.add(write("red.tif", NOISE))
    data = bytearray(Path("p.tar.gz").read_bytes())
    data[2500] ^= 4
    Path("p.tar.gz").write_bytes(data)
    assert "p.tar.gz is" in landsift.fails(3, "composite", "p.tar.gz", "-o", "c.tif")


def test_a_batch_checks_the_zips_that_it_maps(landsift, scene):
    landsift("train", *TRAINED, "-o", "m.model")
    flip_a_bit(packed("p.zip", ["scene.tif"]), "scene.tif")
    result = landsift.run("batch", "p.zip", "--model", "m.model", "--out-dir", "out")
    assert (result.returncode, "checksum of scene.tif" in result.stderr) == (3, True)


def spoil(path, how):
    """Returns the name under which it is then given."""
    data = Path(path).read_bytes()
    if how == "block":
        gdal.Translate(path, shutil.copy(path, "plain.tif"), creationOptions=["COMPRESS=DEFLATE"])
        raster = gdal.Open(path)
        start = int(raster.GetRasterBand(1).GetMetadataItem("BLOCK_OFFSET_0_0", "TIFF"))
        data = Path(path).read_bytes()
        Path(path).write_bytes(data[:start] + bytes(9) + data[start + 9 :])
    elif how in ("checksum", "cut zip"):
        archive = packed(path.replace(".tif", ".zip"), [path])
        flip_a_bit(archive, path) if how == "checksum" else Path(archive).write_bytes(Path(archive).read_bytes()[:999])
        return archive
    elif how == "missing":
        Path(path).unlink()
    else:
        Path(path).write_bytes(data[: len(data) // 2] if how == "cut" else b"<html>Please log in</html>")
    return path


@pytest.mark.parametrize("how", ["block", "checksum", "cut zip", "cut", "missing", "page"])
@pytest.mark.parametrize("place", [0, 2])
def test_a_series_may_do_without_what_cannot_be_read(landsift, how, place):
    files = Series([10, 40, 50, 70]).files
    landsift("composite", *files[:place], *files[place + 1 :], "--period", "month", "-o", "expected.tif")
    files[place] = spoil(files[place], how)
    call = ["composite", *files, "--period", "month", "-o", "c.tif"]
    refusal = landsift.fails(3, *call)
    assert Path(files[place]).name in refusal
    assert refusal.count("--allow damaged") == 1
    summary = landsift(*call, "--allow", "damaged")
    assert warned(summary, files[place], "left out")
    assert summary["acquisitions_left_out"] == 1
    np.testing.assert_array_equal(read("c.tif"), read("expected.tif"))


@pytest.mark.parametrize(
    ("bands", "dtype", "options"),
    [
        (3, np.uint8, ["PREDICTOR=2"]),
        (3, np.uint16, ["INTERLEAVE=BAND", "PREDICTOR=2"]),
        (1, np.int32, ["PREDICTOR=2"]),
        (2, np.float32, ["PREDICTOR=3"]),
        (1, np.float64, ["PREDICTOR=3"]),
        (70, np.uint16, ["PREDICTOR=2"]),
    ],
)
def test_a_block_that_inflates_to_too_much_is_damage(landsift, bands, dtype, options):
    values = np.random.default_rng(0).integers(1, 200, (bands, 40, 50)).astype(dtype)
    write("scene.tif", values, options=["TILED=YES", "BLOCKXSIZE=32", "BLOCKYSIZE=32", "COMPRESS=DEFLATE", *options])
    landsift("zoom", "scene.tif", "--factor", 1, "-o", "whole.tif")
    assert (read("whole.tif").reshape(values.shape) == values).all()

    dataset = gdal.Open("scene.tif")
    offset = int(dataset.GetRasterBand(1).GetMetadataItem("BLOCK_OFFSET_0_0", "TIFF"))
    with Path("scene.tif").open("r+b") as file:
        file.seek(offset)
        file.write(zlib.compress(b"\1" * 200_000))
    assert "scene.tif is truncated or damaged" in landsift.fails(3, "zoom", "scene.tif", "--factor", 1, "-o", "z.tif")

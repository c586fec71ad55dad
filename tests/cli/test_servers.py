"""Files on a server are read in place, with their sidecars, or not at all."""

import shutil
import uuid
import zipfile
from pathlib import Path

import numpy as np
import pytest
from osgeo import gdal
from support import read, write

LABELS = ["--labels", "labels.tif"]


def plain(server, name):
    return server.url(name).removeprefix("/vsicurl/")


@pytest.fixture
def in_tmp():
    """A file of somebody's, where GDAL's HTTP driver would put a download of the same name."""
    path = Path("/tmp", f"landsift-test-{uuid.uuid4().hex}.tif")
    path.write_text("mine")
    yield path
    path.unlink(missing_ok=True)


@pytest.mark.parametrize("role", ["scene", "--labels", "--mask", "--dem", "source of a VRT"])
def test_a_login_page_costs_no_file_in_tmp(landsift, scene, server, in_tmp, role):
    Path(in_tmp.name).write_text("<html>Please log in</html>")
    url = plain(server, in_tmp.name)
    gdal.BuildVRT("wrap.vrt", ["scene.tif"])
    Path("wrap.vrt").write_text(Path("wrap.vrt").read_text().replace('"1">scene.tif', f'"0">{url}'))
    given = {"scene": "scene.tif", "--labels": "labels.tif"} | {role: url}
    words = ["wrap.vrt" if given.pop("source of a VRT", None) else given["scene"]]
    landsift.refuses(3, *words, *(word for pair in given.items() if pair[0] != "scene" for word in pair))
    assert in_tmp.read_text() == "mine"


@pytest.mark.parametrize("has_ranges", [True, False])
def test_a_plain_url_is_read_with_its_sidecar(landsift, server, has_ranges):
    server.has_ranges = has_ranges
    values = np.random.default_rng(0).integers(1, 200, (2, 400, 400)).astype("uint16")
    write("big.tif", values)
    band = "<PAMRasterBand band='{}'><NoDataValue>7</NoDataValue></PAMRasterBand>"
    Path("big.tif.aux.xml").write_text(f"<PAMDataset>{band.format(1)}{band.format(2)}</PAMDataset>")
    landsift("composite", plain(server, "big.tif"), "-o", "c.tif")
    np.testing.assert_array_equal(read("c.tif"), np.where((values == 7).any(0), np.nan, values))


@pytest.mark.parametrize(("status", "is_absent"), [(404, True), (403, True), (429, False), (500, False), (503, False)])
def test_a_sidecar_that_the_server_fails_on_is_not_taken_to_be_absent(landsift, expected, server, status, is_absent):
    server.statuses["scene.tif.aux.xml"] = status
    if is_absent:
        assert (landsift.map(server.url("scene.tif"), *LABELS) == expected).all()
    else:
        assert "server failed on scene.tif.aux.xml" in landsift.refuses(3, server.url("scene.tif"), *LABELS)


def test_the_url_of_a_zip_is_read(landsift, expected, server):
    with zipfile.ZipFile("packed.zip", "w") as archive:
        archive.write(shutil.copy("scene.tif", "inner.tif"))
    assert (landsift.map(plain(server, "packed.zip"), *LABELS) == expected).all()

"""The files behind an input, at any depth: none is replaced, and a change to any is noticed."""

import os
import subprocess
import tarfile
import time
import zipfile
from pathlib import Path

import pytest
from osgeo import gdal
from support import TRAINED, box, read, write, write_vector


def vrt(name, source, **options):
    Path(name).parent.mkdir(exist_ok=True)
    gdal.Translate(name, source, format="VRT", **options)
    return name


def nested(source):
    gdal.BuildVRT("inner.vrt", [source]).FlushCache()
    gdal.BuildVRT("outer.vrt", ["inner.vrt"]).FlushCache()
    return vrt("deep/top.vrt", str(Path("outer.vrt").absolute()))


def warped(source):
    gdal.Warp("warped.vrt", source, format="VRT")
    return nested("warped.vrt")


def subdataset(source):
    return nested(f"GTIFF_DIR:1:{source}")


def packed(name, source):
    if name.endswith("zip"):
        with zipfile.ZipFile(name, "w") as archive:
            archive.write(source, "in/s.tif")
    else:
        with tarfile.open(name, "w") as archive:
            archive.add(source, "in/s.tif")
    return f"/vsi{name[-3:]}/{name}/in/s.tif"


@pytest.mark.parametrize("wrap", [nested, warped, subdataset, lambda source: f"vrt://{source}?bands=1"])
@pytest.mark.parametrize("role", ["scene", "--labels", "--mask", "--reference"])
def test_no_output_replaces_a_file_behind_an_input(landsift, scene, wrap, role):
    given = {"scene": "scene.tif", "--labels": "labels.tif", role: wrap("truth.tif")}
    words = [given.pop("scene"), *(word for pair in given.items() for word in pair)]
    assert "the input" in landsift.fails(2, "classify", *words, "-o", "truth.tif", "--overwrite")


@pytest.mark.parametrize("call", ["filter majority {}", "filter median {}", "zoom {}"])
def test_nor_with_the_other_commands(landsift, scene, call):
    assert "the input" in landsift.fails(2, *call.format(nested("truth.tif")).split(), "-o", "truth.tif", "--overwrite")


def test_nor_a_part_of_a_shapefile_an_archive_or_a_band_of_a_folder(landsift, scene):
    write_vector("l.shp", [(box(0, 0, 5, 5), 1), (box(9, 9, 5, 5), 2)])
    Path("l.vrt").write_text(
        "<OGRVRTDataSource><OGRVRTLayer name='l'><SrcDataSource>l.shp</SrcDataSource></OGRVRTLayer></OGRVRTDataSource>"
    )
    for band in range(3):
        write(f"bands/B{band + 1}.tif", scene[band])
    for source, labels, output in [("scene.tif", "l.vrt", "l.dbf"), (packed("s.zip", "scene.tif"), "l.shp", "s.zip")]:
        assert "the input" in landsift.fails(2, "train", source, "--labels", labels, "-o", output, "--overwrite")
    call = ["classify", "bands", "--labels", "l.shp", "--overwrite", "-o"]
    assert "the input" in landsift.fails(2, *call, "bands/B3.tif")
    assert [len(landsift(*call, "bands/B9.tif")["bands"]) for _ in range(2)] == [3, 3]


@pytest.mark.parametrize("wrap", [nested, subdataset, "s.zip", "s.tar"])
@pytest.mark.parametrize("changed", ["scene.tif", "labels.tif"])
def test_batch_sees_a_change_at_any_depth(landsift, scene, wrap, changed):
    landsift("train", *TRAINED, "-o", "m.model")
    masked = ["--mask-values", 0, "--model", "m.model"]
    given = {"scene.tif": "scene.tif", "labels.tif": "labels.tif"}
    given[changed] = wrap(changed) if callable(wrap) else packed(wrap, changed)
    call = ["batch", given["scene.tif"], "--mask", given["labels.tif"], *masked, "--out-dir", "maps"]
    assert [landsift(*call)["scenes"][0]["status"] for _ in range(2)] == ["done", "skipped"]
    write(changed, read(changed)[..., ::-1])
    if not callable(wrap):
        packed(wrap, changed)
    right = landsift.map("scene.tif", "--mask", "labels.tif", *masked)
    assert (read(landsift(*call)["scenes"][0]["output"]) == right).all()


def test_batch_never_skips_what_has_no_time_stamp(landsift, scene, server):
    landsift("train", *TRAINED, "-o", "m.model")
    os.utime(write("timeless.tif", scene), (0, 0))
    Path("far.vrt").write_text(
        Path(vrt("near.vrt", "scene.tif")).read_text().replace('"1">scene.tif', '"0">' + server.url("scene.tif"))
    )
    for words in (["timeless.tif"], ["far.vrt"], ["scene.tif", "--mask", server.url("labels.tif")]):
        call = ["batch", *words, "--model", "m.model", "--out-dir", "maps"]
        assert [landsift(*call)["scenes"][0]["status"] for _ in range(2)] == ["done", "done"]


def test_a_scene_that_changes_during_the_run(landsift, scene):
    """The legend is a pipe, so the run waits with the scene open."""
    os.mkfifo("legend.csv")
    call = [landsift.program, "classify", *TRAINED, "--legend", "legend.csv", "-o", "map.tif"]
    with subprocess.Popen(call, stderr=subprocess.PIPE, text=True) as process:
        with Path("legend.csv").open("w") as pipe:
            os.utime("scene.tif", (0, time.time() + 5))
            pipe.write("id,name\n1,a\n")
        assert "scene.tif changed" in process.communicate(timeout=60)[1]
    assert (process.returncode, Path("map.tif").exists()) == (3, False)

"""Servers, file systems and settings that are not as on the developer's desk."""

import itertools
import os
import resource
import signal
import subprocess
from pathlib import Path

import numpy as np
import pytest
from osgeo import gdal
from support import TRAINED, make_scene, names_by_class, read, write

REMOTE = ["--train-scene", *TRAINED]


@pytest.fixture
def large(landsift, scene):
    """A scene that takes several requests."""
    return write("large.tif", make_scene(height=300, width=300)[0])


def test_a_server_that_fails_now_and_then_is_asked_again(landsift, large, server):
    answers = itertools.chain([503, None, None, 500], itertools.repeat(None))
    server.fault = lambda _: next(answers)
    assert (landsift.map(server.url(large), *REMOTE) == landsift.map(large, *REMOTE)).all()


@pytest.mark.parametrize("fault", [403, 404, 500, "stall"])
@pytest.mark.parametrize("from_byte", [0, 1])
def test_a_failing_server_is_no_damaged_file(landsift, large, server, fault, from_byte):
    server.fault = lambda first: fault if first >= from_byte else None
    impatient = {**os.environ, "GDAL_HTTP_LOW_SPEED_TIME": "1", "GDAL_HTTP_MAX_RETRY": "0"}
    message = landsift.refuses(3, server.url(large), *REMOTE, env=impatient, timeout=120)
    assert "server" in message
    assert "damaged" not in message
    assert from_byte or fault == "stall" or str(fault) in message


def test_other_causes_are_not_called_damage_either(landsift, scene):
    files = [write(f"b{index}.tif", scene[0]) for index in range(40)]
    gdal.BuildVRT("lost.vrt", [write("gone.tif", scene)]).FlushCache()
    Path("gone.tif").unlink()
    Path("notes.docx").write_text("no raster")

    def few_files():
        resource.setrlimit(resource.RLIMIT_NOFILE, (32, 32))

    messages = {
        "ulimit": landsift.refuses(3, *files, "--labels", "labels.tif", preexec_fn=few_files),
        "gone.tif": landsift.refuses(3, "lost.vrt", "--labels", "labels.tif"),
        "not a raster": landsift.refuses(3, "notes.docx", "--labels", "labels.tif"),
    }
    for cause, message in messages.items():
        assert cause in message
        assert "damaged" not in message


@pytest.mark.parametrize(("driver", "options"), [("ENVI", []), ("ENVI", ["INTERLEAVE=BIP"]), ("EHdr", [])])
def test_a_raw_file_that_lacks_its_last_byte(landsift, scene, expected, driver, options):
    gdal.Translate("raw.bil", "scene.tif", format=driver, creationOptions=options)
    assert (landsift.map("raw.bil", "--labels", "labels.tif") == expected).all()
    os.truncate("raw.bil", scene.nbytes - 1)
    assert "raw.bil is truncated" in landsift.refuses(3, "raw.bil", "--labels", "labels.tif")


def test_sidecars_count_although_gdal_is_told_that_folders_are_empty(landsift, scene):
    raster = gdal.Open("labels.tif")
    raster.GetRasterBand(1).SetCategoryNames(["", "a", "b", "c"])
    raster = None
    summary = landsift.classify(*TRAINED, env={**os.environ, "GDAL_DISABLE_READDIR_ON_OPEN": "EMPTY_DIR"})
    assert names_by_class(summary) == {1: "a", 2: "b", 3: "c"}


def test_a_list_from_a_pipe(landsift, expected):
    landsift("train", *TRAINED, "-o", "m.model")
    landsift("batch", "--list", "/dev/stdin", "--model", "m.model", "--out-dir", "maps", input="scene.tif\n")
    assert np.array_equal(read("maps/scene.tif"), expected)


@pytest.mark.parametrize("signals", [1, 2])
def test_ctrl_c_ends_a_stalled_read(landsift, large, server, signals):
    server.fault = lambda first: "stall" if first else None
    patient = {**os.environ, "GDAL_HTTP_LOW_SPEED_TIME": "1000"}
    call = [landsift.program, "classify", server.url(large), *REMOTE, "-o", "map.tif"]
    with subprocess.Popen(call, stderr=subprocess.DEVNULL, env=patient) as process:
        assert server.stalled.wait(60)
        for _ in range(signals):
            process.send_signal(signal.SIGINT)
        assert process.wait(60) == -signal.SIGINT
    assert not [*Path().glob(".landsift*"), *Path().glob("map*")]


def test_a_file_system_without_locks(landsift, expected):
    source = "#include <errno.h>\nint flock(int file, int kind) { errno = ENOLCK; return -1; }"
    subprocess.run(["cc", "-shared", "-fPIC", "-xc", "-", "-o", "lockless.so"], input=source, text=True, check=True)
    lockless = {**os.environ, "LD_PRELOAD": "./lockless.so", "ASAN_OPTIONS": "verify_asan_link_order=0"}
    landsift("train", *TRAINED, "-o", "m.model")
    for status in ("done", "skipped"):
        summary = landsift("batch", "scene.tif", "--model", "m.model", "--out-dir", "maps", env=lockless)
        assert summary["scenes"][0]["status"] == status
    assert (read("maps/scene.tif") == expected).all()


def test_an_option_that_a_headings_command_lacks_is_an_error_for_every_command(landsift, scene):
    Path("c.conf").write_text("[class]\nk = 3\n[draw]\nbands = 1\n")
    summary = landsift.classify(*TRAINED, "--config", "c.conf")
    assert (summary["k"], len(summary["bands"])) == (3, 4)
    Path("c.conf").write_text("[polygons]\nk = 3\n")
    assert "line 2: polygons has no option 'k'" in landsift.refuses(2, *TRAINED, "--config", "c.conf")


def test_a_config_section_that_nearly_spells_a_command(landsift, scene):
    for section, meant in {"clasify": "classify", "trian": "train", "polygon": "polygons"}.items():
        Path("c.conf").write_text(f"[{section}]\nk = 3\n")
        assert f"[{meant}]" in landsift.refuses(2, *TRAINED, "--config", "c.conf")
    Path("c.conf").write_text("[main]\nk = 3\n")
    assert landsift.classify(*TRAINED, "--config", "c.conf")["k"] == 3

"""A long run that is killed goes on from its finished windows."""

import json
import os
import re
import shutil
import signal
import subprocess
import time
from datetime import datetime
from pathlib import Path

import numpy as np
import pytest
from series import Series
from support import make_scene, read, write

OFTEN = {**os.environ, "LANDSIFT_CHECKPOINT_SECONDS": "0"}
SIDE = 480
CLASSIFY = ["classify", "scene.tif", "--model", "m.model", "--tile", 16, "-o", "map.tif"]
CHECKPOINT = Path(".map.tif.unfinished/checkpoint")


@pytest.fixture
def scene(landsift):
    """Writes scene.tif, of which only the first rows have a fill, and m.model."""
    values, classes = make_scene(height=SIDE, width=SIDE, dtype=np.uint16, spread=40)
    labels = write("l.tif", classes[:30])
    landsift("train", write("t.tif", values[:, :30]), "--labels", labels, "-o", "m.model")
    values[:, :3, :40] = 0
    write("scene.tif", values)
    return values


def interrupt(landsift, words, number=signal.SIGKILL, checkpoint=CHECKPOINT):
    """Once some windows are finished. Returns what the run has said."""
    tiles = checkpoint.with_name("tiles")
    before = tiles.stat().st_size if tiles.exists() else 0
    call = [landsift.program, *map(str, words)]
    with subprocess.Popen(call, env=OFTEN, stderr=subprocess.PIPE, text=True) as process:
        while not checkpoint.exists() or tiles.stat().st_size < before + 8000:
            assert process.poll() is None
            time.sleep(0.001)
        process.send_signal(number)
        assert process.wait() == -number
        return process.stderr.read()


def outcome(summary):
    readings = [text for text in summary["readings"] if "earlier run" not in text]
    return {**summary, "seconds": None, "resumed_pixels": None, "readings": readings}


@pytest.mark.parametrize("number", [signal.SIGKILL, signal.SIGTERM, signal.SIGINT])
def test_the_same_command_goes_on_to_the_same_files_and_summary(landsift, scene, number):
    mask = np.ones((SIDE, SIDE), np.uint8)
    mask[5, 5] = 0  # only a run that has seen this knows that the mask hides something
    words = [*CLASSIFY, "--mask", write("keep.tif", mask), "--majority", 3, "--confidence", "sure.tif"]
    words += ["--report", "report.html", "--overwrite"]
    expected = landsift(*words)
    files = {name: Path(name).read_bytes() for name in ("map.tif", "sure.tif", "report.html")}
    Path("map.tif").unlink()

    said = [interrupt(landsift, words, number) for _ in range(2)]
    assert number == signal.SIGKILL or all("the same command goes on" in text for text in said)
    assert not Path("map.tif").exists()
    resumed = landsift(*words)
    assert 0 < resumed["resumed_pixels"] < SIDE**2
    assert any("0 in every band" in text for text in resumed["readings"])
    assert outcome(resumed) == outcome(expected)
    assert {name: Path(name).read_bytes() for name in files} == files
    assert not CHECKPOINT.parent.exists()


def test_a_series_keeps_its_count_of_gaps(landsift):
    series = Series(range(0, 90, 9))
    landsift("train", *series.files, "--period", "month", "--labels", "labels.tif", "-o", "m.model")
    words = ["classify", *series.files, "--model", "m.model", "--resolution", 0.8, "--tile", 16, "-o", "map.tif"]
    expected = landsift(*words)
    Path("map.tif").unlink()
    interrupt(landsift, words)
    resumed = landsift(*words)
    assert resumed["resumed_pixels"] > 0
    assert outcome(resumed) == outcome(expected)


@pytest.mark.parametrize("change", ["scene", "option", "output", "model", "tiles", "checkpoint"])
def test_nothing_is_taken_over_after_a_change(landsift, scene, change):
    interrupt(landsift, CLASSIFY)
    more = {"option": ["--majority", 3], "output": ["--confidence", "sure.tif"]}.get(change, [])
    if change == "scene":
        write("scene.tif", scene[:, ::-1])
    elif change == "model":
        landsift("train", "t.tif", "--labels", "l.tif", "-k", 1, "-o", "m.model", "--overwrite")
    elif change in ("tiles", "checkpoint"):
        damaged = bytearray(CHECKPOINT.with_name(change).read_bytes())
        damaged[60] ^= 1
        CHECKPOINT.with_name(change).write_bytes(damaged)
    assert landsift(*CLASSIFY, *more)["resumed_pixels"] == 0
    made = read("map.tif")
    landsift(*CLASSIFY, *more, "--overwrite")
    assert (read("map.tif") == made).all()
    assert not CHECKPOINT.parent.exists()


def test_nothing_is_taken_over_by_another_build_of_the_same_size(landsift, scene):
    landsift.program = shutil.copy(landsift.program, Path("landsift").absolute())
    interrupt(landsift, CLASSIFY)
    os.utime(landsift.program, (0, 1e9))
    assert landsift(*CLASSIFY)["resumed_pixels"] == 0


def test_a_batch_goes_on_within_a_scene_and_shows_its_progress(landsift, scene):
    words = ["batch", "scene.tif", "--model", "m.model", "--tile", 16, "--out-dir", "maps"]
    checkpoint = Path("maps/.landsift/.scene.tif.unfinished/checkpoint")
    interrupt(landsift, words, checkpoint=checkpoint)
    events = [json.loads(line) for line in landsift.run(*words, "--progress", "json", env=OFTEN).stderr.splitlines()]
    shares = [event["scene_share"] for event in events if event.get("scene") == "scene.tif"]
    assert shares
    assert shares == sorted(shares)
    assert all(datetime.strptime(event["time"], "%Y-%m-%dT%H:%M:%S%z") for event in events)
    landsift(*CLASSIFY)
    assert (read("maps/scene.tif") == read("map.tif")).all()
    assert not checkpoint.parent.exists()


def test_a_log_that_is_no_terminal_has_times(landsift, scene):
    said = landsift.run("batch", "scene.tif", "--model", "m.model", "--out-dir", "maps").stderr
    assert re.match(r"\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d[+-]\d{4} 1 of 1: scene.tif done\n", said)

"""--memory bounds every stage: a run stays within it, or is refused with a size within which it then stays."""

import re
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from support import box, point, read, write, write_vector

PROGRAM_MIB = 120

# A child's peak starts from its parent's, so a small parent measures it. It prints the bytes read, and the peak in MiB.
MEASURE = """
import os, sys
_, status, usage = os.wait4(os.posix_spawn(sys.argv[1], sys.argv[1:], os.environ), 0)
print(open("/proc/self/io").read().split()[1], usage.ru_maxrss // 1024)
sys.exit(os.waitstatus_to_exitcode(status))
"""


def noise(*shape, high=250, dtype=np.uint8):
    return np.random.default_rng(shape).integers(1, high + 1, shape, dtype)


def measured(landsift, *words, **options):
    """The ended process, with the bytes that it has read and its peak in MiB."""
    call = [sys.executable, "-S", "-c", MEASURE, landsift.program, *map(str, words), "--device", "cpu", "-q"]
    result = subprocess.run(call, capture_output=True, text=True, check=False, **options)
    result.bytes_read, result.peak = map(int, result.stdout.split()[-2:])
    return result


@pytest.fixture
def within(landsift):
    """Checks the peak of a run, and returns the limit that it needed."""

    def measure(words, limit, threads):
        return measured(landsift, *words, "--memory", limit, "--threads", threads)

    def check(limit, *words, threads=2):
        result = measure(words, limit, threads)
        if refusal := re.search(r"needs --memory (\d+)", result.stderr):
            assert result.returncode == 2
            limit = int(refusal[1])
            result = measure(words, limit, threads)
        assert result.returncode == 0, result.stderr
        model = Path("m.model").stat().st_size >> 20 if Path("m.model").exists() else 0
        assert result.peak <= limit + PROGRAM_MIB + model
        return limit

    return check


@pytest.mark.parametrize(("one_labelled_in", "refused"), [(100, False), (1, True)])
def test_training_with_context_on_many_bands(within, one_labelled_in, refused):
    write("scene.tif", noise(200, 240, 240))
    write("labels.tif", noise(240, 240, high=4) * (noise(1, 240, 240, high=one_labelled_in)[0] == 1))
    limit = within(200, "train", "scene.tif", "--labels", "labels.tif", "--context", "5,15", "-o", "m.model")
    assert (limit > 200) == refused


@pytest.mark.parametrize(
    "call",
    [
        "train scene.tif --labels labels.tif --method random-forest --trees 2 -o m.model",
        "tune scene.tif --labels labels.tif --method min-distance --denoise none --folds 2",
        "classify scene.tif --labels labels.tif --method mahalanobis --scale lda --validate --folds 2 -o map.tif",
        "cluster scene.tif --classes 2 -o map.tif",
    ],
)
def test_learning_from_many_samples(within, call):
    classes = noise(400, 400, high=2)
    write("scene.tif", noise(100, 400, 400, high=50) + 100 * classes)
    write("labels.tif", classes)
    within(20, *call.split())


@pytest.mark.parametrize("options", ["-o out.tif --window 0 0 8 8", "--method random-forest --trees 2 --validate"])
def test_estimating_from_many_plots_of_many_bands(within, options):
    write("scene.tif", noise(300, 200, 200))
    plots = [(point(at % 200, at // 200), float(at % 7)) for at in range(40_000)]
    write_vector("plots.gpkg", plots, fields=("volume",))
    call = f"estimate scene.tif --labels plots.gpkg --field volume --save-model m.model {options}"
    assert within(64, *call.split()) > 64


@pytest.mark.parametrize(
    "call",
    [
        "reclass a.tif --table t.csv -o out.tif",
        "areas a.tif --zones z.gpkg -o out.csv --report r.html",
        "change a.tif b.tif -o out.tif --report r.html",
        "polygons a.tif -o out.gpkg",
        "draw a.tif --beside b.tif -o out.png",
        "join a.tif b.tif -o out.tif",
    ],
)
def test_working_on_a_large_map(within, call):
    values = noise(60, 60, high=5).repeat(150, 0).repeat(150, 1)
    for name, own in (("a.tif", values), ("b.tif", values[::-1])):
        write(name, own, nodata=0, options=["TILED=YES"])
    Path("t.csv").write_text("from,to\n1,2\n")
    write_vector("z.gpkg", [(box(0, 0, 9000, 9000), 1)])
    assert within(16, *call.split()) < 150


def test_a_longer_series_needs_no_more_when_its_periods_are_as_full(within):
    one = Path(write("one.tif", np.ones((1024, 1024), np.uint16), options=["TILED=YES"]))
    dates = [
        Path(f"{year}{month:02}{day}.tif") for year in range(2010, 2020) for month in range(1, 13) for day in (10, 20)
    ]
    for file in dates:
        file.hardlink_to(one)
    for files in (dates[:24], dates):
        assert within(120, "composite", *files, "--period", "month", "--overwrite", "-o", "cube.tif") == 120


def test_many_threads(within):
    write("scene.tif", np.tile(noise(7, 100, 8000), (1, 15, 1)), options=["TILED=YES"])
    write("labels.tif", noise(10, 100, high=4))
    call = "classify scene.tif --labels labels.tif --method min-distance --context 5,15 -o map.tif"
    assert within(256, *call.split(), threads=16) == 256


@pytest.mark.parametrize("dtype", [np.uint8, np.uint16])
def test_a_scene_in_one_strip(within, dtype):
    classes = np.tile(noise(50, 4000, high=2), (80, 1))
    one_strip = ["COMPRESS=DEFLATE", "ZLEVEL=1", "BLOCKYSIZE=4000"]
    write("scene.tif", np.stack([classes.astype(dtype) * band for band in (1, 2, 3, 4)]), options=one_strip)
    write("labels.tif", classes[:10])
    within(30, "classify", "scene.tif", "--labels", "labels.tif", "--method", "min-distance", "-o", "map.tif")
    assert (read("map.tif") == classes).all()


@pytest.mark.parametrize("call", ["sample map.tif --count 9 -o points.csv", "filter majority map.tif -o tidy.tif"])
def test_a_map_in_one_strip(within, call):
    write("map.tif", np.ones((6000, 6000), np.int32), options=["COMPRESS=DEFLATE", "ZLEVEL=1", "BLOCKYSIZE=6000"])
    within(30, *call.split())


def test_probabilities_of_the_most_classes(within):
    write("scene.tif", noise(3, 128, 128))
    write("labels.tif", (np.arange(128 * 128).reshape(128, 128) % 4096 + 1).astype(np.uint16))
    within(50, "classify", "scene.tif", "--labels", "labels.tif", "--probabilities", "p.tif", "-o", "map.tif")


def test_assessing_the_most_classes(within):
    mapped, truth = noise(2, 500, 500, high=4096, dtype=np.uint16)
    write("map.tif", mapped, nodata=0)
    write("truth.tif", truth)
    within(50, "assess", "map.tif", "--reference", "truth.tif", "--report", "report.json")


def test_change_between_the_most_classes(within):
    before = (np.arange(128 * 128).reshape(128, 128) % 4096 + 1).astype(np.uint16)
    maps = write("before.tif", before, nodata=0), write("after.tif", before % 4096 + 1, nodata=0)
    assert within(40, "change", *maps, "-o", "change.tif") == 40


def test_a_million_hits(within):
    write("image.tif", noise(1010, 1010))
    every_position = ["--angles", 1, "--min-separation", 0, "--top", 1_000_000]
    assert within(50, "match", "image.tif", "--template-at", 9, 9, 3, *every_position, "-o", "hits.csv", "--json") == 50
    assert Path("hits.csv").read_text().count("\n") == 1 + 1_000_000


@pytest.mark.parametrize("layout", ["TILED=YES", "TILED=NO"])
def test_many_bands_interleaved_by_pixel(within, layout):
    write("s.tif", noise(400, 256, 1024), options=[layout, "INTERLEAVE=PIXEL"])
    write("l.tif", noise(8, 8, high=2))
    within(100, "classify", "s.tif", "--labels", "l.tif", "--method", "min-distance", "-o", "map.tif", threads=8)


@pytest.mark.parametrize(
    "call",
    [
        "classify scene.tif --model m.model -o out.tif",
        "train scene.tif --labels labels.tif --method min-distance -o out.model",
        "filter mean scene.tif --size 3 -o out.tif",
        "composite scene.tif -o out.tif",
    ],
)
def test_the_advised_size_does_not_decode_large_blocks_over_and_over(landsift, call):
    blocks = ["TILED=YES", "BLOCKXSIZE=1024", "BLOCKYSIZE=1024", "INTERLEAVE=BAND"]
    write("scene.tif", noise(4, 1024, 2048, dtype=np.uint16), options=blocks)
    write("labels.tif", noise(1024, 2048, high=2) * (noise(1, 1024, 2048)[0] == 1), options=["COMPRESS=DEFLATE"])
    landsift("train", "scene.tif", "--labels", "labels.tif", "--method", "min-distance", "-o", "m.model")
    words = [*call.split(), "--threads", 2, "--overwrite"]
    advice = re.search(r"needs --memory (\d+)", landsift.run(*words, "--memory", 1).stderr)[1]
    advised, unlimited = measured(landsift, *words, "--memory", advice), measured(landsift, *words)
    assert advised.returncode == unlimited.returncode == 0
    # A first look at a few places reads their blocks again, which is much of so small a scene.
    assert advised.bytes_read <= 4 * unlimited.bytes_read


def test_a_text_file_past_its_limit_is_refused_unread(landsift):
    with open("huge.csv", "wb") as sparse:
        sparse.truncate(2**30 + 1)
    result = measured(landsift, "reclass", write("map.tif", noise(9, 9)), "--table", "huge.csv", "-o", "out.tif")
    assert "limit of 1024 MB" in result.stderr
    assert result.peak <= PROGRAM_MIB


def test_an_endless_pipe_takes_no_more_than_that_limit(landsift):
    with subprocess.Popen(["yes"], stdout=subprocess.PIPE) as endless:
        result = measured(landsift, "composite", "--list", "/dev/stdin", "-o", "out.tif", stdin=endless.stdout)
    assert "limit of 1024 MB" in result.stderr
    assert result.peak <= 1024 + PROGRAM_MIB

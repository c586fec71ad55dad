"""What the sections of the benchmark share."""

import functools
import importlib.util
import json
import statistics
import subprocess
import sys
import time
from typing import NamedTuple

import numpy as np
import tifffile

PLAIN = ["-k", 5, "--metric", "euclidean", "--scale", "none", "--weights", "uniform"]
RECIPES = {"plain": PLAIN, "default": []}


MEASURE = """
import os, sys, time
began = time.perf_counter()
_, status, usage = os.wait4(os.posix_spawnp(sys.argv[1], sys.argv[1:], os.environ), 0)
print("\\0", time.perf_counter() - began, usage.ru_maxrss / 1024)
sys.exit(status != 0)
"""


class Run(NamedTuple):
    seconds: float
    mebibytes: float
    output: bytes

    def __str__(self):
        return f"{self.seconds:.2f} s"


def has(module):
    return importlib.util.find_spec(module) is not None


def run(*words, repeats=1):
    """The run of median wall time. A small parent measures it, since a child's peak memory starts from its parent's."""
    runs = []
    for _ in range(repeats):
        result = subprocess.run(
            [sys.executable, "-S", "-c", MEASURE, *map(str, words)], capture_output=True, check=False
        )
        if result.returncode != 0:
            raise SystemExit(f"{words} failed: {result.stderr.decode()}")
        output, _, figures = result.stdout.rpartition(b"\0")
        runs.append(Run(*map(float, figures.split()), output))
    return statistics.median_low(runs)


def plain_gdal(*words, repeats=5):
    """The median seconds of landsift-bench --decode or --rewrite."""
    return statistics.median(float(run("landsift-bench", *words).output) for _ in range(repeats))


def seconds(work, repeats=3):
    """The best of a few calls."""
    times = []
    for _ in range(repeats):
        began = time.perf_counter()
        work()
        times.append(time.perf_counter() - began)
    return min(times)


def gpu_seconds(work, repeats=3):
    import cupy

    return seconds(lambda: (work(), cupy.cuda.Device().synchronize()), repeats + 1)


def listed(rates):
    return "; ".join(f"{name} {rate:.3g}" for name, rate in rates.items())


def pixels_of(path):
    """A row for each pixel."""
    with tifffile.TiffFile(path) as file:
        values = file.asarray()
        values = np.moveaxis(values, 0, -1) if file.series[0].axes[0] != "Y" else values
    return values.reshape(-1, values.shape[-1])


class Bench:
    def __init__(self, args, folder):
        self.args, self.folder = args, folder
        self.machine = json.loads(run("landsift", "info", "--json").output)
        self.has_gpu, self.threads = bool(self.machine["gpus"]), self.machine["threads"]
        self.devices = ["gpu", "cpu"] if self.has_gpu else ["cpu"]
        self.sources = {
            "landsat": (args.scene, args.labels),
            "sentinel": args.sentinel,
            "hyperspectral": args.hyperspectral,
        }
        self.programs = {"landsift": "landsift"} | ({"baseline": args.baseline} if args.baseline else {})
        self.charted = {}
        self.mosaic = functools.cache(self.mosaic)

    def program(self, source, *words):
        scene, labels = self.sources[source]
        return run("landsift-bench", "--scene", scene, "--labels", labels, *words).output

    def kernels(self, pattern, *words, source="landsat"):
        """The results of landsift-bench by name."""
        output = self.program(source, f"--benchmark_filter={pattern}", "--benchmark_format=json", *words)
        return {
            row["name"].split("/iterations")[0].rsplit("_time")[0].removesuffix("/real").removesuffix("/manual"): row
            for row in json.loads(output)["benchmarks"]
        }

    def mosaic(self, source, width, height, *options):
        path = self.folder / f"{source}-{width}-{height}{''.join(options)}.tif"
        creation = [word for option in options for word in ("--co", option)]
        self.program(source, "--width", width, "--height", height, "--write", path, *creation)
        return path

    def samples(self, count, source="landsat"):
        """The values, classes and folds of the samples that landsift draws."""
        self.program(source, "--samples", count, "--write-folds", self.folder / "samples.csv")
        rows = np.loadtxt(self.folder / "samples.csv", np.float32, delimiter=",")
        return np.ascontiguousarray(rows[:, 2:]), rows[:, 1].astype(int), rows[:, 0]

    def classify(
        self, scene, *words, source="landsat", samples=249_000, repeats=1, output="map.tif", program="landsift"
    ):
        """File to file, training included."""
        training = [
            "--train-scene",
            self.sources[source][0],
            "--labels",
            self.sources[source][1],
            "--max-samples",
            samples,
        ]
        scenes = scene if isinstance(scene, list) else [scene]
        return run(
            program,
            "classify",
            *scenes,
            *training,
            *words,
            "-o",
            self.folder / output,
            "--overwrite",
            "--json",
            "-q",
            repeats=repeats,
        )

    def same(self, first, second):
        maps = [tifffile.imread(self.folder / name) for name in (first, second)]
        return "the same map" if np.array_equal(*maps) else "ANOTHER MAP"

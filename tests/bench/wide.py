"""The search over many features: embeddings, and time series."""

import csv
import json
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import tifffile
from harness import listed
from peers import flat_rates
from scipy.cluster.vq import kmeans2

SIDE, SAMPLES = 2048, (200, 250)
CPU_PIXELS_PER_THREAD = 65_536
STORED_UNITS = 10_000
METRICS = {"euclidean": ("euclidean", 2), "manhattan": ("default", 1)}  # the recipe of landsift-bench, and the power


def write_workload(bench, name, rows, classes):
    """Each pixel lies between two rows of one class, with noise. Returns the scene's path, samples and some pixels."""
    order = np.argsort(classes, kind="stable")
    rows, classes = (rows[order] * STORED_UNITS).astype(np.float32), classes[order]
    sizes = np.bincount(classes)
    starts = np.cumsum(sizes) - sizes

    def mix(seed, count):
        random = np.random.default_rng(seed)
        first = random.integers(len(rows), size=count)
        second = starts[classes[first]] + random.integers(sizes[classes[first]])
        weight = random.random((count, 1), np.float32) / 2
        noise = random.standard_normal((count, rows.shape[1]), np.float32) * (rows.std(0) / 5)
        values = (1 - weight) * rows[first] + weight * rows[second] + noise
        return values.round().clip(-32_000, 32_000).astype(np.int16), classes[first]

    def write(kind, values):
        path = bench.folder / f"{name}-{kind}.tif"
        tifffile.imwrite(
            path, values, photometric="minisblack", planarconfig="contig" if values.ndim == 3 else None, tile=(256, 256)
        )
        return path

    samples, labels = mix(0, np.prod(SAMPLES))
    labels = (labels + 1).astype(np.uint8).reshape(SAMPLES)
    bench.sources[name] = write("samples", samples.reshape(*SAMPLES, -1)), write("labels", labels)
    with ThreadPoolExecutor(bench.threads) as pool:
        pixels = np.stack(list(pool.map(lambda row: mix(1 + row, SIDE)[0], range(SIDE))))
    return write("scene", pixels), samples, pixels[:64].reshape(-1, rows.shape[1])


def measure(bench, name, rows, classes):
    scene, samples, pixels = write_workload(bench, name, rows, classes)
    count = len(samples)
    standard = [((values - samples.mean(0)) / samples.std(0)).astype(np.float32) for values in (samples, pixels)]
    window = ["--window", 0, 0, SIDE, min(SIDE, CPU_PIXELS_PER_THREAD * bench.threads // SIDE)]
    for metric, (recipe, power) in METRICS.items():
        rates = {}
        if bench.has_gpu:
            words = ["--pixels", scene, "--samples", count]
            found = bench.kernels(f"{recipe}/gpu-screened", *words, source=name)
            rates["landsift GPU"] = next(iter(found.values()))["Mpixel"]
        for label, program in bench.programs.items():
            words = ["--metric", metric, "--device", "cpu", *window]
            result = bench.classify(scene, *words, source=name, samples=count, output=f"{label}.tif", program=program)
            summary = json.loads(result.output)
            rates[f"{label} CPU"] = summary["pixels"] / summary["seconds"]["classify"] / 1e6
        yield f"{metric}, Mpixel/s", listed(rates | dict(flat_rates(bench, *standard, 15, power)))
        if bench.args.baseline:
            times = rates["landsift CPU"] / rates["baseline CPU"]
            yield "CPU over the baseline", f"{times:.1f} times, {bench.same('landsift.tif', 'baseline.tif')}"
        for device in bench.devices[:-1]:
            words = ["--metric", metric, "--device", device]
            whole = bench.classify(scene, *words, source=name, samples=count)
            bench.classify(scene, *words, *window, source=name, samples=count)
            yield "file to file, GPU", f"{whole}; on the CPU's window {bench.same('landsift.tif', 'map.tif')}"


def embedding_rows(bench):
    """And their classes."""
    codes = np.loadtxt(bench.args.embedding, delimiter=",", skiprows=1)
    rows = np.sign(codes) * (codes / 127.5) ** 2
    return rows, kmeans2(rows, 9, minit="++", seed=0)[1]


def embedding(bench):
    if bench.args.embedding:
        yield from measure(bench, "embedding", *embedding_rows(bench))


def series(bench):
    if bench.args.series:
        with open(bench.args.series, newline="") as file:
            table = list(csv.DictReader(file))
        rows = np.array([[value for title, value in row.items() if "_t" in title] for row in table], float)
        classes = np.unique([row["class"] for row in table], return_inverse=True)[1]
        yield from measure(bench, "series", rows, classes)

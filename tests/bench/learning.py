"""The other methods, assess and tune."""

import json
import sys

import numpy as np
from harness import has, pixels_of, run, seconds
from scenes import LANDSAT, stages

DECODE = """
import sys, time
from osgeo import gdal
gdal.SetConfigOption("GDAL_NUM_THREADS", sys.argv[1])
began = time.perf_counter()
for path in sys.argv[2:]: gdal.Open(path).ReadAsArray()
print(time.perf_counter() - began)
"""


def decoding(threads, *paths):
    return min(float(run(sys.executable, "-c", DECODE, threads, *paths).output) for _ in range(3))


def methods(bench):
    scene = bench.mosaic(*LANDSAT)
    for method in ("min-distance", "mahalanobis", "max-likelihood", "parallelepiped", "spectral-angle"):
        result = bench.classify(scene, "--method", method, repeats=3)
        yield method, f"{result} ({stages(result)})"
    if has("osgeo"):
        creation = [
            "-co",
            "TILED=YES",
            "-co",
            "COMPRESS=DEFLATE",
            "-co",
            "ZLEVEL=1",
            "-co",
            f"NUM_THREADS={bench.threads}",
        ]
        writing = run("gdal_translate", "-q", bench.folder / "map.tif", bench.folder / "copy.tif", *creation, repeats=3)
        yield "GDAL decodes the scene and copies a map", f"{decoding(bench.threads, scene) + writing.seconds:.2f} s"
    corner = bench.mosaic("landsat", 2000, 2000 if bench.has_gpu else 100)
    for words in ([], ["--context", "5,15"], ["--context", "5,15", "--scale", "lda", "--metric", "euclidean"]):
        for device in bench.devices:
            summary = json.loads(
                bench.classify(
                    corner if device == "gpu" else bench.mosaic("landsat", 2000, 100),
                    *words,
                    "--device",
                    device,
                    samples=50_000,
                ).output
            )
            yield (
                f"knn {' '.join(words)}, 50,000 samples, {device}",
                f"{summary['pixels'] / summary['seconds']['classify'] / 1e6:.3g} Mpixel/s",
            )


def forest(bench):
    from sklearn.ensemble import RandomForestClassifier

    values, classes, _ = bench.samples(249_000)
    peer = RandomForestClassifier(n_jobs=bench.threads, random_state=0)
    words = [
        bench.args.scene,
        "--labels",
        bench.args.labels,
        "--method",
        "random-forest",
        "-o",
        bench.folder / "forest.model",
    ]
    yield (
        "training",
        f"{run('landsift', 'train', *words)}; scikit-learn {seconds(lambda: peer.fit(values, classes), 1):.1f} s",
    )
    pixels = pixels_of(bench.mosaic("landsat", 2000, 2000))[: 100_000 * bench.threads]
    theirs = len(pixels) / seconds(lambda: peer.predict(pixels), 1) / 1e6
    for name, row in bench.kernels("^method/random-forest").items():
        yield name, f"{row['Mpixel']:.3g} Mpixel/s; scikit-learn {theirs:.3g}; {row['Mpixel'] / theirs:.1f} times"


def trained(bench, method, *words):
    training = [bench.args.scene, "--labels", bench.args.labels, "--max-samples", 50_000, "--method", method, *words]
    return run("landsift", "train", *training, "-o", bench.folder / "m.model", "--overwrite", repeats=3)


def against(bench, method, peer, rate):
    """The kernels of a model of 50,000 samples, beside a peer's rate on the CPU, or None."""
    for name, row in bench.kernels(f"^method/{method}/", "--samples", "50000").items():
        beside = f"; {peer} {rate:.3g}; {row['Mpixel'] / rate:.1f} times" if rate and "gpu" not in name else ""
        yield name, f"{row['Mpixel']:.3g} Mpixel/s{beside}"


def some_pixels(bench, count):
    return np.ascontiguousarray(pixels_of(bench.mosaic("landsat", 2000, 2000))[:count], np.float32)


def network(bench):
    yield (
        "training",
        f"{trained(bench, 'mlp')}; with --context 3,7,15,31 {trained(bench, 'mlp', '--context', '3,7,15,31')}",
    )
    rate = None
    if has("torch"):
        import torch
        from torch import nn

        torch.set_num_threads(bench.threads)
        pixels = torch.from_numpy(some_pixels(bench, 2_000_000))
        classes = len(set(bench.samples(50_000)[1]))
        peer = nn.Sequential(
            nn.Linear(pixels.shape[1], 128), nn.ReLU(True), nn.Linear(128, 128), nn.ReLU(True), nn.Linear(128, classes)
        )
        with torch.inference_mode():
            times = [
                seconds(lambda size=size: [peer(part).argmax(1) for part in pixels.split(size)])
                for size in (1024, 4096, 16384, 65536)
            ]
        rate = len(pixels) / min(times) / 1e6
    yield from against(bench, "mlp", "PyTorch at its best batch size", rate)


def boosting(bench):
    result, rate = f"{trained(bench, 'boosting')}", None
    if has("xgboost"):
        from xgboost import XGBClassifier

        values, classes, _ = bench.samples(50_000)
        peer = XGBClassifier(
            learning_rate=0.1, max_depth=0, max_leaves=31, grow_policy="lossguide", n_jobs=bench.threads
        )
        result += f"; XGBoost {seconds(lambda: peer.fit(values, np.unique(classes, return_inverse=True)[1]), 1):.2f} s"
        pixels = some_pixels(bench, 100_000 * bench.threads)
        rate = len(pixels) / seconds(lambda: peer.get_booster().inplace_predict(pixels, predict_type="margin")) / 1e6
    yield "training", result
    yield from against(bench, "boosting", "XGBoost", rate)


def svm(bench):
    from sklearn.pipeline import make_pipeline
    from sklearn.preprocessing import StandardScaler
    from sklearn.svm import SVC

    values, classes, _ = bench.samples(20_000)
    peer = make_pipeline(StandardScaler(), SVC())
    yield "training", f"{trained(bench, 'svm')}; scikit-learn {seconds(lambda: peer.fit(values, classes), 1):.1f} s"
    pixels = some_pixels(bench, 5000)
    yield from against(
        bench, "svm", "scikit-learn on its one thread", len(pixels) / seconds(lambda: peer.predict(pixels), 1) / 1e6
    )


def assess(bench):
    maps = [bench.folder / name for name in ("mahalanobis.tif", "min-distance.tif")]
    for path in maps:
        bench.classify(bench.mosaic(*LANDSAT), "--method", path.stem, output=path.name)
    for threads in sorted({1, bench.threads}):
        result = run("landsift", "assess", maps[0], "--reference", maps[1], "--threads", threads, repeats=5)
        peer = f"; GDAL decodes both in {decoding(threads, *maps):.2f} s" if has("osgeo") else ""
        yield f"56 Mpixel, {threads} threads", f"{result}, {result.mebibytes:.0f} MiB{peer}"


def tune(bench):
    from sklearn.model_selection import GridSearchCV, PredefinedSplit
    from sklearn.neighbors import KNeighborsClassifier
    from sklearn.pipeline import Pipeline
    from sklearn.preprocessing import StandardScaler

    words = [
        "--labels",
        bench.args.labels,
        "--max-samples",
        10_000,
        "--scale",
        "standard,none",
        "--context",
        "none",
        "--denoise",
        "none",
    ]
    ours = run("landsift", "tune", bench.args.scene, *words, "--json", "-q", repeats=3)
    candidates = json.loads(ours.output)["candidates"]
    values, classes, folds = bench.samples(10_000)
    grid = {
        "scale": [StandardScaler(), "passthrough"],
        "knn__n_neighbors": sorted({candidate["k"] for candidate in candidates}),
        "knn__metric": ["manhattan", "euclidean"],
        "knn__weights": ["distance", "uniform"],
    }
    pipeline = Pipeline([("scale", StandardScaler()), ("knn", KNeighborsClassifier())])
    search = GridSearchCV(pipeline, grid, cv=PredefinedSplit(folds), n_jobs=bench.threads, refit=False)
    theirs = seconds(lambda: search.fit(values, classes), 1)
    yield (
        f"{len(candidates)} recipes, 10,000 samples",
        f"{ours}; GridSearchCV {theirs:.1f} s; {theirs / ours.seconds:.0f} times",
    )

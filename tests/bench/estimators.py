"""`Classifier.predict` on arrays, beside the command line and scikit-learn. The package must be importable."""

import json
import time

import numpy as np
import tifffile
import wide
from harness import has, listed, pixels_of, run, seconds
from peers import rate

CPU_PIXELS_PER_THREAD = 500_000
GPU_PIXELS = 10_000_000


def beside_others(bench, name, scene, rows, samples, labels):
    """The command line's rate is that of its classifying stage, on the same pixels with the same model."""
    import landsift

    tifffile.imwrite(
        scene,
        rows[: len(rows) // 1000 * 1000].reshape(-1, 1000, rows.shape[1]),
        planarconfig="contig",
        photometric="minisblack",
    )
    rows = pixels_of(scene)
    for metric, power in (("manhattan", 1), ("euclidean", 2)):
        model = landsift.Classifier(metric=metric, device="cpu").fit(samples, labels)
        model.save(saved := bench.folder / "python.model", overwrite=True)
        words = ["classify", scene, "--model", saved, "--device", "cpu", "-o", bench.folder / "map.tif", "--overwrite"]
        stages = [json.loads(run("landsift", *words, "--json").output)["seconds"]["classify"] for _ in range(3)]
        rates = {"command line": len(rows) / min(stages) / 1e6}
        for values in (rows, rows.astype(np.float64)):
            rates[f"predict, {values.dtype}"] = len(rows) / seconds(lambda: model.predict(values)) / 1e6  # noqa: B023
        if has("sklearn"):
            from sklearn.neighbors import KNeighborsClassifier

            mean, spread = samples.mean(0), samples.std(0)
            peer = KNeighborsClassifier(15, weights="distance", p=power, n_jobs=bench.threads)
            peer.fit(np.float32((samples - mean) / spread), labels)  # as its queries are, or it takes a slow path
            rates["KNeighborsClassifier"] = rate((rows[::50] - mean) / spread, 1000 * bench.threads, peer.predict)
        same = np.array_equal(model.predict(rows), tifffile.imread(bench.folder / "map.tif").ravel())
        yield f"{name}, {metric}, Mpixel/s", f"{listed(rates)}; {'the same' if same else 'OTHER'} classes"


def on_the_gpu(rows, samples, labels):
    import landsift

    expected = landsift.Classifier(device="cpu").fit(samples, labels).predict(rows)
    for dtype in (np.uint8, np.float32, np.float64):
        values, model = rows.astype(dtype), landsift.Classifier(device="gpu").fit(samples, labels)
        times = []
        for _ in range(6):
            began = time.perf_counter()
            classes = model.predict(values)
            times.append(time.perf_counter() - began)
        same = "the same" if np.array_equal(classes, expected) else "OTHER"
        yield (
            f"GPU, {len(rows):,} pixels of {dtype.__name__}",
            f"{times[0]:.3f} s at first, then {np.median(times[1:]):.3f} s; {same} classes",
        )


def arrays(bench):
    scene, count = bench.folder / "rows.tif", CPU_PIXELS_PER_THREAD * bench.threads
    samples, labels, _ = bench.samples(249_000)
    rows = pixels_of(bench.mosaic("landsat", 4000, 2800 if bench.has_gpu else count // 3600))
    rows = rows[rows.all(1)]
    yield from beside_others(bench, "7 features", scene, rows[:count], samples, labels)
    if bench.has_gpu:
        yield from on_the_gpu(rows[:GPU_PIXELS], samples, labels)
    if bench.args.embedding:
        path, samples, _ = wide.write_workload(bench, "embedding", *wide.embedding_rows(bench))
        labels = tifffile.imread(bench.sources["embedding"][1]).ravel()
        yield from beside_others(bench, "64 features", scene, pixels_of(path)[: count // 4], samples, labels)

#!/usr/bin/env python3
"""Times assess against decoding its two files, and tune against scikit-learn's GridSearchCV on the same folds.

It needs landsift and landsift-bench on the PATH, scikit-learn, and GDAL's Python bindings.
"""

import argparse
import json
import subprocess
import tempfile
import time
from pathlib import Path

import numpy as np
from files import measure
from sklearn.model_selection import GridSearchCV, PredefinedSplit
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import Pipeline
from sklearn.preprocessing import StandardScaler

DECODE = "from osgeo import gdal; import sys, time; began = time.perf_counter()\n"
DECODE += "for path in sys.argv[1:]: gdal.Open(path).ReadAsArray()\nprint(time.perf_counter() - began)"


def time_assess(args, folder):
    mosaic, maps = folder / "mosaic.tif", [folder / "a.tif", folder / "b.tif"]
    subprocess.run(["landsift-bench", "--scene", args.scene, "--labels", args.labels, "--write", mosaic], check=True)
    for seed, output in enumerate(maps):
        training = ["--train-scene", args.scene, "--labels", args.labels, "--max-samples", "500", "--seed", str(seed)]
        measure(["landsift", "classify", mosaic, *training, "-k", "1", "-o", output])
    decoding = min(float(measure([args.python, "-c", DECODE, *maps])[2]) for _ in range(5))
    for threads in (["--threads", "1"], []):
        seconds, memory, _ = min(
            measure(["landsift", "assess", maps[0], "--reference", maps[1], *threads]) for _ in range(5)
        )
        print(
            f"assess {' '.join(threads)}: {seconds:.2f} s, {memory:.0f} MiB; GDAL decodes both on one thread in {decoding:.2f} s"
        )


def time_tune(args, folder):
    inputs = ["--labels", args.labels]
    seconds, _, output = measure(["landsift", "tune", args.scene, *inputs, "--max-samples", args.samples, "--json"])
    candidates = json.loads(output)["candidates"]
    table = folder / "folds.csv"
    subprocess.run(
        ["landsift-bench", "--scene", args.scene, *inputs, "--samples", args.samples, "--write-folds", table],
        check=True,
    )
    rows = np.loadtxt(table, delimiter=",")
    grid = {
        "scale": [StandardScaler(), "passthrough"],
        "knn__n_neighbors": sorted({candidate["k"] for candidate in candidates}),
        "knn__metric": ["manhattan", "euclidean"],
        "knn__weights": ["distance", "uniform"],
    }
    pipeline = Pipeline([("scale", StandardScaler()), ("knn", KNeighborsClassifier())])
    search = GridSearchCV(pipeline, grid, cv=PredefinedSplit(rows[:, 0]), n_jobs=-1, refit=False)
    began = time.perf_counter()
    search.fit(rows[:, 2:], rows[:, 1])
    theirs = time.perf_counter() - began
    print(f"tune, {len(candidates)} recipes: {seconds:.2f} s, best {candidates[0]['overall_accuracy']:.4f}")
    print(f"GridSearchCV: {theirs:.1f} s, best {search.best_score_:.4f}; {theirs / seconds:.0f} times as long")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("scene")
    parser.add_argument("labels")
    parser.add_argument("--samples", default="10000")
    parser.add_argument("--python", default="/usr/bin/python3", help="a Python that has GDAL")
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        time_assess(args, Path(folder))
        time_tune(args, Path(folder))


if __name__ == "__main__":
    main()

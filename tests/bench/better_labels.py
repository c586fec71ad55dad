#!/usr/bin/env python3
"""Prints the figures of docs/audit.md. It needs landsift on the PATH, SciPy, and GDAL's Python bindings.

Each label raster stands for the truth, and answers for the points that are drawn.
"""

import argparse
import csv
import subprocess
import tempfile
from pathlib import Path

import numpy as np
from accuracy import write_halves
from osgeo import gdal
from scipy import ndimage

FIRST_POINTS, ROUNDS, POINTS_A_ROUND = 60, 3, 40


def landsift(*words):
    subprocess.run(["landsift", *map(str, words), "--overwrite", "-q"], capture_output=True, check=True)


def read(path):
    return gdal.Open(str(path)).ReadAsArray()


class Trials:
    def __init__(self, scene, labels, method, folder):
        self.scene, self.method, self.folder = scene, method, folder
        self.left, right = write_halves(scene, labels, folder)
        self.truth, self.grid = read(self.left) + read(right), gdal.Open(scene).GetGeoTransform()

    def classify(self, labels, *words):
        output = self.folder / "map.tif"
        landsift("classify", self.scene, "--labels", labels, "--method", self.method, *words, "-o", output)
        return read(output)

    def map_from_points(self, places):
        lines = [
            "{},{},{}".format(*gdal.ApplyGeoTransform(self.grid, col + 0.5, row + 0.5), self.truth[row, col])
            for row, col in places
            if self.truth[row, col]
        ]
        (self.folder / "points.csv").write_text("\n".join(["x,y,class", *lines]))
        return self.classify(self.folder / "points.csv", "--field", "class", "--confidence", self.folder / "c.tif")

    def uncertain_places(self, seed):
        drawn = self.folder / "next.csv"
        doubt = ["--uncertain", self.folder / "c.tif", "--count", POINTS_A_ROUND, "--seed", seed]
        landsift("sample", self.folder / "map.tif", *doubt, "-o", drawn)
        to_pixels = gdal.InvGeoTransform(self.grid)
        points = [(float(row["X"]), float(row["Y"])) for row in csv.DictReader(drawn.read_text().splitlines())]
        return [np.int32(gdal.ApplyGeoTransform(to_pixels, *point))[::-1] for point in points]

    def accuracy(self, mapped):
        return 100 * np.mean((mapped == self.truth)[(self.truth > 0) & (mapped > 0)])

    def learn(self, seed):
        """The accuracy with random points, and with as many of which all but the first are uncertain ones."""
        at_random = np.random.default_rng(seed).choice(np.argwhere(self.truth), FIRST_POINTS + ROUNDS * POINTS_A_ROUND)
        places = list(at_random[:FIRST_POINTS])
        for _ in range(ROUNDS):
            self.map_from_points(places)
            places += self.uncertain_places(seed)
        return self.accuracy(self.map_from_points(at_random)), self.accuracy(self.map_from_points(places))

    def mend(self):
        """A tenth of the patches get another class. Returns how right a plain map and a held-out one are there."""
        random, old = np.random.default_rng(0), self.truth.copy()
        classes = np.unique(self.truth[self.truth > 0])
        for own in classes:
            patches, count = ndimage.label(self.truth == own)
            others = random.choice(classes[classes != own], count + 1)
            is_false = (random.random(count + 1) < 0.1)[patches] & (patches > 0)
            old[is_false] = others[patches][is_false]
        file = gdal.Translate(str(self.folder / "old.tif"), self.left)
        file.WriteArray(old)
        file = None
        maps = [self.classify(self.folder / "old.tif", *words) for words in ([], ["--held-out"])]
        return [100 * np.mean((mapped == self.truth)[(old != self.truth) & (mapped > 0)]) for mapped in maps]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--scene", nargs=3, action="append", required=True, metavar=("NAME", "SCENE", "LABELS"))
    parser.add_argument("--method", default="knn")
    parser.add_argument("--starts", type=int, default=10)
    args = parser.parse_args()
    gdal.UseExceptions()
    for name, scene, labels in args.scene:
        with tempfile.TemporaryDirectory() as folder:
            trials = Trials(scene, labels, args.method, Path(folder))
            at_random, uncertain = np.transpose([trials.learn(seed) for seed in range(args.starts)])
            error = np.std(uncertain - at_random, ddof=1) / np.sqrt(args.starts)
            print(
                f"{name}: {at_random.mean():.1f}% with random points, {uncertain.mean():.1f}% ± {error:.1f} uncertain"
            )
            print("  in false patches {:.1f}% is right, and {:.1f}% held out".format(*trials.mend()), flush=True)


if __name__ == "__main__":
    main()

#!/usr/bin/env python3
"""Prints the table of accuracies in docs/methods.md. It needs landsift on the PATH, and GDAL's Python bindings.

Each label raster is brought onto its scene's grid. Recipes are trained on its left half, and tested on its right.
"""

import argparse
import json
import subprocess
import tempfile
from pathlib import Path

import numpy as np
from osgeo import gdal

RECIPES = [
    "--method auto",
    "--method knn",
    "--method knn --denoise 3",
    "--method knn --majority 5",
    "--method knn --context 5,15",
    "--method knn --context 5,15 --scale lda --metric euclidean",
    *(
        f"--method {method}{context}"
        for method, windows in (
            ("random-forest", "5,15"),
            ("mlp", "3,7,15,31"),
            ("boosting", "3,7,15,31"),
            ("svm", "3,7,15,31"),
            ("mlp+random-forest", "3,7,15,31"),
        )
        for context in ("", f" --context {windows}")
    ),
    "--method max-likelihood",
    "--method max-likelihood --priors samples",
    *(f"--method {method}" for method in ("mahalanobis", "parallelepiped", "min-distance", "spectral-angle")),
]


def write_halves(scene, labels, folder):
    """Returns the paths of the left and the right half."""
    source = gdal.Open(scene)
    left, width, _, top, _, height = source.GetGeoTransform()
    bounds = (left, top + height * source.RasterYSize, left + width * source.RasterXSize, top)
    whole = gdal.Warp(
        "",
        labels,
        format="MEM",
        dstSRS=source.GetProjection(),
        outputBounds=bounds,
        width=source.RasterXSize,
        height=source.RasterYSize,
        dstNodata=0,
        errorThreshold=0,
    )
    classes = whole.ReadAsArray()
    is_left = np.arange(source.RasterXSize) < source.RasterXSize // 2
    paths = [str(folder / "left.tif"), str(folder / "right.tif")]
    for path, half in zip(paths, (is_left, ~is_left), strict=True):
        whole.WriteArray(classes * half)
        gdal.Translate(path, whole)
    return paths


def accuracies(scene, labels, recipes, samples):
    with tempfile.TemporaryDirectory() as folder:
        left, right = write_halves(scene, labels, Path(folder))
        words = ["landsift", "classify", scene, "--labels", left, "--reference", right, "--max-samples", str(samples)]
        for recipe in recipes:
            call = [*words, *recipe.split(), "-o", f"{folder}/map.tif", "--overwrite", "--json", "-q"]
            output = subprocess.run(call, capture_output=True, check=True).stdout
            yield f"{json.loads(output)['assessment']['overall_accuracy']:.1%}"


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--scene", nargs=3, action="append", required=True, metavar=("NAME", "SCENE", "LABELS"))
    parser.add_argument("--samples", type=int, default=50_000)
    parser.add_argument("--only", default="", metavar="TEXT", help="the recipes that hold this text")
    args = parser.parse_args()
    gdal.UseExceptions()
    recipes = [recipe for recipe in RECIPES if args.only in recipe]
    columns = [list(accuracies(scene, labels, recipes, args.samples)) for _, scene, labels in args.scene]
    print(f"| `--method` | {' | '.join(name for name, _, _ in args.scene)} |\n|{'---|' * (1 + len(columns))}")
    for recipe, *cells in zip(recipes, *columns, strict=True):
        print(f"| `{recipe.removeprefix('--method ')}` | {' | '.join(cells)} |")


if __name__ == "__main__":
    main()

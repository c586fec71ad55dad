#!/usr/bin/env python3
"""Measures landsift side by side with its peers, and prints Markdown tables.

landsift and landsift-bench must be on the PATH, and NumPy, SciPy and tifffile installed. A peer that is not installed
is left out.
"""

import argparse
import json
import tempfile
from pathlib import Path

import answers
import catalogue
import deliveries
import estimators
import every_command
import images
import learning
import live
import networks
import odc_peer
import parcels_and_years
import remote
import scenes
import searches
import whole_tile
import wide
import year
from harness import Bench

SECTIONS = {
    run.__name__: run
    for run in (
        searches.search, searches.patch, searches.hyperspectral, searches.scaling, searches.auto,
        wide.embedding, wide.series,
        scenes.files, scenes.options, scenes.polygons, scenes.layouts, scenes.interleave,
        scenes.corner, scenes.memory, scenes.batch,
        deliveries.landsat_tar, deliveries.sentinel_safe, year.year, whole_tile.tile, whole_tile.safe_year,
        odc_peer.odc_stac, remote.year_on_server, catalogue.many_files, catalogue.cubes,
        parcels_and_years.parcels, parcels_and_years.history,
        images.filters, images.filter_files, images.match,
        learning.methods, learning.forest, learning.network, learning.boosting, learning.svm,
        networks.tempcnn, networks.unet, learning.assess, learning.tune,
        answers.answers, answers.patches, estimators.arrays, live.live, every_command.every_command,
    )
}  # fmt: skip


def draw(rates, path):
    import matplotlib.pyplot as plt

    rates = dict(sorted(rates.items(), key=lambda item: item[1]))
    figure, axes = plt.subplots(figsize=(7, 0.9 + 0.3 * len(rates)), layout="constrained")
    bars = axes.barh(
        list(rates),
        list(rates.values()),
        color=["#1a7f5a" if "landsift" in name else "#999" for name in rates],
        log=True,
    )
    axes.bar_label(bars, [f"{rate:.3g}" for rate in rates.values()], padding=3)
    axes.set_xlabel("million pixels a second; plain recipe, 249,000 samples")
    axes.margins(x=0.1)
    axes.spines[["top", "right"]].set_visible(False)
    figure.savefig(path, dpi=100)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("scene", help="for the landsat workload: 8-bit bands")
    parser.add_argument("labels", help="its label raster")
    parser.add_argument("--sentinel", nargs=2, metavar=("SCENE", "LABELS"), help="16-bit bands")
    parser.add_argument("--hyperspectral", nargs=2, metavar=("SCENE", "LABELS"))
    parser.add_argument("--polygons", nargs=2, metavar=("FILE", "FIELD"), help="training polygons on the landsat scene")
    parser.add_argument("--embedding", metavar="CSV", help="a table of AlphaEarth codes")
    parser.add_argument("--series", metavar="CSV", help="a table with a class, and columns such as red_t00")
    parser.add_argument("--baseline", metavar="PROGRAM", help="another build of landsift, to run beside this one")
    parser.add_argument("--year", metavar="FOLDER", help="a year of small Sentinel-2 acquisitions, each a dated folder")
    parser.add_argument("--year-side", type=int, default=4096, help="the pixels a side that they are enlarged to")
    parser.add_argument("--tile-side", type=int, default=10980, help="the same, for tile and safe_year")
    parser.add_argument("--only", nargs="+", choices=SECTIONS, default=list(SECTIONS))
    parser.add_argument("--chart", help="draw the searches' rates to this PNG")
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        bench = Bench(args, Path(folder))
        print(json.dumps(bench.machine))
        for name in args.only:
            print(f"\n## {name}\n\n| case | result |\n|---|---|", flush=True)
            for case, result in SECTIONS[name](bench):
                print(f"| {case} | {result} |", flush=True)
        if args.chart:
            draw(bench.charted, args.chart)


if __name__ == "__main__":
    main()

"""Parcels and a history on the workload `year`, each beside the maps that it should be about as quick as."""

import shutil

import numpy as np
import tifffile
from harness import run
from year import MONTHLY, write, write_year

PARCELS, LABELLED, YEARS = 100_000, 2000, range(2018, 2022)
METHODS = ["random-forest", "mlp"]


def landsift(*words, repeats=1):
    return run("landsift", *words, "--overwrite", "--json", "-q", repeats=repeats)


def write_parcels(bench, scenes, side):
    """Squares that cover the scene. Each is declared as the cluster at its middle."""
    across = round(PARCELS**0.5) + 1
    cell = np.arange(side) * across // side
    middles = ((np.arange(across) + 0.5) * side / across).astype(int)
    landsift("cluster", *scenes, *MONTHLY, "--classes", 9, "-o", bench.folder / "clusters.tif")
    declared = tifffile.imread(bench.folder / "clusters.tif")[middles][:, middles][cell][:, cell]
    # The tens keep neighbours apart, and reclass.csv takes them off again.
    write(bench.folder / "cells.tif", np.uint8(declared + 10 * (cell % 2) + 20 * (cell[:, None] % 2)), 10)
    (bench.folder / "reclass.csv").write_text("from,to\n" + "".join(f"{n},{n % 10}\n" for n in range(40) if n % 10))
    landsift("polygons", bench.folder / "cells.tif", "-o", bench.folder / "parcels.gpkg")
    return bench.folder / "parcels.gpkg"


def labels_in(layer, count):
    where = ["--where", f"fid % {PARCELS // count} = 0"] if count < PARCELS else []
    return ["--labels", layer, "--field", "class", "--reclass", layer.with_name("reclass.csv"), *where]


def parcels(bench):
    if not bench.args.year:
        return
    scenes = write_year(bench, bench.args.year_side)
    layer = write_parcels(bench, scenes, bench.args.year_side)
    kinds = {"map": ["-o", bench.folder / "map.tif"], "parcels": ["--parcels", layer, "-o", bench.folder / "out.gpkg"]}

    def compare(case, options_of, repeats):
        times = {
            kind: landsift("classify", *scenes, *options_of(kind), *kinds[kind], repeats=repeats) for kind in kinds
        }
        ratio = times["parcels"].seconds / times["map"].seconds
        return case, f"{times['parcels']} against {times['map']} for the map, {ratio:.2f} times"

    for method in METHODS:
        for device in bench.devices:
            for count in (PARCELS, LABELLED):
                training = [*MONTHLY, *labels_in(layer, count), "--method", method, "--max-samples", PARCELS]
                yield compare(
                    f"{method}, {device}, trained on {count:,} of them",
                    lambda kind: [*training, "--device", device, "--save-model", bench.folder / f"{kind}.model"],  # noqa: B023
                    1,
                )
            yield compare(
                f"{method}, {device}, saved model",
                lambda kind: ["--model", bench.folder / f"{kind}.model", "--device", device],  # noqa: B023
                3,
            )
    shutil.rmtree(scenes[0].parent)


def link_years(scenes):
    """The folder of all the years, each with the files of the first."""
    for year in YEARS[1:]:
        for file in (file for scene in scenes for file in scene.iterdir()):
            date = f"{year}{file.parent.name[4:]}"
            link = file.parents[1] / date / file.name.replace(file.parent.name, date)
            link.parent.mkdir(exist_ok=True)
            link.hardlink_to(file)
    return scenes[0].parent


def history(bench):
    if not bench.args.year:
        return
    for side in (bench.args.year_side // 2, bench.args.year_side):
        scenes = write_year(bench, side)
        labels, folder = labels_in(write_parcels(bench, scenes, side), LABELLED), link_years(scenes)
        for method in METHODS:
            model = bench.folder / "year.model"
            landsift("train", *scenes, *MONTHLY, *labels, "--method", method, "--max-samples", 20_000, "-o", model)
            for device in bench.devices:
                call = [folder, "--model", model, "--device", device]
                maps = sum(
                    landsift("classify", *call, "--from", year, "-o", bench.folder / "map.tif").seconds
                    for year in YEARS
                )
                made = landsift("history", *call, "--out-dir", bench.folder / "years")
                ratio = made.seconds / maps
                yield (
                    f"{len(YEARS)} years of {side}², {method}, {device}",
                    f"{made} against {maps:.2f} s for the maps, {ratio:.2f} times; {made.mebibytes:.0f} MiB",
                )
        shutil.rmtree(folder)

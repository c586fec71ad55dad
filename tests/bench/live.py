"""The resident process. The dock is timed in QGIS's own window, from the click that ends a polygon until the canvas
has painted its map."""

import json
import os
import shutil
import statistics
import subprocess
import sys
from pathlib import Path

import numpy as np
import tifffile
from harness import run, seconds
from year import write_year

POLYGONS, CLASSES = 40, 7


def examples_in(clusters, window, count, random, scale=1):
    """Squares of 6 to 19 pixels times `scale`, each the purest of 300 tries for its class."""
    col, row, width, height = window
    for number in range(count):
        side, wanted = int(scale * random.integers(6, 20)), number % CLASSES + 1
        tries = random.integers([col, row], [col + width - side, row + height - side], (300, 2)).tolist()
        shares = [(clusters[y : y + side, x : x + side] == wanted).mean() for x, y in tries]
        yield [f"class {wanted}", *tries[np.argmax(shares)], side]


def time_dock(folder, scene, period):
    sys.path.append(str(Path(__file__).parents[1] / "cli"))
    from support import qgis_environment, window_command

    folder.mkdir()
    series = ["--period", period] if period else []
    run("landsift", "cluster", scene, *series, "--classes", CLASSES, "-o", folder / "clusters.tif")
    clusters, random = tifffile.imread(folder / "clusters.tif"), np.random.default_rng(1)
    views = {"pixel for pixel": [1000, 1000, 1600, 900], "zoomed out": [0, 0, *clusters.shape[::-1]]}
    job = {
        "form": {"SCENE_FOLDER": str(scene), "PERIOD": period} if period else {"SCENE": [str(scene)]},
        "earlier": list(examples_in(clusters, views["zoomed out"], POLYGONS, random)),
        "views": {
            name: [window, list(examples_in(clusters, window, 14, random, window[3] / 900))]
            for name, window in views.items()
        },
    }
    (folder / "job.json").write_text(json.dumps(job))
    environment = os.environ | qgis_environment(shutil.which("landsift"), folder, has_window=True)
    script = Path(__file__).with_name("live_in_window.py")
    subprocess.run(window_command(script), cwd=folder, env=environment, check=True, capture_output=True)
    result = json.loads((folder / "result.json").read_text())
    assert "failure" not in result, result["failure"]
    for case, figures in result.items():
        listed = [
            f"{name} {statistics.median(times):.3f} s (at most {max(times):.3f})" for name, times in figures.items()
        ]
        yield case, "; ".join(listed)


def open_beside_composite(folder, scene, period):
    """Each chunk is read and let go, since a year would not fit the memory."""
    import landsift

    def read_all():
        landsift.open(scene, period=period).data.map_blocks(lambda chunk: chunk[:1, :1, :1].copy()).compute()

    def composite():
        landsift.composite(scene, period=period, output=folder / "composite.tif", overwrite=True)

    reading, writing = seconds(read_all), seconds(composite)
    (folder / "composite.tif").unlink()
    return f"open {reading:.2f} s; composite {writing:.2f} s; {reading / writing:.2f} times"


def live(bench):
    workloads = {"landsat": (bench.mosaic("landsat", 8000, 7000), None)}
    if bench.args.year:
        workloads["year"] = write_year(bench, bench.args.year_side)[0].parent, "month"
    for name, (scene, period) in workloads.items():
        yield f"{name}, all of it in Python", open_beside_composite(bench.folder, scene, period)
        for case, figures in time_dock(bench.folder / f"dock-{name}", scene, period):
            yield f"{name}, {case}", figures

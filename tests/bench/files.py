#!/usr/bin/env python3
"""Times whole runs of landsift, file to file, on a workload made from any scene. Both programs must be on the PATH."""

import argparse
import filecmp
import json
import os
import statistics
import subprocess
import tempfile
import time
from pathlib import Path

RECIPES = {"plain": ["-k", "5", "--metric", "euclidean", "--scale", "none", "--weights", "uniform"], "default": []}
LAYOUTS = {"tiled": [], "striped": ["--co", "TILED=NO"], "band-interleaved": ["--co", "INTERLEAVE=BAND"]}


def measure(command):
    """Wall seconds, peak memory in MiB and standard output of one run."""
    began = time.perf_counter()
    with subprocess.Popen(command, stdout=subprocess.PIPE) as process:
        output = process.stdout.read()
        _, status, usage = os.wait4(process.pid, 0)
    if status != 0:
        raise SystemExit(f"failed: {command}")
    return time.perf_counter() - began, usage.ru_maxrss / 1024, output


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("scene")
    parser.add_argument("labels")
    parser.add_argument("--workload", default="landsat")
    parser.add_argument("--size", nargs=2, metavar=("WIDTH", "HEIGHT"))
    parser.add_argument("--samples", default="249000")
    parser.add_argument("--devices", nargs="+", default=["auto"])
    parser.add_argument("--layouts", nargs="+", choices=LAYOUTS, default=["tiled"])
    parser.add_argument("--recipes", nargs="+", choices=RECIPES, default=list(RECIPES))
    parser.add_argument("--repeats", type=int, default=3)
    args = parser.parse_args()

    with tempfile.TemporaryDirectory() as folder:
        mosaic = Path(folder, "mosaic.tif")
        for layout in args.layouts:
            size = ["--width", args.size[0], "--height", args.size[1]] if args.size else []
            source = ["--scene", args.scene, "--labels", args.labels, "--workload", args.workload, *size]
            subprocess.run(["landsift-bench", *source, "--write", mosaic, *LAYOUTS[layout]], check=True)
            for recipe in args.recipes:
                maps = [Path(folder, f"{device}.tif") for device in args.devices]
                for device, output in zip(args.devices, maps, strict=True):
                    command = ["landsift", "classify", mosaic, "--train-scene", args.scene, "--labels", args.labels]
                    command += ["--max-samples", args.samples, *RECIPES[recipe], "--device", device]
                    runs = [measure([*command, "-o", output, "--overwrite", "--json"]) for _ in range(args.repeats)]
                    seconds = [run[0] for run in runs]
                    stages = ", ".join(
                        f"{name} {value:.2f}" for name, value in json.loads(runs[-1][2])["seconds"].items()
                    )
                    same = "same file" if filecmp.cmp(maps[0], output, shallow=False) else "ANOTHER FILE"
                    print(
                        f"{args.workload} {layout} {recipe} {device}: {statistics.median(seconds):.2f} s "
                        f"({min(seconds):.2f} to {max(seconds):.2f}), {runs[-1][1]:.0f} MiB, {same} [{stages}]",
                        flush=True,
                    )


if __name__ == "__main__":
    main()

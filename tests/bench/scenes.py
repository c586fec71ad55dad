"""Whole runs of classify, file to file."""

import itertools
import json
import shutil
import sys

import numpy as np
import tifffile
from harness import PLAIN, RECIPES, has, pixels_of, run

LANDSAT = ("landsat", 8000, 7000)

SCRIPT = """
import sys, numpy as np, rasterio
from scipy.spatial import cKDTree
scene, training, labels, output, recipe = sys.argv[1:]
known, classes = rasterio.open(training).read(), rasterio.open(labels).read(1)
chosen = (classes > 0) & known.all(0)
samples, classes = known[:, chosen].T.astype("f4"), classes[chosen]
source = rasterio.open(scene)
pixels = source.read().reshape(source.count, -1).T.astype("f4")
k, p, centre, spread = (5, 2, 0, 1) if recipe == "plain" else (15, 1, samples.mean(0), samples.std(0))
distances, nearest = cKDTree((samples - centre) / spread).query((pixels - centre) / spread, k, p=p, workers=-1)
weights, voters = (1 if recipe == "plain" else 1 / np.maximum(distances, 1e-9)), classes[nearest]
votes = [((voters == label) * weights).sum(1) for label in range(classes.max() + 1)]
with rasterio.open(output, "w", **{**source.profile, "count": 1, "dtype": "uint8"}) as target:
    target.write(np.argmax(votes, 0).astype("u1").reshape(1, *source.shape))
"""


def stages(result):
    return ", ".join(f"{name} {value:.2f}" for name, value in json.loads(result.output)["seconds"].items())


def files(bench):
    for source, width, height, samples in [(*LANDSAT, 249_000), ("sentinel", 10980, 10980, 100_000)]:
        if not bench.sources[source]:
            continue
        scene = bench.mosaic(source, width, height)
        for recipe, words in RECIPES.items():
            for device in bench.devices if source == "landsat" else bench.devices[:1]:
                result = bench.classify(
                    scene,
                    *words,
                    "--device",
                    device,
                    source=source,
                    samples=samples,
                    repeats=5 if device == "gpu" else 1,
                    output=f"{device}.tif",
                )
                same = ", " + bench.same("gpu.tif", "cpu.tif") if bench.has_gpu and device == "cpu" else ""
                yield f"{source}, {recipe}, {device}", f"{result}{same} ({stages(result)})"


def side_by_side(bench, case, scene, *words, **options):
    for label, program in bench.programs.items():
        result = bench.classify(scene, *words, output=f"{label}.tif", program=program, **options)
        same = f", {bench.same('landsift.tif', 'baseline.tif')}" if label == "baseline" else ""
        yield f"{case}, {label}", f"{result}{same} ({stages(result)})"


def options(bench):
    """The options that cost most, on the GPU."""
    cases = {
        "default": ([], 5),
        "probabilities": (["--probabilities", bench.folder / "probabilities.tif"], 3),
        "a forest with context": (["--method", "random-forest", "--context", "5,15"], 3),
        "context": (["--context", "5,15"], 1),
    }
    for case, (words, repeats) in cases.items() if bench.has_gpu else ():
        yield from side_by_side(bench, case, bench.mosaic(*LANDSAT), *words, "--device", "gpu", repeats=repeats)


def polygons(bench):
    """Clean labels, with which most votes are decided early. A confidence needs every neighbour."""
    if not bench.args.polygons:
        return
    path, field = bench.args.polygons
    bench.sources["polygons"] = bench.args.scene, path
    confidence = ["--confidence", bench.folder / "confidence.tif"]
    for device in bench.devices:
        for case, words in {device: [], f"{device}, with a confidence": confidence}.items():
            call = ["--field", field, "--device", device, *words]
            yield from side_by_side(bench, case, bench.mosaic(*LANDSAT), *call, source="polygons")


def layouts(bench):
    values = pixels_of(bench.mosaic(*LANDSAT)).reshape(7000, 8000, -1)
    # A band is named after its file, and a model refuses other names than its own.
    described = json.loads(run("landsift", "info", bench.args.scene, "--json").output)["files"][0]["bands"]
    names = [band["name"] or f"band{number}" for number, band in enumerate(described, 1)]
    bands = [bench.folder / f"{name}.tif" for name in names]
    for index, path in enumerate(bands):
        tifffile.imwrite(path, np.ascontiguousarray(values[..., index]), tile=(256, 256), compression="zlib")
    samples = 249_000 if bench.has_gpu else 1000
    for name, scene in {
        "tiled": bench.mosaic(*LANDSAT),
        "striped": bench.mosaic(*LANDSAT, "TILED=NO"),
        "a file for each band": bands,
    }.items():
        yield (
            f"{name}, plain, {samples} samples",
            bench.classify(scene, *PLAIN, "--nodata", 0, samples=samples, repeats=3),
        )


def interleave(bench):
    """Noise of 1024 × 512 × 1000, mapped by the cheapest method, so that reading takes most of the time."""
    values = np.random.default_rng(0).integers(1, 200, (1000, 512, 1024), np.uint16)
    classes = np.zeros(values.shape[1:], np.uint8)
    classes[:8, :8], classes[8:16, :8] = 1, 2
    labels, model = bench.folder / "deep-labels.tif", bench.folder / "deep.model"
    tifffile.imwrite(labels, classes)
    scenes = {"separate": bench.folder / "by-band.tif", "contig": bench.folder / "by-pixel.tif"}

    def classify(scene):
        words = ["--model", model, "--device", "cpu", "-o", scene.with_suffix(".map.tif"), "--overwrite", "-q"]
        return run("landsift", "classify", scene, *words, repeats=3)

    for layout, compression in itertools.product(["tiled", "striped"], [None, "zlib"]):
        for order, path in scenes.items():
            tifffile.imwrite(
                path,
                values if order == "separate" else np.moveaxis(values, 0, -1),
                photometric="minisblack",
                planarconfig=order,
                compression=compression,
                compressionargs={"level": 1} if compression else None,
                **{"tile": (256, 256)} if layout == "tiled" else {"rowsperstrip": 4 if order == "separate" else 1},
            )
        for bands in ("1-1000", "1-100"):
            training = ["--labels", labels, "--bands", bands, "--method", "min-distance"]
            run("landsift", "train", scenes["separate"], *training, "-o", model, "--overwrite")
            by_band, by_pixel = map(classify, scenes.values())
            yield (
                f"{layout}, {compression or 'uncompressed'}, bands {bands}",
                f"{by_pixel} by pixel, {by_pixel.seconds / by_band.seconds:.1f} times as long as by band, "
                + bench.same("by-band.map.tif", "by-pixel.map.tif"),
            )


def corner(bench):
    """The peers take minutes, so they map a strip of the corner, and their time beyond training is scaled up."""
    scene, peer_map = bench.mosaic("landsat", 2000, 2000), bench.folder / "peer.tif"
    strips = [bench.mosaic("landsat", 2000, rows) for rows in (1, 201)]

    def scaled_up(command):
        short, long = (run(*command(strip)).seconds for strip in strips)
        return short + (long - short) * 10

    for recipe, words in RECIPES.items():
        ours = bench.classify(scene, *words, "--device", "cpu").seconds
        yield f"landsift CPU, {recipe}", f"{ours:.2f} s"
        if has("rasterio"):
            theirs = scaled_up(
                lambda strip, recipe=recipe: [
                    sys.executable,
                    "-c",
                    SCRIPT,
                    strip,
                    *bench.sources["landsat"],
                    peer_map,
                    recipe,
                ]
            )
            yield f"rasterio and SciPy, {recipe}", f"{theirs:.1f} s, {theirs / ours:.1f} times as long"
    if shutil.which("otbcli_ImageClassifier"):
        values, classes, _ = bench.samples(249_000)
        fields, table, model = (
            [f"b{band}" for band in range(values.shape[1])],
            bench.folder / "otb.csv",
            bench.folder / "otb.model",
        )
        np.savetxt(
            table,
            np.c_[values, classes, classes * 0, classes * 0],
            "%d",
            ",",
            header=",".join([*fields, "class", "x", "y"]),
            comments="",
        )
        run(
            "ogr2ogr",
            bench.folder / "otb.gpkg",
            table,
            "-oo",
            "AUTODETECT_TYPE=YES",
            "-oo",
            "X_POSSIBLE_NAMES=x",
            "-oo",
            "Y_POSSIBLE_NAMES=y",
        )
        run("ogr2ogr", bench.folder / "few.gpkg", bench.folder / "otb.gpkg", "-limit", 10)
        training = [
            "-io.vd",
            bench.folder / "otb.gpkg",
            "-valid.vd",
            bench.folder / "few.gpkg",
            "-feat",
            *fields,
            "-cfield",
            "class",
        ]
        run("otbcli_TrainVectorClassifier", *training, "-classifier", "knn", "-classifier.knn.k", 5, "-io.out", model)
        short, long = (
            run(
                "otbcli_ImageClassifier", "-in", bench.mosaic("landsat", 2000, rows), "-model", model, "-out", peer_map
            ).seconds
            for rows in (2, 6)
        )
        bench.charted["Orfeo ToolBox"] = 0.008 / (long - short)
        yield "Orfeo ToolBox, plain", f"{0.008 / (long - short):.3g} Mpixel/s, and so {(long - short) * 500:.0f} s"


def memory(bench):
    scene = bench.mosaic(*LANDSAT)
    if shutil.which("gdal_translate"):
        copies = [bench.folder / f"copy{index}.vrt" for index in range(10)]
        for index, path in enumerate(copies):
            run("gdal_translate", "-q", scene, path, "-a_ullr", 0, -7000 * index, 8000, -7000 * (index + 1))
        for count in (1, 10):
            name, path = f"{count} times landsat, as a VRT", bench.folder / f"times{count}.vrt"
            run("gdalbuildvrt", "-q", path, *copies[:count])
            result = bench.classify(path, "-k", 1, "--device", "cpu", "--threads", 2, samples=50)
            yield f"{name}, 2 threads, 50 samples", f"{result.mebibytes:.0f} MiB"
    if bench.has_gpu and has("cupy"):
        import cupy

        bench.classify(scene, "--device", "gpu", output="free.tif")
        result = bench.classify(scene, "--device", "gpu", "--memory", 256)
        yield "--memory 256", f"{result}, {bench.same('free.tif', 'map.tif')}"
        ballast = cupy.cuda.Memory(cupy.cuda.runtime.memGetInfo()[0] - 700 * 2**20)
        result = bench.classify(scene, "--device", "gpu")
        yield "700 MiB of the GPU free, before CUDA starts", f"{result}, {bench.same('free.tif', 'map.tif')}"
        del ballast


def batch(bench):
    scenes, model = [bench.folder / f"scene{index}.tif" for index in range(100)], bench.folder / "batch.model"
    for path in scenes:
        shutil.copyfile(bench.mosaic("landsat", 500, 500), path)
    run(
        "landsift",
        "train",
        bench.args.scene,
        "--labels",
        bench.args.labels,
        "--max-samples",
        249_000 if bench.has_gpu else 1000,
        "-o",
        model,
    )
    words = ["--model", model, "--device", bench.devices[0], "-q"]
    alone = run("landsift", "classify", scenes[0], *words, "-o", bench.folder / "one.tif", "--overwrite", repeats=5)
    yield f"one scene of 500², {bench.devices[0]}", alone
    for count in (20, 100):
        result = run("landsift", "batch", *scenes[:count], *words, "--out-dir", bench.folder / f"maps{count}")
        yield (
            f"a batch of {count}",
            f"{result}, {result.seconds / alone.seconds / count:.3f} of separate runs, {result.mebibytes:.0f} MiB",
        )

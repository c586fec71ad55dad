"""Full-size products as they are downloaded. gdal_translate writes them, and is the peer that decodes them."""

import shutil
import tarfile
import zipfile
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import tifffile
from harness import pixels_of, run, seconds

LANDSAT = "LC08_L2SP_190031_20240611_20240617_02_T1"
SAFE = "S2A_MSIL2A_20240611T100031_N0510_R122_T33TUL_20240611T120000.SAFE"
GEOTIFF = ["TILED=YES", "COMPRESS=DEFLATE", "PREDICTOR=2"]
SAFE_BANDS = {10: ["B02", "B03", "B04", "B08"], 20: ["B05", "B06", "B07", "B8A", "B11", "B12"], 60: ["B01", "B09"]}
SAFE_BLOCKS = {10: 1024, 20: 640, 60: 192}


def write(path, values, metres, options):
    plain = path.with_suffix(".plain")
    path.parent.mkdir(parents=True, exist_ok=True)
    tifffile.imwrite(plain, np.ascontiguousarray(values))
    corners = [300_000, 5_100_000, 300_000 + metres * values.shape[1], 5_100_000 - metres * values.shape[0]]
    creation = [word for option in options for word in ("-co", option)]
    run("gdal_translate", "-q", "-a_srs", "EPSG:32633", "-a_ullr", *corners, *creation, plain, path)
    plain.unlink()
    return path


def in_parallel(bench, work, items):
    with ThreadPoolExecutor(bench.threads) as pool:
        return list(pool.map(lambda item: work(*item), items))


def bands_of(bench, width, height):
    return np.moveaxis(pixels_of(bench.mosaic("sentinel", width, height)).reshape(height, width, -1), -1, 0)


def runs_for(bench, product, metres):
    """Names, and the words of a classify run. On the CPU the method is the cheapest, so that reading decides."""
    labels = write(bench.folder / "labels.tif", tifffile.imread(bench.sources["sentinel"][1]), metres, [])
    for device, method in {"gpu": "knn", "cpu": "min-distance"}.items():
        if device in bench.devices:
            model = bench.folder / f"{method}.model"
            training = ["--labels", labels, "--label-nodata", 0, "--max-samples", 100_000, "--method", method]
            run("landsift", "train", product, *training, "-o", model, "--overwrite", "-q")
            words = ["--model", model, "--device", device, "-o", bench.folder / "map.tif", "--overwrite", "-q"]
            yield f"{method}, {device}", words


def landsat_tar(bench):
    """The sky is clear, so that the mask spares no block."""
    if not bench.sources["sentinel"]:
        return
    folder, values = bench.folder / LANDSAT, bands_of(bench, 7591, 7741)
    layers = {f"SR_B{band + 1}": values[band] for band in range(7)}
    layers["QA_PIXEL"] = np.where(values[6] < np.median(values[6, ::50]), 21952, 21824).astype(np.uint16)
    files = in_parallel(bench, write, [(folder / f"{LANDSAT}_{n}.TIF", v, 30, GEOTIFF) for n, v in layers.items()])
    with tarfile.open(folder.with_suffix(".tar"), "w") as archive:
        for file in files:
            archive.add(file, file.name)
    for name, words in runs_for(bench, folder, 30):
        scenes = ([folder.with_suffix(".tar")], files[:7])
        tar, plain = np.median([[run("landsift", "classify", *s, *words).seconds for s in scenes] for _ in range(7)], 0)
        yield name, f"{tar:.2f} s; its band files without a mask {plain:.2f} s; {tar / plain:.2f} times"
    shutil.rmtree(folder)


def write_safe(bench):
    layers = []
    for metres, names in SAFE_BANDS.items():
        values = bands_of(bench, 109_800 // metres, 109_800 // metres)
        named = dict(zip(names, values if metres == 10 else values[4:], strict=False))
        if metres == 20:
            named["SCL"] = np.where(values[6] < np.median(values[6, ::50]), 5, 4).astype(np.uint8)
        block = SAFE_BLOCKS[metres]
        options = ["REVERSIBLE=YES", "QUALITY=100", "RESOLUTIONS=5", f"BLOCKXSIZE={block}", f"BLOCKYSIZE={block}"]
        images = bench.folder / SAFE / f"GRANULE/L2A_T33TUL/IMG_DATA/R{metres}m"
        layers += [(images / f"T33TUL_20240611T100031_{n}_{metres}m.jp2", v, metres, options) for n, v in named.items()]
    return in_parallel(bench, write, layers)


def decoding_seconds(bench, files):
    """The quicker of one file after another and all at once, each on all cores."""

    def decode(file):
        settings = ["--config", "GDAL_NUM_THREADS", bench.threads, "--config", "GDAL_CACHEMAX", 1024]
        run("gdal_translate", "-q", *settings, "-of", "MEM", file, "unnamed")

    return min(
        seconds(lambda: [decode(file) for file in files], 2),
        seconds(lambda: in_parallel(bench, decode, [(file,) for file in files]), 2),
    )


def sentinel_safe(bench):
    if not bench.sources["sentinel"]:
        return
    files = write_safe(bench)
    decoding = decoding_seconds(bench, files)
    yield "decoding alone", f"{decoding:.2f} s for {sum(file.stat().st_size for file in files) / 1e6:.0f} MB"
    scenes = {"folder": bench.folder / SAFE}
    for name, compression in {"stored": zipfile.ZIP_STORED, "deflated": zipfile.ZIP_DEFLATED}.items():
        scenes[f"{name} zip"] = bench.folder / f"{name}.zip"
        with zipfile.ZipFile(scenes[f"{name} zip"], "w", compression, compresslevel=1) as archive:
            for file in files:
                archive.write(file, file.relative_to(bench.folder))
    for name, words in runs_for(bench, scenes["folder"], 10):
        for form, scene in scenes.items():
            result = run("landsift", "classify", scene, *words, repeats=3)
            yield f"{form}, {name}", f"{result}, {result.seconds / decoding:.2f} times; {result.mebibytes:.0f} MiB"

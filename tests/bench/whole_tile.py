"""The workloads `tile` and `safe_year`: 24 cloudy dates of a whole Sentinel-2 tile, from a folder of small ones."""

import functools
import json
import shutil
import subprocess
import zipfile
import zlib
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from pathlib import Path

import numpy as np
import tifffile
from harness import run
from scipy.cluster.vq import kmeans2
from scipy.ndimage import zoom
from year import MONTHLY, two_of_each_month

WEST, NORTH, EPSG = 500_000, 5_600_000, 32631
TIFF_BLOCKS = {10: 1024, 20: 512}
JPEG_2000_BLOCKS = {10: (1024, 64), 20: (640, 8)}  # the sides of a tile, and of a code block
CLOUD_METRES, CLOUD_CODE, CLEAR_CODE = 3000, 9, 4
SQUARES, SQUARE_PIXELS, CLASSES = 2000, 5, 9
NOISE_VALUES = 1 << 24


@functools.cache
def mixing(side):
    """For each pixel at 10 m, a second pixel of the source and its share. They repeat after a prime number of rows."""
    random = np.random.default_rng(0)
    return random.integers(0, 1 << 16, (1031, side), np.uint16), random.random((1031, side), np.float32) * 0.4


@functools.cache
def noise():
    return np.random.default_rng(1).standard_normal(NOISE_VALUES, np.float32)


def mixed_block(small, side, step, top, left, size, random):
    """`small` is a band of the source at 10 m. A pixel of the block is `step` of those wide."""
    rows, cols = (np.minimum(np.arange(start, start + size) * step, side - 1) for start in (top, left))
    others, shares = (values[rows % len(values)][:, cols] for values in mixing(side))
    own = small[rows % len(small)][:, cols % len(small)]
    values = own + (small.take(others % small.size) - own) * shares
    values += noise()[random.integers(NOISE_VALUES - size * size) :][: size * size].reshape(size, size) * (
        small.mean() / 100
    )
    return values.clip(1, 32_000).astype(np.uint16)


def cloud_codes(pixels, metres, random):
    """A third is cloud, in patches of a few kilometres."""
    knots = 2 + pixels * metres // CLOUD_METRES
    field = zoom(random.standard_normal((knots, knots), np.float32), pixels / knots / 4 + 0.1, order=3)
    codes = np.where(field > np.quantile(field, 2 / 3), CLOUD_CODE, CLEAR_CODE).astype(np.uint8)
    return codes.repeat(4, 0).repeat(4, 1)[:pixels, :pixels]


def at_ten_metres(source):
    step = int(source.stem[-3:-1]) // 10
    return tifffile.imread(source).astype(np.float32).repeat(step, 0).repeat(step, 1)


def write_layer(path, source, side, seed, is_compressed=True):
    metres, random = int(source.stem[-3:-1]), np.random.default_rng(seed)
    pixels, block = side * 10 // metres, TIFF_BLOCKS[metres]
    tags = [
        (33550, 12, 3, (metres, metres, 0)),
        (33922, 12, 6, (0, 0, 0, WEST, NORTH, 0)),
        (34735, 3, 16, (1, 1, 0, 3, 1024, 0, 1, 1, 1025, 0, 1, 1, 3072, 0, 1, EPSG)),
    ]
    layout = {"tile": (block, block), "extratags": tags}
    layout |= {"compression": "zlib", "predictor": True} if is_compressed else {}
    path.parent.mkdir(parents=True, exist_ok=True)
    if "SCL" in source.name:
        tifffile.imwrite(path, cloud_codes(pixels, metres, random), **layout)
        return

    def blocks(small):
        for top in range(0, pixels, block):
            for left in range(0, pixels, block):
                values = mixed_block(small, side, metres // 10, top, left, block, random)
                yield zlib.compress(np.diff(values, prepend=np.uint16(0)), 1) if is_compressed else values

    tifffile.imwrite(path, blocks(at_ten_metres(source)), shape=(pixels, pixels), dtype=np.uint16, **layout)


def write_labels(path, dates, side):
    """Squares anywhere, each with the cluster of the source's pixel at its centre."""
    files = [file for folder in dates.values() for file in sorted(folder.glob("*_B*"))]
    series = np.stack([at_ten_metres(file) for file in files], -1)
    rows = series.reshape(-1, len(files))
    clusters = kmeans2((rows - rows.mean(0)) / rows.std(0), CLASSES, minit="++", seed=0)[1].reshape(series.shape[:2])
    features = []
    for top, left in np.random.default_rng(2).integers(side - SQUARE_PIXELS, size=(SQUARES, 2)).tolist():
        corners = np.array([(0, 0), (1, 0), (1, 1), (0, 1), (0, 0)]) * SQUARE_PIXELS + (left, top)
        cluster = clusters[(top + 2) % len(clusters), (left + 2) % len(clusters)]
        shape = {"type": "Polygon", "coordinates": [(corners * (10, -10) + (WEST, NORTH)).tolist()]}
        features.append({"type": "Feature", "properties": {"class": int(cluster) + 1}, "geometry": shape})
    crs = {"type": "name", "properties": {"name": f"EPSG:{EPSG}"}}
    path.write_text(json.dumps({"type": "FeatureCollection", "crs": crs, "features": features}))


def write_tile(folder, source, side, threads):
    """Returns the acquisitions."""
    layers = [
        (folder / date / file.name.replace(small.name, date), file)
        for date, small in two_of_each_month(source).items()
        for file in sorted(small.iterdir())
    ]
    layers.sort(key=lambda layer: "20m" in layer[1].name)
    with ProcessPoolExecutor(threads) as pool:
        list(pool.map(write_layer, *zip(*layers, strict=True), [side] * len(layers), range(len(layers))))
    return sorted(folder.iterdir())


def write_jpeg_2000(path, source, side, seed):
    plain = path.with_suffix(".tif")
    write_layer(plain, source, side, seed, is_compressed=False)
    tile, code_block = JPEG_2000_BLOCKS[int(source.stem[-3:-1])]
    options = ["REVERSIBLE=YES", "QUALITY=100", "RESOLUTIONS=5", "PRECINCTS=" + ",".join(["{256,256}"] * 5)]
    options += [f"BLOCKXSIZE={tile}", f"BLOCKYSIZE={tile}", f"CODEBLOCK_WIDTH={code_block}"]
    options += [f"CODEBLOCK_HEIGHT={code_block}", *([] if "SCL" in source.name else ["NBITS=15"])]
    creation = [word for option in options for word in ("-co", option)]
    subprocess.run(["gdal_translate", "-q", "--config", "GDAL_PAM_ENABLED", "NO", *creation, plain, path], check=True)
    plain.unlink()


def write_safe_year(folder, source, side, threads):
    """Two dates are coded, and each month has both under its own dates. Returns the zips."""
    dates = two_of_each_month(source)
    coded = [sorted(dates[date].iterdir()) for date in ("20180510", "20180810")]
    layers = [(folder / "coded" / f"{file.stem}.jp2", file) for files in coded for file in files]
    layers.sort(key=lambda layer: "20m" in layer[1].name)
    with ProcessPoolExecutor(threads) as pool:
        list(pool.map(write_jpeg_2000, *zip(*layers, strict=True), [side] * len(layers), range(len(layers))))

    def pack(number, date):
        product = f"S2A_MSIL2A_{date}T105031_N0300_R051_T31UDS_{date}T120000"
        with zipfile.ZipFile(folder / f"{product}.zip", "w") as archive:
            for file in coded[(number + number // 2 % 2) % 2]:
                layer, metres = file.stem.split("_")[-2:]
                member = f"GRANULE/L2A_T31UDS/IMG_DATA/R{metres}/T31UDS_{date}T105031_{layer}_{metres}.jp2"
                archive.write(folder / "coded" / f"{file.stem}.jp2", f"{product}.SAFE/{member}")

    with ThreadPoolExecutor(threads) as pool:
        list(pool.map(pack, range(len(dates)), dates))
    return sorted(folder.glob("*.zip"))


def measure(bench, name, write):
    if not bench.args.year:
        return
    folder, side = bench.folder / name, bench.args.tile_side
    scenes = write(folder, Path(bench.args.year), side, bench.threads)
    yield "files", f"{sum(file.stat().st_size for file in folder.rglob('*') if file.is_file()) / 1e9:.1f} GB"
    labels, model = bench.folder / "squares.geojson", bench.folder / "tile.model"
    write_labels(labels, two_of_each_month(bench.args.year), side)
    training = [*MONTHLY, "--labels", labels, "--field", "class"]
    for label, program in bench.programs.items():
        common = [*scenes, "--overwrite", "-q", "-o"]
        yield f"{label}, train an mlp", str(run(program, "train", *common, model, *training, "--method", "mlp"))
        for case, words in {"a saved mlp": ["--model", model], "one default command": training}.items():
            mapped = run(program, "classify", *common, bench.folder / f"{label} {case}.tif", *words)
            same = f"; {bench.same(f'landsift {case}.tif', f'{label} {case}.tif')}" if label != "landsift" else ""
            yield f"{label}, {case}", f"{mapped}; {mapped.mebibytes:.0f} MiB{same}"
    common = [*scenes, "--overwrite", "-q", "-o"]
    yield "train a tempcnn", str(run("landsift", "train", *common, model, *training, "--method", "tempcnn"))
    yield "a saved tempcnn", str(run("landsift", "classify", *common, bench.folder / "tempcnn.tif", "--model", model))
    shutil.rmtree(folder)


def tile(bench):
    yield from measure(bench, "tile", write_tile)


def safe_year(bench):
    yield from measure(bench, "safe_year", write_safe_year)

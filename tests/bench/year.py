"""A year of cloudy acquisitions, made from a folder of small ones: each a folder of band files with an SCL."""

import json
import shutil
import warnings
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import tifffile
from harness import has, plain_gdal, run, seconds

CLOUD = [0, 1, 3, 8, 9, 10]
MONTHLY = ["--period", "month"]
SAMPLES = 50_000
PEER_SIDE, PEER_PIXELS = 1024, 20_000


def write(path, values, metres):
    place = [(33550, 12, 3, (metres, metres, 0)), (33922, 12, 6, (0, 0, 0, 500_000, 5_600_000, 0))]
    keys = (34735, 3, 16, (1, 1, 0, 3, 1024, 0, 1, 1, 1025, 0, 1, 1, 3072, 0, 1, 32631))
    path.parent.mkdir(parents=True, exist_ok=True)
    tifffile.imwrite(path, values, tile=(256, 256), compression="zlib", predictor=True, extratags=[*place, keys])


def two_of_each_month(source):
    """The clearest, by their new names. A month that has none borrows those of the month before."""

    def cloud_share(folder):
        return np.isin(tifffile.imread(next(folder.glob("*SCL*"))), CLOUD).mean()

    chosen, clearest = {}, []
    for month in range(1, 13):
        clearest = sorted(Path(source).glob(f"????{month:02}*"), key=cloud_share)[:2] or clearest
        chosen |= {f"2018{month:02}{day}": folder for day, folder in zip((10, 20), clearest, strict=True)}
    return chosen


def write_year(bench, side):
    """Returns the acquisitions. Each copy of the source has its own gain, and each value noise."""

    def enlarge(seed, date, file):
        random, small = np.random.default_rng(seed), tifffile.imread(file)
        metres = int(file.stem[-3:-1])
        copies = side * 10 // metres // len(small)
        values = np.tile(small, (copies, copies))
        if "SCL" not in file.name:
            gain = (
                random.normal(1, 0.02, (copies, copies)).astype(np.float32).repeat(len(small), 0).repeat(len(small), 1)
            )
            noise = random.standard_normal(values.shape, np.float32) * np.float32(small.mean() / 100)
            values = np.clip(values * gain + noise, 1, 65_000).astype(np.uint16)
        write(bench.folder / f"year-{side}" / date / file.name.replace(file.parent.name, date), values, metres)

    files = [
        (date, file) for date, folder in two_of_each_month(bench.args.year).items() for file in sorted(folder.iterdir())
    ]
    with ThreadPoolExecutor(bench.threads) as pool:
        list(pool.map(enlarge, range(len(files)), *zip(*files, strict=True)))
    return sorted((bench.folder / f"year-{side}").iterdir())


def numpy_composite(bench, acquisitions):
    """As an analyst's script would, a band at a time on each core."""

    def read(folder, layer):
        values = tifffile.imread(next(folder.glob(f"*_{layer}_*")))
        return values.repeat(PEER_SIDE // len(values), 0).repeat(PEER_SIDE // len(values), 1)

    def monthly(band):
        dates = np.array([read(folder, band) for folder in acquisitions], np.float32) / 10_000
        dates[cloudy] = np.nan
        cube = np.array([np.nanmedian(dates[month : month + 2], 0) for month in range(0, 24, 2)])
        months = np.arange(12, dtype=np.int8)[:, None, None]
        before = np.maximum.accumulate(np.where(np.isnan(cube), -1, months))
        after = np.minimum.accumulate(np.where(np.isnan(cube), 12, months)[::-1])[::-1]
        before, after = np.where(before < 0, after % 12, before), np.where(after > 11, before % 12, after)
        low, high = np.take_along_axis(cube, before, 0), np.take_along_axis(cube, after, 0)
        return low + (high - low) * ((months - before) / np.maximum(after - before, 1)).astype(np.float32)

    bands = [file.stem.split("_")[-2] for file in sorted(acquisitions[0].glob("*_B*"))]
    with ThreadPoolExecutor(bench.threads) as pool, warnings.catch_warnings():
        warnings.simplefilter("ignore", RuntimeWarning)
        cloudy = np.array(list(pool.map(lambda folder: np.isin(read(folder, "SCL"), CLOUD), acquisitions)))
        return np.concatenate(list(pool.map(monthly, bands)))


def script(bench, side):
    """Its composite is of a corner, and its prediction of a few pixels; both times are scaled up."""
    corner, cubes = write_year(bench, PEER_SIDE), []
    compositing = seconds(lambda: cubes.append(numpy_composite(bench, corner)), 1) * (side / PEER_SIDE) ** 2
    yield "NumPy's composite, in memory", f"{compositing:.1f} s"
    if not has("sklearn"):
        return
    from sklearn.cluster import KMeans
    from sklearn.ensemble import RandomForestClassifier
    from sklearn.neighbors import KNeighborsClassifier
    from sklearn.preprocessing import scale

    pixels = cubes[0].reshape(len(cubes[0]), -1).T
    pixels = scale(
        np.nan_to_num(np.random.default_rng(0).choice(pixels, SAMPLES + PEER_PIXELS, replace=False)).astype(float)
    )
    labels = KMeans(9, n_init=1, random_state=0).fit_predict(pixels[:SAMPLES])
    for peer in (KNeighborsClassifier(15, n_jobs=-1), RandomForestClassifier(n_jobs=-1, random_state=0)):
        peer.fit(pixels[:SAMPLES], labels)
        predicting = seconds(lambda peer=peer: peer.predict(pixels[SAMPLES:]), 2) * side**2 / PEER_PIXELS
        yield f"The same with {type(peer).__name__}", f"{compositing + predicting:.0f} s"


def year(bench):
    if not bench.args.year:
        return
    side = bench.args.year_side
    scenes, cube, labels = write_year(bench, side), bench.folder / "cube.tif", bench.folder / "clusters.tif"
    files = [file for scene in scenes for file in scene.iterdir()]

    def landsift(*words, repeats=1):
        return run("landsift", words[0], *scenes, *words[1:], "--overwrite", "--json", "-q", repeats=repeats)

    decoding = plain_gdal("--decode", *files, repeats=5)
    yield "decoding alone", f"{decoding:.2f} s for {sum(file.stat().st_size for file in files) / 1e6:.0f} MB"
    made = landsift("composite", *MONTHLY, "-o", cube, repeats=3)
    writing = plain_gdal("--rewrite", cube, bench.folder / "copy.tif", repeats=3)
    filled = np.mean([period["filled_share"] for period in json.loads(made.output)["periods"]])
    yield "writing alone", f"{writing:.2f} s for {cube.stat().st_size / 1e6:.0f} MB, of which {filled:.0%} is filled"
    yield "composite", f"{made}, {made.seconds / (decoding + writing):.2f} times both; {made.mebibytes:.0f} MiB"
    for file in (cube, bench.folder / "copy.tif"):
        file.unlink()

    landsift("cluster", *MONTHLY, "--classes", 9, "-o", labels)
    recipes = {"min-distance": [], "random-forest": [], "knn": ["--metric", "euclidean"]}
    for method, options in recipes.items():
        model = bench.folder / "year.model"
        landsift(
            "train", *MONTHLY, "--labels", labels, "--max-samples", SAMPLES, "--method", method, *options, "-o", model
        )
        for device in bench.devices if method != "knn" else bench.devices[:1]:
            mapped = landsift(
                "classify",
                "--model",
                model,
                "--device",
                device,
                "-o",
                bench.folder / f"{device}.tif",
                repeats=1 if method == "knn" else 3,
            )
            same = f"; {bench.same('gpu.tif', 'cpu.tif')}" if bench.has_gpu and device == "cpu" else ""
            yield (
                f"classify, {method}, {device}",
                f"{mapped}, {mapped.seconds / decoding:.2f} times decoding; {mapped.mebibytes:.0f} MiB{same}",
            )
    shutil.rmtree(scenes[0].parent)
    yield from script(bench, side)

"""`year` as analysts script it today: odc-stac loads a lazy cube, Dask composites it, and scikit-learn classifies."""

import datetime

import numpy as np
from harness import has, run, seconds
from year import CLOUD, MONTHLY, SAMPLES, write_year

CHUNK = 1024


def lazy_composite(scenes, side):
    import odc.stac
    import pystac
    from odc.geo.geobox import GeoBox

    grid = GeoBox.from_bbox(
        (500_000, 5_600_000 - 10 * side, 500_000 + 10 * side, 5_600_000), "EPSG:32631", resolution=10
    )
    outline = grid.geographic_extent
    items = []
    for scene in scenes:
        day = datetime.datetime.strptime(scene.name, "%Y%m%d").replace(tzinfo=datetime.UTC)
        items.append(pystac.Item(scene.name, outline.json, list(outline.boundingbox), day, {}))
        for file in sorted(scene.iterdir()):
            items[-1].add_asset(file.stem.split("_")[-2], pystac.Asset(str(file), media_type=pystac.MediaType.COG))
    cube = odc.stac.load(items, geobox=grid, chunks={"time": 2, "x": CHUNK, "y": CHUNK}, dtype="float32")
    clear = cube.drop_vars("SCL").where(~cube.SCL.isin(CLOUD)) / 10_000
    monthly = clear.resample(time="MS").median().to_dataarray("band").chunk({"time": -1, "band": -1})
    return monthly.transpose("y", "x", "time", "band").data


def filled_rows(block):
    """A row for each pixel. Gaps take the latest value, or the first, which is less work than interpolating."""
    for order in (range(1, 12), range(10, -1, -1)):
        for month in order:
            np.copyto(block[:, :, month], block[:, :, month - order.step], where=np.isnan(block[:, :, month]))
    return np.nan_to_num(block.reshape(-1, np.prod(block.shape[2:])))


def odc_stac(bench):
    if not bench.args.year or not has("odc"):
        return
    import tifffile
    from sklearn.neighbors import NearestCentroid

    side = bench.args.year_side
    scenes, labels, model = write_year(bench, side), bench.folder / "clusters.tif", bench.folder / "year.model"
    common = [*scenes, "--overwrite", "-q", "-o"]
    run("landsift", "cluster", *common, labels, *MONTHLY, "--classes", 9)
    training = [*MONTHLY, "--labels", labels, "--max-samples", SAMPLES, "--method", "min-distance", "--scale", "none"]
    run("landsift", "train", *common, model, *training)
    ours = run("landsift", "classify", *common, bench.folder / "map.tif", "--model", model, repeats=3)

    corner = filled_rows(lazy_composite(scenes, side)[:256, :256].compute())
    centroids = NearestCentroid().fit(corner, tifffile.imread(labels)[:256, :256].ravel())

    def classify(block):
        return centroids.predict(filled_rows(block.copy())).reshape(block.shape[:2]).astype(np.uint8)

    def script():
        classes = lazy_composite(scenes, side).map_blocks(classify, drop_axis=(2, 3), dtype=np.uint8)
        tifffile.imwrite(bench.folder / "peer.tif", classes.compute(num_workers=bench.threads), compression="zlib")

    theirs = seconds(script, 1)
    agreement = (tifffile.imread(bench.folder / "peer.tif") == tifffile.imread(bench.folder / "map.tif")).mean()
    yield "landsift, min-distance", str(ours)
    yield (
        "odc-stac, Dask and NearestCentroid",
        f"{theirs:.1f} s, {theirs / ours.seconds:.1f} times; {agreement:.0%} agree",
    )

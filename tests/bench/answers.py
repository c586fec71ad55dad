"""From a map to an answer: reclass, change, areas and polygons on 56 million pixels."""

import functools
import json
import shutil

import numpy as np
from harness import plain_gdal, run

LANDSAT = "landsat", 8000, 7000
MEMORY = 64


@functools.cache
def map_by(bench, method, *options):
    name = f"{method}{''.join(options)}.tif"
    bench.classify(bench.mosaic(*LANDSAT), "--method", method, *options, samples=10_000, output=name)
    return bench.folder / name


def write_zones(path, map_path, across=100, vertices=40):
    """Wavy rings that cover the raster, and overlap their neighbours."""
    from osgeo import gdal, ogr  # the other sections do without

    raster = gdal.Open(str(map_path))
    left, side, _, top, _, _ = raster.GetGeoTransform()
    cell = np.array([raster.RasterXSize, -raster.RasterYSize]) * side / across
    angles = np.linspace(0, 2 * np.pi, vertices + 1)
    ring = (0.65 + 0.05 * np.cos(5 * angles))[:, None] * np.c_[np.cos(angles), np.sin(angles)]
    file = ogr.GetDriverByName("GPKG").CreateDataSource(str(path))
    layer = file.CreateLayer("zones", raster.GetSpatialRef())
    layer.StartTransaction()
    for place in np.ndindex(across, across):
        points = ", ".join(f"{x:.1f} {y:.1f}" for x, y in (ring + place + 0.5) * cell + (left, top))
        feature = ogr.Feature(layer.GetLayerDefn())
        feature.SetGeometry(ogr.CreateGeometryFromWkt(f"POLYGON (({points}))"))
        layer.CreateFeature(feature)
    layer.CommitTransaction()


def answers(bench):
    before, after = map_by(bench, "knn"), map_by(bench, "mahalanobis")
    table, zones, output = (bench.folder / name for name in ("merge.csv", "zones.gpkg", "answer.tif"))
    table.write_text("from,to\n3,2\n4,5\n")
    write_zones(zones, before)
    calls = {
        "reclass": (["reclass", before, "--table", table, "-o", output], [before], output),
        "change": (["change", before, after, "-o", output], [before, after], output),
        "areas, 10,000 zones": (
            ["areas", before, "--zones", zones, "-o", output.with_suffix(".csv")],
            [before],
            before,
        ),
    }
    for name, (words, inputs, written) in calls.items():
        free = run("landsift", *words, "--overwrite", repeats=5)
        bounded = run("landsift", *words, "--overwrite", "--memory", MEMORY, repeats=5)
        decoding, writing = plain_gdal("--decode", *inputs), plain_gdal("--rewrite", written, bench.folder / "copy.tif")
        yield (
            name,
            f"{free}, {free.mebibytes:.0f} MiB; with --memory {MEMORY} {bounded}, {bounded.mebibytes:.0f} MiB; "
            f"GDAL decodes in {decoding:.2f} s and writes a map in {writing:.2f} s",
        )
    yield "starting the program", run("landsift", "--version", repeats=5)


def patches(bench):
    from osgeo import gdal

    whole, part, output = map_by(bench, "knn", "--majority", "5"), bench.folder / "part.tif", bench.folder / "p.gpkg"
    for source, rows in ((whole, 1750), (whole, 7000), (map_by(bench, "knn"), 1750)):
        gdal.Translate(str(part), str(source), srcWin=[0, 0, 8000, rows], creationOptions=["TILED=YES"])
        ours = run("landsift", "polygons", part, "-o", output, "--overwrite", "--json")
        result = f"{json.loads(ours.output)['count']:,} polygons in {ours}, {ours.mebibytes:.0f} MiB"
        output.unlink()
        if script := shutil.which("gdal_polygonize.py"):
            peer = run(script, "-q", part, output)
            result += f"; gdal_polygonize {peer}, {peer.mebibytes:.0f} MiB"
            output.unlink()
        yield f"{source.stem}, {rows} rows", result

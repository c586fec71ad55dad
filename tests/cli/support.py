"""Small rasters and vector files for the tests to build, and obvious forms of the definitions."""

import os
import zipfile
from pathlib import Path

import numpy as np
import pytest
from osgeo import gdal, gdal_array, ogr, osr

gdal.UseExceptions()
ogr.UseExceptions()
osr.UseExceptions()

ROOT = Path(__file__).parents[2]
QGIS_PREFIX = os.environ.get("QGIS_PREFIX_PATH", "/usr")  # conda sets it
X0, Y0, PIXEL = 500_000, 4_000_000, 10
TRANSFORM = (X0, PIXEL, 0, Y0, 0, -PIXEL)
UTM = "EPSG:32633"
TRAINED = ["scene.tif", "--labels", "labels.tif"]
PLAIN = ["-k", 5, "--metric", "euclidean", "--scale", "none", "--weights", "uniform"]


def srs(text):
    result = osr.SpatialReference()
    result.SetFromUserInput(text)
    result.SetAxisMappingStrategy(osr.OAMS_TRADITIONAL_GIS_ORDER)
    return result


def write(path, values, nodata=None, transform=TRANSFORM, crs=UTM, names=(), options=()):
    values = np.asarray(values)
    values = values.reshape((1,) * (3 - values.ndim) + values.shape)
    if values.dtype == np.int8 and not hasattr(gdal, "GDT_Int8"):  # the type came with GDAL 3.7
        values, options = values.view(np.uint8), ["PIXELTYPE=SIGNEDBYTE", *options]
    kind = gdal_array.NumericTypeCodeToGDALTypeCode(values.dtype) if values.dtype != np.int64 else gdal.GDT_Int32
    Path(path).parent.mkdir(parents=True, exist_ok=True)
    options = ["PHOTOMETRIC=MINISBLACK", *options] if not any("PHOTOMETRIC" in o for o in options) else list(options)
    raster = gdal.GetDriverByName("GTiff").Create(str(path), *values.shape[:0:-1], len(values), kind, options)
    if transform:
        raster.SetGeoTransform(transform)
    if crs:
        raster.SetSpatialRef(srs(crs))
    for index, layer in enumerate(values):
        band = raster.GetRasterBand(index + 1)
        if nodata is not None:
            band.SetNoDataValue(nodata)
        if names:
            band.SetDescription(names[index])
        band.WriteArray(layer)
    return str(path)


def needs_driver(name):
    return pytest.mark.skipif(not gdal.GetDriverByName(name), reason=f"this GDAL has no {name} driver")


def read(path):
    return gdal.Open(str(path)).ReadAsArray()


def about(path):
    return gdal.Info(str(path), format="json")


def at(col, row):
    return f"{X0 + col * PIXEL} {Y0 - row * PIXEL}"


def point(col, row):
    """The centre of a pixel, as WKT."""
    return f"POINT ({at(col + 0.5, row + 0.5)})"


def polygon(*corners):
    return f"POLYGON (({', '.join(at(*corner) for corner in (*corners, corners[0]))}))"


def box(col, row, width, height):
    return polygon((col, row), (col + width, row), (col + width, row + height), (col, row + height))


def write_vector(path, features, crs=UTM, layer="labels", fields=("class",)):
    """Each feature is its WKT in UTM and its values; the file has them in `crs`."""
    driver = {".gpkg": "GPKG", ".shp": "ESRI Shapefile", ".geojson": "GeoJSON"}[Path(path).suffix]
    exists = Path(path).exists()
    file = ogr.Open(str(path), 1) if exists else ogr.GetDriverByName(driver).CreateDataSource(str(path))
    table = file.CreateLayer(layer, srs(crs))
    for name, example in zip(fields, features[0][1:], strict=True):
        table.CreateField(
            ogr.FieldDefn(name, {int: ogr.OFTInteger, float: ogr.OFTReal, str: ogr.OFTString}[type(example)])
        )
    reproject = osr.CoordinateTransformation(srs(UTM), srs(crs))
    table.StartTransaction()
    for wkt, *values in features:
        feature = ogr.Feature(table.GetLayerDefn())
        for name, value in zip(fields, values, strict=True):
            feature.SetField(name, value)
        if wkt:
            geometry = ogr.CreateGeometryFromWkt(wkt)
            geometry.Transform(reproject)
            feature.SetGeometry(geometry)
        table.CreateFeature(feature)
    table.CommitTransaction()
    return str(path)


def make_scene(bands=4, height=30, width=40, dtype=np.uint8, seed=0, spread=12):
    """Noisy values from 1 up, and the three classes that they tend to follow."""
    random = np.random.default_rng(seed)
    classes = (np.add.outer(np.arange(height) // 5, np.arange(width) // 7) % 3 + 1).astype(np.uint8)
    means = random.integers(1, 2 * spread, (bands, 4))
    return (means[:, classes] + random.integers(0, spread, (bands, height, width))).astype(dtype), classes


def knn(samples, labels, pixels, k, metric, weights):
    """Each pixel's class, each class's share of its vote, and its distance to the nearest sample."""
    ids = list(np.unique(labels))
    winners, shares, nearest = [], [], []
    for pixel in pixels.astype(float):
        gaps = np.abs(samples - pixel)
        distances = gaps.sum(1) if metric == "manhattan" else np.sqrt((gaps**2).sum(1))
        order = np.argsort(distances, kind="stable")[:k]
        close = distances[order]
        votes = np.ones(k) if weights == "uniform" else (close == 0) * 1.0 if close[0] == 0 else 1 / close
        totals = {label: votes[labels[order] == label].sum() for label in labels[order]}
        winners.append(next(label for label, total in totals.items() if total >= max(totals.values()) * (1 - 1e-9)))
        shares.append([totals.get(label, 0) / votes.sum() for label in ids])
        nearest.append(close[0])
    return np.array(winners), np.array(shares), np.array(nearest)


def samples_by_class(summary):
    return {entry["id"]: entry["samples"] for entry in summary["classes"]}


def names_by_class(summary):
    return {entry["id"]: entry["name"] for entry in summary["classes"]}


def warned(summary, *words):
    return any(all(word in warning for word in words) for warning in summary["warnings"])


def other_warnings(summary):
    """Of a map that is labelled nearly throughout, and so warns that it repeats its labels."""
    return [warning for warning in summary["warnings"] if "repeats the labels" not in warning]


def noted(summary, *words):
    return any(all(word in reading for word in words) for reading in summary["readings"])


def huge_vrt(path, width, height, bands=1, value=0):
    """A raster of any size, all of one value, that takes no space."""
    fill = f"<NoDataValue>{value}</NoDataValue><HideNoDataValue>1</HideNoDataValue>"
    band = f"<VRTRasterBand dataType='Byte'>{fill}</VRTRasterBand>"
    Path(path).write_text(f"<VRTDataset rasterXSize='{width}' rasterYSize='{height}'>{band * bands}</VRTDataset>")
    return str(path)


def named_map(path, values, names, **grid):
    """A map with nodata 0, whose classes have these names by id."""
    write(path, values, **{"nodata": 0, **grid})
    raster = gdal.Open(str(path), gdal.GA_Update)
    raster.GetRasterBand(1).SetMetadata({f"CLASS_{number}": name for number, name in names.items()})
    return str(path)


def column(summary, key):
    return [entry[key] for entry in summary["classes"]]


def features_of(path):
    """Each feature's fields, and its geometry under "shape"."""
    file = ogr.Open(str(path))
    return [{**own.items(), "shape": own.geometry() and own.geometry().Clone()} for own in file.GetLayer(0)]


def qgis_environment(program, folder, has_window=False):
    """Unpacks the plugin of that build into a new profile, and returns the variables with which QGIS finds it."""
    plugins = Path(folder) / "qgis/profiles/default/python/plugins"
    zipfile.ZipFile(Path(program).parents[1] / "landsift-qgis.zip").extractall(plugins)
    of_qgis = f"{QGIS_PREFIX}/share/qgis/python"
    return {
        "QGIS_CUSTOM_CONFIG_PATH": f"{folder}/qgis",
        "XDG_RUNTIME_DIR": str(folder),
        "TMPDIR": str(folder),
        "QT_QPA_PLATFORM": "xcb" if has_window else "offscreen",
        "LANDSIFT": str(program),
        "PYTHONPATH": f"{plugins}:{ROOT}/tests/cli:{of_qgis}:{of_qgis}/plugins",
    }


def window_command(script):
    """Runs a script in QGIS's own window, on a virtual display and with no network."""
    display = ["xvfb-run", "--auto-servernum", "--server-args=-screen 0 2400x1300x24"]
    return ["unshare", "--map-root-user", "--net", *display, "qgis", "--nologo", "--noversioncheck", "--code", script]

#!/usr/bin/env python3
"""Makes the folder `series`: a cloudy year of a part of the simulated landscape, and one day six years before, packed
as Landsat products are. Its labels are read from the simulation.

Nothing in it was observed. It needs NumPy and GDAL's Python bindings, and landsift on the PATH to draw one sample.
"""

import csv
import io
import json
import subprocess
import tarfile
import tempfile
from datetime import date
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from osgeo import gdal
from simulate import BANDS, BARE, CLASSES, CROP, FOREST, TOWN, WATER, Image, blur, clouds, landscape

Classes = NDArray[np.uint8]

FOLDER = Path(__file__).parent / "series"
PART = np.s_[..., 60:180, 90:250]
HEIGHT, WIDTH = 120, 160
WEST, NORTH, PIXEL = 502_700, 5_598_200, 30
WHEAT, MAIZE = CROP, BARE
NAMES = {WATER: "water", FOREST: "forest", WHEAT: "wheat", MAIZE: "maize", TOWN: "town"}
GROUPS = NAMES | {WHEAT: "cropland", MAIZE: "cropland"}

BEFORE, AFTER = date(2018, 8, 11), date(2024, 8, 11)
# Each day of 2024 with the share of it that is cloud.
DAYS = {(3, 4): 0.3, (3, 20): 0.2, (4, 21): 0.35, (5, 7): 0.45, (5, 23): 0.2, (6, 24): 0.12, (7, 10): 0.4}
DAYS |= {(8, 11): 0.0, (9, 12): 0.3, (10, 14): 0.35}
# How green each class is, from 0 to 1, in the months from March to October.
GREENNESS = {
    WHEAT: [0.45, 0.7, 0.95, 0.8, 0.35, 0.1, 0.1, 0.2],
    MAIZE: [0.05, 0.05, 0.3, 0.75, 0.95, 0.95, 0.65, 0.2],
    FOREST: [0.55, 0.7, 0.95, 1, 1, 1, 0.95, 0.75],
}
SCALE, OFFSET = 2.75e-5, -0.2
QA_CLEAR, QA_CLOUD, QA_SHADOW = 21824, 22280, 23888


def six_years_on(random: np.random.Generator, classes: Classes) -> Classes:
    """Some forest has been cleared, and the town has grown."""
    y, x = np.indices(classes.shape)
    later = classes.copy()
    later[(classes == FOREST) & (clouds(random, 7) > 0.8)] = MAIZE
    later[np.isin(classes, (WHEAT, MAIZE)) & (np.hypot(x - 190, y - 105) + 4 * clouds(random, 4) < 24)] = TOWN
    return later


def reflectance(random: np.random.Generator, classes: Classes, vigour: Image, month: int) -> Image:
    """In the units of `CLASSES`, of which 400 are a reflectance of 1."""
    typical = np.array([[0] * len(BANDS)] + [values for _, _, values in CLASSES.values()], float)
    green, leaves = vigour.copy(), typical[np.where(classes == FOREST, FOREST, CROP)]
    for land_class, course in GREENNESS.items():
        green[classes == land_class] += course[month - 3]
    ground = typical[np.where(np.isin(classes, list(GREENNESS)), BARE, classes)]
    values = (ground + green.clip(0, 1.1)[..., None] * (leaves - ground)) * (1 + 0.06 * clouds(random, 5))[..., None]
    return np.stack([blur(band, 0.6) + random.normal(0, 3, band.shape) for band in np.moveaxis(values, -1, 0)])


def geotiff(values: NDArray[np.uint16]) -> bytes:
    with tempfile.NamedTemporaryFile() as file:
        options = ["COMPRESS=DEFLATE", "ZLEVEL=9"]
        raster = gdal.GetDriverByName("GTiff").Create(file.name, WIDTH, HEIGHT, 1, gdal.GDT_UInt16, options)
        raster.SetGeoTransform([WEST, PIXEL, 0, NORTH, 0, -PIXEL])
        raster.SetProjection("EPSG:32633")
        raster.WriteArray(values)
        del raster
        return Path(file.name).read_bytes()


def product_path(day: date) -> Path:
    return FOLDER / f"LC08_L2SP_SIMULATED_{day:%Y%m%d}.tar"


def save_product(random: np.random.Generator, values: Image, day: date, cloud_share: float) -> None:
    thickness = clouds(random, 9)
    cloud = thickness > np.quantile(thickness[PART], 1 - cloud_share) if cloud_share else np.zeros_like(thickness, bool)
    shadow = np.roll(cloud, (-4, -5), (0, 1)) & ~cloud
    values = np.rint(np.where(cloud, 240, np.where(shadow, 0.4 * values, values)).clip(1) / 2) * 2
    name = product_path(day).stem
    files = {f"{name}_SR_{band}.TIF": (own / 400 - OFFSET) / SCALE for band, own in zip(BANDS, values, strict=True)}
    files[f"{name}_QA_PIXEL.TIF"] = np.select([cloud, shadow], [QA_CLOUD, QA_SHADOW], QA_CLEAR)
    contents = {file: geotiff(np.rint(own[PART]).astype(np.uint16)) for file, own in files.items()}
    terms = {"MULT": SCALE, "ADD": OFFSET}
    listed = {f"FILE_NAME_BAND_{band[1]}": f"{name}_SR_{band}.TIF" for band in BANDS}
    metadata = {
        "PRODUCT_CONTENTS": {"ORIGIN": "Simulated; not an observation", "LANDSAT_PRODUCT_ID": name, **listed},
        "IMAGE_ATTRIBUTES": {"SPACECRAFT_ID": "LANDSAT_8", "DATE_ACQUIRED": str(day)},
        "LEVEL2_SURFACE_REFLECTANCE_PARAMETERS": {
            f"REFLECTANCE_{term}_BAND_{band[1]}": value for term, value in terms.items() for band in BANDS
        },
    }
    contents[f"{name}_MTL.json"] = json.dumps({"LANDSAT_METADATA_FILE": metadata}, indent=1).encode()
    with tarfile.open(product_path(day), "w") as archive:
        for file, data in contents.items():
            entry = tarfile.TarInfo(file)
            entry.size = len(data)
            archive.addfile(entry, io.BytesIO(data))


def save_boxes(name: str, field: str, boxes: list[tuple[str, int, int, int, int]]) -> None:
    """Each box is its value, and its column, row, width and height in pixels."""
    lines = []
    for value, col, row, width, height in boxes:
        corners = [(col, row), (col, row + height), (col + width, row + height), (col + width, row), (col, row)]
        shape = {"type": "Polygon", "coordinates": [[[WEST + x * PIXEL, NORTH - y * PIXEL] for x, y in corners]]}
        lines.append(json.dumps({"type": "Feature", "properties": {field: value}, "geometry": shape}))
    head = '{"type": "FeatureCollection", "crs": {"type": "name", "properties": {"name": "EPSG:32633"}}, "features": ['
    (FOLDER / name).write_text("\n".join([head, ",\n".join(lines), "]}\n"]))


def save_labels(random: np.random.Generator, classes: Classes) -> None:
    """Eight pure squares of each class to train on, and random points outside them to test on."""
    boxes, free = [], np.ones(classes.shape, bool)
    for land_class, name in NAMES.items():
        squares = [
            (col, row)
            for row in range(0, HEIGHT - 5, 5)
            for col in range(0, WIDTH - 5, 5)
            if (classes[row : row + 5, col : col + 5] == land_class).all()
        ]
        for col, row in random.choice(squares, 8, replace=False).tolist():
            boxes.append((name, col, row, 5, 5))
            free[row : row + 5, col : col + 5] = False
    save_boxes("training.geojson", "class", boxes)
    save_boxes("districts.geojson", "name", [("West", 0, 0, 80, HEIGHT), ("East", 80, 0, 80, HEIGHT)])
    places = random.choice(np.argwhere(free), 400, replace=False)
    rows = [
        f"{WEST + (x + 0.5) * PIXEL:.0f},{NORTH - (y + 0.5) * PIXEL:.0f},{NAMES[classes[y, x]]}\n" for y, x in places
    ]
    (FOLDER / "reference.csv").write_text("x,y,class\n" + "".join(rows))
    (FOLDER / "groups.csv").write_text("from,to\nwheat,cropland\nmaize,cropland\n")


def save_change_sample(before: Classes, after: Classes) -> None:
    """The sample of docs/walks/change.md, with the truth at each point."""
    with tempfile.TemporaryDirectory() as work:
        labels = ["--labels", FOLDER / "training.geojson", "--reclass", FOLDER / "groups.csv"]
        calls: list[list[object]] = [
            ["train", product_path(AFTER), *labels, "-o", "m.model"],
            ["classify", product_path(BEFORE), "--model", "m.model", "--majority", 3, "-o", "before.tif"],
            ["classify", product_path(AFTER), "--model", "m.model", "--majority", 3, "-o", "after.tif"],
            ["change", "before.tif", "after.tif", "-o", "change.tif"],
            [
                "sample",
                "change.tif",
                "--per-class",
                "30,cropland unchanged=250,town unchanged=120,forest unchanged=80",
                "-o",
                "p.csv",
            ],
        ]
        for words in calls:
            subprocess.run(["landsift", *map(str, words), "-q"], cwd=work, check=True)
        points = list(csv.DictReader(Path(work, "p.csv").read_text().splitlines()))
    for point in points:
        place = int((NORTH - float(point["Y"])) // PIXEL), int((float(point["X"]) - WEST) // PIXEL)
        old, new = GROUPS[before[place]], GROUPS[after[place]]
        point["reference"] = f"{old} unchanged" if old == new else f"{old} to {new}"
    with open(FOLDER / "change-points.csv", "w", newline="") as file:
        writer = csv.DictWriter(file, points[0], lineterminator="\n")
        writer.writeheader()
        writer.writerows(points)
    cleared = np.count_nonzero((before == FOREST) & (after != FOREST)) * PIXEL**2 / 10_000
    print(f"{cleared:.1f} ha of forest became cropland.")


def main() -> None:
    gdal.UseExceptions()
    FOLDER.mkdir(exist_ok=True)
    before, vigour = landscape(np.random.default_rng(2))
    random = np.random.default_rng(3)
    after = six_years_on(random, before)
    save_product(random, reflectance(random, before, vigour, BEFORE.month), BEFORE, 0)
    for (month, day), cloud_share in DAYS.items():
        save_product(random, reflectance(random, after, vigour, month), date(2024, month, day), cloud_share)
    save_labels(random, after[PART])
    save_change_sample(before[PART], after[PART])


if __name__ == "__main__":
    main()

#!/usr/bin/env python3
"""Makes the simulated sample scene: fields, forest, a river and a town, in six Landsat-like bands.

Nothing in it was observed. It needs NumPy and GDAL's Python bindings.
"""

from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from osgeo import gdal, osr

Image = NDArray[np.float64]

HEIGHT, WIDTH = 240, 320
BANDS = ["B2", "B3", "B4", "B5", "B6", "B7"]
WATER, FOREST, CROP, BARE, TOWN = 1, 2, 3, 4, 5
CLASSES = {  # name, colour, and typical values in each band
    WATER: ("water", "#3b75c4", [30, 30, 22, 14, 8, 6]),
    FOREST: ("forest", "#1b7837", [18, 28, 18, 118, 56, 26]),
    CROP: ("crop", "#b5d96b", [24, 40, 28, 142, 76, 38]),
    BARE: ("bare field", "#d9b46b", [46, 60, 74, 102, 132, 108]),
    TOWN: ("town", "#d1495b", [60, 66, 72, 92, 106, 94]),
}


def blur(image: Image, radius: float) -> Image:
    rows, cols = np.fft.fftfreq(HEIGHT, 1)[:, None], np.fft.fftfreq(WIDTH, 1)[None, :]
    blurred: Image = np.fft.ifft2(np.fft.fft2(image) * np.exp(-2 * (np.pi * radius) ** 2 * (rows**2 + cols**2))).real
    return blurred


def clouds(random: np.random.Generator, radius: float) -> Image:
    """Smooth noise with a standard deviation of 1."""
    noise = blur(random.normal(size=(HEIGHT, WIDTH)), radius)
    return noise / float(noise.std())


def landscape(random: np.random.Generator) -> tuple[NDArray[np.uint8], Image]:
    """Each pixel's class, and how far it leans towards green vegetation."""
    y, x = np.mgrid[:HEIGHT, :WIDTH]
    strip = (0.96 * x + 0.28 * y) // 22
    parcel = (strip * 40 + (0.96 * y - 0.28 * x + 120 + strip * 11 % 17) // 15).astype(int)
    classes = np.where(random.random(1000)[parcel] < 0.6, CROP, BARE).astype(np.uint8)
    greenness: Image = random.normal(0, 0.11, 1000)[parcel]
    woods = clouds(random, 14) + 0.25 * clouds(random, 3) > 0.5
    town = np.hypot(x - 160, 1.3 * (y - 85)) + 7 * clouds(random, 5) < 48
    classes[woods] = FOREST
    classes[town] = TOWN
    greenness[woods] = 0.12 * clouds(random, 2)[woods]
    greenness[town] = 0.3 * np.abs(clouds(random, 0.8))[town]
    classes[np.abs(y - 150 - 26 * np.sin(x / 37) - 9 * np.sin(x / 13 + 1)) < 5] = WATER
    greenness[classes == WATER] = 0
    return classes, greenness


def spectra(random: np.random.Generator, classes: NDArray[np.uint8], greenness: Image) -> NDArray[np.uint8]:
    typical = np.array([[0] * len(BANDS)] + [values for _, _, values in CLASSES.values()], float)
    towards = np.where((classes == CROP)[..., None], typical[FOREST] - typical[BARE], typical[CROP] - typical[classes])
    values = (typical[classes] + greenness[..., None] * towards) * (1 + 0.05 * clouds(random, 6))[..., None]
    bands = [blur(band, 0.7) + random.normal(0, 2, band.shape) for band in np.moveaxis(values, -1, 0)]
    result: NDArray[np.uint8] = np.clip(np.rint(np.stack(bands)), 1, 255).astype(np.uint8)
    return result


def save(name: str, bands: NDArray[np.uint8], names: list[str]) -> None:
    path = str(Path(__file__).parent / name)
    raster = gdal.GetDriverByName("GTiff").Create(path, WIDTH, HEIGHT, len(bands), options=["COMPRESS=DEFLATE"])
    raster.SetGeoTransform([500000, 30, 0, 5600000, 0, -30])
    crs = osr.SpatialReference()
    crs.ImportFromEPSG(32633)
    raster.SetSpatialRef(crs)
    raster.SetMetadataItem("TIFFTAG_IMAGEDESCRIPTION", "Simulated; not an observation of any place")
    for number, (values, description) in enumerate(zip(bands, names, strict=True), 1):
        band = raster.GetRasterBand(number)
        band.SetNoDataValue(0)
        band.SetDescription(description)
        band.WriteArray(values)


def main() -> None:
    gdal.UseExceptions()
    random = np.random.default_rng(2)
    classes, greenness = landscape(random)
    west = np.arange(WIDTH) < WIDTH // 2
    save("scene.tif", spectra(random, classes, greenness), BANDS)
    save("training.tif", (classes * west)[None], ["class"])
    save("reference.tif", (classes * ~west)[None], ["class"])
    rows = [f"{class_id},{name},{colour}\n" for class_id, (name, colour, _) in CLASSES.items()]
    (Path(__file__).parent / "legend.csv").write_text("id,name,color\n" + "".join(rows))


if __name__ == "__main__":
    main()

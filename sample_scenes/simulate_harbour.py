#!/usr/bin/env python3
"""Draws harbour.png: simulated boats at known places and headings, on rippled water with a few rocks."""

from pathlib import Path

import numpy as np
from osgeo import gdal

WIDTH, HEIGHT = 320, 200

# Column, row, and degrees counter-clockwise from pointing up.
BOATS = [(60, 50, 0), (130, 40, 70), (250, 60, 200), (40, 150, 310), (160, 120, 120), (220, 160, 30), (290, 140, 270)]
ROCKS = [(100, 100, 8), (200, 40, 6), (110, 170, 10)]


def main() -> None:
    random = np.random.default_rng(0)
    rows, cols = np.mgrid[:HEIGHT, :WIDTH]
    image = 60 + 6 * np.sin(cols / 5 + 2 * np.sin(rows / 9))
    for col, row, radius in ROCKS:
        image += 130 * np.clip(radius - np.hypot(cols - col, rows - row), 0, 1)
    for col, row, degrees in BOATS:
        turned = (cols - col + 1j * (row - rows)) * np.exp(-1j * np.radians(degrees))
        abeam, ahead = np.abs(turned.real), turned.imag
        hull = np.clip(np.minimum(np.minimum(5.5, (14 - ahead) / 2) - abeam, ahead + 12), 0, 1)
        cabin = np.clip(np.minimum(3 - abeam, 4 - np.abs(ahead + 4)), 0, 1)
        image += hull * (220 - image) - 110 * cabin
    pixels = np.clip(image + random.normal(0, 4, image.shape), 0, 255).astype(np.uint8)
    raster = gdal.GetDriverByName("MEM").Create("", WIDTH, HEIGHT)
    raster.GetRasterBand(1).WriteArray(pixels)
    gdal.GetDriverByName("PNG").CreateCopy(str(Path(__file__).with_name("harbour.png")), raster)


if __name__ == "__main__":
    main()

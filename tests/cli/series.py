"""Small series of cloudy acquisitions, and their composites in plain NumPy."""

import datetime
import warnings

import numpy as np
from support import about, make_scene, write

BANDS = ["red", "nir", "swir16"]
STATISTICS = {
    "median": np.nanmedian,
    "mean": np.nanmean,
    "min": np.nanmin,
    "max": np.nanmax,
    "stddev": np.nanstd,
    "p10": lambda values, axis: np.nanpercentile(values, 10, axis),
    "p97.5": lambda values, axis: np.nanpercentile(values, 97.5, axis),
    "first": lambda values, axis: np.take_along_axis(values, np.isfinite(values).argmax(axis)[None], axis)[0],
    "last": lambda values, axis: STATISTICS["first"](values[::-1], axis),
    "count": lambda values, axis: np.isfinite(values).sum(axis) * 1.0,
}


class Series:
    """Writes an acquisition for each of `days`, with 0 for cloud. Each class has its own course through the year, and
    the top left pixel is never clear."""

    def __init__(self, days, year=2021, seed=0, cloud=0.4, size=(30, 40)):
        random = np.random.default_rng(seed)
        self.classes = make_scene(1, *size)[1]
        self.dates = [datetime.date(year, 1, 1) + datetime.timedelta(day) for day in days]
        self.files, self.values = [], []
        for date in self.dates:
            season = np.sin(date.month / 2 + np.add.outer(np.arange(len(BANDS)), 2.0 * self.classes))
            stored = (2000 + 800 * season + random.integers(0, 900, season.shape)).astype(np.uint16)
            stored[:, random.random(size) < cloud] = stored[:, 0, 0] = 0
            self.files.append(write(f"{year}/s_{date:%Y%m%d}.tif", stored, nodata=0, names=BANDS))
            self.values.append(np.where(stored > 0, stored, np.nan))
        self.values = np.array(self.values)
        self.months = [date.month - self.dates[0].month for date in self.dates]
        write("labels.tif", self.classes * (np.arange(size[1]) < size[1] // 2), nodata=0)


def composite(values, periods, statistics=("median",), fill=True, count=None):
    """`values` is (acquisition, band, row, column), with NaN where it is not clear."""
    count = count or max(periods) + 1
    nothing = np.full((1, *values.shape[1:]), np.nan)
    parts = [np.concatenate([values[np.array(periods) == period], nothing]) for period in range(count)]
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", RuntimeWarning)
        result = np.array([[STATISTICS[name](part, axis=0) for name in statistics] for part in parts])
    for course in result.reshape(count, -1).T if fill else ():
        if len(known := np.flatnonzero(np.isfinite(course))):
            course[:] = np.interp(np.arange(count), known, course[known])
    result[..., np.isnan(values[:, 0]).all(0)] = np.nan
    return result.reshape(-1, *values.shape[2:])


def assert_close(actual, expected):
    np.testing.assert_allclose(actual.reshape(expected.shape), expected, rtol=2e-6, atol=1e-6)


def band_names(path):
    return [band["description"] for band in about(path)["bands"]]

"""Several seasons of one place, whose fields change their crops."""

import numpy as np
from support import box, write

FIELD = 5  # pixels a side
MONTHS = [10, 1, 4]  # of a season that starts in September
COURSES = np.array([[1000, 3000, 1500], [3000, 1000, 2500], [2000, 2200, 3500]])
NAMES = ["maize", "rape", "wheat"]


class Years:
    """Writes three acquisitions for each year of `crops`, which has each field's crop as (row, column) from 0."""

    def __init__(self, crops, noise=100, seed=0):
        random = np.random.default_rng(seed)
        self.crops, self.files, self.values, self.truth = crops, [], {}, {}
        for year, fields in crops.items():
            self.truth[year] = fields.repeat(FIELD, 0).repeat(FIELD, 1) + 1
            course = np.moveaxis(COURSES[self.truth[year] - 1], -1, 0)
            self.values[year] = np.clip(course + random.normal(0, noise, course.shape), 1, None).astype(np.uint16)
            for month, values in zip(MONTHS, self.values[year], strict=True):
                self.files.append(write(f"dates/s_{year + (month < 9)}{month:02}15.tif", values, nodata=0))

    @classmethod
    def rotating(cls, years, **options):
        random = np.random.default_rng(1)
        return cls({year: random.integers(0, 3, (6, 8)) for year in years}, **options)

    def labels(self, year, columns=(0, 1, 2, 3)):
        """Each field of those columns, with its crop and the first and the last day of the season."""
        return [
            (box(col * FIELD, row * FIELD, FIELD, FIELD), NAMES[crop], f"{year}-09-01", f"{year + 1}-08-31")
            for (row, col), crop in np.ndenumerate(self.crops[year])
            if col in columns
        ]

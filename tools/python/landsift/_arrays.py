"""From users' arrays and data frames to views of their bands, which the extension module reads in place."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]

# Is given the names of an array's bands, and returns the places of those that are wanted.
Chooser = Callable[[list[str]], Iterable[int]]


@dataclass
class Pixels:
    """An image's bands or, as an image of one row, a table's columns."""

    name: str
    bands: list[Array]
    mask: Array | None = None
    nodata: float | None = None
    is_table: bool = False
    band_names: list[str] = field(default_factory=list)


def is_lazy(cube: Any) -> bool:
    """Whether it is an array of Dask."""
    return hasattr(cube, "map_blocks") and not hasattr(cube, "dims")


def is_plain(dtype: np.dtype[Any]) -> bool:
    """Whether the extension module reads and writes numbers of this type."""
    return dtype.isnative and dtype.char in "bBhHiIlqfd"


def numbers(values: Any, name: str) -> Array:
    """`values` themselves if they are of a type that the extension module reads, and otherwise a copy in floats."""
    array = np.asarray(values)
    if array.dtype.kind == "c":
        raise ValueError(f"Complex data not supported: {name} is of type {array.dtype}")
    if array.dtype.kind not in "biufO":
        raise TypeError(f"{name} must hold numbers, and is of type {array.dtype}")
    if is_plain(array.dtype) or array.dtype == bool:
        return array
    try:
        return array.astype(np.float64)
    except (TypeError, ValueError) as error:
        raise TypeError(f"{name} must hold numbers: {error}") from None


def hidden_pixels(bands: Iterable[Array]) -> Array | None:
    """Where any band is masked, if they are NumPy's masked arrays."""
    hidden = None
    for band in bands:
        if isinstance(band, np.ma.MaskedArray) and band.mask is not np.ma.nomask:
            hidden = band.mask if hidden is None else hidden | band.mask
    return hidden


def to_pixels(name: str, bands: list[Any], **more: Any) -> Pixels:
    return Pixels(name, [numbers(band, name) for band in bands], hidden_pixels(bands), **more)


def as_names(labels: Iterable[object]) -> list[str]:
    """Columns that are merely numbered have no names."""
    labels = list(labels)
    return [str(label) for label in labels] if all(isinstance(label, str) for label in labels) else [""] * len(labels)


def labels_of_columns(values: Any) -> list[object]:
    """Of a DataArray of (sample, band) whose bands have a coordinate; else none."""
    has_labels = hasattr(values, "dims") and values.dims[1] in values.coords
    return list(values[values.dims[1]].values.tolist()) if has_labels else []


def every_band(names: list[str]) -> range:
    return range(len(names))


def to_table(values: Any, name: str = "X", choose: Chooser = every_band) -> Pixels:
    """`values` has a row for each sample or pixel. Of a data frame, only the chosen columns need be numbers."""
    if hasattr(values, "toarray"):
        raise TypeError(f"{name} is sparse, and must be dense; use {name}.toarray()")
    is_frame = hasattr(values, "columns") and hasattr(values, "dtypes")
    table = values if is_frame else np.asanyarray(values)
    shape = tuple(table.shape)
    if len(shape) != 2:
        hint = "predict_image takes (band, y, x)" if len(shape) == 3 else "Reshape your data, as with reshape(1, -1)"
        raise ValueError(f"{name} must be 2-D, (pixels, bands), and has the shape {shape}. {hint}")
    if shape[1] == 0:
        raise ValueError(f"{name} has 0 feature(s) (shape={shape}) while a minimum of 1 is required.")
    if not is_frame:
        columns = table.T if isinstance(table, np.ma.MaskedArray) else numbers(table, name).T
        names = as_names(labels_of_columns(values) or range(shape[1]))
        chosen = list(choose(names))
        band_names = [names[place] for place in chosen]
        return to_pixels(name, [columns[place][None] for place in chosen], is_table=True, band_names=band_names)

    labels = list(table.columns)
    if len(set(labels)) < len(labels):
        raise ValueError(f"{name} has several columns named {max(labels, key=labels.count)!r}")
    names = as_names(labels)
    chosen = list(choose(names))
    bands = [numbers(table[labels[place]], f"the column {labels[place]!r} of {name}")[None] for place in chosen]
    return Pixels(name, bands, is_table=True, band_names=[names[place] for place in chosen])

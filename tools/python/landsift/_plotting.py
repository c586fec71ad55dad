"""`plot`: a quick look at a map or a cube, with Matplotlib."""

from __future__ import annotations

import math
import re
from typing import Any

import numpy as np

from ._arguments import is_raster
from ._arrays import Array
from ._layout import band_names, declared_nodata, layout_of, transform_of

LONGEST_SIDE = 1500
COLOURS = ("red", "green", "blue")


def numbered(attributes: dict[str, Any], prefix: str) -> dict[int, str]:
    found = {key: re.fullmatch(rf"{prefix}_(-?\d+)", str(key)) for key in attributes}
    return {int(match[1]): str(attributes[key]) for key, match in found.items() if match}


def draw_classes(axes: Any, values: Array, attributes: dict[str, Any], place: dict[str, Any]) -> None:
    from matplotlib.colors import to_rgba
    from matplotlib.patches import Patch

    names, colours = numbered(attributes, "CLASS"), numbered(attributes, "COLOR")
    picture, entries = np.zeros((*values.shape, 4), np.float32), []
    for order, value in enumerate(sorted({*names, *map(int, np.unique(values[np.isfinite(values)]))})):
        picture[values == value] = colour = to_rgba(colours.get(value, f"C{order}"))
        entries.append(Patch(color=colour, label=names.get(value, str(value)).replace("$", r"\$")))
    axes.imshow(picture, interpolation="nearest", **place)
    axes.legend(handles=entries, loc="upper left", bbox_to_anchor=(1.01, 1), frameon=False)


def stretched(values: Array) -> Array:
    low, high = np.nanpercentile(values, [2, 98]).tolist() if np.isfinite(values).any() else (0, 1)
    shares: Array = np.clip((values - low) / (high - low or 1), 0, 1)
    return shares


def colour_bands(cube: Any, band: str) -> list[int]:
    """Red, green and blue of the middle period, if the names tell them. Else it is the first three, or the first."""
    names = [str(name) for name in cube.coords["common_name"].values] if "common_name" in cube.coords else []
    names = names or band_names(cube, band) or []
    found = [[place for place, name in enumerate(names) if colour in name.lower().split()] for colour in COLOURS]
    if all(found):
        return [places[len(places) // 2] for places in found]
    return [2, 1, 0] if cube.sizes[band] > 3 else [0, 1, 2] if cube.sizes[band] == 3 else [0]


def plot(image: Any, ax: Any = None) -> Any:
    """Draws a DataArray on Matplotlib's axes, and returns them: a map with its legend, estimates or probabilities in
    a ramp, or a cube in true colour. A large one is thinned. `draw` makes a figure for print."""
    from matplotlib import pyplot

    if not is_raster(image) or hasattr(image, "data_vars"):
        raise TypeError(f"plot takes a DataArray, not {type(image).__name__}")
    layout = layout_of(image)
    others = [dim for dim in image.dims if dim not in (layout.y, layout.x) and image.sizes[dim] > 1]
    if set(others) - {"band"}:
        raise ValueError(f"choose one {others[0]} to plot, as with .isel({{{others[0]!r}: 0}})")
    height, width = image.sizes[layout.y], image.sizes[layout.x]
    step = math.ceil(max(height, width) / LONGEST_SIDE)
    shown = image.isel(band=colour_bands(image, "band")) if others else image
    shown = shown.isel({layout.y: slice(None, None, step), layout.x: slice(None, None, step)})
    values = np.array(shown.transpose(..., layout.y, layout.x).values, np.float64, ndmin=3)
    values = values.reshape(-1, *values.shape[-2:])
    values[values == declared_nodata(image)] = np.nan

    axes = ax or pyplot.subplots(layout="compressed")[1]
    place = {}
    if (transform := transform_of(image, layout)) and transform[2] == transform[4] == 0:
        left, top = transform[0], transform[3]
        place["extent"] = left, left + width * transform[1], top + height * transform[5], top
    if len(values) == 3:
        channels = [*np.nan_to_num([stretched(band) for band in values]), np.isfinite(values).all(0)]
        axes.imshow(np.dstack(channels), **place)
    elif numbered(image.attrs, "CLASS") or numbered(image.attrs, "COLOR"):
        draw_classes(axes, values[0], image.attrs, place)
    else:
        axes.figure.colorbar(axes.imshow(values[0], **place), ax=axes, label=image.name)
    if place:
        axes.set_ylim(sorted(place["extent"][2:]))  # north is up
        axes.ticklabel_format(useOffset=False, style="plain")
        axes.locator_params(nbins=4)
    return axes

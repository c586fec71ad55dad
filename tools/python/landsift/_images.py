"""Maps of (band, y, x) cubes: NumPy, Dask, and either within xarray. Dask and xarray are used only if the cube is."""

from __future__ import annotations

import itertools
from dataclasses import replace
from typing import Any

import numpy as np

from . import _core
from ._arrays import Array, as_names, is_lazy, numbers, to_pixels
from ._fitted import Fitted, MapOptions
from ._layout import band_names, declared_nodata, layout_of

POOLED_PIXELS = 8  # the side of the squares that the deepest U-Net pools
NAME = "the image"
GEOREFERENCE = ("crs", "transform", "grid_mapping")


def map_bands(bands: Any, fitted: Fitted, nodata: float | None, options: MapOptions) -> Array:
    """`bands` are the model's. The result is (output, y, x)."""
    planes = np.empty((fitted.output_count(options.output), *bands[0].shape), fitted.output_type(options.output))
    fitted.map(to_pixels(NAME, list(bands), nodata=nodata), options.output, list(planes), options)
    return planes


def map_chunk(
    chunk: Array,
    fitted: Fitted,
    nodata: float | None,
    options: MapOptions,
    middle: tuple[int, ...],
    block_id: Any = None,
) -> Array:
    """One chunk stands for the image in the check of its range, or a fault would be reported for each."""
    return map_bands(chunk, fitted, nodata, replace(options, checks_range=block_id == middle))


def aligned_chunks(sizes: tuple[int, ...], least: int) -> tuple[int, ...]:
    """Much the same sizes, of at least so many pixels, which all start where a U-Net's poolings do."""
    starts, length = [0], sum(sizes)
    for end in itertools.accumulate(sizes):
        start = end - end % POOLED_PIXELS
        if start - starts[-1] >= least and length - start >= least:
            starts.append(start)
    return tuple(np.diff([*starts, length]).tolist())


def map_lazily(cube: Any, fitted: Fitted, nodata: float | None, options: MapOptions) -> Any:
    import dask
    from dask.array import overlap

    halo = fitted.about["halo"] + options.majority // 2
    halo += -halo % POOLED_PIXELS
    depth = {0: 0, 1: min(halo, cube.shape[1]), 2: min(halo, cube.shape[2])}
    chunks = cube.rechunk({0: -1})
    if halo:
        chunks = chunks.rechunk({axis: aligned_chunks(chunks.chunks[axis], halo) for axis in (1, 2)})
        chunks = overlap.overlap(chunks, depth, boundary="none")
    planes = chunks.map_blocks(
        map_chunk,
        dask.delayed(fitted),  # a key of its own, so that a worker gets it, and indexes its samples, once
        nodata,
        replace(options, all_pixels=cube.shape[1] * cube.shape[2]),
        tuple(count // 2 for count in chunks.numblocks),
        chunks=((fitted.output_count(options.output),), *chunks.chunks[1:]),
        meta=np.empty((0, 0, 0), fitted.output_type(options.output)),
    )
    return overlap.trim_internal(planes, depth, boundary="none") if halo else planes


def map_array(cube: Any, names: list[str] | None, fitted: Fitted, nodata: float | None, options: MapOptions) -> Any:
    cube = cube if is_lazy(cube) else np.asanyarray(cube)
    if cube.ndim != 3:
        raise ValueError(f"{NAME} must be 3-D, (band, y, x), and has the shape {cube.shape}")
    try:
        places = fitted.model.choose_bands(names or [""] * len(cube), NAME)
    except ValueError as error:
        raise ValueError(str(error) if names else f"{error}; its shape is {cube.shape}, as (band, y, x)") from None
    if not is_lazy(cube):
        return map_bands([cube[place] for place in places], fitted, nodata, replace(options, checks_range=True))
    # What would be refused in each chunk is refused now.
    map_bands(numbers(np.empty((len(places), 0, 0), cube.dtype), NAME), fitted, nodata, options)
    return map_lazily(cube if places == list(range(len(cube))) else cube[places], fitted, nodata, options)


def declared_units(variable: Any) -> tuple[float, float] | None:
    """Its scale and offset. rioxarray leaves them as attributes unless it applies them, and writes 1 and 0 for none."""
    attributes = variable.attrs
    if any(len(set(attributes.get(name, ()))) > 1 for name in ("scales", "offsets")):
        raise ValueError(f"the bands of {NAME} declare different units; open it with mask_and_scale=True")
    units = float(attributes.get("scale_factor", 1)), float(attributes.get("add_offset", 0))
    return None if units == (1, 0) else units


def with_declared_units(cube: Any, fitted: Fitted, options: MapOptions) -> MapOptions:
    """A model that was fitted on an array has learnt the values as they are stored, and knows no units."""
    units = declared_units(cube)
    if units is None or options.band_scale is not None or not fitted.about["has_units"]:
        return options
    offset = units[1] if options.band_offset is None else options.band_offset
    return replace(options, band_scale=units[0], band_offset=offset)


def with_nan(variable: Any) -> Any:
    """In place of its declared nodata value, when there are several such values and only one can be passed on."""
    return variable.where(variable != declared_nodata(variable))


def stack_variables(dataset: Any, fitted: Fitted) -> Any:
    """A Dataset has a variable for each band, and each may have a nodata value of its own."""
    rasters = [name for name, variable in dataset.data_vars.items() if variable.ndim >= 2]
    if len(rasters) == 1 and dataset[rasters[0]].ndim > 2:
        return dataset[rasters[0]]
    if all(names := as_names(rasters)) and all(fitted.about["bands"]):  # the other variables need not be stacked
        rasters = [rasters[place] for place in fitted.model.choose_bands(names, NAME)]
    if not rasters:
        raise ValueError(f"{NAME} has no variable of (y, x)")
    bands = dataset[rasters]
    fills = {declared_nodata(variable) for variable in bands.data_vars.values()}
    if len(fills) > 1:
        bands = bands.map(with_nan, keep_attrs=True)
    units = {declared_units(variable) for variable in bands.data_vars.values()}
    if len(units) > 1:
        raise ValueError(f"the variables of {NAME} declare different units; open it with mask_and_scale=True")
    first = dataset[rasters[0]]
    return bands.to_array("band").assign_attrs(
        {key: first.attrs[key] for key in ("scale_factor", "add_offset") if key in first.attrs},
        nodata=fills.pop() if len(fills) == 1 else None,
    )


def band_dimension(cube: Any) -> str:
    layout = layout_of(cube)
    return str(next((dim for dim in cube.dims if dim not in (layout.y, layout.x)), ""))


def map_xarray(cube: Any, fitted: Fitted, nodata: float | None, options: MapOptions) -> Any:
    if hasattr(cube, "data_vars"):
        cube = stack_variables(cube, fitted)
    if cube.ndim != 3:
        raise ValueError(f"{NAME} must be 3-D, (band, y, x), and has the dimensions {dict(cube.sizes)}")
    layout, band = layout_of(cube), band_dimension(cube)
    cube = cube.transpose(band, layout.y, layout.x)
    fills = {nodata, declared_nodata(cube)} - {None}
    values, nodata = (with_nan(cube), nodata) if len(fills) > 1 else (cube, next(iter(fills), None))
    return map_array(values.data, band_names(cube, band), fitted, nodata, with_declared_units(cube, fitted, options))


def map_image(cube: Any, fitted: Fitted, nodata: float | None, options: MapOptions) -> Any:
    """The planes of (output, y, x), in this process."""
    if hasattr(cube, "dims"):
        return map_xarray(cube, fitted, nodata, options)
    return map_array(cube, None, fitted, nodata, options)


def names_of_bands(cube: Any) -> list[str]:
    """Each is empty if they have none."""
    if hasattr(cube, "data_vars"):
        rasters = {name: variable for name, variable in cube.data_vars.items() if variable.ndim >= 2}
        return names_of_bands(*rasters.values()) if len(rasters) == 1 and len(cube.dims) > 2 else as_names(rasters)
    if np.ndim(cube) != 3:
        return []
    if not hasattr(cube, "dims"):
        return [""] * len(cube)
    return band_names(cube, band_dimension(cube)) or [""] * int(cube.sizes[band_dimension(cube)])


def needs_program(cube: Any, fitted: Fitted, has_period: bool) -> bool:
    """Whether the model's bands must first be made from the image's, or its clouds be hidden. Without a period, the
    dates of a single variable are its bands."""
    names = names_of_bands(cube)
    if hasattr(cube, "dims") and (time := layout_of(cube).time):
        has_dates_as_bands = len(cube.dims) == 3 and len(names) == cube.sizes[time]
        if has_period or not has_dates_as_bands:
            return True
    if any(_core.is_quality_layer(name) and name not in fitted.about["bands"] for name in names):
        return True
    try:
        fitted.model.choose_bands(names, NAME)
    except ValueError:
        return fitted.about["computes_bands"]
    return False


def legend_attributes(fitted: Fitted) -> dict[str, str]:
    """As the metadata of a map's file, which is what they become."""
    about = fitted.about
    attributes = {f"CLASS_{number}": name for number, name, _ in about["classes"] if name != str(number)}
    attributes |= {f"COLOR_{number}": colour for number, colour in about["colours"].items()}
    if about["unclassified"] is not None:
        attributes[f"CLASS_{about['unclassified']}"] = "Unclassified"
    if made_up := [str(number) for number, _, is_made_up in about["classes"] if is_made_up]:
        attributes["IDS_FROM_NAMES"] = ",".join(made_up)
    return attributes


def like_cube(planes: Any, cube: Any, fitted: Fitted, classes: Array | None = None) -> Any:
    """The planes with the cube's coordinates, if it has any. With `classes`, they are those classes' probabilities."""
    is_single = classes is None and len(planes) == 1
    if not hasattr(cube, "dims"):
        return planes[0] if is_single else planes
    import xarray

    layout, quantities = layout_of(cube), fitted.about["quantities"]
    first = next(own for own in cube.data_vars.values() if own.ndim >= 2) if hasattr(cube, "data_vars") else cube
    coordinates = {name: own for name, own in cube.coords.items() if set(own.dims) <= {layout.y, layout.x}}
    attributes = {key: value for key, value in (cube.attrs | first.attrs).items() if key in GEOREFERENCE}
    if classes is not None:
        name, dimension, labels, nodata = "probability", "class", list(classes), np.nan
    else:
        name, dimension, labels = "estimate" if quantities else "class", "quantity", quantities or ["class"]
        nodata = fitted.about["nodata"]
        attributes |= legend_attributes(fitted)
        if marks := fitted.about["training_marks"]:
            attributes["LANDSIFT_TRAINING_HASHES"] = marks
    attributes["_FillValue"] = planes.dtype.type(nodata)
    dimensions = dimension, layout.y, layout.x
    result = xarray.DataArray(planes, coordinates | {dimension: labels}, dimensions, name=name, attrs=attributes)
    result.encoding = {key: first.encoding[key] for key in GEOREFERENCE if key in first.encoding}
    return result.squeeze(dimension, drop=True) if is_single else result

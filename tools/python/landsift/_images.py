"""Maps of (band, y, x) cubes: NumPy, Dask, and either within xarray. Dask and xarray are used only if the cube is."""

from __future__ import annotations

import itertools
from dataclasses import replace
from typing import Any

import numpy as np

from ._arrays import Array, as_names, numbers, to_pixels
from ._fitted import Fitted, MapOptions

POOLED_PIXELS = 8  # the side of the squares that the deepest U-Net pools
NAME = "the image"
GEOREFERENCE = ("crs", "transform", "grid_mapping")


def is_lazy(cube: Any) -> bool:
    return hasattr(cube, "map_blocks") and not hasattr(cube, "dims")


def output_count(fitted: Fitted) -> int:
    return len(fitted.about["quantities"]) or 1


def map_bands(bands: Any, fitted: Fitted, nodata: float | None, options: MapOptions) -> Array:
    """`bands` are the model's. The result is (output, y, x)."""
    planes = np.empty((output_count(fitted), *bands[0].shape), fitted.about["dtype"])
    fitted.map(to_pixels(NAME, list(bands), nodata=nodata), "prediction", list(planes), options)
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
        chunks=((output_count(fitted),), *chunks.chunks[1:]),
        meta=np.empty((0, 0, 0), fitted.about["dtype"]),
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


def band_names(cube: Any) -> list[str] | None:
    """rioxarray numbers the bands from 1, and keeps the names of all the file's in `long_name`."""
    labels = cube[cube.dims[0]].values.tolist() if cube.dims[0] in cube.coords else []
    described = cube.attrs.get("long_name")
    if isinstance(described, tuple | list) and all(label in range(1, len(described) + 1) for label in labels):
        labels = [described[int(label) - 1] for label in labels]
    return names if any(names := as_names(labels)) else None


def declared_nodata(variable: Any) -> float | None:
    value = variable.attrs.get("_FillValue", variable.attrs.get("nodata"))
    return None if value is None else float(value)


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
    cube = bands.to_array("band").assign_attrs(
        {key: first.attrs[key] for key in (*GEOREFERENCE, "scale_factor", "add_offset") if key in first.attrs},
        nodata=fills.pop() if len(fills) == 1 else None,
    )
    cube.encoding = first.encoding
    return cube


def map_xarray(cube: Any, fitted: Fitted, nodata: float | None, options: MapOptions) -> Any:
    import xarray

    if hasattr(cube, "data_vars"):
        cube = stack_variables(cube, fitted)
    if cube.ndim != 3:
        raise ValueError(f"{NAME} must be 3-D, (band, y, x), and has the dimensions {dict(cube.sizes)}")
    spatial = {"y", "x", "lat", "lon", "latitude", "longitude"}
    band = "band" if "band" in cube.dims else next((name for name in cube.dims if name not in spatial), cube.dims[0])
    cube = cube.transpose(band, ...)
    fills = {nodata, declared_nodata(cube)} - {None}
    values, nodata = (with_nan(cube), nodata) if len(fills) > 1 else (cube, next(iter(fills), None))
    planes = map_array(values.data, band_names(cube), fitted, nodata, with_declared_units(cube, fitted, options))
    quantities = fitted.about["quantities"]
    coordinates = {name: values for name, values in cube.coords.items() if band not in values.dims}
    attributes = {key: cube.attrs[key] for key in GEOREFERENCE if key in cube.attrs}
    result = xarray.DataArray(
        planes,
        coordinates | {"quantity": quantities or ["class"]},
        ("quantity", *cube.dims[1:]),
        name="estimate" if quantities else "class",
        attrs=attributes | {"_FillValue": planes.dtype.type(fitted.about["nodata"])},
    )
    result.encoding = {key: cube.encoding[key] for key in GEOREFERENCE if key in cube.encoding}
    return result.squeeze("quantity", drop=True) if len(planes) == 1 else result


def map_image(cube: Any, fitted: Fitted, nodata: float | None, options: MapOptions) -> Any:
    if hasattr(cube, "dims"):
        return map_xarray(cube, fitted, nodata, options)
    planes = map_array(cube, None, fitted, nodata, options)
    return planes[0] if len(planes) == 1 else planes

"""What xarray's coordinates and attributes say of a raster."""

from __future__ import annotations

from typing import Any, NamedTuple

import numpy as np

from ._arrays import as_names

Transform = tuple[float, ...]  # in GDAL's order

X_NAMES = ("x", "lon", "longitude")
Y_NAMES = ("y", "lat", "latitude")
ROUNDING = 0.1  # of a pixel: coordinates may be 32-bit floats


class Layout(NamedTuple):
    """The names of the dimensions. Any other is that of the bands."""

    time: str | None
    y: str
    x: str


def layout_of(raster: Any) -> Layout:
    def holds_times(dim: str) -> bool:
        return dim == "time" or (dim in raster.coords and raster[dim].dtype.kind == "M")

    time = next(filter(holds_times, raster.dims), None)
    others = [dim for dim in raster.dims if dim not in (time, "band")]
    if len(others) < 2:
        raise ValueError(f"a raster needs the dimensions y and x, and this one has {dict(raster.sizes)}")
    y = next((dim for dim in others if dim in Y_NAMES), others[-2])
    return Layout(time, y, next((dim for dim in others if dim in X_NAMES), others[-1]))


def band_names(cube: Any, band: str) -> list[str] | None:
    """rioxarray numbers the bands from 1, and keeps the names of all the file's in `long_name`."""
    labels = cube[band].values.tolist() if band in cube.coords else []
    described = cube.attrs.get("long_name")
    if isinstance(described, tuple | list) and all(label in range(1, len(described) + 1) for label in labels):
        labels = [described[int(label) - 1] for label in labels]
    return names if any(names := as_names(labels)) else None


def declared_nodata(variable: Any) -> float | None:
    value = variable.attrs.get("_FillValue", variable.attrs.get("nodata"))
    return None if value is None else float(value)


def grid_mapping_of(raster: Any) -> dict[str, Any]:
    """The attributes of the variable that holds the CRS."""
    variables = raster.variables if hasattr(raster, "data_vars") else raster.coords
    return next((own.attrs for own in variables.values() if {"crs_wkt", "spatial_ref"} & own.attrs.keys()), {})


def crs_of(raster: Any, layout: Layout) -> str | None:
    mapping = grid_mapping_of(raster)
    crs = mapping.get("crs_wkt") or mapping.get("spatial_ref") or raster.attrs.get("crs")
    if crs is None and layout.x in X_NAMES[1:]:
        return "EPSG:4326"
    return crs and str(crs.to_wkt() if hasattr(crs, "to_wkt") else crs)


def declared_transform(raster: Any) -> Transform | None:
    if "transform" in raster.attrs:
        a, b, c, d, e, f = map(float, tuple(raster.attrs["transform"])[:6])
        return c, a, b, f, d, e
    text = grid_mapping_of(raster).get("GeoTransform")
    return tuple(map(float, text.split())) if text else None


def start_and_step(places: Any, name: str, declared: tuple[float, float] | None) -> tuple[float, float]:
    """A declared transform is more exact, but is not brought up to date when a raster is cut or thinned. It also tells
    whether the coordinates are of the pixels' corners, as stackstac's are, or of their centres."""
    places, steps = np.asarray(places, np.float64), np.arange(len(places))
    for shift in (0.5, 0) if declared else ():
        assert declared
        first = round((places[0] - declared[0]) / declared[1] - shift)
        if np.abs((places - declared[0]) / declared[1] - shift - first - steps).max() < ROUNDING:
            return declared[0] + first * declared[1], declared[1]
    step = (places[-1] - places[0]) / max(len(places) - 1, 1)
    if step == 0 or np.abs((places - places[0]) / step - steps).max() > ROUNDING:
        raise ValueError(f"the coordinate {name} must have two or more values, evenly spaced")
    return float(places[0] - step / 2), float(step)


def turned_transform(raster: Any, layout: Layout, declared: Transform) -> Transform:
    """The coordinates `xc` and `yc`, which are the centres of the pixels, tell how the raster was cut or thinned."""
    left, x_by_col, x_by_row, top, y_by_col, y_by_row = declared
    to_pixels = np.linalg.inv([[x_by_col, x_by_row], [y_by_col, y_by_row]])

    def cols_and_rows(edge: dict[str, int]) -> Any:
        return to_pixels @ [raster["xc"].isel(edge).values - left, raster["yc"].isel(edge).values - top]

    col, col_step = start_and_step(cols_and_rows({layout.y: 0})[0], layout.x, (0, 1))
    row, row_step = start_and_step(cols_and_rows({layout.x: 0})[1], layout.y, (0, 1))
    x_terms = left + col * x_by_col + row * x_by_row, col_step * x_by_col, row_step * x_by_row
    y_terms = top + col * y_by_col + row * y_by_row, col_step * y_by_col, row_step * y_by_row
    return *x_terms, *y_terms


def transform_of(raster: Any, layout: Layout) -> Transform | None:
    declared = declared_transform(raster)
    is_turned = declared is not None and (declared[2] != 0 or declared[4] != 0)
    has_centres = {"xc", "yc"} <= raster.coords.keys()
    if declared and is_turned and has_centres:
        return turned_transform(raster, layout, declared)
    if is_turned or layout.x not in raster.coords or layout.y not in raster.coords:
        return declared
    left, width = start_and_step(raster[layout.x], layout.x, (declared[0], declared[1]) if declared else None)
    top, height = start_and_step(raster[layout.y], layout.y, (declared[3], declared[5]) if declared else None)
    return left, width, 0, top, 0, height

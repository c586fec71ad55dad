"""What the estimators leave to the program, since it alone knows polygons, projections, clouds and calendars."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import closing, contextmanager
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

from . import _commands
from ._arguments import Arguments, is_frame, is_path
from ._arrays import Array, is_lazy
from ._errors import InputError, UsageError
from ._fitted import Fitted, Output
from ._opening import open_reader
from ._program import sharing
from ._rasters import Files, Wanted, files_of

# No filter or network looks farther round a label.
MARGIN = 128
# With any nodata value, the program does not look for an undeclared border, which unwritten chunks would seem to be.
NEVER_A_VALUE = -1e30
# With these options the program checks the values of the whole image, or samples other places than the labels'.
READING_ELSEWHERE = (
    *("period", "index", "background", "label_crs", "xy", "grid", "crs", "resolution"),
    *("mask_band", "mask_buffer", "config"),
)


@contextmanager
def handing_over() -> Iterator[Arguments]:
    """An estimator raises ValueError for what it refuses."""
    with closing(Arguments()) as arguments, sharing(arguments):
        try:
            yield arguments
        except (UsageError, InputError) as error:
            raise ValueError(str(error)) from None


def label_files(labels: Any, cube: Files) -> Files:
    """An array without coordinates lies on the cube's grid."""
    files = files_of(labels)
    stack, size = files.stacks[0], cube.stacks[0].values.shape[2:]
    if stack.values.shape[:2] != (1, 1) or (files.transform is None and stack.values.shape[2:] != size):
        raise ValueError(f"the labels must have the image's shape of (y, x), {size}, and have {np.shape(labels)}")
    if files.transform is None or cube.transform is None:
        files.transform, files.crs = cube.transform, cube.crs
    stack.values = stack.values.compute() if is_lazy(stack.values) else stack.values
    return files


def near_array(labels: Array) -> Wanted:
    def is_near(rows: slice, cols: slice) -> bool:
        around = (slice(max(part.start - MARGIN, 0), part.stop + MARGIN) for part in (rows, cols))
        return bool(np.nan_to_num(labels[tuple(around)]).any())

    return is_near


def near_features(frame: Any, cube: Files) -> Wanted | None:
    if cube.transform is None or cube.transform[2] != 0 or cube.transform[4] != 0:
        return None
    left, width, _, top, _, height = cube.transform
    bounds = (frame.to_crs(cube.crs) if frame.crs and cube.crs else frame).bounds.to_numpy()
    label_cols, label_rows = np.sort((bounds[:, ::2] - left) / width), np.sort((bounds[:, 1::2] - top) / height)

    def is_near(rows: slice, cols: slice) -> bool:
        in_rows = (label_rows[:, 0] < rows.stop + MARGIN) & (label_rows[:, 1] > rows.start - MARGIN)
        in_cols = (label_cols[:, 0] < cols.stop + MARGIN) & (label_cols[:, 1] > cols.start - MARGIN)
        return bool((in_rows & in_cols).any())

    # The program finds a label at -170° on a cube that is counted from 0 to 360.
    xs = [left, left + width * cube.stacks[0].values.shape[3], *bounds[:, ::2].ravel()]
    may_wrap = 180 < np.nanmax(np.abs(xs)) <= 720
    return None if may_wrap else is_near


def check_period(files: Files, has_period: bool) -> None:
    if files.times and len(files.times) > 1 and not has_period:
        raise ValueError(f'the image has {len(files.times)} dates; give the estimator a period, such as period="month"')
    if files.times and not has_period:
        files.times = None


def train(cube: Any, labels: Any, regresses: bool, options: dict[str, Any]) -> Fitted:
    """Of a lazy image, only the chunks near the labels are computed, unless others may be read too."""
    files = files_of(cube)
    check_period(files, options.get("period") is not None)
    wanted: Wanted | None = None
    with handing_over() as arguments:
        if is_frame(labels) and hasattr(labels, "crs"):
            if labels.crs and files.transform is None:
                raise ValueError("the labels have a CRS, and the image has no coordinates; give it as a DataArray")
            wanted = near_features(labels, files)
        elif not is_frame(labels) and not is_path(labels):
            marked = label_files(labels, files)
            is_on_grid = (marked.transform, marked.crs) == (files.transform, files.crs)
            wanted = near_array(marked.stacks[0].values[0, 0]) if is_on_grid else None
            labels = arguments.note(marked.write(arguments.place_for("labels")), "labels")
            options = {**options, "label_nodata": 0}
        reads_elsewhere = any(options.get(name) is not None for name in READING_ELSEWHERE)
        is_sparse = wanted and is_lazy(files.stacks[0].values) and not reads_elsewhere
        if is_sparse and options.get("nodata") is None:
            options = {**options, "nodata": NEVER_A_VALUE}
        scene = arguments.note(files.write(arguments.place_for("image"), wanted if is_sparse else None), "the image")
        model = arguments.place_for("fitted.model")
        if regresses:
            _commands.estimate(scene, labels=labels, save_model=model, **options)
        else:
            _commands.train(scene, labels=labels, output=model, **options)
        return Fitted.from_bytes(model.read_bytes(), "the model", str(model.parent))


def predict(cube: Any, fitted: Fitted, output: Output, options: dict[str, Any]) -> Any:
    """The planes of (output, y, x), on the image's grid. Of a lazy image without dates they are one lazy chunk."""
    files = files_of(cube)
    check_period(files, bool(fitted.about["steps"]["period"] or options.get("period")))
    work = partial(map_files, files, fitted, output, options)
    if files.times or not is_lazy(files.stacks[0].values):
        return work()
    import dask.array

    shape = fitted.output_count(output), *files.stacks[0].values.shape[2:]
    return dask.array.from_delayed(dask.delayed(work, pure=False)(), shape, fitted.output_type(output))


def map_files(files: Files, fitted: Fitted, output: Output, options: dict[str, Any]) -> Array:
    with handing_over() as arguments:
        scene = files.write(arguments.place_for("image"))
        model, result = arguments.place_for("fitted.model"), arguments.place_for("map.tif")
        model.write_bytes(fitted.to_bytes(str(model.parent)))
        grid = next(scene.glob("*.vrt")) if scene.is_dir() else scene
        options = {**options, "model": arguments.note(model, "the model"), "output": result}
        if files.transform:
            options["grid"] = grid
        if output == "probabilities":
            result = options["probabilities"] = Path(result).with_name("probabilities.tif")
        command: Any = _commands.estimate if fitted.about["quantities"] else _commands.classify
        command(arguments.note(scene, "the image"), **options)
        planes = open_reader(result, {"nodata": "none"})[:, :, :]
    if output == "probabilities" or fitted.about["quantities"]:
        return planes
    return np.nan_to_num(planes, copy=False, nan=fitted.about["nodata"]).astype(fitted.about["dtype"])

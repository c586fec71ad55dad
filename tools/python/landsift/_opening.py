"""`open`: a scene or a series as a lazy cube, whose chunks a resident process reads."""

from __future__ import annotations

import glob
import os
import threading
import uuid
import warnings
import weakref
from collections import deque
from typing import Any, ClassVar

import numpy as np

from ._arguments import Arguments, is_path, items_of
from ._arrays import Array
from ._commands import SCENE_KINDS
from ._errors import InputError, LandsiftError, LandsiftWarning, error_for
from ._program import option_name, program
from ._resident import EndedError, Message, RefusedError, Resident

MOST_PROCESSES = 8


class Reader:
    """An array of (band, y, x) for Dask. A copy of it in another process starts a resident process of its own."""

    ndim = 3
    _started: ClassVar[deque[weakref.ref[Reader]]] = deque()

    def __init__(self, options: dict[str, list[str]], arguments: Arguments) -> None:
        self.options, self.folder = options, os.getcwd()
        self._set_up(arguments)
        self.about: Message = {}
        self._start()
        self.shape = len(self.about["bands"]), self.about["height"], self.about["width"]
        self.dtype = np.dtype(self.about["type"])

    def _set_up(self, arguments: Arguments) -> None:
        self._arguments = arguments  # whose files must last as long as this does
        self._lock = threading.Lock()
        self._resident: Resident | None = None
        self._warned: set[str] = set()

    def __getstate__(self) -> dict[str, Any]:
        return {name: value for name, value in vars(self).items() if not name.startswith("_")}

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state)
        self._set_up(Arguments())

    def __getitem__(self, place: tuple[slice | int, ...]) -> Array:
        """Dask may have merged the user's own slices into those of a chunk."""
        bands, rows, cols = (np.arange(length)[part] for length, part in zip(self.shape, place, strict=True))
        if not (bands.size and rows.size and cols.size):
            return np.empty((*bands.shape, *rows.shape, *cols.shape), self.dtype)
        window = [int(cols.min()), int(rows.min()), int(np.ptp(cols)) + 1, int(np.ptp(rows)) + 1]
        values = np.empty((bands.size, window[3], window[2]), self.dtype)
        with self._lock:
            if self._resident is None or self._resident.has_ended():
                self._start()
            self._ask("read", window=window, bands=bands.ravel().tolist(), into=values)
        steps: list[Any] = [slice(None, None, part.step) if isinstance(part, slice) else 0 for part in place]
        return values[slice(None) if isinstance(place[0], slice) else 0, steps[1], steps[2]]

    def _start(self) -> None:
        self._resident = Resident(program(), "python", self.folder)
        weakref.finalize(self, self._resident.close)
        about = self._ask("open", options=self.options, is_for_values=True)
        if self.about and self.about != about:
            self._resident.close()
            raise InputError("the files of this cube have changed since it was opened; open it again", 3)
        self.about = about
        self._started.append(weakref.ref(self))
        if len(self._started) > MOST_PROCESSES and (oldest := self._started.popleft()()):
            oldest._rest()

    def _rest(self) -> None:
        """It starts another process when it is read again."""
        if self._resident and self._lock.acquire(blocking=False):
            self._resident.close()
            self._lock.release()

    def _ask(self, request: str, **details: Any) -> Message:
        assert self._resident
        try:
            reply = self._resident.ask(request, **details)
        except RefusedError as error:
            raise error_for(self._arguments.with_users_names(str(error)), error.status, None) from None
        except EndedError as error:
            raise LandsiftError(str(error)) from None
        for text in set(reply["warnings"]) - self._warned:
            self._warned.add(text)
            warnings.warn(self._arguments.with_users_names(text), LandsiftWarning, stacklevel=5)
        return reply


def expanded(item: Any) -> list[Any]:
    """As a shell would."""
    is_pattern = is_path(item) and not os.path.exists(item)
    return (is_pattern and sorted(glob.glob(os.path.expanduser(item), recursive=True))) or [item]


def open_reader(scene: Any, options: dict[str, Any]) -> Reader:
    if unknown := options.keys() - SCENE_KINDS.keys():
        raise TypeError(f"open() got an unexpected keyword argument {min(unknown)!r}")
    arguments = Arguments()
    given = {
        "scene": None if scene is None else [path for item in items_of(scene) for path in expanded(item)],
        **options,
    }
    words = {
        name: arguments.words(name, SCENE_KINDS[name], value) for name, value in given.items() if value is not None
    }
    if not words.keys().isdisjoint({"statistic", "from_", "to", "fill"}):
        words.setdefault("period", ["all"])
    return Reader({option_name(name): value for name, value in words.items()}, arguments)


def centres_of_turned_grid(about: Message) -> dict[str, Any]:
    """They are lazy, since each pixel has its own."""
    import dask.array

    left, x_by_col, x_by_row, top, y_by_col, y_by_row = about["transform"]
    rows = dask.array.arange(about["height"], chunks=about["chunk"][1])[:, None] + 0.5
    cols = dask.array.arange(about["width"], chunks=about["chunk"][0])[None, :] + 0.5
    return {
        "xc": (("y", "x"), left + x_by_col * cols + x_by_row * rows),
        "yc": (("y", "x"), top + y_by_col * cols + y_by_row * rows),
    }


def coordinates_of(about: Message) -> dict[str, Any]:
    """As rioxarray has them."""
    names = [band["name"] for band in about["bands"]]
    has_names = all(names) and len(set(names)) == len(names)
    coordinates: dict[str, Any] = {"band": names if has_names else np.arange(1, len(names) + 1)}
    if any(periods := [band["period"] for band in about["bands"]]):
        coordinates["period"] = "band", periods
    elif any(common := [band["common_name"] for band in about["bands"]]):
        coordinates["common_name"] = "band", common
    mapping = {"crs_wkt": about["crs"], "spatial_ref": about["crs"]} if about["crs"] else {}
    if about["transform"]:
        left, width, x_by_row, top, y_by_col, height = about["transform"]
        coordinates["spatial_ref"] = (), 0, mapping | {"GeoTransform": " ".join(map(repr, about["transform"]))}
        if x_by_row == y_by_col == 0:
            coordinates["y"] = top + height * (np.arange(about["height"]) + 0.5)
            coordinates["x"] = left + width * (np.arange(about["width"]) + 0.5)
        else:
            coordinates |= centres_of_turned_grid(about)
    return coordinates


def open(scene: Any = None, *, chunks: int | tuple[int, int] | None = None, **options: Any) -> Any:
    """A scene or a series as a lazy DataArray of (band, y, x), with physical values, and NaN where there is none.

    scene: Whatever `composite` takes. A path may have wildcards.
    chunks: The rows and the columns of a chunk; by default whole blocks of the files.
    options: Those of `composite` that say how to read it, such as `period`, `index`, `bands` or `crop`.
    """
    import dask.array
    import xarray

    reader = open_reader(scene, options)
    rows, cols = (chunks, chunks) if isinstance(chunks, int) else chunks or reader.about["chunk"][::-1]
    meta = np.empty((0, 0, 0), reader.dtype)
    values = dask.array.from_array(reader, (-1, rows, cols), f"landsift-{uuid.uuid4().hex}", fancy=False, meta=meta)
    cube = xarray.DataArray(values, coordinates_of(reader.about), ("band", "y", "x"), attrs={"_FillValue": np.nan})
    cube.name = None
    if "spatial_ref" in cube.coords:
        cube.encoding["grid_mapping"] = "spatial_ref"
    return cube

"""From the arguments of a function to the program's words. What is in memory is handed over as temporary files."""

from __future__ import annotations

import datetime
import json
import numbers
import os
import tempfile
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any, Protocol
from urllib.parse import urljoin, urlsplit

File = str | os.PathLike[str]


class Frame(Protocol):
    """A GeoDataFrame or a GeoSeries, or a data frame of pandas."""

    def to_csv(self, path: Any, /, *, index: bool) -> Any: ...


class Raster(Protocol):
    """A DataArray or a Dataset of xarray."""

    @property
    def coords(self) -> Any: ...


class Shape(Protocol):
    """A geometry, as shapely's, or a STAC Item."""

    @property
    def __geo_interface__(self) -> Any: ...


class Crs(Protocol):
    def to_wkt(self) -> str: ...


class Fitted(Protocol):
    """A `Classifier` or a `Regressor`."""

    def save(self, path: File) -> None: ...


TAKES = {
    "raster": "a path, a DataArray or a STAC Item",
    "raster_or_vector": "a path, a GeoDataFrame, a shape or a DataArray",
    "model": "a path, a Classifier or a Regressor",
    "file": "a path or a data frame",
    "anything": "a path, a DataArray, a data frame, a STAC Item or an estimator",
    "output": "a path",
    "crs": "a text such as 'EPSG:3035', or a CRS",
    "plain": "a text or a number",
}


def is_path(value: object) -> bool:
    return isinstance(value, str | os.PathLike)


def is_raster(value: object) -> bool:
    return type(value).__module__.startswith("xarray") and hasattr(value, "coords")


def is_frame(value: object) -> bool:
    """A Series of pandas is a list, unless it holds geometries."""
    return hasattr(type(value), "to_csv") and (hasattr(type(value), "columns") or hasattr(type(value), "to_file"))


def is_stac(value: Any) -> bool:
    return "stac_version" in value or "features" in value if isinstance(value, Mapping) else hasattr(value, "assets")


def is_shape(value: Any) -> bool:
    return "type" in value if isinstance(value, Mapping) else hasattr(value, "__geo_interface__")


def items_of(value: Any) -> list[Any]:
    is_whole = is_path(value) or is_raster(value) or is_frame(value) or isinstance(value, Mapping | bytes)
    is_image = not is_whole and getattr(value, "ndim", 1) != 1
    if is_whole or is_image or is_shape(value) or hasattr(value, "to_wkt") or not hasattr(value, "__iter__"):
        return [value]
    return list(value)


def words_of(value: object) -> list[str]:
    return [os.fspath(item) if isinstance(item, os.PathLike) else str(item) for item in items_of(value)]


def write_frame(frame: Any, stem: Path) -> Path:
    """A feature's id is its index or, if that is not of whole numbers that differ, its position."""
    if not hasattr(frame, "to_file"):
        frame.to_csv(stem.with_suffix(".csv"), index=False)
        return stem.with_suffix(".csv")
    frame = frame.to_frame("geometry") if frame.ndim == 1 else frame
    index = frame.index
    has_ids = index.dtype.kind in "iu" and index.is_unique and not (index < 0).any()
    id_name = "fid"
    while id_name in (str(column).lower() for column in frame.columns):
        id_name += "_"
    plain = frame.astype({name: object for name, kind in frame.dtypes.items() if kind.name == "category"})
    plain[id_name] = index if has_ids else range(len(frame))
    plain.to_file(stem.with_suffix(".gpkg"), driver="GPKG", index=False, FID=id_name)
    return stem.with_suffix(".gpkg")


def points_of(geometry: Any) -> Iterator[Any]:
    if isinstance(geometry, Mapping):
        yield from points_of(geometry.get("coordinates") or geometry.get("geometries") or [])
    elif geometry and isinstance(geometry[0], numbers.Real):
        yield geometry
    else:
        for part in geometry:
            yield from points_of(part)


def write_shape(shape: Any, stem: Path) -> Path:
    """A geometry has no CRS. It is in degrees if it can be, and else in the scene's CRS, as a table's shapes are."""
    document = getattr(shape, "__geo_interface__", shape)
    if all(abs(x) <= 180 and abs(y) <= 90 for x, y, *_ in points_of(document)):
        stem.with_suffix(".geojson").write_text(json.dumps(document))
        return stem.with_suffix(".geojson")
    quoted = json.dumps(document).replace('"', '""')
    stem.with_suffix(".csv").write_text(f'name,geometry\n{stem.name},"{quoted}"\n')
    return stem.with_suffix(".csv")


def with_whole_links(document: Mapping[str, Any]) -> dict[str, Any]:
    """The copy lies elsewhere than the Item did."""
    if "features" in document:
        return {**document, "features": list(map(with_whole_links, document["features"]))}
    base = next((link["href"] for link in document.get("links", []) if link["rel"] == "self"), "")

    def whole(link: str) -> str:
        joined = urljoin(base, link) if urlsplit(base).scheme else os.path.join(os.path.dirname(base), link)
        return link if urlsplit(link).scheme else joined if urlsplit(joined).scheme else os.path.abspath(joined)

    assets = {name: {**asset, "href": whole(asset["href"])} for name, asset in document.get("assets", {}).items()}
    return {**document, "assets": assets}


def write_stac(item: Any, stem: Path) -> Path:
    document = item if isinstance(item, Mapping) else item.to_dict(transform_hrefs=False)
    stem.with_suffix(".json").write_text(json.dumps(with_whole_links(document)))
    return stem.with_suffix(".json")


def write_item(item: Any, kind: str, stem: Path) -> Path | None:
    """None if an option of this kind does not take such a thing."""
    if is_raster(item) and kind in ("raster", "raster_or_vector", "anything"):
        from ._rasters import write_raster

        return write_raster(item, stem)
    if is_frame(item):
        return write_frame(item, stem) if kind in ("raster_or_vector", "file", "anything") else None
    if hasattr(item, "predict_image") and kind in ("model", "anything"):
        item.save(stem.with_suffix(".model"))
        return stem.with_suffix(".model")
    if is_stac(item) and kind in ("raster", "anything"):
        return write_stac(item, stem)
    return write_shape(item, stem) if is_shape(item) and kind == "raster_or_vector" else None


class Arguments:
    """The temporary files last until `close`, or as long as this does."""

    def __init__(self, parent: Path | None = None) -> None:
        """They lie in a folder within `parent`, or where the system keeps such files."""
        self._parent = parent
        self._folder: tempfile.TemporaryDirectory[str] | None = None
        self._names: dict[str, str] = {}  # of the arguments, by their files

    def close(self) -> None:
        if self._folder:
            self._folder.cleanup()

    def place_for(self, name: str) -> Path:
        """A path without an ending, in a folder of its own."""
        self._folder = self._folder or tempfile.TemporaryDirectory(prefix=".landsift-", dir=self._parent)
        return Path(tempfile.mkdtemp(dir=self._folder.name), name)

    def note(self, path: Path, name: str) -> str:
        self._names[str(path)] = name
        return str(path)

    def words(self, name: str, kind: str, value: object) -> list[str]:
        """`kind` is a key of `TAKES`."""
        return [self._word(name, kind, item) for item in items_of(value)]

    def _word(self, name: str, kind: str, item: Any) -> str:
        is_number = isinstance(item, numbers.Number | datetime.date) or getattr(item, "shape", None) == ()
        if is_path(item) or (is_number and kind in ("plain", "crs")):
            return words_of(item)[0]
        if kind == "crs" and hasattr(item, "to_wkt"):
            return str(item.to_wkt())
        path = None if kind in ("plain", "crs", "output") else write_item(item, kind, self.place_for(name))
        if path is None:
            raise TypeError(f"{name} takes {TAKES[kind]}, not {type(item).__name__}")
        return self.note(path, name)

    def with_users_names(self, text: str) -> str:
        """The names of the arguments in place of their temporary files."""
        for path, name in self._names.items():
            text = text.replace(path, name)
        return text

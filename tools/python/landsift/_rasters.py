"""Arrays as files for the program: their bare values, and a VRT that describes them, or one for each date."""

from __future__ import annotations

import re
import shutil
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any
from xml.etree import ElementTree

import numpy as np

from ._arrays import is_lazy
from ._errors import OutputError
from ._layout import Layout, Transform, band_names, crs_of, declared_nodata, layout_of, transform_of
from ._progress import Bars

# Is given the rows and the columns of a chunk, and says whether it will be read.
Wanted = Callable[[slice, slice], bool]

GDAL_TYPES = {
    "u1": "Byte",
    "u2": "UInt16",
    "i2": "Int16",
    "u4": "UInt32",
    "i4": "Int32",
    "f4": "Float32",
    "f8": "Float64",
}
STAND_INS = {"b1": "u1", "i1": "i2", "i8": "i4", "u8": "i4", "f2": "f4"}
CHUNKS_AT_ONCE = 8
KEPT_ATTRIBUTES = r"(CLASS|COLOR)_-?\d+|IDS_FROM_NAMES|LANDSIFT_(TRAINING_HASHES|WARNINGS|SCENE_DATE)"


@dataclass
class Stack:
    """Bands of one type."""

    values: Any  # (time, band, y, x), of NumPy or Dask
    names: list[str]
    nodata: float | None
    scales: list[float]
    offsets: list[float]

    @property
    def stored_type(self) -> str:
        own = f"{self.values.dtype.kind}{self.values.dtype.itemsize}"
        if own not in GDAL_TYPES | STAND_INS:
            raise TypeError(f"a raster must hold real numbers, and this one is of type {self.values.dtype}")
        return STAND_INS.get(own, own)


def units_of(variable: Any, each: str, for_all: str, otherwise: float, count: int) -> list[float]:
    """rioxarray lists them if they differ from band to band, for all the bands of the file."""
    listed = list(variable.attrs.get(each, ()))
    if len(set(listed)) > 1 and list(variable.coords.get("band", ())) != list(range(1, len(listed) + 1)):
        raise ValueError("the bands of this raster declare different units; open it with mask_and_scale=True")
    return listed if len(set(listed)) > 1 else [variable.attrs.get(for_all, otherwise)] * count


def stack_of(variable: Any, layout: Layout, name: str = "") -> Stack:
    band = next((dim for dim in variable.dims if dim not in layout), None)
    if variable.ndim - sum(dim in layout for dim in variable.dims) > 1:
        raise ValueError(f"a raster has the dimensions time, band, y and x at most, not {dict(variable.sizes)}")
    values = variable.transpose(*(dim for dim in (layout.time, band, layout.y, layout.x) if dim in variable.dims)).data
    values = values[..., None, :, :] if band is None else values
    values = values if layout.time in variable.dims else values[None]
    count = values.shape[1]
    own_name = name or variable.attrs.get("long_name")
    unlabelled = [own_name] if count == 1 and isinstance(own_name, str) else [""] * count
    names = (band_names(variable, band) if band else None) or unlabelled
    scales = units_of(variable, "scales", "scale_factor", 1, count)
    offsets = units_of(variable, "offsets", "add_offset", 0, count)
    return Stack(values, names, declared_nodata(variable), scales, offsets)


def as_stored(values: Any, stack: Stack) -> Any:
    is_narrowed = values.dtype.kind in "iu" and values.dtype.itemsize == 8
    if is_narrowed and values.size and (values.min() < -(2**31) or values.max() >= 2**31):
        raise ValueError("this raster has whole numbers beyond 32 bits; convert it to floats")
    return values.filled(stack.nodata) if hasattr(values, "filled") else values


def write_values(stack: Stack, path: Path, wanted: Wanted | None) -> None:
    """The chunks of a lazy array that are not wanted are not computed, and take no room."""
    values, size = stack.values, np.dtype(stack.stored_type).itemsize
    parts = [(np.s_[:, :, :, :], values)]
    if is_lazy(values):
        from dask.array.core import slices_from_chunks

        chunks = zip(slices_from_chunks(values.chunks), values.to_delayed().ravel(), strict=True)
        parts = [(place, block) for place, block in chunks if wanted is None or wanted(*place[2:])]
    file = np.memmap(path, f"<{stack.stored_type}", "w+", shape=values.shape)
    needed = sum(file[place].size for place, _ in parts) * size
    if needed > shutil.disk_usage(path).free:
        raise OutputError(
            f"the raster needs {needed / 1e9:.1f} GB in {path.parents[2]}; set TMPDIR to a larger place", 4
        )
    with Bars() as show_progress:
        for first in range(0, len(parts), CHUNKS_AT_ONCE):
            places, blocks = zip(*parts[first : first + CHUNKS_AT_ONCE], strict=True)
            for place, block in zip(places, computed(blocks) if is_lazy(values) else blocks, strict=True):
                file[place] = as_stored(block, stack)
            show_progress("computing", first / len(parts))


def computed(blocks: Any) -> Any:
    import dask

    return dask.compute(*blocks)


def add(parent: ElementTree.Element, tag: str, text: object = None, **attributes: str) -> ElementTree.Element:
    element = ElementTree.SubElement(parent, tag, attributes)
    element.text = None if text is None else str(text)
    return element


def add_bands(dataset: ElementTree.Element, stack: Stack, file_name: str, date: int) -> None:
    _, count, height, width = stack.values.shape
    size = np.dtype(stack.stored_type).itemsize
    for index, name in enumerate(stack.names):
        band = add(dataset, "VRTRasterBand", dataType=GDAL_TYPES[stack.stored_type], subClass="VRTRawRasterBand")
        add(band, "SourceFilename", file_name, relativeToVRT="1")
        add(band, "ImageOffset", (date * count + index) * height * width * size)
        add(band, "ByteOrder", "LSB")
        add(band, "Description", name)
        if stack.nodata is not None:
            add(band, "NoDataValue", stack.nodata)
        if (stack.scales[index], stack.offsets[index]) != (1, 0):
            add(band, "Scale", float(stack.scales[index]))
            add(band, "Offset", float(stack.offsets[index]))


@dataclass
class Files:
    stacks: list[Stack]
    transform: Transform | None = None
    crs: str | None = None
    times: list[str] | None = None
    attributes: dict[str, Any] | None = None

    def write(self, stem: Path, wanted: Wanted | None = None) -> Path:
        """Returns the VRT, or the folder of the dates'."""
        folder = stem if self.times else stem.parent
        folder.mkdir(exist_ok=True)
        for number, stack in enumerate(self.stacks):
            write_values(stack, folder / f".values-{number}", wanted)
        if not self.times:
            self.write_vrt(stem.with_suffix(".vrt"), 0)
            return stem.with_suffix(".vrt")
        seen: Counter[str] = Counter()
        for date, time in enumerate(self.times):
            seen[time] += 1
            self.write_vrt(folder / f"{time}{'_again' * (seen[time] - 1)}.vrt", date)
        return folder

    def write_vrt(self, path: Path, date: int) -> None:
        height, width = self.stacks[0].values.shape[2:]
        dataset = ElementTree.Element("VRTDataset", rasterXSize=str(width), rasterYSize=str(height))
        if self.transform:
            add(dataset, "GeoTransform", ", ".join(map(repr, self.transform)))
        if self.crs:
            add(dataset, "SRS", self.crs)
        metadata = add(dataset, "Metadata")
        for key, value in (self.attributes or {}).items():
            if re.fullmatch(KEPT_ATTRIBUTES, str(key)):
                add(metadata, "MDI", value, key=key)
        for number, stack in enumerate(self.stacks):
            add_bands(dataset, stack, f".values-{number}", min(date, len(stack.values) - 1))
        ElementTree.ElementTree(dataset).write(path, "utf-8")


def times_of(raster: Any, layout: Layout) -> list[str] | None:
    if layout.time is None:
        return None
    times = raster[layout.time]
    are_dates = times.dtype.kind == "M" or all(hasattr(time, "strftime") for time in times.values)
    if not are_dates or times.isnull().any():
        raise ValueError(
            f"the dimension {layout.time} of {dict(raster.sizes)} needs a coordinate with a date for each step"
        )
    return [str(text) for text in times.dt.strftime("%Y%m%dT%H%M%S").values]


def files_of(raster: Any) -> Files:
    """Of a DataArray, a Dataset with a variable for each band, or an array of (band, y, x) or (y, x)."""
    if not hasattr(raster, "coords"):
        values = raster if is_lazy(raster) else np.asanyarray(raster)
        if values.ndim not in (2, 3):
            raise ValueError(f"an image must be 3-D, (band, y, x), and this one has the shape {values.shape}")
        is_masked = isinstance(getattr(values, "_meta", values), np.ma.MaskedArray)
        values = values.astype(np.result_type(values.dtype, np.float32)) if is_masked else values
        values = values[None] if values.ndim == 3 else values[None, None]
        count = values.shape[1]
        return Files([Stack(values, [""] * count, np.nan if is_masked else None, [1] * count, [0] * count)])
    layout = layout_of(raster)
    if hasattr(raster, "data_vars"):
        variables = {name: own for name, own in raster.data_vars.items() if {layout.y, layout.x} <= set(own.dims)}
        stacks = [stack_of(variable, layout, str(name)) for name, variable in variables.items()]
    else:
        stacks = [stack_of(raster, layout)]
    return Files(stacks, transform_of(raster, layout), crs_of(raster, layout), times_of(raster, layout), raster.attrs)


def write_raster(raster: Any, stem: Path) -> Path:
    return files_of(raster).write(stem)

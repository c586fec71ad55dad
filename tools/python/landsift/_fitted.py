"""A model in memory, and the calls into the extension module that apply it."""

from __future__ import annotations

import operator
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any, Literal, NamedTuple

from . import _core
from ._arrays import Array, Pixels
from ._errors import LandsiftWarning, OutputError
from ._progress import Bars

Output = Literal["prediction", "probabilities", "neighbours"]

LARGEST_INT = 2**31 - 1


@contextmanager
def python_errors() -> Iterator[None]:
    try:
        yield
    except _core.DeviceError as error:
        raise OutputError(str(error), 4) from None


def warn(messages: list[str], stacklevel: int) -> None:
    for message in messages:
        warnings.warn(message, LandsiftWarning, stacklevel=stacklevel + 1)


def whole_number(name: str, value: Any, least: int = 1, most: int = LARGEST_INT) -> int:
    if not hasattr(value, "__index__") or isinstance(value, bool):
        raise TypeError(f"{name} takes a whole number, not {value!r}")
    if not least <= value <= most:
        raise ValueError(f"{name} takes a whole number from {least} to {most:,}, not {value}")
    return operator.index(value)


class Resources(NamedTuple):
    """What a model runs on. None of it changes a result."""

    device: str
    threads: int | None
    memory: int | None

    def engine(self) -> _core.Engine:
        with python_errors():
            return _core.Engine(*self)


@dataclass(frozen=True)
class MapOptions:
    resources: Resources
    search: str
    output: Output = "prediction"
    band_scale: float | None = None
    band_offset: float | None = None
    majority: int = 0
    all_pixels: int = 0  # of the whole image, if these are one chunk of it
    checks_range: bool = False
    allows_range: bool = False
    has_zero_fill: bool = False


class Fitted:
    """The model never changes, so several threads may use it, and so may a lazy map after its estimator is refitted."""

    def __init__(self, model: _core.Model) -> None:
        self.model = model
        self.about = model.describe()
        self._ready: tuple[Resources, _core.Mapper] | None = None

    @classmethod
    def from_bytes(cls, file: bytes, name: str = "the pickled model", folder: str = "") -> Fitted:
        """`folder` is where the file lies, from which it finds its DEM and its other rasters."""
        return cls(_core.Model(file, name, folder))

    def to_bytes(self, folder: str = "") -> bytes:
        return self.model.to_bytes(folder)

    def __reduce__(self) -> tuple[Any, ...]:
        """A pickle holds the model's file, so later versions read it too."""
        return Fitted.from_bytes, (self.to_bytes(),)

    def output_count(self, output: Output) -> int:
        """The planes of a map."""
        return len(self.about["classes"]) if output == "probabilities" else len(self.about["quantities"]) or 1

    def output_type(self, output: Output) -> str:
        return "float32" if output == "probabilities" else self.about["dtype"]

    def prepare(self, resources: Resources, engine: _core.Engine | None = None) -> _core.Mapper:
        ready = self._ready
        if ready is None or ready[0] != resources:
            ready = self._ready = resources, _core.Mapper(self.model, engine or resources.engine())
        return ready[1]

    def map(self, pixels: Pixels, output: Output, planes: list[Array], options: MapOptions) -> None:
        """Fills `planes`, which have the shape of a band."""
        with python_errors(), Bars() as show_progress:
            messages = self.prepare(options.resources).map(pixels, output, planes, options, show_progress)
        warn(messages, stacklevel=4)

"""The extension module. Its functions raise ValueError for what they refuse, and return their warnings."""

from collections.abc import Callable
from typing import Any, TypedDict

from ._arrays import Array, Pixels
from ._fitted import MapOptions, Output

OnProgress = Callable[[str, float], None]

class DeviceError(Exception): ...

class Engine:
    def __init__(self, device: str, threads: int | None, memory: int | None, /) -> None: ...

class Description(TypedDict):
    method: str
    options: dict[str, str]
    seed: int
    bands: list[str]
    has_units: bool
    classes: list[tuple[int, str, bool]]  # the id, the name, and whether the labels gave only that name
    colours: dict[int, str]
    quantities: list[str]
    steps: dict[str, Any]  # the estimator's parameters that make its features
    computes_bands: bool  # from a series, or with indices or further rasters
    training_marks: str
    halo: int  # how far its filters look
    majority: int
    dtype: str  # of its maps
    nodata: float
    unclassified: int | None

class Model:
    def __init__(self, file: bytes, name: str, folder: str, /) -> None: ...
    def to_bytes(self, folder: str, /) -> bytes: ...
    def describe(self) -> Description: ...
    def choose_bands(self, names: list[str], array_name: str, /) -> list[int]: ...

class Mapper:
    def __init__(self, model: Model, engine: Engine, /) -> None: ...
    def map(
        self, pixels: Pixels, output: Output, planes: list[Array], options: MapOptions, on_progress: OnProgress, /
    ) -> list[str]: ...

def fit_classifier(
    engine: Engine,
    table: Pixels,
    classes: Array,  # contiguous uint16: each row's index into the legend
    legend: list[tuple[int, str]],
    method: str,
    options: dict[str, str],
    seed: int,
    max_samples: int | None,
    max_per_class: int | None,
    on_progress: OnProgress,
    /,
) -> tuple[Model, bytes, list[str]]:
    """The bytes are the rows that were drawn, as intp; there are none if all were."""

def fit_regressor(
    engine: Engine,
    table: Pixels,
    values: Pixels,
    method: str,
    options: dict[str, str],
    seed: int,
    on_progress: OnProgress,
    /,
) -> tuple[Model, list[str]]: ...
def gives_probabilities(method: str, /) -> bool: ...
def is_quality_layer(name: str, /) -> bool: ...

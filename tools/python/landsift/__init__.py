"""Land-cover maps from multiband scenes. Each function runs the command of its name, and returns its JSON."""

from ._commands import (
    assess,
    batch,
    classify,
    cluster,
    composite,
    describe,
    extract,
    filter,
    info,
    join,
    match,
    sample,
    train,
    tune,
    zoom,
)
from ._program import InputError, LandsiftError, LandsiftWarning, OutputError, UsageError

__all__ = [
    "InputError",
    "LandsiftError",
    "LandsiftWarning",
    "OutputError",
    "UsageError",
    "assess",
    "batch",
    "classify",
    "cluster",
    "composite",
    "describe",
    "extract",
    "filter",
    "info",
    "join",
    "match",
    "sample",
    "train",
    "tune",
    "zoom",
]

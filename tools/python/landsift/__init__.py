"""Land-cover maps from multiband scenes.

Each function runs the command of its name on files, and returns its JSON. `Classifier`, `Regressor` and `load` work on
arrays, in this process.
"""

from importlib import import_module
from typing import TYPE_CHECKING

from . import _commands
from ._commands import *  # noqa: F403
from ._program import InputError, LandsiftError, LandsiftWarning, OutputError, UsageError

if TYPE_CHECKING:
    from ._models import Classifier, Regressor, load
else:

    def __getattr__(name: str) -> object:
        """The estimators are imported on first use, so that the `landsift` on the PATH need not wait for NumPy."""
        if name not in __all__:
            raise AttributeError(f"module 'landsift' has no attribute {name!r}")
        return getattr(import_module("._models", __name__), name)

    def __dir__() -> list[str]:
        return sorted({*globals(), *__all__})


__all__ = [
    "Classifier",
    "InputError",
    "LandsiftError",
    "LandsiftWarning",
    "OutputError",
    "Regressor",
    "UsageError",
    "load",
]
__all__ += _commands.__all__

"""Land-cover maps from multiband scenes.

Each function runs the command of its name on files, and returns its JSON. `open` gives a scene as a lazy cube.
`Classifier`, `Regressor` and `load` work on arrays and cubes, and `plot` shows them.
"""

from importlib import import_module
from typing import TYPE_CHECKING

from . import _commands
from ._commands import *  # noqa: F403
from ._errors import InputError, LandsiftError, LandsiftWarning, OutputError, UsageError

if TYPE_CHECKING:
    from ._models import Classifier, Regressor, load
    from ._opening import open as open
    from ._plotting import plot
else:
    _MODULES = {
        "Classifier": "_models",
        "Regressor": "_models",
        "load": "_models",
        "open": "_opening",
        "plot": "_plotting",
    }

    def __getattr__(name: str) -> object:
        """These are imported on first use, so that the `landsift` on the PATH need not wait for NumPy."""
        if name not in _MODULES:
            raise AttributeError(f"module 'landsift' has no attribute {name!r}")
        return getattr(import_module(f".{_MODULES[name]}", __name__), name)

    def __dir__() -> list[str]:
        return sorted({*globals(), *_MODULES})


# Without `open`, which would hide Python's own after `from landsift import *`.
__all__ = [
    "Classifier",
    "InputError",
    "LandsiftError",
    "LandsiftWarning",
    "OutputError",
    "Regressor",
    "UsageError",
    "load",
    "plot",
]
__all__ += _commands.__all__

"""What a run raises, and how it warns."""

from __future__ import annotations

from typing import Any

Result = dict[str, Any]


class LandsiftWarning(UserWarning):
    """What a run says although it goes on."""


class LandsiftError(Exception):
    """A run failed. `status` is its exit status; `result` is the JSON of a batch in which some scenes failed."""

    def __init__(self, message: str, status: int = 1, result: Result | None = None) -> None:
        super().__init__(message)
        self.status = status
        self.result = result


class UsageError(LandsiftError):
    """A wrong call, an existing output or an unknown field."""


class InputError(LandsiftError):
    """Input that cannot be used."""


class OutputError(LandsiftError):
    """The output or the device failed."""


def error_for(message: str, status: int, result: Result | None) -> LandsiftError:
    return {2: UsageError, 3: InputError, 4: OutputError}.get(status, LandsiftError)(message, status, result)

"""Finds the program and runs it."""

from __future__ import annotations

import json
import os
import shutil
import subprocess
import sys
import tempfile
import warnings
from collections.abc import Mapping, Sequence
from contextlib import ExitStack
from pathlib import Path
from typing import Any, Protocol

File = str | os.PathLike[str]
Result = dict[str, Any]


class Frame(Protocol):
    """A GeoDataFrame, or a data frame of pandas."""

    def to_csv(self, path: Any, /, *, index: bool) -> Any: ...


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


def program() -> str:
    """The one that LANDSIFT names, the one that came with this package, or the one on the PATH."""
    named = os.environ.get("LANDSIFT")
    for candidate in [named] if named else [str(Path(__file__).parent / "bin/landsift"), "landsift"]:
        if found := shutil.which(candidate):
            return found
    raise LandsiftError("the landsift program was not found; install it, or give its path in LANDSIFT")


def is_frame(value: object) -> bool:
    return hasattr(value, "columns") and hasattr(value, "to_csv")


def items_of(value: Any) -> list[Any]:
    single = isinstance(value, str | os.PathLike) or is_frame(value) or not hasattr(value, "__iter__")
    return [value] if single else list(value)


def words_of(value: object) -> list[str]:
    return [os.fspath(item) if isinstance(item, os.PathLike) else str(item) for item in items_of(value)]


def write_frame(frame: Any, stem: Path) -> Path:
    if not hasattr(frame, "to_file"):
        frame.to_csv(stem.with_suffix(".csv"), index=False)
        return stem.with_suffix(".csv")
    plain = frame.astype({name: object for name, kind in frame.dtypes.items() if kind.name == "category"})
    # A column named fid need not be unique, and the index is no field.
    plain.to_file(stem.with_suffix(".gpkg"), driver="GPKG", index=False, FID="landsift_row")
    return stem.with_suffix(".gpkg")


def call(command: str, values: Mapping[str, object], positional: Sequence[str], fixed: Sequence[str]) -> Result:
    """Frames are handed over as temporary files."""
    with ExitStack() as folders:

        def as_file(item: object, name: str) -> object:
            if not is_frame(item):
                return item
            return write_frame(item, Path(folders.enter_context(tempfile.TemporaryDirectory()), name))

        given = {
            name: value if value is True else [as_file(item, name) for item in items_of(value)]
            for name, value in values.items()
            if value is not None and value is not False
        }
        return run(command, given, positional, fixed)


def error_in(line: str) -> str | None:
    """A line that is no event was printed by a library, and may tell the cause too."""
    try:
        return dict(json.loads(line)).get("error")
    except (ValueError, TypeError):
        return line


def run(command: str, values: Mapping[str, object], positional: Sequence[str], fixed: Sequence[str]) -> Result:
    options: list[str] = []
    inputs: list[str] = []
    for name, value in values.items():
        flag = "--" + name.removesuffix("_").replace("_", "-")  # from_ is --from
        if name in positional:
            inputs += words_of(value)
        elif value is True:
            options.append(flag)
        elif name in fixed:
            options += [flag, *words_of(value)]
        else:
            options += [f"{flag}={word}" for word in words_of(value) or [""]]
    words = [program(), command, "--json", "--quiet", "--progress=json", *options, "--", *inputs]
    environment = {**os.environ, "LANDSIFT_FRONT_END": "python"}
    with subprocess.Popen(
        words, stdout=subprocess.PIPE, stderr=subprocess.PIPE, env=environment, encoding="utf-8", errors="replace"
    ) as process:
        try:
            output, messages = process.communicate()
        except BaseException:
            process.terminate()  # so that it removes what it has begun
            process.communicate()
            raise
    result: Result = json.loads(output) if output else {}
    for warning in result.get("warnings", []):
        warnings.warn(warning, LandsiftWarning, stacklevel=4)
    if process.returncode == 0:
        return result
    errors = [error for line in messages.splitlines() if (error := error_in(line))]
    status = process.returncode if process.returncode > 0 else 128 - process.returncode  # as a shell gives a signal
    raise error_for("\n".join(errors) or f"landsift ended with status {status}", status, result or None)


def main() -> None:
    """The `landsift` that pip puts on the PATH."""
    os.execv(Path(__file__).parent / "bin/landsift", sys.argv)

"""Finds the program and runs it."""

from __future__ import annotations

import json
import os
import shutil
import subprocess
import sys
import tempfile
import warnings
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import closing, contextmanager, nullcontext
from contextvars import ContextVar
from pathlib import Path

from ._arguments import Arguments
from ._errors import LandsiftError, LandsiftWarning, Result, error_for
from ._progress import Bars
from ._summary import Summary

_shared_arguments: ContextVar[Arguments | None] = ContextVar("arguments", default=None)


def program() -> str:
    """The one that LANDSIFT names, the one that came with this package, or the one on the PATH."""
    named = os.environ.get("LANDSIFT")
    for candidate in [named] if named else [str(Path(__file__).parent / "bin/landsift"), "landsift"]:
        if found := shutil.which(candidate):
            return found
    raise LandsiftError("the landsift program was not found; install it, or give its path in LANDSIFT")


def option_name(parameter: str) -> str:
    return parameter.removesuffix("_").replace("_", "-")  # from_ is --from


@contextmanager
def sharing(arguments: Arguments) -> Iterator[None]:
    """Calls meanwhile add their files to these, and so know the names of those that are there."""
    earlier = _shared_arguments.set(arguments)
    try:
        yield
    finally:
        _shared_arguments.reset(earlier)


def call(
    command: str,
    values: Mapping[str, object],
    positional: Sequence[str],
    fixed: Sequence[str],
    kinds: Mapping[str, str],
) -> Result:
    """`kinds` says what those parameters take that are no plain values."""
    options: list[str] = []
    inputs: list[str] = []
    shared = _shared_arguments.get()
    with nullcontext(shared) if shared else closing(Arguments()) as arguments:
        for name, value in values.items():
            if value is None or value is False:
                continue
            flag = f"--{option_name(name)}"
            words = [] if value is True else arguments.words(name, kinds.get(name, "plain"), value)
            if name in positional:
                inputs += words
            elif value is True or name in fixed:
                options += [flag, *words]
            else:
                options += [f"{flag}={word}" for word in words or [""]]
        return run([command, "--json", "--progress=json", *options, "--", *inputs], arguments)


def follow(lines: Iterable[str]) -> list[str]:
    """Shows the progress, and returns the errors. A line that is no event was printed by a library, and may tell the
    cause too."""
    errors = []
    with Bars() as show_progress:
        for line in lines:
            try:
                event = dict(json.loads(line))
            except (ValueError, TypeError):
                event = {"error": line.strip()}
            if "task" in event:
                show_progress(event["task"], event["share"])
            elif event.get("error"):
                errors.append(event["error"])
    return errors


def run(words: list[str], arguments: Arguments) -> Result:
    environment = {**os.environ, "LANDSIFT_FRONT_END": "python"}
    with tempfile.TemporaryFile() as output:
        with subprocess.Popen(
            [program(), *words],
            stdout=output,
            stderr=subprocess.PIPE,
            env=environment,
            encoding="utf-8",
            errors="replace",
        ) as process:
            try:
                errors = follow(process.stderr or [])
            except BaseException:
                process.terminate()  # so that it removes what it has begun
                process.communicate()
                raise
        output.seek(0)
        result = Summary(json.loads(arguments.with_users_names(output.read().decode()) or "{}"))
    for warning in result.get("warnings", []):
        warnings.warn(warning, LandsiftWarning, stacklevel=4)
    if process.returncode == 0:
        return result
    status = process.returncode if process.returncode > 0 else 128 - process.returncode  # as a shell gives a signal
    message = arguments.with_users_names("\n".join(errors)) or f"landsift ended with status {status}"
    raise error_for(message, status, result or None)


def main() -> None:
    """The `landsift` that pip puts on the PATH."""
    os.execv(Path(__file__).parent / "bin/landsift", sys.argv)

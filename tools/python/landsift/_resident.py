"""Talks to a resident process of the program, which keeps a scene open between requests.

The QGIS plugin has this file too, so it uses only the standard library. tools/cli/resident.cpp is the other end.
"""

from __future__ import annotations

import json
import os
import subprocess
import threading
from collections.abc import Callable
from contextlib import suppress
from typing import IO, Any, cast

Message = dict[str, Any]
OnProgress = Callable[[str, float], None]

PIPE_BYTES = 2**20


class RefusedError(Exception):
    """The request failed, and the process goes on. `status` is the exit status that a command would have."""

    def __init__(self, message: str, status: int) -> None:
        super().__init__(message)
        self.status = status


class CancelledError(Exception):
    """The request was cancelled."""


class EndedError(Exception):
    """The process has ended."""


class Resident:
    """One thread at a time may `ask`. Any may `cancel` or `close` meanwhile."""

    def __init__(self, program: str, front_end: str, folder: str | None = None) -> None:
        self.process = subprocess.Popen(
            [os.path.abspath(program), "--resident"],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            cwd=folder,
            env={**os.environ, "LANDSIFT_FRONT_END": front_end},
            start_new_session=True,  # Ctrl-C is for the client
            pipesize=PIPE_BYTES,
        )
        self._requests = cast(IO[bytes], self.process.stdin)
        self._replies = cast(Any, self.process.stdout)
        self._sending = threading.Lock()
        self._number = 0

    def ask(self, request: str, *, into: Any = None, on_progress: OnProgress | None = None, **details: Any) -> Message:
        """The reply. Its `pixels` are read `into` a buffer of their size, or else into a new one."""
        self._number += 1
        try:
            self._send({"request": request, "number": self._number, **details})
            reply = self._receive(into, on_progress)
        except BaseException:
            self.close()  # the rest of this reply would be taken for the next
            raise
        if "cancelled" in reply:
            raise CancelledError
        if "error" in reply:
            raise RefusedError(reply["error"], reply["status"])
        return reply

    def cancel(self) -> None:
        """Stops the request that is under way, if there is one."""
        self._send({"cancel": self._number})

    def has_ended(self) -> bool:
        return self.process.poll() is not None

    def close(self) -> None:
        self.process.kill()
        self.process.wait()
        with self._sending, suppress(OSError):
            self._requests.close()
        self._replies.close()

    def _send(self, message: Message) -> None:
        """If the process has ended, the missing reply tells so."""
        with self._sending, suppress(OSError, ValueError):
            self._requests.write(json.dumps(message).encode() + b"\n")
            self._requests.flush()

    def _receive(self, into: Any, on_progress: OnProgress | None) -> Message:
        while "task" in (reply := self._read_line()):
            if on_progress:
                on_progress(reply["task"], reply["share"])
        if reply["bytes"] > 0:
            reply["pixels"] = bytearray(reply["bytes"]) if into is None else into
            if self._replies.readinto(reply["pixels"]) < reply["bytes"]:
                raise self._ended()
        return reply

    def _read_line(self) -> Message:
        line = b"" if self._replies.closed else self._replies.readline()
        if not line.endswith(b"\n"):
            raise self._ended()
        return dict(json.loads(line))

    def _ended(self) -> EndedError:
        return EndedError(f"landsift ended unexpectedly, with status {self.process.wait()}")

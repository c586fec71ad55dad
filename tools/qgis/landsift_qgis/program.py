"""Runs the program, with progress and cancelling."""

import json
import os
import re
import select
import shutil
import subprocess
import tempfile
from typing import Any

from processing.core.ProcessingConfig import ProcessingConfig
from qgis.core import QgsProcessingException, QgsProcessingFeedback

SETTING = "LANDSIFT_PROGRAM"
MISSING = (
    "The landsift program was not found. Install its package (sudo apt install ./landsift_*.deb) or its wheel, "
    "or give its path under Settings > Options > Processing > Providers > landsift."
)


def find_program() -> str | None:
    return shutil.which(ProcessingConfig.getSetting(SETTING) or os.environ.get("LANDSIFT") or "landsift")


def without_secrets(word: str) -> str:
    """For the log, which people pass on: without a URL's query and password, or a connection's password."""
    word = re.sub(r"((?<!vrt)://|/vsicurl)(?:[^/?]*@)?([^?]*).*", r"\1\2", word, flags=re.DOTALL)
    word = re.sub(r"://[^/]*@", "://", word)
    return re.sub(r"\b(password|pwd)=('[^']*'|\S+)", r"\1=", word, flags=re.IGNORECASE)


def follow(process: subprocess.Popen[bytes], terminal: int, feedback: QgsProcessingFeedback) -> list[str]:
    """Passes on what the program says until it ends, and returns its errors."""
    errors: list[str] = []
    pending, stopping = b"", False
    while True:
        if feedback.isCanceled() and not stopping:
            stopping = True  # a second signal would give it no time to clean up
            process.terminate()
        if not select.select([terminal], [], [], 0.1)[0]:
            continue
        try:
            pending += os.read(terminal, 65536)
        except OSError:  # the program has closed its end
            return errors
        *lines, pending = re.split(rb"\r\n|\r\x1b\[K", pending)
        for line in (raw.decode(errors="replace") for raw in lines if raw):
            if line.startswith("landsift: warning: "):
                feedback.pushWarning(line.split(": ", 2)[2])
            elif bar := re.fullmatch(r"([a-z-]+) \[[# ]*\] +(\d+)%.*", line):
                feedback.setProgress(int(bar[2]))
            elif step := re.match(r"(\d+) of (\d+): ", line):
                feedback.setProgress(100 * int(step[1]) / int(step[2]))
                feedback.pushInfo(line)
            else:
                errors.append(line.removeprefix("landsift: error: "))


def run(words: list[str], feedback: QgsProcessingFeedback) -> dict[str, Any]:
    """The program's JSON. It writes its progress to a terminal of its own, where it draws a bar ten times a second."""
    program = find_program()
    if not program:
        raise QgsProcessingException(MISSING)
    feedback.pushCommandInfo(" ".join(["landsift", *map(without_secrets, words)]))
    ours, theirs = os.openpty()
    with tempfile.TemporaryFile() as output, open(ours, "rb", buffering=0):
        with open(theirs, "wb", buffering=0):
            process = subprocess.Popen([program, *words], stdin=subprocess.DEVNULL, stdout=output, stderr=theirs)
        with process:
            errors = follow(process, ours, feedback)
        if process.returncode != 0:
            raise QgsProcessingException("\n".join(errors) or f"landsift ended with status {process.returncode}")
        output.seek(0)
        result: dict[str, Any] = json.load(output)
    return result

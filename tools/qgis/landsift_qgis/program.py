"""Runs the program, with progress and cancelling."""

import json
import os
import queue
import re
import shutil
import subprocess
import tempfile
import threading
from collections.abc import Callable
from functools import partial
from typing import IO, Any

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


def read_events(stream: IO[bytes], events: "queue.Queue[dict[str, Any] | None]") -> None:
    """None follows the last. What a library prints by itself counts as an error's text."""
    for line in stream:
        text = line.decode(errors="replace").strip()
        try:
            events.put(dict(json.loads(text)))
        except (ValueError, TypeError):
            events.put({"error": text})
    events.put(None)


def log_summary(text: str, feedback: QgsProcessingFeedback) -> None:
    """The log is HTML, which would run the spaces between a table's columns together."""
    feedback.pushConsoleInfo(re.sub(r" {2,}", lambda spaces: "\N{NO-BREAK SPACE}" * len(spaces[0]), text))


def follow(process: subprocess.Popen[bytes], feedback: QgsProcessingFeedback, shown: Callable[[str], str]) -> list[str]:
    """Passes on what the program says until it ends, and returns its errors."""
    events: queue.Queue[dict[str, Any] | None] = queue.Queue()
    threading.Thread(target=read_events, args=(process.stderr, events), daemon=True).start()
    errors: list[str] = []
    stopping, task = False, ""
    while True:
        if feedback.isCanceled() and not stopping:
            stopping = True  # a second signal would give it no time to clean up
            process.terminate()
        try:
            event = events.get(timeout=0.1)
        except queue.Empty:
            continue
        if event is None:
            return errors
        if "warning" in event:
            feedback.pushWarning(shown(event["warning"]))
        elif "task" in event:
            if event["task"] != task:
                task = event["task"]
                feedback.setProgressText(task.capitalize())
            feedback.setProgress(100 * event["share"])
        elif "item" in event:
            feedback.setProgress(100 * event["done"] / event["count"])
            feedback.pushInfo("{done} of {count}: {item} {status}".format(**event))
        elif "plan" in event:
            feedback.pushInfo(event["plan"])
        elif "summary" in event:
            log_summary(shown(event["summary"]), feedback)
        elif event.get("error"):
            errors.append(shown(event["error"]))


def without_folders(text: str, copies: list[str]) -> str:
    """A copy of a layer is named after it, and its folder means nothing to the user."""
    for path in copies:
        text = text.replace(path.removesuffix(os.path.basename(path)), "")
    return text


def run(words: list[str], copies: list[str], feedback: QgsProcessingFeedback) -> dict[str, Any]:
    """The program's JSON. `copies` are the files among the words that stand for layers."""
    program = find_program()
    if not program:
        raise QgsProcessingException(MISSING)
    shown = partial(without_folders, copies=copies)
    feedback.pushCommandInfo(shown(" ".join(["landsift", *map(without_secrets, words)])))
    call = [program, words[0], "--progress=json", *words[1:]]
    environment = {**os.environ, "LANDSIFT_FRONT_END": "qgis"}
    with tempfile.TemporaryFile() as output:
        with subprocess.Popen(
            call, stdin=subprocess.DEVNULL, stdout=output, stderr=subprocess.PIPE, env=environment
        ) as process:
            errors = follow(process, feedback, shown)
        if process.returncode != 0:
            raise QgsProcessingException("\n".join(errors) or f"landsift ended with status {process.returncode}")
        output.seek(0)
        result: dict[str, Any] = json.loads(shown(output.read().decode()))
    return result

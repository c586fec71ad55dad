"""A bar for each task that takes a while, at a terminal or in a notebook."""

from __future__ import annotations

import sys
import threading
import time
from typing import Any

SECONDS_BEFORE_A_BAR = 0.5


class Bars:
    """Call it with a task's name and the share that is done. The bar goes when the `with` block ends."""

    def __init__(self) -> None:
        is_watched = "ipykernel" in sys.modules or (sys.stderr is not None and sys.stderr.isatty())
        self._is_wanted = is_watched and threading.current_thread() is threading.main_thread()
        self._began = time.monotonic()
        self._bar: Any = None

    def __enter__(self) -> Bars:
        return self

    def __exit__(self, *_error: object) -> None:
        if self._bar is not None:
            self._bar.close()
        self._bar = None

    def __call__(self, task: str, share: float) -> None:
        if not self._is_wanted or time.monotonic() - self._began < SECONDS_BEFORE_A_BAR:
            return
        if self._bar is None or self._bar.desc != task:
            from tqdm import tqdm

            self.__exit__()
            layout = "{desc} {percentage:3.0f}% |{bar}| {remaining} left"
            self._bar = tqdm(desc=task, total=1, initial=share, leave=False, bar_format=layout)
        self._bar.update(share - self._bar.n)

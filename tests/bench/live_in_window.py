"""The part of `live.py` that QGIS runs."""

import json
import time
from collections import defaultdict
from pathlib import Path

from qgis import utils
from qgis.PyQt.QtCore import Qt, QTimer
from window import User, run, screenshot, wait_until

JOB = json.loads(Path("job.json").read_text())
SECONDS_BETWEEN_CLICKS = 0.3


def with_canvas_of(width, height):
    user, window = User((2300, 1200)), utils.iface.mainWindow()
    for _ in range(3):
        window.resize(window.width() + width - user.canvas.width(), window.height() + height - user.canvas.height())
        user.settle()
    assert (user.canvas.width(), user.canvas.height()) == (width, height)
    return user


def timed(user, action):
    """When each map had been painted, and the longest that QGIS did not respond."""
    times, ticks = {}, []

    def note(name, _reply):
        user.canvas.viewport().repaint()
        times[name] = time.perf_counter() - ticks[0]

    clock = QTimer(interval=5, timeout=lambda: ticks.append(time.perf_counter()))
    user.live.answered.connect(note)
    clock.start()
    ticks.append(time.perf_counter())
    action()
    wait_until(lambda: "audit" in times or ("whole" in times and user.live.is_idle()))
    clock.stop()
    user.live.answered.disconnect(note)
    user.settle()
    longest = max(later - earlier for earlier, later in zip(ticks, ticks[1:], strict=False))
    return {name: times[name] for name in ("draft", "coarse", "train", "whole", "validate") if name in times} | {
        "longest pause": longest
    }


def measure():
    user, result = with_canvas_of(1600, 900), defaultdict(lambda: defaultdict(list))
    user.open_form(JOB["form"])
    for name in dict.fromkeys(example[0] for example in JOB["earlier"]):
        user.add_class(name)

    def paste(name, col, row, side):
        user.choose_class(name)
        shape = user.live.grid.shape_of([(col, row, side, side)])
        user.panel.add_example(shape, user.live.grid.crs, user.panel.chosen_class())

    def record(case, action):
        for name, seconds in timed(user, action).items():
            result[case][name].append(seconds)

    for example in JOB["earlier"]:
        paste(*example)
    user.settle()
    for view, (window, examples) in JOB["views"].items():
        user.look_at(*window)
        for drawn, pasted in zip(examples[::2], examples[1::2], strict=True):
            user.begin_square(*drawn, SECONDS_BETWEEN_CLICKS)
            record(f"{view}, drawn", lambda at=drawn[1:3]: user.click_at(*at, Qt.MouseButton.RightButton))
            record(f"{view}, pasted", lambda example=pasted: paste(*example))
        assert (user.live.map.reply["step"] == 1) == (view == "pixel for pixel")
        screenshot(f"{Path.cwd().name}-{view}")
    return result


run(measure, most_seconds=900)

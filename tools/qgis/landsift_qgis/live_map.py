"""The map that follows the labels and the canvas: what to ask the resident process, and what to draw of its replies."""

import itertools
import tempfile
from collections import defaultdict
from collections.abc import Callable
from typing import Any

from qgis.PyQt.QtCore import QObject, QTimer, pyqtSignal
from qgis.PyQt.QtGui import QColor

from .grid import Grid, Window
from .label_layer import Labels, Snapshot, as_text
from .overlay import MAP_LEVEL, OUTLINE_LEVEL, SCENE_LEVEL, Outlines, Picture, image_of
from .program import without_folders
from .resident import Message
from .scene_choice import SceneChoice
from .worker import Step, Worker

COARSE_THINNING = 8
SPARE_PIXELS = 1.1  # so that a view of about pixel for pixel is not thinned
MOST_OUTLINES = 2000
SUSPECT_COLOUR = "#ff0000"
# From dark for a sure pixel to bright for a doubtful one.
UNCERTAINTY_COLOURS = [0, *(QColor.fromHsvF(0.16 * share, 1, share).rgba() for share in (n / 254 for n in range(255)))]


class LiveMap(QObject):
    """Set `scene`, `labels`, `method`, `shows` and `shown_period` through `change`."""

    answered = pyqtSignal(str, object)  # the name of a step, and its reply
    refused = pyqtSignal(str, str)
    outdated = pyqtSignal()  # the model is no longer that of the labels

    def __init__(self, canvas: Any) -> None:
        super().__init__()
        self.canvas = canvas
        self.scene: SceneChoice | None = None
        self.labels: Labels | None = None
        self.method: dict[str, str] = {}
        self.shows: str | None = "classes"  # or "uncertainty"
        self.shown_period: str | None = None  # of the scene's picture; empty if it has no periods
        self.grid: Grid | None = None
        self.snapshot: Snapshot | None = None
        self.folder = tempfile.TemporaryDirectory(prefix="landsift-")
        self.map, self.backdrop = Picture(canvas, MAP_LEVEL), Picture(canvas, SCENE_LEVEL)
        self.outlines, self.suspects = Outlines(canvas, 2), Outlines(canvas, 4, OUTLINE_LEVEL + 1)
        self.worker = Worker()
        self._plan: list[Step] = []
        self._errands: dict[Step, Callable[[Message], None]] = {}
        self._errand_numbers = itertools.count()
        self._colours: list[int] = []
        self._labels_changed = False
        self._soon = QTimer(self, singleShot=True, interval=0)  # so that many signals of one edit make one plan
        self._soon.timeout.connect(self._make_plan)
        self.worker.answered.connect(self._on_answer)
        self.worker.refused.connect(self._on_refusal)
        canvas.extentsChanged.connect(self._soon.start)
        canvas.destinationCrsChanged.connect(self.relabel)

    def close(self) -> None:
        self.canvas.extentsChanged.disconnect(self._soon.start)
        self.canvas.destinationCrsChanged.disconnect(self.relabel)
        self._soon.stop()
        self._plan = []
        self.worker.stop()
        self._clear_model()
        for picture in (self.map, self.backdrop):
            self.canvas.scene().removeItem(picture)
        self.folder.cleanup()

    def change(self, **settings: Any) -> None:
        for name, value in settings.items():
            setattr(self, name, value)
        if "scene" in settings:
            self.grid, self._errands = None, {}
            self.backdrop.clear()
            self._clear_model()
        if "shows" in settings:
            self.map.clear()
        if self.shown_period is None:
            self.backdrop.clear()
        self._labels_changed |= bool({"scene", "labels", "method"} & settings.keys())
        self._soon.start()

    def relabel(self, *_signal: object) -> None:
        self.change(labels=self.labels)

    def is_idle(self) -> bool:
        return not self._soon.isActive() and self.worker.is_idle()

    def ask(self, request: str, details: Message, then: Callable[[Message], None] = lambda _reply: None) -> None:
        """Before all else."""
        step = Step(f"{request} {next(self._errand_numbers)}", (), request, lambda: details)
        self._errands[step] = then
        self._make_plan()

    def view(self) -> tuple[Window, int] | None:
        """The part of the scene that the canvas shows, and how many pixels it has for that."""
        settings = self.canvas.mapSettings()
        window = self.grid and self.grid.window_under(settings.visibleExtent(), settings.destinationCrs())
        pixels = settings.outputSize().width() * settings.outputSize().height()
        return (window, round(pixels * SPARE_PIXELS)) if window else None

    def _make_plan(self) -> None:
        self._soon.stop()
        if self._labels_changed:
            self._labels_changed = False
            self.snapshot = Snapshot(self.labels, self.folder.name) if self.labels else None
            self.suspects.clear()
            self.outdated.emit()
        if not self.snapshot:
            self._clear_model()
        self._plan = self._steps(self.scene) if self.scene else []
        self.worker.follow(self._plan)

    def _steps(self, scene: SceneChoice) -> list[Step]:
        """The most urgent first."""
        steps = [Step("open", (scene,), "open", lambda: {"options": scene.options(), "is_for_values": False})]
        steps += self._errands
        view, snapshot, period = self.view(), self.snapshot, self.shown_period
        seen = {"window": view[0], "screen_pixels": view[1]} if view else {}
        if view and period is not None:
            steps.append(Step("paint", (scene, view, period), "paint", lambda: {**seen, "period": period}))
        if not snapshot:
            return steps
        method = {name: [value] for name, value in self.method.items()}
        shows = self.shows

        def training(name: str) -> Step:
            return Step(name, (snapshot,), name, lambda: {"options": snapshot.write() | method})

        def mapping(name: str, thinning: int, model: str) -> list[Step]:
            details = {**seen, "thinning": thinning, "shows_uncertainty": shows == "uncertainty"}
            return [Step(name, (snapshot, view, shows), "map", details.copy, needs=model)] if view and shows else []

        steps += [training("draft"), *mapping("coarse", COARSE_THINNING, "draft")]
        steps += [training("train"), *mapping("whole", 1, "train")]
        return steps + [Step(name, (snapshot,), name, dict, needs="train") for name in ("validate", "audit")]

    def _on_answer(self, step: Step, reply: Message) -> None:
        if step not in self._plan:
            return
        reply["warnings"] = [self._shown(text) for text in reply["warnings"]]
        if step in self._errands:
            self._errands.pop(step)(reply)
            self._soon.start()
        elif step.name == "open":
            if reply["has_control_points"]:
                self.change(scene=None)
                self.refused.emit("open", "This scene has only control points; warp it onto a grid first.")
                return
            self.grid = Grid(reply)
            self._soon.start()
        elif self.grid:
            self._draw(step.name, reply, self.grid)
        self.answered.emit(step.name, reply | {"warnings": []} if step.name == "draft" else reply)

    def _draw(self, name: str, reply: Message, grid: Grid) -> None:
        if name == "paint":
            self.backdrop.show_image(image_of(reply), reply, grid)
        elif name in ("coarse", "whole"):
            colours = UNCERTAINTY_COLOURS if self.shows == "uncertainty" else self._colours
            self.map.show_image(image_of(reply, colours), reply, grid)
        elif name in ("draft", "train"):
            self._colours = [0, *(QColor(entry["color"]).rgba() for entry in reply["classes"])]
            self._outline_labels()
        elif name == "audit" and self.snapshot and reply["suspects"]:
            shapes = [self.snapshot.features[suspect["place"]].geometry() for suspect in reply["suspects"]]
            self.suspects.show({SUSPECT_COLOUR: shapes[:MOST_OUTLINES]}, self.snapshot.crs)

    def _outline_labels(self) -> None:
        """The pictures cover the layer of labels."""
        if not self.snapshot or len(self.snapshot.features) > MOST_OUTLINES:
            self.outlines.clear()
            return
        colours = {as_text(known.value): known.colour for known in self.snapshot.classes}
        shapes = defaultdict(list)
        for feature in self.snapshot.features:
            shapes[colours.get(as_text(feature[self.snapshot.field]), "#000000")].append(feature.geometry())
        self.outlines.show(shapes, self.snapshot.crs)

    def _on_refusal(self, step: Step, text: str) -> None:
        if step not in self._plan or step.name in ("draft", "coarse"):  # the steps that follow those tell what is wrong
            return
        self._errands.pop(step, None)
        if step.name in ("open", "train", "whole"):
            self.map.clear()  # an earlier map would pass for this one
            self._outline_labels()
        self.refused.emit(step.name, self._shown(text))

    def _shown(self, text: str) -> str:
        return without_folders(text, [self.snapshot.path] if self.snapshot else []).replace(".fgb", "")

    def _clear_model(self) -> None:
        self.map.clear()
        self.outlines.clear()
        self.suspects.clear()

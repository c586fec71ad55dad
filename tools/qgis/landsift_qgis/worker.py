"""The thread that talks to the resident process, so that QGIS never waits for it."""

import threading
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field

from qgis.PyQt.QtCore import QObject, pyqtSignal

from .program import MISSING, find_program
from .resident import CancelledError, EndedError, Message, RefusedError, Resident

MOST_RESTARTS = 3
SECONDS_BETWEEN_LOOKS = 0.5


@dataclass(frozen=True)
class Step:
    """One request. Two steps are equal if they have the same name and basis, and so the same result."""

    name: str
    basis: tuple[object, ...]
    request: str = field(compare=False)
    details: Callable[[], Message] = field(compare=False)  # is called on the worker's thread
    needs: str = field(default="open", compare=False)  # the name of a step that must have succeeded


class Worker(QObject):
    """It does the first step of its plan that is not done. A step that a new plan overtakes is cancelled."""

    answered = pyqtSignal(object, object)  # the step and its reply
    refused = pyqtSignal(object, str)
    progressed = pyqtSignal(str, float)
    restarted = pyqtSignal(str)
    became_idle = pyqtSignal()

    def __init__(self) -> None:
        super().__init__()
        self.resident: Resident | None = None
        self._changed = threading.Condition()
        self._plan: list[Step] = []
        self._outcomes: dict[str, tuple[Step, bool]] = {}  # the latest step of each name, and whether it succeeded
        self._running: Step | None = None
        self._restarts = 0
        self._is_stopped = False
        self._thread = threading.Thread(target=self._work, daemon=True)
        self._thread.start()

    def follow(self, plan: list[Step]) -> None:
        """It is empty, or begins with the step "open"."""
        with self._changed:
            if plan[:1] != self._plan[:1]:
                self._restarts = 0
                self._end_process()
            self._plan = plan
            self._outcomes = {name: outcome for name, outcome in self._outcomes.items() if outcome[0] in plan}
            self._cancel_if_overtaken()
            self._changed.notify()

    def is_idle(self) -> bool:
        with self._changed:
            return self._next_step() is None

    def stop(self) -> None:
        self._is_stopped = True
        self.follow([])
        self._thread.join()

    def _end_process(self) -> None:
        if self.resident:
            self.resident.process.kill()

    def _has_succeeded(self, name: str) -> bool:
        return name in self._outcomes and self._outcomes[name][1]

    def _next_step(self) -> Step | None:
        for step in self._plan:
            is_possible = step.name == "open" or self._has_succeeded(step.needs)
            if is_possible and step.name not in self._outcomes:
                return step
        return None

    def _cancel_if_overtaken(self) -> None:
        if self.resident and self._running and self._running != self._next_step():
            self.resident.cancel()

    def _work(self) -> None:
        while step := self._wait_for_step():
            try:
                reply = self._ask(step)
            except CancelledError:
                continue
            except EndedError as error:
                self._restart(str(error), step)
            except Exception as error:  # whatever it is, the dock must say so and go on
                self._settle(step, str(error))
            else:
                self._settle(step, reply)
        if self.resident:
            self.resident.close()

    def _wait_for_step(self) -> Step | None:
        """None once the worker is stopped."""
        with self._changed:
            self._running = None
            if self._next_step() is None:
                self._restarts = 0
                self.became_idle.emit()
            while not self._is_stopped and self._next_step() is None:
                self._changed.wait(SECONDS_BETWEEN_LOOKS)
                if self._has_succeeded("open") and self.resident and self.resident.has_ended():
                    self._restart("landsift ended unexpectedly", self._plan[0])
            self._running = None if self._is_stopped else self._next_step()
            return self._running

    def _ask(self, step: Step) -> Message:
        details = step.details()
        if step.name == "open":
            self._start_process()
        assert self.resident
        with self._changed:
            if step != self._next_step():
                raise CancelledError
        return self.resident.ask(step.request, on_progress=self._on_progress, **details)

    def _start_process(self) -> None:
        program = find_program()
        if not program:
            raise RefusedError(MISSING, 2)
        with self._changed:
            earlier, self.resident = self.resident, Resident(program, "qgis")
        if earlier:
            with suppress(OSError):
                earlier.close()

    def _on_progress(self, task: str, share: float) -> None:
        """It cancels again, since a plan may have changed just before the request was sent."""
        with self._changed:
            self._cancel_if_overtaken()
        self.progressed.emit(task, share)

    def _settle(self, step: Step, result: Message | str) -> None:
        """The result of a step that is no longer wanted is dropped."""
        with self._changed:
            if step not in self._plan:
                return
            self._outcomes[step.name] = step, not isinstance(result, str)
            if isinstance(result, str):
                self.refused.emit(step, result)
            else:
                self.answered.emit(step, result)

    def _restart(self, cause: str, step: Step) -> None:
        with self._changed:
            if not self._has_succeeded("open") and step not in self._plan:
                return  # it was ended for another scene
            self._outcomes.clear()
            self._restarts += 1
            if self._restarts <= MOST_RESTARTS:
                self.restarted.emit(f"{cause}, and was started again. Your labels are as you left them.")
            else:
                self._settle(self._plan[0], f"{cause}, several times in a row. Your labels are as you left them.")

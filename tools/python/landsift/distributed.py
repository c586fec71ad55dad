"""Many scenes, or the windows of one huge mosaic, on a Dask cluster.

The workers need this package, and must see the files under the same paths as the caller.
"""

from __future__ import annotations

import collections
import functools
import glob
import json
import os
import shutil
import socket
import tempfile
import threading
import time
import uuid
import warnings
from collections.abc import Callable, Sequence
from contextlib import closing
from pathlib import Path
from typing import Any

from distributed import Client, Future, get_worker

from . import _commands
from ._arguments import Arguments, File, is_path, items_of
from ._errors import LandsiftError, LandsiftWarning, Result, UsageError, error_for

__all__ = ["classify_mosaic", "classify_scenes"]

SHARDS_PER_WORKER = 4
FEWEST_SHARDS = 32  # so that workers who join late find some left
POLL_SECONDS = 0.02

# One run uses all of a worker's threads, and its GPU.
_turn = threading.Lock()


@functools.cache
def _gpu_count() -> int:
    return len(_commands.info()["gpus"])


def _on_worker(command: Callable[..., Result], options: dict[str, Any], rank: int) -> Result:
    worker = get_worker()
    with _turn, warnings.catch_warnings():
        warnings.simplefilter("ignore", LandsiftWarning)
        own: dict[str, Any] = {"threads": worker.state.nthreads}
        if _gpu_count() > 1:
            own["device"] = f"gpu:{rank % _gpu_count()}"
        if options.get("device") in ("auto", "gpu") and "device" in own:
            options = {**options, "device": own["device"]}
        try:
            return command(**{**own, **options})
        except LandsiftError as error:
            if error.result is None:
                raise
            return {**error.result, "exit_status": error.status}


def _gpu_view() -> tuple[str, str | None]:
    return socket.gethostname(), os.environ.get("CUDA_VISIBLE_DEVICES")


class _GpuRanks:
    """Workers that see the same GPUs take them in turn. dask-cuda gives each its own order, with its GPU first."""

    def __init__(self, client: Client) -> None:
        self.client = client
        self.seats: dict[str, tuple[object, int]] = {}

    def of(self, worker: str, alive: list[str]) -> int:
        if worker not in self.seats:
            try:
                view = self.client.run(_gpu_view, workers=[worker])[worker]
            except (OSError, KeyError):
                return 0  # it has just gone
            taken = {rank for other, (seen, rank) in self.seats.items() if seen == view and other in alive}
            self.seats[worker] = view, min(set(range(len(taken) + 1)) - taken)
        return self.seats[worker][1]


def _run(
    client: Client,
    command: Callable[..., Result],
    calls: list[dict[str, Any]],
    finished: Callable[[dict[str, Any], Result], None] = lambda _call, _result: None,
) -> list[Result]:
    """A call is submitted only when a worker is free: one that joins late gets its share, and after Ctrl-C no call is
    waiting to start. Dask gives the call of a lost worker to another."""
    waiting = collections.deque(enumerate(calls))
    running: dict[str, tuple[int, Future]] = {}
    results: dict[int, Result] = {}
    ranks = _GpuRanks(client)
    try:
        while waiting or running:
            alive = sorted(client.nthreads())
            for worker in alive:
                if waiting and worker not in running:
                    index, options = waiting.popleft()
                    task = functools.partial(_on_worker, command, options, ranks.of(worker, alive))
                    future = client.submit(task, pure=False, retries=1, workers=[worker], allow_other_workers=True)
                    running[worker] = index, future
            time.sleep(POLL_SECONDS)
            for worker in [worker for worker, (_, future) in running.items() if future.done()]:
                index, future = running.pop(worker)
                results[index] = future.result()
                finished(calls[index], results[index])
    except BaseException:
        client.cancel([future for _, future in running.values()])
        raise
    return [results[index] for index in range(len(calls))]


def _absolute(options: dict[str, Any]) -> dict[str, Any]:
    """Workers have working directories of their own. What names no local file, such as a URL, stays as it is."""

    def placed(value: Any) -> Any:
        if not is_path(value):
            return value
        name = os.fspath(value)
        is_pattern = "*" in name and glob.glob(glob.escape(name).replace("[*]", "*"))  # a mask for each date
        return os.path.abspath(name) if os.path.exists(name) or is_pattern else name

    given = {name: value for name, value in options.items() if value is not None}
    single = ("model", "mask", "legend", "config", "dem", "grid", "crop", "zones", "dates")
    found = {name: placed(given[name]) for name in single if name in given}
    lists = {name: [*map(placed, items_of(given[name]))] for name in ("scene", "extra") if name in given}
    return {**options, **found, **lists}


def _as_files(options: dict[str, Any], arguments: Arguments) -> dict[str, Any]:
    """What is in memory is written once, so that all the windows of a mosaic are made of the same files."""
    kinds = {**_commands.SCENE_KINDS, "model": "model"}
    return {
        name: arguments.words(name, kinds[name], value) if name in kinds and not is_path(value) else value
        for name, value in options.items()
        if value is not None
    }


def _warn(results: list[Result]) -> list[str]:
    texts = list(dict.fromkeys(text for result in results for text in result["warnings"]))
    for text in texts:
        warnings.warn(text, LandsiftWarning, stacklevel=3)
    return texts


def _in_order(shards: list[Result], count: int) -> list[Result]:
    """The shards' scenes, in the order in which they were dealt out."""
    return [shards[index % len(shards)]["scenes"][index // len(shards)] for index in range(count)]


def _merge_summaries(folder: Path, shards: int, count: int, work: Path) -> None:
    parts = [folder / f"summary-{shard + 1}-of-{shards}.csv" for shard in range(shards)]
    tables = [part.read_bytes().partition(b"\n") for part in parts]
    (work / "summary.csv").write_bytes(tables[0][0] + b"\n" + b"".join(table[2] for table in tables))
    scenes = _in_order([json.loads(part.with_suffix(".json").read_bytes()) for part in parts], count)
    (work / "summary.json").write_text(json.dumps({"scenes": scenes}, indent=2) + "\n")
    for name in ("summary.csv", "summary.json"):
        (work / name).replace(folder / name)
    for part in parts:
        part.unlink()
        part.with_suffix(".json").unlink()


def classify_scenes(client: Client, scenes: Sequence[File], *, model: File, out_dir: File, **options: Any) -> Result:
    """`landsift.batch`, shared among the workers. It has that function's options, result and errors."""
    options = _absolute({**options, "scene": scenes, "model": model})
    folder, paths = Path(out_dir).absolute(), options.pop("scene")
    if not all(map(is_path, paths)):
        raise TypeError("scenes takes paths, since each map is named after its scene")
    shards = max(1, min(len(paths), max(FEWEST_SHARDS, SHARDS_PER_WORKER * len(client.nthreads()))))
    for name, start in (("summary.csv", "\ufeffscene,status,"), ("summary.json", '{\n  "scenes": [')):
        if (
            (folder / name).exists()
            and not options.get("overwrite")
            and not (folder / name).read_bytes().startswith(start.encode())
        ):
            raise UsageError(f"{folder / name} exists, and no batch wrote it; give overwrite to replace it", 2)
    (folder / ".landsift").mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=folder / ".landsift") as work:
        listing = Path(work, "scenes.txt")
        listing.write_text("".join(f'"{path}"\n' for path in paths), "utf-8")
        calls = [{**options, "list": listing, "out_dir": folder, "shard": f"{i + 1}/{shards}"} for i in range(shards)]
        results = _run(client, _commands.batch, calls)
        _merge_summaries(folder, shards, len(paths), Path(work))
    entries = _in_order(results, len(paths))
    result = {"scenes": entries, "warnings": _warn(results)}
    if status := max(shard.get("exit_status", 0) for shard in results):
        raise error_for(
            "\n".join(f"{entry['scene']}: {entry['error']}" for entry in entries if "error" in entry), status, result
        )
    return result


def _work_folder(target: Path, fingerprint: str | None) -> Path:
    """Beside `target`. The same job finds the same folder, and those of other jobs for this target go."""
    prefix = f".{target.name}.unfinished-"
    folder = target.parent / f"{prefix}{fingerprint or uuid.uuid4().hex}"
    for other in target.parent.glob(glob.escape(prefix) + "*"):
        if other != folder:
            shutil.rmtree(other, ignore_errors=True)
    folder.mkdir(exist_ok=True)
    folder.chmod(target.parent.stat().st_mode)
    return folder


def _map_windows(client: Client, command: Callable[..., Result], calls: list[dict[str, Any]]) -> list[Result]:
    """A window whose result lies beside its map is finished, by this run or by an earlier one."""

    def record_of(call: dict[str, Any]) -> Path:
        return Path(call["output"]).with_suffix(".json")

    def record(call: dict[str, Any], result: Result) -> None:
        draft = record_of(call).with_suffix(".draft")
        draft.write_text(json.dumps(result))
        draft.replace(record_of(call))

    def is_finished(call: dict[str, Any]) -> bool:
        return record_of(call).exists() and record_of(call).stat().st_size > 0 and call["output"].exists()

    earlier = [is_finished(call) for call in calls]
    _run(client, command, [call for call, is_done in zip(calls, earlier, strict=True) if not is_done], record)
    results = [json.loads(record_of(call).read_text()) for call in calls]
    for call, result, is_done in zip(calls, results, earlier, strict=True):
        if is_done:
            result["resumed_pixels"] = call["window"][2] * call["window"][3]
    return results


def _join(parts: Path, names: list[str], target: Path, overwrite: bool) -> None:
    """The windows of a VRT move to a folder that shows, and stay there."""
    if target.suffix.lower() != ".vrt":
        _commands.join([parts / name for name in names], output=target, overwrite=overwrite, format="cog")
        return
    kept = Path(tempfile.mkdtemp(prefix=f"{target.stem}-parts-", dir=target.parent))
    parts.replace(kept)
    try:
        _commands.join([kept / name for name in names], output=target, overwrite=overwrite)
    except BaseException:
        kept.replace(parts)
        raise
    for record in kept.glob("*.json"):
        record.unlink()


def classify_mosaic(
    client: Client,
    scene: File | Sequence[File],
    *,
    model: File,
    output: File,
    window_size: int = 8192,
    overwrite: bool = False,
    **options: Any,
) -> Result:
    """Maps one scene, or one series, window by window. It takes the options of `landsift.classify` that shape the map
    or, with a model of quantities, those of `landsift.estimate`.

    An `output` that ends in .vrt refers to the windows, which stay in a folder beside it; any other is a COG.
    If it is killed, or loses its cluster, the same call goes on from the windows that are finished.
    """
    target = Path(output).absolute()
    if target.exists() and not overwrite:
        raise UsageError(f"{output} exists; give overwrite to replace it", 2)
    if window_size < 1:
        raise UsageError("window_size is at least 1", 2)
    if extra := options.keys() & {
        "confidence",
        "probabilities",
        "distance",
        "deviation",
        "list",
        "preview",
        "reference",
        "report",
        "window",
        "extent",
    }:
        raise UsageError(f"a mosaic is classified without {', '.join(sorted(extra))}", 2)
    with closing(Arguments(target.parent)) as arguments:
        options = _as_files(_absolute({**options, "scene": scene, "model": model}), arguments)
        return {"output": os.fspath(output), **_map_mosaic(client, options, target, window_size, overwrite)}


def _map_mosaic(client: Client, options: dict[str, Any], target: Path, window_size: int, overwrite: bool) -> Result:
    fields = _commands.info(options["model"])["files"][0].get("fields")
    command: Callable[..., Result] = _commands.classify
    if fields:
        command = _commands.estimate
    if target.exists() and any(
        os.path.exists(path) and target.samefile(path) for path in [*options["scene"], *items_of(options["model"])]
    ):
        raise UsageError(f"writing {target} would replace an input; choose another name", 2)
    # The grid is that of the bands which the model picks, and a first pixel tells it.
    with tempfile.TemporaryDirectory(prefix=".landsift-", dir=target.parent) as folder:
        Path(folder).chmod(target.parent.stat().st_mode)
        first_pixel = {**options, "window": (0, 0, 1, 1), "output": Path(folder, "probe.tif"), "overwrite": True}
        probe = _run(client, command, [first_pixel])[0]
    width, height = probe["scene_width"], probe["scene_height"]
    windows = [
        (col, row, min(window_size, width - col), min(window_size, height - row))
        for row in range(0, height, window_size)
        for col in range(0, width, window_size)
    ]
    parts = _work_folder(target, probe.get("fingerprint") and f"{probe['fingerprint']}-{window_size}")
    calls = [{**options, "window": w, "output": parts / f"{w[1]}-{w[0]}.tif", "overwrite": True} for w in windows]
    try:
        results = _map_windows(client, command, calls)
        _join(parts, [call["output"].name for call in calls], target, overwrite)
    except LandsiftError:
        shutil.rmtree(parts, ignore_errors=True)
        raise
    shutil.rmtree(parts, ignore_errors=True)
    if any(result["pixels"] for result in results):
        for result in results:
            result["warnings"] = [text for text in result["warnings"] if "the map is empty" not in text]
    classes = [dict(entry) for entry in results[0].get("classes", [])]
    for index, entry in enumerate(classes):
        for key in ("pixels", "area_ha"):
            entry[key] = None if entry[key] is None else sum(result["classes"][index][key] for result in results)
    pixels = sum(result["pixels"] for result in results)
    return {
        "windows": len(windows),
        "pixels": pixels,
        "resumed_pixels": sum(result["resumed_pixels"] for result in results),
        **({"fields": fields} if fields else {"classes": classes}),
        "warnings": _warn(results),
    }

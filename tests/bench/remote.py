"""`year` from a server on loopback that answers late, as a bucket in another region does."""

import json
import multiprocessing
import re
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

from harness import run
from year import MONTHLY, SAMPLES, write_year

DELAY_SECONDS = 0.05


class LateHandler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def log_message(self, *_):
        pass

    def do_GET(self):
        time.sleep(DELAY_SECONDS)
        file = self.server.folder / self.path[1:]
        size = file.stat().st_size if file.is_file() else 0
        wanted = re.fullmatch(r"bytes=(\d+)-(\d+)", self.headers.get("Range", "")) if size else None
        first, end = (int(wanted[1]), min(int(wanted[2]) + 1, size)) if wanted else (0, size)
        self.send_response(206 if wanted else 200 if size else 404)
        self.send_header("Content-Length", str(end - first))
        self.send_header("Accept-Ranges", "bytes")
        if wanted:
            self.send_header("Content-Range", f"bytes {first}-{end - 1}/{size}")
        self.end_headers()
        sends = self.command == "GET" and end > first
        with self.server.counts.get_lock():
            self.server.counts[0] += 1
            self.server.counts[1] += end - first if sends else 0
        if sends:
            with file.open("rb") as opened:
                self.connection.sendfile(opened, first, end - first)

    def do_HEAD(self):
        self.do_GET()


class LateServer(ThreadingHTTPServer):
    """It counts requests and bytes, and serves in a process of its own."""

    request_queue_size = 512

    def __init__(self, folder):
        super().__init__(("127.0.0.1", 0), LateHandler)
        self.folder, self.counts = folder, multiprocessing.Array("q", 2)
        self.process = multiprocessing.get_context("fork").Process(target=self.serve_forever, daemon=True)
        self.process.start()

    def server_close(self):
        self.process.kill()
        super().server_close()


def write_items(path, scenes, link):
    """A STAC Item for each acquisition. `link` makes an asset's address of its file."""

    def item(scene):
        assets = {file.stem.split("_")[-2]: {"href": link(file)} for file in sorted(scene.iterdir())}
        moment = f"{scene.name[:4]}-{scene.name[4:6]}-{scene.name[6:]}T10:50:00Z"
        facts = {"datetime": moment, "platform": "sentinel-2a", "s2:processing_baseline": "02.06"}
        return {"type": "Feature", "stac_version": "1.0.0", "id": scene.name, "properties": facts, "assets": assets}

    Path(path).write_text(json.dumps({"type": "FeatureCollection", "features": [*map(item, scenes)]}))
    return path


def year_on_server(bench):
    if not bench.args.year:
        return
    scenes = write_year(bench, bench.args.year_side)
    needed = sum(file.stat().st_size for scene in scenes for file in scene.iterdir())
    labels, model = bench.folder / "clusters.tif", bench.folder / "year.model"
    common = ["--overwrite", "-q", "-o"]
    run("landsift", "cluster", *scenes, *MONTHLY, "--classes", 9, *common, labels)
    training = [*MONTHLY, "--labels", labels, "--max-samples", SAMPLES, "--method", "min-distance"]
    run("landsift", "train", *scenes, *training, *common, model)
    with LateServer(bench.folder) as server:
        root = f"http://127.0.0.1:{server.server_port}"
        local = write_items(bench.folder / "local.json", scenes, str)
        remote = write_items(
            bench.folder / "remote.json", scenes, lambda file: f"{root}/{file.relative_to(bench.folder)}"
        )
        for label, program in bench.programs.items():
            from_disk = run(program, "classify", local, "--model", model, *common, bench.folder / "a.tif", repeats=3)
            server.counts[:] = 0, 0
            served = run(program, "classify", remote, "--model", model, *common, bench.folder / "b.tif")
            requests, sent = server.counts
            yield (
                label,
                f"{served}, {served.seconds / from_disk.seconds:.2f} times the disk's {from_disk}; {requests} requests "
                f"for {sent / needed:.2f} times the files; {bench.same('a.tif', 'b.tif')}",
            )

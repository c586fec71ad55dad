"""The command line `landsift-dask`."""

from __future__ import annotations

import argparse
import contextlib
import json
import logging
import signal
import sys
import warnings

from ._commands import info
from ._errors import LandsiftError, LandsiftWarning, Result


def parse() -> argparse.Namespace:
    common = argparse.ArgumentParser(add_help=False)
    common.add_argument("scene", nargs="+")
    common.add_argument("--model", required=True)
    common.add_argument("--scheduler", help="the address of a Dask scheduler; by default a local cluster is started")
    common.add_argument("--workers", type=int, help="of the local cluster; by default one for each GPU, or else two")
    common.add_argument("--config", help="a file with further options of landsift batch or classify")
    common.add_argument("--overwrite", action="store_true")
    common.add_argument("--json", action="store_true", help="print one JSON object in place of the summary")
    parser = argparse.ArgumentParser(
        prog="landsift-dask", description="Classify on a Dask cluster.", allow_abbrev=False
    )
    commands = parser.add_subparsers(dest="command", required=True)
    scenes = commands.add_parser("scenes", parents=[common], allow_abbrev=False, help="each SCENE to its own map")
    scenes.add_argument("--out-dir", required=True)
    mosaic = commands.add_parser(
        "mosaic", parents=[common], allow_abbrev=False, help="one scene or series, window by window"
    )
    mosaic.add_argument("-o", "--output", required=True, help="a .vrt, or else a COG")
    mosaic.add_argument("--window-size", type=int, default=8192)
    return parser.parse_args()


def run(args: argparse.Namespace) -> Result:
    try:
        from distributed import Client, LocalCluster

        from .distributed import classify_mosaic, classify_scenes
    except ImportError as error:
        raise LandsiftError("this needs Dask: pip install distributed", 2) from error

    with contextlib.ExitStack() as stack:
        address = args.scheduler
        if not address:
            machine = info()
            workers = args.workers or len(machine["gpus"]) or 2
            threads = max(1, machine["threads"] // workers)
            address = stack.enter_context(
                LocalCluster(
                    n_workers=workers,
                    threads_per_worker=threads,
                    host="127.0.0.1",
                    dashboard_address=None,
                    silence_logs=logging.ERROR,
                )
            )
        client = stack.enter_context(Client(address))
        options = {"model": args.model, "config": args.config, "overwrite": args.overwrite}
        if args.command == "scenes":
            return classify_scenes(client, args.scene, out_dir=args.out_dir, **options)
        return classify_mosaic(client, args.scene, output=args.output, window_size=args.window_size, **options)


def main() -> None:
    args = parse()
    warnings.simplefilter("ignore", LandsiftWarning)
    status = 0
    try:
        result = run(args)
    except (LandsiftError, OSError) as error:
        print(f"landsift-dask: error: {error}", file=sys.stderr)
        result, status = getattr(error, "result", None) or {}, getattr(error, "status", 4)
    except KeyboardInterrupt:
        signal.signal(signal.SIGINT, signal.SIG_DFL)  # a shell leaves its loop only for a program that dies by it
        signal.raise_signal(signal.SIGINT)
    for text in result.get("warnings", []):
        print(f"landsift-dask: warning: {text}", file=sys.stderr)
    if result and args.json:
        print(json.dumps(result, indent=2))
    elif result:
        lines = [f"{entry['scene']} {entry['status']}" for entry in result.get("scenes", [])]
        print("\n".join(lines) or f"Wrote {result['output']} from {result['windows']} windows")
    sys.exit(status)


if __name__ == "__main__":
    main()

#!/usr/bin/env python3
"""Runs clang-tidy on all C++ files of the checkout, as the dev build compiles them.

Most of clang-tidy's time goes into the libraries' headers. So the files that the build compiles as one are checked as
one. It cannot parse CUDA, so .cu files have nvcc's warnings only.
"""

import json
import os
import re
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
BUILD = ROOT / "build/dev"
ACCEPT_GCC_FLAGS = ["--extra-arg=-Wno-unknown-warning-option", "--extra-arg=-Qunused-arguments"]


def sources_in(unit: Path) -> list[Path]:
    if unit.suffix == ".cpp":
        return [unit]
    return [Path(name) for name in re.findall(r'#include "(.*)"', unit.read_text())]


def tracked_sources() -> set[Path]:
    words = ["git", "ls-files", "--cached", "--others", "--exclude-standard", "*.cpp"]
    return {ROOT / name for name in subprocess.check_output(words, cwd=ROOT, text=True).splitlines()}


def passes(unit: Path, is_built: bool) -> bool:
    words = ["clang-tidy", "--quiet", f"--config-file={ROOT}/.clang-tidy", *ACCEPT_GCC_FLAGS]
    flags = ["-p", str(BUILD)] if is_built else ["--", "-std=c++20", f"-I{ROOT}", f"-I{ROOT}/libgeo"]
    result = subprocess.run([*words, str(unit), *flags], capture_output=True, text=True, check=False)
    if result.returncode != 0:
        print(result.stdout + result.stderr, flush=True)
    return result.returncode == 0


def main() -> int:
    files = {Path(entry["file"]) for entry in json.loads((BUILD / "compile_commands.json").read_text())}
    units = [file for file in files if file.suffix != ".cu"]
    units.sort(key=lambda unit: -sum(source.stat().st_size for source in sources_in(unit)))  # so that none ends late

    others = tracked_sources().difference(*map(sources_in, units))
    if not any(file.suffix == ".cu" for file in files):
        others = {source for source in others if ROOT / "cuda" not in source.parents}  # they need the toolkit's headers
    with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
        results = list(pool.map(lambda unit: passes(unit, unit in files), [*units, *others]))
    return 0 if all(results) else 1


if __name__ == "__main__":
    sys.exit(main())

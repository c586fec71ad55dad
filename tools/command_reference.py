#!/usr/bin/env python3
"""Prints docs/commands.md from `landsift describe`. Its argument is the program, by default the one on the PATH."""

import json
import subprocess
import sys
from typing import Any

INTRODUCTION = """# Commands

<!-- Made by tools/command_reference.py; change the options' declarations, not this page. -->

An option is never guessed from a prefix. [Running landsift](running.md) covers exit statuses and config files."""


def table(options: list[dict[str, Any]]) -> list[str]:
    rows = [(f"`{option['signature']}`", option["help"], option["default"] or "") for option in options]
    lines = ["| " + " | ".join(cell.replace("|", "\\|") for cell in row) + " |" for row in rows]
    return ["", "| option | meaning | default |", "|---|---|---|", *lines] if rows else []


def main() -> None:
    program = sys.argv[1] if len(sys.argv) > 1 else "landsift"
    commands = json.loads(subprocess.check_output([program, "describe"]))["commands"]
    lines = [INTRODUCTION, "", "## Every command", *table([o for o in commands[0]["options"] if o["common"]])]
    for command in commands:
        lines += ["", f"## {command['name']}", "", f"{command['summary']}.", ""]
        lines += [f"    {command['usage']}", f"    {command['example']}"]
        lines += table([option for option in command["options"] if not option["common"]])
    print("\n".join(lines))


if __name__ == "__main__":
    main()

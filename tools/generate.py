#!/usr/bin/env python3
"""Prints a file that follows from `landsift describe`: the reference page, the man page, the completion for bash,
the Python functions, the parameters of the Python estimators, or the commands of the QGIS plugin."""

import argparse
import json
import keyword
import os
import subprocess
import textwrap
from typing import Any

Record = dict[str, Any]

INTRODUCTION = """# Commands

<!-- Made by tools/generate.py; change the options' declarations, not this page. -->

`landsift COMMAND --help` shows the chief options, and `--help-all` all. An option is never guessed from a prefix.
[Running landsift](running.md) covers config files, and
[Scripts and JSON](scripts.md) the exit statuses."""

PYTHON_HEAD = '''"""A function for each command. Made by tools/generate.py from the options' declarations."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Literal

from ._arguments import Crs, File, Fitted, Frame, Raster, Shape
from ._errors import Result
from ._program import call
'''

ESTIMATORS_HEAD = '''"""The estimators' parameters. Made by tools/generate.py from the options' declarations."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import KW_ONLY, dataclass
from typing import Literal
'''


# What a parameter of each kind takes in place of a file or a text.
IN_MEMORY = {
    "raster": " | Raster | Shape",
    "raster_or_vector": " | Frame | Shape | Raster",
    "model": " | Fitted",
    "file": " | Frame",
    "anything": " | Raster | Frame | Shape | Fitted",
    "crs": " | Crs",
}
READING_GROUPS = ("Series", "Further bands and the grid", "Bands", "Masks")


def options_of(command: Record, common: bool) -> list[Record]:
    return [option for option in command["options"] if option["common"] == common]


def reference(commands: list[Record]) -> list[str]:
    def table(options: list[Record]) -> list[str]:
        rows = [(f"`{option['signature']}`", option["help"], option["default"] or "") for option in options]
        lines = ["| " + " | ".join(cell.replace("|", "\\|") for cell in row) + " |" for row in rows]
        return ["", "| option | meaning | default |", "|---|---|---|", *lines] if rows else []

    lines = [INTRODUCTION, "", "## Every command", *table(options_of(commands[0], True))]
    for command in commands:
        lines += ["", f"## {command['name']}", "", f"{command['summary']}.", ""]
        lines += [f"    {command['usage']}", f"    {command['example']}", *table(options_of(command, False))]
    return lines


def man(commands: list[Record]) -> list[str]:
    def entries(options: list[Record]) -> list[str]:
        defaults = [f" (default: {option['default']})" if option["default"] else "" for option in options]
        return [
            f".TP\n\\fB{o['signature']}\\fR\n{o['help']}{default}."
            for o, default in zip(options, defaults, strict=True)
        ]

    lines = [".TH LANDSIFT 1", ".SH NAME", "landsift - land-cover maps and accuracy reports from multiband scenes"]
    lines += [".SH SYNOPSIS", "landsift COMMAND INPUT... [options]", '.SH "OPTIONS OF EVERY COMMAND"']
    lines += [*entries(options_of(commands[0], True)), ".SH COMMANDS"]
    for command in commands:
        lines += [
            f".SS {command['name']}",
            f"{command['summary']}.",
            ".PP",
            command["usage"],
            ".br",
            command["example"],
        ]
        lines += entries(options_of(command, False))
    lines += ['.SH "EXIT STATUS"', "0 done; 2 a wrong call; 3 unusable input; 4 the output or the device failed."]
    return [line.replace("-", "\\-") for line in lines]


def completion(commands: list[Record]) -> list[str]:
    lines = ["_landsift() {", "  local words word=$2 previous=$3", '  case "${COMP_WORDS[1]} $previous" in']
    lines.append(f"    *\\ \"$1\") words='{' '.join(command['name'] for command in commands)} --help --version' ;;")
    for command in commands:
        for option in command["options"]:
            if option["type"] == "choice":
                after = f"{command['name']} {option['flag'] or command['name']}"
                lines.append(f"    '{after}') words='{' '.join(option['choices'])}' ;;")
        flags = " ".join(option["flag"] for option in command["options"] if option["flag"])
        lines.append(f"    {command['name']}\\ *) [[ $word == -* ]] && words='{flags} --help --help-all' ;;")
    return [
        *lines,
        "  esac",
        '  mapfile -t COMPREPLY < <(compgen -W "$words" -- "$word")',
        "}",
        "complete -o default -F _landsift landsift",
    ]


def python_kind(option: Record) -> str:
    """A key of `TAKES` in the package."""
    by_name = {"model": "model", "file": "anything"}
    if option["type"] in ("raster", "raster_or_vector", "file", "crs"):
        return by_name.get(option["name"], str(option["type"]))
    return "output" if option["type"].endswith("_output") else "plain"


def python_type(option: Record) -> str:
    words = "Literal[" + ", ".join(f'"{choice}"' for choice in option["choices"]) + "]"
    plain = {"flag": "bool", "integer": "int", "number": "float", "band": "int | str", "choice": words}
    one = plain.get(option["type"], "str" if option["type"] in ("text", "field", "layer", "crs") else "File")
    if option["choices"] and option["type"] != "choice":
        one += f" | {words}"
    one += IN_MEMORY.get(python_kind(option), "")
    if option["joins"] or option["by_class"]:
        one += " | str"
    return {"one": one, "fixed": f"Sequence[{one}]"}.get(option["arity"], f"{one} | Sequence[{one}]")


def python_name(option: str) -> str:
    return option.replace("-", "_") + "_" * keyword.iskeyword(option)


def scene_kinds(commands: list[Record]) -> dict[str, str]:
    options = next(command["options"] for command in commands if command["name"] == "classify")
    further = ("scene", "encoding", "device", "threads", "memory")
    reading = [option for option in options if option["group"] in READING_GROUPS or option["name"] in further]
    return {python_name(option["name"]): python_kind(option) for option in reading}


def python(commands: list[Record]) -> list[str]:
    lines = [PYTHON_HEAD, "__all__ = [", *sorted(f'    "{command["name"]}",' for command in commands), "]", ""]
    for command in commands:
        options = [option for option in command["options"] if option["name"] not in ("json", "quiet", "progress")]
        names = {option["name"]: python_name(option["name"]) for option in options}
        lines += ["", f"def {command['name']}("]
        for option in options:
            if option["flag"] and "    *," not in lines[lines.index(f"def {command['name']}(") :]:
                lines.append("    *,")
            default = "" if option["required"] else " = False" if option["type"] == "flag" else " | None = None"
            lines.append(f"    {names[option['name']]}: {python_type(option)}{default},")
        lines += [") -> Result:", f'    """{command["summary"]}.', ""]
        for option in options_of(command, False):
            text = f"{names[option['name']]}: {option['help']}."
            lines += textwrap.wrap(text, 116, initial_indent="    ", subsequent_indent="        ")
        positional = json.dumps([names[option["name"]] for option in options if not option["flag"]])
        fixed = json.dumps([names[option["name"]] for option in options if option["arity"] == "fixed"])
        kinds = {names[option["name"]]: kind for option in options if (kind := python_kind(option)) != "plain"}
        arguments = f'"{command["name"]}", locals(), {positional}, {fixed}, {json.dumps(kinds)}'
        lines += ['    """', f"    return call({arguments})", ""]
    return [*lines, "", "# What `open` takes.", f"SCENE_KINDS = {json.dumps(scene_kinds(commands))}"]


def estimators(commands: list[Record]) -> list[str]:
    options = {command["name"]: {option["name"]: option for option in command["options"]} for command in commands}

    def of_method(command: str, first: str) -> list[str]:
        """A method's options stand together, before those of the filters."""
        names = list(options[command])
        return names[names.index(first) : names.index("denoise")]

    def fields(command: str, names: list[str], with_defaults: bool) -> list[str]:
        lines = []
        for option in (options[command][name] for name in names):
            kind, default = python_type(option), option["default"] if with_defaults else None
            value = default if default is None or option["type"] == "integer" else f'"{default}"'
            lines.append(f"    {python_name(option['name'])}: {kind}{' | None' * (default is None)} = {value}")
            lines.append(f'    """{option["help"]}."""')
        return lines

    learning, estimating = of_method("train", "k"), of_method("estimate", "k")
    head = "\n\n@dataclass(eq=False, repr=False)\nclass {}:"
    return [
        ESTIMATORS_HEAD,
        f"SEARCHES = {tuple(options['classify']['search']['choices'])}",
        f"CLASSIFIER_OPTIONS = {tuple(map(python_name, learning))}",
        f"REGRESSOR_OPTIONS = {tuple(map(python_name, estimating))}",
        head.format("CommonOptions"),
        "    _: KW_ONLY",
        *fields("classify", ["search", "device", "threads", "memory"], True),
        *fields("train", ["period", "statistic", "index", "context", "denoise"], False),
        head.format("ClassifierOptions(CommonOptions)"),
        *fields("train", ["method"], True),
        "    _: KW_ONLY",
        *fields("train", learning, False),
        *fields("train", ["max-samples", "max-per-class", "seed"], True),
        head.format("RegressorOptions(CommonOptions)"),
        *fields("estimate", ["method"], True),
        "    _: KW_ONLY",
        *fields("estimate", estimating, False),
        *fields("estimate", ["seed"], True),
    ]


def qgis(commands: list[Record]) -> list[str]:
    return [json.dumps(commands, indent=1)]


def main() -> None:
    kinds = {make.__name__: make for make in (reference, man, completion, python, estimators, qgis)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("kind", choices=kinds)
    parser.add_argument("program", nargs="?", default="landsift")
    args = parser.parse_args()
    front_end = {"python": "python", "estimators": "python", "qgis": "qgis"}.get(args.kind, "shell")
    description = subprocess.check_output(
        [args.program, "describe"], env={**os.environ, "LANDSIFT_FRONT_END": front_end}
    )
    commands = json.loads(description)["commands"]
    print("\n".join(kinds[args.kind](commands)))


if __name__ == "__main__":
    main()

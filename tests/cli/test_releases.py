"""A program written against a release keeps working: nothing recorded in `tests/data/releases` is gone or narrower."""

import json
import math
import re
import shutil

import pytest
import surface
from support import ROOT

pytestmark = pytest.mark.parametrize("release", sorted((ROOT / "tests/data/releases").iterdir()), ids=lambda p: p.name)


def recorded(release, name):
    return json.loads((release / f"{name}.json").read_text())


def by_name(entries):
    return {entry["name"]: entry for entry in entries}


def bounds(option):
    low, high = option["minimum"], option["maximum"]
    return -math.inf if low is None else low, math.inf if high is None else high


def assert_accepts_as_much(now, then):
    widened = {"one": {"one", "list", "many", "repeated"}}.get(then["arity"], {then["arity"]})
    assert (now["flag"], now["type"], now["default"]) == (then["flag"], then["type"], then["default"])
    assert re.findall(r"^-\w\b", then["signature"]) in ([], re.findall(r"^-\w\b", now["signature"]))
    assert now["arity"] in widened
    assert set(now["choices"]) >= set(then["choices"])
    assert bounds(now)[0] <= bounds(then)[0]
    assert bounds(now)[1] >= bounds(then)[1]


def test_every_command_and_option_is_still_there(landsift, release):
    commands = by_name(landsift("describe")["commands"])
    for command in recorded(release, "describe")["commands"]:
        now, then = by_name(commands[command["name"]]["options"]), by_name(command["options"])
        for name, option in then.items():
            assert_accepts_as_much(now[name], option)
        positional = [name for name in then if not then[name]["flag"]]
        assert [name for name in now if not now[name]["flag"]][: len(positional)] == positional
        assert {name for name in now if now[name]["required"]} <= {name for name in then if then[name]["required"]}


def test_every_json_key_is_still_there_with_its_type(landsift, release):
    assert set(recorded(release, "json-keys")) - set(surface.json_keys(landsift.program)) == set()


def assert_keeps_parameters(now, then):
    """Each is a text that ends in "required" if it is."""
    for name, parameter in then.items():
        assert now[name] in (parameter, parameter.removesuffix(" required")), name
    assert not [name for name in now if name not in then and now[name].endswith(" required")]


def test_every_python_call_is_still_valid(release):
    pytest.importorskip("distributed")
    pytest.importorskip("landsift._core")
    now = surface.python_signatures()
    for name, then in recorded(release, "python").items():
        assert set(now[name].get("bases", [])) >= set(then.get("bases", [])), name
        assert_keeps_parameters(now[name].get("parameters", {}), then.get("parameters", {}))


@pytest.mark.skipif(not shutil.which("qgis_process"), reason="QGIS is not installed")
def test_every_qgis_call_is_still_valid(landsift, release):
    now = surface.qgis_algorithms(landsift.program)
    for name, then in recorded(release, "qgis").items():
        assert_keeps_parameters(now[name]["parameters"], then["parameters"])
        assert now[name]["outputs"].items() >= then["outputs"].items(), name


def declarations(header):
    return [code for line in header.read_text().splitlines() if (code := line.partition("//")[0].strip())]


def test_every_installed_header_still_declares_what_it_did_in_the_same_order(release):
    headers = sorted((release / "geo/api").iterdir())
    assert headers
    for header in headers:
        remaining = iter(declarations(surface.HEADERS / header.name))
        assert [line for line in declarations(header) if line not in remaining] == [], header.name

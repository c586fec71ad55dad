import json
import os
import pty
import re
import resource
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from osgeo import gdal
from support import PLAIN, ROOT, box, huge_vrt, write, write_vector

TRAINED = ["scene.tif", "--labels", "labels.tif"]


def test_every_command_has_help_with_an_example_and_all_its_options(landsift):
    for command in landsift("describe")["commands"]:
        text = landsift.run(command["name"], "--help-all").stdout
        assert command["example"] in text
        assert command["example"] in landsift.run("--help").stdout
        assert all(option["signature"] in text for option in command["options"])


def test_the_short_help_has_about_a_dozen_options_in_groups(landsift):
    for command in landsift("describe")["commands"]:
        text = landsift.run(command["name"], "--help").stdout
        shown = [option for option in command["options"] if re.search(rf"\n  {re.escape(option['signature'])}\s", text)]
        assert len(shown) <= 15, command["name"]
        assert all(option in shown for option in command["options"] if option["required"])
        assert all(f"\n{option['group']}:\n" in text for option in shown)
        assert "--help-all" in text


@pytest.mark.parametrize(
    ("call", "advice"),
    [
        ("clasify", "is classify meant?"),
        ("Asess", "is assess meant?"),
        ("banana", "landsift --help lists them"),
        ("classify --lables a.gpkg", "is --labels meant?"),
        ("classify --max_samples=5", "is --max-samples meant?"),
        ("classify --prob p.tif", "is --probabilities meant?"),
        ("zoom --banana", "see landsift zoom --help-all"),
        ("zoom -x", "see landsift zoom --help-all"),
    ],
)
def test_a_misspelt_command_or_option_gets_a_suggestion(landsift, call, advice):
    assert landsift.fails(2, *call.split()).endswith(advice + "\n")


@pytest.mark.parametrize(
    ("kind", "path"),
    [
        ("reference", "docs/commands.md"),
        ("python", "tools/python/landsift/_commands.py"),
        ("estimators", "tools/python/landsift/_options.py"),
    ],
)
def test_the_generated_files_are_current(landsift, kind, path):
    text = subprocess.check_output([sys.executable, ROOT / "tools/generate.py", kind, landsift.program], text=True)
    assert text == (ROOT / path).read_text()


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        (["--metr", "euclidean"], "--metr"),
        (["--metric", "cosine"], "manhattan or euclidean"),
        (["-k", 0], "from 1 to 255"),
        (["-k", 256], "from 1 to 255"),
        (["-k", "2.5"], "whole number"),
        (["-k", 3, "-k", 4], "twice"),
        (["--max-samples", 50_000_001], "50,000,000"),
        (["--method", "nn", "-k", 3], "--method nn"),
        (["--device", "tpu"], "gpu:N"),
        (["--window", 1, 2], "window"),
        (["--mask-values", 3], "needs --mask"),
        (["--area-adjusted"], "needs --reference"),
        (["--model", "m"], "either"),
    ],
)
def test_a_wrong_call_names_its_cause(landsift, scene, words, cause):
    assert cause in landsift.refuses(2, *TRAINED, *words)


def test_a_failure_with_long_names_is_still_one_line(landsift, scene):
    """g++ 12 frees a part of a struct twice if a later part throws, which shows only with strings on the heap."""
    labels, output = Path("labels.tif").absolute(), Path("out.tif").absolute()
    assert "none.csv" in landsift.refuses(3, "scene.tif", "--labels", labels, "--legend", "none.csv")
    assert "--min-pixels" in landsift.fails(2, "filter", "sieve", labels, "-o", output)


def test_a_missing_command_or_output_is_a_wrong_call(landsift, scene):
    assert "--help" in landsift.fails(2)
    assert "not a command" in landsift.fails(2, "class")
    assert "needs --output" in landsift.fails(2, "classify", *TRAINED)


def test_a_gpu_that_is_not_there_is_an_error(landsift, scene):
    assert "GPU" in landsift.refuses(4, *TRAINED, "--device", "gpu:99")


def test_input_past_a_limit_is_refused_by_name_within_a_gibibyte(landsift, scene):
    def refusal(*words):
        def cap():
            if "asan" not in landsift.program:
                resource.setrlimit(resource.RLIMIT_AS, (1 << 30, 1 << 30))

        return landsift.refuses(3, *words, "--threads", 2, "--device", "cpu", preexec_fn=cap)

    assert "1,024" in refusal(huge_vrt("bands.vrt", 40, 30, 1025), "--labels", "labels.tif")
    assert "2,097,152" in refusal(huge_vrt("wide.vrt", 2**21 + 1, 2), "--labels", "labels.tif")
    ramp = write("ramp.tif", np.arange(1, 4098, dtype=np.uint16))
    assert "4,096 classes" in refusal(ramp, "--labels", ramp)
    ones = huge_vrt("ones.vrt", 8000, 7000, value=1)
    assert "50,000,000 samples" in refusal(ones, "--labels", ones, "--max-samples", "all")


@pytest.mark.parametrize(
    "text",
    [
        "labels = my #1 labels.tif\nk = 5\nmetric = euclidean\nscale = none\nweights = uniform\noverwrite = true\n",
        '\ufeff# plain\r\n\r\n[classify]\r\nLabels: "my #1 labels.tif"\r\n-k 5 # few\r\n'
        "--metric=Euclidean\r\nSCALE\tnone\r\n"
        "weights=uniform\r\nquiet = no\r\n[assess]\r\narea_adjusted\r\n",
    ],
)
def test_a_config_file_gives_options_that_the_command_line_overrides(landsift, scene, text):
    expected = landsift.map(*TRAINED, *PLAIN)
    Path("labels.tif").rename("my #1 labels.tif")
    Path("run.ini").write_bytes(text.encode())
    assert (landsift.map("scene.tif", "--config", "run.ini") == expected).all()
    assert landsift.classify("scene.tif", "--config", "run.ini", "-k", 2)["k"] == 2


def test_a_wrong_config_line_is_named(landsift, scene):
    Path("run.ini").write_text("k = 5\nmetrik = euclidean\n")
    assert "run.ini, line 2: classify has no option 'metrik'" in landsift.refuses(2, *TRAINED, "--config", "run.ini")


def test_quiet_prints_only_warnings(landsift, scene):
    result = landsift.run("classify", *TRAINED, "-o", "map.tif", "-q", "--max-samples", 50, "--mask-buffer", 1)
    assert result.stdout == ""
    assert [line.split(": ")[1] for line in result.stderr.splitlines()] == ["warning"]


def test_a_terminal_gets_a_progress_bar_with_the_time_left(landsift, scene):
    gdal.Translate("endless.vrt", "scene.tif", width=100_000, height=100_000)
    ours, theirs = pty.openpty()
    call = [landsift.program, "classify", "endless.vrt", "--train-scene", *TRAINED, "-o", "map.tif"]
    with subprocess.Popen(call, stderr=theirs) as process:
        os.close(theirs)
        shown = os.read(ours, 200).decode()
        process.terminate()
    assert shown.startswith("classifying [")
    assert " left" in shown


def test_info_says_what_each_file_is(landsift, scene):
    write_vector("l.gpkg", [(box(0, 0, 2, 2), "wet"), (box(3, 0, 2, 2), "dry"), (box(6, 0, 2, 2), "Dry")])
    landsift("train", *TRAINED, "-o", "m.model")
    raster, labels, vector, model = landsift("info", "scene.tif", "labels.tif", "l.gpkg", "m.model")["files"]
    assert (raster["width"], raster["height"], len(raster["bands"])) == (40, 30, 4)
    assert "EPSG:32633" in raster["crs"]
    assert sum(entry["pixels"] for entry in labels["classes"]) == model["samples"] == 600
    assert [(c["name"], c["features"]) for c in vector["layers"][0]["classes"]] == [("dry", 2), ("wet", 1)]
    assert "GDAL" in landsift.run("info").stdout


def test_progress_warnings_and_errors_can_be_lines_of_json(landsift, scene):
    landsift("train", "scene.tif", "--labels", "labels.tif", "-o", "m.model")
    result = landsift.run(
        "batch", "scene.tif", "gone.tif", "--model", "m.model", "--out-dir", "out", "--progress", "json"
    )
    events = [json.loads(line) for line in result.stderr.splitlines()]
    items = {event["item"]: (event["status"], event["count"]) for event in events if "item" in event}
    assert items == {"scene.tif": ("done", 2), "gone.tif": ("failed", 2)}
    assert [event["error"].split(":")[0] for event in events if "error" in event] == ["gone.tif"]
    assert "--factor takes" in json.loads(landsift.fails(2, "zoom", "--factor", 0, "--progress", "json"))["error"]

import csv
import json
import subprocess
import time
import zlib
from pathlib import Path

import products
import pytest
from support import ROOT, make_scene, read, warned, write

NAMES = ["a", "Área 森 1", "=c"]
SCENES = [f"in/{name}.tif" for name in NAMES]
OPTIONS = ["--model", "m.model", "--out-dir", "out"]


@pytest.fixture(autouse=True)
def _inputs(landsift, scene):
    landsift("train", "scene.tif", "--labels", "labels.tif", "-o", "m.model")
    for index, path in enumerate(SCENES):
        write(path, scene[:, index:, 3 * index :])


def statuses(landsift, *words):
    return [entry["status"] for entry in landsift("batch", *OPTIONS, *words)["scenes"]]


def test_each_scene_gets_classifys_map_and_its_areas(landsift, scene):
    for index, band in enumerate(scene):
        write(f"in/2024.06.01/x_B{index + 1}.tif", band)
    assert statuses(landsift, *SCENES, "in/2024.06.01/", "--majority", 3) == ["done"] * 4
    for name, path in zip([*NAMES, "2024.06.01"], [*SCENES, "in/2024.06.01"], strict=True):
        assert (read(f"out/{name}.tif") == landsift.map(path, "--model", "m.model", "--majority", 3)).all()
    rows = list(csv.DictReader(Path("out/summary.csv").read_text("utf-8-sig").splitlines()))
    assert (rows[0]["scene"], int(rows[0]["pixels"])) == ("a.tif", (read("out/a.tif") == 1).sum())
    assert float(rows[0]["area_ha"]) == int(rows[0]["pixels"]) / 100
    assert json.loads(Path("out/summary.json").read_text())["scenes"][0]["classes"][0]["pixels"] == int(
        rows[0]["pixels"]
    )


def test_a_rerun_redoes_only_what_changed(landsift, scene):
    first = landsift("batch", *SCENES, *OPTIONS)["scenes"]
    assert landsift("batch", *SCENES, *OPTIONS, "--threads", 1)["scenes"] == [
        {**entry, "status": "skipped"} for entry in first
    ]
    write(SCENES[1], scene[:, 1:, :-3])
    Path("out/=c.tif").write_bytes(b"II*")
    assert statuses(landsift, *SCENES) == ["skipped", "done", "done"]
    assert statuses(landsift, *SCENES, "--majority", 3) == ["done"] * 3
    landsift("train", "scene.tif", "--labels", "labels.tif", "-k", 3, "-o", "m.model", "--overwrite")
    assert statuses(landsift, *SCENES, "--majority", 3) == ["done"] * 3
    for hidden in (9, 10):
        assert statuses(landsift, SCENES[0], "--mask", write("mask.tif", (scene[0] > hidden).astype("uint8"))) == [
            "done"
        ]


@pytest.mark.parametrize("version", [1, 2])
def test_a_record_of_an_earlier_format_is_read_whole(landsift, version):
    statuses(landsift, SCENES[0])
    path, stamp = Path("out/.landsift/a.json"), Path(SCENES[0]).stat()
    kept = json.loads((ROOT / "tests/data/batch-record-1.json").read_text())
    kept["map"] = json.loads(path.read_text())["map"]
    kept["source"]["scene"] = [
        {
            "file": str(Path(SCENES[0]).resolve()),
            "size": stamp.st_size,
            "modified": stamp.st_mtime_ns,
            "changed": stamp.st_ctime_ns,
        }
    ]
    if version == 2:
        checksum = zlib.crc32(json.dumps(kept["source"], indent=2).encode() + b"\n")
        later = json.loads((ROOT / "tests/data/batch-record-2.json").read_text())
        kept = later | {"source": f"{checksum:08x}", "map": kept["map"]}
    path.write_text(json.dumps(kept))
    entry = landsift("batch", SCENES[0], "--model", ROOT / "tests/data/version-1.model", "--out-dir", "out")["scenes"][
        0
    ]
    assert entry == {"scene": SCENES[0], "status": "skipped", "output": "out/a.tif", **kept["result"]}


def test_a_bad_scene_does_not_stop_the_rest(landsift, scene):
    write("in/thin.tif", scene[:2])
    write("in/bright.tif", scene + 15.0)
    result = landsift.run("batch", "in/missing.tif", "in/thin.tif", "in/bright.tif", *OPTIONS, "--json")
    summary = json.loads(result.stdout)
    assert (result.returncode, [entry["status"] for entry in summary["scenes"]]) == (3, ["failed", "failed", "done"])
    assert "2 bands" in summary["scenes"][1]["error"]
    assert warned(summary, "in/bright.tif")
    assert "3 of 3" in result.stderr
    assert "\r" not in result.stderr


def test_it_replaces_no_file_of_the_users(landsift, scene):
    before = Path(write("out/a.tif", scene)).read_bytes()
    for words in ([SCENES[0]], ["out/a.tif", "--overwrite"]):
        assert landsift.run("batch", *words, *OPTIONS).returncode in (3, 4)
        assert Path("out/a.tif").read_bytes() == before
    Path("out/summary.csv").write_text("mine")
    assert "summary.csv" in landsift.fails(2, "batch", *SCENES, *OPTIONS)


def test_two_scenes_with_one_name_are_refused_before_any_work(landsift):
    assert "same name" in landsift.fails(2, "batch", *SCENES, "other/a.vrt", *OPTIONS, "--shard", "2/2")


def test_shards_share_out_a_list_as_people_type_it(landsift):
    Path("scenes.txt").write_bytes(f'\ufeff# June\r\n{SCENES[0]} \r\n\r\n"{SCENES[1]}"\r\n{SCENES[2]};\r\n'.encode())
    for shard, expected in ((1, NAMES[::2]), (2, NAMES[1:2])):
        statuses(landsift, "--list", "scenes.txt", "--shard", f"{shard}/2")
        assert [
            entry["scene"] for entry in json.loads(Path(f"out/summary-{shard}-of-2.json").read_text())["scenes"]
        ] == [f"{name}.tif" for name in expected]
    assert "1 to N" in landsift.fails(2, "batch", *SCENES, *OPTIONS, "--shard", "0/2")


def test_a_kill_and_two_runs_at_once_damage_nothing(landsift):
    values = make_scene(height=300, width=300)[0]
    scenes = [write(f"many/{index}.tif", values) for index in range(12)]
    command = [landsift.program, "batch", *scenes, *OPTIONS, "--json", "--quiet"]
    with subprocess.Popen(command) as victim:
        while not list(Path().glob("out/*.tif")) and victim.poll() is None:
            time.sleep(0.002)
        victim.kill()
    runs = [subprocess.Popen(command, stdout=subprocess.PIPE) for _ in range(2)]
    results = [json.loads(run.communicate()[0])["scenes"] for run in runs]
    assert [run.returncode for run in runs] == [0, 0]
    assert all("skipped" in (one["status"], other["status"]) for one, other in zip(*results, strict=True))
    expected = landsift.map(scenes[0], "--model", "m.model")
    assert all((read(f"out/{index}.tif") == expected).all() for index in range(12))
    assert not list(Path("out").rglob("*.work"))


@pytest.mark.parametrize("script", ["nightly.sh", "slurm-array.sh"])
def test_the_examples_run(landsift, script, monkeypatch):
    examples = ROOT / "docs/examples"
    Path("in").rename("scenes")
    Path("m.model").rename("landcover.model")
    Path("batch.conf").write_text((examples / "batch.conf").read_text())
    Path("scenes.txt").write_text("scenes/a.tif\nscenes/=c.tif\n")
    monkeypatch.setenv("PATH", str(Path(landsift.program).parent), prepend=":")
    monkeypatch.setenv("SLURM_ARRAY_TASK_ID", "1")
    monkeypatch.setenv("SLURM_ARRAY_TASK_COUNT", "2")
    subprocess.run([examples / script], check=True)
    assert read("maps/a.tif").shape == (30, 40)


def test_each_product_has_its_own_clouds_and_date(landsift):
    labels = write("classes.tif", products.CLASSES)
    landsift("train", products.landsat(5), "--labels", labels, "-o", "m.model", "--overwrite")
    clear = products.landsat(9)
    write(next(Path(clear).glob("*QA_PIXEL*")), products.quality(21824, 21824, 21824, 1, "uint16"))
    scenes = [products.packed(products.landsat(7), "gztar"), products.packed(products.safe(), "zip"), clear]
    first = landsift("batch", *scenes, *OPTIONS)["scenes"]
    assert [entry["clear_share"] for entry in first] == pytest.approx([22 / 30, 22 / 30, 1])
    assert [Path(entry["output"]).stem for entry in first] == [scene.split(".")[0] for scene in scenes]
    assert landsift("batch", *scenes, *OPTIONS)["scenes"] == [{**entry, "status": "skipped"} for entry in first]
    row = list(csv.DictReader(Path("out/summary.csv").read_text("utf-8-sig").splitlines()))[-1]
    assert (row["date"], float(row["clear_share"])) == ("2019-06-11", 1)
    for pattern in ("*QA_PIXEL*", "*MTL.xml"):
        next(Path(clear).glob(pattern)).touch()
        assert statuses(landsift, *scenes) == ["skipped", "skipped", "done"]


def test_confidence_and_preview_go_with_their_map(landsift):
    both = [SCENES[0], "--confidence", "--preview"]
    statuses(landsift, SCENES[0])
    Path("out/a-preview.png").write_text("mine")
    assert "no batch wrote it" in landsift.run("batch", *both, *OPTIONS).stderr
    Path("out/a-preview.png").unlink()
    assert [statuses(landsift, *words) for words in (both, both, both[:1])] == [["done"], ["skipped"], ["skipped"]]
    landsift.classify(SCENES[0], "--model", "m.model", "--confidence", "c.tif", "--preview", "p.png")
    assert (read("out/a-confidence.tif") == read("c.tif")).all()
    assert (read("out/a-preview.png") == read("p.png")).all()
    assert statuses(landsift, SCENES[0], "--majority", 3) == ["done"]
    assert not list(Path("out").glob("a-*"))
    assert "both become" in landsift.fails(2, "batch", *both[:1], "a-confidence.tif", "--confidence", *OPTIONS)

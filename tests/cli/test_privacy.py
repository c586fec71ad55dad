"""No output holds a folder of the user's, a secret, or a training position."""

import re
import shutil
import zipfile
from pathlib import Path

import numpy as np
import pytest
from osgeo import gdal
from series import Series
from stac_api import item, page
from support import PIXEL, ROOT, X0, Y0, about, box, point, read, warned, write, write_vector

FOLDER, SECRET = "Acme Farms", "SECRET"
PLOTS = [(col, row) for col in range(1, 40, 5) for row in range(2, 30, 4)]
POSITIONS = [f"{X0 + (col + 0.5) * PIXEL:.0f}" for col in range(1, 40, 5)]


def contents_of(path):
    """Its bytes, and the text that is packed in them."""
    if zipfile.is_zipfile(path):
        with zipfile.ZipFile(path) as archive:
            return b"".join(map(archive.read, archive.namelist()))
    return path.read_bytes()


def test_no_command_writes_a_folder_a_secret_or_a_position(landsift, server, api):
    series = Series([10, 40], cloud=0.1)
    home = Path(FOLDER).absolute()
    shutil.move("2021", home)
    dates = [home / Path(file).name for file in series.files]
    scene = server.url(f"{FOLDER.replace(' ', '%20')}/{dates[0].name}?a=b''c&sig={SECRET}", f"me:{SECRET}@")
    Path(FOLDER.replace(" ", "%20")).symlink_to(home)
    # One plot lies off the scene, so that each run has a warning that names a file.
    plots = [(point(col, row), int(series.classes[row, col])) for col, row in PLOTS] + [(point(900, 0), 1)]
    labels = f"--labels={write_vector(home / 'plots.gpkg', plots)}"
    truth = write(home / "truth.tif", series.classes, nodata=0)
    zones = write_vector(home / "zones.gpkg", [(box(0, 0, 60, 30), "west")])
    (home / "merge.csv").write_text("from,to\n3,2\n")
    (home / "list.txt").write_text("\n".join(map(str, dates)))
    for date in series.dates:
        write(home / f"masks/{date}_m.tif", np.uint8(np.eye(30, 40)))
    extras = ["--dem", write(f"{FOLDER}/dem.tif", series.classes * 9.0), "--extra", server.url(f"labels.tif?{SECRET}")]
    write("labels.tif", series.classes)
    year = ["--list", home / "list.txt", "--period", "month", "--mask", home / "masks/*_m.tif", "--mask-values", 1]
    later = shutil.copy(dates[1], home / "s_20220210.tif")
    out = home / "out"
    out.mkdir()

    def reports(name, endings="html csv json txt"):
        return [f"--report={out}/{name}.{ending}" for ending in endings.split()]

    mapped, model, part = out / "map.tif", out / "m.model", out / "part.tif"
    api.answer_in_turn(page([item(1) | {"links": [{"rel": "self", "href": f"m1?key={SECRET}"}]}]))
    calls = [
        ["search", f"{api.url}?key={SECRET}", "--collection", "c", "--area", zones, "-o", out / "items.json"],
        ["classify", scene, labels, "--validate", *reports("c"), "--confidence", out / "sure.tif", "-o", mapped],
        ["classify", scene, labels, "--window", 0, 0, 9, 9, "--preview", out / "p.png", "-o", part],
        ["train", scene, labels, "--validate", *reports("t"), "-o", model],
        ["train", *year, *extras, labels, "--crop", zones, "-o", out / "year.model"],
        ["composite", *year, *extras, "--grid", truth, "-o", out / "cube.tif"],
        ["tune", scene, labels, "-k", 1, "--context", "none", "-o", out / "tuned.model"],
        ["estimate", scene, labels, "--field", "class", "--validate", *reports("e", "html csv"), "-o", out / "e.tif"],
        ["cluster", scene, "--classes", 3, "--save-model", out / "k.model", "-o", out / "k.tif"],
        ["batch", scene, dates[1], home / "lost.tif", "--model", model, "--zones", zones, "--out-dir", out / "maps"],
        ["history", dates[0], later, "--model", model, *reports("h"), "--out-dir", out / "years"],
        ["areas", out / "e.tif", "--zones", zones, *reports("q")],
        ["assess", mapped, "--reference", truth, "--beside", scene, *reports("a")],
        ["areas", mapped, "--zones", zones, *reports("z"), "-o", out / "z.xlsx"],
        ["change", mapped, truth, *reports("d"), "-o", out / "d.tif"],
        ["join", part, "-o", out / "j.vrt"],
        ["join", mapped, truth, "-o", out / "j.tif"],
        ["reclass", mapped, "--table", home / "merge.csv", "-o", out / "r.tif"],
        ["filter", "majority", mapped, "-o", out / "f.tif"],
        ["zoom", scene, "-o", out / "large.tif"],
        ["draw", mapped, "--beside", scene, "-o", out / "f.svg"],
        ["polygons", mapped, "-o", out / "p.gpkg"],
        # What these write as places is what they are asked for.
        ["sample", mapped, "--count", 9, "-o", out / "places.gpkg"],
        ["match", dates[0], "--template-at", 9, 9, 5, "-o", out / "places-found.gpkg"],
        ["extract", scene, labels, "-o", out / "places.csv"],
        ["audit", scene, labels, *reports("u", "html csv"), "-o", out / "places-audited.gpkg"],
    ]
    commands = {command["name"] for command in landsift("describe")["commands"]}
    assert {call[0] for call in calls} == commands - {"info", "describe"}  # which write nothing
    for call in calls:
        result = landsift.run(*call)
        assert result.returncode == (3 if call[0] == "batch" else 0), result.stderr
        assert SECRET not in result.stdout + result.stderr
    assert "plots.gpkg" in about(mapped)["metadata"][""]["LANDSIFT_WARNINGS"]
    for path in filter(Path.is_file, out.rglob("*")):
        private = ["Acme", SECRET, Path.cwd().name, *([] if path.name.startswith("places") else POSITIONS)]
        assert [word for word in private if word.encode() in contents_of(path)] == [], path


def test_a_map_knows_its_training_data_by_hashes_that_many_pixels_share(landsift):
    random = np.random.default_rng(0)
    write("scene.tif", random.integers(1, 99, (2, 300, 300)).astype("uint8"))

    def plots(name):
        return write_vector(name, [(point(*random.integers(0, 300, 2)), 1 + i % 3) for i in range(60)])

    landsift.classify("scene.tif", "--labels", plots("training.gpkg"))
    bits = int(about("map.tif")["metadata"][""]["LANDSIFT_TRAINING_HASHES"].split()[1])
    assert 300 * 300 / 2**bits > 100
    gdal.VectorTranslate("saved.geojson", "training.gpkg", dstSRS="EPSG:4326")
    assert warned(landsift("assess", "map.tif", "--reference", "saved.geojson"), "training data")
    others = [plots(f"{i}.gpkg") for i in range(10)] + [write("all.tif", read("map.tif"), nodata=0)]
    for reference in others:
        assert not warned(landsift("assess", "map.tif", "--reference", reference), "training data")


@pytest.mark.parametrize("call", [["filter", "majority", "old.tif"], ["join", "old.tif"]])
def test_the_positions_in_an_earlier_releases_map_serve_but_are_not_passed_on(landsift, scene, call):
    classes = read("labels.tif") + read("truth.tif")
    landsift("classify", "scene.tif", "--labels", "labels.tif", "--window", 0, 0, 40, 30, "-o", "old.tif")
    witnesses = " ".join(f"{X0 + 10 * col + 5} {Y0 - 10 * row - 5} {classes[row, col]}" for col, row in PLOTS[:32])
    old = {"LANDSIFT_WITNESSES": witnesses, "LANDSIFT_WINDOW": "0, 0, 40, 30", "LANDSIFT_SCENE": f"{FOLDER}/scene.tif"}
    gdal.Open("old.tif", gdal.GA_Update).SetMetadata(old)
    landsift(*call, "-o", "new.tif")
    assert not re.search("|".join(["Acme", *POSITIONS]), str(about("new.tif")["metadata"]))
    write_vector("plots.gpkg", [(point(col, row), int(classes[row, col])) for col, row in PLOTS])
    for name in ("old.tif", "new.tif"):
        assert warned(landsift("assess", name, "--reference", "plots.gpkg"), "training data")


def test_the_positions_in_an_earlier_releases_model_serve_but_are_not_passed_on(landsift):
    samples = ROOT / "sample_scenes"
    landsift.classify(samples / "scene.tif", "--model", ROOT / "tests/data/version-3-knn.model")
    assert "LANDSIFT_WITNESSES" not in about("map.tif")["metadata"][""]
    assert warned(landsift("assess", "map.tif", "--reference", samples / "training.tif"), "training data")

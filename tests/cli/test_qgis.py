"""The plugin's zip, in real QGIS without a display. QGIS has a process of its own, in which `in_qgis.py` runs."""

import configparser
import json
import re
import shutil
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from support import (
    QGIS_PREFIX,
    ROOT,
    about,
    box,
    features_of,
    huge_vrt,
    make_scene,
    point,
    qgis_environment,
    read,
    write,
    write_vector,
)

# Debian's wrapper passes a wrong flag.
QGIS_PROCESS = shutil.which(f"{QGIS_PREFIX}/bin/qgis_process.bin") or shutil.which("qgis_process")
pytestmark = pytest.mark.skipif(not QGIS_PROCESS, reason="QGIS is not installed")

AREAS = [(box(0, 0, 7, 5), "wet"), (box(7, 0, 7, 5), "dry"), (box(14, 0, 6, 5), "town"), (box(0, 5, 7, 5), "dry")]


@pytest.fixture(autouse=True)
def _profile(landsift, scene, tmp_path, monkeypatch):
    for name, value in qgis_environment(landsift.program, tmp_path).items():
        monkeypatch.setenv(name, value)
    write_vector("areas.gpkg", AREAS[:2], layer="other")
    write_vector("areas.gpkg", AREAS, layer="training")


def in_qgis(name):
    result = subprocess.run(
        [sys.executable, Path(__file__).with_name("in_qgis.py"), name], capture_output=True, text=True, check=False
    )
    assert result.returncode == 0, result.stderr
    return json.loads(result.stdout)


def test_every_command_is_an_algorithm_that_runs(landsift):
    write_vector("plots.gpkg", [(box(i, i, 2, 2), 1.5 * i, i) for i in range(9)], fields=("volume", "height"))
    assert sorted(in_qgis("every_command")) == sorted(command["name"] for command in landsift("describe")["commands"])
    assert (read("qgis.tif") == landsift.map("scene.tif", "--labels", "labels.tif", "-k", 3, "--context", "3,5")).all()
    assert read("median.tif").shape == (2, 30, 40)
    assert read("cube.tif").shape == (4 + 2 + 4, 30, 40)


def test_it_takes_layers_as_qgis_has_them_and_styles_the_map(landsift, scene):
    for index, band in enumerate(scene):
        write(f"band; {index}.tif", band)
    result = in_qgis("layers")
    assert result["bands"] == [f"band; {index}.tif" for index in (2, 0, 3)]
    assert result["legend"] == result["categories"] == ["dry", "town", "wet"]
    assert result["selected"] == ["town", "wet"]
    expected = landsift.map("scene.tif", "--bands", "3,1,4", "--labels", "areas.gpkg", "--layer", "training")
    assert all((read(f"{name}.tif") == expected).all() for name in ("layer", "memory"))


def test_rasters_have_the_nodata_and_the_crs_that_the_project_gives_them(scene):
    assert in_qgis("changed_rasters") == ["dry", "town", "wet"]
    for name, hidden in {"value": scene == 20, "range": (scene >= 20) & (scene <= 22)}.items():
        assert (read(f"{name}.tif") == np.where(hidden, about(f"{name}.tif")["bands"][0]["noDataValue"], scene)).all()
    assert "34N" in about("crs.tif")["coordinateSystem"]["wkt"]
    assert (read("virtual.tif") == scene[0] + scene[1]).all()


def test_it_takes_products_and_dates(landsift):
    shutil.copytree(ROOT / "sample_scenes/series", "series")
    assert in_qgis("series") == ["2024-04", "2024-05", "2024-06"]
    words = ["--labels", "series/training.geojson", "--period", "month", "--from", "2024-04-01", "--to", "2024-06-30"]
    assert (read("qgis.tif") == landsift.map(*Path("series").glob("*.tar"), *words)).all()


def test_every_kind_of_output_is_styled():
    shutil.copytree(ROOT / "sample_scenes/series", "series")
    write_vector("plots.gpkg", [(box(i, i, 2, 2), 1.5 * i) for i in range(9)], fields=("volume",))
    styles = in_qgis("styles")
    classes = ["forest", "maize", "town", "water", "wheat"]
    assert styles.pop("estimate")[0] == "singlebandpseudocolor"
    assert styles.pop("change")[:2] == ["paletted", "forest unchanged"]
    assert styles == {
        "classify": ["paletted", *classes],
        "confidence": ["singlebandpseudocolor", 0, 1],
        "reclass": ["paletted", "forest", "town", "water", "cropland"],
        "composite": ["multibandcolor", 3, 2, 1],
        "extract": ["categorizedSymbol", *classes],
        "parcels": ["categorizedSymbol", *classes],
        "audit": ["categorizedSymbol", "Suspect", "Not suspect"],
        "sample": ["categorizedSymbol", "To label"],
        "areas": ["singleSymbol", True],
        "match": ["singleSymbol", False],
    }


def test_each_form_is_short_and_in_words():
    forms = in_qgis("forms")
    assert max(len(form["front"]) for form in forms.values()) <= 10
    assert forms["classify"]["front"][3:6] == ["PERIOD", "LABELS", "FIELD"]
    assert "classification" in forms["classify"]["tags"]
    for form in forms.values():
        assert len(set(form["captions"])) == len(form["captions"])
        assert [caption for caption in form["captions"] if re.search(r"^.{0,2}$|\b[A-Z]+(=|,\.\.\.|\|)", caption)] == []


def test_a_value_that_equals_the_usual_default_counts_where_it_applies(landsift):
    write_vector("few.gpkg", [(box(0, 0, 5, 2), "wet"), (box(7, 0, 5, 2), "dry")])
    assert landsift.classify("scene.tif", "--labels", "few.gpkg")["k"] == 5
    assert in_qgis("default_values") == {"unset": 5, "typed": 15, "forest": None, "saved": 5}


def test_lists_an_extent_and_masks_of_dates_do_what_the_shell_does(landsift, scene, expected):
    for day in (1, 2):
        write(f"dates/s_2024060{day}.tif", scene[:2] * day, names=["red", "nir"])
        write(f"masks/m_2024060{day}.tif", (scene[day] % 3 == 0).astype(np.uint8))
    in_qgis("lists_and_extent")
    words = [
        "--mask",
        "masks/*.tif",
        "--mask-values",
        1,
        "--statistic",
        "min,max",
        "--index=ndvi",
        "--index=twice=2*red",
    ]
    landsift("composite", "dates", "--period", "month", *words, "-o", "shell.tif")
    assert np.array_equal(read("cube.tif"), read("shell.tif"), equal_nan=True)
    assert np.array_equal(read("part.tif"), expected[5:20, 25:38])  # all the labels lie outside it
    assert np.array_equal(read("cropped.tif"), scene[:, 5:20, 25:38])


def test_the_log_has_the_summary_and_models_get_its_numbers(landsift, expected):
    truth = make_scene()[1]
    places = [(col, row) for row, col in np.argwhere(expected == 1)[::2]]
    places += [(col, row) for value in (2, 3) for row, col in np.argwhere(expected == value)[::40]]
    write_vector("points.gpkg", [(point(*at), int(truth[at[::-1]] if expected[at[::-1]] > 1 else 2)) for at in places])
    write_vector("plots.gpkg", [(box(i, i, 2, 2), 1.5 * i) for i in range(9)], fields=("volume",))
    result = in_qgis("logs_and_numbers")
    shell = landsift("assess", "map.tif", "--reference", "points.gpkg", "--area-adjusted")
    assert result["accuracy"] == shell["overall_accuracy"] > shell["unweighted"]["overall_accuracy"] + 0.2
    printed = landsift.run("assess", "map.tif", "--reference", "points.gpkg", "--area-adjusted").stdout
    assert " ".join(printed.split()) in " ".join(result["log"].split())
    assert all(error >= 0 for error in result["errors"])


def test_results_have_the_users_names_and_ids():
    names = ["town", *["wet", "dry"] * 5]
    write_vector(
        "many.shp", [(box(3 * place, 0, 3, 5), name, 7) for place, name in enumerate(names)], fields=("class", "fid")
    )
    result = in_qgis("users_names")
    assert result["layers"] == ["Confidence of Valley", "Field visits", "Land cover of Valley", "Valley"]
    assert result["error"] == "Field visits.gpkg has no field 'crop'; its fields are: class, fid"
    assert "--labels 'Field visits.gpkg'" in result["command"]
    assert "<title>Audit of Field visits.gpkg" in Path("audit.html").read_text()
    audited = {feature["source_fid"]: feature["class"] for feature in features_of("audit.gpkg")}
    assert audited == dict(list(enumerate(names))[1:])


def test_the_zip_has_what_the_plugin_repository_requires():
    folder = Path("qgis/profiles/default/python/plugins/landsift_qgis")
    metadata = configparser.ConfigParser()
    metadata.read(folder / "metadata.txt")
    required = [
        "name",
        "description",
        "about",
        "version",
        "qgisMinimumVersion",
        "author",
        "email",
        "tracker",
        "repository",
    ]
    assert all(metadata["general"][key] and not metadata["general"][key].startswith("@") for key in required)
    assert all((folder / name).is_file() for name in ("LICENSE", "__init__.py", metadata["general"]["icon"]))


def test_it_works_in_a_model_and_in_the_example_script(landsift):
    assert 0.5 < in_qgis("model_and_script")["accuracy"] <= 1
    landsift.classify("scene.tif", "--labels", "labels.tif", "--majority", 3)
    assert (read("modelled.tif") == read("map.tif")).all()


def test_it_shows_progress_and_can_be_cancelled(landsift, tmp_path):
    huge_vrt("huge.vrt", 100_000, 100_000)
    result = in_qgis("cancel")
    assert "interrupted" in result["error"]
    assert result["progress"] > 0
    assert not [*tmp_path.glob(".landsift*"), *tmp_path.glob("never*")]


def test_a_missing_program_says_how_to_install_it(monkeypatch):
    monkeypatch.setenv("LANDSIFT", "/nowhere")
    assert "apt install" in in_qgis("missing")["error"]


def test_qgis_process_runs_it(landsift, expected, tmp_path):
    subprocess.run([QGIS_PROCESS, "plugins", "enable", "landsift_qgis"], check=True, capture_output=True)
    words = ["SCENE=scene.tif", "LABELS_RASTER=labels.tif", f"OUTPUT={tmp_path}/process.tif", "METHOD=knn", "K=15"]
    subprocess.run([QGIS_PROCESS, "run", "landsift:classify", "--", *words], check=True)
    assert np.array_equal(read("process.tif"), expected)

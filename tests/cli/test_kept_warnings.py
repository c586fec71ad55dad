"""A map keeps its warnings, and whatever is made from it repeats them."""

from pathlib import Path

import pytest
from support import about, box, warned, write_vector

WARNING = "1 feature of l.gpkg left out: outside scene.tif"


@pytest.fixture
def _labels(landsift, scene):
    Path("private").mkdir()
    write_vector("private/l.gpkg", [(box(0, 0, 7, 5), 1), (box(7, 0, 7, 5), 2), (box(900, 0, 7, 5), 2)])


pytestmark = pytest.mark.usefixtures("_labels")
TRAINED = ["scene.tif", "--labels", "private/l.gpkg"]


def kept_by(path):
    return about(path)["metadata"][""].get("LANDSIFT_WARNINGS")


@pytest.mark.parametrize("form", [[], ["--format", "cog"], ["--co", "COMPRESS=LZW"]])
def test_a_map_keeps_its_warnings_in_its_own_file(landsift, form):
    landsift.classify(*TRAINED, *form, "--confidence", "c.tif")
    Path("map.tif.aux.xml").unlink()
    assert (kept_by("map.tif"), kept_by("c.tif")) == (WARNING, WARNING)
    assert (about("map.tif")["metadata"]["IMAGE_STRUCTURE"].get("LAYOUT") == "COG") == ("cog" in form)


@pytest.mark.parametrize("ending", ["html", "txt", "csv", "json"])
@pytest.mark.parametrize("call", ["areas", "assess --reference truth.tif", "change map.tif -o change.tif"])
def test_every_report_repeats_them(landsift, call, ending):
    landsift.classify(*TRAINED)
    command, *options = call.split()
    assert warned(landsift(command, "map.tif", *options, "--report", f"r.{ending}"), WARNING)
    assert f"map.tif was made with a warning: {WARNING}" in Path(f"r.{ending}").read_text()


def test_they_outlast_joining_and_filtering_and_reach_a_figure(landsift):
    for row in (0, 15):
        landsift("classify", *TRAINED, "--window", 0, row, 40, 15, "-o", f"{row}.tif")
    landsift("join", "0.tif", "15.tif", "-o", "whole.vrt")
    assert kept_by("whole.vrt") == WARNING
    landsift("filter", "majority", "whole.vrt", "-o", "once.tif")
    landsift("filter", "majority", "once.tif", "-o", "twice.tif")
    assert kept_by("twice.tif") == f"whole.vrt was made with a warning: {WARNING}"
    landsift("draw", "twice.tif", "-o", "f.svg")
    assert WARNING in Path("f.svg").read_text()


def test_a_map_keeps_no_warning_of_its_style_or_its_reference(landsift):
    Path("map.qml").write_text("<qgis>mine</qgis>")
    summary = landsift.classify("scene.tif", "--labels", "labels.tif", "--reference", "private/l.gpkg")
    assert warned(summary, "style")
    assert warned(summary, "left out")
    assert kept_by("map.tif") is None

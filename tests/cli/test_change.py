import csv
from pathlib import Path

import numpy as np
import pytest
from osgeo import gdal, ogr
from support import TRAINED, TRANSFORM, about, column, named_map, noted, read, warned, write

NAMES = {1: "Forest", 2: "Crops", 3: "Water"}
CALL = ["change", "a.tif", "b.tif", "-o", "c.tif"]


def table(before, after, ids):
    return np.array([[np.sum((before == row) & (after == col)) for col in ids] for row in ids])


@pytest.fixture
def dates():
    before, after = np.random.default_rng(0).integers(0, 4, (2, 60, 70), np.uint8)
    named_map("a.tif", before, NAMES)
    named_map("b.tif", after, NAMES)
    return before, after


def test_the_matrix_and_the_map_are_numpys(landsift, dates):
    before, after = dates
    summary = landsift(*CALL)
    expected = table(before, after, NAMES)
    assert (summary["matrix"], column(summary, "name")) == (expected.tolist(), list(NAMES.values()))
    assert summary["matrix_ha"] == (expected / 100).tolist()
    assert column(summary, "gain_ha") == pytest.approx((expected.sum(0) - expected.diagonal()) / 100)
    assert column(summary, "net_ha") == pytest.approx((expected.sum(0) - expected.sum(1)) / 100)
    assert summary["changed_share"] == pytest.approx(1 - expected.trace() / expected.sum())
    assert (read("c.tif") == np.where(before * after > 0, 10 * before + after, 0)).all()
    assert about("c.tif")["bands"][0]["categories"][11:13] == ["Forest unchanged", "Forest to Crops"]
    assert len({own["color"] for own in summary["transitions"]}) == 9
    assert warned(summary, "% of a.tif is left out")


@pytest.mark.parametrize("ids", [(0, 7, 44), (111, 312, 523), (-5, 1, 70000)])
def test_any_ids_get_a_class_for_each_pair(landsift, ids):
    before, after = np.array(ids, np.int32)[np.random.default_rng(1).integers(0, 3, (2, 30, 30))]
    summary = landsift("change", write("a.tif", before), write("b.tif", after), "-o", "c.tif")
    assert summary["matrix"] == table(before, after, ids).tolist()
    for own in summary["transitions"]:
        assert ((read("c.tif") == own["id"]) == ((before == own["from"]) & (after == own["to"]))).all()


def test_classes_match_by_name_and_grids_by_place(landsift, dates):
    before, after = dates
    renumbered = np.uint8([0, 3, 1, 2])[after].repeat(3, 0).repeat(3, 1)[:, 30:]
    finer = (TRANSFORM[0] + 100, 10 / 3, 0, TRANSFORM[3], 0, -10 / 3)
    named_map("b.tif", renumbered, {3: "FOREST", 1: "crops", 2: "Water"}, transform=finer)
    summary = landsift(*CALL)
    assert summary["matrix"] == table(before[:, 10:], after[:, 10:], NAMES).tolist()
    assert noted(summary, "a.tif and b.tif number these classes differently")
    assert about("c.tif")["geoTransform"] == list(TRANSFORM)


def test_a_map_in_another_crs_is_compared_where_it_lies(landsift):
    values = np.uint8([[1, 2], [3, 1]]).repeat(50, 0).repeat(50, 1)
    gdal.Warp("b.tif", write("a.tif", values, nodata=0), dstSRS="EPSG:4326", width=500, height=500)
    assert landsift(*CALL)["changed_share"] == 0


def test_maps_that_cannot_be_compared_get_a_clear_error(landsift, dates):
    named_map("b.tif", dates[1], NAMES, transform=(0, 10, 0, 1000, 0, -10))
    assert "no pixel in common" in landsift.fails(3, *CALL)
    named_map("b.tif", dates[1], {1: "Sand", 2: "Rock", 3: "Ice"})
    assert "share no class: 1 Forest, 2 Crops, 3 Water, against 1 Sand" in landsift.fails(3, *CALL)
    write("b.tif", dates[1] * 10, nodata=0)
    assert "share no class" in landsift.fails(3, *CALL)
    write("b.tif", np.arange(4200).reshape(60, 70))
    write("a.tif", np.ones((60, 70), np.uint8))
    assert "limit of 4,096" in landsift.fails(3, *CALL)


def test_the_reports_keep_names_as_text(landsift, dates):
    for path, values in zip(("a.tif", "b.tif"), dates, strict=True):
        named_map(path, values, {**NAMES, 1: "=<b>1</b>"})
    summary = landsift(*CALL, "--report", "r.csv", "--report", "r.html", "--title", "<i>Loss</i>")
    rows = list(csv.reader(Path("r.csv").read_text(encoding="utf-8-sig").splitlines()))
    assert rows[5][1:] == ["'=<b>1</b>", "Crops", "Water"]
    assert [list(map(float, row[1:])) for row in rows[6:9]] == summary["matrix_ha"]
    page = Path("r.html").read_text()
    assert "<b>1<" not in page
    for words in (
        "<h1>&lt;i&gt;Loss",
        "=&lt;b&gt;1&lt;/b&gt; to Crops",
        "Gains and losses",
        "From one class to another",
    ):
        assert words in page


def test_a_sample_of_the_change_estimates_its_areas(landsift, dates):
    transitions = landsift(*CALL)["transitions"]
    landsift("sample", "c.tif", "--per-class", 5, "-o", "s.gpkg")
    ogr.Open("s.gpkg", 1).ExecuteSQL("UPDATE s SET reference = map_name")
    adjusted = landsift("assess", "c.tif", "--reference", "s.gpkg", "--area-adjusted")["area_adjusted"]
    assert column(adjusted, "area_ha") == pytest.approx([own["area_ha"] for own in transitions])


def test_the_scenes_dates_pass_from_map_to_map(landsift, scene):
    for name, date in (("a", "2024-06-01"), ("b", "2019-06-01")):
        gdal.Translate(f"scene_{date}.tif", "scene.tif")
        landsift("classify", f"scene_{date}.tif", *TRAINED[1:], "-o", f"rough-{name}.tif")
        landsift("filter", "majority", f"rough-{name}.tif", "-o", f"{name}.tif")
    assert warned(landsift(*CALL), "2024-06-01", "2019-06-01", "wrong way round")
    landsift("draw", "c.tif", "-o", "c.svg")
    assert "Imagery of 2024-06-01 and 2019-06-01." in Path("c.svg").read_text()

"""Stratified samples: drawing them, and assessing any later map with them."""

import csv
from pathlib import Path

import numpy as np
import pytest
from osgeo import ogr
from support import X0, Y0, box, column, point, read, warned, write, write_vector

# The 40 points of Stehman (2014, International Journal of Remote Sensing 35), ten in each stratum.
STEHMAN_SIZES = [40_000, 30_000, 20_000, 10_000]
STEHMAN_MAP = "AAAAAAABBB" "ABBBBBBBBB" "BBCCCCCCBB" "DDDDDDDDDD"  # fmt: skip
STEHMAN_TRUTH = "AAAAACBABC" "ABBBBBAABB" "CCCCCDDBBA" "DDDDDDDCCB"  # fmt: skip
FIELDS = ("reference", "stratum", "stratum_pixels")


def ratio(strata, sizes, top, bottom):
    """Stehman's estimator and its 95% half-width, from a value for each point."""
    groups = [strata == stratum for stratum in np.unique(strata)]
    totals = [sum(sizes[inside][0] * values[inside].mean() for inside in groups) for values in (top, bottom)]
    residual = top - totals[0] / totals[1] * bottom
    variance = sum(sizes[inside][0] ** 2 * residual[inside].var(ddof=1) / inside.sum() for inside in groups)
    return totals[0] / totals[1], 1.96 * np.sqrt(variance) / totals[1]


def label(path, truth):
    """Fills in the reference; returns the points' rows and columns, and their fields."""
    file = ogr.Open(path, 1)
    layer, places, records = file.GetLayer(), [], []
    for feature in list(layer):
        x, y = feature.GetGeometryRef().GetPoint_2D()
        places.append((int((Y0 - y) // 10), int((x - X0) // 10)))
        feature.SetField("reference", str(truth[places[-1]]))
        layer.SetFeature(feature)
        records.append(feature.items())
    return tuple(np.transpose(places)), records


@pytest.fixture
def truth(landsift):
    """Writes first.tif, a map of it with many errors, and better.tif, with few."""
    random = np.random.default_rng(0)
    truth = random.choice(np.uint8([1, 2, 3]), (60, 80), p=[0.8, 0.15, 0.05])
    for name, wrong in (("first.tif", 0.4), ("better.tif", 0.1)):
        write(name, np.where(random.random(truth.shape) < wrong, random.integers(1, 4, truth.shape), truth), nodata=0)
    return truth


def test_the_worked_example_of_stehman_2014(landsift):
    values = np.ones((250, 400), np.uint8)
    values[0, :40] = ["ABCD".index(letter) + 1 for letter in STEHMAN_MAP]
    points = [
        (point(i, 0), "ABCD".index(letter) + 1, "ABCD"[i // 10], STEHMAN_SIZES[i // 10])
        for i, letter in enumerate(STEHMAN_TRUTH)
    ]
    reference = write_vector("p.gpkg", points, fields=FIELDS)
    summary = landsift("assess", write("m.tif", values), "--reference", reference, "--area-adjusted")
    adjusted = summary["area_adjusted"]
    first, second = adjusted["classes"][:2]
    assert (adjusted["overall_accuracy"], adjusted["overall_accuracy_ci95"]) == pytest.approx((0.63, 0.166), abs=5e-4)
    assert (first["share"], first["share_ci95"]) == pytest.approx((0.35, 0.161), abs=5e-4)
    assert first["area_ha"] == pytest.approx(350)
    assert (second["users_accuracy"], second["producers_accuracy"]) == pytest.approx((0.574, 0.794), abs=5e-4)
    assert adjusted["matrix"][2][1] == pytest.approx(0.08)
    assert summary["warnings"] == []


@pytest.mark.parametrize("name", ["p.gpkg", "p.shp", "p.geojson", "p.csv"])
@pytest.mark.parametrize("blind", [[], ["--blind"]])
def test_a_sample_serves_a_later_map(landsift, truth, name, blind):
    landsift("sample", "first.tif", "--per-class", 30, "-o", name, *blind)
    if name == "p.csv":
        Path("p.csvt").write_text("CoordX,CoordY" + ",String" * (4 if blind else 6))
    places, _ = label(name, truth)
    summary = landsift("assess", "better.tif", "--reference", name, "--area-adjusted")
    adjusted, strata = summary["area_adjusted"], read("first.tif")[places]
    sizes, mapped, real = np.bincount(read("first.tif").ravel())[strata], read("better.tif")[places], truth[places]

    def check(entry, key, top, bottom, scale=1):
        expected = np.multiply(ratio(strata, sizes, top * 1.0, bottom * 1.0), scale)
        assert [entry[key], entry[key + "_ci95"]] == pytest.approx(expected)

    check(adjusted, "overall_accuracy", mapped == real, real > 0)
    for own, entry in enumerate(adjusted["classes"], 1):
        check(entry, "area_ha", real == own, real > 0, 48)
        check(entry, "users_accuracy", (mapped == own) & (real == own), mapped == own)
        check(entry, "producers_accuracy", (mapped == own) & (real == own), real == own)
    shares = np.zeros((3, 3))
    np.add.at(shares, (real - 1, mapped - 1), sizes / 30 / truth.size)
    chance = shares.sum(0) @ shares.sum(1)
    assert np.array(adjusted["matrix"]) == pytest.approx(shares)
    assert adjusted["kappa"] == pytest.approx((shares.trace() - chance) / (1 - chance))
    assert adjusted["quantity_disagreement"] == pytest.approx(np.abs(shares.sum(0) - shares.sum(1)).sum() / 2)
    assert adjusted["quantity_disagreement"] + adjusted["allocation_disagreement"] == pytest.approx(1 - shares.trace())
    assert summary["warnings"] == []


def test_points_off_a_smaller_map_still_count_in_their_strata(landsift, truth):
    landsift("sample", "first.tif", "--per-class", 40, "-o", "p.gpkg")
    places, _ = label("p.gpkg", truth)
    summary = landsift("assess", write("half.tif", truth[:30]), "--reference", "p.gpkg", "--area-adjusted")
    strata = read("first.tif")[places]
    sizes, found = np.bincount(read("first.tif").ravel())[strata], (truth[places] == 1) & (places[0] < 30)
    assert column(summary["area_adjusted"], "area_ha")[0] == pytest.approx((sizes * found).sum() / 40 / 100)
    assert summary["area_adjusted"]["overall_accuracy"] == pytest.approx(1)
    assert warned(summary, "200.0% of this map's area")


def test_a_blind_sample_does_not_tell_the_maps_class(landsift, truth):
    landsift("sample", "first.tif", "--per-class", 30, "--blind", "-o", "p.gpkg")
    places, records = label("p.gpkg", truth)
    assert set(records[0]) == {*FIELDS, "stratum_ha"}
    assert {record["stratum"] for record in records} == {1001, 1002, 1003}
    assert np.count_nonzero(np.diff(read("first.tif")[places])) > 40


def test_points_of_another_map_need_their_strata(landsift, truth):
    landsift("sample", "first.tif", "--per-class", 30, "-o", "p.gpkg")
    places, records = label("p.gpkg", truth)
    points = [
        (point(col, row), own["reference"], own["map_class"]) for row, col, own in zip(*places, records, strict=True)
    ]
    call = ["--reference", write_vector("old.gpkg", points, fields=("reference", "map_class")), "--area-adjusted"]
    assert landsift("assess", "first.tif", *call)["warnings"] == []
    assert "drawn from another map" in landsift.fails(3, "assess", "better.tif", *call)


def test_strata_typed_in_a_spreadsheet(landsift):
    def call(*rows):
        with Path("p.csv").open("w", newline="") as file:
            lines = [(X0 + 5 + 10 * i, Y0 - 5, *row) for i, row in enumerate(rows)]
            csv.writer(file, delimiter=";").writerows([("x", "y", "Reference", "Stratum", "Stratum_Pixels"), *lines])
        return ["assess", "m.tif", "--reference", "p.csv", "--area-adjusted"]

    write("m.tif", np.ones((40, 100), np.uint8))
    rows = [(1, "North", "3,000"), (1, "north", "3000"), (1, "South", "1.000"), (2, "South", "1 000")]
    assert landsift(*call(*rows))["area_adjusted"]["overall_accuracy"] == pytest.approx(0.875)
    assert "two sizes" in landsift.fails(3, *call(*rows, (1, "South", 7)))
    assert "lacks its stratum" in landsift.fails(3, *call(*rows, (1, "", "")))


def test_each_class_takes_its_own_number(landsift, truth):
    Path("legend.csv").write_text("id,name\n1,Dry land\n2,Water\n3,Ice\n")
    call = ["sample", "first.tif", "--legend", "legend.csv", "-o", "p.csv", "--overwrite", "--per-class"]
    for typed, points in {"5,6,7": [5, 6, 7], "5,dry land=9": [9, 5, 5], "3=4, Water = 2;1=8": [8, 2, 4]}.items():
        assert column(landsift(*call, typed), "points") == points
    assert "1 Dry land, 2 Water, 3 Ice" in landsift.fails(2, *call, "5,Sand=3")
    for typed in ("5,6", "Ice=3"):
        assert "a number for each class" in landsift.fails(2, *call, typed)
    assert "whole number" in landsift.fails(2, *call, "Ice=many")


def test_a_target_error_gives_the_size_of_olofsson_2014(landsift):
    write("m.tif", np.repeat(np.uint8([1, 2, 3, 4]), [2000, 1500, 32000, 64500]))
    call = ["sample", "m.tif", "-o", "p.csv", "--target-error", 0.01, "--expected-accuracy", "0.7,0.6,0.9,0.95"]
    weights = np.array([0.02, 0.015, 0.32, 0.645]) * np.sqrt([0.21, 0.24, 0.09, 0.0475])
    assert round((weights.sum() / 0.01) ** 2) == 641
    assert column(landsift(*call), "points") == np.maximum(30, np.ceil(weights * weights.sum() / 1e-4)).tolist()


def test_a_note_names_the_classes_whose_intervals_are_less_than_a_point(landsift):
    write("m.tif", np.repeat([1, 2, 3], [500, 490, 10]))
    found = {0: 1, 1: 1, 2: 2, 500: 2, 501: 2, 502: 1, 990: 3, 991: 3, 992: 1}
    write_vector("p.gpkg", [(point(col, 0), reference) for col, reference in found.items()])
    notes = landsift("assess", "m.tif", "--reference", "p.gpkg", "--area-adjusted")["notes"]
    assert any("up to 17% of the area" in note and note.endswith("lower than shown: 3.") for note in notes)


def test_two_maps_share_no_more_points_than_chance_gives(landsift, truth):
    def drawn(name, *more):
        landsift("sample", name, "--per-class", 40, "-o", "p.gpkg", "--overwrite", *more)
        return set(zip(*label("p.gpkg", truth)[0], strict=True))

    nearly = read("better.tif")
    nearly[0, 0] = nearly[0, 0] % 3 + 1
    first = drawn("better.tif")
    assert len(first & drawn(write("nearly.tif", nearly, nodata=0))) < 15  # about 7 by chance
    assert (
        drawn(write("same.tif", np.int16(read("better.tif")), nodata=-1, options=["TILED=YES"]), "--memory", 9) == first
    )


@pytest.mark.parametrize("kept", [FIELDS, ("reference", "stratum"), ("reference", "map_class")])
def test_a_stratified_sample_is_weighed_without_being_asked(landsift, truth, kept):
    landsift("sample", "first.tif", "--per-class", 60, "-o", "p.gpkg")
    places, records = label("p.gpkg", truth)
    rows = zip(*places, records, strict=True)
    write_vector("kept.gpkg", [(point(col, row), *map(own.get, kept)) for row, col, own in rows], fields=kept)
    summary = landsift("assess", "first.tif", "--reference", "kept.gpkg")
    mapped = read("first.tif")
    weights = np.bincount(mapped.ravel())[mapped[places]]
    right = mapped[places] == truth[places]
    assert summary["overall_accuracy"] == pytest.approx(np.average(right, weights=weights))
    assert np.trace(summary["matrix"]) == pytest.approx(summary["overall_accuracy"])
    found = [np.average(right, weights=weights * (truth[places] == own)) for own in (1, 2, 3)]
    assert column(summary, "producers_accuracy") == pytest.approx(found)
    assert summary["unweighted"]["overall_accuracy"] == pytest.approx(right.mean())
    assert (np.sum(summary["unweighted"]["matrix"]), summary["count"], summary["warnings"]) == (180, 180, [])


def test_a_rare_class_that_no_point_found_has_room_in_its_interval(landsift):
    mapped = np.ones((100, 100), np.uint8)
    mapped[0], mapped[1, 0] = 2, 3
    landsift("sample", write("m.tif", mapped, nodata=0), "--per-class", 50, "-o", "p.gpkg")
    label("p.gpkg", mapped)
    adjusted = landsift("assess", "m.tif", "--reference", "p.gpkg", "--report", "r.txt")["area_adjusted"]
    rare = adjusted["classes"][1]
    # Wilson's limit for none of n points is z² / (n + z²). The class of one pixel is drawn in full, and adds nothing.
    unseen = 1.96**2 / (50 + 1.96**2)
    assert (rare["area_ha_low"], rare["area_ha_high"]) == pytest.approx((1 - unseen, 1 + 98.99 * unseen))
    assert (rare["area_ha_ci95"], adjusted["overall_accuracy_ci95"]) == (0, 0)
    assert "1.000 (0.929 to 8.063)" in Path("r.txt").read_text()


def test_polygons_and_rasters_give_no_intervals(landsift, truth):
    for reference in (write("t.tif", truth, nodata=0), write_vector("t.gpkg", [(box(0, 0, 30, 30), 1)])):
        adjusted = landsift("assess", "first.tif", "--reference", reference, "--area-adjusted")["area_adjusted"]
        entries = [adjusted, *adjusted["classes"]]
        assert {own[key] for own in entries for key in own if key.endswith(("_ci95", "_low", "_high"))} == {None}
        assert adjusted["overall_accuracy"] > 0
        assert "±" not in landsift.run("assess", "first.tif", "--reference", reference).stdout


def test_points_whose_strata_have_no_sizes_are_refused(landsift):
    write("m.tif", np.uint8([1, 1, 2, 2]), nodata=0)
    features = [(point(col, 0), 1, stratum) for col, stratum in enumerate([1, 2, 1, 2])]
    write_vector("p.gpkg", features, fields=("reference", "stratum"))
    assert "have no sizes" in landsift.fails(3, "assess", "m.tif", "--reference", "p.gpkg")

"""Tables and fields whose cells could be taken for something that they are not."""

from pathlib import Path

import numpy as np
import pytest
from support import X0, Y0, box, column, names_by_class, noted, warned, write, write_vector

TRAIN = ["train", "-o", "m.model", "--overwrite"]


def table(name, header, rows, separator=","):
    Path(name).write_text("".join(separator.join(map(str, row)) + "\n" for row in [header, *rows]))
    return name


def spectra(scale=1, count=40):
    random = np.random.default_rng(0)
    return [[i % 2 + 1, *(scale * (random.integers(500, 900, 2) + 900 * (i % 2)))] for i in range(count)]


def test_a_column_of_class_codes_is_no_band(landsift):
    rows = [[*row, 10 * row[0]] for row in spectra()]
    assert "code of the class" in landsift.fails(
        3, *TRAIN, "--samples", table("t.csv", ["class", "a", "b", "crop"], rows)
    )
    assert column(landsift(*TRAIN, "--samples", "t.csv", "--bands", "a,b"), "samples") == [20, 20]
    assert noted(landsift(*TRAIN, "--samples", table("u.csv", ["class", "a", "b", "class_id"], rows)), "class_id")


def test_tables_in_different_units_are_refused(landsift):
    header = ["class", "red", "nir"]
    call = [*TRAIN, "--samples", table("a.csv", header, spectra()), table("b.csv", header, spectra(1e-4))]
    assert "different units" in landsift.fails(3, *call)
    assert landsift(*call, "--allow", "range")["samples"] == 80
    table("b.csv", header, spectra(2))
    assert landsift(*call)["samples"] == 80


def test_minus_9999_is_an_empty_cell(landsift, scene):
    rows = spectra()
    rows[0][1], rows[1][2] = -9999, "-9999.0"
    assert landsift(*TRAIN, "--samples", table("t.csv", ["class", "a", "b"], rows))["samples"] == 38
    plots = [[X0 + 10 * i + 5, Y0 - 5, -9999 if i < 2 else 100 + i] for i in range(20)]
    call = ["--labels", table("p.csv", ["x", "y", "volume"], plots), "--field", "volume", "--validate"]
    assert landsift("estimate", "scene.tif", *call)["samples"] == 18


def test_a_point_that_may_mark_thousands_is_refused(landsift):
    rows = [[own, *(f"{value:,}".replace(",", ".") for value in values)] for own, *values in spectra()]
    assert "decimals or thousands" in landsift.fails(
        3, *TRAIN, "--samples", table("t.csv", ["class", "a", "b"], rows, ";")
    )
    rows[0][1] = "0.25"
    assert landsift(*TRAIN, "--samples", table("t.csv", ["class", "a", "b"], rows, ";"))["samples"] == 40


def test_one_misspelt_name_does_not_lose_all_names(landsift, scene):
    names = ["forest"] * 4 + ["forrest"] + ["water"] * 4
    features = [(box(4 * i, 0, 4, 4), 1 if i < 5 else 2, name) for i, name in enumerate(names)]
    labels = write_vector("l.gpkg", features, fields=("class", "class_name"))
    summary = landsift.classify("scene.tif", "--labels", labels, "--field", "class")
    assert names_by_class(summary) == {1: "forest", 2: "water"}
    assert warned(summary, "1 feature", "forrest")


def test_files_that_number_their_classes_differently_are_refused(landsift, scene):
    for name, row, ids in (("a.geojson", 0, (1, 2)), ("b.geojson", 9, (2, 1))):
        features = [(box(0, row, 4, 4), ids[0], "forest"), (box(9, row, 4, 4), ids[1], "water")]
        write_vector(name, features, fields=("class", "class_name"))
    call = ["scene.tif", "--labels", "a.geojson", "--labels", "b.geojson", "--field"]
    assert "give --field class_name" in landsift.refuses(3, *call, "class")
    assert column(landsift.classify(*call, "class_name"), "samples") == [32, 32]


@pytest.mark.parametrize("name", ["year", "x", "index", "lat"])
def test_extract_keeps_a_band_whose_name_is_that_of_another_column(landsift, scene, name):
    write("named.tif", scene, names=["red", "nir", "swir16", name])
    landsift("extract", "named.tif", "--labels", "labels.tif", "-o", "t.csv")
    landsift(*TRAIN, "--samples", "t.csv")
    assert len(landsift("info", "m.model")["files"][0]["bands"]) == 4


@pytest.mark.parametrize(("row", "groups"), [(0, 4), (9, 8)])
def test_groups_of_two_extracts_are_one_only_in_one_place(landsift, scene, row, groups):
    for name, top in (("a", 0), ("b", row)):
        labels = write_vector(f"{name}.gpkg", [(box(9 * i, top, 4, 4), i % 2 + 1) for i in range(4)])
        landsift("extract", "scene.tif", "--labels", labels, "-o", f"{name}.csv")
    assert len(landsift("audit", "--samples", "a.csv", "b.csv")["features"]) == groups

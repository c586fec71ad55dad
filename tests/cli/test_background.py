"""--background: learning from footprints alone."""

import numpy as np
import pytest
from support import box, noted, read, write, write_vector

HOUSES = [(10, 8, 6, 5), (30, 12, 5, 5), (18, 30, 8, 4), (44, 26, 4, 8)]
BETWEEN = 38 * 26 - 119  # the box round them, less the houses


@pytest.fixture
def town(landsift):
    """Where the houses are. One lies beyond those that are labelled."""
    is_house = np.zeros((50, 70), bool)
    for col, row, width, height in [*HOUSES, (58, 40, 5, 5)]:
        is_house[row : row + height, col : col + width] = True
    write("scene.tif", np.uint8(np.random.default_rng(0).integers(30, 80, (3, 50, 70)) + 120 * is_house))
    write_vector("houses.gpkg", [(box(*house), "house") for house in HOUSES])
    return is_house


def samples(summary):
    return {entry["name"]: entry["samples"] for entry in summary["classes"]}


def test_footprints_alone_are_learnt_and_validated(landsift, town):
    summary = landsift.classify("scene.tif", "--labels", "houses.gpkg", "--background", "other", "--validate")
    assert samples(summary) == {"house": 119, "other": BETWEEN}
    assert noted(summary, "38 × 26 pixels", "other")
    assert summary["assessment"]["overall_accuracy"] == 1
    assert ((read("map.tif") == 1) == town).all()


def test_a_raster_of_footprints_gives_the_same(landsift, town):
    labels = np.uint8(town)
    labels[38:] = 0
    summary = landsift.classify("scene.tif", "--labels", write("l.tif", labels), "--background", "other")
    assert samples(summary) == {"1": 119, "other": BETWEEN}


def test_a_class_of_that_name_is_added_to(landsift, town):
    write_vector("more.gpkg", [(box(0, 0, 2, 2), "Other")])
    summary = landsift.classify(
        "scene.tif", "--labels", "houses.gpkg", "--labels", "more.gpkg", "--background", "other"
    )
    assert samples(summary) == {"house": 119, "Other": 48 * 34 - 119}


def test_what_is_drawn_without_one_class_is_no_background(landsift, town):
    unsure = [(box(10, 8, 2, 2), "shed"), (box(24, 20, 3, 3), None), (box(40, 10, 1, 1), "shed")]
    write_vector("l.gpkg", [(box(*house), "house") for house in HOUSES] + unsure)
    summary = landsift.classify("scene.tif", "--labels", "l.gpkg", "--background", "other")
    assert samples(summary) == {"house": 115, "shed": 1, "other": BETWEEN - 10}


def test_a_reference_of_footprints_gets_it_too_and_one_that_has_it_does_not(landsift, town):
    words = ["scene.tif", "--labels", "houses.gpkg", "--background", "other", "--reference"]
    write_vector("footprints.gpkg", [(box(58, 40, 5, 5), "house"), (box(44, 26, 4, 8), "house")])
    write_vector("checks.gpkg", [(box(58, 40, 5, 5), "house"), (box(0, 0, 2, 2), "other")])
    assert landsift.classify(*words, "footprints.gpkg")["assessment"]["matrix"] == [[57, 0], [0, 19 * 19 - 57]]
    assessed = landsift("assess", "map.tif", "--reference", "footprints.gpkg", "--background", "other")
    assert assessed["matrix"] == [[57, 0], [0, 19 * 19 - 57]]
    assert landsift.classify(*words, "checks.gpkg")["assessment"]["matrix"] == [[25, 0], [0, 4]]


def test_it_has_no_groups(landsift, town):
    words = ["scene.tif", "--labels", "houses.gpkg", "--background", "other", "--validate", "--group", "class"]
    assert "--block" in landsift.refuses(2, *words)

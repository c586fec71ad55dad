"""What is unlabelled in a label raster that declares no nodata."""

import numpy as np
import pytest
from support import make_scene, named_map, other_warnings, samples_by_class, write

CALL = ["scene.tif", "--labels", "labels.tif"]


@pytest.fixture(autouse=True)
def _scene(landsift):
    write("scene.tif", make_scene(height=20, width=50)[0])


def labels_of(counts, dtype=np.uint8):
    """So many of the scene's 1,000 pixels of each value."""
    return np.repeat(list(counts), list(counts.values())).astype(dtype).reshape(20, 50)


@pytest.mark.parametrize(
    ("dtype", "fill"),
    [(np.uint8, 255), (np.int16, -1), (np.int16, -9999), (np.int16, -32768), (np.uint16, 65535), (np.float32, np.nan)],
)
def test_beside_a_fill_zero_is_a_class(landsift, dtype, fill):
    write("labels.tif", labels_of({fill: 100, 0: 600, 1: 200, 2: 100}, dtype))
    summary = landsift.classify(*CALL)
    assert samples_by_class(summary) == {0: 600, 1: 200, 2: 100}
    assert other_warnings(summary) == []


@pytest.mark.parametrize("flooded", [1, 255])
def test_the_dry_land_of_a_flood_mask_is_a_class(landsift, flooded):
    write("labels.tif", labels_of({0: 950, flooded: 50}))
    assert samples_by_class(landsift.classify(*CALL)) == {0: 950, flooded: 50}


@pytest.mark.parametrize("zeros", [9, 500, 900])
def test_zero_is_unlabelled_if_it_is_most_or_hardly_any(landsift, zeros):
    write("labels.tif", labels_of({0: zeros, 1: 50, 2: 950 - zeros}))
    assert samples_by_class(landsift.classify(*CALL)) == {1: 50, 2: 950 - zeros}


@pytest.mark.parametrize("zeros", [10, 499])
def test_in_between_the_user_must_say(landsift, zeros):
    write("labels.tif", labels_of({0: zeros, 1: 50, 2: 950 - zeros}))
    assert "--label-nodata" in landsift.refuses(3, *CALL)
    assert list(samples_by_class(landsift.classify(*CALL, "--label-nodata", 0))) == [1, 2]
    assert list(samples_by_class(landsift.classify(*CALL, "--label-nodata", "none"))) == [0, 1, 2]


def test_a_window_does_not_change_the_reading(landsift):
    write("labels.tif", labels_of({0: 100, 1: 50, 2: 50, 255: 800}))
    assert list(samples_by_class(landsift.classify(*CALL, "--window", 0, 0, 50, 4))) == [0, 1, 2]


@pytest.mark.parametrize(("name", "classes"), [("Water", [0, 1, 2]), ("Unclassified", [1, 2])])
def test_the_name_of_zero_decides(landsift, name, classes):
    named_map("labels.tif", labels_of({0: 300, 1: 300, 2: 400}), {0: name, 1: "Forest", 2: "Town"}, nodata=None)
    assert list(samples_by_class(landsift.classify(*CALL))) == classes


def test_zero_is_a_class_of_a_reference_if_the_map_has_it(landsift):
    write("reference.tif", labels_of({0: 600, 1: 200, 2: 200}))
    write("map.tif", labels_of({0: 500, 1: 300, 2: 200}), nodata=255)
    summary = landsift("assess", "map.tif", "--reference", "reference.tif")
    assert (summary["count"], summary["overall_accuracy"]) == (1000, 0.9)
    write("map.tif", labels_of({1: 800, 2: 200}), nodata=255)
    assert landsift("assess", "map.tif", "--reference", "reference.tif")["count"] == 400

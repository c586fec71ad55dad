"""A model on values that are far from those that it was trained on."""

import numpy as np
import pytest
from series import Series
from support import huge_vrt, make_scene, read, warned, write

MODEL = ["--model", "m.model"]


@pytest.fixture
def stored(landsift):
    """The model's training scene, with values like Sentinel-2's."""
    values, classes = make_scene(dtype=np.uint16, spread=1000)
    write("labels.tif", classes, nodata=0)
    landsift("train", write("scene.tif", values + 300), "--labels", "labels.tif", "-o", "m.model")
    return values + 300


@pytest.mark.parametrize(("scale", "offset"), [(1e-4, 0), (1 / 16, 0), (10, 0), (1e4, 0), (1, 7273)])
def test_other_units_are_refused_until_they_are_given(landsift, stored, scale, offset):
    write("other.tif", np.float64(stored) * scale + offset)
    for window in ([], ["--window", 0, 0, 1, 1]):
        refusal = landsift.refuses(3, "other.tif", *MODEL, *window)
        assert all(words in refusal for words in ("far from the training data", "--band-scale", "--allow range"))
    assert len(refusal) < 350
    assert warned(landsift.classify("other.tif", *MODEL, "--allow", "range"), "far from the training data")
    mapped = landsift.map("other.tif", *MODEL, "--band-scale", 1 / scale, "--band-offset", -offset / scale)
    assert (mapped == landsift.map("scene.tif", *MODEL)).mean() > 0.999


def test_one_band_in_much_larger_units_is_enough(landsift, stored):
    write("other.tif", stored * np.float32([1, 1, 1, 100])[:, None, None])
    assert "band 4 spans" in landsift.refuses(3, "other.tif", *MODEL)


def test_water_and_cloud_are_no_other_units(landsift, stored):
    water = stored * np.float32([0.8, 0.6, 0.001, 0.001])[:, None, None]
    cloudy = np.where(np.arange(40) < 32, 9000, stored)
    for values in (water, cloudy):
        assert warned(landsift.classify(write("other.tif", values), *MODEL), "far from the training data")
    landsift.classify("other.tif", *MODEL, "--window", 0, 0, 5, 5)


def test_snow_in_one_month_is_no_other_units(landsift):
    series = Series([10, 40, 70], cloud=0)
    landsift("train", *series.files, "--period", "month", "--labels", "labels.tif", "-o", "m.model")
    write(series.files[0], read(series.files[0]) + 50_000, names=["red", "nir", "swir16"])
    assert warned(landsift.classify(*series.files, *MODEL), "in some periods")


def test_a_huge_scene_is_refused_before_it_is_mapped(landsift, stored):
    assert "--allow range" in landsift.refuses(3, huge_vrt("huge.vrt", 400_000, 400_000, 4, 1), *MODEL, timeout=60)


def test_an_array_is_checked_alike(stored):
    model = pytest.importorskip("landsift").load("m.model")
    with pytest.raises(ValueError, match="far from the training data"):
        model.predict_image(stored / 1e4)
    with pytest.warns(UserWarning, match="far from the training data"):
        assert model.predict_image(stored / 1e4, allow="range").shape == stored.shape[1:]

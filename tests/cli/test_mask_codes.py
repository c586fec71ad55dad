"""Masks whose codes are not given, and clouds beyond a crop."""

import numpy as np
import pytest
from series import Series
from support import box, write, write_vector

LABELS = ["--labels", "labels.tif"]
CLOUD = np.zeros((30, 40), np.uint8)
CLOUD[5:15, 22:30] = 1


@pytest.mark.parametrize("name", ["cloud.tif", "scene_CLM_R1.tif", "x_qa.tif", "Shadows.tif", "exclude.tif"])
def test_a_mask_whose_name_says_that_zero_is_clear_needs_its_codes(landsift, scene, name):
    call = ["scene.tif", *LABELS, "--mask", write(name, CLOUD)]
    assert "--mask-values" in landsift.refuses(3, *call)
    assert ((landsift.map(*call, "--mask-values", 1) == 0) == CLOUD).all()


@pytest.mark.parametrize("name", ["study_area.tif", "cloud_free.tif", "no_clouds.tif"])
def test_another_mask_keeps_what_is_not_zero(landsift, scene, name):
    assert ((landsift.map("scene.tif", *LABELS, "--mask", write(name, 1 - CLOUD)) == 0) == CLOUD).all()


def test_a_mask_of_several_codes_needs_them(landsift, scene):
    codes = CLOUD * 4
    codes[20:] = 2
    assert "from 0 to 4" in landsift.refuses(3, "scene.tif", *LABELS, "--mask", write("m.tif", codes))


def test_the_masks_of_a_series_that_are_mostly_zero_need_their_codes(landsift):
    series = Series([10, 20], cloud=0)
    for date in series.dates:
        write(f"m_{date:%Y%m%d}.tif", CLOUD)
    call = ["composite", *series.files, "--mask", "m_*.tif", "-o", "cube.tif"]
    assert "--mask-values" in landsift.fails(3, *call)
    landsift(*call, "--mask-values", 1)


def test_a_cloud_just_outside_a_crop_has_its_fringe_within(landsift, scene):
    call = ["scene.tif", *LABELS, "--mask", write("m.tif", CLOUD), "--mask-values", 1, "--mask-buffer", 3]
    whole = landsift.map(*call)
    cropped = landsift.map(*call, "--crop", write_vector("west.gpkg", [(box(0, 0, 21, 30), 1)]))
    assert (cropped == 0).any()
    assert ((cropped == 0) == (whole[:, :21] == 0)).all()

"""Values that are not data, and masks."""

from pathlib import Path

import numpy as np
import pytest
from osgeo import gdal
from scipy import ndimage
from support import TRAINED, X0, Y0, make_scene, noted, read, samples_by_class, warned, write

LABELS = ["--labels", "labels.tif"]
LOWER = np.repeat(np.arange(30) >= 24, 40).reshape(30, 40)


def filled(values, dtype, fill):
    values = values.astype(dtype)
    values[..., LOWER] = fill
    return values


@pytest.mark.parametrize(
    ("dtype", "nodata"), [("f4", -3.402823e38), ("f4", -9999.9), ("f8", -9999.9), ("f4", 0), ("f4", 1e20), ("i2", 7.5)]
)
def test_nodata_is_wherever_gdal_masks(landsift, scene, dtype, nodata):
    values = scene.astype(dtype)
    near = [nodata * (1 - step * 1e-7) for step in (0, 1, 2, 3, 6, 10, 1e4, 1e6)]
    values[0, 0, 20 : 20 + len(near)] = near
    raster = gdal.Open(write("s.tif", values, nodata))
    valid = np.all([raster.GetRasterBand(band + 1).GetMaskBand().ReadAsArray() > 0 for band in range(4)], 0)
    assert ((landsift.map("s.tif", *LABELS) > 0) == valid).all()


@pytest.mark.parametrize(
    ("dtype", "fill"), [("f4", -3.4e38), ("f8", -1.79e308), ("i2", -32768), ("u2", 65535), ("i4", 2**31 - 1)]
)
def test_the_extreme_of_a_type_is_a_fill(landsift, scene, dtype, fill):
    values = filled(scene, dtype, fill)
    expected = landsift.map(write("declared.tif", values, float(values[0, -1, 0])), *LABELS)
    assert noted(landsift.classify(write("s.tif", values), *LABELS), "taken as nodata")
    assert (read("map.tif") == expected).all()
    assert ((expected == 0) == LOWER).all()


def test_a_saturated_band_is_data(landsift, scene):
    values = scene.astype(np.uint16)
    values[0, -1] = 65535
    assert landsift.map(write("s.tif", values), *LABELS).all()


def test_one_value_in_every_band_gets_a_warning(landsift, scene):
    fill = 999
    write("s.tif", filled(scene, np.int16, fill))
    assert warned(landsift.classify("s.tif", *LABELS), "20%", f"--nodata {fill}")
    assert warned(landsift("train", "s.tif", *LABELS, "-o", "m.model"), "20%", f"--nodata {fill}")
    assert not warned(landsift.classify("s.tif", *LABELS, f"--nodata={fill}"), "--nodata")


def test_empty_and_bad_bands_are_left_out_and_named(landsift, scene):
    expected = landsift.map(*TRAINED, "--bands", "1,3,4")
    values = scene.copy()
    values[1] = 0
    write("s.tif", values, 0)
    assert warned(landsift("train", "s.tif", *LABELS, "-o", "m.model"), "nodata throughout", "band 2")
    assert (landsift.map("s.tif", "--model", "m.model") == expected).all()
    assert "band 2" in landsift.refuses(3, "s.tif", *LABELS, "--bands", "1,2")
    gdal.Translate("s.bsq", "scene.tif", format="ENVI")
    Path("s.hdr").write_text(Path("s.hdr").read_text() + "bbl = {1, 0.0,\n 1, 1}\n")
    assert warned(landsift.classify("s.bsq", *LABELS), "bbl", " 2")
    assert (read("map.tif") == expected).all()


def test_a_band_with_one_valid_pixel_is_not_empty(landsift, scene):
    values = scene.copy()
    values[1, 1:] = 0
    assert (landsift.map(write("s.tif", values, 0), *LABELS) > 0).sum() == 40


def test_zeros_in_labels_are_counted(landsift, scene):
    classes = make_scene()[1]
    sparse = write("sparse.tif", classes * LOWER)
    summary = landsift.classify("scene.tif", "--labels", sparse)
    assert (summary["zeros_left_out"], summary["warnings"]) == (960, [])
    summary = landsift("assess", "map.tif", "--reference", sparse)
    assert "960 pixels" in " ".join(summary["notes"])
    assert not warned(summary, "--label-nodata")


@pytest.mark.parametrize(("dtype", "fill"), [("i4", -(2**31)), ("u2", 65535), ("f4", -3.4e38)])
def test_labels_with_an_undeclared_fill(landsift, scene, dtype, fill):
    write("l.tif", filled(make_scene()[1], dtype, fill))
    samples = samples_by_class(landsift.classify("scene.tif", "--labels", "l.tif"))
    assert (list(samples), sum(samples.values())) == ([1, 2, 3], 960)


def test_a_map_with_an_undeclared_background(landsift, scene):
    write("m.tif", np.where(LOWER, 99, make_scene()[1]).astype(np.uint8))
    assert landsift("assess", "m.tif", "--nodata", 99, "--reference", "truth.tif")["overall_accuracy"] == 1
    assert landsift("sample", "m.tif", "--nodata", 99, "--per-class", 2, "-o", "p.csv")["count"] == 6


def test_three_grey_bands_are_no_picture(landsift, scene):
    write("m.tif", [make_scene()[1]] * 3)
    assert "3 bands" in landsift.fails(3, "assess", "m.tif", "--reference", "truth.tif")
    assert landsift("assess", "vrt://m.tif?bands=1", "--reference", "truth.tif")["overall_accuracy"] == 1
    assert noted(landsift.classify("scene.tif", "--labels", "m.tif"), "three grey bands")
    write("named.tif", [make_scene()[1]] * 3, names=["class", "filtered", "probability"])
    assert "3 bands" in landsift.refuses(3, "scene.tif", "--labels", "named.tif")


@pytest.mark.parametrize(
    ("name", "clear", "cloud"),
    [("LC08_T1_QA_PIXEL.TIF", 21824, 23888), ("T33_SCL_20m.tif", 4, 9), ("HLS.v2.0.Fmask.tif", 64, 66)],
)
def test_known_quality_layers(landsift, scene, name, clear, cloud):
    write(name, np.where(LOWER, cloud, clear).astype(np.uint16))
    assert ((landsift.map(*TRAINED, "--mask", name) == 0) == LOWER).all()


def test_bits_and_bands_of_a_mask(landsift, scene):
    flags = np.where(LOWER, 0b1100, 0b0101).astype(np.uint8)
    assert "from 5 to 12" in landsift.refuses(3, *TRAINED, "--mask", write("q.tif", flags))
    assert warned(landsift.classify(*TRAINED, "--mask", "q.tif", "--mask-values", 0), "hides no pixel", "--mask-bits")
    expected = landsift.map(*TRAINED, "--mask", "q.tif", "--mask-bits", "1,3")
    assert ((expected == 0) == LOWER).all()
    write("s.tif", [*scene, flags], names=[*"abcd", "flags"])
    assert "--mask-band" in landsift.refuses(3, *TRAINED, "--mask", "s.tif", "--mask-values", 12)
    assert (landsift.map(*TRAINED, "--mask", "s.tif", "--mask-band", 5, "--mask-values", 12) == expected).all()
    summary = landsift.classify("s.tif", *LABELS, "--mask-band", "flags", "--mask-bits", 3)
    assert [band["name"] for band in summary["bands"]] == [*"abcd"]
    assert (read("map.tif") == expected).all()
    assert "--mask-bits 8" in landsift.refuses(2, *TRAINED, "--mask", "q.tif", "--mask-bits", 8)


def test_a_map_that_is_mostly_nodata(landsift, scene):
    assert warned(
        landsift.classify(*TRAINED, "--mask", write("m.tif", LOWER.astype(np.uint8))), "240 of 1,200", "20.0%"
    )


def test_spectra_that_have_shifted_within_the_samples_range(landsift, scene):
    landsift("train", *TRAINED, "-o", "m.model")
    assert landsift.classify("scene.tif", "--model", "m.model")["warnings"] == []
    bright = np.maximum(scene, np.percentile(scene, 92, (1, 2), keepdims=True).astype(np.uint8))
    assert warned(landsift.classify(write("s.tif", bright), "--model", "m.model"), "season", "band 1 is about")


def test_spectral_angles_are_of_physical_values(landsift):
    first, second = np.array([0.1, 0.2, 0.5]), np.array([0.04, 0.05, 0.08])
    stored = np.round((np.array([first, second, first / 4]).T[:, None] + 0.2) / 2.75e-5).astype(np.uint16)
    gdal.Translate("s.tif", write("stored.tif", stored), options="-a_scale 2.75e-5 -a_offset -0.2")
    write("l.tif", np.uint8([[1, 2, 0]]), 0)
    landsift("train", "s.tif", "--labels", "l.tif", "--method", "spectral-angle", "-o", "m.model")
    assert landsift.map("s.tif", "--model", "m.model").tolist() == [[1, 2, 1]]


@pytest.mark.parametrize(("seed", "buffer"), [(0, 1), (1, 2), (2, 3), (3, 6)])
def test_a_buffer_widens_what_codes_hide_at_any_tile_size(landsift, scene, seed, buffer):
    coarse = np.random.default_rng(seed).random((15, 20)) < 0.015
    mask = write("q.tif", np.uint8(coarse * 9), transform=(X0, 20, 0, Y0, 0, -20))
    hidden = ndimage.maximum_filter(coarse.repeat(2, 0).repeat(2, 1), 2 * buffer + 1, mode="constant")
    landsift("train", *TRAINED, "-o", "m.model")
    call = ["scene.tif", "--model", "m.model", "--mask", mask, "--mask-values", 9, "--mask-buffer", buffer]
    assert 0 < hidden.mean() < 1
    for tile in (5, 64):
        assert ((landsift.map(*call, "--tile", tile) == 0) == hidden).all()


def test_a_buffer_does_not_shrink_an_area_of_interest(landsift, scene):
    area = write("area.tif", np.uint8(~LOWER))
    assert ((landsift.map(*TRAINED, "--mask", area, "--mask-buffer", 2) == 0) == LOWER).all()

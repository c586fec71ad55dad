"""areas, draw and assess on maps of quantities."""

import csv
from pathlib import Path

import numpy as np
import pytest
from osgeo import gdal
from sklearn.metrics import r2_score
from support import box, features_of, point, read, warned, write, write_vector

ZONES = [(box(0, 0, 25, 30), "west"), (box(20, 10, 20, 10), "east"), (box(30, 15, 10, 15), "east")]


@pytest.fixture
def estimates(landsift, scene):
    """Writes plots.gpkg, zones.gpkg and estimates.tif, and returns that."""
    places = [(col, row) for col in range(1, 40, 4) for row in range(1, 30, 3)]
    plots = [(point(col, row), 3.1 * int(scene[0, row, col]), 0.7 * int(scene[1, row, col])) for col, row in places]
    write_vector("plots.gpkg", plots, fields=("volume", "height"))
    write_vector("zones.gpkg", ZONES, crs="EPSG:4326", fields=["name"])
    call = ["scene.tif", "--labels", "plots.gpkg", "--field", "volume,height", "--nodata", scene[0, 0, 0]]
    landsift("estimate", *call, "-o", "estimates.tif", "--report", "estimates.html")
    return read("estimates.tif").astype(float)


def test_totals_by_zone_are_those_of_numpy_in_every_output(landsift, estimates):
    inside = np.zeros((2, 30, 40), bool)
    inside[0, :, :25] = inside[1, 10:20, 20:] = inside[1, 15:, 30:] = True
    expected = [[np.nanmean(band[zone]), np.nansum(band[zone]) / 100] for zone in inside for band in estimates]
    call = ["areas", "estimates.tif", "--zones", "zones.gpkg"]
    summary = landsift(*call, "-o", "totals.gpkg", "--report", "totals.csv", "--report", "totals.html")

    listed = [own for zone in summary["zones"] for own in zone["quantities"]]
    assert [own["name"] for own in listed] == ["volume", "height"] * 2
    rows = csv.DictReader(Path("totals.csv").read_text("utf-8-sig").splitlines())
    for found in (
        [[own["mean"], own["total"]] for own in listed],
        [[float(row["mean"]), float(row["total"])] for row in rows],
        [
            [own[f"{name}_mean"], own[f"{name}_total"]]
            for own in features_of("totals.gpkg")
            for name in ("volume", "height")
        ],
    ):
        np.testing.assert_allclose(found, expected, 1e-10)
    assert warned(summary, "on its nodata", "west")
    for page in ("totals.html", "estimates.html"):
        assert "Colours of height" in Path(page).read_text()


def test_totals_in_degrees_weigh_each_pixel_by_its_area(landsift):
    grid = {"transform": (10, 0.5, 0, 70, 0, -0.5), "crs": "EPSG:4326"}
    rows = np.arange(1, 41, dtype=np.uint8)[:, None].repeat(9, 1)
    hectares = np.array(
        [own["area_ha"] for own in landsift("areas", write("rows.tif", rows, **grid))["zones"][0]["classes"]]
    )
    [whole] = landsift("areas", write("q.tif", np.float32(rows / 4), **grid))["zones"][0]["quantities"]
    assert whole["total"] == pytest.approx(hectares @ rows[:, 0] / 4)
    assert whole["mean"] == pytest.approx(whole["total"] / hectares.sum())


def test_whole_numbers_are_classes_unless_they_are_scaled_or_said_to_be_quantities(landsift):
    values = np.arange(1200).reshape(30, 40) % 5
    assert "classes" in landsift("areas", write("float.tif", np.float32(values)))["zones"][0]
    [said] = landsift("areas", write("whole.tif", np.uint8(values), nodata=4), "--quantities")["zones"][0]["quantities"]
    assert (said["pixels"], said["mean"]) == (960, 1.5)
    gdal.Translate("scaled.tif", "whole.tif", options="-a_scale 10 -a_offset 1")
    assert landsift("areas", "scaled.tif")["zones"][0]["quantities"][0]["mean"] == 16


def test_assess_gives_the_errors_at_plots(landsift, estimates):
    places = [
        (col, row) for col, row in zip(range(0, 40, 2), range(30), strict=False) if np.isfinite(estimates[0, row, col])
    ]
    observed = np.random.default_rng(0).uniform(10, 60, (len(places), 2))
    rows = [(point(*place), *own) for place, own in zip(places, observed.tolist(), strict=True)]
    write_vector("check.gpkg", rows, fields=("height", "volume"))
    call = ["assess", "estimates.tif", "--reference", "check.gpkg"]
    summary = landsift(*call, "--report", "errors.html")
    for found, truth, band in zip(summary["validation"], observed.T[::-1], estimates, strict=True):
        mapped = np.array([band[row, col] for col, row in places])
        expected = np.sqrt(np.mean((mapped - truth) ** 2)), np.mean(mapped - truth), r2_score(truth, mapped)
        assert (found["rmse"], found["bias"], found["r2"]) == pytest.approx(expected, 1e-5)
    assert not warned(summary, "training plots")
    assert landsift(*call, "--field", "height")["validation"] == summary["validation"][1:]
    assert warned(landsift("assess", "estimates.tif", "--reference", "plots.gpkg"), "training plots", "optimistic")


def test_a_quantity_is_drawn_with_a_ramp_whose_lightness_rises(landsift, estimates):
    assert landsift("draw", "estimates.tif", "--field", "height", "-o", "h.svg")["quantity"]["name"] == "height"
    cover = np.arange(101, dtype=np.uint8)[None].repeat(60, 0)
    summary = landsift("draw", write("cover.tif", cover), "-o", "cover.png")
    assert (summary["quantity"]["low"], summary["quantity"]["high"]) == (2, 98)
    picture = read("cover.png")[:3].astype(float)
    across = np.tensordot([0.3, 0.6, 0.1], picture, 1)[picture.shape[1] // 2, 250:-250:100]
    assert (np.diff(across) > 0).all()

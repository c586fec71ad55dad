"""assess --zones: areas by zone, as domains of one stratified sample."""

from pathlib import Path

import numpy as np
import pytest
from support import box, point, write, write_vector

ZONES = {"west": np.s_[:, :60], "east": np.s_[:, 60:], "town": np.s_[20:50, 40:90]}
ASSESS = ["assess", "map.tif", "--reference", "points.csv", "--zones", "zones.gpkg"]


@pytest.fixture
def land(landsift):
    """The truth and a map that is a fifth wrong. Class 3 is rare, and all in the east."""
    random = np.random.default_rng(0)
    truth = np.where(random.random((100, 150)) < np.linspace(0.1, 0.8, 150), 1, 2).astype(np.uint8)
    truth[60:80, 100:130] = 3
    mapped = np.where(random.random(truth.shape) < 0.2, random.choice(3, truth.shape, p=[0.48, 0.48, 0.04]) + 1, truth)
    write("map.tif", np.uint8(mapped))
    write_vector(
        "zones.gpkg", [(box(0, 0, 60, 100), "west"), (box(60, 0, 90, 100), "east"), (box(40, 20, 50, 30), "town")]
    )
    return truth, mapped


def draw(truth, strata, seed, with_strata=False):
    """Writes 60 points of each stratum, and returns them."""
    random = np.random.default_rng(seed)
    drawn = [random.permutation(np.argwhere(strata == own))[:60] for own in np.unique(strata)]
    lines = ["wkt,reference" + ",stratum,stratum_pixels" * with_strata]
    for row, col in np.concatenate(drawn):
        design = f",{strata[row, col]},{np.sum(strata == strata[row, col])}"
        lines.append(f"{point(col, row)},{truth[row, col]}{design * with_strata}")
    Path("points.csv").write_text("\n".join(lines))
    return drawn


@pytest.mark.parametrize("has_own_strata", [False, True])
def test_a_zones_area_is_the_stratified_mean_of_its_indicator(landsift, land, has_own_strata):
    truth, mapped = land
    strata = np.arange(100)[:, None].repeat(150, 1) // 70 if has_own_strata else mapped
    drawn, hectares = draw(truth, strata, 0, has_own_strata), np.unique(strata, return_counts=True)[1] / 100
    summary = landsift(*ASSESS, "--report", "r.html", "--report", "r.csv")
    for zone in summary["zones"]:
        inside = np.zeros(truth.shape, bool)
        inside[ZONES[zone["zone"]]] = True
        assert zone["points"] == sum(inside[tuple(points.T)].sum() for points in drawn)
        for own in zone["classes"]:
            found = np.array([(inside & (truth == own["id"]))[tuple(points.T)] for points in drawn])
            assert own["area_ha"] == pytest.approx(hectares @ found.mean(1))
            assert own["area_ha_ci95"] == pytest.approx(1.96 * np.sqrt(hectares**2 @ found.var(1, ddof=1) / 60))
            assert own["mapped_area_ha"] == pytest.approx(np.sum(mapped[inside] == own["id"]) / 100)
    halves = np.sum([[own["area_ha"] for own in zone["classes"]] for zone in summary["zones"][:2]], 0)
    assert halves == pytest.approx([own["area_ha"] for own in summary["area_adjusted"]["classes"]])
    assert all("town" in Path(report).read_text() for report in ("r.html", "r.csv"))


def test_the_intervals_hold_the_truth(landsift, land):
    truth, mapped = land
    holds = []
    for seed in range(30):
        draw(truth, mapped, seed)
        for zone in landsift(*ASSESS)["zones"]:
            areas = np.bincount(truth[ZONES[zone["zone"]]].ravel(), minlength=4) / 100
            holds += [own["area_ha_low"] <= areas[own["id"]] <= own["area_ha_high"] for own in zone["classes"]]
    assert np.mean(holds) >= 0.93


def test_a_raster_is_no_sample(landsift, land):
    call = ["assess", "map.tif", "--reference", write("truth.tif", land[0]), "--zones", "zones.gpkg"]
    assert "needs a random sample of points" in landsift.fails(3, *call)

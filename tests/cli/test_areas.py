import csv
from pathlib import Path

import numpy as np
import pytest
from support import TRAINED, box, features_of, named_map, point, polygon, read, warned, write, write_vector

ZONES = ["--zones", "zones.gpkg", "--zone-field", "name"]


def zones(*features, crs="EPSG:32633"):
    return write_vector("zones.gpkg", features, crs, fields=("name",))


def pixels_by_zone(summary):
    return {zone["zone"]: {own["id"]: own["pixels"] for own in zone["classes"]} for zone in summary["zones"]}


def counts(values):
    return dict(zip(*np.unique(values[values != 0], return_counts=True), strict=True))


def rows_of(path):
    return list(csv.DictReader(Path(path).read_text(encoding="utf-8-sig").splitlines()))


def inside(corners, shape):
    """The pixels whose centres a triangle holds."""
    y, x = np.indices(shape) + 0.5
    edges = zip(corners, np.roll(corners, 1, 0), strict=True)
    sides = np.array([(b[0] - a[0]) * (y - a[1]) > (b[1] - a[1]) * (x - a[0]) for a, b in edges])
    return sides.all(0) | ~sides.any(0)


@pytest.mark.parametrize(("crs", "step"), [("EPSG:32633", 1), ("EPSG:4326", 1), ("EPSG:3035", 1000)])
def test_zones_that_overlap_hold_what_numpy_counts(landsift, crs, step):
    random = np.random.default_rng(step)
    values = (random.integers(0, 6, (90, 120)) * step).astype(np.uint8 if step == 1 else np.int16)
    triangles = random.uniform(-20, 140, (40, 3, 2))
    zones(*[(polygon(*corners), f"z{i % 30}") for i, corners in enumerate(triangles)], crs=crs)
    expected = {
        f"z{i}": counts(values[np.any([inside(own, values.shape) for own in triangles[i::30]], 0)]) for i in range(30)
    }
    summary = landsift("areas", write("m.tif", values, nodata=0), *ZONES)
    assert pixels_by_zone(summary) == expected
    assert all(own["area_ha"] == own["pixels"] / 100 for zone in summary["zones"] for own in zone["classes"])


def test_a_zone_is_whole_across_windows(landsift):
    values = np.random.default_rng(0).integers(0, 4, (3000, 2000), np.uint8)
    write("m.tif", values, nodata=0, options=["TILED=YES"])
    zones((box(10, 20, 1900, 2950), "large"))
    assert pixels_by_zone(landsift("areas", "m.tif", *ZONES, "--memory", 3)) == {
        "large": counts(values[20:2970, 10:1910])
    }


def test_without_zones_it_is_the_whole_map(landsift):
    summary = landsift("areas", named_map("m.tif", np.uint8([1, 1, 2, 0]), {1: "Forest"}), "-o", "a.gpkg")
    assert pixels_by_zone(summary) == {None: {1: 2, 2: 1}}
    (whole,) = features_of("a.gpkg")
    assert (whole["Forest_ha"], whole["class_2_ha"], whole["total_ha"], whole["shape"].Area()) == (
        0.02,
        0.01,
        0.03,
        400,
    )
    bare = landsift("areas", write("bare.tif", [1, 2], crs=None))
    assert warned(bare, "no CRS")
    assert bare["zones"][0]["classes"][0]["area_ha"] is None


def test_names_stay_text_in_each_format(landsift):
    named_map("m.tif", np.uint8([1, 2, 3, 3]), {1: "=SUM(A1)", 2: "Total", 3: 'Łąki, "wet"'})
    zones((box(0, 0, 4, 1), "+all"), (box(3, 0, 1, 1), "007"), (box(50, 0, 1, 1), "far"))
    for ending in ("csv", "gpkg", "xlsx"):
        landsift("areas", "m.tif", *ZONES, "-o", f"a.{ending}")
    assert [tuple(row.values()) for row in rows_of("a.csv")] == [
        ("'+all", "1", "'=SUM(A1)", "1", "0.01"),
        ("'+all", "2", "Total", "1", "0.01"),
        ("'+all", "3", 'Łąki, "wet"', "2", "0.02"),
        ("007", "3", 'Łąki, "wet"', "1", "0.01"),
        ("far", "", "", "0", "0"),
    ]
    layer = features_of("a.gpkg")
    assert list(layer[0]) == ["zone", "total_ha", "=SUM(A1)_ha", "Total_2_ha", 'Łąki, "wet"_ha', "shape"]
    assert [(own["zone"], own["total_ha"]) for own in layer] == [("+all", 0.04), ("007", 0.01), ("far", 0)]
    assert features_of("a.xlsx")[0]["'=SUM(A1)_ha"] == 0.01


def test_zones_that_are_not_all_mapped_are_named(landsift):
    write("m.tif", np.uint8([[1, 1, 0, 0]] * 4), nodata=0)
    features = [(0, 0, 2, 4, "whole"), (1, 0, 2, 2, "cloudy"), (-5, 0, 6, 2, "edge"), (2, 0, 2, 2, "hidden")]
    zones(*[(box(*own[:4]), own[4]) for own in features], (point(0, 0), "town"))
    summary = landsift("areas", "m.tif", *ZONES)
    assert warned(summary, "2 zones lie partly", ": cloudy, edge")
    assert warned(summary, "1 zone holds", ": hidden")
    assert warned(summary, "1 feature", "no polygon")


def test_wrong_zones_get_a_clear_error(landsift):
    write("m.tif", [1, 2])
    write_vector("zones.gpkg", [(box(900, 900, 5, 5), "a", 1)], fields=("name", "code"))
    assert "no zone of zones.gpkg (x 509000 to 509050" in landsift.fails(3, "areas", "m.tif", *ZONES)
    assert "name, code" in landsift.fails(2, "areas", "m.tif", "--zones", "zones.gpkg")
    assert "name, code" in landsift.fails(2, "areas", "m.tif", "--zones", "zones.gpkg", "--zone-field", "id")
    assert "is a raster" in landsift.fails(2, "areas", "m.tif", "--zones", "m.tif")
    assert "needs --zones" in landsift.fails(2, "areas", "m.tif", "--zone-field", "name")


def test_a_batch_adds_zones_to_its_summary_without_mapping_again(landsift, scene):
    call = ["batch", "scene.tif", "--model", "m.model", "--out-dir", "maps"]
    landsift("train", *TRAINED, "-o", "m.model")
    landsift(*call)
    whole = rows_of("maps/summary.csv")
    zones((box(0, 0, 20, 10), "=north"), (box(500, 0, 5, 5), "elsewhere"))
    (mapped,) = landsift(*call, *ZONES)["scenes"]
    expected = counts(read("maps/scene.tif")[:10, :20])
    assert (mapped["status"], pixels_by_zone(mapped)) == ("skipped", {"=north": expected})
    rows = rows_of("maps/summary.csv")
    assert [row["pixels"] for row in rows if not row["zone"]] == [row["pixels"] for row in whole]
    assert {int(row["id"]): int(row["pixels"]) for row in rows if row["zone"] == "'=north"} == expected
    assert "zone" not in whole[0]

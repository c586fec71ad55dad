"""audit, and sample --uncertain."""

from pathlib import Path

import numpy as np
import pytest
from osgeo import ogr
from scipy.spatial.distance import pdist
from support import PIXEL, PLAIN, TRAINED, X0, Y0, box, features_of, knn, read, warned, write, write_vector

NAMES = ["<b>wet</b>", "=dry", "wood"]


def write_stripes(wrong=None, spread=3):
    """Twelve stripes of three classes in turn, with a polygon on each; that of `wrong` has the next class."""
    truth = np.arange(12).repeat(4)[None].repeat(5, 0) % 3
    values = np.float32(
        np.array([[10, 40, 25], [10, 10, 50]])[:, truth] + np.random.default_rng(0).normal(0, spread, (2, 5, 48))
    )
    labels = [(i + (i == wrong)) % 3 for i in range(12)]
    write("scene.tif", values)
    write_vector("l.gpkg", [(box(4 * i, 0, 4, 5), NAMES[own]) for i, own in enumerate(labels)], crs="EPSG:4326")
    return values.reshape(2, -1).T, np.tile(np.arange(48) // 4, 5), np.array(labels)


@pytest.mark.parametrize("method", ["knn", "random-forest"])
def test_a_wrong_polygon_comes_first_in_every_output(landsift, method):
    write_stripes(wrong=7)
    words = ["--method", method, "-o", "suspects.gpkg", "--report", "r.html", "--report", "r.csv"]
    summary = landsift("audit", "scene.tif", "--labels", "l.gpkg", *words)
    first = summary["features"][0]
    assert (first["fid"], first["class"], first["agreement"], first["likelier"]) == (8, "wood", 0, "=dry")
    assert (summary["suspects"], len(summary["features"])) == (1, 12)
    file = ogr.Open("suspects.gpkg")
    feature = file.GetLayer().GetNextFeature()
    assert (feature["source_fid"], feature["likelier"], feature["suspect"]) == (8, "=dry", 1)
    assert feature.geometry().GetEnvelope() == pytest.approx(ogr.CreateGeometryFromWkt(box(28, 0, 4, 5)).GetEnvelope())
    assert Path("r.csv").read_text().splitlines()[1].endswith("'=dry")
    page = Path("r.html").read_text()
    assert "feature 8" in page
    assert "<b>wet" not in page


def test_agreement_is_that_of_a_model_without_the_feature(landsift):
    pixels, features, labels = write_stripes(spread=14)
    found = landsift("audit", "scene.tif", "--labels", "l.gpkg", *PLAIN)["features"]
    for entry in found:
        own = features == entry["fid"] - 1
        classes = knn(pixels[~own], labels[features[~own]], pixels[own], 5, "euclidean", "uniform")[0]
        assert entry["agreement"] == pytest.approx((classes == labels[entry["fid"] - 1]).mean())
    shares = [entry["agreement"] for entry in found]
    assert shares == sorted(shares)
    assert shares[0] < shares[-1]


def test_separability_is_jeffries_matusita(landsift, blobs):
    summary = landsift("audit", *TRAINED, "-o", "blocks.geojson")
    assert len(summary["separability"]) == 3
    for pair in summary["separability"]:
        a, b = (blobs.samples[blobs.labels == own] for own in pair["classes"])
        gap, mean = a.mean(0) - b.mean(0), (np.cov(a.T) + np.cov(b.T)) / 2
        spread = np.linalg.det(mean) / np.sqrt(np.linalg.det(np.cov(a.T)) * np.linalg.det(np.cov(b.T)))
        assert pair["distance"] == pytest.approx(
            2 - 2 * np.exp(-gap @ np.linalg.solve(mean, gap) / 8 - np.log(spread) / 2), abs=1e-5
        )


def test_a_class_of_one_feature_is_not_tested_and_pooled_files_are_named(landsift):
    write_stripes()
    write_vector("north.shp", [(box(4 * i, 0, 4, 5), NAMES[i % 3]) for i in (0, 1, 3, 4)])
    write_vector("south.shp", [(box(8, 0, 4, 5), "wood")])
    summary = landsift("audit", "scene.tif", "--labels", "north.shp", "--labels", "south.shp")
    assert warned(summary, "cannot be tested", "wood")
    last = summary["features"][-1]
    assert (last["fid"], last["layer"], last["agreement"], last["likelier"]) == (0, "south", None, None)


@pytest.mark.parametrize("grouped", [True, False])
def test_a_table_is_audited_by_its_groups_or_its_rows(landsift, grouped):
    pixels, features, labels = write_stripes()
    classes = np.where(features == 4 if grouped else np.arange(240) == 100, 2, labels[features])
    rows = [f"{own},{a},{b},field {group}" for own, (a, b), group in zip(classes, pixels, features, strict=True)]
    Path("t.csv").write_text("\n".join([f"class,red,nir,{'group' if grouped else 'note'}", *rows]))
    first = landsift("audit", "--samples", "t.csv", "-o", "suspects.csv")["features"][0]
    assert (first["fid"], first["class"], first["likelier"]) == ("field 4" if grouped else 102, 2, 1)


def test_a_large_wrong_polygon_outranks_slivers_and_does_not_outvote_its_neighbours(landsift):
    values = np.random.default_rng(0).normal(0, 1, (2, 60, 60)).astype(np.float32)
    values[:, :, 48:] += 20
    grass = [(box(8 * i, 50, 8, 6), "grass") for i in range(6)]
    water = [(box(50, 10 * i, 8, 8), "water") for i in range(5)]
    slivers = [(box(55, 52 + i, 1, 1), "grass") for i in range(3)]
    write_vector("l.gpkg", [*slivers, (box(0, 0, 48, 48), "water"), *grass, *water])
    summary = landsift("audit", write("scene.tif", values), "--labels", "l.gpkg")
    assert summary["suspects"] == 4
    first = summary["features"][0]
    assert (first["fid"], first["samples"]) == (4, 48 * 48)
    assert first["evidence"] == pytest.approx((1 - 2 * first["agreement"]) * 2304 / 2314)


def draw_uncertain(landsift, *words):
    """The row, the column, the confidence and the class of each point."""
    landsift("sample", "map.tif", "--uncertain", "c.tif", "-o", "next.gpkg", "--overwrite", *words)
    return [
        (
            int((Y0 - own["shape"].GetY()) / PIXEL),
            int((own["shape"].GetX() - X0) / PIXEL),
            own["confidence"],
            own["map_class"],
        )
        for own in features_of("next.gpkg")
    ]


def test_uncertain_points_are_drawn_by_their_doubt_away_from_noise_and_lie_apart(landsift):
    random = np.random.default_rng(0)
    confidence = np.repeat(np.float32([0.4, 0.7, 1, 1]), 150)[None].repeat(600, 0)
    confidence[:, 450:] = np.where(random.random((600, 150)) < 0.5, 0.2, 1)
    confidence[40:42], confidence[570:] = np.nan, 0
    classes = random.integers(1, 4, confidence.shape, np.uint8)
    classes[570:] = 0
    write("map.tif", classes, nodata=0)
    write("c.tif", confidence, nodata=np.nan, options=["TILED=YES"])

    points = draw_uncertain(landsift, "--count", 300)
    assert all((confidence[row, col], classes[row, col]) == (value, own) for row, col, value, own in points)
    by_quarter = np.bincount([col // 150 for _, col, *_ in points], minlength=4) / 300
    assert by_quarter == pytest.approx([0.76, 0.22, 0, 0.02], abs=0.07)  # as 0.6² to 0.3², but for the spacing
    assert pdist([place[:2] for place in points]).min() >= 8
    assert draw_uncertain(landsift, "--count", 300, "--memory", 3, "--threads", 1) == points
    write("c.tif", 100 * confidence)
    assert "from 0 to 1" in landsift.fails(3, "sample", "map.tif", "--uncertain", "c.tif", "--count", 9, "-o", "x.gpkg")


def test_assess_says_that_uncertain_points_are_no_probability_sample(landsift, scene):
    landsift.classify(*TRAINED, "--confidence", "c.tif", "--probabilities", "p.tif")
    words = ["sample", "map.tif", "-o", "next.gpkg", "--uncertain"]
    assert "goes with --count" in landsift.fails(2, *words, "c.tif", "--per-class", 3)
    assert "3 bands" in landsift.fails(3, *words, "p.tif", "--count", 3)
    assert "not on the grid" in landsift.fails(3, *words, write("part.tif", read("c.tif")[1:]), "--count", 3)
    landsift(*words, "c.tif", "--count", 9)
    message = landsift.fails(3, "assess", "map.tif", "--reference", "next.gpkg", "--field", "map_class")
    assert "9 points of sample --uncertain, which are no probability sample" in message

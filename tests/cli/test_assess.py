from pathlib import Path

import numpy as np
import pytest
from osgeo import ogr
from sklearn import metrics
from support import box, column, named_map, names_by_class, point, read, warned, write, write_vector

TRAINED = ["scene.tif", "--labels", "labels.tif"]


def stratified(counts, sizes, **grid):
    """Writes a one-row map with `sizes` pixels of each class, and points with counts[map class][reference class]."""
    write("m.tif", np.repeat(np.arange(1, len(sizes) + 1, dtype=np.uint8), sizes), **grid)
    features = []
    for start, row in zip(np.cumsum([0, *sizes]), counts, strict=False):
        features += [
            (point(start + i % 3, 0), int(label) + 1) for i, label in enumerate(np.repeat(range(len(row)), row))
        ]
    return ["assess", "m.tif", "--reference", write_vector("p.gpkg", features), "--area-adjusted"]


@pytest.mark.parametrize(("dtype", "step"), [(np.uint8, 1), (np.uint16, 300), (np.int32, -70000)])
def test_measures_agree_with_scikit_learn(landsift, dtype, step):
    random = np.random.default_rng(0)
    truth = random.integers(0, 7, (600, 900))
    mapped = np.where(random.random(truth.shape) < 0.6, truth, random.integers(0, 7, truth.shape) // 2 * 2)
    truth, mapped = (truth * step).astype(dtype), (mapped * step).astype(dtype)
    summary = landsift(
        "assess", write("m.tif", mapped, nodata=0), "--reference", write("r.tif", truth, 0), "--memory", 8
    )
    both = (truth != 0) & (mapped != 0)
    pair = truth[both], mapped[both]
    matrix = metrics.confusion_matrix(*pair)
    assert (summary["count"], summary["matrix"]) == (both.sum(), matrix.tolist())
    assert summary["overall_accuracy"] == pytest.approx(metrics.accuracy_score(*pair))
    assert summary["kappa"] == pytest.approx(metrics.cohen_kappa_score(*pair))
    scores = {"users_accuracy": metrics.precision_score, "producers_accuracy": metrics.recall_score}
    for key, score in {**scores, "f1": metrics.f1_score, "iou": metrics.jaccard_score}.items():
        assert column(summary, key) == pytest.approx(score(*pair, average=None))
    omitted, committed = matrix.sum(1) - matrix.diagonal(), matrix.sum(0) - matrix.diagonal()
    assert summary["quantity_disagreement"] == pytest.approx(np.abs(omitted - committed).sum() / 2 / both.sum())
    assert summary["allocation_disagreement"] == pytest.approx(np.minimum(omitted, committed).sum() / both.sum())
    assert warned(summary, f"{((truth != 0) & (mapped == 0)).sum():,} pixels", "nodata")


def test_kappas_variance_is_the_delta_methods(landsift):
    counts = np.array([[65, 4, 22, 24], [6, 81, 5, 8], [0, 11, 85, 19], [4, 7, 3, 90]])
    summary = landsift(*stratified(counts, [9] * 4))["unweighted"]

    def kappa(shares):
        chance = shares.sum(0) @ shares.sum(1)
        return (np.trace(shares) - chance) / (1 - chance)

    shares = counts / counts.sum()
    slopes = np.array(
        [(kappa(shares + nudge) - kappa(shares - nudge)) / 2e-6 for nudge in np.eye(16).reshape(16, 4, 4) * 1e-6]
    )
    variance = (shares.ravel() @ slopes**2 - (shares.ravel() @ slopes) ** 2) / counts.sum()
    assert summary["kappa_variance"] == pytest.approx(variance, rel=1e-5)
    assert summary["kappa_grade"] == "substantial"


def test_the_worked_example_of_olofsson_2014(landsift):
    counts = [[66, 0, 5, 4], [0, 55, 8, 12], [1, 0, 153, 11], [2, 1, 9, 313]]
    adjusted = landsift(*stratified(counts, [200, 150, 3200, 6450]))["area_adjusted"]
    to_published = 900_000 / 100  # the paper's hectares over this map's
    assert [round(area * to_published) for area in column(adjusted, "area_ha")] == [21_158, 11_686, 285_770, 581_386]
    assert [round(half * to_published) for half in column(adjusted, "area_ha_ci95")] == [6_158, 3_756, 15_510, 16_282]
    assert (round(adjusted["overall_accuracy"], 4), round(adjusted["overall_accuracy_ci95"], 4)) == (0.9465, 0.0185)
    assert np.round(column(adjusted, "users_accuracy_ci95"), 2).tolist() == [0.07, 0.10, 0.04, 0.02]
    assert np.round(column(adjusted, "producers_accuracy"), 2).tolist() == [0.75, 0.85, 0.93, 0.96]
    assert round(column(adjusted, "producers_accuracy_ci95")[0], 2) == 0.21
    assert round(adjusted["quantity_disagreement"], 4) == 0.0045


def test_plain_and_area_adjusted_accuracy_are_each_named(landsift):
    call = stratified([[45, 5], [25, 25]], [90, 10])
    summary, text = landsift(*call), landsift.run(*call).stdout
    assert (summary["unweighted"]["overall_accuracy"], summary["overall_accuracy"]) == pytest.approx((0.7, 0.86))
    assert summary["warnings"] == []
    assert [line.split()[2:4] for line in text.splitlines() if "Overall" in line] == [
        ["area-adjusted", "86.0%"],
        ["plain", "70.0%"],
    ]
    assert "probability sample" in text


@pytest.mark.parametrize(("points", "reason"), [(0, "no reference point"), (1, "one reference point")])
def test_a_thin_stratum_leaves_its_estimates_undefined(landsift, points, reason):
    summary = landsift(*stratified([[8, 2], [0, points]], [50, 50]))
    assert summary["area_adjusted"]["overall_accuracy"] == (pytest.approx(0.9) if points else None)
    assert summary["area_adjusted"]["overall_accuracy_ci95"] is None
    assert column(summary["area_adjusted"], "users_accuracy")[0] == 0.8
    assert any(reason in note for note in summary["notes"])


@pytest.mark.parametrize(
    ("transform", "crs", "hectares"),
    [
        ((2e6, 100, 0, 7e5, 0, -100), "EPSG:2264", [0.0929034] * 2),
        ((10, 0.01, 0, 60.01, 0, -0.01), "EPSG:4326", [62.1587, 62.1774]),
        ((0, 100, 0, 8399838, 0, -100), "EPSG:3857", [0.250835, 0.250842]),
    ],
)
def test_areas_are_right_in_feet_degrees_and_mercator(landsift, transform, crs, hectares):
    path = write("m.tif", np.uint8([[1, 1], [2, 2]]), transform=transform, crs=crs)
    summary = landsift("assess", path, "--reference", path, "--area-adjusted")
    assert column(summary["area_adjusted"], "area_ha") == pytest.approx(2 * np.array(hectares), rel=1e-4)
    assert any("no probability sample" in note for note in summary["notes"])


def test_a_constant_map_is_not_transposed(landsift):
    call = ["assess", write("m.tif", [1, 1, 1]), "--reference", write("r.tif", [1, 2, 2])]
    assert landsift(*call)["matrix"] == [[1, 0], [2, 0]]
    assert "rows are reference classes, columns are map classes" in landsift.run(*call).stdout


def test_classes_on_one_side_only_are_listed_with_nulls_and_the_reason(landsift):
    summary = landsift("assess", write("m.tif", [1, 3]), "--reference", write("r.tif", [1, 2]))
    assert column(summary, "users_accuracy") == [1, None, 0]
    assert column(summary, "producers_accuracy") == [1, 0, None]
    assert [note.split()[0] for note in summary["notes"]] == ["User's", "Producer's"]
    assert landsift("assess", write("one.tif", [4]), "--reference", "one.tif")["kappa"] is None


def test_polygons_and_points_count_in_any_crs(landsift):
    write("m.tif", np.repeat([[1, 1, 1, 2, 2, 2]], 4, 0))
    polygons = write_vector("a.geojson", [(box(0, 0, 4, 2), 1), (box(4, 2, 2, 2), 2)], "EPSG:4326")
    assert landsift("assess", "m.tif", "--reference", polygons)["matrix"] == [[6, 2], [0, 4]]
    points = write_vector(
        "p.shp", [(point(0, 0), 1), (point(0, 0), 1), (point(0, 0), 2), (point(5, 3), 2)], "EPSG:3035"
    )
    assert landsift("assess", "m.tif", "--reference", points)["matrix"] == [[2, 0], [1, 1]]


def test_classes_are_matched_by_name_whatever_their_ids(landsift):
    training = write_vector("t.gpkg", [(point(0, 0), "Forest"), (point(1, 0), "Water")])
    landsift.classify(write("s.tif", [1, 9, 1, 9, 9]), "--labels", training)
    reference = write_vector("r.gpkg", [(point(2, 0), "bare"), (point(3, 0), "WATER"), (point(4, 0), "forest")])
    summary = landsift("assess", "map.tif", "--reference", reference)
    assert names_by_class(summary) == {1: "Forest", 2: "Water", 4: "bare"}
    assert summary["matrix"] == [[0, 1, 0], [0, 1, 0], [1, 0, 0]]
    assert warned(summary, "no class of these names", "bare")
    assert warned(landsift("assess", "map.tif", "--reference", write("ids.tif", [0, 0, 1, 2, 2], 0)), "by id alone")


def test_names_against_a_map_without_names_need_a_legend(landsift):
    call = [
        "assess",
        write("m.tif", [7, 9]),
        "--reference",
        write_vector("r.gpkg", [(point(0, 0), "wet"), (point(1, 0), "dry")]),
    ]
    assert "--legend" in landsift.fails(3, *call)
    Path("legend.csv").write_text("id,name\n7,Wet\n9,Dry\n")
    assert landsift(*call, "--legend", "legend.csv")["overall_accuracy"] == 1


def test_the_training_data_as_a_reference_is_called_optimistic(landsift, scene):
    landsift("train", *TRAINED, "-o", "m.model")
    landsift.classify("scene.tif", "--model", "m.model")
    everything = write("all.tif", read("labels.tif") + read("truth.tif"))
    assert warned(landsift("assess", "map.tif", "--reference", "labels.tif"), "optimistic")
    assert warned(landsift("assess", "map.tif", "--reference", everything), "optimistic")
    assert landsift("assess", "map.tif", "--reference", "truth.tif")["warnings"] == []


def test_a_reference_elsewhere_is_an_error_with_both_extents(landsift):
    message = landsift.fails(
        3, "assess", write("m.tif", [1, 2]), "--reference", write("r.tif", [1, 2], transform=(0, 1, 0, 5, 0, -1))
    )
    assert "x 0 to 2" in message
    assert "x 500000 to 500020" in message


def test_classify_assesses_in_the_same_run(landsift, scene):
    together = landsift.classify(*TRAINED, "--reference", "truth.tif", "--window", 10, 5, 25, 20)["assessment"]
    assert landsift("assess", "map.tif", "--reference", "truth.tif") == {**together, "warnings": [], "readings": []}


@pytest.mark.parametrize("name", ["p.gpkg", "p.shp", "p.geojson", "p.csv"])
def test_a_sample_is_labelled_and_handed_back(landsift, expected, name):
    assert column(landsift("sample", "map.tif", "--per-class", 20, "-o", name), "points") == [20] * 3
    assert "is empty" in landsift.fails(3, "assess", "map.tif", "--reference", name)
    file = ogr.Open(name, 1)
    layer = file.GetLayer()
    for feature in list(layer):
        feature.SetField("reference", str(feature.GetField("map_class")))
        layer.SetFeature(feature)
    file = layer = None
    summary = landsift("assess", "map.tif", "--reference", name, "--area-adjusted")
    assert summary["unweighted"]["matrix"] == (20 * np.eye(3)).tolist()
    assert column(summary["area_adjusted"], "area_ha") == pytest.approx(np.bincount(expected.ravel())[1:] / 100)


def test_a_sample_is_seeded_even_and_in_proportion(landsift):
    write("m.tif", np.repeat(np.uint8([1, 2, 3, 0]), [7500, 2497, 3, 500]), nodata=0)

    def draw(*more):
        summary = landsift("sample", "m.tif", "-o", "p.csv", "--overwrite", *more)
        return summary, np.loadtxt("p.csv", delimiter=",", skiprows=1, usecols=0)

    summary, xs = draw("--count", 402)
    assert column(summary, "points") == [300, 100, 2]
    assert len(set(xs)) == 402
    assert all(70 < count < 130 for count in np.histogram(xs, 4, (500_000, 600_000))[0])
    assert (draw("--count", 402)[1] == xs).all()
    assert set(draw("--count", 402, "--seed", 1)[1]) != set(xs)
    assert warned(draw("--per-class", 5)[0], "only 3 pixels")


@pytest.mark.parametrize(
    ("names", "cause"),
    [
        (["Water", "Town", "Meadow"], "name the same ids differently"),
        (["Wald", "Wasser", "Stadt"], "name the same ids differently"),
        (["Forest", "Open water", "Urban"], None),
    ],
)
def test_ids_whose_names_contradict_each_other_are_not_matched(landsift, names, cause):
    values = np.uint8([1, 2, 3, 4])
    named_map("m.tif", values, {1: "Forest", 2: "Water", 3: "Town", 4: "Bare"})
    reference = named_map("r.tif", values, dict(enumerate([*names, "Rock" if cause else "Bare"], 1)))
    if cause:
        assert cause in landsift.fails(3, "assess", "m.tif", "--reference", reference)
    else:
        assert landsift("assess", "m.tif", "--reference", reference)["overall_accuracy"] == 1


def test_a_misspelt_class_does_not_count_as_an_error_of_the_map(landsift):
    named_map("m.tif", np.uint8([1, 1, 2]), {1: "Forest", 2: "Water"})
    write_vector("r.gpkg", [(point(col, 0), name) for col, name in enumerate(["forest", "forrest", "water"])])
    assert "'forrest'" in landsift.fails(3, "assess", "m.tif", "--reference", "r.gpkg")
    Path("names.csv").write_text("from,to\nforrest,forest\n")
    assert landsift("assess", "m.tif", "--reference", "r.gpkg", "--reclass", "names.csv")["overall_accuracy"] == 1

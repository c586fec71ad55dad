import os
from pathlib import Path

import numpy as np
import pytest
from support import (
    PLAIN,
    ROOT,
    about,
    box,
    knn,
    make_scene,
    noted,
    polygon,
    read,
    samples_by_class,
    write,
    write_vector,
)

TRAINED = ["scene.tif", "--labels", "labels.tif"]
EXTRAS = ["--confidence", "c.tif", "--probabilities", "p.tif", "--distance", "d.tif"]


def rows_of(values):
    return values.reshape(len(values), -1).T.astype(float)


@pytest.mark.parametrize("dtype", [np.uint8, np.uint16, np.int16, np.int32, np.uint32, np.float32, np.float64])
def test_plain_recipe_is_exact(landsift, dtype):
    values, classes = make_scene(dtype=dtype, spread=4)
    classes[15:] = 0
    labelled = classes.ravel() > 0
    winners, _, _ = knn(
        rows_of(values)[labelled], classes.ravel()[labelled], rows_of(values), 5, "euclidean", "uniform"
    )
    assert (landsift.map(write("s.tif", values), "--labels", write("l.tif", classes), *PLAIN).ravel() == winners).all()


@pytest.mark.parametrize("metric", ["manhattan", "euclidean"])
@pytest.mark.parametrize("weights", ["distance", "uniform"])
@pytest.mark.parametrize("scale", ["standard", "none"])
def test_every_recipe_and_output_follows_its_definition(landsift, scene, metric, weights, scale):
    values = (scene + np.random.default_rng(1).random(scene.shape)).astype(np.float32) * np.float32([1, 9, 1, 3])[
        :, None, None
    ]
    labels = read("labels.tif").ravel()
    pixels = rows_of(values)
    if scale == "standard":
        pixels = (pixels - pixels[labels > 0].mean(0)) / pixels[labels > 0].std(0)
    winners, shares, nearest = knn(pixels[labels > 0], labels[labels > 0], pixels, 15, metric, weights)
    recipe = ["--metric", metric, "--weights", weights, "--scale", scale]
    assert (landsift.map(write("s.tif", values), "--labels", "labels.tif", *recipe, *EXTRAS).ravel() == winners).all()
    np.testing.assert_allclose(rows_of(read("p.tif")), shares, atol=1e-4)
    np.testing.assert_allclose(read("c.tif").ravel(), shares.max(1), atol=1e-4)
    np.testing.assert_allclose(read("d.tif").ravel(), nearest, atol=1e-4)
    assert [band["description"] for band in about("p.tif")["bands"]] == ["1", "2", "3"]


def test_tie_goes_to_the_earlier_sample(landsift):
    scene, labels = write("s.tif", [6, 4, 5]), write("l.tif", [2, 1, 0], 0)
    assert landsift.map(scene, "--labels", labels, "--method", "nn").tolist() == [[2, 1, 2]]


def test_large_values_that_differ_little_have_exact_neighbours(landsift):
    values, classes = make_scene(bands=6, dtype=np.uint16, spread=3)
    classes[10:] = 0
    small = landsift.map(write("small.tif", values), "--labels", write("l.tif", classes), *PLAIN)
    assert (landsift.map(write("large.tif", values + 30000), "--labels", "l.tif", *PLAIN) == small).all()


@pytest.mark.parametrize("recipe", [[], PLAIN])
def test_no_setting_of_the_machine_changes_a_pixel(landsift, recipe):
    values, classes = make_scene(height=70, width=300, spread=3)
    classes[:, 100:] = 0
    call = [
        write("s.tif", values, nodata=3),
        "--labels",
        write("l.tif", classes),
        "--max-samples",
        900,
        *recipe,
        *EXTRAS,
    ]

    def outputs(*more, **options):
        return [landsift.map(*call, *more, **options), read("c.tif"), read("p.tif"), read("d.tif")]

    first, machine = outputs("--device", "cpu"), landsift("info")
    variations = [
        *(["--search", kind] for kind in ("screened", "brute", "kdtree")),
        ["--threads", 1],
        ["--threads", 5, "--tile", 16],
    ]
    for more in [
        *variations,
        ["--tile", 257],
        ["--memory", 4],
        *(["--device", gpu["device"]] for gpu in machine["gpus"]),
    ]:
        np.testing.assert_equal(outputs(*more), first, err_msg=str(more))
    for name in machine["instruction_sets"]:
        np.testing.assert_equal(outputs("--device", "cpu", env={**os.environ, "LANDSIFT_SIMD": name}), first)


def test_many_features_are_screened_with_the_same_result(landsift):
    values, classes = make_scene()
    call = [write("s.tif", values), "--labels", write("l.tif", classes), "--context", "3,5,9"]
    call += ["--probabilities", "p.tif", "--distance", "d.tif", "-o", "m.tif", "--overwrite"]

    def outputs(*more):
        return landsift("classify", *call, *more)["search"], [read(name) for name in ("m.tif", "p.tif", "d.tif")]

    chosen, screened = outputs()
    assert chosen == "screened"
    np.testing.assert_equal(screened, outputs("--search", "brute")[1])


def test_one_value_in_most_pixels_and_samples_and_a_cloud(landsift):
    values, classes = make_scene(dtype=np.uint16)
    values[:, 3:25] = 7
    values[:, 28:] += 9000
    classes[26:] = 0
    labelled = classes.ravel() > 0
    winners, _, _ = knn(
        rows_of(values)[labelled], classes.ravel()[labelled], rows_of(values), 15, "manhattan", "distance"
    )
    assert (
        landsift.map(write("s.tif", values), "--labels", write("l.tif", classes, 0), "--scale", "none").ravel()
        == winners
    ).all()


def test_the_most_bands_and_neighbours_work(landsift):
    values, classes = make_scene(bands=1024, height=15, width=21)
    assert (landsift.map(write("s.tif", values), "--labels", write("l.tif", classes), "-k", 255) == classes).all()


def test_training_on_one_area_classifies_another(landsift, scene, expected):
    other = write("other.tif", scene[:, ::-1], transform=(0, 10, 0, 0, 0, -10))
    assert (landsift.map(other, "--train-scene", *TRAINED) == expected[::-1]).all()


def test_summary_counts_samples_and_pixels(landsift, scene):
    summary = landsift.classify(*TRAINED, "--device", "cpu")
    assert (summary["output"], summary["device"], summary["search"]) == ("map.tif", "cpu", "packets")
    assert (summary["samples"], summary["pixels"], summary["warnings"]) == (600, 1200, [])
    assert [entry["pixels"] for entry in summary["classes"]] == np.bincount(read("map.tif").ravel())[1:].tolist()
    assert [entry["samples"] for entry in summary["classes"]] == np.bincount(read("labels.tif").ravel())[1:].tolist()
    assert summary["seconds"]["total"] > 0


def test_samples_are_drawn_by_the_seed_and_the_run_says_so(landsift, scene):
    def distances(*more):
        summary = landsift.classify(*TRAINED, "--max-samples", 100, "--distance", "d.tif", *more)
        assert summary["samples"] == 100
        assert noted(summary, "100 samples", "600")
        return read("d.tif")

    assert (distances() == distances("--seed", 0)).all()
    assert (distances() != distances("--seed", 1)).any()
    assert landsift.classify(*TRAINED, "--max-samples", "all")["samples"] == 600


def test_a_draw_from_many_labels_is_even_and_ignores_the_files_layout(landsift):
    values = np.arange(1, 1500 * 3000 + 1, dtype=np.float32).reshape(1500, 3000)
    labels = write(
        "l.tif", np.repeat(np.uint8([1, 2, 3]), 1_500_000).reshape(values.shape), options=["COMPRESS=DEFLATE"]
    )
    models = []
    for options in ([], ["TILED=YES", "BLOCKYSIZE=1024"]):
        summary = landsift(
            "train",
            write("s.tif", values, options=options),
            "--labels",
            labels,
            "--max-samples",
            3000,
            "-o",
            "m",
            "--overwrite",
        )
        assert all(900 < count < 1100 for count in samples_by_class(summary).values())
        models.append(Path("m").read_bytes())
    assert models[0] == models[1]


def test_max_per_class_caps_each_class(landsift):
    scene, labels = write("s.tif", range(1, 21)), write("l.tif", [1] * 12 + [2] * 3 + [3] * 5)
    summary = landsift.classify(scene, "--labels", labels, "--max-per-class", 4)
    assert samples_by_class(summary) == {1: 4, 2: 3, 3: 4}
    assert summary["left_out"]["not_drawn"] == 9


def test_k_shrinks_to_the_samples_unless_it_is_given(landsift):
    call = [write("s.tif", [1, 2, 9]), "--labels", write("l.tif", [1, 1, 2])]
    assert landsift.classify(*call)["k"] == 1
    assert "only 3 samples, fewer than -k 4" in landsift.refuses(3, *call, "-k", 4)


@pytest.mark.parametrize(
    ("ids", "nodata", "unclassified"), [([1, 2], 0, 255), ([0, 254], 255, 253), ([1, 300], 0, 65535)]
)
def test_far_pixels_are_unclassified(landsift, ids, nodata, unclassified):
    scene, labels = write("s.tif", [10, 20, 23, 24, 99], nodata=99), write("l.tif", [*ids, -1, -1, -1], nodata=-1)
    summary = landsift.classify(scene, "--labels", labels, "--scale", "none", "--reject-distance", 3)
    assert read("map.tif").tolist() == [[*ids, ids[1], unclassified, nodata]]
    assert [(c["id"], c["pixels"]) for c in summary["classes"] if c["name"] == "Unclassified"] == [(unclassified, 1)]


def test_the_sample_scene_is_mapped_well(landsift):
    samples = ROOT / "sample_scenes"
    landsift.classify(samples / "scene.tif", "--labels", samples / "training.tif", "--legend", samples / "legend.csv")
    summary = landsift("assess", "map.tif", "--reference", samples / "reference.tif")
    assert summary["overall_accuracy"] > 0.9
    assert summary["warnings"] == []


def test_an_extent_is_the_window_that_its_box_touches(landsift, expected):
    write_vector("part.gpkg", [(polygon((25.5, 4.2), (60, 9), (30, 17.5)), 1)], crs="EPSG:4326")
    assert np.array_equal(landsift.map(*TRAINED, "--extent", "part.gpkg"), expected[4:18, 25:])
    write_vector("far.gpkg", [(box(50, 0, 5, 5), 1)])
    assert "--extent lies outside scene.tif" in landsift.refuses(2, *TRAINED, "--extent", "far.gpkg")

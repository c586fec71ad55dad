import struct
import zlib
from pathlib import Path

import numpy as np
import pytest
from osgeo import gdal
from support import PLAIN, ROOT, make_scene, read, warned, write

MODEL = ["--model", "m.model"]


@pytest.fixture
def train(landsift, scene):
    return lambda *words: landsift("train", *words, "--labels", "labels.tif", "-o", "m.model", "--overwrite")


@pytest.mark.parametrize("recipe", [[], PLAIN, ["--max-samples", 50, "--seed", 3]])
def test_a_model_gives_the_map_of_training_in_the_same_run(landsift, train, recipe):
    expected = landsift.map("scene.tif", "--labels", "labels.tif", *recipe, "--confidence", "a.tif")
    train("scene.tif", *recipe)
    assert landsift.classify("scene.tif", *MODEL, "--confidence", "b.tif")["warnings"] == []
    assert (read("map.tif") == expected).all()
    assert (read("a.tif") == read("b.tif")).all()


def test_a_version_1_model_opens_whole(landsift):
    model = ROOT / "tests/data/version-1.model"
    assert (
        landsift.map(ROOT / "sample_scenes/scene.tif", "--model", model) == read(ROOT / "tests/data/version-1-map.tif")
    ).all()
    info = landsift("info", model)["files"][0]
    assert (info["k"], info["metric"], info["scale"], info["weights"], info["samples"]) == (
        7,
        "manhattan",
        "standard",
        "distance",
        100,
    )
    assert [band["name"] for band in info["bands"]] == ["B3", "B4", "B5", "B6"]
    assert (info["classes"][3]["name"], info["classes"][3]["color"]) == ("bare field", "#d9b46b")


def test_bands_are_matched_by_name(landsift, scene, train):
    files = [write(f"may_{name}.tif", band) for name, band in zip(["B08", "B8A", "B11"], scene, strict=False)]
    train(*files)
    expected = landsift.map(*files, *MODEL)
    assert (landsift.map(files[0], files[2], files[1], *MODEL) == expected).all()
    assert (landsift.map(write("all.tif", scene[::-1], names=["B2", "b11", "B8A", "B8"]), *MODEL) == expected).all()


@pytest.mark.parametrize(
    ("trained", "given", "are_same"),
    [
        ("B2 B3 B4 B8", "B2 B3 B4 B5", False),
        ("blue green red nir", "red green blue swir16", False),
        ("ndvi evi rain heat", "ndvi evi heat snow", False),
        ("blue green red nir", "blue green red nir08", True),
        ("blue green red nir", "B2 B3 B4 B8", True),
        ("blue green red nir", "Band_1 Band_2 Band_3 Band_4", True),
        ("north_a north_b north_c north_d", "south_a south_b south_c south_d", True),
        ("a_2020 b_2020 c_2020 d_2020", "a_2021 b_2021 c_2021 d_2021", True),
    ],
)
def test_bands_go_by_position_unless_their_names_contradict(landsift, scene, train, expected, trained, given, are_same):
    train(write("a.tif", scene, names=trained.split()))
    call = [write("b.tif", scene, names=given.split()), *MODEL]
    if not are_same:
        assert f"{given.split()[3]} for {trained.split()[3]}" in landsift.refuses(3, *call)
        call += ["--bands", "1-4"]
    assert landsift.classify(*call)["warnings"] == []
    assert (read("map.tif") == expected).all()


def test_a_model_picks_the_bands_it_was_trained_on(landsift, scene, train):
    expected = landsift.map("scene.tif", "--labels", "labels.tif", "--bands", "1,2,4")
    train("scene.tif", "--bands", "1,2,4")
    assert (landsift.map("scene.tif", *MODEL) == expected).all()
    assert (landsift.map(write("three.tif", scene[[0, 1, 3]]), *MODEL) == expected).all()


def test_another_band_count_is_an_error_with_both(landsift, train):
    train(write("six.tif", make_scene(bands=6)[0]))
    assert "has 5 bands but m.model was trained on 6" in landsift.refuses(
        3, write("five.tif", make_scene(bands=5)[0]), *MODEL
    )


def test_values_unlike_the_training_data_get_a_warning(landsift, train):
    values = np.random.default_rng(0).integers(200, 3000, (2, 30, 40)).astype(np.float32)
    train(write("a.tif", values, names=["B4", "B8"]))
    summary = landsift.classify(write("b.tif", values + 1000, names=["B4", "B8"]), *MODEL)
    assert warned(summary, "far from the training data", "B4 spans", "B8 spans", "its samples")


def test_scale_and_offset_are_compared_in_physical_units(landsift, scene, train, expected):
    for name, values, scale, offset in (
        ("a.tif", scene, 1e-4, 0),
        ("b.tif", scene.astype(np.uint16) * 2 + 1000, 5e-5, -0.05),
    ):
        raster = gdal.Open(write(name, values), gdal.GA_Update)
        for number in range(1, 5):
            raster.GetRasterBand(number).SetScale(scale)
            raster.GetRasterBand(number).SetOffset(offset)
    raster = None
    train("a.tif")
    assert landsift.classify("b.tif", *MODEL)["warnings"] == []
    assert (read("map.tif") == expected).all()


def test_a_damaged_model_is_refused(landsift, train):
    train("scene.tif")
    whole = Path("m.model").read_bytes()
    flipped = [
        whole[:at] + bytes([whole[at] ^ 1]) + whole[at + 1 :] for at in (0, 9, 13, 40, len(whole) // 2, len(whole) - 1)
    ]
    for damaged in [b"", whole[:9], whole[:-1], whole + b"\0", *flipped]:
        Path("m.model").write_bytes(damaged)
        assert "damaged" in landsift.refuses(3, "scene.tif", *MODEL)


def test_a_model_from_a_later_format_says_so(landsift, train):
    train("scene.tif")
    whole = Path("m.model").read_bytes()
    body = whole[:8] + struct.pack("<I", 99) + whole[12:-4]
    Path("m.model").write_bytes(body + struct.pack("<I", zlib.crc32(body)))
    assert "model format 99" in landsift.refuses(3, "scene.tif", *MODEL)


def test_training_options_are_not_ignored_beside_a_model(landsift, train):
    train("scene.tif")
    assert "-k belongs to training" in landsift.refuses(2, "scene.tif", *MODEL, "-k", 3)


@pytest.mark.parametrize(
    ("name", "recipe"),
    [
        ("2-forest", {"method": "random-forest", "trees": 5, "denoise": 3}),
        ("2-gaussian", {"method": "max-likelihood", "priors": "samples", "context": [3, 7], "scale": "lda"}),
        ("3-knn", {"method": "knn", "k": 5, "metric": "euclidean", "scale": "lda", "samples": 150}),
        ("3-forest", {"method": "random-forest", "trees": 4, "context": [3]}),
        ("6-joined", {"method": "mlp+boosting+svm", "hidden": [12, 8], "trees": 3, "gamma": "auto", "balance": 0.5}),
    ],
)
def test_a_stored_model_opens_whole(landsift, name, recipe):
    model = ROOT / f"tests/data/version-{name}.model"
    summary = landsift.classify(ROOT / "sample_scenes/scene.tif", "--model", model, "--window", 0, 0, 120, 120)
    assert (read("map.tif") == read(ROOT / f"tests/data/version-{name}-map.tif")).all()
    assert recipe.items() <= summary.items()


def test_a_stored_model_of_quantities_opens_whole(landsift):
    gdal.Translate("part.tif", str(ROOT / "sample_scenes/scene.tif"), srcWin=(100, 100, 24, 24))
    summary = landsift("estimate", "part.tif", "--model", ROOT / "tests/data/version-6-estimate.model", "-o", "e.tif")
    assert np.array_equal(read("e.tif"), read(ROOT / "tests/data/version-6-estimate-map.tif"), equal_nan=True)
    assert (summary["fields"], summary["k"]) == (["volume", "height"], 4)

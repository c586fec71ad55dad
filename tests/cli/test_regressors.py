"""Every method that learns quantities, through every way to a map."""

import json
from pathlib import Path

import landsift as package
import numpy as np
import pytest
from distributed import Client, LocalCluster
from landsift.distributed import classify_mosaic, classify_scenes
from sklearn.ensemble import HistGradientBoostingRegressor, RandomForestRegressor
from sklearn.neural_network import MLPRegressor
from support import about, point, read, write, write_vector

METHODS = ["knn", "random-forest", "boosting", "mlp"]
PLOTS = ["scene.tif", "--labels", "plots.gpkg", "--field", "volume,height"]


def truth_of(rows):
    red, nir, swir = rows.T
    return np.c_[300 + 80 * np.sin(2 * red) + 40 * nir * swir, 20 + 5 * np.abs(nir) - 2 * red]


class Forest:
    def __init__(self):
        random = np.random.default_rng(1)
        scene = np.float32(random.uniform(-1.5, 1.5, size=(3, 40, 50)))
        self.pixels = scene.reshape(3, -1).T.copy()
        scene[:, 0, 0] = -999
        write("scene.tif", scene, nodata=-999, names=["red", "nir", "swir1"])
        places = random.choice(np.arange(1, 2000), 400, replace=False)
        self.samples = self.pixels[places]
        self.values = np.float32(truth_of(self.samples) + random.normal(size=(400, 2)) * [15, 1])
        plots = [(point(at % 50, at // 50), *map(float, row)) for at, row in zip(places, self.values, strict=True)]
        write_vector("plots.gpkg", plots, fields=("volume", "height"))


@pytest.fixture
def forest(landsift):
    return Forest()


def rows_of(path):
    return read(path).reshape(2, -1).T[1:]


@pytest.mark.filterwarnings("ignore::sklearn.exceptions.ConvergenceWarning")
@pytest.mark.parametrize(
    ("method", "peer"),
    [
        ("random-forest", RandomForestRegressor(random_state=0)),
        ("boosting", HistGradientBoostingRegressor(random_state=0)),
        ("mlp", MLPRegressor((128, 128), random_state=0)),
    ],
)
def test_the_errors_on_new_plots_are_about_those_of_scikit_learn(landsift, forest, method, peer):
    result = landsift("estimate", *PLOTS, "--method", method, "--validate", "-o", "map.tif")
    truth = truth_of(forest.pixels[1:])
    for field, noise in enumerate([15, 1]):
        values = forest.values[:, field]
        peer.fit(forest.samples, (values - values.mean()) / values.std())
        theirs = peer.predict(forest.pixels[1:]) * values.std() + values.mean()
        ours = rows_of("map.tif")[:, field]
        our_error, their_error = (np.sqrt(np.mean((got - truth[:, field]) ** 2) + noise**2) for got in (ours, theirs))
        # The network's dropout suits noisy plots, and costs it on so smooth a function.
        assert our_error < (1.25 if method == "mlp" else 1.05) * their_error
        assert result["validation"][field]["rmse"] == pytest.approx(our_error, rel=0.2)
        assert values.min() <= ours.min() < ours.max() <= values.max()


@pytest.mark.parametrize("method", METHODS)
def test_a_model_gives_one_map_by_every_way(landsift, forest, method):
    landsift("estimate", *PLOTS, "--method", method, "--seed", 3, "-o", "map.tif", "--save-model", "m.model")
    expected = read("map.tif")

    for name, window in {"left": (0, 0, 17, 40), "right": (17, 0, 33, 40)}.items():
        landsift("estimate", "scene.tif", "--model", "m.model", "--window", *window, "-o", f"{name}.tif")
    for whole in ("joined.tif", "joined.vrt"):
        landsift("join", "left.tif", "right.tif", "-o", whole)
        np.testing.assert_array_equal(read(whole), expected)
        assert [band["description"] for band in about(whole)["bands"]] == ["volume", "height"]
        assert about(whole)["geoTransform"] == about("map.tif")["geoTransform"]

    for status in ("done", "skipped"):
        (scene,) = landsift("batch", "scene.tif", "--model", "m.model", "--out-dir", "maps")["scenes"]
        assert (scene["status"], scene["fields"], scene["pixels"]) == (status, ["volume", "height"], 1999)
    np.testing.assert_array_equal(read("maps/scene.tif"), expected)
    assert "scene.tif,skipped,,height,1999," in Path("maps/summary.csv").read_text()

    fitted = package.Regressor(method, seed=3).fit(forest.samples, forest.values)
    loaded = package.load("m.model")
    assert (loaded.method, loaded.seed) == (method, 3)
    for regressor in (fitted, loaded):
        np.testing.assert_array_equal(regressor.predict(forest.pixels[1:]), rows_of("map.tif"))


def test_dask_takes_a_model_of_quantities(landsift, forest):
    landsift("estimate", *PLOTS, "--method", "boosting", "-o", "map.tif", "--save-model", "m.model")
    cluster = LocalCluster(n_workers=1, host="127.0.0.1", dashboard_address=None)
    with cluster, Client(cluster) as client:
        result = classify_mosaic(client, "scene.tif", model="m.model", output="whole.tif", window_size=32)
        classify_scenes(client, ["scene.tif"], model="m.model", out_dir="maps")
    assert (result["windows"], result["fields"], result["pixels"]) == (4, ["volume", "height"], 1999)
    for path in ("whole.tif", "maps/scene.tif"):
        np.testing.assert_array_equal(read(path), read("map.tif"))


def test_the_deviation_of_a_forest_is_that_of_its_trees(landsift, forest):
    options = ["--method", "random-forest", "--scale", "none", "--trees", 7, "--save-model", "m.model"]
    landsift("estimate", *PLOTS, *options, "-o", "map.tif", "--deviation", "spread.tif")
    contents = Path("m.model").read_bytes()
    end = 16 + int.from_bytes(contents[12:16], "little")
    assert [array["name"] for array in json.loads(contents[16:end])["arrays"]] == ["nodes"]
    nodes = np.frombuffer(contents[end:-4], [("value", "<f4"), ("link", "<u4")])

    def leaf(tree, pixel):
        root = node = nodes["link"][tree]
        while link := nodes["link"][node]:
            node = root + (link >> 2) + (pixel[link & 3] > nodes["value"][node])
        return float(nodes["value"][node])

    leaves = np.array([[leaf(tree, pixel) for tree in range(14)] for pixel in forest.pixels[1:60]]).reshape(-1, 2, 7)
    np.testing.assert_allclose(rows_of("map.tif")[:59], leaves.mean(axis=2), rtol=1e-6)
    np.testing.assert_allclose(rows_of("spread.tif")[:59], leaves.std(axis=2), atol=1e-4)


def test_the_windows_of_estimates_and_of_deviations_are_not_joined(landsift, forest):
    landsift("estimate", *PLOTS, "--save-model", "m.model")
    for name, window in {"left": (0, 0, 17, 40), "right": (17, 0, 33, 40)}.items():
        outputs = ["-o", f"{name}.tif", "--deviation", f"{name}-spread.tif"]
        landsift("estimate", "scene.tif", "--model", "m.model", "--window", *window, *outputs)
    assert "differ in their" in landsift.fails(3, "join", "left.tif", "right-spread.tif", "-o", "whole.tif")


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        (["--majority", 3], "--majority has no meaning"),
        (["--confidence"], "--confidence has no meaning"),
        (["--preview"], "need classes"),
        (["--balance", 1], "--balance needs classes"),
    ],
)
def test_a_batch_of_quantities_refuses_what_needs_classes(landsift, forest, options, cause):
    landsift("estimate", *PLOTS, "--save-model", "m.model")
    assert cause in landsift.fails(2, "batch", "scene.tif", "--model", "m.model", "--out-dir", "maps", *options)


def test_a_method_without_a_deviation_says_so(landsift, forest):
    outputs = ["-o", "map.tif", "--deviation", "spread.tif"]
    assert "knn and random-forest give one" in landsift.fails(2, "estimate", *PLOTS, "--method", "mlp", *outputs)

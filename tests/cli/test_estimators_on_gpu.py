"""The estimators give the same on a GPU as on the CPU. It needs no GDAL. LANDSIFT_REQUIRE_GPU=1 forbids skipping."""

import os
import pickle
from concurrent.futures import ThreadPoolExecutor

import landsift
import numpy as np
import pytest

pytest.importorskip("landsift._core")


@pytest.fixture(autouse=True)
def _gpu():
    try:
        landsift.Classifier(device="gpu").fit([[0], [1]], [1, 2])
    except landsift.OutputError as error:
        if os.environ.get("LANDSIFT_REQUIRE_GPU"):
            raise
        pytest.skip(str(error))


def make_cube(bands):
    random = np.random.default_rng(bands)
    classes = random.integers(0, 4, (150, 201))
    cube = (random.normal(size=(bands, 4))[:, classes] + random.normal(size=(bands, *classes.shape))).astype("f4")
    return cube, cube.reshape(bands, -1).T.copy(), classes.ravel()


@pytest.mark.parametrize(
    ("method", "bands"),
    [("knn", 7), ("knn", 64), ("mlp+random-forest", 7), ("boosting", 7), ("svm", 7), ("max-likelihood", 7)],
)
def test_classes_and_probabilities(method, bands):
    cube, rows, classes = make_cube(bands)
    cube[1, :9] = np.nan
    on_gpu = landsift.Classifier(method, device="gpu").fit(rows[:2000], classes[:2000])
    on_cpu = pickle.loads(pickle.dumps(on_gpu)).set_params(device="cpu")
    calls = [
        lambda model: model.predict(rows),
        lambda model: model.predict(rows[:1].astype("f8")),
        lambda model: model.predict_proba(rows),
        lambda model: model.predict_image(cube, majority=3),
        *[lambda model: np.concatenate(model.kneighbors(rows, 20))] * (method == "knn"),
    ]
    with ThreadPoolExecutor(3) as pool:
        for call, result in zip(calls, pool.map(lambda call: call(on_gpu), calls), strict=True):
            np.testing.assert_array_equal(result, call(on_cpu))


def test_estimates():
    cube, rows, _ = make_cube(5)
    model = landsift.Regressor(device="gpu").fit(rows[:2000], rows[:2000, :2] * 3)
    results = model.predict(rows), model.predict_image(cube)
    model.set_params(device="cpu")
    np.testing.assert_equal(results, (model.predict(rows), model.predict_image(cube)))

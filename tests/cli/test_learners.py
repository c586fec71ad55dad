"""The network, boosting, the SVM, joined methods and balancing."""

from pathlib import Path

import numpy as np
import pytest
from learners import arrays_of, probabilities
from scipy.special import softmax
from sklearn.ensemble import HistGradientBoostingClassifier
from sklearn.svm import SVC
from support import TRAINED, point, read, warned, write, write_vector
from threadpoolctl import threadpool_limits

LEARNERS = ["mlp", "boosting", "svm", "mlp+random-forest", "mahalanobis+max-likelihood+knn"]


def test_the_network_predicts_by_its_saved_layers(landsift, blobs):
    summary = landsift("train", *TRAINED, "--method", "mlp", "--hidden", "40,9,20", "--epochs", 30, "-o", "m.model")
    assert (summary["hidden"], summary["epochs"]) == ([40, 9, 20], 30)
    values = blobs.standard
    for name, layer in arrays_of("m.model").items():
        values = layer[:, 0] + (values if name == "layer1" else np.maximum(values, 0)) @ layer[:, 1:].T
    classes, found = probabilities(landsift, "scene.tif", "--model", "m.model")
    assert found == pytest.approx(softmax(values, 1), abs=1e-5)
    assert (classes == found.argmax(1) + 1).all()


@pytest.mark.parametrize("method", ["mlp", "boosting", "svm"])
@pytest.mark.parametrize("samples", [50, 2000])
def test_the_defaults_learn_a_curved_boundary(landsift, method, samples):
    values = np.random.default_rng(0).uniform(-1, 1, (2, 60, 60)).astype(np.float32)
    truth = np.uint8((values**2).sum(0) > 0.6) + 1
    result = landsift.map(
        write("s.tif", values), "--labels", write("l.tif", truth), "--method", method, "--max-samples", samples
    )
    assert (result == truth).mean() > (0.72 if samples == 50 else 0.97)


@pytest.mark.parametrize("classes", [2, 3])
def test_boosting_is_scikit_learns(landsift, blobs, classes):
    # With few different values, both have a bin for each.
    pixels, labels = blobs.pixels // 12, np.minimum(blobs.labels, classes)
    write("scene.tif", pixels.T.reshape(4, 50, 60).astype(np.uint8))
    write("labels.tif", np.pad(labels, (0, 1500)).reshape(50, 60))
    peer = HistGradientBoostingClassifier(max_iter=8, learning_rate=0.3, l2_regularization=1, early_stopping=False)
    with threadpool_limits(1):
        expected = peer.fit(pixels[:1500], labels).predict_proba(pixels[:1500])
    _, found = probabilities(landsift, *TRAINED, "--method", "boosting", "--trees", 8, "--learning-rate", 0.3)
    assert found[:1500] == pytest.approx(expected, abs=1e-4)


@pytest.mark.parametrize(("cost", "gamma"), [(1, "auto"), (30, 2)])
def test_the_svm_is_libsvms(landsift, blobs, cost, gamma):
    peer = SVC(C=cost, gamma=gamma).fit(blobs.standard[:1500], blobs.labels)
    landsift("train", *TRAINED, "--method", "svm", "--cost", cost, "--gamma", gamma, "-o", "m.model")
    assert len(arrays_of("m.model")["vectors"]) == pytest.approx(len(peer.support_), rel=0.02)
    classes, found = probabilities(landsift, "scene.tif", "--model", "m.model")
    assert (classes == peer.predict(blobs.standard)).mean() > 0.995
    assert (classes == found.argmax(1) + 1).all()
    assert found.sum(1) == pytest.approx(1, abs=1e-6)


def test_the_svm_draws_its_samples_and_keeps_every_class(landsift, blobs):
    labels = read("labels.tif")
    labels[0, :2] = 9
    words = ["scene.tif", "--labels", write("l.tif", labels), "--method", "svm", "--svm-samples", 200, "--cost", 0.01]
    assert warned(landsift("train", *words, "-o", "m.model"), "200 of the 1,500 samples")
    kept = arrays_of("m.model")["classes"]
    assert len(kept) <= 200
    assert (kept == 3).sum() == 2


@pytest.mark.parametrize("method", LEARNERS)
def test_a_model_is_the_same_on_any_threads_and_maps_as_training_does(landsift, blobs, method):
    for threads in (1, 5):
        landsift("train", *TRAINED, "--method", method, "--threads", threads, "-o", f"{threads}.model")
    assert Path("1.model").read_bytes() == Path("5.model").read_bytes()
    trained = probabilities(landsift, *TRAINED, "--method", method)
    loaded = probabilities(landsift, "scene.tif", "--model", "1.model", "--tile", 16)
    assert all((ours == theirs).all() for ours, theirs in zip(trained, loaded, strict=True))


@pytest.mark.parametrize("method", LEARNERS)
def test_constant_bands_and_a_class_of_one_sample_do_no_harm(landsift, method):
    labels = np.ones((4, 5), np.uint8)
    labels[0, 0] = 2
    classes, found = probabilities(
        landsift, write("s.tif", np.full((2, 4, 5), 7)), "--labels", write("l.tif", labels), "--method", method
    )
    assert (classes == 1).all()
    assert found.sum(1) == pytest.approx(1, abs=1e-6)


def test_joined_methods_give_the_mean(landsift, blobs):
    parts = [probabilities(landsift, *TRAINED, "--method", *words)[1] for words in (["nn"], ["boosting", "--trees", 9])]
    classes, found = probabilities(landsift, *TRAINED, "--method", "NN + boosting", "--trees", 9)
    assert found == pytest.approx(np.mean(parts, 0), abs=1e-6)
    assert (classes == found.argmax(1) + 1).all()


@pytest.mark.parametrize("method", ["knn", "max-likelihood", "svm"])
def test_balancing_divides_by_a_power_of_each_share(landsift, blobs, method):
    _, plain = probabilities(landsift, *TRAINED, "--method", method)
    odds = plain / (np.bincount(blobs.labels)[1:] / 1500) ** 0.5
    classes, found = probabilities(landsift, *TRAINED, "--method", method, "--balance", 0.5, "--confidence", "c.tif")
    assert found == pytest.approx(odds / odds.sum(1, keepdims=True), abs=1e-6)
    assert (read("c.tif").ravel() == found.max(1)).all()
    assert (classes == odds.argmax(1) + 1).all()
    landsift("train", *TRAINED, "--method", method, "--balance", 0.5, "-o", "m.model")
    assert (probabilities(landsift, "scene.tif", "--model", "m.model")[1] == found).all()
    assert (probabilities(landsift, "scene.tif", "--model", "m.model", "--balance", 0)[1] == plain).all()


def test_balancing_keeps_the_distance_to_the_nearest_sample(landsift, blobs):
    landsift.classify(*TRAINED, "--distance", "a.tif")
    landsift.classify(*TRAINED, "--distance", "b.tif", "--balance", 1)
    assert (read("a.tif") == read("b.tif")).all()


def test_validation_balances_as_the_map_does(landsift, blobs):
    def matrix(*words):
        return landsift.classify(*TRAINED, "--validate", *words)["assessment"]["matrix"]

    # One search serves knn's recipes, and a joined method goes through the predictors.
    assert np.sum(matrix("--balance", 1), 0)[2] > np.sum(matrix(), 0)[2]
    assert np.sum(matrix("--method", "knn+svm", "--balance", 1), 0)[2] > np.sum(matrix("--method", "knn+svm"), 0)[2]


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["--method", "mlp+min-distance"], "min-distance gives no probabilities"),
        (["--method", "mlp+mlp"], "mlp twice"),
        (["--method", "mlp+tree"], "not 'tree'"),
        (["--method", "mlp+"], "not 'mlp+'"),
        (["--method", "knn+mlp", "--distance", "d.tif"], "--distance has no meaning"),
        (["--method", "mlp+svm", "--trees", 5], "--trees has no meaning"),
        (["--method", "parallelepiped", "--balance", 1], "--balance has no meaning"),
        (["--method", "mahalanobis", "--balance", 1, "--reject-level", 0.01], "with --balance"),
        (["--method", "mlp", "--hidden", "8,8,8,8,8"], "from 1 to 4 numbers"),
        (["--balance", 1.5], "from 0 to 1"),
    ],
)
def test_what_makes_no_sense_is_refused(landsift, scene, words, message):
    assert message in landsift.refuses(2, *TRAINED, *words)


def test_the_default_k_spares_the_small_classes_of_a_few_points(landsift):
    truth = np.repeat([1] * 6 + [2, 3], 5)[None].repeat(12, 0)
    values = truth * 10 + np.random.default_rng(0).normal(0, 2, (3, *truth.shape))
    points = [
        (point(col, row), int(truth[row, col])) for col, rows in ((3, 12), (32, 3), (37, 3)) for row in range(rows)
    ]
    summary = landsift.classify(write("s.tif", values), "--labels", write_vector("l.gpkg", points))
    assert summary["k"] == 3
    assert (read("map.tif") == truth).mean() > 0.99


def test_joined_methods_refuse_too_many_classes_before_any_is_trained(landsift):
    write("scene.tif", np.random.default_rng(0).random((3, 40, 129), np.float32))
    write("labels.tif", np.tile(np.arange(1, 130, dtype=np.uint8), (40, 1)), nodata=0)
    endless = ["--method", "mlp+svm", "--epochs", 100_000, "--hidden", "1024,1024"]
    assert "svm takes at most 128 classes" in landsift.refuses(3, "scene.tif", "--labels", "labels.tif", *endless)

from pathlib import Path

import numpy as np
import pytest
from scipy.stats import chi2
from sklearn.cluster import KMeans
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis, QuadraticDiscriminantAnalysis
from sklearn.ensemble import RandomForestClassifier
from sklearn.neighbors import NearestCentroid
from sklearn.preprocessing import StandardScaler
from support import knn, read, warned, write

METHODS = ["min-distance", "mahalanobis", "max-likelihood", "parallelepiped", "spectral-angle", "random-forest"]
TRAINING = ["scene.tif", "--labels", "labels.tif"]


def classes(landsift, method, *words):
    return landsift.map(*TRAINING, "--method", method, *words).ravel()


def test_min_distance_is_the_nearest_centroid(landsift, blobs):
    peer = NearestCentroid().fit(blobs.standard[:1500], blobs.labels)
    assert (classes(landsift, "min-distance", "--distance", "d.tif") == peer.predict(blobs.standard)).all()
    nearest = np.linalg.norm(blobs.standard[:, None] - peer.centroids_, axis=2).min(1)
    assert read("d.tif").ravel() == pytest.approx(nearest, abs=1e-5)


@pytest.mark.parametrize("priors", ["equal", "samples"])
@pytest.mark.parametrize(
    ("method", "kind"), [("mahalanobis", LinearDiscriminantAnalysis), ("max-likelihood", QuadraticDiscriminantAnalysis)]
)
def test_gaussian_methods_are_discriminant_analysis(landsift, blobs, method, kind, priors):
    peer = kind(priors=np.ones(3) / 3 if priors == "equal" else None).fit(blobs.samples, blobs.labels)
    result = classes(landsift, method, "--priors", priors, "--probabilities", "p.tif", "--confidence", "c.tif")
    assert (result == peer.predict(blobs.pixels)).mean() >= 0.999
    assert pytest.approx(peer.predict_proba(blobs.pixels), abs=2e-3) == read("p.tif").reshape(3, -1).T
    assert (read("c.tif") == read("p.tif").max(0)).all()


def test_the_reject_level_is_chi_square(landsift, blobs):
    plain = classes(landsift, "max-likelihood")
    squares = np.zeros(3000)
    for label in (1, 2, 3):
        own = blobs.samples[blobs.labels == label]
        gaps = blobs.pixels[plain == label] - own.mean(0)
        squares[plain == label] = (gaps @ np.linalg.inv(np.cov(own.T)) * gaps).sum(1)
    assert (
        classes(landsift, "max-likelihood", "--reject-level", 0.05) == np.where(squares > chi2.isf(0.05, 4), 255, plain)
    ).all()


def test_parallelepiped_takes_the_nearest_mean_among_the_boxes_that_hold_a_pixel(landsift, blobs):
    costs = []
    for label in (1, 2, 3):
        own = blobs.standard[:1500][blobs.labels == label]
        inside = ((blobs.standard >= own.min(0)) & (blobs.standard <= own.max(0))).all(1)
        costs.append(np.where(inside, np.linalg.norm(blobs.standard - own.mean(0), axis=1), np.inf))
    expected = np.where(np.isinf(costs).all(0), 255, np.argmin(costs, 0) + 1)
    assert (expected == 255).any()
    assert (classes(landsift, "parallelepiped") == expected).all()


def test_spectral_angle_ignores_brightness_and_scale(landsift, blobs):
    means = np.array([blobs.samples[blobs.labels == label].mean(0) for label in (1, 2, 3)])
    cosines = blobs.pixels @ means.T / np.outer(np.linalg.norm(blobs.pixels, axis=1), np.linalg.norm(means, axis=1))
    shaded = blobs.pixels * np.linspace(0, 2, 3000)[:, None]
    write("shaded.tif", shaded.T.reshape(4, 50, 60))
    words = ["--method", "spectral-angle", "--scale", "lda", "--distance", "d.tif", "--nodata", "none"]
    result = landsift.map("shaded.tif", "--train-scene", *TRAINING, *words).ravel()
    assert result[0] == 255
    assert (result == cosines.argmax(1) + 1)[1:].mean() >= 0.999
    assert read("d.tif").ravel()[1:] == pytest.approx(np.arccos(cosines.max(1))[1:], abs=1e-4)


def test_the_forest_does_as_well_as_scikit_learns(landsift, blobs):
    peer = RandomForestClassifier(oob_score=True, random_state=0).fit(blobs.samples, blobs.labels)
    summary = landsift.classify(*TRAINING, "--method", "random-forest", "--validate", "--report", "r.html")
    result = read("map.tif").ravel()
    assert (result == blobs.truth)[1500:].mean() == pytest.approx(
        peer.score(blobs.pixels[1500:], blobs.truth[1500:]), abs=0.015
    )
    assert summary["out_of_bag_accuracy"] == pytest.approx(peer.oob_score_, abs=0.015)
    shares = [entry["importance"] for entry in sorted(summary["importances"], key=lambda entry: entry["name"])]
    assert shares == pytest.approx(peer.feature_importances_, abs=0.03)
    assert "Band importances" in Path("r.html").read_text()
    assert (classes(landsift, "random-forest", "--threads", 1) == result).all()
    assert (classes(landsift, "random-forest", "--seed", 1) != result).any()
    doubtful = classes(landsift, "random-forest", "--min-confidence", 0.7, "--confidence", "c.tif")
    assert (doubtful == np.where(read("c.tif").ravel() < np.float32(0.7), 255, result)).all()


def test_lda_projects_on_the_ridged_discriminants(landsift, blobs):
    samples = blobs.standard[:1500]
    means = np.array([samples[blobs.labels == label].mean(0) for label in blobs.labels])
    within = (samples - means).T @ (samples - means) / 1500
    root = np.linalg.inv(np.linalg.cholesky(within + 0.01 * within.trace() / 4 * np.eye(4)))
    features = blobs.standard @ root.T @ np.linalg.eigh(root @ means.T @ means @ root.T)[1][:, -2:]
    expected = knn(features[:1500], blobs.labels, features[1500:], 15, "euclidean", "distance")[0]
    assert (classes(landsift, "knn", "--scale", "lda", "--metric", "euclidean")[1500:] == expected).mean() >= 0.999


@pytest.mark.parametrize("method", METHODS)
def test_a_saved_model_gives_the_same_map(landsift, blobs, method):
    recipe = ["--method", method, "--context", 3, "--scale", "lda"]
    landsift("train", *TRAINING, *recipe, "-o", "m.model")
    assert landsift("info", "m.model")["files"][0]["method"] == method
    assert (landsift.map("scene.tif", "--model", "m.model", "--tile", 16) == landsift.map(*TRAINING, *recipe)).all()


def test_a_scene_that_is_partly_far_from_the_samples_gets_a_warning(landsift, blobs):
    values = read("scene.tif")
    values[:, :42] += 1000
    assert warned(
        landsift.classify(write("far.tif", values), "--train-scene", *TRAINING, "--method", "min-distance"), "far from"
    )


def test_small_and_singular_classes_are_named(landsift, blobs):
    labels = read("labels.tif")
    labels[-1, :3] = 77
    write("labels.tif", labels, nodata=0)
    summary = landsift.classify(*TRAINING, "--method", "max-likelihood")
    assert warned(summary, "singular", "77")
    assert warned(summary, "ten a feature", "77")
    once = classes(landsift, "mahalanobis")
    assert warned(landsift.classify("scene.tif", *TRAINING, "--method", "mahalanobis"), "singular")
    assert (read("map.tif").ravel() == once).mean() > 0.9


@pytest.mark.parametrize(
    "words",
    [
        "min-distance --confidence c.tif",
        "random-forest --distance d.tif",
        "knn --reject-level 0.1",
        "mahalanobis -k 3",
        "knn --trees 5",
    ],
)
def test_an_option_without_a_meaning_is_refused(landsift, blobs, words):
    assert "no meaning" in landsift.refuses(2, *TRAINING, "--method", *words.split())


def test_tune_ranks_every_method_on_the_same_folds(landsift, blobs):
    summary = landsift(
        "tune",
        *TRAINING,
        "--method",
        "all",
        "--trees",
        10,
        "-k",
        15,
        "--context",
        "none",
        "--context",
        3,
        "-o",
        "best.model",
    )
    candidates = summary["candidates"]
    assert {candidate["method"] for candidate in candidates} == {
        "knn",
        *METHODS,
        "mlp",
        "boosting",
        "svm",
        "mlp+random-forest",
    }
    assert {(candidate["denoise"], tuple(candidate["context"])) for candidate in candidates} == {
        (None, ()),
        (3, ()),
        (None, (3,)),
    }
    assert (candidates[0]["method"], candidates[0]["priors"]) == ("max-likelihood", "samples")
    tried = next(
        c for c in candidates if (c["method"], c["scale"], c["context"]) == ("parallelepiped", "standard", [3])
    )
    alone = landsift.classify(*TRAINING, "--method", "parallelepiped", "--context", 3, "--validate")
    assert alone["assessment"]["overall_accuracy"] == pytest.approx(tried["overall_accuracy"])


def test_kmeans_is_as_tight_as_scikit_learns_and_saves_its_model(landsift, blobs):
    summary = landsift("cluster", "scene.tif", "--classes", 6, "-o", "clusters.tif", "--save-model", "m.model")
    found = read("clusters.tif").ravel()
    points = StandardScaler().fit_transform(blobs.pixels)
    inertia = sum(points[found == label].var(0).sum() * (found == label).sum() for label in range(1, 7))
    assert inertia <= 1.02 * KMeans(6, n_init=10, random_state=0).fit(points).inertia_
    assert summary["inertia"] == pytest.approx(inertia / 3000, rel=1e-3)
    assert summary["classes"][0]["mean"] == pytest.approx(blobs.pixels[found == 1].mean(0), abs=0.5)
    assert (landsift.map("scene.tif", "--model", "m.model").ravel() == found).all()


@pytest.mark.parametrize("asked", [3, 8])
def test_isodata_splits_and_merges_to_the_clusters_that_are_there(landsift, asked):
    truth = np.arange(2000).reshape(40, 50) % 5
    centres = np.array([[0, 0, 100, 100, 300], [0, 90, 0, 110, 300]])
    write("scene.tif", centres[:, truth] + np.random.default_rng(0).normal(0, 3, (2, 40, 50)))
    landsift(
        "cluster", "scene.tif", "--classes", asked, "--method", "isodata", "--split-deviation", 0.3, "-o", "map.tif"
    )
    assert (read("map.tif") == truth + 1).all()


def test_too_few_distinct_pixels_are_reported(landsift):
    assert warned(landsift("cluster", write("two.tif", np.eye(9)), "--classes", 4, "-o", "map.tif"), "only 2")
    assert "same values" in landsift.fails(
        3, "cluster", write("one.tif", np.ones((9, 9))), "--classes", 4, "-o", "other.tif"
    )

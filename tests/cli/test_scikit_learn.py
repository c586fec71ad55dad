"""The estimators among scikit-learn's tools. It needs no GDAL, so tests/packages.sh also runs it on the wheel."""

import pickle
import subprocess
import sys

import landsift
import numpy as np
import pandas as pd
import pytest
from sklearn import metrics, neighbors
from sklearn.base import clone, is_classifier, is_regressor
from sklearn.model_selection import GridSearchCV, cross_val_predict
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.utils.estimator_checks import check_estimator

pytest.importorskip("landsift._core")
pytestmark = pytest.mark.filterwarnings("ignore::landsift.LandsiftWarning", "ignore:.*does not inherit from")

PLAIN = {"metric": "euclidean", "scale": "none", "weights": "uniform"}


@pytest.fixture
def rows():
    """Features in single precision, their classes' names, and two quantities."""
    random = np.random.default_rng(0)
    classes = random.integers(0, 3, 600)
    features = (random.normal(size=(3, 5))[classes] + random.normal(size=(600, 5))).astype(np.float32)
    return features, np.array(["Water", "crop", "Forest"])[classes], features[:, :2] * [3, -2] + classes[:, None]


@pytest.mark.parametrize("method", ["knn", "random-forest", "boosting", "mlp", "svm", "max-likelihood", "min-distance"])
def test_a_classifier_passes_every_check(method):
    check_estimator(landsift.Classifier(method))


def test_a_regressor_passes_every_check():
    check_estimator(landsift.Regressor())


def test_it_is_known_for_what_it_is():
    assert is_classifier(landsift.Classifier())
    assert is_regressor(landsift.Regressor())
    assert repr(clone(landsift.Classifier("mlp", hidden=(8, 8)))) == "Classifier(method='mlp', hidden=(8, 8))"
    assert not hasattr(landsift.Classifier("min-distance"), "predict_proba")


def test_a_grid_search_of_a_pipeline_scores_as_with_scikit_learn(rows):
    features, names, _ = rows

    def scores(classifier, grid):
        search = GridSearchCV(make_pipeline(StandardScaler(), classifier), grid, cv=3, n_jobs=2, scoring="neg_log_loss")
        return search.fit(features, names).cv_results_["mean_test_score"]

    ours = scores(landsift.Classifier(**PLAIN), {"classifier__k": [31, 51]})
    theirs = scores(neighbors.KNeighborsClassifier(), {"kneighborsclassifier__n_neighbors": [31, 51]})
    np.testing.assert_allclose(ours, theirs, rtol=1e-5)


def test_classes_probabilities_and_neighbours_are_those_of_scikit_learn(rows):
    features, names, _ = rows
    ours = landsift.Classifier(k=7, scale="none").fit(features[:400], names[:400])
    theirs = neighbors.KNeighborsClassifier(7, weights="distance", p=1).fit(features[:400], names[:400])
    pixels = features[400:]
    assert list(ours.classes_) == list(theirs.classes_)
    assert (ours.predict(pixels) == theirs.predict(pixels)).all()
    assert ours.score(pixels, names[400:]) == theirs.score(pixels, names[400:])
    np.testing.assert_allclose(ours.predict_proba(pixels), theirs.predict_proba(pixels), atol=1e-6)
    for count in (None, 1, 40):
        np.testing.assert_allclose(ours.kneighbors(pixels, count)[0], theirs.kneighbors(pixels, count)[0], rtol=1e-6)
        assert (ours.kneighbors(pixels, count, False) == theirs.kneighbors(pixels, count, False)).all()


@pytest.mark.parametrize("columns", [0, slice(1), slice(2)])
def test_estimates_are_those_of_scikit_learn(rows, columns):
    features, _, values = rows
    values = values[:, columns]
    ours = cross_val_predict(landsift.Regressor(k=5, **PLAIN), features, values)
    theirs = cross_val_predict(neighbors.KNeighborsRegressor(5), features, values)
    assert ours.shape == theirs.shape
    np.testing.assert_allclose(ours, theirs, atol=1e-5)
    model, weights = landsift.Regressor().fit(features[:400], values[:400]), np.arange(600)
    expected = metrics.r2_score(values, model.predict(features), sample_weight=weights)
    assert model.score(features, values, weights) == pytest.approx(expected)


def test_a_frame_is_matched_by_its_columns_names(rows):
    features, names, _ = rows
    frame = pd.DataFrame(features, columns=["red", "nir", "ndvi", "height", "slope"]).astype({"height": int})
    model = pickle.loads(pickle.dumps(landsift.Classifier().fit(frame, pd.Series(names, dtype="category"))))
    assert list(model.feature_names_in_) == list(frame)
    assert (model.predict(frame[list(frame)[::-1]].assign(note="text")) == model.predict(frame.to_numpy())).all()
    with pytest.raises(ValueError, match="no single band named nir: it has red, swir16, ndvi"):
        model.predict(frame.rename(columns={"nir": "swir16"}))


def test_it_needs_neither_scikit_learn_nor_gdal():
    code = """if True:
        import sys, landsift
        assert "numpy" not in sys.modules
        assert landsift.Classifier().fit([[0], [1]], [5, 7]).predict([[0.8]]) == [7]
        assert not {"sklearn", "pandas", "xarray", "dask"} & set(sys.modules)
        assert "libgdal" not in open("/proc/self/maps").read()
    """
    subprocess.run([sys.executable, "-c", code], check=True)

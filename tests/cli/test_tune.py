import re
import shlex
from pathlib import Path

import numpy as np
import pytest
from sklearn.metrics import balanced_accuracy_score
from sklearn.model_selection import LeaveOneGroupOut, cross_val_predict, cross_validate
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from support import about, box, make_scene, warned, write, write_vector

TRAINED = ["scene.tif", "--labels", "labels.tif"]
UNFILTERED = ["--context", "none", "--denoise", "none"]


def test_scores_are_scikit_learns_over_the_same_folds(landsift):
    values, classes = make_scene(height=40, width=40, dtype=np.float32)
    values = (values + np.random.default_rng(0).normal(0, 6, values.shape).astype(np.float32)) * np.float32(
        [1, 20, 1, 1]
    )[:, None, None]
    call = [write("s.tif", values), "--labels", write("l.tif", classes), "--folds", 4, "--block", 20, "-k", "1,6,15"]
    candidates = landsift("tune", *call, *UNFILTERED, "--scale", "standard,none")["candidates"]
    rows, cols = np.indices(classes.shape).reshape(2, -1) // 20
    assert len(candidates) == 24
    assert [c["overall_accuracy"] for c in candidates] == sorted(
        (c["overall_accuracy"] for c in candidates), reverse=True
    )
    for found in candidates:
        if found["weights"] == "uniform" and found["k"] > 1:
            continue  # scikit-learn gives a tied vote to the lowest class
        scaler = [StandardScaler()] if found["scale"] == "standard" else []
        model = make_pipeline(
            *scaler, KNeighborsClassifier(found["k"], weights=found["weights"], metric=found["metric"])
        )
        data = {"X": values.reshape(4, -1).T, "y": classes.ravel(), "groups": rows * 2 + cols}
        scores = cross_validate(model, **data, cv=LeaveOneGroupOut(), scoring=["accuracy", "balanced_accuracy"])
        assert found["overall_accuracy"] == pytest.approx(scores["test_accuracy"].mean())
        assert found["overall_accuracy_sd"] == pytest.approx(scores["test_accuracy"].std())
        assert found["balanced_accuracy_sd"] == pytest.approx(scores["test_balanced_accuracy"].std())
        predicted = cross_val_predict(model, **data, cv=LeaveOneGroupOut())
        assert found["balanced_accuracy"] == pytest.approx(balanced_accuracy_score(data["y"], predicted))


def test_a_polygon_never_tests_itself(landsift):
    # Each polygon is uniform, and its spectral neighbours are of the other class: only a leak could get it right.
    scene = write("s.tif", np.repeat(np.arange(10, 110, 10), 4)[None].repeat(4, 0))
    labels = write_vector("l.gpkg", [(box(4 * i, 0, 4, 4), i % 2 + 1) for i in range(10)])
    summary = landsift("tune", scene, "--labels", labels, "-k", 1, "--folds", 10, *UNFILTERED)
    assert summary["candidates"][0]["overall_accuracy"] == 0


@pytest.mark.parametrize("goal", ["overall", "balanced"])
def test_the_saved_model_is_the_best_recipes(landsift, scene, goal):
    summary = landsift("tune", *TRAINED, "--optimise", goal, "-o", "best.model")
    best = summary["candidates"][0]
    assert best[f"{goal}_accuracy"] == max(c[f"{goal}_accuracy"] for c in summary["candidates"])
    recipe = ["-k", best["k"], "--metric", best["metric"], "--scale", best["scale"], "--weights", best["weights"]]
    recipe += ["--balance", best["balance"]]
    recipe += ["--denoise", best["denoise"] or "none", "--context", ",".join(map(str, best["context"])) or "none"]
    landsift("train", *TRAINED, *recipe, "-o", "same.model")
    assert Path("best.model").read_bytes() == Path("same.model").read_bytes()


def test_classify_validates_as_tune_does(landsift, scene):
    tuned = landsift(
        "tune", *TRAINED, "-k", 15, "--metric", "manhattan", "--scale", "standard", "--weights", "distance", *UNFILTERED
    )
    assessment = landsift.classify(*TRAINED, "--validate", "--report", "r.html")["assessment"]
    assert assessment["count"] == 600
    assert assessment["overall_accuracy"] == pytest.approx(tuned["candidates"][0]["overall_accuracy"])
    assert "Cross-validated in 5 folds" in Path("r.html").read_text()


def test_a_class_with_one_polygon_cannot_be_tested(landsift, scene):
    features = [(box(4 * i, 0, 3, 3), ["wet", "dry"][i % 2]) for i in range(10)] + [(box(0, 9, 3, 3), "rare")]
    summary = landsift("tune", "scene.tif", "--labels", write_vector("l.gpkg", features), "-o", "m.model")
    assert warned(summary, "cannot be tested", "rare")
    assert len(summary["classes"]) == 3


def test_all_methods_are_tried_within_a_stated_time_and_the_winner_can_be_run(landsift, scene):
    Path("scene.tif").rename("it's a scene.tif")
    words = ["it's a scene.tif", "--labels", "labels.tif", "--bands", "1,2,4", "--seed", 3, "--max-samples", 400]
    result = landsift.run("tune", *words, "--method", "all", "--hidden", 16, "--trees", 5, "-o", "best.model")
    assert re.match(r"\S+ Trying \d+ recipes on 400 samples within \d+ min", result.stderr)
    assert all(f"  {method}, " in result.stdout for method in ("mlp", "boosting", "svm", "mlp+random-forest"))
    assert landsift.run(*shlex.split(result.stdout.splitlines()[-1])[1:]).returncode == 0
    landsift("classify", words[0], "--model", "best.model", "-o", "best.tif")
    assert (
        about("map.tif")["metadata"][""]["LANDSIFT_MODEL_CHECKSUM"]
        == about("best.tif")["metadata"][""]["LANDSIFT_MODEL_CHECKSUM"]
    )


def test_recipes_that_share_their_training_score_as_they_do_alone(landsift, blobs):
    words = ["--method", "knn,svm", "-k", 9, "--scale", "standard", "--cost", 1, "--optimise", "balanced", *UNFILTERED]
    candidates = landsift("tune", *TRAINED, *words, "--metric", "manhattan", "--weights", "distance")["candidates"]
    assert sorted(found["balance"] for found in candidates) == [0, 0, 0.5, 0.5, 1, 1]
    for found in candidates:
        recipe = ["--method", found["method"], "--balance", found["balance"], *(["-k", 9] if "k" in found else [])]
        alone = landsift.classify(*TRAINED, *recipe, "--validate")["assessment"]
        assert alone["overall_accuracy"] == pytest.approx(found["overall_accuracy"])

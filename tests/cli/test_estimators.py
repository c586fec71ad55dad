"""`Classifier`, `Regressor` and `load` on tables, against the command line."""

import os
import pickle
import signal
import subprocess
import sys
import threading
import time
import tracemalloc
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import landsift as package
import numpy as np
import pandas as pd
import pytest
from support import ROOT, TRAINED, knn, make_scene, point, read, write, write_vector

pytest.importorskip("landsift._core")
pytestmark = pytest.mark.filterwarnings("ignore::landsift.LandsiftWarning")

BANDS = ["blue", "green", "red", "nir"]
VALUES, CLASSES = make_scene()
PIXELS = VALUES.reshape(4, -1).T
X, Y = VALUES[:, :, :20].reshape(4, -1).T, CLASSES[:, :20].ravel()


def flags(options):
    return [f"--{name.replace('_', '-')}={value}" for name, value in options.items()]


@pytest.mark.parametrize(
    "options",
    [
        {},
        {"method": "nn"},
        {"k": 4, "metric": "euclidean", "weights": "uniform", "scale": "lda", "balance": 0.5},
        *({"method": name} for name in ("min-distance", "mahalanobis", "max-likelihood", "spectral-angle", "svm")),
        {"method": "parallelepiped"},
        {"method": "boosting", "trees": 5, "learning_rate": 0.3},
        {"method": "mlp+random-forest", "hidden": "8,8", "trees": 5, "seed": 3},
    ],
    ids=str,
)
def test_it_gives_the_classes_of_the_command_line_and_models_go_both_ways(landsift, scene, options):
    landsift("train", *TRAINED, *flags(options), "-o", "shell.model")
    expected = landsift.map("scene.tif", "--model", "shell.model")
    fitted, loaded = package.Classifier(**options).fit(X, Y), package.load("shell.model")
    for model in (
        fitted,
        loaded,
        pickle.loads(pickle.dumps(fitted)),
        package.Classifier(**loaded.get_params()).fit(X, Y),
    ):
        assert (model.predict(PIXELS) == expected.ravel()).all()
        assert (model.predict_image(scene) == expected).all()
    fitted.save("python.model")
    assert (landsift.map("scene.tif", "--model", "python.model") == expected).all()
    if hasattr(fitted, "predict_proba"):
        landsift.classify("scene.tif", "--model", "shell.model", "--probabilities", "shares.tif")
        assert (fitted.predict_proba(PIXELS) == read("shares.tif").reshape(3, -1).T).all()


@pytest.mark.parametrize(
    "options", [{"k": 2, "weights": "uniform"}, {"max_samples": 200, "max_per_class": 80, "seed": 1}]
)
def test_a_frame_with_names_gives_the_model_of_its_csv_file(landsift, options):
    frame = pd.DataFrame(X, columns=BANDS).assign(cover=np.array(["", "Wet", "dry", "Ürban"])[Y])
    frame.to_csv("rows.csv", index=False)
    write("scene.tif", VALUES[::-1], names=BANDS[::-1])
    landsift("train", "--samples", "rows.csv", "--field", "cover", *flags(options), "-o", "shell.model")
    fitted = package.Classifier(**options).fit(frame[BANDS], frame["cover"])
    fitted.save("python.model")
    assert Path("python.model").read_bytes() == Path("shell.model").read_bytes()

    loaded, expected = package.load("shell.model"), landsift.map("scene.tif", "--model", "shell.model")
    assert loaded.legend_ == fitted.legend_ == {1: "dry", 2: "Wet", 3: "Ürban"}
    assert list(loaded.classes_) == list(fitted.classes_) == ["Wet", "dry", "Ürban"]
    assert list(loaded.predict(PIXELS)) == list(fitted.predict(PIXELS)) == [fitted.legend_[i] for i in expected.flat]
    assert (loaded.predict_proba(PIXELS) == fitted.predict_proba(PIXELS)).all()


def test_neighbours_are_rows_of_x_although_only_some_were_drawn():
    model = package.Classifier(max_samples=50, scale="none").fit(X, Y)
    distances, rows = model.kneighbors(PIXELS, 3)
    assert len(np.unique(rows)) <= 50 < rows.max()
    assert (distances == np.abs(PIXELS[:, None].astype(int) - X[rows]).sum(2)).all()


def test_a_regressor_gives_the_estimates_of_the_command_line(landsift, scene):
    places = [(col, row) for row in range(0, 30, 3) for col in range(0, 40, 3)]
    measured = pd.DataFrame([(col * 1.5, float(row)) for col, row in places], columns=["volume", "height"])
    plots = [(point(*place), *map(float, row)) for place, row in zip(places, measured.to_numpy(), strict=True)]
    write_vector("plots.gpkg", plots, fields=list(measured))
    words = ["--labels", "plots.gpkg", "--field", "volume,height", "-k", 5, "--save-model", "shell.model"]
    landsift("estimate", "scene.tif", *words, "-o", "shell.tif")
    fitted = package.Regressor(k=5).fit([scene[:, row, col] for col, row in places], measured)
    for model in (fitted, package.load("shell.model")):
        assert model.quantities_ == ["volume", "height"]
        assert (model.predict_image(scene) == read("shell.tif")).all()
        assert (model.predict(PIXELS) == read("shell.tif").reshape(2, -1).T).all()
    fitted.save("python.model")
    landsift("estimate", "scene.tif", "--model", "python.model", "-o", "python.tif")
    assert (read("python.tif") == read("shell.tif")).all()


@pytest.mark.parametrize("seed", range(24))
def test_any_type_and_layout_gives_the_vote_of_the_nearest(seed):
    random = np.random.default_rng(seed)
    dtype = ["u1", "i1", "u2", ">i2", "u4", "i4", "i8", "u8", "f2", "f4", "f8", "O"][seed % 12]
    bands, count = random.integers(1, 30), random.integers(1, 700)
    samples, pixels = random.integers(0, 100, (300, bands)), random.integers(0, 100, (count, bands))
    labels = random.choice([-70_000, 0, 3, 255], 300)
    record = np.zeros(count, [("pad", "u1"), ("values", dtype, (bands,))])
    record["values"] = pixels
    layouts = [pixels.astype(dtype, order="F"), pixels[::-1, ::-1].astype(dtype)[::-1, ::-1], record["values"]]
    model = package.Classifier(k=3, scale="none", weights="uniform").fit(samples.astype(dtype), labels)
    expected = knn(samples, labels, pixels, 3, "manhattan", "uniform")[0]
    for layout in (*layouts, pixels.tolist(), pd.DataFrame(layouts[0])):
        assert (model.predict(layout) == expected).all()


@pytest.mark.parametrize("dtype", ["?", "i1", ">i4", "u8", "f2", ">f8", "S", "U"])
def test_classes_come_back_in_the_type_that_y_had(dtype):
    labels = np.array([1, 0, 1]).astype(dtype)
    predicted = package.Classifier().fit([[0], [1], [2]], labels).predict([[0], [1], [2]])
    assert (predicted.dtype, list(predicted)) == (labels.dtype, list(labels))


def test_arrays_and_frames_are_not_copied():
    model = package.Classifier("min-distance").fit(X, Y)
    table = np.ones((200_000, 4), np.int64)
    for values in (table, np.asfortranarray(table, "f8"), pd.DataFrame(table).astype({0: "f4"})):
        tracemalloc.start()
        model.predict(values)
        assert tracemalloc.get_traced_memory()[1] < table.nbytes / 8
        tracemalloc.stop()


def test_threads_share_a_model_and_a_small_memory_changes_nothing():
    model = package.Classifier(memory=4).fit(X, Y)
    calls = [model.predict, model.predict_proba, lambda rows: model.kneighbors(rows)[1]] * 4
    expected = [call(PIXELS) for call in calls]
    with ThreadPoolExecutor(4) as pool:
        results = pool.map(lambda call: call(np.tile(PIXELS, (30, 1))), calls)
    assert all((got == np.concatenate([one] * 30)).all() for got, one in zip(results, expected, strict=True))


@pytest.mark.parametrize("work", ["predict", "fit"])
def test_it_releases_the_gil_and_stops_on_ctrl_c(work):
    """The work would take hours, and the thread that interrupts it needs the GIL."""
    random = np.random.default_rng(0)
    samples, labels = random.random((200_000, 32), np.float32), random.integers(0, 2, 200_000)
    model = package.Classifier(search="brute", device="cpu").fit(samples, labels)
    endless = {
        "predict": lambda: model.predict(np.broadcast_to(samples[0], (50_000_000, 32))),
        "fit": lambda: model.set_params(method="mlp", epochs=10_000).fit(samples, labels),
    }[work]
    before = signal.signal(signal.SIGINT, signal.default_int_handler)
    threading.Thread(target=lambda: (time.sleep(0.5), os.kill(os.getpid(), signal.SIGINT))).start()
    with pytest.raises(KeyboardInterrupt):
        endless()
    signal.signal(signal.SIGINT, before)
    assert (model.predict(samples[:5]) == labels[:5]).all()


def test_a_forked_process_can_use_the_model():
    code = """if True:
        import landsift, multiprocessing, numpy as np
        rows = np.random.default_rng(0).random((50_000, 3))
        model = landsift.Classifier(device="cpu").fit(rows, rows[:, 0] > 0.5)
        expected = model.predict(rows)
        def agrees(_): return (model.predict(rows) == expected).all()
        with multiprocessing.get_context("fork").Pool(2) as pool: assert all(pool.map(agrees, range(4)))
    """
    subprocess.run([sys.executable, "-c", code], check=True, timeout=120)


def with_value(array, place, value):
    array = array.astype(type(value) if value is not None else object)
    array[place] = value
    return array


@pytest.mark.parametrize(
    ("options", "features", "labels", "error", "cause"),
    [
        ({}, X[:, 0], Y, ValueError, r"2-D.*\(600,\)"),
        ({}, X, Y[1:], ValueError, r"600 rows.*\(599,\)"),
        ({}, X.astype(str), Y, TypeError, "must hold numbers"),
        ({}, pd.DataFrame({"red": X[:, 0], "site": "north"}), Y, TypeError, "column 'site'"),
        ({}, pd.DataFrame(X, columns=list("abca")), Y, ValueError, "several columns named 'a'"),
        ({}, with_value(X, (17, 2), np.nan), Y, ValueError, "NaN.* in row 17"),
        ({}, np.ma.masked_where(np.indices(X.shape)[0] == 9, X), Y, ValueError, "masked value in row 9"),
        ({}, np.ones((600, 1025)), Y, ValueError, "limit is 1024"),
        ({}, X, Y + 0.5, ValueError, "use Regressor"),
        ({}, X, Y * 0 + 4, ValueError, "one class, 4"),
        ({}, X, Y.astype(int) << 40, ValueError, "no map can hold"),
        ({}, X, with_value(Y.astype(str), 3, None), ValueError, "holds None"),
        ({}, np.ones((5000, 1)), np.arange(5000), ValueError, "limit is 4,096"),
        ({"method": "forest"}, X, Y, ValueError, "no method 'forest'"),
        ({"k": 0}, X, Y, ValueError, "^`k` takes a whole number from 1 to 255"),
        ({"k": 9}, X[:8], Y[:8], ValueError, "only 8 samples, fewer than k=9"),
        ({"learning_rate": 0.1}, X, Y, ValueError, "^`learning_rate` has no meaning for knn"),
        ({"threads": 1.5}, X, Y, TypeError, "threads takes a whole number"),
        ({"search": "ball"}, X, Y, ValueError, "search takes auto or"),
        ({"device": "tpu"}, X, Y, ValueError, "^`device` takes auto"),
        ({"device": "gpu:99"}, X, Y, package.OutputError, "GPU"),
    ],
)
def test_what_cannot_be_fitted_raises_an_exception_that_names_the_cause(options, features, labels, error, cause):
    with pytest.raises(error, match=cause):
        package.Classifier(**options).fit(features, labels)


def test_what_cannot_be_predicted_raises_an_exception_that_names_the_cause():
    model = package.Classifier().fit(X[:20], Y[:20])
    for call, cause in [
        (lambda: package.Classifier().predict(X), "not fitted"),
        (lambda: model.predict(X[:, :3]), "3 features, but Classifier is expecting 4"),
        (lambda: model.predict(VALUES), "predict_image takes"),
        (lambda: model.predict(with_value(X, (5, 0), np.inf)), "row 5"),
        (lambda: model.predict(np.broadcast_to(X[0], (2**30 + 1, 4))), "limit"),
        (lambda: model.kneighbors(X, 21), "at most 20 neighbours"),
        (lambda: package.Classifier("svm").fit(X, Y).kneighbors(X), "svm has no neighbours"),
        (lambda: package.load(ROOT / "tests/data/version-2-context.model").predict(X[:, :3]), "use predict_image"),
        (lambda: package.Regressor(scale="lda").fit(X, Y), '^scale="lda" needs classes'),
        (lambda: package.load(__file__), "test_estimators.py"),
    ]:
        with pytest.raises(ValueError, match=cause):
            call()
    assert model.predict(X[:0]).shape == (0,)


def test_saving_replaces_a_file_only_when_told_to(landsift):
    Path("m.model").write_text("mine")
    model = package.Classifier().fit(X, Y)
    with pytest.raises(package.UsageError, match="overwrite=True"):
        model.save("m.model")
    assert Path("m.model").read_text() == "mine"
    model.save("m.model", overwrite=True)
    assert os.listdir() == ["m.model"]
    assert package.load("m.model").get_params()["k"] == 15


@pytest.mark.parametrize("path", sorted((ROOT / "tests/data").glob("*.model")), ids=lambda path: path.stem)
def test_a_model_of_any_format_loads_and_is_saved_whole(landsift, path):
    package.load(path).save("again.model")
    old, new = ({**landsift("info", name)["files"][0], "file": None} for name in (path, "again.model"))
    assert new == old

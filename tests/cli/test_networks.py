"""tempcnn and unet."""

import signal
import subprocess
from pathlib import Path

import numpy as np
import pytest
from learners import arrays_of, header_of, probabilities
from scipy import ndimage
from scipy.special import softmax
from support import TRAINED, box, read, write, write_vector

PERIODS = 9
SMALL_UNET = ["--method", "unet", "--widths", "16,32,16,16", "--epochs", 1]


def features_of(path, pixels):
    """`pixels` have their bands last."""
    rules = header_of(path)["features"]
    return np.stack([(pixels[..., rule["band"]] - rule["centre"]) * rule["factor"] for rule in rules], -1)


def dense(layer, values):
    return layer[:, 0] + values @ layer[:, 1:].T


@pytest.fixture
def crops(landsift):
    """Two crops that green up at different times, beside a band without a date. Returns the pixels and the classes."""
    random = np.random.default_rng(0)
    classes = random.integers(1, 3, 600)
    peak = random.normal(2.5 * classes, 0.4)[:, None]
    green = np.exp(-((np.arange(PERIODS) - peak) ** 2))
    columns = {f"nir_t{period}": 3000 * green[:, period] for period in reversed(range(PERIODS))}
    columns |= {f"red_t{period}": 900 - 500 * green[:, period] for period in range(PERIODS) if period != 4}
    columns = {name: values + random.normal(0, 90, 600) for name, values in columns.items()}
    columns |= {"red_t0": np.full(600, 7), "height": random.normal(200, 30, 600)}
    pixels = np.float32(list(columns.values())).T
    write("scene.tif", pixels.T.reshape(-1, 20, 30), names=list(columns))
    write("labels.tif", np.uint8(classes).reshape(20, 30))
    rows = np.column_stack([classes, peak, pixels])
    np.savetxt("rows.csv", rows, "%.9g", ",", header=",".join(["class", "peak", *columns]), comments="")
    return pixels, classes


def test_the_temporal_network_predicts_by_its_saved_layers(landsift, crops):
    pixels, classes = crops
    landsift("train", *TRAINED, "--method", "tempcnn", "--epochs", 20, "-o", "m.model")
    arrays, features = arrays_of("m.model"), features_of("m.model", pixels)
    places = arrays["series_features"].astype(int)
    assert places[:, 0].tolist() == list(reversed(range(PERIODS)))
    assert np.flatnonzero(places[:, 1] < 0).tolist() == [0, 4]  # one is constant, and one missing
    values = np.where(places < 0, 0, features[:, places]) * arrays["series_gains"] + arrays["series_shifts"]
    nir = pixels[:, PERIODS - 1 :: -1]
    assert values[:, :, 0] == pytest.approx((nir - nir.mean()) / nir.std(), abs=1e-4)

    for name in ("layer1", "layer2"):
        padded = np.pad(values, ((0, 0), (1, 1), (0, 0)))
        values = dense(arrays[name], np.concatenate([padded[:, tap : tap + PERIODS] for tap in range(3)], -1)).clip(0)
    values = np.column_stack([values.reshape(len(values), -1), np.delete(features, places[places >= 0], 1)])
    logits = dense(arrays["layer4"], dense(arrays["layer3"], values).clip(0))
    mapped, found = probabilities(landsift, "scene.tif", "--model", "m.model")
    assert found == pytest.approx(softmax(logits, 1), abs=1e-5)
    assert (mapped == classes).mean() > 0.98


def test_the_temporal_network_estimates_and_joins(landsift, crops):
    bands = ["--bands", ",".join(f"nir_t{period}" for period in range(PERIODS))]
    words = ["--samples", "rows.csv", *bands, "--epochs", 40]
    (errors,) = landsift("estimate", *words, "--field", "peak", "--method", "tempcnn", "--validate")["validation"]
    assert errors["r2"] > 0.95
    joined = landsift("train", *words, "--method", "tempcnn+random-forest", "--validate", "-o", "m.model")
    assert joined["assessment"]["overall_accuracy"] > 0.97


def test_tuning_all_methods_takes_the_temporal_network_for_a_series(landsift, crops):
    words = ["--method", "all", "--context", "none", "--denoise", "none", "--epochs", 1, "--trees", 3, "--folds", 2]
    tried = {trial["method"] for trial in landsift("tune", *TRAINED, *words)["candidates"]}
    assert "tempcnn" in tried
    assert "unet" not in tried


@pytest.fixture
def stripes(landsift):
    """Two classes of the same values, which differ only in their grain. There is nodata among them."""
    random = np.random.default_rng(0)
    truth = np.uint8(ndimage.gaussian_filter(random.normal(size=(83, 141)), 12) > 0) + 1
    fine, coarse = (ndimage.gaussian_filter(random.normal(size=truth.shape), blur) for blur in (0.01, 2))
    grain = np.where(truth == 1, fine / fine.std(), coarse / coarse.std())
    values = np.uint8([(120 + 25 * grain).clip(1, 255), random.integers(1, 255, truth.shape)])
    values[:, 20:37, 50:75] = values[:, random.random(truth.shape) < 0.01] = 0
    write("scene.tif", values, nodata=0)
    write("labels.tif", truth * (np.arange(141) < 90), nodata=0)
    return values, truth


def plain_unet(arrays, image, is_valid, levels):
    """As docs/model-format.md describes it. `image` is (y, x, feature), and its sides are multiples of 8."""
    layers = (arrays[f"layer{number}"] for number in range(1, len(arrays) + 1))

    def filtered(values, mask):
        padded = np.pad(values, ((1, 1), (1, 1), (0, 0)))
        height, width = mask.shape[:2]
        taps = [padded[y : y + height, x : x + width] for y in range(3) for x in range(3)]
        return dense(next(layers), np.concatenate(taps, -1)).clip(0) * mask

    def quartets(values):
        return values.reshape(len(values) // 2, 2, -1, 2, values.shape[-1])

    def level(values, mask, depth):
        values = filtered(filtered(values, mask), mask)
        if depth == 1:
            return values
        coarse_mask = quartets(mask).any((1, 3))
        below = level(quartets(values).mean((1, 3)), coarse_mask, depth - 1)
        return filtered((values + dense(next(layers), below).repeat(2, 0).repeat(2, 1)) * mask, mask)

    mask = is_valid[..., None]
    top = level(dense(next(layers), image).clip(0) * mask, mask, levels)
    return dense(next(layers), top)


def test_the_unet_predicts_by_its_saved_layers_and_leaves_no_seams(landsift, stripes):
    values, _ = stripes
    landsift("train", *TRAINED, *SMALL_UNET, "-o", "m.model")
    padded = np.pad(values, ((0, 0), (0, 5), (0, 3)))
    logits = plain_unet(arrays_of("m.model"), features_of("m.model", padded.transpose(1, 2, 0)), padded[0] > 0, 4)
    saved = ["scene.tif", "--model", "m.model", "--probabilities", "p.tif"]
    whole, shares = landsift.map(*saved), read("p.tif")
    is_valid = values[0] > 0
    assert ((whole > 0) == is_valid).all()
    assert np.abs(np.moveaxis(shares, 0, -1) - softmax(logits, -1)[:83, :141])[is_valid].max() < 1e-5

    for side in (17, 50):
        assert (landsift.map(*saved, "--tile", side) == whole).all()
        assert np.array_equal(read("p.tif"), shares, equal_nan=True)
    landsift.classify(*saved, "--window", 53, 3, 41, 30)
    assert np.array_equal(read("p.tif"), shares[:, 3:33, 53:94], equal_nan=True)


def test_the_unet_leaves_no_seams_between_dask_chunks(landsift, stripes):
    import landsift as package

    dask_array = pytest.importorskip("dask.array")
    values = np.tile(stripes[0], (1, 3, 2))
    landsift("train", *TRAINED, *SMALL_UNET, "-o", "m.model")
    expected = landsift.map(write("large.tif", values, nodata=0), "--model", "m.model")
    model = package.load("m.model")
    for chunks in ((2, 61, 75), (1, 13, 270)):
        assert (model.predict_image(dask_array.from_array(values, chunks), nodata=0).compute() == expected).all()
    with pytest.raises(ValueError, match="predict_image"):
        model.predict([[1, 2]])


def test_the_unet_learns_a_texture_that_pixels_do_not_show(landsift, stripes):
    values, truth = stripes
    unseen = (np.arange(141) >= 90) & (values[0] > 0)
    mapped = landsift.map(*TRAINED, "--method", "unet", "--widths", "16,16", "--epochs", 6)
    assert (mapped == truth)[unseen].mean() > 0.9
    assert (landsift.map(*TRAINED) == truth)[unseen].mean() < 0.65


def test_the_unet_learns_from_polygons_and_is_held_out_as_it_is_validated(landsift, stripes):
    values, truth = stripes
    places = [(col, row) for col in (2, 60, 130) for row in (2, 70)]
    write_vector("l.gpkg", [(box(col, row, 6, 6), 1 + number % 2) for number, (col, row) in enumerate(places)])
    words = ["scene.tif", "--labels", "l.gpkg", "--method", "unet+knn", "--widths", "16,16", "--epochs", 1]
    summary = landsift.classify(*words, "--context", 3, "--folds", 2, "--validate", "--held-out", "--tile", 64)
    mapped = read("map.tif")
    matrix = np.zeros((3, 3), int)
    for number, (col, row) in enumerate(places):
        np.add.at(matrix[1 + number % 2], mapped[row : row + 6, col : col + 6].ravel(), 1)
    assert summary["assessment"]["matrix"] == matrix[1:, 1:].tolist()


@pytest.mark.parametrize("method", ["tempcnn", "unet"])
def test_a_network_is_the_same_on_any_threads(landsift, crops, method):
    for threads in (1, 5):
        landsift("train", *TRAINED, "--method", method, "--epochs", 1, "--threads", threads, "-o", f"{threads}.model")
    assert Path("1.model").read_bytes() == Path("5.model").read_bytes()


def test_training_tells_its_time_and_can_be_cancelled(landsift, stripes):
    words = [landsift.program, "train", *TRAINED, "--method", "unet", "--epochs", "9999", "-o", "m.model", "--json"]
    with subprocess.Popen([*words, "--progress", "json"], stderr=subprocess.PIPE, text=True) as process:
        line = next(line for line in process.stderr if '"training"' in line)
        process.send_signal(signal.SIGINT)
        process.wait(20)
    assert "seconds_left" in line
    assert sorted(path.name for path in Path().iterdir()) == ["labels.tif", "scene.tif"]


def test_each_says_what_to_use_where_it_does_not_suit(landsift, crops):
    table = ["train", "--samples", "rows.csv", "-o", "m.model", "--method"]
    assert "use --method tempcnn" in landsift.fails(2, *table, "unet")
    assert "use --method mlp" in landsift.fails(2, *table, "tempcnn", "--bands", "height,nir_t0,nir_t1")
    assert "multiples of 16" in landsift.refuses(2, *TRAINED, "--method", "unet", "--widths", "16,40")

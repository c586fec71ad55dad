"""The resident process, against the commands whose work it keeps in memory."""

import threading
from pathlib import Path

import numpy as np
import pytest
from landsift._resident import CancelledError, EndedError, RefusedError, Resident
from scipy import ndimage
from series import Series
from support import box, huge_vrt, make_scene, read, write, write_vector
from years import Years

HEIGHT, WIDTH = 300, 420
WHOLE = [0, 0, WIDTH, HEIGHT]


def as_words(options):
    return {name.replace("_", "-"): list(map(str, np.atleast_1d(value))) for name, value in options.items()}


def as_flags(options):
    return [f"--{name}={','.join(words)}" for name, words in as_words(options).items()]


@pytest.fixture
def start(landsift):
    started = []

    def opened(**options):
        started.append(Resident(landsift.program, "shell"))
        started[-1].ask("open", options=as_words(options), is_for_values=False)
        return started[-1]

    yield opened
    for resident in started:
        resident.close()


def squares(classes, count, seed=0):
    random = np.random.default_rng(seed)
    rows, cols = (
        random.choice(length // side, count) * side for length, side in zip(classes.shape, (5, 7), strict=True)
    )
    return [(box(col, row, 7, 5), int(classes[row, col])) for row, col in zip(rows, cols, strict=True)]


@pytest.fixture
def areas(landsift):
    """Writes scene.tif, which spans several cells of the cache and has a gap, and areas.gpkg."""
    values, classes = make_scene(height=HEIGHT, width=WIDTH)
    values[:, 120:140, 100:300] = 0
    write("scene.tif", values, nodata=0, options=["TILED=YES", "BLOCKXSIZE=80", "BLOCKYSIZE=48"])
    features = squares(classes, 30)
    write_vector("areas.gpkg", features)
    return features


def view(resident, window, screen_pixels=10**7, thinning=1, shows_uncertainty=False):
    """The picture, and the part of the scene's pixels that it stands for."""
    reply = resident.ask(
        "map", window=window, screen_pixels=screen_pixels, thinning=thinning, shows_uncertainty=shows_uncertainty
    )
    (col, row, width, height), step = reply["window"], reply["step"]
    part = np.s_[row * step : (row + height) * step : step, col * step : (col + width) * step : step]
    return np.frombuffer(reply["pixels"], np.uint8).reshape(height, width), part


@pytest.mark.parametrize(
    ("opening", "training"),
    [
        ({}, {}),
        ({"context": [3, 9], "denoise": 3}, {"method": "random-forest", "max_per_class": 150}),
        ({"memory": 12, "context": 3}, {"method": "mlp"}),  # the cache has room for a part of the scene
    ],
)
def test_any_view_has_the_pixels_of_classify(landsift, start, areas, opening, training):
    options = {name: value for name, value in (opening | training).items() if name != "memory"}
    expected = landsift.map("scene.tif", "--labels", "areas.gpkg", *as_flags(options))
    resident = start(scene="scene.tif", **opening)
    resident.ask("train", options=as_words({"labels": "areas.gpkg", **training}))
    random = np.random.default_rng(1)
    windows = [WHOLE, [-50, -9, 900, 900], [WIDTH - 1, HEIGHT - 1, 1, 1]]
    windows += [[*random.integers(-20, 280, 2).tolist(), *random.integers(21, 300, 2).tolist()] for _ in range(12)]
    for window in windows:
        for screen_pixels, thinning in [(10**7, 1), (10**7, 4), (5000, 1), (700, 4)]:
            picture, part = view(resident, window, screen_pixels, thinning)
            assert 0 < picture.size <= screen_pixels
            assert np.array_equal(picture, expected[part])
    assert view(resident, [7, 9, 100, 90])[1] == np.s_[9:99:1, 7:107:1]


def test_a_draft_learns_from_the_pixels_that_a_view_has_read(landsift, start, areas):
    resident = start(scene="scene.tif")
    resident.ask("paint", window=WHOLE, screen_pixels=HEIGHT * WIDTH // 4, period="")
    resident.ask("draft", options={"labels": ["areas.gpkg"]})
    is_in_view = (np.indices((HEIGHT, WIDTH)) % 2 == 0).all(0)
    write("mask.tif", is_in_view.astype(np.uint8))
    expected = landsift.map("scene.tif", "--labels", "areas.gpkg", "--mask", "mask.tif", "--max-per-class", 100)
    picture, part = view(resident, WHOLE, HEIGHT * WIDTH // 4)
    assert np.array_equal(picture, expected[part])


def test_uncertainty_is_what_the_confidence_lacks(landsift, start, areas):
    classes = landsift.map("scene.tif", "--labels", "areas.gpkg", "--confidence", "confidence.tif")
    resident = start(scene="scene.tif")
    resident.ask("train", options={"labels": ["areas.gpkg"]})
    picture, _ = view(resident, WHOLE, shows_uncertainty=True)
    assert ((picture == 0) == (classes == 0)).all()
    assert np.abs((picture - 1.0) / 254 - (1 - read("confidence.tif")))[classes > 0].max() < 0.0021


def test_its_checks_are_those_of_train_and_audit(landsift, start, areas):
    areas[4] = (areas[4][0], areas[4][1] % 3 + 1)
    write_vector("wrong.gpkg", areas)
    resident = start(scene="scene.tif")
    resident.ask("train", options={"labels": ["wrong.gpkg"]})
    validated = landsift("train", "scene.tif", "--labels", "wrong.gpkg", "--validate", "-o", "m.model")
    assert resident.ask("validate")["assessment"] == validated["assessment"]
    audited = landsift("audit", "scene.tif", "--labels", "wrong.gpkg")
    suspects = [suspect["place"] + 1 for suspect in resident.ask("audit")["suspects"]]
    assert suspects == [feature["fid"] for feature in audited["features"][: audited["suspects"]]]
    assert 5 in suspects


def test_a_series_is_mapped_and_painted(landsift, start):
    series = Series(range(0, 150, 10), size=(140, 150))
    write_vector("areas.gpkg", squares(series.classes, 20))
    expected = landsift.map("2021", "--period", "month", "--index", "ndvi", "--labels", "areas.gpkg")
    resident = start(scene="2021", period="month", index="ndvi")
    resident.ask("train", options={"labels": ["areas.gpkg"]})
    for screen_pixels in (10**6, 2000):
        picture, part = view(resident, WHOLE, screen_pixels)
        assert np.array_equal(picture, expected[part])
    landsift("composite", "2021", "--period", "month", "-o", "cube.tif")
    painted = resident.ask("paint", window=WHOLE, screen_pixels=10**6, period="2021-03")
    blue = np.frombuffer(painted["pixels"], np.uint8)[::4]
    assert np.corrcoef(blue[1:], read("cube.tif")[6].ravel()[1:])[0, 1] > 0.99  # the first band of March
    near = resident.ask("paint", window=[20, 30, 5, 4], screen_pixels=10**6, period="2021-03")
    assert near["pixels"] == np.frombuffer(painted["pixels"], np.uint32).reshape(140, 150)[30:34, 20:25].tobytes()


def test_dated_labels_are_sampled_in_their_own_seasons(start):
    years = Years.rotating([2018, 2019, 2020])
    write_vector("l.gpkg", [*years.labels(2018), *years.labels(2019)], fields=("crop", "from", "to"))
    training = {"labels": ["l.gpkg"], "field": ["crop"]}
    resident = start(scene="dates", period="quarter", **{"from": "2019-09-01", "to": "2020-08-31"})
    resident.ask("train", options=training)
    assert np.array_equal(view(resident, WHOLE)[0], years.truth[2019])
    with pytest.raises(RefusedError, match="choose their season with --from and --to"):
        start(scene="dates", period="quarter").ask("train", options=training)


def test_a_click_grows_into_the_like_pixels_that_it_is_joined_to(start):
    patches = ndimage.uniform_filter(np.random.default_rng(0).random((60, 70)), 5) > 0.5
    write("scene.tif", np.array([100 + 50 * patches, 90 - 40 * patches], np.uint8))
    resident = start(scene="scene.tif")
    rows, cols = np.indices(patches.shape)
    for col, row in [(30, 30), (0, 0), (69, 41), (12, 50)]:
        grown = np.zeros_like(patches)
        for first, run_row, width, _ in resident.ask("grow", col=col, row=row, tolerance=0.5)["runs"]:
            grown[run_row, first : first + width] = True
        parts = ndimage.label((patches == patches[row, col]) & (np.hypot(cols - col, rows - row) <= 12))[0]
        assert np.array_equal(grown, parts == parts[row, col])
    with pytest.raises(RefusedError, match="outside scene.tif"):
        resident.ask("grow", col=70, row=0, tolerance=0.5)


def test_after_a_refusal_it_goes_on_without_the_earlier_model(start, areas):
    write_vector("one.gpkg", areas[:1])
    resident = start(scene="scene.tif")
    resident.ask("train", options={"labels": ["areas.gpkg"]})
    with pytest.raises(RefusedError, match="only one class"):
        resident.ask("train", options={"labels": ["one.gpkg"]})
    with pytest.raises(RefusedError, match="no model"):
        view(resident, WHOLE)


def test_it_does_not_answer_from_a_scene_that_has_changed(start, areas):
    resident = start(scene="scene.tif")
    resident.ask("train", options={"labels": ["areas.gpkg"]})
    Path("scene.tif").write_bytes(Path("scene.tif").read_bytes() + b"\0")
    with pytest.raises(RefusedError, match="scene.tif changed"):
        view(resident, WHOLE)


def test_a_request_can_be_cancelled_and_the_next_is_answered(start):
    resident = start(scene=huge_vrt("huge.vrt", 200_000, 200_000, value=7))
    with pytest.raises(CancelledError):
        resident.ask(
            "paint",
            window=[0, 0, 200_000, 200_000],
            screen_pixels=10**6,
            period="",
            on_progress=lambda *_: resident.cancel(),
        )
    assert resident.ask("paint", window=[0, 0, 3, 2], screen_pixels=10**6, period="")["bytes"] == 3 * 2 * 4


def test_it_ends_with_its_input_and_its_death_is_noticed(start):
    resident = start(scene=huge_vrt("huge.vrt", 200_000, 200_000, value=7))
    threading.Timer(0.05, resident.process.stdin.close).start()
    with pytest.raises(EndedError, match="status 0"):
        resident.ask("paint", window=[0, 0, 200_000, 200_000], screen_pixels=10**6, period="")

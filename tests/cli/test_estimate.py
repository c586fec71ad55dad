from pathlib import Path

import numpy as np
import pytest
from sklearn.metrics import r2_score
from sklearn.model_selection import LeaveOneGroupOut, cross_val_predict
from sklearn.neighbors import KNeighborsRegressor
from sklearn.preprocessing import StandardScaler
from support import PIXEL, TRAINED, X0, Y0, about, box, point, read, warned, write, write_vector

PLOTS = ["scene.tif", "--labels", "plots.gpkg", "--field", "volume,top height"]


class Stand:
    """A scene with one pixel of nodata, and plots on it as points and as a table."""

    def __init__(self, count=60):
        random = np.random.default_rng(0)
        scene = np.float32(random.normal(size=(3, 30, 40)) * np.array([1, 20, 3])[:, None, None])
        scene[:, 0, 0] = -999
        write("scene.tif", scene, nodata=-999, names=["red", "nir", "swir1"])
        self.rows, self.cols = np.divmod(random.choice(np.arange(1, 1200), count, replace=False), 40)
        self.samples = scene[:, self.rows, self.cols].T
        self.values = np.round(self.samples @ random.normal(size=(3, 2)) + random.normal(100, 5, (count, 2)), 2)
        scaler = StandardScaler().fit(self.samples)
        self.features, self.pixels = scaler.transform(self.samples), scaler.transform(scene.reshape(3, -1).T[1:])
        plots = [
            (point(col, row), *map(float, own)) for col, row, own in zip(self.cols, self.rows, self.values, strict=True)
        ]
        write_vector("plots.gpkg", plots, fields=("volume", "top height"))
        np.savetxt(
            "plots.csv",
            np.c_[self.values, self.samples],
            delimiter=",",
            header="Volume,top height,red,nir,swir1",
            comments="",
        )


@pytest.fixture
def stand(landsift):
    return Stand()


def pixels_of(path):
    return read(path).reshape(2, -1).T[1:]


@pytest.mark.parametrize(("k", "metric", "weights"), [(None, "manhattan", "distance"), (4, "euclidean", "uniform")])
def test_estimates_are_scikit_learns(landsift, stand, k, metric, weights):
    words = ["-k", k, "--metric", metric, "--weights", weights] if k else []
    summary = landsift("estimate", *PLOTS, *words, "--deviation", "d.tif", "-o", "e.tif")
    peer = KNeighborsRegressor(k or 15, metric=metric, weights=weights, algorithm="kd_tree")
    means = peer.fit(stand.features, stand.values).predict(stand.pixels)
    squares = peer.fit(stand.features, stand.values**2).predict(stand.pixels)
    assert pixels_of("e.tif") == pytest.approx(means, rel=1e-5)
    assert pixels_of("d.tif") ** 2 == pytest.approx(squares - means**2, rel=1e-3, abs=1e-3)
    assert np.isnan(read("e.tif")[:, 0, 0]).all()
    assert summary["pixels"] == 1199
    assert [(band["description"], band["type"]) for band in about("d.tif")["bands"]] == [
        ("volume", "Float32"),
        ("top height", "Float32"),
    ]


@pytest.mark.parametrize(("count", "block"), [(60, None), (60, 10), (1000, 25)])
def test_validation_is_scikit_learns(landsift, count, block):
    stand = Stand(count)
    words = ["--block", block] if block else []
    summary = landsift("estimate", *PLOTS, "--validate", *words, "--report", "r.html", "--report", "r.csv")
    groups = (stand.rows - stand.rows.min()) // (block or 1) * 100 + (stand.cols - stand.cols.min()) // (block or 1)
    peer = KNeighborsRegressor(15, metric="manhattan", weights="distance")
    predicted = cross_val_predict(peer, stand.features, stand.values, groups=groups, cv=LeaveOneGroupOut())
    for entry, ours, truth in zip(summary["validation"], predicted.T, stand.values.T, strict=True):
        expected = (np.sqrt(np.mean((ours - truth) ** 2)), np.mean(ours - truth), r2_score(truth, ours))
        assert (entry["rmse"], entry["bias"], entry["r2"]) == pytest.approx(expected, abs=1e-4)
    assert np.loadtxt("r.csv", delimiter=",", skiprows=1)[:, [2, 4]] == pytest.approx(predicted, rel=1e-5)
    assert Path("r.html").read_text().count("<circle") == 2 * count


def test_a_table_and_a_saved_model_give_the_map_of_the_plots(landsift, stand):
    direct = landsift("estimate", *PLOTS, "--validate", "-o", "a.tif")
    table = ["--samples", "plots.csv", "--field", "volume,top height"]
    assert landsift("estimate", *table)["validation"][1] == direct["validation"][1]
    landsift("estimate", *table, "--save-model", "m.model")
    landsift("estimate", "scene.tif", "--model", "m.model", "-o", "b.tif", "--tile", 16)
    landsift("estimate", "scene.tif", *table, "-o", "c.tif")
    assert (pixels_of("a.tif") == pixels_of("b.tif")).all()
    assert (pixels_of("a.tif") == pixels_of("c.tif")).all()
    assert landsift("info", "m.model")["files"][0]["fields"] == ["Volume", "top height"]


def test_each_kind_of_model_points_to_its_own_command(landsift, stand):
    landsift("estimate", *PLOTS, "--save-model", "values.model")
    assert "landsift estimate" in landsift.refuses(2, "scene.tif", "--model", "values.model")
    write("labels.tif", np.arange(1200).reshape(30, 40) % 2 + 1)
    landsift("train", *TRAINED, "-o", "classes.model")
    assert "landsift classify" in landsift.fails(2, "estimate", "scene.tif", "--model", "classes.model", "-o", "e.tif")


def test_a_polygon_is_one_plot_and_plots_may_share_a_pixel(landsift):
    scene = write("s.tif", np.float32([[0, 10, 5, 40, 90]]))
    plots = [
        (box(0, 0, 2, 1), 1.0),
        (point(3, 0), 2.0),
        (point(3, 0), 4.0),
        (box(4.1, 0.1, 0.2, 0.2), 7.0),
        (point(9, 9), 8.0),
    ]
    summary = landsift(
        "estimate", scene, "--labels", write_vector("p.gpkg", plots), "--field", "class", "-k", 3, "-o", "e.tif"
    )
    assert summary["samples"] == 4
    assert warned(summary, "1 plot", "outside")
    assert list(read("e.tif")[0, 2:]) == [1, 3, 7]


def test_text_and_empty_cells_are_named_with_their_rows(landsift, stand):
    def words(cells):
        rows = [f"{X0 + (5 + i) * PIXEL};{Y0 - 55};{cells.get(i + 3, f'{i},5')}" for i in range(9)]
        Path("p.csv").write_text("\n".join(["Inventory", "x;y;volume", *rows]))
        return ["estimate", "scene.tif", "--labels", "p.csv", "--field", "volume", "--label-nodata", -99, "-o", "e.tif"]

    message = landsift.fails(3, *words({4: "about 12", 6: "", 9: "<5"}))
    assert "text in rows 4 ('about 12'), 9 ('<5'), and no value in row 6" in message
    summary = landsift(*words({5: "", 7: "NA", 8: "-99"}))
    assert warned(summary, "'volume'", "rows 5, 7, 8")
    assert summary["samples"] == 6
    assert (np.nanmin(read("e.tif")), np.nanmax(read("e.tif"))) == (0.5, 8.5)


@pytest.mark.parametrize(
    ("status", "words", "message"),
    [
        (2, PLOTS, "give -o, --validate or --save-model"),
        (2, [*PLOTS[:3], "--validate"], "--field"),
        (2, [*PLOTS[:4], "mass", "--validate"], "no field 'mass'"),
        (2, [*PLOTS, "--validate", "--scale", "lda"], "standard or none"),
        (3, [*PLOTS, "--validate", "-k", 60], "fewer than -k 60"),
        (3, ["scene.tif", "--labels", "scene.tif", "--field", "a", "--validate"], "is a raster"),
    ],
)
def test_what_makes_no_sense_is_refused(landsift, stand, status, words, message):
    assert message in landsift.fails(status, "estimate", *words)

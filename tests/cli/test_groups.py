"""Which labels are tested together."""

import numpy as np
import pytest
from sklearn.model_selection import LeaveOneGroupOut, cross_val_predict
from sklearn.neighbors import KNeighborsClassifier, KNeighborsRegressor
from support import point, write, write_vector

NEAREST = ["-k", 1, "--scale", "none", "--metric", "euclidean"]


def scattered(places, seed=0):
    """Writes scene.tif, and returns the values at `places`."""
    values = np.random.default_rng(seed).random((3, 300, 300), np.float32)
    write("scene.tif", values)
    return values[:, places[:, 1], places[:, 0]].T


@pytest.mark.parametrize("command", ["train", "classify"])
def test_each_value_of_a_field_is_held_out_and_reported(landsift, command):
    random = np.random.default_rng(1)
    places = random.permutation(np.mgrid[:300:10, :300:10].reshape(2, -1).T)[:120]
    pixels, classes, farms = scattered(places), random.integers(1, 4, 120), random.choice(["a", "b", "c"], 120)
    rows = [(point(*place), int(own), str(farm)) for place, own, farm in zip(places, classes, farms, strict=True)]
    labels = ["--labels", write_vector("l.gpkg", rows, fields=("class", "farm")), "--field", "class"]
    call = [command, "scene.tif", *labels, *NEAREST, "--validate", "-o", "out.tif"]
    right = cross_val_predict(KNeighborsClassifier(1), pixels, classes, groups=farms, cv=LeaveOneGroupOut()) == classes

    assert "no field 'ranch'" in landsift.fails(2, *call, "--group", "ranch")
    assert landsift(*call, "--group", "FARM")["assessment"]["groups"] == [
        {"group": farm, "count": (farms == farm).sum(), "overall_accuracy": pytest.approx(right[farms == farm].mean())}
        for farm in "abc"
    ]


def test_a_label_raster_has_no_field_to_group_by(landsift, scene):
    call = ["train", "scene.tif", "--labels", "labels.tif", "--validate", "-o", "m.model"]
    assert "is a raster; give --block" in landsift.fails(2, *call, "--group", "farm")


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("plots_per_cluster", [1, 4])
def test_plots_are_left_out_by_clusters_only_if_they_lie_in_clusters(landsift, seed, plots_per_cluster):
    random = np.random.default_rng(seed)
    if plots_per_cluster == 1:
        places = np.column_stack(np.divmod(random.choice(300 * 300, 100, replace=False), 300))
    else:
        centres = np.mgrid[20:300:60, 20:300:60].reshape(2, -1).T + random.integers(-9, 9, (25, 2))
        places = (centres[:, None] + [(0, 0), (3, 0), (0, 3), (3, 3)]).reshape(-1, 2)
    pixels, volumes, clusters = scattered(places), random.random(100), np.arange(100) // plots_per_cluster
    write_vector("p.gpkg", [(point(*at), own) for at, own in zip(places, volumes.tolist(), strict=True)], fields=["v"])
    estimates = cross_val_predict(KNeighborsRegressor(1), pixels, volumes, groups=clusters, cv=LeaveOneGroupOut())

    summary = landsift("estimate", "scene.tif", "--labels", "p.gpkg", "--field", "v", *NEAREST, "--validate")
    assert summary["validation"][0]["rmse"] == pytest.approx(np.sqrt(np.mean((estimates - volumes) ** 2)), 1e-5)

"""classify --held-out maps labelled land by models that have not seen its labels."""

import numpy as np
import pytest
from support import PLAIN, about, box, knn, make_scene, read, warned, write, write_vector

LAYERS = ["--probabilities", "p.tif", "--distance", "d.tif"]


def test_each_feature_is_mapped_by_the_others_and_the_rest_by_all(landsift, scene):
    places = [(col, row) for row in (1, 11, 21) for col in (1, 8, 15)]
    classes = [1, 2, 3, 1, 2, 3, 1, 2, 700]  # a model without the last codes its map in bytes
    write_vector("l.gpkg", [(box(*place, 4, 3), own) for place, own in zip(places, classes, strict=True)])
    feature = np.full(scene.shape[1:], -1)
    for number, (col, row) in enumerate(places):
        feature[row : row + 3, col : col + 4] = number

    summary = landsift.classify("scene.tif", "--labels", "l.gpkg", *PLAIN, "--held-out", "--folds", 9, *LAYERS)
    assert warned(summary, "1 class lies in one fold only", "700")
    for number in range(-1, 8):
        others, own = (feature >= 0) & (feature != number), feature == number
        labels = np.array(classes)[feature[others]]
        winners, shares, nearest = knn(scene[:, others].T, labels, scene[:, own].T, 5, "euclidean", "uniform")
        assert (read("map.tif")[own] == winners).all()
        np.testing.assert_allclose(read("p.tif")[: shares.shape[1], own].T, shares, 1e-6)
        np.testing.assert_allclose(read("d.tif")[own], nearest, 1e-6)
    assert (read("map.tif")[feature == 8] == about("map.tif")["bands"][0]["noDataValue"]).all()


def test_a_class_that_no_other_fold_has_is_not_mapped_as_another(landsift):
    values, truth = make_scene(6, 90, 120, np.uint16, spread=40)
    truth[2:6, 2:6] = 9
    call = [write("scene.tif", values + 60 * truth), "--labels", write("old.tif", truth), "--held-out"]
    assert warned(landsift.classify(*call), "gets no class: 9")
    assert ((read("map.tif") == 0) == (truth == 9)).all()


@pytest.mark.parametrize("options", [[], ["--method", "random-forest", "--context", 3, "--majority", 3]])
def test_an_old_map_is_improved_on_where_a_plain_map_repeats_it(landsift, options):
    values, truth = make_scene(6, 90, 120, np.uint16, spread=40)
    values += 60 * truth
    old = truth.copy()
    old[20:25, 28:35], old[60:65, 70:77] = truth[20, 28] % 3 + 1, truth[60, 70] % 3 + 1
    call = [write("scene.tif", values), "--labels", write("old.tif", old), *options]

    assert warned(landsift.classify(*call), "repeats the labels", "--held-out")
    assert (read("map.tif") == truth)[old != truth].mean() < 0.2
    assert landsift.classify(*call, "--held-out", "--reference", "old.tif")["warnings"] == []
    mapped = read("map.tif")
    assert (mapped == truth)[old != truth].mean() > 0.8
    assert (landsift.map(*call, "--held-out", "--tile", 23) == mapped).all()
    assert (landsift.map(*call, "--held-out", "--window", 30, 20, 50, 40) == mapped[20:60, 30:80]).all()


def test_the_model_of_a_map_can_be_saved(landsift, expected):
    landsift.classify("scene.tif", "--labels", "labels.tif", "--held-out", "--save-model", "m.model")
    assert (landsift.map("scene.tif", "--model", "m.model") == expected).all()
    assert "belongs to training" in landsift.refuses(2, "scene.tif", "--model", "m.model", "--held-out")

"""classify --parcels: each polygon is one sample, and is checked by a model that has not seen it."""

import csv
from pathlib import Path

import numpy as np
import pytest
from osgeo import ogr
from sklearn.model_selection import LeaveOneOut, cross_val_predict
from sklearn.neighbors import KNeighborsClassifier
from support import box, features_of, noted, point, polygon, warned, write, write_vector
from years import NAMES, Years

NEAREST = ["-k", 1, "--scale", "none", "--metric", "euclidean"]
DECLARED = ["--labels", "p.gpkg", "--field", "crop", "--parcels", "p.gpkg"]


class Farm:
    """Writes scene.tif and 24 parcels in p.gpkg. Their crops differ in their means and in their deviations."""

    def __init__(self, seed=0, bands=5):
        random = np.random.default_rng(seed)
        self.crops = random.permutation(np.arange(24) % 3 + 1)
        self.windows = [(col, row, *random.integers(2, 8, 2)) for row in range(0, 32, 8) for col in range(0, 48, 8)]
        crop = self.crops.reshape(4, 6).repeat(8, 0).repeat(8, 1)
        self.values = (100 + 3 * crop + 4 * crop * random.normal(size=(bands, *crop.shape))).astype(np.uint16)
        self.values[:, 1, 1] = 0
        write("scene.tif", self.values, nodata=0)
        self.rows = [(box(*window), int(crop)) for window, crop in zip(self.windows, self.crops, strict=True)]
        write_vector("p.gpkg", self.rows, fields=["crop"])

    def pixels(self, col, row, width, height):
        inside = self.values[:, row : row + height, col : col + width].reshape(len(self.values), -1)
        return inside[:, inside[0] > 0]

    def features(self):
        return np.array([[*self.pixels(*own).mean(1), *self.pixels(*own).std(1)] for own in self.windows])


def classify(landsift, *words, output="out.gpkg"):
    summary = landsift("classify", *words, "-o", output, "--overwrite")
    return summary, features_of(output)


def field(parcels, name):
    return [parcel[name] for parcel in parcels]


@pytest.mark.parametrize("seed", range(3))
def test_each_parcel_is_its_means_and_deviations_and_is_classified_by_the_others(landsift, seed):
    farm = Farm(seed)
    expected = cross_val_predict(KNeighborsClassifier(1), farm.features(), farm.crops, cv=LeaveOneOut())
    summary, parcels = classify(landsift, "scene.tif", *DECLARED, *NEAREST, "--folds", 24, "--validate")
    assert field(parcels, "map_class") == expected.tolist()
    assert field(parcels, "agrees") == (expected == farm.crops).tolist()
    assert field(parcels, "pixels") == [farm.pixels(*window).shape[1] for window in farm.windows]
    assert summary["assessment"]["overall_accuracy"] == pytest.approx(np.mean(expected == farm.crops))
    assert (summary["checked"], summary["disagree"]) == (24, np.sum(expected != farm.crops))
    assert sum(own["area_ha"] for own in summary["classes"]) == pytest.approx(sum(field(parcels, "pixels")) / 100)


def test_labels_may_be_some_parcels_in_another_file_or_points_within_them(landsift):
    farm = Farm()
    features, known = farm.features(), slice(0, 12)
    expected = KNeighborsClassifier(1).fit(features[known], farm.crops[known]).predict(features)
    expected[known] = cross_val_predict(KNeighborsClassifier(1), features[known], farm.crops[known], cv=LeaveOneOut())
    visits = [(point(col + 1, row), int(crop)) for (col, row, *_), crop in zip(farm.windows, farm.crops, strict=True)]
    write_vector("some.geojson", farm.rows[known][::-1], crs="EPSG:4326")
    write_vector("points.gpkg", [*visits[known], visits[0], (point(7, 7), 1)])
    for labels in ("some.geojson", "points.gpkg"):
        summary, parcels = classify(
            landsift, "scene.tif", "--labels", labels, "--parcels", "p.gpkg", *NEAREST, "--folds", 12
        )
        assert field(parcels, "map_class") == expected.tolist()
        assert field(parcels, "agrees") == [*(expected == farm.crops)[known], *[None] * 12]
    assert warned(summary, "1 label of points.gpkg left out", "in no parcel")


def test_a_saved_model_classifies_parcels_and_nothing_else(landsift):
    farm = Farm()
    summary, _ = classify(landsift, "scene.tif", *DECLARED, "--save-model", "forest.model", "--context", 3)
    assert summary["method"] == "random-forest"
    assert len(classify(landsift, "scene.tif", "--model", "forest.model", "--parcels", "p.gpkg")[1]) == 24
    classify(landsift, "scene.tif", *DECLARED, *NEAREST, "--save-model", "m.model")
    model = KNeighborsClassifier(1).fit(farm.features(), farm.crops)
    Path("p.gpkg").unlink()
    later = Farm(1)
    saved = ["--model", "m.model", "--parcels", "p.gpkg"]
    _, parcels = classify(landsift, "scene.tif", *saved)
    assert field(parcels, "map_class") == model.predict(later.features()).tolist()
    assert "agrees" not in parcels[0]

    other_units = write("other.tif", later.values * np.uint16(100), nodata=0)
    assert "--allow range" in landsift.fails(3, "classify", other_units, *saved, "-o", "x.gpkg")
    assert "cannot map pixels" in landsift.refuses(2, "scene.tif", "--model", "m.model")
    assert "cannot map pixels" in landsift.fails(2, "batch", "scene.tif", "--model", "m.model", "--out-dir", "maps")
    landsift("train", "scene.tif", *DECLARED[:4], "-o", "m.model", "--overwrite")
    assert "model of pixels" in landsift.fails(2, "classify", "scene.tif", *saved, "-o", "x.gpkg")


def test_no_parcel_is_lost_and_each_keeps_its_id_fields_and_shape(landsift):
    farm = Farm()
    odd = [polygon((7, 7), (7.2, 7), (7, 7.2)), box(900, 0, 5, 5), None, box(1, 1, 1, 1), farm.rows[5][0]]
    rows = [(shape, 1 + number % 3, "=1+1", 0.5) for number, shape in enumerate([row[0] for row in farm.rows] + odd)]
    write_vector("odd.gpkg", rows, crs="EPSG:4326", fields=("crop", "farmer", "Confidence"))
    file = ogr.Open("odd.gpkg", 1)
    file.GetLayer().DeleteFeature(3)
    file = None
    call = ["scene.tif", "--labels", "odd.gpkg", "--field", "crop", "--parcels", "odd.gpkg"]
    summary, parcels = classify(landsift, *call)

    given, written = ogr.Open("odd.gpkg"), ogr.Open("out.gpkg")
    for before, after in zip(given.GetLayer(), written.GetLayer(), strict=True):
        assert (after.GetFID(), after["farmer"], after["old_Confidence"]) == (before.GetFID(), "=1+1", 0.5)
        assert str(after.geometry()) == str(before.geometry())
    assert [(own["pixels"], own["map_class"], own["agrees"]) for own in parcels[-5:-1]] == [(0, None, None)] * 4
    assert warned(summary, "3 parcels", "centre of no pixel", "FID 25, 26, 27")
    assert warned(summary, "1 parcel", "nodata", "FID 28")
    assert warned(summary, "4 parcels", "overlap", "FID 1, 6, 28, 29")
    assert noted(summary, "Confidence is kept as old_Confidence")
    assert parcels[4]["map_class"] == parcels[-1]["map_class"]
    assert all(own["agrees"] == (own["crop"] == own["map_class"]) for own in (parcels[4], parcels[-1]))

    landsift("classify", *call, "-o", "out.csv")
    table = list(csv.DictReader(Path("out.csv").read_text().splitlines()))
    assert [int(row["source_fid"]) for row in table] == [1, 2, *range(4, 30)]
    assert table[0]["farmer"] == "'=1+1"


def test_tiles_threads_and_formats_change_nothing(landsift):
    farm = Farm(bands=9)
    write_vector("p.shp", farm.rows, fields=["crop"])
    _, expected = classify(landsift, "scene.tif", *DECLARED)
    call = ["scene.tif", *DECLARED[:4], "--parcels", "p.shp", "--threads", 1, "--memory", 60, "--tile", 7]
    for output in ("out.gpkg", "out.shp", "out.geojson"):
        _, parcels = classify(landsift, *call, output=output)
        assert all(field(parcels, name) == field(expected, name) for name in ("crop", "map_class", "confidence"))


def test_a_false_declaration_is_flagged_in_its_own_season(landsift):
    years = Years.rotating([2019, 2020, 2021])
    labels = years.labels(2019) + years.labels(2020)
    labels[30] = (labels[30][0], NAMES[NAMES.index(labels[30][1]) - 1], *labels[30][2:])
    write_vector("l.gpkg", labels, fields=("crop", "from", "to"))
    write_vector("p.gpkg", [label[:2] for label in years.labels(2020)])
    call = ["dates", "--period", "quarter", "--labels", "l.gpkg", "--field", "crop", "--parcels", "p.gpkg"]
    for year, agrees in ((2019, [1] * 24), (2020, [1] * 6 + [0] + [1] * 17), (2021, [None] * 24)):
        summary, parcels = classify(landsift, *call, "--from", f"{year}-09-01")
        assert field(parcels, "map_name") == [label[1] for label in years.labels(year)]
        assert (field(parcels, "agrees"), summary["samples"]) == (agrees, 48)


@pytest.mark.parametrize(
    ("words", "status", "cause"),
    [
        ("-o x.tif", 2, "such as checked.gpkg"),
        ("-o x.gpkg --majority 3", 2, "is for a map of pixels"),
        ("-o x.gpkg --report r.html", 2, "needs --validate"),
        ("-o p.gpkg --overwrite", 2, "choose another name"),
    ],
)
def test_what_does_not_go_with_parcels_is_refused(landsift, words, status, cause):
    Farm()
    assert cause in landsift.fails(status, "classify", "scene.tif", *DECLARED, *words.split())


def test_a_crop_that_is_declared_once_is_neither_confirmed_nor_accused(landsift):
    farm = Farm()
    Path("p.gpkg").unlink()
    write_vector("p.gpkg", [(farm.rows[0][0], 9), *farm.rows[1:]], fields=["crop"])
    summary, parcels = classify(landsift, "scene.tif", *DECLARED)
    assert warned(summary, "1 class lies in one fold only", "gets no class: 9")
    assert [parcels[0][name] for name in ("map_class", "agrees")] == [None, None]
    assert parcels[0]["pixels"] > 0
    assert (summary["parcels"], summary["classified"], summary["checked"]) == (24, 23, 23)


def test_the_report_has_the_warnings_of_the_whole_run(landsift):
    years = Years.rotating([2018, 2019, 2020])
    write_vector("p.gpkg", years.labels(2018) + years.labels(2019), fields=("crop", "from", "to"))
    call = ["dates", "--period", "quarter", "--from", "2020-09-01", *DECLARED, "--validate", "--report", "r.html"]
    classify(landsift, *call)
    assert "no label is of the season 2020-09-01" in Path("r.html").read_text()

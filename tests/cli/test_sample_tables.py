"""`extract`, and training, tuning and validating from tables."""

import csv
from pathlib import Path

import numpy as np
import products
import pytest
from learners import arrays_of
from osgeo import gdal, osr
from series import Series
from support import TRAINED, UTM, X0, Y0, box, names_by_class, samples_by_class, srs, warned, write, write_vector

MODEL = ["-o", "m.model", "--overwrite"]


def rows_of(path):
    with Path(path).open() as file:
        return list(csv.DictReader(file))


def test_a_row_has_its_place_class_group_and_physical_values(landsift):
    write_vector(
        "fields.gpkg", [(box(2, 4, 2, 1), "=wheat"), (box(8, 19, 1, 3), "maize, late"), (box(0, 9, 1, 1), "=wheat")]
    )
    summary = landsift("extract", products.landsat(), "--labels", "fields.gpkg", "--bands", "red,nir", "-o", "s.csv")
    rows, places = rows_of("s.csv"), [(2, 4), (3, 4), (0, 9), (8, 19)]
    assert list(rows[0]) == ["lon", "lat", "class", "class_name", "group", "red", "nir08"]
    assert [(row["class_name"], row["group"]) for row in rows] == [
        *[("'=wheat", "1")] * 2,
        ("'=wheat", "3"),
        ("maize, late", "2"),
    ]
    to_degrees = osr.CoordinateTransformation(srs(UTM), srs("EPSG:4326"))
    for own, (col, row) in zip(rows, places, strict=True):
        expected = [
            *to_degrees.TransformPoint(X0 + col * 10 + 5, Y0 - row * 10 - 5)[:2],
            products.REFLECTANCE["red"][row, col],
        ]
        assert [float(own[key]) for key in ("lon", "lat", "red")] == pytest.approx(expected, abs=1e-8)
    assert (summary["samples"], summary["left_out"]["on_nodata"]) == (4, 2)
    assert names_by_class(landsift("train", "--samples", "s.csv", "-k", 1, *MODEL)) == names_by_class(summary)


@pytest.mark.parametrize("table", ["s.csv", "s.gpkg"])
def test_a_table_gives_the_model_and_the_folds_of_its_series(landsift, table):
    call = [*Series(range(0, 100, 9)).files, "--period", "month", "--index", "ndvi"]
    expected = landsift.map(*call, "--labels", "labels.tif")
    groups = landsift("extract", *call, "--labels", "labels.tif", "--block", 10, "-o", table)["groups"]
    summary = landsift("train", "--samples", table, "--validate", *MODEL)
    assert groups == 6
    assert "5 folds of 6 groups" in summary["assessment"]["notes"][0]
    np.testing.assert_array_equal(landsift.map(*call, "--model", "m.model"), expected)


def test_a_table_of_one_product_serves_another(landsift):
    write("labels.tif", products.CLASSES)
    scene = products.landsat(7)
    expected = landsift.map(scene, "--labels", "labels.tif", "--method", "max-likelihood")
    landsift("extract", scene, "--labels", "labels.tif", "-o", "s.csv")
    landsift("train", "--samples", "s.csv", "--method", "max-likelihood", *MODEL)
    np.testing.assert_array_equal(landsift.map(products.safe(), "--model", "m.model"), expected)


CLEAN = "id,x,y,class,note,red,nir\n" + "".join(
    f"{row},{row * 7},{row * 3},{'ab'[row % 2]},ok,{row % 2 + row / 100},{1000 + row}.5\n" for row in range(20)
)


@pytest.mark.parametrize(
    "text",
    [
        CLEAN.replace(",", ";").replace(".", ","),
        "\ufeffField samples\r\n\r\n" + CLEAN.replace(",", "\t").replace("\n", "\r\n\r\n").replace("class", "CLASS"),
        CLEAN.replace("id,x,y", ",Longitude,Latitude"),
        CLEAN.replace("id,x,y", "Plot ID,POINT_X,POINT_Y") + "21,0,0,NA,ok,1,1\n22,0,0,a,ok,NA,1\n23,0,0,b,,1,\n",
    ],
)
def test_a_table_as_people_save_it_gives_the_same_model(landsift, text):
    models = []
    for own in (CLEAN, text):
        Path("s.csv").write_bytes(own.encode())
        assert [band["name"] for band in landsift("train", "--samples", "s.csv", *MODEL)["bands"]] == ["red", "nir"]
        models.append(Path("m.model").read_bytes())
    assert models[0] == models[1]


def test_a_workbook_and_a_choice_of_bands(landsift):
    Path("s.csv").write_text(CLEAN)
    gdal.VectorTranslate("s.xlsx", "s.csv")
    summary = landsift("train", "--samples", "s.xlsx", "--bands", "NIR,y,1", "--max-per-class", 7, *MODEL)
    assert [band["name"] for band in summary["bands"]] == ["nir", "y", "red"]
    assert samples_by_class(summary) == {1: 7, 2: 7}


def test_dates_are_no_bands_however_they_are_spelled(landsift):
    Path("s.csv").write_text("class,seen,start,red\na,14.09.2013,41531,1.234.567\nb,1.2.14,41671,4\n")
    summary = landsift("train", "--samples", "s.csv", "-k", 1, *MODEL)
    assert [band["name"] for band in summary["bands"]] == ["red"]


def test_tables_are_pooled_by_the_names_of_classes_and_bands(landsift):
    Path("a.csv").write_text("class,class_name,red,nir,blue\n1,forest,1,2,0\n2,water,3,4,0\n")
    Path("b.csv").write_text("NIR,red,class_name,class\n4,3,Water,1\n4,3,water,1\n6,5,crop,2\n")
    for field in ("class", "class_name"):
        summary = landsift("train", "--samples", "a.csv", "b.csv", "--field", field, "-k", 1, *MODEL)
        assert {own["name"]: own["samples"] for own in summary["classes"]} == {"forest": 1, "water": 3, "crop": 1}
        assert warned(summary, "not all tables", "blue")
        bands = landsift("info", "m.model")["files"][0]["bands"]
        assert [(band["name"], band["low"], band["high"]) for band in bands] == [("red", 1, 5), ("nir", 2, 6)]


def test_folds_keep_a_group_together_across_tables(landsift):
    random = np.random.default_rng(0)
    rows = [f"{'ab'[random.integers(2)]},{site},{random.random()}\n" for site in range(200)]
    for name in ("a.csv", "b.csv"):
        Path(name).write_text("class,site,value\n" + "".join(rows))
    call = ["tune", "--samples", "a.csv", "b.csv", "--bands", "value", "-k", 1]
    assert landsift(*call, "--group", "site")["candidates"][0]["overall_accuracy"] < 0.62
    alone = landsift(*call)
    assert alone["candidates"][0]["overall_accuracy"] > 0.8
    assert warned(alone, "--group")


@pytest.mark.parametrize(
    ("text", "words", "status", "cause"),
    [
        (CLEAN, ["--field", "crop"], 2, "column crop"),
        (CLEAN, ["--group", "site"], 2, "no column site"),
        (CLEAN, ["--bands", "swir"], 2, "no column swir"),
        (CLEAN, ["--context", 5], 2, "no meaning"),
        (CLEAN, TRAINED, 2, "either"),
        (CLEAN + "0,0,0,a,ok,cloud,1\n", [], 3, "'cloud'"),
        (CLEAN + '0,0,0,a,ok,1,"1,234"\n', [], 3, "thousands"),
        (CLEAN.replace("nir", "RED"), [], 3, "two columns"),
        (CLEAN.replace(",b,", ",a,"), [], 3, "only one class"),
        ("class,x,y\na,1,2\nb,3,4\n", [], 3, "no column of numbers"),
    ],
)
def test_a_wrong_table_is_named(landsift, text, words, status, cause):
    Path("s.csv").write_text(text)
    assert cause in landsift.fails(status, "train", "--samples", "s.csv", *words, *MODEL)


def test_gaps_in_periods_are_filled_in_as_a_series_does(landsift):
    random = np.random.default_rng(0)
    periods = [3, 0, 10, 1, 2, 4, 5, 6, 7, 8, 9]
    names = [f"{band}_t{period}" for band in ("red", "nir") for period in periods]
    values = random.normal(size=(60, 2, len(periods)))
    values[5:][random.random((55, 2, len(periods))) < 0.3] = np.nan
    values[-1, 1] = np.nan  # never seen
    heights = np.r_[random.normal(size=58), np.nan, 0]  # in no period
    order = np.argsort(periods)
    filled = values[:58, :, order]
    for course in filled.reshape(-1, len(periods)):
        known = np.flatnonzero(~np.isnan(course))
        course[:] = np.interp(np.arange(len(periods)), known, course[known])
    expected = np.column_stack([filled[:, :, periods].reshape(58, -1), heights[:58]])

    rows = np.column_stack([np.arange(60) % 2 + 1, values.reshape(60, -1), heights])
    np.savetxt("gaps.csv", rows, "%.9g", ",", header=",".join(["class", *names, "height"]), comments="")
    Path("gaps.csv").write_text(Path("gaps.csv").read_text().replace("nan", ""))
    words = ["train", "--samples", "gaps.csv", "--scale", "none", "-k", 1, *MODEL]
    summary = landsift(*words)
    assert arrays_of("m.model")["samples"] == pytest.approx(expected, abs=1e-5)
    assert warned(summary, f"{np.isnan(values[:58]).sum()} of 1,334 values filled in")
    assert warned(summary, "2 rows of gaps.csv left out")
    assert landsift(*words, "--fill", "none")["samples"] == np.isfinite(rows).all(1).sum()

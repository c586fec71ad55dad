"""`--where`, and labels that say when they hold."""

from pathlib import Path

import pytest
from series import Series
from support import X0, Y0, box, column, point, read, samples_by_class, warned, write_vector

FIELD = ["--field", "class"]
FEATURES = [(box(0, 0, 7, 5), 1, "a", 9), (box(7, 0, 7, 4), 2, "a", 10), (box(14, 0, 7, 3), 3, "b", 11)]


@pytest.mark.parametrize("name", ["l.gpkg", "l.shp", "l.geojson"])
def test_where_gives_the_map_of_a_file_of_those_features(landsift, scene, name):
    fields = ("class", "part", "size")
    kept = landsift.map("scene.tif", *FIELD, "--labels", write_vector("kept.gpkg", FEATURES[:2], fields=fields))
    call = ["scene.tif", *FIELD, "--labels", write_vector(name, FEATURES, fields=fields), "--where"]
    assert samples_by_class(landsift.classify(*call, "part = 'a'")) == {1: 35, 2: 28}
    assert (read("map.tif") == kept).all()
    assert "nothing in" in landsift.refuses(3, *call, "size > 99")
    assert "--where does not fit" in landsift.refuses(2, *call, "colour = 'red'")


def test_where_compares_a_tables_numbers_as_numbers(landsift, scene):
    rows = [f"{X0 + 70 * i + 5};{Y0 - 5};{i + 1};{size}\n" for i, size in enumerate(["9", "10", "11"])]
    Path("p.csv").write_text("x;y;class;size\n" + "".join(rows))
    assert list(
        samples_by_class(landsift.classify("scene.tif", *FIELD, "--labels", "p.csv", "--where", "size > 9"))
    ) == [2, 3]
    Path("t.csv").write_text("class,b1,b2,year\n1,5,6,2020\n2,9,9,2021\n3,1,2,2021\n")
    summary = landsift("train", "--samples", "t.csv", "--where", "year = 2021", "-o", "m.model")
    assert column(summary, "id") == [2, 3]


def test_labels_and_a_reference_have_a_condition_each(landsift, scene):
    write_vector("all.gpkg", FEATURES, fields=("class", "part", "size"))
    call = ["scene.tif", *FIELD, "--labels", "all.gpkg", "--where", "part = 'a'", "--reference", "all.gpkg"]
    assert landsift.classify(*call, "--reference-where", "part = 'b'")["assessment"]["count"] == 21
    assert landsift("assess", "map.tif", *FIELD, "--reference", "all.gpkg", "--where", "size = 10")["count"] == 28
    assert "is a raster" in landsift.refuses(2, "scene.tif", "--labels", "labels.tif", "--where", "class = 1")


def dated(landsift, fields, *dates):
    """The call that classifies April to September 2021 with a label for each of `dates`."""
    series = Series([100, 160, 250], cloud=0)
    features = [(box(7 * i, 1, 7, 4), i + 1, *own) for i, own in enumerate(dates)]
    return [
        *series.files,
        "--period",
        "quarter",
        *FIELD,
        "--labels",
        write_vector("l.gpkg", features, fields=("class", *fields)),
    ]


@pytest.mark.parametrize(
    ("fields", "right", "wrong"),
    [
        (["year"], [2021], [2020]),
        (["YEAR"], [2021.0], [2022.0]),
        (["start_date", "end_date"], ["2020-09-01", "2021-08-31"], ["2019-09-01", "2020-08-31"]),
        (["Start Date", "End Date"], [44256, 44500], [43891, 44135]),  # as a spreadsheet counts days
        (["from", "to"], ["01/03/2021", "30/11/2021"], ["01/03/2022", "30/11/2022"]),
        (["start", "end"], ["2015", ""], ["2015", "2019"]),
    ],
)
def test_labels_of_a_season_without_acquisitions_are_left_out(landsift, fields, right, wrong):
    call = dated(landsift, fields, right, right, wrong)
    summary = landsift.classify(*call)
    assert list(samples_by_class(summary)) == [1, 2]
    assert warned(summary, "1 label of l.gpkg left out", "no acquisitions in their season")
    assert "no label of l.gpkg holds in a season" in landsift.refuses(3, *call, "--where", "class = 3")
    assert list(samples_by_class(landsift.classify(*call, "--label-dates", "none"))) == [1, 2, 3]


def test_other_fields_can_be_named(landsift):
    call = dated(landsift, ["visited"], ["2021-06-01"], ["2018-06-01"])
    assert len(samples_by_class(landsift.classify(*call))) == 2
    assert "only one class" in landsift.refuses(3, *call, "--label-dates", "visited")
    assert "no field 'seen'" in landsift.refuses(2, *call, "--label-dates", "seen")


def test_plots_of_another_year_are_left_out_too(landsift):
    files = Series([100, 160], cloud=0).files
    write_vector("p.gpkg", [(point(i + 1, 1), 10.0 * i, 2021 - i // 8) for i in range(9)], fields=("volume", "year"))
    call = ["estimate", *files, "--period", "year", "--labels", "p.gpkg", "--field", "volume", "-k", 3, "--validate"]
    assert landsift(*call)["samples"] == 8

"""Labels in tables, archives and several layers, as other programs save them."""

import csv
import io
import json
import random
import tarfile
import zipfile
from pathlib import Path

import numpy as np
import pytest
from osgeo import gdal, osr
from support import PIXEL, UTM, X0, Y0, box, names_by_class, point, samples_by_class, srs, warned, write, write_vector

SPOTS = [(3, 2, 1), (9, 2, 2), (16, 3, 3), (2, 7, 2), (10, 8, 3), (30, 20, 1)]  # column, row and class
AREAS = [(box(0, 0, 7, 5), 1), (box(7, 0, 6, 5), 2), (box(14, 0, 5, 5), 3)]


def metres(col, row):
    return X0 + (col + 0.5) * PIXEL, Y0 - (row + 0.5) * PIXEL


def degrees(col, row):
    return osr.CoordinateTransformation(srs(UTM), srs("EPSG:4326")).TransformPoint(*metres(col, row))[:2]


def write_csv(path, rows, encoding="utf-8", **dialect):
    with open(path, "w", newline="", encoding=encoding) as file:
        csv.writer(file, **dialect).writerows(rows)
    return path


@pytest.fixture
def spots(landsift):
    """A map that is right at the six spots, and wrong everywhere else."""
    values = np.full((30, 40), 9, np.uint8)
    for col, row, value in SPOTS:
        values[row, col] = value
    return write("spots.tif", values, nodata=0)


def all_right(summary):
    return (summary["count"], summary["overall_accuracy"]) == (len(SPOTS), 1)


@pytest.mark.parametrize(
    ("x", "y", "place"),
    [
        ("TH_LONG", "TH_LAT", degrees),
        ("decimalLongitude", "decimalLatitude", degrees),
        ("Easting (m)", "Northing (m)", metres),
    ],
)
def test_coordinate_columns_with_a_prefix_or_a_suffix(landsift, spots, x, y, place):
    write_csv("p.csv", [(y, x, "c"), *((*place(col, row)[::-1], value) for col, row, value in SPOTS)])
    assert all_right(landsift("assess", spots, "--reference", "p.csv"))


def test_other_columns_are_named_with_xy(landsift, spots):
    write_csv("p.csv", [("plot_x", "plot_y", "gps_x", "gps_y", "c"), *((0, 0, *metres(c, r), v) for c, r, v in SPOTS)])
    assert "--xy gps_x,gps_y" in landsift.fails(2, "assess", spots, "--reference", "p.csv")
    assert all_right(landsift("assess", spots, "--reference", "p.csv", "--xy", "GPS_X,gps_y", "--field", "c"))


def test_earth_engines_geometry_column(landsift, spots):
    rows = [(f"1_{c}", v, json.dumps({"type": "Point", "coordinates": degrees(c, r)})) for c, r, v in SPOTS]
    assert all_right(
        landsift("assess", spots, "--reference", write_csv("p.csv", [("system:index", "c", ".geo"), *rows]))
    )


@pytest.mark.parametrize("name", ["p.xlsx", "p.ods"])
def test_a_workbook_with_a_title(landsift, spots, name):
    rows = [("Plots", "of", "2024"), ("Longitude", "Latitude", "Class"), *((*degrees(c, r), v) for c, r, v in SPOTS)]
    gdal.VectorTranslate(name, write_csv("source.csv", rows))
    assert all_right(landsift("assess", spots, "--reference", name))


def test_quotation_marks_within_a_cell_are_text(landsift, spots):
    def table(note):
        Path("p.csv").write_text(
            "x,y,c,note\n" + "".join("{},{},{},{}\n".format(*metres(c, r), v, note * (v == 2)) for c, r, v in SPOTS)
        )
        return "assess", spots, "--reference", "p.csv", "--field", "c"

    assert all_right(landsift(*table('12" pipe')))
    assert "line 3" in landsift.fails(3, *table('"'))


@pytest.mark.parametrize("seed", range(20))
def test_any_table_comes_back_cell_for_cell(landsift, scene, seed):
    """The cells come back as the names of the classes, whichever column is asked for."""
    dice = random.Random(seed)
    letters = ['"', '""', ",", ";", "\t", "|", "\n", "\r\n", " ", "'", "\\", "#", "=", "é", "森", "7", "q"]
    cells = [[f"c{row}" + "".join(dice.choices(letters, k=dice.randrange(6))) + "z" for _ in "ab"] for row in range(8)]
    for row in dice.sample(cells, 3):
        row[0] = '"' + row[0]
    rows = [("a", "x", "y", "b"), *((a, *metres(index, index), b) for index, (a, b) in enumerate(cells))]
    text = io.StringIO()
    csv.writer(text, delimiter=dice.choice(",;\t|"), quoting=dice.choice([csv.QUOTE_MINIMAL, csv.QUOTE_ALL])).writerows(
        rows
    )
    Path("p.csv").write_bytes(
        text.getvalue().removesuffix(dice.choice(["", "\r\n"])).encode(dice.choice(["utf-8", "utf-8-sig"]))
    )
    for column, field in enumerate("ab"):
        summary = landsift("train", "scene.tif", "--labels", "p.csv", "--field", field, "-k", 1, "-o", f"{field}.model")
        assert sorted(names_by_class(summary).values()) == sorted(row[column] for row in cells)


def test_an_encoding_is_named_and_never_guessed(landsift, scene):
    write_csv("p.csv", [("x", "y", "c"), (*metres(1, 1), "forêt"), (*metres(9, 1), "pré")], "cp1252")
    call = "scene.tif", "--labels", "p.csv", "-k", 1
    assert "--encoding" in landsift.refuses(3, *call)
    assert "klingon" in landsift.refuses(2, *call, "--encoding", "klingon")
    assert names_by_class(landsift.classify(*call, "--encoding", "windows-1252")) == {1: "forêt", 2: "pré"}


@pytest.mark.parametrize("word", ["NA", "#N/A", "NULL", "NaN"])
def test_a_missing_value_is_no_class(landsift, spots, word):
    write_csv("p.csv", [("x", "y", "c"), *((*metres(c, r), v) for c, r, v in SPOTS), (*metres(0, 0), word)])
    summary = landsift("assess", spots, "--reference", "p.csv")
    assert all_right(summary)
    assert warned(summary, "1 feature", word)


def test_decimals_are_a_quantity(landsift, scene):
    write_csv("p.csv", [("x", "y", "biomass"), *((*metres(col, 0), 0.25 + col // 2) for col in range(30))])
    assert warned(landsift.classify("scene.tif", "--labels", "p.csv"), "15 different decimals", "estimate")


@pytest.mark.parametrize(("inner", "archive"), [("l.shp", "l.zip"), ("l.gpkg", "training.scpx")])
def test_labels_in_an_archive(landsift, scene, inner, archive):
    write_vector(inner, AREAS)
    with zipfile.ZipFile(archive, "w") as file:
        for part in Path().glob("l.[!z]*"):
            file.write(part, f"folder/{part}")
    assert samples_by_class(landsift.classify("scene.tif", "--labels", archive)) == {1: 35, 2: 30, 3: 25}


def test_band_files_in_an_archive(landsift, scene, expected):
    with tarfile.open("scene.tar", "w") as file:
        for index, band in enumerate(scene):
            file.add(write(f"s_B{index + 1}.TIF", band))
    assert (landsift.map("scene.tar", "--labels", "labels.tif") == expected).all()


def test_a_file_for_each_class_is_pooled(landsift, scene):
    Path("areas").mkdir()
    for (area, _), name in zip(AREAS, ("wet", "dry", "town"), strict=True):
        write_vector(f"areas/{name}.shp", [(area,)], fields=(), crs="EPSG:4326" if name == "dry" else UTM)
        write_vector(f"{name}.gpkg", [(area, name)])
    for labels in (["areas"], ["wet.gpkg", "--labels", "dry.gpkg", "--labels", "town.gpkg"]):
        classes = landsift.classify("scene.tif", "--labels", *labels)["classes"]
        assert {entry["name"]: entry["samples"] for entry in classes} == {"wet": 35, "dry": 30, "town": 25}
    write_vector("odd.gpkg", [(point(30, 20), "wet")], fields=("kind",))
    assert "differ" in landsift.refuses(2, "scene.tif", "--labels", "wet.gpkg", "--labels", "odd.gpkg")


def test_training_fields_of_arcgis_and_scp(landsift, scene):
    rows = [(area, "x" * value, f"n{value}", value, value, 20, 30) for area, value in AREAS]
    write_vector("arc.shp", rows, fields=("Classcode", "Classname", "Classvalue", "RED", "GREEN", "BLUE"))
    classes = landsift.classify("scene.tif", "--labels", "arc.shp")["classes"]
    assert [(entry["name"], entry["color"]) for entry in classes] == [(f"n{n}", f"#0{n}141e") for n in (1, 2, 3)]
    write_vector(
        "scp.gpkg",
        [(a, v, f"wide{v}", v + 10, f"fine{v}") for a, v in AREAS],
        fields=("MC_ID", "MC_name", "C_ID", "C_name"),
    )
    assert names_by_class(landsift.classify("scene.tif", "--labels", "scp.gpkg", "--field", "C_ID"))[12] == "fine2"
    assert names_by_class(landsift.classify("scene.tif", "--labels", "scp.gpkg", "--field", "MC_ID"))[2] == "wide2"

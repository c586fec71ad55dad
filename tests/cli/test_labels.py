from pathlib import Path

import numpy as np
import pytest
from osgeo import gdal, osr
from support import (
    UTM,
    X0,
    Y0,
    about,
    at,
    box,
    names_by_class,
    point,
    polygon,
    read,
    samples_by_class,
    srs,
    warned,
    write,
    write_vector,
)

TWO = [(box(0, 0, 4, 3), 1), (box(10, 10, 2, 5), 2)]


@pytest.fixture
def labelled(landsift):
    """The labels as landsift puts them on the grid of a 40 × 30 scene, and the run's summary."""
    write("ramp.tif", np.arange(1200, dtype=np.uint16).reshape(30, 40))

    def run(labels, *more):
        summary = landsift.classify("ramp.tif", "--labels", labels, "-k", 1, "--distance", "d.tif", *more)
        return read("map.tif") * (read("d.tif") == 0), summary

    return run


def random_classes(height, width):
    return np.random.default_rng(0).integers(1, 6, (height, width), np.uint8)


@pytest.mark.parametrize(
    ("ids", "kind"), [([43, 65], "Byte"), ([111, 523], "UInt16"), ([1, 70000], "Int32"), ([-5, 3], "Int16")]
)
def test_ids_stay_as_they_are(landsift, ids, kind):
    assert landsift.map(write("s.tif", [1, 9]), "--labels", write("l.tif", ids)).tolist() == [ids]
    assert about("map.tif")["bands"][0]["type"] == kind


def test_class_zero_in_a_vector_is_not_nodata(landsift):
    labels = write_vector("l.gpkg", [(point(0, 0), 0), (point(1, 0), 1)])
    assert landsift.map(write("s.tif", [1, 9, 0], nodata=0), "--labels", labels).tolist() == [[0, 1, 255]]
    assert about("map.tif")["bands"][0]["noDataValue"] == 255


@pytest.mark.parametrize(
    ("nodata", "option", "ids"),
    [
        (0, [], [1, 2, 9]),
        (9, [], [0, 1, 2]),
        (None, ["--label-nodata", 2], [0, 1, 9]),
        (9, ["--label-nodata", "none"], [0, 1, 2, 9]),
    ],
)
def test_what_is_unlabelled_in_a_raster(landsift, nodata, option, ids):
    summary = landsift.classify(write("s.tif", [1, 2, 3, 4]), "--labels", write("l.tif", [0, 1, 2, 9], nodata), *option)
    assert list(samples_by_class(summary)) == ids


@pytest.mark.parametrize(
    ("left", "top", "size"), [(-50, 70, 10), (-3, 4, 10), (5, -5, 10), (1e-9, -1e-9, 10), (-20, 10, 30), (12, 0, 2.5)]
)
def test_a_label_raster_is_matched_by_map_position(labelled, left, top, size):
    classes = random_classes(50, 60)
    rows, cols = np.indices((30, 40)) * 10 + 5
    rows, cols = np.floor((rows + top) / size + 1e-6).astype(int), np.floor((cols - left) / size + 1e-6).astype(int)
    inside = (rows >= 0) & (rows < 50) & (cols >= 0) & (cols < 60)
    found, _ = labelled(write("l.tif", classes, transform=(X0 + left, size, 0, Y0 + top, 0, -size)))
    assert (found == classes[rows.clip(0, 49), cols.clip(0, 59)] * inside).all()


def test_a_label_raster_in_another_crs_is_matched_exactly(labelled):
    classes = random_classes(90, 110)
    rows, cols = np.indices((30, 40)).reshape(2, -1) * 10 + 5.0
    to_degrees = osr.CoordinateTransformation(srs(UTM), srs("EPSG:4326"))
    lon, lat, _ = np.transpose(to_degrees.TransformPoints(np.stack([X0 + cols, Y0 - rows], 1)))
    west, north, step = lon.min() - 2.1e-4, lat.max() + 2.3e-4, 5e-5
    found, _ = labelled(write("l.tif", classes, transform=(west, step, 0, north, 0, -step), crs="EPSG:4326"))
    assert (found.ravel() == classes[((north - lat) // step).astype(int), ((lon - west) // step).astype(int)]).all()


def test_labels_without_georeferencing_must_have_the_scenes_size(landsift, labelled):
    classes = random_classes(30, 40)
    found, summary = labelled(write("l.tif", classes, transform=None, crs=None))
    assert (found == classes).all()
    assert warned(summary, "by pixel")
    assert "no georeferencing" in landsift.refuses(
        3, "ramp.tif", "--labels", write("m.tif", classes[1:], transform=None, crs=None)
    )


def test_whole_floats_are_ids_and_a_continuous_raster_is_an_error(landsift, labelled):
    classes = random_classes(30, 40)
    assert (labelled(write("l.tif", classes.astype(np.float32)))[0] == classes).all()
    assert "continuous" in landsift.refuses(3, "ramp.tif", "--labels", write("ndvi.tif", classes / 7))


def test_each_colour_of_a_picture_is_a_class(labelled):
    colours = np.uint8([[0, 0, 0], [255, 0, 0], [0, 166, 0], [128, 242, 230], [1, 2, 3]])
    index = random_classes(30, 40) - 1
    picture = write("l.tif", np.moveaxis(colours[index], 2, 0))
    found, summary = labelled(picture)
    assert (found == np.array([0, 4, 1, 3, 2])[index]).all()
    assert [entry["color"] for entry in summary["classes"]] == ["#00a600", "#010203", "#80f2e6", "#ff0000"]
    summary = labelled(picture, "--legend", "corine", "--label-nodata", 0)[1]
    assert names_by_class(summary) == {
        1: "#010203",
        112: "Discontinuous urban fabric",
        312: "Coniferous forest",
        512: "Water bodies",
    }


def test_text_classes_ignore_case_and_outer_spaces_and_keep_accents(labelled):
    names = ["Forest", "forest ", "Forêt", "Łąki", " łąki", "12", "FORÊT", "2"]
    _, summary = labelled(write_vector("l.gpkg", [(point(i, 0), name) for i, name in enumerate(names)]))
    assert names_by_class(summary) == {1: "Forest", 2: "2", 3: "Forêt", 4: "Łąki", 12: "12"}
    assert samples_by_class(summary) == {1: 2, 2: 1, 3: 2, 4: 2, 12: 1}


@pytest.mark.parametrize(
    ("name", "crs"), [("l.shp", "EPSG:3035"), ("l.geojson", "EPSG:4326"), ("l.gpkg", "EPSG:32634")]
)
def test_polygons_are_reprojected(labelled, name, crs):
    expected = np.zeros((30, 40))
    expected[:3, :4], expected[10:15, 10:12] = 1, 2
    assert (labelled(write_vector(name, TWO, crs))[0] == expected).all()


def test_several_layers_need_a_choice(landsift, labelled):
    write_vector("l.gpkg", TWO, layer="Área 森 1")
    write_vector("l.gpkg", [(point(0, 0), 7), (point(1, 0), 8)], layer="roads")
    assert "Área 森 1, roads" in landsift.refuses(2, "ramp.tif", "--labels", "l.gpkg")
    assert "Área 森 1, roads" in landsift.refuses(2, "ramp.tif", "--labels", "l.gpkg", "--layer", "other")
    assert samples_by_class(labelled("l.gpkg", "--layer", "Área 森 1")[1]) == {1: 12, 2: 10}
    assert samples_by_class(labelled(write_vector("-a.geojson", TWO, layer="-a"), "--layer", "-a")[1]) == {1: 12, 2: 10}


def test_odd_features_are_used_or_counted(labelled):
    ring = ", ".join(f"{at(*corner)} 50" for corner in ((0, 20), (3, 20), (3, 22), (0, 22), (0, 20)))
    features = [
        (polygon((0, 0), (8, 4), (8, 0), (0, 4)), 1),
        (f"MULTIPOINT (({at(20.5, 0.5)}), ({at(22.5, 0.5)}))", 2),
        (f"POLYGON Z (({ring}))", 3),
        (f"LINESTRING ({at(10.5, 10.5)}, {at(16.5, 10.5)})", 4),
        (box(30.1, 5.1, 0.2, 0.2), 4),
        (None, 1),
        (box(30, 20, 2, 2), None),
    ]
    _, summary = labelled(write_vector("l.gpkg", features))
    assert samples_by_class(summary) == {1: 16, 2: 2, 3: 6, 4: 7}
    assert all(warned(summary, "1 feature", cause) for cause in ("no geometry", "no class", "too small"))


@pytest.mark.parametrize("order", [1, -1])
def test_pixels_that_two_classes_claim_are_left_out(labelled, order):
    features = [(box(0, 0, 4, 4), 1), (box(2, 2, 4, 4), 2), (box(0, 0, 2, 5), 1)][::order]
    _, summary = labelled(write_vector("l.gpkg", features))
    assert samples_by_class(summary) == {1: 14, 2: 12}
    assert warned(summary, "4 pixels", "overlap")


def test_labels_outside_the_scene_are_counted_or_refused(landsift, labelled):
    some = write_vector("some.gpkg", [*TWO, (f"POINT ({at(40, 3)})", 1), (box(90, 0, 2, 2), 2)])
    assert warned(labelled(some)[1], "2 features", "outside")
    far = [
        write_vector("all.gpkg", [(box(90, 0, 2, 2), 1), (box(95, 0, 2, 2), 2)]),
        write("l.tif", [1, 2], transform=(500900, 35, 0, Y0, 0, -10)),
    ]
    for labels in far:
        message = landsift.refuses(3, "ramp.tif", "--labels", labels)
        assert "x 500900 to 500970" in message
        assert "x 500000 to 500400" in message


@pytest.mark.parametrize(
    "text",
    [
        "x,y,class\n500005.5,3999995,Forêt\n500025.25,3999985,Water\n",
        "\ufeffX;Y;Class\r\n500005,5;3999995;Forêt\r\n;;\r\n\r\n500025,25;3999985;Water\r\n",
        'Field survey, May\n\nClass\tEasting\tNorthing\n"Forêt"\t500 005,5\t3 999 995\nWater\t500.025,25\t3999985\n',
        'sep=,\nx , y , class ,\n"500,005.5", 3999995, Forêt ,\n500025.25,3.999985E+06,Water,\n',
        'WKT,class\n"POINT (500005.5 3999995)",Forêt\n"POINT (500025.25 3999985)",Water\n',
        "lat,lon,class\n36.1446730,15.0000611,Forêt\n36.1445829,15.0002807,Water\n",
    ],
)
def test_points_as_spreadsheets_save_them(labelled, text):
    Path("points.csv").write_bytes(text.encode())
    found, summary = labelled("points.csv")
    assert np.argwhere(found).tolist() == [[0, 0], [1, 2]]
    assert names_by_class(summary) == {1: "Forêt", 2: "Water"}


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"x,y,class\n500005,5,3999995,1\n", "line 2: 4 cells"),
        (b"x,y,class\n500005,north,1\n", "line 2: 'north'"),
        (b"500005,3999995,1\n", "no header"),
        (b'x,y,class\n500005,3999995,"a\n500015,3999995,b\n', "never closed"),
        ("x,y,class\n500005,3999995,Forêt\n".encode("latin-1"), "not UTF-8"),
        (b"x,y,class\n15.00006,36.14467,1\n15.0002,36.1445,2\n", "--label-crs"),
    ],
)
def test_a_doubtful_csv_names_its_cause(landsift, labelled, content, cause):
    Path("points.csv").write_bytes(content)
    assert cause in landsift.refuses(3, "ramp.tif", "--labels", "points.csv")


def test_a_wrong_or_missing_field_lists_the_fields(landsift, labelled):
    labels = write_vector("l.gpkg", [(TWO[0][0], 5, "forest"), (TWO[1][0], 3, "water")], fields=("code", "label"))
    assert "code, label" in landsift.refuses(2, "ramp.tif", "--labels", labels)
    assert "code, label" in landsift.refuses(2, "ramp.tif", "--labels", labels, "--field", "class")
    assert names_by_class(labelled(labels, "--field", "CODE")[1]) == {3: "water", 5: "forest"}


def test_a_field_of_unique_ids_is_pointed_out_or_refused(landsift, labelled):
    assert warned(labelled(write_vector("few.gpkg", [(point(i, 0), i + 1) for i in range(40)]))[1], "unique ids")
    many = write_vector("many.gpkg", [(point(i % 40, 0), i) for i in range(4097)])
    assert "4,096 classes" in landsift.refuses(3, "ramp.tif", "--labels", many)


def test_one_class_is_refused(landsift, labelled):
    assert "only one class" in landsift.refuses(3, "ramp.tif", "--labels", write_vector("l.gpkg", TWO[:1]))


@pytest.mark.parametrize(
    "text",
    [
        'id,name,color\n1,Forêt,#1b7837\n2,"Water, deep",#0000ff\n',
        "\ufeffLegend 2020;;\r\n\r\nName;COLOR;ID\r\nForêt;1B7837;1,0\r\n;;\r\nWater, deep;#00F;2\r\n",
        "value\tlabel\tred\tgreen\tblue\n1\tForêt\t27\t120\t55\n2\tWater, deep\t0\t0\t255\n",
    ],
)
def test_legends_as_spreadsheets_save_them(labelled, text):
    Path("legend.csv").write_bytes(text.encode())
    _, summary = labelled(write_vector("l.gpkg", TWO), "--legend", "legend.csv")
    assert [(c["name"], c["color"]) for c in summary["classes"]] == [("Forêt", "#1b7837"), ("Water, deep", "#0000ff")]


@pytest.mark.parametrize(
    ("rows", "cause"), [("1,a,greenish", "not a colour"), ("x,a,", "not a whole number"), ("1,a,\n1,b,", "twice")]
)
def test_a_doubtful_legend_names_its_cause(landsift, scene, rows, cause):
    Path("legend.csv").write_text(f"id,name,color\n{rows}\n")
    assert cause in landsift.refuses(3, "scene.tif", "--labels", "labels.tif", "--legend", "legend.csv")


def test_a_built_in_legend_names_ids_and_numbers_names(labelled):
    labels = write_vector("l.gpkg", [(point(0, 0), "41"), (point(1, 0), "open water"), (point(2, 0), "Quarry")])
    assert names_by_class(labelled(labels, "--legend", "NLCD")[1]) == {
        1: "Quarry",
        11: "Open Water",
        41: "Deciduous Forest",
    }


def test_a_label_raster_brings_its_names_and_colours(labelled):
    raster = gdal.Open(write("l.tif", random_classes(30, 40) % 2 + 1), gdal.GA_Update)
    palette = gdal.ColorTable()
    palette.SetColorEntry(1, (1, 2, 3))
    palette.SetColorEntry(2, (255, 0, 0))
    raster.GetRasterBand(1).SetColorTable(palette)
    raster.GetRasterBand(1).SetCategoryNames(["", "wet", "dry"])
    raster = None
    assert [(c["name"], c["color"]) for c in labelled("l.tif")[1]["classes"]] == [
        ("wet", "#010203"),
        ("dry", "#ff0000"),
    ]


def test_a_geojson_file_is_not_taken_for_a_raster_by_its_digits(landsift):
    """GDAL's driver for USGS orthophotos looks only for a size at byte 144, and for small codes after it."""
    write("ramp.tif", np.arange(1200, dtype=np.uint16).reshape(30, 40))
    text = Path(write_vector("plain.geojson", TWO)).read_text()
    note = '{"type": "FeatureCollection", "note": "'.ljust(144) + "001000001000" + "  1" * 30 + '",'
    Path("noted.geojson").write_text(note + text.split(",", 1)[1])
    assert samples_by_class(landsift.classify("ramp.tif", "--labels", "noted.geojson")) == {1: 12, 2: 10}

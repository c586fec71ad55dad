"""What Python's functions take in place of files, and how their results show themselves."""

import contextlib
import json
import os
import pty
import signal
import subprocess
import sys
from pathlib import Path

import geopandas
import landsift as package
import numpy as np
import pandas as pd
import pyproj
import pytest
import rioxarray
import shapely.wkt
from support import TRANSFORM, about, box, features_of, huge_vrt, make_scene, point, read, write, write_vector

pytest.importorskip("landsift._core")


def test_a_cube_and_an_estimator_serve_as_files(landsift, scene, expected):
    cube, labels = rioxarray.open_rasterio("scene.tif"), rioxarray.open_rasterio("labels.tif")
    summary = package.classify(cube.chunk(16), labels=labels, output="cube.tif", save_model="m.model")
    assert np.array_equal(read("cube.tif"), expected)
    assert about("cube.tif")["geoTransform"] == list(TRANSFORM)
    assert "landsift-" not in json.dumps(summary)
    package.classify(cube[:, 4:20:2, 9:], model=package.load("m.model"), output="part.tif")
    assert np.array_equal(read("part.tif"), expected[4:20:2, 9:])
    assert about("part.tif")["geoTransform"] == [500_090, 10, 0, 4_000_000 - 35, 0, -20]
    with pytest.raises(ValueError, match="x must have two or more values, evenly spaced"):
        package.zoom(cube[..., [0, 1, 5]], output="uneven.tif")


def test_coordinates_of_corners_are_known_by_the_declared_transform(scene):
    cube = rioxarray.open_rasterio("scene.tif")
    corners = cube.assign_coords(x=cube.x - 5, y=cube.y + 5).drop_vars("spatial_ref")
    corners.attrs = {"crs": "epsg:32633", "transform": cube.rio.transform()}
    package.zoom(corners[:, 3:], factor=1, output="copy.tif")
    assert about("copy.tif")["geoTransform"] == [500_000, 10, 0, 4_000_000 - 30, 0, -10]


def test_a_shape_is_in_degrees_or_in_the_scenes_crs_and_a_crs_may_be_an_object(landsift, scene):
    shapes = geopandas.GeoSeries([shapely.wkt.loads(box(5.2, 5.2, 19.6, 9.6))], crs=32633)
    for crop in (shapes, shapes[0], shapes.to_crs(4326)[0], shapes.to_crs(4326)[0].__geo_interface__):
        package.composite("scene.tif", crop=crop, output="part.tif", overwrite=True)
        assert np.array_equal(read("part.tif"), scene[:, 5:15, 5:25])
    for crs in (pyproj.CRS(3035), rioxarray.open_rasterio("scene.tif").rio.reproject(3035).rio.crs):
        package.composite("scene.tif", crs=crs, output="moved.tif", overwrite=True)
        assert "LAEA Europe" in about("moved.tif")["coordinateSystem"]["wkt"]


def test_a_stac_item_serves_as_a_scene(landsift, scene):
    write("items/red.tif", scene[0])
    item = {
        "type": "Feature",
        "stac_version": "1.0.0",
        "id": "one",
        "properties": {"datetime": "2024-06-01T10:00:00Z"},
        "links": [{"rel": "self", "href": str(Path("items/one.json").absolute())}],
        "assets": {"red": {"href": "./red.tif", "type": "image/tiff", "roles": ["data"]}},
    }

    class Item:
        assets = item["assets"]

        def to_dict(self, transform_hrefs):
            return item

    for given in (item, [Item()], {"type": "FeatureCollection", "features": [item]}):
        assert np.array_equal(package.open(given, period="month").sel(band="2024-06 red median"), scene[0])


@pytest.mark.parametrize(
    ("name", "value", "message"),
    [
        ("scene", np.zeros((3, 4, 4)), "scene takes a path, a DataArray or a STAC Item, not ndarray"),
        ("scene", pd.DataFrame(), "scene takes .* not DataFrame"),
        ("labels", 3, "labels takes a path, a GeoDataFrame, a shape or a DataArray, not int"),
        ("model", object(), "model takes a path, a Classifier or a Regressor"),
        ("legend", {1: "forest"}, "legend takes a path or a data frame, not dict"),
        ("output", pd.DataFrame(), "output takes a path"),
        ("field", pd.DataFrame(), "field takes a text or a number"),
    ],
)
def test_any_other_thing_is_a_type_error(landsift, name, value, message):
    with pytest.raises(TypeError, match=message):
        package.classify(**{"scene": "scene.tif", "output": "map.tif", name: value})


def test_a_frames_features_keep_their_index_and_its_file_is_never_named(scene):
    write_vector("areas.gpkg", [(box(3 * place, 0, 3, 5), "ab"[place % 2]) for place in range(8)])
    frame = geopandas.read_file("areas.gpkg")
    for index, ids in [(range(8), range(8)), (range(90, 10, -10),) * 2, (list("aabbccdd"), range(8))]:
        package.audit("scene.tif", labels=frame.set_axis(index), output="audit.gpkg", overwrite=True)
        audited = {feature["source_fid"]: feature["class"] for feature in features_of("audit.gpkg")}
        assert audited == dict(zip(ids, frame["class"], strict=True))
    assert "--labels labels " in package.tune("scene.tif", labels=frame, k=3, context="none")["command"]


def test_a_map_of_names_is_not_compared_by_its_made_up_ids(landsift, scene):
    classes, names = make_scene()[1], np.array(["", "wet", "dry", "town"])
    cube = rioxarray.open_rasterio("scene.tif")
    model = package.Classifier(k=1).fit(scene.reshape(4, -1).T, names[classes].ravel())
    model.predict_image(cube).rio.to_raster("named.tif")
    places = [(col, row) for col in range(0, 40, 5) for row in range(0, 30, 5)]
    points = [(point(col, row), int(classes[row, col]), str(names[classes[row, col]])) for col, row in places]
    write_vector("points.gpkg", points, fields=("id", "name"))
    assert landsift("assess", "named.tif", "--reference", "points.gpkg", "--field", "id")["overall_accuracy"] > 0.95


def test_a_result_shows_itself_as_tables_in_which_text_stays_text(scene, expected):
    Path("legend.csv").write_text("id,name,color\n1,<b>wet</b>,#0000ff\n2,dry,#ffff00\n3,town,#ff0000\n")
    result = package.assess("map.tif", reference="truth.tif", legend="legend.csv")
    page = result._repr_html_()
    assert f"<td>overall_accuracy</td><td>{result['overall_accuracy']:.4g}</td>" in page
    assert "<tr><td>dry</td>" + "".join(f"<td>{count}</td>" for count in result["matrix"][1]) + "</tr>" in page
    assert "&lt;b&gt;wet" in page
    assert "<b>" not in page
    assert '<img src="data:image/png' in package.draw("map.tif", output="figure.png")._repr_html_()


def test_plot_shows_a_map_in_its_colours_and_its_place(scene):
    pyplot = pytest.importorskip("matplotlib.pyplot")
    pyplot.switch_backend("agg")
    cube = rioxarray.open_rasterio("scene.tif")
    land_cover = package.Classifier().fit_image(cube, read("labels.tif")).predict_image(cube)
    axes = package.plot(land_cover)
    shown = [pyplot.matplotlib.colors.to_hex(colour) for colour in axes.images[0].get_array()[3]]
    assert shown == [land_cover.attrs[f"COLOR_{value}"] for value in land_cover.values[3]]
    assert list(axes.images[0].get_extent()) == [500_000, 500_400, 3_999_700, 4_000_000]
    assert [text.get_text() for text in axes.get_legend().texts] == ["1", "2", "3"]
    assert package.plot(cube).images[0].get_array().shape == (30, 40, 4)
    assert np.array_equal(package.plot(cube[0]).images[0].get_array(), scene[0])


@pytest.mark.parametrize(
    ("call", "task"),
    [
        ("landsift.filter('median', 'huge.vrt', output='never.tif')", b"computing"),
        ("landsift.Classifier('mlp', epochs=10_000).fit(random((9000, 9)), random(9000) > 0.5)", b"training"),
    ],
)
def test_a_long_call_shows_a_bar_at_a_terminal_and_can_be_interrupted(landsift, call, task):
    huge_vrt("huge.vrt", 300_000, 300_000)
    screen, terminal = pty.openpty()
    subprocess.run(["stty", "cols", "80", "rows", "24"], stdin=terminal, check=True)
    # A job that a shell has started in the background ignores Ctrl-C, and so would its children.
    start = "import landsift, signal; signal.signal(signal.SIGINT, signal.default_int_handler)"
    script = f"{start}; from numpy.random import random; {call}"
    with subprocess.Popen([sys.executable, "-c", script], stderr=terminal) as child:
        os.close(terminal)
        shown = b""
        while b"% |" not in shown:
            shown += os.read(screen, 1000)
        child.send_signal(signal.SIGINT)
        with contextlib.suppress(OSError):  # which tells that the terminal's last user has gone
            while more := os.read(screen, 1000):
                shown += more
    os.close(screen)
    assert task in shown
    assert b"KeyboardInterrupt" in shown
    assert not Path("never.tif").exists()

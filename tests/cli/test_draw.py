import base64
import re
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
import pytest
from osgeo import gdal
from support import PIXEL, TRANSFORM, X0, Y0, column, named_map, read, warned, write

HALVES = np.uint8([[1], [2]]).repeat(50, 0).repeat(100, 1)


class Figure:
    """What an SVG file shows."""

    def __init__(self, landsift, *words):
        self.summary = landsift("draw", *words, "-o", "f.svg", "--overwrite")
        root = ElementTree.parse("f.svg").getroot()
        self.size = float(root.get("width")), float(root.get("height"))
        self.images = root.findall(".//{*}image")
        self.box = [float(self.images[-1].get(key)) for key in ("x", "y", "width", "height")]
        self.texts = {own.text: self.numbers(own.get("transform"))[:2] for own in root.findall(".//{*}text")}
        paths = root.findall(".//{*}path")
        self.dark_shapes = [self.numbers(own.get("d")).reshape(-1, 2) for own in paths if own.get("fill") == "#333333"]

    @staticmethod
    def numbers(text):
        return np.array(re.findall(r"-?[\d.]+", text), float)

    def picture(self, index):
        url = self.images[index].get("{http://www.w3.org/1999/xlink}href")
        Path("part.png").write_bytes(base64.b64decode(url.partition(",")[2]))
        return read("part.png")

    def bar_metres_across_map(self):
        number, unit = next(filter(None, (re.match(r"([\d,.]+) (k?m)\b", text) for text in self.texts))).groups()
        metres = float(number.replace(",", "")) * (1000 if unit == "km" else 1)
        return metres * self.box[2] / (2 * np.ptp(self.dark_shapes[0][:, 0]))

    def north_degrees(self):
        """Clockwise from the top."""
        tip, _, notch = self.dark_shapes[1]
        return np.degrees(np.arctan2(tip[0] - notch[0], notch[1] - tip[1]))


def test_a_figure_has_its_words_as_text_and_its_coordinates_in_place(landsift):
    names = {1: "<b>Łąki & łęgi</b>", 2: "Water"}
    figure = Figure(landsift, named_map("in/m.tif", HALVES, names), "--title", '"A" <script>')
    assert {'"A" <script>', *names.values(), "50 ha", "50.0%", "N"} <= set(figure.texts)
    assert any("UTM zone 33N (EPSG:32633)" in text for text in figure.texts)
    left, top, width, height = figure.box
    assert figure.texts[f"{X0 + 400:,}"][0] == pytest.approx(left + 0.4 * width, abs=0.02)
    assert figure.texts[f"{Y0 - 200:,}"][1] == pytest.approx(top + 0.2 * height, abs=0.02)
    assert "m" in Figure(landsift, "in/m.tif").texts


@pytest.mark.parametrize(
    ("grid", "metres", "north"),
    [
        ({}, 1000, 0),
        ({"transform": (X0, PIXEL, 0, Y0, 0, PIXEL)}, 1000, 0),
        ({"transform": (X0, 8, 6, Y0, 6, -8)}, 1000, 36.87),
        ({"transform": (10, 0.01, 0, 60.5, 0, -0.01), "crs": "EPSG:4326"}, 55_800, 0),
        ({"transform": (0, 10, 0, 8_400_238, 0, -10), "crs": "EPSG:3857"}, 501.3, 0),
        ({"transform": (2e6, 10, 0, 500, 0, -10), "crs": "EPSG:3413"}, 1003.8, -90),
        ({"transform": (984_250, 10, 0, 200_000, 0, -10), "crs": "EPSG:2263"}, 304.8, 0),
    ],
)
def test_the_scale_bar_and_the_arrow_are_true_on_the_ground(landsift, grid, metres, north):
    figure = Figure(landsift, write("m.tif", HALVES, **grid))
    assert figure.bar_metres_across_map() == pytest.approx(metres, rel=0.002)
    assert figure.north_degrees() == pytest.approx(north, abs=0.2)
    at_top = column(figure.summary, "color")[1 if grid.get("transform", TRANSFORM)[5] > 0 else 0]
    assert "#" + bytes(figure.picture(0)[:3, 0, 0]).hex() == at_top


def test_a_map_without_a_place_claims_none(landsift):
    figure = Figure(landsift, write("m.tif", HALVES, transform=None, crs=None))
    assert figure.dark_shapes == []
    assert any(text.startswith("No coordinate system") for text in figure.texts)


def test_the_scene_is_on_the_maps_grid_in_true_colour(landsift):
    bands = np.zeros((4, 100, 150), np.uint16)
    bands[1, :50, 50:], bands[3, 50:, 50:] = 900, 700
    wider = (X0 - 50 * PIXEL, *TRANSFORM[1:])
    write("s.tif", bands, names=["nir", "red", "green", "blue"], transform=wider)
    call = [write("m.tif", HALVES), "--beside", "s.tif"]
    assert (Figure(landsift, *call).picture(0)[:3] == 255 * np.array([HALVES == 1, HALVES == 0, HALVES == 2])).all()
    assert "Scene: blue, nir, red" in Figure(landsift, *call, "--bands", "4,1,2").texts
    assert "three bands" in landsift.fails(2, "draw", *call, "--bands", "1,2", "-o", "g.png")
    gdal.Open("s.tif", gdal.GA_Update).SetGeoTransform((0, 10, 0, 0, 0, -10))
    assert "does not overlap" in landsift.fails(3, "draw", *call, "-o", "g.png")


@pytest.mark.parametrize(("classes", "shape"), [(2, (1, 5000)), (44, (300, 20)), (1000, (40, 50))])
def test_every_text_is_on_the_sheet(landsift, classes, shape):
    names = {number: f"{number} " + "Land principally occupied " * 9 for number in range(1, classes + 1)}
    values = np.resize(np.uint16(list(names)), shape)
    figure = Figure(landsift, named_map("m.tif", values, names), "--title", "W" * 500)
    assert all(0 < x < figure.size[0] and 0 < y < figure.size[1] for x, y in figure.texts.values())
    assert sum(bool(re.match(r"\d+ Land", text)) for text in figure.texts) == min(classes, 120)


def test_each_format_is_what_its_name_says(landsift):
    summary = landsift("draw", named_map("m.tif", HALVES, {1: "\U0010fffd"}), "-o", "f.PNG")
    shown = {"#" + bytes(colour).hex() for colour in read("f.PNG")[:3, ::20, ::20].reshape(3, -1).T}
    assert set(column(summary, "color")) <= shown
    assert warned(summary, "font lacks letters")
    landsift("draw", "m.tif", "-o", "f.pdf")
    assert Path("f.pdf").read_bytes().startswith(b"%PDF-")
    assert ".png, .pdf or .svg" in landsift.fails(2, "draw", "m.tif", "-o", "f.jpg")

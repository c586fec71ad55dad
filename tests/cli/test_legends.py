"""Where class names come from, and how two legends are matched."""

from pathlib import Path

import numpy as np
import pytest
from osgeo import gdal
from support import TRAINED, box, make_scene, names_by_class, point, warned, write, write_vector

NAMES = {1: "Water", 2: "Forest", 3: "Urban"}
CLASSES = make_scene()[1]


def colours_by_class(summary):
    return {entry["id"]: entry["color"] for entry in summary["classes"]}


@pytest.mark.parametrize("ids", [(80, 10, 50), (3, 1, 2)])
def test_a_legend_names_the_reference_of_a_map_with_its_own_ids(landsift, ids):
    raster = gdal.Open(write("m.tif", CLASSES, 0))
    raster.GetRasterBand(1).SetCategoryNames(["", *NAMES.values()])
    raster = None
    write("reference.tif", np.uint8([0, *ids])[CLASSES], 0)
    Path("l.csv").write_text(
        "id,name\n" + "".join(f"{n},{name}\n" for n, name in zip(ids, NAMES.values(), strict=True))
    )
    summary = landsift("assess", "m.tif", "--reference", "reference.tif", "--legend", "l.csv")
    assert (summary["overall_accuracy"], names_by_class(summary)) == (1, NAMES)


def test_corines_grid_codes_are_its_classes(landsift):
    write("grid.tif", np.uint8([0, 2, 23, 44])[CLASSES], 0)
    write("codes.tif", np.uint16([0, 112, 311, 523])[CLASSES], 0)
    for mapped, reference in ("grid.tif", "codes.tif"), ("codes.tif", "grid.tif"):
        summary = landsift("assess", mapped, "--reference", reference, "--legend", "corine")
        assert summary["overall_accuracy"] == 1
        assert list(names_by_class(summary).values())[1:] == ["Broad-leaved forest", "Sea and ocean"]
    assert warned(landsift("assess", "grid.tif", "--reference", "codes.tif"), "no class in common")


def attach_table():
    table = gdal.RasterAttributeTable()
    for title, kind in ("OID", gdal.GFT_Integer), ("GRIDCODE", gdal.GFT_Integer), ("Cover", gdal.GFT_String):
        table.CreateColumn(title, kind, gdal.GFU_Generic)
    for row, (value, name) in enumerate(reversed(NAMES.items())):
        table.SetValueAsInt(row, 0, row)
        table.SetValueAsInt(row, 1, value)
        table.SetValueAsString(row, 2, name)
    raster = gdal.Open("labels.tif", gdal.GA_Update)
    raster.GetRasterBand(1).SetDefaultRAT(table)


def attach_dbf():
    write_vector(
        "x.shp", [(point(0, 0), n, 9.0, name) for n, name in NAMES.items()], fields=("Value", "Count", "LC_Name")
    )
    Path("x.dbf").rename("labels.tif.vat.dbf")


def attach_style():
    entries = "".join(f'<paletteEntry value="{n}" color="#00000{n}" label="{name}"/>' for n, name in NAMES.items())
    Path("labels.qml").write_text(f"<qgis><pipe><colorPalette>{entries}</colorPalette></pipe></qgis>")


@pytest.mark.parametrize("attach", [attach_table, attach_dbf, attach_style])
def test_names_beside_a_raster(landsift, scene, attach):
    attach()
    assert names_by_class(landsift.classify(*TRAINED)) == NAMES


def test_a_colour_map_as_the_legend(landsift, scene):
    Path("l.clr").write_text("# cover\n1 0 0 255 255 Open water\n2\t0\t128\t0\t2nd growth\n3 255 0 0\n")
    summary = landsift.classify(*TRAINED, "--legend", "l.clr")
    assert names_by_class(summary) == {1: "Open water", 2: "2nd growth", 3: "3"}
    assert colours_by_class(summary) == {1: "#0000ff", 2: "#008000", 3: "#ff0000"}


@pytest.mark.parametrize("values", [(1, 2), ("Water", "Forest")])
def test_a_vector_layers_categories_as_the_legend(landsift, scene, values):
    Path("l.qml").write_text(f"""<qgis><renderer-v2 type="categorizedSymbol" attr="class"><categories>
        <category value="{values[0]}" label="Water" symbol="0"/>
        <category value="{values[1]}" label="Forest" symbol="1"/>
        <category value="" label="" symbol="2"/></categories><symbols>
        <symbol name="0"><layer><Option><Option name="color" value="0,0,255,255,rgb:0,0,1,1"/></Option></layer></symbol>
        <symbol name="1"><layer><prop k="color" v="0,128,0,255"/></layer></symbol></symbols></renderer-v2></qgis>""")
    write_vector("l.gpkg", [(box(0, 0, 7, 5), values[0]), (box(7, 0, 7, 5), values[1])])
    summary = landsift.classify("scene.tif", "--labels", "l.gpkg", "--legend", "l.qml")
    assert names_by_class(summary) == {1: "Water", 2: "Forest"}
    assert colours_by_class(summary) == {1: "#0000ff", 2: "#008000"}


def test_a_legend_that_changes_nothing(landsift, scene):
    assert warned(landsift.classify(*TRAINED, "--legend", "nlcd"), "nlcd changes nothing", "3 classes")
    Path("l.csv").write_text("id,color\n2,#123456\n")
    assert not warned(landsift.classify(*TRAINED, "--legend", "l.csv"), "changes nothing")


def test_a_legend_may_be_a_pipe(landsift, scene):
    piped, text = ["--legend", "/dev/stdin"], "id,name\n1,Water\n2,Forest\n3,Urban\n"
    assert names_by_class(landsift.classify(*TRAINED, *piped, input=text)) == NAMES
    assessed = landsift("assess", "truth.tif", "--reference", "truth.tif", *piped, input=text)
    assert names_by_class(assessed) == NAMES
    landsift("train", *TRAINED, "-o", "m.model")
    batch = landsift("batch", "scene.tif", "--model", "m.model", "--out-dir", "maps", *piped, input=text)
    assert names_by_class(batch["scenes"][0]) == NAMES

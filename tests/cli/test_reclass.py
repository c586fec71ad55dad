from pathlib import Path

import numpy as np
import pytest
from support import TRAINED, about, box, column, named_map, names_by_class, read, warned, write, write_vector

NAMES = {1: "Town", 2: "Crop", 3: "Forest", 4: "Shrub", 5: "Water"}


def table(*rows, header="from,to,color"):
    Path("t.csv").write_text("\n".join([header, *rows]))
    return "t.csv"


@pytest.fixture
def reclass(landsift):
    named_map("m.tif", np.uint8([[0, 1, 2, 3, 4, 5]]), NAMES)

    def run(*rows, more=(), **header):
        summary = landsift("reclass", "m.tif", "--table", table(*rows, **header), "-o", "r.tif", "--overwrite", *more)
        return read("r.tif")[0].tolist(), names_by_class(summary), summary

    return run


@pytest.mark.parametrize(("dtype", "step"), [(np.uint8, 1), (np.uint16, 300), (np.int16, -7), (np.int32, 5_000_000)])
def test_any_table_of_ids_equals_a_lookup(landsift, dtype, step):
    random = np.random.default_rng(0)
    places, targets = random.integers(0, 30, (300, 500)), np.append(0, random.integers(0, 30, 29))
    rows = [f"{place * step},{targets[place] * step or ''}" for place in range(1, 20)]
    targets[20:] = range(20, 30)
    write("m.tif", (places * step).astype(dtype), nodata=0)
    summary = landsift("reclass", "m.tif", "--table", table(*rows), "-o", "r.tif", "--memory", 8)
    assert (read("r.tif") == targets[places] * step).all()
    assert summary["pixels"] == np.count_nonzero(targets[places])


def test_classes_merge_by_name_and_the_others_stay(reclass):
    before = dict(zip(NAMES, column(reclass("Town,Town")[2], "color"), strict=True))
    pixels, names, summary = reclass("forest,Woody,#010203", "4,WOODY", "Crop,Town", "Water,")
    assert (pixels, names) == ([0, 1, 1, 3, 3, 0], {1: "Town", 3: "Woody"})
    assert column(summary, "color") == [before[1], "#010203"]
    band = about("r.tif")["bands"][0]
    assert (band["categories"], band["colorTable"]["entries"][3]) == (["", "Town", "", "Woody"], [1, 2, 3, 255])
    assert 'label="Woody"' in Path("r.qml").read_text()


def test_rows_apply_at_once_and_no_id_keeps_a_name_that_has_moved(reclass):
    assert reclass("Town,Water", "Water,Town")[:2] == ([0, 5, 2, 3, 4, 1], NAMES)
    assert reclass("1,1", "2,1", "3,2", "4,2", "5,3")[:2] == ([0, 1, 1, 2, 2, 3], {1: "Town", 2: "2", 3: "Water"})
    assert reclass("3,9,Woody", "4,9", header="from,to,to_name")[1][9] == "Woody"
    assert reclass("Forest,Trees", "Water,3")[1] == {1: "Town", 2: "Crop", 3: "Water", 4: "Shrub", 5: "Trees"}


def test_a_legend_of_the_new_classes_names_those(reclass):
    Path("new.csv").write_text("id,name\n1,Used\n2,Wild\n3,Wet\n")
    names = reclass("1,1", "2,1", "3,2", "4,Wild", "5,3", more=["--legend", "new.csv"])[1]
    assert names == {1: "Used", 2: "Wild", 3: "Wet"}


def test_corine_codes_serve_a_map_of_grid_codes(landsift):
    call = ["--table", table("111,Built", "112,Built", "523,Sea"), "--legend", "corine", "-o", "r.tif"]
    summary = landsift("reclass", write("m.tif", np.uint8([1, 2, 23])), *call)
    assert (column(summary, "name"), summary["warnings"]) == (["Built", "Broad-leaved forest"], [])


def test_a_table_with_a_row_for_every_class_may_list_more(reclass):
    assert warned(reclass(*(f"{number},1" for number in range(1, 8)))[2], "2 rows", "'6'")


@pytest.mark.parametrize(
    ("rows", "words"),
    [
        (["Town,1", "Forrest,1"], "line 3: m.tif has no class 'Forrest'"),
        (["9,1"], "no class '9'"),
        (["Town,2", "1,3"], "another class in line 2"),
        (["1,A,#000001", "2,A,#000002"], "another name or colour"),
        (["1,A,greenish"], "not a colour"),
        (["1,1.000"], "digits alone"),
        ([f"{number}," for number in NAMES], "every class"),
        ([], "no classes"),
    ],
)
def test_a_wrong_table_is_refused(landsift, reclass, rows, words):
    assert words in landsift.fails(3, "reclass", "m.tif", "--table", table(*rows), "-o", "r.tif")


def test_labels_and_a_reference_are_reclassed_as_they_are_read(landsift, scene):
    for name in ("labels", "truth"):
        write(f"merged-{name}.tif", np.minimum(read(f"{name}.tif"), 2), nodata=0)
    merged = landsift.classify("scene.tif", "--labels", "merged-labels.tif", "--reference", "merged-truth.tif")
    expected = read("map.tif")
    summary = landsift.classify(*TRAINED, "--reference", "truth.tif", "--reclass", table("3,2"))
    assert (read("map.tif") == expected).all()
    assessed = landsift("assess", "map.tif", "--reference", "truth.tif", "--reclass", "t.csv")
    assert summary["assessment"]["matrix"] == merged["assessment"]["matrix"] == assessed["matrix"]
    assert "no class '7'" in landsift.refuses(3, *TRAINED, "--reclass", table("7,2"))


def test_named_polygons_merge_before_their_overlaps_are_settled(landsift, scene):
    shapes = [
        (box(0, 0, 4, 4), "oak"),
        (box(2, 0, 4, 4), "pine"),
        (box(9, 9, 2, 2), "lake"),
        (box(20, 9, 2, 2), "cloud"),
    ]
    call = ["scene.tif", "--labels", write_vector("l.gpkg", shapes), "--reclass"]
    summary = landsift.classify(*call, table("Oak,forest", "Pine,forest", "cloud,"))
    assert dict(zip(column(summary, "name"), column(summary, "samples"), strict=True)) == {"lake": 4, "forest": 24}
    assert "no class '1'" in landsift.refuses(3, *call, table("1,2"))
    assert "write a name" in landsift.refuses(3, *call, table("oak,2"))


def test_a_table_of_samples_is_reclassed(landsift, scene):
    landsift("extract", *TRAINED, "-o", "s.csv")
    assert column(landsift("train", "--samples", "s.csv", "--reclass", table("3,2"), "-o", "m.model"), "id") == [1, 2]

"""A model keeps what was learnt, and not where; and what it keeps is checked when it is applied."""

import shutil
import zipfile
from pathlib import Path

import numpy as np
import pytest
from series import Series
from support import PIXEL, TRAINED, X0, Y0, about, box, read, warned, write, write_vector

MODEL = ["--model", "m.model"]
LABELS = ["--labels", "labels.tif"]
HEIGHTS = np.float32(np.random.default_rng(1).integers(100, 140, (30, 40)))


def named(summary, *words):
    return any(all(word in reading for word in words) for reading in summary["readings"])


@pytest.mark.parametrize("place", [["--crop", "west.gpkg"], ["--grid", "west.tif"], ["--crs", "EPSG:3035"]])
def test_a_model_maps_all_of_a_scene_on_its_own_grid(landsift, scene, place):
    write_vector("west.gpkg", [(box(0, 0, 20, 30), 1)])
    write("west.tif", scene[0, :, :20])
    landsift("train", *TRAINED, *place, "-o", "m.model")
    landsift.classify(write("other.tif", scene, crs="EPSG:32617"), *MODEL)
    for key in ("size", "geoTransform", "coordinateSystem"):
        assert about("map.tif")[key] == about("other.tif")[key]


@pytest.mark.parametrize("size", [["--resolution", 20], ["--grid", "coarse.tif"]])
@pytest.mark.parametrize(
    ("crs", "corner", "unit"), [("EPSG:2263", (1e6, 2e5), 1200 / 3937), ("EPSG:4326", (15, 0), 111_320)]
)
def test_its_resolution_is_in_metres(landsift, scene, size, crs, corner, unit):
    write("coarse.tif", scene[0, ::2, ::2], transform=(X0, 2 * PIXEL, 0, Y0, 0, -2 * PIXEL))
    landsift("train", *TRAINED, *size, "-o", "m.model")
    write("other.tif", scene, crs=crs, transform=(corner[0], PIXEL / unit, 0, corner[1], 0, -PIXEL / unit))
    assert landsift.map("other.tif", *MODEL).shape == (15, 20)
    assert about("map.tif")["geoTransform"][1] == pytest.approx(20 / unit)


def test_its_files_move_with_it_and_their_folders_stay_private(landsift, scene):
    dem, rain = write("here/acme/dem.tif", HEIGHTS), write("rain.tif", HEIGHTS[::-1])
    with zipfile.ZipFile("here/acme/rain.zip", "w") as archive:
        archive.write(rain)
    Path("here/models").mkdir()
    files = ["--dem", dem, "--extra", "/vsizip/here/acme/rain.zip/rain.tif"]
    expected = landsift.map(*TRAINED, *files)
    landsift("train", *TRAINED, *files, "-o", "here/models/m.model")
    assert b"acme" not in Path("here/models/m.model").read_bytes()
    shutil.move("here", "there")
    summary = landsift.classify("scene.tif", "--model", "there/models/m.model")
    assert named(summary, "--dem", "there/acme/dem.tif")
    assert named(summary, "--extra", "there/acme/rain.zip/rain.tif")
    assert (read("map.tif") == expected).all()

    package = pytest.importorskip("landsift")
    package.load("there/models/m.model").save("m.model")
    assert b"acme" not in Path("m.model").read_bytes()
    assert (landsift.map("scene.tif", *MODEL) == expected).all()


def test_a_file_that_has_changed_or_gone_must_be_given_again(landsift, scene):
    landsift("train", *TRAINED, "--dem", write("heights/dem.tif", HEIGHTS), "-o", "m.model")
    Path("heights/dem.tif.aux.xml").write_text("<PAMDataset/>")
    shutil.move("heights/dem.tif", "dem.tif")
    assert named(landsift.classify("scene.tif", *MODEL), "dem.tif")
    write("dem.tif", HEIGHTS + 1)
    assert "dem.tif has changed" in landsift.refuses(3, "scene.tif", *MODEL)
    landsift.classify("scene.tif", *MODEL, "--dem", "dem.tif")
    Path("dem.tif").unlink()
    assert "give --dem anew" in landsift.refuses(2, "scene.tif", *MODEL)


class Masked:
    """A model of two clear dates, whose masks have 1 for a cloud over the rows 10 to 14."""

    def __init__(self, landsift, *more):
        self.series = Series([10, 40], cloud=0)
        self.cloud = np.zeros((30, 40), bool)
        self.cloud[10:15] = True
        self.clear = ~self.cloud & np.isfinite(self.series.values[0, 0])
        masks = ["--mask", self.write("a/{}_m.tif", self.cloud), "--mask-values", 1]
        landsift("train", *self.series.files, "--period", "month", *masks, *more, *LABELS, "-o", "m.model")
        self.call = [*self.series.files, *MODEL]

    def write(self, form, codes):
        for date in self.series.dates:
            write(form.format(date), np.uint8(codes))
        return form.format("*")


def test_mask_codes_go_with_their_mask(landsift):
    masked = Masked(landsift)
    same_kind = masked.write("b/{}_m.tif", masked.cloud)
    quality = masked.write("b/{}_SCL.tif", np.where(masked.cloud, 9, 4))
    for given in ([], ["--mask", same_kind], ["--mask", quality]):
        assert ((landsift.map(*masked.call, *given) > 0) == masked.clear).all(), given
    assert "--mask-values" in landsift.refuses(3, *masked.call, "--mask", masked.write("b/{}_x.tif", masked.cloud))
    masked.write("a/{}_m.tif", ~masked.cloud)
    assert "has changed" in landsift.refuses(3, *masked.call)
    assert landsift.classify(*masked.call, "--mask", "none")["pixels"] == 30 * 40 - 1


def test_an_area_of_interest_hides_its_pixels_besides_the_clouds(landsift):
    masked = Masked(landsift, "--mask-buffer", 2)
    write_vector("west.gpkg", [(box(0, 0, 20, 30), 1)])
    mapped = landsift.map(*masked.call, "--mask", "west.gpkg", "--mask-buffer", 0)
    assert ((mapped > 0) == masked.clear & (np.arange(40) < 20)).all()
    assert not landsift.map(*masked.call)[8:17].any()


@pytest.mark.parametrize("ready_made", [False, True])
def test_over_a_third_of_the_periods_without_an_acquisition_stops_the_run(landsift, ready_made):
    series = Series(range(10, 180, 30))
    landsift("train", *series.files, "--period", "month", *LABELS, "-o", "m.model")

    def first(count):
        if not ready_made:
            return [*series.files[:count], *MODEL]
        landsift(
            "composite", *series.files[:count], "--period", "month", "--to", "2021-06", "-o", "c.tif", "--overwrite"
        )
        return ["c.tif", *MODEL]

    assert warned(landsift.classify(*first(4)), "no acquisition")
    refusal = landsift.refuses(3, *first(3))
    assert all(words in refusal for words in ("no acquisition in 3 of the 6 periods", "--to", "--allow gaps"))
    assert warned(landsift.classify(*first(3), "--allow", "gaps"), "3 of the 6")


def test_periods_that_were_empty_in_training_too_are_no_gap(landsift):
    series = Series([10, 170])
    landsift("train", *series.files, "--period", "month", *LABELS, "-o", "m.model")
    assert (landsift.map(*series.files, *MODEL) == landsift.map(*series.files, "--period", "month", *LABELS)).all()


@pytest.mark.parametrize("trained_on_file", [False, True])
@pytest.mark.parametrize("mapped_from_file", [False, True])
def test_an_index_of_another_formula_is_refused(landsift, trained_on_file, mapped_from_file):
    files = Series([10, 40]).files

    def scene(formula, is_file):
        words = [*files, "--period", "month", "--index", "ndvi", "--index", f"v=max({formula}, 0.1)"]
        if is_file:
            landsift("composite", *words, "-o", "c.tif", "--overwrite")
        return ["c.tif"] if is_file else words

    landsift("train", *scene("nir/red", trained_on_file), *LABELS, "-o", "m.model")
    landsift.classify(*scene("nir / red", mapped_from_file), *MODEL)
    status = 3 if trained_on_file or mapped_from_file else 2
    assert "swir16/red" in landsift.refuses(status, *scene("swir16/red", mapped_from_file), *MODEL)

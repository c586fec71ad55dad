import runpy

import numpy as np
import pytest
from osgeo import ogr
from scipy import ndimage
from support import PIXEL, ROOT, X0, Y0, read, warned, write

SIZE = 21
PLANTED = [(30, 30, 0), (64, 33, 40), (100, 64, 90), (32, 96, 200), (96, 110, 310)]


def shape(degrees=0, scale=1):
    """Where a lopsided object is, from 0 to 1."""
    flag = np.zeros((SIZE, SIZE))
    flag[3:18, 8:12] = flag[3:8, 12:16] = flag[14:17, 5:8] = 1
    return ndimage.rotate(ndimage.zoom(flag, scale, order=1), degrees, reshape=False, order=1)


@pytest.fixture
def image(landsift):
    random = np.random.default_rng(0)
    values = 80 + 40 * ndimage.gaussian_filter(random.normal(size=(130, 140)), 2) + random.normal(0, 3, (130, 140))
    for col, row, angle in PLANTED:
        values[row - 10 : row + 11, col - 10 : col + 11] += 120 * shape(angle)
    write("image.tif", values.astype(np.uint8))
    write("template.tif", (80 + 120 * shape()).astype(np.uint8))
    return values


def hits(landsift, *words):
    summary = landsift("match", *words, "-o", "hits.gpkg", "--overwrite")
    return sorted((hit["col"], hit["row"], hit["angle"]) for hit in summary["hits"])


@pytest.mark.parametrize("tile", [16, 32, 999])
def test_each_planted_object_is_found_once(landsift, image, tile):
    assert hits(landsift, "image.tif", "--template", "template.tif", "--min-score", 0.95, "--tile", tile) == sorted(
        PLANTED
    )


def test_hits_are_points_at_the_templates_centre_and_agree_with_the_maps(landsift, image):
    maps = ["--score-map", "score.tif", "--angle-map", "angle.tif", "--preview", "hits.png"]
    for size, centre in ((21, 30.5), (20, 30)):
        summary = landsift("match", "image.tif", "--template-at", 30, 30, size, "-o", "hits.gpkg", *maps, "--overwrite")
        assert summary["hits"][0] == {"col": 30, "row": 30, "angle": 0, "scale": 1, "score": 1}
        file = ogr.Open("hits.gpkg")
        first = file.GetLayer().GetNextFeature()
        assert first.GetGeometryRef().GetPoint_2D() == (X0 + centre * PIXEL, Y0 - centre * PIXEL)
        assert file.GetLayer().GetSpatialRef().GetAuthorityCode(None) == "32633"
        scores, angles = read("score.tif"), read("angle.tif")
        assert np.isfinite(scores).sum() == (131 - size) * (141 - size)
        for hit in summary["hits"]:
            assert (scores[hit["row"], hit["col"]], angles[hit["row"], hit["col"]]) == (
                np.float32(hit["score"]),
                hit["angle"],
            )
    assert read("hits.png").shape[0] == 3


@pytest.mark.parametrize("dtype", [np.uint16, np.float32])
def test_zncc_ignores_brightness_and_contrast(landsift, image, dtype):
    write("bright.tif", (30000 + 3 * image).astype(dtype))
    assert hits(landsift, "bright.tif", "--template", "template.tif", "--measure", "zncc", "--top", 5) == sorted(
        PLANTED
    )


def test_the_templates_own_mask_hides_its_background(landsift, image):
    near = ndimage.binary_dilation(shape() > 0, iterations=2)
    write(
        "cut.tif",
        np.stack([np.where(near, 80 + 120 * shape(), 255), near * 255]).astype(np.uint8),
        options=["ALPHA=YES"],
    )
    assert hits(landsift, "image.tif", "--template", "cut.tif", "--min-score", 0.93) == sorted(PLANTED)


def test_scales_find_a_larger_object(landsift, image):
    values = np.full((80, 80), 80.0)
    values[25:56, 25:56] += 120 * shape(70, 31 / 21)
    write("large.tif", values.astype(np.uint8))
    best = landsift("match", "large.tif", "--template", "template.tif", "--scales", "1,1.48", "-o", "hits.csv")["hits"][
        0
    ]
    assert (best["col"], best["row"], best["angle"], best["scale"]) == (40, 40, 70, 1.48)


def test_a_position_that_touches_nodata_gives_no_hit(landsift, image):
    image[35, 35] = 0
    write("holed.tif", image.astype(np.uint8), nodata=0)
    assert hits(landsift, "holed.tif", "--template", "template.tif", "--min-score", 0.95) == sorted(PLANTED[1:])


def test_the_sample_pictures_boats_are_found(landsift):
    boats = runpy.run_path(str(ROOT / "sample_scenes/simulate_harbour.py"))["BOATS"]
    assert hits(
        landsift, ROOT / "sample_scenes/harbour.png", "--template-at", 60, 50, 31, "--min-score", 0.95
    ) == sorted(boats)


def test_more_hits_than_are_kept_get_a_warning(landsift, image):
    words = ["--min-score", 0, "--min-separation", 1, "-o", "hits.geojson"]
    assert warned(landsift("match", "image.tif", "--template", "template.tif", *words), "--top")


@pytest.mark.parametrize(
    ("template", "cause"),
    [
        (np.eye(135), "larger"),
        (np.eye(300), "256"),
        (np.ones((9, 9)), "flat"),
        (np.eye(9, 7), "square"),
        (np.stack([np.eye(9)] * 2), "2 bands"),
    ],
)
def test_an_unusable_template_is_named(landsift, image, template, cause):
    write("bad.tif", template.astype(np.uint8))
    assert cause in landsift.fails(3, "match", "image.tif", "--template", "bad.tif", "-o", "hits.gpkg")

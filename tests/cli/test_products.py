"""Products as they are downloaded."""

import random
from pathlib import Path

import numpy as np
import pytest
from osgeo import gdal
from products import CLASSES, CLEAR, CLOUD, CLOUD_SHARE, FILL, REFLECTANCE, SHADOW, hls, landsat, packed, safe
from scipy import ndimage
from support import X0, Y0, make_scene, needs_driver, noted, other_warnings, read, warned, write

LABELS = ["--labels", "labels.tif"]


@pytest.fixture(autouse=True)
def _labels(landsift):
    write("labels.tif", CLASSES)


def file_in(folder, pattern):
    return next(Path(folder).rglob(pattern))


def only(name, pattern):
    return lambda: file_in(name(), pattern)


@pytest.mark.parametrize(
    ("make", "product", "bands"),
    [
        (landsat, "Landsat 8 Level-2", 7),
        (lambda: packed(landsat(), "tar"), "Landsat 8 Level-2", 7),
        (lambda: packed(landsat(7, metadata=["txt"]), "gztar"), "Landsat 7 Level-2", 6),
        (lambda: landsat(5, metadata=[]), "Landsat 5 Level-2", 6),
        (only(lambda: landsat(scale=2e-5), "*MTL.txt"), "Landsat 8 Level-2", 7),
        (only(lambda: landsat(scale=2e-5), "*MTL.json"), "Landsat 8 Level-2", 7),
        (only(lambda: landsat(9, scale=2e-5), "*MTL.xml"), "Landsat 9 Level-2", 7),
        (lambda: landsat(level=1), "Landsat 8 Level-1", 7),
        (safe, "Sentinel-2 Level-2A", 12),
        (lambda: packed(safe("02.14"), "zip"), "Sentinel-2 Level-2A", 12),
        (only(safe, "MTD*"), "Sentinel-2 Level-2A", 12),
        (lambda: hls("L30"), "HLS L30", 7),
        (lambda: packed(hls("S30"), "zip"), "HLS S30", 13),
    ],
)
def test_a_product_has_its_units_its_date_and_no_clouds(landsift, make, product, bands):
    scene = make()
    summary = landsift.classify(scene, *LABELS)
    assert ((read("map.tif") > 0) == CLEAR).all()
    assert other_warnings(summary) == []
    for about in (summary, landsift("info", scene)["files"][0], landsift("train", scene, *LABELS, "-o", "m.model")):
        assert (about["product"], about["date"], len(about["bands"])) == (product, "2019-06-11", bands)
        assert about["cloud_share"] == pytest.approx(CLOUD_SHARE)
    red = next(band for band in summary["bands"] if band["common_name"] == "red")
    physical = read(red["file"]) * red["scale"] + red["offset"]
    assert physical[CLEAR] == pytest.approx(REFLECTANCE["red"][CLEAR], abs=2e-5)


def test_clouds_can_be_kept_but_the_edge_of_the_swath_is_no_land(landsift):
    assert ((landsift.map(safe(), *LABELS, "--clouds", "keep") > 0) == ~FILL).all()
    assert ((landsift.map(safe(level="1C"), *LABELS) > 0) == CLEAR).all()


@pytest.mark.parametrize(("make", "layer"), [(landsat, "QA_PIXEL"), (lambda: safe(level="1C"), "MSK_CLASSI")])
def test_a_product_without_its_quality_layer_needs_clouds_keep(landsift, make, layer):
    folder = make()
    file_in(folder, f"*{layer}*").unlink()
    assert f"no {layer} layer" in landsift.refuses(3, folder, *LABELS)
    assert f"no {layer} layer" in landsift.refuses(3, *sorted(Path(folder).rglob("*_B*[23].[Tj]*")), *LABELS)
    assert f"no {layer} layer" in landsift("info", folder)["readings"][0]
    assert ((landsift.map(folder, *LABELS, "--clouds", "keep") > 0) == ~FILL).all()


def test_clouds_combine_with_a_mask_and_a_buffer(landsift):
    left = np.indices(CLASSES.shape)[1] < 10
    summary = landsift.classify(landsat(), *LABELS, "--mask", write("left.tif", np.uint8(left)), "--mask-buffer", 2)
    assert ((read("map.tif") > 0) == left & ~ndimage.maximum_filter(~CLEAR, 5)).all()
    assert summary["cloud_share"] == pytest.approx(12 / 30)


def test_the_cloud_share_is_the_same_at_any_tile_size_and_halo(landsift):
    summary = landsift.classify(landsat(), *LABELS, "--tile", 7, "--majority", 5, "--context", 3)
    assert summary["cloud_share"] == pytest.approx(CLOUD_SHARE)


def test_a_quality_layer_that_the_user_names_is_used_as_they_say(landsift):
    folder = safe()
    layer = file_in(folder, "*SCL*")
    assert ((landsift.map(folder, *LABELS, "--mask", layer, "--mask-values", 3) > 0) == ~FILL & ~SHADOW).all()
    assert [entry["id"] for entry in landsift.classify(folder, "--labels", layer, "--label-nodata", 0)["classes"]] == [
        3,
        4,
        9,
    ]
    archive = packed(landsat(), "tar")
    assert ((landsift.map(archive, *LABELS, "--mask-band", "qa_pixel", "--mask-bits", 3) > 0) == ~FILL & ~CLOUD).all()


def test_a_map_that_is_named_after_a_product_is_none(landsift):
    assert landsift("info", write(landsat() + ".tif", CLASSES))["files"][0]["product"] is None


def test_band_files_given_one_by_one_are_their_product(landsift):
    summary = landsift.classify(*sorted(Path(safe()).rglob("*_B0[234]_10m.jp2")), *LABELS)
    assert [(band["common_name"], band["offset"]) for band in summary["bands"]][2] == ("red", -0.1)
    assert summary["pixels"] == CLEAR.sum()
    for pattern in ("*_B*.TIF", "*.TIF"):
        summary = landsift.classify(*sorted(Path(landsat()).glob(pattern)), *LABELS)
        assert (len(summary["bands"]), summary["pixels"], other_warnings(summary)) == (8, CLEAR.sum(), [])


@pytest.mark.parametrize(("baseline", "offset"), [("05.09", -0.1), ("02.14", 0)])
def test_the_baseline_of_sentinel_2_may_come_from_its_name(landsift, baseline, offset):
    folder = safe(baseline)
    file_in(folder, "MTD*").unlink()
    summary = landsift.classify(folder, *LABELS)
    assert (other_warnings(summary), summary["bands"][0]["scale"], summary["bands"][0]["offset"]) == ([], 1e-4, offset)
    assert warned(landsift.classify(folder, *LABELS, "--band-offset", -0.3), "negative")
    assert "--band-scale" in landsift.refuses(2, folder, *LABELS, "--band-scale", 0)


def test_an_offset_that_nothing_tells_is_asked_for_where_it_matters(landsift):
    for baseline, name in (("05.09", "bright"), ("02.14", "dark")):
        file_in(safe(baseline), "IMG_DATA").rename(name)
    assert noted(landsift.classify("dark/R10m", *LABELS, "--index", "ndvi"), "no offset", "dark pixels")
    assert noted(landsift.classify("bright/R10m", *LABELS), "offset", "unknown")
    assert "--band-offset -0.1" in landsift.refuses(3, "bright/R10m", *LABELS, "--index", "ndvi")
    assert landsift.classify("bright/R10m", *LABELS, "--index", "ndvi", "--band-offset", -0.1)["readings"] == []


def test_values_of_an_unknown_offset_are_not_written(landsift):
    file_in(safe("05.09"), "IMG_DATA").rename("bright")
    calls = [
        ["composite", "bright/R10m", "--clouds", "keep", "-o", "cube.tif"],
        ["extract", "bright/R10m", *LABELS, "-o", "samples.csv"],
    ]
    for words in calls:
        assert "--band-offset -0.1" in landsift.fails(3, *words)
        assert not Path(words[-1]).exists()
        landsift(*words, "--band-offset", -0.1)
    blue = read(next(Path("bright/R10m").glob("*B02*")))
    assert np.allclose(read("cube.tif")[0][blue > 0], (blue[blue > 0] - 1000.0) / 10_000, atol=1e-6)


def test_bands_that_the_user_has_converted_keep_their_values(landsift):
    folder = landsat()
    write(file_in(folder, "*B4.TIF"), REFLECTANCE["red"].astype(np.float32))
    assert [band["scale"] for band in landsift.classify(folder, *LABELS, "--bands", "3,4")["bands"]] == [2.75e-5, 1]


@pytest.mark.parametrize(
    ("choice", "names"),
    [
        ("1-3,7", "B1 B2 B3 B7"),
        ("B5-B7", "B5 B6 B7"),
        ("NIR,red,swir1", "B5 B4 B6"),
        ("blue-red,lwir11", "B2 B3 B4 B10"),
    ],
)
def test_bands_are_chosen_by_range_and_by_common_name(landsift, choice, names):
    assert [band["name"] for band in landsift.classify(landsat(), *LABELS, "--bands", choice)["bands"]] == names.split()


@pytest.mark.parametrize("choice", ["1-9", "3-1", "B2-B9", "rededge1", "1-3,blue"])
def test_a_wrong_choice_of_bands_is_refused(landsift, choice):
    assert "band" in landsift.refuses(2, landsat(), *LABELS, "--bands", choice)


def test_the_metadata_file_picks_its_product_from_a_folder_of_several(landsift):
    for number in (7, 8):
        for file in Path(landsat(number)).iterdir():
            file.rename(file.name)
    summary = landsift.classify(file_in(".", "LE07*MTL.txt"), *LABELS)
    assert (summary["product"], summary["pixels"]) == ("Landsat 7 Level-2", CLEAR.sum())


@pytest.mark.parametrize(("make", "pattern"), [(landsat, "*_B5.TIF"), (safe, "*_B11_20m.jp2")])
def test_a_lost_band_is_named(landsift, make, pattern):
    folder = make()
    landsift("train", folder, *LABELS, "-o", "m.model")
    lost = file_in(folder, pattern)
    lost.unlink()
    for words in (LABELS, ["--model", "m.model"], [*LABELS, "--bands", "nir08,swir16"]):
        assert lost.name in landsift.refuses(3, folder, *words)
    assert other_warnings(landsift.classify(folder, *LABELS, "--bands", "red,green")) == []


def test_a_folder_may_hold_a_few_bands_on_purpose_but_an_archive_may_not(landsift):
    folder = landsat()
    for file in Path(folder).glob("*_B[167].TIF"):
        file.unlink()
    assert noted(landsift.classify(folder, *LABELS), "lacks 3 bands", "SR_B6.TIF")
    assert "SR_B6.TIF" in landsift.refuses(3, packed(folder, "tar"), *LABELS)


def test_a_band_that_is_left_only_at_a_lower_resolution_is_named(landsift):
    folder = safe()
    file_in(folder, "*B04_10m.jp2").unlink()
    assert warned(landsift.classify(folder, *LABELS), "B04_10m.jp2", "coarser")


@pytest.mark.parametrize("ending", ["txt", "xml", "json", "safe"])
def test_damaged_metadata_is_named(landsift, ending):
    folder = safe() if ending == "safe" else landsat(metadata=[ending])
    file = file_in(folder, "*MT[LD]*")
    whole = file.read_text()
    wrong = whole.replace(">-1000<", ">x<").replace("2.75e-05", '"x"')
    for text in ("", whole[: len(whole) // 2], whole[:-40], wrong):
        file.write_text(text)
        assert f"{file.name} is truncated or damaged" in landsift.refuses(3, folder, *LABELS)


@pytest.mark.parametrize("ending", ["txt", "xml", "json", "safe"])
def test_mutated_metadata_is_read_or_refused(landsift, ending):
    file = file_in(safe() if ending == "safe" else landsat(metadata=[ending]), "*MT[LD]*")
    whole, dice = file.read_bytes(), random.Random(0)
    for _ in range(12):
        at = dice.randrange(len(whole))
        file.write_bytes(
            whole[:at] + dice.choice([b"", b"0", b"-", b'"', b"\xff", b"=", b"<"]) + whole[at + dice.randrange(9) :]
        )
        assert landsift.run("info", file).returncode in (0, 3)


def test_embeddings_are_decoded_and_drawn_with_north_up(landsift):
    codes = np.random.default_rng(0).integers(-127, 128, (64, *CLASSES.shape)).astype(np.int8)
    codes[:, :10] = -128
    upwards, names = (X0, 10, 0, Y0 - 300, 0, 10), [f"A{axis:02}" for axis in range(64)]
    decoded = np.where(codes == -128, np.nan, np.sign(codes) * (codes / 127.5) ** 2).astype(np.float32)
    points = write("points.tif", CLASSES * (np.indices(CLASSES.shape).sum(0) % 7 == 0))
    call = ["--labels", points, "--scale", "none", "--distance"]
    expected = landsift.map(write("f.tif", decoded, transform=upwards), *call, "a.tif")
    summary = landsift.classify(
        write("e.tif", codes, transform=upwards, names=names), *call, "b.tif", "--preview", "p.png"
    )
    assert summary["product"] == "AlphaEarth embeddings"
    assert (read("map.tif") == expected).all()
    assert read("b.tif") == pytest.approx(read("a.tif"), nan_ok=True)
    picture = read("p.png")
    assert (picture[:, -30, 30] == 255).all()
    assert (picture[:, 30, 30] != 255).any()


def test_pictures_show_cloud_as_cloud(landsift):
    landsift.classify(landsat(), *LABELS, "--preview", "p.png", "--reference", "labels.tif", "--report", "r.html")
    picture = read("p.png")[:, 16:466:15, 16:616:15]
    assert ((picture.T == (0xD8, 0xDE, 0xE8)).all(-1).T == CLOUD | SHADOW).all()
    page = Path("r.html").read_text()
    assert "Cloud or shadow  (26.7% of the scene)" in page


def test_the_summary_has_one_short_line_for_the_scene(landsift):
    lines = landsift.run("classify", safe(), *LABELS, "-o", "map.tif").stdout.splitlines()
    assert len(lines[0]) <= 100
    assert lines[1] == "Product:  Sentinel-2 Level-2A, 2019-06-11; values × 0.0001 -0.1; 26.7% hidden as cloud"


@needs_driver("JP2OpenJPEG")
@pytest.mark.parametrize("words", [[], ["--threads", 8, "--tile", 40], ["--memory", 64], ["--window", 0, 0, 300, 290]])
def test_jpeg_2000_in_many_blocks_gives_the_map_of_its_values(landsift, words):
    values, classes = make_scene(2, 300, 300, np.uint16)
    values[0, 100:140, 60:200] = 0
    values[1] = values[1, ::2, ::2].repeat(2, 0).repeat(2, 1)
    call = ["--labels", write("l.tif", classes), "--max-samples", 200, "--majority", 3, *words]
    expected = landsift.map(write("stack.tif", values, nodata=0), *call)
    Path("in").mkdir()
    for name, band, step, block in (("B04", values[0], 1, 64), ("B8A", values[1], 2, 40)):
        plain = write("band.tif", band[::step, ::step], transform=(X0, 10 * step, 0, Y0, 0, -10 * step))
        options = ["REVERSIBLE=YES", "QUALITY=100", f"BLOCKXSIZE={block}", f"BLOCKYSIZE={block}"]
        gdal.Translate(f"in/{name}.jp2", plain, creationOptions=options)
    assert (landsift.map("in", *call) == expected).all()
    assert (landsift.map(packed("in", "zip"), *call) == expected).all()

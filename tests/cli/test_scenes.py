import shutil
from pathlib import Path

import numpy as np
import pytest
from osgeo import gdal
from support import (
    PLAIN,
    TRANSFORM,
    UTM,
    X0,
    Y0,
    about,
    box,
    make_scene,
    needs_driver,
    read,
    srs,
    warned,
    write,
    write_vector,
)

LABELS = ["--labels", "labels.tif"]
COARSE = (X0, 20, 0, Y0, 0, -20)


def band_files(summary):
    return [Path(band["file"]).name for band in summary["bands"]]


def test_band_files_of_mixed_grids_types_and_nodata_are_one_scene_on_the_finest_grid(landsift, scene):
    coarse = scene[0, ::2, ::2].astype(np.float32)
    coarse[14, 19] = -9
    signed = scene[1].astype(np.int16) - 10
    signed[0, 30] = -32768
    files = [write("a.tif", coarse, -9, COARSE), write("b.tif", signed, -32768), write("c.tif", scene[2, :, :38])]
    stacked = np.stack([coarse.repeat(2, 0).repeat(2, 1), signed, scene[2]]).astype(np.float32)
    stacked[:, 0, 30] = stacked[:, :, 38:] = np.nan
    expected = landsift.map(write("stack.tif", stacked), *LABELS)
    assert (landsift.map(*files, *LABELS) == expected).all()
    assert (landsift.map(*files, *LABELS, "--tile", 7) == expected).all()
    assert about("map.tif")["geoTransform"] == list(TRANSFORM)


def test_scenes_side_by_side_are_not_bands(landsift, scene):
    beside = write("beside.tif", scene, transform=(X0 + 400, 10, 0, Y0, 0, -10))
    assert "--period all" in landsift.refuses(3, "scene.tif", beside, *LABELS)


def test_bands_are_chosen_by_number_or_name(landsift, scene):
    named = write("named.tif", scene, names=["B02", "B8A", "red edge", "B11"])
    expected = landsift.map(write("two.tif", scene[[2, 0]]), *LABELS)
    assert (landsift.map(named, *LABELS, "--bands", "3,1") == expected).all()
    assert (landsift.map(named, *LABELS, "--bands", "Red Edge, b2") == expected).all()
    assert "no band B5; it has 4 bands: B02, B8A" in landsift.refuses(2, named, *LABELS, "--bands", "B5")


LANDSAT = "LC08_L1TP_038034_20150101_02_T1_"
LANDSAT7 = "LE07_L1TP_038034_20000101_02_T1_"
SAFE = "GRANULE/L2A/IMG_DATA/R{0}m/T33TUL_20190101_{1}_{0}m.tif"


@pytest.mark.parametrize(
    ("bands", "others"),
    [
        (["B02.tif", "B08.tif", "B8A.tif", "B11.tif"], ["SCL.tif", "TCI.tif"]),
        (
            [f"{LANDSAT}{name}.TIF" for name in ("B2", "B7", "B9", "B10")],
            [f"{LANDSAT}{name}.TIF" for name in ("B8", "QA_PIXEL")],
        ),
        ([f"{LANDSAT}{name}.TIF" for name in ("SR_B1", "SR_B2", "SR_B7", "ST_B10")], [f"{LANDSAT}ST_QA.TIF"]),
        ([f"{LANDSAT7}{name}.TIF" for name in ("B5", "B6_VCID_1", "B6_VCID_2", "B7")], [f"{LANDSAT7}B8.TIF"]),
        (["lsat_2000_10.tif", "lsat_2000_20.tif", "lsat_2000_61.tif", "lsat_2000_70.tif"], ["landclass96.tif"]),
        (["blue.tif", "green.tif", "red.tif", "nir.tif"], ["scl.tif"]),
        (
            [SAFE.format(10, "B02"), SAFE.format(10, "B08"), SAFE.format(20, "B8A"), SAFE.format(60, "B09")],
            [SAFE.format(20, "B02"), SAFE.format(20, "SCL"), "GRANULE/L2A/QI_DATA/MSK_DETFOO_B02.tif"],
        ),
    ],
)
def test_a_folder_stands_for_its_spectral_bands_in_order(landsift, scene, expected, bands, others):
    for name, values in zip(bands + others, [*scene, *scene], strict=False):
        write(Path("folder", name), values)
    summary = landsift.classify("folder", *LABELS, "--clouds", "keep")
    assert band_files(summary) == [Path(name).name for name in bands]
    assert (read("map.tif") == expected).all()


def test_a_folder_of_two_scenes_is_refused(landsift, scene):
    for name in ("may_B2", "may_B3", "june_B2", "june_B3"):
        write(f"folder/{name}.tif", scene[0])
    assert "several scenes" in landsift.refuses(3, "folder", *LABELS)


def test_a_vrt_is_a_scene(landsift, scene, expected):
    gdal.BuildVRT("stack.vrt", [write(f"{i}.tif", band) for i, band in enumerate(scene)], separate=True).FlushCache()
    assert (landsift.map("stack.vrt", *LABELS) == expected).all()


@pytest.mark.parametrize("way", ["nan", "infinity", "one band's collar", "alpha", "mask band", "undeclared"])
def test_invalid_pixels_are_nodata_in_every_output(landsift, scene, expected, way):
    hole = np.zeros(scene.shape[1:], bool)
    hole[3:9, 33:] = True
    values, more = scene.astype(np.float32) if way in ("nan", "infinity") else scene, []
    if way == "alpha":
        write("s.tif", [*values, np.uint8(255) * ~hole], options=["ALPHA=YES"])
        raster = gdal.Open("s.tif", gdal.GA_Update)
        raster.GetRasterBand(2).SetColorInterpretation(gdal.GCI_Undefined)
        raster.GetRasterBand(5).SetColorInterpretation(gdal.GCI_AlphaBand)
    elif way == "mask band":
        raster = gdal.Open(write("s.tif", values), gdal.GA_Update)
        raster.CreateMaskBand(gdal.GMF_PER_DATASET)
        raster.GetRasterBand(1).GetMaskBand().WriteArray(255 * ~hole)
    else:
        values[2, hole] = {"nan": np.nan, "infinity": -np.inf}.get(way, 0)
        write("s.tif", values, nodata=0 if way == "one band's collar" else None)
        more = ["--nodata", 0] if way == "undeclared" else []
    raster = None
    extras = ["--confidence", "c.tif", "--distance", "d.tif", "--probabilities", "p.tif"]
    assert (landsift.map("s.tif", *LABELS, *more, *extras) == expected * ~hole).all()
    for name in ("c.tif", "d.tif", "p.tif"):
        assert (np.isnan(read(name)) == hole).all()
        assert str(about(name)["bands"][0]["noDataValue"]).lower() == "nan"


def test_a_mask_on_another_grid_hides_zeros_or_its_codes(landsift, scene, expected):
    codes = np.full((15, 20), 4, np.uint8)
    codes[:5, 12:], codes[5:9, 12:] = 0, 9
    fine = codes.repeat(2, 0).repeat(2, 1)
    call = ["scene.tif", *LABELS, "--mask", write("mask.tif", codes, transform=COARSE)]
    assert (landsift.map(*call, "--mask-values", 0) == expected * (fine != 0)).all()
    assert (landsift.map(*call, "--mask-values", "3,8,9") == expected * (fine != 9)).all()


def test_polygons_mask_their_outside_or_their_inside(landsift, scene, expected):
    left = np.arange(40) < 25
    assert (
        landsift.map("scene.tif", *LABELS, "--mask", write_vector("in.gpkg", [(box(0, 0, 25, 30), 1)]))
        == expected * left
    ).all()
    clouds = write_vector("out.gpkg", [(box(25, 0, 15, 30), 1)])
    assert (landsift.map("scene.tif", *LABELS, "--mask", clouds, "--mask-values", 1) == expected * left).all()


def test_masked_pixels_are_no_samples(landsift, scene):
    mask = write("mask.tif", np.uint8(np.indices((30, 40))[0] >= 10))
    summary = landsift.classify("scene.tif", *LABELS, "--mask", mask)
    assert (summary["samples"], summary["left_out"]["on_nodata"]) == (400, 200)


def test_constant_and_identical_bands_do_no_harm(landsift, scene, expected):
    constant = np.full((1, 30, 40), 7, np.uint8)
    constant[:, :, 30:] = 200
    summary = landsift.classify(write("c.tif", np.concatenate([constant, scene])), *LABELS)
    assert warned(summary, "constant", "band 1")
    assert (read("map.tif") == expected).all()
    single = landsift.map(write("one.tif", scene[0]), *LABELS)
    assert (landsift.map(write("twice.tif", scene[[0, 0]]), *LABELS) == single).all()


@pytest.mark.parametrize(
    ("transform", "crs"),
    [
        (TRANSFORM, None),
        (None, None),
        (TRANSFORM, "+proj=laea +lat_0=51.3 +lon_0=12.7 +ellps=GRS80"),
        ((X0, 8, 6, Y0, 6, -8), UTM),
        ((X0, 10, 0, Y0, 0, 10), UTM),
        ((15, 1e-4, 0, 45, 0, -1e-4), "EPSG:4326"),
    ],
)
def test_georeferencing_is_carried_unchanged(landsift, scene, expected, transform, crs):
    labels = write("l.tif", read("labels.tif"), transform=transform, crs=crs)
    assert (landsift.map(write("s.tif", scene, transform=transform, crs=crs), "--labels", labels) == expected).all()
    for key in ("geoTransform", "coordinateSystem"):
        assert about("map.tif").get(key) == about("s.tif").get(key)


def test_control_points_are_carried_unchanged(landsift, scene, expected):
    points = [gdal.GCP(X0 + 10 * col, Y0 - 10 * row, 0, col, row) for col, row in ((0, 0), (40, 0), (0, 30), (40, 30))]
    gdal.Open(write("s.tif", scene, transform=None, crs=None), gdal.GA_Update).SetGCPs(points, srs(UTM))
    assert (landsift.map("s.tif", *LABELS) == expected).all()
    assert about("map.tif")["gcps"] == about("s.tif")["gcps"]


@pytest.mark.parametrize(
    ("dtype", "options"),
    [
        (np.uint16, ["NBITS=12"]),
        (np.float64, []),
        (np.int16, ["ENDIANNESS=BIG", "COMPRESS=LZW", "PREDICTOR=2"]),
        (np.uint8, ["BLOCKYSIZE=1", "INTERLEAVE=BAND"]),
        (np.uint8, ["TILED=YES", "BLOCKXSIZE=16", "BLOCKYSIZE=16", "SPARSE_OK=YES"]),
        (np.uint8, ["COMPRESS=JPEG"]),
    ],
)
def test_every_form_of_geotiff_gives_the_values_that_gdal_reads(landsift, scene, dtype, options):
    scene[:, 16:, 32:] = 0
    stored = write("stored.tif", scene.astype(dtype), options=options)
    expected = landsift.map(write("plain.tif", read(stored).astype(np.float32)), *LABELS, *PLAIN, "--nodata=none")
    assert (landsift.map(stored, *LABELS, *PLAIN, "--nodata=none") == expected).all()


def test_signed_bytes_are_signed(landsift):
    scene = write("s.tif", np.int8([-3, 100, 1, -128]))
    assert landsift.map(scene, "--labels", write("l.tif", [1, 2, 0, 0]), "-k", 1).tolist() == [[1, 2, 1, 1]]


def test_what_is_no_scene_is_refused_by_its_cause(landsift, scene):
    assert "complex pixels" in landsift.refuses(3, write("complex.tif", scene.astype(np.complex64)), *LABELS)
    assert "absent.tif: No such file" in landsift.refuses(3, "absent.tif", *LABELS)
    Path("notes.tif").write_text("not a picture")
    assert "not a raster" in landsift.refuses(3, "notes.tif", *LABELS)


@needs_driver("netCDF")
def test_a_container_of_rasters_is_refused(landsift, scene):
    gdal.Translate("container.nc", "scene.tif")
    assert "subdatasets only" in landsift.refuses(3, "container.nc", *LABELS)


@pytest.mark.parametrize("options", [[], ["COMPRESS=DEFLATE", "TILED=YES"]])
@pytest.mark.parametrize("share", [0.0001, 0.5, 0.98])
def test_a_truncated_scene_is_refused(landsift, scene, options, share):
    whole = Path(write("whole.tif", make_scene(height=600, width=600)[0], options=options)).read_bytes()
    Path("cut.tif").write_bytes(whole[: int(len(whole) * share)])
    assert "truncated" in landsift.refuses(3, "cut.tif", "--train-scene", "scene.tif", *LABELS)


def test_paths_may_have_accents_spaces_and_a_leading_dash(landsift, scene, expected):
    Path("labels.tif").rename("-labels.tif")
    landsift("classify", write("-Área 森 1.tif", scene), "--labels", "-labels.tif", "-o", "-Łąki 森.tif")
    assert (read("./-Łąki 森.tif") == expected).all()


@pytest.mark.parametrize("name", ["s.tar", "s.tar.gz", "s.zip"])
def test_an_archive_cut_off_anywhere_is_refused(landsift, scene, expected, name):
    for number, band in enumerate(scene, 1):
        write(f"in/B{number}.tif", band)
    made = shutil.make_archive("s", {"s.tar": "tar", "s.tar.gz": "gztar", "s.zip": "zip"}[name], "in")
    assert (landsift.map(name, *LABELS) == expected).all()
    whole = Path(made).read_bytes()
    used = len(whole.rstrip(b"\0"))
    for size in {*range(512, used, 512), used - 100}:
        Path(name).write_bytes(whole[:size])
        assert f"{name} is truncated" in landsift.refuses(3, name, *LABELS), size

import numpy as np
import pytest
from osgeo import gdal
from scipy import ndimage
from support import PIXEL, X0, Y0, about, make_scene, read, warned, write


def filtered(landsift, *words):
    landsift(*words, "-o", "out.tif", "--overwrite")
    return read("out.tif")


def noise(dtype=np.uint8, shape=(2, 37, 45)):
    return np.random.default_rng(0).integers(1, 120, shape).astype(dtype)


@pytest.mark.parametrize("dtype", [np.uint8, np.uint16, np.int16, np.float32, np.float64])
@pytest.mark.parametrize("size", [3, 7, 15])
def test_median_is_scipys_and_keeps_the_bands(landsift, dtype, size):
    values = noise(dtype)
    write("in.tif", values, names=["red", "nir"])
    result = filtered(landsift, "filter", "median", "in.tif", "--size", size, "--tile", 16)
    assert result.dtype == dtype
    assert (result == ndimage.median_filter(values, (1, size, size), mode="nearest")).all()
    assert [band["description"] for band in about("out.tif")["bands"]] == ["red", "nir"]
    assert about("out.tif")["geoTransform"] == about("in.tif")["geoTransform"]


def test_linear_filters_are_scipys(landsift):
    values = noise(shape=(37, 45))
    write("in.tif", values)
    image, edge = values.astype(float), {"mode": "nearest"}
    mean = ndimage.uniform_filter(image, 5, **edge)
    sobel = np.hypot(ndimage.sobel(image, 0, **edge), ndimage.sobel(image, 1, **edge))
    for words, expected in {
        ("mean", "--size", 5): mean,
        ("stddev", "--size", 5): np.sqrt(ndimage.uniform_filter(image**2, 5, **edge) - mean**2),
        ("sobel",): sobel,
        ("sobel", "--threshold", 100): sobel >= 100,
        ("log", "--sigma", 2): ndimage.gaussian_laplace(image, 2, **edge)
        - image * ndimage.gaussian_laplace(np.ones_like(image), 2),
    }.items():
        assert filtered(landsift, "filter", words[0], "in.tif", *words[1:], "--tile", 16) == pytest.approx(
            expected * 1.0, abs=1e-4
        )


@pytest.mark.parametrize("name", ["stddev", "sobel", "roberts", "prewitt", "kirsch", "log"])
def test_a_constant_image_has_no_frame_and_no_seam(landsift, name):
    values = np.full((40, 40), 1234.567, np.float32)
    values[5:9, 14:19] = np.nan
    result = filtered(landsift, "filter", name, write("in.tif", values), "--tile", 16)
    assert np.array_equal(result, values * 0, equal_nan=True)


@pytest.mark.parametrize("words", [("filter", "median"), ("filter", "mean"), ("zoom",)])
def test_each_band_has_its_own_nodata_which_neither_spreads_nor_leaks(landsift, words):
    values = np.full((2, 20, 20), 50, np.int16)
    values[0, 3:9, 4:6] = values[1, 10, 10] = -9999
    result = filtered(landsift, *words, write("in.tif", values, nodata=-9999))
    expected = values.repeat(2, 1).repeat(2, 2) if words == ("zoom",) else values
    assert (np.nan_to_num(result, nan=-9999) == expected).all()


def test_alpha_becomes_a_mask_and_colours_stay_colours(landsift):
    values = noise(shape=(4, 300, 20))
    values[3] = 255
    values[3, 250:270, :7] = 0
    write("in.tif", values, options=["PHOTOMETRIC=RGB", "ALPHA=YES"])
    for extra in ([], ["--format", "COG"]):
        filtered(landsift, "filter", "median", "in.tif", *extra)
        result = gdal.Open("out.tif")
        assert (result.GetRasterBand(1).GetMaskBand().ReadAsArray() == values[3]).all()
        assert [band["colorInterpretation"] for band in about("out.tif")["bands"]] == ["Red", "Green", "Blue"]


def test_nodata_that_names_a_whole_pixel_spares_the_other_zeros(landsift):
    values = np.zeros((3, 9, 9), np.uint8)
    values[0, :, :5] = 7
    gdal.Translate("in.tif", write("plain.tif", values, nodata=0), metadataOptions=["NODATA_VALUES=0 0 0"])
    filtered(landsift, "filter", "median", "in.tif")
    result = gdal.Open("out.tif")
    assert ((result.GetRasterBand(2).GetMaskBand().ReadAsArray() > 0) == (values[0] > 0)).all()


def test_units_and_signed_bytes_are_kept(landsift):
    write("plain.tif", noise(np.int8) - 126)
    gdal.Translate("in.tif", "plain.tif", options="-a_scale 0.5 -a_offset 7")
    filtered(landsift, "filter", "median", "in.tif", "--bands", 2)
    band = about("out.tif")["bands"][0]
    assert (band["scale"], band["offset"]) == (0.5, 7)
    landsift("filter", "mean", "out.tif", "-o", "mean.tif")
    assert read("mean.tif").max() < 0


def test_bands_of_several_types_become_floats(landsift):
    write("a.tif", np.full((9, 9), 200, np.uint8))
    write("b.tif", np.full((9, 9), -300, np.int16))
    gdal.BuildVRT("in.vrt", ["a.tif", "b.tif"], separate=True).FlushCache()
    assert filtered(landsift, "filter", "median", "in.vrt")[:, 0, 0].tolist() == [200, -300]


@pytest.mark.parametrize("factor", [2, 3.3])
def test_zoom_is_gdals_cubic_away_from_the_border(landsift, factor):
    write("in.tif", noise(np.float32))
    result = filtered(landsift, "zoom", "in.tif", "--factor", factor, "--tile", 16)
    gdal.Translate("gdal.tif", "in.tif", width=round(45 * factor), height=round(37 * factor), resampleAlg="cubic")
    assert result[:, 8:-8, 8:-8] == pytest.approx(read("gdal.tif")[:, 8:-8, 8:-8], abs=1e-3)
    assert about("out.tif")["geoTransform"] == pytest.approx(about("gdal.tif")["geoTransform"])


def test_zoom_on_nodes_keeps_each_pixels_value_and_place(landsift):
    values = noise()
    result = filtered(landsift, "zoom", write("in.tif", values), "--factor", 4, "--align", "nodes")
    assert (result[:, ::4, ::4] == values).all()
    assert gdal.ApplyGeoTransform(about("out.tif")["geoTransform"], 4.5, 8.5) == [X0 + 1.5 * PIXEL, Y0 - 2.5 * PIXEL]


def test_majority_keeps_the_legend_and_equals_classifys(landsift, scene, tmp_path):
    (tmp_path / "legend.csv").write_text("id,name,color\n1,Water,#0000ff\n2,Crop,#ffff00\n3,Town,#ff0000\n")
    training = ["scene.tif", "--labels", "labels.tif", "--legend", "legend.csv", "-k", 1, "--bands", 1]
    rough = landsift.map(*training)
    result = filtered(landsift, "filter", "majority", "map.tif", "--size", 5)
    assert (result != rough).any()
    assert (tmp_path / "out.qml").read_text() == (tmp_path / "map.qml").read_text()
    assert (result == landsift.map(*training, "--majority", 5, "--tile", 16)).all()
    assert warned(landsift("filter", "median", "map.tif", "-o", "median.tif"), "majority")


@pytest.mark.parametrize(("connectivity", "left"), [(4, 0), (8, 3)])
def test_sieve_merges_small_patches_but_not_nodata(landsift, tmp_path, connectivity, left):
    classes = np.ones((12, 12), np.uint8)
    classes[[2, 3, 4], [2, 3, 4]] = 2
    classes[9, 9] = 0
    write("in.tif", classes, nodata=0)
    result = filtered(landsift, "filter", "sieve", "in.tif", "--min-pixels", 3, "--connectivity", connectivity)
    assert ((result == 2).sum(), (result == 0).sum()) == (left, 1)
    assert {path.name for path in tmp_path.iterdir()} == {"in.tif", "out.tif", "out.tif.aux.xml", "out.qml"}


@pytest.mark.parametrize(
    ("status", "words", "cause"),
    [
        (2, "filter median in.tif --size 4", "odd number"),
        (2, "filter median in.tif --size 103", "101"),
        (2, "filter sobel in.tif --size 5", "not for filter sobel"),
        (2, "filter blur in.tif", "median"),
        (2, "filter sieve in.tif", "--min-pixels"),
        (3, "filter majority in.tif", "continuous"),
        (3, "filter majority bytes.tif", "continuous"),
        (2, "zoom in.tif --factor 17", "16"),
        (2, "zoom in.tif --factor 1.5 --align nodes", "whole"),
    ],
)
def test_a_wrong_call_names_its_cause(landsift, status, words, cause):
    write("in.tif", noise(np.float32)[0] / 7)
    write("bytes.tif", noise()[0])
    assert cause in landsift.fails(status, *words.split(), "-o", "out.tif")


def test_denoise_and_context_equal_filtering_first_and_are_kept_in_the_model(landsift):
    values, classes = make_scene(spread=40, height=140, width=150)
    values[:, 60:70, 120:135] = 0
    write("scene.tif", values, nodata=0)
    write("labels.tif", classes * (np.add.outer(np.arange(140), np.arange(150)) % 23 == 0))
    landsift("filter", "median", "scene.tif", "-o", "median.tif")
    files = ["median.tif"]
    for size in (3, 7):
        for name in ("mean", "stddev"):
            files.append(f"{name}{size}.tif")
            landsift("filter", name, "median.tif", "--size", size, "-o", files[-1])
    expected = landsift.map(*files, "--labels", "labels.tif", "--scale", "lda")
    recipe = ["--labels", "labels.tif", "--denoise", 3, "--context", "7,3", "--scale", "lda"]
    assert (landsift.map("scene.tif", *recipe, "--tile", 16) == expected).all()
    landsift("train", "scene.tif", *recipe, "-o", "m.model")
    assert (
        landsift.map("scene.tif", "--model", "m.model", "--window", 30, 20, 100, 45) == expected[20:65, 30:130]
    ).all()
    gdal.Translate(
        "shifted.tif", write("raw.tif", (values + 1000.0) * 2, nodata=2000), options="-a_scale 0.5 -a_offset -1000"
    )
    assert (landsift.map("shifted.tif", "--model", "m.model") == expected).mean() > 0.999

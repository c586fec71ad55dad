"""--index, --extra and --dem."""

import numpy as np
import products
import pytest
from osgeo import gdal
from series import Series, assert_close, band_names, composite
from support import TRAINED, X0, Y0, read, write

OUT = ["-o", "cube.tif", "--overwrite"]


def test_the_known_indices_are_of_physical_values(landsift):
    blue, green, red, nir, swir16, swir22 = (products.REFLECTANCE[name] for name in products.SHARED.split(","))
    expected = {
        "ndvi": (nir - red) / (nir + red),
        "evi": 2.5 * (nir - red) / (nir + 6 * red - 7.5 * blue + 1),
        "savi": 1.5 * (nir - red) / (nir + red + 0.5),
        "ndwi": (green - nir) / (green + nir),
        "mndwi": (green - swir16) / (green + swir16),
        "ndmi": (nir - swir16) / (nir + swir16),
        "nbr": (nir - swir22) / (nir + swir22),
        "ndbi": (swir16 - nir) / (swir16 + nir),
    }
    landsift("composite", products.landsat(), "--bands", "red", *(f"--index={name}" for name in expected), *OUT)
    assert band_names("cube.tif") == [f"{name} median" for name in ["red", *expected]]
    assert_close(read("cube.tif"), np.where(products.CLEAR, [red, *expected.values()], np.nan))


def random_formula(random, depth):
    """In Python's spelling, with as few brackets as chance gives."""
    if depth == 0:
        return random.choice(["b1", "b2", "b3", "2", "0.5", "1e-1"])
    forms = ["{}+{}", "{} - {}", "{}*{}", "{}/{}", "({})*({})", "(-{})", "min({}, {})", "max({},{})", "abs({})"]
    forms += ["sqrt({})", "log({})", "exp(-abs({}))", "({})**2", "(-b1**2)", "b2**b1**0.5"]
    return random.choice(forms).format(random_formula(random, depth - 1), random_formula(random, depth - 1))


def test_formulas_are_computed_as_numpy_does(landsift):
    random = np.random.default_rng(0)
    values = random.uniform(0.1, 3, (3, 5, 7)).astype(np.float32)
    formulas = [f"b3*0+{random_formula(random, 3)}" for _ in range(60)] + ["b2", "-b1-2*b2"]
    options = [f"--index=f{i}={formula.replace('**', '^') if i % 2 else formula}" for i, formula in enumerate(formulas)]
    landsift("composite", write("a.tif", values), *options, "--band-scale", 1, *OUT)
    names = {"min": np.minimum, "max": np.maximum, "sqrt": np.sqrt, "log": np.log, "exp": np.exp}
    names |= dict(zip(("b1", "b2", "b3"), values.astype(float), strict=True))
    for formula, actual in zip(formulas, read("cube.tif")[3:], strict=True):
        with np.errstate(all="ignore"):
            expected = eval(formula, names)
        assert_close(actual, np.where(np.isfinite(expected), expected, np.nan))


def test_an_index_is_taken_of_each_acquisition_and_only_its_own_gaps_are_filled(landsift):
    series = Series(range(0, 120, 9))
    landsift("composite", *series.files, "--period", "month", "--index", "root=sqrt(nir-red)", *OUT)
    with np.errstate(invalid="ignore"):
        root = np.sqrt(series.values[:, 1:2] - series.values[:, :1])
    assert np.isnan(root).sum() > np.isnan(series.values[:, 0]).sum()
    assert_close(read("cube.tif"), composite(np.concatenate([series.values, root], 1), series.months))


@pytest.mark.parametrize(
    ("index", "cause"),
    [
        ("ndxi", "one of evi"),
        ("x=(b1-b2", "no formula"),
        ("x=b1 b2", "no formula"),
        ("x=b1*2,5", "decimals take a point"),
        ("x=sin(b1)", "no formula"),
        ("x=", "no formula"),
        ("x=b1>b2", "no formula"),
        ("x=3", "uses no band"),
        ("x=b9", "needs b9"),
        ("ndvi", "needs nir"),
    ],
)
def test_a_wrong_index_is_named(landsift, scene, index, cause):
    assert cause in landsift.refuses(2, *TRAINED, "--index", index)


def test_features_without_a_period_are_those_of_a_stack_and_the_model_keeps_them(landsift, scene):
    coarse = np.random.default_rng(0).random((2, 15, 20), np.float32)
    for name, values in zip(("rain.tif", "soil.tif"), coarse, strict=True):
        write(name, values, transform=(X0, 20, 0, Y0, 0, -20))
    with np.errstate(all="ignore"):
        ratio = np.float32(scene[0] / (scene[1] - 1.0 * scene[1, 0, 0]))
    write("stack.tif", np.concatenate([scene, [ratio], products.doubled(coarse)]))
    expected = landsift.map("stack.tif", "--labels", "labels.tif")
    assert 0 < (expected == 0).sum() < 200
    features = ["--index", f"r=b1/(b2-{scene[1, 0, 0]})", "--extra", "rain.tif", "--extra", "soil.tif"]
    np.testing.assert_array_equal(landsift.map(*TRAINED, *features), expected)
    landsift("train", *TRAINED, *features, "-o", "m.model")
    for again in ([], features, ["--extra", "soil.tif", "--extra", "rain.tif"]):
        np.testing.assert_array_equal(landsift.map("scene.tif", "--model", "m.model", *again), expected)
    assert "--extra" in landsift.refuses(2, "scene.tif", "--model", "m.model", "--extra", "rain.tif")
    assert "without --dem" in landsift.refuses(2, "scene.tif", "--model", "m.model", "--dem", "rain.tif")


def test_an_extra_never_changes_the_grid(landsift, scene):
    write("fine.tif", np.arange(100 * 100, dtype=np.int32).reshape(100, 100), transform=(X0 - 40, 4, 0, Y0, 0, -4))
    landsift("composite", "scene.tif", "--extra", "fine.tif", *OUT)
    rows, cols = (np.indices((30, 40)) * 10 + 5) // 4
    assert_close(read("cube.tif"), np.concatenate([scene, [np.where(cols < 90, rows * 100 + cols + 10, np.nan)]]))


def test_slope_is_gdaldems_on_the_dems_own_grid(landsift, scene):
    heights = np.random.default_rng(0).integers(0, 40, (17, 22)).astype(np.int16)
    write("dem.tif", heights, transform=(X0 - 20, 20, 0, Y0 + 20, 0, -20))
    slope = gdal.DEMProcessing("", "dem.tif", "slope", format="MEM").ReadAsArray()
    landsift("composite", "scene.tif", "--dem", "dem.tif", "--tile", 16, *OUT)
    assert band_names("cube.tif")[4:] == ["elevation", "slope"]
    np.testing.assert_allclose(
        read("cube.tif")[4:], products.doubled(np.array([heights, slope])[:, 1:-1, 1:-1]), atol=1e-4
    )


def test_a_dem_in_degrees_has_the_true_slope_up_to_its_edges_and_holes(landsift):
    rows, cols = np.indices((30, 40))
    place = (10, 1e-4, 0, 60, 0, -1e-4)
    plane = np.float32(cols * 5.58 * 0.3 + rows * 11.141 * 0.4)  # a pixel is 5.58 by 11.141 m at 60° north
    plane[10, 10] = -9999
    write("dem.tif", plane, nodata=-9999, transform=place, crs="EPSG:4326")
    landsift("composite", write("a.tif", cols, transform=place, crs="EPSG:4326"), "--dem", "dem.tif", *OUT)
    np.testing.assert_allclose(read("cube.tif")[2], np.where(plane < 0, np.nan, np.degrees(np.arctan(0.5))), atol=0.02)

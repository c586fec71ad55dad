"""`predict_image` on NumPy, Dask and xarray, against the maps of the command line."""

import subprocess
import sys
import warnings

import dask.array as da
import landsift as package
import numpy as np
import products
import pytest
import rasterio
import rioxarray
import xarray as xr
from distributed import Client, LocalCluster
from series import Series
from support import TRANSFORM, about, make_scene, read, write

pytest.importorskip("landsift._core")

BANDS = ["blue", "green", "red", "nir"]


@pytest.fixture
def cube(landsift):
    """Writes scene.tif, in which 0 is nodata, and labels.tif."""
    values, classes = make_scene(height=90, width=110)
    values[2, 10:20, 30:50] = 0
    write("scene.tif", values, nodata=0, names=BANDS)
    write("labels.tif", classes * (np.arange(110) < 40), nodata=0)
    return values


def trained(landsift, *words, majority=()):
    """A model of the command line, and its map."""
    landsift("train", "scene.tif", "--labels", "labels.tif", *words, "-o", "m.model")
    return package.load("m.model"), landsift.map("scene.tif", "--model", "m.model", *majority)


def test_nodata_may_be_nan_a_mask_or_a_value(landsift, cube):
    model, expected = trained(landsift)
    assert (expected[10:20, 30:50] == model.nodata_).all()
    with rasterio.open("scene.tif") as file:
        masked = file.read(masked=True)
    for image, options in [
        (np.where(cube == 0, np.nan, cube), {}),
        (np.where(cube == 0, np.finfo("f4").min, cube), {}),
        (masked, {}),
        (da.from_array(masked, (1, 40, 50), asarray=False), {}),
        (cube, {"nodata": 0}),
        (np.moveaxis(np.moveaxis(cube, 0, -1).copy(), -1, 0), {"nodata": 0}),
    ]:
        result = np.asarray(model.predict_image(image, **options))
        assert result.dtype == expected.dtype
        assert (result == expected).all()


def test_nodata_is_no_class_and_no_estimate():
    image = np.array([[[0, np.nan, 1]]])
    classifier = package.Classifier().fit([[0], [1]], [0, 1])
    assert classifier.predict_image(image).tolist() == [[0, classifier.nodata_, 1]] == [[0, 255, 1]]
    estimates = package.Regressor().fit([[0], [1]], [2.5, 4]).predict_image(xr.DataArray(image).chunk(1))
    np.testing.assert_equal(estimates.values, [[2.5, np.nan, 4]])


@pytest.mark.parametrize("chunks", [(1, 32, 47), (4, 5, 110), -1])
@pytest.mark.filterwarnings("ignore::landsift.LandsiftWarning")
def test_chunks_do_not_show_in_a_map_with_filters(landsift, cube, chunks):
    model, expected = trained(landsift, "--context", "3,9", "--denoise", 3, majority=["--majority", 5])
    lazy = model.predict_image(da.from_array(cube, chunks), nodata=0, majority=5)
    assert (lazy.shape, lazy.dtype) == (expected.shape, expected.dtype)
    assert (lazy.compute() == expected).all()
    assert (model.predict_image(cube, nodata=0, majority=5) == expected).all()


@pytest.mark.parametrize("options", [{}, {"masked": True, "chunks": {"y": 40}}])
def test_xarray_keeps_its_place_on_the_ground(landsift, cube, options):
    model, expected = trained(landsift)
    image = rioxarray.open_rasterio("scene.tif", **options)
    variables = image.assign_coords(band=BANDS).to_dataset("band")
    variables = variables.map(lambda band: band.assign_attrs(nodata=0))[BANDS[::-1]].assign(scl=variables["red"])
    for form in (image, image.isel(band=[2, 0, 3, 1]), image.transpose("y", "x", "band"), variables):
        result = model.predict_image(form)
        assert (result.dims, bool(result.chunks)) == (("y", "x"), bool(options))
        result.rio.to_raster("python.tif")
        assert (read("python.tif") == expected).all()
        written = about("python.tif")
        assert (tuple(written["geoTransform"]), written["bands"][0]["noDataValue"]) == (TRANSFORM, 0)
        assert "33N" in written["coordinateSystem"]["wkt"]


def test_a_model_of_some_bands_picks_them(landsift, cube):
    model, expected = trained(landsift, "--bands", "4,1,3")
    assert list(model.feature_names_in_) == ["nir", "blue", "red"]
    for image in (cube, cube[[3, 0, 2]], da.from_array(cube, 40)):
        assert (np.asarray(model.predict_image(image, nodata=0)) == expected).all()


def test_a_dataset_may_have_several_nodata_values_and_a_model_no_names(landsift, cube):
    write("scene.tif", cube, nodata=0)
    model, expected = trained(landsift, "--bands", "2,3,4,1")
    cube[0, :5], cube[1, 5:9] = 200, 201
    expected[:9] = 0
    fills = dict(zip(BANDS, [200, None, 0, 0], strict=True))
    variables = xr.Dataset(
        {name: (("y", "x"), band, {"nodata": fills[name]}) for name, band in zip(BANDS, cube, strict=True)}
    )
    assert (model.predict_image(variables, nodata=201) == expected).all()
    declared = xr.DataArray(np.where(cube == 200, 0, cube), attrs={"_FillValue": 0})
    assert (model.predict_image(declared, nodata=201) == expected).all()


def test_a_model_of_a_product_takes_its_codes_or_reflectances(landsift):
    folder = products.landsat()
    landsift("train", folder, "--labels", write("labels.tif", products.CLASSES), "-o", "m.model")
    model, expected = package.load("m.model"), landsift.map(folder, "--model", "m.model")
    names = list(products.OLI.values())
    codes = np.where(products.CLEAR, [products.coded(name, 2.75e-5, -0.2) for name in names], np.nan)
    reflectance = xr.DataArray(codes * 2.75e-5 - 0.2, {"band": names}, ("band", "y", "x"))
    with warnings.catch_warnings():
        warnings.simplefilter("error", package.LandsiftWarning)
        assert (model.predict_image(np.nan_to_num(codes).astype("u2"), nodata=0) == expected).all()
        assert (model.predict_image(codes) == expected).all()
        assert (model.predict_image(reflectance[::-1]) == expected).all()
        assert (model.predict_image(reflectance * 1e4, band_scale=1e-4) == expected).all()
    for image in (reflectance * 1e4, (reflectance * 1e4).chunk(15)):
        with pytest.raises(ValueError, match="far from the training data.*band_scale"):
            model.predict_image(image).compute()


def test_a_wrong_image_is_refused_at_once_even_if_it_is_lazy(landsift, cube):
    model, _ = trained(landsift)
    named = xr.DataArray(cube, {"band": ["blue", "green", "red", "swir16"]}, ("band", "y", "x"))
    for image, options, error, cause in [
        (cube[0], {}, ValueError, r"3-D.*\(90, 110\)"),
        (np.moveaxis(cube, 0, -1), {}, ValueError, r"90 features.*\(90, 110, 4\), as \(band, y, x\)"),
        (named, {}, ValueError, "no single band named nir"),
        (named.expand_dims(time=2), {}, ValueError, "'time': 2"),
        (cube.astype(str), {}, TypeError, "must hold numbers"),
        (cube, {"majority": 4}, ValueError, "^`majority` takes an odd number"),
        (cube, {"band_scale": 0}, ValueError, "^`band_scale`"),
        (cube, {"nodata": "0"}, TypeError, "nodata takes a number"),
    ]:
        for form in (image, image.chunk() if hasattr(image, "dims") else da.from_array(image)):
            with pytest.raises(error, match=cause):
                model.predict_image(form, **options)


def test_a_lazy_map_keeps_its_model_and_runs_on_a_cluster(landsift, cube):
    model, expected = trained(landsift)
    lazy = model.predict_image(da.from_array(cube, 50), nodata=0)
    model.set_params(k=1).fit([[0] * 4, [1] * 4], [8, 9])
    with (
        LocalCluster(n_workers=1, threads_per_worker=2, host="127.0.0.1", dashboard_address=None) as cluster,
        Client(cluster),
    ):
        assert (lazy.compute() == expected).all()


def test_a_cube_of_ten_times_the_memory_stays_lazy_and_bounded():
    code = """if True:
        import dask.array as da, landsift, numpy as np, resource
        made = []
        def make(block_id):
            made.append(block_id)
            chunk = np.full((8, 256, 512), block_id[1] % 2, np.float32)
            chunk[3, 0] = np.nan
            return chunk
        cube = da.map_blocks(make, chunks=((8,), (256,) * 16, (512,) * 10), meta=np.empty((0, 0, 0), "f4"))
        assert cube.nbytes == 10 * 64 << 20
        model = landsift.Classifier("min-distance", memory=64, device="cpu").fit([[0] * 8, [1] * 8], [1, 2])
        before = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
        lazy = model.predict_image(cube, nodata="none")
        assert not made
        counts = da.compute(*[(lazy == value).sum() for value in (0, 1, 2)], num_workers=2)
        assert counts == (16 * 5120, 8 * 255 * 5120, 8 * 255 * 5120)
        assert resource.getrusage(resource.RUSAGE_SELF).ru_maxrss - before < 64 << 10
    """
    subprocess.run([sys.executable, "-W", "ignore", "-c", code], check=True)


def test_a_cube_has_its_sensor_and_its_declared_units(landsift):
    write("labels.tif", products.CLASSES)
    landsift("train", products.landsat(), "--bands", "red,nir", "--labels", "labels.tif", "-o", "m.model")
    expected = landsift.map(products.landsat(), "--model", "m.model")
    bands = {"B04": "red", "B05": "edge", "B08": "nir", "B11": "swir16"}
    values = [products.coded(colour, 1e-4, -0.1) for colour in bands.values()]
    cube = xr.DataArray(
        values, {"band": list(bands)}, ("band", "y", "x"), attrs={"scale_factor": 1e-4, "add_offset": -0.1}
    )
    model = package.load("m.model")
    assert (model.predict_image(cube).values == expected)[products.CLEAR].all()
    with pytest.raises(ValueError, match="sensor"):
        model.predict_image(cube[:2])


def test_fitting_on_a_data_array_keeps_its_bands_names(cube):
    image = xr.DataArray(cube, {"band": BANDS}, ("band", "y", "x"))
    model = package.Classifier().fit(image.stack(sample=("y", "x")).T, read("labels.tif").ravel() + 1)
    assert (model.predict_image(image[::-1]) == model.predict_image(image)).all()


def test_the_composite_of_another_year_is_mapped(landsift):
    landsift("train", *Series([10, 40]).files, "--period", "month", "--labels", "labels.tif", "-o", "m.model")
    landsift("composite", *Series([15, 45], 2022).files, "--period", "month", "-o", "cube.tif")
    mapped = package.load("m.model").predict_image(rioxarray.open_rasterio("cube.tif"))
    assert (mapped == landsift.map("cube.tif", "--model", "m.model")).all()

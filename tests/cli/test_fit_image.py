"""`fit_image`, and `predict_image` with dates, against the maps of the command line."""

import dask.array as da
import geopandas
import landsift as package
import numpy as np
import pytest
import rioxarray
import shapely.geometry
import xarray as xr
from series import BANDS, Series
from support import ROOT, box, make_scene, read, warned, write, write_vector

pytest.importorskip("landsift._core")

NAMES = ["wet", "Dry", "town"]


def areas_of(classes, rows=4, cols=4):
    """Writes areas.gpkg in degrees, and returns it."""
    places = [(7 * col, 5 * row) for row in range(rows) for col in range(cols)]
    features = [(box(col, row, 7, 5), NAMES[classes[row, col] - 1], row + col / 2) for col, row in places]
    return geopandas.read_file(write_vector("areas.gpkg", features, crs="EPSG:4326", fields=("crop", "height")))


@pytest.fixture
def fields(landsift):
    values, classes = make_scene(height=90, width=110, dtype=np.uint16)
    values[2, 10:20, 10:50] = 0
    write("scene.tif", values, nodata=0, names=["blue", "green", "red", "nir"])
    write("labels.tif", classes * (np.arange(110) < 40), nodata=0)
    return areas_of(classes)


@pytest.mark.parametrize(
    ("parameters", "words"),
    [
        ({"method": "mlp", "context": [5, 15]}, ["--method", "mlp", "--context", "5,15"]),
        ({"k": 3, "denoise": 3, "index": "ndvi"}, ["-k", 3, "--denoise", 3, "--index", "ndvi"]),
        ({"method": "auto"}, ["--method", "auto"]),
    ],
)
def test_polygons_and_context_give_the_pixels_of_classify(landsift, fields, parameters, words):
    expected = landsift.map("scene.tif", "--labels", "areas.gpkg", "--field", "crop", *words)
    whole = rioxarray.open_rasterio("scene.tif")
    for cube in (whole, whole.chunk({"y": 40, "x": 40}).transpose("x", "band", "y"), package.open("scene.tif")):
        model = package.Classifier(**parameters).fit_image(cube, fields, field="crop")
        land_cover = model.predict_image(cube)
        assert np.array_equal(land_cover, expected)
        assert land_cover.rio.transform() == whole.rio.transform()
    assert (list(model.classes_), model.legend_) == (["Dry", "town", "wet"], {1: "Dry", 2: "town", 3: "wet"})


def test_an_array_serves_as_labels(landsift, fields):
    expected = landsift.map("scene.tif", "--labels", "labels.tif", "--context", 3)
    values, labels = read("scene.tif"), read("labels.tif")
    model = package.Classifier(context=3)
    assert np.array_equal(
        model.fit_image(values, labels.astype(int), nodata=0).predict_image(values, nodata=0), expected
    )
    masked = np.ma.masked_equal(values, 0)
    assert np.array_equal(model.fit_image(masked, labels).predict_image(masked), expected)
    cube, west = rioxarray.open_rasterio("scene.tif"), rioxarray.open_rasterio("labels.tif", masked=True)[0, :, :50]
    assert np.array_equal(model.fit_image(cube, west).predict_image(cube), expected)
    with pytest.raises(ValueError, match=r"the image's shape of \(y, x\), \(90, 110\)"):
        model.fit_image(values, labels.T)
    with pytest.raises(ValueError, match="the labels have a CRS, and the image has no coordinates"):
        model.fit_image(values, fields, field="crop")
    with pytest.raises(ValueError, match="^labels has no field 'kind'; its fields are: crop, height$"):
        model.fit_image(cube, fields, field="kind")
    with pytest.raises(ValueError, match="use fit_image"):
        model.fit([[0], [1]], [1, 2])


def test_only_the_chunks_near_the_labels_are_computed(landsift):
    values, classes = make_scene(height=700, width=800)
    write("scene.tif", values)
    fields, computed = areas_of(classes), set()

    def note(chunk, block_id=None):
        computed.add(block_id)
        return chunk

    cube = rioxarray.open_rasterio("scene.tif")
    cube = cube.copy(data=da.from_array(values, (4, 200, 200)).map_blocks(note, meta=values[:0]))
    model = package.Classifier(context=15).fit_image(cube, fields, field="crop")
    assert computed == {(0, 0, 0)}
    expected = landsift.map("scene.tif", "--labels", "areas.gpkg", "--field", "crop", "--context", 15)
    assert np.array_equal(model.predict_image(cube), expected)


@pytest.mark.parametrize("case", ["background", "longitudes"])
def test_no_sample_is_taken_from_a_chunk_that_was_not_computed(landsift, case):
    values, _ = make_scene(height=700, width=800)
    write("scene.tif", values, transform=(200, 0.01, 0, 10, 0, -0.01), crs="EPSG:4326")
    west = -160 if case == "longitudes" else 200
    corners = [shapely.geometry.box(west + x, y, west + x + 0.1, y + 0.1) for x, y in [(0.1, 9.8), (7.8, 3.1)]]
    fields = geopandas.GeoDataFrame({"crop": ["a", "b"]}, geometry=corners, crs=4326)
    options = {"background": "other"} if case == "background" else {}
    cube, model = rioxarray.open_rasterio("scene.tif"), package.Classifier("max-likelihood")
    expected = model.fit_image(cube, fields, **options).predict_image(cube)
    assert np.array_equal(model.fit_image(cube.chunk(100), fields, **options).predict_image(cube), expected)


def test_probabilities_have_a_class_dimension(landsift, fields):
    fields["crop"] = fields["crop"].replace("wet", "Wet")  # which NumPy sorts before "town", and a map after it
    fields.to_file("areas.geojson")
    landsift.classify("scene.tif", "--labels", "areas.geojson", "--field", "crop", "--probabilities", "shares.tif")
    cube = rioxarray.open_rasterio("scene.tif", chunks=50)
    model = package.Classifier().fit_image(cube, fields, field="crop")
    shares = model.predict_proba_image(cube)
    assert (shares.dims, list(shares["class"])) == (("class", "y", "x"), list(model.classes_))
    assert np.array_equal(shares.sel({"class": ["Dry", "town", "Wet"]}), read("shares.tif"), equal_nan=True)


def test_a_regressor_learns_from_plots(landsift, fields):
    landsift("estimate", "scene.tif", "--labels", "areas.gpkg", "--field", "height", "--context", 3, "-o", "shell.tif")
    cube = rioxarray.open_rasterio("scene.tif")
    model = package.Regressor(context=3).fit_image(cube, fields, field="height")
    assert np.array_equal(model.predict_image(cube), read("shell.tif"), equal_nan=True)


def cube_of(series):
    cube = xr.concat([rioxarray.open_rasterio(path) for path in series.files], "time")
    return cube.assign_coords(time=np.array(series.dates, "datetime64[ns]"), band=BANDS)


def test_dates_are_composited_as_the_command_line_does(landsift):
    series, next_year = Series(range(0, 150, 8)), Series(range(3, 150, 9), year=2022, seed=1)
    fields, cube = areas_of(series.classes), cube_of(series)
    words = ["--period", "month", "--statistic", "p10,max", "--index", "ndvi", "--context", 3, "--field", "crop"]
    expected = landsift.map("2021", "--labels", "areas.gpkg", *words, "--save-model=m.model", "--probabilities=p.tif")
    model = package.Classifier(period="month", statistic=["p10", "max"], index="ndvi", context=3)
    by_band = cube.to_dataset("band").map(lambda band: band.assign_attrs(_FillValue=0), keep_attrs=True)
    for dates in (cube, cube.chunk({"time": 1, "x": 16}).transpose("y", "x", "band", "time"), by_band):
        land_cover = model.fit_image(dates, fields, field="crop").predict_image(dates)
        assert np.array_equal(land_cover, expected)
        assert (land_cover.dims, land_cover.rio.crs) == (("y", "x"), cube.rio.crs)
    assert np.array_equal(model.predict_proba_image(cube), read("p.tif"), equal_nan=True)
    assert np.array_equal(model.predict_image(cube[..., ::-1, :]), expected[::-1])

    loaded, expected = package.load("m.model"), landsift.map("2022", "--model", "m.model")
    assert (loaded.period, loaded.statistic, loaded.context) == ("month", ["p10", "max"], [3])
    assert np.array_equal(loaded.predict_image(cube_of(next_year)), expected)
    composite = package.open("2022", period="month", statistic=["p10", "max"], index="ndvi")
    assert np.array_equal(loaded.predict_image(composite), expected)
    with pytest.raises(ValueError, match="19 dates; give the estimator a period"):
        package.Classifier().fit_image(cube, fields, field="crop")


def test_a_band_of_clouds_hides_them(landsift, fields):
    values = read("scene.tif") * 100
    clouds = np.where(np.arange(110) % 9 == 0, 9, 4) * np.ones_like(values[:1])
    write(
        "stack.tif", np.vstack([values, clouds]).astype(np.uint16), nodata=0, names=["B02", "B03", "B04", "B08", "SCL"]
    )
    expected = landsift.map("stack.tif", "--labels", "areas.gpkg", "--field", "crop")
    cube = rioxarray.open_rasterio("stack.tif")
    assert (expected[:, ::9] == 0).all()
    model = package.Classifier().fit_image(cube, fields, field="crop")
    assert np.array_equal(model.predict_image(cube), expected)
    assert model.predict_image(cube.chunk(40)).chunks
    assert np.array_equal(model.predict_image(cube.chunk(40)), expected)


def test_the_year_of_the_samples_in_four_lines(landsift):
    year, fields = ROOT / "sample_scenes/series", geopandas.read_file(ROOT / "sample_scenes/series/training.geojson")
    words = ["--period", "month", "--index", "ndvi", "--method", "mlp", "--context", "5,15"]
    summary = landsift.classify(*year.glob("*_2024*.tar"), "--labels", year / "training.geojson", *words)
    cube = package.open(year / "*_2024*.tar", period="month", index="ndvi")
    land_cover = package.Classifier(method="mlp", context=[5, 15]).fit_image(cube, fields).predict_image(cube)
    assert np.array_equal(land_cover, read("map.tif"))

    land_cover.rio.to_raster("written.tif")
    legend = [(entry["id"], entry["name"], entry["color"]) for entry in summary["classes"]]
    for given in (land_cover, "written.tif", rioxarray.open_rasterio("written.tif", masked=True)):
        classes = package.areas(given)["zones"][0]["classes"]
        assert [(entry["id"], entry["name"], entry["color"]) for entry in classes] == legend
    with pytest.warns(package.LandsiftWarning):
        assert warned(package.assess(land_cover, reference=fields), "training data")

"""`landsift.open`, against `composite` and the files themselves."""

import os
import pickle
from pathlib import Path

import landsift as package
import numpy as np
import pytest
import rioxarray
from distributed import Client, LocalCluster
from series import Series
from support import ROOT, about, box, make_scene, read, write, write_vector

TILES = ["TILED=YES", "BLOCKXSIZE=64", "BLOCKYSIZE=64", "COMPRESS=DEFLATE"]


def test_a_series_is_its_composite(landsift):
    Series(range(0, 120, 9), size=(70, 90))
    options = ["--period", "month", "--index", "ndvi", "--statistic", "median,count", "--fill", "none"]
    landsift("composite", "2021", *options, "-o", "cube.tif")
    cube = package.open(
        "2021/s_*.tif", period="month", index="ndvi", statistic=["median", "count"], fill="none", chunks=32
    )
    assert np.array_equal(cube, read("cube.tif"), equal_nan=True)
    assert list(cube.band) == [band["description"] for band in about("cube.tif")["bands"]]
    assert list(cube.period[7:9]) == ["2021-01", "2021-02"]
    written = rioxarray.open_rasterio("cube.tif")
    assert (cube.rio.crs, cube.rio.transform()) == (written.rio.crs, written.rio.transform())
    assert np.array_equal(cube.x, written.x)
    assert np.array_equal(cube.y, written.y)


def test_a_product_has_physical_values_and_no_clouds(landsift):
    product = ROOT / "sample_scenes/series/LC08_L2SP_SIMULATED_20240421.tar"
    landsift("composite", product, "-o", "cube.tif")
    cube = package.open(product)
    assert np.isnan(cube).any()
    assert np.array_equal(cube, read("cube.tif"), equal_nan=True)
    assert list(cube.common_name[:3]) == ["blue", "green", "red"]


def test_any_slice_has_the_files_values(landsift):
    values = make_scene(height=150, width=170, dtype=np.int32)[0] + 2**30  # more than a float holds
    write("scene.tif", values, options=TILES)
    cube, random = package.open("scene.tif", chunks=(64, 100)), np.random.default_rng(0)

    def any_part(length):
        first, last = sorted(random.integers(0, length, 2).tolist())
        return [first, slice(first, last), slice(first, last, 3), slice(last, first, -2), slice(None)][
            random.integers(5)
        ]

    for _ in range(40):
        place = tuple(map(any_part, values.shape))
        assert np.array_equal(cube[place], values[place])


@pytest.mark.parametrize("period", [None, "all"])
def test_a_chunk_reads_only_its_blocks(landsift, period):
    values = make_scene(height=1024, width=1024)[0]
    write("scene.tif", values, options=TILES)
    cube = package.open("scene.tif", period=period, chunks=128)
    reader = next(value for value in cube.data.dask.values() if hasattr(value, "about"))
    counters = Path(f"/proc/{reader._resident.process.pid}/io")
    before = int(counters.read_text().split()[1])
    assert np.array_equal(cube[:, 256:384, 512:640], values[:, 256:384, 512:640])
    assert int(counters.read_text().split()[1]) - before < 2 / 64 * Path("scene.tif").stat().st_size


def test_a_cube_outlives_its_process_and_its_folder_and_goes_to_a_cluster(landsift, scene, monkeypatch):
    write_vector("part.gpkg", [(box(5, 5, 20, 10), 1)])
    cube = package.open("scene.tif", crop=pytest.importorskip("geopandas").read_file("part.gpkg"), chunks=8)
    others = [package.open("scene.tif") for _ in range(9)]  # more than keep a process
    monkeypatch.chdir("/")
    assert np.array_equal(cube, scene[:, 5:15, 5:25])
    assert np.array_equal(pickle.loads(pickle.dumps(others[0])), scene)
    with LocalCluster(n_workers=1, host="127.0.0.1", dashboard_address=None) as cluster, Client(cluster):
        assert float(cube.sum()) == scene[:, 5:15, 5:25].sum()


def test_what_cannot_be_opened_or_has_changed_is_refused(landsift, scene):
    with pytest.raises(package.InputError, match="gone_\\*.tif"):
        package.open("gone_*.tif")
    with pytest.raises(package.UsageError, match="`period`"):
        package.open("scene.tif", period="fortnight")
    with pytest.raises(TypeError, match="'output'"):
        package.open("scene.tif", output="cube.tif")
    cube = package.open("scene.tif")
    os.utime("scene.tif", (0, 0))
    with pytest.raises(package.InputError, match="scene.tif changed"):
        cube.compute()


@pytest.mark.parametrize("opener", [package.open, rioxarray.open_rasterio], ids=["landsift", "rioxarray"])
@pytest.mark.parametrize(
    ("rows", "cols", "expected"),
    [
        (slice(None), slice(None), [500_000, 8, 6, 5_000_000, 6, -8]),
        (slice(10, None), slice(20, None), [500_220, 8, 6, 5_000_040, 6, -8]),
        (slice(10, None), slice(20, None, 3), [500_212, 24, 6, 5_000_034, 18, -8]),
        (slice(None, None, -1), slice(None), [500_240, 8, -6, 4_999_680, 6, 8]),
    ],
)
def test_a_part_of_a_turned_cube_keeps_its_place(landsift, opener, rows, cols, expected):
    write("scene.tif", make_scene(height=40, width=50)[0], transform=(500_000, 8, 6, 5_000_000, 6, -8))
    package.composite(opener("scene.tif").isel(y=rows, x=cols), output="part.tif")
    assert about("part.tif")["geoTransform"] == pytest.approx(expected, abs=1e-6)
    assert np.array_equal(read("part.tif"), read("scene.tif")[:, rows, cols])

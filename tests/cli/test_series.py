"""--period on the commands that learn and map, and models that serve another year."""

import re
import shutil
from pathlib import Path

import numpy as np
import pytest
from osgeo import gdal
from series import BANDS, Series
from support import ROOT, box, read, warned, write, write_vector

DAYS = range(5, 180, 11)
MONTHLY = ["--period", "month", "--index", "ndvi"]
LABELS = ["--labels", "labels.tif"]


@pytest.fixture
def series(landsift):
    return Series(DAYS)


@pytest.mark.parametrize(
    ("features", "recipe"),
    [
        (["--statistic", "p20,count"], ["--tile", 16]),
        (["--dem", "dem.tif"], ["--context", 5, "--majority", 3, "--tile", 23, "--allow", "partial"]),
        (["--fill", "none"], ["--method", "random-forest", "--trees", 5]),
    ],
)
def test_the_map_is_that_of_the_composite(landsift, series, features, recipe):
    write("dem.tif", np.random.default_rng(0).random((30, 37), np.float32))
    landsift("composite", *series.files, *MONTHLY, *features, "-o", "cube.tif")
    expected = landsift.map("cube.tif", *LABELS, *recipe)
    assert 0 < (expected == 0).mean() < 0.7
    np.testing.assert_array_equal(landsift.map(*series.files, *MONTHLY, *features, *LABELS, *recipe), expected)


def test_a_model_of_a_cube_maps_the_series_and_the_other_way_round(landsift, series):
    landsift("composite", *series.files, *MONTHLY, "-o", "cube.tif")
    landsift("train", "cube.tif", "--bands", "3-20", *LABELS, "-o", "m.model")
    expected = landsift.map("cube.tif", "--model", "m.model")
    np.testing.assert_array_equal(landsift.map(*series.files, *MONTHLY, "--model", "m.model"), expected)
    landsift("train", *series.files, *MONTHLY, *LABELS, "-o", "m.model", "--overwrite")
    expected = landsift.map(*series.files, "--model", "m.model")
    np.testing.assert_array_equal(landsift.map("cube.tif", "--model", "m.model"), expected)


def test_cluster_tune_and_match_take_a_period(landsift, series):
    landsift("composite", *series.files, *MONTHLY, "-o", "cube.tif")
    for command, key, options in [
        ("cluster", "classes", ["--classes", 3, "-o", "c.tif"]),
        ("tune", "candidates", [*LABELS, "-k", "1,5", "--context", "none"]),
        ("match", "hits", ["--template-at", 12, 14, 7, "--angles", 1, "-o", "hits.csv"]),
    ]:
        expected = landsift(command, "cube.tif", *options, "--overwrite")[key]
        assert landsift(command, *series.files, *MONTHLY, *options, "--overwrite")[key] == expected


@pytest.mark.parametrize("period", ["month", "20d"])
def test_a_model_serves_the_year_that_has_the_most_acquisitions(landsift, series, period):
    landsift("train", *series.files, "--period", period, "--index", "ndvi", *LABELS, "-o", "m.model")
    later, stray = Series(DAYS, 2023, seed=1), Series([40, 50], 2024, seed=2)
    landsift("composite", *later.files, "--period", period, "--index", "ndvi", "-o", "cube.tif")
    expected = landsift.map("cube.tif", "--model", "m.model")
    assert (expected == series.classes).mean() > 0.95
    summary = landsift.classify(*stray.files, *later.files, "--model", "m.model")
    np.testing.assert_array_equal(read("map.tif"), expected)
    assert warned(summary, "2023-01-0", "leaves out 2 acquisitions")
    summary = landsift.classify(*stray.files, *later.files, "--model", "m.model", "--from", "2024", "--allow", "gaps")
    assert (summary["acquisitions"], summary["periods"][0]["from"][:7]) == (2, "2024-01")
    elsewhere = landsift.map(
        *later.files, "--train-scene", *series.files, "--period", period, "--index", "ndvi", *LABELS
    )
    np.testing.assert_array_equal(elsewhere, expected)


@pytest.mark.parametrize("version", [6, 7, 8, 9])
def test_a_stored_model_with_a_dem_and_a_resolution_opens_whole(landsift, series, version):
    model = shutil.copy(ROOT / f"tests/data/version-{version}-dem.model", ".")
    write("dem.tif", np.random.default_rng(0).random((30, 40), np.float32))
    mapped = landsift.map(*series.files, "--model", model, *(["--dem", "dem.tif"] if version == 6 else []))
    assert (mapped == read(ROOT / "tests/data/version-6-dem-map.tif")).all()


def test_a_version_5_model_opens_whole(landsift, series):
    summary = landsift.classify(*series.files, "--model", ROOT / "tests/data/version-5-series.model")
    assert (read("map.tif") == read(ROOT / "tests/data/version-5-series-map.tif")).all()
    assert [band["name"] for band in summary["bands"][:4]] == [
        f"2021-Q1 {band} {statistic}" for statistic in ("median", "p10") for band in ("red", "ratio")
    ]


def test_a_month_that_is_unlike_the_training_year_is_named_without_blaming_the_units(landsift, series):
    landsift("train", *series.files, "--period", "month", *LABELS, "-o", "m.model")
    later = Series(DAYS, year=2022)
    for file in later.files[:3]:
        write(file, read(file) * 4, nodata=0, names=BANDS)
    summary = landsift.classify(*later.files, "--model", "m.model")
    assert warned(summary, "snow", "01 red median")
    assert not warned(summary, "units")


def test_a_season_may_cross_the_new_year(landsift):
    season = ["--period", "month", "--from", "2021-11-15", "--to", "2022-02-28"]
    landsift("train", *Series(range(300, 440, 10)).files, *season, *LABELS, "-o", "m.model")
    periods = landsift.classify(*Series(range(300, 440, 10), 2023).files, "--model", "m.model")["periods"]
    assert (len(periods), periods[0]["from"], periods[-1]["to"]) == (4, "2023-11-15", "2024-02-29")


def test_a_model_keeps_its_masks_and_dem_until_others_are_given(landsift, series):
    for date in series.dates:
        write(f"masks/{date}.tif", np.uint8(np.arange(1200).reshape(30, 40) % 40 == 7) * 5)
    write("dem.tif", np.random.default_rng(0).random((30, 40), np.float32))
    write_vector("farm.gpkg", [(box(0, 0, 30, 20), 1)])
    kept = [*MONTHLY, "--mask", "masks/*.tif", "--mask-values", 5, "--dem", "dem.tif", "--crop", "farm.gpkg"]
    expected = landsift.map(*series.files, *kept, *LABELS)
    assert (expected[:, 7] == 0).all()
    landsift("train", *series.files, *kept, *LABELS, "-o", "m.model")
    assert landsift("info", "m.model")["files"][0]["kept_options"]["mask-values"] == [5]
    call = [*series.files, "--model", "m.model"]
    np.testing.assert_array_equal(landsift.map(*call, "--crop", "farm.gpkg"), expected)
    assert landsift.map(*call, "--crop", "none", "--mask", "none")[1:].all()
    shutil.move("dem.tif", "moved.tif")
    assert "give --dem anew" in landsift.refuses(2, *call)
    np.testing.assert_array_equal(landsift.map(*call, "--dem", "moved.tif")[:20, :30], expected)
    assert "--period month" in landsift.refuses(2, *call, "--period", "quarter")


def test_an_acquisition_that_lacks_a_band_of_the_model_is_named(landsift, series):
    landsift("train", *series.files, *MONTHLY, *LABELS, "-o", "m.model")
    write("s_20210505.tif", np.ones((2, 30, 40), np.uint16), names=BANDS[:2])
    assert "s_20210505.tif" in landsift.refuses(3, *series.files, "s_20210505.tif", "--model", "m.model")


def test_batch_maps_a_series_for_each_list(landsift, series):
    landsift("train", *series.files, *MONTHLY, *LABELS, "-o", "m.model")
    years = {"2021": series.files, "2022": Series(DAYS, 2022, seed=1).files}
    for year, files in years.items():
        Path(f"{year}.txt").write_text("\n".join(files))
    call = ["batch", "2021.txt", "2022.txt", "--model", "m.model", "--out-dir", "maps"]
    landsift(*call)
    for year, files in years.items():
        np.testing.assert_array_equal(read(f"maps/{year}.tif"), landsift.map(*files, "--model", "m.model"))
    Path("2022.txt").write_text("\n".join(years["2022"][1:]))
    assert [scene["status"] for scene in landsift(*call)["scenes"]] == ["skipped", "done"]


def test_training_reads_only_the_blocks_that_hold_labels(landsift):
    options = ["TILED=YES", "COMPRESS=DEFLATE", "INTERLEAVE=BAND"]
    files = [
        write(f"{day}.tif", np.random.default_rng(day).random((256, 2048), np.float32), options=options)
        for day in (0, 1)
    ]
    for file in map(Path, files):
        whole = bytearray(file.read_bytes())
        raster = gdal.Open(str(file))
        start = int(raster.GetRasterBand(1).GetMetadataItem("BLOCK_OFFSET_1_0", "TIFF"))
        whole[start : start + 100] = bytes(100)
        file.write_bytes(whole)
    write_vector("fields.gpkg", [(box(3, 3, 9, 9), 1), (box(1000, 200, 9, 9), 2)])
    assert landsift("train", *files, "--period", "all", "--labels", "fields.gpkg", "-o", "m.model")["samples"] == 162
    assert "damaged" in landsift.refuses(3, *files, "--model", "m.model")


def test_the_report_draws_all_classes_through_the_year_for_each_band(landsift, series):
    landsift.classify(*series.files, *MONTHLY, *LABELS, "--validate", "--report", "report.html")
    charts = dict(re.findall(r"<figcaption>(\w+) median</figcaption>(.*?)</figure>", Path("report.html").read_text()))
    assert list(charts) == [*BANDS, "ndvi"]
    lines = [
        [float(point.split(",")[1]) for point in line.split()] for line in re.findall('points="(.*?)"', charts["nir"])
    ]
    means = [
        [np.nanmean(series.values[np.array(series.months) == month, 1][:, series.classes == own]) for month in range(6)]
        for own in (1, 2, 3)
    ]
    assert np.corrcoef(np.ravel(lines), np.ravel(means))[0, 1] < -0.99


@pytest.mark.parametrize(
    ("dates", "first", "last", "count"),
    [
        ("--from 2024", "2024-03-01", "2024-08-31", 6),
        ("--from 2024-01-01 --to 2024-12-31", "2024-03-01", "2024-08-31", 6),
        ("--from 2024-04-01 --to 2024-08-31", "2024-03-01", "2024-08-31", 5),
        ("--from 2023-09-01", "2023-09-01", "2024-02-29", 6),
        ("--from 2023-09-01 --to 2024-02-29", "2023-09-01", "2024-02-29", 6),
    ],
)
def test_a_models_periods_move_only_if_the_dates_say_so(landsift, dates, first, last, count):
    files = Series(range(14, 730, 30), 2023, cloud=0).files
    landsift("train", *files, "--period", "month", "--from", "2023-03", "--to", "2023-08", *LABELS, "-o", "m.model")
    summary = landsift.classify(*files, "--model", "m.model", *dates.split())
    assert (summary["periods"][0]["from"], summary["periods"][-1]["to"], summary["acquisitions"]) == (
        first,
        last,
        count,
    )
    assert warned(summary, "another time of year") == first.endswith("09-01")


def test_a_year_can_start_in_july_and_cannot_be_two(landsift):
    files = Series(range(45, 730, 91), 2023, cloud=0).files
    landsift("train", *files[:4], "--period", "year", *LABELS, "-o", "m.model")
    call = [*files, "--model", "m.model", "--from", "2023-07-01"]
    (period,) = landsift.classify(*call, "--to", "2024-06-30")["periods"]
    assert [own["scene"] for own in period["acquisitions"]] == files[2:6]
    assert "--to" in landsift.refuses(3, *call, "--to", "2024-12-31")


def test_periods_of_days_start_on_the_same_day_of_the_year(landsift):
    days = range(64, 130, 16)  # as MODIS's do
    landsift("train", *Series(days, 2023).files, "--period", "16d", *LABELS, "-o", "m.model")
    summary = landsift.classify(*Series(days, 2024).files, "--model", "m.model")
    assert summary["periods"][0]["from"] == "2024-03-05"
    assert [len(period["acquisitions"]) for period in summary["periods"]] == [1] * 5

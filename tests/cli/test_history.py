"""history: the likeliest sequence of classes through the years."""

import csv
import itertools
import shutil
from pathlib import Path

import numpy as np
import pytest
from support import PIXEL, TRANSFORM, about, box, read, warned, write, write_vector
from years import NAMES, Years

HISTORY = ["history", "dates", "--model", "m.model", "--out-dir", "years"]


def slowly_changing(landsift, years, noise, *recipe):
    """A tenth of the fields change each year. It trains m.model on the first."""
    random = np.random.default_rng(2)
    crops = {years[0]: random.integers(0, 3, (6, 8))}
    for before, year in itertools.pairwise(years):
        crops[year] = np.where(random.random((6, 8)) < 0.1, random.integers(0, 3, (6, 8)), crops[before])
    made = Years(crops, noise)
    write_vector("l.gpkg", made.labels(years[0]), fields=("crop", "from", "to"))
    season = ["--period", "quarter", "--from", f"{years[0]}-10-01", "--to", f"{years[0] + 1}-06-30"]
    landsift("train", "dates", *season, "--labels", "l.gpkg", "--field", "crop", *recipe, "-o", "m.model")
    return made


def alone(landsift, year):
    """The year's own map, and its probabilities."""
    return landsift.map("dates", "--model", "m.model", "--from", year, "--probabilities", "p.tif"), read("p.tif")


def path_scores(probabilities, paths, persistence, never):
    """Of paths (..., year) at the pixels of `probabilities` (year, class, ...)."""
    steps = np.log(np.where(np.eye(3), persistence, (1 - persistence) / 2))
    for change in never:
        steps[change] = -np.inf
    evidence = np.log(np.nan_to_num(probabilities.astype(float), nan=1) + 0.02)
    seen = sum(np.choose(paths[..., year], evidence[year]) for year in range(len(evidence)))
    return seen + steps[paths[..., :-1], paths[..., 1:]].sum(-1)


@pytest.mark.parametrize(
    ("persistence", "never", "recipe"),
    [(0.95, [], ""), (0.6, [(0, 1), (2, 1)], "--method random-forest --context 3"), (0.2, [], "--method mlp")],
)
def test_no_sequence_is_likelier_than_the_one_that_is_written(landsift, persistence, never, recipe):
    made = slowly_changing(landsift, [2018, 2019, 2021, 2022], 900, *recipe.split())
    for file in made.files[3:6]:
        write(file, read(file) * (np.arange(40) > 5).astype(np.uint16), nodata=0)
    probabilities = np.array([alone(landsift, year)[1] for year in made.crops])
    probabilities = np.insert(probabilities, 2, np.nan, 0)
    bans = [word for before, after in never for word in ("--never", f"{NAMES[before]}:{after + 1}")]
    summary = landsift(*HISTORY, "--persistence", persistence, *bans)

    written = np.stack([read(f"years/{year}.tif") for year in range(2018, 2023)], -1) - 1
    every_path = [np.array(path) for path in itertools.product(range(3), repeat=5)]
    best = np.max([path_scores(probabilities, path, persistence, never) for path in every_path], 0)
    np.testing.assert_allclose(path_scores(probabilities, written, persistence, never), best, 1e-12)
    assert warned(summary, "1 year has no data", "2020")


def test_it_is_right_far_more_often_than_single_years_and_its_outputs_agree(landsift):
    made = slowly_changing(landsift, range(2010, 2020), 1000)
    summary = landsift(*HISTORY, "--report", "history.html")
    maps, truth = np.array([read(f"years/{year}.tif") for year in made.crops]), np.array(list(made.truth.values()))
    single = np.array([alone(landsift, year)[0] for year in made.crops])
    assert np.mean(maps == truth) > np.mean(single == truth) + 0.1

    changes = maps[1:] != maps[:-1]
    assert (read("years/changed.tif") == (changes * np.arange(2011, 2020)[:, None, None]).max(0)).all()
    assert summary["changed_twice_share"] == pytest.approx(np.mean(changes.sum(0) > 1))
    for own in summary["transitions"]:
        assert own["pixels"] == np.sum((maps[:-1] == own["from"]) & (maps[1:] == own["to"]))
    assert sum(own["pixels"] for own in summary["transitions"]) == changes.sum()
    rows = list(csv.DictReader(Path("years/history.csv").read_text("utf-8-sig").splitlines()))
    assert [(int(row["year"]), row["name"], float(row["area_ha"])) for row in rows] == [
        (year, name, pytest.approx(np.sum(maps[year - 2010] == index + 1) / 100))
        for year in made.crops
        for index, name in enumerate(NAMES)
    ]
    assert "Year of change" in Path("history.html").read_text()


def test_the_grid_covers_every_year(landsift):
    made = slowly_changing(landsift, [2018, 2019, 2020], 50)
    for file in made.files[:3]:
        write(file, read(file)[:, 10:], nodata=0, transform=(TRANSFORM[0] + 10 * PIXEL, *TRANSFORM[1:]))
    for file in made.files:
        write(file, np.where(np.arange(30)[:, None] > 0, read(file), 0), 0, about(file)["geoTransform"])
    landsift(*HISTORY, "--persistence", 0.6)
    assert (read("years/2018.tif")[1:] == np.hstack([made.truth[2019][1:, :10], made.truth[2018][1:, 10:]])).all()
    assert not read("years/2020.tif")[0].any()
    assert (read("years/changed.tif")[0] == 65535).all()


def test_years_can_be_chosen_and_an_earlier_history_is_no_acquisition(landsift):
    made = slowly_changing(landsift, range(2016, 2021), 50)
    for file in made.files[-2:]:
        Path(file).unlink()
    call = [*HISTORY[:-1], "dates/years"]
    summary = landsift(*call)
    assert [own["year"] for own in summary["years"]] == [2016, 2017, 2018, 2019]
    assert warned(summary, "too many empty periods", "2020")
    assert "--overwrite" in landsift.fails(2, *call)
    fewer = [*call, "--from", 2017, "--to", 2018, "--overwrite"]
    assert "2016.tif, dates/years/2019.tif" in landsift.fails(2, *fewer)
    for year in (2016, 2019):
        Path(f"dates/years/{year}.tif").unlink()
    summary = landsift(*fewer)
    assert [(own["from"], own["to"]) for own in summary["years"]] == [
        ("2017-10-01", "2018-06-30"),
        ("2018-10-01", "2019-06-30"),
    ]


def test_it_says_when_the_years_are_too_few_to_show_any_change(landsift):
    slowly_changing(landsift, [2018, 2019], 50)
    for persistence, can_show in ((0.96, True), (0.97, False)):
        summary = landsift(*HISTORY, "--persistence", persistence, "--overwrite")
        assert (summary["changed_share"] > 0, not warned(summary, "no change can show")) == (can_show, can_show)

    write_vector("more.gpkg", [(box(30, 0, 5, 5), "rye", "2018-09-01", "2019-08-31")], fields=("crop", "from", "to"))
    labels = ["--labels", "l.gpkg", "--labels", "more.gpkg", "--field", "crop"]
    landsift("train", "dates", "--period", "quarter", "--to", "2019-06-30", *labels, "-o", "m.model", "--overwrite")
    assert "4 classes, no change can show in 2 years" in landsift.fails(3, *HISTORY, "--overwrite")


@pytest.mark.parametrize("step", [0, 900])
def test_a_step_between_two_instruments_is_no_change(landsift, step):
    made = slowly_changing(landsift, range(2008, 2016), 50)
    for index, file in enumerate(made.files):
        is_later = index >= 3 * 5
        write(file.replace("s_", "LC08_" if is_later else "LE07_"), read(file) + step * is_later, nodata=0)
        Path(file).unlink()
    summary = landsift(*HISTORY)
    assert [own["year"] for own in summary["years"]] == list(range(2008, 2013 if step else 2016))
    assert warned(summary, "between Landsat ETM+ and Landsat OLI", "2013, 2014, 2015") == bool(step)
    if step:
        elsewhere = [*HISTORY[:-1], "later", "--from", 2010]
        assert "keep to the years of one" in landsift.fails(3, *elsewhere)
        assert len(landsift(*elsewhere, "--allow", "range")["years"]) == 6


def test_what_cannot_be_a_history_is_refused(landsift):
    made = slowly_changing(landsift, [2018, 2019], 50)
    assert "the model's are: 1 maize" in landsift.fails(2, *HISTORY, "--never", "maize:rye")
    assert "two years or more" in landsift.fails(3, *HISTORY, "--from", 2019)
    for file in made.files[3:]:
        write(file, read(file) * np.float32(40), nodata=0)
    assert "--allow range" in landsift.fails(3, *HISTORY)
    shutil.rmtree("dates")
    Path("l.gpkg").unlink()
    slowly_changing(landsift, [2018, 2019], 50, "--method", "min-distance", "--overwrite")
    assert "gives no probabilities" in landsift.fails(2, *HISTORY)

"""Labels with dates are sampled in their own seasons."""

import csv
from pathlib import Path

import numpy as np
import pytest
from support import noted, point, read, samples_by_class, warned, write, write_vector
from years import FIELD, Years

SERIES = ["dates", "--period", "quarter"]
LABELLED = [*SERIES, "--labels", "l.gpkg", "--field", "crop"]
DATED = ("crop", "from", "to")


@pytest.fixture
def years(landsift):
    """Four seasons, and l.gpkg with labels of the first three."""
    made = Years.rotating([2018, 2019, 2020, 2021])
    write_vector("l.gpkg", [label for year in (2018, 2019, 2020) for label in made.labels(year)], fields=DATED)
    return made


def relabel(labels, fields=DATED):
    Path("l.gpkg").unlink()
    write_vector("l.gpkg", labels, fields=fields)


@pytest.mark.parametrize("year", [2018, 2020, 2021])
def test_one_command_trains_on_all_seasons_and_maps_any(landsift, years, year):
    summary = landsift.classify(*LABELLED, "--from", f"{year}-09-01")
    assert (read("map.tif") == years.truth[year]).all()
    assert summary["samples"] == 3 * 24 * FIELD**2
    assert warned(summary, "no label is of the season 2021-09-01", "2018, 2019, 2020") == (year == 2021)


def test_a_season_starts_with_the_earliest_label_and_the_model_keeps_it(landsift, years):
    assert warned(landsift.classify(*LABELLED), "the map is of 2020-09-01 to 2021-08-31")
    assert (read("map.tif") == years.truth[2020]).all()
    assert (landsift.map(*LABELLED, "--to", "2020-06-30") == years.truth[2019]).all()
    landsift("train", *LABELLED, "-o", "m.model")
    assert (landsift.map("dates", "--model", "m.model", "--from", 2021) == years.truth[2021]).all()


def test_each_sample_has_the_values_of_its_own_season(landsift, years):
    landsift("extract", *LABELLED, "--from", "2019-10-01", "--to", "2020-06-30", "-o", "all.csv")
    rows = list(csv.reader(Path("all.csv").read_text().splitlines()))
    assert rows[0][-1] == "season"
    for year in (2018, 2019, 2020):
        found = [[int(row[2]), *map(float, row[5:-1])] for row in rows if row[-1] == str(year)]
        expected = np.concatenate([years.truth[year][None], years.values[year]])[..., : 4 * FIELD]
        assert found == expected.reshape(4, -1).T.tolist()
    assert len({row[4] for row in rows[1:]}) == 24  # a field is one group in all years


def test_seasons_are_held_out_in_turn(landsift, years):
    swapped = {"maize": "rape", "rape": "wheat", "wheat": "maize"}
    wrong = [(shape, swapped[crop], *dates) for shape, crop, *dates in years.labels(2021, [0])]
    relabel([label for year in (2018, 2019, 2020) for label in years.labels(year)] + wrong)
    call = ["--validate", "--group", "season", "-o", "m.model", "--overwrite"]
    groups = landsift("train", *LABELLED, *call)["assessment"]["groups"]
    assert [(own["group"], own["count"]) for own in groups] == [
        ("2018", 600),
        ("2019", 600),
        ("2020", 600),
        ("2021", 150),
    ]
    assert [round(own["overall_accuracy"]) for own in groups] == [1, 1, 1, 0]
    landsift("extract", *LABELLED, "-o", "all.csv")
    of_table = landsift("train", "--samples", "all.csv", *call)["assessment"]["groups"]
    assert [own["group"] for own in of_table] == [own["group"] for own in groups]


@pytest.mark.parametrize(("later", "word"), [(0, "starts"), (1, "ends")])
def test_a_year_is_that_of_sowing_or_of_harvest_if_only_that_fits(landsift, years, later, word):
    relabel([(*label[:2], year + later) for year in years.crops for label in years.labels(year)], ("crop", "year"))
    summary = landsift.classify(*LABELLED, "--from", "2019-09-01")
    assert noted(summary, f"in which a season {word}")
    assert (read("map.tif") == years.truth[2019]).all()


@pytest.mark.parametrize("start", ["2019-07-01", "2019-09-01"])
@pytest.mark.parametrize(("later", "word"), [(0, "start"), (1, "end")])
def test_years_that_fit_either_way_need_the_users_word(landsift, years, start, later, word):
    labels = [(*label[:2], year + later) for year in (2019, 2020) for label in years.labels(year)]
    relabel(labels, ("crop", "year"))
    call = [*LABELLED, "--from", start]
    assert "--label-year end" in landsift.refuses(3, *call)
    assert (landsift.map(*call, "--label-year", word) == years.truth[2019]).all()

    assess = ["assess", "map.tif", "--reference", "l.gpkg", "--field", "crop"]
    assert "may be called 2019 or 2020" in landsift.fails(3, *assess)
    assert landsift(*assess, "--label-year", word)["overall_accuracy"] == 1


def test_a_reference_is_of_the_season_and_not_of_its_acquisitions(landsift, years):
    for file in years.files[::3]:
        Path(file).unlink()  # none is left before New Year
    relabel([(*label[:2], year) for year in (2019, 2020) for label in years.labels(year)], ("crop", "year"))
    call = [*LABELLED, "--from", "2019-10-01", "--to", "2020-06-30", "--label-year", "start", "--reference", "l.gpkg"]
    assert landsift.classify(*call)["assessment"]["overall_accuracy"] == 1


def test_a_reference_of_another_season_is_refused(landsift, years):
    write_vector("r.gpkg", years.labels(2021), fields=DATED)
    landsift.classify(*LABELLED, "--from", "2019-09-01")
    assess = ["assess", "map.tif", "--reference", "r.gpkg", "--field", "crop"]
    assert "r.gpkg of another season" in landsift.fails(3, *assess)
    agreement = np.mean((years.truth[2019] == years.truth[2021])[:, : 4 * FIELD])
    assert landsift(*assess, "--label-dates", "none")["overall_accuracy"] == pytest.approx(agreement)


@pytest.mark.parametrize(
    ("dates", "cause"),
    [
        (("2019-13-01", "2020-08-31"), "feature 25 of l.gpkg has '2019-13-01', which is no date"),
        (("2019-09-01", "31/02/2020"), "feature 25 of l.gpkg has '31/02/2020', which is no date"),
        (("autumn", "2020-08-31"), "'autumn', which is no date"),
        (("2019-09-01", "2018-08-31"), "feature 25 of l.gpkg ends on 2018-08-31, before it starts"),
    ],
)
def test_a_wrong_date_is_named(landsift, years, dates, cause):
    relabel([*years.labels(2019), (point(30, 3), "rape", *dates)])
    assert cause in landsift.refuses(3, *LABELLED)


def test_a_mistyped_year_does_not_shift_the_seasons(landsift, years):
    relabel([*years.labels(2019), *years.labels(2020), (point(30, 3), "rape", "1919-03-01", "1920-02-28")])
    summary = landsift.classify(*LABELLED)
    assert warned(summary, "1 label", "1919-03-01")
    assert (read("map.tif") == years.truth[2020]).all()


def test_labels_that_cannot_be_sampled_are_counted(landsift, years):
    for file in years.files[-2:]:
        Path(file).unlink()
    strays = [(point(30, 3), "rape", "2091-09-01", "2092-08-31"), (point(31, 3), "rape", "", "")]
    relabel([*years.labels(2018), *years.labels(2019), *years.labels(2021), *strays])
    summary = landsift.classify(*LABELLED, "--from", "2018-10-01", "--to", "2019-06-30")
    assert summary["samples"] == 2 * 24 * FIELD**2
    assert warned(summary, "1 label", "2091-09-01", "no acquisitions in their season")
    assert warned(summary, "1 label", "no date")
    assert warned(summary, "24 labels", "2021-09-01", "too many periods")


def test_a_range_of_several_years_cannot_take_labels_of_several(landsift, years):
    assert "labels of several seasons" in landsift.refuses(3, *LABELLED, "--from", 2018, "--to", 2021)


def test_seasons_in_different_units_are_refused(landsift, years):
    for file in years.files[:3]:
        write(file, read(file) / np.float32(10_000))
    assert "units" in landsift.refuses(3, *LABELLED, "--from", "2019-09-01")


def test_limits_on_samples_hold_for_all_seasons_together(landsift, years):
    summary = landsift.classify(*LABELLED, "--max-per-class", 50, "--memory", 200)
    assert samples_by_class(summary) == {1: 50, 2: 50, 3: 50}


def test_only_the_reference_of_the_maps_season_counts(landsift, years):
    write_vector("r.gpkg", [label for year in years.crops for label in years.labels(year, [6])], fields=DATED)
    during = landsift.classify(*LABELLED, "--from", "2019-09-01", "--reference", "r.gpkg")["assessment"]
    after = landsift("assess", "map.tif", "--reference", "r.gpkg", "--field", "crop")
    assert [(own["count"], own["overall_accuracy"]) for own in (during, after)] == [(6 * FIELD**2, 1)] * 2
    assert warned(after, "18 features", "another season")


def test_plots_of_several_years_are_pooled(landsift, years):
    plots = [
        (point(col, row), 10.0 * int(years.truth[year][row, col]), year)
        for year in (2018, 2019)
        for row in range(2, 30, 5)
        for col in range(year % 2, 40, 5)
    ]
    write_vector("p.gpkg", plots, fields=("yield", "year"))
    call = ["estimate", *SERIES, "--labels", "p.gpkg", "--field", "yield", "-k", 3, "--from", "2021-09-01"]
    assert landsift(*call, "-o", "yield.tif")["samples"] == len(plots)
    np.testing.assert_allclose(read("yield.tif"), 10 * years.truth[2021], 1e-5)


def test_tables_of_several_years_pool_by_the_number_of_the_period(landsift, years):
    def extract(year, month):
        dates = ["--from", f"{year}-{month}-01", "--to", f"{year + 1}-06-30", "--where", f"\"from\" LIKE '{year}%'"]
        return landsift("extract", *LABELLED, *dates, "-o", f"{year}.csv")["output"]

    tables = [extract(2018, 10), extract(2019, 10)]
    assert landsift("train", "--samples", *tables, "-o", "m.model")["samples"] == 2 * 24 * FIELD**2
    mapped = landsift.map(*SERIES, "--model", "m.model", "--from", "2021-10-01", "--to", "2022-06-30")
    assert (mapped == years.truth[2021]).all()
    assert "another time of year" in landsift.fails(3, "train", "--samples", *tables, extract(2020, "09"), "-o", "x")

"""A composite, a table, a map and points that the release cbfbb77 made of one small series still open."""

import json
from pathlib import Path

import numpy as np
import pytest
from series import Series
from support import ROOT, column, read

DATA = ROOT / "tests/data"


@pytest.fixture
def series(landsift):
    return [*Series([10, 20, 40, 50], size=(12, 20)).files, "--period", "month"]


def test_a_composite_and_a_table_give_the_map_of_then(landsift, series):
    expected = read(DATA / "released-map.tif")
    assert (landsift.map(DATA / "released-composite.tif", "--labels", "labels.tif") == expected).all()
    landsift("train", "--samples", DATA / "released-samples.csv", "-o", "table.model")
    assert (landsift.map(DATA / "released-composite.tif", "--model", "table.model") == expected).all()
    landsift("train", *series, "--labels", "labels.tif", "-o", "series.model")
    assert (landsift.map(DATA / "released-composite.tif", "--model", "series.model") == expected).all()


def test_points_give_their_maps_areas(landsift):
    call = ["--reference", DATA / "released-points.geojson", "--field", "map_class"]
    adjusted = landsift("assess", DATA / "released-map.tif", *call)["area_adjusted"]
    assert column(adjusted, "area_ha") == pytest.approx(np.bincount(read(DATA / "released-map.tif").ravel())[1:] / 100)


def test_a_batch_record_of_format_3_is_read_whole(landsift, scene):
    landsift("train", "scene.tif", "--labels", "labels.tif", "-o", "m.model")
    call = ["batch", "scene.tif", "--model", "m.model", "--out-dir", "out"]
    landsift(*call)
    path = Path("out/.landsift/scene.json")
    kept, own = json.loads((DATA / "batch-record-3.json").read_text()), json.loads(path.read_text())
    path.write_text(json.dumps(kept | {"source": own["source"], "map": own["map"]}))
    entry = landsift(*call)["scenes"][0]
    assert entry == {"scene": "scene.tif", "status": "skipped", "output": "out/scene.tif", **kept["result"]}

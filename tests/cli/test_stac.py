"""STAC Items, in the forms of each catalogue."""

import json
import random
from pathlib import Path

import numpy as np
import pytest
from products import CLASSES, CLEAR, REFLECTANCE, coded, landsat, quality
from support import noted, other_warnings, read, write

LABELS = ["--labels", "labels.tif"]
BANDS = {"B8A": "nir", "B04": "red", "B02": "blue"}
DECLARED = {"raster:bands": [{"nodata": 0, "scale": 1e-4, "offset": -0.1}]}
EARTH_SEARCH = {"s2:processing_baseline": "05.09", "earthsearch:boa_offset_applied": True}


@pytest.fixture(autouse=True)
def _labels(landsift):
    write("labels.tif", CLASSES)


def save(assets, properties, name="S2A_33SWA_20190611_0_L2A"):
    properties = {"datetime": "2019-06-12T10:00:00Z", **properties}
    item = {"type": "Feature", "stac_version": "1.0.0", "id": name, "properties": properties, "assets": assets}
    Path("in/item.json").write_text(json.dumps(item))
    return "in/item.json"


def sentinel(offset=0, properties=EARTH_SEARCH, fields=DECLARED, base="./"):
    """The assets that are no bands do not exist."""
    assets = {"visual": {"href": "TCI.tif", "eo:bands": [{"name": "B04"}, {"name": "B03"}, {"name": "B02"}]}}
    assets |= {"aot": {"href": "AOT.tif", "roles": ["data"]}, "scl": {"href": base + "SCL.tif"}}
    write("in/SCL.tif", quality(4, 9, 3, 0, np.uint8))
    for band, common in BANDS.items():
        write(f"in/{band}.tif", coded(common, 1e-4, offset))
        assets[f"{band}-jp2"] = {"href": f"{band}.jp2", **fields}
        assets[band] = {"href": f"{base}{band}.tif", "eo:bands": [{"common_name": "rededge"}], **fields}
    return save(assets, properties)


def red_of(summary):
    band = next(band for band in summary["bands"] if band["common_name"] == "red")
    return (read(band["file"]) * band["scale"] + band["offset"])[CLEAR]


@pytest.mark.parametrize(
    ("offset", "properties", "fields"),
    [
        (0, EARTH_SEARCH, DECLARED),
        (-0.1, {**EARTH_SEARCH, "earthsearch:boa_offset_applied": False}, DECLARED),
        (-0.1, {"s2:processing_baseline": "05.00"}, DECLARED),
        (-0.1, {"s2:processing_baseline": "04.00"}, {}),
        (0, {"s2:processing_baseline": "03.00"}, {}),
        (-0.1, {}, {"raster:scale": 1e-4, "raster:offset": -0.1, "nodata": 0}),
        (-0.1, {}, {"bands": [{"raster:scale": 1e-4, "raster:offset": -0.1}]}),
    ],
)
def test_each_catalogue_gives_the_right_units(landsift, offset, properties, fields):
    item = sentinel(offset, properties, fields)
    for scene in (item, "in"):
        summary = landsift.classify(scene, *LABELS)
        assert [band["common_name"] for band in summary["bands"]] == ["blue", "red", "nir08"]
        assert red_of(summary) == pytest.approx(REFLECTANCE["red"][CLEAR])
        assert (summary["date"], summary["pixels"], other_warnings(summary)) == ("2019-06-12", CLEAR.sum(), [])
    assert landsift("info", item)["files"][0]["product"] == "Sentinel-2 Level-2A"


def test_an_offset_is_never_applied_twice(landsift):
    assert "--band-offset 0" in landsift.refuses(3, sentinel(0, {}), *LABELS)
    assert noted(landsift.classify(sentinel(0, {}, {}), *LABELS), "no offset")
    false_flag = sentinel(0, EARTH_SEARCH | {"earthsearch:boa_offset_applied": False})
    assert red_of(landsift.classify(false_flag, *LABELS)) == pytest.approx(REFLECTANCE["red"][CLEAR])
    assert landsift.classify(false_flag, *LABELS, "--bands", "nir")["bands"][0]["offset"] == 0


def test_assets_and_items_on_a_server(landsift, server):
    expected = landsift.map(sentinel(), *LABELS)
    url = server.url("in/").removeprefix("/vsicurl/")
    Path("items").mkdir()
    Path("items/x").write_text(Path(sentinel(base="/in/")).read_text())
    assert (landsift.map(url.replace("in/", "items/x"), *LABELS) == expected).all()
    sentinel()
    summary = landsift.classify(url + "item.json?token=secret", *LABELS)
    assert (read("map.tif") == expected).all()
    assert "secret" not in json.dumps(summary)
    assert (landsift.map(sentinel(base=url), *LABELS) == expected).all()
    Path("in/B04.tif").unlink()
    assert "B04.tif" in landsift.refuses(3, "in/item.json", *LABELS)
    assert len(landsift.classify("in/item.json", *LABELS, "--bands", "blue,nir")["bands"]) == 2


def test_a_folder_is_read_although_its_item_links_to_a_server(landsift, server):
    requests = []
    server.fault = requests.append
    sentinel(-0.1, {}, base=server.url("in/").removeprefix("/vsicurl/"))
    assert red_of(landsift.classify("in", *LABELS)) == pytest.approx(REFLECTANCE["red"][CLEAR])
    assert requests == []


@pytest.mark.parametrize("level", [1, 2])
def test_an_item_without_units_has_those_of_its_product(landsift, level):
    name = landsat(level=level)
    Path(name).rename("in")
    assets = {file.name.split("_T1_")[1]: {"href": file.name} for file in Path("in").iterdir()}
    summary = landsift.classify(save(assets, {}, name), *LABELS)
    assert red_of(summary) == pytest.approx(REFLECTANCE["red"][CLEAR])
    assert (len(summary["bands"]), summary["pixels"]) == (7, CLEAR.sum())


def test_an_item_of_an_unknown_sensor_names_its_bands(landsift):
    write("in/image.tif", [coded(name, 2e-5, 0, nodata=7) for name in ("red", "nir")])
    bands = [{"eo:common_name": name, "raster:scale": 2e-5, "nodata": 7} for name in ("red", "nir")]
    item = save({"image": {"href": "image.tif", "bands": bands, "roles": ["data"]}}, {}, "flight-12")
    summary = landsift.classify(item, *LABELS, "--bands", "nir")
    assert (summary["bands"][0]["scale"], summary["pixels"]) == (2e-5, 30 * 36)


def test_what_is_no_single_whole_item_is_refused(landsift):
    item = Path(sentinel())
    whole = item.read_text()
    item.write_text(f'{{"type": "FeatureCollection", "features": [{whole}]}}')
    assert landsift.classify(item, *LABELS)["pixels"] == CLEAR.sum()
    item.write_text(f"[{whole}, {whole.replace('_0_L2A', '_1_L2A')}]")
    assert "2 STAC Items" in landsift.refuses(3, item, *LABELS)
    for text in (whole[:-9], whole.replace("0.0001", '"x"'), whole.replace("0.0001", "0")):
        item.write_text(text)
        assert all("item.json is" in landsift.refuses(3, scene, *LABELS) for scene in (item, "in"))


def test_an_item_with_any_value_of_a_wrong_type_is_read_or_refused(landsift):
    path, dice = Path(sentinel()), random.Random(0)
    whole = path.read_text()
    for _ in range(40):
        item = parent = json.loads(whole)
        while True:
            key = dice.choice(list(parent) if isinstance(parent, dict) else range(len(parent)))
            if not isinstance(parent[key], dict | list) or dice.random() < 0.2:
                break
            parent = parent[key]
        parent[key] = dice.choice([None, 1, "", [], {}, [[]], True])
        path.write_text(json.dumps(item))
        assert landsift.run("info", path).returncode in (0, 3), item


def test_an_item_collection_stands_for_its_items(landsift):
    items = []
    for month, offset in ((7, 0), (5, -0.1), (6, 0)):
        path = Path(
            sentinel(
                offset,
                {"datetime": f"2019-0{month}-02T10:00:00Z", "earthsearch:boa_offset_applied": not offset},
                base=f"{month}/",
            )
        )
        items.append(json.loads(path.read_text()) | {"id": f"S2A_33SWA_{month}_L2A"})
        Path("in").rename(str(month))
    Path("all.json").write_text(json.dumps({"type": "FeatureCollection", "features": items}))
    Path("7/B04.tif").unlink()
    call = ["composite", "all.json", "--period", "month", "--bands", "red", "-o", "cube.tif"]
    assert "7/B04.tif" in landsift.fails(3, *call)
    periods = landsift(*call, "--to", "2019-06")["periods"]
    assert [period["acquisitions"][0]["scene"] for period in periods] == [
        f"S2A_33SWA_{m}_L2A in all.json" for m in (5, 6)
    ]
    np.testing.assert_allclose(read("cube.tif"), [np.where(CLEAR, REFLECTANCE["red"], np.nan)] * 2, rtol=1e-6)

import json
import os
import signal
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import geopandas
import landsift as package
import numpy as np
import pandas as pd
import pytest
from distributed import Client, LocalCluster
from landsift.distributed import _GpuRanks, classify_mosaic, classify_scenes
from series import Series
from support import about, box, make_scene, read, write, write_vector

pytestmark = pytest.mark.usefixtures("landsift")


@pytest.fixture
def client():
    with (
        LocalCluster(n_workers=2, threads_per_worker=1, host="127.0.0.1", dashboard_address=None) as cluster,
        Client(cluster) as client,
    ):
        yield client


@pytest.fixture
def mosaic(landsift):
    """Writes big.tif and m.model, and returns their map."""
    values, classes = make_scene(height=150, width=170, spread=40)
    write("big.tif", values, transform=(500_000, 10, 1, 4_000_000, 1, -10))
    landsift(
        "train",
        write("t.tif", values[:, :30]),
        "--labels",
        write("l.tif", classes[:30]),
        "--context",
        5,
        "-o",
        "m.model",
    )
    return landsift.map("big.tif", "--model", "m.model", "--majority", 3)


def test_every_command_is_a_function_that_gives_the_same_pixels(landsift, scene):
    assert {command["name"] for command in package.describe()["commands"]} <= set(package.__all__)
    write("-Área 1.tif", scene - 100.0, nodata=-99)
    result = package.classify(
        Path("-Área 1.tif"), labels="labels.tif", output="py.tif", bands=[1, 3], k=3, nodata=-98, window=(1, 2, 30, 20)
    )
    assert result["pixels"] == (read("py.tif") > 0).sum()
    words = ["--labels", "labels.tif", "--bands", "1,3", "-k", 3, "--nodata=-98", "--window", 1, 2, 30, 20]
    assert (read("py.tif") == landsift.map("./-Área 1.tif", *words)).all()
    assert package.filter("median", "scene.tif", output="median.tif")["width"] == 40


def test_errors_and_warnings_are_pythons(landsift, scene, monkeypatch):
    with pytest.raises(package.InputError, match="^[^:]*missing.tif"):
        package.info("missing.tif")
    with pytest.raises(package.UsageError, match="exists"):
        package.zoom("scene.tif", output="labels.tif")
    with pytest.warns(package.LandsiftWarning, match="ten a feature"):
        package.train("scene.tif", labels="labels.tif", method="max-likelihood", max_samples=50, output="m.model")
    with pytest.raises(package.InputError) as caught:
        package.batch(["scene.tif", "missing.tif"], model="m.model", out_dir="out")
    assert [entry["status"] for entry in caught.value.result["scenes"]] == ["done", "failed"]
    monkeypatch.setenv("LANDSIFT", "/nowhere")
    with pytest.raises(package.LandsiftError, match="not found"):
        package.info()


def test_a_mosaic_survives_the_loss_of_a_worker(landsift, mosaic, client):
    victim = next(iter(client.run(os.getpid).values()))
    with ThreadPoolExecutor() as pool:
        job = pool.submit(
            classify_mosaic, client, "big.tif", model="m.model", output="whole.tif", window_size=32, majority=3
        )
        while len(list(Path().glob(".whole.tif.unfinished-*/*.tif"))) < 4 and not job.done():
            time.sleep(0.01)
        os.kill(victim, signal.SIGKILL)
        assert not job.done()
        result = job.result(120)
    assert (read("whole.tif") == mosaic).all()
    assert (result["windows"], result["classes"][0]["pixels"]) == (30, (mosaic == 1).sum())
    assert about("whole.tif")["metadata"]["IMAGE_STRUCTURE"]["LAYOUT"] == "COG"
    assert about("whole.tif")["geoTransform"] == about("big.tif")["geoTransform"]
    assert Path("whole.qml").read_text() == Path("map.qml").read_text()


@pytest.mark.parametrize("output", ["whole.tif", "whole.vrt"])
def test_a_mosaic_that_is_killed_goes_on_from_its_finished_windows(landsift, mosaic, client, output):
    words = f"Client('{client.scheduler.address}'), 'big.tif', model='m.model', output='{output}'"
    code = "from distributed import Client; from landsift.distributed import classify_mosaic; "
    code += f"classify_mosaic({words}, window_size=32, majority=3)"
    with subprocess.Popen([sys.executable, "-c", code]) as caller:
        while len(list(Path().glob(f".{output}.unfinished-*/*.json"))) < 4:
            assert caller.poll() is None
            time.sleep(0.01)
        caller.kill()
    result = classify_mosaic(client, "big.tif", model="m.model", output=output, window_size=32, majority=3)
    assert 4 * 10 * 32 <= result["resumed_pixels"] < mosaic.size
    assert (read(output) == mosaic).all()
    assert result["classes"][0]["pixels"] == (mosaic == 1).sum()
    assert not list(Path().glob(".whole*"))


def test_a_series_is_mapped_window_by_window_to_the_same_pixels(landsift, client):
    first, later = Series(range(0, 90, 9)), Series(range(0, 90, 9), 2022, seed=1)
    for date in later.dates:
        write(f"masks/{date}.tif", np.eye(30, 40, date.day, np.uint8))
    write("dem.tif", np.random.default_rng(0).random((30, 40), np.float32))
    recipe = ["--period", "month", "--index", "ndvi", "--dem", "dem.tif", "--context", 3]
    landsift("train", *first.files, *recipe, "--labels", "labels.tif", "-o", "m.model")
    options = {"model": "m.model", "mask": "masks/*.tif", "mask_values": 1, "dem": "dem.tif", "from_": "2022-01-01"}
    package.classify(first.files + later.files, output="map.tif", **options)
    client.run(os.chdir, "/")
    assert classify_mosaic(client, later.files, output="whole.tif", window_size=16, **options)["windows"] == 6
    assert (read("whole.tif") == read("map.tif")).all()


def test_workers_are_given_frames_and_find_zones(landsift, scene, client):
    landsift("train", "scene.tif", "--labels", "labels.tif", "-o", "m.model")
    write_vector("part.gpkg", [(box(5, 5, 30, 20), "north")])
    expected = landsift.map("scene.tif", "--model", "m.model", "--crop", "part.gpkg")
    client.run(os.chdir, "/")
    options = {"model": package.load("m.model"), "crop": geopandas.read_file("part.gpkg"), "window_size": 16}
    classify_mosaic(client, "scene.tif", output="whole.tif", **options)
    assert np.array_equal(read("whole.tif"), expected)
    classify_scenes(client, ["scene.tif"], model="m.model", out_dir="maps", zones="part.gpkg", zone_field="class")
    assert "north" in Path("maps/summary.json").read_text()


def test_a_worker_that_joins_late_is_used(landsift, mosaic, client):
    client.cluster.scale(0)
    while client.nthreads():
        time.sleep(0.01)
    scenes = [write(f"in/{index}.tif", read("big.tif")) for index in range(6)]
    with ThreadPoolExecutor() as pool:
        job = pool.submit(classify_scenes, client, scenes, model="m.model", out_dir="out", majority=3)
        client.cluster.scale(1)
        assert [entry["status"] for entry in job.result(120)["scenes"]] == ["done"] * 6


def test_workers_that_see_the_same_gpus_take_them_in_turn(client):
    workers = sorted(client.nthreads())
    ranks = _GpuRanks(client)
    assert [ranks.of(worker, workers) for worker in workers] == [0, 1]
    for worker, order in zip(workers, ("0,1", "1,0"), strict=True):
        client.run(lambda order=order: os.environ.update(CUDA_VISIBLE_DEVICES=order), workers=[worker])
    ranks = _GpuRanks(client)
    assert [ranks.of(worker, workers) for worker in workers] == [0, 0]


def test_scenes_are_shared_out_and_summarised_together(landsift, mosaic, client):
    scenes = [write(f"in/{index}.tif", read("big.tif")) for index in range(9)]
    with pytest.raises(package.InputError, match="missing.tif") as caught:
        classify_scenes(client, [*scenes, "missing.tif"], model="m.model", out_dir="out", majority=3)
    assert [entry["status"] for entry in caught.value.result["scenes"]] == ["done"] * 9 + ["failed"]
    assert all((read(f"out/{index}.tif") == mosaic).all() for index in range(9))
    result = classify_scenes(client, scenes, model="m.model", out_dir="out", majority=3)
    assert [(Path(entry["scene"]).name, entry["status"]) for entry in result["scenes"]] == [
        (f"{i}.tif", "skipped") for i in range(9)
    ]
    assert sorted(path.name for path in Path("out").glob("summary*")) == ["summary.csv", "summary.json"]
    assert len(Path("out/summary.csv").read_text().splitlines()) == 1 + 9 * 3


def test_the_command_line_starts_a_cluster_and_makes_a_vrt_that_can_be_moved(landsift, mosaic):
    Path("run.conf").write_text("majority = 3\n")
    Path("here").mkdir()
    words = [
        "mosaic",
        "big.tif",
        "--model",
        "m.model",
        "-o",
        "here/m.vrt",
        "--window-size",
        "100",
        "--config",
        "run.conf",
        "--json",
    ]
    assert json.loads(subprocess.check_output([sys.executable, "-m", "landsift._dask_command", *words]))["windows"] == 4
    Path("here").rename("there")
    assert (read("there/m.vrt") == mosaic).all()
    assert landsift("assess", "there/m.vrt", "--reference", "map.tif")["overall_accuracy"] == 1


def test_join_refuses_parts_that_do_not_make_one_map(landsift, scene):
    for name, words in {
        "a": (0, 0, 20, 30),
        "b": (21, 0, 19, 30),
        "c": (19, 0, 21, 30),
        "d": (20, 0, 20, 30, "-k", 3),
    }.items():
        landsift("classify", "scene.tif", "--labels", "labels.tif", "-o", f"{name}.tif", "--window", *words)
    for other, cause in {"b.tif": "gap", "c.tif": "overlap", "d.tif": "differ", "labels.tif": "--window"}.items():
        assert cause in landsift.fails(3, "join", "a.tif", other, "-o", "whole.tif")


def test_frames_serve_as_labels_reference_zones_and_samples(landsift, scene):
    areas = [(box(0, 0, 7, 5), "wet"), (box(7, 0, 7, 5), "dry"), (box(14, 0, 6, 5), "town"), (box(0, 5, 7, 5), "dry")]
    write_vector("areas.gpkg", areas)
    expected = landsift.map("scene.tif", "--labels", "areas.gpkg")
    frame = geopandas.read_file("areas.gpkg").to_crs("EPSG:4326").astype({"class": "category"}).assign(fid=1)
    for labels in (frame.set_axis(list("aabb")), [frame[:2], frame[2:]]):
        package.classify("scene.tif", labels=labels, field="class", output="frame.tif", overwrite=True)
        assert (read("frame.tif") == expected).all()
    accuracy = landsift("assess", "map.tif", "--reference", "areas.gpkg")["matrix"]
    assert package.assess("map.tif", reference=frame, field="class")["matrix"] == accuracy
    assert {zone["zone"] for zone in package.areas("map.tif", zones=frame, zone_field="class")["zones"]} == set(
        frame["class"]
    )

    package.extract("scene.tif", labels=frame, field="class", output="rows.csv")
    package.train(samples=pd.read_csv("rows.csv"), output="rows.model")
    assert (landsift.map("scene.tif", "--model", "rows.model") == expected).all()
    with pytest.raises(package.UsageError, match="^labels has no field 'cover'; its fields are: class, fid$"):
        package.train("scene.tif", labels=frame, field="cover", output="none.model")


def test_messages_name_parameters_as_python_spells_them(scene):
    with pytest.raises(package.UsageError, match="^`folds` needs `validate`$"):
        package.train("scene.tif", labels="labels.tif", folds=3, output="m.model")
    with pytest.raises(package.UsageError, match='^align="nodes" needs a whole `factor`, not 1.5$'):
        package.zoom("scene.tif", align="nodes", factor=1.5, output="large.tif")
    with pytest.raises(package.InputError, match="--my-scene.tif"):
        package.zoom("--my-scene.tif", output="large.tif")

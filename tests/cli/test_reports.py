import csv
import json
import re
import shutil
import subprocess
from pathlib import Path
from urllib.parse import unquote

import numpy as np
import pytest
from support import TRAINED, box, column, write, write_vector

NAMES = ["=SUM(A1)", "<b>bold</b><script>document.title='run'</script>", 'Łąki, "wet"']


@pytest.fixture
def summary(landsift, scene):
    with Path("legend.csv").open("w", newline="") as file:
        csv.writer(file).writerows([("id", "name"), *enumerate(NAMES, 1)])
    reports = [word for ending in ("html", "csv", "json", "txt") for word in ("--report", f"r.{ending}")]
    call = [
        "scene.tif",
        "--labels",
        "labels.tif",
        "--legend",
        "legend.csv",
        "--reference",
        "truth.tif",
        "--area-adjusted",
    ]
    return landsift.classify(*call, *reports)


def in_browser(page, script):
    """The value of a JavaScript expression in the loaded page, 1280 pixels wide."""
    browser = shutil.which("chromium") or pytest.skip("no Chromium")
    probe = f"<script>onload=()=>document.body.textContent=encodeURIComponent(JSON.stringify({script}))</script>"
    Path("probe.html").write_text(Path(page).read_text() + probe)
    flags = ["--headless", "--no-sandbox", "--disable-gpu", "--disable-background-networking", "--window-size=1280,900"]
    call = [
        browser,
        *flags,
        f"--user-data-dir={Path('profile').absolute()}",
        "--dump-dom",
        Path("probe.html").absolute().as_uri(),
    ]
    dom = subprocess.run(call, capture_output=True, text=True, check=True).stdout
    return json.loads(unquote(re.search(r"<body>(.*)</body>", dom, re.S)[1]))


def test_the_json_and_text_reports_are_the_summarys(summary):
    assert json.loads(Path("r.json").read_text()) == {**summary["assessment"], "warnings": summary["warnings"]}
    assert f"{summary['assessment']['overall_accuracy']:.1%}" in Path("r.txt").read_text()


def test_the_csv_report_has_the_figures_and_keeps_names_as_text(summary):
    rows = list(csv.reader(Path("r.csv").read_text(encoding="utf-8-sig").splitlines()))
    assert ["overall_accuracy", str(summary["assessment"]["overall_accuracy"])] in rows
    top = next(i for i, row in enumerate(rows) if row and row[0].startswith("reference"))
    assert rows[top][1:] == ["'" + NAMES[0], *NAMES[1:]]
    assert [list(map(int, row[1:])) for row in rows[top + 1 : top + 4]] == summary["assessment"]["unweighted"]["matrix"]
    assert not any(cell.startswith("=") for row in rows for cell in row)


def test_the_page_stands_alone_and_keeps_names_as_text(summary):
    assert not re.search(r"https?:|href=|src=\"(?!data:)|url\(", Path("r.html").read_text())
    page = in_browser(
        "r.html",
        "{title: document.title, text: document.body.innerText, widths: [...document.images].map(i => i.naturalWidth),"
        " legend: [...document.querySelectorAll('.legend li')].map(e => e.textContent),"
        " charts: document.querySelector('.together').querySelectorAll('polyline').length}",
    )
    assert (page["title"], page["legend"], page["widths"], page["charts"]) == (
        "Accuracy of map.tif",
        NAMES,
        [40, 40, 40],
        3,
    )
    for words in (
        "Map class",
        "Reference class",
        "Error matrix, area-adjusted",
        "Error matrix, unweighted",
        "Accuracy by class, unweighted",
        "EPSG:32633",
        "Mapped areas",
        "Spectral signatures",
        "truth.tif",
        "manhattan",
    ):
        assert words in page["text"]


def test_the_page_fits_44_classes(landsift):
    Path("legend.csv").write_text(
        "id,name\n" + "".join(f"{i},{'Land principally occupied by ' * 3}{i}\n" for i in range(101, 145))
    )
    truth, mapped = np.random.default_rng(0).integers(101, 145, (2, 500, 500))
    landsift(
        "assess",
        write("m.tif", mapped),
        "--reference",
        write("r.tif", truth),
        "--legend",
        "legend.csv",
        "--report",
        "r.html",
    )
    overflow, font = in_browser(
        "r.html",
        "[Math.max(...[document.documentElement, document.querySelector('.scroll')]"
        ".map(e => e.scrollWidth - e.clientWidth)),"
        " parseFloat(getComputedStyle(document.querySelector('.matrix td')).fontSize)]",
    )
    assert overflow == 0
    assert font >= 9


def test_an_unknown_kind_of_report_is_refused(landsift, scene):
    assert ".html, .csv" in landsift.fails(2, "assess", "truth.tif", "--reference", "truth.tif", "--report", "r.docx")


def test_a_report_needs_no_reference(landsift, scene):
    summary = landsift.classify(*TRAINED, "--report", "r.html", "--report", "r.json", "--title", "Our <valley>")
    assert "assessment" not in summary
    (whole,) = json.loads(Path("r.json").read_text())["zones"]
    assert column(whole, "pixels") == column(summary, "pixels")
    page = in_browser(
        "r.html", "{title: document.title, text: document.body.innerText, images: document.images.length}"
    )
    assert (page["title"], page["images"]) == ("Our <valley>", 2)
    assert "Mapped areas" in page["text"]
    assert "needs a --report" in landsift.fails(2, "areas", "map.tif", "--title", "Ours")
    assert "ends in .html" in landsift.fails(2, "areas", "map.tif", "--beside", "scene.tif", "--report", "a.csv")


def test_a_column_of_areas_has_one_number_of_decimals(landsift):
    write("m.tif", np.repeat([1, 2], [3, 99_997]).reshape(100, -1))
    write_vector("zones.gpkg", [(box(0, 0, 2, 1), "<u>small</u>"), (box(0, 0, 900, 90), "large")])
    landsift("areas", "m.tif", "--zones", "zones.gpkg", "--beside", "m.tif", "--report", "r.html")
    areas, zones = in_browser(
        "r.html",
        "['.list:not(.settings) td:nth-child(3)', '.zone']"
        ".map(s => [...document.querySelectorAll(s)].map(e => e.textContent))",
    )
    assert areas == ["0.030", "999.970", "1,000.000", "0.020", "0.020", "0.030", "809.970", "810.000"]
    assert zones == ["<u>small</u>", "large"]


def test_a_report_shows_none_of_the_users_folders(landsift, scene):
    home = Path("Ann Other/my maps").absolute()
    home.mkdir(parents=True)
    for name in ("scene.tif", "labels.tif"):
        shutil.copy(name, home)
    (home / "legend.csv").write_text("id,name\n1,Trees/shrubs\n")
    call = [home / "scene.tif", "--labels", home / "labels.tif", "--legend", home / "legend.csv"]
    reports = ["--report", "r.html", "--report", "r.txt", "--report", "r.csv"]
    landsift("classify", *call, "--reference", "Ann Other/my maps/labels.tif", "-o", home / "m.tif", *reports)
    for report in reports[1::2]:
        text = Path(report).read_text()
        assert "labels.tif holds the map" in text
        assert "Trees/shrubs" in text
        assert not re.search("Ann|my maps", re.sub(r"base64,[^\"]*", "", text))

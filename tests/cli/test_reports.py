import csv
import json
import re
import shutil
import subprocess
from pathlib import Path
from urllib.parse import unquote

import numpy as np
import pytest
from support import write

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
    assert [list(map(int, row[1:])) for row in rows[top + 1 : top + 4]] == summary["assessment"]["matrix"]
    assert not any(cell.startswith("=") for row in rows for cell in row)


def test_the_page_stands_alone_and_keeps_names_as_text(summary):
    assert not re.search(r"https?:|href=|src=\"(?!data:)|url\(", Path("r.html").read_text())
    page = in_browser(
        "r.html",
        "{title: document.title, text: document.body.innerText, widths: [...document.images].map(i => i.naturalWidth),"
        " legend: [...document.querySelectorAll('.legend li')].map(e => e.textContent),"
        " charts: document.querySelectorAll('svg').length}",
    )
    assert (page["title"], page["legend"], page["widths"], page["charts"]) == (
        "Accuracy of map.tif",
        NAMES,
        [40, 40],
        3,
    )
    for words in (
        "Map class",
        "Reference class",
        "Area-adjusted",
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

"""The walks of the manual run as they are printed, and the manual's links lead somewhere."""

import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
PAGES = [ROOT / "README.md", ROOT / "sample_scenes/README.md", *(ROOT / "docs").rglob("*.md")]


def blocks(text, language):
    return "".join(re.findall(rf"^```{language}\n(.*?)^```$", text, re.MULTILINE | re.DOTALL))


@pytest.mark.parametrize("walk", ["scene", "year", "change", "notebook"])
def test_a_walk_prints_what_its_page_shows(walk, tmp_path):
    text = (ROOT / f"docs/walks/{walk}.md").read_text()
    words = ["bash", "-ec", blocks(text, "sh")]
    if walk == "notebook":
        pytest.importorskip("landsift._core")
        words = [sys.executable, "-c", blocks(text, "python")]
    (tmp_path / "sample_scenes").symlink_to(ROOT / "sample_scenes")
    path = f"{Path(os.environ.get('LANDSIFT', sys.executable)).parent}:{os.environ['PATH']}"
    environment = os.environ | {"PATH": path, "TMPDIR": str(tmp_path), "MPLBACKEND": "agg"}
    result = subprocess.run(words, cwd=tmp_path, env=environment, capture_output=True, text=True, check=False)
    assert result.returncode == 0, result.stderr
    shown, printed = blocks(text, "text").splitlines(), iter(result.stdout.splitlines())
    assert shown
    assert "LandsiftWarning" not in result.stderr
    assert [line for line in shown if line not in printed] == [], result.stdout


def anchors(page):
    headings = re.findall(r"^#+ (.*)", page.read_text(), re.MULTILINE)
    return {re.sub(r"[^\w\- ]", "", heading.lower()).replace(" ", "-") for heading in headings}


def test_every_link_has_its_page_and_heading():
    broken = []
    for page in PAGES:
        for path, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text()):
            target = page.parent / path if path else page
            if not target.exists() or (anchor and anchor not in anchors(target)):
                broken.append(f"{page.name}: {path}#{anchor}")
    assert broken == []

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


@pytest.mark.parametrize("walk", ["scene", "year", "change"])
def test_a_walk_prints_what_its_page_shows(walk, tmp_path):
    text = (ROOT / f"docs/walks/{walk}.md").read_text()
    words = ["bash", "-ec", blocks(text, "sh")]
    (tmp_path / "sample_scenes").symlink_to(ROOT / "sample_scenes")
    path = f"{Path(os.environ.get('LANDSIFT', sys.executable)).parent}:{os.environ['PATH']}"
    environment = os.environ | {"PATH": path, "TMPDIR": str(tmp_path)}
    result = subprocess.run(words, cwd=tmp_path, env=environment, capture_output=True, text=True, check=False)
    assert result.returncode == 0, result.stderr
    shown, printed = blocks(text, "text").splitlines(), iter(result.stdout.splitlines())
    assert shown
    assert [line for line in shown if line not in printed] == [], result.stdout


def shown_by(notebook):
    """Its printed lines, tables and pictures, but for the pictures' bytes, which depend on the fonts."""
    outputs = [output for cell in notebook.cells for output in cell.get("outputs", [])]
    printed = "".join(output.text for output in outputs if output.get("name") == "stdout")
    results = [output.data.get("text/html") or sorted(output.data) for output in outputs if "data" in output]
    return printed, results


def test_the_notebook_gives_the_outputs_that_it_shows(tmp_path):
    pytest.importorskip("landsift._core")
    nbclient = pytest.importorskip("nbclient")
    import nbformat
    from jupyter_client import AsyncKernelManager, kernelspec

    notebook = nbformat.read(ROOT / "docs/walks/notebook.ipynb", nbformat.NO_CONVERT)
    stored = shown_by(notebook)
    this_python = AsyncKernelManager(kernel_spec_manager=kernelspec.KernelSpecManager(kernel_dirs=[]))
    client = nbclient.NotebookClient(notebook, km=this_python, resources={"metadata": {"path": ROOT / "docs/walks"}})
    client.execute(cleanup_kc=True, env=os.environ | {"TMPDIR": str(tmp_path), "IPYTHONDIR": str(tmp_path)})
    assert shown_by(notebook) == stored
    assert "The same map: True" in stored[0]
    assert "LandsiftWarning" not in str(notebook)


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

"""What the program prints and records is safe to show and to pass on."""

import unicodedata
from pathlib import Path

import pytest
from support import point, write_vector


@pytest.mark.parametrize(
    "query",
    [
        "sp=r&sig=SECRET/SECRET.x",
        "rscd=filename*=UTF-8''s.tif&sig=SECRET",
        'a="b"<c>&sig=SECRET',
    ],
)
def test_a_signed_url_leaves_no_secret(landsift, expected, server, query):
    scene, labels, lost, mapped = (
        server.url(f"{name}.tif?{query}", "me:SECRET@") for name in ("scene", "labels", "lost", "map")
    )
    calls = [
        ["train", scene, "--labels", labels, "-o", "m.model"],
        ["classify", scene, "--labels", labels, "--validate", "--report", "r.html", "-o", "m.tif"],
        ["batch", scene, lost, "--mask", labels, "--model", "m.model", "--out-dir", "maps"],
        ["assess", mapped, "--reference", labels, "--report", "r.txt"],
        ["sample", mapped, "--count", 9, "-o", "p.gpkg"],
        ["info", scene, labels],
        ["info", lost],
    ]
    for call in calls:
        for form in ([], ["--json"]):
            result = landsift.run(*call, *form, "--overwrite")
            assert result.returncode == (3 if lost in call else 0), result.stderr
            assert "SECRET" not in result.stdout + result.stderr
    assert Path("maps/scene.tif").exists()
    assert not [path for path in Path().rglob("*") if path.is_file() and b"SECRET" in path.read_bytes()]


def test_a_url_with_spaces_leaves_no_secret(landsift, server):
    assert "SECRET" not in landsift.fails(3, "info", server.url("my scene.tif?a=b; c=d&sig=SECRET", "me:p@SECRET@"))


def test_names_neither_steer_the_terminal_nor_shift_the_table(landsift, scene):
    names = ["森林", "e\u0301tang", "\x1b[2Jx", "\x9b31my", "a\u202eb"]
    labels = write_vector(
        "l.gpkg", [(point(i, 0), name) for i, name in enumerate(names)] + [(point(99, 0), "\x1b]0;z")]
    )
    result = landsift.run("train", "scene.tif", "--labels", labels, "-o", "m.model")
    assert "]0;z" in result.stderr
    assert not {"\x1b", "\x9b", "\u202e"} & set(result.stdout + result.stderr)

    def width(line):
        return sum(0 if unicodedata.combining(c) else 2 if unicodedata.east_asian_width(c) == "W" else 1 for c in line)

    table = [line for line in result.stdout.splitlines() if line.startswith("  ")]
    assert [width(line) for line in table] == [len(table[0])] * 6

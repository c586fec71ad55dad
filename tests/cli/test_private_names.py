"""A library's files are compiled as one, so a name in one file's unnamed namespace could hide or overload a name that
another file uses, and the compiler would not always say so."""

import re

import pytest
from support import ROOT

FOLDERS = [*sorted((ROOT / "libgeo/geo").iterdir()), ROOT / "tools/cli", ROOT / "cuda"]
APART = re.compile("geo/(search|image/cpu|learn/methods)/|cuda/(search|image)/")
DECLARATION = re.compile(
    r"^(?:(?:class|struct|enum class) (?:alignas\(.*\) )?(\w+)"
    r"|(?!template|namespace|using)\w[^(=\n]*?[ &*>](\w+)(?:\(| =|\{))",
    re.M,
)


def code_of(path):
    return re.sub(r'"(?:\\.|[^"\\\n])*"|//.*', "", path.read_text())


def names_in(code):
    return {kind or other for kind, other in DECLARATION.findall(code)}


@pytest.mark.parametrize("folder", FOLDERS, ids=lambda folder: folder.name)
def test_no_private_name_can_take_the_place_of_another(folder):
    public = {name for own in FOLDERS for header in own.rglob("*.hpp") for name in names_in(code_of(header))}
    files = {path: code_of(path) for path in folder.rglob("*.c*") if not APART.search(str(path))}
    private = {
        path: names_in("".join(re.findall(r"^namespace \{$(.*?)^\}  // namespace$", path.read_text(), re.M | re.S)))
        for path in files
    }
    clashes = [
        f"{name}: {path.name}, {other.name}"
        for path, names in private.items()
        for other, code in files.items()
        for name in (names & (public | private[other]) - {"__launch_bounds__"} if other != path else ())
        if re.search(rf"(?<![\w.>:]){name}\(", code) or (name[0].isupper() and re.search(rf"(?<![\w:]){name}\b", code))
    ]
    assert not clashes, "\n".join(clashes)

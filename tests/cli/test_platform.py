"""Only libgeo/geo/platform speaks to the operating system, so that a port to another adds files there and no more."""

import re

from support import ROOT

SOURCES = [
    path
    for folder in ("libgeo", "cuda", "tools")
    for ending in ("cpp", "hpp", "cu", "cuh")
    for path in (ROOT / folder).rglob(f"*.{ending}")
    if ROOT / "libgeo/geo/platform" not in path.parents
]
# Any other header that ends in .h is taken to be the system's.
LIBRARIES = (
    "arm_neon|immintrin|cairo|cpl_|cuda|fmt/|gdal|geodesic|hwy/|libdeflate|muParser|nanobind/|ogr|proj|pybind11/|"
    "rawdataset|tbb/|tiffio|unicode/|zlib"
)
SYSTEM_HEADER = rf"^#\s*include <(?:(?!{LIBRARIES}).*\.h|csignal)>"
SYSTEM_BRANCH = r"^#\s*(?:if|elif).*(?:_WIN|_MSC_VER|__APPLE__|__linux|__unix|__GLIBC|__MINGW|__CYGWIN|BSD|_POSIX).*"


def test_no_other_folder_includes_a_system_header_or_asks_for_the_system():
    pattern = re.compile(f"{SYSTEM_HEADER}|{SYSTEM_BRANCH}", re.M)
    assert SOURCES
    assert [(path.name, line) for path in SOURCES for line in pattern.findall(path.read_text())] == []

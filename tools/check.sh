#!/usr/bin/env bash
# Installs what is missing, builds landsift, and runs the linters and the tests.
set -euo pipefail
cd "$(dirname "$0")/.."

tools/setup.sh git ccache clang clang-format clang-tidy libclang-rt-dev libgtest-dev libbenchmark-dev gdal-bin \
  python3-venv python3-gdal python3-numpy python3-scipy python3-sklearn python3-pytest python3-pytest-xdist \
  pybind11-dev python3-geopandas python3-rioxarray dpkg-dev file qgis python3-qgis
# Ubuntu ships Chromium only as a snap; there the tests of the page in a browser are skipped unless it is installed.
if grep -qx ID=debian /etc/os-release; then tools/setup.sh chromium; fi
if [[ ! -x build/venv/bin/dask ]]; then
  echo "Installing ruff, mypy and Dask with pip into build/venv"
  /usr/bin/python3 -m venv --system-site-packages build/venv
  build/venv/bin/pip install -q ruff==0.6.9 mypy==1.11.2 distributed==2025.1.0
fi
PATH=$PWD/build/venv/bin:$PATH

sources() { git ls-files --cached --others --exclude-standard "$@"; }

sources '*.cpp' '*.hpp' '*.cu' '*.cuh' | xargs clang-format --dry-run --Werror
ruff format --check
ruff check
mypy

# One architecture is quicker to compile, and its PTX runs on every later GPU.
export CUDAARCHS=${CUDAARCHS:-75}
export CMAKE_CXX_COMPILER_LAUNCHER=ccache CMAKE_CUDA_COMPILER_LAUNCHER=ccache CCACHE_BASEDIR=$PWD
cmake --preset dev --log-level=WARNING
cmake --build --preset dev --parallel "$(nproc)"
build/dev/bin/landsift-tests --gtest_brief=1 --gtest_output=xml:build/dev/unit-tests.xml
tests/fuzz/run.sh 10
python -m pytest -q -n auto --junitxml=build/dev/cli-tests.xml
tests/packages.sh

# clang-tidy cannot parse CUDA, so .cu files have nvcc's warnings only. Its host code needs the toolkit's headers.
# It takes each file alone, so it also finds an include that is missing.
cmake --preset dev -B build/tidy --log-level=WARNING -DCMAKE_UNITY_BUILD=OFF >/dev/null
unparsed='^$'
grep -q cuda/runtime.cpp build/tidy/compile_commands.json || unparsed='^cuda/'
sources '*.cpp' ':!docs' | grep -v "$unparsed" | xargs -n 1 -P "$(nproc)" clang-tidy -p build/tidy --quiet 2>&1 |
  { grep -v 'warnings\? generated' || true; }
clang-tidy --quiet docs/examples/library/*.cpp -- -std=c++20 -Ilibgeo

skipped() { awk '{ count += gsub(/<skipped/, "") } END { print count }' "build/dev/$1-tests.xml"; }
echo "All checks passed. Skipped: $(skipped unit) tests that need a GPU, and $(skipped cli) others."

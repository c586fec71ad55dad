#!/usr/bin/env bash
# Installs what is missing, builds landsift, and runs the linters and the tests. It prints each stage's time.
set -euo pipefail
cd "$(dirname "$0")/.."

PATH=$PWD/build/venv/bin:$PATH
# One architecture is quicker to compile, and its PTX runs on every later GPU.
export CUDAARCHS=${CUDAARCHS:-75}
export CMAKE_CXX_COMPILER_LAUNCHER=ccache CMAKE_CUDA_COMPILER_LAUNCHER=ccache CCACHE_BASEDIR=$PWD

install_tools() {
  tools/setup.sh git ccache clang clang-format clang-tidy libclang-rt-dev libgtest-dev libbenchmark-dev gdal-bin \
    python3-venv python3-gdal python3-numpy python3-scipy python3-sklearn python3-pytest python3-pytest-xdist \
    pybind11-dev python3-geopandas python3-rioxarray python3-tqdm python3-matplotlib python3-nbclient python3-ipykernel \
    dpkg-dev file qgis python3-qgis xvfb xauth
  # Ubuntu ships Chromium only as a snap; there the tests of the page in a browser are skipped unless it is installed.
  if grep -qx ID=debian /etc/os-release; then tools/setup.sh chromium; fi
  if [[ ! -x build/venv/bin/dask ]]; then
    echo "Installing ruff, mypy and Dask with pip into build/venv"
    /usr/bin/python3 -m venv --system-site-packages build/venv
    build/venv/bin/pip install -q ruff==0.6.9 mypy==1.11.2 distributed==2025.1.0
  fi
}

run_quick_linters() {
  git ls-files --cached --others --exclude-standard '*.cpp' '*.hpp' '*.cu' '*.cuh' |
    xargs clang-format --dry-run --Werror
  ruff format --check
  ruff check
  mypy
}

build() {
  cmake --preset dev --log-level=WARNING
  cmake --build --preset dev --parallel "$(nproc)"
}

minutes() { printf '%3d:%02d' $(($1 / 60)) $(($1 % 60)); }

stage_times=()
stage() {
  local name=$1 start=$SECONDS
  shift
  "$@"
  stage_times+=("$(minutes $((SECONDS - start)))  $name")
  echo "${stage_times[-1]}"
}

stage "Installing" install_tools
stage "clang-format, ruff and mypy" run_quick_linters
stage "Building" build
stage "Unit tests" build/dev/bin/landsift-tests --gtest_brief=1 --gtest_output=xml:build/dev/unit-tests.xml
stage "Fuzzing" tests/fuzz/run.sh 10
stage "Tests of the program" python -m pytest -q -n auto --junitxml=build/dev/cli-tests.xml
stage "Packages" tests/packages.sh
stage "clang-tidy" python tools/lint_cpp.py

skipped() { awk '{ count += gsub(/<skipped/, "") } END { print count }' "build/dev/$1-tests.xml"; }
printf '%s\n' "" "${stage_times[@]}" "$(minutes $SECONDS)  In all"
echo "All checks passed. Skipped: $(skipped unit) tests that need a GPU, and $(skipped cli) others."

#!/usr/bin/env bash
# Builds landsift for the CPU against conda-forge's newest GDAL, in build/conda, and runs the tests. Further arguments
# go to pytest. It needs micromamba.
set -euo pipefail
cd "$(dirname "$0")/.."

environment=$PWD/build/conda/environment
newest=$(micromamba search -c conda-forge gdal | awk '$1 == "Version" && !seen++ { print $2 }')
[[ -d $environment ]] && action=install || action=create
micromamba "$action" -y -p "$environment" -c conda-forge "gdal=$newest" \
  c-compiler cxx-compiler cmake ninja pkg-config libboost-devel nanoflann libhwy tbb-devel fmt nlohmann_json eigen icu \
  muparser libtiff libdeflate zlib cairo freetype expat xorg-xorgproto gtest benchmark scipy scikit-learn \
  distributed pytest pytest-xdist pybind11 pip matplotlib-base
# These drivers are packages of their own, which can lag behind GDAL. Those of another version do not load.
micromamba install -y -p "$environment" -c conda-forge "libgdal-jp2openjpeg=$newest" "libgdal-netcdf=$newest" ||
  echo "GDAL $newest has no JPEG 2000 or NetCDF driver yet, so their tests are skipped."

# Activating the environment turns PROJ's network on.
run() { micromamba run -p "$environment" env PROJ_NETWORK=OFF "$@"; }
# conda-forge's builds of these can lag too, and PyPI's have a GDAL of their own.
run pip install -q geopandas rioxarray
run cmake --preset cpu -B build/conda/build --log-level=WARNING -DLANDSIFT_TESTS=ON -DLANDSIFT_PYTHON=ON \
  -DCMAKE_PREFIX_PATH="$environment"
run cmake --build build/conda/build --parallel "$(nproc)" --target landsift landsift-python landsift-tests
run build/conda/build/bin/landsift-tests --gtest_brief=1
# QGIS has a GDAL of its own.
run LANDSIFT=build/conda/build/bin/landsift python -m pytest -q -n auto -k 'not qgis' "$@"
echo "The tests pass with GDAL $newest."

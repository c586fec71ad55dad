#!/usr/bin/env bash
# Installs what is missing, builds landsift, maps the sample scene and checks the map on labels it was not trained on.
set -euo pipefail
cd "$(dirname "$0")/.."

tools/setup.sh
cmake --preset release --log-level=WARNING -DLANDSIFT_LOCAL_GPU=ON
cmake --build --preset release --parallel "$(nproc)"

PATH=$PWD/build/release/bin:$PATH
mkdir -p build/sample
set -x
landsift info
landsift classify sample_scenes/scene.tif --labels sample_scenes/training.tif --legend sample_scenes/legend.csv \
  -o build/sample/map.tif --preview build/sample/map.png --overwrite
landsift assess build/sample/map.tif --reference sample_scenes/reference.tif \
  --report build/sample/accuracy.html --overwrite

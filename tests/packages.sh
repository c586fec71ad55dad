#!/usr/bin/env bash
# Installs each package outside the checkout, and classifies the sample scene with it. It needs the dev build.
set -euo pipefail
cd "$(dirname "$0")/.."
root=$PWD
outside=$(mktemp -d)
trap 'rm -rf "$outside"' EXIT
training=("$root/sample_scenes/scene.tif" --labels "$root/sample_scenes/training.tif" -q)
build/dev/bin/landsift classify "${training[@]}" -o "$outside/expected.tif"
gives_the_map() { "$1" classify "${training[@]}" -o "$outside/map.tif" --overwrite && cmp "$outside"/{map,expected}.tif; }

cpack --config build/dev/CPackConfig.cmake -B "$outside" >/dev/null
dpkg-deb --field "$outside"/landsift_*.deb Depends | grep -q libgdal
dpkg-deb --extract "$outside"/landsift_*.deb "$outside/deb"
usr=$outside/deb/usr
gives_the_map "$usr/bin/landsift"
grep -q '^.SS classify' "$usr/share/man/man1/landsift.1"
# shellcheck source=/dev/null
source "$usr/share/bash-completion/completions/landsift"
COMP_WORDS=(landsift classify --metric eu)
_landsift landsift eu --metric
[[ ${COMPREPLY[*]} == euclidean ]]

cmake -S "$usr/share/doc/landsift/docs/examples/library" -B "$outside/example" -G Ninja -DCMAKE_PREFIX_PATH="$usr" >/dev/null
cmake --build "$outside/example" >/dev/null
mkdir "$outside/mapped"
(cd "$outside/mapped" && ../example/map-scene "$root/sample_scenes" && ../example/two-at-once "$root/sample_scenes") >/dev/null
checksum() { gdalinfo -checksum "$1" | grep Checksum; }
for map in map knn; do [[ $(checksum "$outside/mapped/$map.tif") == $(checksum "$outside/expected.tif") ]]; done
"$usr/bin/landsift" train "${training[@]}" -o "$outside/m.model"
# shellcheck disable=SC2046
[[ $("$outside/example/one-pixel" "$outside/m.model" $(gdallocationinfo -valonly sample_scenes/scene.tif 9 9)) == \
  $(gdallocationinfo -valonly "$outside/expected.tif" 9 9) ]]

# With the same compiler name and flags, and pip's clone below the checkout, ccache has all the objects already.
mkdir -p build/pip
export CXX=${CXX:-c++} CMAKE_ARGS=-DLANDSIFT_WERROR=ON TMPDIR=$root/build/pip
python3 -m pip wheel -q --no-deps -w "$outside" .
for source in "$outside"/landsift-*.whl "git+file://$root"; do
  /usr/bin/python3 -m venv --clear "$outside/venv"
  "$outside/venv/bin/pip" install -q "$source"
  gives_the_map "$outside/venv/bin/landsift"
  (cd "$outside" && env -u LANDSIFT venv/bin/python -c 'import landsift; assert landsift.info("map.tif")["files"]')
  (cd "$outside" && venv/bin/python -c 'import landsift; assert landsift.load("m.model").n_features_in_ == 6')
done
# Beside NumPy 2, a recent scikit-learn, and a rasterio that has a GDAL of its own.
"$outside/venv/bin/pip" install -q pytest==9.2.0 scikit-learn==1.9.1 geopandas==1.2.1 rioxarray==0.19.0 dask==2026.11.0 \
  matplotlib nbclient ipykernel
env -u LANDSIFT -u PYTHONPATH SCIPY_ARRAY_API=1 "$outside/venv/bin/pytest" -q --noconftest --disable-warnings \
  -o pythonpath= tests/cli/test_scikit_learn.py tests/cli/test_manual.py
echo "The packages work."

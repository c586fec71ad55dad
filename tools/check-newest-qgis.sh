#!/usr/bin/env bash
# Runs the plugin's tests in conda-forge's newest QGIS, which it installs in build/conda. Further arguments go to pytest.
# It needs micromamba and the dev build.
set -euo pipefail
cd "$(dirname "$0")/.."

environment=$PWD/build/conda/qgis
newest=$(micromamba search -c conda-forge qgis | awk '$1 == "Version" && !seen++ { print $2 }')
[[ -d $environment ]] && action=install || action=create
micromamba "$action" -y -p "$environment" -c conda-forge "qgis=$newest" pytest pytest-xdist

# Activating the environment turns PROJ's network on.
micromamba run -p "$environment" env PROJ_NETWORK=OFF python -m pytest -q -n auto \
  tests/cli/test_qgis.py tests/cli/test_dock.py tests/cli/test_releases.py -k "qgis or dock" "$@"
echo "The tests pass in QGIS $newest."

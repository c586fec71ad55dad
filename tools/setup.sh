#!/usr/bin/env bash
# Installs what building landsift needs on Debian or Ubuntu, and any further packages given as arguments.
set -euo pipefail

as_root() { if [[ $EUID == 0 ]]; then "$@"; else sudo "$@"; fi; }

install_missing() {
  local missing=()
  for package in "$@"; do
    [[ $(dpkg-query -W -f '${db:Status-Status}' "$package" 2>/dev/null) == installed ]] || missing+=("$package")
  done
  ((${#missing[@]})) || return 0
  echo "Installing with apt-get: ${missing[*]}"
  as_root apt-get update -qq
  as_root env DEBIAN_FRONTEND=noninteractive apt-get install -qq -y --no-install-recommends "${missing[@]}"
}

install_missing g++ python3 python3-dev cmake ninja-build pkg-config libgdal-dev libproj-dev libnanoflann-dev \
  libboost-program-options-dev libhwy-dev libtbb-dev libfmt-dev nlohmann-json3-dev libicu-dev libcairo2-dev \
  libeigen3-dev libmuparser-dev libtiff-dev libdeflate-dev zlib1g-dev fonts-dejavu-core "$@"

if command -v nvcc >/dev/null || [[ -x ${CUDA_HOME:-/usr/local/cuda}/bin/nvcc ]]; then exit 0; fi
if [[ -e /proc/driver/nvidia/version ]] || command -v nvidia-smi >/dev/null; then
  # The distribution's own toolkit can bring a driver library that breaks the installed one, so it is not taken unasked.
  cat <<'TEXT'
This machine has an NVIDIA driver but no nvcc, so the build will be CPU-only.
To use the GPU, install CUDA Toolkit 12 or later from https://developer.nvidia.com/cuda-downloads
(or the package nvidia-cuda-toolkit, on Ubuntu 24.04, Debian 13 and later), and run this command again.
TEXT
fi

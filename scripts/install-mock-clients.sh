#!/usr/bin/env bash
# Installs the third-party programs that the tests run on the mock, beside the vendors' libraries (about 3 GB).
# ffmpeg, hashcat and clpeak come from the system's packages.
set -euo pipefail
source "$(dirname "$0")/conda-prefix.sh"

CONDA_OVERRIDE_CUDA=13.0 prefix python13 python=3.11 cuda-version=13.2 cuda-core cuda-bindings pyopencl gpustat
CONDA_OVERRIDE_CUDA=12.9 prefix python12 python=3.11 cuda-version=12.9 pycuda cuda-nvcc-impl cuda-cudart-dev \
  libcublas-dev

path=$vendor/system-information
package=systeminformation@6.0.2
if [ "$(cat "$path/.made-from" 2>/dev/null)" != "$package" ]; then
  npm install --loglevel=error --prefix "$path" --ignore-scripts "$package"
  echo "$package" >"$path/.made-from"
fi

#!/usr/bin/env bash
# Installs what the scan is tested against, outside the checkout: NVIDIA's compiler and cuobjdump from conda-forge, and
# node-llama-cpp's CUDA builds from npm (about 2 GB in all).
set -euo pipefail
source "$(dirname "$0")/conda-prefix.sh"

prefix nvcc13 cuda-version=13.2 cuda-nvcc=13.2.51 cuda-cuobjdump=13.2.51

builds=$vendor/llama-builds
packages=(@node-llama-cpp/linux-x64-cuda@3.22.3 @node-llama-cpp/linux-x64-cuda-ext@3.22.3
  @node-llama-cpp/win-x64-cuda@3.21.1)
if [ "$(cat "$builds/.made-from" 2>/dev/null)" != "${packages[*]}" ]; then
  rm -rf "$builds"
  mkdir -p "$builds"
  echo '{ "private": true }' >"$builds/package.json"
  # Without --force, npm refuses a package for another system.
  (cd "$builds" && npm install --loglevel=error --save-exact --ignore-scripts --force "${packages[@]}")
  echo "${packages[*]}" >"$builds/.made-from"
fi

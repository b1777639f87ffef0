#!/usr/bin/env bash
# Installs the vendors' real libraries and headers from conda-forge (about 3 GB), for the
# table generator and the tests. They stay outside the checkout, because none may be shipped.
set -euo pipefail
source "$(dirname "$0")/conda-prefix.sh"

# The versions are pinned because the committed tables are checked against them.
prefix current cuda-version=13.2 cuda-compat=13.2.0 cuda-cudart-dev=13.2.51 cuda-driver-dev=13.2.51 \
  cuda-nvrtc-dev=13.2.51 cuda-nvml-dev=13.2.51 cuda-nvcc-tools=13.2.51 libcusparse-dev=12.7.9.17 \
  libcublas-dev=13.3.0.5 libcufft-dev=12.2.0.37 libcurand-dev=10.4.2.51 libcusolver-dev=12.1.0.51 \
  libcudnn-dev=9.20.0.48 nccl=2.29.3.1 opencl-headers=2025.06.13
prefix previous cuda-compat=12.9.1 cuda-cudart-dev=12.9.79 cuda-crt-dev_linux-64=12.9.86
prefix hip-vulkan hip-runtime-amd=6.3.3 libvulkan-headers=1.4.341.0
prefix opencl-loader ocl-icd=2.3.4

# With --tools: the cross compiler, the workflow linter and a Windows Node, in $vendor/tools and windows.
if [ "${1:-}" = --tools ]; then
  prefix tools zig=0.15.2 actionlint
  prefix windows --platform win-64 nodejs=20
fi

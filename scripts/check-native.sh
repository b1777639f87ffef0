#!/usr/bin/env bash
# Lints the C++, builds it with cmake-js under AddressSanitizer and UBSan, and fails every call of every smoke test on it.
set -euo pipefail
cd "$(dirname "$0")/.."
git ls-files '*.cc' '*.c' '*.h' | xargs clang-format --dry-run --Werror

out=$PWD/build-sanitized
npx cmake-js rebuild --out "$out/build" --log-level error --parallel "$(nproc)" \
  --CDCMAKE_CXX_FLAGS="-Wall -Wextra -Werror -fsanitize=address,undefined -fno-sanitize-recover=all" >/dev/null
git ls-files 'native/addon/*.cc' 'native/mock/*.cc' | xargs -P "$(nproc)" -n 1 clang-tidy --quiet -p "$out/build"

# This variable makes the package load that build. Node itself frees little at exit, so leaks are left to leaks().
export GPU_ERRORS_PREBUILD=$out ASAN_OPTIONS=detect_leaks=0
[ "$(npx tsx -p "require('./lib/native/addon').addonPath()")" = "$out/build/Release/gpu_errors.node" ]
LD_PRELOAD="$(c++ -print-file-name=libasan.so) $(c++ -print-file-name=libstdc++.so)" \
  node node_modules/jest/bin/jest.js --runInBand test/every-call.test.js

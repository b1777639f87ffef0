#!/usr/bin/env bash
# Lints the C++, builds it with cmake-js under AddressSanitizer and UBSan, and tests the mock on that.
# Then it calls the mock from many threads under ThreadSanitizer.
set -euo pipefail
cd "$(dirname "$0")/.."
git ls-files '*.cc' '*.c' '*.h' | xargs clang-format --dry-run --Werror

out=$PWD/build-sanitized
npx cmake-js rebuild --out "$out/build" --log-level error --parallel "$(nproc)" \
  --CDCMAKE_CXX_FLAGS="-Wall -Wextra -Werror -fsanitize=address,undefined -fno-sanitize-recover=all" >/dev/null
git ls-files 'native/addon/*.cc' 'native/mock/*/*.cc' native/mock/exports.cc 'native/mock-audit/*.cc' | xargs -P "$(nproc)" -n 1 clang-tidy --quiet -p "$out/build"

# This variable makes the package load that build. Node itself frees little at exit, so leaks are left to leaks().
export GPU_ERRORS_PREBUILD=$out ASAN_OPTIONS=detect_leaks=0
[ "$(npx tsx -p "require('./lib/native/addon').addonPath()")" = "$out/build/Release/gpu_errors.node" ]
LD_PRELOAD="$(c++ -print-file-name=libasan.so) $(c++ -print-file-name=libstdc++.so)" \
  node node_modules/jest/bin/jest.js --runInBand test/every-call.test.js test/mock-every-function.test.js \
  test/mock-memory.test.js

# ThreadSanitizer has to be in a program from its start, so the mock is compiled into one. It cannot live with every
# randomised layout of memory, and a container may forbid turning that off.
mapfile -t sources < <(node scripts/native-targets.js mock sources)
c++ -std=c++17 -g -pthread -fsanitize=thread "${sources[@]}" test/fixtures/native/mock_threads.cc -o "$out/threads"
fixed_layout=(setarch "$(uname -m)" --addr-no-randomize)
"${fixed_layout[@]}" true 2>/dev/null || fixed_layout=()
TSAN_OPTIONS=halt_on_error=1 "${fixed_layout[@]}" "$out/threads"

#!/usr/bin/env bash
# Runs the named prebuilds: linux-arm64 under qemu, and win32-x64 under wine. It needs Debian's or Ubuntu's qemu-user
# or wine, `scripts/install-vendor.sh --tools`, and `npm run build:prebuilds --` with the same names.
set -euo pipefail
cd "$(dirname "$0")/.."
[ $# -gt 0 ] || set -- linux-arm64 win32-x64
vendor=$(node -p "require('./scripts/vendor').root")
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

mkdir "$work/package"
cp -r dist prebuilds package.json test/fixtures/emulated.js "$work/package"
cd "$work/package"

check_arm64() {
  # Debian's arm64 Node, unpacked into a folder with package lists of its own.
  local arm=$vendor/arm64
  if [ ! -x "$arm/usr/bin/node" ]; then
    mkdir -p "$work/apt/lists/partial" "$work/apt/archives/partial" "$arm"
    local apt=(apt-get -qq -o APT::Architecture=arm64 -o APT::Architectures=arm64 -o APT::Sandbox::User=root
      -o "Dir::State=$work/apt" -o Dir::State::status=/dev/null -o "Dir::Cache=$work/apt")
    "${apt[@]}" update
    "${apt[@]}" install --yes --download-only --no-install-recommends nodejs
    for deb in "$work"/apt/archives/*.deb; do dpkg-deb --extract "$deb" "$arm"; done
  fi
  printf '#!/bin/sh\nexec qemu-aarch64 -L "%s" "%s/usr/bin/node" "$@"\n' "$arm" "$arm" >"$work/node"
  chmod +x "$work/node"
  # The kernel cannot start an arm64 program by itself, so the smoke test's children go through qemu too.
  GPU_ERRORS_NODE=$work/node "$work/node" emulated.js linux-arm64
}

# Under wine, Node cannot write to a Unix pipe.
windows_node() {
  local status=0
  wine "$work/My App.exe" "$@" >"$work/output" 2>&1 </dev/null || status=$?
  cat "$work/output"
  wineserver --wait
  return $status
}

# Compiles the C source $2 into the DLL $1, with the remaining arguments.
windows_dll() {
  mkdir -p "$(dirname "$1")"
  echo "$2" >"${1%.dll}.c"
  "$vendor/tools/bin/zig" cc -target x86_64-windows-gnu -shared -o "$1" "${1%.dll}.c" "${@:3}"
}

check_windows() {
  export WINEPREFIX=$work/wine WINEDEBUG=-all
  wine winecfg -v win10
  # Electron and single executables are not called node.exe, and no file of that name may be found.
  cp "$vendor/windows/node.exe" "$work/My App.exe"
  windows_node emulated.js win32-x64

  # pip puts cuSPARSE and the nvJitLink that it imports into separate wheels, neither of them on PATH.
  local wheels=$work/site-packages/nvidia
  windows_dll "$wheels/nvjitlink/bin/nvJitLink_120_0.dll" 'int linked(void) { return 12; }'
  windows_dll "$wheels/cusparse/bin/cusparse64_12.dll" \
    'int linked(void); int cusparseGetProperty(int part, int *value) { *value = linked(); return 0; }' \
    "$wheels/nvjitlink/bin/nvJitLink_120_0.lib"
  PYTHONPATH=Z:$work/site-packages windows_node -e \
    "require('assert').equal(require('gpu-errors').cusparse.version(), '12.12.12'); console.log('cuSPARSE loads from wheels')"
}

for target in "$@"; do
  case $target in
    linux-arm64) check_arm64 ;;
    win32-x64) check_windows ;;
    *) echo "check-emulated.sh runs linux-arm64 and win32-x64, not $target" >&2; exit 2 ;;
  esac
done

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

check_windows() {
  export WINEPREFIX=$work/wine WINEDEBUG=-all
  wine winecfg -v win10
  # Electron and single executables are not called node.exe, and no file of that name may be found.
  cp "$vendor/windows/node.exe" "$work/My App.exe"
  # Under wine, Node cannot write to a Unix pipe.
  local status=0
  wine "$work/My App.exe" emulated.js win32-x64 >"$work/output" 2>&1 </dev/null || status=$?
  cat "$work/output"
  wineserver --wait
  return $status
}

for target in "$@"; do
  case $target in
    linux-arm64) check_arm64 ;;
    win32-x64) check_windows ;;
    *) echo "check-emulated.sh runs linux-arm64 and win32-x64, not $target" >&2; exit 2 ;;
  esac
done

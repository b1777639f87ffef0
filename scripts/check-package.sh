#!/usr/bin/env bash
# Packs the checkout, lints the tarball, and runs the smoke test outside the checkout after each way to install.
# It needs a prebuild for this machine (`npm run build:prebuilds`). The git install takes the last commit.
set -euo pipefail
cd "$(dirname "$0")/.."
root=$PWD
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
fail() { echo "check-package.sh: $1" >&2; exit 1; }

tarball=$work/$(npm pack --silent --pack-destination "$work")
bytes=$(wc -c <"$tarball")
echo "The tarball has $bytes bytes"
[ "$bytes" -lt 5000000 ] || fail "the tarball is not under 5 MB"
tar tzf "$tarball" >"$work/files"
ours='^package/(README\.md|LICENSE|package\.json|binding\.gyp|CMakeLists\.txt|scripts/(install|native-targets)\.js|dist/.*\.(m?js|d\.ts)'
ours+='|docs/.*\.md|native/.*\.(h|cc|inc|map)|prebuilds/(README\.md|[^/]+/gpu.errors[^/]*))$'
if grep -Ev "$ours" "$work/files"; then fail "the tarball holds these files, which are not the package's"; fi
npx publint --strict "$tarball"
npx attw "$tarball"

# Makes an application in a new folder, and goes there.
application() {
  echo "== $1"
  cd "$(mktemp -d -p "$work")"
  echo '{ "private": true }' >package.json
}
smoke() { node_modules/.bin/gpu-errors smoke --mock=auto --faults --require cuda,cusparse,opencl; }
compiled() { [ -f node_modules/gpu-errors/build/Release/gpu_errors.node ]; }

application "from the tarball"
npm install --silent "$tarball"
if compiled; then fail "the install compiled, though a prebuild fits"; fi
smoke

application "from the tarball, with no scripts and no compiler"
mkdir bin
ln -s "$(node -p process.execPath)" "$(command -v npm)" "$(command -v sh)" bin
PATH=$PWD/bin npm install --silent --ignore-scripts "$tarball"
# PoCL links each kernel with ld, which this PATH lacks.
PATH=$PWD/bin node_modules/.bin/gpu-errors smoke --mock=always --faults

application "from a git URL"
# This compiler notes each time that it is given the addon's first file.
printf '#!/bin/sh\ncase "$*" in *addon/addon.cc*) echo >>"%s";; esac\nexec c++ "$@"\n' "$PWD/compilations" >counting-c++
chmod +x counting-c++
CXX=$PWD/counting-c++ npm install --silent "git+file://$root"
compiled || fail "the install from git did not compile"
[ "$(wc -l <compilations)" = 1 ] || fail "the install from git compiled more than once"
smoke

application "from source, with cmake-js"
npm install --silent --ignore-scripts "$tarball"
rm -r node_modules/gpu-errors/prebuilds
"$root/node_modules/.bin/cmake-js" rebuild --directory node_modules/gpu-errors --log-level error --parallel "$(nproc)" >/dev/null
smoke

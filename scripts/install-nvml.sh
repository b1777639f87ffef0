#!/usr/bin/env bash
# Unpacks NVIDIA's real NVML beside the other vendor libraries, for the tests of health(). It comes with the driver, so
# conda-forge lacks it, and Debian has it in non-free. The system's own packages and sources stay as they are.
set -euo pipefail
path=$(node -p "require(process.argv[1]).root" "$(cd "$(dirname "$0")" && pwd)/vendor")/nvml
package=libnvidia-ml1
[ "$(cat "$path/.made-from" 2>/dev/null)" = "$package" ] && exit

# shellcheck disable=SC2016
archive=$(apt-get indextargets --format '$(REPO_URI) $(RELEASE)' 'Label: Debian' | sort -u | sed -n 1p)
[ -n "$archive" ] || { echo "install-nvml.sh needs Debian, after apt-get update" >&2; exit 1; }

work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
mkdir -p "$work/lists/partial"
echo "deb [signed-by=/usr/share/keyrings/debian-archive-keyring.gpg] $archive non-free" >"$work/sources.list"
apt=(apt-get -qq -o "Dir::Etc::SourceList=$work/sources.list" -o Dir::Etc::SourceParts=- -o "Dir::Cache=$work"
  -o "Dir::State::Lists=$work/lists" -o "APT::Sandbox::User=$(id -un)")
"${apt[@]}" update
(cd "$work" && "${apt[@]}" download "$package" && dpkg -x ./*.deb unpacked)

rm -rf "$path"
mkdir -p "$path"
cp "$(find "$work/unpacked" -type f -name 'libnvidia-ml.so.*')" "$path/libnvidia-ml.so.1"
echo "$package" >"$path/.made-from"

# Sourced by the scripts that install from conda-forge.
vendor=${GPU_ERRORS_VENDOR:-$HOME/.cache/gpu-errors/vendor}
command -v micromamba >/dev/null || { echo "$0 needs micromamba on the PATH" >&2; exit 1; }

# Makes the prefix $1 from the remaining arguments, unless it was made from just those.
prefix() {
  local path=$vendor/$1
  shift
  [ "$(cat "$path/.made-from" 2>/dev/null)" = "$*" ] && return
  rm -rf "$path"
  micromamba create --quiet --yes --prefix "$path" --override-channels --channel conda-forge "$@"
  echo "$*" >"$path/.made-from"
}

#!/usr/bin/env bash
# Builds a wheel that carries its own libraries, into dist/ or the folder that is given.
# PYTHON names an interpreter that has requirements-dev.txt. With ccache, what build/ compiled is reused.
set -euo pipefail

root=$(cd "$(dirname "$0")/../.." && pwd)
output=${1:-$root/dist}
python=${PYTHON:-python3}
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

# The cache is hit only from a folder as deep as build/, with the same flags.
settings=(-C build-dir=build-wheel)
if [[ -f $root/build/CMakeCache.txt ]]; then
  while IFS=:= read -r name _ value; do
    settings+=(-C "cmake.define.$name=$value")
  done < <(grep -E '^(ISOLUME_WERROR|CMAKE_C(XX)?_COMPILER(_LAUNCHER)?):' "$root/build/CMakeCache.txt")
fi

"$python" -m pip wheel --quiet --no-deps --no-build-isolation "${settings[@]}" --wheel-dir "$work" "$root"
scripts=$("$python" -c 'import sysconfig; print(sysconfig.get_path("scripts"))') # patchelf is there
PATH=$scripts:$PATH "$python" -m auditwheel repair --wheel-dir "$output" "$work"/*.whl

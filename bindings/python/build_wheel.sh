#!/usr/bin/env bash
# usage: build_wheel.sh [OUTPUT_FOLDER]
# Packs what `./run build` made into a wheel that carries its own libraries. It goes to dist/ by default.
set -euo pipefail

root=$(cd "$(dirname "$0")/../.." && pwd)
build=$root/build
if ! grep -qsx 'ISOLUME_PYTHON:BOOL=ON' "$build/CMakeCache.txt"; then
  echo "build_wheel.sh: $build has no Python module; run ./run build first" >&2
  exit 1
fi
python=$(sed -n 's/^Python_EXECUTABLE:[A-Z]*=//p' "$build/CMakeCache.txt")
python=${python:-python3}
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

cmake --build "$build" --target isolume_python isolume_command
"$python" -m pip wheel --quiet --disable-pip-version-check --no-deps --no-build-isolation --wheel-dir "$work" \
  --config-settings cmake.source-dir=cmake/wheel_of_build --config-settings "cmake.define.ISOLUME_BUILD=$build" "$root"
scripts=$("$python" -c 'import sysconfig; print(sysconfig.get_path("scripts"))') # patchelf is there
PATH=$scripts:$PATH "$python" -m auditwheel repair --wheel-dir "${1:-$root/dist}" "$work"/*.whl

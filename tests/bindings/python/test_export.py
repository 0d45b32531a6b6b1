"""Exporting from Python. The C++ tests run the exports."""

import json

import pytest

import isolume as il


def test_the_manifest_names_files_that_are_there(chain, frame, tmp_path):
    path = il.export(chain, frame, tmp_path / "new", targets=["hlsl", "msl"])
    manifest = json.loads(path.read_text())
    assert set(manifest["targets"]) == {"hlsl", "msl"}
    assert manifest["images"][manifest["output"]]["width"] == 96
    for dispatch in manifest["dispatches"]:
        assert "numthreads" in (path.parent / dispatch["shaders"]["hlsl"]).read_text()
        assert "kernel void main0" in (path.parent / dispatch["shaders"]["msl"]).read_text()
    assert 5**3 * 16 in [table["bytes"] for table in manifest["tables"]]
    for table in manifest["tables"]:
        assert (path.parent / table["file"]).stat().st_size == table["bytes"]


@pytest.mark.parametrize(("fuse", "passes"), [(True, [2]), (False, [1, 1])])
def test_fusing_is_a_choice(pixels, tmp_path, fuse, passes):
    path = il.export(il.Pipeline([il.Exposure(1)]), pixels, str(tmp_path), targets="spirv", fuse=fuse)
    assert [len(dispatch["passes"]) for dispatch in json.loads(path.read_text())["dispatches"]] == passes


def test_an_unknown_target_is_refused(chain, frame, tmp_path):
    with pytest.raises(il.Error, match="unknown export target 'wgsl'"):
        il.export(chain, frame, tmp_path, targets="wgsl")

import shutil
import subprocess

import numpy as np
import pytest

import isolume as il
from isolume.recipe import format_recipe, load_recipe, parse_recipe, read_camera, save_recipe

WARM = "LUT_1D_SIZE 2\n0.02 0 0\n1 0.9 0.8\n"


def pixels(pipe):
    return pipe.run(il.demo_frame(48, 32), backend="cpu").image


@pytest.fixture
def pipe(tmp_path):
    (tmp_path / "show").mkdir()
    (tmp_path / "show/warm.cube").write_text(WARM)
    stages = [il.Exposure(ev=1 / 3), il.Bloom(levels=3, name="glow"), il.Tonemap("hable")]
    return il.Pipeline([*stages, il.Lut(tmp_path / "show/warm.cube"), il.Encode()], working_space="acescg")


def test_a_saved_recipe_gives_the_same_bits_in_python_and_in_the_command(pipe, tmp_path):
    save_recipe(pipe, tmp_path / "show/look.toml")
    shutil.move(tmp_path / "show", tmp_path / "moved")
    assert np.array_equal(pixels(load_recipe(tmp_path / "moved/look.toml")), pixels(pipe))
    command = ["isolume", "render", "demo:48x32", "--recipe", "moved/look.toml", "-o", "out.png"]
    subprocess.run(command, cwd=tmp_path, check=True)
    assert np.array_equal(il.read(tmp_path / "out.png").color, pixels(pipe))


def test_text_is_self_contained_unless_a_folder_is_given(pipe, tmp_path):
    beside, alone = format_recipe(pipe, tmp_path), format_recipe(pipe)
    assert 'table = "show/warm.cube"' in beside
    assert np.array_equal(pixels(parse_recipe(beside, tmp_path)), pixels(pipe))
    shutil.rmtree(tmp_path / "show")
    assert np.array_equal(pixels(parse_recipe(alone)), pixels(pipe))


def test_an_unknown_key_gives_its_line():
    with pytest.raises(il.Error, match=r"line 4: unknown bloom setting 'level' \(did you mean 'levels'"):
        parse_recipe("version = 1\n[[stage]]\ntype = 'bloom'\nlevel = 3\n")


def test_a_camera_file_is_checked_whole(tmp_path):
    (tmp_path / "camera.json").write_text('{"fov_y": 40, "depth": "radial"}')
    assert read_camera(tmp_path / "camera.json") == il.Camera(fov_y=40, depth="radial")
    (tmp_path / "camera.toml").write_text("depth = 'radial'")
    with pytest.raises(il.Error, match="a camera takes one of"):
        read_camera(tmp_path / "camera.toml")

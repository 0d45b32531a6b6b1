"""Bad input gets one clear line and a non-zero exit, and writes nothing."""

import os
import shlex
from pathlib import Path

import numpy as np
import pytest
from command_support import in_an_empty_folder, refusal, write_cube, write_exr  # noqa: F401


def recipe(*types):
    return "version = 1\n" + "".join(f"[[stage]]\ntype = '{name}'\n" for name in types)


@pytest.fixture(autouse=True)
def files(in_an_empty_folder):  # noqa: F811
    for name in ["in.exr", "depth.exr", "shot.0001.exr", "shot.0002.exr", "shot.0003.exr", "taps/input.exr"]:
        write_exr(name, np.full((4, 4, 3), 0.5))
    Path("old.png").write_text("a picture from before")
    Path("cut.exr").write_bytes(Path("in.exr").read_bytes()[:100])
    Path("short.cube").write_text("LUT_3D_SIZE 2\n0 0 0\n")
    Path("backward.toml").write_text(recipe("tonemap", "bloom", "encode"))
    Path("twice.toml").write_text(recipe("tonemap", "tonemap", "encode"))
    Path("encodes.toml").write_text(recipe("encode", "encode"))
    Path("floats.toml").write_text(recipe("bloom"))
    Path("typo.toml").write_text(recipe("bloom") + "level = 3\n")
    Path("recipe.png").write_text(recipe("encode"))
    Path("camera.png").write_text("fov_y = 40")
    write_cube("look.cube")
    os.symlink("look.cube", "look.png")
    Path("graded.toml").write_text(
        recipe("tonemap", "lut") + "table = 'look.cube'\n[[stage]]\ntype = 'encode'"
    )


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("gone.exr", "gone.exr: cannot read it: No such file"),
        ("cut.exr", "cut.exr: "),
        ("taps", "taps: cannot read it"),
        ("gone.####.exr", "no file matches gone.####.exr"),
        ("in.exr --lut gone.cube", "gone.cube: cannot read it"),
        ("in.exr --lut short.cube", "short.cube: "),
        ("in.exr --recipe gone.toml", "gone.toml: cannot read it"),
        ("in.exr --recipe ''", "--recipe"),
        ("in.exr --recipe typo.toml", "typo.toml: line 4: unknown bloom setting 'level'"),
        ("in.exr --camera gone.json", "gone.json: cannot read it"),
        ("in.exr --camera fov=40", "unknown camera setting 'fov'"),
        ("in.exr --fov-y 200", "camera.fov_y must be"),
        ("in.exr --depth gone.exr", "gone.exr"),
        ("in.exr --layer diffuse", "no layer 'diffuse'"),
        ("in.exr --set bloom.levels=13", "bloom.levels must be a whole number from 1 to 12"),
        ("in.exr --set bloom.intensity=nan", "bloom.intensity must be"),
        ("in.exr --set bloom.level=3", "did you mean 'levels'"),
        ("in.exr --set tonemap.curve=ajx", "did you mean 'agx'"),
        ("in.exr --set bloom", "stage.setting=value"),
        ("in.exr --set 'tonemap.curve=a\nb'", "tonemap.curve"),
        ("in.exr --set ssao.radius=1", "ssao needs a"),
        ("in.exr --backend metal", "unknown backend 'metal'"),
        ("in.exr --threads -1", "thread count"),
        ("in.exr --fps 0", "fps must be"),
        ("in.exr --frames 1-2", "in.exr has no frame number"),
        ("in.exr --sharpen", "--sharpen"),
        ("in.exr --recipe backward.toml", "put bloom before tonemap"),
        ("in.exr --recipe twice.toml", "tonemap_2"),
        ("in.exr --recipe encodes.toml", "must be the last stage"),
        ("in.exr --recipe floats.toml", "old.png: "),
        ("in.exr --set encode.bits=32", "old.png: "),
        ("shot.####.exr", "would both be written to old.png"),
    ],
)
def test_the_old_output_survives(arguments, cause):
    assert cause in refusal("render", *shlex.split(arguments), "-o", "old.png")


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("in.exr", "--output is required"),
        ("in.exr -o new/out.jpg", ".png or .exr"),
        ("shot.####.exr -o new/####.jpg", ".png or .exr"),
        ("shot.####.exr -o new/ --recipe backward.toml", "put bloom before tonemap"),
        ("shot.####.exr -o new/ --recipe floats.toml", "shot.0001.png: "),
        ("shot.####.exr -o new/ --set bloom.levels=0", "bloom.levels"),
        ("shot.####.exr -o new/ --frames 7-9", "no input has a frame number in 7-9"),
        ("in.exr depth.exr -o new/####.png", "in.exr has no frame number"),
        ("in.exr in.exr -o new/", "would both be written"),
        ("in.exr -o ./in.exr", "also an input"),
        ("shot.####.exr -o shot.%04d.exr", "also an input"),
        ("in.exr --depth depth.exr -o depth.exr", "also an input"),
        ("in.exr --normal depth.exr -o depth.exr", "also an input"),
        ("in.exr --lut look.cube -o look.png", "also an input"),
        ("in.exr --recipe graded.toml -o look.png", "also an input"),
        ("in.exr --recipe recipe.png -o recipe.png", "also an input"),
        ("in.exr --camera camera.png -o camera.png", "also an input"),
        ("taps/input.exr --taps taps -o out.png", "also an input"),
        ("in.exr --taps new -o new/bloom.exr", "written twice"),
    ],
)
def test_outputs_that_cannot_be(arguments, cause):
    assert cause in refusal("render", *shlex.split(arguments))

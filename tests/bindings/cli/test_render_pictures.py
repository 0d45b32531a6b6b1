"""What `render` makes of generated files."""

import json
from pathlib import Path

import numpy as np
import pytest
from command_support import (
    codes,
    in_an_empty_folder,  # noqa: F401
    refusal,
    rendered,
    stages_run,
    succeeds,
    write_cube,
    write_exr,
)
from PIL import Image

import isolume as il

UNDITHERED = ("--set", "encode.dither=none")


@pytest.fixture
def photo():
    pixels = np.random.default_rng(1).integers(0, 256, (32, 32, 4), np.uint8)
    Image.fromarray(pixels).save("photo.png")
    return pixels.astype(int)


def test_the_chain_suits_the_input_and_says_what_it_left_out():
    assert stages_run("demo:32x18") == ["Ssao", "Exposure", "Bloom", "Tonemap", "Encode"]
    assert "left out ssao: the frame has no depth" in succeeds("render", "chart:64x36", "-o", "out.png")


def test_an_rgba_png_through_an_identity_lut_is_unchanged(photo):
    assert np.array_equal(rendered("photo.png", "--lut", write_cube("identity.cube", size=17)), photo)


def test_a_photo_is_graded_and_not_tonemapped_again(photo):
    negative = write_cube("negative.cube", lambda rgb: 1 - rgb)
    assert stages_run("photo.png", "--lut", negative) == ["Lut", "Encode"]
    assert np.array_equal(codes("out.png")[..., :3], 255 - photo[..., :3])


def test_luts_repeat_in_the_order_given(photo):
    negative, half = (
        write_cube("negative.cube", lambda rgb: 1 - rgb),
        write_cube("half.cube", lambda rgb: rgb / 2),
    )
    rgb = photo[..., :3]
    assert (
        np.abs(rendered("photo.png", "--lut", negative, "--lut", half)[..., :3] - (255 - rgb) / 2).max()
        <= 0.5
    )
    assert (
        np.abs(rendered("photo.png", "--lut", half, "--lut", negative)[..., :3] - (255 - rgb / 2)).max()
        <= 0.5
    )
    only_first = rendered("photo.png", "--lut", negative, "--lut", half, "--set", "lut_2.strength=0")
    assert np.array_equal(only_first[..., :3], 255 - rgb)


def test_a_constant_colour_under_an_alpha_ramp_stays_constant_when_straight():
    alpha = np.linspace(1 / 64, 1, 64)[None, :, None].repeat(4, 0)
    write_exr("ramp.exr", alpha * [0.4, 0.2, 0.1, 1])
    straight = rendered("ramp.exr", "--alpha", "straight", *UNDITHERED)
    assert np.array_equal(straight[..., 3:], np.round(alpha * 255))
    assert (straight[..., :3] == rendered("ramp.exr", *UNDITHERED)[0, -1]).all()


def test_light_at_alpha_zero_is_kept_over_black():
    flame = rendered(write_exr("flame.exr", np.full((4, 4, 4), [0.5, 0.3, 0.1, 0])))
    assert np.array_equal(flame, rendered(write_exr("opaque.exr", np.full((4, 4, 3), [0.5, 0.3, 0.1]))))


@pytest.mark.parametrize(
    ("setting", "primaries", "transfer", "depth"),  # the code points of ITU-T H.273
    [
        ("encode.transfer=pq", 9, 16, 16),
        ("encode.transfer=hlg", 9, 18, 16),
        ("encode.primaries=display_p3", 12, 13, 8),
    ],
)
def test_a_png_is_tagged_with_its_encoding(setting, primaries, transfer, depth):
    succeeds("render", "chart:64x36", "-o", "out.png", "--set", setting)
    png = Path("out.png").read_bytes()
    assert b"\0\0\0\4cICP" + bytes([primaries, transfer, 0, 1]) in png[: png.index(b"IDAT")]
    assert png[24] == depth


def test_an_exr_output_holds_linear_floats():
    succeeds(
        "render",
        write_exr("in.exr", np.full((4, 4, 3), 0.25)),
        "-o",
        "out.exr",
        "--set",
        "tonemap.curve=clip",
    )
    assert (il.read("out.exr").color == 0.25).all()


@pytest.mark.parametrize(
    ("name", "header"),
    [("SLog3_to_709.cube", ""), ("a.cube", "# Input: V-Log\n"), ("b.cube", 'TITLE "PQ"\n')],
)
def test_a_lut_that_names_a_log_is_not_applied_as_srgb(name, header):
    assert "lut.input" in refusal(
        "render", "chart:64x36", "-o", "out.png", "--lut", write_cube(name, header=header)
    )


def test_analog_is_not_a_log():
    assert stages_run("chart:64x36", "--lut", write_cube("Analog.cube"))[-3:] == ["Tonemap", "Lut", "Encode"]


def test_a_log_to_display_lut_is_the_tonemap():
    grey = write_exr("grey.exr", np.full((4, 4, 3), 0.18))
    log = ("--lut", write_cube("slog3_to_709.cube"), "--set", "lut.input=slog3", *UNDITHERED)
    assert stages_run(grey, *log) == ["Exposure", "Bloom", "Lut", "Encode"]
    assert (codes("out.png") == round(420 / 1023 * 255)).all()  # Sony's code value for 18% grey
    assert stages_run(grey, *log, "--lut", write_cube("look.cube")) == [
        "Exposure",
        "Bloom",
        "Lut",
        "Lut",
        "Encode",
    ]
    assert "tonemap twice" in refusal("render", grey, "-o", "out.png", *log, "--set", "tonemap.curve=agx")


def test_an_sdr_lut_after_hdr_mapping_is_refused():
    options = ("--set", "encode.transfer=pq", "--lut", write_cube("look.cube"))
    assert "SDR" in refusal("render", "chart:64x36", "-o", "out.png", *options)


def test_set_and_lut_go_on_top_of_a_recipe():
    Path("look.toml").write_text("version = 1\n[[stage]]\ntype = 'tonemap'\n[[stage]]\ntype = 'encode'\n")
    half = write_cube("half.cube", lambda rgb: rgb / 2)
    options = (
        "--recipe",
        "look.toml",
        "--lut",
        half,
        "--set",
        "exposure.ev=1",
        "--set",
        "tonemap.curve=hable",
    )
    meant = il.Pipeline([il.Exposure(ev=1), il.Tonemap("hable"), il.Lut(half), il.Encode()])
    assert np.array_equal(
        rendered("demo:32x18", *options), meant.run(il.demo_frame(32, 18), backend="cpu").image
    )


def test_a_camera_comes_from_a_file_or_from_options():
    frame = il.demo_frame(64, 36)
    source = (write_exr("in.exr", frame.color), "--depth", write_exr("z.exr", frame.depth))
    Path("camera.toml").write_text("fov_y = 70\ndepth = 'radial'")
    Path("camera.json").write_text(json.dumps({"fov_y": 30, "depth": "radial"}))
    expected = rendered(*source, "--camera", "fov_y=70", "--camera", "depth=radial")
    assert np.array_equal(rendered(*source, "--camera", "camera.toml"), expected)
    assert np.array_equal(rendered(*source, "--camera", "camera.json", "--fov-y", "70"), expected)
    assert not np.array_equal(rendered(*source, "--camera", "camera.json"), expected)


def test_taps_hold_each_pass():
    succeeds("render", "demo:32x18", "-o", "out.png", "--taps", "taps")
    assert np.array_equal(il.read("taps/encode.exr").color, codes("out.png"))
    assert il.read("taps/bloom.down.1.exr").color.shape[:2] == (9, 16)

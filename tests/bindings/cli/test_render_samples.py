"""What `render` makes of public files from real tools."""

import json
from pathlib import Path

import numpy as np
import pytest
from command_support import (
    DATA,
    codes,
    command,
    in_an_empty_folder,  # noqa: F401
    needs_samples,
    refusal,
    rendered,
    stages_run,
    succeeds,
)
from PIL import Image

import isolume as il

pytestmark = needs_samples

DEEP = DATA / "exr/v2_Trunks.exr"
PICTURES = [path for folder in ("exr", "hdr", "gbuffer") for path in sorted(DATA.glob(f"{folder}/*"))]
PICTURES = [path for path in PICTURES if path.suffix != ".json" and path != DEEP]
LUT_INPUTS = {"google_hlg_to_bt709.cube": "hlg", "lutcalc_pq_to_srgb.cube": "pq"}
UNDITHERED = ("--set", "encode.dither=none")


@pytest.mark.parametrize("path", PICTURES, ids=lambda path: path.name)
def test_every_picture_renders(path):
    picture = rendered(path)
    assert picture.shape[:2] == il.read(path).color.shape[:2]
    windows_do_not_overlap = path.name == "DisplayWindow_t09.exr"
    assert (picture.max() == 0) if windows_do_not_overlap else (picture.std() > 1)


@pytest.mark.parametrize("path", sorted(DATA.glob("lut/*")), ids=lambda path: path.name)
def test_every_lut_is_applied(path):
    options, look = ["--lut", path], [il.Tonemap(), il.Lut(path)]
    if space := LUT_INPUTS.get(path.name):
        assert "lut.input" in refusal("render", "chart:96x54", "-o", "out.png", *options)
        options, look = [*options, "--set", f"lut.input={space}"], [il.Lut(path, input=space)]
    expected = il.Pipeline([il.Exposure(), il.Bloom(), *look, il.Encode()]).run(
        il.test_chart(96, 54), backend="cpu"
    )
    assert np.array_equal(rendered("chart:96x54", *options), expected.image)


def test_a_deep_file_is_refused():
    assert "deep" in refusal("render", DEEP, "-o", "out.png")


def test_rec709_and_xyz_render_alike():
    rec709, xyz, subsampled = (
        rendered(DATA / f"exr/Chromaticities_{name}.exr", *UNDITHERED) for name in ("Rec709", "XYZ", "XYZ_YC")
    )
    as_if_untagged = rendered(DATA / "exr/Chromaticities_XYZ.exr", "--space", "rec709", *UNDITHERED)
    assert np.abs(xyz - rec709).mean() < 0.5
    assert np.abs(subsampled - rec709).mean() < 2
    assert np.abs(as_if_untagged - rec709).mean() > 10 * np.abs(xyz - rec709).mean()


def test_the_candle_flame_is_kept():
    source = il.read(DATA / "exr/ScanLines_CandleGlass.exr").color
    flame = (source[..., 3] == 0) & (source[..., 0] > 1)
    picture = rendered(DATA / "exr/ScanLines_CandleGlass.exr")
    assert flame.sum() > 100
    assert picture.shape[2] == 3
    assert picture[flame, 0].min() > 180


def test_bloom_does_not_fog_the_dark_room():
    desk = DATA / "exr/ScanLines_Desk.exr"
    plain = rendered(desk, "--set", "bloom.intensity=0", *UNDITHERED)
    dark = plain.max(axis=2) < 40
    assert dark.mean() > 0.05
    assert np.median((rendered(desk, *UNDITHERED) - plain)[dark]) <= 4


def test_nan_and_infinity_are_counted_and_leave_no_black_block():
    assert "repaired 12 pixels" in succeeds(
        "render", DATA / "exr/TestImages_BrightRingsNanInf.exr", "-o", "nan.png"
    )
    darkened = codes("nan.png") < rendered(DATA / "exr/TestImages_BrightRings.exr") - 2
    assert darkened.any(axis=2).sum() <= 12


def test_a_jpeg_is_not_tonemapped_again():
    photo = DATA / "gbuffer/cleargrasp0_color.jpg"
    assert stages_run(photo, "--lut", DATA / "lut/hald4_identity.png") == ["Lut", "Encode"]
    assert np.abs(codes("out.png") - np.asarray(Image.open(photo))).mean() < 0.5


@pytest.mark.parametrize(
    ("name", "arguments"),
    [
        ("blender_cycles_cube", "blender_cycles_cube.exr --normal-space world"),
        ("box", "box_beauty.exr --depth box_depth.exr"),
        (
            "cleargrasp0",
            "cleargrasp0_color.jpg --depth cleargrasp0_depth.exr "
            "--normal cleargrasp0_normal.exr --normal-space view",
        ),
    ],
)
def test_ssao_only_darkens_a_gbuffer(name, arguments):
    known = json.loads((DATA / "gbuffer/cameras.json").read_text())[name]
    camera = {"fov_y": known["fov_y_deg"], "camera_to_world": known.get("camera_to_world")}
    Path("camera.json").write_text(json.dumps(camera))
    source = [DATA / "gbuffer" / word if "." in word else word for word in arguments.split()]
    assert "left out ssao: no camera" in command("render", *source, "-o", "plain.png", *UNDITHERED).stdout
    change = (rendered(*source, "--camera", "camera.json", *UNDITHERED) - codes("plain.png")).sum(axis=2)
    assert change.max() <= 0
    is_convex = name == "blender_cycles_cube"
    assert (change.min() == 0) if is_convex else (change.min() < -6)

"""Colour maps against matplotlib and float64 OKLab."""

import subprocess

import matplotlib
import numpy as np
import pytest
from PIL import Image

import isolume as il

from . import color
from .support import alone, run, scene_colors, wide

PLACES = np.random.default_rng(5).uniform(-0.01, 1.01, (4, 30_000)).clip(0, 1).astype(np.float32)
BLUE, YELLOW, WHITE = (0, 0, 1), (1, 1, 0), (1, 1, 1)
MARKED = {"stops": ["#000000", "#ffffff"], "under": "#0000ff", "over": "#ff0000", "nan": "#00ff00"}


def lab_of(srgb):
    return color.to_oklab(color.decode("srgb", srgb))


def ramp_error(stage, wanted_lab, places=PLACES):
    return color.decode("srgb", alone(stage, places)) - color.from_oklab(wanted_lab).clip(0, 1)


def straight_ramp(stops, positions, places=PLACES):
    return np.stack([np.interp(places, positions, channel) for channel in lab_of(stops).T], -1)


def place_shown(image):
    """Where on a black to white ramp these colours lie: their OKLab lightness."""
    return lab_of(image)[..., 0]


@pytest.mark.parametrize(
    ("stops", "positions"),
    [
        ([BLUE, YELLOW], [0, 1]),
        ([BLUE, WHITE], [0, 1]),
        ([BLUE, (0.9, 0.2, 0.1), WHITE, YELLOW], [0.1, 0.37, 0.8, 1]),
    ],
)
def test_stops_are_interpolated_in_oklab(stops, positions, within):
    stage = il.Colormap(stops=stops, positions=positions, range=(0, 1))
    within("Colormap: against float64 OKLab", ramp_error(stage, straight_ramp(stops, positions)), 1e-4)


@pytest.mark.parametrize("stops", [[BLUE, YELLOW], [(1, 0, 0), BLUE], [BLUE, WHITE]])
def test_oklch_takes_the_shorter_way_round(stops, within):
    lightness, a, b = lab_of(stops).T
    hue = np.unwrap(np.degrees(np.arctan2(b, a)), period=360)
    if stops[1] == WHITE:
        hue[1] = hue[0]
    lch = np.stack([np.interp(PLACES, [0, 1], ends) for ends in (lightness, np.hypot(a, b), hue)], -1)
    stage = il.Colormap(stops=stops, interpolation="oklch", range=(0, 1))
    within("Colormap: against float64 OKLCh", ramp_error(stage, color.from_polar(lch)), 1e-4)


@pytest.mark.parametrize("name", ["viridis", "magma", "inferno", "plasma", "cividis", "turbo"])
def test_published_maps(name, within):
    found = alone(il.Colormap(name, range=(0, 255)), np.arange(256, dtype=np.float32)[None])[0]
    within(
        "Colormap: against matplotlib, 8-bit steps", (found - matplotlib.colormaps[name].colors) * 255, 0.01
    )


def test_grey_diverging_and_reverse():
    assert np.abs(place_shown(alone(il.Colormap("grey", range=(0, 1)), PLACES)) - PLACES).max() < 1e-3
    ends = np.array([[0, 0.5, 1]], np.float32)
    found = alone(il.Colormap("diverging"), ends)
    assert np.abs(found - matplotlib.colormaps["coolwarm"](ends)[..., :3]).max() < 1.5 / 255
    assert np.allclose(alone(il.Colormap("diverging", reverse=True), ends), found[:, ::-1], atol=1e-6)


def test_false_color_has_one_band_a_stop():
    stops = np.arange(-8, 9)[:, None] + [-0.49, 0, 0.49]
    found = alone(il.Colormap("false_color"), (0.18 * 2**stops).astype(np.float32))
    assert np.ptp(found, axis=1).max() < 1e-6
    assert len(np.unique(found[:, 1], axis=0)) == 17
    assert np.ptp(found[8]) < 1e-6


def test_viridis_at_zero_saves_as_published(tmp_path):
    stages = [il.Colormap("viridis", range=(0, 1)), il.Encode()]
    run(stages, np.zeros((64, 64), np.float32)).save(tmp_path / "python.png")
    settings = ["--set", "colormap.range=1000,2000"]
    subprocess.run(
        ["isolume", "render", "chart:68x24", "-o", tmp_path / "command.png", *settings], check=True
    )
    for name in ("python.png", "command.png"):
        assert (np.asarray(Image.open(tmp_path / name)) == (68, 1, 84)).all()


def test_integers_count_from_0_to_1_and_a_range_in_codes_is_refused():
    codes = np.array([[0, 51, 255]], np.uint8)
    assert place_shown(alone(il.Colormap("grey", range=(0, 1)), codes))[0] == pytest.approx(
        [0, 0.2, 1], abs=1e-4
    )
    with pytest.raises(il.Error, match=r"colormap\.range"):
        alone(il.Colormap(range=(0, 255)), codes)


def test_under_over_and_nan():
    values = np.array([[-np.inf, 1.999, 2, 5, 5.001, np.inf, np.nan]], np.float32)
    found = alone(il.Colormap(range=(2, 5), **MARKED), values)[0]
    assert np.abs(found - [BLUE, BLUE, (0, 0, 0), WHITE, (1, 0, 0), (1, 0, 0), (0, 1, 0)]).max() < 1e-6


@pytest.mark.parametrize(("scale", "low", "axis"), [("linear", -3, np.asarray), ("log", 0.5, np.log)])
def test_an_automatic_range_is_the_finite_extremes_and_is_reported(scale, low, axis):
    values = np.array([[np.nan, np.inf, -3, 0, 0.5, 2, 10, 40]], np.float32)
    result = run([il.Colormap(scale=scale, **MARKED)], values)
    assert list(result.reports["colormap.range"]) == [low, 40]
    wanted = (axis(wide(values[0, 4:])) - axis(low)) / (axis(40) - axis(low))
    assert np.abs(place_shown(result.image[0, 4:]) - wanted).max() < 1e-4


@pytest.mark.parametrize("source", ["luminance", "red", "green", "blue", "alpha"])
def test_sources(source):
    image = np.random.default_rng(6).uniform(0.1, 1, (8, 8, 4)).astype(np.float32)
    wanted = {
        "luminance": color.luminance(image[..., :3]),
        **dict(zip(["red", "green", "blue", "alpha"], image.transpose(2, 0, 1), strict=True)),
    }
    found = alone(il.Colormap("grey", source=source, range=(0, 1)), image)
    assert np.abs(place_shown(found) - wanted[source]).max() < 1e-4


def test_sky_is_left_out_of_a_depth_range_and_drawn_as_nan():
    depth = np.array([[2, 3, 6, 0, 65504, 1e10, np.inf, np.nan]], np.float32)
    result = run([il.Colormap(source="depth", **MARKED)], il.Frame(scene_colors()[:, :8], depth=depth))
    assert list(result.reports["colormap.range"]) == [2, 6]
    assert place_shown(result.image[0, :3]) == pytest.approx([0, 0.25, 1], abs=1e-4)
    assert (result.image[0, 3:] == (0, 1, 0)).all()


def test_occlusion_is_the_one_that_ssao_made():
    result = run(
        [il.Ssao(), il.Colormap("grey", source="occlusion", range=(0, 1))], il.demo_frame(64, 36), taps=True
    )
    occlusion = np.asarray(result.taps["ssao.occlusion"])
    assert np.ptp(occlusion) > 0.1
    assert np.abs(place_shown(result.image) - occlusion).max() < 1e-3

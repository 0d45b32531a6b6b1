"""Each control of Grade against its definition, colour-science or OpenColorIO."""

import colour
import numpy as np
import PyOpenColorIO as Ocio
import pytest

import isolume as il

from . import color, curves
from .support import alone, error_of, greys, row, run, scene_colors, unit_colors, wide

COLORS = unit_colors(5000)
LIGHT = scene_colors(5000, stops=(-10, 4))
CONTROLS = "Grade: tone, saturation, mixer, lift, gamma, gain"
CDL = {"slope": (1.1, 1, 0.8), "offset": (0.03, 0, -0.02), "power": (1.2, 1, 1.5)}


def test_neutral_settings_change_no_bit():
    assert np.array_equal(alone(il.Grade(), LIGHT), LIGHT)


def light_xy(kelvin, duv):
    locus = colour.temperature.CCT_to_uv_Krystek1985
    along = locus(kelvin + 0.5) - locus(kelvin - 0.5)
    return colour.UCS_uv_to_xy(locus(kelvin) + duv * np.array([along[1], -along[0]]) / np.hypot(*along))


@pytest.mark.parametrize(("kelvin", "tint"), [(2500, 0), (4300, 0.4), (6500, -1), (15_000, 1)])
def test_white_balance_adapts_from_the_named_light(kelvin, tint, within):
    adapt = color.bradford(light_xy(kelvin, tint * 0.01), light_xy(6500, 0))
    wanted = wide(COLORS) @ (np.linalg.inv(color.to_xyz("rec709")) @ adapt @ color.to_xyz("rec709")).T
    found = alone(il.Grade(temperature=kelvin, tint=tint), COLORS)
    within("Grade: white balance (Krystek's locus, Bradford)", error_of(found, wanted), 2e-5)


def test_white_balance_runs_the_way_that_photo_editors_do():
    red, green, blue = alone(il.Grade(temperature=9000), greys(0.5))[0, 0]
    assert red > green > blue
    red, green, blue = alone(il.Grade(tint=0.5), greys(0.5))[0, 0]
    assert green < min(red, blue)


@pytest.mark.parametrize("contrast", [0.5, 1.3])
def test_contrast_pivots_on_middle_grey(contrast, within):
    wanted = 0.18 * (wide(LIGHT) / 0.18) ** contrast
    within(CONTROLS, error_of(alone(il.Grade(contrast=contrast), LIGHT), wanted), 2e-6)


def test_shadows_and_highlights(within):
    stops = np.log2(np.maximum(color.luminance(LIGHT), 1e-30) / 0.18)[..., None]
    gain = 1.5 * curves.smoothstep(0, 4, -stops) - curves.smoothstep(0, 4, stops)
    within(CONTROLS, error_of(alone(il.Grade(shadows=1.5, highlights=-1), LIGHT), LIGHT * 2**gain), 2e-6)


@pytest.mark.parametrize(("shadows", "highlights"), [(2, -2), (-2, 2)])
def test_shadows_and_highlights_never_invert_tones(shadows, highlights):
    found = alone(il.Grade(shadows=shadows, highlights=highlights), greys(np.geomspace(1e-4, 100, 2000)))
    assert (np.diff(found[0, :, 0]) > 0).all()


@pytest.mark.parametrize(("saturation", "vibrance"), [(0, 0), (1.4, 0), (1, 0.6), (0.8, -1)])
def test_saturation_and_vibrance(saturation, vibrance, within):
    grey = color.luminance(COLORS)[..., None]
    purity = colour.RGB_to_HSV(wide(COLORS))[..., 1:2]
    wanted = grey + saturation * (1 + vibrance * (1 - purity)) * (COLORS - grey)
    within(CONTROLS, alone(il.Grade(saturation=saturation, vibrance=vibrance), COLORS) - wanted, 2e-6)


def test_mixer_has_a_row_for_each_output(within):
    mixer = np.array([[0.8, 0.3, -0.1], [0, 1, 0.2], [0.5, 0, 0.4]])
    within(CONTROLS, alone(il.Grade(mixer=mixer.ravel().tolist()), COLORS) - COLORS @ mixer.T, 2e-6)


def test_lift_gamma_gain(within):
    lift, gamma, gain = np.array([(0.05, 0, 0.1), (1.2, 0.8, 1), (0.9, 1, 1.1)])
    found = alone(il.Grade(lift=tuple(lift), gamma=tuple(gamma), gain=tuple(gain)), COLORS)
    within(CONTROLS, found - (gain * (COLORS + lift * (1 - wide(COLORS)))) ** (1 / gamma), 2e-6)


@pytest.mark.parametrize(
    ("before", "curve", "style", "light"),
    [
        ([il.Tonemap("clip")], "srgb", Ocio.CDL_ASC, COLORS),
        ([], "acescct", Ocio.CDL_NO_CLAMP, LIGHT),
    ],
)
def test_cdl_is_on_srgb_after_the_tonemap_and_on_log_before(before, curve, style, light, within):
    transform = Ocio.CDLTransform(**CDL, sat=1.2)
    transform.setStyle(style)
    wanted = color.through_ocio(transform, color.encode(curve, light))
    found = run([*before, il.Grade(**CDL, cdl_saturation=1.2)], light).image
    within("Grade: ASC CDL against OpenColorIO", color.encode(curve, found) - wanted, 2e-6)


def test_controls_apply_in_the_documented_order():
    steps = [
        {"temperature": 5000},
        {"shadows": 1},
        {"contrast": 1.2},
        {"gain": 0.9},
        CDL,
        {"saturation": 1.2},
    ]
    wanted = LIGHT
    for step in steps:
        wanted = alone(il.Grade(**step), wanted)
    together = il.Grade(**{name: value for step in steps for name, value in step.items()})
    assert np.array_equal(alone(together, LIGHT), wanted)


def test_luminance_is_that_of_the_working_primaries():
    found = run([il.Grade(saturation=0)], il.Frame(row(np.eye(3)), space="linear/rec2020")).image
    assert found[0, :, 0] == pytest.approx([0.2627, 0.6780, 0.0593], abs=1e-4)

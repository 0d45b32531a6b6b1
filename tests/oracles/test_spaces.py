"""Primaries, OKLab and gamut compression."""

import itertools

import colour
import numpy as np
import pytest

import isolume as il

from . import color
from .support import alone, error_of, row, run, scene_colors, unit_colors, wide

COLORS = unit_colors(2000)
MATRICES = "Convert: primaries, with Bradford adaptation"


def test_every_pair_of_gamuts(within):
    for source, target in itertools.permutations(color.GAMUTS, 2):
        found = alone(il.Convert(target, source=source), COLORS)
        within(MATRICES, error_of(found, color.convert(COLORS, source, target)), 2e-6)


@pytest.mark.parametrize("gamut", color.GAMUTS)
def test_xyz_is_not_adapted(gamut, within):
    xyz = row(COLORS @ color.to_xyz(gamut).T)
    within(MATRICES, alone(il.Convert("xyz", source=gamut), COLORS) - xyz, 2e-6)
    within(MATRICES, alone(il.Convert(gamut, source="xyz"), xyz) - COLORS, 2e-6)


def test_primaries_given_as_numbers(within):
    source, target = (colour.RGB_COLOURSPACES[name].copy() for name in ("ProPhoto RGB", "ITU-R BT.709"))
    source.use_derived_transformation_matrices(True)
    target.use_derived_transformation_matrices(True)
    text = ",".join(map(str, [*source.primaries.ravel(), *source.whitepoint]))
    wanted = colour.RGB_to_RGB(wide(COLORS), source, target, "Bradford")
    within(MATRICES, error_of(alone(il.Convert("rec709", source=text), COLORS), wanted), 2e-6)


def test_oklab(within):
    lab = color.to_oklab(COLORS)
    within("Convert: to OKLab", alone(il.Convert("oklab"), COLORS) - lab, 2e-6)
    back = alone(il.Convert("rec709", source="oklab"), row(lab))
    within("Convert: from OKLab", back - color.from_oklab(row(lab)), 2e-6)


def test_the_working_space_is_where_a_curve_is_applied():
    light = scene_colors(2000, stops=(-4, 4))
    inside = color.convert(light, "rec709", "acescg")
    wanted = color.convert(inside / (1 + inside), "acescg", "rec709")
    found = run([il.Tonemap("reinhard"), il.Convert("rec709")], light, working_space="acescg").image
    assert np.abs(found - wanted).max() < 2e-6


def compressed(colors, source="rec2020", knee=1.0):
    stage = il.Encode("srgb", bits=32, gamut="compress", gamut_knee=knee)
    return color.decode("srgb", run([stage], il.Frame(colors, space=f"linear/{source}")).image)


@pytest.mark.parametrize("knee", [1.0, 0.8, 0.5])
def test_gamut_compression_keeps_lightness_and_hue(knee, within):
    colors = row(unit_colors() * 0.98 + 0.001)
    before = color.to_oklab(color.convert(colors, "rec2020", "rec709"))
    after = color.to_oklab(compressed(colors, knee=knee))
    chroma, new_chroma = (np.hypot(lab[..., 1], lab[..., 2]) for lab in (before, after))
    sideways = (before[..., 1] * after[..., 2] - before[..., 2] * after[..., 1]) / np.maximum(chroma, 1e-3)
    within(
        "Gamut compression: change of OKLab lightness and hue",
        [after[..., 0] - before[..., 0], sideways],
        2e-6,
    )
    assert (new_chroma <= chroma + 1e-5).all()


def test_gamut_compression_moves_only_what_is_outside_and_only_to_the_edge():
    wanted = color.convert(COLORS, "rec2020", "rec709")
    found = compressed(COLORS)
    room = np.minimum(wanted, 1 - wanted).min(-1)
    assert np.abs(found - wanted)[room > 1e-5].max() < 2e-6
    assert np.minimum(found, 1 - found).min(-1)[room < 0].max() < 5e-4


def test_a_gamut_knee_keeps_saturated_colours_apart_and_muted_ones_alone():
    chroma = np.linspace(0, 0.25, 200)
    ramp = row(color.from_oklab(color.from_polar([[0.7, c, 150] for c in chroma])))
    edge = chroma[(ramp.min(-1) >= 0)[0]].max()
    found = np.hypot(*color.to_oklab(compressed(ramp, "rec709", knee=0.8))[0, :, 1:].T)
    assert edge < 0.2
    assert np.abs(found - chroma)[chroma < 0.8 * edge].max() < 1e-5
    assert (np.diff(found) > 0).all()

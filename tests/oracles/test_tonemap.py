"""Tone curves, and the HDR10 chain."""

import numpy as np
import pytest

import isolume as il

from . import color, curves
from .support import alone, greys, run, scene_colors, wide

CASES = [
    *[
        (name, {})
        for name in ("clip", "reinhard", "reinhard_extended", "hable", "aces_narkowicz", "aces_hill")
    ],
    *[(name, {}) for name in ("agx", "pbr_neutral", "gt", "bt2390")],
    ("reinhard_extended", {"white": 11}),
    ("hable", {"white": 2}),
    ("agx", {"look": "punchy"}),
    ("agx", {"look": "golden"}),
    ("bt2390", {"peak_nits": 600, "source_peak_nits": 10_000}),
    ("bt2390", {"peak_nits": 100, "source_peak_nits": 1000, "white_nits": 100}),
    ("bt2390", {"peak_nits": 4000, "source_peak_nits": 1000}),
]
GREYS = greys(np.concatenate([[0], np.geomspace(2**-24, 2**16, 200_000), np.geomspace(2**16, 3e38, 1000)]))


def bound_for(curve):
    return 1e-5 if curve in ("agx", "bt2390") else 2e-6


def output_peak(curve, options):
    return options.get("peak_nits", 1000) / options.get("white_nits", 203) if curve == "bt2390" else 1


@pytest.mark.parametrize(("curve", "options"), CASES)
def test_curve(curve, options, within):
    light, peak = np.hstack([scene_colors(50_000), GREYS[:, :200_000:7]]), output_peak(curve, options)
    wanted = getattr(curves, curve)(wide(light), **options).clip(0, peak)
    within(
        f"Tonemap: {curve}", (alone(il.Tonemap(curve, **options), light) - wanted) / peak, bound_for(curve)
    )


@pytest.mark.parametrize(("curve", "options"), CASES)
def test_grey_is_finite_rising_and_neutral(curve, options, within):
    found = wide(alone(il.Tonemap(curve, **options), GREYS))[0] / output_peak(curve, options)
    assert found.min() >= 0
    assert found.max() <= 1 + 1e-7
    which = curve if curve in ("agx", "bt2390") else "the others"
    within(f"Tone curves on grey: fall, {which}", np.maximum.accumulate(found) - found, bound_for(curve))
    if options.get("look") != "golden":
        within("Tone curves on grey: channels apart", np.ptp(found, axis=1), 3e-4)


def test_agx_differs_from_the_published_one_by_no_more_than_its_tint(within):
    light = scene_colors()
    wanted = curves.agx(wide(light), as_published=True).clip(0, 1)
    within("Tonemap: agx against the unscaled matrices", alone(il.Tonemap("agx"), light) - wanted, 5e-4)


@pytest.mark.parametrize("curve", ["agx", "aces_hill", "pbr_neutral"])
def test_curves_made_for_rec709_see_rec709(curve):
    light = scene_colors(2000, stops=(-4, 4)) + np.float32(0.01)
    frame = il.Frame(color.convert(light, "rec709", "acescg").astype(np.float32), space="acescg")
    found = run([il.Tonemap(curve), il.Convert("rec709")], frame).image
    assert np.abs(found - getattr(curves, curve)(wide(light)).clip(0, 1)).max() < 1e-4


@pytest.mark.parametrize("peak", [600, 1000, 4000])
def test_hdr10(peak):
    stages = [il.Tonemap("bt2390", peak_nits=peak), il.Encode("pq", bits=32)]
    nits = color.decode("pq", run(stages, greys([0.18, 1, 4000 / 203, 1e6])).image)[0, :, 1] * 203
    assert nits == pytest.approx([36.54, 203, peak, peak], rel=1e-4)
    codes = run([stages[0], il.Encode("pq", bits=10, dither="none")], greys([0.18, 1e6])).image
    assert codes[0, :, 0].tolist() == np.round(color.encode("pq", [0.18, peak / 203]) * 1023).tolist()


@pytest.mark.parametrize(("tonemap", "encode"), [(100, None), (None, 100), (100, 100)])
def test_white_nits_is_one_setting(tonemap, encode):
    stages = [il.Tonemap("bt2390", white_nits=tonemap), il.Encode("pq", bits=32, white_nits=encode)]
    nits = color.decode("pq", run(stages, greys([1, 1e6])).image)[0, :, 0] * 203
    assert nits == pytest.approx([100, 1000], rel=1e-4)

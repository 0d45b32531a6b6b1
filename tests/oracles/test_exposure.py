"""Manual, physical and metered exposure."""

import numpy as np
import pytest

import isolume as il

from . import color
from .support import alone, greys, run, scene_colors, wide

METER_BIN = 40 / 255  # stops


def scene(height=90, width=120):
    """Noise over twelve stops, brighter toward the middle."""
    y, x = np.meshgrid(*((np.arange(n) + 0.5) / n * 2 - 1 for n in (height, width)), indexing="ij")
    random = np.random.default_rng(3)
    stops = random.uniform(-6, 2, x.shape) - 2 * np.hypot(x, y) * 1.4
    return (random.uniform(0.3, 1, (*x.shape, 3)) * 2 ** stops[..., None]).astype(np.float32), np.hypot(x, y)


def gain_in_stops(stage, image):
    return np.log2(run([stage], image).reports["exposure.meter"][0])


@pytest.mark.parametrize("ev", [-3, 0.37, 12])
def test_stops(ev, within):
    light = scene_colors(1000) + np.float32(1e-6)
    within(
        "Exposure: manual and physical, relative",
        alone(il.Exposure(ev=ev), light) / (wide(light) * 2**ev) - 1,
        2e-6,
    )


@pytest.mark.parametrize(("aperture", "shutter", "iso"), [(16, 1 / 125, 100), (1.4, 1 / 30, 3200)])
def test_physical_camera(aperture, shutter, iso, within):
    ev100 = np.log2(aperture**2 / shutter * 100 / iso)
    # Lagarde and de Rousiers 2014: the sensor saturates at 78 / (100 * 0.65) * 2^EV100 cd/m2.
    saturating = greys(78 / 65 * 2**ev100)
    found = alone(il.Exposure(aperture=aperture, shutter=shutter, iso=iso, ev=-1), saturating)
    within("Exposure: manual and physical, relative", wide(found) / 0.5 - 1, 2e-6)


@pytest.mark.parametrize("band", [(50, 95), (0, 100), (10, 30)])
@pytest.mark.parametrize("metering", ["average", "center", "spot"])
def test_meter_is_a_trimmed_geometric_mean(metering, band, within):
    image, radius = scene()
    weights = {
        "average": np.ones_like(radius),
        "center": np.maximum(1 - radius**2, 1 / 16),
        "spot": np.maximum(1 - (radius / 0.25) ** 2, 0),
    }[metering].ravel()
    stops = np.log2(color.luminance(image)).ravel()
    order = np.argsort(stops)
    percentile = 100 * np.cumsum(weights[order]) / weights.sum()
    mean = np.average(stops[order], weights=np.diff(percentile.clip(*band), prepend=band[0]))
    stage = il.Exposure(
        mode="auto", metering=metering, low_percentile=band[0], high_percentile=band[1], key=0.25, ev=1
    )
    found = gain_in_stops(stage, image)
    within("Exposure: meter against sorted pixels, stops", found - (np.log2(0.25) - mean + 1), METER_BIN / 2)
    assert np.allclose(alone(stage, image), image * 2**found, rtol=1e-6, atol=0)


def rises_in_a_fade(image, levels, metering):
    pipeline = il.Pipeline([il.Exposure(mode="auto", metering=metering)])
    results = (pipeline.run(image * np.float32(level), backend="cpu") for level in levels)
    return np.diff(np.log2([result.reports["exposure.meter"][0] for result in results]))


@pytest.mark.parametrize("metering", ["average", "center", "spot"])
def test_gain_never_jumps_or_falls_in_a_fade_to_black(metering, within):
    rises = rises_in_a_fade(scene(24, 32)[0], [*2 ** np.arange(6, -30, -0.07), 1e-30, 0], metering)
    within("Exposure in a fade: fall of the gain", np.minimum(rises, 0), 0)
    within("Exposure in a fade of 0.07 stops a frame: largest rise, stops", rises, 0.14)
    assert rises.sum() > 15


@pytest.mark.parametrize("step", [0.002, 0.07])
def test_a_flat_field_fades_without_stairs(step, within):
    """The hardest case: all votes share two bins, and the band sees 45% of the way from one to the other."""
    rises = rises_in_a_fade(np.ones((8, 8, 3), np.float32), 2 ** (-step * np.arange(400)), "average")
    within("Exposure in a fade: fall of the gain", np.minimum(rises, 0), 0)
    name = f"Exposure in a flat field's fade of {step} stops a frame: largest rise, stops"
    within(name, rises, (step + METER_BIN / 16) / 0.45)


@pytest.mark.parametrize(
    ("dtype", "ignore_black"), [(np.float16, True), (np.float16, False), (np.float32, True)]
)
def test_gain_never_falls_while_pixels_run_out_of_range(dtype, ignore_black, within):
    image, stage = il.demo_frame(32, 18).color[..., :3], il.Exposure(mode="auto", ignore_black=ignore_black)
    gains = [
        gain_in_stops(stage, (wide(image) * 2**stops).astype(dtype)) for stops in np.arange(0, -80, -0.25)
    ]
    within("Exposure in a fade: fall of the gain", np.minimum(np.diff(gains), 0), 0)


def test_an_empty_background_is_not_metered():
    subject = np.pad(np.full((10, 10), 0.045, np.float32), 20)
    assert gain_in_stops(il.Exposure(mode="auto"), subject) == pytest.approx(2, abs=METER_BIN)
    assert gain_in_stops(il.Exposure(mode="auto", ignore_black=False), subject) == 16


def test_auto_stays_within_its_limits():
    stage = il.Exposure(mode="auto", min_ev=-2, max_ev=3)
    assert [gain_in_stops(stage, greys([level] * 4)) for level in (0, 1e9)] == [3, -2]

"""Bloom against the bilinear taps of Jimenez 2014, and the properties that a glow must have."""

import numpy as np
import pytest
from scipy.ndimage import map_coordinates

import isolume as il

from . import color
from .support import alone, error_of, run, wide

SIZES = [(1, 1), (2, 3), (1, 40), (17, 31), (64, 64), (67, 129)]
EVERYTHING = {"threshold": 0, "firefly": False}


def sampler(image, shape, scale):
    """tap(dx, dy): a bilinear, edge-clamped fetch for each pixel of an image of `shape`, offset in texels."""
    y, x = (np.indices(shape) + 0.5) * scale - 0.5

    def tap(dx, dy):
        return np.stack(
            [map_coordinates(image[..., c], [y + dy, x + dx], order=1, mode="nearest") for c in range(3)], -1
        )

    return tap


def downsample(image, karis):
    tap = sampler(image, [(side + 1) // 2 for side in image.shape[:2]], 2)
    total = weights = 0
    for x, y, weight in [(0, 0, 0.5), (-1, -1, 0.125), (1, -1, 0.125), (-1, 1, 0.125), (1, 1, 0.125)]:
        box = sum(tap(x + dx, y + dy) for dx in (-1, 1) for dy in (-1, 1)) / 4
        share = weight / (1 + color.luminance(box)[..., None]) if karis else weight
        total, weights = total + box * share, weights + share
    return total / weights


def upsample(image, shape):
    tap = sampler(image, shape[:2], 0.5)
    return sum(tap(dx, dy) * (2 - abs(dx)) * (2 - abs(dy)) for dx in (-1, 0, 1) for dy in (-1, 0, 1)) / 16


def bright_part(image, threshold, knee):
    peak, half_width = image.max(-1, keepdims=True), threshold * knee
    excess = np.maximum(peak - threshold, 0)
    if half_width:
        excess = np.where(
            abs(peak - threshold) < half_width,
            (peak - threshold + half_width) ** 2 / (4 * half_width),
            excess,
        )
    return image * excess / peak


def bloom(
    image, levels, intensity, threshold=1, knee=0.5, weights=None, tint=(1, 1, 1), mode="add", firefly=True
):
    pyramid = [bright_part(image, threshold, knee)]
    for level in range(levels):
        pyramid.append(downsample(pyramid[-1], firefly and level == 0))
    weights = np.array(weights or 0.7 ** np.arange(levels))
    glow = 0
    for level in range(levels, 0, -1):
        glow = upsample(glow + pyramid[level] * weights[level - 1] / weights.sum(), pyramid[level - 1].shape)
    return image + intensity * np.array(tint) * (glow - pyramid[0] if mode == "mix" else glow), pyramid


def noise(shape):
    return (np.random.default_rng(4).uniform(0.1, 1, (*shape, 3)) ** 6 * 12).astype(np.float32)


def highlight(shape, y, x):
    image = np.zeros((*shape, 3), np.float32)
    image[y, x] = 1000
    return image


@pytest.mark.parametrize("shape", [(48, 64), (37, 51)])
@pytest.mark.parametrize(
    "options",
    [
        {"levels": 5},
        {"levels": 1, "threshold": 2, "knee": 0, "firefly": False},
        {"levels": 4, "weights": [1, 0, 2, 0.5], "tint": (1, 0.8, 0.5), "knee": 1},
        {"levels": 3, "mode": "mix", "threshold": 0.5},
    ],
)
def test_every_level_and_the_result(shape, options, within):
    image = noise(shape)
    wanted, pyramid = bloom(wide(image), intensity=0.6, **options)
    result = run([il.Bloom(intensity=0.6, **options)], image, taps=True)
    within("Bloom: against 13 bilinear taps and a tent", error_of(result.image, wanted), 2e-6)
    for level in range(1, len(pyramid)):
        found = np.asarray(result.taps[f"bloom.down.{level}"])
        within("Bloom: against 13 bilinear taps and a tent", error_of(found, pyramid[level]), 2e-6)


@pytest.mark.parametrize("shape", SIZES)
@pytest.mark.parametrize("firefly", [False, True])
def test_a_constant_image_stays_constant(shape, firefly, within):
    image = np.full((*shape, 3), (0.3, 7.7, 120), np.float32)
    for levels in (1, 2, 5, 12):
        result = run(
            [il.Bloom(levels=levels, threshold=0, mode="mix", intensity=0.5, firefly=firefly)],
            image,
            taps=True,
        )
        for name in result.taps:
            level = wide(result.taps[name])
            within("Bloom: a constant image at every level, relative", level / image[0, 0] - 1, 2e-6)


def test_a_small_image_gets_fewer_levels():
    taps = run([il.Bloom(levels=12)], noise((16, 100)), taps=True).taps
    assert [np.asarray(taps[name]).shape[0] for name in taps if ".down." in name] == [8, 4, 2, 1]


@pytest.mark.parametrize("shape", [(255, 257), (256, 256), (241, 299)])
@pytest.mark.parametrize("firefly", [False, True])
def test_a_glow_is_centred_on_its_highlight(shape, firefly, within):
    for shift in (0, 1, 6):
        place = np.array(shape) // 2 + (shift, -shift)
        image = highlight(shape, *place)
        glow = wide(alone(il.Bloom(levels=5, intensity=1, firefly=firefly), image) - image)[..., 0]
        centre = (np.indices(shape) * glow).sum((1, 2)) / glow.sum()
        within("Bloom: centre of a glow, pixels", np.hypot(*(centre - place)), 1)


@pytest.mark.parametrize("shape", [(256, 256), (255, 301)])
def test_mixing_keeps_energy(shape, within):
    for shift in (0, 1, 6):
        image = highlight(shape, 128 + shift, 128 - shift)
        found = wide(alone(il.Bloom(levels=5, mode="mix", intensity=1, **EVERYTHING), image))
        assert found.max() < 100
        within("Bloom: change of energy when mixing", found.sum() / image.sum() - 1, 0.01)


def test_firefly_weighting_is_on_and_tames_a_lone_pixel():
    image = highlight((32, 32), 16, 16)
    tamed, untamed = (
        (alone(il.Bloom(levels=2, **options), image) - image).sum() for options in ({}, {"firefly": False})
    )
    assert 0 < tamed < untamed / 2


# A level is rounded once on the way down and once on the way up, each time by half a step of the format.
@pytest.mark.parametrize(
    ("storage", "half_step"), [("half", 2**-11), ("rgb9e5", 2**-9), ("r11g11b10", 2**-6)]
)
def test_pyramid_formats(storage, half_step, within):
    image = noise((48, 64))
    exact, narrow = (
        wide(alone(il.Bloom(levels=4, intensity=1, format=name, **EVERYTHING), image))
        for name in ("float32", storage)
    )
    error = (narrow - exact) / (exact - image).max(-1, keepdims=True)
    assert error.any()
    within(f"Bloom: glow with a {storage} pyramid, relative", error, 7 * half_step)

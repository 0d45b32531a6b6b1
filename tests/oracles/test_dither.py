"""Dither: its mean, its reach and its spectrum."""

import itertools

import numpy as np
import pytest

import isolume as il

from .support import alone, run, wide

KINDS = ["bayer", "noise", "blue_noise"]


def errors_at(level, kind, bits=8, side=64):
    """In steps, on a flat grey that lies `level` steps above black."""
    signal = np.full((side, side), level / (2**bits - 1), np.float32)
    return alone(il.Encode("linear", bits=bits, dither=kind), signal) - wide(signal) * (2**bits - 1)


@pytest.mark.parametrize("bits", [8, 10, 16])
@pytest.mark.parametrize("kind", KINDS)
def test_flat_greys(kind, bits, within):
    top = 2**bits - 1
    for level in [
        *np.linspace(0, 2, 21),
        *np.linspace(top // 2, top // 2 + 1, 18),
        *np.linspace(top - 2, top, 21),
    ]:
        errors = errors_at(level, kind, bits, side=192)
        within("Dither: mean error on flat grey, steps", errors.mean(), 0.02)
        within("Dither: largest error, steps", errors, 1.5)


@pytest.mark.parametrize("bits", [8, 10, 12, 16])
@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("curve", ["srgb", "bt1886", "linear"])
def test_black_and_white_are_untouched(curve, kind, bits, within):
    for light in (0, 1):
        codes = alone(il.Encode(curve, bits=bits, dither=kind), np.full((256, 256), light, np.float32))
        within("Dither: black or white pixels changed", (codes != light * (2**bits - 1)).sum(), 0)


@pytest.mark.parametrize("kind", ["noise", "blue_noise"])
def test_triangular_noise_has_the_same_power_at_every_level(kind):
    # Lipshitz, Wannamaker and Vanderkooy 1992: 1/12 from rounding and 2/12 from the dither.
    for level in np.linspace(100, 101, 9):
        assert errors_at(level, kind, side=256).var() == pytest.approx(0.25, abs=0.01)


def low_frequency_power(errors):
    """Below an eighth of a cycle a pixel, against the mean over all frequencies."""
    power = np.abs(np.fft.fft2(errors - errors.mean())) ** 2
    frequency = np.fft.fftfreq(len(errors))
    return power[np.hypot(*np.meshgrid(frequency, frequency)) < 1 / 8].mean() / power.mean()


def test_spectra(within):
    for level in np.linspace(100, 101, 9):
        within(
            "Dither: blue noise's low-frequency power, white = 1",
            low_frequency_power(errors_at(level, "blue_noise")),
            0.25,
        )
        assert low_frequency_power(errors_at(level, "noise", side=256)) == pytest.approx(1, abs=0.1)


def test_blue_noise_is_the_default():
    grey = np.full((64, 64), 0.2, np.float32)
    assert np.array_equal(alone(il.Encode(), grey), alone(il.Encode(dither="blue_noise"), grey))


def test_bayer_is_the_eight_by_eight_matrix():
    matrix = np.zeros((1, 1))
    for _ in range(3):
        matrix = np.block([[4 * matrix, 4 * matrix + 2], [4 * matrix + 3, 4 * matrix + 1]])
    times_raised = sum(errors_at(100 + (k + 0.25) / 64, "bayer", side=8) > 0 for k in range(64))
    assert np.array_equal(times_raised, matrix)


@pytest.mark.parametrize("kind", KINDS)
def test_the_frame_index_seeds_it(kind):
    ramp = np.tile(np.linspace(0.2, 0.3, 64, dtype=np.float32), (64, 1))
    frames = [run([il.Encode(dither=kind)], il.Frame(ramp, index=i)).image for i in [*range(32), 0]]
    assert np.array_equal(frames[0], frames[-1])
    assert min((a != b).mean() for a, b in itertools.pairwise(frames)) > 0.1

"""Encode and Decode against colour-science."""

import numpy as np
import pytest

import isolume as il

from . import color
from .support import alone, error_of, greys, row, run, scene_colors, unit_colors, wide

SDR = ["srgb", "bt709", "bt1886", "gamma22", "gamma26"]
LOGS = ["acescct", "slog3", "vlog", "logc3", "flog", "dlog"]
RAMP = greys(np.concatenate([np.linspace(0, 1, 50_001), np.geomspace(1e-9, 1, 20_001)]))


def family(curve):
    return (
        "ACEScct and camera logs"
        if curve in LOGS
        else "BT.709, BT.1886, gamma"
        if curve in SDR[1:]
        else curve
    )


@pytest.mark.parametrize("curve", [*SDR, *LOGS, "hlg_scene"])
def test_encode(curve, within):
    light = row(RAMP * 40 - 0.01) if curve in LOGS else RAMP
    found = alone(il.Encode(curve, bits=32), light)
    within(f"Encode: {family(curve)}", found - color.encode(curve, light), 2e-6)


@pytest.mark.parametrize("curve", [*SDR, *LOGS, "hlg_scene"])
def test_decode(curve, within):
    found = alone(il.Decode(curve), RAMP)
    within(f"Decode: {family(curve)}", error_of(found, color.decode(curve, RAMP)), 2e-6)


@pytest.mark.parametrize("white", [None, 80, 10_000])
def test_pq(white, within):
    scale = (white or 203) / 203
    light = row(RAMP * 10_000 / 203 / scale)
    signal = alone(il.Encode("pq", bits=32, white_nits=white), light)
    within("Encode: pq", signal - color.encode("pq", wide(light) * scale), 1e-5)
    back = wide(alone(il.Decode("pq", white_nits=white), RAMP)) * scale
    within("Decode: pq, where 1 is 10,000 nits", (back - color.decode("pq", RAMP)) * 0.0203, 2e-6)


def test_hlg_with_its_display_gamma(within):
    signal = unit_colors()
    light = color.decode("hlg", signal)
    within("Decode: hlg, where 1 is 1000 nits", (alone(il.Decode("hlg"), signal) - light) * 0.203, 2e-6)
    wanted = np.nan_to_num(color.encode("hlg", row(light)))
    within("Encode: hlg", alone(il.Encode("hlg", bits=32), row(light)) - wanted, 2e-6)


@pytest.mark.parametrize("curve", SDR)
def test_black_and_white_are_exact_and_the_rest_is_clipped(curve):
    assert alone(il.Encode(curve, bits=32), greys([-1, 0, 1, 2]))[0, :, 0].tolist() == [0, 0, 1, 1]
    assert alone(il.Decode(curve), greys([0, 1]))[0, :, 0].tolist() == [0, 1]


@pytest.mark.parametrize("bits", [8, 10])
@pytest.mark.parametrize("curve", color.CURVES)
def test_every_code_survives_decoding_and_encoding(curve, bits, within):
    codes = np.arange(2**bits)
    light = alone(il.Decode(curve), greys(codes / codes[-1]))
    found = alone(il.Encode(curve, bits=bits, dither="none"), light)
    within("Codes changed by decode then encode, 8 and 10 bits", (found != greys(codes)).sum(), 0)


@pytest.mark.parametrize("dtype", [np.uint8, np.uint16])
def test_integer_pictures_come_back_unchanged(dtype):
    codes = greys(np.arange(np.iinfo(dtype).max + 1)).astype(dtype).reshape(16, -1, 3)
    stages = [il.Exposure(ev=0), il.Encode(bits=8 * codes.itemsize, dither="none")]
    assert np.array_equal(run(stages, codes).image, codes)


@pytest.mark.parametrize(
    ("bits", "dtype"), [(8, np.uint8), (10, np.uint16), (12, np.uint16), (16, np.uint16)]
)
def test_codes_are_full_range_and_nearest(bits, dtype):
    codes = alone(il.Encode("linear", bits=bits, dither="none"), RAMP)
    assert (codes.dtype, codes.min(), codes.max()) == (dtype, 0, 2**bits - 1)
    # The product is rounded to float32 before it is rounded to a code.
    assert np.abs(codes - wide(RAMP) * (2**bits - 1)).max() <= 0.5 + 2.0 ** (bits - 24)


@pytest.mark.parametrize(
    ("curve", "gamut"),
    [
        ("srgb", "rec709"),
        ("pq", "rec2020"),
        ("hlg", "rec2020"),
        ("gamma26", "dci_p3"),
        ("acescct", "acescg"),
        ("slog3", "sgamut3_cine"),
        ("vlog", "vgamut"),
        ("logc3", "awg3"),
        ("flog", "rec2020"),
        ("dlog", "dgamut"),
    ],
)
def test_a_pipeline_encodes_in_the_curves_usual_primaries(curve, gamut):
    light = row(unit_colors(500) * 0.8 + 0.1)
    wanted = color.encode(curve, color.convert(light, "rec709", gamut))
    assert np.abs(run([il.Encode(curve, bits=32)], light).image - wanted).max() < 1e-5
    assert np.abs(run([il.Convert("rec709")], il.Frame(row(wanted), space=curve)).image - light).max() < 1e-5


def test_half_output_is_numpys():
    light = row(scene_colors(stops=(-28, 18)) * [1, -1, 1])
    found = alone(il.Encode("linear", format="half"), light)
    assert np.array_equal(found, light.clip(-65504, 65504).astype(np.float16))
    assert np.array_equal(run([], found).image, found.astype(np.float32))


def small_float(code, mantissa):
    exponent, fraction = (code >> mantissa) & 31, (code % 2**mantissa) / 2**mantissa
    return np.where(exponent == 0, fraction, 1 + fraction) * 2.0 ** (np.maximum(exponent, 1) - 15)


def unpack(words, layout):
    words = words.astype(np.int64)
    if layout == "r11g11b10":
        return np.stack([small_float(words >> at, bits) for at, bits in [(0, 6), (11, 6), (22, 5)]], -1)
    return np.stack([(words >> at & 511) * 2.0 ** ((words >> 27) - 24) for at in (0, 9, 18)], -1)


@pytest.mark.parametrize(("layout", "precision"), [("rgb9e5", 1 / 511), ("r11g11b10", 1 / 64)])
def test_packed_formats_in_and_out(layout, precision):
    light = row(scene_colors(stops=(-8, 15)) + 2**-10)
    words = alone(il.Encode("linear", format=layout), light)
    assert (np.abs(unpack(words, layout) - light) <= precision * light.max(-1, keepdims=True)).all()
    assert np.array_equal(run([], il.Frame(words, format=layout)).image, unpack(words, layout))

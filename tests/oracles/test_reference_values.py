"""Published numbers, from tables/reference_values.json of the sample data."""

import json

import numpy as np
import pytest

import isolume as il

from . import color
from .support import alone, greys, row


@pytest.fixture(scope="module")
def table(sample_data):
    return json.loads((sample_data / "tables/reference_values.json").read_text())


def column(rows, name):
    return np.array([entry[name] for entry in rows])


def converted(colors, source, target):
    return alone(il.Convert(target, source=source), row(colors))[0]


def test_ottosson(table, within):
    published = table["oklab_ottosson"]
    rows = published["xyz_to_oklab"]
    found = converted(column(rows, "xyz"), "xyz", "oklab")
    within("Published: Ottosson's XYZ to OKLab", found - column(rows, "lab"), 1e-3)
    assert np.array_equal(color.CONES, published["linear_srgb_to_lms"])
    assert np.array_equal(color.LAB, published["M2_lms_to_lab"])
    lab = row(color.to_oklab(np.eye(3) * 0.7 + 0.1))[0]
    wanted = (lab @ np.transpose(published["lab_to_lms"])) ** 3 @ np.transpose(
        published["lms_to_linear_srgb"]
    )
    within("Published: Ottosson's inverse matrices", converted(lab, "oklab", "rec709") - wanted, 2e-6)


def test_web_platform_tests(table, within):
    rows, polar, p3 = (table["oklab_wpt"][name] for name in ("oklab", "oklch", "oklab_display_p3"))
    lab = np.vstack([column(rows, "lab"), color.from_polar(column(polar, "lch"))])
    srgb = column(rows + polar, "srgb")
    errors = [converted(lab, "oklab", "srgb") - srgb, converted(srgb, "srgb", "oklab") - lab]
    within("Published: WPT OKLab and OKLCh", errors, 1e-4)
    # This row prints a to four places, and that rounding alone moves the encoded red by 1.5e-3.
    found = converted(column(p3, "display_p3"), "srgb/display_p3", "oklab")
    within("Published: WPT OKLab and OKLCh", found - column(p3, "lab"), 1e-4)


def test_color_js(table, within):
    rows = table["oklab_colorjs"]["srgb_to_oklab"]
    found = converted(column(rows, "srgb"), "srgb", "oklab")
    within("Published: color.js sRGB to OKLab", found - column(rows, "lab"), 2e-6)


def signal_of(curve, light):
    return alone(il.Encode(curve, bits=32), greys(light))[0, :, 0]


def test_bt2100(table, within):
    rows = table["bt2100"]
    found = signal_of("pq", column(rows["pq"], "nits") / 203)
    within("Published: BT.2100 PQ", found - column(rows["pq"], "signal"), 1e-5)
    oetf, eotf, ootf = (rows[f"hlg_{name}"][0] for name in ("oetf", "eotf_1000nit_grey", "ootf_1000nit_grey"))
    errors = [
        signal_of("hlg_scene", oetf["scene"]) - oetf["signal"],
        signal_of("hlg", eotf["nits"] / 203) - eotf["signal"],
        signal_of("hlg", ootf["nits"] / 203) - signal_of("hlg_scene", ootf["scene"]),
    ]
    within("Published: BT.2100 HLG", errors, 2e-6)


@pytest.mark.parametrize("curve", ["pq", "hlg"])
def test_bt2408(table, curve, within):
    rows = table["bt2408_table1"]["rows"]
    found = signal_of(curve, column(rows, "nits") / 203)
    within("Published: BT.2408 levels", found - column(rows, f"{curve}_percent") / 100, 0.01)


def test_matrices(table, within):
    found = converted(np.eye(3), "rec709", "rec2020").T
    within("Published: BT.2087 matrix", found - table["bt2087"]["bt709_to_bt2020"], 1e-4)
    names = {"AP0": "aces2065_1", "AP1": "acescg", "XYZ": "xyz"}
    for key, matrix in table["aces"].items():
        if "-to-" in key:
            source, target = (names[end] for end in key.split("-to-"))
            within("Published: ACES matrices", converted(np.eye(3), source, target).T - matrix, 2e-6)

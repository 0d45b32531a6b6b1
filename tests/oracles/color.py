"""Colour spaces from colour-science and OpenColorIO, under isolume's names, and OKLab in float64."""

from functools import partial

import colour
import numpy as np
import PyOpenColorIO as Ocio
from colour import models

GAMUTS = {
    name: colour.RGB_COLOURSPACES[theirs]
    for name, theirs in {
        "rec709": "ITU-R BT.709",
        "display_p3": "Display P3",
        "dci_p3": "DCI-P3",
        "rec2020": "ITU-R BT.2020",
        "acescg": "ACEScg",
        "aces2065_1": "ACES2065-1",
        "sgamut3_cine": "S-Gamut3.Cine",
        "vgamut": "V-Gamut",
        "awg3": "ARRI Wide Gamut 3",
        "dgamut": "DJI D-Gamut",
    }.items()
}


def gamma(exponent):
    return partial(colour.gamma_function, exponent=1 / exponent), partial(
        colour.gamma_function, exponent=exponent
    )


# Each is (encode, decode). In pq and hlg, light of 1 is 203 nits.
CURVES = {
    "linear": (np.asarray, np.asarray),
    "srgb": (models.eotf_inverse_sRGB, models.eotf_sRGB),
    "bt709": (models.oetf_BT709, models.oetf_inverse_BT709),
    "bt1886": (models.eotf_inverse_BT1886, models.eotf_BT1886),
    "gamma22": gamma(2.2),
    "gamma26": gamma(2.6),
    "pq": (lambda x: models.eotf_inverse_ST2084(x * 203), lambda y: models.eotf_ST2084(y) / 203),
    "hlg": (lambda x: models.eotf_inverse_BT2100_HLG(x * 203), lambda y: models.eotf_BT2100_HLG(y) / 203),
    "hlg_scene": (models.oetf_BT2100_HLG, models.oetf_inverse_BT2100_HLG),
    "acescct": (models.log_encoding_ACEScct, models.log_decoding_ACEScct),
    "slog3": (models.log_encoding_SLog3, models.log_decoding_SLog3),
    "vlog": (models.log_encoding_VLog, models.log_decoding_VLog),
    "logc3": (models.log_encoding_ARRILogC3, models.log_decoding_ARRILogC3),
    "flog": (models.log_encoding_FLog, models.log_decoding_FLog),
    "dlog": (models.log_encoding_DJIDLog, models.log_decoding_DJIDLog),
}


def encode(curve, light):
    with np.errstate(all="ignore"):
        return CURVES[curve][0](np.asarray(light, np.float64))


def decode(curve, signal):
    with np.errstate(all="ignore"):
        return CURVES[curve][1](np.asarray(signal, np.float64))


def to_xyz(gamut):
    """From the primaries: some spaces also publish a matrix, which is rounded."""
    return colour.normalised_primary_matrix(GAMUTS[gamut].primaries, GAMUTS[gamut].whitepoint)


def bradford(source_xy, target_xy):
    whites = colour.xy_to_XYZ(source_xy), colour.xy_to_XYZ(target_xy)
    return colour.adaptation.matrix_chromatic_adaptation_VonKries(*whites, transform="Bradford")


def convert(rgb, source, target):
    adapt = bradford(GAMUTS[source].whitepoint, GAMUTS[target].whitepoint)
    return np.asarray(rgb, np.float64) @ (np.linalg.inv(to_xyz(target)) @ adapt @ to_xyz(source)).T


def luminance(rgb, gamut="rec709"):
    return np.asarray(rgb, np.float64) @ to_xyz(gamut)[1]


# Ottosson 2020, "A perceptual color space for image processing": sRGB to cones, and their roots to Lab.
CONES = np.array(
    [
        [0.4122214708, 0.5363325363, 0.0514459929],
        [0.2119034982, 0.6806995451, 0.1073969566],
        [0.0883024619, 0.2817188376, 0.6299787005],
    ]
)
LAB = np.array(
    [
        [0.2104542553, 0.7936177850, -0.0040720468],
        [1.9779984951, -2.4285922050, 0.4505937099],
        [0.0259040371, 0.7827717662, -0.8086757660],
    ]
)


def to_oklab(rgb):
    return np.cbrt(np.asarray(rgb, np.float64) @ CONES.T) @ LAB.T


def from_oklab(lab):
    return (np.asarray(lab, np.float64) @ np.linalg.inv(LAB).T) ** 3 @ np.linalg.inv(CONES).T


def from_polar(lch):
    """Hue is in degrees."""
    lightness, chroma, hue = np.moveaxis(np.asarray(lch, np.float64), -1, 0)
    return np.stack([lightness, chroma * np.cos(np.radians(hue)), chroma * np.sin(np.radians(hue))], -1)


def through_ocio(transform, image):
    """Without the optimiser's fast approximations."""
    pixels = np.array(image, np.float32)
    processor = Ocio.Config.CreateRaw().getProcessor(transform)
    processor.getOptimizedCPUProcessor(Ocio.OPTIMIZATION_NONE).applyRGB(pixels)
    return pixels.astype(np.float64)


def through_ocio_lut(path, image, interpolation="tetrahedral"):
    kind = Ocio.INTERP_TETRAHEDRAL if interpolation == "tetrahedral" else Ocio.INTERP_LINEAR
    return through_ocio(Ocio.FileTransform(str(path), interpolation=kind), image)

"""Tone curves in float64, in the form in which their authors published them."""

import numpy as np
from colour.models import eotf_inverse_ST2084, eotf_ST2084


def smoothstep(low, high, x):
    t = np.clip((x - low) / (high - low), 0, 1)
    return t * t * (3 - 2 * t)


def clip(x):
    return x


def reinhard(x):
    return x / (1 + x)


def reinhard_extended(x, white=4):
    return x * (1 + x / white**2) / (1 + x)


def hable(x, white=5.6):
    """Hable 2010. His white point of 11.2 comes after the exposure bias of 2."""
    a, b, c, d, e, f = 0.15, 0.50, 0.10, 0.20, 0.02, 0.30

    def curve(v):
        return (v * (a * v + c * b) + d * e) / (v * (a * v + b) + d * f) - e / f

    return curve(2 * x) / curve(2 * white)


def aces_narkowicz(x):
    return x * (2.51 * x + 0.03) / (x * (2.43 * x + 0.59) + 0.14)


def aces_hill(x):
    into = [[0.59719, 0.35458, 0.04823], [0.07600, 0.90834, 0.01566], [0.02840, 0.13383, 0.83777]]
    back = [[1.60475, -0.53108, -0.07367], [-0.10208, 1.10813, -0.00605], [-0.00327, -0.07276, 1.07602]]
    v = x @ np.transpose(into)
    return (
        (v * (v + 0.0245786) - 0.000090537) / (v * (0.983729 * v + 0.4329510) + 0.238081) @ np.transpose(back)
    )


def agx(x, look="none", as_published=False):
    """Wrensch 2023, "Minimal AgX implementation". The matrices act on row vectors.

    Unless `as_published`, they are scaled so that grey stays grey.
    """
    inset = [
        [0.842479062253094, 0.0423282422610123, 0.0423756549057051],
        [0.0784335999999992, 0.878468636469772, 0.0784336],
        [0.0792237451477643, 0.0791661274605434, 0.879142973793104],
    ]
    outset = [
        [1.19687900512017, -0.0528968517574562, -0.0529716355144438],
        [-0.0980208811401368, 1.15190312990417, -0.0980434501171241],
        [-0.0990297440797205, -0.0989611768448433, 1.15107367264116],
    ]
    if not as_published:
        sums = np.sum(inset, axis=0)
        inset, outset = inset / sums, outset * sums[:, None]
    place = np.interp(np.log2(np.maximum(x @ inset, 1e-30)), [-12.47393, 4.026069], [0, 1])
    v = np.polyval([15.5, -40.14, 31.96, -6.868, 0.4298, 0.1191, -0.00232], place)
    if look != "none":
        slope, power, saturation = {"punchy": (1, 1.35, 1.4), "golden": ([1, 0.9, 0.5], 0.8, 0.8)}[look]
        luma = (v @ [0.2126, 0.7152, 0.0722])[..., None]
        v = luma + saturation * (np.maximum(v * slope, 0) ** power - luma)
    return np.maximum(v @ outset, 0) ** 2.2


def pbr_neutral(c):
    """The Khronos PBR Neutral specification."""
    fresnel, start, desaturation = 0.04, 0.8 - 0.04, 0.15
    x = c.min(-1, keepdims=True)
    c = c - np.where(x <= 2 * fresnel, x - x * x / (4 * fresnel), fresnel)
    peak = np.maximum(c.max(-1, keepdims=True), start)
    new_peak = 1 - (1 - start) ** 2 / (peak + 1 - 2 * start)
    g = 1 / (desaturation * (peak - new_peak) + 1)
    return c * new_peak / peak * g + new_peak * (1 - g)


def gt(x, peak=1, contrast=1, start=0.22, length=0.4, black=1.33):
    """Uchimura 2017, "HDR theory and practice"."""
    run = (peak - start) * length / contrast
    top = start + contrast * run
    toe = start * (x / start) ** black
    straight = start + contrast * (x - start)
    shoulder = peak - (peak - top) * np.exp(-contrast / (peak - top) * (x - start - run))
    toe_weight, shoulder_weight = 1 - smoothstep(0, start, x), x >= start + run
    return toe * toe_weight + straight * (1 - toe_weight - shoulder_weight) + shoulder * shoulder_weight


def bt2390(c, peak_nits=1000, source_peak_nits=4000, white_nits=203):
    """The EETF of Report ITU-R BT.2390 with black at 0, on the largest channel."""
    nits = np.maximum(c.max(-1, keepdims=True) * white_nits, 1e-30)
    if peak_nits >= source_peak_nits:
        return c * np.minimum(peak_nits / nits, 1)
    black, white = eotf_inverse_ST2084(0), eotf_inverse_ST2084(source_peak_nits)
    e1 = np.minimum((eotf_inverse_ST2084(nits) - black) / (white - black), 1)
    most = (eotf_inverse_ST2084(peak_nits) - black) / (white - black)
    knee = 1.5 * most - 0.5
    t = np.maximum((e1 - knee) / (1 - knee), 0)
    e2 = (2 * t**3 - 3 * t**2 + 1) * knee + (t**3 - 2 * t**2 + t) * (1 - knee) + (3 * t**2 - 2 * t**3) * most
    return np.where(e1 < knee, c, c * eotf_ST2084(e2 * (white - black) + black) / nits)

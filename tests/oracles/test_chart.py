"""The test chart holds what its patches say."""

import numpy as np
import pytest

import isolume as il

from . import color


@pytest.mark.parametrize("size", [(34, 12), (641, 361)])
def test_patches(size):
    image = il.test_chart(*size).color
    found = {patch.name: image[patch.y, patch.x] for patch in il.chart_patches(*size)}
    for patch in il.chart_patches(*size):
        assert found[patch.name] == pytest.approx(patch.color, rel=1e-6)
    for stop in range(-8, 9):
        assert found[f"grey{stop:+}"] == pytest.approx([0.18 * 2**stop] * 3, rel=1e-6)
    assert [found[name].tolist() for name in ("red", "cyan", "white")] == [[1, 0, 0], [0, 1, 1], [1, 1, 1]]


def test_skin_tones_have_the_hue_of_the_colorcheckers():
    checker = color.colour.CCS_COLOURCHECKERS["BabelColor Average"]
    xyz = color.colour.xyY_to_XYZ([checker.data["dark skin"], checker.data["light skin"]])
    rgb = color.colour.XYZ_to_sRGB(xyz, checker.illuminant, "Bradford", apply_cctf_encoding=False)
    skin = [patch.color for patch in il.chart_patches() if patch.name.startswith("skin")]
    theirs, ours = (np.degrees(np.arctan2(lab[:, 2], lab[:, 1])) for lab in map(color.to_oklab, (rgb, skin)))
    assert np.abs(ours - theirs.mean()).max() < 15
    assert 0 < np.min(skin) < np.max(skin) < 1


def test_ramps_and_wheel():
    lower = il.test_chart(480, 160).color[80:]
    stops = (np.arange(400) + 0.5) / 400 * 16 - 8
    for band, channels in enumerate([(1, 1, 1), (1, 0, 0), (0, 1, 0), (0, 0, 1)]):
        assert np.allclose(
            lower[20 * band + 10, :400], np.outer(0.18 * 2**stops, channels), rtol=1e-6, atol=0
        )
    down, right = (np.indices((80, 80)) + 0.5) / 40 - 1
    inside = np.hypot(down, right) < 0.94
    wanted = np.stack([np.full_like(down, 0.75), 0.13 * right, -0.13 * down], -1)
    assert np.abs(color.to_oklab(lower[:, 400:]) - wanted)[inside].max() < 2e-6
    assert 0 <= lower[:, 400:].min() < lower[:, 400:].max() <= 1

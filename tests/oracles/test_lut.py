"""LUTs against OpenColorIO, and what a pipeline does about their colour spaces."""

import numpy as np
import PyOpenColorIO as Ocio
import pytest

import isolume as il

from . import color, curves
from .support import alone, error_of, greys, row, run, unit_colors, wide

COLORS = unit_colors()


def write_cube(path, size, function=lambda rgb: rgb, header=""):
    levels = np.linspace(0, 1, size)
    grid = np.stack(np.meshgrid(levels, levels, levels, indexing="ij")[::-1], -1).reshape(-1, 3)
    np.savetxt(path, function(grid), "%.9f", header=f"{header}LUT_3D_SIZE {size}", comments="")
    return path


def look(rgb):
    return rgb**1.5 * 0.8 + np.roll(rgb, 1, -1) * rgb * 0.2


@pytest.mark.parametrize("interpolation", ["tetrahedral", "trilinear"])
def test_every_sample_file_that_opencolorio_reads(sample_data, interpolation, within):
    colors, compared = np.hstack([COLORS, row(COLORS * 7 - 3)]), []
    for path in sorted((sample_data / "lut").iterdir()):
        try:
            wanted = color.through_ocio_lut(path, colors, interpolation)
        except Ocio.Exception:
            continue
        found = alone(il.Lut(path, interpolation=interpolation), colors)
        within("Lut: sample files against OpenColorIO", error_of(found, wanted), 2e-6)
        compared.append(path.name)
    assert len(compared) >= 7


@pytest.mark.parametrize("interpolation", ["tetrahedral", "trilinear"])
@pytest.mark.parametrize("size", [2, 3, 17])
def test_a_random_cube(tmp_path, size, interpolation, within):
    path = write_cube(tmp_path / "a.cube", size, lambda rgb: np.random.default_rng(7).random(rgb.shape))
    found = alone(il.Lut(path, interpolation=interpolation), COLORS)
    within(
        "Lut: random cubes against OpenColorIO",
        found - color.through_ocio_lut(path, COLORS, interpolation),
        2e-6,
    )


@pytest.mark.parametrize("interpolation", ["tetrahedral", "trilinear"])
@pytest.mark.parametrize("size", [2, 17, 33])
def test_an_identity_changes_no_code(tmp_path, size, interpolation, within):
    lut = il.Lut(write_cube(tmp_path / "identity.cube", size), interpolation=interpolation)
    for bits in (8, 10):
        codes = np.hstack([greys(np.arange(2**bits)), np.round(COLORS * (2**bits - 1))])
        frame = codes.astype(np.uint8) if bits == 8 else il.Frame(codes / np.float32(1023), space="srgb")
        found = run([lut, il.Encode(bits=bits, dither="none")], frame).image
        within("Codes changed by an identity LUT of size 2, 17, 33", (found != codes).sum(), 0)


def test_strength_blends_with_the_input(tmp_path):
    path = write_cube(tmp_path / "a.cube", 5, look)
    wanted = 0.7 * wide(COLORS) + 0.3 * color.through_ocio_lut(path, COLORS)
    assert np.abs(alone(il.Lut(path, strength=0.3), COLORS) - wanted).max() < 2e-6


@pytest.mark.parametrize(
    ("space", "curve", "gamut"),
    [(None, "srgb", "rec709"), ("slog3", "slog3", "sgamut3_cine"), ("bt1886/rec2020", "bt1886", "rec2020")],
)
def test_light_is_encoded_for_the_table_and_not_again_after_it(tmp_path, space, curve, gamut):
    path, light = write_cube(tmp_path / "a.cube", 9, look), row(COLORS * 3)
    wanted = color.through_ocio_lut(path, color.encode(curve, color.convert(light, "rec709", gamut)))
    assert np.abs(run([il.Lut(path, input=space), il.Encode(bits=32)], light).image - wanted).max() < 4e-6


def test_a_display_lut_follows_the_tonemap(tmp_path):
    path, light = write_cube(tmp_path / "a.cube", 9, look), row(COLORS * 3)
    wanted = color.through_ocio_lut(path, color.encode("srgb", curves.reinhard(wide(light))))
    found = run([il.Tonemap("reinhard"), il.Lut(path, output="gamma22"), il.Convert("linear")], light).image
    assert np.abs(found - color.decode("gamma22", wanted)).max() < 4e-6


def test_raw_takes_the_numbers_as_they_are(tmp_path):
    path = write_cube(tmp_path / "a.cube", 9, look)
    assert np.array_equal(run([il.Lut(path, input="raw")], COLORS).image, alone(il.Lut(path), COLORS))


@pytest.mark.parametrize(
    "name",
    [
        "SLog3SGamut3.CineToLC-709",
        "SL3_S-Log3_to_709",
        "VLog_to_V709_forV35",
        "AlexaV3_K1S1_LogC2Video_Rec709",
        "XT3_FLog_FGamut_to_ETERNA",
        "DJI Mavic 3 D-Log to Rec.709",
        "FilmSlog3ToRec709",
        "hlg2sdr",
        "PQtoSRGB",
        "smpte2084-srgb",
    ],
)
@pytest.mark.parametrize("where", ["name", "title", "comment"])
def test_a_lut_that_names_a_curve_needs_its_input_stated(tmp_path, name, where):
    header = {"name": "", "title": f'TITLE "{name}"\n', "comment": f"# made for {name}\n"}[where]
    path = write_cube(tmp_path / f"{name if where == 'name' else 'a'}.cube", 2, header=header)
    with pytest.raises(il.Error, match=r"lut\.input"):
        run([il.Lut(path)], greys(0.25))
    assert run([il.Lut(path, input="srgb")], greys(1)).image.tolist() == greys(1).tolist()
    assert alone(il.Lut(path), greys(0.25)).tolist() == greys(0.25).tolist()


@pytest.mark.parametrize(
    "name",
    ["analog", "Analog Film", "catalog_01", "blog", "Prologue", "Kodak's log cabin", "my_logo", "Travel log"],
)
def test_ordinary_words_name_no_curve(tmp_path, name):
    path = write_cube(tmp_path / f"{name}.cube", 2, header=f"# {name}\n")
    assert run([il.Lut(path)], greys(1)).image.tolist() == greys(1).tolist()


@pytest.mark.parametrize("space", [None, "raw", "linear"])
def test_an_sdr_lut_after_hdr_mapping_is_refused(tmp_path, space):
    with pytest.raises(il.Error, match="SDR only"):
        run([il.Tonemap("bt2390"), il.Lut(write_cube(tmp_path / "a.cube", 2), input=space)], greys(3))


def test_a_pq_lut_may_follow_hdr_mapping(tmp_path):
    lut = il.Lut(write_cube(tmp_path / "a.cube", 2), input="pq", output="pq")
    found = run([il.Tonemap("bt2390"), lut, il.Encode("pq", bits=32)], greys(1e4)).image
    assert color.decode("pq", found) * 203 == pytest.approx(1000, rel=1e-4)


def test_a_log_to_display_lut_is_the_tonemap(tmp_path):
    lut = il.Lut(write_cube(tmp_path / "a.cube", 2), input="slog3")
    for stages in ([il.Tonemap(), lut], [lut, il.Tonemap()]):
        with pytest.raises(il.Error, match="tonemap twice"):
            run(stages, greys(1))

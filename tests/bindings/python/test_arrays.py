"""What goes in as pixels, and where the output goes."""

import gc
import weakref

import numpy as np
import pytest

import isolume as il

DOUBLE = il.Exposure(1)


class OnlyDLPack:
    def __init__(self, array, device=(1, 0)):
        self.__dlpack__ = array.__dlpack__
        self.__dlpack_device__ = lambda: device


def misaligned(array):
    return np.frombuffer(b"\0" + array.tobytes(), array.dtype, offset=1).reshape(array.shape)


VIEWS = {
    "plain": lambda a: a,
    "float16": lambda a: a.astype(np.float16),
    "float64": lambda a: a.astype(np.float64),
    "big_endian": lambda a: a.astype(">f4"),
    "misaligned": misaligned,
    "upside_down": lambda a: a[::-1],
    "mirrored": lambda a: a[:, ::-1],
    "bgr": lambda a: a[..., ::-1],
    "cropped": lambda a: a[1:-1, 2:-3],
    "every_other_row": lambda a: a[::2],
    "transposed": lambda a: a.transpose(1, 0, 2),
    "fortran": np.asfortranarray,
    "broadcast_row": lambda a: np.broadcast_to(a[0], a.shape),
    "one_channel": lambda a: a[..., 1],
    "one_row": lambda a: a[2][None],
    "one_column": lambda a: a[:, 2:3],
}


@pytest.mark.parametrize("view", VIEWS.values(), ids=VIEWS)
def test_any_layout_gives_the_same_numbers_and_is_not_changed(view, pixels, backend):
    source = view(pixels)
    before = source.copy()
    np.testing.assert_array_equal(DOUBLE(source, backend=backend), 2 * source.astype(np.float32), strict=True)
    np.testing.assert_array_equal(source, before)


def test_rows_in_any_order_reach_the_spatial_stages(frame, chain, backend):
    flipped = {
        name: getattr(frame, name)[::-1].copy()[::-1] for name in ("color", "depth", "normal", "ambient")
    }
    expected = chain.run(frame, backend="cpu").image
    np.testing.assert_array_equal(chain.run(frame.replace(**flipped), backend=backend), expected)


@pytest.mark.parametrize("wrap", [memoryview, OnlyDLPack])
def test_buffers_and_dlpack_are_read_and_written_in_place(wrap, pixels):
    assert np.shares_memory(il.Frame(wrap(pixels)).color, pixels)
    out = np.zeros_like(pixels)
    DOUBLE(wrap(pixels), out=wrap(out))
    np.testing.assert_array_equal(out, 2 * pixels)


@pytest.mark.parametrize("dtype", [np.float32, np.float16])
def test_contiguous_floats_are_not_copied(dtype, pixels):
    array = pixels.astype(dtype)
    frame = il.Frame(array)
    array[...] = 3
    assert (DOUBLE(frame) == 6).all()


def test_a_frame_keeps_its_array_alive_and_lets_it_go(pixels):
    array = pixels.copy()
    frame, alive = il.Frame(array), weakref.ref(array)
    del array
    np.testing.assert_array_equal(DOUBLE(frame), 2 * pixels)
    del frame
    gc.collect()
    assert alive() is None


@pytest.mark.parametrize(("dtype", "bits"), [(np.uint8, None), (np.uint16, None), (np.uint16, 10)])
def test_codes_are_normalised_alone_and_srgb_in_a_pipeline(dtype, bits):
    top = 2**bits - 1 if bits else np.iinfo(dtype).max
    codes = np.linspace(0, top, 256).astype(dtype)[None]
    frame, signal = il.Frame(codes, bits=bits), codes / top
    np.testing.assert_allclose(il.Exposure(0)(frame), signal, rtol=2e-7)
    light = np.where(signal <= 0.04045, signal / 12.92, ((signal + 0.055) / 1.055) ** 2.4)
    np.testing.assert_allclose(il.Pipeline([il.Exposure(0)]).run(frame), light, rtol=1e-5)


@pytest.mark.parametrize("format", ["rgb9e5", "r11g11b10"])
def test_packed_colour_is_words_with_a_stated_format(format):
    colors = np.array([[[0.5, 1, 2], [0, 0.25, 8]]], np.float32)
    pack = il.Pipeline([il.Encode("linear", format=format)])
    words = np.zeros((1, 2), np.uint32)
    result = pack.run(colors, out=words)
    assert result.format == format
    np.testing.assert_array_equal(result.floats(), colors)
    np.testing.assert_array_equal(pack.run(colors).image, words, strict=True)
    np.testing.assert_array_equal(DOUBLE(il.Frame(words, format=format)), 2 * colors)
    np.testing.assert_array_equal(DOUBLE(result), 2 * colors)


def test_masked_values_are_nan():
    values = np.ma.masked_greater(np.array([[0, 1]], np.float32), 0.5)
    assert il.Colormap("grey", range=(0, 1), nan="#f00")(values).tolist() == [[[0, 0, 0], [1, 0, 0]]]


def test_channel_counts_are_kept(pixels):
    rgba = np.dstack([pixels, np.full(pixels.shape[:2], 0.5, np.float32)])
    np.testing.assert_array_equal(DOUBLE(rgba), rgba * [2, 2, 2, 1])
    assert il.Colormap(range=(0, 1))(pixels[..., 0]).shape == pixels.shape


@pytest.mark.parametrize("view", ["plain", "upside_down", "bgr", "fortran", "float64"])
def test_out_is_honoured_in_any_layout(view, pixels, backend):
    out = VIEWS[view](np.zeros_like(pixels))
    assert il.Pipeline([DOUBLE]).run(pixels, out=out, backend=backend).image is out
    np.testing.assert_array_equal(out, 2 * pixels)


def test_out_leaves_what_lies_around_it(pixels, backend):
    canvas = np.full((20, 20, 3), -1, np.float32)
    expected = canvas.copy()
    expected[2:11, 3:16] = 2 * pixels
    DOUBLE(pixels, out=canvas[2:11, 3:16], backend=backend)
    np.testing.assert_array_equal(canvas, expected)


def test_a_result_is_not_touched_by_a_later_run(frame, chain, backend):
    first = chain.run(frame, backend=backend, taps=True)
    kept = {name: tap.copy() for name, tap in first.taps.items()}
    chain.run(frame.replace(color=frame.color * 3), backend=backend, taps=True)
    for name, tap in kept.items():
        np.testing.assert_array_equal(first.taps[name], tap)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda a: DOUBLE(a.ravel()), r"shape \(H, W\), \(H, W, 3\) or \(H, W, 4\), not \(351,\)"),
        (lambda a: DOUBLE(a.transpose(2, 0, 1)), r"not \(3, 9, 13\)"),
        (lambda a: DOUBLE(a[..., :2]), "grey, RGB or RGBA"),
        (lambda a: DOUBLE(a[:0]), "empty"),
        (lambda a: DOUBLE(a.astype(np.int64)), "uint8 or uint16, not int64"),
        (lambda a: DOUBLE(a > 1), "not bool"),
        (lambda a: DOUBLE("shot.exr"), "array of numbers, not str"),
        (lambda a: DOUBLE(None), "no colour"),
        (lambda a: DOUBLE(OnlyDLPack(a, (2, 0))), "not in CPU memory"),
        (lambda a: DOUBLE(a[..., 0].astype(np.uint32)), "format='rgb9e5'"),
        (lambda a: il.Frame(a, format="rgb9e5"), "for uint32 colour"),
        (lambda a: il.Frame(a, bits=10), "cannot hold codes"),
        (lambda a: il.Frame(a, depth=a[1:, :, 0]), "13x8 but colour is 13x9"),
        (lambda a: il.Frame(a, space="acesg"), "did you mean 'acescg'"),
        (lambda a: il.Frame(a, alpha="strait"), "did you mean 'straight'"),
        (lambda a: il.Frame(a, normal_space="wold"), "did you mean 'world'"),
        (lambda a: il.Frame(a, index=-1), "index is from 0"),
        (lambda a: il.Frame(a, camera=40), "isolume.Camera, not int"),
        (lambda a: il.Frame(a).replace(colour=a), "did you mean 'color'"),
        (lambda a: DOUBLE(a, out=a), "shares memory"),
        (lambda a: DOUBLE(a[..., ::-1], out=a), "shares memory"),
        (lambda a: DOUBLE(il.Frame(a), out=a), "shares memory"),
        (lambda a: DOUBLE(il.Frame(a), out=a[..., ::-1]), "shares memory"),
        (lambda a: DOUBLE(a, out=misaligned(a)), "read-only"),
        (lambda a: DOUBLE(a, out=a.tolist()), "not list"),
        (lambda a: DOUBLE(a, out=a.astype(np.uint8)), "RGB uint8, but the result is 13x9 RGB float32"),
        (lambda a: DOUBLE(a, backend="vulcan"), "did you mean 'vulkan'"),
    ],
)
def test_bad_input_is_named(call, message, pixels):
    before = pixels.copy()
    with pytest.raises(il.Error, match=message):
        call(pixels)
    np.testing.assert_array_equal(pixels, before)

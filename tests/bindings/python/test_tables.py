"""LUTs and colour maps from and to other libraries."""

import pickle

import matplotlib
import numpy as np
import PyOpenColorIO
import pytest

import isolume as il

MATRIX = np.array([[0.7, 0.2, 0.0], [0.1, 0.5, 0.3], [0.0, 0.4, 0.6]])


@pytest.fixture
def colors():
    return np.random.default_rng(2).random((8, 16, 3), np.float32)


def mix(colors):
    return colors @ MATRIX.T


def test_a_cube_is_indexed_red_green_blue(colors):
    cube = mix(np.moveaxis(np.mgrid[0:2, 0:2, 0:2], 0, -1))
    np.testing.assert_allclose(il.Lut(cube)(colors), mix(colors), atol=1e-6)
    np.testing.assert_allclose(il.LutTable(cube).cube, cube, atol=1e-7)


def test_a_function_is_sampled_over_its_domain(colors):
    np.testing.assert_allclose(il.Lut(mix)(colors), mix(colors), atol=1e-6)
    table = il.LutTable.from_function(mix, 3, domain=(-1, (2, 4, 8)))
    assert table.domain == ((-1, -1, -1), (2, 4, 8))
    np.testing.assert_allclose(il.Lut(table)(colors * 3 - 1), mix(colors * 3 - 1), atol=3e-6)


def test_curves_of_codes_are_normalised(colors):
    inverse = il.Lut(np.arange(256, dtype=np.uint8)[::-1])
    np.testing.assert_allclose(inverse(colors), 1 - colors, atol=1e-6)


def test_opencolorio_reads_the_same_cube(data, colors):
    path = data / "lut" / "resolve_17_crlf.cube"
    processor = PyOpenColorIO.Config.CreateRaw().getProcessor(PyOpenColorIO.FileTransform(str(path)))
    np.testing.assert_allclose(il.LutTable.from_ocio(processor, 17).cube, il.read_lut(path).cube, atol=1e-6)


def test_a_processor_is_a_lut(colors):
    matrix = np.eye(4)
    matrix[:3, :3] = MATRIX
    transform = PyOpenColorIO.MatrixTransform(matrix.ravel())
    processor = PyOpenColorIO.Config.CreateRaw().getProcessor(transform)
    np.testing.assert_allclose(il.Lut(processor)(colors), mix(colors), atol=1e-6)


def test_a_table_survives_a_file_and_a_pickle(tmp_path, colors):
    table = il.LutTable(il.LutTable.from_function(np.sqrt, 5).cube, title="Root")
    table.save(tmp_path / "root.cube")
    stage = il.Lut(tmp_path / "root.cube")
    assert (stage.table, stage.table.title, stage.table.path) == (table, "Root", str(tmp_path / "root.cube"))
    assert table != il.LutTable.from_function(np.square, 5)
    pickled = pickle.dumps(il.Pipeline([stage]))
    (tmp_path / "root.cube").unlink()
    np.testing.assert_array_equal(pickle.loads(pickled).run(colors), il.Pipeline([il.Lut(table)]).run(colors))


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: il.Lut(np.zeros((2, 3, 2, 3))), r"\(N, N, N, 3\), \(N, 3\) or \(N,\), not \(2, 3, 2, 3\)"),
        (lambda: il.Lut(np.zeros((1, 3))), "size is from 2"),
        (lambda: il.Lut(np.zeros((0, 3))), "LUT"),
        (lambda: il.Lut(np.full((2, 3), np.nan)), "finite"),
        (lambda: il.Lut(np.arange(256)), "not int64"),
        (lambda: il.Lut(lambda c: c[:, 0]), "must return the shape it takes"),
        (lambda: il.LutTable.from_function(mix, 100000), "from 2 to 256"),
        (lambda: il.LutTable.from_function(mix, domain=(1, 0)), "domain must rise"),
        (lambda: il.LutTable.from_function(mix, domain=4), r"\(low, high\)"),
    ],
)
def test_a_bad_table_is_named(call, message):
    with pytest.raises(il.Error, match=message):
        call()


def srgb_of(colormap, values):
    return il.Pipeline([colormap, il.Encode(bits=32)]).run(np.asarray(values)[None]).image[0]


@pytest.mark.parametrize("name", ["coolwarm", "tab10"])
def test_a_matplotlib_map_keeps_its_colours(name):
    source = matplotlib.colormaps[name].with_extremes(under="red", over="blue", bad="white")
    centres = np.linspace(0, 1, 256) if source.N == 256 else (np.arange(source.N) + 0.3) / source.N
    values = np.append(centres, [-1, 2, np.nan])
    ours = srgb_of(il.Colormap.from_matplotlib(source, range=(0, 1)), values)
    np.testing.assert_allclose(ours, source(values)[:, :3], atol=1 / 255)


def test_a_map_goes_to_matplotlib():
    ours = il.Colormap(
        stops=["#102030", "#f0e0a0"], over="#ff0000", range=(1, 100), scale="log"
    ).to_matplotlib()
    expected = np.array([[0x10, 0x20, 0x30], [0xF0, 0xE0, 0xA0], [0xFF, 0, 0]]) / 255
    np.testing.assert_allclose(ours([0.0, 1.0, 2.0])[:, :3], expected, atol=1e-5)
    viridis = il.Colormap("viridis").to_matplotlib()
    np.testing.assert_allclose(viridis.colors, matplotlib.colormaps["viridis"].colors, atol=1 / 255)
    assert len(np.unique(il.Colormap("false_color").to_matplotlib().colors, axis=0)) >= 16

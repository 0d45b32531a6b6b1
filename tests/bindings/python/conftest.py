"""Fixtures for the Python tests. Where the environment variable CI is set, what is missing is a failure."""

import os
import pathlib

import numpy as np
import pytest

import isolume as il

os.environ["MPLBACKEND"] = "Agg"


def _require_backend(name):
    try:
        il.Exposure()(np.ones((1, 1), np.float32), backend=name)
    except il.DeviceError as error:
        (pytest.fail if "CI" in os.environ else pytest.skip)(str(error))
    return name


@pytest.fixture(scope="session")
def gpu():
    """The name of a GPU backend."""
    return _require_backend("vulkan:llvmpipe")


@pytest.fixture(params=["cpu", "vulkan:llvmpipe"])
def backend(request):
    return _require_backend(request.param)


@pytest.fixture(scope="session")
def data():
    """The folder of real files."""
    if "ISOLUME_TEST_DATA" not in os.environ:
        pytest.skip("ISOLUME_TEST_DATA is not set")
    return pathlib.Path(os.environ["ISOLUME_TEST_DATA"])


@pytest.fixture
def frame():
    return il.demo_frame(96, 54)


@pytest.fixture
def pixels():
    """Scene light, 13x9 RGB."""
    return np.random.default_rng(1).exponential(0.5, (9, 13, 3)).astype(np.float32)


@pytest.fixture
def chain():
    stages = [il.Ssao(), il.Exposure(0.5), il.Bloom(3), il.Tonemap("agx")]
    return il.Pipeline([*stages, il.Lut(il.LutTable.from_function(np.sqrt, 5)), il.Encode()])

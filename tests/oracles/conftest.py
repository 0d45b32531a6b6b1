import os
from pathlib import Path

import numpy as np
import pytest

WORST = {}


@pytest.fixture
def within():
    """within(check, errors, bound) asserts the bound, and keeps the worst error for the summary."""

    def check(name, errors, bound):
        worst = float(np.max(np.abs(errors)))
        WORST[name, bound] = max(worst, WORST.get((name, bound), 0.0))
        assert worst <= bound, name

    return check


@pytest.fixture(scope="session")
def sample_data():
    if "ISOLUME_TEST_DATA" not in os.environ:
        pytest.skip("ISOLUME_TEST_DATA is not set")
    return Path(os.environ["ISOLUME_TEST_DATA"])


def pytest_terminal_summary(terminalreporter):
    if "ISOLUME_PRINT_ERRORS" in os.environ:
        for (name, bound), worst in sorted(WORST.items()):
            terminalreporter.write_line(f"| {name} | {worst:.2g} | {bound:.2g} |")

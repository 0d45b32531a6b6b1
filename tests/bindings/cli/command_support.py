"""Runs the installed command as a user would, in the working folder."""

import os
import subprocess
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

import isolume as il

DATA = Path(os.environ.get("ISOLUME_TEST_DATA") or "no sample files").absolute()
needs_samples = pytest.mark.skipif(
    not os.environ.get("ISOLUME_TEST_DATA"), reason="ISOLUME_TEST_DATA is not set"
)


@pytest.fixture(autouse=True)
def in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def command(*arguments):
    return subprocess.run(["isolume", *map(str, arguments)], capture_output=True, text=True, timeout=300)


def succeeds(*arguments):
    """What the command prints."""
    ran = command(*arguments)
    assert ran.returncode == 0, ran.stderr
    return ran.stdout


def files_here():
    return {path: path.is_file() and path.read_bytes() for path in Path().rglob("*")}


def refusal(*arguments):
    """The one line with which the command fails, having changed no file."""
    before = files_here()
    ran = command(*arguments)
    assert ran.returncode in (1, 2), ran
    assert (ran.stdout, ran.stderr.count("\n")) == ("", 1), ran
    assert ran.stderr.startswith("isolume: ")
    assert files_here() == before
    return ran.stderr


def codes(path):
    """An 8-bit PNG as Pillow reads it."""
    return np.asarray(Image.open(path)).astype(int)


def rendered(source, *options):
    succeeds("render", source, "-o", "out.png", *options)
    return codes("out.png")


def stages_run(source, *options):
    first_line = succeeds("render", source, "-o", "out.png", *options).splitlines()[0]
    return [word.partition("(")[0] for word in first_line.split() if word[0].isupper() and "(" in word]


def write_exr(path, pixels):
    il.Frame(np.asarray(pixels, np.float32)).picture.save(path)
    return path


def write_cube(path, curve=lambda rgb: rgb, size=2, header=""):
    axis = np.linspace(0, 1, size)
    rows = [curve(np.array([r, g, b])) for b in axis for g in axis for r in axis]
    np.savetxt(path, rows, "%.7f", header=f"{header}LUT_3D_SIZE {size}", comments="")
    return path

"""`render` on many files."""

import os
import pty
import re
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from command_support import codes, command, in_an_empty_folder, succeeds, write_exr  # noqa: F401
from PIL import Image

AUTOMATIC = ("--set", "exposure.mode=auto", "--fps", "4")


def contents(folder):
    return {path.name: path.read_bytes() for path in Path(folder).iterdir()}


@pytest.fixture
def shot(in_an_empty_folder):  # noqa: F811
    """Frames 1001 to 1008. A light comes on at 1004."""
    for number in range(1001, 1009):
        write_exr(f"shot.{number}.exr", np.full((8, 8, 3), 0.1 if number < 1004 else 1.6))
    return "shot.####.exr"


def test_whole_listed_resumed_and_frame_by_frame_are_the_same(shot):
    assert "wrote 8 frames" in succeeds("render", shot, "-o", "whole", *AUTOMATIC)
    succeeds("render", "shot.1005.exr", "-o", "parts/shot.1005.png", *AUTOMATIC)
    succeeds("render", "shot.1006.exr", "shot.1002.exr", "-o", "parts/", *AUTOMATIC)
    succeeds("render", shot, "--frames", "1004", "-o", "parts", *AUTOMATIC)
    untouched = Path("parts/shot.1005.png").stat().st_ino
    printed = succeeds("--threads", "1", "render", shot, "-o", "parts/", "--skip-existing", *AUTOMATIC)
    assert "wrote 4 frames" in printed
    assert "skipped 4" in printed
    assert Path("parts/shot.1005.png").stat().st_ino == untouched
    assert contents("parts") == contents("whole")


def test_exposure_adapts_over_time_unless_told_not_to(shot):
    def levels(*options):
        succeeds("render", shot, "-o", "out/", "--set", "encode.dither=none", *AUTOMATIC, *options)
        return [codes(path).mean() for path in sorted(Path("out").iterdir())]

    adapting = levels()
    assert adapting[3] > adapting[4] > adapting[5] > adapting[6] == adapting[7]
    assert levels("--adapt", "0") == [adapting[0]] * 3 + [adapting[7]] * 5


def test_a_bad_frame_is_reported_and_the_others_finish(shot):
    Path("shot.1003.exr").write_text("damaged")
    ran = command("render", shot, "-o", "out/")
    assert ran.returncode == 1
    assert re.fullmatch(r"isolume: shot.1003.exr: .*\nisolume: 1 of 8 frames failed\n", ran.stderr)
    assert len(contents("out")) == 7


def test_a_gap_is_a_warning_unless_the_frame_was_asked_for(shot):
    os.remove("shot.1003.exr")
    for options, code in [((), 0), (("--frames", "1001-1008"), 1)]:
        ran = command("render", shot, "-o", f"{code}/", *options)
        assert (ran.returncode, len(contents(str(code)))) == (code, 7)
        assert "missing, first shot.1003.exr" in ran.stderr


def test_each_file_of_a_list_gets_the_chain_that_suits_it():
    Image.new("RGB", (4, 4), (10, 128, 250)).save("photo.png")
    succeeds(
        "render", write_exr("scene #2.exr", np.ones((4, 4, 3))), "photo.png", "-o", "out/", "--taps", "taps"
    )
    assert (codes("out/photo.png") == (10, 128, 250)).all()
    assert [path.parent.name for path in Path("taps").glob("*/tonemap.exr")] == ["scene #2"]


def test_a_terminal_gets_a_progress_bar(shot):
    screen, terminal = pty.openpty()
    subprocess.run(["isolume", "render", shot, "-o", "out/"], stderr=terminal, check=True)
    os.close(terminal)
    shown = b""
    while not shown.endswith(b"0:00 left\r\x1b[K") or b"8/8" not in shown:
        shown += os.read(screen, 4096)
    os.close(screen)
    assert re.search(rb"\[#{15} {15}\] 4/8, [\d.]+ frames/s, \d+:\d\d left", shown)


def test_memory_does_not_grow_with_the_frame_count():
    """A frame takes 0.4 MB, so keeping each would add 60 MB."""
    write_exr("still.exr", np.full((128, 256, 3), 0.5))
    for number in range(160):
        os.link("still.exr", f"shot.{number:04}.exr")

    def peak_megabytes(frames):
        # A small process in between keeps this process's own peak out of the figure.
        measure = "import resource as r, subprocess as s, sys; s.run(sys.argv[1:], check=True); "
        measure += "print(r.getrusage(r.RUSAGE_CHILDREN).ru_maxrss)"
        render = ["isolume", "render", "shot.####.exr", "-o", "out/", "--frames", frames, *AUTOMATIC]
        return int(subprocess.check_output([sys.executable, "-S", "-c", measure, *render]).split()[-1]) / 1024

    assert peak_megabytes("0-159") < peak_megabytes("0-9") + 10

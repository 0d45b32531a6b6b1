"""The Python functions and the commands, as a user calls them."""

import base64
import json
import os
import re
import subprocess
from xml.etree import ElementTree

import numpy as np
import pytest

import isolume as il
from isolume.verify import graph, verify, verify_suite

PIPE = il.Pipeline([il.Exposure(ev=0.5), il.Bloom(levels=2), il.Tonemap("agx"), il.Encode()])
FRAME = il.demo_frame(48, 27)
NO_DRIVERS = {"VK_ICD_FILENAMES": "/none.json", "__EGL_VENDOR_LIBRARY_FILENAMES": "/none.json"}


def command(*arguments, **environment):
    return subprocess.run(
        ["isolume", *map(str, arguments)], capture_output=True, text=True, env=os.environ | environment
    )


@pytest.fixture
def gpu():
    if not any(device.backend.startswith("vulkan") for device in il.devices()):
        assert "CI" not in os.environ, "no Vulkan driver"
        pytest.skip("no Vulkan driver")
    return "vulkan"


@pytest.fixture
def taps():
    return {name: np.array(tap) for name, tap in PIPE.run(FRAME, backend="cpu", taps=True).taps.items()}


def test_a_device_is_identical_and_native_maths_is_not(gpu):
    report = verify(PIPE, FRAME, backends=gpu)
    assert report.identical
    assert report.first_divergence is None
    assert {"bloom.down.2", "encode", "(fused output)"} <= {row.name for row in report.rows}

    report = verify(PIPE.replace({"math": "native"}), FRAME, backends=[gpu])
    assert not report
    first = report.first_divergence
    assert first.first.expected != first.first.actual
    assert f"first divergence: {first.name} at x={first.first.x}" in repr(report)
    maps = re.findall(r"data:image/png;base64,([^\"]+)", report._repr_html_())
    assert len(maps) == sum(row.failing != 0 for row in report.rows)
    assert all(base64.b64decode(text, validate=True).endswith(b"IEND\xaeB`\x82") for text in maps)


def test_without_a_frame_it_runs_hard_ones():
    report = verify(PIPE, backends="cpu:baseline")
    assert report.identical
    assert "pipeline/halves/256x256" in {row.case for row in report.rows}


def test_the_suite_and_random_pipelines():
    assert verify_suite(backends="cpu", filter="curve=hable").identical
    cases = {row.case for row in verify_suite(backends="cpu:baseline", random=3, seed=7).rows}
    assert cases == {"random/7", "random/8", "random/9"}
    with pytest.raises(il.Error, match="random is from 1"):
        verify_suite(random=0)


def test_arrays_from_a_port(taps):
    assert verify(PIPE, FRAME, against=taps).identical
    assert verify(PIPE, FRAME, against={"tonemap": taps["tonemap"][::-1]}, flip_y=True).identical
    off = {"exposure": taps["exposure"].astype(np.float64) * 1.0001}
    assert verify(PIPE, FRAME, against=off).first_divergence.name == "exposure"
    close = verify(PIPE, FRAME, against=off, rtol=2e-4)
    assert close.agrees
    assert not close.identical
    with pytest.raises(il.Error, match="unknown tap 'tonemapp'"):
        verify(PIPE, FRAME, against={"tonemapp": taps["tonemap"]})
    with pytest.raises(il.Error, match="a device must give equal bits"):
        verify(PIPE, FRAME, atol=1e-3)


def test_a_results_own_taps_serve_whatever_their_format():
    pipe = PIPE.replace({"bloom.format": "rgb9e5", "exposure.mode": "auto", "encode.format": "half"})
    assert pipe.verify(FRAME, against=pipe.run(FRAME, backend="cpu", taps=True).taps).identical


def test_reports_are_saved_by_extension(taps, tmp_path):
    taps["tonemap"][3, 5, 1] = np.nan
    report = verify(PIPE, FRAME, against=taps)
    for name in ("r.json", "r.xml", "r.html"):
        report.save(tmp_path / name)
    first = json.loads((tmp_path / "r.json").read_text())["cases"][0]["backends"][0]["first_divergence"]
    assert (first["pass"], first["x"], first["y"], first["channel"]) == ("tonemap", 5, 3, 1)
    assert first["actual"] == "nan"
    assert "tonemap at x=5, y=3" in ElementTree.parse(tmp_path / "r.xml").find(".//failure").get("message")
    assert (tmp_path / "r.html").read_text() == report.to_html()
    with pytest.raises(il.Error, match="end the name with"):
        report.save(tmp_path / "r.pdf")


def test_graph():
    plan = graph(PIPE, FRAME)
    assert re.search(r"tonemap +48x27 RGB float32 +fused", repr(plan))
    assert "fused" not in graph(PIPE, FRAME, fuse=False).text
    assert plan.dot.startswith("digraph")
    assert graph(PIPE, FRAME, taps=True).peak_bytes > plan.peak_bytes > FRAME.color.nbytes
    assert "peak memory" in command("graph", "demo:48x27").stdout
    assert command("graph", "demo:48x27", "--dot").stdout.startswith("digraph")


def test_the_command_takes_the_taps_of_render(tmp_path):
    job = ["demo:48x27", "--set", "exposure.mode=auto", "--set", "bloom.format=rgb9e5"]
    assert command("render", *job, "-o", tmp_path / "out.png", "--taps", tmp_path / "taps").returncode == 0
    same = command("verify", *job, "--against", tmp_path / "taps")
    count = len(list((tmp_path / "taps").iterdir()))
    assert (same.returncode, same.stderr) == (0, "")
    assert f"identical: {count} of {count} passes" in same.stdout

    other = [*job, "--set", "tonemap.look=punchy", "--against", tmp_path / "taps"]
    wrong = command("verify", *other, "--json", tmp_path / "r.json")
    assert wrong.returncode == 3
    passes = json.loads((tmp_path / "r.json").read_text())["cases"][0]["backends"][0]["passes"]
    assert [one["name"] for one in passes if one["isolated"]["failing"]] == ["tonemap"]
    assert command("verify", *other, "--atol", "1").returncode == 0
    assert command("verify", *job, "--against", tmp_path / "taps", "--flip-y").returncode == 3

    (tmp_path / "taps" / "bloom.exr").rename(tmp_path / "taps" / "blom.exr")
    unknown = command("verify", *job, "--against", tmp_path / "taps")
    assert unknown.returncode == 1
    assert "unknown tap 'blom' (did you mean 'bloom'?)" in unknown.stderr


def test_comparing_nothing_is_a_failure(tmp_path):
    nothing = command("verify", "--junit", tmp_path / "r.xml", **NO_DRIVERS)
    assert nothing.returncode == 1
    assert "NOTHING was compared" in nothing.stdout
    assert ElementTree.parse(tmp_path / "r.xml").find(".//error") is not None
    assert command("verify", "--filter", "no such case").returncode == 1
    assert command("verify", "--against", tmp_path).returncode == 1
    assert command("verify", "--atol", "1").returncode == 2


def test_native_maths_fails_the_suite(gpu):
    suite = ["verify", "--backend", gpu, "--filter", "curve=gt/"]
    assert command(*suite).returncode == 0
    assert command(*suite, "--set", "math=native").returncode == 3


def test_without_a_driver_the_error_is_clear_and_auto_uses_the_cpu(tmp_path):
    render = ["render", "demo:16x9", "-o", tmp_path / "out.png", "--backend"]
    refused = command(*render, "vulkan", **NO_DRIVERS)
    assert (refused.returncode, refused.stderr.count("\n")) == (1, 1)
    assert "no vulkan driver was found" in refused.stderr
    assert "ran on cpu" in command(*render, "auto", **NO_DRIVERS).stdout


def test_a_files_name_stays_text_and_the_file_is_kept(tmp_path):
    path = tmp_path / '<script>&"a.png'
    PIPE.run(FRAME, backend="cpu").save(path)
    reports = ["--html", tmp_path / "r.html", "--junit", tmp_path / "r.xml"]
    assert command("verify", path, "--backend", "cpu", *reports).returncode == 0
    assert "<script" not in (tmp_path / "r.html").read_text()
    assert ElementTree.parse(tmp_path / "r.xml").find(".//testcase").get("name") == str(path)
    assert "is also an input" in command("verify", path, "--html", path).stderr

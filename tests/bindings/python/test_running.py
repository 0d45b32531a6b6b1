"""Frames, files, devices and threads."""

import concurrent.futures
import os
import pickle
import signal
import subprocess
import sys
import threading

import numpy as np
import pytest

import isolume as il


def test_the_package_writes_the_same_file_as_the_command(data, tmp_path):
    source = data / "exr" / "ScanLines_Desk.exr"
    subprocess.run(["isolume", "render", source, "-o", tmp_path / "command.png"], check=True)
    frame = il.read(source)
    result = il.Pipeline.default(frame).run(frame, backend="cpu")
    result.save(tmp_path / "package.png")
    assert (tmp_path / "package.png").read_bytes() == (tmp_path / "command.png").read_bytes()
    np.testing.assert_array_equal(il.read(tmp_path / "package.png").color, result.image[..., :3])


def test_read_takes_other_files_and_a_camera(data):
    folder, camera = data / "gbuffer", il.Camera(fov_y=30)
    buffers = {name: folder / f"box_{name}.exr" for name in ("depth", "normal")}
    frame = il.read(folder / "box_beauty.exr", **buffers, normal_space="view", camera=camera, space="acescg")
    assert frame.depth.shape == frame.normal.shape[:2] == (frame.height, frame.width)
    assert (frame.camera, frame.normal_space, frame.tag.space) == (camera, "view", "linear/acescg")


def test_a_name_that_is_not_utf8_is_reported(tmp_path):
    with pytest.raises(il.Error, match=r"caf\\xe9"):
        il.read(tmp_path / os.fsdecode(b"caf\xe9.exr"))


def test_a_frame_from_arrays_is_the_frame_that_they_came_from(frame, chain):
    buffers = {
        name: getattr(frame, name) for name in ("depth", "normal", "ambient", "camera", "normal_space")
    }
    expected = chain.run(frame).image
    np.testing.assert_array_equal(chain.run(il.Frame(frame.color, **buffers)), expected)
    np.testing.assert_array_equal(chain.run(pickle.loads(pickle.dumps(frame))), expected)
    assert (chain.run(frame.replace(index=1)).image != expected).any()


def test_replacing_colour_keeps_the_space_of_the_same_kind_of_number(pixels):
    frame = il.Frame(pixels, space="acescg", alpha="straight")
    assert frame.replace(color=pixels.astype(np.float16)).tag == frame.tag
    assert frame.replace(space="rec2020").tag == frame.tag._replace(space="linear/rec2020")
    assert frame.replace(color=pixels.astype(np.uint8)).tag == il.Frame(pixels.astype(np.uint8)).tag


def test_a_result_goes_on_with_its_tag(pixels):
    stages = [il.Tonemap("bt2390"), il.Encode("pq", bits=10)]
    halfway = pickle.loads(pickle.dumps(il.Pipeline(stages[:1]).run(pixels)))
    np.testing.assert_array_equal(il.Pipeline(stages[1:]).run(halfway), il.Pipeline(stages).run(pixels))


def test_the_chart_holds_its_patches():
    chart, patches = il.test_chart(320, 180), il.chart_patches(320, 180)
    found = [chart.color[patch.y, patch.x] for patch in patches]
    assert len(found) > 20
    np.testing.assert_allclose(found, [patch.color for patch in patches], rtol=1e-6)


def test_reports_count_repairs(pixels):
    pixels[0, :2] = np.nan
    result = il.Pipeline([il.Exposure(mode="auto")]).run(pixels)
    assert result.repaired == 2
    assert result.reports["exposure.meter"][0] == pytest.approx(result.image[5, 5, 0] / pixels[5, 5, 0])


def test_a_gpu_gives_the_same_bits_at_every_tap(frame, chain, gpu):
    expected, actual = (chain.run(frame, backend=name, taps=True) for name in ("cpu", gpu))
    assert actual.backend in [device.backend for device in il.devices() if "llvmpipe" in device.name]
    assert [tap.tobytes() for tap in actual.taps.values()] == [
        tap.tobytes() for tap in expected.taps.values()
    ]


def test_a_resident_frame_is_a_snapshot_that_runs_where_it_lies(frame, chain, backend):
    expected = chain.run(frame, backend=backend)
    resident = frame.to(backend)
    frame.color[...] = 0
    assert chain.run(resident).backend == resident.backend == expected.backend
    for name in (backend, "cpu"):
        np.testing.assert_array_equal(chain.run(resident, backend=name), expected)
    with pytest.raises(ValueError, match="read-only"):
        resident.color[0, 0] = 1
    assert resident.replace(index=1).backend is None


def test_changing_a_number_compiles_nothing(frame, gpu):
    pipe = il.Pipeline([il.Exposure(), il.Bloom(2), il.Tonemap("gt"), il.Grade(contrast=1.1), il.Encode()])
    resident = frame.to(gpu)
    first = pipe.run(resident)
    assert first.timings.compile > 0
    for change in ({"bloom.intensity": 0.5}, {"exposure.ev": 1}, {"grade.saturation": 0.5, "grade.gamma": 2}):
        moved = pipe.replace(change).run(resident)
        assert moved.timings.compile == 0
        assert (moved.image != first.image).any()


def test_threads_run_one_pipeline_at_once(frame, chain, backend):
    frames = [frame.replace(color=frame.color * gain) for gain in range(1, 9)]
    expected = [chain.run(each, backend="cpu").image for each in frames]
    with concurrent.futures.ThreadPoolExecutor(4) as pool:
        np.testing.assert_array_equal(
            list(pool.map(lambda f: chain.run(f, backend=backend).image, frames)), expected
        )


def test_other_threads_run_during_a_call():
    """With switching all but off, the watcher can look only while a call has let go of the GIL."""
    source, running, seen = np.ones((512, 512, 3), np.float32), threading.Event(), threading.Event()
    frame, stage = il.Frame(source), il.Bloom()
    watcher = threading.Thread(target=lambda: running.wait() and seen.set())
    interval = sys.getswitchinterval()
    sys.setswitchinterval(1000)
    try:
        watcher.start()
        running.set()
        was_seen = any(stage(frame, backend="cpu") is not None and seen.is_set() for _ in range(2000))
    finally:
        sys.setswitchinterval(interval)
    watcher.join()
    assert was_seen


def test_ctrl_c_stops_a_comparison_that_would_not_end(frame, chain):
    previous = signal.signal(signal.SIGINT, signal.default_int_handler)
    try:
        with pytest.raises(KeyboardInterrupt):
            threading.Timer(0.05, signal.raise_signal, [signal.SIGINT]).start()
            il.compare({"chain": chain}, frame, backend="cpu", runs=2**31 - 1)
    finally:
        signal.signal(signal.SIGINT, previous)


def test_set_threads_limits_and_restores():
    everything = il.threads()
    il.set_threads(1)
    assert il.threads() == 1
    il.set_threads(0)
    assert il.threads() == everything


@pytest.mark.skipif(sys.platform != "linux", reason="reads /proc")
def test_importing_loads_no_driver_and_no_extra():
    code = "import isolume, sys; print(open('/proc/self/maps').read(), *sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", code], check=True, capture_output=True, text=True).stdout
    assert "libisolume" in loaded
    for name in ("libvulkan", "libEGL", "matplotlib", "pandas", "ipywidgets"):
        assert name not in loaded

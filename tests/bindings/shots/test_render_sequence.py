import os
import signal
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

import isolume as il
from isolume import ShotError, render_sequence

FRAMES = 24
READING = {"camera": il.Camera(fov_y=40), "depth": "depth.####.exr", "fps": 6}


def contents(folder):
    return {path.name: path.read_bytes() for path in Path(folder).glob("*.png")}


def require_gpu(api):
    if not any(device.backend.startswith(api) and not device.problem for device in il.devices()):
        assert "CI" not in os.environ, f"no driver for {api}"
        pytest.skip(f"no driver for {api}")


@pytest.fixture
def pipe(tmp_path, monkeypatch):
    """A shot in the working folder, with a flash in it, rendered whole into whole/. The LUT file is gone."""
    monkeypatch.chdir(tmp_path)
    frame = il.demo_frame(64, 36)
    for number in range(1, FRAMES + 1):
        il.Frame(frame.color * (8 if 9 <= number <= 12 else 1)).picture.save(f"shot.{number:04}.exr")
        il.Frame(frame.depth * (1 + number / 10)).picture.save(f"depth.{number:04}.exr")
    Path("warm.cube").write_text("LUT_1D_SIZE 2\n0.02 0 0\n1 0.9 0.8\n")
    stages = [il.Ssao(), il.Exposure(mode="auto"), il.Bloom(levels=2), il.Tonemap(), il.Lut("warm.cube")]
    pipe = il.Pipeline([*stages, il.Encode()])
    os.remove("warm.cube")
    report = render_sequence(pipe, "shot.####.exr", "whole/####.png", backend="cpu", **READING)
    assert len(report.written) == len(set(contents("whole").values())) == FRAMES
    return pipe


def test_the_command_writes_the_same_files(pipe):
    pipe.save("look.toml")
    options = ["--recipe", "look.toml", "--fov-y", "40", "--depth", "depth.####.exr", "--fps", "6"]
    subprocess.run(["isolume", "render", "shot.####.exr", "-o", "command/####.png", *options], check=True)
    assert contents("command") == contents("whole")


def test_pieces_lists_and_a_resumed_run_on_threads_write_the_same_files(pipe):
    options = {"backend": "cpu", "max_pending": 3, **READING}
    seen = []
    with ThreadPoolExecutor(2) as options["executor"]:
        render_sequence(pipe, "shot.####.exr", "out/####.png", frames=range(11, 15), **options)
        inputs = [Path("shot.0016.exr"), Path("shot.0010.exr")]
        render_sequence(pipe, inputs, ["out/0016.png", "out/0010.png"], **options)
        options |= {"skip_existing": True, "progress": seen.append}
        report = render_sequence(pipe, "shot.####.exr", "out/####.png", **options)
    assert (len(report.written), len(report.skipped)) == (FRAMES - 6, 6)
    assert sorted(seen) == report.written
    assert contents("out") == contents("whole")


@pytest.mark.parametrize("threads", [False, True])
def test_a_bad_frame_is_raised_after_the_others_are_written(pipe, threads):
    Path("shot.0024.exr").write_text("damaged")
    with ThreadPoolExecutor(2) as pool, pytest.raises(ShotError, match=r"1 of 24 .*shot.0024.exr") as raised:
        executor = pool if threads else None
        render_sequence(pipe, "shot.####.exr", "out/####.png", executor=executor, backend="cpu", **READING)
    assert len(raised.value.report.written) == FRAMES - 1
    assert contents("out").items() < contents("whole").items()


def test_an_exception_in_progress_stops_the_shot(pipe):
    def interrupt(outcome):
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        render_sequence(pipe, "shot.####.exr", "out/", backend="cpu", progress=interrupt, **READING)
    assert len(contents("out")) == 1


def test_gaps_warn_and_bad_requests_write_nothing(pipe):
    os.remove("shot.0005.exr")
    with pytest.warns(UserWarning, match="shot.0005.exr"):
        render_sequence(il.Pipeline([il.Encode()]), "shot.####.exr", "gaps/", backend="cpu")
    for outputs, message in [("shot.####.exr", "also an input"), (["a.png", "b.png"], "23 frames, but 2")]:
        with pytest.raises(il.Error, match=message):
            render_sequence(pipe, "shot.####.exr", outputs, **READING)
    assert not contents(".")


def test_a_dask_cluster_of_cpu_and_vulkan_workers_loses_one_and_writes_the_same_files(pipe, tmp_path):
    import distributed

    require_gpu("vulkan")

    def backend_of_this_worker():
        if distributed.get_worker().name == 0:
            return "vulkan"
        if len(list(tmp_path.glob("farm/*.png"))) >= 4:
            try:
                (tmp_path / "killed").touch(exist_ok=False)
                os.kill(os.getpid(), signal.SIGKILL)
            except FileExistsError:
                pass
        return "cpu"

    loopback = {
        "host": "127.0.0.1",
        "dashboard_address": "127.0.0.1:0",
        "scheduler_kwargs": {"dashboard": False},
    }
    with (
        distributed.LocalCluster(
            n_workers=3, threads_per_worker=1, local_directory=str(tmp_path), **loopback
        ) as cluster,
        distributed.Client(cluster) as client,
    ):
        options = {"executor": client.get_executor(), "backend": backend_of_this_worker, **READING}
        report = render_sequence(pipe, "shot.####.exr", "farm/####.png", **options)
    assert (tmp_path / "killed").exists()
    assert {outcome.backend.partition(":")[0] for outcome in report.written} == {"cpu", "vulkan"}
    assert contents("farm") == contents("whole")


FORKING = """
import multiprocessing, sys
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
import isolume as il
from isolume import render_sequence

pipe, used = il.Pipeline.load("look.toml"), sys.argv[1]
reading = dict(camera=il.Camera(fov_y=40), depth="depth.####.exr", fps=6)
warm_up = il.Pipeline([il.Tonemap(), il.Encode(bits=32)])

def use_the_library():
    warm_up.run(il.demo_frame(640, 360), backend="cpu" if used == "thread" else used).save("used.exr")
    il.read("used.exr")

def render_in_a_pool(backend):
    with ProcessPoolExecutor(2, multiprocessing.get_context("fork")) as pool:
        render_sequence(pipe, "shot.####.exr", "pool/####.png", executor=pool, backend=backend, **reading)
        return pool.submit(il.threads).result()

if used == "thread":
    stays_alive = ThreadPoolExecutor(1)
    stays_alive.submit(use_the_library).result()
    assert render_in_a_pool("auto") == 1
else:
    use_the_library()
    threads = render_in_a_pool("auto")
    assert used != "cpu" or threads == il.threads()
    use_the_library()
if used not in ("cpu", "thread"):
    try:
        render_in_a_pool(used)
    except il.DeviceError as error:
        print(error)
"""


@pytest.mark.parametrize("used", ["cpu", "thread", "vulkan", "opengl"])
def test_a_pool_forked_after_the_parent_used_the_library_does_not_hang(pipe, used):
    if on_gpu := used in ("vulkan", "opengl"):
        require_gpu(used)
    pipe.save("look.toml")
    path = {"PYTHONPATH": str(Path(il.__file__).parents[1])}
    command = [sys.executable, "-c", FORKING, used]
    ran = subprocess.run(
        command, env=os.environ | path, stdout=subprocess.PIPE, text=True, timeout=300, check=True
    )
    assert contents("pool") == contents("whole")
    assert ("start workers with spawn" in ran.stdout) == on_gpu

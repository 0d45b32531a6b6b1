"""isolume's CPU backend beside its peers: one process, the same frames and threads, runs interleaved.

Prints the table of docs/performance.md. Where both sides compute the same thing, that is checked first.
"""

import argparse
import statistics
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from typing import Any

import cv2
import matplotlib
import numpy as np
import PyOpenColorIO as ocio
from numpy.typing import NDArray

import isolume as il

Array = NDArray[Any]
Work = Callable[[Array], Array]
HEIGHT, WIDTH = 1080, 1920


@dataclass
class Contest:
    work: str
    peer: str
    frames: list[Array]
    ours: Work
    theirs: Work
    tolerance: float | None  # None where the two do like work by different formulas


class Rows:
    """Splits a frame's rows over threads, for a peer that has none of its own."""

    def __init__(self, threads: int) -> None:
        self.pool = ThreadPoolExecutor(threads)
        self.bands = [slice(HEIGHT * i // threads, HEIGHT * (i + 1) // threads) for i in range(threads)]

    def each(self, work: Callable[[slice], object]) -> None:
        others = [self.pool.submit(work, band) for band in self.bands[1:]]
        work(self.bands[0])
        for other in others:
            other.result()


def make_frames(photograph: str | None) -> list[Array]:
    """Three RGBA frames, which together are larger than the caches."""
    if photograph:
        tile = np.asarray(il.read(photograph).color, np.float32)[..., :3]
        scene = np.tile(tile, (HEIGHT // tile.shape[0] + 1, WIDTH // tile.shape[1] + 1, 1))[:HEIGHT, :WIDTH]
    else:
        scene = np.asarray(il.demo_frame(WIDTH, HEIGHT).color)
    random = np.random.default_rng(1)
    frames = [np.ones((HEIGHT, WIDTH, 4), np.float32) for _ in range(3)]
    for frame in frames:
        frame[..., :3] = np.maximum(scene, 0) * random.uniform(0.85, 1.15, scene.shape)
    return frames


def look(size: int = 33) -> Array:
    """A smooth cube, indexed [red, green, blue]."""
    r, g, b = np.meshgrid(*[np.linspace(0, 1, size)] * 3, indexing="ij")
    return np.stack([r * (1 - 0.1 * g), g * (0.7 + 0.3 * g), 0.02 + b * (0.9 - 0.1 * r)], -1).astype(
        np.float32
    )


def with_ocio(rows: Rows, transforms: list[Any], dtype: type, channels: int = 4) -> Work:
    depth = ocio.BIT_DEPTH_UINT8 if dtype is np.uint8 else ocio.BIT_DEPTH_F32
    processor = ocio.Config.CreateRaw().getProcessor(ocio.GroupTransform(transforms))
    cpu = processor.getOptimizedCPUProcessor(ocio.BIT_DEPTH_F32, depth, ocio.OPTIMIZATION_DEFAULT)
    out: Array = np.empty((HEIGHT, WIDTH, channels), dtype)

    def describe(array: Array, bits: Any) -> Any:
        row, pixel, channel = array.strides
        return ocio.PackedImageDesc(array, WIDTH, len(array), channels, bits, channel, pixel, row)

    def work(frame: Array) -> Array:
        rows.each(
            lambda band: cpu.apply(describe(frame[band], ocio.BIT_DEPTH_F32), describe(out[band], depth))
        )
        return out

    return work


def with_opencv_bloom() -> Work:
    sizes = [(HEIGHT, WIDTH)]
    for _ in range(7):
        sizes.append(((sizes[-1][0] + 1) // 2, (sizes[-1][1] + 1) // 2))
    down, up = ([np.empty((*size, 3), np.float32) for size in sizes] for _ in range(2))

    def work(frame: Array) -> Array:
        down[0] = frame
        for level in range(1, 8):
            cv2.pyrDown(down[level - 1], down[level])
        for level in range(6, -1, -1):
            cv2.pyrUp(down[7] if level == 6 else up[level + 1], up[level], sizes[level][::-1])
            own, coarse = (1.0, 0.04) if level == 0 else (0.3, 0.7)
            cv2.addWeighted(down[level], own, up[level], coarse, 0, up[level])
        return up[0]

    return work


def with_isolume(stages: list[il.Stage], dtype: type, channels: int = 4, alone: bool = False) -> Work:
    out: Array = np.empty((HEIGHT, WIDTH, channels), dtype)
    pipeline = il.Pipeline(stages)

    def work(frame: Array) -> Array:
        (stages[0] if alone else pipeline.run)(frame, backend="cpu", out=out)
        return out

    return work


def contests(frames: list[Array], rows: Rows) -> Iterator[Contest]:
    peer = f"OpenColorIO {ocio.GetVersion()}"
    srgb = ocio.ExponentWithLinearTransform(
        [2.4, 2.4, 2.4, 1], [0.055, 0.055, 0.055, 0], direction=ocio.TRANSFORM_DIR_INVERSE
    )
    gain = ocio.MatrixTransform(np.diag([2**0.5] * 3 + [1]).ravel().tolist())
    cube = ocio.Lut3DTransform(33)
    cube.setData(look().ravel())
    cube.setInterpolation(ocio.INTERP_TETRAHEDRAL)
    lut, rounded = il.Lut(look()), il.Encode("srgb", dither="none")
    signals = [il.Encode("srgb", bits=32)(frame, backend="cpu") for frame in frames]
    rgb = [np.ascontiguousarray(frame[..., :3]) for frame in frames]

    ours = with_isolume([rounded], np.uint8)
    yield Contest("sRGB encode to 8 bits", peer, frames, ours, with_ocio(rows, [srgb], np.uint8), 1)

    ours = with_isolume([il.Encode("pq", bits=32, white_nits=100)], np.float32, alone=True)
    theirs = with_ocio(rows, [ocio.BuiltinTransform("CURVE - LINEAR_to_ST-2084")], np.float32)
    yield Contest(
        "PQ encode to float", peer, [np.minimum(frame, 100) for frame in frames], ours, theirs, 2e-3
    )

    ours = with_isolume([lut], np.float32, alone=True)
    yield Contest("33³ LUT, float to float", peer, signals, ours, with_ocio(rows, [cube], np.float32), 2e-6)

    ours = with_isolume([il.Exposure(ev=0.5), lut, rounded], np.uint8)
    theirs = with_ocio(rows, [gain, srgb, cube], np.uint8)
    yield Contest("exposure, sRGB, 33³ LUT, to 8 bits", peer, frames, ours, theirs, 1)

    bloom = with_opencv_bloom()
    ours = with_isolume([il.Bloom()], np.float32, 3)
    yield Contest("7-level bloom, RGB", f"OpenCV {cv2.__version__}", rgb, ours, bloom, None)

    viridis = matplotlib.colormaps["viridis"]
    mapped: Array = np.empty((HEIGHT, WIDTH, 4), np.uint8)

    def with_matplotlib(frame: Array) -> Array:
        rows.each(lambda band: np.copyto(mapped[band], viridis(frame[band], bytes=True)))
        return mapped[..., :3]

    ours = with_isolume([il.Colormap("viridis", range=(0, 1)), rounded], np.uint8, 3)
    values = [np.ascontiguousarray(signal[..., 1]) for signal in signals]
    yield Contest(
        "colour map to 8 bits", f"matplotlib {matplotlib.__version__}", values, ours, with_matplotlib, 4
    )

    rest = with_ocio(rows, [gain, srgb, cube], np.uint8, 3)
    ours = with_isolume(
        [il.Exposure(ev=0.5), il.Bloom(), il.Tonemap("agx"), lut, il.Encode("srgb")], np.uint8, 3
    )
    work = "exposure, bloom, AgX, LUT, dither"
    yield Contest(
        work, "OpenCV, then OpenColorIO; no curve or dither", rgb, ours, lambda f: rest(bloom(f)), None
    )


def race(contest: Contest, runs: int) -> tuple[float, float]:
    """Median milliseconds of ours and theirs."""
    first = contest.frames[0]
    difference = np.abs(contest.ours(first).astype(float) - contest.theirs(first)).max()
    if contest.tolerance is not None and not difference <= contest.tolerance:
        raise SystemExit(f"{contest.work}: the results differ by {difference}")
    times: tuple[list[float], list[float]] = ([], [])
    for run in range(2 * runs):
        # Each side's pool spins for a while after its work; let it rest before the other side starts.
        time.sleep(0.002)
        start = time.perf_counter()
        (contest.ours, contest.theirs)[run % 2](contest.frames[run % len(contest.frames)])
        times[run % 2].append(1000 * (time.perf_counter() - start))
    return statistics.median(times[0]), statistics.median(times[1])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--threads", type=int, default=2)
    parser.add_argument("--runs", type=int, default=31)
    parser.add_argument("--photograph", help="an HDR image to tile, in place of the demo scene")
    options = parser.parse_args()
    il.set_threads(options.threads)
    cv2.setNumThreads(options.threads)
    print("| Work | isolume, ms | Peer | Peer, ms | Ratio |\n|---|--:|---|--:|--:|")
    for contest in contests(make_frames(options.photograph), Rows(options.threads)):
        ours, theirs = race(contest, options.runs)
        print(
            f"| {contest.work} | {ours:.2f} | {contest.peer} | {theirs:.2f} | {theirs / ours:.1f}x |",
            flush=True,
        )


if __name__ == "__main__":
    main()

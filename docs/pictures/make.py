"""Draws the pictures of the manual. Run it with the built package on PYTHONPATH and the command on PATH."""

import subprocess
import tempfile
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageDraw

import isolume as il

HERE = Path(__file__).parent
Array = NDArray[Any]
SCENE = il.demo_frame(960, 540)


def shown(*stages: il.Stage, frame: il.Frame | Array = SCENE) -> Array:
    return il.Pipeline([*stages, il.Encode()]).run(frame, backend="cpu").image


def save(name: str, panels: dict[str, Array], columns: int = 0, width: int = 1200) -> None:
    columns = columns or len(panels)
    rows, cell_width = -(-len(panels) // columns), width // columns
    first = next(iter(panels.values()))
    cell_height = cell_width * first.shape[0] // first.shape[1]
    sheet = Image.new("RGB", (columns * cell_width, rows * (cell_height + 20)), (28, 28, 28))
    resample = Image.Resampling.NEAREST if name.endswith(".png") else Image.Resampling.LANCZOS
    for index, (label, panel) in enumerate(panels.items()):
        x, y = index % columns * cell_width, index // columns * (cell_height + 20)
        sheet.paste(Image.fromarray(panel).resize((cell_width, cell_height), resample), (x, y + 20))
        ImageDraw.Draw(sheet).text((x + 4, y + 2), label, font_size=14)
    sheet.save(HERE / name, quality=85, optimize=True)


def draw_stages() -> None:
    dim, agx, ssao = il.Exposure(-0.75), il.Tonemap(), il.Ssao(0.9, intensity=1.5)
    plain, chart = shown(dim, agx), il.test_chart(960, 540)
    visibility = shown(ssao, il.Colormap("grey", source="occlusion", range=(0, 1)))
    save("ssao.jpg", {"without": plain, "ssao.occlusion": visibility, "with": shown(ssao, dim, agx)})
    by_hand = {f"ev={ev}": shown(il.Exposure(ev), agx) for ev in (-2, 0, 2)}
    save("exposure.jpg", {**by_hand, "auto": shown(il.Exposure(mode="auto"), agx)})
    save(
        "bloom.jpg",
        {f"intensity={i}": shown(il.Bloom(intensity=i), il.Exposure(-2), agx) for i in (0, 0.04, 0.3)},
    )

    names = [
        "clip",
        "reinhard",
        "reinhard_extended",
        "hable",
        "aces_narkowicz",
        "aces_hill",
        "pbr_neutral",
        "gt",
        "agx",
    ]
    curves = {name: il.Tonemap(name) for name in names}  # type: ignore[arg-type]
    curves |= {"agx, punchy": il.Tonemap(look="punchy"), "agx, golden": il.Tonemap(look="golden")}
    save("tonemap.jpg", {label: shown(il.Bloom(), curve) for label, curve in curves.items()}, 4)

    grades = [il.Grade(), il.Grade(temperature=4500), il.Grade(contrast=1.5), il.Grade(saturation=1.6)]
    save("grade.jpg", {repr(grade): shown(dim, grade, agx) for grade in grades})

    ramp = np.tile(np.linspace(0, 1, 320, dtype=np.float32), (180, 1))
    names = ["viridis", "magma", "inferno", "plasma", "cividis", "turbo", "grey", "diverging"]
    maps = {name: shown(il.Colormap(name), frame=ramp) for name in names}  # type: ignore[arg-type]
    maps |= {"depth, log": shown(il.Colormap(source="depth", scale="log"))}
    save("colormap.jpg", {**maps, "false_color": shown(il.Colormap("false_color"))}, 5)

    r, g, b = np.meshgrid(*[np.linspace(0, 1, 17)] * 3, indexing="ij")
    look = il.Lut(np.stack([r**1.3, g**1.1, 0.12 + 0.75 * b], -1))
    save("lut.jpg", {"without": plain, "with": shown(dim, agx, look)}, width=900)

    clipped, compressed = (
        il.Convert("srgb", source="rec2020"),
        il.Convert("srgb", source="rec2020", gamut="compress"),
    )
    save(
        "convert.jpg",
        {"clipped": shown(clipped, frame=chart), "compressed": shown(compressed, frame=chart)},
        width=900,
    )
    save("chart.jpg", {"test_chart()": shown(frame=chart)}, width=720)

    steps = np.tile(np.linspace(0, 3 / 255, 150, dtype=np.float32), (64, 1))
    names = ["none", "bayer", "noise", "blue_noise"]
    dithered = {name: il.Encode("linear", dither=name)(steps) for name in names}  # type: ignore[arg-type]
    save("encode.png", {name: codes * np.uint8(60) for name, codes in dithered.items()})


def draw_demo() -> None:
    with tempfile.TemporaryDirectory() as folder:
        subprocess.run(["isolume", "demo", "-o", folder], check=True, stdout=subprocess.DEVNULL)
        for name, width in (("demo", 960), ("steps", 1400)):
            picture = Image.open(Path(folder) / f"{name}.png")
            picture.thumbnail((width, 4000), Image.Resampling.LANCZOS)
            picture.save(HERE / f"{name}.jpg", quality=88, optimize=True)


if __name__ == "__main__":
    draw_stages()
    draw_demo()

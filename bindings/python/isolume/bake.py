"""A per-pixel run of stages as a lookup table."""

from typing import TYPE_CHECKING, NamedTuple

from ._declared import Lut
from ._native import bake as native
from .luts import LutTable, Path

if TYPE_CHECKING:
    from .pipeline import Pipeline


class BakedLut(NamedTuple):
    """A table, the colour spaces that it takes and gives, and its error in units of the output."""

    table: LutTable
    input: str
    output: str
    worst_error: float
    mean_error: float
    worst_input: tuple[float, ...]

    def save(self, path: Path, layout: str = "auto") -> None:
        """Writes a .cube file or, without a shaper, a PNG in the layout hald, grid, unreal or unity."""
        self.table.save(path, layout)

    def stage(self) -> Lut:
        """The stage that applies the table in place of those that were baked."""
        return Lut(self.table, input=self.input, output=self.output)


def bake(
    pipeline: "Pipeline",
    path: Path | None = None,
    *,
    input: str | None = None,
    size: int = 33,
    peak: float | None = None,
    layout: str = "auto",
) -> BakedLut:
    """Samples a pipeline of per-pixel stages, without its dither and quantisation.

    path: a .cube or PNG file to write, in `layout`
    input: the colour space that the table takes; if not stated, a leading stage's own, linear for a pipeline
        with a Tonemap, and otherwise srgb
    peak: the largest linear input, where the shaper ends; 64 if not stated
    """
    table, taken, given, worst, mean, worst_input = native.bake(pipeline._handle, input, size, peak)
    baked = BakedLut(LutTable._wrap(table), taken, given, worst, mean, tuple(worst_input))
    if path is not None:
        baked.save(path, layout)
    return baked

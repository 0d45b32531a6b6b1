"""Devices, or your own images, against the reference; and the plan of a pipeline."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Any, Literal, NamedTuple

from ._arrays import Array, ArrayLike, as_pixels
from ._native import verify as native
from ._table import Table
from .errors import Error
from .frame import FrameLike, as_frame, demo_frame
from .luts import Path
from .picture import Picture

if TYPE_CHECKING:
    from .pipeline import Pipeline


class Mismatch(NamedTuple):
    """A sample that differs."""

    x: int
    y: int
    channel: int
    expected: float
    actual: float


class PassCheck(NamedTuple):
    """One pass on one backend. "Alone" is with both sides on the same inputs: the pass's own fault."""

    name: str
    backend: str
    case: str
    pixels: int
    differing: int
    worst_ulps: int
    differing_alone: int
    worst_ulps_alone: int
    failing: int  # pixels that differ alone and that no tolerance excuses
    first: Mismatch | None  # of those


def _row(fields: tuple[Any, ...]) -> PassCheck:
    return PassCheck._make((*fields[:-1], fields[-1] and Mismatch(*fields[-1])))


class Verification(Table):
    """Prints as a table; a notebook also shows difference maps. It is true if it `agrees`."""

    def __init__(self, handle: native.Report) -> None:
        self._handle = handle

    @property
    def identical(self) -> bool:
        """Something was compared, and all of it has the reference's bits."""
        return self._handle.identical()

    @property
    def agrees(self) -> bool:
        """Identical, but for what `atol` and `rtol` excuse."""
        return self._handle.agrees()

    @cached_property
    def rows(self) -> list[PassCheck]:  # type: ignore[override]
        """Every pass of every case on every backend."""
        return [_row(fields) for fields in self._handle.rows()]

    @property
    def first_divergence(self) -> PassCheck | None:
        """The first pass that fails."""
        return next((row for row in self.rows if row.failing), None)

    def to_json(self) -> str:
        """As `isolume verify --json` writes it."""
        return self._handle.json()

    def to_junit(self) -> str:
        """As JUnit XML."""
        return self._handle.junit()

    def to_html(self) -> str:
        """One self-contained page with difference maps."""
        return self._handle.html()

    def save(self, path: Path) -> None:
        """Writes a .html, .json, .xml (JUnit) or .txt file."""
        self._handle.save(path)

    def __bool__(self) -> bool:
        return self.agrees

    def __repr__(self) -> str:
        return self._handle.table().rstrip()

    def _repr_html_(self) -> str:
        return self._handle.html_fragment()


def _names(names: str | Iterable[str] | None) -> list[str]:
    return [names] if isinstance(names, str) else list(names or ())


def _dump(name: str, source: ArrayLike | Picture) -> Array:
    return as_pixels(source.image if isinstance(source, Picture) else source, f"the dump of {name}")


def verify(
    pipeline: "Pipeline",
    frame: FrameLike | None = None,
    *,
    backends: str | Iterable[str] | None = None,
    against: Mapping[str, ArrayLike | Picture] | Path | None = None,
    atol: float | None = None,
    rtol: float | None = None,
    flip_y: bool = False,
) -> Verification:
    """Compares every pass with the CPU reference.

    frame: if not given, generated frames of edge sizes and hard values
    backends: every GPU device if not given; "cpu" is each of its code paths
    against: your own images in place of a device, by tap name, or a folder of <tap>.exr files
    atol, rtol: what a sample of `against` may be off by: atol + rtol * |expected|
    flip_y: the images of `against` have their bottom row first
    """
    handle = None if frame is None else as_frame(frame)._handle
    if against is None:
        if atol is not None or rtol is not None or flip_y:
            raise Error("atol, rtol and flip_y are for against=; a device must give equal bits")
        return Verification(native.verify(pipeline._handle, handle, _names(backends)))
    if handle is None or backends is not None:
        raise Error("against= takes the frame that your images came from, and no backends")
    if isinstance(against, Mapping):
        dumps, folder = {name: _dump(name, source) for name, source in against.items()}, None
    else:
        dumps, folder = {}, against
    return Verification(native.verify_against(pipeline._handle, handle, dumps, folder, atol, rtol, flip_y))


def verify_suite(
    *,
    backends: str | Iterable[str] | None = None,
    filter: str | Iterable[str] | None = None,
    random: int | None = None,
    seed: int = 1,
    math: Literal["exact", "native"] = "exact",
) -> Verification:
    """Every stage and option over edge sizes and hard inputs, as `isolume verify` with no input.

    filter: only cases whose name contains one of these
    random: this many random pipelines, from `seed` on, in place of the suite
    """
    if (random is not None and not 1 <= random <= 10**6) or not 0 <= seed < 2**32:
        raise Error(f"random is from 1 to {10**6}, and seed from 0 to {2**32 - 1}")
    return Verification(native.verify_suite(_names(backends), _names(filter), random, seed, math))


@dataclass(frozen=True)
class Graph:
    """A plan: passes, images, formats, fusion and reuse. It prints as `text`; `dot` is for Graphviz."""

    text: str
    dot: str
    peak_bytes: int

    def __repr__(self) -> str:
        return self.text.rstrip()


def graph(
    pipeline: "Pipeline", frame: FrameLike | None = None, *, taps: bool = False, fuse: bool = True
) -> Graph:
    """The plan for frames like this one, or for the 1920x1080 demo frame."""
    handle = (demo_frame() if frame is None else as_frame(frame))._handle
    return Graph(*native.graph(pipeline._handle, handle, taps, fuse))

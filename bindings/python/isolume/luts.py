"""Lookup tables in memory."""

import os
from collections.abc import Callable
from typing import Any, Protocol, Self, TypeAlias

import numpy as np
import numpy.typing as npt

from ._arrays import Array, ArrayLike, as_array
from ._native import settings as native
from .errors import Error


class OcioProcessor(Protocol):
    """PyOpenColorIO.Processor."""

    def getDefaultCPUProcessor(self) -> Any: ...  # noqa: N802


Path: TypeAlias = str | os.PathLike[str]
Domain: TypeAlias = tuple[npt.ArrayLike, npt.ArrayLike]
ColorFunction: TypeAlias = Callable[[Array], npt.ArrayLike]


def _swap_red_and_blue_axes(entries: Array) -> Array:
    """Arrays are indexed [r, g, b], and in the library red varies fastest."""
    return entries.transpose(2, 1, 0, 3) if entries.ndim == 4 else entries


def _ends(domain: Domain) -> tuple[Array, Array]:
    try:
        low, high = (np.broadcast_to(np.asarray(end, np.float64), 3) for end in domain)
    except (TypeError, ValueError):
        raise Error(f"a LUT's domain is (low, high), each one number or three, not {domain!r}") from None
    return low, high


def _pack(entries: Array, domain: Domain) -> "native.LutPart":
    padded = np.zeros((*entries.shape[:-1], 4), np.float32)
    with np.errstate(over="ignore"):  # the library refuses what is not finite
        padded[..., :3] = _swap_red_and_blue_axes(entries)
    low, high = _ends(domain)
    return len(entries), padded.tobytes(), low.tolist(), high.tolist()


def _unpack(part: "native.LutPart | None", dimensions: int) -> Array | None:
    if part is None:
        return None
    padded = np.frombuffer(part[1], np.float32).reshape((part[0],) * dimensions + (4,))
    return _swap_red_and_blue_axes(padded)[..., :3]


def _restore(*contents: Any) -> "LutTable":
    return LutTable._wrap(native.LutSource(*contents))


class LutTable:
    """The contents of a LUT: a cube, per-channel curves, or curves (a shaper) and then a cube.

    `entries` is a cube of shape (N, N, N, 3), indexed [red, green, blue], or curves of shape (N, 3) or (N,).
    `domain` gives the inputs of the first and the last entry. uint8 and uint16 are normalised.
    """

    __slots__ = ("_handle",)

    def __init__(self, entries: ArrayLike, *, domain: Domain = (0, 1), title: str = "") -> None:
        array = as_array(entries, "a LUT")
        if array.dtype in (np.uint8, np.uint16):
            array = array / np.iinfo(array.dtype).max
        elif array.dtype.kind != "f" and array.max(initial=0) > 1:  # codes of an unknown range
            raise Error(f"a LUT holds floats, or codes as uint8 or uint16, not {array.dtype}")
        if array.ndim == 1:
            array = np.stack([array] * 3, axis=-1)
        size = len(array) if array.ndim else 0
        if array.shape not in ((size, 3), (size, size, size, 3)):
            raise Error(f"a LUT has the shape (N, N, N, 3), (N, 3) or (N,), not {array.shape}")
        part = _pack(array, domain)
        curves, cube = (part, None) if array.ndim == 2 else (None, part)
        self._handle = native.LutSource(curves, cube, title, "")

    @classmethod
    def _wrap(cls, handle: native.LutSource) -> Self:
        table = cls.__new__(cls)
        table._handle = handle
        return table

    @classmethod
    def from_function(cls, function: ColorFunction, size: int = 33, *, domain: Domain = (0, 1)) -> Self:
        """A cube that samples `function`, which maps an (N, 3) float64 array of colours to another."""
        native.identity_cube(size)  # refuses a size past the limits
        low, high = _ends(domain)
        axes = [np.linspace(low[channel], high[channel], size) for channel in range(3)]
        colors = np.stack(np.meshgrid(*axes, indexing="ij"), axis=-1).reshape(-1, 3)
        mapped = as_array(function(colors), "the result of a LUT's function")
        if mapped.shape != colors.shape:
            raise Error(
                f"a LUT's function must return the shape it takes, {colors.shape}, not {mapped.shape}"
            )
        return cls(mapped.reshape(size, size, size, 3), domain=domain)

    @classmethod
    def from_ocio(cls, processor: OcioProcessor, size: int = 33, *, domain: Domain = (0, 1)) -> Self:
        """A cube that samples an OpenColorIO processor, and so any file that OpenColorIO reads."""

        def apply(colors: Array) -> Array:
            pixels = colors.astype(np.float32)
            processor.getDefaultCPUProcessor().applyRGB(pixels)
            return pixels

        return cls.from_function(apply, size, domain=domain)

    @property
    def curves(self) -> Array | None:
        """(N, 3), read-only."""
        return _unpack(self._handle.contents()[0], 1)

    @property
    def cube(self) -> Array | None:
        """(N, N, N, 3), indexed [red, green, blue], read-only."""
        return _unpack(self._handle.contents()[1], 3)

    @property
    def domain(self) -> tuple[tuple[float, ...], tuple[float, ...]]:
        """The lowest and highest input of the first part, for each channel."""
        first = next(part for part in self._handle.contents()[:2] if part)
        return tuple(first[2]), tuple(first[3])

    @property
    def title(self) -> str:
        """The TITLE line of a .cube file."""
        return self._handle.contents()[2].decode(errors="replace")

    @property
    def path(self) -> str | None:
        """The file that a stage read this table from."""
        return os.fsdecode(self._handle.path()) or None

    def save(self, path: Path, layout: str = "auto") -> None:
        """Writes a .cube file, or a PNG in the layout hald, grid, unreal or unity."""
        self._handle.save(path, layout)

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, LutTable):
            return NotImplemented
        return self._handle.contents()[:2] == other._handle.contents()[:2]

    def __hash__(self) -> int:
        return hash(tuple(part and part[1] for part in self._handle.contents()[:2]))

    def __reduce__(self) -> tuple[Any, ...]:
        return _restore, self._handle.contents()

    def __repr__(self) -> str:
        curves, cube = self._handle.contents()[:2]
        parts = [f"{curves[0]}-entry curves"] if curves else []
        parts += [f"{cube[0]}x{cube[0]}x{cube[0]} cube"] if cube else []
        parts += [repr(name) for name in (self.title, self.path) if name]
        return f"<LutTable {', '.join(parts)}>"


LutLike: TypeAlias = Path | LutTable | ArrayLike | ColorFunction | OcioProcessor


def as_lut_table(source: Any) -> LutTable:
    """A table from an array, a function or an OpenColorIO processor; the last two are sampled at 33."""
    if isinstance(source, LutTable):
        return source
    if hasattr(source, "getDefaultCPUProcessor"):
        return LutTable.from_ocio(source)
    return LutTable.from_function(source) if callable(source) else LutTable(source)


def read_lut(path: Path, layout: str = "auto") -> LutTable:
    """Reads a .cube file, or a PNG in the layout hald, grid, unreal or unity."""
    return LutTable._wrap(native.read_lut(path, layout))

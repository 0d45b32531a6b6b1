"""Every pass's output."""

from collections.abc import Iterator, Mapping
from typing import NamedTuple

from ._arrays import Array
from ._native import frames as native, settings as native_settings
from ._table import Table
from .errors import Error
from .picture import Picture


class MissingTapError(Error, KeyError):
    """There is no tap of that name."""

    __str__ = Error.__str__  # KeyError would quote the message


class ProbeRow(NamedTuple):
    """One pixel of one tap."""

    tap: str
    x: int
    y: int
    value: tuple[float, ...]
    meaning: str


class Probe(Table):
    """One pixel's value at every step. `probe[name]` gives the value at that tap."""

    rows: list[ProbeRow]

    def __init__(self, x: int, y: int, rows: list[ProbeRow]) -> None:
        self.x, self.y, self.rows = x, y, rows

    def __getitem__(self, tap: str) -> tuple[float, ...]:
        return {row.tap: row.value for row in self.rows}[tap]

    def _caption(self) -> str:
        return f"pixel ({self.x}, {self.y})"


class Taps(Mapping[str, Array]):
    """Arrays by the name of their pass, in the order of the passes. It shows itself as a labelled sheet."""

    def __init__(self, pictures: dict[str, Picture], size: tuple[int, ...]) -> None:
        self._pictures = pictures
        self._size = size

    def _check_kept(self) -> None:
        if not self._pictures:
            raise MissingTapError("the result has no taps; run with taps=True")

    def picture(self, name: str) -> Picture:
        """One tap with its tag, to show or to save."""
        self._check_kept()
        if name not in self._pictures:
            try:
                native_settings.fail_unknown("tap", str(name), list(self))
            except Error as error:
                raise MissingTapError(*error.args) from None
        return self._pictures[name]

    def sheet(self, columns: int = 5, width: int = 256) -> Picture:
        """A grid of labelled thumbnails, each `width` pixels wide."""
        self._check_kept()
        handles = {name: picture._handle for name, picture in self._pictures.items()}
        return Picture._wrap(native.contact_sheet(handles, columns, width))

    def probe(self, x: int, y: int) -> Probe:
        """The output's pixel (x, y) at every step. A smaller image gives the pixel that covers it."""
        self._check_kept()
        height, width = self._size
        if not (0 <= x < width and 0 <= y < height):
            raise Error(f"cannot probe ({x}, {y}): the output is {width}x{height}")
        rows = []
        for name, picture in self._pictures.items():
            if picture.format == "uint32":  # a histogram
                continue
            own_height, own_width = picture.image.shape[:2]
            at = (2 * x + 1) * own_width // (2 * width), (2 * y + 1) * own_height // (2 * height)
            rows.append(ProbeRow(name, *at, picture.pixel(*at), str(picture.tag or "data")))
        return Probe(x, y, rows)

    def __getitem__(self, name: str) -> Array:
        return self.picture(name).image

    def __iter__(self) -> Iterator[str]:
        return iter(self._pictures)

    def __len__(self) -> int:
        return len(self._pictures)

    def __repr__(self) -> str:
        return f"<Taps {', '.join(self) or 'none; run with taps=True'}>"

    def _repr_png_(self) -> bytes | None:
        return self.sheet()._repr_png_() if self._pictures else None

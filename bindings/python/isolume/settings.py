"""The declarations of settings, and Python's values as settings take them."""

import os
from collections.abc import Iterable, Mapping
from typing import Any, NamedTuple

import numpy as np

from ._native import settings as native
from .errors import Error
from .luts import LutTable, as_lut_table


class Setting(NamedTuple):
    """One setting, as the library declares it."""

    name: str
    kind: str  # flag, integer, number, text, rgb, numbers, colors, lut or named_numbers
    optional: bool
    default: Any
    low: float
    high: float
    choices: tuple[str, ...]
    unit: str
    help: str
    expectation: str  # "a number from 0 to 1"

    def describe(self) -> str:
        """The entry of a docstring."""
        unit = f", in {self.unit}" if self.unit else ""
        return f"{self.name}: {self.expectation}{unit}\n    {self.help}"


# One entry of a setting that holds named numbers.
ENTRY = Setting("", "numbers", False, None, -np.inf, np.inf, (), "", "", "a number or a list of numbers")


def declared(rows: Iterable[tuple[Any, ...]]) -> dict[str, Setting]:
    """The module's rows as settings by name."""
    return {row[0]: Setting(*row)._replace(default=from_native(row[3])) for row in rows}


def from_native(value: Any) -> Any:
    """A value that cannot be changed, as the object that holds it cannot."""
    if isinstance(value, native.LutSource):
        return LutTable._wrap(value) if value else None
    if isinstance(value, dict):
        return {name: each[0] if len(each) == 1 else tuple(each) for name, each in value.items()}
    return tuple(value) if isinstance(value, list) else value


def _numbers(value: Any) -> list[float]:
    array = np.asarray(value)
    if array.dtype.kind not in "iuf":
        raise TypeError
    return [float(number) for number in array.ravel()]


def _plain(value: Any, kind: str) -> Any:
    if isinstance(value, np.generic):
        value = value.item()
    if isinstance(value, int) and abs(value) >= 2**63:
        return float(value)
    if value is None or isinstance(value, bool | int | float):
        return value
    if isinstance(value, str | os.PathLike):
        return os.fsencode(value)
    if kind == "lut":
        return as_lut_table(value)._handle
    if kind == "named_numbers":
        return {str(name): _numbers(each) for name, each in dict(value).items()}
    if kind == "colors":
        return [item if isinstance(item, str) else ",".join(map(repr, _numbers(item))) for item in value]
    return _numbers(value) if np.ndim(value) else _numbers(value)[0]


def to_native(owner: str, table: Mapping[str, Setting], name: str, value: Any) -> Any:
    """`value` in the types that the module takes. The library checks the name and the range."""
    setting = table.get(name)
    try:
        return _plain(value, setting.kind if setting else "")
    except (TypeError, ValueError, OverflowError) as error:
        if setting is None:
            return None
        if callable(value) and setting.kind == "lut":  # the function's own failure
            raise
        raise Error(f"{owner}.{name} must be {setting.expectation}, not {value!r:.80}") from error


def all_to_native(owner: str, table: Mapping[str, Setting], values: Mapping[str, Any]) -> dict[str, Any]:
    """`to_native` of each value."""
    return {name: to_native(owner, table, name, value) for name, value in values.items()}

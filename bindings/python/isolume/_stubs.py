"""Writes _declared.pyi from the library's declarations: python -m isolume._stubs."""

from pathlib import Path

from ._configured import Configured
from ._declared import STAGES, Camera
from .settings import Setting

PATH = Path(__file__).resolve().with_name("_declared.pyi")

_HEAD = """\
# Written by `python -m isolume._stubs` from the library's declarations of settings.
from collections.abc import Mapping, Sequence
from typing import Any, Literal

import numpy.typing as npt

from .camera import CameraBase
from .colormap import ColormapBase
from .luts import LutLike, LutTable
from .stage import Stage

STAGES: dict[str, type[Stage]]
"""

# By kind: what a keyword takes, and what the attribute gives.
_TYPES = {
    "flag": ("bool", "bool"),
    "integer": ("int", "int"),
    "number": ("float", "float"),
    "text": ("str | Sequence[float]", "str"),
    "rgb": ("npt.ArrayLike", "tuple[float, float, float]"),
    "numbers": ("npt.ArrayLike | None", "tuple[float, ...]"),
    "colors": ("Sequence[str | Sequence[float]] | npt.ArrayLike | None", "tuple[str, ...]"),
    "lut": ("LutLike | None", "LutTable"),
}
_MAPPING = "Mapping[str, Any]"


def _types(setting: Setting) -> tuple[str, str]:
    taken, given = _TYPES.get(setting.kind, (_MAPPING, _MAPPING))
    if setting.choices:
        taken = f"Literal[{', '.join(map(repr, setting.choices))}]"
    return (f"{taken} | None", f"{given} | None") if setting.optional else (taken, given)


def _class_stub(cls: type[Configured]) -> str:
    settings = cls.declarations.values()
    first, *others = (f"{each.name}: {_types(each)[0]} = {each.default!r}" for each in settings)
    others += ["name: str | None = None"] if cls is not Camera else []
    docstring = str(cls.__doc__).replace("\\", "\\\\").replace("\n", "\n    ").replace("\n    \n", "\n\n")
    lines = [f"class {cls.__name__}({cls.__bases__[0].__name__}):", f'    """{docstring}', '    """', ""]
    lines += ["    def __init__(", *(f"        {each}," for each in ["self", first, "*", *others])]
    lines += ["    ) -> None: ..."]
    lines += [f"    @property\n    def {each.name}(self) -> {_types(each)[1]}: ..." for each in settings]
    return "\n".join(lines) + "\n"


def text() -> str:
    """What the stub file should hold."""
    classes: list[type[Configured]] = [Camera, *STAGES.values()]
    names = f"__all__ = {[cls.__name__ for cls in classes]}\n"
    return "\n".join([_HEAD + names, *map(_class_stub, classes)])


if __name__ == "__main__":
    PATH.write_text(text(), encoding="utf-8")

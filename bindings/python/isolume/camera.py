"""What the Camera class does; its settings come from the library's declarations."""

import functools
from typing import Any, Self

from ._configured import Configured, with_first
from ._native import settings as native
from .settings import all_to_native


class CameraBase(Configured):
    """The methods of `isolume.Camera`."""

    __slots__ = ()
    _handle: native.Camera

    def __init__(self, *first: Any, **settings: Any) -> None:
        values = with_first(type(self), first, settings)
        self._handle = native.Camera(all_to_native("camera", self.declarations, values))

    @classmethod
    def _wrap(cls, handle: native.Camera) -> Self:
        camera = cls.__new__(cls)
        camera._handle = handle
        return camera

    def replace(self, **changes: Any) -> Self:
        """A copy with these settings changed."""
        return type(self)(**self._keywords() | changes)

    def __reduce__(self) -> tuple[Any, ...]:
        return functools.partial(type(self), **self._keywords()), ()

    def __repr__(self) -> str:
        return f"Camera({', '.join(f'{name}={value!r}' for name, value in self._keywords().items())})"

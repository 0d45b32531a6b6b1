"""What every stage does; the classes and their settings come from the library's registry."""

import warnings
from typing import TYPE_CHECKING, Any, ClassVar, Self

from ._arrays import Array, ArrayLike
from ._configured import Configured, with_first
from ._native import pipeline as native_pipeline, recipe as native_recipe, settings as native
from .settings import all_to_native

if TYPE_CHECKING:
    from .frame import FrameLike


def warn_of(messages: list[str]) -> None:
    """Warns in the name of the caller's caller."""
    for message in messages:
        warnings.warn(message, stacklevel=3)


def _restore(cls: type["Stage"], recipe: str) -> "Stage":
    return cls._wrap(native_recipe.parse(recipe, None).stages()[0])


class Stage(Configured):
    """One step of a pipeline, with checked settings. It is immutable; `name` tells repeated stages apart."""

    __slots__ = ("_alone",)
    _handle: native.Stage
    _alone: native_pipeline.Pipeline
    kind: ClassVar[str]  # "bloom": its name in recipes, and its name in a pipeline unless it has its own

    def __init__(self, *first: Any, name: str | None = None, **settings: Any) -> None:
        if not hasattr(self, "kind"):
            raise TypeError("Stage is the base of the stages; make one of them, such as isolume.Bloom")
        values = all_to_native(name or self.kind, self.declarations, with_first(type(self), first, settings))
        self._hold(native.Stage(self.kind, values, name or ""))
        warn_of(self._alone.warnings())

    def _hold(self, handle: native.Stage) -> None:
        self._handle = handle
        self._alone = native_pipeline.alone(handle)

    @classmethod
    def _wrap(cls, handle: native.Stage) -> Self:
        stage = cls.__new__(cls)
        stage._hold(handle)
        return stage

    @property
    def name(self) -> str:
        """What `Pipeline.replace` and the taps call this stage."""
        return self._handle.name()

    def replace(self, **changes: Any) -> Self:
        """A copy with these settings changed."""
        return self._wrap(self._handle.replace(all_to_native(self.name, self.declarations, changes)))

    def __call__(
        self, image: "FrameLike", *, backend: str | None = None, out: ArrayLike | None = None
    ) -> Array:
        """Applies this stage alone to the numbers as they are, with no conversion added."""
        from .result import run

        return run(self._alone, image, backend, out=out)[1]

    def _keywords(self) -> dict[str, Any]:
        return super()._keywords() | ({"name": self.name} if self._handle.has_own_name() else {})

    def __reduce__(self) -> tuple[Any, ...]:
        return _restore, (type(self), native_recipe.format(self._alone, None))

    def __repr__(self) -> str:
        return self._handle.describe()

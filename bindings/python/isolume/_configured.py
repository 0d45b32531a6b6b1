"""The base of the classes that are made from the library's declarations of settings."""

import inspect
from collections.abc import Mapping
from typing import Any, ClassVar, Protocol

from .settings import Setting, from_native


class _Handle(Protocol):
    def get(self, name: str, /) -> Any: ...


class Configured:
    """An immutable object that its settings describe. Each setting is an attribute."""

    __slots__ = ("_handle",)
    _handle: _Handle
    declarations: ClassVar[Mapping[str, Setting]]

    @property
    def settings(self) -> dict[str, Any]:
        """Every setting's value."""
        return {name: getattr(self, name) for name in self.declarations}

    def _keywords(self) -> dict[str, Any]:
        """What makes this object again."""
        return {
            name: value for name, value in self.settings.items() if value != self.declarations[name].default
        }

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, type(self)):
            return NotImplemented
        return self._keywords() == other._keywords()

    def __hash__(self) -> int:
        return hash((type(self), tuple(self._keywords())))


def _attribute(setting: Setting) -> property:
    def get(self: Configured) -> Any:
        return from_native(self._handle.get(setting.name))

    return property(get, doc=setting.help)


def make_class(
    name: str, base: type[Configured], summary: str, settings: Mapping[str, Setting], **members: Any
) -> type:
    """A class with an attribute, a keyword and a docstring entry for each setting.

    The first setting may be given by position, and `base` may take further keywords.
    """
    keyword = inspect.Parameter.KEYWORD_ONLY
    parameters = [inspect.Parameter(each.name, keyword, default=each.default) for each in settings.values()]
    parameters[0] = parameters[0].replace(kind=inspect.Parameter.POSITIONAL_OR_KEYWORD)
    parameters += [each for each in inspect.signature(base).parameters.values() if each.kind is keyword]
    members |= {each.name: _attribute(each) for each in settings.values()}
    members |= {
        "declarations": settings,
        "__doc__": summary + "\n\n" + "\n".join(each.describe() for each in settings.values()),
        "__module__": "isolume",
        "__signature__": inspect.Signature(parameters),
        "__slots__": (),
    }
    return type(name, (base,), members)


def with_first(cls: type[Configured], first: tuple[Any, ...], values: dict[str, Any]) -> dict[str, Any]:
    """`values` and the setting that was given by position, if one was."""
    name = next(iter(cls.declarations))
    if len(first) + (name in values) > 1:
        raise TypeError(f"{cls.__name__} takes {name} once, by position or by name, and the others by name")
    return {name: first[0], **values} if first else values

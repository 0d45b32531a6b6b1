"""Controls for a pipeline's settings, made with ipywidgets (the notebook extra)."""

import functools
import html
import math
from collections.abc import Iterable, Iterator
from typing import Any

from ._extras import require
from ._native import settings as native
from .errors import Error
from .frame import FrameLike, as_frame, backend_for
from .pipeline import Pipeline
from .result import Result
from .settings import Setting
from .stage import Stage

# A range wider than this many times its low end, or than this in all, is no use on a plain slider.
_WIDE = 100


def _number_control(widgets: Any, setting: Setting, value: float) -> Any:
    low, high = setting.low, setting.high
    if setting.kind == "integer":
        return widgets.IntSlider(value, min=int(low), max=int(high))
    if low > 0 and high > _WIDE * low:
        limits = {"min": math.log10(low), "max": math.log10(high)}
        return widgets.FloatLogSlider(value, **limits, step=0.01, readout_format=".3g")
    if high - low > _WIDE:
        return widgets.BoundedFloatText(value, min=low, max=high, step=0.1)
    return widgets.FloatSlider(value, min=low, max=high, step=0.01)


def _as_text(value: Any) -> str:
    if isinstance(value, tuple):
        return ("; " if value and isinstance(value[0], str) else ", ").join(map(str, value))
    return "" if value is None else str(value)


def _from_text(setting: Setting, text: str) -> Any:
    """An empty box is the default. What is not a number is passed on for the library to refuse."""
    if not text.strip():
        return setting.default
    if setting.kind == "colors":
        return [color.strip() for color in text.split(";")]
    try:
        numbers = [float(number) for number in text.split(",")]
    except ValueError:
        return text.strip()
    return numbers if len(numbers) > 1 else numbers[0]


def _adjustable(stage: Stage) -> Iterator[tuple[Setting, Any]]:
    """Each setting but a LUT, and its value. Each of a custom pass's parameters counts as a setting."""
    for setting in stage.declarations.values():
        value = getattr(stage, setting.name)
        if setting.kind == "named_numbers":
            for name, entry in value.items():
                kind = "numbers" if isinstance(entry, tuple) else "number"
                yield setting._replace(name=f"{setting.name}.{name}", kind=kind, default=entry), entry
        elif setting.kind != "lut":
            yield setting, value


def _control(widgets: Any, setting: Setting, value: Any) -> Any:
    if setting.kind == "flag":
        return widgets.Checkbox(value)
    if setting.choices:
        unset = [("not set", None)] if setting.optional else []
        return widgets.Dropdown(
            options=[*unset, *((choice, choice) for choice in setting.choices)], value=value
        )
    if setting.kind in ("integer", "number") and not setting.optional:
        return _number_control(widgets, setting, value)
    box = widgets.Textarea if "\n" in _as_text(value) else widgets.Text
    return box(_as_text(value), placeholder=setting.expectation, continuous_update=False)


class Interaction:
    """A picture that follows its controls. `pipeline` and `result` are those of the picture on show."""

    pipeline: Pipeline
    result: Result
    controls: dict[str, Any]
    """The widgets, by "<stage name>.<setting>"."""
    widget: Any
    """The picture, its status line and the controls, for a layout of your own."""

    def __init__(
        self, pipeline: Pipeline, frame: FrameLike, only: list[str] | None, backend: str | None
    ) -> None:
        widgets = require("ipywidgets")
        frame = as_frame(frame)
        self._frame = frame.to(backend_for(frame, backend))
        self._start = pipeline
        self._changes: dict[str, Any] = {}
        self._image = widgets.Image(format="png", layout={"max_width": "100%", "align_self": "flex-start"})
        self._status = widgets.HTML()
        self.controls = {}
        groups: dict[str, list[Any]] = {}
        known = [stage.name for stage in pipeline]
        for stage in pipeline:
            for setting, value in _adjustable(stage):
                known.append(key := f"{stage.name}.{setting.name}")
                if only is None or key in only or stage.name in only:
                    control = _control(widgets, setting, value)
                    self._attach(control, key, setting, isinstance(control, widgets.Text | widgets.Textarea))
                    groups.setdefault(stage.name, []).append(control)
        for key in set(only or ()).difference(known):
            native.fail_unknown("control", key, known)
        tabs = widgets.Tab([widgets.VBox(group) for group in groups.values()], titles=list(groups))
        self.widget = widgets.VBox([self._image, self._status, tabs])
        self._show(pipeline)

    def _attach(self, control: Any, key: str, setting: Setting, holds_text: bool) -> None:
        control.description = setting.name + (f" ({setting.unit})" if setting.unit else "")
        control.tooltip = setting.help
        control.style.description_width = "14em"
        control.layout.width = "40em"
        control.observe(functools.partial(self._change, key, setting, holds_text), "value")
        self.controls[key] = control

    def _change(self, key: str, setting: Setting, holds_text: bool, change: Any) -> None:
        # All changes are applied together: one that is refused now may be right after the next.
        self._changes[key] = _from_text(setting, change.new) if holds_text else change.new
        try:
            self._show(self._start.replace(self._changes))
        except Error as error:
            self._status.value = f'<span style="color:#d33">{html.escape(str(error))}</span>'

    def _show(self, pipeline: Pipeline) -> None:
        self.result, self.pipeline = pipeline.run(self._frame), pipeline
        self._image.value = self.result._repr_png_()
        self._status.value = f"{self.result.timings.compute:.1f} ms on {html.escape(self.result.backend)}"

    def _repr_mimebundle_(self, **keywords: Any) -> Any:
        return self.widget._repr_mimebundle_(**keywords) | {"text/plain": repr(self)}

    def __repr__(self) -> str:
        return f"<Interaction with {self.pipeline!r}>"


def interact(
    pipeline: Pipeline, frame: FrameLike, settings: Iterable[str] | None = None, *, backend: str | None = None
) -> Interaction:
    """The picture, and a control for each setting. The frame stays on the device while they move.

    settings: those to show, as "bloom.intensity" or "bloom"; all of them if not stated
    """
    only = [settings] if isinstance(settings, str) else None if settings is None else list(settings)
    return Interaction(pipeline, frame, only, backend)

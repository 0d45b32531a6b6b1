"""Tone curves, scopes and comparisons, drawn with matplotlib (the notebook extra).

Each function draws into `ax`, or into a new pyplot figure, and returns the Axes.
"""

from collections.abc import Iterable, Mapping
from typing import TYPE_CHECKING, TypeAlias

import numpy as np

from ._arrays import Array
from ._declared import Encode, Tonemap
from ._extras import require
from .errors import Error
from .frame import FrameLike, as_frame
from .picture import Picture
from .pipeline import Pipeline
from .stage import Stage

if TYPE_CHECKING:
    from matplotlib.axes import Axes

Curve: TypeAlias = str | Stage | Pipeline

_MIDDLE_GREY = 0.18
_STOPS_LABEL = "stops from middle grey"
_SCOPE_STOPS = (-12.0, 12.0)


def _axes(ax: "Axes | None", size: tuple[float, float] = (7, 4)) -> "Axes":
    return ax or require("matplotlib.pyplot").figure(figsize=size, layout="constrained").add_subplot()


def _as_picture(image: FrameLike) -> Picture:
    return image if isinstance(image, Picture) else as_frame(image).picture


def _grey_response(curve: Curve, light: Array) -> Array:
    """The green of each grey, encoded as the curve's own Encode has it, else for an sRGB or a PQ display."""
    curve = Tonemap(curve) if isinstance(curve, str) else curve  # type: ignore[arg-type]  # Tonemap checks it
    pipeline = curve if isinstance(curve, Pipeline) else Pipeline([curve])
    result = pipeline.run(light[None, :, None].repeat(3, axis=2), backend="cpu")
    if not any(isinstance(stage, Encode) for stage in pipeline):
        encode = Encode("pq" if result.tag and result.tag.hdr else "srgb", bits=32)
        result = Pipeline([encode]).run(result, backend="cpu")
    return result.floats()[0, :, 1]


def tone_curves(
    curves: Iterable[Curve] | Mapping[str, Curve] | None = None,
    *,
    stops: tuple[float, float] = (-8, 8),
    ax: "Axes | None" = None,
) -> "Axes":
    """The display signal that each curve gives to grey; every SDR curve if none is named.

    A curve is a name, a stage or a pipeline. A mapping gives them labels.
    """
    if curves is None:
        curves = [name for name in Tonemap.declarations["curve"].choices if name != "bt2390"]
    if isinstance(curves, str | Stage | Pipeline):
        curves = [curves]
    labelled = curves if isinstance(curves, Mapping) else {str(curve): curve for curve in curves}
    exposures = np.linspace(*stops, 513)
    responses = {
        label: _grey_response(curve, _MIDDLE_GREY * 2**exposures) for label, curve in labelled.items()
    }
    ax = _axes(ax)
    for label, response in responses.items():
        ax.plot(exposures, response, label=label)
    ax.set(xlabel=_STOPS_LABEL, ylabel="display signal", xlim=stops)
    ax.grid(alpha=0.3)
    ax.legend()
    return ax


def _scope_levels(image: FrameLike, bins: int) -> tuple[Array, tuple[float, float], str]:
    """Each sample's bin as (H, W, 1 or 3), the range of the bins, and its label. NaN counts as lowest."""
    picture = _as_picture(image)
    values, tag = np.atleast_3d(picture.floats())[..., :3], picture.tag
    if tag is None:
        finite = values[np.isfinite(values)]
        limits, label = (float(finite.min(initial=0)), float(finite.max(initial=1))), "value"
    elif tag.space.startswith("linear/") and (tag.light == "scene" or tag.hdr):
        values = np.log2(np.fmax(values, 1e-20)) - np.log2(_MIDDLE_GREY)
        limits, label = _SCOPE_STOPS, _STOPS_LABEL
    else:
        limits, label = (0.0, 1.0), f"{tag.space} signal"
    share = (np.fmin(np.fmax(values, limits[0]), limits[1]) - limits[0]) / (limits[1] - limits[0])
    return np.minimum((share * bins).astype(np.intp), bins - 1), limits, label


def histogram(image: FrameLike, *, bins: int = 128, ax: "Axes | None" = None) -> "Axes":
    """Pixels by level, for each channel: scene light in stops, and anything else as its signal.

    What lies beyond the axis is counted in its first or last bin.
    """
    levels, limits, label = _scope_levels(image, bins)
    ax = _axes(ax)
    colors = ["grey"] if levels.shape[2] == 1 else ["tab:red", "tab:green", "tab:blue"]
    for channel, color in zip(np.moveaxis(levels, 2, 0), colors, strict=False):
        counts = np.bincount(channel.ravel(), minlength=bins)
        ax.stairs(counts, np.linspace(*limits, bins + 1), color=color, fill=True, alpha=0.45)
    ax.set(xlabel=label, ylabel="pixels", xlim=limits)
    return ax


def waveform(image: FrameLike, *, bins: int = 256, ax: "Axes | None" = None) -> "Axes":
    """The levels in each column of the image, with the channels laid over each other."""
    levels, limits, label = _scope_levels(image, bins)
    width = levels.shape[1]
    columns = min(width, 640)
    cells = levels * columns + (np.arange(width) * columns // width)[:, None]
    planes = [np.bincount(cells[..., c % cells.shape[2]].ravel(), minlength=bins * columns) for c in range(3)]
    trace = np.log1p(np.stack(planes, axis=-1).reshape(bins, columns, 3))
    ax = _axes(ax)
    ax.imshow(trace / trace.max(), origin="lower", extent=(0, width, *limits), aspect="auto")
    ax.set(xlabel="x", ylabel=label)
    return ax


def before_after(
    before: FrameLike,
    after: FrameLike,
    *,
    split: float = 0.5,
    labels: tuple[str, str] = ("before", "after"),
    ax: "Axes | None" = None,
) -> "Axes":
    """One picture: `before` up to the share `split` of the width, and `after` from there."""
    left, right = (_as_picture(image).viewable().image for image in (before, after))
    if left.shape != right.shape:
        raise Error(
            f"before is {left.shape[1]}x{left.shape[0]}, but after is {right.shape[1]}x{right.shape[0]}"
        )
    if not 0 <= split <= 1:
        raise Error(f"split must be from 0 to 1, not {split}")
    height, width = left.shape[:2]
    edge = round(split * width)
    ax = _axes(ax, (9, min(9 * height / width, 9) + 0.4))
    ax.imshow(np.concatenate([left[:, :edge], right[:, edge:]], axis=1))
    ax.axvline(edge - 0.5, color="white", linewidth=1)
    ax.set_title(labels[0], loc="left")
    ax.set_title(labels[1], loc="right")
    ax.set_axis_off()
    return ax

"""Colour maps to and from matplotlib."""

from typing import TYPE_CHECKING, Any, Self

import numpy as np

from ._extras import require
from .stage import Stage

if TYPE_CHECKING:
    import matplotlib.colors


class ColormapBase(Stage):
    """The methods that `isolume.Colormap` has beyond a stage's."""

    __slots__ = ()

    @classmethod
    def from_matplotlib(cls, colormap: "str | matplotlib.colors.Colormap", **settings: Any) -> Self:
        """The colours of a matplotlib map, or of the one with that name, with its under, over and bad ones.

        A short list of colours, such as tab10, keeps its hard edges.
        """
        matplotlib = require("matplotlib")
        source = matplotlib.colormaps.get_cmap(colormap)
        colors = source(np.arange(source.N))[:, :3]
        values = {"stops": colors}
        if source.N <= 32:
            edges = np.linspace(0, 1, source.N + 1)
            values = {"stops": colors.repeat(2, axis=0), "positions": edges.repeat(2)[1:-1]}
        extremes = {"under": source.get_under(), "over": source.get_over(), "nan": source.get_bad()}
        return cls(**values | {name: color[:3] for name, color in extremes.items()} | settings)

    def to_matplotlib(self, size: int = 256) -> "matplotlib.colors.Colormap":
        """A matplotlib map of `size` colours. The range and the scale stay behind: they are a Norm's."""
        from . import Encode, Pipeline

        require("matplotlib")
        from matplotlib.colors import ListedColormap

        values = 2 ** np.append(np.linspace(0, 1, size), [-1, 2, np.nan])
        ramp = self.replace(source="auto", range=(1, 2), scale="log")  # false_color has no other scale
        pipeline = Pipeline([ramp, Encode("srgb", bits=32)])
        colors = pipeline.run(values[None], backend="cpu").image[0].clip(0, 1)
        under, over, bad = (tuple(color) for color in colors[size:].tolist())
        return ListedColormap(colors[:size], name=self.name).with_extremes(under=under, over=over, bad=bad)

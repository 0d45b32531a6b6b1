"""Pipelines as TOML recipes, the files that `isolume render --recipe` takes; and camera files."""

from typing import TYPE_CHECKING

from ._declared import Camera
from ._native import pipeline as native_pipeline, recipe as native
from .luts import Path
from .stage import warn_of

if TYPE_CHECKING:
    from .pipeline import Pipeline


def _pipeline(handle: native_pipeline.Pipeline) -> "Pipeline":
    from .pipeline import Pipeline  # which imports this module

    return Pipeline._wrap(handle)


def save_recipe(pipeline: "Pipeline", path: Path) -> None:
    """Writes a recipe that loads with the same bits.

    A LUT file is named relative to the recipe. A LUT in memory, or one whose file has changed, is embedded.
    """
    native.save(path, pipeline._handle)


def load_recipe(path: Path) -> "Pipeline":
    """Reads a recipe. An unknown key or a bad value is an Error that gives the file and the line."""
    handle = native.load(path)
    warn_of(handle.warnings())
    return _pipeline(handle)


def format_recipe(pipeline: "Pipeline", folder: Path | None = None) -> str:
    """The recipe as text. It names LUT files relative to `folder`; without one it embeds every LUT."""
    return native.format(pipeline._handle, folder)


def parse_recipe(text: str, folder: Path = ".") -> "Pipeline":
    """The pipeline of a recipe's text. LUT files are looked for from `folder`."""
    handle = native.parse(text, folder)
    warn_of(handle.warnings())
    return _pipeline(handle)


def read_camera(path: Path) -> Camera:
    """Reads a TOML or JSON file of Camera settings. Matrices are nested or flat."""
    return Camera._wrap(native.read_camera(path))

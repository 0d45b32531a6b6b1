"""A pipeline as shaders and a manifest, for an engine that does not link the library."""

import os
import pathlib
from collections.abc import Iterable
from typing import TYPE_CHECKING

from ._native import export as native
from .frame import FrameLike, as_frame

if TYPE_CHECKING:
    from .pipeline import Pipeline


def export(
    pipeline: "Pipeline",
    frame: FrameLike,
    folder: str | os.PathLike[str],
    *,
    targets: str | Iterable[str] = (),
    fuse: bool = True,
    max_binding_mib: int = 128,
) -> pathlib.Path:
    """Writes the passes for frames like this one into a folder, and returns the path of its manifest.json.

    frame: gives the sizes, formats, colour space and camera; its pixels are not read
    targets: any of spirv, glsl, essl, hlsl and msl; all if not stated
    fuse: a shader for each fused run of passes, or else for each pass
    max_binding_mib: a larger image is bound in bands of rows
    """
    names = [targets] if isinstance(targets, str) else list(targets)
    return native.export(pipeline._handle, as_frame(frame)._handle, folder, names, fuse, max_binding_mib)

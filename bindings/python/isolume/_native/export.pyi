import os
import pathlib

from .frames import Frame
from .pipeline import Pipeline

def export(
    pipeline: Pipeline,
    frame: Frame,
    folder: str | os.PathLike[str],
    targets: list[str],
    fuse: bool,
    max_binding_mib: int,
    /,
) -> pathlib.Path: ...

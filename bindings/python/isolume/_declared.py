"""Camera and the stage classes, made from the library's declarations. `_stubs` writes their types."""

from ._configured import make_class
from ._native import settings as native
from .camera import CameraBase
from .colormap import ColormapBase
from .settings import declared
from .stage import Stage

_BASES = {"colormap": ColormapBase}

Camera = make_class(
    "Camera",
    CameraBase,
    "A frame's camera, and what its depth buffer holds. View space is +X right, +Y up, looking down -Z.\n"
    "Matrices are 4x4 and act on column vectors.",
    declared(native.camera_declarations()),
)
STAGES = {
    kind: make_class(name, _BASES.get(kind, Stage), summary, declared(rows), kind=kind)
    for kind, name, summary, rows in native.stage_declarations()
}
globals().update({stage.__name__: stage for stage in STAGES.values()})
__all__ = ["Camera", *(stage.__name__ for stage in STAGES.values())]

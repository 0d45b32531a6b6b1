from typing import TypeAlias

from .frames import Frame, Picture
from .pipeline import Pipeline

_Cost: TypeAlias = tuple[str, float, float, int]

def profile(
    pipeline: Pipeline, frame: Frame, backend: str, warm_up: int, runs: int, /
) -> tuple[str, list[_Cost], list[_Cost], list[_Cost], float]: ...
def compare(
    pipelines: dict[str, Pipeline], frame: Frame, backend: str, warm_up: int, runs: int, /
) -> tuple[str, list[tuple[_Cost, tuple[float, float, int], Picture]]]: ...

from .pipeline import Pipeline
from .settings import LutSource

def bake(
    pipeline: Pipeline, input: str | None, size: int, peak: float | None, /
) -> tuple[LutSource, str, str, float, float, list[float]]: ...

"""The packages of the notebook extra."""

import importlib
from typing import Any


def require(name: str) -> Any:
    """The module `name`, or an ImportError that says how to get it."""
    try:
        return importlib.import_module(name)
    except ImportError as error:
        package = name.partition(".")[0]
        raise ImportError(f"this needs {package}: pip install 'isolume[notebook]'", name=name) from error

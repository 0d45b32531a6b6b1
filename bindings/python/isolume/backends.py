"""The machine's devices and threads."""

from typing import NamedTuple

from ._native import pipeline as native


class Device(NamedTuple):
    """Something that runs pipelines."""

    backend: str  # what `backend=` takes, such as "vulkan:0"
    name: str
    driver: str
    hardware: bool  # a real GPU
    problem: str  # why it cannot be used; empty if it can


def devices() -> list[Device]:
    """The CPU, then every GPU device. This opens and probes each of them.

    A backend is "cpu", an API ("vulkan"), one of its devices by number or by part of its name
    ("vulkan:0", "vulkan:nvidia"), or "auto": a real GPU that passes the probe, else the CPU.
    """
    return [Device(*row) for row in native.devices()]


def set_threads(count: int) -> None:
    """Limits the threads of every later call; 0 means all the cores that the process may use."""
    native.set_threads(count)


def threads() -> int:
    """How many threads a call uses."""
    return native.threads()

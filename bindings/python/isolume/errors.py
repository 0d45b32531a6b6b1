"""What the library raises."""


class Error(Exception):
    """Every failure that the library reports. The message is one line that names the cause."""

    __module__ = "isolume"


class DeviceError(Error):
    """The device cannot do the work: a limit, no memory, or lost. The CPU backend still can."""

    __module__ = "isolume"

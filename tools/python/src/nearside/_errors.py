"""What the package raises, and how it warns."""

import inspect
import warnings
from collections.abc import Iterable
from pathlib import Path


class Error(Exception):
    """The base of all of Nearside's errors."""


class InputError(Error, ValueError):
    """The input was refused. The message gives the place and the cause."""


class SimulationError(Error):
    """A simulation could not finish, or its results could not be written."""


class ProgramError(Error):
    """The `nearside` program is missing, or is of another version than this package."""


class NearsideWarning(UserWarning):
    """A result was given, but needs a second look."""


def warn(messages: Iterable[str]) -> None:
    """Each once, from the line of the caller's own code."""
    level, frame = 1, inspect.currentframe()
    while frame and Path(frame.f_code.co_filename).parent == Path(__file__).parent:
        level, frame = level + 1, frame.f_back
    for message in dict.fromkeys(messages):
        warnings.warn(message.removeprefix("nearside: warning: "), NearsideWarning, level)

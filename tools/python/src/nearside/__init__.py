"""Nearside from Python: a thin layer over the `nearside` program, which must be on the PATH."""

from ._commands import breakeven, calibrate, compare, explain, run, sweep
from ._errors import Error, InputError, NearsideWarning, ProgramError, SimulationError
from ._options import Calibration
from ._program import VERSION as __version__
from ._results import BreakEven, Check, Explanation, Page, Result, Table
from ._search import Search, search
from ._space import Range

__all__ = [
    "BreakEven",
    "Calibration",
    "Check",
    "Error",
    "Explanation",
    "InputError",
    "NearsideWarning",
    "Page",
    "ProgramError",
    "Range",
    "Result",
    "Search",
    "SimulationError",
    "Table",
    "__version__",
    "breakeven",
    "calibrate",
    "compare",
    "explain",
    "run",
    "search",
    "sweep",
]

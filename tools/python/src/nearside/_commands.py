"""A function for each command. The first argument is the scenario, as on the command line."""

from __future__ import annotations

import os
import shutil
import tempfile
from collections.abc import Iterable, Mapping, Sequence, Sized
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal, overload

import pandas as pd

from ._errors import InputError, warn
from ._options import Calibration, File, Options, OptionsAndFiles, Words, digest, scratch_folder
from ._program import call
from ._results import (
    BreakEven,
    Check,
    Document,
    Explanation,
    Result,
    SweepFolder,
    Table,
    read_table,
)

if TYPE_CHECKING:
    from typing import Unpack

Ends = tuple[float | str, float | str]


def run(
    scenario: str = "run", *, progress: bool = True, **options: Unpack[OptionsAndFiles]
) -> Result:
    """Simulates one placement: `run("spu", workload="spmv", set={"ssd.channels": 8})`."""
    words = [scenario, "--json=-", *Words().of(options)]
    result = Result(call(words, progress=progress).check().output)
    if "runs" in result.json:
        raise InputError("these options give several runs; call compare in place of run")
    warn(result.warnings)
    return result


def compare(
    scenario: str = "run", *, progress: bool = True, **options: Unpack[OptionsAndFiles]
) -> Table:
    """Simulates every placement, and gives a row for each, indexed by its name."""
    with tempfile.TemporaryDirectory() as folder:
        rows = Path(folder, "rows.csv")
        words = [scenario, "--compare", "--json=-", f"--csv={rows}", *Words().of(options)]
        saved = Document(call(words, progress=progress).check().output)
        table = Table(read_table(rows).set_index("placement"))
    table._saved = saved
    warn(saved["warnings"])
    return table


def values_of(key: str, values: Iterable[Any]) -> list[Any]:
    if isinstance(values, str | bytes | Mapping) or not isinstance(values, Iterable):
        raise InputError(f"vary: {key} takes a list of values, not {values!r}")
    return list(values)


def sweep(
    scenario: str = "run",
    *,
    vary: Mapping[str, Iterable[Any]],
    compare: bool = False,
    out: File | None = None,
    jobs: int | None = None,
    slurm: Mapping[str, Any] | None = None,
    progress: bool = True,
    **options: Unpack[Options],
) -> Table:
    """Simulates every combination of the values, and gives a row for each.

    Called again, it simulates only the points that are missing or out of date. They are kept in the
    folder `out`, or without one for as long as this process lasts. `slurm` runs them on a cluster,
    with options such as `{"partition": "short"}`.
    """
    axes = {key: values_of(key, values) for key, values in vary.items()}
    words = Words(None if out is None else Path(out))
    command = [scenario, *words.of({"compare": compare, **options})]
    folder = Path(out) if out is not None else scratch_folder() / digest((command, os.getcwd()))
    own = {"out": folder, "jobs": jobs, **({} if slurm is None else {"executor": "slurm", **slurm})}
    varied = [words.vary(key, values) for key, values in axes.items()]
    outcome = call(["sweep", *varied, *words.of(own), "--", *command], progress=progress)
    # It prints its summary only once it has written the table, in which failed points have rows.
    if outcome.status != 1 or not outcome.output:
        outcome.check()

    table = Table(read_table(folder / "results.csv", len(axes)))
    if out is None:
        # The program replaces its files, so links keep these from the next sweep in the folder.
        own_folder = Path(tempfile.mkdtemp(dir=scratch_folder()), "sweep")
        folder = shutil.copytree(folder, own_folder, copy_function=os.link)
    table._saved = SweepFolder(folder)
    table["result"] = [str(folder.absolute() / x) if pd.notna(x) else x for x in table["result"]]
    for key, values in axes.items():
        as_given = {words.text(value).strip(): value for value in values}
        table[key] = [as_given.get(text, text) for text in table[key]]
    warn(each for cell in table["warnings"] for each in cell.split(" / ") if each)
    errors = table["error"][table["status"] == "failed"]
    if len(errors):
        warn([f"{len(errors)} of the points failed; see the column 'error': {errors.iloc[0]}"])
    return table


def _ranges(ranges: Mapping[str, Ends] | None) -> list[str]:
    texts = []
    for key, ends in (ranges or {}).items():
        if isinstance(ends, str) or not isinstance(ends, Sized) or len(ends) != 2:
            raise InputError(f"{key} takes a pair (low, high), not {ends!r}")
        texts.append(f"{key}={ends[0]}..{ends[1]}")
    return texts


def _commas(names: str | Sequence[str] | None) -> str | None:
    return names if names is None or isinstance(names, str) else ",".join(names)


def _study(
    command: str, own: Mapping[str, Any], scenario: str, options: Options, progress: bool
) -> str:
    words = [command, "--json=-", *Words().of(own), "--", scenario, *Words().of(options)]
    return call(words, progress=progress).check().output


def _warn_of(points: Iterable[Mapping[str, Any]]) -> None:
    """A point's `warning` is all that it printed, which also says if a placement could not run."""
    lines = (line for point in points for line in point.get("warning", "").split(" / "))
    warn(filter(None, lines))


def breakeven(
    scenario: str = "run",
    *,
    vary: Mapping[str, Ends],
    metric: str | None = None,
    limit: str | None = None,
    placements: Sequence[str] | None = None,
    samples: int | None = None,
    tolerance: float | str | None = None,
    jobs: int | None = None,
    progress: bool = True,
    **options: Unpack[Options],
) -> BreakEven:
    """Finds where one placement overtakes another: `vary={"coproc.clock": ("10MHz", "1GHz")}`."""
    own = {
        "vary": _ranges(vary),
        "metric": metric,
        "limit": limit,
        "placements": _commas(placements),
        "samples": samples,
        "tolerance": tolerance,
        "jobs": jobs,
    }
    found = BreakEven(_study("breakeven", own, scenario, options, progress))
    _warn_of(found["points"])
    return found


def explain(
    scenario: str = "run",
    *,
    keys: Sequence[str] | None = None,
    draws: int | None = None,
    spread: float | None = None,
    ranges: Mapping[str, Ends] | None = None,
    metric: str | None = None,
    placements: Sequence[str] | None = None,
    jobs: int | None = None,
    progress: bool = True,
    **options: Unpack[Options],
) -> Explanation:
    """Halves and doubles each main value. With `draws`, it also varies all uncertain ones at once."""
    own = {
        "keys": _commas(keys),
        "draws": draws,
        "spread": spread,
        "range": _ranges(ranges),
        "metric": metric,
        "placements": _commas(placements),
        "jobs": jobs,
    }
    found = Explanation(_study("explain", own, scenario, options, progress))
    _warn_of([found["baseline"]])
    return found


@overload
def calibrate(action: Literal["jobs"], *, destroy_data: bool = ...) -> str: ...
@overload
def calibrate(
    action: Literal["drive"],
    *files: File | Iterable[File],
    capacity: str | None = ...,
    like: File | None = ...,
    set: Mapping[str, Any] | None = ...,
    jobs: int | None = ...,
    progress: bool = ...,
) -> Calibration: ...
@overload
def calibrate(action: Literal["host"], *, time: str | None = ...) -> Calibration: ...
@overload
def calibrate(
    action: Literal["check"],
    *files: File | Iterable[File],
    config: File | Mapping[str, Any] | Calibration,
    set: Mapping[str, Any] | None = ...,
    jobs: int | None = ...,
    progress: bool = ...,
) -> Check: ...
def calibrate(
    action: str, *files: File | Iterable[File], progress: bool = True, **options: Any
) -> str | Calibration | Check:
    """As `nearside calibrate`: the `jobs` for fio, a fitted `drive`, this `host`, or a `check`."""
    paths = [
        os.path.abspath(path)
        for each in files
        for path in ([each] if isinstance(each, str | os.PathLike) else each)
    ]
    if action == "check":
        options["json"] = "-"
    words = ["calibrate", os.fspath(action), *paths, *Words().of(options)]
    outcome = call(words, progress=progress).check()
    warn(line for line in outcome.messages.splitlines() if "warning: " in line)
    if action == "check":
        return Check(outcome.output)
    return outcome.output if action == "jobs" else Calibration(outcome.output)

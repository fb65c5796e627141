"""The search for the best design under limits."""

from __future__ import annotations

import copy
import difflib
import json
import math
import os
import re
import tempfile
import warnings
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any, cast

import pandas as pd

from ._designs import DesignFolder, Tried
from ._errors import Error, InputError, warn
from ._options import File, Options, digest, scratch_folder, write_whole
from ._program import VERSION, status_line
from ._results import Document, Page, Result
from ._space import Design, Range

if TYPE_CHECKING:
    from typing import Unpack

    import optuna

# So many refusals, with no run between them, mean a mistake and not a corner of the space.
_MOST_FIRST_REFUSALS = 16


@dataclass(frozen=True)
class Limit:
    column: str
    value: float
    is_upper: bool

    def excess(self, figure: float) -> float:
        """Above 0 if the figure breaks the limit."""
        over = math.log(figure / self.value) if min(figure, self.value) > 0 else figure - self.value
        return over if self.is_upper else -over

    def __str__(self) -> str:
        return f"{self.column} is {'over' if self.is_upper else 'under'} {self.value:g}"


class Goal:
    """What makes a design good, in the columns of a sweep's table."""

    def __init__(
        self, objectives: dict[str, bool], limits: list[Limit], hypothetical: bool
    ) -> None:
        self.objectives = objectives  # Whether more is better.
        self.limits = limits
        self._hypothetical = hypothetical
        self.columns = list(dict.fromkeys([*objectives, *(limit.column for limit in limits)]))

    def why_unusable(self, tried: Tried) -> str:
        if tried.row["status"] != "ok":
            return str(tried.row["error"])
        if tried.row["hypothetical"] and not self._hypothetical:
            return "the real drive runs no programs; hypothetical=True allows that"
        missing = [column for column in self.columns if tried.figure(column) is None]
        return f"its result has no {missing[0]}" if missing else ""

    def why_out(self, tried: Tried) -> str:
        broken = (each for each in self.limits if each.excess(tried.row[each.column]) > 0)
        return self.why_unusable(tried) or ", ".join(map(str, broken))

    def check(self, ran: list[Tried]) -> None:
        """Refuses a column that no result has, and costs that do not count the same things."""
        for column in self.columns:
            if any(each.figure(column) is not None for each in ran):
                continue
            known = [name for name in ran[0].row if ran[0].figure(name) is not None]
            hint = "; ".join(difflib.get_close_matches(column, known)) or ", ".join(known)
            if column.startswith("cost."):
                hint = "give the parts a price, such as drive.price or drives.NAME.price"
            raise InputError(f"the results have no figure called {column!r}. Try: {hint}")
        if any(column.startswith("cost.") for column in self.columns):
            unpriced = [each.unpriced() for each in ran]
            if differing := set.union(*unpriced) - set.intersection(*unpriced):
                raise InputError(
                    f"some designs have no price for {', '.join(sorted(differing))}, and would "
                    "look cheaper than they are; give every choice a price, even if it is 0"
                )

    def doubts(self, tried: Tried) -> Iterator[str]:
        """Why a design may only seem to meet the goal."""
        for column in self.columns:
            unpriced = tried.unpriced() - ({"electricity"} if column == "cost.system" else set())
            if column in ("cost.system", "cost.run") and unpriced:
                yield f"{column} leaves out what has no price: {', '.join(sorted(unpriced))}"
            if percentile := re.fullmatch(r"((?:tenants|branches)\..*)p(9+)_s", column):
                count = tried.row[percentile[1] + "count"]
                if count < 5 * 10 ** len(percentile[2]):
                    yield f"{column} is rough, since it is of {count} requests; make the run longer"

    def order(self, tried: Tried) -> list[float]:
        """Of designs that are equal in the objectives, the cheaper and thriftier comes first."""
        own = [
            -tried.row[name] if more else tried.row[name] for name, more in self.objectives.items()
        ]
        return [*own, tried.figure("cost.system") or 0, tried.row["energy_j"], tried.row["time_s"]]


@dataclass(frozen=True, repr=False, eq=False)
class Search:
    """What a search found. A notebook shows its page."""

    table: pd.DataFrame
    """A row for each design, in the order tried. `out` says why one does not qualify."""
    front: pd.DataFrame
    """The best row, or with several objectives the rows that no other beats in all."""
    study: optuna.Study
    """For Optuna's own plots and importances."""
    _best: Tried | None
    _given: Options
    _saved: Document

    @property
    def design(self) -> dict[str, Any]:
        """The values of the best design, or of the first on the front."""
        return self._winner().values

    @property
    def best(self) -> Result:
        """The run of that design."""
        self._winner()
        return Result(json.dumps(self._saved["search"]["result"]))

    @property
    def options(self) -> Options:
        """That design, for `run`, `explain` and the others."""
        options: dict[str, Any] = {**self._given, "set": dict(self._given.get("set") or {})}
        for key, value in self._winner().settings.items():
            (options["set"] if "." in key else options)[key] = value
        return cast(Options, copy.deepcopy(options))

    def report(self, path: File | None = None) -> Page:
        """The page for a review, which is also written to the `path` if there is one."""
        return self._saved.report(path)

    def _winner(self) -> Tried:
        if self._best is None:
            raise Error(repr(self))
        return self._best

    def _repr_html_(self) -> str:
        return self._saved._repr_html_()

    def __repr__(self) -> str:
        if self._best is None:
            cause = self.table["out"].mode()[0]
            return f"None of the {len(self.table)} designs qualifies; most often, {cause}"
        return f"<Search of {len(self.table)} designs; the best has {self.design}>"


def _goal_of(
    minimize: str | Sequence[str],
    maximize: str | Sequence[str],
    at_most: Mapping[str, float] | None,
    at_least: Mapping[str, float] | None,
    hypothetical: bool,
) -> Goal:
    objectives = {
        column: more
        for more, columns in ((False, minimize), (True, maximize))
        for column in ([columns] if isinstance(columns, str) else columns)
    }
    limits = []
    for is_upper, given in ((True, at_most), (False, at_least)):
        for column, value in (given or {}).items():
            if not pd.api.types.is_number(value) or not math.isfinite(cast(float, value)):
                raise InputError(
                    f"the limit of {column} must be a number in that column's unit, such as "
                    f'{{"peak_w": 400}}, and not {value!r}'
                )
            limits.append(Limit(column, float(cast(float, value)), is_upper))
    return Goal(objectives or {"time_s": False}, limits, hypothetical)


def _explore(
    study: optuna.Study, folder: DesignFolder, goal: Goal, runs: int, jobs: int, progress: bool
) -> dict[int, Tried]:
    """By the number of the trial.

    Designs go in batches that do not depend on `runs`. The same question therefore takes the same
    path, and resumes by finding its runs in the folder, while another question takes its own.
    """
    from optuna.trial import TrialState

    from ._sampler import distributions_of

    names = [axis.name for axis in folder.axes]
    known: dict[Design, Tried] = {}
    by_trial: dict[int, Tried] = {}
    with status_line(progress) as show, tempfile.NamedTemporaryFile() as memos:
        # A sampler of the user's may keep to designs that it has had.
        while len(known) < runs and len(by_trial) < 20 * runs:
            count = min(jobs, max(2, len(known) // 5) if known else 4, runs - len(known))
            trials = [study.ask(distributions_of(folder.axes)) for _ in range(count)]
            designs = [tuple(trial.params[name] for name in names) for trial in trials]
            fresh = [each for each in dict.fromkeys(designs) if each not in known]
            known.update(zip(fresh, folder.simulate(fresh, memos.name), strict=True))

            ran = [each for each in known.values() if each.row["status"] == "ok"]
            if len(ran) >= 4 or (ran and len(known) == runs):
                goal.check(ran)
            elif not ran and len(known) >= min(runs, _MOST_FIRST_REFUSALS):
                next(iter(known.values())).outcome.check()
            for trial, design in zip(trials, designs, strict=True):
                tried = by_trial[trial.number] = known[design]
                trial.set_user_attr("design", tried.labels)
                if goal.why_unusable(tried):
                    study.tell(trial, state=TrialState.FAIL)
                    continue
                for limit in goal.limits:
                    trial.set_constraint(str(limit), limit.excess(tried.row[limit.column]))
                study.tell(trial, [tried.row[column] for column in goal.objectives])
            show(f"{len(known)} of {runs} designs tried")
    return by_trial


def _warnings(goal: Goal, tried: list[Tried], best: list[Tried]) -> list[str]:
    lines = [doubt for each in best[:1] for doubt in goal.doubts(each)]
    if failed := [each.row["error"] for each in tried if each.row["status"] != "ok"]:
        lines.append(f"{len(failed)} of the {len(tried)} designs could not run: {failed[0]}")
    return lines


def _document(folder: DesignFolder, goal: Goal, tried: list[Tried], best: list[Tried]) -> str:
    """As `nearside report` reads it."""

    def entry(each: Tried) -> dict[str, Any]:
        figures = {name: each.figure(name) for name in [*goal.columns, "time_s", "energy_j"]}
        out = goal.why_out(each)
        return {
            "values": each.labels,
            "figures": {name: value for name, value in figures.items() if value is not None},
            **({"out": out} if out else {"bottleneck": each.row["limit"]}),
        }

    search = {
        "keys": [axis.name for axis in folder.axes],
        "space": float(folder.size),
        "objectives": [{"column": name, "maximize": up} for name, up in goal.objectives.items()],
        "limits": [vars(limit) for limit in goal.limits],
        "designs": [entry(each) for each in tried],
        "best": [tried.index(each) for each in best],
        "warnings": _warnings(goal, tried, best),
        "result": best[0].result() if best else None,
    }
    return json.dumps({"schema": 1, "version": VERSION, "search": search})


def search(
    scenario: str = "run",
    *,
    vary: Mapping[str, Range | Iterable[Any]],
    minimize: str | Sequence[str] = (),
    maximize: str | Sequence[str] = (),
    at_most: Mapping[str, float] | None = None,
    at_least: Mapping[str, float] | None = None,
    runs: int | None = None,
    out: File | None = None,
    jobs: int | None = None,
    hypothetical: bool = False,
    sampler: optuna.samplers.BaseSampler | None = None,
    progress: bool = True,
    **options: Unpack[Options],
) -> Search:
    """Finds the best design within limits, or with several objectives their front.

    `vary` gives each key a list, a `Range`, or named choices that each set several keys. The
    objectives and limits are columns of a sweep's table; the default is the least `time_s`. It tries
    `runs` designs: by default a fifth of all, but from 10 to 100. Called again, it reuses the
    runs in the folder `out`, or without one those of this process.
    """
    # These take a second to load, which the other commands need not wait for.
    with warnings.catch_warnings():
        # In a notebook, Optuna asks for widgets for a progress bar that is not used here.
        warnings.filterwarnings("ignore", "IProgress not found")
        import optuna

    from ._sampler import SurrogateSampler

    goal = _goal_of(minimize, maximize, at_most, at_least, hypothetical)
    if not vary or "compare" in options:
        raise InputError('a search needs keys to vary; for placements, vary={"on": [...]}')
    if any(count is not None and count < 1 for count in (runs, jobs)):
        raise InputError("runs and jobs must be 1 or more")
    options = copy.deepcopy(options)  # The caller may go on to change a system's dict.
    path = scratch_folder() / digest((scenario, options, os.getcwd())) if out is None else Path(out)
    folder = DesignFolder(path, scenario, options, vary)
    runs = min(runs or min(max(folder.size // 5, 10), 100), folder.size)

    verbosity = optuna.logging.get_verbosity()
    optuna.logging.set_verbosity(optuna.logging.WARNING)
    try:
        study = optuna.create_study(
            directions=["maximize" if more else "minimize" for more in goal.objectives.values()],
            sampler=sampler or SurrogateSampler(folder.axes, options.get("seed") or 1),
        )
        by_trial = _explore(
            study, folder, goal, runs, jobs or len(os.sched_getaffinity(0)), progress
        )
    finally:
        optuna.logging.set_verbosity(verbosity)

    tried = list(dict.fromkeys(by_trial.values()))
    distinct: dict[tuple[float, ...], Tried] = {}
    for each in sorted((by_trial[trial.number] for trial in study.best_trials), key=goal.order):
        distinct.setdefault(tuple(each.row[column] for column in goal.objectives), each)
    best = list(distinct.values())
    saved = _document(folder, goal, tried, best)
    write_whole(path / "search.json", saved)
    table = pd.DataFrame(
        {**each.values, "out": goal.why_out(each), **each.row} | each.values for each in tried
    )
    front = table.iloc[[tried.index(each) for each in best]]
    found = Search(table, front, study, best[0] if best else None, options, Document(saved))
    warn(line for each in best for line in each.row["warnings"].split(" / ") if line)
    warn(_warnings(goal, tried, best))
    if not best:
        warn([repr(found)])
    return found

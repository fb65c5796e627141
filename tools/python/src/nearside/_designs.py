"""Simulates the designs of a search, and keeps them.

Each design is a sweep of one point, so the program decides whether a kept result is still good.
"""

from __future__ import annotations

import json
import math
import numbers
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from ._errors import InputError
from ._options import Options, Words, digest
from ._program import Outcome, call_together
from ._results import read_table
from ._space import Axis, Design, Range


@dataclass(frozen=True, eq=False)
class Tried:
    values: dict[str, Any]
    labels: dict[str, str]
    settings: dict[str, Any]
    row: dict[str, Any]
    outcome: Outcome

    def figure(self, column: str) -> float | None:
        value = self.row.get(column)
        return value if isinstance(value, int | float) and not math.isnan(value) else None

    def unpriced(self) -> set[str]:
        names = self.row.get("cost.unpriced", "any-part")
        return set(names.split()) if isinstance(names, str) else set()

    def result(self) -> Any:
        return json.loads(Path(self.row["result"]).read_text(encoding="utf-8"))


class DesignFolder:
    def __init__(
        self, path: Path, scenario: str, options: Options, vary: Mapping[str, Range | Iterable[Any]]
    ) -> None:
        self._path = path.absolute() / "designs"
        if (path / "search.json").exists() and not self._path.is_dir():
            raise InputError(f"{path} has a 'search.json' that no search wrote; choose another")
        self._words = Words(path)
        self._command = [scenario, *self._words.of(options)]
        self.axes = [Axis.of(name, values, self._words) for name, values in vary.items()]
        self.size = math.prod(map(len, self.axes))

    def simulate(self, designs: list[Design], memos: str) -> list[Tried]:
        """All at once."""
        commands = []
        for design in designs:
            varied = [self._words.vary(key, [value]) for key, value in self._settings(design)]
            commands.append(
                ["sweep", *varied, f"--out={self._folder(design)}", "--", *self._command]
            )
            # What is there afterwards is then of this call.
            (self._folder(design) / "results.csv").unlink(missing_ok=True)
        return list(map(self._read, designs, call_together(commands, memos)))

    def _pick(self, design: Design, field: str) -> dict[str, Any]:
        pairs = zip(self.axes, design, strict=True)
        return {axis.name: getattr(axis, field)[place] for axis, place in pairs}

    def _settings(self, design: Design) -> list[tuple[str, Any]]:
        return [pair for each in self._pick(design, "settings").values() for pair in each.items()]

    def _folder(self, design: Design) -> Path:
        return self._path / digest(sorted(self._pick(design, "labels").items()))

    def _read(self, design: Design, outcome: Outcome) -> Tried:
        folder, settings = self._folder(design), self._settings(design)
        if not (folder / "results.csv").exists():
            outcome.check()
        table = read_table(folder / "results.csv", len(settings)).iloc[:, len(settings) :]
        row = {str(name): value for name, value in table.to_dict("records")[0].items()}
        if row["status"] == "ok":
            row["result"] = str(folder / row["result"])
        # A varied number can be a goal too, as in the fewest drives that meet a deadline.
        row |= {key: float(value) for key, value in settings if isinstance(value, numbers.Real)}
        values, labels = self._pick(design, "values"), self._pick(design, "labels")
        return Tried(values, labels, dict(settings), row, outcome)

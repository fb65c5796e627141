"""What the commands return: views of the program's JSON and CSV, and their pages."""

from __future__ import annotations

import html
import json
import math
import re
import tempfile
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, ClassVar

import pandas as pd

from ._errors import Error
from ._options import File, digest
from ._program import call


@dataclass(frozen=True)
class Page:
    """A report: one HTML page that needs no network. A notebook shows it."""

    html: str = field(repr=False)

    def _repr_html_(self) -> str:
        # The frame keeps the page's styles and scripts apart from the notebook's.
        return (
            '<iframe title="Nearside report" sandbox="allow-scripts allow-downloads" '
            f'style="width: 100%; height: 720px; border: 0" srcdoc="{html.escape(self.html)}">'
            "</iframe>"
        )


def page_of(saved: Path, path: File | None) -> Page:
    page = Page(call(["report", "--out=-", str(saved.absolute())]).check().output)
    if path is not None:
        Path(path).write_text(page.html, encoding="utf-8")
    return page


class Document:
    """The JSON of a command. Its fields are attributes, and items too."""

    def __init__(self, text: str) -> None:
        self._text = text
        self.json: dict[str, Any] = json.loads(text)

    def _fields(self) -> dict[str, Any]:
        return self.json

    def __getitem__(self, name: str) -> Any:
        return self._fields()[name]

    def __getattr__(self, name: str) -> Any:
        # Unpickling asks before there is any JSON.
        if "json" in vars(self) and name in self._fields():
            return self[name]
        raise AttributeError(f"this {type(self).__name__} has no field {name!r}")

    def __dir__(self) -> list[str]:
        return [*super().__dir__(), *self._fields()]

    def save(self, path: File) -> None:
        """Writes the JSON, which `nearside report` opens in this and every later release."""
        Path(path).write_text(self._text, encoding="utf-8")

    def report(self, path: File | None = None) -> Page:
        """Its page, which is also written to the `path` if there is one."""
        with tempfile.TemporaryDirectory() as folder:
            self.save(Path(folder, "result.json"))
            return page_of(Path(folder, "result.json"), path)

    def _repr_html_(self) -> str:
        return self.report()._repr_html_()


class Result(Document):
    """One run. docs/reference/outputs.md lists its fields."""

    placement: str
    time_s: float
    energy_j: float
    average_w: float
    peak_w: float
    bottleneck: str
    warnings: list[str]

    @property
    def components(self) -> pd.DataFrame:
        """A row for each core, link, die and so on."""
        return pd.DataFrame.from_dict(self["components"], orient="index")

    def __repr__(self) -> str:
        return (
            f"<Result on {self.placement}: {self.time_s:.4g} s, {self.energy_j:.4g} J, "
            f"limited by {self['limit']['name']}>"
        )


def _runs_of(points: list[dict[str, Any]], label: Callable[[Any], Any]) -> pd.DataFrame:
    return pd.DataFrame(label(point) | run for point in points for run in point.get("runs", []))


class _Findings(Document):
    _member: str
    verdict: str

    def _fields(self) -> dict[str, Any]:
        fields: dict[str, Any] = self.json[self._member]
        return fields

    def __repr__(self) -> str:
        return self.verdict


class BreakEven(_Findings):
    """Where one placement overtakes another, or passes a limit."""

    _member = "breakeven"

    @property
    def crossings(self) -> pd.DataFrame:
        return pd.DataFrame(self["crossings"])

    @property
    def runs(self) -> pd.DataFrame:
        """A row for each placement at each `value`, which is in the key's base unit."""
        return _runs_of(self["points"], lambda point: {"value": point["value"]})


class Explanation(_Findings):
    """Which values decide the best placement, and how sure that choice is."""

    _member = "sensitivity"

    @property
    def parameters(self) -> pd.DataFrame:
        """A row for each key that was halved and doubled, the largest effect first."""
        names = (
            r"^(key|text|source|effect\..*|changes_best\..*|(halved|doubled)\.(ratio|best)\..*)$"
        )
        table = pd.json_normalize(self["parameters"]).filter(regex=names).set_index("key")
        ranking: list[str] = self["ranking"][self["metrics"][0]]
        return pd.DataFrame(table, index=pd.Index(ranking, name="key"))

    @property
    def odds(self) -> pd.DataFrame:
        """By metric and placement: the share of the draws that it `wins`, and its intervals."""
        standings = self._draws()["standings"].items()
        rows = [{"metric": name, **row} for name, each in standings for row in each]
        return pd.json_normalize(rows).set_index(["metric", "placement"])

    @property
    def draws(self) -> pd.DataFrame:
        """A row for each placement in each draw, with the values that were drawn."""
        points = [point | {"draw": n} for n, point in enumerate(self._draws()["points"])]

        def label(point: Any) -> dict[str, Any]:
            return {"draw": point["draw"]} | {key: _value_of(x) for key, x in point["set"].items()}

        return _runs_of(points, label)

    def _draws(self) -> dict[str, Any]:
        if "draws" not in self._fields():
            raise LookupError("nothing was drawn; call explain with draws=100")
        draws: dict[str, Any] = self["draws"]
        return draws


class Check(Document):
    """A drive's runs of fio, measured beside simulated."""

    mean_iops_error: float
    median_p99_error: float

    @property
    def runs(self) -> pd.DataFrame:
        return pd.json_normalize(self["fio_runs"])


class SweepFolder:
    def __init__(self, path: Path) -> None:
        self._path = path.absolute()
        self._table = self._digest()

    def _digest(self) -> str:
        return digest((self._path / "results.csv").read_bytes())

    def report(self, path: File | None = None) -> Page:
        if not (self._path / "results.csv").exists() or self._digest() != self._table:
            raise Error(f"{self._path} no longer holds this sweep; run it again, with its own out")
        return page_of(self._path, path)


class Table(pd.DataFrame):
    """A DataFrame of runs, which also has their page. What is derived from it is a plain one."""

    _metadata: ClassVar = ["_saved"]
    _saved: Document | SweepFolder

    def report(self, path: File | None = None) -> Page:
        """The page of all runs, which is also written to the `path` if there is one."""
        return self._saved.report(path)


def _without_guard(cell: str) -> str:
    """The program puts an apostrophe before what a spreadsheet would take for a formula."""
    return re.sub(r"^'(?=\s*[-=+@])", "", cell)


def _value_of(cell: str) -> Any:
    try:
        return json.loads(cell) if cell else math.nan
    except ValueError:
        return cell


def read_table(path: Path, varied: int = 0) -> pd.DataFrame:
    """Of the program's CSV. The first columns, which are the `varied` keys, stay text."""
    table = pd.read_csv(path, dtype=str, keep_default_na=False).map(_without_guard)
    for name in table.columns[varied:].difference(["warnings", "error"]):
        table[name] = [_value_of(cell) for cell in table[name]]
    table["hypothetical"] = table["hypothetical"].notna()
    return table

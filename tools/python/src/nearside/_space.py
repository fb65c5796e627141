"""The designs that a search chooses from: every combination of the values of some keys."""

from __future__ import annotations

import math
import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np

from ._commands import values_of
from ._errors import InputError
from ._options import Words, settings_in

Design = tuple[int, ...]
"""For each axis, which of its values."""


@dataclass(frozen=True)
class Range:
    """From `low` to `high`, both included: `Range(1, 64)`, `Range(0.5, 3, "GHz")`.

    It has up to `steps` values, which are evenly spaced in their logarithms if `low` is above 0.
    Two integers give whole numbers if they are counts or sizes,
    and all of them if there are no more than that.
    """

    low: float
    high: float
    unit: str = ""
    steps: int = 100

    def __iter__(self) -> Iterator[float | str]:
        return iter(self._values())

    def _values(self) -> list[float | str]:
        is_numeric = all(isinstance(end, int | float | np.number) for end in (self.low, self.high))
        if not (is_numeric and -math.inf < self.low < self.high < math.inf and self.steps >= 2):
            raise InputError(f"{self} needs two numbers, the lower first, and 2 steps or more")
        is_whole = re.fullmatch("([KMGTP]?i?B)?", self.unit) and all(
            isinstance(end, int | np.integer) for end in (self.low, self.high)
        )
        spacing = np.geomspace if self.low > 0 else np.linspace
        spaced = spacing(self.low, self.high, self.steps)
        if is_whole and self.high - self.low < self.steps:
            spaced = np.arange(self.low, self.high, dtype=float)
        inner = [round(each) if is_whole else float(f"{each:.4g}") for each in spaced]
        numbers = sorted({self.low, self.high, *(x for x in inner if self.low < x < self.high)})
        return [f"{each:.15g}{self.unit}" if self.unit else each for each in numbers]


@dataclass(frozen=True)
class Axis:
    name: str
    values: list[Any]
    labels: list[str]
    settings: list[dict[str, Any]]
    is_ordered: bool
    """Neighbours in the list give similar results."""

    @staticmethod
    def of(name: str, given: Range | Iterable[Any], words: Words) -> Axis:
        if isinstance(given, Mapping):
            if not all(isinstance(each, Mapping) and each for each in given.values()):
                raise InputError(f"vary: each named choice of {name} takes a dict of keys")
            values = list(given)
            settings = [dict(settings_in(each)) for each in given.values()]
        else:
            values = values_of(name, given)
            if all(isinstance(each, int | float | np.number) for each in values):
                values.sort()
            settings = [{name: each} for each in values]
        labels = [words.text(each) for each in values]
        if not labels or len(set(labels)) < len(labels):
            raise InputError(f"vary: {name} needs one value or more, and none twice")
        are_quantities = all(re.fullmatch(r"-?[\d.]+(e.\d+)? ?[^\d\s]*", each) for each in labels)
        return Axis(name, values, labels, settings, are_quantities)

    def __len__(self) -> int:
        return len(self.values)

"""Turns Python's values into the program's options."""

from __future__ import annotations

import functools
import hashlib
import json
import os
import tempfile
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypeAlias, TypedDict

import tomli_w

from ._errors import InputError

File: TypeAlias = "str | os.PathLike[str]"


@dataclass(frozen=True)
class Calibration:
    """A fitted drive or a measured host. Give it as `config`, or as the value of a `like`."""

    toml: str

    def save(self, path: File) -> None:
        Path(path).write_text(self.toml, encoding="utf-8")

    def __str__(self) -> str:
        return self.toml

    def __repr__(self) -> str:
        return f"<Calibration: {self.toml.splitlines()[0].lstrip('# ')}>"


class Options(TypedDict, total=False):
    """The scenario's options, named as on the command line. None leaves one out."""

    config: File | Mapping[str, Any] | Calibration | None
    calibration: File | None
    set: Mapping[str, Any] | None
    workload: str | None
    script: File | None
    program: File | None
    arguments: Sequence[str] | None
    input: File | None
    trace: File | Sequence[File] | None
    format: str | None
    on: str | None
    data: str | None
    alone: bool | None
    fast_forward: bool | None
    seed: int | None


class OptionsAndFiles(Options, total=False):
    """With the files that a single run can write."""

    output: File | None
    latency: File | None
    vcd: File | None
    vcd_filter: str | Sequence[str] | None
    vcd_window: str | None
    perfetto: File | None
    perfetto_filter: str | Sequence[str] | None
    perfetto_window: str | None
    perfetto_limit: str | None


@functools.cache
def _scratch() -> tempfile.TemporaryDirectory[str]:
    return tempfile.TemporaryDirectory(prefix="nearside-")


def scratch_folder() -> Path:
    """It lasts as long as this process."""
    return Path(_scratch().name)


def digest(value: object) -> str:
    return hashlib.sha256(repr(value).encode()).hexdigest()[:16]


def write_whole(path: Path, text: str) -> None:
    """An interruption leaves the old file or the new one."""
    path.parent.mkdir(parents=True, exist_ok=True)
    hidden = path.with_name(f".{path.name}.{os.getpid()}")
    hidden.write_text(text, encoding="utf-8")
    hidden.replace(path)


def settings_in(table: Mapping[str, Any], prefix: str = "") -> Iterator[tuple[str, Any]]:
    """By dotted key."""
    for key, value in table.items():
        if isinstance(value, Mapping):
            yield from settings_in(value, f"{prefix}{key}.")
        else:
            yield f"{prefix}{key}", value


class Words:
    """Systems that are given as objects become files, which are named by their contents."""

    def __init__(self, folder: Path | None = None) -> None:
        self._folder = (folder or scratch_folder()).absolute() / "systems"

    def of(self, options: Mapping[str, Any]) -> list[str]:
        words = []
        for name, value in options.items():
            option = "--" + name.replace("_", "-")
            if name == "alone" and value is False:
                words.append("--no-alone")
            elif value is None or value is False or name == "arguments":
                continue
            elif value is True:
                words.append(option)
            elif name == "set" and isinstance(value, Mapping):
                words += [f"--set={key}={self.toml(each)}" for key, each in settings_in(value)]
            else:
                value = self._file_of(value) if isinstance(value, Mapping) else self._plain(value)
                words += [f"{option}={x}" for x in (value if isinstance(value, list) else [value])]
        if arguments := options.get("arguments"):
            words += ["--", *map(str, [arguments] if isinstance(arguments, str) else arguments)]
        return words

    def toml(self, value: object) -> str:
        # JSON writes strings, numbers and lists as TOML does.
        return json.dumps(self._plain(value), ensure_ascii=False)

    def text(self, value: object) -> str:
        """As a sweep's table shows it."""
        plain = self._file_of(value) if isinstance(value, Mapping) else self._plain(value)
        return plain if isinstance(plain, str) else self.toml(plain)

    def vary(self, key: str, values: Iterable[object]) -> str:
        def item(value: object) -> str:
            text = self.text(value)
            if not isinstance(value, str | os.PathLike) or not set(text) & set(",[(\"'"):
                return text
            if '"' in text and "'" in text:
                raise InputError(f"{key}: a varied value cannot have both kinds of quote: {text}")
            return f"'{text}'" if '"' in text else f'"{text}"'

        return f"--vary={key}=" + ",".join(map(item, values))

    def _plain(self, value: object) -> Any:
        if isinstance(value, Calibration):
            return self._store(value.toml)
        if isinstance(value, os.PathLike):
            return os.fspath(value)
        if hasattr(value, "tolist"):  # NumPy's numbers and arrays.
            return value.tolist()
        if isinstance(value, str | int | float):
            return value
        if isinstance(value, Mapping):
            return self._table(value)
        if isinstance(value, Iterable):
            return [self._plain(each) for each in value]
        raise InputError(f"expected text, a number, a path or a list, not {value!r}")

    def _table(self, mapping: Mapping[str, Any]) -> dict[str, Any]:
        """A dotted key stands for tables within tables, as it does in TOML."""
        root: dict[str, Any] = {}
        for key, value in settings_in(mapping):
            *tables, name = key.split(".")
            table = root
            for each in tables:
                table = table.setdefault(each, {}) if isinstance(table, dict) else table
            if not isinstance(table, dict) or name in table:
                raise InputError(f"config: {key!r} clashes with another key")
            try:
                table[name] = self._plain(value)
            except InputError as error:
                raise InputError(f"config: {key}: {error}") from None
        return root

    def _file_of(self, system: Mapping[str, Any]) -> str:
        return self._store(tomli_w.dumps({"paths_from": os.getcwd(), **self._table(system)}))

    def _store(self, toml: str) -> str:
        path = self._folder / f"{digest(toml)}.toml"
        # A sweep stops if a file that it reads is touched.
        if not path.exists():
            write_whole(path, toml)
        return str(path)

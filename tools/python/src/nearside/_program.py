"""Runs the `nearside` program, shows its progress, and stops it when Python is interrupted."""

from __future__ import annotations

import contextlib
import functools
import importlib.metadata
import os
import shutil
import subprocess
import sys
import tempfile
import time
import tty
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass

from ._errors import InputError, ProgramError, SimulationError

VERSION = importlib.metadata.version("nearside")

# On a terminal, the program starts each line of progress with this.
_ERASE_LINE = b"\r\x1b[K"


def find_program() -> str:
    path = shutil.which("nearside")
    if path is None:
        raise ProgramError(
            "the program 'nearside' is not on the PATH. Build it with tools/quickstart, and add "
            "its folder, build/bin, to the PATH or to os.environ['PATH']"
        )
    version = _version_of(path, os.stat(path).st_mtime_ns)
    if version != f"nearside {VERSION}":
        raise ProgramError(
            f"this package needs version {VERSION} of the program, but {path} says {version!r}. "
            "Install the two from the same checkout"
        )
    return path


@functools.cache
def _version_of(path: str, _modified: int) -> str:
    try:
        said = subprocess.run(
            [path, "--version"], capture_output=True, text=True, errors="replace", check=False
        )
    except OSError as error:
        raise ProgramError(f"cannot run {path}: {error.strerror}") from error
    return (said.stdout or said.stderr).strip()


@contextlib.contextmanager
def status_line(is_wanted: bool) -> Iterator[Callable[[str], None]]:
    """Gives a function that rewrites one line on standard error, from the first second on."""
    due, width = time.monotonic() + 1, 0

    def show(text: str) -> None:
        nonlocal due, width
        if is_wanted and text and time.monotonic() >= due:
            due, width = time.monotonic() + 0.5, max(width, len(text))
            print(f"\r{text:{width}}", end="", file=sys.stderr, flush=True)

    try:
        yield show
    finally:
        if width:
            print(f"\r{'':{width}}\r", end="", file=sys.stderr, flush=True)


@dataclass(frozen=True)
class Outcome:
    status: int
    output: str
    messages: str

    def check(self) -> Outcome:
        if self.status == 2:
            raise InputError(self.messages)
        if self.status != 0:
            raise SimulationError(self.messages or f"nearside ended with status {self.status}")
        return self


@contextlib.contextmanager
def _started(
    words: Sequence[str], output: int, messages: int, env: Mapping[str, str] | None = None
) -> Iterator[subprocess.Popen[bytes]]:
    process = subprocess.Popen(
        [find_program(), *words], stdin=subprocess.DEVNULL, stdout=output, stderr=messages, env=env
    )
    try:
        yield process
    finally:
        # The program then ends its own children, and removes its unfinished files.
        process.terminate()
        try:
            process.wait(timeout=30)
        finally:
            process.kill()


def _outcome(status: int, output: bytes, messages: bytes) -> Outcome:
    lines = (part[: part.rfind(b"\n") + 1] for part in messages.split(_ERASE_LINE))
    return Outcome(status, output.decode(), b"".join(lines).decode(errors="replace").strip())


def call(words: Sequence[str], *, progress: bool = False) -> Outcome:
    """Its standard error is a terminal, since it shows its progress only to one."""
    with contextlib.ExitStack() as stack:
        output = stack.enter_context(tempfile.TemporaryFile())
        show = stack.enter_context(status_line(progress))
        ours, theirs = os.openpty()
        stack.callback(os.close, ours)
        with open(theirs, "wb"):
            tty.setraw(theirs)
            process = stack.enter_context(_started(words, output.fileno(), theirs))
        messages = bytearray()
        # Linux tells of the terminal's end by an error.
        with contextlib.suppress(OSError):
            while block := os.read(ours, 1 << 16):
                messages += block
                _, erased, last = block.rpartition(_ERASE_LINE)
                if erased and b"\n" not in last:
                    show(last.decode(errors="replace"))
        status = process.wait()
        output.seek(0)
        return _outcome(status, output.read(), bytes(messages))


def call_together(commands: Sequence[Sequence[str]], memos: str) -> list[Outcome]:
    """For commands that leave their results in files.

    In the file `memos` they share what is slow and the same for all, such as DuckDB's run of a query.
    """
    env = os.environ | {"NEARSIDE_MEMOS": memos}
    with contextlib.ExitStack() as stack:
        logs = [stack.enter_context(tempfile.TemporaryFile()) for _ in commands]
        processes = [
            stack.enter_context(_started(words, subprocess.DEVNULL, log.fileno(), env))
            for words, log in zip(commands, logs, strict=True)
        ]
        outcomes = []
        for process, log in zip(processes, logs, strict=True):
            status = process.wait()
            log.seek(0)
            outcomes.append(_outcome(status, b"", log.read()))
        return outcomes

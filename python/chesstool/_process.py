"""Running the command, and turning its exit status and messages into errors and warnings."""

from __future__ import annotations

import functools
import importlib.metadata
import io
import itertools
import json
import re
import subprocess
import tempfile
import warnings
from collections.abc import Generator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, cast

_MAX_LINES_QUOTED = 10
_NO_GAME = re.compile("error: .* holds no PGN game|warning: the input holds no game")


class Error(Exception):
    """The job could not be done."""


class InputWarning(UserWarning):
    """Games were skipped, or the command gave another warning about the input."""


@functools.cache
def command_path() -> Path:
    """The command that was installed with this module."""
    for file in importlib.metadata.files("chesstool") or []:
        if file.name in ("chesstool", "chesstool.exe"):
            path = Path(str(file.locate())).resolve()
            if path.is_file():
                return path
    raise Error("the chesstool command is missing from its package; install that again")


@contextmanager
def output_of(arguments: list[str], unsaid: tuple[str, ...] = ()) -> Generator[io.BufferedReader]:
    """Runs the command and yields its output. If the output is not read to its end, the command is stopped.

    Warnings that start with one of `unsaid` are left out.
    """
    # Standard error goes to a file, since a full pipe would block the command.
    with tempfile.TemporaryFile("w+", encoding="utf-8", errors="replace") as complaints:
        command = [str(command_path()), "--quiet", "--color=never", *arguments]
        with subprocess.Popen(command, stdin=subprocess.DEVNULL, stdout=subprocess.PIPE, stderr=complaints) as process:
            output = cast(io.BufferedReader, process.stdout)
            try:
                yield output
            except BaseException as cause:
                # If the output broke off because the command failed, the command's own message is raised below instead.
                if not isinstance(cause, Exception) or output.peek(1) or process.wait() in (0, 1):
                    process.kill()
                    raise
        complaints.seek(0)
        # The command goes on after a file that holds no game, but its rows would then pass for the whole input.
        lacks_games = next((line for line in complaints if _NO_GAME.match(line)), None)
        complaints.seek(0)
        if lacks_games and process.returncode in (0, 1):
            raise Error(lacks_games.strip().split(": ", 1)[1])
        if process.returncode not in (0, 1):
            lines = (line for line in complaints if not line.startswith("warning: "))
            said = "".join(itertools.islice(lines, _MAX_LINES_QUOTED)).strip().removeprefix("error: ")
            raise Error(said or f"chesstool ended with status {process.returncode}")
        lines = (line for full in complaints if not (line := full.removeprefix("warning: ")).startswith(unsaid))
        if said := "".join(itertools.islice(lines, _MAX_LINES_QUOTED)):
            more = sum(1 for _ in lines)
            warnings.warn(said.strip() + (f"\nand {more} more" if more else ""), InputWarning, stacklevel=4)


def json_records(arguments: list[str], unsaid: tuple[str, ...] = ()) -> Generator[dict[str, Any]]:
    """Runs the command, and yields each line of its output decoded from JSON."""
    with output_of(arguments, unsaid) as output:
        # Many lines are decoded at once, which is faster than one by one.
        while lines := output.readlines(1 << 14):
            yield from json.loads(b"[" + b",".join(lines) + b"]")

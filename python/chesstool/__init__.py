"""Chess games and positions as streams of rows, read by the chesstool command.

import chesstool, polars

frame = polars.DataFrame(chesstool.games("dump.pgn.zst", fields=["White", "elo", "san"], where="elo > 2000"))
"""

from __future__ import annotations

import io
import os
from collections.abc import Generator, Iterable, Mapping
from typing import Any, TypedDict, Unpack

from ._process import Error, InputWarning, command_path, json_records
from ._rows import Rows

__all__ = ["Error", "InputWarning", "Options", "Rows", "analyse", "command_path", "games", "positions", "validate"]

Paths = str | os.PathLike[str] | Iterable[str | os.PathLike[str]]

_GAME_FIELDS = (
    "game,Event,Site,Date,Round,White,Black,WhiteElo,BlackElo,TimeControl,result,ending,plies,eco,start,san,variant"
)
_POSITION_FIELDS = "game,ply,turn,fen,check,eval,mate,san,uci,capture,clock,result"
# The options that take a list as one value.
_SEPARATORS = {"shard": "/", "games": ",", "plies": ","}


class Options(TypedDict, total=False):
    """Options that are passed to the command under the same names. `None` omits an option, and a list repeats it.

    These select games: where, theme, player, variant, position, material, starts, variations, games, limit, sample,
    seed, random_by and shard. These say how to read them: lines, moves_column, column, lang, encoding, rules and
    threads.
    """

    where: str | list[str] | None
    theme: str | list[str] | None
    player: str | list[str] | None
    variant: str | None
    position: str | None
    material: str | None
    starts: str | None
    variations: bool
    games: str | list[int] | None
    limit: int | None
    sample: float | None
    seed: int | None
    random_by: str | None
    shard: str | tuple[int, int] | None
    lines: bool
    moves_column: str | None
    column: str | list[str] | None
    lang: str | None
    encoding: str | None
    rules: str | None
    threads: int | None


def games(
    paths: Paths, fields: Iterable[str] | str | None = None, *, max_plies: int | None = None, **options: Unpack[Options]
) -> Rows:
    """A row for each game, as `chesstool convert` gives."""
    own = {"fields": _joined(fields, _GAME_FIELDS), "max_plies": max_plies}
    # The default columns were not asked for, so a file that lacks one of those tags gets no warning.
    unsaid = tuple(f"no game has a {name} tag" for name in _GAME_FIELDS.split(",") if fields is None)
    return Rows("convert", _arguments(paths, options, own), unsaid)


def positions(
    paths: Paths,
    fields: Iterable[str] | str | None = None,
    *,
    plies: int | str | list[int] | None = None,
    unique: bool = False,
    **options: Unpack[Options],
) -> Rows:
    """A row for each position, as `chesstool positions` gives. `limit` and `sample` count games."""
    own = {"fields": _joined(fields, _POSITION_FIELDS), "plies": plies, "unique": unique}
    return Rows("positions", _arguments(paths, options, own))


def analyse(
    paths: Paths,
    engine: str | os.PathLike[str],
    fields: Iterable[str] | str | None = None,
    *,
    nodes: int | None = None,
    depth: int | None = None,
    movetime: int | None = None,
    multipv: int | None = None,
    ply: int | str | None = None,
    moves: str | None = None,
    engine_options: Mapping[str, object] | None = None,
    engine_arg: str | list[str] | None = None,
    **options: Unpack[Options],
) -> Rows:
    """An engine's answer for one position of each record, as `chesstool analyse` gives. A FEN may stand for a path.

    Iterating gives the command's JSON record of each position. Read as Arrow, the stream is the command's table.
    """
    own = {
        "engine": os.fspath(engine),
        "fields": _joined(fields, "") or None,
        "nodes": nodes,
        "depth": depth,
        "movetime": movetime,
        "multipv": multipv,
        "ply": ply,
        "moves": moves,
        "option": [f"{name}={value}" for name, value in (engine_options or {}).items()],
        "engine_arg": engine_arg,
    }
    return Rows("analyse", _arguments(paths, options, own), has_summary=True)


def validate(
    paths: Paths, *, each: bool = False, strict: bool = False, **options: Unpack[Options]
) -> Generator[dict[str, Any]]:
    """The records of `chesstool validate --format json`.

    There is a record for each finding, and a summary at the end. With `each`, every game has a record too.
    """
    return json_records(["validate", *_arguments(paths, options, {"format": "json", "each": each, "strict": strict})])


def _joined(fields: Iterable[str] | str | None, default: str) -> str:
    if fields is None:
        return default
    return fields if isinstance(fields, str) else ",".join(fields)


def _arguments(paths: Paths, options: Options, own: dict[str, Any]) -> list[str]:
    if unknown := options.keys() - Options.__annotations__.keys():
        raise TypeError(f"there is no option {min(unknown)}")
    arguments = []
    for name, given in {**options, **own}.items():
        flag = "--" + name.replace("_", "-")
        if isinstance(given, bool):
            arguments += [flag] * given
        elif isinstance(given, Iterable) and not isinstance(given, str):
            items = [str(item) for item in given]
            # To leave the option out would select every game.
            if not items and name in ("player", "theme", "games", "plies"):
                raise Error(f"{name} is an empty list, which selects nothing")
            values = [_SEPARATORS[name].join(items)] if name in _SEPARATORS else items
            arguments += [f"{flag}={value}" for value in values]
        elif given is not None:
            arguments.append(f"{flag}={given}")
    if isinstance(paths, io.IOBase):
        raise TypeError("give the file's path, and not an open file")
    files = [paths] if isinstance(paths, str | os.PathLike) else list(paths)
    if not files:
        raise Error("no file is named")
    return [*arguments, "--", *(os.fspath(file) for file in files)]

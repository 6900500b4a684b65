"""The installed package, with the command that came with it."""

import subprocess
from collections.abc import Callable, Sized
from pathlib import Path
from typing import Self

import chesstool
import duckdb
import polars
import pyarrow
import pytest

GAMES = Path(__file__).parents[2] / "testdata/games.pgn"


@pytest.fixture
def many_games(tmp_path: Path) -> Path:
    path = tmp_path / "-many.pgn"
    path.write_bytes(GAMES.read_bytes() * 2000)
    return path


@pytest.fixture
def processes(monkeypatch: pytest.MonkeyPatch) -> list[subprocess.Popen[bytes]]:
    started = []

    class Recorded(subprocess.Popen[bytes]):
        def __enter__(self) -> Self:
            started.append(self)
            return self

    monkeypatch.setattr(subprocess, "Popen", Recorded)
    return started


def test_rows_are_the_same_as_dictionaries_and_as_arrow() -> None:
    rows = chesstool.games(GAMES, fields=["White", "year", "san"], where="year < 1860", max_plies=2)
    expected = [{"White": "Anderssen, Adolf", "year": year, "san": ["e4", "e5"]} for year in (1851, 1852)]
    assert list(rows) == pyarrow.table(rows).to_pylist() == polars.DataFrame(rows).to_dicts() == expected
    assert duckdb.sql("select sum(year) from rows").fetchall() == [(3703,)]
    assert [next(rows), *rows] == expected


@pytest.mark.parametrize(("read", "command"), [(chesstool.games, "convert"), (chesstool.positions, "positions")])
def test_the_default_columns_are_the_commands(read: Callable[[Path], chesstool.Rows], command: str) -> None:
    table = subprocess.run([chesstool.command_path(), command, "--to=csv", GAMES], capture_output=True, check=True)
    assert list(next(read(GAMES))) == table.stdout.decode().splitlines()[0].split(",")


def test_options_select() -> None:
    def count(**options: object) -> int:
        return pyarrow.table(chesstool.positions([GAMES], "ply", plies=0, **options)).num_rows

    assert count(player=["Anderssen, Adolf", "Lasker, Edward"], limit=None, variations=False) == 3
    assert count(shard=(1, 2)) + count(shard="2/2") == 7
    assert count(sample=0.5, seed=1) + count(where="random >= 0.5", seed=1) == 7
    assert count(limit=0) == 0
    with pytest.raises(TypeError, match="wher"):
        count(wher="check")


@pytest.mark.parametrize("read", [list, pyarrow.table])
def test_a_job_that_cannot_be_done_raises(read: Callable[[chesstool.Rows], Sized]) -> None:
    with pytest.raises(chesstool.Error, match=r"cannot read none\.pgn"):
        read(chesstool.games("none.pgn"))
    with pytest.raises(chesstool.Error, match="did you mean checkmate"):
        read(chesstool.games(GAMES, where="ending = checkmat"))


@pytest.mark.parametrize("read", [list, pyarrow.table])
def test_skipped_games_give_a_warning(read: Callable[[chesstool.Rows], Sized], tmp_path: Path) -> None:
    (tmp_path / "a.pgn").write_text("1. e5 *\n\n" * 5000 + "1. e4 *")
    with pytest.warns(chesstool.InputWarning, match="(?s)game 1 is skipped.*and 4,995 more"):
        assert len(read(chesstool.games(tmp_path / "a.pgn"))) == 1


def test_validate_gives_findings_and_a_summary() -> None:
    records = list(chesstool.validate(GAMES.with_name("faults.pgn")))
    assert (records[0]["code"], records[-1]["invalid"]) == ("illegal-move", 3)


def test_a_stream_that_is_left_ends_its_process(many_games: Path, processes: list[subprocess.Popen[bytes]]) -> None:
    with chesstool.positions(many_games) as rows:
        next(rows)
        assert processes[0].poll() is None
    for _ in chesstool.positions(many_games):
        break
    reader = pyarrow.RecordBatchReader.from_stream(chesstool.positions(many_games))
    reader.read_next_batch()
    reader.close()
    assert [process.poll() is not None for process in processes] == [True] * 3


def test_one_query_runs_the_command_once(processes: list[subprocess.Popen[bytes]]) -> None:
    rows = chesstool.games(GAMES, fields=["year"])  # noqa: F841 (DuckDB finds it by its name)
    assert duckdb.sql("select count(year) from rows").fetchall() == [(6,)]
    assert len(processes) == 1


def test_reading_on_after_close_raises(many_games: Path) -> None:
    with chesstool.positions(many_games) as rows:
        dictionaries = iter(rows)
        next(dictionaries)
        batches = rows.batches()
    with pytest.raises(chesstool.Error, match="closed"):
        next(dictionaries)
    with pytest.raises(chesstool.Error, match="closed"):
        batches.read_all()


@pytest.mark.parametrize("read", [list, pyarrow.table])
@pytest.mark.parametrize("content", ["", "<html>"])
def test_input_without_a_game_raises(read: Callable[[chesstool.Rows], Sized], content: str, tmp_path: Path) -> None:
    (tmp_path / "a.pgn").write_text(content)
    with pytest.raises(chesstool.Error, match="holds no"):
        read(chesstool.games(tmp_path / "a.pgn"))


def test_analyse_streams_records_and_a_table() -> None:
    answers = chesstool.analyse(
        GAMES.with_name("suite.epd"), "stockfish", ["id"], nodes=5000, engine_options={"Hash": 1}
    )
    assert [record["solved"] for record in answers] == [True, True, True, True, None]
    assert polars.DataFrame(answers).select("id", "engine_mate", "engine_move").row(0) == ("back rank", 1, "d1d8")


def test_a_split_by_a_field_keeps_its_games_together() -> None:
    rows = list(chesstool.games(GAMES, ["result", "random"], random_by="result"))
    assert len({row["random"] for row in rows}) == len({row["result"] for row in rows}) < len(rows)


def test_an_option_takes_any_collection_and_refuses_an_empty_one() -> None:
    assert [row["game"] for row in chesstool.games(GAMES, ["game"], games=[1, 3])] == [1, 3]
    names = polars.Series(["Anderssen, Adolf"])
    assert len(list(chesstool.games(GAMES, ["game"], player=names))) == 2  # type: ignore[arg-type]
    with pytest.raises(chesstool.Error, match="empty list"):
        chesstool.games(GAMES, player=[])


def test_a_variant_can_be_selected() -> None:
    rows = chesstool.positions(GAMES.with_name("variants.pgn"), ["uci"], variant="atomic", plies=[0, 1])
    assert [row["uci"] for row in rows] == ["g1f3", "a7a6"]

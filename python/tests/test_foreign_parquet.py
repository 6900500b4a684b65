"""Parquet as pyarrow, Polars and DuckDB write it."""

import datetime
import decimal
import json
import uuid
from collections.abc import Callable
from pathlib import Path

import chesstool
import duckdb
import polars
import pyarrow
import pyarrow.parquet
import pytest

Writer = Callable[[pyarrow.Table, Path], None]


def by_pyarrow(table: pyarrow.Table, path: Path) -> None:
    pyarrow.parquet.write_table(table, path)


def by_polars(table: pyarrow.Table, path: Path) -> None:
    polars.DataFrame(table).write_parquet(path)


def by_duckdb(table: pyarrow.Table, path: Path) -> None:
    duckdb.from_arrow(table).write_parquet(str(path))


each_writer = pytest.mark.parametrize("write", [by_pyarrow, by_polars, by_duckdb])
GAME = {"White": ["a"], "Black": ["b"], "result": ["1-0"], "moves": ["e4 e5"]}


@each_writer
def test_a_null_in_a_map_costs_only_its_entry(write: Writer, tmp_path: Path) -> None:
    pairs = [("White", "a"), ("Site", None), ("Black", "b"), ("Result", "1-0")]
    tags = pyarrow.array([pairs], pyarrow.map_(pyarrow.string(), pyarrow.string()))
    write(pyarrow.table({"tags": tags, "moves": ["e4"]}), tmp_path / "a.parquet")
    assert list(chesstool.games(tmp_path / "a.parquet", "White,Black")) == [{"White": "a", "Black": "b"}]


@each_writer
def test_each_type_keeps_its_value(write: Writer, tmp_path: Path) -> None:
    columns = {
        "date": [datetime.datetime(2024, 3, 20, 14, 5, 6, 250_000)],
        "white_elo": [1500.0],
        "black_elo": [float("nan")],
        "fee": [decimal.Decimal("12.50")],
        "big": pyarrow.array([2**64 - 1], pyarrow.uint64()),
        "rated": [True],
        "kind": pyarrow.array(["open"]).dictionary_encode(),
        "themes": [["pin", "fork"]],
    }
    write(pyarrow.table(GAME | columns), tmp_path / "a.parquet")
    (row,) = chesstool.games(tmp_path / "a.parquet", "tags")
    assert row["tags"] == {
        "White": "a",
        "Black": "b",
        "Result": "1-0",
        "Date": "2024.03.20",
        "Time": "14:05:06.250",
        "WhiteElo": "1500",
        "fee": "12.5",
        "big": str(2**64 - 1),
        "rated": "true",
        "kind": "open",
        "themes": "pin fork",
    }


@each_writer
def test_lichess_reads_the_same_as_from_json(write: Writer, tmp_path: Path) -> None:
    reply = {
        "id": "x1",
        "variant": "standard",
        "status": "resign",
        "winner": "white",
        "createdAt": 1_710_936_000_000,
        "players": {"white": {"user": {"name": "a"}, "rating": 1500}, "black": {"aiLevel": 2}},
        "moves": "e4 e5 Nf3",
        "clocks": [18003, None, 16000],
        "analysis": [{"eval": 20, "mate": None}, {"eval": None, "mate": -3}, {"eval": 18, "mate": None}],
    }
    write(pyarrow.Table.from_pylist([reply]), tmp_path / "a.parquet")
    (tmp_path / "a.ndjson").write_text(json.dumps(reply))
    from_parquet, from_json = (
        list(chesstool.games(tmp_path / name, "tags,clocks,evals,mates")) for name in ("a.parquet", "a.ndjson")
    )
    assert from_parquet == from_json
    assert from_json[0]["clocks"] == [180.03, None, 160]
    assert from_json[0]["mates"] == [None, -3, None]


def test_a_uuid_is_kept(tmp_path: Path) -> None:
    key = uuid.UUID(int=0x0123456789ABCDEF0123456789ABCDEF)
    games = duckdb.from_arrow(pyarrow.table(GAME))
    games.project(f"*, '{key}'::uuid as id").write_parquet(str(tmp_path / "a.parquet"))
    assert list(chesstool.games(tmp_path / "a.parquet", "id")) == [{"id": str(key)}]


def test_a_partitioned_data_set_keeps_the_columns_in_its_folders(tmp_path: Path) -> None:
    pyarrow.parquet.write_to_dataset(pyarrow.table(GAME | {"result": ["1/2-1/2"]}), tmp_path, ["result"])
    assert list(chesstool.games(tmp_path, "result")) == [{"result": "1/2-1/2"}]


@each_writer
def test_a_duration_is_read_in_seconds(write: Writer, tmp_path: Path) -> None:
    control = pyarrow.array([datetime.timedelta(minutes=5)], pyarrow.duration("ms"))
    write(pyarrow.table({**GAME, "time_control": control}), tmp_path / "a.parquet")
    assert list(chesstool.games(tmp_path / "a.parquet", ["TimeControl"])) == [{"TimeControl": "300"}]


def test_a_time_zone_that_is_not_applied_is_named(tmp_path: Path) -> None:
    date = pyarrow.array([0], pyarrow.timestamp("s", "America/New_York"))
    by_pyarrow(pyarrow.table({**GAME, "date": date}), tmp_path / "a.parquet")
    with pytest.warns(chesstool.InputWarning, match="time zone"):
        assert list(chesstool.games(tmp_path / "a.parquet", ["Date"])) == [{"Date": "1970.01.01"}]

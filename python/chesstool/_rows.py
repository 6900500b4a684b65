"""Rows that can be read as dictionaries or as Arrow."""

from __future__ import annotations

import itertools
import weakref
from collections.abc import Generator
from typing import TYPE_CHECKING, Any, Self, TypeVar

from ._process import json_records, output_of

if TYPE_CHECKING:
    import pyarrow

_T = TypeVar("_T")


class Rows:
    """A stream of rows. Each pass over it runs the command anew, and holds only a few rows at a time.

    Iterating gives a dictionary for each row. pyarrow, Polars and DuckDB take it as it is, which is faster.
    """

    def __init__(self, command: str, arguments: list[str], unsaid: tuple[str, ...] = ()) -> None:
        self._command, self._arguments, self._unsaid = command, arguments, unsaid
        self._passes: weakref.WeakSet[Generator[Any]] = weakref.WeakSet()
        self._current: Generator[dict[str, Any]] | None = None

    def __iter__(self) -> Generator[dict[str, Any]]:
        """Goes on from the last `next`, if there was one."""
        current, self._current = self._current, None
        return current or self._tracked(json_records([self._command, "--to=jsonl", *self._arguments], self._unsaid))

    def __next__(self) -> dict[str, Any]:
        self._current = iter(self)
        return next(self._current)

    def batches(self) -> pyarrow.RecordBatchReader:
        """The rows as Arrow's record batches, with the types that they have in Parquet."""
        import pyarrow

        items = self._tracked(self._schema_and_batches())
        schema = next(items)
        # A missing file is then an `Error` of ours, and not of whoever reads the stream.
        first = list(itertools.islice(items, 1))
        return pyarrow.RecordBatchReader.from_batches(schema, itertools.chain(first, items))

    def __arrow_c_stream__(self, requested_schema: object = None) -> object:
        return self.batches().__arrow_c_stream__(requested_schema)

    def close(self) -> None:
        """Stops every pass that is not over. One that nothing refers to any more stops by itself."""
        for unfinished in list(self._passes):
            unfinished.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _tracked(self, one_pass: Generator[_T]) -> Generator[_T]:
        self._passes.add(one_pass)
        return one_pass

    def _schema_and_batches(self) -> Generator[Any]:
        import pyarrow

        with output_of([self._command, "--to=arrow", *self._arguments], self._unsaid) as output:
            reader = pyarrow.ipc.open_stream(output)
            yield reader.schema
            yield from reader

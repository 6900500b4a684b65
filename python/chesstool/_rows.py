"""Rows that can be read as dictionaries or as Arrow."""

from __future__ import annotations

import weakref
from collections.abc import Generator, Iterator
from contextlib import closing
from typing import TYPE_CHECKING, Any, Generic, Self, TypeVar

from ._process import Error, json_records, output_of

if TYPE_CHECKING:
    import pyarrow

_T = TypeVar("_T")


class _Pass(Generic[_T]):
    """One run of the command. Reading on after it was closed early raises an error, rather than ending quietly."""

    def __init__(self, items: Generator[_T]) -> None:
        self._items = items
        self._is_over = False
        self._was_stopped = False

    def __iter__(self) -> Self:
        return self

    def __next__(self) -> _T:
        if self._was_stopped:
            raise Error("the stream was closed before its end")
        try:
            return next(self._items)
        except StopIteration:
            self._is_over = True
            raise

    def close(self) -> None:
        self._was_stopped = not self._is_over
        self._items.close()


class Rows:
    """A stream of rows. Each pass over it runs the command anew, and holds only a few rows at a time.

    Iterating gives a dictionary for each row. pyarrow, Polars and DuckDB can read it as Arrow, which is faster.
    """

    def __init__(
        self, command: str, arguments: list[str], unsaid: tuple[str, ...] = (), *, has_summary: bool = False
    ) -> None:
        self._command = command
        self._arguments = arguments
        self._unsaid = unsaid
        self._has_summary = has_summary
        self._passes: weakref.WeakSet[_Pass[Any]] = weakref.WeakSet()
        self._current: _Pass[dict[str, Any]] | None = None
        self._schema: pyarrow.Schema | None = None
        # The pass that was started to learn the schema, with its first batch, until somebody reads it.
        self._unread: tuple[pyarrow.RecordBatch | None, _Pass[Any]] | None = None
        self._closings = 0

    def __iter__(self) -> Iterator[dict[str, Any]]:
        """Continues the pass that `next` started, if there is one, and otherwise starts a new pass."""
        return self._take_current()

    def __next__(self) -> dict[str, Any]:
        self._current = self._take_current()
        return next(self._current)

    def batches(self) -> pyarrow.RecordBatchReader:
        """The rows as Arrow's record batches, with the types that they have in Parquet."""
        import pyarrow

        # DuckDB asks for several streams in one query, and reads only one. So a stream runs the command only
        # when it is read, and the first takes over the pass that gave the schema.
        if self._schema is None:
            self._unread = self._start_arrow()
        return pyarrow.RecordBatchReader.from_batches(self._schema, self._read_arrow(self._closings))

    def __arrow_c_stream__(self, requested_schema: object = None) -> object:
        return self.batches().__arrow_c_stream__(requested_schema)

    def close(self) -> None:
        """Stops every unfinished pass. A pass that nothing refers to any more stops by itself."""
        self._closings += 1
        self._unread = None
        for unfinished in list(self._passes):
            unfinished.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _take_current(self) -> _Pass[dict[str, Any]]:
        current = self._current
        self._current = None
        return current or self._tracked(self._records())

    def _records(self) -> Generator[dict[str, Any]]:
        records = json_records([self._command, "--to=jsonl", *self._arguments], self._unsaid)
        with closing(records):
            if self._has_summary:
                yield from (record for record in records if record["type"] != "summary")
            else:
                yield from records

    def _tracked(self, items: Generator[_T]) -> _Pass[_T]:
        one_pass = _Pass(items)
        self._passes.add(one_pass)
        return one_pass

    def _start_arrow(self) -> tuple[pyarrow.RecordBatch | None, _Pass[Any]]:
        items = self._tracked(_schema_and_batches([self._command, "--to=arrow", *self._arguments], self._unsaid))
        schema = next(items)
        # Reading the first batch here makes a missing file raise our `Error`, rather than an error from the library
        # that reads the stream.
        first = next(items, None)
        self._schema = schema
        return first, items

    def _read_arrow(self, closings_before: int) -> Generator[pyarrow.RecordBatch]:
        if self._closings > closings_before:
            raise Error("the stream was closed before its end")
        first, rest = self._unread or self._start_arrow()
        self._unread = None
        if first is not None:
            yield first
        yield from rest


def _schema_and_batches(arguments: list[str], unsaid: tuple[str, ...]) -> Generator[Any]:
    import pyarrow

    with output_of(arguments, unsaid) as output:
        reader = pyarrow.ipc.open_stream(output)
        yield reader.schema
        yield from reader

"""Between the kernels' rows and Parquet files that need nothing of ours to read."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

from codex_sim.batch.plan import Plan
from codex_sim.engine.columns import GAME_NUMBER, Column
from codex_sim.engine.kernels import ACTIONS
from codex_sim.engine.records import Array
from codex_sim.errors import InputError

ACTION_COLUMNS = [GAME_NUMBER, Column("action")]

_ROWS_IN_CACHE = 4096


def empty(count: int, dtype: np.dtype[Any]) -> Array:
    """From Arrow's pool. In a Dask worker, NumPy's own would be fresh pages for every shard."""
    return np.frombuffer(pa.allocate_buffer(count * dtype.itemsize), dtype)


def encode(plan: Plan, table: str, pieces: Sequence[Array]) -> bytes:
    arrow = pa.concat_tables(_table(plan, table, rows) for rows in pieces)
    # Dictionaries, because some readers get Parquet's other compact encodings of integers wrong.
    # They pack all but the games' numbers so well that compressing would only cost time.
    sink = pa.BufferOutputStream()
    pq.write_table(
        arrow,
        sink,
        compression={name: "zstd" if name == "game" else "none" for name in arrow.column_names},
        use_dictionary=arrow.column_names[1:],
        write_statistics=["game"],
        data_page_version="1.0",
    )
    data: bytes = sink.getvalue().to_pybytes()
    return data


def decode(data: bytes, columns: Sequence[str] | None = None) -> pa.Table:
    return pq.ParquetFile(pa.BufferReader(data)).read(columns, use_threads=False)


def _table(plan: Plan, table: str, rows: Array) -> pa.Table:
    names, columns, strided = zip(*_columns(plan, table, rows), strict=True)
    fields, arrays = [], []
    for name, column, values in zip(names, columns, _packed(strided), strict=True):
        arrays.append(_array(column, values, rows))
        fields.append(pa.field(name, arrays[-1].type, bool(column.optional or column.missing_with)))
    return pa.Table.from_arrays(arrays, schema=pa.schema(fields))


def _packed(columns: Sequence[Array]) -> list[Array]:
    """Contiguous copies, made a few rows at a time, so that each row is fetched only once."""
    copies = [empty(len(values), values.dtype) for values in columns]
    for first in range(0, len(columns[0]), _ROWS_IN_CACHE):
        block = slice(first, first + _ROWS_IN_CACHE)
        for copy, values in zip(copies, columns, strict=True):
            copy[block] = values[block]
    return copies


def _columns(plan: Plan, table: str, rows: Array) -> Iterator[tuple[str, Column, Array]]:
    setup = plan.game.setup(plan.players)
    for column in ACTION_COLUMNS if table == ACTIONS else plan.game.kernels.columns[table]:
        for index, name in enumerate(column.shown_as(setup)):
            if slot := column.kept_in:
                yield (
                    name,
                    replace(column, words=column.words_in(setup)),
                    rows[slot.field][:, slot.place],
                )
            else:
                yield (
                    name,
                    column,
                    rows[column.name][:, index] if column.repeats else rows[column.name],
                )
        if table == "players" and column.name == "seat":
            labels = plan.labels
            codes = np.array([labels.index(bot.label) for bot in plan.bots], np.int32)
            yield "bot", Column("bot", labels), np.tile(codes, len(rows) // plan.players)


def _array(column: Column, values: Array, rows: Array) -> pa.Array:
    """Built from buffers, since `pa.array` would import pandas, which doubles start-up time."""
    validity = None
    if column.optional or column.missing_with:
        if column.kept_in and values.dtype.kind == "f":
            present = ~np.isnan(values)
            values = np.where(present, values, 0).astype(column.dtype)
        else:
            present = (rows[column.missing_with] if column.missing_with else values) >= 0
        validity = None if present.all() else pa.py_buffer(np.packbits(present, bitorder="little"))
    kind = pa.from_numpy_dtype(values.dtype)
    array = pa.Array.from_buffers(kind, len(values), [validity, pa.py_buffer(values)])
    if not column.words:
        return array
    lowest = 0 if validity else values.min(initial=0)
    if lowest < 0 or values.max(initial=0) >= len(column.words):
        raise InputError(
            f"The game wrote a number into the column {column.name} that is not the index of one "
            f"of its {len(column.words)} words."
        )
    encoded = [word.encode() for word in column.words]
    offsets = np.cumsum([0, *map(len, encoded)], dtype=np.int32)
    words = pa.StringArray.from_buffers(
        len(encoded), *map(pa.py_buffer, (offsets, b"".join(encoded)))
    )
    return pa.DictionaryArray.from_arrays(array, words, safe=False)

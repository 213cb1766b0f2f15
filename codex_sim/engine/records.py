"""Structured records, which hold all that kernels read and write."""

import mmap
from collections.abc import Iterator, Mapping
from typing import Any, TypeAlias

import numpy as np

from codex_sim.engine.fractions import watched
from codex_sim.jit import is_guarded, kernel
from codex_sim.jit.lanes import copy_into

Record: TypeAlias = Any  # one element of a structured array
Array: TypeAlias = Any  # a NumPy array, or an array field of a record

MOST_PLAYERS, MOST_SEATS = 4, 8  # of a game of kernels, and of a rulebook
NOBODY = -1  # `state.player` once the game is over
NOTHING = -1  # an empty slot, or a missing value in an output column

Int = np.int32

_CACHE_LINE = 64
_MOSTLY_UNUSED = 1_500_000  # bytes, as in a rulebook's state


def record(**fields: Any) -> np.dtype[Any]:
    """A record type. Each field is a type, or `(type, length)` for an array."""
    for name in fields:
        if hasattr(np.record, name):
            raise TypeError(f"A field cannot be called {name!r}: NumPy uses that name.")
    return laid_out(fields)


def laid_out(fields: Mapping[str, Any]) -> np.dtype[Any]:
    """A record type in which no field straddles more cache lines than it must."""
    formats = [np.dtype(kind) for kind in fields.values()]
    alignments = [min(_CACHE_LINE, 1 << kind.itemsize.bit_length() - 1) for kind in formats]
    offsets, end = [], 0
    for kind, alignment in zip(formats, alignments, strict=True):
        offsets.append(end + -end % alignment)
        end = offsets[-1] + kind.itemsize
    itemsize = end + -end % max(alignments)
    layout = {"names": list(fields), "formats": formats, "offsets": offsets, "itemsize": itemsize}
    return np.dtype((np.record, np.dtype(layout, align=True)))  # type: ignore[call-overload]


def state_record(**fields: Any) -> np.dtype[Any]:
    """A game's state: its own fields, after those that the engine reads."""
    return record(
        player=Int,  # who decides now
        rounds=Int,  # finished so far; at the end, the game's length
        end_reason=Int,  # at the end, an index into the game's `end_reasons`
        scores=(Int, MOST_PLAYERS),
        tie_breaks=(Int, MOST_PLAYERS),  # at the end, the higher wins between equal scores
        engine_dice=record(key=np.int64, rolled=(Int, MOST_PLAYERS)),  # see `roll`
        **fields,
    )


def numbers_in(kind: np.dtype[Any], path: str, offset: int) -> Iterator[tuple[str, Any, int]]:
    """The field, the type and the first byte of each number, apart from the engine's dice."""
    if kind.subdtype:
        item = kind.subdtype[0]
        for start in range(offset, offset + kind.itemsize, item.itemsize):
            yield from numbers_in(item, path, start)
    elif kind.fields:
        for name, (inner, start, *_) in kind.fields.items():
            if name != "engine_dice":
                yield from numbers_in(inner, f"{path}.{name}", offset + start)
    elif kind.kind in "iubf":
        yield path, kind, offset


@kernel
def wide(number: Any) -> Any:
    """A small field's value in 64 bits. With the JIT off, NumPy would keep it small and wrap."""
    return np.int64(number)


@kernel
def remove(items: Array, count: int, item: int) -> int:
    """Take an item out of the first `count`, keeping their order. Returns how many are left."""
    found = False
    for index in range(count - 1):
        found |= items[index] == item
        items[index] = items[index + found]
    if is_guarded() and not found and (count < 1 or items[count - 1] != item):
        raise ValueError("remove was given an item that is not among the first `count`")
    return count - 1


@kernel
def copy_state(setup: Record, source: Record, target: Record) -> None:
    """The `copy` of a game whose state is a few kilobytes at most."""
    copy_into(source, target)


@kernel
def copy_header(source: Record, target: Record) -> None:
    """Copy the fields that every state has."""
    target.player, target.rounds = source.player, source.rounds
    target.end_reason = source.end_reason
    copy_into(source.scores, target.scores)
    copy_into(source.tie_breaks, target.tie_breaks)


def blank(dtype: np.dtype[Any]) -> Record:
    """One record of zeros. Kernels cannot make their own: it would dangle."""
    return watched(blanks(dtype, 1))[0]


def blanks(dtype: np.dtype[Any], count: int) -> Array:
    """An array of such records, which starts on a cache line."""
    size = dtype.itemsize * count + _CACHE_LINE
    if dtype.itemsize > _MOSTLY_UNUSED and count == 1:  # its pages then cost nothing until used
        return np.frombuffer(mmap.mmap(-1, size, access=mmap.ACCESS_COPY), dtype, count)
    space = np.zeros(size, np.uint8)
    return np.frombuffer(space, dtype, count, -space.ctypes.data % _CACHE_LINE)


def from_bytes(dtype: np.dtype[Any], data: bytes) -> Record:
    """A record that holds what `tobytes` gave."""
    records = blanks(dtype, 1)
    records.view(np.uint8)[:] = np.frombuffer(data, np.uint8)
    return records[0]

"""A state cut into pieces of at most 32 bits, each of which can be one number of an observation."""

from collections.abc import Callable
from typing import Any

import numpy as np

from codex_sim.engine.records import Array, Int, numbers_in, record

WORD_BITS = 32
_SPREAD_OF_BITS = 4096  # a number that varies by more may be a set, with a bit for each member

PIECE = record(
    word=Int,  # which of the state's 32-bit words holds it
    shift=Int,
    bits=Int,
    is_signed=Int,
    field=Int,  # the same for all elements of one array
)


def cut(state: np.dtype[Any], samples: Array, is_amount: Callable[[int, int], bool]) -> Array:
    """Every bit of every number lies in one piece. `samples` has a row of words for each state.

    A number that varies widely is cut into single bits, unless `is_amount(row, value)`.
    """
    pieces, fields = [], dict[str, int]()
    data = samples.view(np.uint8)
    varies = (data != data[0]).any(axis=0)
    for path, kind, offset in numbers_in(state, "", 0):
        field, width = fields.setdefault(path, len(fields)), WORD_BITS
        if varies[offset : offset + kind.itemsize].any() and kind.kind in "iu":
            values = data[:, offset : offset + kind.itemsize].copy().view(kind)[:, 0]
            row = int(np.abs(values.astype(float)).argmax())
            is_wide = np.ptp(values.astype(float)) >= _SPREAD_OF_BITS
            if is_wide and not is_amount(row, int(values[row])):
                width = 1
        start, stop = 8 * offset, 8 * (offset + kind.itemsize)
        while start < stop:
            word, shift = divmod(start, WORD_BITS)
            bits = min(width, stop - start, WORD_BITS - shift)
            is_signed = bits == WORD_BITS or (kind.kind == "i" and bits > 1)
            pieces.append((word, shift, bits, is_signed, field))
            start += bits
    return np.array(pieces, PIECE)


def limits(pieces: Array) -> tuple[Array, Array]:
    """The lowest and the highest value of each."""
    span = np.int64(1) << pieces["bits"].astype(np.int64)
    lowest = np.where(pieces["is_signed"], -span // 2, 0)
    return lowest, lowest + span - 1


def read(pieces: Array, words: Array) -> Array:
    """Their values in one state's words, or in each row of them."""
    lowest, highest = limits(pieces)
    raw = words[..., pieces["word"]].astype(np.int64) >> pieces["shift"] & highest - lowest
    return np.where(raw > highest, raw + 2 * lowest, raw)


def written(pieces: Array, words: Array, values: Array) -> Array:
    """A copy of one state's words, in which the pieces have these values."""
    lowest, highest = limits(pieces)
    flipped = ((read(pieces, words) ^ values) & highest - lowest) << pieces["shift"]
    changed = words.copy()
    np.bitwise_xor.at(changed, pieces["word"], flipped.astype(np.uint32))
    return changed

"""Lanes: a few 32-bit integers that one instruction works on together (SIMD).

A loop over a board's positions ends at a different count each turn, and the processor's wrong
guess about that costs more than the work. Lanes do sixteen positions at once, without a branch.

They take `+ - * & | ^ << >>` and comparisons, with each other or with a number, like a small
NumPy array, which is what they are when the JIT is off. Each function's body is that plain
meaning; the decorator gives its LLVM code, which suits any processor.
"""

import ctypes
from typing import Any, TypeAlias

import numpy as np

from codex_sim.jit import intrinsics as llvm
from codex_sim.jit.intrinsics import compiled_as

Array: TypeAlias = Any
Lanes: TypeAlias = Any

WIDTH = llvm.WIDTH
LOWEST = -(2**31)
HIGHEST = 2**31 - 1


class _Plain(np.ndarray):
    """Lanes with the JIT off. They are values: after `a = b`, `a += 1` must leave `b` alone."""

    def _make_new(self, _other: Any) -> Any:
        return NotImplemented

    __iadd__ = __isub__ = __imul__ = __iand__ = __ior__ = __ixor__ = _make_new
    __ilshift__ = __irshift__ = _make_new


def _plain(values: Any) -> Lanes:
    return np.array(values, np.int32).view(_Plain)


def padded(count: int) -> int:
    """The length of an array of `count` items that is read as whole blocks of lanes."""
    return -(-count // WIDTH) * WIDTH


@compiled_as(llvm.load)
def load(array: Array, start: int) -> Lanes:
    """The WIDTH items from `start` on."""
    return _plain(array[np.arange(start, start + WIDTH)])


@compiled_as(llvm.whole)
def whole(field: Array) -> Lanes:
    """All the items of a record's array field, however many."""
    return _plain(field)


@compiled_as(llvm.in_bits(16))
def narrow(values: Lanes | int) -> Lanes:
    """In 16 bits a lane, at twice the speed. All that is worked out from them must fit as well.

    Narrow lanes stay narrow among themselves and with numbers, and widen beside other lanes.
    """
    return _plain(np.full(np.shape(values) or WIDTH, values).astype(np.int16))


@compiled_as(llvm.in_bits(32))
def widen(values: Lanes) -> Lanes:
    return values


@compiled_as(llvm.store)
def store(array: Array, start: int, lanes: Lanes) -> None:
    array[start : start + len(lanes)] = lanes


@compiled_as(llvm.store_all)
def store_all(array: Array, rows: tuple[Lanes, ...]) -> None:
    """Fill an array with these lanes, one after another."""
    array[:] = np.concatenate(rows)


@compiled_as(llvm.gather)
def gather(table: Array, indices: Lanes) -> Lanes:
    """`table[indices]`, for a table of bytes with three more after the last one used."""
    return _plain(table[indices])


@compiled_as(llvm.pick)
def pick(table: Lanes, indices: Lanes) -> Lanes:
    """`table[indices]`, for a table that is lanes itself."""
    return table[indices]


@compiled_as(llvm.full)
def full(value: int) -> Lanes:
    """WIDTH lanes of one value."""
    return _plain(np.full(WIDTH, value, np.int32))


@compiled_as(llvm.numbers)
def numbers(like: Lanes) -> Lanes:
    """0, 1, 2 and so on, in as many lanes as `like` has."""
    return _plain(np.arange(len(like)))


@compiled_as(llvm.where)
def where(condition: Lanes, then: Lanes | int, otherwise: Lanes | int) -> Lanes:
    return _plain(np.where(condition, then, otherwise))


@compiled_as(llvm.elementwise("smax"))
def maximum(left: Lanes, right: Lanes | int) -> Lanes:
    return np.maximum(left, right)


@compiled_as(llvm.elementwise("smin"))
def minimum(left: Lanes, right: Lanes | int) -> Lanes:
    return np.minimum(left, right)


@compiled_as(llvm.scaled)
def scaled(left: Lanes | int, right: Lanes | int, divisor: Lanes, most: Lanes | int) -> Lanes:
    """`min(left * right // divisor, most)`, for a product from 0 to 2**53."""
    return _plain(np.minimum(np.asarray(left, np.int64) * right // np.asarray(divisor), most))


@compiled_as(llvm.dot_halves)
def dot_halves(left: Lanes, right: Lanes | int) -> Lanes:
    """Each lane holds two signed 16-bit halves. Multiply half by half, and add the products."""
    one, other = np.asarray(left, np.int32), np.asarray(right, np.int32)
    return (one << 16 >> 16) * (other << 16 >> 16) + (one >> 16) * (other >> 16)


@compiled_as(llvm.reduction("add"))
def total(lanes: Lanes) -> int:
    return int(lanes.sum())


@compiled_as(llvm.reduction("smax"))
def largest(lanes: Lanes) -> int:
    return int(lanes.max())


@compiled_as(llvm.reduction("smin"))
def smallest(lanes: Lanes) -> int:
    return int(lanes.min())


@compiled_as(llvm.bits)
def bits(condition: Lanes) -> int:
    """A number whose bit i is set if lane i is not zero."""
    return sum(1 << int(lane) for lane in np.flatnonzero(condition))


@compiled_as(llvm.count_bits)
def count_bits(number: int) -> int:
    return int(number).bit_count()


@compiled_as(llvm.lowest_bit)
def lowest_bit(number: int) -> int:
    """The index of the lowest set bit of a number that is not zero."""
    return int(number & -number).bit_length() - 1


@compiled_as(llvm.nth_bit)
def nth_bit(number: int, skipped: int) -> int:
    """The index of a set bit among the lowest WIDTH, after `skipped` lower ones."""
    return [bit for bit in range(WIDTH) if number >> bit & 1][skipped]


@compiled_as(llvm.scratch)
def scratch(length: int) -> Array:
    """Working space on the stack for `length` 32-bit integers, a constant. Never return it."""
    return np.empty(length, np.int32)


@compiled_as(llvm.copy_into)
def copy_into(source: Any, target: Any) -> None:
    """Copy a record, or an array field, a row or a slice into another of its type and length."""
    if isinstance(target, np.ndarray):
        target[:] = source
    else:
        for name in target.dtype.names:
            target[name] = source[name]


@compiled_as(llvm.clear)
def clear(record: Any) -> None:
    """Set every field of a record to zero."""
    copy_into(np.zeros(1, record.dtype)[0], record)


@compiled_as(llvm.call_kernel_at)
def call_kernel_at(address: int, arguments: tuple[Any, ...]) -> int:
    """Call the function at an `address_of` with records and 64-bit numbers. Errors pass on."""
    return int(ctypes.cast(int(address), ctypes.py_object).value(*arguments))


@compiled_as(llvm.word_at)
def word_at(record: Any, offset: int) -> int:
    """The 32-bit integer that begins at this byte of a record."""
    return np.int64(np.frombuffer(record.tobytes(), "<i4", 1, offset)[0])  # type: ignore[return-value]


@compiled_as(llvm.add_row)
def add_row(target: Array, row: Any, source: Array, other: Any, amount: Any) -> None:
    """For training: both tables hold rows of 64 single floats."""
    target[row] += np.float32(amount) * source[other]

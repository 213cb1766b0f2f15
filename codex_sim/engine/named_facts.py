"""Facts whose rows follow from hashes of names, so that a policy's weights outlast an edit.

Stored weights depend on every constant here.
"""

from codex_sim.engine.network import weigh_row
from codex_sim.engine.records import Record, wide
from codex_sim.jit import kernel, subroutine

ROWS = 1 << 14
SMALL = 12  # up to here a number's size is told as it is
PART = 1 << 40  # a key plus a multiple of this is another key; the first three are taken

_KEPT_ROWS = 1  # the network's own
_LINEAR, _COARSE, _BAND = range(PART, 4 * PART, PART)
_LOW_31 = 2**31 - 1


@kernel
def mixed(key: int, number: int) -> int:
    """A hash of 62 bits. It is quick, and overflows nowhere."""
    low = ((key ^ number) & _LOW_31) * 0x5BD1E995 + (key >> 31 & _LOW_31)
    high = ((low >> 29 ^ number >> 31) & _LOW_31) * 0x6C8E9CF5 + (low & _LOW_31)
    return (high ^ low >> 7 ^ high >> 33) & 2**62 - 1


@kernel
def _weigh(bot: Record, key: int, amount: int) -> None:
    weigh_row(bot, max(key >> 20 & ROWS - 1, _KEPT_ROWS), amount)


@kernel
def tell(bot: Record, key: int, part: int, sign: int = 1) -> None:
    """A sign of -1 takes back what was told before."""
    _weigh(bot, mixed(key, part), wide(sign))


@kernel
def tell_size(bot: Record, key: int, number: int, sign: int = 1) -> None:
    if number:
        _weigh(bot, mixed(key, _LINEAR), sign * max(min(number, SMALL), -SMALL))
    if abs(number) > SMALL:
        _weigh(bot, mixed(key, _COARSE), sign * ((number - (SMALL if number > 0 else -SMALL)) >> 2))


@subroutine
def tell_signed(bot: Record, key: int, number: int, sign: int) -> None:
    tell(bot, key, max(min(number, 1024), -1024), sign)
    tell_size(bot, key, number, sign)
    if abs(number) > SMALL:
        tell(bot, key + _BAND, max(min(number >> 3, 1024), -1024), sign)


@kernel
def tell_number(bot: Record, key: int, number: int) -> None:
    """Exactly, and also by its size, so that what is learnt of one number serves its neighbours."""
    tell_signed(bot, wide(key), wide(number), wide(1))

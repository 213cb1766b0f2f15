"""An action's usual packing: one of four kinds, a subject below 1024, and a cell below 2**19."""

from codex_sim.jit import kernel

_KIND_BITS, _SUBJECT_BITS = 2, 10


@kernel
def action_of(kind: int, subject: int) -> int:
    return kind | subject << _KIND_BITS


@kernel
def action_at(kind: int, subject: int, cell: int) -> int:
    return action_of(kind, subject) | cell << _KIND_BITS + _SUBJECT_BITS


@kernel
def unpack(action: int) -> tuple[int, int, int]:
    """An action's kind, subject and cell."""
    kind = action & (1 << _KIND_BITS) - 1
    subject = action >> _KIND_BITS & (1 << _SUBJECT_BITS) - 1
    return kind, subject, action >> _KIND_BITS + _SUBJECT_BITS

"""The only package that imports Numba and llvmlite."""

from codex_sim.jit.compiling import (
    Compiled,
    array_of,
    function_of,
    in_machine_words,
    kernel,
    subroutine,
    vectorised,
)
from codex_sim.jit.guards import is_guarded
from codex_sim.jit.own_code import compiled

__all__ = [
    "Compiled",
    "array_of",
    "compiled",
    "function_of",
    "in_machine_words",
    "is_guarded",
    "kernel",
    "subroutine",
    "vectorised",
]

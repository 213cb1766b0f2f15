"""The only package that imports Numba and llvmlite."""

from codex_sim.jit.compiling import (
    Compiled,
    array_of,
    compiled,
    function_of,
    in_machine_words,
    kernel,
    tuple_of,
    vectorised,
)

__all__ = [
    "Compiled",
    "array_of",
    "compiled",
    "function_of",
    "in_machine_words",
    "kernel",
    "tuple_of",
    "vectorised",
]

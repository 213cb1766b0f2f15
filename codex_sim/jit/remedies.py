"""Numba's errors in a user's words: the line that it cannot compile, and what to write instead."""

import dis
import re
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

from numba import types

from codex_sim.errors import InputError, nearest
from codex_sim.jit.faults import is_users_file

_LONGEST_CAUSE = 200

# Each pattern is looked for in Numba's last word, and the first that is found gives the remedy.
_REMEDIES = {
    r">>> scratch\(": (
        "the length of scratch must be a constant. Work it out at the top of the file, as in "
        "ROOM = CARDS + 1, and write kit.scratch(ROOM)."
    ),
    r">>> copy_into\(": (
        "copy_into takes two records of one type, or two fields, rows or slices of one type. "
        "Copy anything else, such as a column, with a for loop."
    ),
    r"Cannot cast (?!\w*array|this array).* to nestedarray": (
        "this field is an array. Write field[:] = value to fill it, or field[index] = value."
    ),
    r"Cannot cast .*array.* to nestedarray|NRT required.* lowering \"[^\"]*\] = ": (
        "a kernel cannot assign one array to another. Write kit.copy_into(source, target), "
        "or a for loop."
    ),
    r"global name '(any|all|sorted|list|set|dict|reversed)'|yield in a closure": (
        "a kernel has no generators, lists, any, all or sorted. Write a for loop."
    ),
    r"global name '(\w+)': Cannot determine Numba type of <class 'function'>": (
        "{0} is a plain Python function. Write @kit.kernel above its def."
    ),
    r"reflected \w+.* variable '(\w+)'|name '(\w+)': Cannot .* <class '(?:dict|list|set|range)'>": (
        "a kernel cannot read {0}. Make it a tuple of whole numbers or a NumPy array, "
        "or a field of the setup."
    ),
    r">>> \w*[gs]etitem\((?:\w*array|UniTuple)\([^>]*?\), (?:\w*Tuple\([^>)]*)?float": (
        "an index must be a whole number. Divide with //, not with /."
    ),
    r">>> \w*[gs]etitem\((?:u?int|float|bool)": (
        "this is one number, and takes no index. Declare an array as (kit.Int, length)."
    ),
    r">>> getitem\(Tuple\(": (
        "a tuple with a computed index must hold values of one type and length. "
        "Use whole numbers throughout, or a NumPy array."
    ),
    r"Cannot cast (?:Literal\[str\]|unicode_type)|resolve_getattr|>>> str\(": (
        "a kernel cannot store or build text. Store an index into a list of words, "
        "and give an error a fixed message."
    ),
    r"Field '(\w+)' was not found": "there is no field {0!r}. Check its spelling, or declare it.",
    r"Unknown attribute '(\w+)' of type \w*array": (
        "an array has no {0}. Write a for loop, and keep its length in a field of its own."
    ),
    r">>> (\w+?)(?:_[0-9a-f]{12})?\(.*(?:positional|keyword|required) argument": (
        "{0} takes other arguments. Give those that its def names."
    ),
    r"Cannot unify|Can't unify return type": (
        "a variable or a result has two types here. Give it the same kind of value on every path."
    ),
    r"opcode \(IMPORT_NAME\)": "a kernel cannot import. Move the import to the top of the file.",
    r"NRT required|Only accept returning of array": (
        "a kernel cannot make a list or an array, as NumPy's functions and sums of arrays do, "
        "nor put an array where one number goes. Write a for loop, or the built-in max, min or "
        "sum, and take working space from kit.scratch(LENGTH)."
    ),
}


class CompileError(InputError):
    """Numba cannot compile a kernel."""


class UnknownName(Exception):
    """A name that does not exist, which Numba reports without its place."""

    def __init__(self, function: Any, name: str, arguments: Iterable[Any]) -> None:
        code = function.__code__
        uses = (step.positions for step in dis.get_instructions(code) if step.argval == name)
        line = next((place.lineno for place in uses if place), code.co_firstlineno)
        fields = (field for kind in arguments for field in _field_names(kind))
        guess = nearest(name, [field for field in fields if not field.startswith("engine_")])
        advice = f"Did you mean {guess!r}?" if guess else "Check its spelling, or declare it."
        self.place = f"{Path(code.co_filename).name}, line {line}"
        super().__init__(f"no field, variable or function is called {name!r}. {advice}")


def _field_names(kind: Any) -> Iterator[str]:
    kind = kind.dtype if isinstance(kind, types.Array) else kind
    for name, inner in kind.members if isinstance(kind, types.Record) else ():
        yield name
        yield from _field_names(inner)


def explained(what: str, error: Exception) -> str:
    """Out of Numba's hundreds of lines: the innermost place in a user's file, and the remedy."""
    if isinstance(error, UnknownName):
        return f"Numba cannot compile {what} ({error.place}): {error}"
    text = re.sub(r"\x1b\[\d+m", "", str(error))
    stages = re.split(r"Failed in \w+ mode pipeline.*", text)
    last_word = _in_one_line(stages[-1]) or type(error).__name__
    return f"Numba cannot compile {what}{_place_in(stages)}: {_remedy(last_word)}"


def _in_one_line(text: str) -> str:
    return " ".join(re.sub(r"Record\(.*;True\)", "record", text).split())


def _place_in(stages: list[str]) -> str:
    places = r'File "(.*?)", line (\d+)|(?:" at|call at|Raised from) (.*?) \((\d+)\)'
    for stage in reversed(stages):
        for found in re.finditer(places, stage):
            file, line = filter(None, found.groups())
            if is_users_file(file):
                return f" ({Path(file).name}, line {line})"
    return ""


def _remedy(last_word: str) -> str:
    for pattern, remedy in _REMEDIES.items():
        if found := re.search(pattern, last_word):
            return remedy.format(*filter(None, found.groups()))
    cause = re.split(r" There are \d+ candidate| During: | File \"", last_word)[0][:_LONGEST_CAUSE]
    return (
        f"{cause.rstrip('.')}. Write the line with whole numbers, fields, for loops and other "
        "kernels only."
    )

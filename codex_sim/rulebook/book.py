"""A rulebook as plain data: its text, and the values that running its top level gave.

A run stores this, so that it can be translated again without any Python of it being run.
"""

import ast
import hashlib
import json
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, TypeGuard

from codex_sim.engine.records import MOST_SEATS
from codex_sim.errors import RulebookError as RulebookError


@dataclass(frozen=True, eq=False)
class PileMark:
    seen_by: str


@dataclass(frozen=True, eq=False)
class FunctionMark:
    """One of the author's functions, by where it starts, with the values that it took along."""

    line: int
    column: int
    defaults: dict[str, Any]
    known: dict[str, Any]  # of the function that made it
    kind: str = ""  # or "property" or "static"


@dataclass(frozen=True)
class LibraryMark:
    name: str

    def __post_init__(self) -> None:
        if self.name.startswith("_"):  # those trust their arguments
            raise ValueError(f"a rulebook cannot use {self.name}")


@dataclass(frozen=True, eq=False)
class Namespace:
    """A module or a class, which is only ever followed by a dot."""

    name: str
    members: dict[str, Any]
    inherited: dict[str, Any] = field(default_factory=dict)  # what `super()` finds in it
    tag: str = ""  # for `isinstance`


@dataclass(frozen=True)
class Unusable:
    what: str


@dataclass(frozen=True, eq=False)
class Book:
    stored: dict[str, Any]

    @property
    def name(self) -> str:
        return str(self.stored["name"])

    @property
    def file(self) -> str:
        """Without its folder, since runs and reports are passed on."""
        return str(self.stored["file"])

    @property
    def source(self) -> str:
        return str(self.stored["source"])

    @property
    def seats(self) -> range:
        seats = range(*self.stored["seats"])
        if not 1 <= seats[0] <= seats[-1] <= MOST_SEATS:
            raise ValueError(f"its seats are not within 1 to {MOST_SEATS}")
        return seats

    @property
    def aim(self) -> str:
        return str(self.stored["aim"])

    @property
    def parameters(self) -> dict[str, list[Any]]:
        """Each one's default, low and high."""
        return dict(self.stored["parameters"])

    @property
    def columns(self) -> dict[str, str]:
        """Whether each of the spreadsheet's is a "number", a "word" or a "truth"."""
        return dict(self.stored["columns"])

    @cached_property
    def tree(self) -> ast.Module:
        return ast.parse(self.source, self.file)

    @cached_property
    def values(self) -> dict[str, dict[str, Any]]:
        """By name, those of the "module", the "game" and the "player"."""
        shared: dict[int, Any] = {}
        parts = self.stored["values"]
        return {part: _each_decoded(parts[part], shared) for part in ("module", "game", "player")}

    @property
    def code(self) -> str:
        """See `hash_of`. It is stored, since another Python may spell the same tree otherwise."""
        return str(self.stored["code"])

    def line(self, number: int) -> str:
        return "".join(self.source.split("\n")[number - 1 : number]).strip()

    def refusal(self, line: int, problem: str) -> RulebookError:
        return RulebookError(f"{self.file}, line {line}: {problem}\n    {self.line(line)}")


def hash_of(book: Book) -> str:
    """A hash of what decides its games, but for rules and cards. Comments may change freely."""
    tree = ast.parse(book.source)
    places = sorted({(n.lineno, n.col_offset) for n in ast.walk(tree) if is_function(n)})
    for node in ast.walk(tree):
        if isinstance(body := getattr(node, "body", None), list):
            node.body = [each for each in body if not _is_remark(each)]  # type: ignore[attr-defined]
    values = json.loads(
        json.dumps(book.stored["values"]),
        object_hook=lambda found: (
            found | {"function": places.index(tuple(found["function"]))}
            if found.keys() >= {"function", "defaults", "known"}
            else found
        ),
    )
    decisive = [ast.unparse(tree), values, book.stored["columns"]]
    return hashlib.sha256(json.dumps(decisive).encode()).hexdigest()


def is_function(node: ast.AST) -> TypeGuard[ast.FunctionDef | ast.AsyncFunctionDef | ast.Lambda]:
    return isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef | ast.Lambda)


def _is_remark(statement: ast.stmt) -> bool:
    """A docstring, or a line that only prints."""
    value = statement.value if isinstance(statement, ast.Expr) else None
    called = getattr(getattr(value, "func", None), "id", "")
    return isinstance(value, ast.Constant) or called in ("print", "breakpoint")


def _each_decoded(stored: dict[str, Any], shared: dict[int, Any]) -> dict[str, Any]:
    return {name: _decoded(value, shared) for name, value in stored.items()}


def _decoded(stored: Any, shared: dict[int, Any]) -> Any:
    """See `reading._Encoder`. A list that stands in two places is one list in both."""
    if not isinstance(stored, dict):
        return stored
    if "same" in stored:
        return shared[stored["same"]]
    kind, content = next(iter(stored.items()))
    made: Any
    if kind in ("list", "tuple", "set", "dict"):
        parts = [_decoded(part, shared) for part in content]
        makers: Any = {"list": list, "tuple": tuple, "set": OrderedSet.fromkeys, "dict": dict}
        made = makers[kind](parts)
    elif kind == "function":
        defaults, known = (_each_decoded(stored[part], shared) for part in ("defaults", "known"))
        made = FunctionMark(content[0], content[1], defaults, known, stored["kind"])
    elif kind == "namespace":
        own, inherited = (_each_decoded(stored[part], shared) for part in ("members", "inherited"))
        made = Namespace(content, own, inherited, stored["tag"])
    elif kind == "range":
        made = range(*content)
    else:
        simple = {"pile": PileMark, "library": LibraryMark, "unusable": Unusable, "fraction": float}
        made = simple[kind](content)
    if "number" in stored:
        shared[stored["number"]] = made
    return made


class OrderedSet(dict[Any, None]):
    """A set, in an order that is the same in every process."""

"""A whole rulebook, translated: its functions, its constants and the names that follow a dot."""

import ast
import builtins
import copy
import functools
import zlib
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from codex_sim.errors import nearest
from codex_sim.machine import codes, layout, values
from codex_sim.rulebook.book import (
    Book,
    FunctionMark,
    LibraryMark,
    Namespace,
    PileMark,
    RulebookError,
    Unusable,
    is_function,
)
from codex_sim.rulebook.translation import refusals, scopes
from codex_sim.rulebook.translation.code import Function
from codex_sim.rulebook.translation.statements import FunctionWriter, outline
from codex_sim.rulebook.translation.writer import FunctionValue

GAME, PLAYER = "game", "player"
TAG_OF = {GAME: values.GAME, PLAYER: values.PLAYER}
STANDING = ("score", "tie_break", "team")
GIVEN = {GAME: ("players", "box"), PLAYER: ("seat", "left", "rivals", "game")}
RAN_OUT = ""  # the reason for which a game ends when `play` returns

_NOTHING = ["no argument"]
_MOST_CONSTANTS = 8000


@functools.cache
def _library() -> tuple[dict[str, Any], dict[str, list[tuple[int, Any]]]]:
    """Its functions by name, and its methods by name, each with the tags that it is for."""
    source = (Path(__file__).parents[1] / "library.py").read_text(encoding="utf-8")
    functions, methods = {}, dict[str, list[tuple[int, Any]]]()
    for node in ast.parse(source).body:
        if isinstance(node, ast.FunctionDef):
            functions[node.name] = node
        elif isinstance(node, ast.ClassDef):
            tags = [getattr(values, name.upper()) for name in node.name.split("_")]
            for method in node.body:
                methods.setdefault(method.name, []).extend((tag, method) for tag in tags)  # type: ignore[attr-defined]
    return functions | {"range": functions["_span"]}, methods


@functools.cache
def _simplified(node: ast.FunctionDef) -> Any:
    return scopes.Simplifier(set()).visit(copy.deepcopy(node))


class Program:
    def __init__(self, book: Book) -> None:
        self.book, self.functions = book, list[Function]()
        self.constants: list[Any] = []
        self.names: dict[str, int] = {}
        self.members: dict[tuple[int, int], tuple[int, Any]] = {}  # by name and tag
        self.name_lists = [0]
        self.reasons = {RAN_OUT: None}
        self._operands: dict[Any, int] = {}
        self._translated: dict[int, FunctionValue] = {}  # by the `id` of a mark or a node
        self._waiting: list[tuple[FunctionWriter, dict[str, Any]]] = []

        nodes = list(ast.walk(book.tree))
        bound = {n.id for n in nodes if isinstance(n, ast.Name) and isinstance(n.ctx, ast.Store)}
        self.shadowed = bound | {n.arg for n in nodes if isinstance(n, ast.arg)}
        self.shadowed |= set(book.values["module"])
        self.loud = scopes.loud_functions(book.tree)
        self.has_sets = any(
            isinstance(n, ast.Set | ast.SetComp) or getattr(n, "id", "") == "set" for n in nodes
        )
        stored = (n for n in nodes if isinstance(n, ast.Attribute) and isinstance(n.ctx, ast.Store))
        self.assigned = list(dict.fromkeys(node.attr for node in stored))
        tree = scopes.Simplifier(self.shadowed).visit(ast.parse(book.source))
        self._nodes = {
            (n.lineno, n.col_offset): n
            for n in ast.walk(tree)
            if is_function(n) and not hasattr(n, "assigns")
        }
        self.fields = {holder: self._fields(holder) for holder in (GAME, PLAYER)}
        self._translate()

    def _fields(self, holder: str) -> dict[str, Any]:
        """Each one's first value. One that is only set in play has none, and is left out here."""
        own = self.book.values[holder]
        first = dict.fromkeys(STANDING, 0) | {"team": None} if holder == PLAYER else {}
        first |= {name: v for name, v in own.items() if not isinstance(v, FunctionMark)}
        return {name: self._first_value(value, name) for name, value in first.items()}

    def _first_value(self, value: Any, name: str) -> Any:
        targets = (n for n in ast.walk(self.book.tree) if getattr(n, "id", "") == name)
        defined = (n for n in ast.walk(self.book.tree) if getattr(n, "name", "") == name)
        line = min((n.lineno for n in (*targets, *defined)), default=1)  # type: ignore[attr-defined]
        piles = [part for part in parts_of(value) if isinstance(part, PileMark)]
        if len(piles) > len(set(piles)):
            problem = "This puts one and the same pile in several places."
            raise self.book.refusal(line, f"{problem} Write [Pile() for _ in range(3)].")
        if name in STANDING[:2] and type(value) is not int:
            raise self.book.refusal(line, f"{name} must be a whole number.")
        return self.usable(value, name, line, may_hold_piles=True)

    def slots(self, holder: str) -> list[str]:
        """All that a game or a player has a place for."""
        rules = list(self.book.parameters) if holder == GAME else []
        own = [*self.fields[holder], *GIVEN[holder], *rules]
        taken = (
            {*self.book.values[holder], "rounds"} if holder == GAME else self.book.values[holder]
        )
        return [*own, *(name for name in self.assigned if name not in own and name not in taken)]

    def is_fixed(self, holder: str, name: str) -> bool:
        is_constant = name.isupper() and name not in self.assigned
        return name in GIVEN[holder] or (is_constant and not self.has_piles(holder, name))

    def has_piles(self, holder: str, name: str | None = None) -> bool:
        """In that field, or in any."""
        within = self.fields[holder] if name is None else self.fields[holder].get(name)
        return any(isinstance(part, PileMark) for part in parts_of(within))

    @property
    def may_all_lose(self) -> bool:
        """Whether an `end` names winners that might be none."""
        calls = (n for n in ast.walk(self.book.tree) if isinstance(n, ast.Call))
        ends = (call for call in calls if scopes.called_name(call) == "end")
        given = [
            each
            for call in ends
            for each in (*call.args[1:], *(k.value for k in call.keywords if k.arg == "winners"))
        ]
        return not all(getattr(each, "elts", None) for each in given)

    def _translate(self) -> None:
        self.main = self.named("_main", None)
        self.first_operator = len(self.names)
        for operator in codes.OPERATORS:
            self.attribute(f"__{operator}__", None)
        for holder in (GAME, PLAYER):
            for name, member in self.book.values[holder].items():
                if isinstance(member, FunctionMark):
                    self.attribute(name, None)
        while self._waiting:
            writer, defaults = self._waiting.pop(0)
            writer.write({name: self.constant(value) for name, value in defaults.items()}, [])
        size = 1 + sum(len(function.code) for function in self.functions)
        limits = {
            "steps": (size, layout.MOST_INSTRUCTIONS),
            "functions": (len(self.functions), layout.MOST_FUNCTIONS),
            "names after a dot": (len(self.names), layout.MOST_NAMES),
            "constants": (len(self.constants), _MOST_CONSTANTS),
        }
        for what, (count, most) in limits.items():
            if count > most:
                raise RulebookError(
                    f"{self.book.file} is too large: it comes to {count:,} {what}, and the limit "
                    f"is {most:,}. Move lists of cards and effects into the spreadsheet."
                )
        entry = 1
        for function in self.functions:
            function.entry, entry = entry, entry + len(function.code)

    def constant(self, value: Any) -> int:
        is_plain = isinstance(value, int | float | str | None)
        key = (type(value), repr(value)) if is_plain else id(value)
        if key not in self._operands:
            self._operands[key] = ~len(self.constants)
            self.constants.append(value)
        return self._operands[key]

    def keywords(self, names: list[str]) -> int:
        if not names:
            return 0
        self.name_lists += [len(names), *map(keyword_number, names)]
        return len(self.name_lists) - len(names) - 1

    def add_function(self, function: Function) -> int:
        self.functions.append(function)
        return len(self.functions) - 1

    def add_reason(self, node: ast.expr) -> None:
        """Where it is not written out, any words of the file may be meant."""
        is_written = isinstance(node, ast.Constant)
        nodes = ast.walk(node if is_written else self.book.tree)
        remarks = {id(n.value) for n in ast.walk(self.book.tree) if isinstance(n, ast.Expr)}
        found = (n.value for n in nodes if isinstance(n, ast.Constant) and id(n) not in remarks)
        self.reasons |= dict.fromkeys(text for text in found if isinstance(text, str))

    def attribute(self, name: str, line: int | None, is_stored: bool = False) -> int:
        if line and name.startswith("__"):
            raise self.book.refusal(line, f"A rulebook cannot use {name}. Write the operator.")
        if name not in self.names:
            self.names[name] = number = len(self.names)
            for tag, member in self._meanings(name):
                self.members[number, tag] = member
        kinds = {kind for (at, _), (kind, _) in self.members.items() if at == self.names[name]}
        if line and is_stored and layout.FIELD not in kinds:
            problem = (
                f"The rules cannot set {name}. Keep your own value in a field of another name."
            )
            raise self.book.refusal(line, problem)
        if line and not kinds:
            raise self.book.refusal(line, self._unknown(name))
        return self.names[name]

    def _unknown(self, name: str) -> str:
        known = [*self.slots(GAME), *self.slots(PLAYER), *self.book.columns, *_library()[1]]
        known += [*self.book.values[GAME], *self.book.values[PLAYER]]
        if any(hasattr(kind, name) for kind in (str, list, dict, set, int)):
            remedy = refusals.NAMES.get(name, "Write it with a loop.")
            return f"A rulebook cannot use Python's method {name}. {remedy}"
        guess = nearest(name, (each for each in known if not each.startswith("_")))
        hint = f" Did you mean {guess}?" if guess else ""
        return f"No field, method or column of the spreadsheet is called {name}.{hint}"

    def _meanings(self, name: str) -> Iterator[tuple[int, tuple[int, Any]]]:
        """What the name is to each kind of value."""
        for tag, node in _library()[1].get(name, ()):
            kind = layout.PROPERTY if node.decorator_list else layout.METHOD
            yield tag, (kind, self._of_the_library(node))
        columns = list(self.book.columns)
        if name in columns:
            yield values.CARD, (layout.COLUMN, columns.index(name))
        for holder, tag in TAG_OF.items():
            member = self.book.values[holder].get(name)
            if isinstance(member, FunctionMark):
                function = self.usable(member, name, member.line)
                if member.kind == "static":
                    raise self.book.refusal(
                        member.line, "Give it self, or move it out of the class."
                    )
                yield tag, (layout.PROPERTY if member.kind else layout.METHOD, function)
            elif name in (slots := self.slots(holder)):
                kind = layout.FIXED_FIELD if self.is_fixed(holder, name) else layout.FIELD
                yield tag, (kind, slots.index(name))

    def named(self, name: str, line: int | None) -> Any:
        """What a name of the module stands for. With no line, it is the library that asks."""
        functions = _library()[0]
        if line is None:
            if name.isupper():
                return _NOTHING if name == "NOTHING" else getattr(values, name)
            return self._of_the_library(functions[name])
        if name in self.book.values["module"]:
            return self.book.values["module"][name]
        if hasattr(builtins, name):
            if name not in functions:
                raise self.book.refusal(line, refusals.for_name(name))
            return self._of_the_library(functions[name])
        fields = [*self.slots(GAME), *self.slots(PLAYER), *self.book.values[GAME]]
        guess = f"self.{name}" if name in fields else nearest(name, self.shadowed - {name})
        hint = f" Did you mean {guess}?" if guess else ""
        raise self.book.refusal(line, f"Nothing is called {name} here.{hint}")

    def inherited(self, name: str, line: int) -> Any:
        for node in self.book.tree.body:
            if isinstance(node, ast.ClassDef) and node.lineno <= line <= (node.end_lineno or 0):
                own = self.book.values["module"].get(node.name)
                if isinstance(own, Namespace) and name in own.inherited:
                    return own.inherited[name]
        raise self.book.refusal(line, f"No class of this file above this one has a method {name}.")

    def usable(self, value: Any, name: str, line: int, may_hold_piles: bool = False) -> Any:
        """The value, once all functions in it are on their way to being translated."""
        for part in parts_of(value):
            if isinstance(part, Unusable):
                raise self.book.refusal(line, refusals.for_name(name, part.what))
            if isinstance(part, Namespace):
                raise self.book.refusal(line, refusals.for_name(name, "a class or a module"))
            if isinstance(part, PileMark) and not may_hold_piles:
                problem = f"{name} holds a pile, so it must be a field of the game or of a player."
                raise self.book.refusal(line, problem)
            ends = (part.start, part.stop, part.step) if isinstance(part, range) else (part,)
            if any(isinstance(end, int) and abs(end) > layout.LARGEST_NUMBER for end in ends):
                raise self.book.refusal(line, f"Numbers go up to 10**17, and {name} is larger.")
            if isinstance(part, FunctionMark | LibraryMark):
                self.function_of(part)
        return value

    def function_of(self, mark: FunctionMark | LibraryMark | FunctionValue) -> FunctionValue:
        if isinstance(mark, FunctionValue):
            return mark
        if isinstance(mark, LibraryMark):
            return self._of_the_library(_library()[0][mark.name])
        if id(mark) not in self._translated:
            node = self._nodes[mark.line, mark.column]
            function = outline(node, getattr(node, "name", "<lambda>"), is_authors=True)
            self._translated[id(mark)] = FunctionValue(self.add_function(function))
            defaults = {n: self.usable(v, n, mark.line) for n, v in mark.defaults.items()}
            self._waiting.append((FunctionWriter(self, node, function, mark.known), defaults))
        return self._translated[id(mark)]

    def _of_the_library(self, node: Any) -> FunctionValue:
        if id(node) not in self._translated:
            function = outline(node, node.name, is_authors=False)
            self._translated[id(node)] = FunctionValue(self.add_function(function))
            if getattr(getattr(node.body[0], "value", None), "value", None) is ...:
                function.native, function.registers = codes.NATIVES.index(node.name.lstrip("_")), 5
            else:
                defaults = {
                    name: _NOTHING if isinstance(value, ast.Name) else ast.literal_eval(value)
                    for name, value in scopes.defaults_of(node).items()
                }
                self._waiting.append(
                    (FunctionWriter(self, _simplified(node), function, {}), defaults)
                )
        return self._translated[id(node)]

    def function_at(self, pc: int) -> Function | None:
        return next((f for f in self.functions if f.entry <= pc < f.entry + len(f.code)), None)


def keyword_number(name: str) -> int:
    return zlib.crc32(name.encode()) >> 1


def parts_of(value: Any) -> Iterator[Any]:
    """The value and all within it."""
    yield value
    if isinstance(value, list | tuple | dict):
        for part in (*value, *value.values()) if isinstance(value, dict) else value:
            yield from parts_of(part)

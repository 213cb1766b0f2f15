"""What expressions and statements are written with: registers, variables and jumps."""

import ast
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any, Protocol

from codex_sim.machine import codes, values
from codex_sim.machine.layout import MOST_REGISTERS
from codex_sim.rulebook.book import Book, RulebookError
from codex_sim.rulebook.translation import scopes
from codex_sim.rulebook.translation.code import Function, Instruction, Label


@dataclass(frozen=True)
class Raw:
    """A constant that is given as the machine's own value."""

    value: int


@dataclass(frozen=True)
class FunctionValue:
    number: int


UNSET = Raw(values.UNSET)


class Links(Protocol):
    """What a function needs of the whole program."""

    book: Book
    loud: set[str]
    shadowed: set[str]
    has_sets: bool

    def constant(self, value: Any) -> int: ...

    def attribute(self, name: str, line: int | None, is_stored: bool = False) -> int: ...

    def keywords(self, names: list[str]) -> int: ...

    def named(self, name: str, line: int | None) -> Any: ...

    def inherited(self, name: str, line: int) -> Any: ...

    def usable(self, value: Any, name: str, line: int) -> Any: ...

    def add_function(self, function: Function) -> int: ...

    def add_reason(self, node: ast.expr) -> None: ...


@dataclass(frozen=True)
class Variable:
    register: int
    is_cell: bool  # the register holds a list of one, which inner functions share


class Writer:
    def __init__(self, links: Links, node: Any, function: Function, known: dict[str, Any]) -> None:
        self.links, self.node, self.function, self.known = links, node, function, known
        self.line, self.top = node.lineno, 0
        self.scopes: list[dict[str, Variable]] = [{}]
        self.bound: set[Variable] = set()  # those that surely have a value here
        self.nothing = links.constant(None)
        inner = list(scopes.own_nodes(scopes.body_of(node)))
        self.shared = set().union(
            *(scopes.free_names(each) for each in inner if isinstance(each, scopes.FUNCTIONS))
        )
        self.set_midway = {each.target.id for each in inner if isinstance(each, ast.NamedExpr)}
        self.is_generator = any(isinstance(each, ast.Yield | ast.YieldFrom) for each in inner)
        self.fresh = scopes.fresh_names(node)
        self._starts = False

    def refuse(self, node: Any, problem: str) -> RulebookError:
        return self.links.book.refusal(getattr(node, "lineno", self.line), problem)

    def authors_line(self, node: Any) -> int | None:
        return node.lineno if self.function.is_authors else None

    def emit(self, op: int, a: int = 0, b: Any = None, c: int = 0, d: int = 0, **more: Any) -> int:
        """Gives `a`."""
        b = self.nothing if b is None else b
        self.function.code.append(
            Instruction(op, a, b, c, d, self.line, starts=self._starts, **more)
        )
        self._starts = False
        return a

    def mark_start(self) -> None:
        self._starts = True

    def place(self, label: Label) -> None:
        label.place = len(self.function.code)

    def jump(self, label: Label, op: int = codes.JUMP, b: int | None = None, a: int = 0) -> None:
        self.emit(op, a, b, target=label)

    def reserve(self, count: int = 1) -> int:
        self.top += count
        self.function.registers = max(self.function.registers, self.top)
        if self.top > MOST_REGISTERS:
            raise self.refuse(None, "This function holds too many values at once. Split it in two.")
        return self.top - count

    @contextmanager
    def temporaries(self) -> Iterator[None]:
        top = self.top
        yield
        self.top = top

    @contextmanager
    def perhaps(self) -> Iterator[None]:
        """Code that may not run, so that what it sets may stay unset."""
        bound = set(self.bound)
        yield
        self.bound = bound

    def result(self, into: int | None) -> int:
        return self.reserve() if into is None else into

    def move(self, into: int, operand: int) -> int:
        return into if into == operand else self.emit(codes.MOVE, into, operand)

    def variable(self, name: str) -> Variable | None:
        return next((scope[name] for scope in self.scopes[::-1] if name in scope), None)

    def declare(self, name: str, is_cell: bool) -> Variable:
        self.scopes[-1][name] = variable = Variable(self.reserve(), is_cell)
        self.bound.discard(variable)
        return variable

    def make_cell(self, variable: Variable, has_value: bool) -> None:
        if not has_value:
            self.move(variable.register, self.links.constant(UNSET))
        self.emit(codes.BUILD, variable.register, variable.register, 1, values.LIST)

    def load(self, name: str, variable: Variable, into: int | None) -> int:
        register = variable.register
        if variable.is_cell:
            register = self.emit(codes.ITEM, self.result(into), register, self.links.constant(0))
        if variable not in self.bound:
            self.emit(codes.CHECK, 0, register, self.links.constant(name))
        if name in self.set_midway and not variable.is_cell:  # before its old value is used
            register = self.move(self.result(into), register)
        return register

    def store(self, variable: Variable, operand: int) -> None:
        if variable.is_cell:
            zero, changes = self.links.constant(0), 1 << variable.register
            self.emit(codes.SET_ITEM, 0, variable.register, zero, operand, changes=changes)
        else:
            self.move(variable.register, operand)
        self.bound.add(variable)

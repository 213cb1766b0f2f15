"""Statements, and whole functions."""

import ast
from collections.abc import Sequence
from typing import Any

from codex_sim.machine import codes, values
from codex_sim.rulebook.translation import refusals, scopes
from codex_sim.rulebook.translation.code import Function, Label, finish
from codex_sim.rulebook.translation.expressions import OPERATORS, Expressions, Held, from_library
from codex_sim.rulebook.translation.writer import UNSET, Variable

_IN_PLACE = {
    codes.ADD: codes.ADD_TO, codes.SUB: codes.SUB_FROM, codes.MUL: codes.MUL_BY,
    codes.AND: codes.AND_WITH, codes.OR: codes.OR_WITH, codes.XOR: codes.XOR_WITH,
}  # fmt: skip


def outline(node: Any, name: str, is_authors: bool) -> Function:
    """A function with its parameters, and no code yet."""
    given = node.args
    positional = len(given.posonlyargs) + len(given.args)
    names = scopes.parameters_of(node)[: positional + len(given.kwonlyargs)]
    required = positional - len(given.defaults)
    return Function(name, is_authors, node.lineno, names, required, positional, bool(given.vararg))


class FunctionWriter(Expressions):
    def write(self, defaults: dict[str, int | None], borrowed: Sequence[str]) -> None:
        """Each default is a constant, or None if it follows the `borrowed` in the closure."""
        if self.node.args.kwarg or isinstance(self.node, ast.AsyncFunctionDef):
            raise self.refuse(self.node, "A rulebook's functions take no **, and are never async.")
        self._loops: list[tuple[Label, Label]] = []
        parameters = scopes.parameters_of(self.node)
        own = [self.declare(name, name in self.shared) for name in parameters]
        for name in borrowed:
            self.declare(name, is_cell=True)
        fallbacks = {name: self.reserve() if at is None else at for name, at in defaults.items()}
        for name, variable in zip(parameters, own, strict=True):
            if name in fallbacks:
                self._fall_back(variable, fallbacks[name])
            elif parameters.index(name) >= self.function.required:
                self.emit(codes.CHECK, 0, variable.register, self.links.constant(name))
            if variable.is_cell:
                self.make_cell(variable, has_value=True)
        self.bound.update(own)
        for name in scopes.locals_of(self.node)[len(parameters) :]:
            if (variable := self.declare(name, name in self.shared)).is_cell:
                self.make_cell(variable, has_value=False)
        self.function.variables = {v.register: (n, v.is_cell) for n, v in self.scopes[0].items()}
        if self.is_generator:
            self.emit(codes.SUSPEND)
        self.block(scopes.body_of(self.node))
        self.emit(codes.FINISH if self.is_generator else codes.RETURN)
        for each in self.function.code:
            if each.op == codes.SUSPEND:
                each.c = self.function.registers
        finish(self.function, self.links.constant(UNSET))

    def _fall_back(self, variable: Variable, default: int) -> None:
        given, unset = Label(), self.links.constant(UNSET)
        with self.temporaries():
            is_unset = self.emit(codes.IS, self.reserve(), variable.register, unset)
            self.jump(given, codes.JUMP_UNLESS, is_unset)
        self.move(variable.register, default)
        self.place(given)

    def closure(self, node: Any, into: int | None) -> int:
        if getattr(node, "decorator_list", None):
            raise self.refuse(node, "A function inside another cannot have a decorator.")
        inside = set().union(*map(scopes.free_names, scopes.body_of(node)))
        names = sorted(inside - set(scopes.locals_of(node)))
        borrowed = {name: variable for name in names if (variable := self.variable(name))}
        defaults = scopes.defaults_of(node)
        function = outline(node, getattr(node, "name", "<lambda>"), self.function.is_authors)
        number = Held(self.links.constant(self.links.add_function(function)))
        writer = FunctionWriter(self.links, node, function, self.known)
        writer.write(dict.fromkeys(defaults), list(borrowed))
        cells = [Held(variable.register) for variable in borrowed.values()]
        return self.built(values.FUNCTION, [number, *cells, *defaults.values()], into)

    def block(self, statements: Sequence[ast.stmt]) -> None:
        for statement in statements:
            write = getattr(self, f"_do_{type(statement).__name__}", None)
            if write is None:
                raise self.refuse(statement, refusals.for_syntax(statement))
            self.line = getattr(statement, "lineno", self.line)
            self.mark_start()
            with self.temporaries():
                write(statement)

    def assign(self, target: ast.expr, operand: int) -> None:
        with self.temporaries():
            if isinstance(target, ast.Name):
                variable = self.variable(target.id)
                assert variable
                self.store(variable, operand)
            elif isinstance(target, ast.Attribute):
                if self.fixed(target.value):
                    raise self.refuse(
                        target, "Set a field of the game or a player, as in self.x = 1."
                    )
                name = self.links.attribute(target.attr, self.authors_line(target), is_stored=True)
                holder = self.value(target.value)
                self.emit(codes.SET_ATTRIBUTE, 0, holder, name, operand, is_loud=True)
            elif isinstance(target, ast.Subscript):
                self._set_item(target, operand)
            elif isinstance(target, ast.Tuple | ast.List):
                self._unpack(target, operand)
            else:
                raise self.refuse(target, refusals.for_syntax(target))

    def _set_item(self, target: ast.Subscript, operand: int) -> None:
        if isinstance(cut := target.slice, ast.Slice):
            parts = target.value, cut.lower, cut.upper, cut.step, Held(operand)
            self.value(from_library("_set_slice", *parts, at=target))
        else:
            self.emit(codes.SET_ITEM, 0, self.value(target.value), self.value(cut), operand)
        self._note_change(target.value)

    def _note_change(self, holder: ast.expr) -> None:
        """The latest instruction changes this list or dict."""
        latest, name = self.function.code[-1], getattr(holder, "id", "")
        if (variable := self.variable(name)) and name in self.fresh:
            latest.changes = 1 << variable.register
        else:
            latest.is_loud = True

    def _unpack(self, target: ast.Tuple | ast.List, operand: int) -> None:
        parts, count = list(target.elts), len(target.elts)
        stars = [at for at, part in enumerate(parts) if isinstance(part, ast.Starred)]
        if stars:
            ends = ast.Constant(stars[0]), ast.Constant(count - stars[0] - 1)
            listed = self.value(from_library("_around_star", Held(operand), *ends, at=target))
        else:
            listed = self.emit(codes.LISTED, self.reserve(), operand, self.nothing)
        first = self.emit(codes.UNPACK, self.reserve(count), listed, count)
        for at, part in enumerate(parts):
            self.assign(part.value if isinstance(part, ast.Starred) else part, first + at)

    def _do_Assign(self, node: ast.Assign) -> None:
        target, value = node.targets[0], node.value
        variable = self.variable(getattr(target, "id", ""))
        if len(node.targets) == 1 and variable and not variable.is_cell:
            self.store(variable, self.put(value, variable.register))
        elif len(node.targets) == 1 and _are_paired(target, value):
            first = self.in_registers(value.elts)  # type: ignore[attr-defined]
            for at, part in enumerate(target.elts):  # type: ignore[attr-defined]
                self.assign(part, first + at)
        else:
            operand = self.put(value, self.reserve()) if node.targets[1:] else self.value(value)
            for each in node.targets:
                self.assign(each, operand)

    def _do_AnnAssign(self, node: ast.AnnAssign) -> None:
        if node.value:
            self.assign(node.target, self.value(node.value))

    def _do_AugAssign(self, node: ast.AugAssign) -> None:
        if type(node.op) not in OPERATORS:
            raise self.refuse(node, refusals.for_syntax(node.op))
        target: Any = node.target
        if isinstance(target, ast.Attribute) and not self.fixed(target.value):
            target = ast.Attribute(Held(self.value(target.value)), target.attr, ast.Store())
        elif isinstance(target, ast.Subscript):
            holder = target.value if isinstance(target.value, ast.Name) else None
            holder = holder or Held(self.value(target.value))  # type: ignore[assignment]
            key = target.slice if isinstance(target.slice, ast.Slice) else None
            target = ast.Subscript(holder, key or Held(self.value(target.slice)), ast.Store())  # type: ignore[arg-type]
        ast.copy_location(target, node)
        op = OPERATORS[type(node.op)]
        self.assign(target, self.operation(_IN_PLACE.get(op, op), None, target, node.value))

    def _do_Expr(self, node: ast.Expr) -> None:
        def give(operand: int) -> None:
            self.emit(codes.YIELD, 0, operand)

        if isinstance(node.value, ast.Yield):
            give(self.value(node.value.value) if node.value.value else self.nothing)
        elif isinstance(node.value, ast.YieldFrom):
            self.loop(self.iterator(node.value.value), self.reserve(), give)
        elif not isinstance(node.value, ast.Constant):
            self.value(node.value)

    def _do_If(self, node: ast.If) -> None:
        otherwise, done = Label(), Label()
        self.branch(node.test, otherwise, when=False)
        with self.perhaps():
            self.block(node.body)
            after_body = self.bound
        if node.orelse:
            self.jump(done)
        self.place(otherwise)
        self.block(node.orelse)
        self.place(done)
        self.bound &= after_body

    def _do_While(self, node: ast.While) -> None:
        again, finished, done = Label(), Label(), Label()
        self.place(again)
        if not (isinstance(node.test, ast.Constant) and node.test.value):
            self.branch(node.test, finished, when=False)
        with self.perhaps():
            self._body(node, again, done)
        self._after(node, finished, done)

    def _do_For(self, node: ast.For) -> None:
        again, finished, done = Label(), Label(), Label()
        iterator, plain = self.iterator(node.iter), self.variable(getattr(node.target, "id", ""))
        item = plain.register if plain and not plain.is_cell else self.reserve()
        self.place(again)
        self.jump(finished, codes.NEXT, iterator, item)
        with self.perhaps():
            self.assign(node.target, item)
            self._body(node, again, done)
        self._after(node, finished, done)

    def _body(self, node: ast.While | ast.For, again: Label, done: Label) -> None:
        self._loops.append((again, done))
        self.block(node.body)
        self._loops.pop()
        self.line = node.lineno
        self.jump(again)

    def _after(self, node: ast.While | ast.For, finished: Label, done: Label) -> None:
        self.place(finished)
        with self.perhaps():
            self.block(node.orelse)
        self.place(done)

    def _do_Break(self, node: ast.Break) -> None:
        self.jump(self._loops[-1][1])

    def _do_Continue(self, node: ast.Continue) -> None:
        self.jump(self._loops[-1][0])

    def _do_Return(self, node: ast.Return) -> None:
        operand = self.value(node.value) if node.value else self.nothing
        self.emit(codes.FINISH if self.is_generator else codes.RETURN, 0, operand)

    def _do_Pass(self, node: ast.stmt) -> None:
        pass

    _do_Nonlocal = _do_Pass

    def _do_FunctionDef(self, node: ast.FunctionDef) -> None:
        self.assign(ast.Name(node.name, ast.Store()), self.closure(node, None))

    def _do_Delete(self, node: ast.Delete) -> None:
        for target in node.targets:
            if not isinstance(target, ast.Subscript):
                raise self.refuse(
                    node, "del takes an item out of a list or a dict. Set this to None."
                )
            if isinstance(cut := target.slice, ast.Slice):
                parts = target.value, cut.lower, cut.upper, cut.step
                self.value(from_library("_delete_slice", *parts, at=node))
            else:
                self.value(from_library("_delete", target.value, cut, at=node))
            self._note_change(target.value)

    def _fail(self, node: ast.stmt, error: str, message: Sequence[ast.expr | None]) -> None:
        said = next(iter(message), None) or ast.Constant("")
        if isinstance(said, ast.JoinedStr):  # of which any part may be a list
            parts = [p.value if isinstance(p, ast.FormattedValue) else p for p in said.values]
            said = ast.Tuple(parts, ast.Load())
        self.value(from_library("_fail", ast.Constant(error), said, at=node))

    def _do_Assert(self, node: ast.Assert) -> None:
        holds = Label()
        self.branch(node.test, holds, when=True)
        with self.perhaps():
            self._fail(node, "AssertionError", [node.msg])
        self.place(holds)

    def _do_Raise(self, node: ast.Raise) -> None:
        error = node.exc.func if isinstance(node.exc, ast.Call) else node.exc
        if not isinstance(error, ast.Name):
            raise self.refuse(node, 'Name the error, as in raise ValueError("what went wrong").')
        self._fail(node, error.id, getattr(node.exc, "args", ()))


def _are_paired(target: ast.expr, value: ast.expr) -> bool:
    """As in `a, b = b, a`, which needs no tuple."""
    if not (isinstance(target, ast.Tuple) and isinstance(value, ast.Tuple)):
        return False
    has_star = any(isinstance(each, ast.Starred) for each in (*target.elts, *value.elts))
    return len(target.elts) == len(value.elts) and not has_star

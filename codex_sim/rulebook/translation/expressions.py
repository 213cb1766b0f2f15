"""Expressions. Each gives the operand that holds its value, which is `into` if it can be."""

import ast
from collections.abc import Callable, Sequence
from typing import Any

from codex_sim.machine import codes, values
from codex_sim.rulebook.book import Namespace
from codex_sim.rulebook.translation import refusals, scopes
from codex_sim.rulebook.translation.code import Label
from codex_sim.rulebook.translation.writer import Writer

OPERATORS = {
    ast.Add: codes.ADD, ast.Sub: codes.SUB, ast.Mult: codes.MUL, ast.FloorDiv: codes.FLOOR_DIVIDE,
    ast.Mod: codes.MODULO, ast.Div: codes.DIVIDE, ast.Pow: codes.POWER, ast.BitAnd: codes.AND,
    ast.BitOr: codes.OR, ast.BitXor: codes.XOR, ast.LShift: codes.LEFT_SHIFT,
    ast.RShift: codes.RIGHT_SHIFT,
}  # fmt: skip
# The instruction, whether the two sides change places, and whether the result is turned round.
_COMPARISONS = {
    ast.Eq: (codes.EQUAL, False, False), ast.NotEq: (codes.EQUAL, False, True),
    ast.Lt: (codes.LESS, False, False), ast.Gt: (codes.LESS, True, False),
    ast.LtE: (codes.AT_MOST, False, False), ast.GtE: (codes.AT_MOST, True, False),
    ast.Is: (codes.IS, False, False), ast.IsNot: (codes.IS, False, True),
    ast.In: (codes.CONTAINS, True, False), ast.NotIn: (codes.CONTAINS, True, True),
}  # fmt: skip
_TAGS = {
    "int": (values.INT, values.BOOL), "bool": (values.BOOL,), "float": (values.FRACTION,),
    "str": (values.WORD,), "tuple": (values.TUPLE,), "list": (values.LIST,),
    "dict": (values.DICT,), "set": (values.SET,),
}  # fmt: skip
_AT_ONCE = 12  # items of a list; those of a longer one are added one by one


def from_library(name: str, *arguments: ast.expr | None, at: Any) -> ast.Call:
    function: Any = ast.Name(name, ast.Load())
    function.is_of_library = True
    call = ast.Call(function, [each or ast.Constant(None) for each in arguments], [])
    return ast.fix_missing_locations(ast.copy_location(call, at))


class Held(ast.expr):
    """In a tree that the translator makes itself: a value that has been worked out already."""

    _fields = ()

    def __init__(self, operand: int = 0) -> None:
        super().__init__()
        self.operand = operand


class Expressions(Writer):
    def assign(self, target: ast.expr, operand: int) -> None:
        raise NotImplementedError

    def closure(self, node: Any, into: int | None) -> int:
        raise NotImplementedError

    def value(self, node: ast.AST, into: int | None = None) -> int:
        write = getattr(self, f"_{type(node).__name__}", None)
        if write is None:
            raise self.refuse(node, refusals.for_syntax(node))
        outer, self.line = self.line, getattr(node, "lineno", self.line)
        operand: int = write(node, into)
        self.line = outer
        return operand

    def put(self, node: ast.AST, into: int) -> int:
        with self.temporaries():
            return self.move(into, self.value(node, into))

    def operation(self, op: int, into: int | None, *parts: ast.AST) -> int:
        with self.temporaries():
            operands = [self.value(part) for part in parts]
        return self.emit(op, self.result(into), *operands, *[self.nothing][len(parts) - 1 :])

    def branch(self, test: ast.expr, label: Label, when: bool) -> None:
        """Jump if the test comes out so."""
        if isinstance(test, ast.UnaryOp) and isinstance(test.op, ast.Not):
            self.branch(test.operand, label, not when)
        elif isinstance(test, ast.BoolOp):
            decides, past = isinstance(test.op, ast.Or), Label()
            self.branch(test.values[0], label if when == decides else past, decides)
            with self.perhaps():
                for part in test.values[1:-1]:
                    self.branch(part, label if when == decides else past, decides)
                self.branch(test.values[-1], label, when)
            self.place(past)
        else:
            self._branch_on_value(test, label, when)

    def _branch_on_value(self, test: ast.expr, label: Label, when: bool) -> None:
        with self.temporaries():
            if isinstance(test, ast.Compare) and len(test.ops) == 1:
                self.line = test.lineno
                operand = self._compare(test.ops[0], test.left, test.comparators[0], None)
                when ^= _COMPARISONS[type(test.ops[0])][2]
            else:
                operand = self.value(test)
            self.jump(label, codes.JUMP_IF if when else codes.JUMP_UNLESS, operand)

    def _Held(self, node: Held, into: int | None) -> int:
        return node.operand

    def _Constant(self, node: ast.Constant, into: int | None) -> int:
        if not isinstance(node.value, int | float | str | None):
            raise self.refuse(node, "A rulebook has numbers, words, True, False and None.")
        return self.links.constant(self.links.usable(node.value, "this number", node.lineno))

    def fixed(self, node: ast.AST) -> tuple[Any] | None:
        """The value of a name of the module, or of something in one such as `math.floor`."""
        if isinstance(node, ast.Name):
            if getattr(node, "is_of_library", False):
                return (self.links.named(node.id, None),)
            if self.variable(node.id):
                return None
            is_known = node.id in self.known
            line = self.authors_line(node)
            return (self.known[node.id] if is_known else self.links.named(node.id, line),)
        if isinstance(node, ast.Attribute):
            if ast.unparse(node) == "dict.fromkeys":
                return (self.links.named("fromkeys", None),)
            (outer,) = self.fixed(node.value) or (None,)
            if isinstance(outer, Namespace):
                if node.attr not in outer.members:
                    problem = refusals.for_name(f"{outer.name}.{node.attr}")
                    if outer.tag:
                        problem = (
                            f"Read {node.attr} from the game or a player, as in self.{node.attr}."
                        )
                    raise self.refuse(node, problem)
                return (outer.members[node.attr],)
        return None

    def _Name(self, node: Any, into: int | None) -> int:
        if found := self.fixed(node):
            name = node.id if isinstance(node, ast.Name) else ast.unparse(node)
            return self.links.constant(self.links.usable(found[0], name, node.lineno))
        variable = self.variable(node.id)
        assert variable
        return self.load(node.id, variable, into)

    def _Attribute(self, node: ast.Attribute, into: int | None) -> int:
        if self.fixed(node):
            return self._Name(node, into)
        with self.temporaries():
            holder = self.value(node.value)
        name = self.links.attribute(node.attr, self.authors_line(node))
        is_loud = node.attr in self.links.loud
        return self.emit(codes.ATTRIBUTE, self.result(into), holder, name, is_loud=is_loud)

    def _Subscript(self, node: ast.Subscript, into: int | None) -> int:
        if isinstance(cut := node.slice, ast.Slice):
            call = from_library("_slice", node.value, cut.lower, cut.upper, cut.step, at=node)
            return self.value(call, into)
        return self.operation(codes.ITEM, into, node.value, node.slice)

    def _BinOp(self, node: ast.BinOp, into: int | None) -> int:
        if type(node.op) not in OPERATORS:
            raise self.refuse(node, refusals.for_syntax(node.op))
        if isinstance(node.op, ast.Mod) and isinstance(getattr(node.left, "value", 0), str):
            raise self.refuse(node, "A rulebook cannot fill in words with %. Write an f-string.")
        return self.operation(OPERATORS[type(node.op)], into, node.left, node.right)

    def _UnaryOp(self, node: ast.UnaryOp, into: int | None) -> int:
        if isinstance(node.op, ast.Not):
            return self.operation(codes.NOT, into, node.operand)
        number = node.operand.value if isinstance(node.operand, ast.Constant) else None
        if isinstance(node.op, ast.USub) and isinstance(number, int | float):
            return self.value(ast.copy_location(ast.Constant(-number), node))
        first = Held(self.links.constant(-1 if isinstance(node.op, ast.Invert) else 0))
        op = codes.ADD if isinstance(node.op, ast.UAdd) else codes.SUB
        return self.operation(op, into, first, node.operand)

    def _compare(self, op: ast.cmpop, left: ast.expr, right: ast.expr, into: int | None) -> int:
        """Not yet turned round."""
        code, is_swapped, _ = _COMPARISONS[type(op)]
        with self.temporaries():
            operands = [self.value(left), self.value(right)]
        return self.emit(code, self.result(into), *operands[:: -1 if is_swapped else 1])

    def _Compare(self, node: ast.Compare, into: int | None) -> int:
        result, done = self.reserve(), Label()
        with self.temporaries():
            left = self.value(node.left)
            for place, (op, part) in enumerate(zip(node.ops, node.comparators, strict=True)):
                if place:
                    self.jump(done, codes.JUMP_UNLESS, result)
                with self.perhaps():
                    right = self.value(part)
                self._compare(op, Held(left), Held(right), result)
                if _COMPARISONS[type(op)][2]:
                    self.emit(codes.NOT, result, result)
                left = right
        self.place(done)
        return result

    def _BoolOp(self, node: ast.BoolOp, into: int | None) -> int:
        result, done = self.put(node.values[0], self.reserve()), Label()
        with self.perhaps():
            for part in node.values[1:]:
                is_or = isinstance(node.op, ast.Or)
                self.jump(done, codes.JUMP_IF if is_or else codes.JUMP_UNLESS, result)
                self.put(part, result)
        self.place(done)
        return result

    def _IfExp(self, node: ast.IfExp, into: int | None) -> int:
        result, otherwise, done = self.reserve(), Label(), Label()
        self.branch(node.test, otherwise, when=False)
        with self.perhaps():
            self.put(node.body, result)
        self.jump(done)
        self.place(otherwise)
        with self.perhaps():
            self.put(node.orelse, result)
        self.place(done)
        return result

    def _NamedExpr(self, node: ast.NamedExpr, into: int | None) -> int:
        operand = self.value(node.value)
        self.store(self.scopes[0][node.target.id], operand)
        return operand

    def _Lambda(self, node: ast.Lambda, into: int | None) -> int:
        return self.closure(node, into)

    def _FunctionDef(self, node: ast.FunctionDef, into: int | None) -> int:
        return self.closure(node, into)

    def _JoinedStr(self, node: ast.JoinedStr, into: int | None) -> int:
        parts = []
        for part in node.values:
            if isinstance(part, ast.FormattedValue) and (part.format_spec or part.conversion != -1):
                raise self.refuse(node, "Write plain {value} in an f-string, with no : or ! or =.")
            parts.append(part.value if isinstance(part, ast.FormattedValue) else part)
        return self.value(from_library("_text", *parts, at=node), into)

    def in_registers(self, parts: Sequence[ast.AST]) -> int:
        first = self.top
        for part in parts:
            self.put(part, self.reserve())
        return first

    def built(self, tag: int, parts: Sequence[ast.AST], into: int | None) -> int:
        with self.temporaries():
            first = self.in_registers(parts)
        return self.emit(codes.BUILD, self.result(into), first, len(parts), tag)

    def _List(self, node: Any, into: int | None) -> int:
        if len(node.elts) <= _AT_ONCE and not any(isinstance(e, ast.Starred) for e in node.elts):
            return self.built(
                values.TUPLE if isinstance(node, ast.Tuple) else values.LIST, node.elts, into
            )
        result = self.built(values.LIST, [], None)

        def add(operand: int) -> None:
            self.emit(codes.APPEND, 0, result, operand)

        for part in node.elts:
            with self.temporaries():
                if isinstance(part, ast.Starred):
                    self.loop(self.iterator(part.value), self.reserve(), add)
                else:
                    add(self.value(part))
        if isinstance(node, ast.Tuple):
            tag = ast.Constant(values.TUPLE)
            self.put(from_library("_recast", Held(result), tag, at=node), result)
        return result

    _Tuple = _List

    def _Set(self, node: ast.Set, into: int | None) -> int:
        return self.value(from_library("set", ast.List(node.elts, ast.Load()), at=node), into)

    def _Dict(self, node: ast.Dict, into: int | None) -> int:
        result = self.built(values.DICT, [], None)
        for key, part in zip(node.keys, node.values, strict=True):
            with self.temporaries():
                if key is None:
                    self.emit(codes.OR_WITH, result, result, self.value(part))
                else:
                    self.emit(codes.SET_ITEM, 0, result, self.value(key), self.value(part))
        return result

    def iterator(self, over: ast.expr) -> int:
        with self.temporaries():
            operand = self.value(over)
        return self.emit(codes.ITERATE, self.reserve(2), operand)

    def loop(self, iterator: int, item: int, body: Callable[[int], None]) -> None:
        again, done = Label(), Label()
        self.place(again)
        self.jump(done, codes.NEXT, iterator, item)
        with self.perhaps(), self.temporaries():
            body(item)
        self.jump(again)
        self.place(done)

    def _comprehend(self, node: Any, innermost: Callable[[], None]) -> None:
        has_no_order = self.links.has_sets and getattr(node, "has_no_order", False)

        def iterator_of(loop: ast.comprehension) -> int:
            in_any_order = from_library("_in_any_order", loop.iter, at=loop.iter)
            return self.iterator(in_any_order if has_no_order else loop.iter)

        def nest(level: int, iterator: int) -> None:
            loop, skip = node.generators[level], Label()
            plain = self.variable(getattr(loop.target, "id", ""))

            def body(item: int) -> None:
                self.assign(loop.target, item)
                for test in loop.ifs:
                    self.branch(test, skip, when=False)
                if loop is node.generators[-1]:
                    innermost()
                else:
                    nest(level + 1, iterator_of(node.generators[level + 1]))
                self.place(skip)

            is_direct = plain and not plain.is_cell
            self.loop(iterator, plain.register if plain and is_direct else self.reserve(), body)

        with self.temporaries():
            first = iterator_of(node.generators[0])
            self.scopes.append({})
            names = (name for loop in node.generators for name in scopes.names_in(loop.target))
            for name in dict.fromkeys(names):
                if (variable := self.declare(name, name in self.shared)).is_cell:
                    self.make_cell(variable, has_value=False)
            nest(0, first)
            self.scopes.pop()

    def _ListComp(self, node: Any, into: int | None) -> int:
        result = self.built(values.LIST, [], None)

        def add() -> None:
            self.emit(codes.APPEND, 0, result, self.value(node.elt))

        self._comprehend(node, add)
        return result

    def _SetComp(self, node: ast.SetComp, into: int | None) -> int:
        listed: Any = ast.ListComp(node.elt, node.generators)
        listed.has_no_order = True
        return self.value(from_library("set", listed, at=node), into)

    def _DictComp(self, node: ast.DictComp, into: int | None) -> int:
        result = self.built(values.DICT, [], None)

        def add() -> None:
            self.emit(codes.SET_ITEM, 0, result, self.value(node.key), self.value(node.value))

        self._comprehend(node, add)
        return result

    def _fused(self, node: ast.Call, name: str) -> int:
        """`sum`, `any`, `all` or `next` of a generator expression."""
        generator: Any = node.args[0]
        first = {"sum": 0, "any": True, "all": False, "next": None}[name]
        result, done = self.move(self.reserve(), self.links.constant(first)), Label()
        if node.args[1:]:
            self.put(node.args[1], result)

        def take() -> None:
            if name == "sum":
                self.emit(codes.ADD, result, result, self.value(generator.elt))
            elif name == "next":
                self.put(generator.elt, result)
                self.jump(done)
            else:
                self.branch(generator.elt, done, when=name == "any")

        self._comprehend(generator, take)
        if name in ("any", "all"):
            self.move(result, self.links.constant(not first))
        elif name == "next" and not node.args[1:]:
            self.put(from_library("_none_left", at=node), result)
        self.place(done)
        return result

    def _kinds(self, node: ast.expr) -> list[int]:
        if isinstance(node, ast.Tuple | ast.BinOp):
            parts = node.elts if isinstance(node, ast.Tuple) else [node.left, node.right]
            return [tag for part in parts for tag in self._kinds(part)]
        if (name := getattr(node, "id", "")) in _TAGS:
            return list(_TAGS[name])
        (found,) = self.fixed(node) or (None,)
        if not isinstance(found, Namespace) or not found.tag:
            raise self.refuse(node, f"isinstance knows {', '.join(_TAGS)}, Player and Pile.")
        return [getattr(values, found.tag)]

    def _built_in(self, node: ast.Call, name: str, into: int | None) -> int | None:
        """The calls of Python's own functions that need no call."""
        given, count = node.args, -1 if node.keywords else len(node.args)
        if any(isinstance(each, ast.Starred) for each in given):
            count = -1
        if name in ("print", "breakpoint"):  # only Python itself runs these
            inside = (each for part in ast.iter_child_nodes(node) for each in ast.walk(part))
            for each in inside:
                is_loud = scopes.changes_something(each, set(), self.links.loud)
                if is_loud or isinstance(each, ast.NamedExpr):
                    problem = "print runs only under check, so what it prints may change nothing."
                    raise self.refuse(node, f"{problem} Work that out on a line of its own.")
            return self.nothing
        if given and getattr(given[0], "is_fused", False):
            return self._fused(node, name)
        if count == 1 and name in ("len", "_listed"):
            return self.operation(codes.LENGTH if name == "len" else codes.LISTED, into, given[0])
        if count == 1 and name == "float" and getattr(given[0], "value", 0) in ("inf", "-inf"):
            return self.links.constant(float(ast.literal_eval(given[0])))
        if count == 2 and name in ("min", "max"):
            result, done = self.put(given[0], self.reserve()), Label()
            with self.temporaries():
                other = self.value(given[1])
                pair = (result, other) if name == "max" else (other, result)
                self.jump(done, codes.JUMP_UNLESS, self.emit(codes.LESS, self.reserve(), *pair))
                self.move(result, other)
            self.place(done)
            return result
        if count == 2 and name == "isinstance":
            tags = Held(self.links.constant(tuple(self._kinds(given[1]))))
            return self._compare(ast.In(), from_library("_tag_of", given[0], at=node), tags, into)
        if name == "dict" and node.keywords and not given:
            keys: Any = [each.arg and ast.Constant(each.arg) for each in node.keywords]
            made = ast.copy_location(ast.Dict(keys, [each.value for each in node.keywords]), node)
            return self.value(ast.fix_missing_locations(made))
        if name == "round" and count != 1:
            raise self.refuse(node, "round takes one number here. For tenths: round(10 * x) / 10.")
        return None

    def _Call(self, node: ast.Call, into: int | None) -> int:
        function, name, given = node.func, scopes.called_name(node), list(node.args)
        is_own = self.variable(name) or (self.function.is_authors and name in self.links.shadowed)
        is_built_in = isinstance(function, ast.Name) and not is_own
        if is_built_in and (operand := self._built_in(node, name, into)) is not None:
            return operand
        if any(each.arg is None for each in node.keywords):
            raise self.refuse(node, "A rulebook cannot call with **. Name each argument.")
        holder = function.value if isinstance(function, ast.Attribute) else None
        if isinstance(holder, ast.Call) and scopes.called_name(holder) == "super":
            inherited = self.links.usable(
                self.links.inherited(name, node.lineno), name, node.lineno
            )
            function, holder = Held(self.links.constant(inherited)), None
            given.insert(
                0, ast.copy_location(ast.Name(self.function.parameters[0], ast.Load()), node)
            )
        is_method = holder is not None and not self.fixed(function)
        keywords = {str(each.arg): each.value for each in node.keywords}
        if is_method and name == "end" and (given or "reason" in keywords):
            reason = _fixed_words(given[0] if given else keywords["reason"])
            given[:1], keywords = (
                ([reason], keywords) if given else ([], keywords | {"reason": reason})
            )
            self.links.add_reason(reason)
        if is_choice := is_method and name == "choose":
            self.mark_start()
        with self.temporaries():
            if holder is not None and is_method:
                with self.temporaries():
                    operand = self.value(holder)
                attribute = self.links.attribute(name, self.authors_line(function))
                base = self.emit(codes.LOOK_UP, self.reserve(2), operand, attribute)
            else:
                base = self.put(function, self.reserve())
                self.reserve()
            if is_starred := any(isinstance(each, ast.Starred) for each in given):
                given = [ast.copy_location(ast.List(given, ast.Load()), node)]
            self.in_registers([*given, *keywords.values()])
        changed = (
            self.variable(getattr(holder, "id", "")) if name in scopes.CHANGING_A_VALUE else None
        )
        count = len(given) + len(keywords)
        return self.emit(
            *(codes.CALL if is_method else codes.CALL_PLAIN, self.result(into), base),
            *(codes.STARRED if is_starred else count, self.links.keywords(list(keywords))),
            arguments=count,
            is_loud=name == "_hold" or scopes.changes_something(node, self.fresh, self.links.loud),
            changes=1 << changed.register if changed else 0,
            is_choice=is_choice,
        )


def _fixed_words(reason: ast.expr) -> ast.expr:
    """Reports count the games that end for each reason, so a reason leaves out what varies."""
    if not isinstance(reason, ast.JoinedStr):
        return reason
    words = (str(part.value) if isinstance(part, ast.Constant) else "…" for part in reason.values)
    return ast.copy_location(ast.Constant("".join(words)), reason)

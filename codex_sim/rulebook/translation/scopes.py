"""Which names a function binds and borrows, and which of its calls change the game."""

import ast
from collections.abc import Iterable, Iterator
from typing import Any

COMPREHENSIONS = (ast.ListComp, ast.SetComp, ast.DictComp, ast.GeneratorExp)
FUNCTIONS = (ast.FunctionDef, ast.Lambda)
CHANGING_THE_GAME = {
    "choose", "choose_together", "roll", "next_round", "shuffle", "deal", "move_all", "move_to",
    "show_to",
}  # fmt: skip
CHANGING_A_VALUE = {
    "append", "extend", "insert", "pop", "remove", "clear", "reverse", "sort", "setdefault",
    "popitem", "update", "add", "discard",
}  # fmt: skip
FUSED = ("sum", "any", "all", "next")  # with a generator expression, into one loop
_TAKING_ALL = ("list", "tuple", "set", "dict", "sorted", "min", "max")
_FIRST_ITERABLE = ".0"


def parameters_of(node: Any) -> list[str]:
    given = node.args
    listed = [*given.posonlyargs, *given.args, *given.kwonlyargs, given.vararg]
    return [each.arg for each in listed if each]


def body_of(node: Any) -> list[ast.stmt]:
    if isinstance(node, ast.Lambda):
        return [ast.copy_location(ast.Return(node.body), node.body)]
    return list(node.body)


def defaults_of(node: Any) -> dict[str, ast.expr]:
    given = node.args
    positional = [each.arg for each in (*given.posonlyargs, *given.args)]
    found = dict(zip(positional[::-1], given.defaults[::-1], strict=False))
    named = zip(given.kwonlyargs, given.kw_defaults, strict=True)
    return dict(reversed(found.items())) | {each.arg: value for each, value in named if value}


def own_nodes(nodes: Iterable[ast.AST]) -> Iterator[ast.AST]:
    """All within these, but for the insides of further functions."""
    for node in nodes:
        yield node
        inner = defaults_of(node).values() if isinstance(node, FUNCTIONS) else None
        yield from own_nodes(ast.iter_child_nodes(node) if inner is None else inner)


def names_in(target: ast.AST) -> list[str]:
    found = (node for node in ast.walk(target) if isinstance(node, ast.Name))
    return [node.id for node in found if not isinstance(node.ctx, ast.Load)]


def locals_of(node: Any) -> list[str]:
    """Its parameters first."""
    nodes = list(own_nodes(body_of(node)))
    loops = (each.target for each in nodes if isinstance(each, ast.comprehension))
    of_loops = {id(name) for target in loops for name in ast.walk(target)}
    found, borrowed = parameters_of(node), set()
    for each in nodes:
        if isinstance(each, ast.Name) and not isinstance(each.ctx, ast.Load):
            found += [] if id(each) in of_loops else [each.id]
        elif isinstance(each, ast.FunctionDef):
            found += getattr(each, "assigns", [each.name])
        elif isinstance(each, ast.Nonlocal):
            borrowed |= set(each.names)
    return [name for name in dict.fromkeys(found) if name not in borrowed]


def free_names(node: Any) -> set[str]:
    """Those that it reads or sets, and does not bind itself."""
    if isinstance(node, ast.Name):
        return {node.id}
    if isinstance(node, FUNCTIONS):
        inside = set().union(*map(free_names, body_of(node))) - set(locals_of(node))
        return inside.union(*map(free_names, defaults_of(node).values()))
    found = set().union(*map(free_names, ast.iter_child_nodes(node)))
    if isinstance(node, COMPREHENSIONS):
        found -= {name for loop in node.generators for name in names_in(loop.target)}
        found |= free_names(node.generators[0].iter)
    return found


def called_name(node: ast.Call) -> str:
    return str(getattr(node.func, "attr", getattr(node.func, "id", "")))


class Simplifier(ast.NodeTransformer):
    """Leaves only those generator expressions that FUSED functions take.

    One that is used up at once becomes a list, and any other a call of a function that yields.
    """

    def __init__(self, shadowed: set[str]) -> None:
        self.shadowed = shadowed

    def visit_Call(self, node: ast.Call) -> ast.AST:
        name = called_name(node)
        is_built_in = isinstance(node.func, ast.Name) and name not in self.shadowed
        at = 1 if name == "choose" else 0
        given: Any = node.args[at] if node.args[at:] else None
        if isinstance(given, ast.GeneratorExp):
            is_alone = len(node.args) == 1
            if is_built_in and name in FUSED and not node.keywords and (is_alone or name == "next"):
                given.is_fused = True  # type: ignore[attr-defined]
                given.has_no_order = name != "next"  # type: ignore[attr-defined]
            elif (is_built_in and name in _TAKING_ALL and is_alone) or name in ("choose", "join"):
                node.args[at] = ast.copy_location(ast.ListComp(given.elt, given.generators), given)
                node.args[at].has_no_order = name in ("set", "sorted", "min", "max")  # type: ignore[attr-defined]
        return self.generic_visit(node)

    def visit_GeneratorExp(self, node: ast.GeneratorExp) -> ast.AST:
        self.generic_visit(node)
        if getattr(node, "is_fused", False):
            return node
        body: list[ast.stmt] = [ast.Expr(ast.Yield(node.elt))]
        for loop in node.generators[::-1]:
            for test in loop.ifs[::-1]:
                body = [ast.If(test, body, [])]
            is_first = loop is node.generators[0]
            over = ast.Name(_FIRST_ITERABLE, ast.Load()) if is_first else loop.iter
            body = [ast.For(loop.target, over, body, [])]
        assigns = [n.target.id for n in own_nodes(body) if isinstance(n, ast.NamedExpr)]
        function: Any = ast.parse("def generator(first): pass").body[0]
        function.args.args[0].arg, function.name = _FIRST_ITERABLE, "<generator>"
        function.body, function.assigns = [ast.Nonlocal(assigns), *body], assigns
        started: Any = ast.Name("_started", ast.Load())
        started.is_of_library = True
        call = ast.Call(function, [ast.Call(started, [node.generators[0].iter], [])], [])
        ast.copy_location(function, node)
        return ast.fix_missing_locations(ast.copy_location(call, node))


def fresh_names(node: Any) -> set[str]:
    """The locals that only ever hold a list or a dict that the function has made itself."""
    made, other = set[str](), set(parameters_of(node))
    for each in own_nodes(body_of(node)):
        if isinstance(each, ast.Assign):
            value = each.value.left if isinstance(each.value, ast.BinOp) else each.value
            is_copy = isinstance(value, ast.Call) and called_name(value) in (
                *_TAKING_ALL[:5],
                "copy",
            )
            is_new = is_copy or isinstance(value, (ast.List, ast.Dict, ast.Set, *COMPREHENSIONS))
            (made if is_new else other).update(*map(names_in, each.targets))
        elif isinstance(each, ast.For | ast.NamedExpr):
            other.update(names_in(each.target))
    return made - other


def changes_something(node: ast.AST, fresh: set[str], loud: set[str]) -> bool:
    """Whether this very node does. `loud` are the names of the functions that do."""
    if isinstance(node, ast.Call):
        name, holder = called_name(node), getattr(getattr(node.func, "value", None), "id", "")
        return name in loud or (name in CHANGING_A_VALUE and holder not in fresh)
    if isinstance(node, ast.Attribute):
        return not isinstance(node.ctx, ast.Load)
    if isinstance(node, ast.Subscript) and not isinstance(node.ctx, ast.Load):
        return getattr(node.value, "id", "") not in fresh
    return isinstance(node, ast.Nonlocal) and bool(node.names)


def loud_functions(tree: ast.Module) -> set[str]:
    """The names of all that may change something, whatever class they are in."""
    functions = [(n, fresh_names(n)) for n in ast.walk(tree) if isinstance(n, ast.FunctionDef)]
    loud = set(CHANGING_THE_GAME)
    while more := {
        node.name
        for node, fresh in functions
        if node.name not in loud and any(changes_something(n, fresh, loud) for n in ast.walk(node))
    }:
        loud |= more
    return loud

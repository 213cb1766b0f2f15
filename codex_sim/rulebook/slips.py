"""Slips that Python would run without a word, and that would give wrong results."""

import ast
import difflib
from collections.abc import Iterable, Iterator

from codex_sim.rulebook import plain, sheet
from codex_sim.rulebook.book import Book, FunctionMark
from codex_sim.rulebook.translation.scopes import CHANGING_A_VALUE, CHANGING_THE_GAME, own_nodes

_NEAR = 0.8  # difflib's ratio: `coin` is near `coins`, and `coil` is not

Slip = tuple[int, str]  # its line, and what is wrong


def refuse_slips(book: Book) -> None:
    nodes = list(ast.walk(book.tree))
    finders = (_missing_brackets, _misspelt_fields, _misspelt_words, _returned_winners)
    for line, problem in sorted(slip for find in finders for slip in find(book, nodes)):
        raise book.refusal(line, problem)


def _meant(written: str, known: Iterable[str]) -> str | None:
    """What a name that is not among the known ones is surely a slip for."""
    spelled = {each.lower(): each for each in known}
    found = difflib.get_close_matches(written.lower(), spelled, 1, _NEAR)
    return spelled[found[0]] if found and written not in known else None


def _missing_brackets(book: Book, nodes: list[ast.AST]) -> Iterator[Slip]:
    members = (*book.values["game"].items(), *book.values["player"].items())
    own = (name for name, member in members if isinstance(member, FunctionMark) and not member.kind)
    methods = {*CHANGING_THE_GAME, *CHANGING_A_VALUE, "end", *own}
    for node in nodes:
        if isinstance(node, ast.Expr) and (name := getattr(node.value, "attr", "")) in methods:
            yield node.lineno, f"This line does nothing. To call {name}, write {name}()."


def _misspelt_fields(book: Book, nodes: list[ast.AST]) -> Iterator[Slip]:
    declared = [*book.values["game"], *book.values["player"], *book.parameters]
    declared += [name for name in vars(plain.Player) if not name.startswith("_")]
    attributes = [node for node in nodes if isinstance(node, ast.Attribute)]
    for node in attributes:
        if isinstance(node.ctx, ast.Store) and (meant := _meant(node.attr, declared)):
            problem = f"No class has a field {node.attr}. Did you mean {meant}?"
            yield node.lineno, f"{problem} If not, give {node.attr} a first value in its class."
    unused = set(book.values["game"]) - {node.attr for node in attributes}
    for name in (node for node in nodes if isinstance(node, ast.Name) and node.id in unused):
        if meant := _meant(name.id, plain.SETTINGS):
            yield name.lineno, f"The rules never use {name.id}. Did you mean {meant}?"


def _misspelt_words(book: Book, nodes: list[ast.AST]) -> Iterator[Slip]:
    """Only in case or by a swap of letters, since the rules may well allow for further cards."""
    rows = book.stored["cards"]["tables"][sheet.TABLE] if book.columns else []
    for node in nodes:
        if isinstance(node, ast.Call) and getattr(node.func, "attr", "") in ("find", "count"):
            column, given = "name", node.args[:1]
        elif isinstance(node, ast.Compare) and isinstance(node.ops[0], ast.Eq | ast.NotEq):
            column, given = getattr(node.left, "attr", ""), node.comparators[:1]
        else:
            continue
        word = getattr(given[0], "value", None) if given else None
        if book.columns.get(column) == sheet.WORD and isinstance(word, str):
            known = {row[column] for row in rows}
            like = (each for each in known if sorted(each.lower()) == sorted(word.lower()))
            if word not in known and not word.isdigit() and (meant := min(like, default="")):
                yield node.lineno, f"No card's {column} is {word!r}. Did you mean {meant!r}?"


def _returned_winners(book: Book, nodes: list[ast.AST]) -> Iterator[Slip]:
    play = book.values["game"].get("play")
    for node in nodes:
        if isinstance(node, ast.FunctionDef) and node.lineno == getattr(play, "line", 0):
            for each in own_nodes(node.body):
                given = each.value if isinstance(each, ast.Return) else None
                if isinstance(given, ast.Name | ast.Attribute | ast.Subscript | ast.List):
                    problem = "What play returns is not used. To name the winners, write"
                    yield given.lineno, f'{problem} self.end("a reason", winners=[player]).'

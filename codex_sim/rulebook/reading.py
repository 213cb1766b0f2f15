"""From a rulebook's file to a `Book`. Only this runs the author's Python."""

import ast
import importlib.util
import inspect
import itertools
import math
import re
import traceback
from pathlib import Path
from types import CodeType, FunctionType, ModuleType
from typing import Any

from codex_sim.errors import InputError
from codex_sim.machine.layout import MOST_SEATS
from codex_sim.rulebook import plain, sheet
from codex_sim.rulebook.book import Book, RulebookError, hash_of, is_function
from codex_sim.rulebook.slips import refuse_slips

_LARGEST_FILE = 1_000_000
_MOST_VALUES = 40_000
_GIVEN = {
    plain.Game: ("players", "box", "rounds", "roll", "next_round", "choose_together", "end"),
    plain.Player: ("seat", "left", "rivals", "choose"),
}
_FROM_MODULES = {
    math: ("floor", "ceil", "prod"),
    itertools: ("chain", "combinations", "pairwise", "permutations", "product"),
}
_BUILT_IN = (abs, all, any, bool, dict, int, len, list, max, min, set, sorted, str, sum, tuple)
_IN_THE_LIBRARY = [
    *_BUILT_IN,
    *(getattr(m, n) for m, names in _FROM_MODULES.items() for n in names),
]


def read_book(path: Path) -> Book:
    try:
        with path.open("rb") as file:
            data = file.read(_LARGEST_FILE + 1)
        source = importlib.util.decode_source(data)
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}.") from None
    except (SyntaxError, ValueError):
        raise RulebookError(f"{path} is not text in UTF-8. Save it again as that.") from None
    if len(data) > _LARGEST_FILE:
        raise RulebookError(f"{path} is larger than the limit of {_LARGEST_FILE:,} bytes.")
    module = run_source(source, path.name)
    kind = game_class(module, path.name)
    head = Book({"file": path.name, "source": source})
    _check_classes(head, kind, module)
    encode, seats = _Encoder(head, module), kind.seats
    used = {node.id for node in ast.walk(head.tree) if isinstance(node, ast.Name)}
    own = members_of(kind)
    rules = {name: rule for name, rule in own.items() if isinstance(rule, plain.Rule)}
    values = {
        "module": encode.each({name: v for name, v in module.items() if name in used}),
        "game": encode.each({name: value for name, value in own.items() if name not in rules}),
        "player": encode.each(members_of(kind.player)),
    }
    seats = range(seats, seats + 1) if isinstance(seats, int) else seats
    columns, cards = sheet.read(path.parent / kind.cards) if kind.cards else ({}, None)
    facts = {
        "name": kind.__name__.lower(),
        "title": re.sub(r"(?<=[a-z])(?=[A-Z])|_", " ", kind.__name__),
        "about": inspect.cleandoc(kind.__dict__.get("__doc__") or module["__doc__"] or ""),
        "seats": [seats.start, seats.stop, seats.step],
        "aim": kind.aim,
        "parameters": {name: [r.default, r.low, r.high] for name, r in rules.items()},
        "columns": columns,
        "sheet": kind.cards,
        "cards": cards and cards.to_json(),
    }
    book = Book(head.stored | facts | {"values": values})
    refuse_slips(book)
    return Book(book.stored | {"code": hash_of(book)})


def run_source(source: str, file: str) -> dict[str, Any]:
    module: dict[str, Any] = {"__name__": "rulebook", "__file__": file, "__doc__": None}
    book = Book({"file": Path(file).name, "source": source})
    try:
        exec(compile(source, file, "exec", dont_inherit=True), module)
    except SyntaxError as error:
        raise book.refusal(error.lineno or 1, f"Python cannot read this: {error.msg}.") from None
    except (Exception, SystemExit) as error:
        lines = [f.lineno for f in traceback.extract_tb(error.__traceback__) if f.filename == file]
        problem = f"{type(error).__name__}: {error}."
        if isinstance(error, ModuleNotFoundError):
            problem += " A rulebook is one file, so that a run can keep it whole."
        raise book.refusal(lines[-1] or 1 if lines else 1, problem) from error
    return module


def game_class(module: dict[str, Any], file: str) -> type[plain.Game]:
    kinds = {v for v in module.values() if isinstance(v, type) and issubclass(v, plain.Game)}
    last = [kind for kind in kinds if not any(kind in other.__mro__[1:] for other in kinds)]
    if not last or last == [plain.Game]:
        raise RulebookError(
            f"{file} is no rulebook: it has no subclass of codex_sim.rulebook.Game. "
            "If it registers a game of kernels, give it as --plugin FILE, before the command."
        )
    if len(last) > 1:
        names = " and ".join(sorted(kind.__name__ for kind in last))
        raise RulebookError(f"{file} holds several games, {names}. Keep one in each file.")
    return last[0]


def members_of(kind: type, start: int = 0) -> dict[str, Any]:
    """What the author gave a class and its parents, in the order of the file."""
    found: dict[str, Any] = {}
    for parent in kind.__mro__[start:][::-1]:
        if parent.__module__ not in (plain.__name__, "builtins"):
            found |= {n: value for n, value in vars(parent).items() if not n.startswith("__")}
    is_game = issubclass(kind, plain.Game)
    return {
        name: value for name, value in found.items() if not (is_game and name in plain.SETTINGS)
    }


def _check_classes(book: Book, kind: type[plain.Game], module: dict[str, Any]) -> None:
    def refuse(owner: type, name: str, problem: str) -> RulebookError:
        classes = [n for n in ast.walk(book.tree) if isinstance(n, ast.ClassDef)]
        own = [n for n in classes if n.name in [parent.__name__ for parent in owner.__mro__]]
        inner: Any = (
            node for each in own for line in each.body for node in (line, *_targets(line))
        )
        named = [n.lineno for n in inner if name in (getattr(n, "id", 0), getattr(n, "name", 0))]
        return book.refusal([*named, *(each.lineno for each in own), 1][0], problem)

    seats = getattr(kind, "seats", None)
    listed = [seats] if type(seats) is int else seats if isinstance(seats, range) else []
    if not listed or not 1 <= listed[0] <= listed[-1] <= MOST_SEATS:
        problem = f"Give the game its seats, within 1 to {MOST_SEATS}: seats = 2, or range(2, 5)."
        raise refuse(kind, "seats", problem)
    if kind.aim not in plain.AIMS:
        raise refuse(kind, "aim", 'The aim is "highest", "lowest" or "score".')
    if not (isinstance(kind.player, type) and issubclass(kind.player, plain.Player)):
        raise refuse(kind, "player", "player must name a subclass of Player, with no brackets.")
    for own in module.values():
        is_own = isinstance(own, type) and plain.Player in own.__mro__[1:]
        if is_own and kind.player is plain.Player:
            raise refuse(kind, "", f"Tell the game its players' class: player = {own.__name__}.")
    if not isinstance(kind.cards, str | None):
        problem = 'cards names the spreadsheet, as in "cards.csv". Call a field something else.'
        raise refuse(kind, "cards", problem)
    if kind.play is plain.Game.play:
        raise refuse(kind, "", "The game needs a method play(self), which plays a whole game.")
    for owner, base in ((kind, plain.Game), (kind.player, plain.Player)):
        for name, value in members_of(owner).items():
            if name in _GIVEN[base]:
                problem = f"Every {base.__name__} has a {name} already. Give yours another name."
                raise refuse(owner, name, problem)
            if value is plain.Pile:
                raise refuse(owner, name, "Write Pile(), with its brackets.")
            if isinstance(value, plain.Rule) and base is plain.Player:
                raise refuse(owner, name, "A Rule belongs in the game's class, not the player's.")
            if isinstance(value, plain.Pile) and (value._seen_by, base) == ("owner", plain.Game):
                problem = 'The game\'s own piles have no owner: use "everyone" or "nobody".'
                raise refuse(owner, name, problem)
        for parent in owner.__mro__[: owner.__mro__.index(base)]:
            for name, value in vars(parent).items():
                if name.startswith("__") and callable(value) and name != "__annotate_func__":
                    problem = (
                        f"A rulebook cannot have a method {name}. Give each field its first value "
                        "in the class, as in coins = 3, and set up the game at the top of play."
                    )
                    raise refuse(owner, name, problem)


def _targets(statement: ast.stmt) -> list[ast.expr]:
    return statement.targets if isinstance(statement, ast.Assign) else []


class _Encoder:
    """Values as JSON. One that cannot be used is refused only where a rule reads it."""

    def __init__(self, book: Book, module: dict[str, Any]) -> None:
        self.book, self.module, self.count = book, module, 0
        self.numbers: dict[int, tuple[int, Any]] = {}  # by `id`; it keeps each object alive
        self.open: set[int] = set()

    def each(self, values: dict[str, Any]) -> dict[str, Any]:
        return {name: self(value) for name, value in values.items()}

    def __call__(self, value: Any) -> Any:
        self.count += 1
        if self.count > _MOST_VALUES:
            raise RulebookError(
                f"{self.book.file} has more than {_MOST_VALUES:,} values in its constants and "
                "first values, which is the limit."
            )
        if value is None or type(value) in (bool, int, str):
            return value
        if id(value) in self.open:
            return {"unusable": "something that holds itself"}
        if id(value) in self.numbers:
            return {"same": self.numbers[id(value)][0]}
        self.open.add(id(value))
        encoded = self._encoded(value)
        self.open.remove(id(value))
        if next(iter(encoded)) in ("list", "dict", "set", "pile", "function", "namespace"):
            self.numbers[id(value)] = len(self.numbers), value
            encoded["number"] = self.numbers[id(value)][0]
        return encoded

    def _encoded(self, value: Any) -> dict[str, Any]:
        kind = type(value)
        if kind is float:
            return {"fraction": repr(value)}
        if kind in (list, tuple):
            return {kind.__name__: [self(part) for part in value]}
        if kind is dict:
            return {"dict": [self(pair) for pair in value.items()]}
        if kind in (set, frozenset):
            return {"set": [self(part) for part in sorted(value, key=repr)]}
        if kind is range:
            return {"range": [value.start, value.stop, value.step]}
        if kind is plain.Pile:
            return {"pile": value._seen_by}
        if any(value is each for each in _IN_THE_LIBRARY):
            return {"library": value.__name__}
        if kind is property and value.fset is None:
            return self._function(value.fget, "property")
        if kind is staticmethod:
            return self._function(value.__func__, "static")
        if kind is FunctionType:
            return self._function(value, "")
        if isinstance(value, ModuleType | type):
            return self._namespace(value)
        if kind is property:
            return {"unusable": "a property with a setter"}
        return {"unusable": f"an object of the class {kind.__name__}"}

    def _namespace(self, value: Any) -> dict[str, Any]:
        members, inherited, tag = {}, {}, ""
        if value in _FROM_MODULES:
            names = (*_FROM_MODULES[value], "inf", "pi")
            members = {name: getattr(value, name) for name in names if hasattr(value, name)}
        elif isinstance(value, type) and issubclass(value, plain.Holder | plain.Pile):
            members, inherited = members_of(value), members_of(value, 1)
            members = {n: m for n, m in members.items() if n.isupper() or callable(m)}
            inherited = {n: m for n, m in inherited.items() if callable(m)}
            bases = plain.Game, plain.Player, plain.Pile
            tag = next(base.__name__.upper() for base in bases if issubclass(value, base))
        parts = {"members": self.each(members), "inherited": self.each(inherited), "tag": tag}
        return {"namespace": value.__name__, **parts}

    def _function(self, function: Any, kind: str) -> dict[str, Any]:
        node = getattr(function, "__globals__", None) is self.module and self._node(
            function.__code__
        )
        if not node:
            return {"unusable": "a function from another file"}
        parameters = inspect.signature(function, follow_wrapped=False).parameters.values()
        defaults = {p.name: p.default for p in parameters if p.default is not p.empty}
        cells = zip(function.__code__.co_freevars, function.__closure__ or (), strict=True)
        known = {name: cell.cell_contents for name, cell in cells if name != "__class__"}
        taken = {"defaults": self.each(defaults), "known": self.each(known), "kind": kind}
        return {"function": [node.lineno, node.col_offset], **taken}

    def _node(self, code: CodeType) -> Any:
        """Of several on one line, the innermost that holds all of the code's own positions."""
        spots = [(a, c) for a, b, c, d in code.co_positions() if a and c is not None and (c or d)]
        found = None
        for node in filter(is_function, ast.walk(self.book.tree)):
            own: Any = node
            first = min(each.lineno for each in [own, *getattr(own, "decorator_list", ())])
            if (first, getattr(own, "name", "<lambda>")) == (code.co_firstlineno, code.co_name):
                start, end = (own.lineno, own.col_offset), (own.end_lineno, own.end_col_offset)
                if not isinstance(own, ast.Lambda) or all(start <= spot <= end for spot in spots):
                    found = node
        return found

"""What to write in place of the Python that the machine cannot run."""

import ast

_FIELDS = "Keep it in a field of the game or of a player."
_CHANCE = "Chance must come from self.roll(sides) or pile.shuffle(), so that a seed repeats a game."
_OWN_CLASSES = "Use tuples, lists and dicts, or fields of the game and the players."

SYNTAX: dict[type, str] = {
    ast.Try: "A rulebook cannot catch errors. Test first with if, and leave out try.",
    ast.TryStar: "A rulebook cannot catch errors. Test first with if, and leave out try.",
    ast.With: "A rulebook cannot use with, since it opens no files in play.",
    ast.Match: "A rulebook cannot use match. Write if and elif.",
    ast.Global: f"A global variable would carry over from one game to the next. {_FIELDS}",
    ast.Import: "Put the import at the top of the file.",
    ast.ImportFrom: "Put the import at the top of the file.",
    ast.ClassDef: f"A rulebook cannot make classes in play. {_OWN_CLASSES}",
    ast.Slice: "A slice must stand alone between its brackets.",
    ast.Starred: "A star cannot stand here. Put it inside a list.",
    ast.Yield: "yield must stand on a line of its own.",
    ast.MatMult: "A rulebook has no operator @. Write the sum with a loop.",
}

NAMES = {
    "random": _CHANCE,
    "Pile": "Piles cannot be made in play. Give the game or the player a field: aside = Pile().",
    "input": "Ask with player.choose(question, options).",
    "getattr": "Write the field's name out, or keep such values in a dict.",
    "setattr": "Write the field's name out, or keep such values in a dict.",
    "hasattr": "Give the field a first value such as None, and test that.",
    "type": "Use isinstance(value, int), and so on.",
    "Counter": "Count with a dict: counts[key] = counts.get(key, 0) + 1.",
    "defaultdict": "Use a plain dict, with get or setdefault.",
    "deque": "Use a list, with pop(0) and append.",
    "deepcopy": "Copy each list, as in [list(row) for row in board].",
    "copy": "Copy each list, as in [list(row) for row in board].",
    "frozenset": "Use set(...), or tuple(sorted(...)) as a dict's key.",
    "sqrt": "Write number ** 0.5.",
    "format": "Write an f-string.",
    "itemgetter": "Write a lambda, as in key=lambda pair: pair[1].",
    "attrgetter": "Write a lambda, as in key=lambda card: card.cost.",
}
for _name in ("randint", "randrange", "choice", "shuffle", "sample", "uniform"):
    NAMES[_name] = _CHANCE


def for_syntax(node: ast.AST) -> str:
    return SYNTAX.get(
        type(node), "A rulebook cannot run this kind of Python. Write it more plainly."
    )


def for_name(name: str, what: str = "") -> str:
    """`name` may have a dot, and `what` says what it is."""
    remedies = [NAMES[part] for part in name.split(".") if part in NAMES]
    default = _OWN_CLASSES if "class" in what else "Write what it does as a function in this file."
    which = f", which is {what}" if what and not remedies else ""
    return f"A rulebook cannot use {name} in play{which}. {[*remedies, default][0]}"

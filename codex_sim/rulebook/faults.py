"""An error in play, as the author's own traceback, with the command that repeats it."""

from typing import Any

from codex_sim.commands import command_line
from codex_sim.errors import shown
from codex_sim.machine import codes, layout, values
from codex_sim.rulebook import words
from codex_sim.rulebook.book import RulebookError
from codex_sim.rulebook.position import CardRef, Opaque, PileRef, Position, SeatRef

_MOST_FRAMES, _MOST_MOVES = 12, 3000
_KINDS = {
    CardRef: "a card", PileRef: "a pile", SeatRef: "a player", type(None): "None", bool: "a number",
    int: "a number", float: "a fraction", str: "a word", list: "a list", tuple: "a tuple",
    dict: "a dict", range: "a range",
}  # fmt: skip
_WANTED = {
    values.INT: "a whole number that fits", values.WORD: "a word", values.PILE: "a pile",
    values.PLAYER: "a player",
}  # fmt: skip
_SIGNS = "+ - * // % / ** & | ^ << >> += -= *= &= |= ^= == < <= in".split()  # noqa: SIM905
_ON_PILES = ". Cards move by card.move_to(pile), pile.deal(to) and pile.move_all(to)"
_MESSAGES = {
    codes.BY_ZERO: "ZeroDivisionError: division by zero",
    codes.TOO_LARGE: "OverflowError: a number has passed the limit of 10**17",
    codes.NO_INDEX: "IndexError: {kind} of length {length} has no item {two}",
    codes.NO_KEY: "KeyError: the dict has no key {two}",
    codes.BAD_KEY: "TypeError: {kind} cannot be a dict's key. Use a tuple",
    codes.UNCHANGING: "TypeError: {kind} that is a constant, or is `players` or `rivals`, cannot "
    "change. Change a copy, made with list(...) or dict(...), or make it a field",
    codes.WRONG_LENGTH: "ValueError: {length} values cannot be unpacked into {two} names",
    codes.NOT_CALLABLE: "TypeError: {kind} cannot be called. Leave out the brackets",
    codes.WRONG_ARGUMENTS: "TypeError: {function} was called with other arguments",
    codes.WRONG_KIND: "TypeError: {one} stands where {wanted} is needed",
    codes.EMPTY_PILE: "IndexError: {one} is empty, so it has no top card",
    codes.NO_OPTIONS: "ValueError: {one} has no options to choose from. Test for that first, or "
    "give may_pass=True",
    codes.MANY_OPTIONS: f"ValueError: a choice has more options than the limit of "
    f"{layout.MOST_OPTIONS:,}. Split it into two choices",
    codes.BAD_OPTION: "TypeError: {kind} cannot be an option. Offer cards, players, piles, "
    "numbers, words or tuples of these",
    codes.BAD_SCORE: f"ValueError: a score or tie break is a whole number within "
    f"±{layout.LARGEST_SCORE:,}, and {{one}} is not. To round down, divide with //",
    codes.BAD_REASON: "ValueError: the reason for an end must be words that stand in the file, "
    "and {one} is not",
    codes.ENDLESS_LOOP: f"RuntimeError: a loop has no end: it went round {layout.MOST_STEPS:,} "
    "times, which is the limit, and nobody was asked anything",
    codes.ENDLESS_CALLS: f"RecursionError: calls within calls have passed the limit of "
    f"{layout.MOST_CALLS}",
    codes.ENDLESS_GAME: f"RuntimeError: the game has no end after {layout.MOST_DECISIONS:,} "
    "decisions, which is the limit. Bots may never try to end it, so give it a last round",
    codes.NO_ROOM: f"MemoryError: the game's lists, dicts and words hold more than the limit of "
    f"{layout.MOST_VALUES:,} values",
    codes.NO_ORDER: "TypeError: {kind} and {other_kind} cannot be compared here. To sort cards or "
    "players, give key=",
    codes.NO_ATTRIBUTE: "AttributeError: {kind} has no {name}{hint}",
    codes.CANNOT_SET: "AttributeError: the rules cannot set {name} of {kind}. Only the game and "
    "the players have fields",
    codes.UNBOUND: "UnboundLocalError: {variable} has no value yet",
}


def _kind(value: Any) -> str:
    return value.what if isinstance(value, Opaque) else _KINDS.get(type(value), "a set")


def cause_of(position: Position) -> str:
    program, fault = position.linked.program, int(position.head["fault"])
    raw = position.head["culprits"].tolist()
    one, two = position.read(raw[0]), position.read(raw[1])
    instruction = position.setup["code"][position.head["pc"] - 1]
    op, operand = int(instruction["op"]), int(instruction["c"])

    def said(value: Any) -> str:
        is_plain = isinstance(value, str | bool | None)
        return shown(value) if is_plain else words.in_words(position, value, None)[:200]

    if fault == codes.RAISED:
        parts = two if isinstance(two, tuple) else [two]
        text = "".join(words.in_words(position, part, None) for part in parts)
        return f"{one}: {text}" if text else str(one)
    if fault == codes.WRONG_TYPES:
        if op == codes.CONTAINS and isinstance(one, PileRef):
            return f"TypeError: a pile holds cards, and not names. Write pile.count({said(two)})"
        if op < len(_SIGNS):
            return f"TypeError: {_SIGNS[op]} cannot be used on {_kind(one)} and {_kind(two)}"
        if op in (codes.ITEM, codes.SET_ITEM):
            hint = ". Use pile.top, or list(pile)[...]" if isinstance(one, PileRef) else ""
            verb = "set" if op == codes.SET_ITEM else "read"
            return f"TypeError: an item of {_kind(one)} cannot be {verb} with [{said(two)}]{hint}"
        return f"TypeError: {_kind(one)} has no {'len' if op == codes.LENGTH else 'items'}"
    function = None
    if fault == codes.WRONG_ARGUMENTS:
        first = position.memory[(raw[0] >> values.BITS) + 2]
        function = program.functions[position.memory[first] >> values.BITS]
    return _MESSAGES[fault].format(
        one=said(one),
        two=said(two),
        kind=_kind(one),
        other_kind=_kind(two),
        length=len(one) if isinstance(one, list | tuple | range) else 0,
        hint=_ON_PILES if isinstance(one, PileRef) else "",
        wanted=_WANTED.get(raw[1]),
        name=next((name for name, number in program.names.items() if number == operand), ""),
        variable=program.constants[~operand] if fault == codes.UNBOUND else "",
        function=function and f"{function.name}({', '.join(function.parameters)})",
    )


def traceback_of(position: Position) -> list[str]:
    book, lines = position.linked.program.book, []
    frames = [frame for frame in position.frames() if frame.function.is_authors]
    for place, frame in enumerate(frames):
        if min(place, len(frames) - 1 - place) < _MOST_FRAMES // 2:
            lines.append(f'  File "{book.file}", line {frame.line}, in {frame.function.name}')
            lines.append(f"    {book.line(frame.line)}")
        elif place == _MOST_FRAMES // 2:
            lines.append(f"  [{len(frames) - _MOST_FRAMES} more calls]")
    return lines


def fault_of(position: Position, file: str) -> RulebookError:
    moves = position.record["moves"][: position.head["decisions"]].tolist()
    flags = ["--players", position.players, f"--deal={position.record['engine_dice']['key']}"]
    flags += ["--moves", ",".join(map(str, moves[:_MOST_MOVES]))] if moves else []
    for name, value in position.linked.changed_rules.items():
        flags += ["--set", f"{name}={value}"]
    lines = [
        f"{position.linked.program.book.file} met an error after {len(moves):,} moves.",
        "Traceback (most recent call last):",
        *traceback_of(position),
        f"{cause_of(position).rstrip('.')}.",
        "This repeats the deal and the moves in plain Python, where print and breakpoint() work:",
        f"  {command_line('check', file, *flags)}",
    ]
    if position.linked.has_other_cards:
        lines.append("Add the flags that changed the cards.")
    return RulebookError("\n".join(lines))

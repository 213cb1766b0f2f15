"""One function's instructions, and which registers each leaves to be read later."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace

from codex_sim.machine import codes

_JUMPS = (codes.JUMP, codes.JUMP_IF, codes.JUMP_UNLESS, codes.NEXT)
_CALLS = (codes.CALL, codes.CALL_PLAIN)
_ENDS = (codes.JUMP, codes.RETURN, codes.FINISH)
_WITHOUT_RESULT = (
    *_ENDS, codes.JUMP_IF, codes.JUMP_UNLESS, codes.SET_ATTRIBUTE, codes.SET_ITEM, codes.APPEND,
    codes.CHECK, codes.SUSPEND, codes.YIELD,
)  # fmt: skip


@dataclass(eq=False)
class Label:
    place: int = -1


@dataclass
class Instruction:
    op: int
    a: int
    b: int
    c: int
    d: int
    line: int
    target: Label | None = None
    arguments: int = 0  # of a call: how many registers they fill
    is_loud: bool = False  # it changes the game, or a value that outlives this function
    changes: int = 0  # a mask of the registers whose own list or dict it changes
    is_choice: bool = False
    starts: bool = False  # a statement or a choice, so a lead-in may begin here
    lead_in: int = -1
    live: int = 0  # a mask of the registers that are needed after a pause in it

    @property
    def reads(self) -> int:
        op, registers = self.op, [self.b]
        if op == codes.BUILD:
            registers = list(range(self.b, self.b + self.c))
        elif op in _CALLS:
            registers += range(self.b + 1 + (op == codes.CALL_PLAIN), self.b + 2 + self.arguments)
        elif op == codes.NEXT:
            registers.append(self.b + 1)
        elif op < codes.ITERATE or op in (codes.IS, codes.APPEND, codes.SET_ITEM):
            registers.append(self.c)
        if op in (codes.SET_ATTRIBUTE, codes.SET_ITEM):
            registers.append(self.d)
        return sum(1 << register for register in set(registers) if register >= 0)

    @property
    def writes(self) -> int:
        if self.op in _WITHOUT_RESULT:
            return 0
        count = 2 if self.op in (codes.ITERATE, codes.LOOK_UP) else 1
        return (1 << (self.c if self.op == codes.UNPACK else count)) - 1 << self.a


@dataclass(eq=False)
class Function:
    name: str
    is_authors: bool
    line: int
    parameters: list[str] = field(default_factory=list)  # without `*rest`
    required: int = 0
    positional: int = 0
    has_rest: bool = False
    registers: int = 0
    variables: dict[int, tuple[str, bool]] = field(default_factory=dict)  # name, whether in a cell
    code: list[Instruction] = field(default_factory=list)
    native: int | None = None
    entry: int = 0


def finish(function: Function, unset: int) -> None:
    """Fill in each instruction's `live`, and give choices their lead-ins."""
    code = function.code
    before = _live_before(code)
    for place, each in enumerate(code):
        after = before[place + 1] & ~each.writes
        each.live = before[place] if each.op == codes.NEXT else after
    for place, each in enumerate(list(code)):
        if each.is_choice and (start := _earliest_start(code, before, place)) is not None:
            each.live |= before[start]
            each.lead_in = len(code)
            code += list(_rehearsal(code, start, place, unset))


def _live_before(code: list[Instruction]) -> list[int]:
    effects = [(each.reads, ~each.writes, each.op not in _ENDS, each.target) for each in code]
    live, is_settled = [0] * (len(code) + 1), False
    while not is_settled:
        is_settled = True
        for place in range(len(code) - 1, -1, -1):
            reads, kept, goes_on, target = effects[place]
            found = reads | (live[place + 1] & kept if goes_on else 0)
            found |= live[target.place] if target else 0
            if found != live[place]:
                live[place], is_settled = found, False
    return live


def _earliest_start(code: list[Instruction], before: list[int], choice: int) -> int | None:
    """From where the instructions up to a choice can be run again, to find its options anew."""
    jumps = [(place, each.target.place) for place, each in enumerate(code) if each.target]
    written, found = 0, None
    for start in range(choice - 1, -1, -1):
        each = code[start]
        if each.is_loud or each.op in (codes.YIELD, codes.SUSPEND):
            break
        written |= each.writes | each.changes | (3 << each.b if each.op == codes.NEXT else 0)
        if each.op in _CALLS:  # its function works in all the registers from here on
            written |= -1 << each.b
        is_entered = any(start < to <= choice and not start <= at < choice for at, to in jumps)
        if each.starts and not is_entered and not written & before[start]:
            found = start
    return found


def _rehearsal(
    code: list[Instruction], start: int, choice: int, unset: int
) -> Iterator[Instruction]:
    """A copy of those instructions, which fails wherever they would not reach the choice."""
    first, line = len(code), code[choice].line
    failure = Label(first + choice - start + 1)
    for each in code[start:choice]:
        if each.op in (codes.RETURN, codes.FINISH):
            yield Instruction(codes.JUMP, 0, unset, 0, 0, line, failure)
        elif each.target and start <= each.target.place <= choice:
            yield replace(each, target=Label(each.target.place - start + first))
        else:
            yield replace(each, target=each.target and failure)
    yield Instruction(codes.JUMP, 0, unset, 0, 0, line, Label(choice))
    yield Instruction(codes.CHECK, 0, unset, 0, 0, line)

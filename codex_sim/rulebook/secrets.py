"""Refusing a rulebook that keeps a secret in a variable. `machine/trial.py` finds the case."""

from collections.abc import Iterator
from typing import Any, NamedTuple

from codex_sim.engine.game import Game
from codex_sim.engine.random import restart
from codex_sim.engine.records import NOBODY, blank, blanks
from codex_sim.errors import InputError
from codex_sim.machine import layout, trial
from codex_sim.machine.values import OPEN
from codex_sim.rulebook.book import RulebookError
from codex_sim.rulebook.position import CardRef, Frame, Position

QUICK, THOROUGH = 20_000, 500_000  # steps, for each number of players that is tried
_FALSE_ALARMS = 20


class Leak(NamedTuple):
    error: RulebookError
    is_to_the_chooser: bool  # or else only to a seat that is not asked, which no bot is


def leaks(game: Game, steps: int) -> Iterator[Leak]:
    """With the fewest players and with the most. At most one is to a seat that is not asked."""
    counts, tries_rivals = game.spec.players, True
    for players in sorted({counts[0], counts[-1]}):
        try:
            setup = game.setup(players)
        except InputError:
            continue
        states, job = blanks(layout.STATE, 5), blank(trial.TRIAL)
        job.steps = steps
        restart(job["stream"], players)
        for _ in range(_FALSE_ALARMS if setup["cards"] else 0):
            job.tries_rivals = tries_rivals
            trial.compiled_search().call(setup, states, job)
            if job.seat == NOBODY:
                break
            one, other = (
                Position(setup, states[at]) for at in (trial.ONES_WORLD, trial.OTHERS_WORLD)
            )
            if error := _difference(one, other):
                is_to_the_chooser = job.seat == one.record["player"]
                tries_rivals &= is_to_the_chooser
                yield Leak(error, is_to_the_chooser)


def _plain(position: Position, value: Any) -> Any:
    """Like cards are one and the same here."""
    if isinstance(value, list | tuple | dict):
        parts = value.items() if isinstance(value, dict) else value
        return [_plain(position, part) for part in parts]
    if isinstance(value, CardRef):
        pile = None if value.value & OPEN else int(position.cards[value.number]["pile"])
        return position.kinds[value.number], pile
    return value


def _difference(one: Position, other: Position) -> RulebookError | None:
    book = one.linked.program.book
    asked = next(frame.line for frame in one.frames()[::-1] if frame.function.is_authors)
    for frame, its in zip(one.frames(), other.frames(), strict=False):
        if (frame.function, frame.place) != (its.function, its.place):
            line = frame.line if frame.function.is_authors else asked
            return book.refusal(
                line,
                f"A hidden card decides whether this line or line {its.line} asks the question, "
                "and the player cannot see which. A bot that thinks ahead would find out. Ask "
                "once, and look at the card after the choice.",
            )
        for (register, value), (_, second) in zip(one.held(frame), other.held(its), strict=True):
            if _plain(one, value) != _plain(other, second) and frame.function.is_authors:
                name = frame.function.variables.get(register, ("A value of this line",))[0]
                return book.refusal(
                    _where_set(frame, register),
                    f"{name} is worked out from a hidden card, and is still needed after the "
                    f"choice in line {asked}, whose player cannot know it. A bot that thinks ahead "
                    "would find it out. Work it out after that choice; or if all may know it, "
                    "keep it in a field.",
                )
    return None


def _where_set(frame: Frame, register: int) -> int:
    """The nearest line before the choice that gives it a value. A parameter has that of `def`."""
    code = frame.function.code
    places = (*range(frame.place - 1, -1, -1),)
    setters = (
        code[at].line for at in places if (code[at].writes | code[at].changes) >> register & 1
    )
    return next(setters, frame.function.line)

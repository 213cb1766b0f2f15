"""A position in words: what a seat sees, what an option is called, and what happened in a step."""

from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import groupby
from typing import Any

from codex_sim.engine.game import State
from codex_sim.engine.parts import Situation
from codex_sim.engine.records import blank
from codex_sim.machine import codes, layout
from codex_sim.machine.knowledge import is_face_up
from codex_sim.rulebook.book import OrderedSet
from codex_sim.rulebook.position import CardRef, Opaque, PileRef, Position, SeatRef, position_of
from codex_sim.tables.text import listed

PASS, HIDDEN_CARD = "pass", "a hidden card"
_MOST_NAMED = 3  # of cards that all could see before they moved
_EVENT = 5  # values of a story


def pile_name(position: Position, number: int) -> str:
    slot = position.linked.piles[number]
    return f"the {slot.title}" if slot.owner is None else f"seat {slot.owner}'s {slot.title}"


def cards_in_words(position: Position, kinds: Iterable[int | None]) -> str:
    """As in "Shed, 3 × Penny and 2 unseen cards"."""
    counts = Counter(kinds)
    unseen = counts.pop(None, 0)
    parts = [
        position.name_of(kind) if count == 1 else f"{count} × {position.name_of(kind)}"
        for kind, count in sorted(counts.items())
        if kind is not None
    ]
    if unseen:
        what = "unseen card" if parts else "card"
        parts.append(f"{unseen} {what}s" if unseen > 1 else f"{'an' if parts else 'a'} {what}")
    return listed(parts, most=len(parts))


def as_data(position: Position, value: Any, seat: int | None) -> Any:
    """Plain data, with only what the seat may know."""
    if isinstance(value, CardRef):
        kind = position.kind_seen(value, seat)
        return HIDDEN_CARD if kind is None else position.name_of(kind)
    if isinstance(value, SeatRef):
        return f"seat {value.seat}"
    if isinstance(value, PileRef):
        return pile_name(position, value.number)
    if isinstance(value, list | tuple | range | OrderedSet):
        return [as_data(position, part, seat) for part in value]
    if isinstance(value, dict):
        return {in_words(position, k, seat): as_data(position, v, seat) for k, v in value.items()}
    return value.what if isinstance(value, Opaque) else value


def in_words(position: Position, value: Any, seat: int | None) -> str:
    return _joined(as_data(position, value, seat))


def _joined(data: Any, is_inner: bool = False) -> str:
    if isinstance(data, dict):
        data = [f"{key}: {_joined(part, True)}" for key, part in data.items()]
    if isinstance(data, list):
        text = ", ".join(_joined(part, True) for part in data)
        return f"({text})" if is_inner or not data else text
    if isinstance(data, bool):
        return "yes" if data else "no"
    return "none" if data is None else f"{data:g}" if isinstance(data, float) else str(data)


def option_names(position: Position) -> list[str]:
    """No two read alike: like cards of two piles say where they lie."""
    seat = int(position.record["player"])

    def name(value: Any, with_place: bool, is_inner: bool = False) -> str:
        if isinstance(value, tuple | list) and value:
            text = ", ".join(name(part, with_place, True) for part in value)
            return f"({text})" if is_inner else text
        if not isinstance(value, CardRef):
            return PASS if value is None and not is_inner else in_words(position, value, seat)
        pile = int(position.cards[value.number]["pile"])
        if not is_face_up(position.record, value.number, seat):
            place = position.pile(pile).index(value.number) + 1
            return f"face-down card {place} of {pile_name(position, pile)}"
        where = f" from {pile_name(position, pile)}" if with_place else ""
        return position.name_of(position.kinds[value.number]) + where

    short = [name(option, False) for option in position.options]
    counts = Counter(short)
    names = [
        s if counts[s] == 1 else name(o, True) for s, o in zip(short, position.options, strict=True)
    ]
    counts = Counter(names)
    return [text if counts[text] == 1 else f"{text} [{at + 1}]" for at, text in enumerate(names)]


def describe(state: State, action: int) -> str:
    return str(describe_all(state)[action])


def describe_all(state: State) -> list[str]:
    return option_names(position_of(state))


def view(state: State, seat: int) -> dict[str, Any]:
    position = position_of(state)

    def shown(value: Any) -> Any:
        if isinstance(value, list | tuple):
            return [shown(part) for part in value]
        if type(value) is dict:
            return {in_words(position, key, seat): shown(part) for key, part in value.items()}
        if not isinstance(value, PileRef):
            return as_data(position, value, seat)
        sight = position.sight_of(value.number, seat)
        return {
            "size": len(sight.placed),
            "cards": [None if kind is None else position.name_of(kind) for kind in sight.placed],
            "among_the_rest": [position.name_of(kind) for kind in sight.unplaced],
        }

    def fields(holder: int | None) -> dict[str, Any]:
        return {name: shown(value) for name, value in position.fields(holder).items()}

    def owned(holder: int) -> dict[str, int]:
        return {position.name_of(k): count for k, count in position.owned(holder, seat).items()}

    is_asked = seat == state.player
    return {
        "seat": seat,
        "player": state.player,
        "rounds": state.rounds if "next_round" in position.linked.program.names else None,
        "scores": state.scores,
        "question": position.question if is_asked else None,
        "options": option_names(position) if is_asked else [],
        "variables": as_data(position, position.variables(), seat) if is_asked else {},
        "game": {"box": shown(PileRef(0)), **fields(None)},
        "players": [fields(holder) for holder in range(state.players)],
        "owned": [owned(holder) for holder in range(state.players)],
    }


def situation(state: State) -> Situation:
    position = position_of(state)
    goals = {"highest": "", "lowest": "The lowest score wins", "score": "Play for points"}
    return Situation(goals[position.linked.program.book.aim], position.question)


def narrate(before: State, action: int, after: State, viewer: int | None) -> list[str]:
    """A line for each choice, whether or not anyone was asked, with all that followed from it."""
    told = before.clone()
    told.record["head"]["tells"] = codes.TELLING
    told.game.kernels.apply(told.setup, told.record, action)
    return [line for line in _lines(position_of(told), viewer) if line]


def opening(first: State, viewer: int | None) -> list[str]:
    """The same, for the choices that came before anyone was asked."""
    record = blank(layout.STATE)
    record["head"]["tells"] = codes.TELLING
    first.game.kernels.start(first.setup, record, int(first.record["engine_dice"]["key"]))
    return list(_lines(Position(first.setup, record), viewer))[1:]


def _lines(position: Position, viewer: int | None) -> Iterator[str]:
    story, line = position.root(layout.STORY), list[tuple[Any, ...]]()
    for at in range(0, len(story), _EVENT):
        event, one, two, what, told_to = story[at : at + _EVENT]
        if event == codes.CHOSE:
            yield " ".join(_sentences(position, line))
            line = []
        line.append((event, one, two, what, viewer is None or told_to >> viewer & 1))
    yield " ".join(_sentences(position, line))


def _sentences(position: Position, events: list[tuple[Any, ...]]) -> Iterator[str]:
    gains = Counter[int]()
    for event, one, two, *_ in events:
        if event == codes.SCORED:
            gains[one.seat] += two
    rest = (each for each in events if each[0] not in (codes.SCORED, codes.ROUND_ENDED))
    for (event, one, two), run in groupby(rest, lambda each: each[:3]):
        found = [what if is_told else None for *_, what, is_told in run]
        if event == codes.CHOSE:
            yield _choice(position, events[0])
        elif event == codes.ROLLED:
            yield f"The {'die shows' if len(found) == 1 else 'dice show'} {_joined(found)}."
        elif event == codes.SHUFFLED:
            yield f"{_capital(pile_name(position, one))} is shuffled."
        elif event == codes.SHOWN:
            cards = cards_in_words(position, found)
            yield f"Seat {two} sees {cards} in {pile_name(position, one)}."
        else:
            cards = cards_in_words(position, found).replace("a card", "A card", found == [None])
            if len(found) > _MOST_NAMED and position.linked.piles[one].seen_by == "everyone":
                cards = f"{len(found)} cards"
            source, target = pile_name(position, one), pile_name(position, two)
            if position.linked.piles[one].owner == position.linked.piles[two].owner is not None:
                target = position.linked.piles[two].title
            yield f"{cards} {'goes' if len(found) == 1 else 'go'} from {source} to {target}."
    for seat, gain in sorted(gains.items()):
        if gain:
            yield f"Seat {seat} {'scores' if gain > 0 else 'loses'} {abs(gain)}."
    yield from (f"Round {each[1]} ends." for each in events if each[0] == codes.ROUND_ENDED)


def _choice(position: Position, event: tuple[Any, ...]) -> str:
    _, player, question, answer, is_told = event
    # Words that were put together in play may name a hidden card.
    about = f" (“{question}”)" if question in position.linked.words else ""
    if answer is None:
        return f"Seat {player.seat} passes{about}."
    said = in_words(position, answer if is_told else _masked(answer), None)
    return f"Seat {player.seat} chooses {said}{about}."


def _masked(value: Any) -> Any:
    if isinstance(value, tuple | list):
        return [_masked(part) for part in value]
    return HIDDEN_CARD if isinstance(value, CardRef) else value


def _capital(text: str) -> str:
    return text[:1].upper() + text[1:]

"""Which of a rulebook's cards players choose to take, found by watching random games."""

import functools
import random
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import combinations
from typing import Any

import numpy as np

from codex_sim.engine.game import Game, State
from codex_sim.engine.records import Array
from codex_sim.engine.taking import MOST_SOURCES, Choosable
from codex_sim.errors import InputError
from codex_sim.machine import layout, takes
from codex_sim.machine.values import items
from codex_sim.rulebook import sheet
from codex_sim.rulebook.linking import kinds_of, linked
from codex_sim.tables.text import squash

NEEDED = "needed"  # the column in which a designer marks the cards that are meant to be needed

_GAMES, _DECISIONS, _OPTIONS = 20, 1500, 40  # the most that are looked at
_NO = ("", "0", "no", "n", "false")
_sources_of: dict[int, tuple[int, ...]] = {}


def choosable(game: Game) -> Choosable:
    setup, rows = game.setup(game.spec.players[0]), game.cards.tables.get(sheet.TABLE, ())
    if rows and int(setup["program"]) not in _sources_of:
        _sources_of[int(setup["program"])] = _sources(game)
    if not (sources := _sources_of.get(int(setup["program"]))):
        return Choosable({})
    in_play = {kind: (sheet.TABLE, row) for kind, row in enumerate(rows) if row.cards_in_the_box}
    program, kinds = linked(setup).program, kinds_of(game.cards)
    named = {each for each in program.constants if isinstance(each, str)}
    unread = kinds[0].keys() - program.names.keys()
    return Choosable(in_play, sources, named, needed_cards(kinds), unread)


@dataclass(frozen=True)
class _Pick:
    source: int
    pile: int
    card: int
    likes: int  # how many of its kind the pile held
    passed_up: list[int]


def _sources(game: Game) -> tuple[int, ...]:
    """The piles from which a picked card mostly goes to the picker, and the rest do not."""
    votes, chance, decisions = defaultdict[int, list[bool]](list), random.Random(0), 0
    for number in range(_GAMES):
        state, waiting = game.new(game.spec.players[0], 0, number), dict[int, _Pick]()
        while not state.is_over and decisions < _DECISIONS:
            if pick := waiting.pop(state.player, None):
                votes[pick.source].append(_was_taken(state, pick))
            action, decisions = chance.choice(state.legal_codes()), decisions + 1
            if pick := _pick(state, action):
                waiting[state.player] = pick
            try:
                state.apply(action)
            except InputError:  # a fault in the rules, which real play will report
                break
        for seat, pick in waiting.items():
            if state.is_over and not pick.passed_up:
                votes[pick.source].append(_was_taken(state, pick, seat))
    return tuple(source for source, said in votes.items() if np.mean(said) > 0.5)[:MOST_SOURCES]


def _pick(state: State, action: int) -> _Pick | None:
    setup, record = state.setup, state.record
    first = items(record, int(record["memory"][setup["roots"] + layout.OPTIONS]))
    options = record["memory"][first : first + record["head"]["options"]].tolist()
    card_in = functools.partial(takes.card_in, record)
    if (card := card_in(options[action])) < 0:
        return None
    piles = record["cards"]["pile"]
    pile, others = int(piles[card]), map(card_in, options[:_OPTIONS])
    passed_up = [other for other in others if other not in (card, -1) and piles[other] == pile]
    is_own = record["piles"]["owner"][pile] == state.player
    source = takes.source_of(setup, record, pile)
    return _Pick(source, pile, card, _likes(state, pile, card), passed_up * bool(is_own))


def _likes(state: State, pile: int, card: int) -> int:
    cards = state.record["cards"][: state.setup["cards"]]
    return int(((cards["pile"] == pile) & (cards["kind"] == cards["kind"][card])).sum())


def _was_taken(state: State, pick: _Pick, seat: int | None = None) -> bool:
    """At the picker's next decision. From a hand, that takes the other cards being passed on."""
    seat = state.player if seat is None else seat
    piles: Array = state.record["cards"]["pile"]
    owners: Array = state.record["piles"]["owner"]
    has_left = piles[pick.card] != pick.pile or _likes(state, pick.pile, pick.card) < pick.likes
    if owners[pick.pile] == state.players:
        return bool(has_left and owners[piles[pick.card]] in (seat, state.players))
    if owners[pick.pile] != seat:
        return bool(owners[piles[pick.card]] == seat)
    kept = owners[piles[pick.passed_up]] == seat
    is_own = owners[piles[pick.card]] == seat
    return bool(has_left and is_own and 2 * kept.sum() < len(kept))


def needed_cards(cards: Sequence[dict[str, Any]]) -> set[str]:
    """Those that the designer has marked, or else plain money and victory cards."""
    if NEEDED in cards[0]:
        return {card["name"] for card in cards if squash(str(card[NEEDED])) not in _NO}
    words = [c for c, value in cards[0].items() if isinstance(value, str) and c != "name"]
    plain = {
        name
        for column in words
        for word in {card[column] for card in cards} - {""}
        for name in _plain([card for card in cards if card[column] == word], cards)
    }
    return plain if len(plain) < len({card["name"] for card in cards}) else set()


def _plain(group: Sequence[dict[str, Any]], cards: Sequence[dict[str, Any]]) -> Iterator[str]:
    """Of a type whose cards all give one and the same thing: those that cost more for more."""
    varying = [c for c in group[0] if len({card[c] for card in group}) > 1]
    columns = [c for c in varying if c not in ("id", "name", sheet.COUNT)]
    numbers = [c for c in columns if sum(bool(card[c]) for card in group) > 1]
    if len(numbers) != 2 or any(type(group[0][c]) is not int for c in columns):
        return
    cost, gift = sorted(numbers, key=lambda c: -sum(bool(card[c]) for card in cards))
    cheapest, extras = min(card[cost] for card in group), set(columns) - {cost, gift}
    # The cheapest may differ in more, as players often start with it.
    plain = [card for card in group if card[cost] == cheapest or not any(map(card.get, extras))]
    out_of_order = {
        card["name"]
        for one, other in combinations(plain, 2)
        if (one[cost] - other[cost]) * (one[gift] - other[gift]) <= 0
        and (one[cost], one[gift]) != (other[cost], other[gift])
        for card in (one, other)
    }
    if all(card[gift] for card in group):
        yield from (card["name"] for card in plain if card["name"] not in out_of_order)

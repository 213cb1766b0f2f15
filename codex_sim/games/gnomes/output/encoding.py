"""Gnomes as fixed-size arrays, for reinforcement learning."""

from typing import Any

import numpy as np

from codex_sim.game_parts.card_games import padded_rows
from codex_sim.kit import Array, Encoding, Game, Int, Record, State

from ..rules import layout
from ..rules.cards import DECKS, GEMS, TRADERS
from .numbers import write_numbers
from .words import subject_counts

_CARD_WIDTH = 3
_PHASES = (*layout.PHASES, "over")
# Where a space or an item is, as far as the viewer knows. OWNED + n is the nth player in the view.
_UNKNOWN, _ON_SALE, _IN_HAND, _DRAWN_FIRST, _DRAWN_SECOND, _UNDER_DECK, _OWNED = range(7)


def _slots(setup: Record) -> int:
    return sum(subject_counts(setup).values())


def _slot_of(state: State, action: int) -> int:
    kind, subject = layout.unpack(action)
    counts = subject_counts(state.setup)
    return sum(counts[earlier] for earlier in range(kind)) + subject


def _card(card: dict[str, Any]) -> list[int]:
    """Its deck, its tier, and one more than its id if the viewer knows it."""
    known = 0 if card["item"] is None else card["item"] + 1
    return [DECKS.index(card["deck"]) + 1, card["tier"], known]


def _observe(game: Game, view: dict[str, Any]) -> Array:
    players = view["players"]
    numbers = [_PHASES.index(view["phase"]), view["rounds"], view["gnome"], view["right_bought"]]
    numbers.append((view["start_player"] - view["seat"]) % len(players))
    for counts in (view["current"], view["target"], view["supply"] or dict.fromkeys(GEMS, 0)):
        numbers += counts.values()
    for name, deck in view["decks"].items():
        room = sum(item.deck == name for item in game.cards["items"])
        numbers += [len(deck), *padded_rows(list(map(_card, deck)), room, _CARD_WIDTH)]
    numbers += padded_rows(list(map(_card, view["drawn"])), layout.DRAWN, _CARD_WIDTH)
    for player in players:
        numbers += [player[name] for name in ("score", "gold", "actions_left", "wilds_left")]
        numbers += [player["samples"], *player["gems"].values()]
        held = player["held"]
        numbers += [DECKS.index(held["deck"]) + 1, held["tier"]] if held else [0, 0]
        numbers += [player["trader"] == trader for trader in TRADERS]
    return np.array([*numbers, *_spaces(game, view), *_items(game, view)], Int)


def _spaces(game: Game, view: dict[str, Any]) -> list[int]:
    """For each space: where its tile is, whether it is known, and its points and symbols."""
    found = {each["space"]: (_ON_SALE, each["tile"]) for each in view["spaces"]}
    for index, player in enumerate(view["players"]):
        found |= {each["space"]: (_OWNED + index, each["tile"]) for each in player["rights"]}
    tiles, numbers = game.cards.by_id("tiles"), []
    for space in game.cards["spaces"]:
        place, tile = found[space.id]
        row = tiles.get(tile)
        shown = [1, row.points, *row.yields, row.yields_wild] if row else [0] * (len(GEMS) + 3)
        numbers += [place, *shown]
    return numbers


def _items(game: Game, view: dict[str, Any]) -> list[int]:
    places = dict.fromkeys(view["face_up"], _ON_SALE)
    places |= {card["item"]: _UNDER_DECK for deck in view["decks"].values() for card in deck}
    places |= {card["item"]: _DRAWN_FIRST + slot for slot, card in enumerate(view["drawn"])}
    for index, player in enumerate(view["players"]):
        places |= dict.fromkeys(player["items"], _OWNED + index)
        if player["held"]:
            places[player["held"]["item"]] = _IN_HAND
    return [places.get(item.id, _UNKNOWN) for item in game.cards["items"]]


ENCODING = Encoding(_slots, _slot_of, _observe, write_numbers)

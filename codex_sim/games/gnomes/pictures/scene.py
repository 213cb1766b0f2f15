"""A whole position for the replay page, hidden cards included, or as one seat sees it."""

from collections.abc import Sequence
from typing import Any

from codex_sim.kit import NOTHING, Panel, State, svg

from ..output.view import deck_places, drawn_items, members
from ..rules.cards import DECKS, GEMS, TRADERS, area_name
from ..rules.layout import UNLIMITED
from . import faces
from .faces import HEIGHT, WIDTH

_ACROSS = 4  # cards in a row
_GAP, _LINE = 6, 18
_PANEL = _ACROSS * (WIDTH + _GAP)


class _Panel:
    """Lines of text and rows of cards, from the top down."""

    def __init__(self, title: str) -> None:
        self.title, self.height = title, 0
        self.parts: list[str] = []

    def line(self, words: str, left: float = 2, **style: Any) -> None:
        y = self.height + _LINE / 2
        self.parts.append(svg.text(words, left, y, 12, text_anchor="start", **style))
        self.height += _LINE

    def cards(self, cards: Sequence[tuple[str, str]]) -> None:
        """Each card is its picture and the SVG of a caption."""
        for first in range(0, len(cards), _ACROSS):
            for index, (card, caption) in enumerate(cards[first : first + _ACROSS]):
                below = svg.moved(0, HEIGHT + _LINE / 2, caption)
                self.parts.append(svg.moved(index * (WIDTH + _GAP), self.height, card, below))
            self.height += HEIGHT + _LINE + _GAP

    def drawn(self) -> tuple[str, str]:
        return self.title, svg.drawing(_PANEL, max(self.height, _LINE), self.title, *self.parts)


def scene(state: State, viewer: int | None = None) -> list[tuple[str, str]]:
    seats = [Panel(seat, *_seat(state, seat, viewer).drawn()) for seat in range(state.players)]
    return [
        _market(state).drawn(),
        *seats,
        _items(state, viewer).drawn(),
        _mines(state, viewer).drawn(),
    ]


def _back(words: str) -> str:
    return svg.box(1, 1, WIDTH - 2, HEIGHT - 2, "#e4e2dc") + svg.text(
        words, WIDTH / 2, HEIGHT / 2, 12, WIDTH
    )


def _caption(words: str) -> str:
    return svg.text(words, WIDTH / 2, 0, 10)


def _item(state: State, item: int, note: str = "", is_seen: bool = True) -> tuple[str, str]:
    row = state.game.cards.by_id("items")[state.setup.item_ids[item]]
    if not is_seen:
        return _back(f"{row.deck}, tier {row.tier}"), _caption(f"an item{note}")
    return faces.item(row), _caption(f"item {row.id}{note}")


def _tile(state: State, space: int) -> str:
    tile = state.setup.tile_ids[state.record.tiles[space]]
    return faces.tile(state.game.cards.by_id("tiles")[tile])


def _market(state: State) -> _Panel:
    panel, market = _Panel("Market"), state.record.market
    for which, name in enumerate(GEMS):
        panel.parts.append(faces.gem(which, 10, panel.height + _LINE / 2, 14))
        left = "" if state.setup.gem_supply == UNLIMITED else f", {market.supply[which]} left"
        panel.line(f"{name}: {market.current[which]}, target {market.target[which]}{left}", 24)
    panel.line(f"Start player: seat {state.record.first}. Gnome: district {state.record.gnome}.")
    return panel


def _seat(state: State, seat: int, viewer: int | None) -> _Panel:
    panel, player = _Panel(f"Seat {seat}"), state.record.seats[seat]
    trader = "no" if player.trader == NOTHING else TRADERS[player.trader]
    panel.line(f"Points {state.scores[seat]}, gold {player.gold}, {trader} trader", font_weight=700)
    panel.line(", ".join(f"{count} {gem}" for count, gem in zip(player.gems, GEMS, strict=True)))
    panel.line(f"Actions left in this round: {player.actions_left}")
    ids = state.setup.space_ids
    cards = [(_tile(state, at), _caption(f"space {ids[at]}")) for at in members(player.rights)]
    cards += [_item(state, item) for item in members(player.items)]
    if player.held != NOTHING:
        cards.append(_item(state, player.held, ", in hand", viewer in (None, seat)))
    if seat == state.player:
        cards += [
            _item(state, item, ", drawn", viewer in (None, seat)) for item in drawn_items(state)
        ]
    panel.cards(cards)
    return panel


def _items(state: State, viewer: int | None) -> _Panel:
    panel, setup = _Panel("Items"), state.setup
    for name, deck, items in zip(DECKS, state.record.decks, setup.deck_items, strict=True):
        panel.line(f"{name.capitalize()}: {deck.left} in the deck", font_weight=700)
        cards = [_item(state, item) for item in members(state.record.face_up & items)]
        panel.cards(
            cards
            + [
                _item(state, deck.cards[at], ", next", viewer in (None, deck.put_by[at]))
                for at in deck_places(deck)[:1]
            ]
        )
    return panel


def _mines(state: State, viewer: int | None) -> _Panel:
    panel, setup = _Panel("Mining rights, face down"), state.setup
    for district, spaces in enumerate(setup.districts):
        cards = []
        for space in members(state.record.filled & spaces):
            label = svg.text(f"{setup.space_ids[space]}:", 2, 0, 9, text_anchor="start")
            cost = faces.gem_row(setup.spaces[space].cost.tolist(), 0, 14, WIDTH - 14)
            is_seen = viewer is None or space in members(state.record.seats[viewer].sampled)
            cards.append((_tile(state, space) if is_seen else _back("?"), label + cost))
        title = area_name(district).capitalize()
        if district == state.record.gnome:
            title += ", with the gnome"
        panel.line(title if cards else f"{title}: empty", font_weight=700)
        panel.cards(cards)
    return panel

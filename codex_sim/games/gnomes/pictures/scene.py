"""A position as panels: whole, or as one seat sees it and may click it."""

from collections.abc import Iterator
from typing import Any

from codex_sim.game_parts import pictures
from codex_sim.kit import NOTHING, Panel, State, svg

from ..output.explaining import name_of, what_it_gives
from ..output.view import deck_places, drawn_items, members
from ..rules import options, rounds
from ..rules.cards import DECKS, GEMS, TOWN, Item, Tile, area_name, gems_in_words
from ..rules.layout import (
    BUY_ITEM,
    BUY_RIGHT,
    DRAW,
    GEM_INCOME,
    GOLD_INCOME,
    KEEP,
    SAMPLE,
    keeping,
    pack,
    unpack,
)
from ..rules.parameters import FACE_UP
from . import faces, offers
from .faces import HEIGHT, WIDTH
from .offers import Piece

_SPACE_WIDTH, _COST, _TILE = 68, 28, 26  # the width of a space, and the heights of its two parts
_STRIP = 24
_OWNED = 0.7  # the scale of what a player has bought


def scene(state: State, viewer: int | None = None) -> list[tuple[str, str]]:
    seen = _Seen(state, viewer)
    return [*seen.shared(), *(p for seat in range(state.players) for p in seen.player(seat))]


def step_picture(before: State, action: int, _after: State, _viewer: int | None) -> str:
    kind, subject = unpack(action)
    if kind not in (BUY_ITEM, BUY_RIGHT):
        return ""
    return faces.picture((_item if kind == BUY_ITEM else _tile)(before, subject))


def _item(state: State, item: int) -> Item:
    row: Item = state.game.cards.by_id("items")[state.setup.item_ids[item]]
    return row


def _tile(state: State, space: int) -> Tile:
    row: Tile = state.game.cards.by_id("tiles")[state.setup.tile_ids[state.record.tiles[space]]]
    return row


class _Seen:
    """With no viewer, it shows everything, at the printed costs."""

    def __init__(self, state: State, viewer: int | None) -> None:
        self.state, self.setup, self.record, self.viewer = state, state.setup, state.record, viewer
        self.legal = set(state.legal_codes() if viewer == state.player else ())

    def _cost(self, kind: int, subject: int) -> list[int]:
        """After the viewer's discounts."""
        if self.viewer is None:
            return list(
                (self.setup["items"] if kind == BUY_ITEM else self.setup.spaces)[subject].cost
            )
        player = self.record.seats[self.viewer]
        return list(map(int, options.cost_of(self.setup, player, pack(kind, subject))))

    def shared(self) -> Iterator[tuple[str, str]]:
        gems = offers.market(self.state, self.legal, self.viewer is not None)
        yield "Gem market", svg.spread(list(gems))
        for deck, name in enumerate(DECKS):
            yield (
                "Jewelry" if name == "jewelry" else "Artifacts",
                svg.spread(list(self._deck(deck))),
            )
        for district, spaces in enumerate(self.setup.districts):
            on_sale = {self.record.gnome: ": gnome, on sale", TOWN: ": on sale"}
            title = f"Mines, {area_name(district)}{on_sale.get(district, '')}"
            yield title, svg.spread([(self._space(space), "") for space in members(spaces)])
        yield "Traders", svg.spread(list(offers.traders(self.state, self.legal)))

    def _deck(self, number: int) -> Iterator[Piece]:
        deck, action = self.record.decks[number], pack(DRAW, number)
        empty = pictures.dimmed(pictures.latest(WIDTH, HEIGHT))
        top, note = empty, f"deck of {deck.left}"
        for at in deck_places(deck)[:1]:
            row = _item(self.state, deck.cards[at])
            top = faces.back(row.deck, row.tier)
            if self.viewer in (None, deck.put_by[at]):
                top += svg.text(row.in_words, WIDTH / 2, HEIGHT - 12, 9, WIDTH - 6)
        if action in self.legal:
            label = f"Draw two from the {DECKS[number]} deck, and keep one in hand."
            top = svg.button(label, top, action=action)
        yield faces.whole(f"The {DECKS[number]} deck", top), note
        face_up = members(self.record.face_up & self.setup.deck_items[number])
        yield from map(self._for_sale, face_up)
        yield from [(faces.whole("An empty place", empty), "")] * (FACE_UP - len(face_up))

    def _for_sale(self, item: int) -> Piece:
        row, cost = _item(self.state, item), self._cost(BUY_ITEM, item)
        shapes, words = faces.item(row, cost), f"{name_of(row)} for {gems_in_words(cost)}"
        if (action := pack(BUY_ITEM, item)) in self.legal:
            shapes = svg.button(f"Buy {words}. {what_it_gives(row)}", shapes, action=action)
        note = "discounted" if tuple(cost) != row.cost else ""
        return faces.whole(f"{words}. {what_it_gives(row)}", shapes), note

    def _space(self, space: int) -> str:
        """Its cost above, which buys it; and below, its tile or the sample that shows that."""
        width, height = _SPACE_WIDTH, _COST + _TILE
        if space not in members(self.record.filled):
            return svg.drawing(
                width, height, "Sold", pictures.dimmed(pictures.latest(width, height))
            )
        cost, viewer = self._cost(BUY_RIGHT, space), self.viewer
        name = f"a mine for {gems_in_words(cost)}."
        if viewer is None or space in members(self.record.seats[viewer].sampled):
            tile = _tile(self.state, space)
            name += f" {what_it_gives(tile)}"
            below = svg.box(1, 1, width - 2, _TILE - 2, faces.TINTS["tile"])
            below += svg.text(tile.points, 9, _TILE / 2, 14, 16, font_weight=700)
            below += faces.gem_row([*tile.yields, tile.yields_wild], _TILE / 2, 14, width - 12)
        else:
            gold = self.setup.sample_cost
            label = f"Take a soil sample for {gold} gold: you see {name} It takes no action."
            words = svg.text(f"look: {gold} gold", width / 2, _TILE / 2, 10, width + 4)
            below = offers.offer(self.legal, pack(SAMPLE, space), label, width, _TILE, words)
        price = faces.gem_row(cost, _COST / 2, 0, width) or svg.text("free", width / 2, 14, 12)
        if (action := pack(BUY_RIGHT, space)) in self.legal:
            above = offers.offer(self.legal, action, f"Buy {name}", width, _COST, price)
        else:
            above = svg.box(1, 1, width - 2, _COST - 2, svg.PAPER) + price
        return svg.drawing(width, height, name.capitalize(), above, svg.moved(0, _COST, below))

    def player(self, seat: int) -> Iterator[Panel]:
        player, is_own = self.record.seats[seat], seat == self.viewer
        title = "Gold and gems" + (", start player" if seat == self.record.first else "")
        yield Panel(seat, title, svg.spread([(self._purse(player, is_own), "")]))
        if player.trader != NOTHING:
            trader = offers.swaps(player.trader, self.legal if is_own else (), is_own)
            yield Panel(seat, "Trader", svg.spread([(trader, "")]))
        knows = self.viewer in (None, seat)
        if player.held != NOTHING:
            held = self._for_sale(player.held) if knows else self._back(player.held)
            yield Panel(seat, "In hand", svg.spread([held]))
        if seat == self.state.player and (drawn := drawn_items(self.state)):
            shown = (
                self._to_keep(*each) if knows else self._back(each[1]) for each in enumerate(drawn)
            )
            yield Panel(seat, "Drawn", svg.spread(list(shown)))
        owned = [(_tile(self.state, at), faces.tile) for at in members(player.rights)]
        items: list[Any] = [(_item(self.state, at), faces.item) for at in members(player.items)]
        if pieces := [
            (
                svg.drawing(
                    WIDTH * _OWNED,
                    HEIGHT * _OWNED,
                    f"{row.label}. {what_it_gives(row)}",
                    svg.moved(0, 0, draw(row), scale=_OWNED),
                ),
                "",
            )
            for row, draw in owned + items
        ]:
            yield Panel(seat, "Bought", svg.spread(pieces))

    def _back(self, item: int) -> Piece:
        row = _item(self.state, item)
        return faces.whole(f"A card of {row.family}", faces.back(row.deck, row.tier)), ""

    def _to_keep(self, slot: int, item: int) -> Piece:
        row, cost = _item(self.state, item), self._cost(BUY_ITEM, item)
        label = f"Keep {name_of(row)}, to buy later for {gems_in_words(cost)}. {what_it_gives(row)}"
        shapes, height = faces.item(row, cost), HEIGHT
        if (action := pack(KEEP, keeping(slot, 0))) in self.legal:
            shapes = svg.button(label, shapes, action=action)
        if (action := pack(KEEP, keeping(slot, 1))) in self.legal:
            words = svg.text("old card under first", WIDTH / 2, _STRIP / 2, 10, WIDTH + 8)
            label += " Your old card goes under the deck before the other drawn one."
            strip = offers.offer(self.legal, action, label, WIDTH, _STRIP, words)
            shapes, height = shapes + svg.moved(0, HEIGHT, strip), HEIGHT + _STRIP
        return svg.drawing(WIDTH, height, row.label, shapes), ""

    def _purse(self, player: Any, is_own: bool) -> str:
        """Under the gold and each gem stands what the player gets of it each round."""
        income = [player.effects[GOLD_INCOME], *rounds.production(self.setup, player)]
        wilds = player.wild_symbols + player.effects[GEM_INCOME]
        width, parts = WIDTH + 46 * len(GEMS), []
        for at, count in enumerate([player.gold, *player.gems]):
            x = WIDTH / 2 if not at else WIDTH + 46 * at - 23
            if at:
                parts += [svg.text(count, x - 2, 18, 17, 26, text_anchor="end", font_weight=700)]
                parts += [faces.gem(at - 1, x + 10, 18, 17)]
                parts += [svg.text(f"+{income[at]}", x, 38, 12)] if income[at] else []
            else:
                gold = f"{count} gold" + (f" +{income[0]}" if income[0] else "")
                parts.append(svg.text(gold, x, 18, 16, WIDTH - 12, font_weight=700))
        notes = [f"actions left: {player.actions_left}", *([f"+{wilds} wild"] if wilds else [])]
        parts.append(svg.text(", ".join(notes), (WIDTH + width) / 2, 56, 11))
        if is_own:
            parts.append(svg.moved(2, HEIGHT - 32, offers.gold(self.state, self.legal)))
        label = (
            f"{player.gold} gold and {gems_in_words(player.gems)}. Each round brings "
            f"{income[0]} gold and {gems_in_words([*income[1:], wilds])}."
        )
        frame = svg.box(0.5, 0.5, width - 1, HEIGHT + 1, svg.PAPER)
        return svg.drawing(width, HEIGHT + 2, label, frame, *parts)

"""Buttons for the gem market and the traders. Each keeps its place while it cannot be used."""

from collections.abc import Collection, Iterator

from codex_sim.game_parts import pictures
from codex_sim.kit import State, svg

from ..output.view import members
from ..rules.cards import GEMS, TRADER_PAIRS
from ..rules.layout import (
    BUY_GEMS,
    SELL_GEMS,
    TAKE_GOLD,
    TAKE_TRADER,
    UNLIMITED,
    USE_TRADER,
    WILD,
    lot,
    pack,
)
from ..rules.parameters import MOST_SWAPPED
from . import faces

_WIDTH, _HEIGHT, _ACROSS = 44, 32, 4  # of a button, and how many stand in a row
_HEAD = 30

Piece = tuple[str, str]  # a picture and its caption


def offer(
    legal: Collection[int], action: int, label: str, width: float, height: float, *shapes: str
) -> str:
    if action not in legal:
        return pictures.dimmed(svg.box(1, 1, width - 2, height - 2, svg.PAPER), *shapes)
    frame = svg.box(1, 1, width - 2, height - 2, pictures.OFFER)
    return svg.button(label, frame, *shapes, action=action)


def _two_lines(deed: str, gold: int, width: float = _WIDTH) -> str:
    colour = pictures.LOSS if gold < 0 else svg.INK
    amount = f"{gold:+}".replace("-", "−")
    return (
        svg.text(deed, width / 2, 10, 11, width, font_weight=700)
        + svg.text(amount, width / 2 + 6, 23, 11, 27, fill=colour, text_anchor="end")
        + faces.coin(width / 2 + 13, 23, 10)
    )


def market(state: State, legal: Collection[int], is_playable: bool) -> Iterator[Piece]:
    """Each gem with its price, and for a player the lots to buy and to sell."""
    prices, limit = state.record.market, int(state.setup.trade_limit) if is_playable else 0
    width, rows = _ACROSS * _WIDTH, -(-limit // _ACROSS)
    for which, gem in enumerate(GEMS):
        price, target = int(prices.current[which]), int(prices.target[which])
        left = "" if state.setup.gem_supply == UNLIMITED else f", {prices.supply[which]} left"
        head = (
            faces.gem(which, 14, _HEAD / 2, 18)
            + svg.text(f"{price} gold", 28, _HEAD / 2, 14, 60, text_anchor="start", font_weight=700)
            + svg.text(f"heads for {target}{left}", width - 6, _HEAD / 2, 11, 86, text_anchor="end")
        )
        if (wild := pack(WILD, which)) in legal:
            parts = [offer(legal, wild, f"Mine the wild as 1 {gem}.", width, _HEAD, head)]
        else:
            parts = [svg.box(1, 1, width - 2, _HEAD - 2, svg.PAPER), head]
        for row, (kind, verb, sign) in enumerate(((BUY_GEMS, "Buy", -1), (SELL_GEMS, "Sell", 1))):
            for count in range(1, limit + 1):
                label = f"{verb} {count} {gem} for {count * price} gold."
                words = _two_lines(f"{verb} {count}", sign * count * price)
                button = offer(legal, pack(kind, lot(which, count)), label, _WIDTH, _HEIGHT, words)
                down, across = divmod(count - 1, _ACROSS)
                parts.append(
                    svg.moved(across * _WIDTH, _HEAD + (row * rows + down) * _HEIGHT, button)
                )
        name = f"{gem}: {price} gold now. It heads for {target}, less what is mined"
        yield svg.drawing(width, _HEAD + 2 * rows * _HEIGHT, name, *parts), ""


def gold(state: State, legal: Collection[int]) -> str:
    """A button of the width of a card."""
    amount = int(state.setup.gold_action)
    words = _two_lines("Take gold", amount, faces.WIDTH)
    label = f"Take {amount} gold."
    return offer(legal, pack(TAKE_GOLD, 0), label, faces.WIDTH, _HEIGHT, words)


def _swap(given: str, taken: str, sign: str, count: object = "") -> str:
    middle = _HEIGHT / 2
    return (
        svg.text(count, 9, middle, 13, font_weight=700)
        + faces.gem(GEMS.index(given), 22 if count else 14, middle, 14)
        + svg.text(sign, 37 if count else 32, middle, 12)
        + faces.gem(GEMS.index(taken), 52 if count else 50, middle, 14)
    )


def traders(state: State, legal: Collection[int]) -> Iterator[Piece]:
    free = members(state.record.free_traders)
    for trader, (one, other) in enumerate(TRADER_PAIRS):
        label = f"Take the trader who swaps {one} and {other}, one for one."
        shapes = _swap(one, other, "⇄") if trader in free else svg.text("taken", 32, 16, 11)
        button = offer(legal, pack(TAKE_TRADER, trader), label, 64, _HEIGHT, shapes)
        yield svg.drawing(64, _HEIGHT, f"The trader of {one} and {other}", button), ""


def swaps(trader: int, legal: Collection[int], is_playable: bool) -> str:
    """The trader that a player holds."""
    pair = TRADER_PAIRS[trader]
    name = f"The trader of {pair[0]} and {pair[1]}"
    if not is_playable:
        frame = svg.box(1, 1, 62, _HEIGHT - 2, svg.PAPER)
        return svg.drawing(64, _HEIGHT, name, frame, _swap(pair[0], pair[1], "⇄"))
    parts = []
    for row, (given, taken) in enumerate((pair, pair[::-1])):
        for count in range(1, MOST_SWAPPED + 1):
            action = pack(USE_TRADER, lot(GEMS.index(given), count))
            label = f"Swap {count} {given} for {count} {taken}."
            button = offer(legal, action, label, 64, _HEIGHT, _swap(given, taken, "→", count))
            parts.append(svg.moved((count - 1) * 64, row * _HEIGHT, button))
    return svg.drawing(MOST_SWAPPED * 64, 2 * _HEIGHT, name, *parts)

"""Cards and whole positions as SVG."""

from collections.abc import Sequence
from typing import Any

from codex_sim.game_parts.glyphs import glyph
from codex_sim.kit import Panel, State, svg

from ..output.view import card_seen, player_seen
from ..rules.cards import Card, Objective, Starter

SIZE = 72
_MIDDLE, _INSET = SIZE / 2, 10
_EDGE_PLACES = (
    (_MIDDLE, _INSET),
    (SIZE - _INSET, _MIDDLE),
    (_MIDDLE, SIZE - _INSET),
    (_INSET, _MIDDLE),
)
_STARTER_TINT, _HIDDEN_TINT = "#eee8d5", "#e4e2dc"


def picture(row: Card | Starter | Objective) -> str:
    if isinstance(row, Objective):
        shapes = _objective(row)
    elif isinstance(row, Starter):
        shapes = _starter(row)
    else:
        shapes = _card({"edges": row.edges, "points": row.points, "hidden": row.hidden_symbols})
    return svg.drawing(SIZE, SIZE, row.label, shapes)


def _front(edges: Sequence[str], tint: str) -> str:
    symbols = (glyph(name, *place, 14) for name, place in zip(edges, _EDGE_PLACES, strict=True))
    return svg.box(1, 1, SIZE - 2, SIZE - 2, tint) + "".join(symbols)


def _starter(side: Starter) -> str:
    return _front(side.edges, _STARTER_TINT) + svg.text("start", _MIDDLE, _MIDDLE, 11)


def _card(card: dict[str, Any]) -> str:
    """The points are in the middle, and the hidden symbols in a dashed frame below them."""
    if card["edges"] is None:
        return svg.box(1, 1, SIZE - 2, SIZE - 2, _HIDDEN_TINT) + svg.text("?", _MIDDLE, _MIDDLE, 20)
    parts, hidden = [_front(card["edges"], svg.PAPER)], card["hidden"]
    if card["points"]:
        y = _MIDDLE - 5 if hidden else _MIDDLE
        parts.append(svg.text(card["points"], _MIDDLE, y, 17, font_weight=700))
    if hidden:
        step = 10
        left = _MIDDLE - step * len(hidden) / 2
        width = step * len(hidden) + 2
        parts.append(svg.box(left - 1, 40, width, step + 2, _HIDDEN_TINT, stroke_dasharray="2 1.5"))
        parts += [glyph(name, left + step * (at + 0.5), 46, 8) for at, name in enumerate(hidden)]
    if card.get("card") is not None:
        parts.append(svg.text(card["card"], 4, 8, 8, text_anchor="start"))
    return "".join(parts)


def _objective(goal: Objective) -> str:
    columns, rows = {"column": (1, 3), "row": (3, 1), "table": (3, 3)}[goal.scope]
    step = 15
    symbols = (
        glyph(goal.symbol, _MIDDLE + step * (x - columns // 2), 28 + step * (y - rows // 2), 12)
        for x in range(columns)
        for y in range(rows)
    )
    frame = svg.box(1, 1, SIZE - 2, SIZE - 2, svg.PAPER)
    return frame + "".join(symbols) + svg.text(goal.family, _MIDDLE, SIZE - 11, 10)


def _shelf(title: str, cards: Sequence[tuple[str, str]]) -> tuple[str, str]:
    return title, svg.shelf(title, cards, SIZE, SIZE)


def _board(
    title: str, starter: Starter, laid: Sequence[Any], free: Sequence[Any]
) -> tuple[str, str]:
    cards = {(0, 0): _starter(starter)} | {(card["x"], card["y"]): _card(card) for card in laid}
    for card in laid[-1:]:
        cards[card["x"], card["y"]] += svg.box(
            2, 2, SIZE - 4, SIZE - 4, "none", stroke_width=3, class_="latest"
        )
    cards |= {(c["x"], c["y"]): svg.text(f"{c['x']},{c['y']}", _MIDDLE, _MIDDLE, 13) for c in free}
    xs, ys = zip(*cards, strict=True)
    parts = [
        svg.moved((x - min(xs)) * SIZE, (max(ys) - y) * SIZE, shapes)
        for (x, y), shapes in cards.items()
    ]
    width, height = ((max(axis) - min(axis) + 1) * SIZE for axis in (xs, ys))
    return title, svg.drawing(width, height, title, *parts)


def scene(state: State) -> list[tuple[str, str]]:
    players = [player_seen(state, seat, own=True) for seat in range(state.players)]
    return _panels(state, dict(enumerate(players)), True)


def seen_by(state: State, seat: int) -> list[tuple[str, str]]:
    seats = ((seat + step) % state.players for step in range(state.players))
    return _panels(
        state, {other: player_seen(state, other, other == seat) for other in seats}, False
    )


def _panels(state: State, players: dict[int, Any], shows_backs: bool) -> list[tuple[str, str]]:
    view, rows, record = state.view(), state.game.cards, state.record
    goals = [
        (
            _objective(rows.by_id("objectives")[id]),
            " : ".join(str(players[seat]["counts"][at]) for seat in sorted(players)),
        )
        for at, id in enumerate(view["common"])
    ]
    market = [
        (_card(card_seen(state, card, shows_backs)), f"slot {slot}")
        for slot, card in enumerate(record.market[: record.market_count])
    ]
    panels = [
        _shelf("Objectives, with each seat's count", goals),
        _shelf(f"Market, with {view['deck']} in the deck", market),
    ]
    for seat, player in players.items():
        sides = {row.side: row for row in rows["starters"] if row.id == player["starter"]}
        title = f"Seat {seat}: table"
        if player["side"]:
            is_next = not shows_backs and seat == state.player
            free = player["open"] if is_next else []
            table = _board(title, sides[player["side"]], player["board"], free)
        else:
            table = _shelf(title, [(_starter(row), side) for side, row in sides.items()])
        hand = _shelf(f"Seat {seat}: hand", [(_card(card), "") for card in player["hand"]])
        panels += [Panel(seat, *table), Panel(seat, *hand)]
    return panels

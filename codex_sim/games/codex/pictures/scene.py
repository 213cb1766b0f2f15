"""A position of Codex as panels of SVG: whole, or as one seat sees it and may click it."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Any

from codex_sim.kit import CardSet, Panel, State, action_of, svg, unpack

from ..output import progress
from ..output.view import why_not_placed
from ..rules import layout, supply
from ..rules.cards import DECKS, FACES, SIDES, Card
from ..rules.layout import DRAW, KEEP, SIDE
from . import faces
from .faces import CORNER, HEIGHT, WIDTH

_ACROSS, _UP = WIDTH - CORNER - 2, HEIGHT - CORNER - 2  # from a card to one on its corner
_LATEST = {"stroke_width": 3, "stroke_dasharray": "6 3", "class_": "latest"}
_SPOT = {"stroke_dasharray": "4 2", "fill_opacity": 0.85}
_SPOT_WIDTH, _SPOT_HEIGHT, _FLIP_HEIGHT = 50, 40, 30

Placed = tuple[int, int, str]  # x, y and what is drawn there


def scene(state: State) -> list[tuple[str, str]]:
    panels = _shared(state, state.view(), False)
    for seat in range(state.players):
        panels += _seat(state, seat, state.view(seat), 0, False)
    return panels


def seen_by(state: State, seat: int) -> list[tuple[str, str]]:
    view, is_turn = state.view(seat), state.player == seat
    table, hand = _seat(state, seat, view, 0, is_turn)
    supply_panel, _ = _shared(state, view, is_turn)
    panels = [hand, table, supply_panel, *_goals(state, seat, view)]
    for step in range(1, state.players):
        panels += _seat(state, (seat + step) % state.players, view, step, False)[::-1]
    return [panel for panel in panels if panel[1]]


def _clicks(state: State, kind: int, is_turn: bool) -> Callable[[int, str], str]:
    """Makes a picture the button for an action of this kind, while that is legal."""
    legal = state.legal_codes() if is_turn else []

    def clickable(subject: int, picture: str) -> str:
        if (action := action_of(kind, subject)) not in legal:
            return picture
        return svg.button(state.game.spec.describe(state, action), picture, action=action)

    return clickable


def _shared(state: State, view: Mapping[str, Any], is_turn: bool) -> list[tuple[str, str]]:
    rows, drawn = state.game.cards, _clicks(state, DRAW, is_turn)
    cards, goals = rows.by_id("cards"), rows.by_id("objectives")
    offered = [
        (drawn(slot, faces.front(cards[card])), "market")
        for slot, card in enumerate(view["market"])
        if card is not None
    ]
    offered += [
        (
            drawn(
                supply.market_slots(state.setup) + DECKS.index(name), faces.back(name, deck["top"])
            ),
            f"{deck['left']} {name}",
        )
        for name, deck in view["decks"].items()
        if deck["top"]
    ]
    common = [(faces.objective(goals[goal]), "") for goal in view["common"]]
    title = "Click a card to draw" if is_turn and view["phase"] == "draw" else "Market and decks"
    return [shelf(title, offered), shelf("Common objectives", common)]


def _goals(state: State, seat: int, view: Mapping[str, Any]) -> Iterator[tuple[str, str]]:
    goals, own = state.game.cards.by_id("objectives"), view["players"][0]
    listed = [number for number in (*view["common"], own["secret"]) if number is not None]
    parts = []
    for line, number in enumerate(listed):
        goal, kind = goals[number], "secret" if number == own["secret"] else "common"
        texts = (f"{goal.in_words} ({kind})", *progress.of_objective(state, seat, goal, own))
        lines = (
            svg.text(
                text,
                WIDTH + 8,
                14 + 18 * at,
                12,
                3 * WIDTH,
                text_anchor="start",
                font_weight=400 if at else 700,
            )
            for at, text in enumerate(texts)
        )
        parts.append(svg.moved(0, line * (HEIGHT + 4), faces.objective(goal), *lines))
    if parts:
        yield (
            "Objectives",
            svg.drawing(4 * WIDTH + 24, len(parts) * (HEIGHT + 4), "Objectives", *parts),
        )


def _face(cards: Mapping[int, Card], card: Mapping[str, Any]) -> str:
    if card["card"] is None or card.get("face") == "down":
        return faces.back(card["deck"], card["kingdom"])
    return faces.front(cards[card["card"]])


def _seat(
    state: State, seat: int, view: Mapping[str, Any], step: int, is_turn: bool
) -> list[Panel]:
    """The board and the hand of the player so many steps after the viewer."""
    rows, player = state.game.cards, view["players"][step]
    cards, goals, name = rows.by_id("cards"), rows.by_id("objectives"), f"Seat {seat}"
    is_placing = is_turn and view["phase"] == "place"
    held = [(_face(cards, card), "") for card in player["hand"]]
    if player["secret"] is not None:
        if not is_turn:
            held.append((faces.objective(goals[player["secret"]]), "secret"))
    elif not step:
        kept, ids = _clicks(state, KEEP, is_turn), state.setup.objective_ids.tolist()
        held += [
            (kept(ids.index(goal), faces.objective(goals[goal])), "offered")
            for goal in view["offered"]
        ]
    title = (
        "Click the objective to keep" if is_turn and view["phase"] == "keep" else f"{name}: hand"
    )
    hand = (
        _hand_to_pick(state, player) if is_placing else shelf(title, held) if held else (title, "")
    )
    sides = {
        row.side: faces.starter(row) for row in rows["starters"] if row.id == player["starter"]
    }
    if player["side"]:
        laid = [
            (0, 0, sides[player["side"]]),
            *((c["x"], c["y"], _face(cards, c)) for c in player["board"]),
        ]
        shown = ", ".join(f"{n} {symbol}" for symbol, n in player["symbols"].items() if n)
        spots = list(_spots(state)) if is_placing else []
        table = f"{name}: {shown or 'board'}", placed([*laid, *_outline(laid), *spots])
    elif sides:
        chosen = _clicks(state, SIDE, is_turn)
        title = "Click the side to lay up" if is_turn else f"{name}: starter"
        table = shelf(
            title, [(chosen(SIDES.index(side), picture), side) for side, picture in sides.items()]
        )
    else:
        table = name, ""
    return [Panel(seat, *table), Panel(seat, *hand)]


def _hand_to_pick(state: State, player: Mapping[str, Any]) -> tuple[str, str]:
    cards, own = state.game.cards.by_id("cards"), state.record.seats[state.player]
    parts, notes = [], []
    for slot, held in enumerate(player["hand"]):
        card, index = cards[held["card"]], int(own.hand[slot])
        down, up = (str(face(index)) for face in (layout.back_of, layout.front_of))
        flip = svg.box(1, HEIGHT + 4, WIDTH - 2, _FLIP_HEIGHT - 6, svg.PAPER) + svg.text(
            "flip", WIDTH / 2, HEIGHT + 16, 12
        )
        front = (
            svg.button(f"pick {card.in_words}", faces.front(card), pick=up),
            svg.button(f"flip {card.in_words}", flip, pick=down),
        )
        back = (
            svg.button(
                f"{card.in_words}, face down", faces.back(card.deck, card.kingdom), pick=down
            ),
            svg.button(f"flip {card.in_words} back", flip, pick=up),
        )
        parts.append(
            svg.moved(
                slot * (WIDTH + 6),
                0,
                svg.shown(down, *front, is_picked=False),
                svg.shown(down, *back),
            )
        )
        if why := why_not_placed(state.setup, own.board, int(up), *player["open"][0]):
            below = HEIGHT + _FLIP_HEIGHT + 9
            note = svg.text(f"Flip it: {why}.", 2, below, 11, 4 * WIDTH, text_anchor="start")
            notes.append(svg.shown(up, note))
    title, width = "Pick a card, then a place on your board", max(len(parts), 4) * (WIDTH + 6)
    return title, svg.drawing(width, HEIGHT + _FLIP_HEIGHT + 18, title, *parts, *notes)


def _spots(state: State) -> Iterator[Placed]:
    """Each legal placing with its points, shown while its face is picked."""
    for action in state.legal_codes():
        (_, face, cell), after = unpack(action), state.clone()
        after.apply(action)
        points = progress.card_points(after, state.player) - state.scores[state.player]
        x, y = layout.position_of(cell)
        label = f"place it face {FACES[layout.is_front(face)]} at {x},{y} for {points} points"
        yield x, y, svg.shown(str(face), svg.button(label, spot(f"+{points}"), action=action))


def spot(text: str) -> str:
    """Small enough to leave its neighbours' corners in view."""
    box = svg.box(
        (WIDTH - _SPOT_WIDTH) / 2,
        (HEIGHT - _SPOT_HEIGHT) / 2,
        _SPOT_WIDTH,
        _SPOT_HEIGHT,
        "#fff2c6",
        **_SPOT,
    )
    return box + svg.text(text, WIDTH / 2, HEIGHT / 2, 15, _SPOT_WIDTH, font_weight=700)


def _outline(laid: Sequence[Placed]) -> list[Placed]:
    frame = svg.box(1, 1, WIDTH - 2, HEIGHT - 2, "none", **_LATEST)
    return [(*laid[-1][:2], frame)] if len(laid) > 1 else []


def placed(things: Sequence[Placed]) -> str:
    xs, ys, _ = zip(*things, strict=True)
    parts = (
        svg.moved((x - min(xs)) * _ACROSS, (max(ys) - y) * _UP, drawn) for x, y, drawn in things
    )
    size = (max(xs) - min(xs)) * _ACROSS + WIDTH, (max(ys) - min(ys)) * _UP + HEIGHT
    return svg.drawing(*size, "A board", svg.tag("g", *parts, class_="board"))


def board(
    rows: CardSet, starter: int, side: str, moves: Sequence[tuple[int, int, int, bool]]
) -> str:
    """`moves` holds card, x, y and whether it is face up. The latest has a dashed outline."""
    cards = rows.by_id("cards")
    first = next(row for row in rows["starters"] if (row.id, row.side) == (starter, side))
    laid = [(0, 0, faces.starter(first))]
    for number, x, y, face_up in moves:
        card = cards[number]
        laid.append((x, y, faces.front(card) if face_up else faces.back(card.deck, card.kingdom)))
    return placed([*laid, *_outline(laid)])


def shelf(title: str, cards: Sequence[tuple[str, str]]) -> tuple[str, str]:
    return title, svg.shelf(title, cards, WIDTH, HEIGHT)

"""A whole position of Codex, hidden cards included, as panels of SVG."""

from collections.abc import Sequence

from codex_sim.kit import CardSet, State, svg

from . import faces
from .faces import CORNER, HEIGHT, WIDTH

_ACROSS, _UP = WIDTH - CORNER - 2, HEIGHT - CORNER - 2  # from a card to one on its corner
_LATEST = {"stroke_width": 3, "stroke_dasharray": "6 3"}


def scene(state: State) -> list[tuple[str, str]]:
    rows, shared = state.game.cards, state.view()
    cards, goals = rows.by_id("cards"), rows.by_id("objectives")
    supply = [(faces.front(cards[card]), "market") for card in shared["market"] if card is not None]
    supply += [
        (faces.back(name, deck["top"]), f"{deck['left']} {name}")
        for name, deck in shared["decks"].items()
        if deck["top"]
    ]
    common = [(faces.objective(goals[goal]), "") for goal in shared["common"]]
    panels = [_shelf("Market and decks", supply), _shelf("Common objectives", common)]
    for seat in range(state.players):
        view = state.view(seat)
        own = view["players"][0]
        held = [(faces.front(cards[card["card"]]), "") for card in own["hand"]]
        secrets = view["offered"] if own["secret"] is None else [own["secret"]]
        caption = "offered" if own["secret"] is None else "secret"
        held += [(faces.objective(goals[goal]), caption) for goal in secrets]
        if own["side"]:
            moves = [(c["card"], c["x"], c["y"], c["face"] == "up") for c in own["board"]]
            shown = ", ".join(f"{n} {symbol}" for symbol, n in own["symbols"].items() if n)
            title = f"Seat {seat}: {shown or 'board'}"
            table = title, board(rows, own["starter"], own["side"], moves)
        else:
            sides = [(faces.starter(r), r.side) for r in rows["starters"] if r.id == own["starter"]]
            table = _shelf(f"Seat {seat}: starter", sides)
        panels += [table, _shelf(f"Seat {seat}: hand", held)]
    return panels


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
    if moves:
        laid.append((*laid[-1][:2], svg.box(1, 1, WIDTH - 2, HEIGHT - 2, "none", **_LATEST)))
    xs, ys, _ = zip(*laid, strict=True)
    parts = (svg.moved((x - min(xs)) * _ACROSS, (max(ys) - y) * _UP, face) for x, y, face in laid)
    size = (max(xs) - min(xs)) * _ACROSS + WIDTH, (max(ys) - min(ys)) * _UP + HEIGHT
    return svg.drawing(*size, f"A board of {len(moves)} cards", *parts)


def _shelf(title: str, cards: Sequence[tuple[str, str]]) -> tuple[str, str]:
    return title, svg.shelf(title, cards, WIDTH, HEIGHT)

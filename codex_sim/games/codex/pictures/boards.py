"""A player's board, and the places on it where a card can go."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from codex_sim.game_parts import pictures
from codex_sim.game_parts.card_games import counted, place_in_words
from codex_sim.game_parts.pictures import Placed
from codex_sim.kit import CardSet, State, svg, unpack

from ..output import progress
from ..output.view import symbols_of
from ..rules import layout
from ..rules.cards import FACES, Card
from . import faces
from .faces import CORNER, HEIGHT, WIDTH

_STEP = WIDTH - CORNER - 2, HEIGHT - CORNER - 2  # from a card to one on its corner
_SPOT_WIDTH, _SPOT_HEIGHT = 48, 56  # which leaves its neighbours' corners in view
_TOP = (HEIGHT - _SPOT_HEIGHT) / 2


def placed(things: Sequence[Placed], *first: str) -> str:
    return pictures.board(things, (WIDTH, HEIGHT), _STEP, *first)


def spot(*shapes: str, fill: str = pictures.OFFER) -> str:
    left = (WIDTH - _SPOT_WIDTH) / 2
    frame = svg.box(left, _TOP, _SPOT_WIDTH, _SPOT_HEIGHT, fill, stroke_dasharray="4 2", rx=6)
    return frame + "".join(shapes)


def face_of(card: Card, is_up: bool) -> str:
    return faces.front(card) if is_up else faces.back(card.deck, card.kingdom)


def seen_face(cards: Mapping[int, Card], card: Mapping[str, Any]) -> str:
    """Of a card in a view."""
    if card["card"] is None or card.get("face") == "down":
        return faces.back(card["deck"], card["kingdom"])
    return faces.front(cards[card["card"]])


def of_moves(
    rows: CardSet, starter: int, side: str, moves: Sequence[tuple[int, int, int, bool]]
) -> str:
    """`moves` holds card, x, y and whether it is face up."""
    cards = rows.by_id("cards")
    laid = [(x, y, face_of(cards[number], is_up)) for number, x, y, is_up in moves]
    return placed(_with_starter(rows, starter, side, laid))


def of_player(state: State, player: Mapping[str, Any], goals: Sequence[int] | None) -> str:
    """With the player's objectives as `goals`, it has a button for each legal placing."""
    rows = state.game.cards
    cards = rows.by_id("cards")
    laid = [(card["x"], card["y"], seen_face(cards, card)) for card in player["board"]]
    things = _with_starter(rows, player["starter"], player["side"], laid)
    things += [(x, y, "") for x, y in player["open"]]  # so that it keeps its size through a turn
    if goals is None:
        return placed(things)
    reused = {
        face: svg.reusable(
            face_of(cards[state.setup.card_ids[layout.card_of(face)]], bool(layout.is_front(face)))
        )
        for face in dict.fromkeys(unpack(action)[1] for action in state.legal_codes())
    }
    spots = _placings(state, goals, {face: use for face, (_, use) in reused.items()})
    return placed([*things, *spots], *dict.fromkeys(shapes for shapes, _ in reused.values()))


def _with_starter(rows: CardSet, starter: int, side: str, laid: list[Placed]) -> list[Placed]:
    first = next(row for row in rows["starters"] if (row.id, row.side) == (starter, side))
    outline = [(x, y, pictures.latest(WIDTH, HEIGHT)) for x, y, _ in laid[-1:]]
    return [(0, 0, faces.starter(first)), *laid, *outline]


def _placings(state: State, goals: Sequence[int], cards: Mapping[int, str]) -> Iterator[Placed]:
    """Each shows while its face is picked: its points, its gain on objectives, what it covers."""
    seat, setup = state.player, state.setup
    shown = symbols_of(state.record.seats[seat].board)
    from_goals = progress.goals_points(state, seat, goals)
    for action in state.legal_codes():
        (_, face, cell), after = unpack(action), state.clone()
        after.apply(action)
        points = progress.card_points(after, seat) - state.scores[seat]
        gain = progress.goals_points(after, seat, goals) - from_goals
        card = state.game.cards.by_id("cards")[setup.card_ids[layout.card_of(face)]]
        added = progress.symbols_added(card, bool(layout.is_front(face)))
        left = symbols_of(after.record.seats[seat].board)
        covered = [s for s, count in shown.items() for _ in range(count + added[s] - left[s])]

        x, y = layout.position_of(cell)
        label = f"Face {FACES[layout.is_front(face)]}, {place_in_words(x, y)}: scores {points}."
        lines = [svg.text(f"+{points}", WIDTH / 2, _TOP + 14, 17, _SPOT_WIDTH, font_weight=700)]
        if gain:
            label += f" Objectives {'gain' if gain > 0 else 'lose'} {counted(abs(gain), 'point')}."
            lines.append(svg.text(f"⚑{gain:+}".replace("-", "−"), WIDTH / 2, _TOP + 31, 12))
        if covered:
            label += f" It covers {' and '.join(covered)}."
            lines.append(_struck_out(covered, _TOP + 46))
        button = svg.button(label, spot(*lines), svg.preview(cards[face]), action=action)
        yield x, y, svg.shown(str(face), button)


def _struck_out(symbols: Sequence[str], y: float) -> str:
    step = min(14, (_SPOT_WIDTH - 14) / len(symbols))
    left = WIDTH / 2 + 4 - step * (len(symbols) - 1) / 2
    minus = svg.text("−", left - step / 2 - 4, y, 13, fill=pictures.LOSS, font_weight=700)
    drawn = (faces.symbol(name, left + at * step, y, step - 2) for at, name in enumerate(symbols))
    return minus + "".join(drawn)

"""A position as panels: whole, or as one seat sees it and may click it."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from codex_sim.game_parts import pictures
from codex_sim.game_parts.card_games import counted, place_in_words
from codex_sim.game_parts.pictures import Placed
from codex_sim.kit import Panel, State, action_of, svg, unpack

from ..output.explaining import seen_in_words
from ..output.view import card_seen, player_seen
from ..rules import scoring
from ..rules.cards import SIDES
from ..rules.layout import DECK, DRAW, PLAY, SIDE, position_of
from . import faces
from .faces import MIDDLE, SIZE

_AROUND = ((0, 1), (1, 0), (0, -1), (-1, 0))

Player = Mapping[str, Any]  # of a view


def scene(state: State) -> list[tuple[str, str]]:
    return _panels(state, None)


def seen_by(state: State, seat: int) -> list[tuple[str, str]]:
    return _panels(state, seat)


def step_picture(before: State, action: int, _after: State, viewer: int | None) -> str:
    (kind, subject, _), is_own = unpack(action), viewer in (None, before.player)
    if kind == SIDE:
        return ""
    if kind == DRAW and subject == DECK:
        return faces.whole("A card of the deck", faces.back())
    seen = card_seen(before, subject if kind == PLAY else before.record.market[subject], is_own)
    return faces.whole(seen_in_words(seen), faces.card(seen))


def _panels(state: State, viewer: int | None) -> list[tuple[str, str]]:
    """With no viewer, they show everything."""
    players = [player_seen(state, seat, viewer in (None, seat)) for seat in range(state.players)]
    legal = state.legal_codes() if viewer == state.player else []
    panels: list[tuple[str, str]] = [("Deck and market", _supply(state, legal, viewer is None))]
    goals = state.game.cards.by_id("objectives")
    common = [faces.picture(goals[number]) for number in state.view()["common"]]
    if common:
        first, second = state.setup.first_points, state.setup.second_points
        title = f"Objectives: {first} for the most, {second} for second"
        notes = (_standing(state, players, viewer, at) for at in range(len(common)))
        panels.append((title, svg.spread(list(zip(common, notes, strict=True)))))
    for seat, player in enumerate(players):
        own = legal if seat == viewer else []
        panels.append(Panel(seat, "Board", _board(state, player, own), "board"))
        panels.append(Panel(seat, "Hand", svg.spread(list(_hand(state, seat, player, own)))))
        if common and seat != viewer:
            counts = zip(common, map(str, player["counts"]), strict=True)
            panels.append(Panel(seat, "Counts", svg.spread(list(counts))))
    return panels


def _standing(state: State, players: Sequence[Player], viewer: int | None, goal: int) -> str:
    if viewer is None:
        return ""
    counts = [player["counts"][goal] for player in players]
    own, points = counts.pop(viewer), counted(_goal_points(state, viewer, goal), "point")
    return f"{own} against {max(counts)}: {points}"


def _goal_points(state: State, seat: int, goal: int) -> int:
    return int(scoring.objective_points(state.setup, state.record, seat, goal))


def _supply(state: State, legal: Sequence[int], shows_backs: bool) -> str:
    def piece(source: int, name: str, shapes: str) -> str:
        if (action := action_of(DRAW, source)) in legal:
            shapes = svg.button(f"Draw {name}. That is your turn.", shapes, action=action)
        return faces.whole(name, shapes)

    record, left = state.record, state.view()["deck"]
    deck = faces.back() if left else pictures.dimmed(pictures.latest(SIZE, SIZE))
    pieces = [(piece(DECK, "the top card of the deck", deck), f"{left} left")]
    for slot, card in enumerate(record.market[: record.market_count]):
        seen = card_seen(state, card, shows_backs)
        pieces.append((piece(slot, seen_in_words(seen), faces.card(seen)), ""))
    return svg.spread(pieces)


def _hand(
    state: State, seat: int, player: Player, legal: Sequence[int]
) -> Iterator[tuple[str, str]]:
    playable = {card for kind, card, _ in map(unpack, legal) if kind == PLAY}
    for seen, card in zip(player["hand"], state.record.seats[seat].hand.tolist(), strict=False):
        name, shapes = seen_in_words(seen), faces.card(seen)
        if card in playable:
            shapes = svg.button(f"Pick {name}.", shapes, pick=str(card))
        elif legal and player["side"]:
            name, shapes = f"{name}, which fits nowhere", pictures.dimmed(shapes)
        yield faces.whole(name, shapes), ""


def _board(state: State, player: Player, legal: Sequence[int]) -> str:
    sides = {row.side: row for row in state.game.cards["starters"] if row.id == player["starter"]}
    if not player["side"]:
        shapes = []
        for at, side in enumerate(SIDES):
            drawn, action = faces.starter(sides[side]), action_of(SIDE, at)
            if action in legal:
                label = f"Lay the {side} side up: {', '.join(sides[side].edges)}."
                drawn = svg.button(label, drawn, action=action)
            shapes.append(svg.moved(at * (SIZE + 12), 0, drawn))
        return svg.drawing(2 * SIZE + 12, SIZE, "The two sides of the starter", *shapes)
    laid = [(card["x"], card["y"], faces.card(card)) for card in player["board"]]
    things = [(0, 0, faces.starter(sides[player["side"]])), *laid]
    things += [(x, y, pictures.latest(SIZE, SIZE)) for x, y, _ in laid[-1:]]
    things += [(cell["x"], cell["y"], "") for cell in player["open"]]
    plays = [action for action in legal if unpack(action)[0] == PLAY]
    reused = {
        card: svg.reusable(faces.card(card_seen(state, card, True)))
        for card in dict.fromkeys(unpack(action)[1] for action in plays)
    }
    things += [_play(state, player, action, reused[unpack(action)[1]][1]) for action in plays]
    first = dict.fromkeys(shapes for shapes, _ in reused.values())
    return pictures.board(things, (SIZE, SIZE), (SIZE, SIZE), *first)


def _play(state: State, player: Player, action: int, picture: str) -> Placed:
    """It shows while its card is picked, with what it scores now and adds at the end."""
    (_, card, cell), seat, after = unpack(action), state.player, state.clone()
    after.apply(action)
    seen, (x, y), goals = card_seen(state, card, True), position_of(cell), len(player["counts"])
    gain = sum(_goal_points(after, seat, n) - _goal_points(state, seat, n) for n in range(goals))
    board = player["board"]
    hidden = _hidden_points(state, [*board, seen | {"x": x, "y": y}]) - _hidden_points(state, board)

    label = f"Play it {place_in_words(x, y)}: scores {seen['points']}."
    shapes = [svg.box(5, 5, SIZE - 10, SIZE - 10, pictures.OFFER, stroke_dasharray="4 2", rx=6)]
    shapes.append(svg.text(f"+{seen['points']}", MIDDLE, 21, 18, font_weight=700))
    if hidden:
        label += f" Hidden symbols {'gain' if hidden > 0 else 'lose'} {abs(hidden)}."
        shapes.append(svg.text(f"{hidden:+} hidden".replace("-", "−"), MIDDLE, 40, 11))
    if gain:
        label += f" Objectives gain {gain}, as things stand."
        shapes.append(svg.text(f"⚑{gain:+}", MIDDLE, 56, 12))
    button = svg.button(label, *shapes, svg.preview(picture), action=action)
    return x, y, svg.shown(str(card), button)


def _hidden_points(state: State, board: Sequence[Mapping[str, Any]]) -> int:
    taken = {(0, 0), *((card["x"], card["y"]) for card in board)}
    return sum(
        len(card["hidden"])
        for card in board
        if not state.setup.covering_counts
        or any((card["x"] + across, card["y"] + up) not in taken for across, up in _AROUND)
    )

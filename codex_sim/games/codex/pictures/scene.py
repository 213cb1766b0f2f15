"""A position of Codex as panels: whole, or as one seat sees it and may click it."""

from collections.abc import Iterator, Mapping
from typing import Any

from codex_sim.game_parts import pictures
from codex_sim.kit import Panel, State, action_of, svg, unpack

from ..output import explaining, progress, story
from ..output.view import why_not_placed
from ..rules import layout, supply
from ..rules.cards import DECKS, SIDES
from ..rules.layout import DRAW, KEEP, SIDE
from . import boards, faces
from .faces import HEIGHT, WIDTH

_STRIP = 26  # the height of the button under a card in the hand
_GAP = faces.whole("An empty place", pictures.dimmed(pictures.latest(WIDTH, HEIGHT)))

Piece = tuple[str, str]  # a picture and its caption


def scene(state: State) -> list[tuple[str, str]]:
    panels = _Seen(state, max(state.player, 0), False).shared()
    for seat in range(state.players):
        panels += _Seen(state, seat, False).player(0)
    return panels


def seen_by(state: State, seat: int) -> list[tuple[str, str]]:
    seen = _Seen(state, seat, state.player == seat)
    return [*(p for step in range(state.players) for p in seen.player(step)), *seen.shared(True)]


def step_picture(before: State, action: int, _after: State, viewer: int | None) -> str:
    if unpack(action)[0] in (SIDE, KEEP):
        return ""
    card, is_shown = story.card_moved(before, action, viewer)
    return faces.picture(card) if is_shown else _back(card.deck, card.kingdom)


def _back(deck: str, kingdom: str) -> str:
    return faces.whole(f"The back of a {deck} card: {kingdom}", faces.back(deck, kingdom))


class _Seen:
    """Draws from one seat's view alone."""

    def __init__(self, state: State, seat: int, is_turn: bool) -> None:
        self.state, self.seat, self.view = state, seat, state.view(seat)
        self.legal = state.legal_codes() if is_turn else []
        self.is_placing = is_turn and self.view["phase"] == "place"
        self.cards, self.goals = map(state.game.cards.by_id, ("cards", "objectives"))

    def _card(self, name: str, shapes: str, action: int, deed: str) -> str:
        """It is a button while its action is legal."""
        if action in self.legal:
            shapes = svg.button(deed, shapes, action=action)
        return faces.whole(name, shapes)

    def shared(self, has_progress: bool = False) -> list[tuple[str, str]]:
        market = [("Market", svg.spread(list(self._market())))] if self.view["market"] else []
        panels = [*market, ("Decks", svg.spread(list(self._decks())))]
        if common := [self._goal(number, has_progress) for number in self.view["common"]]:
            panels.append(("Common objectives", svg.spread(common)))
        return panels

    def _market(self) -> Iterator[Piece]:
        for slot, number in enumerate(self.view["market"]):
            if (card := self.cards.get(number)) is None:
                yield _GAP, ""
                continue
            deed = f"Take {card.name or f'this {card.kingdom} card'}. {explaining.explain(card)}"
            yield self._card(card.in_words, faces.front(card), action_of(DRAW, slot), deed), ""

    def _decks(self) -> Iterator[Piece]:
        for source, name in enumerate(DECKS, supply.market_slots(self.state.setup)):
            deck, picture = self.view["decks"][name], _GAP
            if top := deck["top"]:
                title, action = f"the {name} deck, with {top} on top", action_of(DRAW, source)
                picture = self._card(title, faces.back(name, top), action, f"Draw from {title}.")
            yield picture, f"{deck['left']} {name}"

    def _goal(self, number: int, has_progress: bool) -> Piece:
        goal, own = self.goals[number], self.view["players"][0]
        note = progress.of_objective(self.state, self.seat, goal, own) if has_progress else ""
        return faces.picture(goal), note

    def player(self, step: int) -> list[Panel]:
        """The board, the hand and the objective of the player so many steps after the viewer."""
        player, seat = self.view["players"][step], (self.seat + step) % self.state.players
        panels = [Panel(seat, "Board", self._board(player, step), "board")]
        if self.is_placing and not step:
            hand = [self._to_pick(slot, held) for slot, held in enumerate(player["hand"])]
        else:
            hand = [(self._held(card), "") for card in player["hand"]]
        rules = self.state.game.rules
        hand += [(_GAP, "")] * (rules.hand_resource + rules.hand_gold - len(hand))
        panels.append(Panel(seat, "Hand", svg.spread(hand)))
        if player["secret"] is not None:
            secret = svg.spread([self._goal(player["secret"], not step)])
            panels.append(Panel(seat, "Secret objective", secret))
        elif not step and self.view["offered"]:
            panels.append(Panel(seat, "Objectives on offer", svg.spread(list(self._offered()))))
        if player["side"]:
            panels.append(Panel(seat, "On the board", _tally(player["symbols"])))
        return panels

    def _held(self, card: Mapping[str, Any]) -> str:
        if card["card"] is None:
            return _back(card["deck"], card["kingdom"])
        return faces.picture(self.cards[card["card"]])

    def _offered(self) -> Iterator[Piece]:
        ids = self.state.setup.objective_ids.tolist()
        for goal in map(self.goals.__getitem__, self.view["offered"]):
            deed = f"Keep {goal.in_words}: {explaining.explain(goal)}"
            action = action_of(KEEP, ids.index(goal.id))
            yield self._card(goal.in_words, faces.objective(goal), action, deed), ""

    def _board(self, player: Mapping[str, Any], step: int) -> str:
        if player["side"]:
            goals = [*self.view["common"], player["secret"]]
            is_asked = self.is_placing and not step
            return boards.of_player(self.state, player, goals if is_asked else None)
        sides = [row for row in self.state.game.cards["starters"] if row.id == player["starter"]]
        shapes = []
        for at, row in enumerate(sides):
            action, picture = action_of(SIDE, SIDES.index(row.side)), faces.starter(row)
            if action in self.legal and not step:
                deed = f"Lay the {row.side} side up. {explaining.explain(row)}"
                picture = svg.button(deed, picture, action=action)
            shapes.append(svg.moved(at * (WIDTH + 12), 0, picture))
        return svg.drawing(2 * WIDTH + 12, HEIGHT, "The two sides of the starter", *shapes)

    def _to_pick(self, slot: int, held: Mapping[str, Any]) -> Piece:
        """Its front, and under that a button for its back."""
        card, own = self.cards[held["card"]], self.state.record.seats[self.seat]
        down, up = (face(int(own.hand[slot])) for face in (layout.back_of, layout.front_of))
        place = self.view["players"][0]["open"][0]
        if why := why_not_placed(self.state.setup, own.board, up, *place):
            front = pictures.dimmed(faces.front(card))
        else:
            label = f"Pick {card.name or f'this {card.kingdom} card'}, face up."
            front = svg.button(
                f"{label} {explaining.explain(card)}", faces.front(card), pick=str(up)
            )
        label = f"Pick {card.name or f'this {card.kingdom} card'}, face down."
        strip = svg.button(
            f"{label} {why.capitalize()}." if why else label,
            svg.box(1, HEIGHT + 2, WIDTH - 2, _STRIP - 3, faces.TINTS[card.kingdom]),
            faces.symbol(card.kingdom, 14, HEIGHT + _STRIP / 2, 13),
            svg.text("face down", WIDTH / 2 + 9, HEIGHT + _STRIP / 2, 12),
            pick=str(down),
        )
        name = f"{card.in_words}: {why}" if why else card.in_words
        return svg.drawing(WIDTH, HEIGHT + _STRIP, name, front, strip), ""


def _tally(symbols: Mapping[str, int]) -> str:
    width, parts = 38 * len(symbols), []
    for at, (name, count) in enumerate(symbols.items()):
        x = 12 + at * 38
        parts += [
            faces.symbol(name, x, 12, 14),
            svg.text(count, x + 17, 12, 14, 20, font_weight=700),
        ]
    label = ", ".join(f"{count} {name}" for name, count in symbols.items())
    ground = svg.box(0, 0, width, 24, svg.PAPER, stroke="none")
    return svg.spread([(svg.drawing(width, 24, label, ground, *parts), "")])

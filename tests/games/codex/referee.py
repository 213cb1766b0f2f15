"""Plays a game in the kernels and in the twin side by side, and fails where they differ."""

import pandas as pd

from codex_sim.games.codex.rules import layout
from tests.games.codex import twin
from tests.games.codex.twin import DECKS, SIDES, SYMBOLS

END_REASONS = {"score": "end_score", "decks": "decks_empty"}
FACES = ("down", "up")


def decks_of(state):
    """Each deck's cards, top first."""
    setup, record = state.setup, state.record
    return {
        deck: setup.card_ids[record.pile[record.tops[i] : setup.deck_starts[i + 1]]].tolist()
        for i, deck in enumerate(DECKS)
    }


def cards_of(state, seat):
    """A seat's hand, and the cards that it has laid."""
    player, ids = state.record.seats[seat], state.setup.card_ids
    laid = layout.card_of(player.board.laid_faces[1 : max(1, player.board.laid_count)])
    return ids[player.hand[: player.held]].tolist(), ids[laid].tolist()


def every_card(state):
    """The cards in all the places where one can be, sorted."""
    held = [cards for seat in range(state.players) for cards in cards_of(state, seat)]
    slots = state.record.sources[: len(DECKS) * state.game.rules.market_size]
    places = [*held, *decks_of(state).values(), state.setup.card_ids[slots[slots >= 0]].tolist()]
    return sorted(card for place in places for card in place)


def deal_of(state):
    """What chance decided for a new game."""
    rules, setup, decks = state.game.rules, state.setup, decks_of(state)
    seats = state.record.seats[: state.players]
    return twin.Deal(
        market=state.view()["market"],
        decks=decks,
        starters=[int(setup.starter_ids[seat.starter]) for seat in seats],
        common=setup.objective_ids[seats[0].goals[: rules.common_objectives]].tolist(),
        offered=[setup.objective_ids[seat.offered[: seat.choices]].tolist() for seat in seats],
    )


def words(game, action):
    """A twin's action as the product prints it."""
    match action:
        case "side", side:
            return f"lay the starter {side} side up"
        case "keep", objective:
            return f"keep objective {objective}"
        case "place", index, up, x, y:
            return f"place {game.players[game.seat].hand[index]} face {FACES[up]} at {x},{y}"
        case "market", slot:
            return f"draw {game.market[slot]} from the market"
    return f"draw from the {action[1]} deck"


def phase_of(game):
    kind = game.legal[0][0] if game.legal else "over"
    return "draw" if kind in ("market", "deck") else kind


def view_of(game, viewer):
    """What the rules let a seat see, and nothing else."""
    phase, cards, count = phase_of(game), game.cards, len(game.players)

    def shown(card, seen):
        known = card if seen or card in game.public else None
        return {"card": known, "deck": cards.deck[card], "kingdom": cards.back[card].colour}

    def player_view(seat):
        player, own = game.players[seat], seat == viewer
        on_table = own or phase != "side"
        board = player.board if on_table else None
        return {
            "score": game.scores()[seat],
            "starter": player.starter if on_table else None,
            "side": player.side if on_table else None,
            "secret": player.secret if own or phase == "over" else None,
            "hand": [shown(card, own) for card in player.hand],
            "board": [
                shown(card, own or up) | {"face": FACES[up], "x": x, "y": y}
                for card, up, x, y in player.laid
            ],
            "symbols": dict(board.symbols()) if board else dict.fromkeys(SYMBOLS, 0),
            "open": board.open_positions() if board else [],
        }

    return {
        "seat": viewer if game.rules["seat_known"] or phase not in ("side", "keep") else None,
        "phase": phase,
        "rounds": game.rounds,
        "last_round": game.last_round,
        "market": game.market,
        "decks": {
            name: {"left": len(deck), "top": cards.back[deck[0]].colour if deck else None}
            for name, deck in game.decks.items()
        },
        "common": game.common,
        "offered": game.players[viewer].offered,
        "players": [player_view((viewer + step) % count) for step in range(count)],
    }


class Referee:
    def __init__(self, state, cards):
        self.state = state
        self.twin = twin.Game(cards, state.game.rules.model_dump(), deal_of(state))
        self.moves = []

    def legal(self):
        """The twin's legal actions by the kernels' codes, once both agree on them."""
        actions = {words(self.twin, action): action for action in self.twin.legal}
        codes = self.state.legal_actions()
        assert sorted(map(str, codes)) == sorted(actions)
        assert (self.state.player, self.state.scores) == (self.twin.seat, self.twin.scores())
        return {int(code): actions[str(code)] for code in codes}

    def check_view(self, seat):
        assert self.state.view(seat) == view_of(self.twin, seat)
        assert every_card(self.state) == sorted(self.twin.cards.deck)

    def apply(self, code, action):
        self.moves.append(self._move_row(action) | {"action": code})
        self.state.apply(code)
        self.twin.apply(action)

    def check_end(self):
        assert self.legal() == {}
        for seat in range(self.state.players):
            self.check_view(seat)
        reason = self.twin.end_reason
        assert self.state.end_reason == END_REASONS.get(reason, reason)
        assert self.state.wins == self.twin.wins()

    def check_tables(self, run, number):
        game = self.twin
        ending = {"rounds": game.rounds, "end_reason": self.state.end_reason}
        expected = {
            "games": [ending | _numbered("common", game.common)],
            "players": [self._player_row(seat, bot) for seat, bot in enumerate(run.bots)],
            "moves": self.moves,
            "boards": [
                {"seat": seat, "order": order, "card": card, "face": FACES[up], "x": x, "y": y}
                | {"deck": game.cards.deck[card], "kingdom": game.cards.back[card].colour}
                for seat, player in enumerate(game.players)
                for order, (card, up, x, y) in enumerate(player.laid, 1)
            ],
        }
        for name, rows in expected.items():
            table = run.table(name)
            stored = table[table.pop("game") == number].to_dict("records")
            assert [{k: v for k, v in row.items() if pd.notna(v)} for row in stored] == rows, name

    def _player_row(self, seat, bot):
        game, player = self.twin, self.twin.players[seat]
        *common, secret = game.objective_points(player)
        return {
            "seat": seat,
            "bot": bot,
            "score": game.scores()[seat],
            "win": game.wins()[seat],
            "rank": game.ranks()[seat],
            "starter": player.starter,
            "side": player.side,
            "secret": player.secret,
            "card_points": player.points,
            "objective_points": sum(common) + secret,
            "secret_points": secret,
            **_numbered("declined", [o for o in player.offered if o != player.secret]),
            **_numbered("common_points", common),
            **_numbered("hand", player.opening_hand),
        }

    def _move_row(self, action):
        game = self.twin
        row = {"move": len(self.moves), "seat": game.seat, "kind": phase_of(game)}
        row["round"] = game.rounds + 1
        match action:
            case "place", index, up, x, y:
                card, points = game.players[game.seat].hand[index], game.points_of(action)
                return row | {"card": card, "face": FACES[up], "x": x, "y": y, "points": points}
            case "market", slot:
                return row | {"card": game.market[slot], "source": "market"}
            case "deck", deck:
                return row | {"card": game.decks[deck][0], "source": "deck"}
        return row | {"round": 0, "side" if action[1] in SIDES else "objective": action[1]}


def _numbered(name, values):
    return {f"{name}_{number}": value for number, value in enumerate(values, 1)}


def check_game(run, cards, number=0):
    """Follow a game of a run: each legal set and decision, views, and the tables.

    Returns the twin, and for each seat the tie orders that explain all that `steady` did there.
    """
    referee = Referee(run.game.new(run.players, run.seed, number), cards)
    game = referee.twin
    orders = [set(range(len(twin.TIE_ORDERS))) for _ in run.bots]
    for step, code in enumerate(run.actions(number)):
        action, bot = referee.legal()[code], run.bots[game.seat]
        if step < 12 or step % 7 == 0:  # views are slow
            referee.check_view(step // 2 % run.players)
        if bot == "greedy":
            assert action in twin.greedy_choices(game)
        elif bot == "steady" and phase_of(game) in ("place", "draw"):
            choices = twin.steady_choices(game)
            orders[game.seat] &= {order for order, choice in enumerate(choices) if choice == action}
            assert orders[game.seat], (action, choices)
        referee.apply(code, action)
    referee.check_end()
    if run.plan.details:
        referee.check_tables(run, number)
    return game, orders

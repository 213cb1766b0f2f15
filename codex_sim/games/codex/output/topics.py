"""What a Codex report shows, beyond what every game's does."""

import numpy as np

from codex_sim.game_parts.card_games import STARTERS, card_topic, common, placed_card, side_topic
from codex_sim.kit import NOTHING, Array, Forcing, Game, Key, Measure, Reason, Rows, State, Topic

from ..rules.cards import DECKS, FACES, KINGDOMS, SIDES, Card


def _offered(rows: Rows) -> Array:
    return np.column_stack([rows["secret"], rows["declined"]])


def _was_kept(rows: Rows) -> Array:
    return _offered(rows) == rows["secret"][:, None]


def _offered_with_others(rows: Rows) -> Array:
    had_choice = (rows["declined"] != NOTHING).any(axis=1)
    return np.where(had_choice[:, None], _offered(rows), NOTHING)


def _back(card: Card) -> int:
    """A player who draws blind chooses the deck, and sees the kingdom."""
    return DECKS.index(card.deck) * len(KINGDOMS) + KINGDOMS.index(card.kingdom)


OBJECTIVES = Topic(
    "objectives",
    "Secret objectives",
    keys=[Key("objective", table="objectives")],
    measures=[
        Measure("win_offered", "Win rate when offered", [_offered], "win"),
        Measure("win_kept", "Win rate when kept", ["secret"], "win", association=True),
        Measure("pick_rate", "Kept when offered", [_offered_with_others], _was_kept),
        Measure("completion", "Met at least once", ["secret"], lambda r: r["secret_points"] > 0),
        Measure("points", "Points when kept", ["secret"], "secret_points", "points"),
        Measure(
            "common_points", "Points as a common objective", [common], "common_points", "points"
        ),
    ],
    judged="win_offered",
    holder="a player who is offered it",
    note="Chance decides which objectives a player is offered, so that win rate is the card's own "
    "effect. It understates a card's weakness, because a player can decline it.",
    forcing=Forcing(
        "forced_objective",
        "secret",
        "secret_points",
        company=[
            ("common objective", Key("common", table="objectives"), common),
            ("starter", Key("starter", table="starters"), "starter"),
        ],
        no_choice={"secret_choices": 1},
    ),
)

FACE_UP = Measure(
    "face_up",
    "Played face up",
    [placed_card],
    lambda moves: moves["face"] == FACES.index("up"),
    table="moves",
)

TOPICS = (OBJECTIVES, STARTERS, side_topic(SIDES), card_topic(_back, [FACE_UP]))


def is_unplanned(game: Game, table: str, id: int, bot: str) -> bool:
    row, is_objective = game.cards.by_id(table)[id], table == "objectives"
    if bot == "search-master":
        return False
    if bot == "master":  # of an objective's own function, it sees only what the next card adds
        return is_objective and bool(row.function)
    if bot == "greedy" and is_objective:
        return True
    return bool(getattr(row, "has_mechanic", False))


def reasons(state: State, seat: int) -> list[Reason]:
    view, names = state.view(seat), state.game.cards.names("objectives")
    secret = names.get(view["players"][0]["secret"], "secret objective")
    return [
        Reason(f"completes your {secret}", lambda rows: rows["secret_points"] > 0),
        Reason(f"points from your {secret}", lambda rows: rows["secret_points"]),
        Reason("points from cards", lambda rows: rows["card_points"]),
        *(
            Reason(f"points from {names[goal]}", lambda rows, at=at: rows["common_points"][..., at])  # type: ignore[misc]
            for at, goal in enumerate(view["common"])
        ),
    ]

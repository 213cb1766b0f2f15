"""What a Gnomes report shows. Winners buy more of everything, so what chance decides leads."""

import numpy as np

from codex_sim.game_parts.card_games import each_of
from codex_sim.kit import NOTHING, Array, Game, Key, Measure, Rows, Topic

from ..rules.cards import GEMS, TRADERS
from ..rules.layout import SOURCES

_LIMITS = ("min_price", "max_price")
_POINT_COLUMNS = ("jewelry_points", "artifact_points", "mining_points")  # in the order of SOURCES


def _win(rows: Rows) -> Array:
    return rows.of_player("win")


def _first_seat_win(rows: Rows) -> Array:
    return rows.by_seat("win")[:, 0]


def _was_bought(rows: Rows) -> Array:
    return rows["buyer"] != NOTHING


def _buyer_win(rows: Rows) -> Array:
    wins = np.take_along_axis(rows.by_seat("win"), rows["buyer"].clip(0)[:, None], axis=1)
    return np.where(_was_bought(rows), wins[:, 0], np.nan)


def _at_limits(rows: Rows) -> Array:
    return rows["current"][:, None] == [getattr(rows.game.rules, limit) for limit in _LIMITS]


def _lead_of_finder(key: str, title: str) -> Measure:
    def family(game: Game, ids: tuple[int, ...]) -> int:
        rows = game.cards.by_id(f"{key}s")
        return [row.family for row in rows.values()].index(rows[ids[0]].family)

    return Measure("lead_found", title, [key], _win, table="finds", peers=family)


def _when_bought(key: str) -> list[Measure]:
    """The last two are shown where the `purchases` table was recorded."""
    return [
        Measure(
            "win_bought",
            "Win rate when bought",
            [key],
            _buyer_win,
            "share",
            "finds",
            True,
            is_win=True,
        ),
        Measure("round_bought", "Round of purchase", [key], "round", "number", "purchases"),
        Measure("price", "Price paid, in gold", [key], "price", "number", "purchases"),
    ]


ITEMS = Topic(
    "items",
    "Items",
    keys=[Key("item", table="items")],
    measures=[
        _lead_of_finder("item", "Lead in win rate with first chance at it"),
        Measure("bought", "Bought once face up", ["item"], _was_bought, table="finds"),
        Measure(
            "win_opening",
            "Seat 0's win rate when it starts face up",
            ["face_up"],
            _first_seat_win,
            table="games",
            is_win=True,
        ),
        Measure("rounds_removed", "Rounds when removed", ["removed"], "rounds", "number", "games"),
        *_when_bought("item"),
    ],
    compared="lead_found",
    holder="the player with the first chance at it",
    note="The shuffle decides which item of a tier is turned up, and the player who decides next "
    "has first chance at it. So its lead over the mean of its tier is its own effect. That "
    "understates its strength, because anyone may buy it later.",
)

TILES = Topic(
    "tiles",
    "Mining tiles",
    keys=[Key("tile", table="tiles")],
    measures=[
        _lead_of_finder("tile", "Lead in win rate when first to see it"),
        Measure("bought", "Bought once seen", ["tile"], _was_bought, table="finds"),
        *_when_bought("tile"),
    ],
    compared="lead_found",
    holder="the first player to see it",
    note="Chance decides which tile a player finds who is the first to sample or buy a space. So "
    "a tile's lead over the mean of its area is its own effect.",
)

SPACES = Topic(
    "spaces",
    "Spaces",
    keys=[Key("space", table="spaces")],
    measures=[
        Measure("bought", "Bought once seen", ["space"], _was_bought, table="finds"),
        *_when_bought("space"),
    ],
)

TRADERS_TOPIC = Topic(
    "traders",
    "Traders",
    keys=[Key("trader", words=TRADERS)],
    measures=[
        Measure("win_held", "Win rate when held at the end", ["trader"], "win", association=True),
        Measure("held", "Players who hold it at the end", ["trader"], None),
        Measure("uses", "Trades by those players", ["trader"], "trader_uses", "number"),
    ],
    note="Chance has no part in who takes a trader, so none of this is a trader's own effect.",
)

GNOME = Topic(
    "gnome",
    "The gnome's first district",
    keys=[Key("district")],
    measures=[
        Measure(
            "win_opening",
            "Seat 0's win rate",
            ["gnome"],
            _first_seat_win,
            table="games",
            is_win=True,
        ),
        Measure("rounds", "Rounds", ["gnome"], "rounds", "number", "games"),
    ],
    note="Chance places the gnome, so a gap between districts is their own effect.",
)

PRICES = Topic(
    "prices",
    "Prices",
    keys=[Key("gem", words=GEMS), Key("round")],
    measures=[
        Measure("price", "Price", ["gem", "round"], "current", "number", "prices", spread=True)
    ],
    chart="lines",
    note="The price at which each round trades, in the games that last so long.",
)

PRICE_LIMITS = Topic(
    "price_limits",
    "Prices at their limits",
    keys=[Key("limit", words=_LIMITS), Key("gem", words=GEMS)],
    measures=[
        Measure("share", "Share of rounds", [each_of(_LIMITS), "gem"], _at_limits, table="prices")
    ],
    note="How often a gem trades at min_price or max_price, which are 1 and 15 by default.",
)

POINT_SOURCES = Topic(
    "sources",
    "Where points come from",
    keys=[Key("source", words=SOURCES)],
    measures=[
        Measure(
            "points",
            "Points a player",
            [each_of(SOURCES)],
            lambda rows: np.column_stack([rows[column] for column in _POINT_COLUMNS]),
            "points",
        )
    ],
)

TOPICS = (PRICES, PRICE_LIMITS, ITEMS, TILES, GNOME, TRADERS_TOPIC, SPACES, POINT_SOURCES)

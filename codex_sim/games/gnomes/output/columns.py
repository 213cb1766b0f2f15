"""The columns that Gnomes adds to the `games`, `players` and `moves` tables."""

from operator import itemgetter

from codex_sim.kit import NOTHING, Array, Column, Output, Reason, Record, kernel, lanes

from ..rules import cards
from ..rules.layout import (
    ARTIFACT,
    BUY_GEMS,
    BUY_ITEM,
    BUY_RIGHT,
    DECKS,
    DRAW,
    JEWELRY,
    KEEP,
    KINDS,
    MINING_RIGHT,
    SAMPLE,
    SELL_GEMS,
    STACKS,
    TAKE_TRADER,
    USE_TRADER,
    WILD,
    split_keeping,
    split_lot,
    unpack,
)
from ..rules.parameters import FACE_UP, REMOVED_ITEMS
from .details import DETAILS
from .topics import TOPICS

GAME_COLUMNS = (
    Column("gnome"),
    Column("face_up", optional=True, repeats=DECKS * FACE_UP),
    Column(
        "removed",
        repeats=STACKS * max(REMOVED_ITEMS.values()),
        used=lambda setup: int(setup.removals.sum()),
    ),
)

PLAYER_COLUMNS = (
    Column("mining_points"),
    Column("jewelry_points"),
    Column("artifact_points"),
    Column("gold"),
    Column("wealth"),
    Column("rights"),
    Column("jewelry"),
    Column("artifacts"),
    Column("samples"),
    Column("trader", cards.TRADERS, optional=True),
    Column("trader_uses"),
)

MOVE_COLUMNS = (
    Column("kind", KINDS),
    Column("gem", cards.GEMS, optional=True),
    Column("gems", optional=True),
    Column("space", optional=True),
    Column("tile", optional=True),
    Column("item", optional=True),
    Column("deck", cards.DECKS, optional=True),
    Column("trader", cards.TRADERS, optional=True),
)


@kernel
def _list_items(setup: Record, items: int, ids: Array) -> None:
    for index in range(len(ids)):
        ids[index] = setup.item_ids[lanes.lowest_bit(items)] if items else NOTHING
        items &= items - 1


@kernel
def record_game(setup: Record, state: Record, row: Record) -> None:
    row.gnome = state.first_gnome
    _list_items(setup, state.opening, row.face_up)
    _list_items(setup, state.removed, row.removed)


@kernel
def record_player(setup: Record, state: Record, seat: int, row: Record) -> None:
    player = state.seats[seat]
    row.mining_points = player.points[MINING_RIGHT]
    row.jewelry_points, row.artifact_points = player.points[JEWELRY], player.points[ARTIFACT]
    row.gold, row.wealth = player.gold, state.tie_breaks[seat]
    row.rights, row.samples = lanes.count_bits(player.rights), lanes.count_bits(player.sampled)
    row.jewelry = lanes.count_bits(player.items & setup.deck_items[JEWELRY])
    row.artifacts = lanes.count_bits(player.items & setup.deck_items[ARTIFACT])
    row.trader, row.trader_uses = player.trader, player.trader_uses


@kernel
def record_move(setup: Record, state: Record, action: int, row: Record) -> None:
    kind, subject = unpack(action)
    row.kind = kind
    row.gem = row.gems = row.space = row.tile = row["item"] = row.deck = row.trader = NOTHING
    if kind in (BUY_GEMS, SELL_GEMS, USE_TRADER):
        row.gem, row.gems = split_lot(subject)
        if kind == USE_TRADER:
            row.trader = state.seats[state.player].trader
    elif kind in (SAMPLE, BUY_RIGHT):
        row.space, row.tile = setup.space_ids[subject], setup.tile_ids[state.tiles[subject]]
    elif kind in (BUY_ITEM, KEEP):
        item = subject if kind == BUY_ITEM else state.drawn[split_keeping(subject)[0]]
        row["item"], row.deck = setup.item_ids[item], setup.items[item].deck
    elif kind == DRAW:
        row.deck = subject
    elif kind == TAKE_TRADER:
        row.trader = subject
    elif kind == WILD:
        row.gem, row.gems = subject, 1


_SOURCES = {"mining rights": "mining", "jewelry": "jewelry", "artifacts": "artifact"}
_REASONS = [
    Reason(f"points from {name}", itemgetter(f"{own}_points")) for name, own in _SOURCES.items()
]

OUTPUT = Output(
    game_columns=GAME_COLUMNS,
    player_columns=PLAYER_COLUMNS,
    move_columns=MOVE_COLUMNS,
    record_game=record_game,
    record_player=record_player,
    record_move=record_move,
    topics=TOPICS,
    reasons=lambda _state, _seat: _REASONS,
    details=DETAILS,
    balance_records=("prices", "finds"),
)

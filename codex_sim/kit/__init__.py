"""All that a game of your own may import. docs/kernel-games.md describes each name."""

from codex_sim.engine.actions import action_at, action_of, unpack
from codex_sim.engine.cards import LARGEST_ID, CardSet, CardTable, Flaw, Row, check_deal
from codex_sim.engine.columns import AT_THE_END, Column, Detail
from codex_sim.engine.game import Game, State
from codex_sim.engine.network import (
    CERTAIN,
    SURE,
    Features,
    ask_master,
    begin,
    best_offers,
    chance_of,
    forget,
    note,
    offer,
    rating_of,
    share,
    weigh,
)
from codex_sim.engine.parts import (
    BotOptions,
    BotSpec,
    Cards,
    Display,
    Encoding,
    Learning,
    Output,
    Panel,
    Reason,
    Search,
    Situation,
    uniform_bot,
)
from codex_sim.engine.random import (
    STREAM,
    below,
    deal_order,
    derive,
    next_key,
    pick,
    restart,
    roll,
    shuffle,
)
from codex_sim.engine.records import (
    MOST_PLAYERS,
    NOBODY,
    NOTHING,
    Array,
    Int,
    Record,
    blank,
    blanks,
    copy_header,
    record,
    remove,
    state_record,
    wide,
)
from codex_sim.engine.rules import Rules
from codex_sim.engine.spec import GameSpec
from codex_sim.engine.topics import Forcing, Key, Measure, Rows, Topic
from codex_sim.errors import IllegalMove, InputError, unknown, whole_number
from codex_sim.jit import array_of, compiled, kernel
from codex_sim.jit.lanes import Lanes, copy_into, scratch
from codex_sim.kit import lanes, svg
from codex_sim.tables.loading import load

# fmt: off
__all__ = [  # noqa: RUF022 (by subject)
    "GameSpec", "Cards", "Output", "Search", "Display", "Encoding", "BotSpec", "BotOptions",
    "uniform_bot", "CERTAIN", "Rules", "Game", "State", "load",
    "record", "state_record", "blank", "blanks", "Int", "Array", "Record", "MOST_PLAYERS",
    "NOBODY", "NOTHING",
    "kernel", "compiled", "array_of", "scratch", "remove", "wide", "copy_into", "copy_header",
    "action_of", "action_at", "unpack", "lanes", "Lanes",
    "derive", "deal_order", "roll", "STREAM", "restart", "below", "shuffle", "next_key", "pick",
    "Row", "CardTable", "CardSet", "Flaw", "check_deal", "LARGEST_ID",
    "Column", "Detail", "AT_THE_END", "Topic", "Key", "Measure", "Rows", "Forcing", "Reason",
    "svg", "Panel", "Situation",
    "Learning", "Features", "note", "weigh", "share", "offer", "forget", "ask_master",
    "best_offers", "begin", "rating_of", "chance_of", "SURE",
    "InputError", "IllegalMove", "unknown", "whole_number",
]
# fmt: on

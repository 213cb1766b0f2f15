"""What the author of a game needs. See "Add your own game" in the docs."""

from codex_sim.engine import svg
from codex_sim.engine.actions import action_at, action_of, unpack
from codex_sim.engine.cards import CardSet, CardTable, Row, check_deal
from codex_sim.engine.columns import AT_THE_END, Column, Detail
from codex_sim.engine.jit import kernel
from codex_sim.engine.lanes import scratch
from codex_sim.engine.random import below, deal_order, derive, shuffle
from codex_sim.engine.records import (
    MOST_PLAYERS,
    NOBODY,
    NOTHING,
    Int,
    blank,
    record,
    remove,
    state_record,
)
from codex_sim.engine.rules import Rules
from codex_sim.engine.spec import BotSpec, Encoding, GameSpec, uniform_bot
from codex_sim.engine.topics import Key, Measure, Topic

__all__ = [
    "AT_THE_END",
    "MOST_PLAYERS",
    "NOBODY",
    "NOTHING",
    "BotSpec",
    "CardSet",
    "CardTable",
    "Column",
    "Detail",
    "Encoding",
    "GameSpec",
    "Int",
    "Key",
    "Measure",
    "Row",
    "Rules",
    "Topic",
    "action_at",
    "action_of",
    "below",
    "blank",
    "check_deal",
    "deal_order",
    "derive",
    "kernel",
    "record",
    "remove",
    "scratch",
    "shuffle",
    "state_record",
    "svg",
    "uniform_bot",
    "unpack",
]

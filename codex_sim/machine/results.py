"""How a game stands for a seat, and what a run stores of it."""

import math

from codex_sim.engine.network import CERTAIN
from codex_sim.engine.play import WHOLE_WIN
from codex_sim.engine.records import Record, wide
from codex_sim.jit import kernel, lanes
from codex_sim.machine import layout
from codex_sim.machine.choices import team_total
from codex_sim.machine.values import (
    BITS,
    CARD,
    CARD_BITS,
    LIST,
    MASK,
    NONE,
    PILE,
    PLAYER,
    TUPLE,
    WORD,
    WORD_INDEX_BITS,
    as_float,
    is_number,
    items,
    length,
)

LARGEST_LEAD = 12  # that counts in a rollout of `search`, as much as a win does


@kernel
def points(state: Record, players: int, seat: int) -> int:
    return team_total(state, players, seat)[0]


@kernel
def win(state: Record, players: int, seat: int) -> float:
    teams = 0
    for other in range(players):
        teams += state.head.teams[other] == other and state.head.winners >> other & 1 == 1
    return (state.head.winners >> seat & 1) / max(teams, 1)


@kernel
def rank(state: Record, players: int, seat: int) -> int:
    """1 for the winners. The other teams follow by their points."""
    ahead, own, winners = 0, team_total(state, players, seat), state.head.winners
    for other in range(players):
        if state.head.teams[other] == other:
            ahead += winners >> other & 1 == 1 or team_total(state, players, other) > own
    return 1 if winners >> seat & 1 else 1 + ahead + (winners == 0)


@kernel
def lead(state: Record, players: int, seat: int) -> int:
    """Over the best other team. With none, or in a game for points, the team's own points."""
    best = lanes.LOWEST * layout.MOST_SEATS
    for other in range(players):
        if state.head.teams[other] != state.head.teams[seat]:
            best = max(best, points(state, players, other))
    is_alone = best == lanes.LOWEST * layout.MOST_SEATS or state.head.aim == layout.FOR_POINTS
    return points(state, players, seat) - (0 if is_alone else best)


@kernel
def reward(state: Record, players: int, seat: int) -> float:
    if state.head.aim == layout.FOR_POINTS:
        return float(points(state, players, seat))
    return win(state, players, seat)


@kernel
def worth(state: Record, players: int, seat: int) -> int:
    """Of a rollout's end. Points count beside the win, since they are the less noisy."""
    ahead = lead(state, players, seat)
    if state.head.aim == layout.FOR_POINTS:
        return CERTAIN * ahead
    softened = LARGEST_LEAD * ahead / (LARGEST_LEAD + abs(ahead))
    return int(CERTAIN * (WHOLE_WIN * win(state, players, seat) + softened / 2))


@kernel
def _write(setup: Record, state: Record, value: int, row: Record, at: int) -> None:
    tag = value & MASK
    row.numbers[at], row.words[at] = math.nan, -1
    if is_number(value):
        row.numbers[at] = as_float(state, value)
    elif tag == PLAYER:
        row.numbers[at] = value >> BITS
    elif tag == PILE:
        row.numbers[at] = state.piles[value >> BITS].length
    elif tag == CARD:
        row.words[at] = setup.name_of_kind[state.cards[value >> CARD_BITS].kind]
    elif tag == WORD and value >> BITS < setup.roots:
        row.words[at] = state.memory[(value >> BITS) + 1] & (1 << WORD_INDEX_BITS) - 1


@kernel
def _write_fields(setup: Record, state: Record, holder: int, row: Record) -> None:
    fields, side = setup.fields + holder * setup.fields_each, wide(holder == setup.players)
    for at in range(layout.MOST_FIELDS):
        if setup.stored[side, at] < 0:
            break
        _write(setup, state, state.memory[fields + setup.stored[side, at]], row, at)


@kernel
def record_game(setup: Record, state: Record, row: Record) -> None:
    row.decisions = state.head.decisions
    _write_fields(setup, state, setup.players, row)


@kernel
def record_player(setup: Record, state: Record, seat: int, row: Record) -> None:
    _write_fields(setup, state, seat, row)
    row.side = state.head.teams[seat]
    for name in range(setup.names):
        row.owns[name] = row.dealt[name] = 0
    for card in range(setup.cards):
        row.dealt[setup.name_of_kind[state.cards[card].kind]] += state.cards[card].dealt_to == seat
    for pile in range(setup.piles):
        for name in range(setup.names if state.piles[pile].owner == seat else 0):
            row.owns[name] += state.tallies[pile * setup.names + name].count


@kernel
def record_move(setup: Record, state: Record, action: int, row: Record) -> None:
    """The question, and the option's first two parts."""
    option = state.memory[items(state, state.memory[setup.roots + layout.OPTIONS]) + action]
    _write(setup, state, state.memory[setup.roots + layout.QUESTION], row, 0)
    for at in range(2):
        part = option if at == 0 else NONE
        if TUPLE <= option & MASK <= LIST:
            part = state.memory[items(state, option) + at] if at < length(state, option) else NONE
        _write(setup, state, NONE if part & MASK == PILE else part, row, 1 + at)

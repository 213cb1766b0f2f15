"""Games of a `master` with a policy against itself or a rival, noted for learning."""

from collections.abc import Callable
from typing import Any

import numpy as np

from codex_sim.engine.network import MOST_NOTED, RATING_BITS
from codex_sim.engine.play import contest_of, make_start
from codex_sim.engine.policy import KEPT, OPTION_FACTS
from codex_sim.engine.random import below, derive, restart
from codex_sim.engine.records import MOST_SEATS, NOBODY, Array, Int, Record, record
from codex_sim.engine.spec import GameSpec
from codex_sim.engine.taking import FAMILY_SPACE
from codex_sim.jit import kernel, lanes
from codex_sim.learning.terms import impose, overrule

# Option k's facts lie from `bounds[k]` to `bounds[k + 1]`, and the shared ones before the first.
DECISION = record(
    start=Int,
    options=Int,
    chosen=Int,
    seat=Int,
    following=Int,  # the same seat's next decision in that game, or -1
    chance=np.float32,  # that the chosen option had; 0 if the game's terms forced it
    win=np.float32,  # the seat's, at the end
    lead=np.float32,
    score=np.float32,
    bounds=(Int, KEPT + 1),
)
SPELL = record(
    key=np.int64,
    players=Int,
    wanted=Int,  # decisions; the last game is played to its end
    longest=Int,  # a game is broken off after so many, and nobody wins it
    opening=Int,  # some games begin with up to so many random moves
    rivalled=Int,  # in one of so many games, the other bot takes one of these sets of seats:
    seat_sets=(Int, MOST_SEATS),  # as bits
    set_count=Int,
    games=Int,
    decisions=Int,
    facts=Int,
    played=Int,  # decisions, with those that were not noted
)
_ROOM_FOR_ONE = MOST_NOTED + KEPT * OPTION_FACTS
_OPENED = 3  # one game in so many


@kernel
def _note(bot: Record, seat: int, spell: Record, decisions: Array, facts: Array) -> None:
    own, noted, at = (
        bot.mind.policy,
        decisions[spell.decisions],
        spell.facts + bot.mind.shared_count,
    )
    noted.start, noted.options, noted.chosen, noted.seat = spell.facts, own.count, own.chosen, seat
    lanes.copy_into(bot.mind.noted[: bot.mind.shared_count], facts[spell.facts : at])
    odds = 0.0
    for place in range(own.count):
        noted.bounds[place], count = at, own.fact_counts[place]
        lanes.copy_into(own.facts[place * OPTION_FACTS :][:count], facts[at : at + count])
        at += count
        odds += np.exp(min((own.ratings[place] - own.ratings[own.chosen]) / 2**RATING_BITS, 30.0))
    noted.bounds[own.count], noted.chance = at, 1 / odds
    spell.decisions, spell.facts = spell.decisions + 1, at


def make_self_play(spec: GameSpec) -> Callable[..., None]:
    start, legal, apply, most_actions = make_start(spec), spec.legal, spec.apply, spec.most_actions
    win, lead = contest_of(spec).win, contest_of(spec).lead
    has_terms = spec.learning.choosable is not None

    def self_play(
        setup: Record, state: Record, spell: Record, choosers: Any, bots: Array, stream: Record,
        decisions: Array, facts: Array, drawn: Array, counts: Array,
    ) -> None:  # fmt: skip
        """`bots` are the learner and its rival, which may be an earlier self. `drawn` and `counts`
        are those of `terms.Practice`."""
        actions, later = lanes.scratch(most_actions), lanes.scratch(MOST_SEATS)
        taken, families = lanes.scratch(FAMILY_SPACE), counts.shape[1]
        while spell.decisions < spell.wanted and spell.games < spell.wanted:
            if 2 * spell.facts > len(facts):
                return
            start(setup, state, derive(spell.key, 2 * spell.games))
            restart(stream, derive(spell.key, 2 * spell.games + 1))
            first, played, spell.games = spell.decisions, 0, spell.games + 1
            opening = below(stream, spell.opening + 1) * (below(stream, _OPENED) == 0)
            rivals = spell.seat_sets[below(stream, spell.set_count)]
            rivals *= below(stream, spell.rivalled) == 0
            place = below(stream, len(drawn))
            for family in range(families):
                taken[family] = 0
            while state.player != NOBODY and played < spell.longest:
                seat, played = state.player, played + 1
                if played <= opening:
                    action = actions[below(stream, legal(setup, state, actions))]
                else:
                    which = rivals >> seat & 1
                    bot, has_terms_now = bots[which], has_terms and families > 1
                    if has_terms_now:
                        impose(bot, drawn[place], seat, played, taken)
                    action = choosers[which](setup, state, bot, stream)
                    has_room = spell.facts + _ROOM_FOR_ONE < len(facts)
                    is_forced = has_terms_now and overrule(bot, drawn[place], taken)
                    if is_forced:
                        action = bot.mind.policy.actions[bot.mind.policy.chosen]
                    if not which and has_room and spell.decisions < len(decisions):
                        _note(bots[0], seat, spell, decisions, facts)
                        decisions[spell.decisions - 1].chance *= not is_forced
                apply(setup, state, action)
            spell.played += played
            for family in range(families):
                counts[place, family] += taken[family] if family else 1
            for seat in range(spell.players):
                later[seat] = -1
            for index in range(spell.decisions - 1, first - 1, -1):
                noted = decisions[index]
                noted.following, later[noted.seat] = later[noted.seat], index
                noted.win = win(state, spell.players, noted.seat) if state.player == NOBODY else 0
                noted.lead = lead(state, spell.players, noted.seat)
                noted.score = state.scores[noted.seat]

    return self_play

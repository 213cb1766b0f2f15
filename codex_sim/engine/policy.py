"""A `master` whose ratings are the log-odds of taking each action, so that it can bluff.

Adding Gumbel noise to each rating and taking the highest draws an action with just those odds.
"""

import numpy as np

from codex_sim.engine.network import RATING_BITS, TIE_BITS, forget, rate
from codex_sim.engine.random import next_key
from codex_sim.engine.records import Int, Record, record
from codex_sim.engine.taking import TAKING
from codex_sim.jit import kernel, lanes

KEPT, OPTION_FACTS = 32, 128  # the options with the highest draws, and the facts of each

POLICY = record(
    opening=Int,  # so many of its first decisions in a game are made at random
    reach=Int,
    count=Int,
    chosen=Int,  # a place in the arrays
    actions=(Int, KEPT),
    ratings=(Int, KEPT),
    draws=(Int, KEPT),
    families=(Int, KEPT),  # of the card that each takes; negative for a step toward it
    taking=TAKING,
    fact_counts=(Int, KEPT),  # these two only in training
    facts=(Int, KEPT * OPTION_FACTS),
)

_STEPS = 4096
_GUMBEL = np.rint(-np.log(-np.log((np.arange(_STEPS) + 0.5) / _STEPS)) * 2**RATING_BITS).astype(Int)
# Outside training it drops what is under a tenth as likely as its favourite, which is only there
# because it had to keep trying it.
REACH = int(2.3 * 2**RATING_BITS)
UNMIXED_REACH = REACH // 10  # where no rival could gain by seeing through its choices
_SEARCHED = 12  # times as far below the best as `search` looks with a bot that rates its chances


@kernel
def propose(bot: Record, stream: Record, action: int, family: int = 0) -> None:
    """As `offer`. After the last one comes `decide`."""
    mind, own = bot.mind, bot.mind.policy
    rating = rate(mind)
    draw, place = rating + _GUMBEL[next_key(stream) & _STEPS - 1], mind.offer_count
    if place == KEPT:
        place = 0
        for other in range(1, KEPT):
            place = other if own.draws[other] < own.draws[place] else place
    if mind.offer_count < KEPT or draw > own.draws[place]:
        own.actions[place], own.ratings[place], own.draws[place] = action, rating, draw
        own.families[place] = family
        mind.offer_count = min(mind.offer_count + 1, KEPT)
        if mind.noise:
            own.fact_counts[place] = count = min(mind.count - mind.shared_count, OPTION_FACTS)
            first = place * OPTION_FACTS
            lanes.copy_into(mind.noted[mind.shared_count :][:count], own.facts[first:][:count])
    forget(bot)


@kernel
def decide(bot: Record) -> None:
    mind, own = bot.mind, bot.mind.policy
    own.count, best = mind.offer_count, 0
    for place in range(own.count):
        best = place if own.ratings[place] > own.ratings[best] else best
    own.chosen = best
    for place in range(own.count):
        below = own.ratings[best] - own.ratings[place]
        if (mind.noise or below <= own.reach) and own.draws[place] > own.draws[own.chosen]:
            own.chosen = place
        mind.offers[place], mind.merits[place] = (
            own.actions[place],
            -(below // _SEARCHED << TIE_BITS),
        )
    mind.chosen_action, mind.best_rating, mind.best_merit = own.actions[own.chosen], 0, 0

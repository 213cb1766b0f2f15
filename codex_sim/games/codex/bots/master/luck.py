"""How lucky a card off the deck was, beside the others that it could have been."""

from codex_sim.kit import (
    NOBODY,
    NOTHING,
    Record,
    begin,
    chance_of,
    copy_into,
    kernel,
    rating_of,
    share,
    unpack,
    wide,
)

from ...rules import hidden, placement, supply, turn
from ...rules.layout import DRAW
from . import goals, position, race


@kernel
def luck_of(setup: Record, state: Record, bot: Record, action: int) -> tuple[int, float]:
    """For whoever gets the card: the player who draws blind, or the next one to see the market.

    Any card of the pile with the same back was as likely, whatever anyone knew or did. So the
    mean is 0, however well or badly the network judges.
    """
    kind, source, _ = unpack(action)
    deck = setup.source_decks[source if kind == DRAW else 0]
    if kind != DRAW or not supply.cards_left(setup, state, deck):
        return 0, 0.0
    world, plan, is_blind = bot.world, bot.plan, source >= supply.market_slots(setup)
    hidden.copy(setup, state, world)
    if is_blind:
        drawer = world.seats[world.player]
        drawer.hand[drawer.held] = supply.take(setup, world, source, world.player)
        drawer.held += 1
    else:
        turn.apply(setup, world, action)
    if world.player == NOBODY:
        return 0, 0.0
    player = world.seats[world.player]
    begin(bot)
    race.note_rivals(setup, world, bot)
    share(bot)
    placement.copy_board(player.board, plan.board)
    copy_into(player.goals, plan.goals)
    copy_into(player.hand, plan.hand)
    plan.goal_count, plan.held, plan.unseen, plan.taken = (
        setup.commons + 1,
        player.held,
        NOTHING,
        NOTHING,
    )
    goals.take_stock(setup, plan)

    top = state.tops[deck]
    actual = total = count = 0
    for place in range(top, setup.deck_starts[deck + 1]):
        card = state.pile[place]
        if supply.back_shown(setup, card) == supply.back_shown(setup, state.pile[top]):
            if is_blind:
                plan.hand[player.held - 1] = card
            else:
                world.sources[source] = card
            score = wide(world.scores[world.player])
            position.describe(setup, world, bot, score, wide(0), place < 0)
            chance = chance_of(rating_of(bot))
            actual = chance if place == top else actual
            total, count = total + chance, count + 1
    return wide(world.player), actual - total / count

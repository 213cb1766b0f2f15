"""The race to the end score, and what shows of the rivals."""

from codex_sim.kit import NOBODY, Record, kernel, lanes, note, weigh, wide

from ...rules import mechanics, supply
from ...rules.layout import DECKS, GOLD, KEEP, KINGDOMS, SIDE, back_of, front_of
from ...rules.turn import NOT_ENDING
from . import cards, facts

_STAGE_OF = facts.STAGE_OF_TURNS
_TURNS_FOR_16_POINTS = 9
_SEAT_UNKNOWN = 4


@kernel
def turns_left(setup: Record, state: Record, plan: Record, score: int) -> tuple[int, bool]:
    """The turns that the player probably has after this one, and whether that is certain."""
    if state.last_round != NOT_ENDING:
        return wide(plan.turns_left), True
    need = max(setup.end_score - max(score, plan.rival_score), 0)
    turns = setup.extra_rounds + (need * _TURNS_FOR_16_POINTS + 15) // 16
    return min(turns, wide(plan.turns_left)), need == 0 or plan.turns_left <= 1


@kernel
def stage_of(turns: int) -> int:
    return _STAGE_OF[min(turns, len(_STAGE_OF) - 1)]


@kernel
def note_rivals(setup: Record, state: Record, bot: Record) -> None:
    """The facts that no action changes."""
    plan, best, totals = bot.plan, NOBODY, lanes.scratch(4)
    plan.rival_score = plan.rival_total = 0
    for turn in range(1, setup.players if state.phase != SIDE else 0):
        seat = (state.player + turn) % setup.players
        rival, total = state.seats[seat], wide(state.scores[seat])
        for goal in range(setup.commons):
            objective = setup.objectives[rival.goals[goal]]
            total += mechanics.goal_points(setup, state, seat, rival.board, objective)
        if total > plan.rival_total or best == NOBODY:
            plan.rival_total, best = total, seat
        plan.rival_score, totals[turn] = max(plan.rival_score, state.scores[seat]), total

    to_move = (state.first - 1 - state.player) % setup.players * (state.phase > KEEP)
    plan.moves_last = state.phase > KEEP and not to_move
    last_round = min(
        setup.max_rounds, state.last_round if state.last_round != NOT_ENDING else setup.max_rounds
    )
    if state.last_round == NOT_ENDING:
        left = supply.cards_left(setup, state, GOLD) + supply.cards_left(
            setup, state, DECKS - 1 - GOLD
        )
        rounds = (max(left - 1 - to_move, 0) + setup.players - 1) // setup.players
        last_round = min(last_round, state.rounds + 1 + rounds + setup.extra_rounds)
    plan.turns_left = last_round - state.rounds - 1

    stage = stage_of(turns_left(setup, state, plan, wide(state.scores[state.player]))[0])
    note(
        bot, facts.SEAT, setup.players - 2, to_move if state.phase > KEEP else _SEAT_UNKNOWN, stage
    )
    note(bot, facts.RIVAL_NEED, setup.end_score - plan.rival_score, plan.moves_last)
    note(bot, facts.GOLD_LEFT, supply.cards_left(setup, state, GOLD) // setup.players, stage)
    if best == NOBODY:
        return
    for turn in range(1, setup.players):
        if (state.player + turn) % setup.players != best:
            note(bot, facts.RIVAL_BEHIND, stage, plan.rival_total - totals[turn])
    rival = state.seats[best]
    symbols = lanes.whole(rival.board.symbols)
    kingdoms = lanes.where(lanes.numbers(symbols) < KINGDOMS, symbols, 0)
    weigh(bot, facts.RIVAL_SYMBOLS, lanes.total(kingdoms), stage, 0)
    weigh(bot, facts.RIVAL_SYMBOLS, lanes.total(symbols - kingdoms), stage, 1)
    weigh(bot, facts.RIVAL_SYMBOLS, lanes.largest(kingdoms), stage, 2)
    for slot in range(rival.held):
        card = rival.hand[slot]
        if state.seen_by[card] >> state.player & 1:
            face = setup.faces[front_of(card)]
            weigh(
                bot,
                facts.RIVAL_CARD,
                cards.usual_points(rival.board, face),
                stage,
                cards.lacks(rival.board, face),
            )
        elif supply.deck_of(setup, card) == GOLD:
            note(
                bot,
                facts.RIVAL_GOLD,
                stage,
                rival.board.symbols[setup.faces[back_of(card)].kingdom],
            )


@kernel
def note_lead(setup: Record, bot: Record, score: int, total: int) -> None:
    plan = bot.plan
    lead = total - plan.rival_total
    note(bot, facts.LEAD, plan.stage, lead + facts.LARGEST_LEAD)
    weigh(bot, facts.LEAD_SIZE, lead, plan.stage, plan.moves_last)
    note(bot, facts.NEED, setup.end_score - score, plan.moves_last)
    note(bot, facts.NEED_AHEAD, plan.stage, (score - plan.rival_score + 13) // 2)

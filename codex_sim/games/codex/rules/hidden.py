"""Copying a game, and dealing again what one seat has not seen."""

from codex_sim.kit import (
    NOTHING,
    Array,
    Record,
    below,
    copy_header,
    copy_into,
    kernel,
    lanes,
    shuffle,
)

from . import placement, supply
from .cards import MOST_CARDS, MOST_OBJECTIVES, MOST_STARTERS
from .layout import BACKS, CENTRE, DECKS, KEEP, KINGDOMS, SIDE, back_of, card_of, starter_face
from .turn import SIDE_COUNT

_POOL_SPACE = BACKS * MOST_CARDS


@kernel
def copy(setup: Record, source: Record, target: Record) -> None:
    copy_header(source, target)
    target.phase, target.first = source.phase, source.first
    target.last_round, target.anyone_moved = source.last_round, source.anyone_moved
    copy_into(source.tops, target.tops)
    copy_into(source.sources, target.sources)
    target.available = source.available
    copy_into(source.pile, target.pile)
    copy_into(source.seen_by, target.seen_by)
    for seat in range(setup.players):
        old, new = source.seats[seat], target.seats[seat]
        new.held, new.starter = old.held, old.starter
        new.choices, new.card_points = old.choices, old.card_points
        copy_into(old.hand, new.hand)
        copy_into(old.opening_hand, new.opening_hand)
        copy_into(old.offered, new.offered)
        copy_into(old.goals, new.goals)
        copy_into(old.goal_points, new.goal_points)
        placement.copy_board(old.board, new.board)


@kernel
def resample(setup: Record, state: Record, seat: int, stream: Record) -> None:
    _resample_cards(setup, state, seat, stream)
    _resample_objectives(setup, state, seat, stream)
    if state.phase == SIDE:
        _resample_starters(setup, state, seat, stream)
    if state.phase <= KEEP and not setup.seat_known:
        state.first = below(stream, setup.players)


@kernel
def _lookalike(setup: Record, card: int, pools: Array, sizes: Array, stream: Record) -> int:
    """Take a random unseen card with the same back."""
    back = supply.back_shown(setup, card)
    pool = pools[back * MOST_CARDS :]
    index = below(stream, sizes[back])
    sizes[back] -= 1
    taken, pool[index] = pool[index], pool[sizes[back]]
    return taken


@kernel
def _resample_cards(setup: Record, state: Record, seat: int, stream: Record) -> None:
    viewer = 1 << seat
    pools, sizes = lanes.scratch(_POOL_SPACE), lanes.scratch(BACKS)
    for back in range(BACKS):
        sizes[back] = 0
    for card in range(setup.deck_starts[DECKS]):
        if not state.seen_by[card] & viewer:
            back = supply.back_shown(setup, card)
            pools[back * MOST_CARDS + sizes[back]] = card
            sizes[back] += 1
            state.seen_by[card] = 0

    for other in range(setup.players):
        player = state.seats[other]
        for slot in range(player.held):
            if not state.seen_by[player.hand[slot]] & viewer:
                card = _lookalike(setup, player.hand[slot], pools, sizes, stream)
                player.hand[slot], state.seen_by[card] = card, 1 << other
        faces = player.board.laid_faces
        for index in range(1, player.board.laid_count):
            if not state.seen_by[card_of(faces[index])] & viewer:
                card = _lookalike(setup, card_of(faces[index]), pools, sizes, stream)
                faces[index], state.seen_by[card] = back_of(card), 1 << other

    for deck in range(DECKS):
        if supply.cards_left(setup, state, deck):
            top = state.tops[deck]
            state.pile[top] = _lookalike(setup, state.pile[top], pools, sizes, stream)
            state.sources[supply.market_slots(setup) + deck] = state.pile[top]
            rest, count = state.pile[top + 1 :], 0
            for back in range(deck * KINGDOMS, (deck + 1) * KINGDOMS):
                for index in range(sizes[back]):
                    rest[count] = pools[back * MOST_CARDS + index]
                    count += 1
            shuffle(rest, count, stream)


@kernel
def _resample_objectives(setup: Record, state: Record, seat: int, stream: Record) -> None:
    own, shown = state.seats[seat], state.phase != SIDE
    pool, count = lanes.scratch(MOST_OBJECTIVES), 0
    for objective in range(setup.objective_count):
        seen = False
        for goal in range(setup.commons):
            seen |= own.goals[goal] == objective
        for choice in range(own.choices):
            seen |= own.offered[choice] == objective
        if not (shown and seen):
            pool[count] = objective
            count += 1
    shuffle(pool, count, stream)

    taken = 0 if shown else setup.commons
    for other in range(setup.players):
        player = state.seats[other]
        if not shown:
            for goal in range(setup.commons):
                player.goals[goal] = pool[goal]
        if other != seat or not shown:
            player.choices = setup.secret_choices
            for choice in range(setup.secret_choices):
                player.offered[choice] = pool[taken]
                taken += 1
            if player.goals[setup.commons] != NOTHING:
                player.goals[setup.commons] = player.offered[0]


@kernel
def _resample_starters(setup: Record, state: Record, seat: int, stream: Record) -> None:
    pool, count = lanes.scratch(MOST_STARTERS), 0
    for starter in range(setup.starter_count):
        pool[count] = starter
        count += starter != state.seats[seat].starter
    shuffle(pool, count, stream)
    for other in range(setup.players):
        player = state.seats[other]
        if other != seat:
            count -= 1
            player.starter = pool[count]
            if player.board.laid_count:
                placement.clear(player.board)
                face = starter_face(player.starter, below(stream, SIDE_COUNT))
                placement.lay(setup, player.board, face, CENTRE)

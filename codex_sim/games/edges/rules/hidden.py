"""Copying a game, and dealing again what one seat has not seen."""

from codex_sim.kit import Array, Record, copy_header, copy_into, kernel, lanes, shuffle, unpack

from . import supply, turn
from .cards import MOST_CARDS
from .layout import CENTRE, COLUMN, DRAW, PAGE, ROW, TABLE_LINE, line_of


@kernel
def copy(setup: Record, source: Record, target: Record) -> None:
    copy_header(source, target)
    target.anyone_moved = source.anyone_moved
    target.top, target.market_count = source.top, source.market_count
    copy_into(source.market, target.market)
    copy_into(source.goals, target.goals)
    copy_into(source.pile, target.pile)
    copy_into(source.backs, target.backs)
    copy_into(source.from_market, target.from_market)
    for seat in range(setup.players):
        old, new = source.seats[seat], target.seats[seat]
        new.held, new.starter, new.card_points = old.held, old.starter, old.card_points
        copy_into(old.goal_points, new.goal_points)
        copy_into(old.opening_hand, new.opening_hand)
        for slot in range(old.held):
            new.hand[slot] = old.hand[slot]
        for slot in range(old.held + 1):
            new.plays_before[slot] = old.plays_before[slot]
        _copy_board(old.board, new.board)


@kernel
def _copy_board(old: Record, new: Record) -> None:
    new.cell_count, new.laid_count = old.cell_count, old.laid_count
    copy_into(old.best, new.best)
    for block in range(0, old.cell_count + PAGE, lanes.WIDTH):
        lanes.store(new.cells, block, lanes.load(old.cells, block))
        lanes.store(new.touches, block, lanes.load(old.touches, block))
        lanes.store(new.anchors, block, lanes.load(old.anchors, block))
        lanes.store(new.faces, block, lanes.load(old.faces, block))
    for order in range(old.laid_count):
        new.laid[order] = old.laid[order]
    copy_into(old.tallies[TABLE_LINE], new.tallies[TABLE_LINE])
    for middle in (line_of(CENTRE, COLUMN), line_of(CENTRE, ROW)):
        for line in range(middle - old.laid_count, middle + old.laid_count + 1):
            copy_into(old.tallies[line], new.tallies[line])


@kernel
def resample(setup: Record, state: Record, seat: int, stream: Record) -> None:
    _resample_backs(setup, state, seat, stream)
    _resample_fronts(setup, state, seat, stream)
    # All can see that the deciding player did not have to pass.
    while not (turn.choosing_side(state) or turn.can_act(setup, state, state.player)):
        _resample_fronts(setup, state, seat, stream)


@kernel
def _fill(marks: Array, count: int, value: int) -> None:
    for index in range(count):
        marks[index] = value


@kernel
def _shuffle_marked(marks: Array, count: int, stream: Record) -> None:
    """Replace the marks by the indices that were marked, in a random order."""
    marked = 0
    for index in range(count):
        is_marked = marks[index]
        marks[marked] = index
        marked += is_marked
    shuffle(marks, marked, stream)


@kernel
def _resample_backs(setup: Record, state: Record, seat: int, stream: Record) -> None:
    """A front tells nothing of its back, so all backs but the seat's own change places."""
    player = state.seats[seat]
    foreign, pool = lanes.scratch(MOST_CARDS), lanes.scratch(MOST_CARDS)
    _fill(foreign, setup.card_count, True)
    for slot in range(player.held):
        foreign[player.hand[slot]] = False
    for order in range(1, player.board.laid_count):
        foreign[player.board.faces[player.board.laid[order]]] = False
    for card in range(setup.card_count):
        pool[state.backs[card]] = foreign[card]
    _shuffle_marked(pool, setup.card_count, stream)
    taken = 0
    for card in range(setup.card_count):
        if foreign[card]:
            state.backs[card] = pool[taken]
            taken += 1


@kernel
def _resample_fronts(setup: Record, state: Record, seat: int, stream: Record) -> None:
    pool = lanes.scratch(MOST_CARDS)
    _fill(pool, setup.card_count, False)
    for index in range(state.top, setup.card_count):
        pool[state.pile[index]] = True
    for other in range(setup.players):
        player = state.seats[other]
        for slot in range(player.held if other != seat else 0):
            pool[player.hand[slot]] = not state.from_market[player.hand[slot]]
    _shuffle_marked(pool, setup.card_count, stream)

    taken = 0
    for other in range(setup.players):
        player = state.seats[other]
        for slot in range(player.held if other != seat else 0):
            if not state.from_market[player.hand[slot]]:
                player.hand[slot], state.from_market[pool[taken]] = pool[taken], False
                taken += 1
        turn.count_plays(setup, player, 0)
    for index in range(state.top, setup.card_count):
        state.pile[index] = pool[taken + index - state.top]
    supply.update_top(setup, state)


@kernel
def _cards_gained(player: Record) -> int:
    """The start card counts whether or not it is laid yet."""
    return player.held + max(player.board.laid_count, 1)


@kernel
def pair_luck(setup: Record, world: Record, trial: Record, action: int) -> None:
    """Give a seat's nth draw the same new front and the same back in every rollout of a world.

    Otherwise one draw more or less hands all later cards to other seats, and that luck drowns
    the difference between two candidates. Unseen cards are picked by place, so the odds stay.
    """
    kind, source, _ = unpack(action)
    if kind != DRAW:
        return
    seat = trial.player
    draws = _cards_gained(trial.seats[seat]) - _cards_gained(world.seats[seat])
    place = world.top + draws * setup.players + seat
    if place >= setup.card_count:
        return
    due = world.pile[place]
    for index in range(trial.top, setup.card_count):
        if trial.pile[index] == due:
            trial.pile[index], trial.pile[trial.top] = trial.pile[trial.top], due
            supply.update_top(setup, trial)
            taken = trial.market[source]
            trial.backs[taken], trial.backs[due] = trial.backs[due], trial.backs[taken]
            return

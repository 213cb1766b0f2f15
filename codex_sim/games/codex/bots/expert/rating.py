"""Rating every legal action: the position after it is described, and the network judges that."""

from codex_sim.kit import NOTHING, Lanes, Record, action_of, copy_into, kernel, lanes
from codex_sim.kit.lanes import WIDTH

from ...rules import mechanics, placement, supply
from ...rules.layout import (
    CENTRE,
    DRAW,
    KEEP,
    PLACE,
    SIDE,
    SYMBOLS,
    card_of,
    front_of,
    placing,
    starter_face,
)
from ...rules.turn import SIDE_COUNT
from . import hand, network, outlook, prospects
from .workspace import (
    FIRST_DRAW_NETWORK,
    FIRST_PLACE_NETWORK,
    KEEP_NETWORK,
    SIDE_NETWORK,
    STAGE_LIMITS,
)

_ROOM_ENOUGH = 8  # open positions
_A_SURE_POINT = 16 * network.RATING_SCALE
_MOST_SURE_POINTS = 1000


@kernel
def rate_actions(setup: Record, state: Record, bot: Record) -> None:
    """Fill `bot.notes.batches`. One loop serves every phase, so that it is compiled once."""
    notes, player, phase = bot.notes, state.seats[state.player], state.phase
    board, lane = player.board, lanes.numbers(lanes.full(0))
    outlook.note_race(setup, state, notes)
    notes.network, notes.batch_count = _network_for(setup, state, notes), 0
    free, several = outlook.count_room(board)
    lays = _lays_a_card(state)
    options = 2 * player.held if phase == PLACE else SIDE_COUNT if phase == SIDE else 1

    for choice in range(player.choices if phase == KEEP else 1):
        _take_notes(setup, state, notes, choice)
        for block in range(0, board.open_count if lays else 1, WIDTH):
            cells = lanes.full(NOTHING)
            covered, fresh, beside_open = lanes.full(0), lanes.narrow(0), lanes.narrow(0)
            valid = lanes.where(lane == 0, 1, 0) if phase == KEEP else state.available >> lane & 1
            notes.opening_count = 0
            if lays:
                valid = lanes.where(placement.is_open(board, block), 1, 0)
                cells = lanes.where(valid, lanes.load(board.open_cells, block), CENTRE)
                covered = lanes.where(valid, lanes.load(board.covered, block), 0)
                fresh, beside_open = outlook.surroundings(board, cells)
                prospects.find_openings(setup, board, cells, notes)

            for option in range(options):
                number, played = starter_face(player.starter, option), NOTHING
                actions = lanes.full(action_of(SIDE, option))
                if phase == PLACE:
                    number, played = placement.option_face(player, option), card_of(option)
                    actions = placing(number, cells)
                elif phase == KEEP:
                    actions = lanes.full(action_of(KEEP, player.offered[choice]))
                elif phase == DRAW:
                    actions = action_of(DRAW, lane)
                face = setup.faces[number]
                if not placement.affords(board, face):
                    continue
                opened, freed, joined = outlook.room_change(face, covered, fresh, beside_open)
                room = (
                    lanes.minimum(board.open_count + opened * lays, _ROOM_ENOUGH),
                    lanes.minimum(free + freed * lays, _ROOM_ENOUGH),
                    several + joined * lays,
                )
                batch = notes.batches[notes.batch_count]
                notes.batch_count += 1
                points = placement.points_at(board, face, covered)
                if face.mechanic and lays:
                    points = mechanics.points_in_block(setup, state, board, number, block)
                placed = face, cells, covered, points
                total = _describe(setup, state, notes, placed, played, room, batch)
                which = notes.network
                layers = network.layers_of(bot, which)
                network.rate(layers, batch.inputs, lanes.bits(valid), batch.values)
                ratings = lanes.whole(batch.values)
                if phase == PLACE and not notes.turns_left:  # nothing is left to estimate
                    ratings = (ratings >> network.OUTPUT_BITS) + _A_SURE_POINT * total
                lanes.store(batch.actions, 0, actions)
                lanes.store(batch.ratings, 0, lanes.where(valid, ratings, lanes.LOWEST))


@kernel
def _lays_a_card(state: Record) -> bool:
    return (state.phase == PLACE) | (state.phase == SIDE)


@kernel
def _network_for(setup: Record, state: Record, notes: Record) -> int:
    if state.phase == SIDE or state.phase == KEEP:
        return SIDE_NETWORK if state.phase == SIDE else KEEP_NETWORK
    needed, stage = outlook.leader_needs(setup, state, notes), 0
    for limit in STAGE_LIMITS:
        stage += needed <= limit or notes.turns_left < outlook.UNKNOWN_TURNS
    return stage + (FIRST_PLACE_NETWORK if state.phase == PLACE else FIRST_DRAW_NETWORK)


@kernel
def _take_notes(setup: Record, state: Record, notes: Record, choice: int) -> None:
    """The goals and the hand. In a draw, each lane holds one more card: that of its source."""
    player = state.seats[state.player]
    copy_into(player.goals, notes.goals)
    notes.goal_count = 0 if state.phase == SIDE else setup.commons + 1
    if state.phase == KEEP:
        notes.goals[setup.commons] = player.offered[choice]
    outlook.note_goals(setup, notes)
    prospects.find_prospects(setup, player.board, notes)

    slots = supply.market_slots(setup)
    notes.held = player.held + (state.phase == DRAW)
    for slot in range(player.held):
        hand.note_card(
            notes, slot, hand.EVERY_LANE, setup.faces[front_of(player.hand[slot])], False
        )
    sources = state.available * (state.phase == DRAW)
    while sources:
        source = lanes.lowest_bit(sources)
        sources &= sources - 1
        face = setup.faces[front_of(state.sources[source])]
        if source >= slots:
            face = setup.typical_fronts[supply.back_shown(setup, state.sources[source])]
        hand.note_card(notes, player.held, source, face, source >= slots)


@kernel
def _describe(
    setup: Record,
    state: Record,
    notes: Record,
    placed: tuple[Record, Lanes, Lanes, Lanes],
    played: int,
    room: tuple[Lanes, Lanes, Lanes],
    batch: Record,
) -> Lanes:
    """Write the network's inputs. Returns the points that the actions add for certain."""
    board, lays = state.seats[state.player].board, _lays_a_card(state)
    face, cells, covered, points = placed
    for symbol in range(SYMBOLS):
        visible = board.symbols[symbol] + face.gains[symbol] * lays
        lanes.store(notes.symbols, symbol * WIDTH, visible - placement.digit(covered, symbol))
    score = lanes.minimum(state.scores[state.player] + points, setup.score_cap)
    corners = lanes.where(room[2] > 0, 2, 1)
    taken = lanes.numbers(corners) if state.phase == DRAW else lanes.narrow(NOTHING)

    for_sets, goals = outlook.goal_outlook(setup, notes)
    patterns = prospects.pattern_outlook(notes, face, cells, hand.kingdoms_held(notes, played))
    total = score + for_sets + notes.pattern_points + patterns[0]
    inputs = (
        outlook.race_outlook(setup, state, notes, score, total)
        + outlook.symbol_outlook(notes)
        + hand.hand_outlook(notes, played, corners)
        + hand.market_outlook(setup, state, notes, taken, corners)
        + goals
        + patterns
        + room
        + (prospects.points_begun(notes, face),)
    )
    lanes.store_all(batch.inputs, inputs)
    return lanes.minimum(total - state.scores[state.player], _MOST_SURE_POINTS)

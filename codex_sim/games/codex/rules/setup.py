"""From checked rules and cards to the record that the kernels read."""

from collections.abc import Iterable, Sequence
from itertools import combinations, product

import numpy as np

from codex_sim.game_parts.files import shown
from codex_sim.kit import NOTHING, Array, CardSet, InputError, Record, blank, check_deal, lanes

from . import layout, own_scoring
from .cards import (
    ADJACENT,
    ANY,
    DECKS,
    KINGDOMS,
    ON_BOARD,
    SAME,
    SIDES,
    SYMBOLS,
    Card,
    Cell,
    Objective,
    symbols_on,
)
from .layout import CORNER_LANE, DIGIT_BITS, NO_CORNER, SETUP
from .parameters import CodexRules


def build(rules: CodexRules, cards: CardSet, players: int) -> Record:
    setup = build_cards(cards)
    setup.players = players
    setup.market_size = rules.market_size
    decks = [*np.repeat(range(len(DECKS)), rules.market_size), *range(len(DECKS))]
    setup.source_decks[: len(decks)] = decks
    setup.dealt[:] = rules.hand_resource, rules.hand_gold
    setup.hand_size = rules.hand_resource + rules.hand_gold
    setup.commons = rules.common_objectives
    setup.secret_choices = rules.secret_choices
    setup.seat_known = rules.seat_known
    setup.refills_from_any = rules.refill == "any_deck"
    setup.end_score = rules.end_score
    setup.extra_rounds = rules.extra_rounds
    setup.max_rounds = rules.max_rounds
    setup.score_cap = rules.score_cap or lanes.HIGHEST
    setup.tie_break = layout.TIE_BREAKS.index(rules.tie_break)
    setup.forced_objective = NOTHING
    if rules.forced_objective is not None:
        setup.forced_objective = index_of(setup, "objective", rules.forced_objective)
    _check_deal(setup)
    return setup


def build_cards(cards: CardSet) -> Record:
    """A setup with only the cards filled in."""
    setup = blank(SETUP)
    functions = own_scoring.link(setup, cards)
    by_deck = sorted(cards["cards"], key=lambda card: DECKS.index(card.deck))
    setup.deck_starts[1:] = sum(card.deck == DECKS[0] for card in by_deck), len(by_deck)
    for index, card in enumerate(by_deck):
        setup.card_ids[index] = card.id
        back = setup.faces[layout.back_of(index)]
        _fill_face(back, ["blank"] * layout.CORNERS, [card.kingdom])
        back.kingdom = KINGDOMS.index(card.kingdom)
        _fill_front(setup.faces[layout.front_of(index)], card, functions)
    for back, (deck, kingdom) in enumerate(product(DECKS, KINGDOMS)):
        alike = [
            i for i, card in enumerate(by_deck) if (card.deck, card.kingdom) == (deck, kingdom)
        ]
        _fill_typical(setup.typical_fronts[back], setup.faces[[layout.front_of(i) for i in alike]])
        setup.typical_fronts[back].kingdom = KINGDOMS.index(kingdom)

    starter_ids = sorted({starter.id for starter in cards["starters"]})
    setup.starter_count = len(starter_ids)
    setup.starter_ids[: len(starter_ids)] = starter_ids
    for starter in cards["starters"]:
        index = layout.starter_face(starter_ids.index(starter.id), SIDES.index(starter.side))
        _fill_face(setup.faces[index], starter.corners, starter.centre_symbols)
        setup.faces[index].kingdom = layout.STARTER_GROUND - layout.COLOURED

    setup.has_mechanics = (setup.faces["mechanic"] | setup.faces["wild_corners"]).any()
    setup.objective_count = len(cards["objectives"])
    for index, objective in enumerate(cards["objectives"]):
        setup.objective_ids[index] = objective.id
        _fill_objective(setup.objectives[index], objective, functions)
    return setup


def index_of(setup: Record, what: str, wanted: object) -> int:
    """Where the kernels keep the card, starter or objective with this id."""
    count = setup.deck_starts[-1] if what == "card" else setup[f"{what}_count"]
    ids: list[int] = setup[f"{what}_ids"][:count].tolist()
    if wanted not in ids:
        known = f"The ids run from {min(ids)} to {max(ids)}." if ids else "There are none."
        raise InputError(f"There is no {what} {shown(wanted)}. {known}")
    return ids.index(wanted)


def _tally(symbols: Iterable[str]) -> list[int]:
    listed = list(symbols)
    return [*(listed.count(symbol) for symbol in SYMBOLS), 0]


def _fill_face(face: Record, corners: Sequence[str], centre: Sequence[str]) -> None:
    face["gains"] = _tally([*symbols_on(corners), *centre])
    for index, corner in enumerate(corners):
        shown = sum(1 << DIGIT_BITS * SYMBOLS.index(symbol) for symbol in symbols_on([corner]))
        offer = NO_CORNER if corner == "none" else shown + (1 << DIGIT_BITS * CORNER_LANE)
        face["offers"][index] = offer
        face["missing_corners"] |= (corner == "none") << index
        face["blank_corners"] |= (corner == "blank") << index
        face["wild_corners"] |= (corner == "wild") << index


def _fill_front(face: Record, card: Card, functions: list[str]) -> None:
    _fill_face(face, card.corners, [])
    face["kingdom"] = KINGDOMS.index(card.kingdom)
    face["needs"][: len(KINGDOMS)] = card.needs
    if card.points_per == "card":
        face["fixed"] = card.points
    elif card.points_per == "corner":
        face["counted_lane"], face["per_covered"] = CORNER_LANE, card.points
    elif card.points_per in SYMBOLS:
        lane = face["counted_lane"] = SYMBOLS.index(card.points_per)
        face["fixed"] = card.points * face["gains"][lane]
        face["per_visible"], face["per_covered"] = card.points, -card.points
    else:
        face["each"] = card.points
        if card.points_per in ADJACENT:
            face["mechanic"], face["subject"] = layout.PER_ADJACENT, ADJACENT.index(card.points_per)
        elif card.points_per in ON_BOARD:
            face["mechanic"], face["subject"] = (
                layout.PER_CARD_LAID,
                ON_BOARD.index(card.points_per),
            )
        else:
            face["mechanic"], face["subject"] = layout.BY_FUNCTION, functions.index(card.function)


def _fill_typical(face: Record, fronts: Array) -> None:
    if len(fronts):
        points = fronts["fixed"] + np.maximum(fronts["per_covered"], fronts["per_visible"])
        face["fixed"] = round((points + fronts["each"]).mean())
        face["needs"], face["gains"] = (fronts[f].mean(axis=0).round() for f in ("needs", "gains"))


def _fill_objective(target: Record, objective: Objective, functions: list[str]) -> None:
    rule = target.rule
    rule.points = objective.points
    if objective.function:
        rule.kind, rule.subject = layout.OWN_GOAL, functions.index(objective.function)
    elif objective.kind == "most":
        rule.kind, rule.subject = layout.MAJORITY, SYMBOLS.index(objective.needs)
    elif symbols := objective.symbols:
        rule.kind, target.points, target.needs = layout.SET, objective.points, _tally(symbols)
        a_symbol = layout.A_SET_POINT * objective.points // len(symbols)
        target.points_a_symbol = (target.needs > 0) * a_symbol
    else:
        cells = sorted(objective.cells)  # so that the roles of one kingdom come together
        rule.kind = layout.LOOSE_PATTERN if objective.is_loose else layout.PATTERN
        _fill_shape(rule, cells)
        overlaps = [abs(_step(one, other)) for one, other in combinations(cells, 2)]
        target.overlaps[: len(overlaps)] = overlaps
        if not objective.is_loose:
            target.points = objective.points
            _fill_roles(target, cells)


def _fill_shape(rule: Record, cells: Sequence[Cell]) -> None:
    rule.cells = len(cells)
    rule.steps[: len(cells)] = [_step(cells[0], cell) for cell in cells]
    rule.colourings = len(KINGDOMS) if any(cell.kingdom == SAME for cell in cells) else 1
    named = {kingdom: 1 << index for index, kingdom in enumerate(KINGDOMS)}
    for colouring in range(rule.colourings):
        sets = named | {ANY: layout.ANY_KINGDOM, SAME: 1 << colouring}
        rule.accepts[colouring] = sum(
            sets[cell.kingdom] << DIGIT_BITS * index for index, cell in enumerate(cells)
        )


def _fill_roles(target: Record, cells: Sequence[Cell]) -> None:
    target.cells = len(cells)
    target.cells_of = _tally(cell.kingdom for cell in cells)
    sets = np.arange(layout.KINGDOM_SETS)
    for index, cell in enumerate(cells):
        others = [other for other in cells if other != cell]
        kingdoms = [KINGDOMS.index(other.kingdom) for other in others]
        role = target.roles[index]
        role.kingdom = KINGDOMS.index(cell.kingdom)
        role.offsets[: len(others)] = [_step(cell, other) for other in others]
        role.grounds[: len(others)] = [layout.COLOURED + kingdom for kingdom in kingdoms]
        role.corners = sum(1 << i for i, step in enumerate(layout.STEPS) if step in role.offsets)
        absent = sum(~sets >> kingdom & 1 for kingdom in kingdoms)
        target.roles_for[sets >> role.kingdom & 1 == 1] |= 1 << index
        target.roles_near[absent <= 1] |= 1 << index


def _step(start: Cell, end: Cell) -> int:
    return layout.cell_step(end.x - start.x, end.y - start.y)


def _check_deal(setup: Record) -> None:
    players = int(setup.players)
    wanted = {
        f"{deck} cards": (
            setup.market_size + players * setup.dealt[index],
            setup.deck_starts[index + 1] - setup.deck_starts[index],
        )
        for index, deck in enumerate(DECKS)
    }
    wanted["starters"] = players, setup.starter_count
    wanted["objectives"] = setup.commons + players * setup.secret_choices, setup.objective_count
    check_deal(players, wanted)

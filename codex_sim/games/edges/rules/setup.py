"""From checked rules and cards to the record that the kernels read."""

from codex_sim.kit import CardSet, Record, blank, check_deal, lanes

from .cards import MOST_CARDS, SCOPES, SIDES, SYMBOLS, Edged
from .layout import EDGES, EVERY_EDGE, SETUP, UNIT, edge_bit, starter_face
from .parameters import EdgesRules


def build(rules: EdgesRules, cards: CardSet, players: int) -> Record:
    setup = blank(SETUP)
    setup.players = players
    setup.hand_size = rules.hand_size
    setup.hand_limit = rules.hand_limit or MOST_CARDS
    setup.market_size = rules.market_size
    setup.goal_count = rules.objectives
    setup.attaches_to_any = rules.attach == "any"
    setup.must_match = EVERY_EDGE if rules.matching == "all" else 0
    setup.end_score = rules.end_score
    setup.max_rounds = rules.max_rounds or lanes.HIGHEST
    setup.first_points, setup.second_points = rules.first_points, rules.second_points
    setup.covering_counts = rules.hidden_scoring == "uncovered"
    _fill_cards(setup, cards)
    piles = {
        "cards": (rules.market_size + players * rules.hand_size, setup.card_count),
        "starters": (players, setup.starter_count),
        "objectives": (rules.objectives, setup.objective_count),
    }
    check_deal(players, piles)
    return setup


def _fill_cards(setup: Record, cards: CardSet) -> None:
    for pile in ("card", "starter", "objective"):
        ids = list(cards.by_id(f"{pile}s"))
        setup[f"{pile}_count"], setup[f"{pile}_ids"][: len(ids)] = len(ids), ids

    for index, card in enumerate(cards["cards"]):
        _fill_face(setup.faces[index], card)
        setup.faces[index].points, setup.hidden[index] = card.points, len(card.hidden_symbols)
    setup.true_backs = range(MOST_CARDS)
    setup.total_points = setup.faces["points"].sum()
    setup.mean_hidden = UNIT * setup.hidden.sum() // max(setup.card_count, 1)

    for side in cards["starters"]:
        starter = setup.starter_ids.tolist().index(side.id)
        _fill_face(setup.faces[starter_face(starter, SIDES.index(side.side))], side)

    for target, objective in zip(setup.objectives, cards["objectives"], strict=False):
        target.symbol, target.scope = SYMBOLS.index(objective.symbol), SCOPES.index(objective.scope)


def _fill_face(face: Record, card: Edged) -> None:
    for edge, symbol in enumerate(map(SYMBOLS.index, card.edges)):
        face.edges |= edge_bit(edge, symbol)
        face.offers[edge] = edge_bit((edge + EDGES // 2) % EDGES, symbol)
        face.tally.of[symbol] += 1

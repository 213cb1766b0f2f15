"""Card sets and rules for tests: small hand-made ones, and Hypothesis's, up to the limits."""

import csv
import random
import tempfile
from pathlib import Path

from hypothesis import strategies as st

import codex_sim as cs
from codex_sim.batch.own_files import run_file
from codex_sim.engine.random import STREAM
from codex_sim.engine.records import blank
from tests.games.codex import twin
from tests.games.codex.twin import CORNERS, DECKS, KINGDOMS, OBJECTS, SIDES, SYMBOLS
from tests.support import ROOT

run_file(ROOT / "examples" / "scoring.py")


def card(id, deck="resource", kingdom="fungi", corners="blank", **fields):
    plain = {"points": 0, "points_per": "card"} | {f"needs_{k}": 0 for k in KINGDOMS}
    shown = {"deck": deck, "kingdom": kingdom} | dict.fromkeys(CORNERS, corners)
    return {"id": id} | shown | plain | fields


def starters(count, corners="blank"):
    return [
        {"id": 1000 + number, "side": side, "centre": ""} | dict.fromkeys(CORNERS, corners)
        for number in range(count)
        for side in SIDES
    ]


def pattern(id, cells, points=1):
    """`cells` maps (x, y) to a kingdom, or lists the places of fungi."""
    cells = cells if isinstance(cells, dict) else dict.fromkeys(cells, "fungi")
    needs = " ".join(f"{kingdom}@{x}:{y}" for (x, y), kingdom in cells.items())
    return {"id": id, "kind": "pattern", "points": points, "needs": needs}


def load(rules=None, **tables):
    """The game and the twin's cards, both with these tables in place of the printed ones."""
    tables = twin.printed_tables() | tables
    with tempfile.TemporaryDirectory() as folder:
        for name, rows in tables.items():
            with (Path(folder) / f"{name}.csv").open("w", newline="") as file:
                writer = csv.DictWriter(file, rows[0])
                writer.writeheader()
                writer.writerows(rows)
        return cs.load("codex", rules, cards=folder), twin.Cards(**tables)


def bot_records(game):
    """The last two arguments of a bot's kernel."""
    return game.kernels.new_bots([{}], 2)[0], blank(STREAM)


def random_shape(chance, kingdoms=("fungi",)):
    """Two to six cells, usually close together, at times as far apart as is allowed."""
    span, odd = chance.choice([3, 3, 4, 5, 10]), chance.randrange(2)
    places = [(x, y) for x in range(span + 1) for y in range(span + 1) if (x + y) % 2 == odd]
    cells = chance.sample(places, chance.choice([2, 2, 3, 3, 4, 5, 6]))
    return {(x - 3, y - 3): chance.choice(kingdoms) for x, y in cells}


@st.composite
def card_sets(draw):
    """Hypothesis picks the sizes and the extremes, and a seed fills in the many cells."""
    chance = random.Random(draw(st.integers(0, 2**32)))
    kingdoms = KINGDOMS[: draw(st.integers(1, 4))]
    words = [*SYMBOLS, *["blank"] * draw(st.integers(0, 7)), *["none"] * draw(st.integers(0, 7))]
    ways, loose = ["card", "card", "corner", *OBJECTS], ()
    if draw(st.booleans()):  # the mechanics of expansions
        words += ["wild", "wild", *("+".join(chance.choices(SYMBOLS, k=2)) for _ in "123")]
        for kingdom in kingdoms:
            ways += [kingdom, f"adjacent {kingdom}", f"{kingdom} card"]
        ways, loose = [*ways, "function cards_in_row"], ("any", "same")
    most_points, most_needed = draw(st.sampled_from([1, 3, 50])), draw(st.sampled_from([0, 2, 20]))
    sizes = [[250, 80, 33, 12], [32, 6, 3], [64, 31, 7]]
    cards, starter_count, objectives = (
        chance.sample(range(30_001), draw(st.sampled_from(counts))) for counts in sizes
    )

    def corners():
        return {corner: chance.choice(words) for corner in CORNERS}

    def any_card(id):
        return card(
            *(id, chance.choice(DECKS), chance.choice(kingdoms)),
            points=chance.randint(0, most_points),
            points_per=chance.choice(ways),
            **{f"needs_{chance.choice(KINGDOMS)}": chance.randint(0, most_needed) for _ in "12"},
            **corners(),
        )

    def any_objective(id):
        points = chance.randint(0, most_points)
        if loose and chance.random() < 0.2:
            return {"id": id, "kind": "most", "points": points, "needs": chance.choice(SYMBOLS)}
        if chance.random() < 0.7:
            return pattern(id, random_shape(chance, (*kingdoms, *loose)), points)
        needs = chance.choices(SYMBOLS, k=chance.choice([1, 2, 3, 20]))
        return {"id": id, "kind": "symbols", "points": points, "needs": " ".join(needs)}

    def any_starter(id, side):
        centre = "+".join(chance.choices(SYMBOLS, k=chance.choice([0, 1, 3, 8])))
        return {"id": id, "side": side, "centre": centre} | corners()

    return {
        "cards": [any_card(id) for id in cards],
        "starters": [any_starter(id, side) for id in starter_count for side in SIDES],
        "objectives": [any_objective(id) for id in objectives],
    }


@st.composite
def rule_sets(draw, objectives=16, players=4):
    """Valid rules that deal at most this many objectives."""
    resource = draw(st.integers(0, 8))
    end_score = draw(st.integers(1, 30) | st.just(1000))
    common = draw(st.integers(0, 6))
    return {
        "market_size": draw(st.integers(0, 6)),
        "hand_resource": resource,
        "hand_gold": draw(st.integers(0 if resource else 1, 8 - resource)),
        "common_objectives": common,
        "secret_choices": draw(st.integers(1, min(6, (objectives - common) // players))),
        "seat_known": draw(st.booleans()),
        "refill": draw(st.sampled_from(["same_deck", "any_deck"])),
        "end_score": end_score,
        "extra_rounds": draw(st.integers(0, 3) | st.just(80)),
        "max_rounds": draw(st.just(80) | st.integers(1, 40)),
        "score_cap": draw(st.none() | st.integers(end_score, min(end_score + 9, 1000))),
        "tie_break": draw(st.sampled_from(["objective_points", "objectives_met", "none"])),
    }

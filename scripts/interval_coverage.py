"""How often does each kind of 95% interval hold the truth, and how often is a level set flagged?

    python scripts/interval_coverage.py [REPEATS] [plain] [luck] [looks]

Each repeat plays real games on a seed of its own. The truth is what the same code estimates from
a run that is REFERENCE times as long, on another seed. Fails if a coverage is outside 93-97%.
"""

import sys
from collections.abc import Iterator
from itertools import permutations
from pathlib import Path

import pandas as pd

import codex_sim as cs
from codex_sim.analysis import drama
from codex_sim.analysis.aims import Aim, misses
from codex_sim.analysis.differences import comparable_topics, differences
from codex_sim.analysis.estimates import measure_topics
from codex_sim.analysis.forced import measure_forced
from codex_sim.analysis.frames import stacked
from codex_sim.analysis.ratings import measure_tournament
from codex_sim.analysis.topics import judged_topics, topic_named
from codex_sim.analysis.verdicts import STRONG, WEAK
from codex_sim.analysis.worth import Scale, measure_worth
from codex_sim.batch.own_files import run_file
from codex_sim.engine.cards import CardSet
from codex_sim.engine.game import Game
from codex_sim.studies import runner

GAMES = 1000
REFERENCE = 400
BOTS = ["random", "greedy", "steady"]
SIX = (87, 91, 95, 96, 99, 100)
EXAMPLES = Path(__file__).parent.parent / "examples"


def with_objectives(game: Game, rows: list) -> Game:
    return cs.load(game, cards=CardSet({**game.cards.tables, "objectives": tuple(rows)}))


def six_objectives() -> Game:
    printed = cs.load("codex")
    return with_objectives(printed, [row for row in printed.cards["objectives"] if row.id in SIX])


def estimates(games: int, seed: int) -> Iterator[tuple[str, pd.DataFrame]]:
    """Each kind of interval, with some estimates of that kind."""

    def play(game, bots="steady", count=games, **more):
        return cs.simulate(game, count, bots, seed=seed, workers=1, **more)

    def metrics(frame, *names):
        return frame[frame["metric"].isin(names)]

    printed = cs.load("codex")
    base, longer = (play(cs.load(printed, {"end_score": end}), players=3) for end in (20, 23))
    objectives = cs.analysis.objectives(base)
    yield "A rate", metrics(objectives, "win_offered", "win_kept", "completion")
    yield "A mean", metrics(objectives, "points", "common_points")
    yield "A share of games", cs.analysis.length(base).query("11 <= rounds <= 14")
    yield "A user's metric", cs.analysis.estimate(base, "card_points", by="side")
    paired = differences(base, longer, comparable_topics(base))
    yield "A paired difference of rates", metrics(paired, "win", "win_offered", "win_dealt")
    yield "A paired difference of means", metrics(paired, "rounds", "score", "margin", "points")
    drawn = cs.analysis.cards(play(cs.load(printed, {"max_rounds": 12}), "random", record="moves"))
    yield "A blind draw's effect", metrics(drawn, "draw_effect")

    families = cs.analysis.topic(base, "card_families")
    yield "A family's rate", families
    tension = cs.analysis.topic(base, "drama")
    yield "Comebacks and changes of the lead", metrics(tension, "comeback", "lead_changes")
    curve = cs.analysis.topic(base, "leaders")
    yield "The leader's chance", curve.query("2 <= round <= 11")
    yield "A card's worth", measure_worth(base, topic_named(base, "objectives"), Scale(base))

    few = six_objectives()
    runs = {card: play(cs.load(few, {"forced_objective": card})) for card in SIX}
    forced = measure_forced(printed.spec.output.topics[0], runs)
    yield "A forced objective's effect", metrics(forced, "effect")
    yield "Which of two to keep", metrics(forced, "keep_gain")
    yield "A synergy", metrics(forced, "synergy")

    short = cs.load(printed, {"max_rounds": 4})  # so that every bot wins some games
    played = measure_tournament(BOTS, [play(short, pair) for pair in permutations(BOTS, 2)])
    yield "A cross-table's cell", metrics(played, "ahead")
    yield "A rating", metrics(played, "rating")

    sides = [[play(cs.load(few, {"objectives.87.points": n}), count=4 * games)] for n in (2, 1)]
    yield "The spread in `tune`", misses(Aim.of(few, "objectives"), *sides)


def with_luck(games: int, seed: int) -> Iterator[tuple[str, pd.DataFrame]]:
    """The truth is taken with the luck left in, so that a bias would show. The games are short."""
    short = cs.load("codex", {"end_score": 8})
    expanded = cs.load(short, add_cards=EXAMPLES / "expansion")
    for setting, game, bots in (
        ("master against steady", short, ["master", "steady"]),
        ("four players", short, ["master"] * 4),
        ("an expansion", expanded, ["master"] * 2),
    ):
        run = cs.simulate(game, games // 2, bots, seed=seed, record="luck" if seed else ())
        rates = stacked(measure_topics(run, judged_topics(run)).values())
        yield f"A rate without luck: {setting}", rates
        yield (
            f"A card's worth: {setting}",
            measure_worth(run, topic_named(run, "cards"), Scale(run)),
        )


def after_two_looks(games: int, seed: int) -> Iterator[tuple[str, pd.DataFrame]]:
    """So few games that chance often decides whether a study goes on. The truth takes one look."""
    runner.default_games = lambda plans: 4 * GAMES
    options = {"games": None if seed else games, "bots": "steady", "seed": seed}
    found = cs.objectives(six_objectives(), **options)
    yield "A forced objective's effect, after two looks", found.query("metric == 'effect'")
    found = cs.compare(six_objectives(), {"objectives.87.points": 6}, threshold=0.12, **options)
    yield "A paired difference, after two looks", found.query("metric in ('win', 'win_offered')")


def coverage(
    repeats: int, games: int = GAMES, reference: int = REFERENCE, estimates=estimates
) -> pd.DataFrame:
    truths = {kind: frame["estimate"].to_numpy() for kind, frame in estimates(games * reference, 0)}
    held = [
        (kind, is_held)
        for seed in range(1, repeats + 1)
        for kind, frame in estimates(games, seed)
        for is_held in (frame["low"] <= truths[kind]) & (truths[kind] <= frame["high"])
    ]
    by_kind = pd.DataFrame(held, columns=["kind", "held"]).groupby("kind", sort=False)["held"]
    return by_kind.agg(intervals="size", coverage="mean")


def false_alarms(repeats: int, games: int = 2 * GAMES) -> float:
    """The share of runs with sixteen equal objectives in which any is called strong or weak.

    The threshold is next to nothing, so only the allowance for their number holds that down.
    """
    printed = cs.load("codex")
    rows = printed.cards["objectives"]
    same = with_objectives(printed, [rows[-1].model_copy(update={"id": row.id}) for row in rows])
    flagged = 0
    for seed in range(repeats):
        found = cs.analysis.objectives(cs.simulate(same, games, "steady", seed=seed, workers=1))
        judged = cs.analysis.judge(found[found["metric"] == "win_offered"], 0.5, threshold=1e-9)
        flagged += judged["verdict"].isin([STRONG, WEAK]).any()
    return flagged / repeats


if __name__ == "__main__":
    repeats = int(sys.argv[1]) if len(sys.argv) > 1 else 400
    drama.MOST_GAMES, drama.BUDGET_MICROSECONDS = GAMES * REFERENCE, 1e12
    run_file(EXAMPLES / "scoring.py")
    parts = {"plain": estimates, "luck": with_luck, "looks": after_two_looks}
    asked = sys.argv[2:] or list(parts)
    table = pd.concat(coverage(repeats, estimates=parts[name]) for name in asked)
    print(table.to_string(formatters={"coverage": "{:.1%}".format}), flush=True)
    if "plain" in asked:
        print(f"Runs with equal objectives that flag any: {false_alarms(2 * repeats):.1%}")
    sys.exit(not table["coverage"].between(0.93, 0.97).all())

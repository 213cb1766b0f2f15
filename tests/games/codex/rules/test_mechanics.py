"""The mechanics of expansions: worked examples, refusals, users' functions, and the bots."""

import random
import re
from collections import Counter

import pytest

import codex_sim as cs
from codex_sim.games import codex
from codex_sim.reports.balance import balance_page
from tests.games.codex import sets
from tests.games.codex.referee import check_game
from tests.support import ROOT

EXPANSION = ROOT / "examples" / "expansion"
HEAD = "id,deck,kingdom,nw,ne,sw,se,points,points_per," + ",".join(
    f"needs_{k}" for k in sets.KINGDOMS
)


def worked_example(**last):
    cards = [sets.card(1), sets.card(2, kingdom="plant", nw="wild"), sets.card(3, "gold", **last)]
    shapes = [{(0, 0): "any", (1, 1): "any"}, {(0, 0): "same", (-1, 1): "same"}]
    goals = [sets.pattern(id, shape) for id, shape in enumerate(shapes)]
    goals.append({"id": 2, "kind": "most", "points": 4, "needs": "fungi"})
    game, _ = sets.load(cards=cards, starters=sets.starters(1), objectives=goals)
    board = codex.Board(1000, cards=game.cards)
    board.place(1, 1, 1, face_up=False)
    board.place(2, -1, 1)
    return board


@pytest.mark.parametrize(
    ("way", "points"), [("adjacent fungi", 2), ("fungi card", 4), ("fungi", 2)]
)
def test_the_worked_example(way, points):
    board = worked_example(points=2, points_per=way, needs_fungi=2)
    assert board.place(3, 0, 2) == points
    assert [board.objective_points(goal) for goal in range(3)] == [1, 1, 4]


def test_one_wild_stands_in_for_one_symbol():
    with pytest.raises(cs.IllegalMove, match="wilds make up for only 1"):
        worked_example(needs_fungi=2, needs_animal=1).place(3, 0, 2)


@pytest.mark.parametrize(
    ("cells", "column", "told"),
    [
        ("wlid,blank,blank,blank,1,card", "nw", "Did you mean 'wild'"),
        ("plant+wild,blank,blank,blank,1,card", "nw", "Choose from: fungi"),
        ("plant+plant+quill,blank,blank,blank,1,card", "nw", "two symbols"),
        ("blank,blank,blank,blank,1,adjacent quill", "points_per", "adjacent insect"),
    ],
)
def test_a_misspelt_mechanic_is_refused_with_its_place_and_the_choices(
    tmp_path, cells, column, told
):
    (tmp_path / "new.csv").write_text(f"{HEAD}\n200,gold,fungi,{cells},0,0,0,0\n")
    with pytest.raises(cs.InputError, match=f"row 2, column {column}: .*{told}"):
        cs.load("codex", add_cards=tmp_path / "new.csv")


def test_an_impossible_objective_is_refused():
    with pytest.raises(cs.InputError, match=r"row 2, column needs: .* a majority needs one symbol"):
        sets.load(objectives=[{"id": 1, "kind": "most", "points": 1, "needs": "quill plant"}])


def scored_by(name):
    return cs.load("codex", {f"cards.{n}.points_per": f"function {name}" for n in range(41, 81)})


def test_a_table_alone_runs_no_code():
    with pytest.raises(cs.InputError, match=r"exit, which scores card 41 .* is not loaded"):
        cs.simulate(scored_by("exit"), 1, "greedy")


def test_a_function_that_fails_names_the_card_and_the_line():
    @codex.scoring
    def divides(view):
        return 1 // (view.x - view.x)

    @codex.scoring
    def opens(view):
        return len(open("x").read())  # noqa: PTH123

    with pytest.raises(cs.InputError, match=r"card \d+ .* divides .*test_mechanics.py, line \d+"):
        cs.simulate(scored_by("divides"), 20, "greedy")

    @codex.scoring
    def wraps(view):
        return view.own.x[view.rival_count - 2] * 0

    with pytest.raises(cs.InputError, match=r"wraps .*index -1 .*test_mechanics.py, line \d+"):
        cs.simulate(scored_by("wraps"), 20, "greedy")
    with pytest.raises(cs.InputError, match=r"(?s)card 41 .*opens.*line \d+"):
        cs.simulate(scored_by("opens"), 1, "greedy")


def test_an_edited_function_does_not_extend_a_run(tmp_path):
    def play(count, games):
        @codex.scoring
        def constant(view):
            return count

        return cs.simulate(scored_by("constant"), games, "greedy", out=tmp_path)

    play(1, 10)
    assert play(1, 20).games == 20
    with pytest.raises(cs.InputError, match=r"code .* differs"):
        play(2, 30)


def test_an_objective_is_scored_by_a_function_of_all_boards():
    @codex.scoring
    def own_and_rivals_cards(view):
        return view.own.cards + view.rivals[0].cards

    goals = [
        {"id": id, "kind": "function", "points": 2, "needs": "own_and_rivals_cards"}
        for id in range(6)
    ]
    run = cs.simulate(sets.load(objectives=goals)[0], 5, ["master", "greedy"], record="boards")
    laid = run.table("boards").groupby("game").size()
    assert run.table("players")["secret_points"][::2].tolist() == (2 * laid).tolist()


@pytest.mark.parametrize("bot", ["expert", "master"])
def test_the_learning_bots_score_the_example_expansion_as_the_twin_does(bot):
    tables = sets.twin.printed_tables()
    for name in ("cards", "objectives"):
        added = sets.csv.DictReader((EXPANSION / f"{name}.csv").read_text().splitlines())
        tables[name] = [*added, *({"name": ""} | row for row in tables[name][::2])]
    game, cards = sets.load(**tables)
    run = cs.simulate(game, 4, bot, record="moves,boards")
    assert all(check_game(run, cards, number)[0].rounds > 5 for number in range(run.games))


@pytest.mark.parametrize("objective", [221, 222, 223])
def test_master_plans_for_a_new_objective_that_expert_ignores(objective):
    game = cs.load("codex", {"forced_objective": objective}, add_cards=EXPANSION)
    master, expert = (
        cs.simulate(game, 400, bot)
        .table("players")
        .query(f"secret == {objective}")["secret_points"]
        for bot in ("master", "expert")
    )
    assert master.mean() - expert.mean() > 3 * (master.sem() ** 2 + expert.sem() ** 2) ** 0.5


def test_the_report_says_which_cards_a_bot_does_not_plan_for():
    page = balance_page(cs.balance("codex", 200, "steady", add_cards=EXPANSION))
    texts = {finding.subject: finding.text for finding in page.findings}
    verdict, names = texts["The new secret objectives"].split(". ")[0].split(": ")
    assert verdict == "Not judged" and len(re.split(", | and ", names)) == 3
    assert all(name in texts["The new cards"] for name in ("Twin caps", "Swarm", "World tree"))


def test_the_densest_board_is_scored_for_any_loose_pattern():
    """Every card matches every cell, which is the worst case. A hang would end the test run."""
    chance = random.Random(0)
    shapes = [[(0, 0), (1, 1)], *(sets.random_shape(chance) for _ in range(63))]
    goals = [sets.pattern(id, dict.fromkeys(shape, "any")) for id, shape in enumerate(shapes)]
    game, _ = sets.load(
        cards=[sets.card(id) for id in range(80)], starters=sets.starters(1), objectives=goals
    )
    board = codex.Board(1000, cards=game.cards)
    for card in range(80):
        board.place(card, *min(board.open_positions(), key=lambda at: abs(at[0]) + abs(at[1])))
    points = [board.objective_points(id) for id in range(len(shapes))]
    assert all(count <= 80 // len(shape) for count, shape in zip(points, shapes, strict=True))
    rows = Counter(x - y for _, x, y, _ in board.moves if x != y)  # the starter cuts one in two
    assert points[0] == sum(length // 2 for length in rows.values()) + sum(
        sum(x == y and x * side > 0 for _, x, y, _ in board.moves) // 2 for side in (1, -1)
    )

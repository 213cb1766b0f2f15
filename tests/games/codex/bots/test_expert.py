"""The expert: its arithmetic, what it believes about a move, and its fairness."""

import functools
import json
import shutil

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

import codex_sim as cs
from codex_sim.batch.bots import as_bot
from codex_sim.engine.cards import CardSet
from codex_sim.engine.random import STREAM
from codex_sim.engine.records import blank
from codex_sim.games import codex
from codex_sim.games.codex.bots.expert import weights
from codex_sim.games.codex.bots.expert.network import HIDDEN, INPUTS
from codex_sim.games.codex.rules.cards import KINGDOMS, SYMBOLS
from codex_sim.jit import lanes
from tests.support import SAMPLES

# Where the network's inputs hold what a twin can work out exactly.
LEAD, KINGDOM_COUNTS, SET_POINTS = 0, slice(10, 14), 42


def rated(state):
    """Each action's inputs and the network's value, and which network that was."""
    expert = as_bot(state.game.spec, "expert")
    bot = state.game.kernels.new_bots([expert.settings], state.players)[0]
    expert.chooser(state.game).call(state.setup, state.record, bot, blank(STREAM))
    found = {
        int(batch["actions"][lane]): (
            batch["inputs"][lane :: lanes.WIDTH].copy(),
            batch["values"][lane],
        )
        for batch in bot.notes.batches[: bot.notes.batch_count]
        for lane in np.flatnonzero(batch["ratings"] != lanes.LOWEST)
    }
    return found, bot.notes.network


def plain_value(network, inputs):
    matrix = np.reshape(network["weights"], (HIDDEN, INPUTS))
    hidden = (matrix @ np.minimum(inputs, 127) + network["biases"]) // 16
    return np.clip(hidden, 0, 8191) @ network["outputs"]


empty_board = functools.cache(codex.Board)


def board_of(seen):
    board = empty_board(seen["starter"], seen["side"])._copy()
    for laid in seen["board"]:
        board.place(laid["card"], laid["x"], laid["y"], laid["face"] == "up")
    return board


@given(st.integers(0, 10**6), st.integers(2, 4), st.sampled_from(["expert", "random"]), st.data())
def test_it_rates_just_the_legal_actions_as_plain_arithmetic_would(seed, players, bot, data):
    networks = json.loads(weights.BUILT_IN.read_text())["networks"]
    states = cs.simulate("codex", 1, bot, players=players, seed=seed).replay(0)[:-1]
    for state in data.draw(st.lists(st.sampled_from(states), min_size=4, max_size=4)):
        found, which = rated(state)
        assert sorted(found) == sorted(state.legal_codes())
        assert all(
            value == plain_value(networks[which], inputs) for inputs, value in found.values()
        )


def test_its_inputs_describe_the_position_after_the_move():
    goals, exact, placings = cs.load("codex").cards.by_id("objectives"), 0, 0
    run = cs.simulate("codex", 8, "expert", seed=1)
    for state in (state for game in range(8) for state in run.replay(game)[4:-1:6]):
        seat, view = state.player, state.view()
        rival = board_of(state.view(1 - seat)["players"][0])
        rival_total = state.scores[1 - seat] + sum(map(rival.objective_points, view["common"]))
        for action, (inputs, _) in list(rated(state)[0].items())[::5]:
            after = state.clone()
            after.apply(action)
            own = after.view(seat)["players"][0]
            board, counts = board_of(own), [min(own["symbols"][k], 6) for k in KINGDOMS]
            points = {
                goal: board.objective_points(goal) for goal in (*view["common"], own["secret"])
            }
            assert inputs[KINGDOM_COUNTS].tolist() == sorted(counts, reverse=True)
            assert inputs[SET_POINTS] == sum(n for goal, n in points.items() if goals[goal].symbols)
            if not after.is_over:
                # It packs patterns greedily, so it may count too few, and never too many.
                lead = own["score"] + sum(points.values()) - rival_total
                assert inputs[LEAD] <= lead
                exact, placings = exact + (inputs[LEAD] == lead), placings + 1
    assert exact > 0.97 * placings > 200


def changed_set(change):
    tables = cs.load("codex").cards.tables.items()
    changed = {
        name: tuple(type(r)(**change(r, r.model_dump())) for r in rows) for name, rows in tables
    }
    return cs.load("codex", cards=CardSet(changed))


def mirrored(row, fields):
    if "nw" in fields:
        return fields | {"nw": row.ne, "ne": row.nw, "sw": row.se, "se": row.sw}
    cells = " ".join(f"{kingdom}@{-x}:{y}" for kingdom, x, y in row.cells)
    return fields | {"needs": cells or row.needs}


def recoloured(_row, fields):
    text = json.dumps(fields)
    for index, kingdom in enumerate(KINGDOMS):
        text = text.replace(kingdom, f"<{index}>")
    for index in range(len(KINGDOMS)):
        text = text.replace(f"<{index}>", SYMBOLS[(index + 1) % len(KINGDOMS)])
    return json.loads(text)


@pytest.mark.parametrize("change", [mirrored, recoloured])
def test_it_favours_no_direction_and_no_kingdom(change):
    """The same deals, so any difference in an objective's strength would be the bot's doing."""
    runs = [cs.simulate(game, 4000, "expert", seed=2) for game in ("codex", changed_set(change))]
    printed, changed = (cs.analysis.objectives(r).query("metric == 'win_kept'") for r in runs)
    assert changed["estimate"].between(printed["low"], printed["high"]).all()
    points = [run.table("players")["secret_points"] for run in runs]
    assert (points[0] == points[1]).mean() > (0.99 if change is recoloured else 0.7)


@pytest.mark.parametrize("change", [mirrored, recoloured])
def test_nor_does_master(change):
    """Its ties go by chance, so its games differ, and only the means can agree."""
    runs = [cs.simulate(game, 1000, "master", seed=2) for game in ("codex", changed_set(change))]
    printed, changed = (cs.analysis.objectives(r).query("metric == 'points'") for r in runs)
    error = np.hypot(*(each["high"] - each["estimate"] for each in (printed, changed))) / 1.96
    assert (
        stats.chi2.sf((((changed["estimate"] - printed["estimate"]) / error) ** 2).sum(), 16)
        > 0.001
    )


def test_it_no_longer_trains(tmp_path):
    with pytest.raises(cs.InputError, match="Only master can be trained, not 'expert'"):
        cs.train("codex", tmp_path / "weights.json", bot="expert")


def test_a_run_keeps_its_weights(tmp_path):
    path = shutil.copy(SAMPLES / "format-1" / "expert.json", tmp_path / "weights.json")
    run = cs.simulate("codex", 5, f"expert:weights={path}", out=tmp_path / "run")
    path.unlink()
    assert (
        cs.open_run(run.folder).replay(4)[-1].scores == run.table("players")["score"].tolist()[-2:]
    )


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (None, "No such file"),
        ("not json", "not a weights file"),
        ("[]", "not a weights file"),
        ('{"format": 2}', "format 2"),
        ('{"format": 1, "networks": []}', "networks: List should have at least 10"),
    ],
)
def test_a_bad_weights_file_is_refused(tmp_path, text, message):
    if text:
        (tmp_path / "w.json").write_text(text)
    with pytest.raises(cs.InputError, match=message):
        cs.simulate("codex", 1, f"expert:weights={tmp_path / 'w.json'}")

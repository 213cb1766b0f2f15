"""What an agent gets in a game with no encoding, above all where random games never went."""

import copy
import pickle

import numpy as np
import pytest

import codex_sim as cs
from codex_sim import kit
from codex_sim.batch.own_files import run_file
from codex_sim.vetting.gate import waived
from tests.support import ROOT, python

run_file(ROOT / "examples" / "game_tricks.py")

SAVE, SPEND, PEEK, CASTLE, PALACE = 0, 1, 2, 40, 100_000
ROUNDS, SAVED = 30, 20  # random play never saves so often in a row

SETUP = kit.record(players=kit.Int, stalls=kit.Int)
STATE = kit.state_record(
    saved=(kit.Int, 2),
    gold=(kit.Int, 2),  # up to millions, and below zero
    debt=np.int64,  # beyond 32 bits
    heap=np.uint8,
    built=kit.Int,
    towers=(np.int16, ROUNDS),  # the first `built` are shown
    die=(kit.Int, 2),  # a secret, until a rival peeks
    is_open=(np.int8, 2),
    treasure=(kit.Int, 2),  # found late, and shown only to its owner
    first_die=(kit.Int, 2),  # for the tables: never shown, and never dealt again
)


class Rules(kit.Rules):
    stalls: bool = False


def build(rules, cards, players):
    setup = kit.blank(SETUP)
    setup.players, setup.stalls = players, rules.stalls
    return setup


@kit.kernel
def start(setup, state, key):
    state.rounds = state.end_reason = state.debt = state.built = 0
    state.heap = 255
    state.towers[:] = 0
    for seat in range(2):
        state.scores[seat] = state.tie_breaks[seat] = state.saved[seat] = state.gold[seat] = 0
        state.die[seat] = state.first_die[seat] = 1000 + kit.roll(state, 6)
        state.is_open[seat] = state.treasure[seat] = 0


@kit.kernel
def legal(setup, state, out):
    out[0], out[1], out[2], out[3], out[4] = SAVE, SPEND, PEEK, CASTLE, PALACE
    return 5 if state.saved[state.player] >= SAVED else 3


@kit.kernel
def apply(setup, state, action):
    seat = state.player
    if setup.stalls and seat == 1:
        return
    state.heap -= 1 + (action == SPEND)
    state.debt += 3_000_000_001
    state.gold[seat] += 100_003 if action == SAVE else -70_001
    if action >= CASTLE:
        state.towers[state.built] = 777 if action == CASTLE else 888
        state.built += 1
        state.treasure[seat], state.treasure[1 - seat] = 555, 666
    else:
        state.saved[seat] = state.saved[seat] + 1 if action == SAVE else 0
    if action == PEEK and state.rounds > 10:
        state.is_open[1 - seat] = True
    state.rounds += seat
    state.player = 1 - seat if state.rounds < ROUNDS else kit.NOBODY


@kit.kernel
def resample(setup, state, seat, stream):
    if not state.is_open[1 - seat]:
        state.die[1 - seat] = 1000 + kit.below(stream, 6)


def view(state, seat):
    record = state.record
    return {
        **{name: record[name].tolist() for name in ("saved", "gold", "debt", "heap")},
        "towers": record.towers[: record.built].tolist(),
        "treasure": int(record.treasure[seat]),
        "dice": [int(record.die[at]) for at in range(2) if at == seat or record.is_open[at]],
    }


@pytest.fixture(scope="module", autouse=True)
def saver():
    parts = {"setup": SETUP, "state": STATE, "build": build, "rules": Rules, "view": view}
    kernels = {"start": start, "legal": legal, "apply": apply, "resample": resample}
    cs.register(
        kit.GameSpec(
            name="saver",
            title="Saver",
            logic_version=1,
            players=range(2, 3),
            most_actions=5,
            most_decisions=lambda setup: 2 * ROUNDS,
            end_reasons=["over"],
            describe=lambda state, action: f"option {action}",
            **parts,
            **kernels,
        )
    )


def numbers_in(observation):
    return {int(code - 1 if code > 0 else code) for code in observation[1:] if code}


def test_every_number_of_the_view_is_observed_exactly_and_no_secret_is():
    one, many = cs.env("saver", opponent="random"), cs.vector_env("saver", 1, "random", seat=0)
    palace = 2048 + 4  # too large to be its own slot, so it has its place in the legal list
    for seed in range(6):
        one.reset(seed=seed)
        (seen,), _ = many.reset(seed=seed)
        for slot in [*[SAVE] * SAVED, CASTLE, palace, CASTLE, PEEK, SAVE]:
            assert many.action_masks()[0, slot]
            one.step(slot)
            (seen,), *_ = many.step([slot])
            assert seen.tolist() == one.last()[0]["observation"].tolist()
            assert many.action_masks()[0].tolist() == one.last()[0]["action_mask"].tolist()
            assert seen in many.single_observation_space
            shown, numbers = one.unwrapped.position.view(0), numbers_in(seen)
            halves = np.array([shown["debt"]]).view(np.int32).tolist()
            assert numbers >= {*shown["saved"], *shown["gold"], shown["heap"], *shown["towers"]}
            assert numbers >= {*halves, shown["treasure"]} and 666 not in numbers
            assert sorted(code - 1 for code in seen if 1000 < code < 1010) == sorted(shown["dice"])
        assert shown["towers"] == [777, 888, 777] and len(shown["dice"]) == 2


def test_a_card_is_in_the_hand_or_played_or_else_hidden():
    env = cs.env("tricks", 3)
    for seed in range(5):
        env.reset(seed=seed)
        for agent in env.agent_iter():
            seen, _, is_over, _, _ = env.last()
            seat = env.possible_agents.index(agent)
            shown = env.unwrapped.position.view(seat)
            places = np.zeros(40, int)
            places[shown["hand"]], places[shown["played"]] = seat + 1, -1
            assert seen["observation"][-42:-2].tolist() == places.tolist()
            env.step(None if is_over else seen["action_mask"].argmax())


def test_an_opponent_whose_turn_never_ends_is_an_error():
    with waived():  # the quick check would refuse a game that stalls so often
        game = cs.load("saver", {"stalls": True})
        envs = cs.env(game, opponent="random"), cs.vector_env(game, 1, opponent="random", seat=0)
    for env, action in zip(envs, (0, [0]), strict=True):
        env.reset(seed=1)
        with pytest.raises(cs.InputError, match="random made 60 decisions in a row"):
            env.step(action)
        with pytest.raises(cs.InputError):
            env.step(action)


PLAY_ON = """
def play_on(env):
    seen = []
    while not env.last()[2]:
        env.step(env.last()[0]["action_mask"].argmax())
        seen.append(env.last()[0]["observation"].tolist())
    return seen
"""


@pytest.mark.parametrize(("game", "opponent"), [("tricks", "random"), ("edges", "steady")])
def test_an_environment_with_an_opponent_plays_on_in_another_process(game, opponent, tmp_path):
    env = cs.env(game, opponent=opponent, seat=1)
    env.reset(seed=1)
    env.step(env.last()[0]["action_mask"].argmax())
    (tmp_path / "env").write_bytes(pickle.dumps(env))
    code = f"import pickle{PLAY_ON}print(play_on(pickle.load(open('env', 'rb'))))"
    elsewhere, twin, names = python("-c", code, cwd=tmp_path).stdout, copy.deepcopy(env), {}
    exec(PLAY_ON, names)
    assert str(names["play_on"](env)) == str(names["play_on"](twin)) == elsewhere.strip()

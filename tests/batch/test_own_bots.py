"""Users' Python bots, from a file and as objects."""

import numpy as np
import pytest

import codex_sim as cs
from codex_sim.jit.own_code import fingerprint
from tests.support import assert_same_tables, python

SOURCE = """
import functools, threading
import numpy as np
import HELPER

class Layer:
    __slots__ = ("weights",)
    def __init__(self):
        self.weights = np.array([1.5, 2])

@functools.cache
def limit(*, most=3):
    return most

class MyBot:
    def __init__(self):
        self.parts = {"layers": [Layer(), lambda: 1], "likes": [{"fungi", "plant", "quill", 1}]}
        self.lock, self.itself = threading.Lock(), self
    @property
    def depth(self):
        return limit() + HELPER.DEPTH
    def choose(self, view, actions, rng):
        return actions[rng.integers(len(actions))]
"""


class Coin:
    def __init__(self, bias=0):
        self.bias = bias

    def choose(self, view, actions, rng):
        return actions[(rng.integers(len(actions)) + self.bias) % len(actions)]


class Moody:
    """It never plays the same way twice."""

    def choose(self, view, actions, rng):
        return str(actions[np.random.default_rng().integers(len(actions))])


def play(bot, count=3, **options):
    return cs.simulate("codex", count, [bot, "steady"], seed=8, **options)


def test_a_bot_that_uses_its_generator_repeats_and_extends(tmp_path):
    play(Coin, 2, out=tmp_path)
    run = play(Coin(), out=tmp_path)
    assert run.bots == ["Coin", "steady"]
    assert_same_tables(run, play(Coin(), workers=3))
    with pytest.raises(cs.InputError, match="source or weights of the bot Coin differ"):
        play(Coin(bias=1), 4, out=tmp_path)


def test_a_bot_that_does_not_repeat_is_replayed_from_its_stored_actions(tmp_path):
    play(Moody(), out=tmp_path)
    run = cs.open_run(tmp_path)
    assert run.replay(2)[-1].scores == run.table("players")["score"].tolist()[4:]


def test_two_versions_in_one_game_get_labels_that_differ():
    assert len(set(cs.simulate("codex", 1, [Coin(0), Coin(1)]).bots)) == 2


@pytest.mark.parametrize(
    ("body", "said"),
    [
        ("return 1 / 0", r"raised ZeroDivisionError.*bad\.py, line 3"),
        ("raise SystemExit(0)", "raised SystemExit"),
        ("return None", "chose an illegal action. None is not an action"),
        ("return 2", "chose an illegal action.* time to choose a side"),
    ],
)
def test_an_error_names_the_bot_the_game_and_the_seed(tmp_path, body, said):
    file = tmp_path / "bad.py"
    file.write_text(f"class Bad:\n def choose(self, view, actions, rng):\n  {body}")
    with pytest.raises(cs.InputError, match=rf"In game 0 of seed 8, the bot .*bad\.py:Bad {said}"):
        play(f"{file}:Bad", out=tmp_path / "run")
    file.write_text(file.read_text().replace(body, "return actions[0]"))
    assert play(f"{file}:Bad", out=tmp_path / "run").is_finished


def test_an_error_in_a_later_game_has_its_number():
    class Tired:
        games = 0

        def choose(self, view, actions, rng):
            self.games += view["phase"] == "side"
            return actions[0] if self.games < 3 else None

    with pytest.raises(cs.InputError, match="In game 2 of seed 8, the bot Tired"):
        play(Tired())


@pytest.mark.parametrize(
    ("source", "name", "said"),
    [
        ("class MyBot: choose = 1", ":MyBit", "Did you mean 'MyBot'"),
        ("class MyBot: choose = 1", "", r"as in .*bot\.py:MyBot"),
        ("class MyBot: pass", ":MyBot", "MyBot is not a bot"),
        ("class MyBot", ":MyBot", "cannot be loaded: SyntaxError"),
        ("import sys; sys.exit()", ":MyBot", "cannot be loaded: SystemExit"),
        ("class B:\n choose = 1\n def __init__(self, x): pass", ":B", "B cannot be made"),
    ],
)
def test_a_file_that_holds_no_such_bot(tmp_path, source, name, said):
    (tmp_path / "bot.py").write_text(source)
    with pytest.raises(cs.InputError, match=said):
        play(f"{tmp_path}/bot.py{name}")


def notebook_hash(source):
    """Of a bot with no file whose text would tell."""
    namespace = {"__name__": "notebook"}
    exec(source.replace("HELPER", "math"), namespace)
    return fingerprint(namespace["MyBot"]())


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("1.5", "1.6"),
        ("lambda: 1", "lambda: 2"),
        ("most=3", "most=4"),
        ("() +", "() -"),
        ("quill", "inkwell"),
    ],
)
def test_the_hash_notices_any_change_of_code_or_weights(old, new):
    assert notebook_hash(SOURCE) != notebook_hash(SOURCE.replace(old, new))


def test_the_hash_ignores_the_other_variables_of_a_notebook():
    assert notebook_hash(SOURCE) == notebook_hash(f"{SOURCE}\nweights = integers = 5")


def test_the_hash_is_the_same_in_every_process_and_covers_the_files_beside_the_bot(tmp_path):
    def hashed(depth, seed):
        (tmp_path / "beside.py").write_text(f"DEPTH = {depth}")
        code = (
            "import codex_sim as cs; from codex_sim.batch.bots import as_bot; "
            "print(as_bot(cs.load('edges').spec, 'bot.py:MyBot').fingerprint)"
        )
        return python("-c", code, cwd=tmp_path, PYTHONHASHSEED=seed).stdout

    (tmp_path / "bot.py").write_text(SOURCE.replace("HELPER", "beside"))
    assert hashed(1, "1") == hashed(1, "2") != hashed(10, "1")

"""A slip in a user's kernel is an error with its line, and one that cannot compile has a remedy."""

import re

import numba
import numpy as np
import pytest

import codex_sim as cs
from codex_sim import kit
from codex_sim.engine.fractions import refusing_fractions
from codex_sim.jit import cache

PART = kit.record(count=kit.Int, cards=(kit.Int, 2))
STATE = kit.state_record(
    deck=(kit.Int, 12), top=kit.Int, rows=(kit.Int, (4, 3)), one=PART, parts=(PART, 2)
)
SOURCE = """\
@{mark}
def inner(state, zero):
    {line}
@kit.kernel
def outer(state, zero):
    inner(state, zero)
"""


def run(line, mark="kit.kernel", above=""):
    names = {"kit": kit, "np": np, "N": 12, "LIST": [1], "TUPLE": (1, 2), "plain": lambda x: x}
    names |= {"__name__": "mine", "numba": numba}
    exec(compile(above + SOURCE.format(mark=mark, line=line), "mine.py", "exec"), names)
    state = kit.blank(STATE)
    state.deck = range(12)
    kit.compiled(names["outer"], STATE, np.int64)(state, 0)
    return state


@pytest.mark.parametrize(
    ("line", "told"),
    [
        ("state.rows[3, 3] += 1", "index 3 is out of range for an array of length 3"),
        ("state.rows[zero - 1, 0] = 1", "index -1 is out of range for an array of length 4"),
        ("state.top = state.deck[zero - 2]", "index -2"),
        ("state.top = TUPLE[zero - 1]", "index -1"),
        ("state.parts[1].cards[zero + 2] = 1", "index 2"),
        ("state.top = 5 % zero", "by zero"),
        ("state.top = int(5.0 / zero)", "by zero"),
        ("state['top'] = 5 / (zero + 2)", "fraction 2.5"),
        ("state.deck[:] = -1 / (zero + 4)", "fraction -0.25"),
        ("kit.remove(state.deck, 14, 0)", "out of bounds"),
        ("kit.remove(state.deck, 5, 9)", "not among"),
        ("kit.roll(state, zero)", "nothing to choose from"),
        ("kit.lanes.load(state.deck, zero)", "out of bounds"),
        ("kit.copy_into(state.rows[0], state.deck[zero:])", "same length"),
        ("assert zero, 'my own words'", "my own words"),
    ],
)
def test_a_slip_names_its_line(line, told):
    with pytest.raises(cs.InputError, match=rf"{told}.* \(mine.py, line 3\)$"):
        run(line)


def test_numbas_own_decorator_is_guarded_too():
    with pytest.raises(cs.InputError, match=r"index -1 .*line 3"):
        run("state.deck[zero - 1] = 1", mark="numba.njit")


def test_the_guards_cannot_be_switched_off(monkeypatch):
    monkeypatch.setattr(numba.config, "BOUNDSCHECK", 0)
    with pytest.raises(cs.InputError, match="out of bounds"):
        run("kit.lanes.load(state.deck, zero + 1)")


def test_the_line_follows_an_edit_that_only_moves_the_code():
    for blank_lines in (0, 2):
        with pytest.raises(cs.InputError, match=f"line {3 + blank_lines}"):
            run("state.top = 5 % zero", above="\n" * blank_lines)


def test_what_is_no_slip_works():
    state = run(
        "state.rows[zero, -1] = state.deck[-1]; state.top = 4 / (zero + 2); "
        "kit.copy_into(state.rows[0], state.rows[1]); "
        "kit.copy_into(state.deck[zero:3], state.deck[1:4])"
    )
    assert state.rows[:2].tolist() == [[0, 0, 11]] * 2
    assert (state.top, state.deck[:5].tolist()) == (2, [0, 0, 1, 2, 4])


@pytest.mark.parametrize(
    ("line", "remedy"),
    [
        ("state.rows[1] = state.rows[0]", "kit.copy_into(source, target)"),
        ("state.deck = state.rows[0]", "kit.copy_into(source, target)"),
        ("kit.copy_into(state.rows[:, 0], state.deck)", "with a for loop"),
        ("kit.scratch(N + 1)", "kit.scratch(ROOM)"),
        ("state.tpo = 1", "Did you mean 'top'?"),
        ("state.top = missing", "is called 'missing'"),
        ("state.top = plain(zero)", "Write @kit.kernel"),
        ("state.top = LIST[zero]", "cannot read LIST. Make it a tuple"),
        ("state.top = np.zeros(3)[zero]", "kit.scratch(LENGTH)"),
        ("state.top = state.deck.max()", "built-in max"),
        ("state.top = sum(card for card in state.deck)", "Write a for loop"),
        ("state.top = state.deck[zero / 2]", "Divide with //"),
        ("state.top = state.top[0]", "(kit.Int, length)"),
        ("state.deck = 0", "field[:] = value"),
        ("state.top = 'five'", "index into a list of words"),
        ("state.deck.append(1)", "has no append"),
        ("kit.roll(6)", "roll takes other arguments"),
        ("state.top = int(state)", "Write the line with whole numbers"),
    ],
)
def test_a_compile_error_says_what_to_write(line, remedy):
    with pytest.raises(cs.InputError, match=rf"\(mine.py, line 3\): .*{re.escape(remedy)}") as told:
        run(line)
    assert len(str(told.value)) < 400


@pytest.mark.parametrize(
    "line",
    [
        "record.top = X",
        "record['top'] += X",
        "record.rows[1] = [1, X, 2]",
        "record['rows'][1][2] = X",
        "record.one.cards = X",
        "record.parts[1].count = X",
        "record.parts['cards'][0, 1] = X",
        "for part in record.parts: part.count = X",
    ],
)
def test_build_cannot_lose_a_fraction(line):
    plain = kit.blank(STATE)
    exec(line, {"record": plain, "X": 2})
    with refusing_fractions():
        record = kit.blank(STATE)
        exec(line, {"record": record, "X": 2.0})
        assert record.tobytes() == plain.tobytes()
        with pytest.raises(cs.InputError, match=r"fraction [24].5 .*\(mine.py, line 1\)"):
            exec(compile(line, "mine.py", "exec"), {"record": record, "X": 2.5})


def test_compiled_runs_the_code_and_the_values_of_now():
    names = {"__name__": "mine", "BONUS": 1}

    def worth(formula=None):
        if formula:
            exec(f"def worth(x):\n    return {formula}", names)
        return kit.compiled(names["worth"], np.int64)(5)

    assert [worth("x + 1"), worth("x * 3"), worth("x + BONUS")] == [6, 15, 6]
    names["BONUS"] = 100
    assert worth() == 105


@pytest.mark.parametrize(
    ("module", "read", "unread"),
    [
        ("environment.vector", {"environment", "engine"}, {"reports", "studies"}),
        ("learning.practice", {"learning", "jit"}, {"reports", "studies"}),
        ("games.codex.spec", {"games/codex", "kit"}, {"reports", "studies", "games/edges"}),
    ],
)
def test_the_cache_goes_by_all_that_a_kernel_draws_on(monkeypatch, module, read, unread):
    monkeypatch.setattr(cache, "_hash_sources", lambda folder: f"{folder} ")
    folders = set(cache.sources_of(f"codex_sim.{module}").split())
    assert read <= folders and not unread & folders

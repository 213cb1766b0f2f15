"""The fast form runs a rulebook as Python does: chosen lines, and programs made at random."""

import re
import traceback
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from codex_sim.errors import RulebookError
from codex_sim.rulebook.twin import Twin
from tests.rulebook.writing import game

BELOW = """
import itertools
import math
from itertools import combinations

SUITS = {"red": (1, 2), "blue": [3, 4.5]}
EFFECTS = {"double": lambda x: 2 * x, "same": lambda x, by=0: x + by}


def total(first, *rest, times=1):
    return times * (first + sum(rest))


def fib(n):
    return n if n < 2 else fib(n - 1) + fib(n - 2)


def evens(limit):
    yield from range(0, limit, 2)
    yield limit
"""
VALUES = Path(__file__).with_name("values.txt").read_text("utf-8").splitlines()
STATEMENTS = [
    "a, (b, *c), d = 1, [2, 3, 4], 5\na, b = b, a\nx = [a, b, c, d]",
    "x = y = [3, 1]\ny += [2]\nx.sort()\nx.insert(-1, 9)\n"
    "x.remove(1)\nx.extend(x)\nx.append(x.pop(0))",
    "x = list(range(8))\nx[1:3] = [0]\ndel x[::3]\ndel x[0]\nx[-1] *= 5\n"
    "x.reverse()\nx = x, x.index(3)",
    "x = {}\nfor w in 'abca':\n    x[w] = x.get(w, 0) + 1\n"
    "x.setdefault('z', []).append(x.pop('b'))",
    "x = {1: 2}\nview = x.values()\nx[3] = 4\nx = list(view), len(view), 4 in view, x.popitem()",
    "x = []\nfor i in range(5):\n    if i == 1:\n        continue\n    if i == 3:\n        break\n"
    "    x.append(i)\nelse:\n    x = None\nwhile i:\n    i -= 1\nelse:\n    x.append(i)",
    "x = [1, 2]\nfor item in x:\n    if item < 6:\n        x.append(item + 2)",
    "count = 0\ndef add(by=2):\n    nonlocal count\n    count += by\nadd()\nadd(5)\nx = count",
    "once = (n * n for n in range(4))\nx = next(once), list(once), list(once)",
    "x = [[0] * 2] * 2\nx[0][0] = 1",
    "x = [[n] * 50 for n in range(40)]\nfor _ in range(300):\n    x = [row[::-1] for row in x]",
    "x = [self.players[0].choose('Which?', [n, -n]) for n in range(4)]",
    "x = sum(p.choose('Which?', (n for n in range(3)), may_pass=True) or 0 for p in self.players)",
    "take = self.box.count\nx = take('Ace'), max(['Ace', 'Nine'], key=self.box.count)",
]


def lines_of(statement):
    return f"{statement}\nself.seen.append(x)\n"


def test_chosen_lines_run_alike(tmp_path):
    for statement in [*(f"x = {value}" for value in VALUES), *STATEMENTS]:
        twin = Twin(game(tmp_path, lines_of(statement), below=BELOW), 2, 1)
        twin.play_beside_the_machine()
        assert len(twin.game.seen) == 1, statement


def test_classes_inherit_and_have_properties(tmp_path):
    below = """
        class Larger(Sample):
            LIMIT = 3

            @property
            def spare(self):
                return len(self.box) - Larger.LIMIT

            def play(self):
                super().play()
                self.made_in_play = self.spare + self.LIMIT
        """
    state = Twin(game(tmp_path, "self.box.deal(self.table, 2)", below=below), 2, 0)
    assert state.play_beside_the_machine().view()["game"]["made_in_play"] == 6


def test_a_difference_would_be_noticed(tmp_path):
    """Python keeps one object for each small number, and the machine one for every number."""
    twin = Twin(game(tmp_path, "n = 10**6\nself.seen.append(n + 1 is n + 1)"), 2, 0)
    with pytest.raises(RulebookError, match=r"field seen: Python has \[False\], and the fast"):
        twin.play_beside_the_machine()


def _forms(*forms, **parts):
    """Text in which each `{name}` is drawn anew from the strategy of that name."""

    def filled(form):
        pieces = re.split(r"\{(\w)\}", form)
        drawn = (parts[p]() if at % 2 else st.just(p) for at, p in enumerate(pieces))
        return st.tuples(*drawn).map("".join)

    return st.one_of(*map(filled, forms))


def _numbers(depth):
    leaves = st.sampled_from(["a", "b", "p.score", "self.count", "len(p.hand)", "True", "2.5"])
    leaves |= st.integers(-4, 9).map(lambda number: f"({number})")
    if not depth:
        return leaves
    return leaves | _forms(
        *(f"({{n}} {op} {{n}})" for op in ("+", "-", "*", "<", "<=", "==", "!=", "and", "or")),
        *("({n} // ({n} or 1))", "({n} % {n})", "({n} / 4)", "({n} if {n} else {n})", "(not {n})"),
        *("len({l})", "sum({l})", "max({l}, default=0)", "min({n}, {n})", "abs({n})", "{l}[{i}]"),
        *("({n} in {l})", "any(v > {n} for v in {l})", "{l}.count({n})", "d.get({i}, {n})"),
        *("twice({n})", "(lambda v: v + a)({n})", "self.roll(6)", "({l} < {l})", "({n} < b < {n})"),
        *("p.choose('Which?', [{i}, {i}, 7])", "sum(c.rank for c in self.table)", "round({n})"),
        n=lambda: NUMBERS[depth - 1],
        l=lambda: LISTS[depth - 1],
        i=lambda: st.integers(-2, 2).map(str),
    )


def _lists(depth):
    leaves = st.sampled_from(["xs", "ys", "[1, 0, 2]", "list(d)", "list(d.values())"])
    if not depth:
        return leaves
    return leaves | _forms(
        *("[{n}, {n}]", "({l} + {l})", "{l}[{i}:]", "{l}[:{i}]", "{l}[::-1]", "sorted({l})"),
        *("[v * {n} for v in {l} if v != {n}]", "sorted({l}, key=lambda v: -v % 3)", "[*{l}, {n}]"),
        *("[k + v for k, v in enumerate({l})]", "[u - v for u, v in zip({l}, reversed({l}))]"),
        *("list(v for v in (w + b for w in {l}))", "list(range({i}, 4))"),
        "self.choose_together('All?', lambda q: range(q.seat + 2))",
        n=lambda: NUMBERS[depth - 1],
        l=lambda: LISTS[depth - 1],
        i=lambda: st.integers(-2, 2).map(str),
    )


def _blocks(depth):
    simple = _forms(
        *("a = {n}", "b += {n}", "a, b = b, {n}", "xs = {l}", "ys += {l}[:2]", "xs.append({n})"),
        *("xs[-1] = {n}", "d[{n}] = {n}", "self.count = {n}", "p.score += int({n})", "p = p.left"),
        *("self.seen.append(({n}, {l}))", "ys.sort()", "xs and xs.pop()", "self.box.shuffle()"),
        *("self.box.deal(p.hand, 2)", "p.hand.move_all(self.box)", "self.next_round()"),
        "if card := p.choose('Lay?', p.hand, may_pass=True):\n    card.move_to(self.table)",
        "if card := p.choose('Take?', p.left.hand, True):\n    card.show_to(p)",
        n=lambda: NUMBERS[-1],
        l=lambda: LISTS[-1],
    )
    if depth:
        inner = _blocks(depth - 1).map(lambda block: block.replace("\n", "\n    "))
        simple |= _forms(
            "if {n}:\n    {b}\nelse:\n    {b}",
            "for a in {l}[:3]:\n    {b}\n    if {n}:\n        break",
            "for p in self.players:\n    if {n}:\n        continue\n    {b}",
            f"left{depth} = 3\nwhile (left{depth} := left{depth} - 1) and {{n}}:\n    {{b}}",
            n=lambda: NUMBERS[1],
            l=lambda: LISTS[1],
            b=lambda: inner,
        )
    return st.lists(simple, min_size=1 + depth, max_size=4).map("\n".join)


NUMBERS, LISTS = [], []
for _depth in range(3):
    _both = _numbers(_depth), _lists(_depth)
    NUMBERS.append(_both[0])
    LISTS.append(_both[1])


@settings(max_examples=3 * settings.default.max_examples)
@given(_blocks(2), st.integers(0, 99))
def test_random_programs_run_alike(tmp_path_factory, block, deal):
    body = (
        "a, b, xs, ys, d, p = 1, 2, [3, 1], [0], {0: 5}, self.players[0]\n"
        f"{block}\nself.seen.append((a, b, xs, ys, d))"
    )
    folder, below = tmp_path_factory.getbasetemp(), "def twice(v):\n    return v + v"
    loaded = game(folder, body, more="count = 0", below=below)
    try:
        Twin(loaded, 2, deal).play_beside_the_machine()
    except RulebookError as error:
        fast = str(error)
        assert "met an error" in fast
        if "limit" in fast or "a score" in fast:
            return
        with pytest.raises((ArithmeticError, LookupError)) as slow:
            Twin(loaded, 2, deal).play_alone()
        lines = [f.lineno for f in traceback.extract_tb(slow.tb) if f.filename == "sample.py"]
        assert f"\n{slow.typename}: " in fast
        assert re.findall(r"line (\d+)", fast)[-1] == str(lines[-1])

"""An author's mistake is named, with its line."""

import re
import shlex

import pytest

import codex_sim as cs
from tests.rulebook.writing import FIRST_LINE, game, rulebook
from tests.support import command_here

REFUSED = {
    "try:\n    pass\nfinally:\n    pass": "cannot catch errors",
    "x = random.random()": "self.roll",
    "x = Counter([])": "Count with a dict",
    "x = Pile()": "Piles cannot be made in play",
    "global x": "Keep it in a field",
    "match 1:\n    case 1:\n        pass": "Write if and elif",
    "self.box.top.rnak": "Did you mean rank?",
    "table.shuffle()": "Did you mean self.table?",
    "x = 'a'.center(3)": "Python's method center",
    "print(self.roll(6))": "may change nothing",
    "x = getattr(self, 'table')": "cannot use getattr",
    "x = 10000000000000000000": "up to 10**17",
    "self.box.shuffle": "write shuffle()",
    "self.players[0].scores += 1": "Did you mean score?",
    "x = self.box.count('Tne')": "Did you mean 'Ten'?",
    "x = self.box.top.name == 'ace'": "Did you mean 'Ace'?",
    "return self.players[0]": "winners=[player]",
    "x = = 1": "Python cannot read this",
}
FAILING = {
    "self.table.top": "IndexError: the table is empty",
    "[1, 2][2]": "IndexError: a list of length 2 has no item 2",
    "{1: 2}['x']": "KeyError: the dict has no key 'x'",
    "1 // len(self.table)": "ZeroDivisionError",
    "self.players[1].choose('Which?', self.table)": "seat 1 has no options",
    "self.players[1].choose('Which?', range(3000))": "limit of 2,048",
    "while True: pass": "a loop has no end",
    "self.play()": "RecursionError",
    "while True: self.seen.append(1)": "limit of 20,000 values",
    "while True: self.players[0].choose('Again?', [1, 2])": "no end after 10,000 decisions",
    "x = 3 ** (50 * len(self.box))": "OverflowError",
    "self.table.find('Ace').move_to(self.box)": "None has no move_to",
    "self.box.deal(3)": "3 stands where a pile is needed",
    "self.players[0].score = 1 / 2": "divide with //",
    "self.players[0].seat = 1": "cannot set seat of a player",
    "self.box.top.rank = 1": "cannot set rank of a card",
    "self.players.pop()": "Change a copy",
    "x = 1 + 'a'": "+ cannot be used on a number and a word",
    "a, b = [1, 2, 3]": "3 values cannot be unpacked into 2",
    "x = x + 1": "x has no value yet",
    "sorted(self.box)": "give key=",
    "for x in {1, 2}: pass": "Use sorted",
    "x = 'Ace' in self.box": "pile.count('Ace')",
    "self.end('done', winners=self.players[0])": "winners=[player]",
    "self.roll()": "roll(self, sides) was called with other arguments",
    "assert not self.box, f'{len(self.box)} left'": "AssertionError: 8 left",
}


@pytest.mark.parametrize("body", REFUSED)
def test_python_that_cannot_run_is_refused_on_loading(tmp_path, body):
    with pytest.raises(cs.InputError) as refusal:
        game(tmp_path, body, below="import random\nfrom collections import Counter")
    assert f"sample.py, line {FIRST_LINE}: " in str(refusal.value)
    assert REFUSED[body] in str(refusal.value)


@pytest.mark.parametrize(
    ("more", "said"),
    [
        ("seats = 9", "within 1 to 8"),
        ("aim = 'most'", '"highest", "lowest" or "score"'),
        ("rows = [Pile()] * 2", "one and the same pile"),
        ("own = Pile(seen_by='owner')", "have no owner"),
        ("aims = 'lowest'", "Did you mean aim?"),
        ("own = Pile", "with its brackets"),
        ("player = Player", "player = Holder"),
        ("players = 3", "has a players already"),
        ("def __init__(self): pass", "first value"),
        ("goal = Rule(0, low=1, high=2)", "from its low to its high"),
        ("cards = 'other.csv'", "other.csv: there is no such file"),
    ],
)
def test_a_class_that_is_set_up_wrongly_is_refused(tmp_path, more, said):
    with pytest.raises(cs.InputError, match=re.escape(said)):
        game(tmp_path, "pass", more=more)


@pytest.mark.parametrize("body", FAILING)
def test_an_error_in_play_has_its_line_and_cause(tmp_path, body):
    with pytest.raises(cs.InputError) as failure:
        cs.simulate(game(tmp_path, body), 1, "random", seed=4)
    assert "In game 0 of seed 4" in str(failure.value)
    assert f'"sample.py", line {FIRST_LINE}, in play' in str(failure.value)
    assert FAILING[body] in str(failure.value)


def test_the_command_in_an_error_repeats_it_in_python(tmp_path):
    body = """
        self.box.shuffle()
        for player in self.players * 4:
            print("On top:", self.box.top)
            self.box.deal(self.table, player.choose("How many?", [0, 1, 2]))
        """
    rulebook(tmp_path, f"{body}    last = self.box.top\n")
    failed = command_here("simulate", "sample.py", "--bots", "random", cwd=tmp_path, check=False)
    words = shlex.split(failed.stderr.strip().split("\n")[-1])
    again = command_here(*words[words.index("check") :], cwd=tmp_path, check=False)
    moves = re.search(r"after \d+ moves", failed.stderr)[0]
    assert moves in again.stderr and "IndexError: the box is empty" in again.stderr
    assert f"line {FIRST_LINE + 4}" in again.stderr and "On top:" in again.stdout


def test_a_spreadsheet_reads_as_people_save_it(tmp_path):
    cards = "\ufeffName;Count;Set size;Family;Text\r\nÄpfel;2;-3;fruit;\r\n=Fig;;;;two words\r\n"
    body = "self.seen = [(c.name, c.set_size, c.family, c.text) for c in self.box]"
    seen = game(tmp_path, body, cards=cards).new().view()["game"]["seen"]
    assert seen == [*[["Äpfel", -3, "fruit", ""]] * 2, ["=Fig", 0, "", "two words"]]
    assert len(game(tmp_path, "pass", cards="name\nAce\nTwo\n").cards["cards"]) == 2
    truths = game(
        tmp_path,
        "self.seen = [c.name for c in self.box if c.rare]",
        cards="name,rare\nA,FALSE\nB,TRUE\nC,\n",
    )
    assert truths.new().view()["game"]["seen"] == ["B"]
    with pytest.raises(cs.InputError, match="row 3, column name: this row of totals"):
        game(tmp_path, "pass", cards="name,count\nAce,2\nTotal,2\n")
    slip = "name,cost\n" + "".join(f"{n},{n}\n" for n in range(5)) + "Six,6x\n"
    with pytest.raises(cs.InputError, match="row 7, column cost: must be a whole number"):
        game(tmp_path, "pass", cards=slip)

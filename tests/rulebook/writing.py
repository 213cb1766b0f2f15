"""Small rulebooks, written where a test needs them."""

import textwrap

import codex_sim as cs

HEAD = """from codex_sim.rulebook import Game, Pile, Player, Rule


class Holder(Player):
    hand = Pile(seen_by="owner")
    down = Pile(seen_by="owner")
    up = Pile()


class Sample(Game):
    seats = {seats}
    player = Holder
    cards = "cards.csv"
    table = Pile()
    deck = Pile(seen_by="nobody")
    seen = []
    {more}

    def play(self):
"""
FIRST_LINE = HEAD.count("\n") + 1  # of the body of `play`
CARDS = "name,count,rank\nAce,2,1\nTwo,2,2\nSix,2,6\nTen,2,10\n"


def rulebook(folder, body, *, seats=2, more="", below="", cards=CARDS):
    """The path of a game whose `play` is this. `more` is one further line of its class."""
    body = textwrap.indent(textwrap.dedent(body).strip("\n"), " " * 8)
    source = f"{HEAD.format(seats=seats, more=more)}{body}\n\n\n{textwrap.dedent(below)}"
    (folder / "cards.csv").write_text(cards, "utf-8")
    (folder / "sample.py").write_text(source, "utf-8")
    return folder / "sample.py"


def game(folder, body, **parts):
    return cs.load(rulebook(folder, body, **parts))


def after(state, *actions):
    state = state.clone()
    for action in actions:
        state.apply(action)
    return state

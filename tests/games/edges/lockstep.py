"""Plays the kernels and the twin side by side, and compares them after every move."""

import functools

import pytest

import codex_sim as cs
from codex_sim.engine.actions import unpack
from codex_sim.engine.cards import CardSet
from codex_sim.games.edges.rules import layout
from codex_sim.games.edges.rules.cards import EDGES, SIDES, Card, Objective, Starter
from tests.games.edges import twin


def card(id, edges, points=0, hidden=""):
    return Card(id=id, points=points, hidden=hidden, **dict(zip(EDGES, edges, strict=True)))


def game_with(cards, starter_sides, aims=(), **rules):
    """`starter_sides` holds the edges of fronts and backs in turn."""
    starters = [
        Starter(id=1000 + at // 2, side=SIDES[at % 2], **dict(zip(EDGES, edges, strict=True)))
        for at, edges in enumerate(starter_sides)
    ]
    goals = [Objective(id=2000 + at, symbol=s, scope=c) for at, (s, c) in enumerate(aims)]
    starters.sort(key=lambda row: (row.id, row.side))
    tables = {"cards": tuple(cards), "starters": tuple(starters), "objectives": tuple(goals)}
    return cs.load("edges", {"objectives": len(goals)} | rules, CardSet(tables))


def twin_of(state):
    """The twin of a game that has just been dealt."""
    rows, record = state.game.cards.to_json()["tables"], state.record
    starters = list(twin.by_side(rows["starters"]).values())
    return twin.Game(
        state.game.rules.changes(),
        [rows["cards"][index] for index in record.pile[: len(rows["cards"])]],
        [starters[index] for index in record.seats["starter"][: state.players]],
        [rows["objectives"][index] for index in record.goals[: state.game.rules.objectives]],
    )


def meaning(state, code):
    kind, subject, cell = unpack(code)
    if kind == layout.SIDE:
        return "side", SIDES[subject]
    if kind == layout.PLAY:
        return "play", state.game.cards["cards"][subject].id, *layout.position_of(cell)
    return ("deck",) if subject == layout.DECK else ("market", subject)


def steps(state, choose):
    """Gives the twin at each decision, then plays `choose(state, codes)` in both."""
    plain = twin_of(state)
    while not state.is_over:
        assert state.player == plain.seat
        codes = state.legal_codes()
        meant = functools.partial(meaning, state)
        assert sorted(map(meant, codes)) == sorted(plain.actions(plain.seat))
        assert state.scores == [player.points for player in plain.players]
        seen = state.view()["players"][0]
        player = plain.players[plain.seat]
        assert [held["card"] for held in seen["hand"]] == [held["id"] for held in player.hand]
        assert seen["counts"] == [twin.count(player.board, goal) for goal in plain.objectives]
        yield plain
        code = choose(state, codes)
        plain.apply(meant(code))
        state.apply(code)
    assert (plain.seat, plain.rounds, plain.end_reason) == (None, state.rounds, state.end_reason)
    assert state.scores == [cards + sum(goals) + hidden for cards, goals, hidden in plain.results()]
    assert state.wins == pytest.approx(plain.wins())


def play_out(state, choose):
    return list(steps(state, choose))[-1]

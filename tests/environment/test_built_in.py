"""The kernels that observe the built-in games, against plain twins that know only the view."""

import random

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import codex_sim as cs
from codex_sim.environment.observations import Observer
from codex_sim.games.codex.rules import cards as codex
from codex_sim.games.edges.rules import cards as edges
from codex_sim.games.gnomes.rules import cards as gnomes


def from_one(value, words=None):
    if value is None:
        return 0
    return 1 + (words.index(value) if words else value)


def padded(rows, count, width=1):
    flat = [int(number) for row in rows for number in np.atleast_1d(row)]
    assert len(flat) <= count * width
    return flat + [0] * int(count * width - len(flat))


def codex_numbers(setup, view):
    def back(deck, kingdom):
        return codex.DECKS.index(deck) * len(codex.KINGDOMS) + from_one(kingdom, codex.KINGDOMS)

    def card(seen):
        return [back(seen["deck"], seen["kingdom"]), from_one(seen["card"])]

    phase = ("side", "keep", "place", "draw", "over").index(view["phase"])
    numbers = [from_one(view["seat"]), phase, view["rounds"], from_one(view["last_round"])]
    numbers += map(from_one, view["market"])
    for name, deck in view["decks"].items():
        numbers += [deck["left"], back(name, deck["top"]) if deck["top"] else 0]
    numbers += padded(map(from_one, view["common"]), setup.commons)
    numbers += padded(map(from_one, view["offered"]), setup.secret_choices)
    for player in view["players"]:
        numbers += [player["score"], from_one(player["starter"])]
        numbers += [from_one(player["side"], codex.SIDES), from_one(player["secret"])]
        numbers += player["symbols"].values()
        numbers += padded(map(card, player["hand"]), setup.hand_size, 2)
        laid = [[*card(c), c["face"] == "up", c["x"], c["y"]] for c in player["board"]]
        numbers += padded(laid, min(setup.max_rounds, setup.deck_starts[-1]), 5)
    return numbers


def edges_numbers(setup, view):
    def card(seen):
        symbols = enumerate(seen["edges"] or ())
        mask = sum(1 << len(edges.SYMBOLS) * at + edges.SYMBOLS.index(s) for at, s in symbols)
        return [mask, seen["points"] or 0, 0 if seen["hidden"] is None else len(seen["hidden"]) + 1]

    numbers = [view["seat"], view["rounds"], view["deck"], *map(from_one, view["common"])]
    numbers += padded(map(card, view["market"]), setup.market_size, 3)
    for player in view["players"]:
        numbers += [player["score"], player["starter"] + 1, from_one(player["side"], edges.SIDES)]
        numbers += [len(player["hand"]), *player["counts"]]
        numbers += padded(map(card, player["hand"]), min(setup.hand_limit, setup.card_count), 3)
        numbers += padded(
            [[*card(c), c["x"], c["y"]] for c in player["board"]], setup.card_count, 5
        )
    return numbers


def gnomes_numbers(setup, view):
    def item(seen):
        return [gnomes.DECKS.index(seen["deck"]) * tiers + seen["tier"], from_one(seen["item"])]

    tiers, phase = len(gnomes.NUMERALS), ("action", "keep", "wild", "over").index(view["phase"])
    numbers = [view["seat"], phase, view["rounds"], view["start_player"], view["gnome"]]
    numbers.append(view["right_bought"])
    for gem in gnomes.GEMS:
        numbers += [view["current"][gem], view["target"][gem], (view["supply"] or {}).get(gem, 0)]
    spaces = {each["space"]: [1, from_one(each["tile"])] for each in view["spaces"]}
    items = dict.fromkeys(view["face_up"], 1)
    for place, player in enumerate(view["players"], 2):
        numbers += [player[name] for name in ("score", "gold", "actions_left", "wilds_left")]
        numbers += [from_one(player["trader"], gnomes.TRADERS), player["samples"]]
        numbers += [*player["gems"].values(), *(item(player["held"]) if player["held"] else (0, 0))]
        spaces |= {each["space"]: [place, from_one(each["tile"])] for each in player["rights"]}
        items |= dict.fromkeys(player["items"], place)
    numbers += padded(map(item, view["drawn"]), 2, 2)
    for deck, room in zip(
        view["decks"].values(), np.diff(setup.stack_starts[::tiers]), strict=True
    ):
        numbers += padded(map(item, deck), room, 2)
    for space in setup.space_ids[: setup.space_starts[-1]]:
        numbers += spaces.get(space, (0, 0))
    return numbers + [items.get(each, 0) for each in setup.item_ids[: setup.stack_starts[-1]]]


TWINS = {"codex": codex_numbers, "edges": edges_numbers, "gnomes": gnomes_numbers}


def positions(game, players, seed, chance):
    state = game.new(players, seed)
    while not state.is_over:
        yield state
        state.apply(chance.choice(state.legal_codes()))
    yield state


@pytest.mark.parametrize("name", TWINS)
@settings(max_examples=6, deadline=None)
@given(data=st.data(), players=st.integers(2, 4), seed=st.integers(0, 2**32))
def test_the_kernel_writes_the_view_and_nothing_else(name, data, players, seed):
    presets = cs.load(name).spec.presets
    game = cs.load(name, dict(data.draw(st.sampled_from([{}, *presets.values()]))))
    observer, chance = Observer(game, players), random.Random(seed)
    for state in positions(game, players, seed, chance):
        seat = chance.randrange(players)
        assert observer.seen_by(state, seat).tolist() == TWINS[name](state.setup, state.view(seat))


# Ids stand for their rows, and the rest is the same all through a game.
NO_AMOUNTS = {"seat", "start_player", "end_points", "card", "starter", "secret", "market", "common"}
NO_AMOUNTS |= {"offered", "item", "items", "face_up", "space", "tile", "open"}


def amounts_in(value):
    """Where each number lies: its list or dictionary, and its key there."""
    for key, inner in value.items() if isinstance(value, dict) else enumerate(value):
        if key not in NO_AMOUNTS and isinstance(inner, dict | list):
            yield from amounts_in(inner)
        elif key not in NO_AMOUNTS and type(inner) is int:
            yield value, key


@pytest.mark.parametrize("name", TWINS)
def test_no_amount_of_a_view_is_rounded_capped_or_left_out(name):
    game = cs.load(name)
    observe, chance = game.spec.encoding.observe, random.Random(1)
    for step, state in enumerate(positions(game, 2, 1, chance)):
        if step % 25 == 24 or state.is_over:
            view = state.view(0)
            before = observe(game, view)
            for holder, key in amounts_in(view):
                holder[key] += 100_003
                assert 100_003 in observe(game, view) - before, key
                holder[key] -= 100_003

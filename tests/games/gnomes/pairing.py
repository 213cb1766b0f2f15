"""Runs the twin beside the kernels, on the same deal."""

from collections import Counter

from codex_sim.games.gnomes.output.view import deck_places, members
from tests.games.gnomes.twin import DECKS, GEMS, TRADERS, Deal, Twin, removed_from


def twin_of(state):
    """The twin of a game that has just been dealt. The deal itself is checked here."""
    cards, setup, record = state.game.cards, state.setup, state.record
    spaces, tiles, items = (cards.by_id(table) for table in ("spaces", "tiles", "items"))
    laid = {
        spaces[setup.space_ids[space]]: tiles[setup.tile_ids[record.tiles[space]]]
        for space in range(len(spaces))
    }
    assert len(set(laid.values())) == len(spaces)
    assert all((tile.area == "diamantina") == (at.district == 0) for at, tile in laid.items())
    decks = {}
    for name, deck, own in zip(DECKS, record.decks, setup.deck_items, strict=True):
        indices = [*members(record.face_up & own), *deck.cards[deck_places(deck)]]
        decks[name] = [items[setup.item_ids[index]] for index in indices]
        boxed = Counter(item.tier for item in items.values() if item.deck == name)
        left = {t: n - removed_from(state.game.rules, state.players, t) for t, n in boxed.items()}
        assert [item.tier for item in decks[name]] == sorted(Counter(left).elements())
        assert len(set(indices)) == len(indices)
    assert 1 <= record.gnome <= 5
    return Twin(state.game.rules, state.players, Deal(laid, decks, int(record.gnome)))


def _back(item, seen):
    return {"item": item.id if seen else None, "deck": item.deck, "tier": item.tier}


def _by_space(entries):
    return sorted(entries, key=lambda entry: entry["space"])


def expected_view(twin, seat):
    """What the rules let a seat see."""
    me, count = twin.players[seat], len(twin.players)
    taken = [player.trader for player in twin.players]
    return {
        "seat": seat,
        "phase": "over"
        if twin.end_reason
        else "wild"
        if twin.wilds
        else "keep"
        if twin.drawn
        else "action",
        "rounds": twin.rounds,
        "start_player": twin.first,
        "end_points": twin.end_points,
        "current": twin.current,
        "target": twin.target,
        "supply": None if twin.rules.gem_supply is None else {g: twin.supply(g) for g in GEMS},
        "gnome": twin.gnome,
        "right_bought": twin.right_bought,
        "spaces": _by_space(
            {"space": space.id, "tile": tile.id if space in me.sampled else None}
            for space, tile in twin.spaces.items()
        ),
        "face_up": sorted(item.id for items in twin.face_up.values() for item in items),
        "decks": {
            name: [_back(item, twin.put_under_by.get(item) == seat) for item in deck]
            for name, deck in twin.decks.items()
        },
        "drawn": [_back(item, twin.seat == seat) for item in twin.drawn],
        "free_traders": ["-".join(trader) for trader in TRADERS if trader not in taken],
        "players": [_player(twin, (seat + step) % count, not step) for step in range(count)],
    }


def _player(twin, seat, is_viewer):
    player = twin.players[seat]
    return {
        "score": player.score,
        "gold": player.gold,
        "gems": {gem: player.gems[gem] for gem in GEMS},
        "actions_left": twin.turns.count(seat),
        "wilds_left": twin.wilds.count(seat),
        "held": player.held and _back(player.held, is_viewer),
        "trader": player.trader and "-".join(player.trader),
        "samples": len(player.sampled),
        "rights": _by_space({"space": s.id, "tile": t.id} for s, t in player.rights.items()),
        "items": sorted(item.id for item in player.items),
    }


def assert_agree(state, twin, seat):
    assert (state.player, state.end_reason) == (twin.seat, twin.end_reason)
    view = state.view(seat)
    assert view == expected_view(twin, seat)
    prices = [*view["current"].values(), *view["target"].values()]
    assert twin.rules.min_price <= min(prices) <= max(prices) <= twin.rules.max_price
    for player in view["players"]:
        assert min(player["gold"], *player["gems"].values()) >= 0
    for gem, left in (view["supply"] or {}).items():
        assert left >= 0
        assert left + sum(each["gems"][gem] for each in view["players"]) == twin.rules.gem_supply
    if state.is_over:
        assert state.wins == twin.wins()


def play_both(state, choose):
    """Plays to the end, and returns the twin. `choose` picks among the actions by their words."""
    twin, decisions = twin_of(state), 0
    while not state.is_over:
        assert_agree(state, twin, decisions % state.players)
        actions, moves = {str(action): action for action in state.legal_actions()}, twin.moves()
        assert sorted(actions) == sorted(moves)
        chosen = choose(actions)
        state.apply(actions[chosen])
        twin.play(moves[chosen])
        decisions += 1
    assert_agree(state, twin, 0)
    assert decisions <= state.game.spec.most_decisions(state.setup)
    return twin

"""What a seat sees, as plain data."""

from typing import Any

from codex_sim.kit import NOTHING, Array, Record, State

from ..rules import decks
from ..rules.cards import DECKS, GEMS, TRADERS
from ..rules.layout import KEEPING, PHASES, TIERS, UNLIMITED


def members(bits: int) -> list[int]:
    bits = int(bits)
    return [index for index in range(bits.bit_length()) if bits >> index & 1]


def by_gem(counts: Array) -> dict[str, int]:
    return dict(zip(GEMS, counts.tolist(), strict=True))


def drawn_items(state: State) -> list[int]:
    is_keeping = state.record.phase == KEEPING
    return [item for item in state.record.drawn.tolist() if is_keeping and item != NOTHING]


def deck_places(deck: Record) -> list[int]:
    """From the top down."""
    return [decks.place_of(deck, depth) for depth in range(deck.left)]


def view(state: State, seat: int) -> dict[str, Any]:
    """`players` starts with the viewer and goes on in turn order. A hidden value is None."""
    setup, record, market = state.setup, state.record, state.record.market
    return {
        "seat": seat,
        "phase": "over" if state.is_over else PHASES[record.phase],
        "rounds": state.rounds,
        "start_player": int(record.first),
        "end_points": int(setup.end_points),
        "current": by_gem(market.current),
        "target": by_gem(market.target),
        "supply": None if setup.gem_supply == UNLIMITED else by_gem(market.supply),
        "gnome": int(record.gnome),
        "right_bought": bool(record.right_bought),
        "spaces": _spaces(state, record.filled, seen=record.seats[seat].sampled),
        "face_up": _item_ids(setup, record.face_up),
        "decks": {
            name: [
                _item(setup, deck.cards[at], deck.put_by[at] == seat) for at in deck_places(deck)
            ]
            for name, deck in zip(DECKS, record.decks, strict=True)
        },
        "drawn": [_item(setup, item, state.player == seat) for item in drawn_items(state)],
        "free_traders": [TRADERS[trader] for trader in members(record.free_traders)],
        "players": [
            _player(state, (seat + step) % state.players, is_viewer=not step)
            for step in range(state.players)
        ],
    }


def _player(state: State, seat: int, is_viewer: bool) -> dict[str, Any]:
    setup, player = state.setup, state.record.seats[seat]
    return {
        "score": state.scores[seat],
        "gold": int(player.gold),
        "gems": by_gem(player.gems),
        "actions_left": int(player.actions_left),
        "wilds_left": int(player.wilds_left),
        "held": None if player.held == NOTHING else _item(setup, player.held, is_viewer),
        "trader": None if player.trader == NOTHING else TRADERS[player.trader],
        "samples": len(members(player.sampled)),
        "rights": _spaces(state, player.rights, seen=player.rights),
        "items": _item_ids(setup, player.items),
    }


def _spaces(state: State, spaces: int, seen: int) -> list[dict[str, Any]]:
    ids, tiles = state.setup.space_ids.tolist(), state.setup.tile_ids[state.record.tiles].tolist()
    shown = set(members(seen))
    listed = sorted(members(spaces), key=ids.__getitem__)
    return [{"space": ids[at], "tile": tiles[at] if at in shown else None} for at in listed]


def _item(setup: Record, item: int, seen: bool) -> dict[str, Any]:
    deck, tier = divmod(int(setup["items"]["stack"][item]), TIERS)
    shown = int(setup["item_ids"][item]) if seen else None
    return {"item": shown, "deck": DECKS[deck], "tier": tier + 1}


def _item_ids(setup: Record, items: int) -> list[int]:
    return sorted(setup.item_ids[members(items)].tolist())

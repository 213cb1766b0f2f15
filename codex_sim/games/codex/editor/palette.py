"""The cards that can fill the slot under the cursor, and the tools that act on it."""

from collections.abc import Iterator
from html import escape
from itertools import product

from codex_sim.game_parts import pictures
from codex_sim.kit import svg

from ..pictures import faces
from ..pictures.faces import HEIGHT, WIDTH
from ..position.told import EMPTY, ToldPosition
from ..rules.cards import DECKS, KINGDOMS
from .draft import BACKS, CARDS, OBJECTIVES, STARTERS, TOPS, Draft

CHOSEN = svg.box(0, 0, WIDTH, HEIGHT, "none", stroke="#0067a3", stroke_width=5)


def palette(draft: Draft, told: ToldPosition) -> str:
    pieces = []
    for kind in draft.cursor.takes if draft.cursor else (BACKS, CARDS):
        for name, label, shapes in _things(draft, kind):
            click = f"{kind} {name}"
            number = name.split()[0]
            is_in_use = number.isdecimal() and (kind, int(number)) in told.named
            if is_in_use and not (draft.cursor and draft.cursor.key in ("starter", "secret")):
                shapes = pictures.dimmed(shapes)
            else:
                mark = CHOSEN if click.split() == draft.chosen else ""
                shapes = svg.button(label, shapes, mark, action=f"choose {click}")
            pieces.append((faces.whole(label, shapes), ""))
    return _tools(draft) + svg.spread(pieces)


def paper(words: object) -> str:
    frame = svg.box(1, 1, WIDTH - 2, HEIGHT - 2, svg.PAPER)
    return frame + svg.text(words, WIDTH / 2, HEIGHT / 2, 13, WIDTH)


def _things(draft: Draft, kind: str) -> Iterator[tuple[str, str, str]]:
    """Each one's name in a click, its label and its shapes."""
    rows = draft.game.cards
    if kind == STARTERS:
        yield from ((f"{r.id} {r.side}", r.label, faces.starter(r)) for r in rows[kind])
    elif kind == OBJECTIVES:
        yield from ((str(r.id), r.in_words, faces.objective(r)) for r in rows[kind])
    elif kind == CARDS:
        ordered = sorted(rows[kind], key=lambda row: KINGDOMS.index(row.kingdom))
        yield from ((str(r.id), r.in_words, faces.front(r)) for r in ordered)
    elif kind == TOPS and draft.cursor:
        yield from ((k, f"{k} on top", faces.back(draft.cursor.at, k)) for k in KINGDOMS)
        yield EMPTY, "The deck is empty", paper("empty")
    else:
        for deck, kingdom in product(DECKS, KINGDOMS):
            yield (
                f"{kingdom} {deck}",
                f"{kingdom} {deck} card, face down",
                faces.back(deck, kingdom),
            )


def _tools(draft: Draft) -> str:
    """All keep their places, so that the cards below do too."""
    slot = draft.cursor
    is_filled = slot is not None and draft.content(slot) is not None
    key = slot.key if slot and is_filled else ""
    tools = {
        "skip": ("Skip", slot is not None),
        "remove": ("Remove", is_filled),
        "on-top": ("Lies on top", key == "moves"),
        "no-side": ("No side yet", key == "starter"),
        "add-rival": ("Add a rival", len(draft.seats) < draft.game.spec.players[-1]),
        "remove-rival": ("Remove this rival", draft.seat > 0 and len(draft.seats) > 2),
    }
    buttons = (
        svg.tag("button", escape(label), data_action=click, **({} if works else {"disabled": ""}))
        for click, (label, works) in tools.items()
    )
    return svg.tag("div", *buttons, class_="tools")

"""Finding a card by what it shows, since the cards carry no printed numbers."""

import re
from collections import Counter
from collections.abc import Sequence
from typing import Any

from codex_sim.game_parts.files import nearest, plain_text, shown
from codex_sim.kit import InputError

from ..rules.cards import CORNER_WORDS, DECKS, KINGDOMS, Card, Objective, Starter

_MOST_LISTED = 12
_FILLERS = {"card", "point", "points", "pt", "pts", "the", "a", "with", "and", "shape", "x"}
_SYNONYMS = {"fungus": "fungi", "mushroom": "fungi", "feather": "quill", "scroll": "manuscript"}
_SYNONYMS |= {"empty": "blank", "missing": "none", "corners": "corner", "center": "centre"}
_COLOUR = re.compile(rf"(?<!\S)({'|'.join(KINGDOMS)})(?= (?:{'|'.join(DECKS)}))")  # "fungi gold"
_CORNERS = ("nw", "ne", "sw", "se")


def matching(rows: Sequence[Any], what: str, name: object) -> list[Any]:
    """The rows that an id, a name or some words describe: at least one, and each id once."""
    text = " ".join(plain_text(name).lower().split())
    found = [
        row for row in rows if text in (str(row.id), row.label.lower(), row.default_name().lower())
    ]
    if not found and not text.isdecimal():
        words = Counter(_COLOUR.sub(r"kingdom=\1", " ".join(_words(text)), count=1).split())
        found = [row for row in rows if words and not words - _words_for(row)]
        # Four corner words in brackets are read in their order, as in a card's default name.
        if len(corners := _words("".join(re.findall(r"\((.*?)\)", text)))) >= len(_CORNERS):
            found = [
                row for row in found if _words(" ".join(getattr(row, "corners", ()))) == corners
            ]
    if not found:
        guess = nearest(text, [row.label.lower() for row in rows])
        raise InputError(
            f"no {what} matches {shown(name)}" + (f". Did you mean {guess!r}?" if guess else "")
        )
    return list({row.id: row for row in reversed(found)}.values())[::-1]


def the_one(rows: Sequence[Any], what: str, name: object) -> Any:
    found = matching(rows, what, name)
    if len(found) > 1:
        listed = [f"\n  {row.id}: {row.label}" for row in found[:_MOST_LISTED]]
        more = f"\n  and {len(found) - _MOST_LISTED} more" if len(found) > _MOST_LISTED else ""
        raise InputError(
            f"{shown(name)} could be {len(found)} {what}s. Name one of:{''.join(listed)}{more}"
        )
    return found[0]


def _words(text: str) -> list[str]:
    words = []
    for word in re.findall(r"\w+(?:=\w+)?", re.sub(r" ?= ?|(?<=\bper) ", "=", text.lower())):
        place, equals, word = word.rpartition("=")
        singular = word[:-1] if word[:-1] in CORNER_WORDS else word
        words.append(place + equals + _SYNONYMS.get(singular, singular))
    return [word for word in words if word not in _FILLERS]


def _words_for(row: Card | Starter | Objective) -> Counter[str]:
    """The words that may be used for a row, each as often as it shows."""
    if isinstance(row, Objective):
        named = Counter(_words(row.default_name())) | Counter(row.symbols)
        return named | Counter([row.kind, "objective"])
    shown = [
        (at, word)
        for at, corner in zip(_CORNERS, row.corners, strict=True)
        for word in corner.split("+")
    ]
    corners = Counter(word for _, word in shown) + Counter(map("=".join, shown))
    if isinstance(row, Starter):
        return corners + Counter([*row.centre_symbols, "starter", row.side])
    needs = [
        f"needs={kingdom}" for kingdom, count in zip(KINGDOMS, row.needs, strict=True) if count
    ]
    return corners + Counter(
        [
            row.kingdom,
            f"kingdom={row.kingdom}",
            row.deck,
            str(row.points),
            *_words(f"per {row.function or row.points_per}"),
            *needs,
        ]
    )

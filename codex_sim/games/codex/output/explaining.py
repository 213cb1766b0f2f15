"""The rules, the cards and changes to them, in a player's words."""

from collections.abc import Iterator
from typing import Any

from codex_sim.game_parts.card_games import counted
from codex_sim.kit import Game

from ..rules.cards import KINGDOMS, Card, Objective, Starter, symbols_on

_CORNERS = {"nw": "top left", "ne": "top right", "sw": "bottom left", "se": "bottom right"}


def how_to_play(game: Game) -> list[str]:
    rules = game.rules
    after = {0: "that round is the last", 1: "that round is finished, and one more is played"}.get(
        rules.extra_rounds, f"that round is finished, and {rules.extra_rounds} more are played"
    )
    return [
        "First choose a side of your starter, and an objective to keep secret. Then, on each turn, "
        "lay one card on your board and draw one, from the market or from a deck.",
        "A card lies on one or more corners of your other cards, and hides the symbols there. It "
        "cannot lie where a neighbour has no corner.",
        "Face up, a card scores the number at its top at once. A gold card can only lie face up if "
        "your board shows the symbols at its bottom, which you keep. Face down, any card has four "
        "corners, and a symbol that can never be covered.",
        f"When someone has {rules.end_score} points or both decks are empty, {after}.",
        "At the end, each common objective and your secret one scores for every time that your "
        "board meets it. No card counts twice for one objective. The most points win.",
    ]


def explain(row: Card | Starter | Objective) -> str:
    """What a picture says."""
    if isinstance(row, Objective):
        how = {
            "symbols": f"for each {row.default_name()}",
            "pattern": "each time that the pattern lies on the board",
            "most": f"if no rival shows more {row.needs}",
            "function": f"for each count of “{row.default_name()}”",
        }
        return f"{counted(row.points, 'point')} {how[row.kind]}."
    shown = [*symbols_on(row.corners), *(corner for corner in row.corners if corner == "wild")]
    shown += row.centre_symbols if isinstance(row, Starter) else []
    sentences = [f"Shows {', '.join(shown)}."] if shown else []
    if isinstance(row, Card) and row.points:
        sentences.append(f"Scores {row.points}{_per(row)}.")
    if isinstance(row, Card) and any(row.needs):
        sentences.append(f"Needs {_needs(row)}.")
    return " ".join(sentences)


def explain_change(old: Any, new: Any) -> list[str]:
    """Empty for a change that has no better words than its fields."""
    said = {"points", *_CORNERS, *(f"needs_{kingdom}" for kingdom in KINGDOMS)}
    if not isinstance(new, Card) or any(v != getattr(old, k) for k, v in new if k not in said):
        return []
    return list(_changes(old, new))


def _changes(old: Card, new: Card) -> Iterator[str]:
    corners = zip(_CORNERS.values(), old.corners, new.corners, strict=True)
    changed = [(corner, before, after) for corner, before, after in corners if after != before]
    if removed := [corner for corner, _, after in changed if after == "none"]:
        yield f"remove the {' and '.join(removed)} corner{'s' if len(removed) > 1 else ''}"
    for corner, before, after in changed:
        if after == "none":
            continue
        if before == "none":
            yield f"add a {corner} corner" + ("" if after == "blank" else f" with {after}")
        elif after == "blank":
            yield f"take the {before} off the {corner} corner"
        else:
            yield f"put {after} on the {corner} corner"
    if new.needs != old.needs:
        yield f"let it need {_needs(new)} in place of {_needs(old)}"
    if new.points != old.points:
        was = f" in place of {old.points}" if old.points else ""
        yield f"give it {counted(new.points, 'point')}{_per(new)}{was}"


def _per(card: Card) -> str:
    if card.function:
        return f" for each count of “{card.function.replace('_', ' ')}”"
    return {"card": "", "corner": " per corner covered"}.get(
        card.points_per, f" per {card.points_per}"
    )


def _needs(card: Card) -> str:
    needed = zip(KINGDOMS, card.needs, strict=True)
    return " and ".join(f"{count} {name}" for name, count in needed if count) or "nothing"

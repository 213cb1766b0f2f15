"""The rules and the cards, in a player's words."""

from collections.abc import Mapping
from typing import Any

from codex_sim.game_parts.card_games import counted
from codex_sim.kit import Game

from ..rules.cards import EDGES, Card, Objective, Starter


def how_to_play(game: Game) -> list[str]:
    rules = game.rules
    beside = "any of your cards" if rules.attach == "any" else "the card that you played last"
    edges = "All edges that touch" if rules.matching == "all" else "One edge that touches"
    limit = f" You cannot draw with {rules.hand_limit} cards in hand." if rules.hand_limit else ""
    closed_in = ", unless the card has neighbours on all four sides"
    return [
        "First choose a side of your starter. Then each turn is either one play or one draw.",
        f"Play a card beside {beside}. {edges} must show the same symbol on both cards. The "
        "number in its middle scores at once.",
        f"Or draw a card, from the market or from the deck.{limit}",
        f"When someone has {rules.end_score} points, that round is the last.",
        "At the end, each hidden symbol on your board gives 1 point"
        f"{closed_in if rules.hidden_scoring == 'uncovered' else ''}. Only you see those of your "
        "own cards.",
        "Each objective counts one symbol on the edges of your cards: in your best row, your best "
        f"column or on your whole board. The highest count gets {rules.first_points} points, and "
        f"the second {rules.second_points}. The most points win.",
    ]


def explain(row: Card | Starter | Objective) -> str:
    if isinstance(row, Objective):
        return f"Rewards the most {row.symbol} symbols {row.family}."
    edges = ", ".join(f"{edge} {symbol}" for edge, symbol in zip(EDGES, row.edges, strict=True))
    sentences = [f"Edges: {edges}."]
    if isinstance(row, Card):
        sentences.append(f"Scores {row.points}.")
        if row.hidden:
            sentences.append(f"Hides {', '.join(row.hidden_symbols)}.")
    return " ".join(sentences)


def seen_in_words(card: Mapping[str, Any]) -> str:
    """A card of a view."""
    if card["edges"] is None:
        return "a card that you have not seen"
    hidden = f" and {counted(len(card['hidden']), 'hidden symbol')}" if card["hidden"] else ""
    return f"the card with {counted(card['points'], 'point')}{hidden} ({', '.join(card['edges'])})"

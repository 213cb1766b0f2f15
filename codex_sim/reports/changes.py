"""A change to rules or cards: in a designer's words, and drawn before and after."""

from collections.abc import Iterator
from typing import Any

from codex_sim.engine.game import Game
from codex_sim.reports import words
from codex_sim.reports.labels import label_of_card, picture_of
from codex_sim.reports.page import Finding
from codex_sim.studies.fields import ABSENT, as_text, changes

_MOST_DRAWN = 6  # changed cards
_LONGEST_SUBJECT = 60  # letters


def changed_fields(base: Game, changed: Game) -> list[tuple[str, str, str]]:
    """Each field that differs, with its two values."""
    found = changes(base, changed).items()
    return [(field_name(key, base, changed), as_text(a), as_text(b)) for key, (a, b) in found]


def field_name(key: str, *games: Game) -> str:
    """A card's field is shown with the card's name."""
    table, _, rest = key.partition(".")
    number, _, field = rest.partition(".")
    for game in games:
        if row := rest and game.cards.by_id(table).get(int(number)):
            label = label_of_card(game, table, row)
            card = label.brief or f"{label.name} (no. {number})"
            return f"{words.plain(field.replace('.', ' '))} of {card}" if field else card
    return words.plain(key)


def change_in_words(base: Game, changed: Game, most: int = 6) -> str:
    fields = [f"{name} {old} → {new}" for name, old, new in changed_fields(base, changed)]
    return words.listed(fields, most)


def the_change(base: Game, changed: Game) -> str:
    """As the subject of a sentence: "Changing end score from 20 to 25", "Adding 9 cards"."""
    fields = changed_fields(base, changed)
    if fields and all(old == ABSENT for _, old, _ in fields):
        return f"Adding {fields[0][0] if len(fields) == 1 else f'{len(fields)} cards'}"
    if len(fields) == 1 and ABSENT in fields[0]:
        return f"Removing {fields[0][0]}"
    named = words.listed([f"{name} from {old} to {new}" for name, old, new in fields])
    is_long = len(fields) > 1 and len(named) > _LONGEST_SUBJECT
    if is_long or any(ABSENT in field for field in fields):
        return f"Making these {len(fields)} changes"
    return f"Changing {named or 'nothing'}"


def how_to_change(game: Game, old: Any, new: Any) -> str:
    """As in: Remove the top right corner, and give it 1 point."""
    explain = game.spec.display.explain_change
    deeds = (explain(old, new) if explain else []) or list(_field_by_field(old, new))
    return words.sentence(words.clauses(deeds))


def _field_by_field(old: Any, new: Any) -> Iterator[str]:
    for name, value in new:
        if value == (was := getattr(old, name)):
            continue
        if name == "points" and isinstance(value, int):
            yield f"give it {words.counted(value, 'point')} in place of {was}"
        else:
            before, after = (as_text(each) or "nothing" for each in (was, value))
            yield f"change its {words.plain(name)} from {before} to {after}"


def on_the_change(base: Game, changed: Game, subject: str, anchor: str) -> Finding:
    """Its rules in words, and its cards drawn."""
    rules = [
        words.sentence(f"{words.plain(key)} goes from {as_text(old)} to {as_text(new)}")
        for key, (old, new) in changes(base, changed).items()
        if "." not in key
    ]
    cards = list(_changed_cards(base, changed))
    added, removed = (sum(pair[side] is None for _, *pair in cards) for side in (0, 1))
    edits = [
        f"{words.capital(label_of_card(base, table, old).short)}: "
        f"{words.lower(how_to_change(base, old, new))}"
        for table, old, new in cards
        if old and new
    ]
    sentences = [*rules, *edits[:_MOST_DRAWN]]
    for count, deed in (
        (len(edits[_MOST_DRAWN:]), "changed too"),
        (added, "added"),
        (removed, "removed"),
    ):
        if count:
            sentences.append(f"{words.counted(count, 'card')} {words.is_or_are(count)} {deed}.")
    drawn = [
        (old and picture_of(base, old), new and picture_of(changed, new))
        for _, old, new in cards[:_MOST_DRAWN]
    ]
    return Finding(subject, " ".join(sentences) or "Nothing differs.", anchor=anchor, changes=drawn)


def _changed_cards(base: Game, changed: Game) -> Iterator[tuple[str, Any, Any]]:
    """The table, and the row on each side if it has one."""
    for shape in base.spec.cards.card_tables:
        old, new = (
            {tuple(getattr(row, name) for name in shape.key): row for row in side.cards[shape.name]}
            for side in (base, changed)
        )
        for key in old | new:
            if old.get(key) != new.get(key):
                yield shape.name, old.get(key), new.get(key)

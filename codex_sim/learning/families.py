"""The cards that players choose, with those that play alike as one."""

import hashlib
from collections.abc import Hashable
from dataclasses import dataclass

from codex_sim.engine.cards import Row
from codex_sim.engine.game import Game
from codex_sim.engine.records import Record, blank
from codex_sim.engine.taking import TAKING


@dataclass(frozen=True)
class Family:
    """Barring one of two like cards would show nothing, since the other takes its place."""

    number: int
    table: str
    rows: tuple[Row, ...]
    is_needed: bool

    @property
    def name(self) -> str:
        return " or ".join(dict.fromkeys(row.in_words for row in self.rows))


def families_of(game: Game) -> tuple[list[Family], Record]:
    """And the record that tells a bot of them. There are none if no card is ever chosen."""
    taking = blank(TAKING)
    if not game.spec.learning.choosable:
        return [], taking
    choosable = game.spec.learning.choosable(game)
    ignored = {"id", "name", "count", *choosable.unread}
    alike: dict[Hashable, list[int]] = {}
    for card, (table, row) in choosable.rows.items():
        columns = [v for name, v in vars(row).items() if name not in ignored]
        own = row.name if row.name in choosable.named or not columns else ""
        alike.setdefault((table, own, *columns), []).append(card)
    families = []
    for number, cards in enumerate(alike.values(), 1):
        tables, rows = zip(*(choosable.rows[card] for card in cards), strict=True)
        is_needed = any(row.name in choosable.needed for row in rows)
        families.append(Family(number, tables[0], rows, is_needed))
        name = hashlib.sha256(min(row.label for row in rows).encode()).digest()
        taking["families"][cards] = number
        taking["keys"][number] = int.from_bytes(name[:7], "little")
    taking["sources"][: len(choosable.sources)] = choosable.sources
    return families, taking

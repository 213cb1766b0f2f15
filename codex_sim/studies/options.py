"""The keywords that every study takes. docs/studies.md explains them."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any

from codex_sim.analysis.verdicts import THRESHOLD
from codex_sim.files import PathLike

Count = int | float | str | None


@dataclass(frozen=True, kw_only=True)
class Options:
    players: int | str | Iterable[int] | None = None
    precision: float | str | None = None
    threshold: float | str = THRESHOLD
    seed: int = 0
    out: PathLike | None = None
    rules: Any = None
    cards: Any = None
    add_cards: Any = None
    record: str | Sequence[str] = ()
    workers: int | None = None
    scheduler: Any = None
    progress: bool = False
    retrain: bool = False

"""The studies as the library offers them, each with all of its parameters spelled out."""

from collections.abc import Iterable, Mapping
from typing import Any

import pandas as pd

from codex_sim.analysis.verdicts import THRESHOLD
from codex_sim.engine.game import Game
from codex_sim.files import PathLike
from codex_sim.studies.balance import Balance, balance_study
from codex_sim.studies.compare import comparison
from codex_sim.studies.leave_out import leave_out_study
from codex_sim.studies.objectives import objectives_study
from codex_sim.studies.price import pricing
from codex_sim.studies.sweep import grid_study
from codex_sim.studies.tournament import tournament_study
from codex_sim.studies.tune import tuning

Count = int | float | str | None
Share = float | str | None


# fmt: off
def balance(
    game: str | Game, games: Count = None, bots: Any = None, *,
    players: Any = None, precision: Share = None, threshold: float | str = THRESHOLD, seed: int = 0,
    out: PathLike | None = None, rules: Any = None, cards: Any = None, add_cards: Any = None,
    record: Any = (), workers: int | None = None, scheduler: Any = None, progress: bool = False,
    retrain: bool = False,
) -> Balance:
    """Is the game balanced? `balance("codex", 10_000).verdicts("objectives")` gives a table.

    With no `bots`, the strongest fast bot plays, and weaker ones check its findings. `players` is
    a count or several. `threshold` is the difference in win rate that matters. `precision`, in
    place of `games`, is how far a judged win rate's interval may reach. `retrain` first lets
    `master` practise these rules and cards for a minute. The rest is as for `simulate`.
    """
    return balance_study(**locals())


def objectives(
    game: str | Game, games: Count = None, bots: Any = None, *,
    confirm: Any = None, confirm_games: Count = None,
    players: Any = None, precision: Share = None, threshold: float | str = THRESHOLD, seed: int = 0,
    out: PathLike | None = None, rules: Any = None, cards: Any = None, add_cards: Any = None,
    record: Any = (), workers: int | None = None, scheduler: Any = None, progress: bool = False,
    retrain: bool = False,
) -> pd.DataFrame:
    """Each objective's `effect` on the win rate of a player who must keep it, its tier, and more.

    `games` counts deals, each played once for each objective and once with a free choice. Each
    of `bots` plays its own experiment, in every seat. `confirm` is a stronger bot, which plays
    the first `confirm_games` deals again. The other keywords are those of `balance`.
    """
    return objectives_study(**locals()).frame


def compare(
    game: str | Game, change: Any = None, games: Count = None, bots: Any = None, *,
    change_cards: Any = None, change_add_cards: Any = None,
    metrics: Mapping[str, Any] | None = None, retrain: bool = False,
    players: Any = None, precision: Share = None, threshold: float | str = THRESHOLD, seed: int = 0,
    out: PathLike | None = None, rules: Any = None, cards: Any = None, add_cards: Any = None,
    record: Any = (), workers: int | None = None, scheduler: Any = None, progress: bool = False,
) -> pd.DataFrame:
    """Each metric's difference, changed minus base, with a paired interval and a verdict.

    `rules`, `cards` and `add_cards` make the base. On top of it, `change` (rules and card
    fields, or a loaded game), `change_cards` and `change_add_cards` make the changed side.
    `metrics` maps names to columns or functions, as `analysis.estimate` takes them. `retrain`
    first fits the game's learning bot to each side. The other keywords are those of `balance`.
    """
    return comparison(**locals()).frame


def sweep(
    game: str | Game, vary: Any = None, games: Count = None, bots: Any = None, *,
    players: Any = None, precision: Share = None, threshold: float | str = THRESHOLD, seed: int = 0,
    out: PathLike | None = None, rules: Any = None, cards: Any = None, add_cards: Any = None,
    record: Any = (), workers: int | None = None, scheduler: Any = None, progress: bool = False,
    retrain: bool = False,
) -> pd.DataFrame:
    """The estimates at each combination of values, all on the same deals.

    `vary` is like `{"end_score": range(15, 31, 5)}` or `["objectives.91.points=2,3,4"]`.
    The other keywords are those of `balance`.
    """
    return grid_study(**locals()).frame


def tune(
    game: str | Game, aim: str, free: Any = None, games: Count = None, bots: Any = None, *,
    trials: int | str | None = None, penalty: float | str = 0.02,
    players: Any = None, precision: Share = None, threshold: float | str = THRESHOLD, seed: int = 0,
    out: PathLike | None = None, rules: Any = None, cards: Any = None, add_cards: Any = None,
    record: Any = (), workers: int | None = None, scheduler: Any = None, progress: bool = False,
    retrain: bool = False,
) -> pd.DataFrame:
    """The base and the best change found, on fresh deals, with how far each misses the aim.

    `aim` is a topic to level, such as "objectives" or "seats", or a target such as "rounds=18".
    `free` is like `{"objectives.*.points": range(1, 6)}`. `games` are for each trial. Each changed
    field must cut the miss by `penalty` of the base's. The frame's `attrs["change"]` holds the
    change, which is empty unless the strongest `bot` that played confirms it. The other keywords
    are those of `balance`.
    """
    return tuning(**locals()).frame


def price(
    game: str | Game, games: Count = None, bots: Any = None, *,
    players: Any = None, precision: Share = None, threshold: float | str = THRESHOLD, seed: int = 0,
    out: PathLike | None = None, rules: Any = None, cards: Any = None, add_cards: Any = None,
    record: Any = (), workers: int | None = None, scheduler: Any = None, progress: bool = False,
    retrain: bool = False,
) -> pd.DataFrame:
    """Each card's `worth` in points above its deck's average, and the `fair_points` to print.

    With `add_cards`, only those are priced. Copies share one row. Each card has one `verdict` and
    one `instruction`. `change` holds what to print, and `reason` why points alone do not do. The
    metric `property_worth` prices corners, symbols and the like. The keywords are those of
    `balance`.
    """
    return pricing(**locals()).frame


def leave_out(
    game: str | Game, games: Count = None, bots: Any = None, *,
    table: str | None = None, ids: int | str | Iterable[int] | None = None,
    players: Any = None, precision: Share = None, threshold: float | str = THRESHOLD, seed: int = 0,
    out: PathLike | None = None, rules: Any = None, cards: Any = None, add_cards: Any = None,
    record: Any = (), workers: int | None = None, scheduler: Any = None, progress: bool = False,
    retrain: bool = False,
) -> pd.DataFrame:
    """How length, scores and the seats' win rates differ without each card: without minus with.

    `table` is by default the game's first, and `ids` all of its cards. The other keywords are
    those of `balance`.
    """
    return leave_out_study(**locals()).frame


def tournament(
    game: str | Game, games: Count = None, bots: Any = None, *,
    players: Any = None, precision: Share = None, threshold: float | str = THRESHOLD, seed: int = 0,
    out: PathLike | None = None, rules: Any = None, cards: Any = None, add_cards: Any = None,
    record: Any = (), workers: int | None = None, scheduler: Any = None, progress: bool = False,
) -> pd.DataFrame:
    """Each bot's `rating`, `win` and `score`, and how often it finishes `ahead` of each other.

    `games` counts deals. `bots` are by default the game's fast ones. Where seats outnumber them,
    every seating that has them all is played. The other keywords are those of `balance`.
    """
    return tournament_study(**locals()).frame
# fmt: on

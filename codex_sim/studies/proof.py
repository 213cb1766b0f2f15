"""How far can a trained `master` be beaten? It meets every rival that we can make for it.

The answer is a least figure: a rival that we did not find may do better.
"""

import hashlib
import json
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import asdict, dataclass, replace
from typing import Any

import numpy as np

from codex_sim.analysis.intervals import t_quantile
from codex_sim.batch.bots import Bot, as_bot, master_with
from codex_sim.batch.plan import Plan
from codex_sim.batch.samples import Challenge, challenge_for
from codex_sim.engine import weights
from codex_sim.engine.bots import SEARCH, ladder
from codex_sim.errors import InputError
from codex_sim.files import read_json, write_json
from codex_sim.jit.cache import cache_folder
from codex_sim.learning import settling
from codex_sim.learning.course import Brief
from codex_sim.learning.policy_course import PolicyCourse
from codex_sim.progress import progress_of
from codex_sim.studies.openings import opening_of, with_opening

FAR = 0.2  # of a result's spread: ten points of a win rate

FRESH, COPY = "a fresh learner trained only to beat it", "a copy trained only to beat it"
EARLIER = "an earlier self"

# In first stages of training: each learner's time, and that of a match.
_FRESH_TIME, _COPY_TIME, _MATCH_TIME, _SEARCH_TIME = 1, 0.6, 0.05, 0.4
_SECOND_LOOK = 4  # times as long, for a match that may or may not be far
_DEALS, _SEARCH_DEALS = range(200, 20_001), range(12, 2001)
_FEWEST_ROLLOUTS = 8


@dataclass(frozen=True)
class Match:
    """A rival's result against the bot, beside the bot's own in the same seats and deals."""

    rival: str
    result: float
    usual: float
    gain: float
    reach: float  # of the gain's 95% interval
    spread: float
    is_for_points: bool
    deals: int

    @classmethod
    def of(cls, rival: str, found: Challenge) -> "Match":
        deals = len(found.gains)
        # A few deals that all end alike do not show that the next one would.
        error = max(found.gains.std(ddof=1) / np.sqrt(deals), found.spread / deals)
        result, usual, gain = (float(e.mean()) for e in (found.results, found.usual, found.gains))
        reach = float(t_quantile(deals, 0.95) * error)
        return cls(rival, result, usual, gain, reach, found.spread, found.is_for_points, deals)

    @property
    def at_least(self) -> float:
        return (self.gain - self.reach) / self.spread

    @property
    def is_far(self) -> bool:
        return self.gain / self.spread >= FAR and self.at_least > FAR / 2

    @property
    def is_open(self) -> bool:
        return self.at_least < FAR < (self.gain + self.reach / 2) / self.spread

    def in_words(self, bot: str) -> str:
        if self.is_for_points:
            own = f"scores {self.result:.2f} (±{self.reach + 0.005:.2f})"
            return f"{own} over all seats, where {bot} scores {self.usual:.2f}"
        own = f"wins {self.result:.0%} (±{np.ceil(100 * self.reach):.0f})"
        return f"{own} over all seats, where {bot} wins {self.usual:.0%}"


@dataclass(frozen=True)
class Proof:
    bot: str
    matches: list[Match]

    @classmethod
    def from_note(cls, note: dict[str, Any]) -> "Proof":
        return cls(note["bot"], [Match(**match) for match in note["matches"]])

    @property
    def worst(self) -> Match:
        """The match that the bot lost most surely."""
        return max(self.matches, key=lambda match: (match.is_far, match.at_least))

    def __str__(self) -> str:
        worst = self.worst
        rivals = f"The best of {len(self.matches)} rivals of {self.bot} is {worst.rival}"
        return f"{rivals}: it {worst.in_words(self.bot)}."


def prove(plan: Plan, bot: Bot, is_thorough: bool, progress: bool, workers: int | None) -> Proof:
    """Only a thorough one has `search` and the learners, and is kept in the cache."""
    table = replace(plan, bots=(bot,) * plan.players, seed=settling.TEST_SEED + 1, details=())
    key = json.dumps(
        [table.to_json() | {"bots": bot.settings}, plan.players, settling.FIRST_SECONDS]
    )
    path = cache_folder() / "proofs" / f"{hashlib.sha256(key.encode()).hexdigest()[:16]}.json"
    with suppress(InputError), read_json(path, "a proof") as stored:
        return replace(Proof.from_note(stored), bot=bot.label)
    matches = []
    for name, rival in _rivals(table, is_thorough, progress, workers):
        matches.append(_match(name, *_opening_alike(table, rival), workers))
        if matches[-1].is_far:
            break
    proof = Proof(bot.label, matches)
    with suppress(InputError):  # the cache may not be writable
        if is_thorough:
            write_json(path, asdict(proof))
    return proof


def _opening_alike(table: Plan, rival: Bot) -> tuple[Plan, Bot]:
    """Both open at random, or neither does."""
    if not (opening := opening_of(table)):
        return table, rival
    if not rival.kind.has_network:
        return with_opening(table, 0), rival
    return table, replace(rival, settings={**rival.settings, "opening": opening})


def _match(name: str, table: Plan, rival: Bot, workers: int | None) -> Match:
    share, deals = (_SEARCH_TIME, _SEARCH_DEALS) if rival.kind.searches else (_MATCH_TIME, _DEALS)
    seconds = share * settling.FIRST_SECONDS
    match = Match.of(name, challenge_for(seconds, table, rival, workers, deals))
    if not match.is_open:
        return match
    again = replace(table, seed=table.seed + 1)
    return Match.of(name, challenge_for(_SECOND_LOOK * seconds, again, rival, workers, deals))


def _rivals(
    table: Plan, is_thorough: bool, progress: bool, workers: int | None
) -> Iterator[tuple[str, Bot]]:
    """The quickest first."""
    spec, bot = table.game.spec, table.bots[0]
    for kind in ladder(spec)[1:]:
        if not kind.has_network:
            yield kind.name, as_bot(spec, kind.name)
    for network in bot.file.get("earlier", ()):
        yield EARLIER, master_with(network)
    if not is_thorough:
        return
    if spec.learning.has_policy:
        yield FRESH, exploiter(table, _FRESH_TIME * settling.FIRST_SECONDS, progress, workers)
    if "critic" in bot.file and weights.is_policy(spec, bot.settings["network"]):
        seconds = _COPY_TIME * settling.FIRST_SECONDS
        yield COPY, exploiter(table, seconds, progress, workers, is_a_copy=True)
    yield _affordable_search(table)


def exploiter(
    table: Plan, seconds: float, progress: bool, workers: int | None, is_a_copy: bool = False
) -> Bot:
    """A bot that has practised only against the table's."""
    bot = table.bots[0]
    start = bot.file if is_a_copy else None
    brief = Brief(
        seed=table.seed, minutes=seconds / 60, players=table.players, start=start, points=1
    )
    course = PolicyCourse(table.game, brief, master_with(bot.settings["network"]))
    with progress_of(f"Testing {bot.label}", progress) as show:
        stored = course.run(workers, lambda _: show(course.done, COPY if is_a_copy else FRESH))
    return master_with(stored["network"])


def _affordable_search(table: Plan) -> tuple[str, Bot]:
    """In a long game it gets fewer rollouts, or it could not finish its few games."""
    spec, seconds = table.game.spec, _SEARCH_TIME * settling.FIRST_SECONDS
    search = as_bot(spec, SEARCH.name)
    a_deal = table.players * search.microseconds(spec, table.players) / 1e6
    share = seconds / (_SEARCH_DEALS[0] * a_deal)
    if share >= 1:
        return SEARCH.name, search
    rollouts = max(int(share * search.settings["rollouts"]), _FEWEST_ROLLOUTS)
    return f"{SEARCH.name} with {rollouts} rollouts", as_bot(spec, f"search:rollouts={rollouts}")

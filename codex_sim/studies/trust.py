"""May these games give a verdict? Not if their bot cannot play the game, or ignores a card."""

from collections import Counter
from collections.abc import Hashable, Iterator, Sequence
from dataclasses import asdict, dataclass, replace
from itertools import chain, islice

import numpy as np
import pandas as pd

from codex_sim.analysis import verdicts
from codex_sim.analysis.drama import can_replay
from codex_sim.analysis.intervals import t_quantile
from codex_sim.analysis.rows import Part
from codex_sim.batch import samples
from codex_sim.batch.bots import Bot, as_bot
from codex_sim.batch.plan import Plan
from codex_sim.batch.run import Run
from codex_sim.engine.bots import GREEDY, MASTER, RANDOM, SEARCH, SEARCH_ON_MASTER, ladder
from codex_sim.engine.game import Game
from codex_sim.engine.records import Array
from codex_sim.engine.topics import Key
from codex_sim.learning.settling import TEST_SEED
from codex_sim.studies.notes import note_of, noted
from codex_sim.studies.openings import has_own_policy, opening_of, with_opening
from codex_sim.studies.proof import Proof, prove
from codex_sim.studies.solving import is_without_chance, perfect_result
from codex_sim.vetting.samples import random_states

MORE_TRAINING = "It may need more training, on these very cards."

_GAMES_SEARCHED_FOR_A_CHOICE = 200
_GAMES_COMPARED = 1000  # to see whether they repeat
_NEARLY_ALL = 0.9
_SHORT = 8  # decisions in a game of a rulebook
_NARROWER = 3  # times fewer distinct games than random play has, which is still most of a game
_DUEL_DEALS = (100, 4000)  # the second, only if the first leaves it open
_DUEL_LEVEL = 0.999  # so that chance rarely passes a bad bot or fails a good one
_CLEARLY = 0.1  # of a result's spread: in a simple game `greedy` is perfect, and no learner is
_GAMES_OPENED = 20_000  # whose results are held against those of other openings
_PROOFS = "proofs"
_VARY_THE_START = "Let dice or a shuffle vary the start."
_FEW_LINES = (
    "Good play seems to have only a few lines in this game, so statistics cannot judge it. "
    "Watch some with the command replay, or give the game a varied start."
)


@dataclass(frozen=True)
class Doubt:
    """Why some games give no verdict, and the bot that can give one, if we know of any."""

    reason: str
    better_bot: str | None
    last_resort: str = "Let a bot of your own play, with --bots FILE.py:NAME."

    @property
    def remedy(self) -> str:
        if self.better_bot is None:
            return self.last_resort
        return f"Let a better bot play, with --bots {self.better_bot}."

    def __str__(self) -> str:
        return f"{self.reason} {self.remedy}"


def doubt_of(run: Run, is_thorough: bool = True) -> Doubt | None:
    """Why nothing in this run may be judged; None if it may. `is_thorough` is as for `prove`."""
    if not run.shards:
        return None
    note = noted(run, "doubt", lambda: (doubt := _examined(run, is_thorough)) and asdict(doubt))
    return Doubt(**note) if note else None


def proofs_of(run: Run) -> list[Proof]:
    """Those that `doubt_of` has made: one for each `master` of a user's game that got so far."""
    return [Proof.from_note(each) for each in note_of(run, _PROOFS) or ()]


def _examined(run: Run, is_thorough: bool) -> Doubt | None:
    plan, game = run.plan, run.game
    if game.kernels.code and not can_replay(run):
        reason = "The game's code has changed since these games, so their bot cannot be tested."
        doubt: Doubt | None = Doubt(reason, better_bot(plan))
    elif (game.spec.contest or has_own_policy(plan)) and is_without_chance(game, run.players):
        doubt = _without_chance(run, is_thorough)
    else:
        doubt = _weakness(run, is_thorough) or _repeating(run) or _one_score(run)
    return doubt if doubt and has_choices(game, run.players) else None


def _weakness(run: Run, is_thorough: bool) -> Doubt | None:
    plan = run.plan
    if reason := poor_play(plan, run.workers):
        return (
            _for_training(reason, plan)
            if MORE_TRAINING in reason
            else Doubt(reason, better_bot(plan))
        )
    masters = {bot.label: bot for bot in plan.bots if bot.kind == MASTER and plan.game.kernels.code}
    proofs = [
        prove(plan, bot, is_thorough, run.shows_progress, run.workers) for bot in masters.values()
    ]
    if proofs:
        noted(run, _PROOFS, lambda: list(map(asdict, proofs)), is_new=True)
    for proof in proofs:
        if (worst := proof.worst).is_far:
            result = f"{worst.rival} {worst.in_words(proof.bot)}"
            return _for_training(
                f"The bot {proof.bot} is too easy to beat: {result}. {MORE_TRAINING}", plan
            )
    return None


def _for_training(reason: str, plan: Plan) -> Doubt:
    """`search` is no way out in a rulebook, where it is mostly weaker still, and far slower."""
    if plan.game.kernels.rulebook:
        return Doubt(reason, None, "Train it for longer with the command train, and ask again.")
    return Doubt(reason, better_bot(plan))


def _repeating(run: Run) -> Doubt | None:
    reason = repetition(run)
    return Doubt(reason, better_bot(run.plan), _FEW_LINES) if reason else None


def _one_score(run: Run) -> Doubt | None:
    """A game of kernels cannot say that its players are one team."""
    if run.game.spec.contest or run.players == 1 or run.games < verdicts.FEWEST_GAMES:
        return None
    first = run.shards[0].start
    rows = Part(run, range(first, first + _GAMES_COMPARED)).table("players", ["score", "win"])
    scores = rows["score"].to_numpy().reshape(-1, run.players)
    if np.ptp(scores, axis=1).any() or np.ptp(rows["win"]) or not np.ptp(scores):
        return None
    reason = "All players always share one score and the win, so win rates say nothing."
    return Doubt(reason, None, "Write it as a rulebook, in which they can be one team.")


def _without_chance(run: Run, is_thorough: bool) -> Doubt | None:
    """More games then only repeat the lines that one bot has found, unless those are perfect."""
    if len(run.plan.labels) > 1:
        return None
    found = Part(run, range(run.shards[0].start, run.shards[0].start + _GAMES_OPENED))
    wins = found.table("players", ["seat", "win"]).groupby("seat")["win"].mean().to_numpy()
    if opening_of(run.plan):
        return _weakness(run, is_thorough) or _repeating(run) or _hangs_on_the_opening(run, wins)
    reason = "Nothing in this game is left to chance, so its results show only how this bot opens."
    perfect = perfect_result(run.game, run.players)
    if perfect is None:
        return Doubt(reason, None, _VARY_THE_START)
    if np.abs(wins - perfect).max() < verdicts.THRESHOLD and run.game.aim != "score":
        return None
    return Doubt(
        f"{reason} With perfect play the seats win {_shares(perfect)}.", None, _VARY_THE_START
    )


def _hangs_on_the_opening(run: Run, wins: Array) -> Doubt | None:
    """Random first moves can throw away a won game, or a drawn one. So both ways must agree."""
    plain = samples.results(with_opening(run.plan, 0), _GAMES_COMPARED, run.workers)
    own = plain["win"].mean(axis=0)
    sides = [np.sign(w - w.mean()) * (abs(w - w.mean()) > verdicts.THRESHOLD) for w in (own, wins)]
    if np.array_equal(*sides) and run.game.aim != "score":
        return None
    reason = (
        f"Nothing in this game is left to chance. The seats win {_shares(wins)} after random first "
        f"moves, but {_shares(own)} when the bot opens as it likes."
    )
    return Doubt(reason, None, _VARY_THE_START)


def _shares(wins: Array) -> str:
    return ", ".join(f"{share:.0%}" for share in wins)


def better_bot(plan: Plan) -> str | None:
    """`search` needs no training, and its random playouts make its games differ."""
    ready = [SEARCH] if plan.game.kernels.code else [MASTER, SEARCH]
    return next((bot.name for bot in ready if bot.name not in plan.labels), None)


def has_choices(game: Game, players: int) -> bool:
    """Without any, all bots play alike, and even `random` shows the game as it is."""
    states = random_states(game, players, _GAMES_SEARCHED_FOR_A_CHOICE)
    return any(len(state.legal_codes()) > 1 for state in states)


def poor_play(plan: Plan, workers: int | None) -> str:
    """What shows that the plan's bots cannot play the game; empty if nothing does."""
    if {bot.kind.name for bot in plan.bots} == {RANDOM.name}:
        return "Only random played, and its games say nothing about players who try to win."
    for bot in {bot.label: bot for bot in plan.bots}.values():
        for opponent in _examiners(plan, bot):
            if failure := _failure(plan, bot, opponent, workers):
                return failure
    return ""


def _examiners(plan: Plan, bot: Bot) -> list[str]:
    """Our own bots have shown their strength in our own games. In a user's they show it now."""
    spec, is_users_game = plan.game.spec, bool(plan.game.kernels.code)
    if bot.kind.has_network:
        is_shipped = isinstance(bot.settings["network"], str) and not is_users_game
        return [] if is_shipped else [k.name for k in ladder(spec) if not k.has_network]
    # Where points come late, it has nothing to go by.
    return [RANDOM.name] if is_users_game and plan.labels == [GREEDY.name] else []


def _failure(plan: Plan, bot: Bot, opponent: str, workers: int | None) -> str:
    """The bot must surely beat `random`, and not clearly lose to any other."""
    if bot.kind.has_network:  # a search's network is on trial, and plays far faster alone
        barred = bot.settings.get("barred", 0)
        bot = Bot(bot.label, MASTER, {"network": bot.settings["network"], "barred": barred})
    table = replace(plan, bots=(as_bot(plan.game.spec, opponent),) * plan.players, seed=TEST_SEED)
    for deals in _DUEL_DEALS:
        found = samples.challenge(table, bot, deals, workers)
        reach = t_quantile(deals, _DUEL_LEVEL) * found.gains.std(ddof=1) / np.sqrt(deals)
        if found.gains.mean() > reach:
            return ""
    verb, form = ("scores", ".2f") if found.is_for_points else ("wins", ".0%")
    own, other = (f"{each.mean():{form}}" for each in (found.results, found.usual))
    result = f"it {verb} {own}, and that bot {other} in its place."
    cause = f" {MORE_TRAINING}" if bot.kind.has_network else ""
    if opponent == RANDOM.name:
        return f"The bot {bot.label} does no better than random: {result}{cause}"
    if found.gains.mean() < -max(reach, _CLEARLY * found.spread):
        return f"The bot {bot.label} loses to the simple bot {opponent}: {result}{cause}"
    return ""


def repetition(run: Run) -> str:
    """Says so if the run's first games are a few distinct ones over and over; else empty."""
    first = run.shards[0].start
    sample = Part(run, range(first, first + _GAMES_COMPARED))
    if sample.games < verdicts.FEWEST_GAMES or not _commonest(_results(sample)):
        return ""
    count = _commonest(_courses(sample))
    if not count or _is_the_whole_game(run, count):
        return ""
    what = "one and the same game" if count == 1 else f"the same {count} distinct games"
    return f"These bots played {what} over and over, which says little about other ways to play."


def _is_the_whole_game(run: Run, count: int) -> bool:
    """A small game of chance has few courses however it is played, and the bots took most."""
    is_short = (run.game.spec.usual_decisions or _SHORT) < _SHORT
    if not is_short or count == 1:
        return False
    courses: list[Hashable] = []
    for state in random_states(run.game, run.players, _GAMES_COMPARED):
        before = courses.pop() if state.record["head"]["decisions"] else None
        courses.append(hash((before, repr(state.view()))))
    return 0 < _commonest(iter(courses)) <= _NARROWER * count


def _commonest(games: Iterator[Hashable]) -> int:
    """How many distinct games make up nearly all of these, if they are few; else 0."""
    first = list(islice(games, 2 * verdicts.FEWEST_GAMES))
    if len(set(first)) == 2 * verdicts.FEWEST_GAMES:
        return 0
    counts = np.array([count for _, count in Counter(chain(first, games)).most_common()])
    needed = int(np.searchsorted(counts.cumsum(), _NEARLY_ALL * counts.sum())) + 1
    return needed if needed < min(verdicts.FEWEST_GAMES, counts.sum() / 4) else 0


def _results(sample: Run) -> Iterator[Hashable]:
    """Games with different rows in `players` differ, which is quick to see."""
    rows = pd.util.hash_pandas_object(sample.table("players").drop(columns="game"), index=False)
    return map(tuple, rows.to_numpy().reshape(-1, sample.players))


def _courses(sample: Part) -> Iterator[Hashable]:
    """Each game as all that its players saw and did. Cards that nobody saw make no other game."""
    for shard in sample.shards:
        actions = iter(sample.whole.actions_of(shard).tolist())
        for number in shard:
            state, course = sample.game.new(sample.players, sample.seed, number), []
            while not state.is_over:
                course.append((repr(state.view()), action := next(actions)))
                state.apply(action)
            yield hash((*course, *state.scores))


def ignored_cards(plan: Plan, table: str) -> dict[int, Doubt]:
    """The table's cards that one of the plan's bots plays without an eye to what they do."""
    game, is_unplanned = plan.game, plan.game.spec.output.is_unplanned
    if is_unplanned is None:
        return {}
    # The bots to suggest, the cheapest first, each with the name that the game knows it by.
    ready = {MASTER.name: MASTER.name, "search:bot=master": SEARCH_ON_MASTER.name}
    if not game.spec.learning.weights:
        ready = {name: name for name in [SEARCH.name, *game.spec.bots][::-1] if name != RANDOM.name}
    doubts = {}
    for number, row in game.cards.by_id(table).items():
        # What a user's own bot plans for is the user's to know.
        blind = (
            b
            for b in plan.bots
            if not b.kind.is_own and is_unplanned(game, table, number, b.kind.name)
        )
        if bot := next(blind, None):
            able = (
                name for name, kind in ready.items() if not is_unplanned(game, table, number, kind)
            )
            reason = f"The bot {bot.label} does not plan for what {row.in_words} does."
            doubts[number] = Doubt(reason, next(able, None))
    return doubts


def ignored_change(changed: Plan, base: Game) -> Doubt | None:
    """The Doubt about a card that differs between these two games, if a bot ignores one."""
    for plan, other in ((changed, base), (replace(changed, game=base), changed.game)):
        for table in base.cards.tables:
            own, others = plan.game.cards.by_id(table), other.cards.by_id(table)
            for number, doubt in ignored_cards(plan, table).items():
                if own[number] != others.get(number):
                    return doubt
    return None


def doubts_of_rows(plan: Plan, keys: Sequence[Key], frame: pd.DataFrame) -> pd.Series:
    """For each row, the Doubt about a card that its keys name, alone or in a family; or NaN."""
    found = pd.Series(np.nan, frame.index, object)
    for key in keys:
        doubts: dict[int | str, Doubt] = {}
        for table in [key.table] if key.table else plan.game.cards.tables:
            rows = plan.game.cards.by_id(table)
            for number, doubt in ignored_cards(plan, table).items():
                family = rows[number].likeness or rows[number].label
                doubts[number if key.table else family] = doubt
        if doubts and (key.table or key.words):
            found = found.where(found.notna(), frame[key.name].map(doubts))
    return found


def withheld(frame: pd.DataFrame, doubt: Doubt | pd.Series | None) -> pd.DataFrame:
    """With "not judged" for each doubted row's verdict, and the column `why`.

    `doubt` is about all rows, or has an entry for each. An earlier `why` stays.
    """
    doubts = doubt if isinstance(doubt, pd.Series) else pd.Series(doubt, frame.index, object)
    why = pd.Series([str(each) if isinstance(each, Doubt) else "" for each in doubts], frame.index)
    if "why" in frame:
        why = frame["why"].where(frame["why"].fillna("") != "", why)
    if "verdict" in frame:
        is_doubted = (why != "") & frame["verdict"].notna()
        frame = frame.assign(verdict=frame["verdict"].mask(is_doubted, verdicts.NOT_JUDGED))
    return frame.assign(why=why)

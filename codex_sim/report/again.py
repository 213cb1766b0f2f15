"""The user's own command again, with more games or another bot, whole so that it can be copied."""

import re
from collections.abc import Sequence

from codex_sim.batch.bots import line_up
from codex_sim.batch.plan import Plan
from codex_sim.commands import command_line
from codex_sim.errors import InputError
from codex_sim.studies.runner import Study
from codex_sim.studies.sizing import default_games

_SIZES = ("--games", "--precision")


def with_games(typed: Sequence[str], games: int) -> str:
    return command_line(*_without(typed, *_SIZES), "--games", games)


def with_bot(typed: Sequence[str], study: Study, bot: str, games: int, runs: int) -> str:
    """A study has one line-up, so this one gets a folder of its own. Empty if the bot is not ready.

    A stronger bot is slower: `games` are cut to what it plays `runs` times in a few minutes.
    """
    counts = sorted({run.players for run in study.runs.values()})
    try:
        plans = [Plan.of(study.game, line_up(study.game.spec, bot, n), 0) for n in counts]
    except InputError:
        return ""
    words = [*_without(typed, *_SIZES, "--bots", "--players", "--out"), "--bots", bot]
    if counts != [study.game.spec.players[0]]:
        words += ["--players", ",".join(map(str, counts))]
    words += ["--games", str(min(games, default_games(plans * runs, stored=False)))]
    if study.folder:
        words += ["--out", str(study.folder / re.sub(r"\W+", "-", f"with {bot}"))]
    return command_line(*words)


def _without(typed: Sequence[str], *flags: str) -> list[str]:
    """Each flag goes with its value, whether a space or `=` parts them."""
    kept, words = [], iter(typed)
    for word in words:
        if word in flags:
            next(words, None)
        elif word.partition("=")[0] not in flags:
            kept.append(word)
    return kept

"""The step that repeats a study with more games or another bot: its command, if one was typed."""

import re
from contextlib import suppress

from codex_sim.batch.bots import line_up
from codex_sim.batch.plan import Plan
from codex_sim.commands import command_line, without_flags
from codex_sim.errors import InputError
from codex_sim.reports.page import Step
from codex_sim.studies.played import Study
from codex_sim.studies.sizing import default_games

_SIZES = ("--games", "--precision")


def with_games(study: Study, text: str, games: int) -> Step:
    if not study.typed:
        return Step(f"{text}: ask again for {games:,} games.")
    return Step(f"{text}:", command_line(*without_flags(study.typed, *_SIZES), "--games", games))


def with_bot(study: Study, text: str, bot: str, games: int, runs: int) -> Step:
    """A study has one line-up, so this one gets a folder of its own.

    A stronger bot is slower: `games` are cut to what it plays `runs` times in a few minutes.
    """
    if not study.typed:
        return Step(f"{text}: ask again with bots={bot!r}, in another folder.")
    counts = study.player_counts
    with suppress(InputError):  # a `master` that is yet to be trained
        plans = [Plan.of(study.game, line_up(study.game.spec, bot, n), 0) for n in counts]
        games = min(games, default_games(plans * runs, stored=False))
    words = [*without_flags(study.typed, *_SIZES, "--bots", "--players", "--out"), "--bots", bot]
    if counts != [study.game.spec.players[0]]:
        words += ["--players", ",".join(map(str, counts))]
    words += ["--games", str(games)]
    if study.folder:
        words += ["--out", str(study.folder / re.sub(r"\W+", "-", f"with {bot}"))]
    return Step(f"{text}:", command_line(*words))

"""Training until it stops gaining: ever longer stages, each of which then meets the one before."""

from dataclasses import replace
from pathlib import Path

from codex_sim.batch.bots import Bot, as_bot, master_with
from codex_sim.batch.plan import Plan
from codex_sim.batch.samples import challenge_for
from codex_sim.engine import weights
from codex_sim.engine.bots import MASTER
from codex_sim.engine.game import Game
from codex_sim.errors import InputError
from codex_sim.files import remove, write_json
from codex_sim.learning.course import Brief, Stored
from codex_sim.learning.families import families_of
from codex_sim.learning.sitting import sit

FIRST_SECONDS = 15.0  # of the first stage. All training that nobody timed is a multiple of it.
TEST_SEED = 0x7E57  # no study or training deals these games by default

_STAGES = 4  # each twice as long as the last
_SHIPPED_STAGE = 2  # the first for weights that ship, which change slowly
_STAGE_FOR_CARDS = 2  # at least, from nothing: it learns other ways to play after its best one
_WORTH_GOING_ON = 0.04  # of a result's spread: two points of a win rate
_SETBACK = 0.1  # a stage that loses so much is undone
_MATCH_SHARE, _MATCH_DEALS = 0.1, range(100, 20_001)  # of a stage's time


def settled(
    game: Game, path: Path, start: Stored | None, seed: int, progress: bool, workers: int | None
) -> Bot:
    """The `master` in that file, which is trained if it is not there. A killed training resumes.

    The bot's label names no path, so that a study's folder may move.
    """
    if not path.exists():
        first = _SHIPPED_STAGE if game.spec.learning.weights else 0
        files = {n: path.with_suffix(f".stage-{n}") for n in range(first, _STAGES)}
        best, earlier = start, []
        least = _STAGE_FOR_CARDS if not start and families_of(game)[0] else 0
        for stage, file in files.items():
            seconds = FIRST_SECONDS * 2**stage
            brief = Brief(seed=seed ^ stage << 32, minutes=seconds / 60, start=best, points=2)
            title = f"Training until it stops gaining, stage {stage - first + 1}"
            sit(game, file, brief, title * progress, workers)
            before, best = best, weights.read(game.spec, file)
            if before and (before is not start or _suits(game, before)):
                earlier = [before["network"]]
                gained = gain(game, best, before, _MATCH_SHARE * seconds, workers)
                if gained < -_SETBACK and before is not start:
                    best, earlier = before, []
                is_shaken = before is start and gained < -_WORTH_GOING_ON
                if gained < _WORTH_GOING_ON and stage >= least and not is_shaken:
                    break
        assert best
        write_json(path, {**best, "earlier": earlier + best["earlier"]})
        for file in files.values():
            remove(file)
    bot = as_bot(game.spec, f"{MASTER.name}:weights={path}")
    if bot.file["trained_on"]["rules_and_cards"] != game.digest():
        raise InputError(f"{path} was trained on other rules or cards. Choose another folder.")
    return replace(bot, label=MASTER.name)


def _suits(game: Game, stored: Stored) -> bool:
    return bool(stored["layout"] == weights.layout_of(game.spec))


def gain(game: Game, new: Stored, old: Stored, seconds: float, workers: int | None) -> float:
    """How much better the new weights do in a table of the old, as a part of a result's spread."""
    counts = new["trained_on"]["players"]
    players = game.usual_players if game.usual_players in counts else counts[0]
    table = Plan.of(game, (master_with(old["network"]),) * players, TEST_SEED)
    found = challenge_for(seconds, table, master_with(new["network"]), workers, _MATCH_DEALS)
    return float(found.gains.mean() / found.spread)

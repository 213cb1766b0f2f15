"""Training a game's learned bot for a set of cards and rules."""

import functools
import json
import time
from collections.abc import Callable
from datetime import timedelta

from codex_sim.engine.game import Game
from codex_sim.engine.random import LARGEST_SEED
from codex_sim.errors import InputError, whole_number
from codex_sim.files import PathLike, as_path, write_files, writing
from codex_sim.tables.loading import load
from codex_sim.ticker import Ticker


def train(game: str | Game, out: PathLike, seed: int | str = 0, progress: bool = False) -> str:
    """Write a weights file, and return the bot that plays with it, such as `expert:weights=FILE`.

    A file that was trained with the same cards, rules and seed is kept; any other is refused.
    """
    game, path = load(game), as_path(out)
    seed = whole_number("The seed", seed, 0, LARGEST_SEED)
    if game.spec.train is None:
        raise InputError(f"{game.name} has no bot that learns.")
    if "," in str(path):
        raise InputError(f"A comma separates a bot's options, so {path} cannot name its weights.")
    bot = f"{game.spec.default_bot}:weights={path}"
    origin = {"game": game.name, "seed": seed, "rules_and_cards": game.digest()}
    if path.exists():
        if _origin_of(path) != origin:
            raise InputError(f"{path} exists and holds other data. Choose another path.")
        return bot
    with writing(path):
        path.parent.mkdir(parents=True, exist_ok=True)

    stored = {
        **game.spec.train(game, seed, _reporter() if progress else lambda _done: None),
        "trained_on": origin,
    }
    write_files({path: json.dumps(stored, separators=(",", ":")).encode() + b"\n"})
    return bot


def _origin_of(path: PathLike) -> object:
    try:
        return json.loads(as_path(path).read_bytes())["trained_on"]
    except (OSError, ValueError, KeyError, TypeError):
        return None


def _reporter() -> Callable[[float], None]:
    ticker = functools.cache(Ticker)  # made at the first report, so that compiling is left out

    def show(done: float) -> None:
        started = ticker().started
        if done:
            left = timedelta(seconds=round((time.monotonic() - started) * (1 - done) / done))
            ticker().tell(f"Training: {done:.0%} done, {left} left")

    return show

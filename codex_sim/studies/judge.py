"""Which bot plays the games out for advice, hints and reviews, and whether it may give verdicts."""

import hashlib
import tempfile
import threading
from dataclasses import replace
from pathlib import Path
from typing import Any

from codex_sim.batch.bots import Bot, as_bot
from codex_sim.batch.plan import Plan, code_of
from codex_sim.engine.game import Game
from codex_sim.engine.weights import MASTER
from codex_sim.errors import unknown
from codex_sim.studies import runner
from codex_sim.studies.train import train
from codex_sim.studies.trust import poor_play
from codex_sim.ticker import Ticker
from codex_sim.vetting.gate import vetted

_trained_without_folder: dict[Path, Bot] = {}  # by `weights_name`, for the life of the process


class Judge:
    """The bot that is `named`, or else `master`, which is trained when it is first needed.

    Its weights are kept in `folder`. A game that ships with weights needs no training.
    """

    def __init__(
        self, game: Game, named: Any = None, folder: Path | None = None, progress: bool = False
    ) -> None:
        vetted(game)  # that of a stored run or a saved game was never loaded
        self.game, self._folder, self._progress = game, folder, progress
        self._training, self._bot = threading.Lock(), None
        self._doubts: dict[int, str] = {}  # by the number of players
        if named and not is_untrained_master(game, named):
            self._bot = as_bot(game.spec, named)
            allowed = [MASTER, game.spec.default_bot]
            if self._bot.kind not in allowed:
                raise unknown("bot to advise with", self._bot.label, allowed)
        elif game.spec.learning.weights:
            self._bot = as_bot(game.spec, MASTER)

    @property
    def must_train(self) -> bool:
        """Whether asking for `bot` would start a training."""
        if self._bot is not None:
            return False
        if self._folder is None:
            return weights_name(self.game) not in _trained_without_folder
        return not (self._folder / weights_name(self.game)).exists()

    @property
    def bot(self) -> Bot:
        with self._training:
            if self._bot is None:
                self._bot = self._kept_in(self._folder) if self._folder else self._kept_in_memory()
            self._bot.check_suits(self.game)
            return self._bot

    def doubt(self, players: int) -> str:
        """Why the bot may give no verdict, and what to run instead. Empty if it may."""
        if players not in self._doubts:
            reason = poor_play(Plan.of(self.game, (self.bot,) * players, 0), workers=None)
            self._doubts[players] = reason and f"{reason} {self._remedy()}"
        return self._doubts[players]

    def _remedy(self) -> str:
        if self.bot.kind != MASTER:
            return f"Repeat this without naming a bot, so that a trained {MASTER} judges."
        return (
            "Train one for longer with the command train, and name it with "
            f"--bot {MASTER}:weights=FILE."
        )

    def _kept_in(self, folder: Path) -> Bot:
        path = folder / weights_name(self.game)
        if not path.exists():
            if self._progress:
                Ticker().tell(f"{MASTER} first learns {self.game.name}, for about a minute", True)
            train(self.game, path, progress=self._progress, minutes=runner.TRAINING_MINUTES)
        return replace(as_bot(self.game.spec, f"{MASTER}:weights={path}"), label=MASTER)

    def _kept_in_memory(self) -> Bot:
        name = weights_name(self.game)
        if name not in _trained_without_folder:
            with tempfile.TemporaryDirectory() as folder:
                _trained_without_folder[name] = self._kept_in(Path(folder))
        return _trained_without_folder[name]


def is_untrained_master(game: Game, name: object) -> bool:
    """Whether the name is plain `master`, in a game that ships with no weights."""
    is_master = isinstance(name, str) and name.strip().lower() == MASTER
    return is_master and not game.spec.learning.weights


def is_full_master(bot: Bot) -> bool:
    return bot.kind == MASTER and not bot.settings.get("barred")


def weights_name(game: Game) -> Path:
    """Within a folder. It differs for other rules, cards or code, so these never share weights."""
    version = repr((game.name, game.digest(), code_of(game, game.spec.players[0])))
    return Path("weights", f"{MASTER}-{hashlib.sha256(version.encode()).hexdigest()[:8]}.json")

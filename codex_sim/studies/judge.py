"""Which bot plays the games out for advice, hints and reviews, and whether it may give verdicts."""

import threading
from typing import Any

from codex_sim.batch.bots import Bot, as_bot
from codex_sim.batch.plan import Plan
from codex_sim.engine.bots import MASTER
from codex_sim.engine.game import Game
from codex_sim.errors import unknown
from codex_sim.learning.keeping import is_plain_master, master_of, weights_in_cache
from codex_sim.studies.trust import poor_play
from codex_sim.vetting.gate import vetted


class Judge:
    """The bot that is `named`, or else `master`, which is trained when it is first needed."""

    def __init__(self, game: Game, named: Any = None, progress: bool = False) -> None:
        self.game, self._progress = vetted(game), progress
        self._training, self._bot = threading.Lock(), None
        self._doubts: dict[int, str] = {}  # by the number of players
        if named and not is_plain_master(named):
            self._bot = as_bot(game.spec, named)
            allowed = [MASTER.name, game.spec.default_bot]
            if self._bot.kind.name not in allowed:
                raise unknown("bot to advise with", self._bot.label, allowed)

    @property
    def must_train(self) -> bool:
        """Whether asking for `bot` would start a training."""
        is_ready = self._bot or self.game.spec.learning.weights
        return not is_ready and not weights_in_cache(self.game).exists()

    @property
    def bot(self) -> Bot:
        with self._training:
            if self._bot is None:
                self._bot = master_of(self.game, self._progress)
            self._bot.check_suits(self.game)
            return self._bot

    def doubt(self, players: int) -> str:
        """Why the bot may give no verdict, and what to run instead. Empty if it may."""
        if self.game.plays_for_points(players):
            return (
                "Moves are judged by their chance of winning, and this game is played for points."
            )
        if players not in self._doubts:
            reason = poor_play(Plan.of(self.game, (self.bot,) * players, 0), workers=None)
            self._doubts[players] = reason and f"{reason} {self._remedy()}"
        return self._doubts[players]

    def _remedy(self) -> str:
        if not self.bot.kind.has_network:
            return "Repeat this without naming a bot, so that a trained master judges."
        return (
            "Train one for longer with the command train, and name it: --bot master:weights=FILE."
        )


def is_full_master(bot: Bot) -> bool:
    return bot.kind == MASTER and not bot.settings.get("barred")

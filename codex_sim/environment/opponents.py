"""The bot that plays against an environment's agent."""

from typing import Any

from codex_sim.batch.bots import Bot, as_bot
from codex_sim.engine.game import Game
from codex_sim.errors import InputError
from codex_sim.learning.keeping import is_plain_master, master_of


def fast_bot(game: Game, opponent: Any) -> Bot:
    is_master = opponent is None or is_plain_master(opponent)
    bot = master_of(game) if is_master else as_bot(game.spec, opponent)
    bot.check_suits(game)
    if bot.kind.is_python:
        raise InputError(
            f"An opponent plays inside the kernels, which the Python bot {bot.label} cannot."
        )
    return bot


def endless_turn(bot: Bot, most_decisions: int) -> InputError:
    return InputError(
        f"The opponent {bot.label} made {most_decisions:,} decisions in a row, which is the "
        "game's most_decisions, and its turn has not ended. Limit any action that can be repeated "
        "for free, or choose another opponent. Call reset() to go on."
    )

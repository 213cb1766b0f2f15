"""Who plays: from `"search:rollouts=1000"`, or a user's own object, to a checked bot."""

import copy
import inspect
import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from typing import Any

from pydantic import ValidationError

from codex_sim import tables
from codex_sim.batch import own_files
from codex_sim.batch.trained_rows import TrainedRows
from codex_sim.engine import weights
from codex_sim.engine.bots import (
    MASTER,
    SEARCH,
    USERS_FUNCTION,
    USERS_OBJECT,
    BotKind,
    kinds_of,
    ladder,
)
from codex_sim.engine.game import Game
from codex_sim.engine.parts import BotOptions
from codex_sim.engine.spec import GameSpec
from codex_sim.errors import InputError, summary, unknown, whole_number
from codex_sim.files import as_path
from codex_sim.jit import Compiled
from codex_sim.jit.own_code import Snapshot, fingerprint


class BotError(InputError):
    """A user's bot raised an error or chose an illegal action."""


@dataclass(frozen=True)
class Bot:
    label: str  # as tables and reports show it
    kind: BotKind
    settings: Mapping[str, Any] = field(default_factory=dict)  # the fields of its record
    fingerprint: str = ""  # of a user's source and weights
    own: Any = field(default=None, compare=False)
    maker: type | None = field(default=None, compare=False)  # the class, if the user gave that
    trained_rows: TrainedRows | None = field(default=None, compare=False)  # of its weights file
    file: Mapping[str, Any] = field(default_factory=dict, compare=False, repr=False)  # its entries

    def check_suits(self, game: Game) -> None:
        if self.trained_rows:
            self.trained_rows.check(game)

    def chooser(self, game: Game) -> Compiled:
        if self.kind.is_own:
            return game.kernels.own_chooser(self.own, self.fingerprint)
        if self.kind == MASTER:
            return game.kernels.master(weights.is_policy(game.spec, self.settings["network"]))
        return game.kernels.chooser(self.kind.name)

    def microseconds(self, spec: GameSpec, players: int) -> float:
        return self.kind.microseconds(spec, self.settings, players)


def split_bots(text: str) -> list[str]:
    """The bots of `--bots a,b`. A comma also separates options: `a:x=1,y=2,b` is two bots."""
    bots: list[str] = []
    for part in filter(None, map(str.strip, text.split(","))):
        if bots and re.match(r"[\w-]+\s*=", part):
            bots[-1] += f",{part}"
        else:
            bots.append(part)
    return bots


def listed_bots(bots: Any) -> list[Any]:
    """From one bot, several, or their text."""
    if isinstance(bots, str):
        return list(split_bots(bots))
    return [bots] if hasattr(bots, "choose") or not isinstance(bots, Iterable) else list(bots)


def as_bots(spec: GameSpec, bots: Any) -> list[Bot]:
    resolved = [as_bot(spec, bot) for bot in listed_bots(bots)]
    if not resolved:
        raise InputError(f"Name at least one bot, such as {MASTER.name!r}.")
    return _told_apart(resolved)


def line_up(spec: GameSpec, bots: Any, players: Any = None) -> tuple[Bot, ...]:
    """A bot for each seat. A single bot takes every seat."""
    listed, fewest, most = as_bots(spec, bots), spec.players[0], spec.players[-1]
    if players is None:
        players = max(len(listed), fewest, min(2, most))
    players = whole_number("The number of players", players, fewest, most)
    if len(listed) == players or all(bot == listed[0] for bot in listed):
        return tuple((listed * players)[:players])
    raise InputError(
        f"{len(listed)} bots cannot fill {players} seats. Name one for each seat, or one for all."
    )


def as_bot(spec: GameSpec, bot: Any) -> Bot:
    if isinstance(bot, Bot):
        return bot
    label, files = "", []
    if isinstance(bot, str):
        if not (named := own_files.split_name(bot)):
            return _built_in(spec, bot)
        label, bot, files = bot, own_files.load(*named, "bot"), own_files.sources(named[0])
    name = label or str(getattr(bot, "__name__", type(bot).__name__))
    if hasattr(bot, "choose"):
        maker, own = (bot, _made(bot)) if inspect.isclass(bot) else (None, bot)
        return Bot(name, USERS_OBJECT, {}, fingerprint([own, files]), own, maker)
    if spec.scorer and inspect.isfunction(getattr(bot, "py_func", bot)):
        version = fingerprint([bot, files])
        return Bot(name, USERS_FUNCTION, {}, version, Snapshot(version).function(bot))
    raise InputError(
        f"{name} is not a bot. A bot is a name, or a class or object with a method "
        "choose(view, actions, rng)."
    )


def _made(maker: type) -> Any:
    try:
        return maker()
    except own_files.FAILURES as error:
        cause = summary(error)
        raise BotError(f"The bot {maker.__name__} cannot be made: {cause}") from error


def seated(bots: Iterable[Bot]) -> tuple[Bot, ...]:
    """With an object of its own in each seat, so that none sees two hands.

    An object that already has a seat is copied for the next.
    """
    made: list[Bot] = []
    for bot in bots:
        if bot.maker:
            bot = replace(bot, own=_made(bot.maker))
        elif bot.kind.is_python and bot.own is not None and any(bot.own is b.own for b in made):
            bot = replace(bot, own=_copied(bot))
        made.append(bot)
    return tuple(made)


def _copied(bot: Bot) -> Any:
    refusal = (
        f"One {bot.label} object cannot take several seats, since it would see all their hands. "
        "Give its class, or an object for each seat. It cannot be copied"
    )
    try:
        own = copy.deepcopy(bot.own)
    except own_files.FAILURES as error:
        raise BotError(f"{refusal}: {type(error).__name__}: {error}") from error
    if own is bot.own:
        raise BotError(f"{refusal}.")
    return own


def _built_in(spec: GameSpec, text: str) -> Bot:
    name, _, listed = (part.strip() for part in text.partition(":"))
    name = name.lower()
    if name not in bot_names(spec):
        raise unknown("bot", name, bot_names(spec))
    kind = kinds_of(spec)[name]
    options = _options(name, kind.options(spec), listed)
    kind, settings = kind.configured(spec, options)
    bot = Bot(f"{name}:{listed}" if listed else name, kind, settings)
    if not kind.has_network:
        return bot
    path = as_path(options.weights) if options.weights else weights.shipped(spec).path
    stored = weights.read(spec, path) if options.weights else weights.shipped(spec).stored
    return replace(bot, trained_rows=TrainedRows.of(path, stored), file=stored)


def master_with(network: Any) -> Bot:
    """`network` is as a weights file has it."""
    return Bot(MASTER.name, MASTER, {"network": network, "barred": 0})


def bot_names(spec: GameSpec) -> list[str]:
    return [kind.name for kind in (*ladder(spec), SEARCH)]


def _options(bot: str, model: type[BotOptions], listed: str) -> Any:
    given: dict[str, Any] = {}
    for option in filter(None, map(str.strip, listed.split(","))):
        name, equals, value = (part.strip() for part in option.partition("="))
        if name not in model.model_fields:
            raise unknown(f"option of {bot}", name, model.model_fields)
        if not equals:
            raise InputError(f"Give the option of {bot} a value, as in {bot}:{name}=VALUE.")
        given[name] = float(value) if re.fullmatch(r"\d+e\d", value) else value
    try:
        return model.model_validate(given)
    except ValidationError as error:
        name = str(error.errors()[0]["loc"][0])
        allowed = tables.allowed(model, name)
        raise InputError(f"{name} of {bot} must be {allowed}, not {given[name]!r}.") from None


def _told_apart(bots: list[Bot]) -> list[Bot]:
    """Two users' bots of one name but different weights get labels that differ."""
    return [
        replace(bot, label=f"{bot.label}#{bot.fingerprint[:6]}")
        if any(other.label == bot.label and other != bot for other in bots)
        else bot
        for bot in bots
    ]

"""Every kind of bot, described in one way. All else asks a kind, and never goes by its name."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, ClassVar

from pydantic import Field

from codex_sim.engine import master, search, weights
from codex_sim.engine.parts import BotOptions, Chooser, uniform_bot
from codex_sim.engine.spec import GameSpec
from codex_sim.errors import InputError, unknown
from codex_sim.files import as_path

Settings = Mapping[str, Any]  # the fields of a bot's record, as a run stores them

_WITHOUT_SCOUTS = 4  # times as long
_DECISIONS_SEARCHED = 30  # by one seat in one game, roughly


@dataclass(frozen=True)
class BotKind:
    """By itself, one of the bots that a game lists in its spec."""

    name: str

    has_network: ClassVar[bool] = False  # it rates moves with the network of `master`
    searches: ClassVar[bool] = False
    is_own: ClassVar[bool] = False  # a user's object or function
    is_python: ClassVar[bool] = False

    def chooser(self, spec: GameSpec) -> Chooser:
        return spec.bots[self.name].choose

    def options(self, spec: GameSpec) -> type[BotOptions]:
        return spec.bots[self.name].options

    def configured(self, spec: GameSpec, options: Any) -> tuple["BotKind", Settings]:
        """The kind and the settings that these options make."""
        return self, spec.bots[self.name].settings(options)

    def microseconds(self, spec: GameSpec, settings: Settings, players: int) -> float:
        """Roughly how long one seat takes for one game."""
        return spec.bots[self.name].microseconds

    def may_improve(self, spec: GameSpec) -> bool:
        """Whether it learns or searches. A run then stores its moves, and replays without it."""
        return spec.bots[self.name].is_learned


class _ForEveryGame(BotKind):
    def options(self, spec: GameSpec) -> type[BotOptions]:
        return BotOptions

    def configured(self, spec: GameSpec, options: Any) -> tuple[BotKind, Settings]:
        return self, {}

    def microseconds(self, spec: GameSpec, settings: Settings, players: int) -> float:
        return spec.learning.microseconds

    def may_improve(self, spec: GameSpec) -> bool:
        return self.has_network or self.searches


class _Random(_ForEveryGame):
    def chooser(self, spec: GameSpec) -> Chooser:
        return uniform_bot(spec.legal, spec.most_actions).choose


class _Greedy(_ForEveryGame):
    def chooser(self, spec: GameSpec) -> Chooser:
        return master.make_greedy(spec)


class _MasterOptions(BotOptions):
    weights: str | None = None
    barred: str | None = None
    opening: int = Field(0, ge=0, le=100)


class _Master(_ForEveryGame):
    has_network = True

    def chooser(self, spec: GameSpec) -> Chooser:
        return master.make_master(spec)

    def microseconds(self, spec: GameSpec, settings: Settings, players: int) -> float:
        is_slow = weights.lacks_scouts(spec, settings["network"])
        return spec.learning.microseconds * (_WITHOUT_SCOUTS if is_slow else 1)

    def options(self, spec: GameSpec) -> type[BotOptions]:
        return _MasterOptions

    def configured(self, spec: GameSpec, options: Any) -> tuple[BotKind, Settings]:
        restrictions = [None, *spec.learning.restrictions]
        if options.barred not in restrictions:
            raise unknown("thing to bar master from", options.barred, spec.learning.restrictions)
        if options.weights:
            network = weights.read(spec, as_path(options.weights))["network"]
        else:
            network = weights.shipped(spec).digest
        settings = {"network": network, "barred": restrictions.index(options.barred)}
        if options.opening and not weights.is_policy(spec, network):
            raise InputError(f"This {self.name} of {spec.name} cannot vary its opening.")
        return self, settings | ({"opening": options.opening} if options.opening else {})


class _SearchOptions(BotOptions):
    bot: str | None = None
    weights: str | None = None
    rollouts: int | None = Field(None, ge=1, le=search.MOST_ROLLOUTS)


class _Search(_ForEveryGame):
    searches = True

    def chooser(self, spec: GameSpec) -> Chooser:
        return search.make_search(spec, self.has_network)

    def options(self, spec: GameSpec) -> type[BotOptions]:
        return _SearchOptions

    def configured(self, spec: GameSpec, options: Any) -> tuple[BotKind, Settings]:
        if options.bot == MASTER.name or options.weights:
            _, settings = MASTER.configured(
                spec, _MasterOptions(weights=options.weights, opening=0)
            )
            rollouts, horizon = options.rollouts or spec.learning.rollouts, spec.learning.horizon
            if weights.is_policy(spec, settings["network"]):  # it has no view of its chances
                horizon = search.TO_THE_END
            return SEARCH_ON_MASTER, {**settings, "rollouts": rollouts, "horizon": horizon}
        if options.bot not in (None, spec.default_bot):
            raise unknown("bot to search on", options.bot, [spec.default_bot, MASTER.name])
        plays_out = spec.bots[spec.default_bot]
        rollouts = options.rollouts or spec.search.rollouts
        return self, {**plays_out.settings(plays_out.options()), "rollouts": rollouts}

    def microseconds(self, spec: GameSpec, settings: Settings, players: int) -> float:
        half_a_game = spec.bots[spec.default_bot].microseconds * players / 2
        return float(settings["rollouts"] * _DECISIONS_SEARCHED * half_a_game)


class _SearchOnMaster(_Search):
    has_network = True

    def microseconds(self, spec: GameSpec, settings: Settings, players: int) -> float:
        a_rollout = (
            (settings["horizon"] or _DECISIONS_SEARCHED / 2) * players * spec.learning.microseconds
        )
        return float(settings["rollouts"] * a_rollout)


class _UsersFunction(_ForEveryGame):
    is_own = True

    def microseconds(self, spec: GameSpec, settings: Settings, players: int) -> float:
        return 30_000 if self.is_python else 20


class _UsersObject(_UsersFunction):
    is_python = True


RANDOM, GREEDY, MASTER = _Random("random"), _Greedy("greedy"), _Master("master")
SEARCH, SEARCH_ON_MASTER = _Search("search"), _SearchOnMaster("search-master")
USERS_FUNCTION, USERS_OBJECT = _UsersFunction("numba"), _UsersObject("python")
RESERVED = (MASTER, SEARCH, SEARCH_ON_MASTER, USERS_FUNCTION, USERS_OBJECT)


def kinds_of(spec: GameSpec) -> dict[str, BotKind]:
    """By name, the weakest first. A game may bring a faster `random` and `greedy` of its own."""
    listed = (RANDOM, GREEDY, *map(BotKind, spec.bots), *RESERVED)
    return {kind.name: kind for kind in listed}


def ladder(spec: GameSpec) -> list[BotKind]:
    """The fast bots, from `random` and `greedy` up to `master`."""
    return [kind for kind in kinds_of(spec).values() if not (kind.searches or kind.is_own)]

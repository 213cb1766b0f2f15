"""All that decides a run's games, and its stored form, `run.json`."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Any

from codex_sim.batch import older_files
from codex_sim.batch.bots import Bot, seated
from codex_sim.engine.bots import BotKind, kinds_of
from codex_sim.engine.game import Game
from codex_sim.engine.kernels import ACTIONS, MOVES
from codex_sim.engine.random import LARGEST_SEED
from codex_sim.engine.registry import stored_kernels
from codex_sim.errors import unknown, whole_number
from codex_sim.jit.own_code import fingerprint

ALWAYS_RECORDED = ("games", "players")


@dataclass(frozen=True)
class Plan:
    game: Game
    bots: tuple[Bot, ...]
    seed: int
    details: tuple[str, ...]  # the tables recorded beyond ALWAYS_RECORDED
    logic_version: int
    code: str  # a hash of a user's game, or "" for a built-in one
    stores_actions: bool  # beside its tables, so that its games replay without its bots

    @classmethod
    def of(cls, game: Game, bots: tuple[Bot, ...], seed: Any, record: Any = ()) -> "Plan":
        game.setup(len(bots))  # refuses a set that is too small
        for bot in bots:
            bot.check_suits(game)
        wanted: Iterable[str] = record.split(",") if isinstance(record, str) else record or ()
        details = {str(name).strip().lower() for name in wanted} - {"", *ALWAYS_RECORDED}
        if strange := details - game.kernels.details.keys():
            raise unknown("table to record", min(strange), game.kernels.details)
        if any(bot.kind.is_own for bot in bots):
            details.add(MOVES)  # a user's bot may not repeat itself, so replay needs its actions
        seed = whole_number("The seed", seed, 0, LARGEST_SEED)
        code = code_of(game, len(bots), any(bot.kind.is_python for bot in bots))
        stores_actions = MOVES not in details and any(b.kind.may_improve(game.spec) for b in bots)
        version = game.spec.logic_version
        return cls(game, seated(bots), seed, tuple(sorted(details)), version, code, stores_actions)

    @property
    def players(self) -> int:
        return len(self.bots)

    @property
    def labels(self) -> list[str]:
        """The bots' labels, each once."""
        return list(dict.fromkeys(bot.label for bot in self.bots))

    @property
    def has_python(self) -> bool:
        return any(bot.kind.is_python for bot in self.bots)

    @property
    def tables(self) -> tuple[str, ...]:
        return ALWAYS_RECORDED + self.details

    @property
    def files(self) -> tuple[str, ...]:
        """What each shard has a file for."""
        return (*self.tables, ACTIONS) if self.stores_actions else self.tables

    @property
    def needs_actions(self) -> bool:
        return bool(self.details) or self.stores_actions

    @property
    def microseconds(self) -> float:
        """Roughly how long one game takes."""
        return sum(bot.microseconds(self.game.spec, self.players) for bot in self.bots)

    def to_json(self) -> dict[str, Any]:
        return {
            "game": self.game.name,
            "logic_version": self.logic_version,
            "seed": self.seed,
            "record": list(self.details),
            "code": self.code,
            "stores_actions": self.stores_actions,
            "bots": [
                {
                    "label": bot.label,
                    "kind": bot.kind.name,
                    "fingerprint": bot.fingerprint,
                    "settings": dict(bot.settings),
                }
                for bot in self.bots
            ],
            **self.game.to_json(),
        }

    @classmethod
    def from_json(cls, stored: dict[str, Any], like: Game | None = None) -> "Plan":
        """`like` gives the game's code, if it has that name: a user's may not be registered."""
        stored = older_files.plan_entries(stored)
        game = Game.from_json(stored_kernels(stored, like.kernels if like else None), stored)
        # A user may since have taken a bot out of their game, and its runs still open.
        kinds = {bot["kind"]: BotKind(bot["kind"]) for bot in stored["bots"]} | kinds_of(game.spec)
        bots = tuple(Bot(**bot | {"kind": kinds[bot["kind"]]}) for bot in stored["bots"])
        seed = whole_number("The seed", stored["seed"], 0, LARGEST_SEED)
        details = tuple(map(str, stored["record"]))
        version, code = stored["logic_version"], stored["code"]
        return cls(game, bots, seed, details, version, code, bool(stored["stores_actions"]))

    def __reduce__(self) -> tuple[Any, ...]:
        """Without the users' bots themselves, which a run that has been played does not need."""
        return Plan.from_json, (self.to_json(), self.game)

    def differences(self, stored: "Plan") -> Iterator[str]:
        """How this plan differs from a folder's, in words."""
        if self.game.name != stored.game.name:
            yield f"the game is {stored.game.name} there and {self.game.name} here"
            return
        if (
            self.game.kernels.rulebook or stored.game.kernels.rulebook
        ) and self.code != stored.code:
            yield f"the rulebook of {self.game.name} has changed"
            return
        new, old = self._named_settings(), stored._named_settings()
        for name in new:
            if new[name] != old[name]:
                yield f"{name} is {old[name]} there and {new[name]} here"
        if self.code != stored.code and (new, self.game.cards) == (old, stored.game.cards):
            yield f"the code of the game {self.game.name} differs"
        for bot, other in zip(self.bots, stored.bots, strict=False):
            if bot.label == other.label and bot != other:
                yield f"the source or weights of the bot {bot.label} differ"
                break
        for table, rows in self.game.cards.tables.items():
            if changed := set(rows) ^ set(stored.game.cards[table]):
                ids = sorted({row.id for row in changed})
                more = ", ..." if len(ids) > 5 else ""
                yield f"the {table} differ (id {', '.join(map(str, ids[:5]))}{more})"

    def _named_settings(self) -> dict[str, Any]:
        return {
            "the version of the game's logic": self.logic_version,
            "the seed": self.seed,
            "the line-up": ",".join(bot.label for bot in self.bots),
            "what is recorded": ",".join(self.tables),
            **self.game.rules.model_dump(mode="json"),
        }


def code_of(game: Game, players: int, has_python: bool = False) -> str:
    """All of a user's game that decides its games. Its topics and pictures may change freely."""
    if game.kernels.rulebook:
        return game.kernels.code
    if not game.kernels.code:
        named = game.spec.cards.code_of
        return named(game.setup(players), game.cards) if named else ""
    shown = [game.spec.view, game.spec.describe] if has_python else []
    return fingerprint([game.kernels.code, game.setup(players).tobytes(), shown])

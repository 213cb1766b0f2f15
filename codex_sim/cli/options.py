"""The flags that commands share. A command takes a whole group as one parameter."""

import functools
import hashlib
import inspect
from collections.abc import Callable
from dataclasses import dataclass, is_dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from typer import Argument, Option

from codex_sim.cli.output import announce

if TYPE_CHECKING:
    from codex_sim.engine.game import Game

RUNS_FOLDER = Path("runs")

GameName = Annotated[
    str,
    Argument(
        metavar="GAME", help="codex, gnomes, edges, your rulebook's FILE.py, or a --plugin's game."
    ),
]
RunFolder = Annotated[Path, Argument(metavar="RUN", help="A run's folder.")]
Json = Annotated[bool, Option("--json", help="Print the results as JSON.")]
Seed = Annotated[str, Option(metavar="N", help="The same seed gives the same games.")]
Record = Annotated[
    str, Option(metavar="TABLES", help="Further tables to store, such as moves or boards.")
]
Threshold = Annotated[str, Option(metavar="SHARE", help="The difference in win rate that matters.")]
Retrain = Annotated[
    bool, Option("--retrain", help="First let the bot practise these rules and cards for a minute.")
]
Precision = Annotated[
    str | None,
    Option(metavar="SHARE", help="In place of --games: how far a win rate's interval may reach."),
]


@dataclass(frozen=True)
class Setting:
    """Which game, with which rules and cards."""

    game: GameName
    rules: Annotated[str | None, Option(metavar="NAME|FILE", help="A preset or a TOML file.")] = (
        None
    )
    set: Annotated[
        list[str] | None,
        Option(metavar="NAME=VALUE", help="A rule, or a card field: objectives.91.points=4."),
    ] = None
    cards: Annotated[
        Path | None, Option(help="A folder, table or workbook, in place of the built-in cards.")
    ] = None
    add_cards: Annotated[Path | None, Option(help="An expansion, in the same forms.")] = None

    def load(self) -> "Game":
        """Load it, and say in one line what set is played."""
        from codex_sim import tables
        from codex_sim.tables.loading import load

        game = load(self.game, self.rules, self.cards, self.add_cards)
        if self.set:
            game = load(game, tables.parse_assignments(self.set))
        announce(game)
        return game


@dataclass(frozen=True)
class Playing:
    """Who plays how many games, and where."""

    games: Annotated[str | None, Option(metavar="N", help="How many, such as 1e6.")] = None
    bots: Annotated[
        str | None,
        Option(metavar="BOT,BOT", help="One for each seat, or one for all; or FILE.py:NAME."),
    ] = None
    players: Annotated[
        str | None, Option(metavar="N", help="How many; studies take several: 2,3,4.")
    ] = None
    seed: Seed = "0"
    out: Annotated[Path | None, Option(help="The folder to write. Default: under runs/.")] = None
    workers: Annotated[int | None, Option(help="Threads. Default: all cores.")] = None
    scheduler: Annotated[
        str | None, Option(metavar="ADDRESS", help="Play on this Dask cluster.")
    ] = None

    def arguments(self, command: str, game: "Game", *more: object) -> dict[str, Any]:
        """As the library's keywords. `more` is whatever else decides the command's games."""
        given = {name: value for name, value in vars(self).items() if value is not None}
        return given | {"out": self.out or self._folder(command, game, more), "progress": True}

    def _folder(self, command: str, game: "Game", more: object) -> Path:
        """Named for the settings, so that the same command finds its run and goes on."""
        from codex_sim.batch import older_files
        from codex_sim.batch.bots import as_bots, split_bots
        from codex_sim.batch.plan import code_of
        from codex_sim.learning.keeping import is_plain_master, mark_of

        # A `master` that is yet to be trained has no weights to go by.
        names, spec = split_bots(self.bots or ""), game.spec
        ready = [name for name in names if spec.learning.weights or not is_plain_master(name)]
        bots = [
            (b.label, b.settings, b.fingerprint) for b in as_bots(spec, ready or spec.default_bot)
        ]
        settings = (game.rules, game.cards, spec.logic_version, bots, self.bots is None)
        text = repr((settings, self.players, self.seed, more)) + code_of(game, spec.players[0])
        if ready != names:
            text += repr(names)
        if ready != names or not names:
            text += mark_of(game)
        folders = [
            RUNS_FOLDER / f"{game.name}-{command}-{hashlib.sha256(each.encode()).hexdigest()[:6]}"
            for each in (text, *older_files.with_earlier_weights(text, spec))
        ]
        return next(filter(Path.exists, folders), folders[0])


def with_groups(command: Callable[..., None]) -> Callable[..., None]:
    """Show Typer each dataclass parameter as its fields."""
    own = inspect.signature(command).parameters
    groups: dict[str, Any] = {
        name: p.annotation for name, p in own.items() if is_dataclass(p.annotation)
    }
    fields = {name: inspect.signature(group).parameters for name, group in groups.items()}

    @functools.wraps(command)
    def gathered(**flags: Any) -> None:
        for name, group in groups.items():
            flags[name] = group(**{field: flags.pop(field) for field in fields[name]})
        command(**flags)

    flat = [flag for name in own for flag in fields.get(name, {name: own[name]}).values()]
    gathered.__annotations__ = {flag.name: flag.annotation for flag in flat}
    keywords = [flag.replace(kind=flag.KEYWORD_ONLY) for flag in flat]
    gathered.__signature__ = inspect.Signature(keywords)  # type: ignore[attr-defined]
    return gathered

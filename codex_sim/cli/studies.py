"""The commands that answer a question with several runs."""

from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from typer import Option

from codex_sim.cli.options import Json, Playing, Precision, Record, Retrain, Setting, Threshold
from codex_sim.cli.runs import show
from codex_sim.commands import typed_words

if TYPE_CHECKING:
    from codex_sim.engine.game import Game

_FIELD_HELP = "end_score=15:30:5, or objectives.91.points=2,3,4. A * stands for every id."


@dataclass(frozen=True)
class Studying:
    """What every study takes, beyond who plays."""

    precision: Precision = None
    threshold: Threshold = "2%"
    record: Record = ""
    retrain: Retrain = False
    json: Json = False

    def arguments(self, playing: Playing, study: str, game: "Game", *more: object) -> Any:
        own = {name: value for name, value in vars(self).items() if name != "json"}
        if self.retrain and study != "compare":
            more += ("retrain",)
        return playing.arguments(study, game, self.record, *more) | own | {"typed": typed_words()}


@dataclass(frozen=True)
class Change:
    """The changed side of a comparison, on top of the base."""

    change: Annotated[
        list[str] | None,
        Option(metavar="NAME=VALUE", help="Changed side only: a rule, or a card field."),
    ] = None
    change_rules: Annotated[
        str | None, Option(metavar="NAME|FILE", help="Changed side only: a preset or a TOML file.")
    ] = None
    change_cards: Annotated[
        Path | None, Option(help="Changed side only: tables in place of the base's.")
    ] = None
    change_add_cards: Annotated[Path | None, Option(help="Changed side only: an expansion.")] = None

    def load(self, base: "Game") -> "Game":
        from codex_sim import tables
        from codex_sim.tables.loading import load

        game = load(base, self.change_rules, self.change_cards, self.change_add_cards)
        return load(game, tables.parse_assignments(self.change)) if self.change else game


def objectives(
    setting: Setting,
    playing: Playing,
    studying: Studying,
    confirm: Annotated[
        str | None, Option(metavar="BOT", help="A stronger bot that replays a smaller sample.")
    ] = None,
    confirm_games: Annotated[str | None, Option(metavar="N", help="The deals it plays.")] = None,
) -> None:
    """Force each objective on a player on the same deals, and write a tier list."""
    from codex_sim.studies.objectives import objectives_study

    game = setting.load()
    arguments = studying.arguments(playing, "objectives", game)
    study = objectives_study(game, confirm=confirm, confirm_games=confirm_games, **arguments)
    show(study, studying.json)


def price(
    setting: Setting,
    playing: Playing,
    studying: Studying,
    column: Annotated[
        str | None,
        Option(metavar="NAME", help="For cards that players choose. Default: cost, or points."),
    ] = None,
) -> None:
    """Measure what each card is worth, and find and confirm its fair cost or points."""
    from codex_sim.studies.price import pricing

    game, asked = setting.load(), (playing.games, studying.precision, *filter(None, [column]))
    study = pricing(game, column=column, **studying.arguments(playing, "price", game, *asked))
    show(study, studying.json)


def compare(
    setting: Setting,
    change: Change,
    playing: Playing,
    studying: Studying,
    metric: Annotated[
        list[str] | None,
        Option(metavar="COLUMN|FILE.py:NAME", help="A metric of your own, to compare as well."),
    ] = None,
) -> None:
    """Play a base and a changed game on the same deals, and report the differences.

    --rules, --set, --cards and --add-cards make the base. The --change flags go on top of it.
    """
    from codex_sim.studies.compare import comparison

    game = setting.load()
    changed, metrics = change.load(game), dict(map(_metric, metric or ()))
    arguments = studying.arguments(
        playing, "compare", game, changed.rules, changed.cards, studying.retrain
    )
    study = comparison(game, changed, metrics=metrics, **arguments)
    show(study, studying.json)


def _metric(text: str) -> tuple[str, Any]:
    from codex_sim.batch import own_files

    named = own_files.split_name(text)
    return (named[1], own_files.load(*named, "function")) if named else (text, text)


def sweep(
    setting: Setting,
    playing: Playing,
    studying: Studying,
    vary: Annotated[list[str] | None, Option(metavar="NAME=VALUES", help=_FIELD_HELP)] = None,
) -> None:
    """Play a grid of rule parameters or card fields, and draw the metrics as curves."""
    from codex_sim.studies.sweep import grid_study

    game = setting.load()
    study = grid_study(game, vary, **studying.arguments(playing, "sweep", game, vary))
    show(study, studying.json)


def tune(
    setting: Setting,
    aim: Annotated[
        str, Option("--aim", metavar="AIM", help="objectives, seats or the like; or rounds=18.")
    ],
    playing: Playing,
    studying: Studying,
    free: Annotated[list[str] | None, Option(metavar="NAME=VALUES", help=_FIELD_HELP)] = None,
    trials: Annotated[
        str | None, Option(metavar="N", help="Default: 20, and 2 for each free field.")
    ] = None,
    penalty: Annotated[
        str, Option(metavar="SHARE", help="The part of the miss that each change must cut.")
    ] = "2%",
) -> None:
    """Search for the few changes that best meet an aim, and confirm them on fresh deals."""
    from codex_sim.studies.tune import tuning

    game, search = setting.load(), (aim, free, trials, penalty, playing.games, studying.precision)
    arguments = studying.arguments(playing, "tune", game, search)
    study = tuning(game, aim, free, trials=trials, penalty=penalty, **arguments)
    show(study, studying.json)


def leave_out(
    setting: Setting,
    playing: Playing,
    studying: Studying,
    table: Annotated[
        str | None, Option(metavar="NAME", help="Such as objectives. Default: the game's first.")
    ] = None,
    ids: Annotated[str | None, Option(metavar="ID,ID", help="Default: all of the table.")] = None,
) -> None:
    """Play without each card in turn, and report what that does to the game."""
    from codex_sim.studies.leave_out import leave_out_study

    game = setting.load()
    arguments = studying.arguments(playing, "leave-out", game, table)
    study = leave_out_study(game, table=table, ids=ids, **arguments)
    show(study, studying.json)


def tournament(setting: Setting, playing: Playing, studying: Studying) -> None:
    """Play each deal with the bots in every seat order, and rate them."""
    from codex_sim.studies.tournament import tournament_study

    game = setting.load()
    study = tournament_study(game, **studying.arguments(playing, "tournament", game))
    show(study, studying.json)

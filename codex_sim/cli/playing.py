"""The commands for players and their bots."""

import warnings
from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Option

from codex_sim.cli.options import Json, Seed, Setting
from codex_sim.cli.output import print_json, print_table
from codex_sim.errors import InputError
from codex_sim.files import as_path

_ACTIONS_SHOWN = 10


def advise(
    setting: Setting,
    file: Annotated[Path, Argument(metavar="FILE", help="Your position, in TOML.")],
    rollouts: Annotated[
        str | None,
        Option(metavar="N", help="Games to play out. Default: about ten seconds' worth."),
    ] = None,
    seed: Seed = "0",
    json: Json = False,
) -> None:
    """Rank the actions in your own position by how often they win."""
    from codex_sim.report.advice import advice_rows, advice_sentence, in_words
    from codex_sim.studies import advice

    game = setting.load()
    if game.spec.read_position is None:
        raise InputError(f"{game.name} has no position files. From Python, use cs.advise(state).")
    position: Any = game.spec.read_position(game, file)
    with warnings.catch_warnings(
        action="default" if json else "ignore", category=advice.InventedBoard
    ):
        ranked = advice.advise(position, rollouts, seed)
    state = position.sample(0)
    ranked = ranked.assign(action=[in_words(state, action) for action in ranked["action"]])
    if json:
        print_json(ranked)
        return
    print(*filter(None, [advice_sentence(ranked), ranked.attrs["caveat"]]), sep="\n", end="\n\n")
    print_table(
        ["Action", "Wins", "Against the first", ""], advice_rows(ranked.head(_ACTIONS_SHOWN))
    )
    if len(ranked) > _ACTIONS_SHOWN:
        print(f"and {len(ranked) - _ACTIONS_SHOWN} more; --json lists all.")


def train(
    setting: Setting,
    out: Annotated[Path, Option(help="The weights file to write.")] = Path("weights.json"),
    bot: Annotated[
        str | None,
        Option(metavar="NAME", help="master; or expert, Codex's default without --minutes."),
    ] = None,
    minutes: Annotated[
        str | None,
        Option(metavar="N", help="Train master so long, from its shipped weights if it has any."),
    ] = None,
    players: Annotated[int | None, Option(metavar="N", help="Default: every number.")] = None,
    workers: Annotated[int | None, Option(help="Threads. Default: all cores.")] = None,
    seed: Seed = "0",
) -> None:
    """Train a bot by self-play, for any game, cards and rules. Repeat the command to resume."""
    from codex_sim.report.page import quoted
    from codex_sim.studies import train as study

    game = setting.load()
    trained = study.train(
        game, out, seed, True, bot=bot, minutes=minutes, players=players, workers=workers
    )
    if trained.startswith("master"):
        print(*study.learning_curve(game, as_path(out)), sep="\n")
    print(f"Play with it: --bots {quoted(trained)}")

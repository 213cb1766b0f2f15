"""The commands for players and their bots."""

import warnings
from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Option

from codex_sim.cli.options import Json, Playing, Seed, Setting
from codex_sim.cli.output import print_json, print_summary, print_table
from codex_sim.errors import InputError
from codex_sim.files import as_path

_ACTIONS_SHOWN = 10

Judge = Annotated[
    str | None,
    Option("--bot", metavar="BOT", help="Who plays the games out. Default: master."),
]


def play(
    setting: Setting,
    bots: Annotated[
        str | None, Option(metavar="BOT,BOT", help="Your rivals: one for each, or one for all.")
    ] = None,
    players: Annotated[int | None, Option(metavar="N", help="How many, with you.")] = None,
    seed: Seed = "0",
    out: Annotated[
        Path | None, Option(help="The folder of saved games. Default: under runs/.")
    ] = None,
    port: Annotated[
        int | None, Option(min=0, max=65535, help="Default: always the same for one folder.")
    ] = None,
    no_browser: Annotated[bool, Option("--no-browser", help="Only print the address.")] = False,
) -> None:
    """Play against a bot in your browser, with hints and a review. Repeat the command to go on."""
    import threading
    import webbrowser

    from codex_sim.play.server import server_for
    from codex_sim.play.table import Table

    game = setting.load()
    playing = Playing(bots=bots, players=str(players), seed=seed, out=out)
    folder = playing.arguments("play", game)["out"]
    with Table(game, bots, players, seed, folder, progress=True).opened() as table:
        server = server_for(table, port)
        address = f"http://127.0.0.1:{server.port}/"
        print(f"Play at {address}\nGames are saved in {folder}. Press Ctrl-C to stop.", flush=True)
        if not no_browser:  # with some browsers, `open` returns only once they are closed
            threading.Thread(target=webbrowser.open, args=[address], daemon=True).start()
        server.serve_forever()


def review(
    source: Annotated[Path, Argument(metavar="RUN|FILE", help="A run's folder, or a saved game.")],
    number: Annotated[str | None, Argument(metavar="N", help="The run's game, from 0.")] = None,
    rollouts: Annotated[
        str | None, Option(metavar="N", help="Games to play out for each decision.")
    ] = None,
    out: Annotated[Path | None, Option(help="The page to write. Default: beside the game.")] = None,
    seed: Seed = "0",
    bot: Judge = None,
    json: Json = False,
) -> None:
    """Find the mistakes of one game, and follow each player's chance of winning."""
    from codex_sim.progress import progress_of
    from codex_sim.reports.review import review_page
    from codex_sim.studies.review import game_and_judge, reviewed

    saved, judge = game_and_judge(source, number, bot, progress=True)
    with progress_of("Review") as show:
        frame = reviewed(saved, judge, rollouts, seed, lambda done: show(done, f"{done:.0%} done"))
    page = review_page(saved, frame)
    beside = (
        source / f"review-{saved.number}.html" if source.is_dir() else source.with_suffix(".html")
    )
    path = page.write(out or beside)
    if json:
        decisions = frame.assign(action=frame["action"].map(str), best=frame["best"].map(str))
        print_json({"report": path, "headline": page.headline, "decisions": decisions})
    else:
        print_summary(page, path)


def advise(
    setting: Setting,
    file: Annotated[Path, Argument(metavar="FILE", help="Your position, in TOML.")],
    rollouts: Annotated[
        str | None,
        Option(metavar="N", help="Games to play out. Default: about ten seconds' worth."),
    ] = None,
    seed: Seed = "0",
    bot: Judge = None,
    json: Json = False,
) -> None:
    """Rank the actions in your own position by how often they win."""
    from codex_sim.reports.advice import (
        HEADS,
        advice_rows,
        advice_sentence,
        as_data,
        is_judged,
        worded,
    )
    from codex_sim.studies import advice

    game = setting.load()
    if game.spec.read_position is None:
        raise InputError(f"{game.name} has no position files. From Python, use cs.advise(state).")
    position: Any = game.spec.read_position(game, file)
    with warnings.catch_warnings(
        action="default" if json else "ignore", category=advice.InventedBoard
    ):
        ranked = advice.advise(position, rollouts, seed, bot)
    if json:
        print_json(as_data(position.sample(0), ranked))
        return
    ranked = worded(position.sample(0), ranked)
    print(*filter(None, [advice_sentence(ranked), ranked.attrs["caveat"]]), sep="\n", end="\n\n")
    if not is_judged(ranked):
        return
    print_table(HEADS, advice_rows(ranked.head(_ACTIONS_SHOWN)))
    if len(ranked) > _ACTIONS_SHOWN:
        print(f"and {len(ranked) - _ACTIONS_SHOWN} more; --json lists all.")
    if understood := getattr(position, "understood", ""):
        print(f"\n{understood}")


def train(
    setting: Setting,
    out: Annotated[Path, Option(help="The weights file to write.")] = Path("weights.json"),
    bot: Annotated[str, Option(metavar="NAME", help="The only one that learns.")] = "master",
    minutes: Annotated[
        str | None,
        Option(metavar="N", help="Train master so long, going on from the game's own."),
    ] = None,
    players: Annotated[int | None, Option(metavar="N", help="Default: every number.")] = None,
    workers: Annotated[int | None, Option(help="Threads. Default: all cores.")] = None,
    seed: Seed = "0",
    fresh: Annotated[bool, Option("--fresh", help="Start from nothing.")] = False,
) -> None:
    """Train master by self-play, for any game, cards and rules. Repeat the command to resume."""
    from codex_sim.commands import quoted
    from codex_sim.learning import keeping, sitting
    from codex_sim.learning import train as study

    game = setting.load()
    given: dict[str, Any] = {"minutes": minutes, "players": players, "workers": workers}
    trained = study.train(game, out, seed, True, bot=bot, fresh=fresh, **given)
    print(*sitting.learning_curve(game, as_path(out)), sep="\n")
    if keeping.is_kept(game, as_path(out)):
        print("It is now this game's master, which every command goes on from.")
    elif not game.spec.learning.weights:
        print("The game keeps its earlier master, which plays better or knows more player counts.")
    print(f"To name these very weights: --bots {quoted(trained)}")

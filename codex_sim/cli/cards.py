"""The commands for a designer's own cards."""

from pathlib import Path
from typing import Annotated

from typer import Option

from codex_sim.cli.options import Json, Setting
from codex_sim.cli.output import print_json
from codex_sim.errors import InputError


def export(
    setting: Setting,
    out: Annotated[
        Path | None, Option(help="A folder for CSV files, or a workbook ending in .xlsx.")
    ] = None,
) -> None:
    """Write the tables, to edit in a spreadsheet."""
    from codex_sim import tables

    game = setting.load()
    out = out or Path(f"{game.name}-cards")
    for path in tables.write_cards(
        game.spec.cards.card_tables, game.cards, out, like=game.spec.cards.data
    ):
        print(path)


def check(setting: Setting, json: Json = False) -> None:
    """List every problem of a set. With --json, print the set as understood."""
    from codex_sim.tables import CardError

    try:
        game = setting.load()
    except CardError as error:
        if json:
            print_json({"problems": [vars(problem) for problem in error.problems]})
        raise
    playable, refusals = [], []
    for players in game.spec.players:
        try:
            game.setup(players)
            playable.append(players)
        except InputError as error:
            refusals.append(str(error))
    if not playable:
        raise InputError(refusals[0])
    if json:
        print_json({"problems": [], "players": playable, **game.cards.to_json()})
        return
    print(f"No problems. It can be played by {', '.join(map(str, playable))} players.")
    print(*refusals, game.notice, sep="\n", end="\n" * bool(game.notice))


def show(
    setting: Setting, out: Annotated[Path | None, Option(help="The page to write.")] = None
) -> None:
    """Draw a set as a page."""
    from codex_sim.report.cards import cards_page

    game = setting.load()
    print(cards_page(game).write(out or Path(f"{game.name}-cards.html")))

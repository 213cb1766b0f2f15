"""The commands for a designer's own cards."""

import warnings
from pathlib import Path
from typing import Annotated

from typer import Option

from codex_sim.cli.options import Json, Setting
from codex_sim.cli.output import print_aside, print_json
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
    """List every problem of a set, and all that was assumed. With --json, print the set too."""
    from codex_sim.tables import CardError

    try:
        with warnings.catch_warnings(record=True, action="always") as caught:
            game = setting.load()
    except InputError as error:
        notes = _each_once(caught)
        print_aside(*(f"Note: {note}" for note in notes))
        if json and isinstance(error, CardError):
            print_json({"problems": [vars(problem) for problem in error.problems], "notes": notes})
        raise
    notes = _each_once(caught)
    playable, refusals = [], []
    for players in game.spec.players:
        try:
            game.setup(players)
            playable.append(players)
        except InputError as error:
            refusals.append(str(error))
    if not playable:
        print_aside(*(f"Note: {note}" for note in notes))
        raise InputError(refusals[0])
    if json:
        print_json({"problems": [], "notes": notes, "players": playable, **game.cards.to_json()})
        return
    if notes:
        print("The set can be used. Check that it was read as you meant:")
        for note in notes:
            print(f"- {note}")
    else:
        print("No problems.", end=" ")
    print(f"It can be played by {', '.join(map(str, playable))} players.")
    for line in filter(None, [*refusals, game.notice]):
        print(line)


def _each_once(caught: list[warnings.WarningMessage]) -> list[str]:
    return list(dict.fromkeys(str(warning.message) for warning in caught))


def show(
    setting: Setting, out: Annotated[Path | None, Option(help="The page to write.")] = None
) -> None:
    """Draw a set as a page."""
    from codex_sim.reports.cards import cards_page

    game = setting.load()
    print(cards_page(game).write(out or Path(f"{game.name}-cards.html")))

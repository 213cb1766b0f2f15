"""The list of commands."""

from pathlib import Path
from typing import Annotated

import typer

from codex_sim import __version__
from codex_sim.cli import cards, playing, runs, studies
from codex_sim.cli.options import with_groups

app = typer.Typer(
    add_completion=False,
    no_args_is_help=True,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)


@app.callback(invoke_without_command=True)
def common(
    version: Annotated[bool, typer.Option("--version", help="Print the version.")] = False,
    plugin: Annotated[
        list[Path] | None, typer.Option(metavar="FILE", help="A Python file that registers a game.")
    ] = None,
) -> None:
    """Is the game balanced, and which cards are strong? Start with: codex-sim balance codex"""
    if version:
        print(f"codex-sim {__version__}")
        raise typer.Exit
    for file in plugin or ():
        from codex_sim.batch.own_files import run_file
        from codex_sim.commands import given_plugins

        run_file(file)
        given_plugins.append(str(file))


for command in (
    runs.new,
    runs.balance,
    studies.objectives,
    studies.price,
    studies.compare,
    studies.sweep,
    studies.tune,
    studies.leave_out,
    studies.tournament,
    runs.simulate,
    runs.report,
    runs.replay,
    runs.rules,
    runs.check,
    playing.play,
    playing.review,
    playing.advise,
    playing.train,
):
    app.command()(with_groups(command))

cards_app = typer.Typer(no_args_is_help=True, rich_markup_mode=None)
app.add_typer(cards_app, name="cards", help="Export, check and draw a set of cards.")
for action in (cards.export, cards.check, cards.show):
    cards_app.command()(with_groups(action))

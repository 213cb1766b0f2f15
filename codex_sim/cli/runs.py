"""The commands that play a run and report on it."""

from pathlib import Path
from textwrap import indent
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Exit, Option

from codex_sim.cli.options import (
    GameName,
    Json,
    Playing,
    Precision,
    Record,
    Retrain,
    RunFolder,
    Setting,
    Threshold,
)
from codex_sim.cli.output import announce, print_aside, print_json, print_summary, print_table
from codex_sim.errors import whole_number
from codex_sim.files import as_path

if TYPE_CHECKING:
    from codex_sim.studies.balance import Balance
    from codex_sim.studies.played import Study


def balance(
    setting: Setting,
    playing: Playing,
    precision: Precision = None,
    threshold: Threshold = "2%",
    record: Record = "",
    retrain: Retrain = False,
    json: Json = False,
) -> None:
    """Play games, and report which seats and cards are too strong or too weak."""
    from codex_sim.studies import balance as study

    game = setting.load()
    arguments = playing.arguments("balance", game, record, *(["retrain"] if retrain else []))
    arguments |= {"precision": precision, "threshold": threshold, "record": record}
    show(study.balance_study(game, first_look=_show_first, retrain=retrain, **arguments), json)


def _show_first(study: "Balance") -> None:
    from codex_sim.reports.headline import headline

    basis = f"A first look, from {study.run.games:,} games of the weaker bot {study.run.bots[0]}."
    print_aside(f"{basis} The report may differ.", study.run.game.notice, headline(study))


def simulate(setting: Setting, playing: Playing, record: Record = "", json: Json = False) -> None:
    """Play games to a folder of Parquet files. Repeat the command to resume or extend it."""
    from codex_sim.studies import simulate as one_run

    game = setting.load()
    run = one_run.simulate(game, record=record, **playing.arguments("run", game, record))
    if json:
        facts = {"game": game.name, "games": run.games, "bots": run.bots, "seed": run.seed}
        print_json({**facts, "folder": run.folder, "tables": run.tables, "notice": game.notice})
        return
    if game.notice:
        print(game.notice)
    print(f"{run.games:,} games of {' v '.join(run.bots)} are in {run.folder}")


def report(
    folder: Annotated[Path, Argument(metavar="FOLDER", help="That of a run, or of a study.")],
    threshold: Annotated[
        str | None, Option(metavar="SHARE", help="The difference in win rate that matters.")
    ] = None,
    json: Json = False,
) -> None:
    """Write the report of a run or a study that has been played."""
    from codex_sim.studies.opening import open_study

    study = open_study(as_path(folder), threshold)
    announce(study.game)
    show(study, json)


def replay(
    run: RunFolder,
    number: Annotated[str, Argument(metavar="N", help="The game's number, from 0.")],
    out: Annotated[
        Path | None, Option(help="The page to write. Default: in the run's folder.")
    ] = None,
) -> None:
    """Write a page that steps through one game of a run."""
    from codex_sim.reports.replay import replay_page
    from codex_sim.studies.manifest import open_single_run

    opened = open_single_run(run)
    announce(opened.game)
    game = whole_number("The game number", number, 0, opened.planned - 1)
    page = replay_page(opened, game)
    print(page.headline, page.write(out or run / f"game-{game}.html"), sep="\n")


def rules(game: GameName, json: Json = False) -> None:
    """List a game's rule parameters, presets and bots."""
    from codex_sim import tables
    from codex_sim.batch.bots import bot_names
    from codex_sim.engine.registry import kernels_of
    from codex_sim.reports.page import assignments

    spec = kernels_of(game).spec
    defaults, bots = spec.rules().model_dump(mode="json"), bot_names(spec)
    parameters = [
        {
            "name": name,
            "default": defaults[name],
            "allowed": tables.allowed(spec.rules, name),
            "meaning": field.description,
        }
        for name, field in spec.rules.model_fields.items()
    ]
    if json:
        print_json({"parameters": parameters, "presets": spec.presets, "bots": bots})
        return
    listed = zip(assignments(defaults), parameters, strict=True)
    print_table(
        ["Default", "Allowed", "Meaning"], ([s, p["allowed"], p["meaning"]] for s, p in listed)
    )
    for name, preset in spec.presets.items():
        print(f"Preset {name}: {', '.join(assignments(dict(preset)))}")
    print(f"Bots: {', '.join(bots)}")


def new(name: Annotated[str, Argument(metavar="NAME", help="Your game's name.")]) -> None:
    """Write a small working game and its spreadsheet, to make your own from."""
    from codex_sim.commands import command_line
    from codex_sim.rulebook.starter import write_starter

    rulebook, sheet = write_starter(name)
    print(f"The rules are in {rulebook}, and the cards in {sheet}. Next:")
    for command in ("play", "balance"):
        print(f"  {command_line(command, rulebook)}")


def check(
    setting: Setting,
    deal: Annotated[
        int | None, Option(metavar="N", help="Play this one deal of a rulebook, in plain Python.")
    ] = None,
    moves: Annotated[
        str, Option(metavar="N,N", help="Its first moves, as an error gave them.")
    ] = "",
    players: Annotated[int | None, Option(metavar="N", help="How many play that deal.")] = None,
) -> None:
    """Test a game of your own: legal play, replay, seeds, hidden cards and its report."""
    from codex_sim.checks import one_deal, run_checks
    from codex_sim.vetting.gate import waived

    with waived():
        game = setting.load()
    if deal is not None or moves or players:
        print(one_deal(game, players, deal or 0, moves))
        return
    failed = 0
    for title, fault in run_checks(game):
        print(
            f"FAILED  {title}\n{indent(fault, ' ' * 8)}" if fault else f"ok      {title}",
            flush=True,
        )
        failed += bool(fault)
    print(f"{failed} of the checks failed." if failed else "All checks passed.")
    raise Exit(bool(failed))


def show(study: "Balance | Study", json: bool) -> None:
    """Write its report, and print the summary or the results."""
    from codex_sim.reports.page import REPORT
    from codex_sim.reports.writing import page_of

    assert study.folder
    page = page_of(study)
    path = page.write(study.folder / REPORT)
    if json:
        said = {"notices": page.notices, "headline": page.headline}
        print_json({"folder": study.folder, "report": path, **said, **study.results()})
    else:
        print_summary(page, path)

"""The findings of any stored run or study, from its folder alone."""

from collections.abc import Callable
from pathlib import Path

from codex_sim.analysis.verdicts import THRESHOLD, as_share
from codex_sim.batch import store
from codex_sim.batch.plan import Plan
from codex_sim.batch.run import open_run
from codex_sim.commands import command_line, with_flag
from codex_sim.engine.game import Game
from codex_sim.errors import InputError
from codex_sim.files import read_json
from codex_sim.studies import manifest
from codex_sim.studies.balance import Balance, balance_of
from codex_sim.studies.choices.prices import COLUMN, prices_of
from codex_sim.studies.compare import comparison_of
from codex_sim.studies.leave_out import leave_out_of
from codex_sim.studies.objectives import objectives_of
from codex_sim.studies.own_cards import keep_cards
from codex_sim.studies.played import Played, Study
from codex_sim.studies.price import pricing_of
from codex_sim.studies.sweep import sweep_of
from codex_sim.studies.tournament import tournament_of
from codex_sim.studies.tune import tuning_of

_FINDINGS: dict[str, Callable[[Played], Study]] = {
    "compare": comparison_of,
    "leave-out": leave_out_of,
    "objectives": objectives_of,
    "price": lambda played: (prices_of if COLUMN in played.settings else pricing_of)(played),
    "sweep": sweep_of,
    "tournament": tournament_of,
    "tune": tuning_of,
}


def open_study(folder: Path, threshold: float | str | None = None) -> Balance | Study:
    """`threshold` is by default the one that the study was asked with."""
    stored = manifest.entries(folder)
    share = as_share("threshold", threshold or stored.get("threshold", THRESHOLD))
    if not stored or (folder / store.MANIFEST).exists():
        balance = balance_of(folder, share)
        keep_cards(balance.run.game, folder)
        return balance
    with read_json(folder / manifest.NAME, "a study's"):
        base, settings = Plan.from_json(stored["base"]), dict(stored["settings"])
        game = Game.from_json(base.game.kernels, stored["game"])
        findings_of, names = _FINDINGS[settings["the study"]], list(stored["runs"])
    runs = {name: open_run(folder / name) for name in names if (folder / name).is_dir()}
    typed = stored["typed"] and with_flag(stored["typed"], "--out", folder)  # it may have moved
    if typed and threshold:
        typed = with_flag(typed, "--threshold", threshold)
    is_whole = runs and len(runs) == len(set(names)) and all(r.is_finished for r in runs.values())
    if not (stored["finished"] and is_whole):
        remedy = f"Go on with: {command_line(*typed)}" if typed else "Ask it again to go on."
        raise InputError(f"The study in {folder} is unfinished. {remedy}")
    return findings_of(
        Played(game=game, settings=settings, runs=runs, folder=folder, threshold=share, typed=typed)
    )

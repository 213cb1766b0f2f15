"""The findings of any stored run or study, from its folder alone."""

from collections.abc import Callable
from pathlib import Path

from codex_sim.analysis.verdicts import THRESHOLD, as_share
from codex_sim.batch import store
from codex_sim.batch.plan import Plan
from codex_sim.batch.run import open_run
from codex_sim.engine.game import Game
from codex_sim.errors import InputError
from codex_sim.files import read_json
from codex_sim.studies import manifest
from codex_sim.studies.balance import Balance, balance_of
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
    "price": pricing_of,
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
    if not stored["finished"] or len(runs) < len(set(names)) or not runs:
        raise InputError(f"The study in {folder} is unfinished. Repeat its command to go on.")
    for run in runs.values():
        if run.caveat:
            raise InputError(f"{run.folder}: {run.caveat} Repeat the study's command to go on.")
    asked = {"settings": settings, "threshold": share, "typed": stored["typed"]}
    return findings_of(Played(game=game, runs=runs, folder=folder, **asked))

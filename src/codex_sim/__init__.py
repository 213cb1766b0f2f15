"""Is the game balanced, and which cards are strong? Millions of games, with error bars.

Each name is imported when first used, so `import codex_sim` loads nothing heavy.
"""

import importlib
from typing import TYPE_CHECKING, Any

from codex_sim.errors import IllegalMove, InputError

if TYPE_CHECKING:
    from codex_sim import analysis
    from codex_sim.batch.run import open_run
    from codex_sim.batch.simulate import simulate
    from codex_sim.environment import env
    from codex_sim.games import load, register
    from codex_sim.studies.advice import advise
    from codex_sim.studies.balance import balance
    from codex_sim.studies.compare import compare
    from codex_sim.studies.leave_out import leave_out
    from codex_sim.studies.objectives import objectives
    from codex_sim.studies.sweep import sweep
    from codex_sim.studies.tournament import tournament
    from codex_sim.studies.train import train
    from codex_sim.studies.tune import tune

__version__ = "0.1.0"

__all__ = [
    "IllegalMove",
    "InputError",
    "advise",
    "analysis",
    "balance",
    "compare",
    "env",
    "leave_out",
    "load",
    "objectives",
    "open_run",
    "register",
    "simulate",
    "sweep",
    "tournament",
    "train",
    "tune",
]

_HOMES = {
    "advise": "studies.advice",
    "train": "studies.train",
    "balance": "studies.balance",
    "env": "environment",
    "load": "games",
    "open_run": "batch.run",
    "register": "games",
    "simulate": "batch.simulate",
    "compare": "studies.compare",
    "leave_out": "studies.leave_out",
    "objectives": "studies.objectives",
    "sweep": "studies.sweep",
    "tournament": "studies.tournament",
    "tune": "studies.tune",
}


def __getattr__(name: str) -> Any:
    if name in _HOMES:
        return getattr(importlib.import_module(f"{__name__}.{_HOMES[name]}"), name)
    if name in __all__:
        return importlib.import_module(f"{__name__}.{name}")
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")


def __dir__() -> list[str]:
    return [*__all__, "__version__"]

"""Is the game balanced, and which cards are strong? Millions of games, with error bars.

Each name is imported when first used, so `import codex_sim` loads nothing heavy.
"""

import importlib
from typing import TYPE_CHECKING, Any

from codex_sim.errors import IllegalMove, InputError

if TYPE_CHECKING:
    from codex_sim import analysis
    from codex_sim.batch.run import open_run
    from codex_sim.engine.registry import register
    from codex_sim.environment.turns import env
    from codex_sim.environment.vector import vector_env
    from codex_sim.learning.train import train
    from codex_sim.reports.writing import report
    from codex_sim.studies.advice import advise
    from codex_sim.studies.library import (
        balance,
        compare,
        leave_out,
        objectives,
        price,
        sweep,
        tournament,
        tune,
    )
    from codex_sim.studies.review import review
    from codex_sim.studies.simulate import simulate
    from codex_sim.tables.loading import load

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
    "price",
    "register",
    "report",
    "review",
    "simulate",
    "sweep",
    "tournament",
    "train",
    "tune",
    "vector_env",
]

_HOMES = {
    "advise": "studies.advice",
    "train": "learning.train",
    "report": "reports.writing",
    "review": "studies.review",
    "env": "environment.turns",
    "vector_env": "environment.vector",
    "load": "tables.loading",
    "open_run": "batch.run",
    "register": "engine.registry",
    "simulate": "studies.simulate",
}
_STUDIES = ("balance", "compare", "leave_out", "objectives", "price", "sweep", "tournament", "tune")
_HOMES |= dict.fromkeys(_STUDIES, "studies.library")


def __getattr__(name: str) -> Any:
    if name in _HOMES:
        return getattr(importlib.import_module(f"{__name__}.{_HOMES[name]}"), name)
    if name in __all__:
        return importlib.import_module(f"{__name__}.{name}")
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")


def __dir__() -> list[str]:
    return [*__all__, "__version__"]

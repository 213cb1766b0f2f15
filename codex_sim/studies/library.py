"""The studies as the library offers them: each shows the shared options, and returns its frame."""

import inspect
from collections.abc import Callable
from typing import Any, TypeVar

from codex_sim.studies.balance import balance_study
from codex_sim.studies.compare import comparison
from codex_sim.studies.leave_out import leave_out_study
from codex_sim.studies.objectives import objectives_study
from codex_sim.studies.options import Options
from codex_sim.studies.price import pricing
from codex_sim.studies.sweep import grid_study
from codex_sim.studies.tournament import tournament_study
from codex_sim.studies.tune import tuning

Found = TypeVar("Found")

_ONLY_FOR_THE_COMMAND = ("first_look", "options")


def _offered(
    name: str, study: Callable[..., Found], result: Callable[[Found], Any] | None = None
) -> Callable[..., Any]:
    own = inspect.signature(study).parameters.values()
    shown = [each for each in own if each.name not in _ONLY_FOR_THE_COMMAND]
    signature = inspect.Signature([*shown, *inspect.signature(Options).parameters.values()])

    def call(*given: Any, **named: Any) -> Any:
        found = study(**signature.bind(*given, **named).arguments)
        return result(found) if result else found

    call.__name__ = call.__qualname__ = name
    call.__doc__, call.__signature__ = study.__doc__, signature  # type: ignore[attr-defined]
    return call


def _frame(study: Any) -> Any:
    return study.frame


balance = _offered("balance", balance_study)
objectives = _offered("objectives", objectives_study, _frame)
compare = _offered("compare", comparison, _frame)
sweep = _offered("sweep", grid_study, _frame)
tune = _offered("tune", tuning, _frame)
price = _offered("price", pricing, _frame)
leave_out = _offered("leave_out", leave_out_study, _frame)
tournament = _offered("tournament", tournament_study, _frame)

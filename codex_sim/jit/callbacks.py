"""A user's function that our kernels call by its address, so that they need no compiling again."""

from collections.abc import Callable, Sequence
from typing import Any

import numba
import numpy as np

from codex_sim.jit.faults import noted


def callback(
    function: Any,
    fill: Callable[..., None],
    types: tuple[Sequence[Any], np.dtype[Any]],
    most: int,
    explain: Callable[[Any, str], Exception],
) -> Any:
    """What `lanes.call_kernel_at` calls to get `function(view)`, a whole number from 0 to `most`.

    The kernel `fill(arguments, view)` makes that record. If the function fails, the error is
    `explain(view, fault)`, where `fault` is what a guard found and where, if one did.
    """
    arguments, view = types

    def report(views: Any) -> None:
        cause, place = noted.take()
        raise explain(views.view(view)[0], f"{cause} ({place})" if cause else "")

    @numba.njit
    def fail(views: Any) -> None:
        with numba.objmode():
            report(views)

    @numba.njit(numba.int64(*(numba.from_dtype(np.dtype(kind)) for kind in arguments)))
    def call(a: Any, b: Any, c: Any, d: Any, e: Any, f: Any) -> int:
        views, result = np.zeros(2, view), -1.0
        fill((a, b, c, d, e, f), views[0])
        try:  # noqa: SIM105 (Numba has no contextlib)
            result = function(views[0])
        except Exception:
            pass
        if not (0 <= result <= most and result == int(result)):
            fill((a, b, c, d, e, f), views[1])
            fail(views[1:])
        return int(result) + len(views) - 2  # the length keeps `views` alive until here

    return call

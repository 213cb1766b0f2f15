"""A user's function that our kernels call by its address, so that they need no compiling again."""

from collections.abc import Callable, Sequence
from typing import Any

import numba
import numpy as np

from codex_sim.jit.faults import noted


class Callback:
    """`lanes.call_at(callback.address, arguments)` gives `function(view)`, from 0 to `most`.

    The kernel `fill(arguments, view)` makes that record. No error can pass through the call. So
    a function that fails gives 0, and `explain(view, fault)` is raised when the outermost kernel
    is done. `fault` is what a guard found and where, if one did.
    """

    def __init__(
        self,
        function: Any,
        fill: Callable[..., None],
        types: tuple[Sequence[Any], np.dtype[Any]],
        most: int,
        explain: Callable[[Any, str], Exception],
    ) -> None:
        arguments, view = types

        def report(views: Any) -> None:
            cause, place = noted.take()
            fault = f"{cause} ({place})" if cause else ""
            noted.held_back = noted.held_back or explain(views.view(view)[0], fault)

        @numba.njit
        def tell(views: Any) -> None:
            with numba.objmode():
                report(views)

        def call(a: Any, b: Any, c: Any, d: Any, e: Any, f: Any) -> int:
            views, result = np.zeros(2, view), -1.0
            fill((a, b, c, d, e, f), views[0])
            try:  # noqa: SIM105 (Numba has no contextlib)
                result = function(views[0])
            except Exception:
                pass
            if 0 <= result <= most and result == int(result):
                return int(result) + len(views) - 2  # the length keeps `views` alive until here
            fill((a, b, c, d, e, f), views[1])
            tell(views[1:])
            return 0

        self._code: Any = call
        self.address = id(call)
        if not numba.config.DISABLE_JIT:
            signature = numba.int64(*(numba.from_dtype(np.dtype(kind)) for kind in arguments))
            self._code = numba.cfunc(signature)(call)
            self.address = self._code.address

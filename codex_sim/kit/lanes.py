"""Vector arithmetic for kernels. The functions are described in `codex_sim.jit.lanes`."""

from codex_sim.jit.lanes import *  # noqa: F403

"""For a game whose `master` is a policy. `engine/policy.py` and `engine/taking.py` explain it."""

from codex_sim.engine.named_facts import mixed, tell
from codex_sim.engine.policy import decide, propose
from codex_sim.engine.taking import Choosable, family_of, is_wished, may_take

__all__ = ["Choosable", "decide", "family_of", "is_wished", "may_take", "mixed", "propose", "tell"]

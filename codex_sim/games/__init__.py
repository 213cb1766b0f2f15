"""The built-in games. Each imports `codex_sim.kit`, and nothing else of ours."""

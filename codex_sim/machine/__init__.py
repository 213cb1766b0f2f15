"""The one interpreter that plays every rulebook. To it, rules are data: an edit compiles nothing.

`codex_sim.rulebook` translates a file into its instructions. See docs/rulebook-design.md.
"""

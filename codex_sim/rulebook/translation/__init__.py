"""From a rulebook's syntax tree to the machine's instructions. `program.translate` is the door."""

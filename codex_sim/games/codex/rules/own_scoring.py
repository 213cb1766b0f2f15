"""Cards and objectives that a user's own function scores."""

from codex_sim.kit import Record, kernel, lanes


@kernel
def ask_function(
    setup: Record, state: Record, seat: int, board: Record, function: int, face: int, cell: int
) -> int:
    return lanes.call_at(setup.functions[function], (setup, state, seat, board, face, cell))

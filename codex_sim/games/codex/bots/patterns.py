"""How near a new card would bring a pattern to completion. The bots share this."""

from codex_sim.kit import Lanes, Record, kernel, lanes, wide

from ..rules.layout import COLOURED, KINGDOM_SETS, back_of

HOPELESS = 8  # more missing cards than any pattern has cells

_ROLE_BITS = 3
_ROLES_A_GOAL = 1 << _ROLE_BITS


@kernel
def promising_roles(setup: Record, player: Record) -> int:
    """A bit for each role, in each goal, in which a hand card might leave at most one missing."""
    in_hand = roles = 0
    for slot in range(player.held):
        in_hand |= 1 << setup.faces[back_of(player.hand[slot])].kingdom
    on_board = player.board.kingdoms & KINGDOM_SETS - 1
    for goal in range(setup.commons + 1):
        pattern = setup.objectives[player.goals[goal]]
        roles |= (
            wide(pattern.roles_for[in_hand] & pattern.roles_near[on_board]) << _ROLES_A_GOAL * goal
        )
    return roles


@kernel
def first_role(roles: int) -> tuple[int, int]:
    """The goal, and the role in it, that the lowest bit stands for."""
    bit = lanes.lowest_bit(roles)
    return bit >> _ROLE_BITS, bit & _ROLES_A_GOAL - 1


@kernel
def missing_cards(board: Record, pattern: Record, role: Record, cells: Lanes) -> Lanes:
    """How many more cards the pattern needs, with one in this role at each cell; or HOPELESS."""
    missing = lanes.narrow(0)
    for other in range(pattern.cells - 1):
        ground = lanes.narrow(lanes.gather(board.ground, cells + role.offsets[other]))
        unless_right = lanes.where(ground < COLOURED, 1, HOPELESS)
        missing += lanes.where(ground == role.grounds[other], 0, unless_right)
    return missing

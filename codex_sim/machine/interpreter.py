"""The loop that runs instructions until a player is asked, the game ends or something fails."""

from codex_sim.engine.records import Record, wide
from codex_sim.jit import kernel, subroutine
from codex_sim.machine import codes, layout
from codex_sim.machine.layout import MOST_COLUMNS, TAGS
from codex_sim.machine.natives import call_native
from codex_sim.machine.operators import is_equal, operate, set_item
from codex_sim.machine.piles import cards_of, tell
from codex_sim.machine.values import (
    BITS,
    BOUND,
    CARD,
    CARD_BITS,
    DEFERRED,
    DICT,
    FAILED,
    FUNCTION,
    GENERATOR,
    INT,
    LIST,
    MASK,
    NONE,
    OPEN,
    PILE,
    PLAYER,
    RANGE,
    TUPLE,
    UNSET,
    append,
    as_float,
    collect,
    fail,
    is_number,
    is_true,
    items,
    length,
    new_object,
    to_keep,
    truth_value,
)

_CALLS = MASK - 3  # as a step's result: `callee` is to be called
_NO_RESULT = MASK - 4
_SMALL = 1 << 28 + BITS  # two numbers below it multiply safely
_FINISHED = -1 << BITS  # as a generator's next instruction
_STACK_END = layout.STACK + layout.STACK_SIZE - 2 * layout.MOST_REGISTERS


@kernel
def _read(state: Record, frame: int, operand: int) -> int:
    return state.memory[frame + operand if operand >= 0 else ~wide(operand)]


@kernel
def is_live(setup: Record, pc: int, register: int) -> bool:
    return setup.live[pc, register >> 3] >> (register & 7) & 1 != 0


@subroutine
def _arrange(setup: Record, state: Record, callee: int, at: int, count: int, pc: int) -> int:
    """Put arguments where the parameters are, whatever their keywords and stars. Gives a count."""
    memory, spare, instruction = state.memory, state.spare, setup.code[pc]
    function = setup.functions[memory[items(state, callee)] >> BITS]
    is_call = instruction.op == codes.CALL or instruction.op == codes.CALL_PLAIN
    named = wide(setup.name_lists[instruction.d]) if is_call else 0
    given = count - named
    for index in range(named):
        spare[index] = memory[at + given + index]
    for index in range(given):
        spare[named + index] = memory[at + index]
    if is_call and instruction.c == codes.STARRED:
        listed = memory[at + given - 1]
        if length(state, listed) > layout.HEAP_SIZE // 2:
            return fail(state, codes.NO_ROOM, NONE, NONE)
        for index in range(length(state, listed)):
            spare[named + given - 1 + index] = memory[items(state, listed) + index]
        given += length(state, listed) - 1
    extra = max(given - function.positional, 0)
    for index in range(function.parameters):
        memory[at + index] = spare[named + index] if index < given - extra else UNSET
    if function.has_rest:
        rest = new_object(state, TUPLE, extra, extra)
        if rest == FAILED:
            return FAILED
        for index in range(extra):
            memory[items(state, rest) + index] = spare[named + function.positional + index]
        memory[at + function.parameters], extra = rest, 0
    for index in range(named):
        place, name = 0, setup.name_lists[instruction.d + 1 + index]
        while place < function.parameters and setup.name_lists[function.names + place] != name:
            place += 1
        extra += place == function.parameters or memory[at + place] != UNSET
        memory[at + place] = spare[index]
    for index in range(function.required):
        extra += memory[at + index] == UNSET
    if extra:
        return fail(state, codes.WRONG_ARGUMENTS, callee, NONE)
    return (wide(function.parameters) + function.has_rest) << BITS


@subroutine
def _set_attribute(setup: Record, state: Record, holder: int, name: int, value: int) -> int:
    member = name * TAGS + (holder & MASK)
    if setup.member_kinds[member] != layout.FIELD or state.head.is_rehearsal:
        return fail(state, codes.CANNOT_SET, holder, NONE)
    field = setup.members[member]
    if field <= layout.TIE_BREAK and holder & MASK == PLAYER:
        if not is_number(value) or not abs(as_float(state, value)) <= layout.LARGEST_SCORE:
            return fail(state, codes.BAD_SCORE, value, NONE)
        if value & MASK != INT:
            if as_float(state, value) % 1 != 0:
                return fail(state, codes.BAD_SCORE, value, NONE)
            value = int(as_float(state, value)) << BITS
    at = setup.fields + (holder >> BITS) * setup.fields_each + field
    if state.head.tells and field == layout.SCORE and holder & MASK == PLAYER:
        tell(setup, state, codes.SCORED, holder, value - state.memory[at], wide(NONE), wide(0))
    state.memory[at] = to_keep(state, value)
    return _NO_RESULT


@subroutine
def _unpack(state: Record, value: int, at: int, count: int) -> int:
    """The translator has made a list of anything else."""
    if length(state, value) != count:
        return fail(state, codes.WRONG_LENGTH, value, count << BITS)
    first = items(state, value)
    for index in range(count):
        state.memory[at + index] = state.memory[first + index]
    return _NO_RESULT


@subroutine
def _build(state: Record, tag: int, at: int, count: int) -> int:
    built = new_object(state, tag, count, max(count, 8) if tag == LIST and not count else count)
    if built != FAILED:
        for index in range(count):
            state.memory[items(state, built) + index] = state.memory[at + index]
    return built


@subroutine
def _save(setup: Record, state: Record, generator: int, frame: int, pc: int) -> None:
    at = items(state, generator)
    state.memory[at] = pc << BITS
    for register in range(length(state, generator) - 1):
        value = state.memory[frame + register]
        state.memory[at + 1 + register] = value if is_live(setup, pc - 1, register) else UNSET


@kernel
def _push(state: Record, pc: int, frame: int, new_end: int) -> bool:
    head = state.head
    if head.depth == layout.MOST_CALLS or new_end > _STACK_END:
        return False
    call = state.calls[head.depth]
    call.pc, call.frame, call.reach = pc, frame, head.reach
    head.depth, head.reach = head.depth + 1, max(head.reach, new_end)
    return True


@kernel
def _pop(state: Record) -> tuple[int, int]:
    state.head.depth -= 1
    call = state.calls[state.head.depth]
    state.head.reach = call.reach
    return wide(call.pc), wide(call.frame)


@subroutine
def run(setup: Record, state: Record) -> int:
    """PAUSED or FAILED. Afterwards `head.pc` is that of the next instruction."""
    memory, head = state.memory, state.head
    pc, frame, steps = head.pc, head.frame, layout.MOST_STEPS
    callee = start = count = 0  # the function to call, and where how many arguments lie
    while True:
        instruction = setup.code[pc]
        op, pc = instruction.op, pc + 1
        one = _read(state, frame, instruction.b)
        if op == codes.MOVE:
            memory[frame + instruction.a] = one
            continue
        if op == codes.JUMP_IF or op == codes.JUMP_UNLESS:
            holds = one >> BITS != 0 if one & MASK <= UNSET else is_true(state, one)
            if holds == (op == codes.JUMP_IF):
                pc = wide(instruction.d)
            continue
        result = DEFERRED
        if op == codes.ATTRIBUTE or op == codes.LOOK_UP:
            member = wide(instruction.c) * TAGS + (one & MASK)
            kind, found = setup.member_kinds[member], wide(setup.members[member])
            result = UNSET
            if kind == layout.COLUMN:
                card = state.cards[one >> CARD_BITS]
                head.peeked |= card.unseen | card.loose
                result = setup.columns[wide(card.kind) * MOST_COLUMNS + found]
            elif kind == layout.FIELD or kind == layout.FIXED_FIELD:
                result = memory[setup.fields + (one >> BITS) * setup.fields_each + found]
            if op == codes.LOOK_UP:
                memory[frame + instruction.a + 1] = one if kind == layout.METHOD else UNSET
                if kind == layout.METHOD:
                    result = found
            elif kind == layout.METHOD:
                memory[head.reach], memory[head.reach + 1] = found, one
                result = _build(state, wide(BOUND), head.reach, wide(2))
            if kind == layout.PROPERTY:
                memory[head.reach] = one
                callee, start, count, result = found, head.reach, 1, _CALLS
            elif result == UNSET:
                result = fail(state, codes.NO_ATTRIBUTE, one, NONE)
        elif op == codes.NEXT:
            index = memory[frame + instruction.b + 1]
            memory[frame + instruction.b + 1] = index + (1 << BITS)
            first, index, result = items(state, one), index >> BITS, _NO_RESULT
            if one & MASK <= LIST:
                if index < length(state, one):
                    result = memory[first + index]
            elif one & MASK == RANGE:
                result = memory[first] + index * memory[first + 2]
                stop = memory[first + 1]
                if result >= stop if memory[first + 2] > 0 else result <= stop:
                    result = _NO_RESULT
            elif memory[first] != _FINISHED:
                start, count = head.reach, length(state, one) - 1
                if not _push(state, pc, frame, start + count):
                    result = fail(state, codes.ENDLESS_CALLS, NONE, NONE)
                    break
                pc, frame, memory[first] = memory[first] >> BITS, start, _FINISHED
                for index in range(count):
                    memory[frame + index], memory[first + 1 + index] = memory[first + 1 + index], 0
                continue
            if result == _NO_RESULT:
                pc = wide(instruction.d)
        elif op == codes.JUMP:
            steps -= 1
            if steps < 0:
                result = fail(state, codes.ENDLESS_LOOP, NONE, NONE)
                break
            pc = wide(instruction.d)
            if head.heap_top > head.tidy_at and collect(setup, state) > layout.MOST_VALUES:
                result, pc = fail(state, codes.NO_ROOM, NONE, NONE), pc + 1
                break
            continue
        elif op == codes.CALL or op == codes.CALL_PLAIN:
            callee, start, result = one, frame + instruction.b + 1, _CALLS
            count = wide(instruction.c)
            if count == codes.STARRED:
                count = 1 + wide(setup.name_lists[instruction.d])
            if op == codes.CALL_PLAIN:
                memory[start] = UNSET
            if one & MASK == BOUND:
                callee, memory[start] = memory[items(state, one)], memory[items(state, one) + 1]
            if memory[start] == UNSET:
                start += 1
            else:
                count += 1
            if callee & MASK != FUNCTION:
                result = fail(state, codes.NOT_CALLABLE, one, NONE)
        elif op == codes.RETURN:
            pc, frame = _pop(state)
            memory[frame + setup.code[pc - 1].a] = one
            continue
        elif op <= codes.ITERATE:
            other = _read(state, frame, instruction.c)
            if op == codes.ITERATE:
                memory[frame + instruction.a + 1] = 0
                if one & MASK == PILE:
                    result = cards_of(state, one >> BITS)
                elif TUPLE <= one & MASK <= RANGE or one & MASK == GENERATOR:
                    result = one
            elif op == codes.EQUAL and (one & MASK < DICT or one == other):
                result = truth_value(is_equal(setup, state, one, other))
                result = FAILED if head.fault else result
            else:
                result = _quickly(state, wide(op), one, other)
                if result == DEFERRED:
                    result = operate(setup, state, wide(op), one, other)
            if result == DEFERRED:
                member = (setup.first_operator + op) * TAGS + (one & MASK)
                callee, start, count = wide(setup.members[member]), head.reach, 2
                memory[start], memory[start + 1], result = one, other, _CALLS
                if setup.member_kinds[member] != layout.METHOD:
                    result = fail(state, codes.WRONG_TYPES, one, other)
        elif op == codes.SET_ATTRIBUTE:
            value = _read(state, frame, instruction.d)
            result = _set_attribute(setup, state, one, wide(instruction.c), value)
        elif op == codes.APPEND:
            if append(state, one, _read(state, frame, instruction.c)) != FAILED:
                continue
            result = FAILED
        elif op == codes.NOT:
            result = truth_value(not is_true(state, one))
        elif op == codes.IS:
            other = _read(state, frame, instruction.c)
            result = truth_value(one == other or (one & MASK == CARD and one ^ other == OPEN))
        elif op == codes.BUILD:
            result = _build(state, wide(instruction.d), frame + instruction.b, wide(instruction.c))
        elif op == codes.SET_ITEM:
            key, value = _read(state, frame, instruction.c), _read(state, frame, instruction.d)
            result = FAILED if set_item(setup, state, one, key, value) == FAILED else _NO_RESULT
        elif op == codes.UNPACK:
            result = _unpack(state, one, frame + instruction.a, wide(instruction.c))
        elif op == codes.CHECK:
            result = fail(state, codes.UNBOUND, NONE, NONE) if one == UNSET else _NO_RESULT
        elif op == codes.SUSPEND:
            result = new_object(state, GENERATOR, 1 + wide(instruction.c), 1 + wide(instruction.c))
            if result != FAILED:
                _save(setup, state, result, frame, pc)
                pc, frame = _pop(state)
                instruction = setup.code[pc - 1]
        else:
            inner_pc, inner_frame = pc, frame
            pc, frame = _pop(state)
            instruction, result = setup.code[pc - 1], one
            if op == codes.FINISH:
                pc = wide(instruction.d)
                continue
            _save(setup, state, memory[frame + instruction.b], inner_frame, inner_pc)

        if result == _CALLS:
            function = setup.functions[memory[items(state, callee)] >> BITS]
            is_call = op == codes.CALL or op == codes.CALL_PLAIN
            is_plain = not (is_call and (instruction.d or instruction.c == codes.STARRED))
            fits = function.required <= count <= function.positional
            if not (is_plain and fits) or function.has_rest:
                result = _arrange(setup, state, callee, start, count, pc - 1)
                if result == FAILED:
                    break
                count = result >> BITS
            for index in range(count, function.registers):
                memory[start + index] = UNSET
            if function.entry < 0:
                result = call_native(setup, state, ~wide(function.entry), start)
            else:
                first = start + function.parameters + function.has_rest
                for index in range(1, length(state, callee)):
                    memory[first + index - 1] = memory[items(state, callee) + index]
                steps -= 1
                if steps < 0 or not _push(state, pc, frame, start + function.registers):
                    fault = codes.ENDLESS_LOOP if steps < 0 else codes.ENDLESS_CALLS
                    result = fail(state, fault, NONE, NONE)
                    break
                pc, frame = wide(function.entry), start
                if head.heap_top > head.tidy_at and collect(setup, state) > layout.MOST_VALUES:
                    result, pc = fail(state, codes.NO_ROOM, NONE, NONE), pc + 1
                    break
                continue
        if result & MASK < _NO_RESULT:
            memory[frame + instruction.a] = result
        elif result != _NO_RESULT:
            break
    head.pc, head.frame = pc, frame
    head.effort += layout.MOST_STEPS - steps
    return result


@kernel
def _quickly(state: Record, op: int, one: int, other: int) -> int:
    """The commonest cases of an operator, or else DEFERRED."""
    if (one | other) & MASK == INT:
        if op == codes.LESS:
            return truth_value(one < other)
        if op == codes.AT_MOST:
            return truth_value(one <= other)
        if abs(one) < _SMALL and abs(other) < _SMALL:
            if op == codes.ADD or op == codes.ADD_TO:
                return one + other
            if op == codes.SUB or op == codes.SUB_FROM:
                return one - other
            if op == codes.MUL:
                return one * (other >> BITS)
    elif TUPLE <= one & MASK <= LIST:
        if op == codes.LISTED:
            return one
        if op == codes.LENGTH:
            return length(state, one) << BITS
        if op == codes.ITEM and other & MASK == INT and 0 <= other >> BITS < length(state, one):
            return state.memory[items(state, one) + (other >> BITS)]
    return DEFERRED

"""The LLVM code behind `lanes` and `copy_into`. Nothing else needs to read this."""

import functools
import operator
from collections.abc import Callable
from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import lower_builtin, models, register_model, type_callable

from codex_sim.jit.compiling import Function

WIDTH = 16
_FLOATS_A_ROW = 64
_I1, _I8, _I16, _I32, _I64 = (ir.IntType(bits) for bits in (1, 8, 16, 32, 64))

# From the argument types to the result's type and the function that emits the code.
Lowering = Callable[..., tuple[Any, Callable[..., Any]] | None]


class LanesType(types.Type):
    def __init__(self, width: int, bits: int = 32) -> None:
        self.width, self.bits = width, bits
        super().__init__(f"Lanes{width}x{bits}")

    @property
    def vector(self) -> Any:
        return ir.VectorType(ir.IntType(self.bits), self.width)


@register_model(LanesType)
class _LanesModel(models.PrimitiveModel):
    def __init__(self, manager: Any, lanes: LanesType) -> None:
        super().__init__(manager, lanes, lanes.vector)


class _Emitter:
    """Emits the code of one call. Numbers among the arguments become lanes on request."""

    def __init__(self, context: Any, builder: Any, call: Any, values: Any) -> None:
        self.context, self.builder, self.call, self.values = context, builder, call, values

    def number(self, position: int, kind: Any = types.int64) -> Any:
        value = self.values[position]
        return self.context.cast(self.builder, value, self.call.args[position], kind)

    def lanes(self, position: int, kind: LanesType | None = None) -> Any:
        """An argument as lanes of this kind, or else of the result's."""
        kind = kind or self.call.return_type
        if isinstance(self.call.args[position], LanesType):
            return self.resized(self.values[position], kind.vector)
        number = self.builder.trunc(self.number(position), kind.vector.element)
        return self.spread(number, kind.width)

    def resized(self, value: Any, vector: Any, signed: bool = True) -> Any:
        if value.type == vector:
            return value
        if value.type.element.width > vector.element.width:
            return self.builder.trunc(value, vector)
        return (self.builder.sext if signed else self.builder.zext)(value, vector)

    def spread(self, value: Any, width: int) -> Any:
        first = self.builder.insert_element(ir.VectorType(value.type, width)(None), value, _I32(0))
        return self.builder.shuffle_vector(first, first, ir.VectorType(_I32, width)(None))

    def is_set(self, position: int) -> Any:
        lanes = self.values[position]
        return self.builder.icmp_signed("!=", lanes, lanes.type(None))

    def intrinsic(self, name: str, result: Any, *arguments: Any) -> Any:
        kind = ir.FunctionType(result, [argument.type for argument in arguments])
        function = cgutils.get_or_insert_function(self.builder.module, kind, f"llvm.{name}")
        return self.builder.call(function, arguments)

    def address(self, start: Any, width: int, item: Any) -> Any:
        """Where `width` items of the first argument, an array, begin."""
        array = self.context.make_array(self.call.args[0])(
            self.context, self.builder, self.values[0]
        )
        if self.context.enable_boundscheck:
            for index in (start, self.builder.add(start, _I64(width - 1))):
                cgutils.do_boundscheck(self.context, self.builder, index, array.nitems)
        pointer = self.builder.gep(array.data, [start], inbounds=True)
        return self.builder.bitcast(pointer, ir.VectorType(item, width).as_pointer())

    def load(self, start: Any) -> Any:
        item, width = self.call.args[0].dtype, self.call.return_type.width
        loaded = self.builder.load(self.address(start, width, ir.IntType(item.bitwidth)), align=1)
        return self.resized(loaded, self.call.return_type.vector, item.signed)

    def store(self, start: Any, value: Any) -> None:
        item, width = ir.IntType(self.call.args[0].dtype.bitwidth), value.type.count
        value = self.resized(value, ir.VectorType(item, width))
        self.builder.store(value, self.address(start, width, item), align=1)


def compiled_as(lowering: Lowering, *patterns: tuple[Any, ...]) -> Callable[[Function], Function]:
    """Have kernels run `lowering`'s code where they call the decorated function."""

    def register(function: Function) -> Function:
        @functools.wraps(lowering)
        def typer(*arguments: Any) -> Any:
            lowered = lowering(*arguments)
            return lowered[0](*arguments) if lowered else None

        def lower(context: Any, builder: Any, call: Any, values: Any) -> Any:
            lowered = lowering(*call.args)
            assert lowered
            result = lowered[1](_Emitter(context, builder, call, values))
            return context.get_dummy_value() if lowered[0] is types.none else result

        type_callable(function)(lambda _context: typer)
        for pattern in patterns or [(types.VarArg(types.Any),)]:
            lower_builtin(function, *pattern)(lower)
        return function

    return register


def _lanes_among(*arguments: Any) -> LanesType | None:
    """The kind of lanes that holds all of them."""
    kinds = [argument for argument in arguments if isinstance(argument, LanesType)]
    if len({kind.width for kind in kinds}) != 1:
        return None
    return max(kinds, key=lambda kind: kind.bits)


def load(_array: Any, _start: Any) -> Any:
    return LanesType(WIDTH), lambda emit: emit.load(emit.number(1))


def whole(field: Any) -> Any:
    return LanesType(field.shape[0]), lambda emit: emit.load(_I64(0))


def in_bits(bits: int) -> Lowering:
    def lowering(values: Any) -> Any:
        return LanesType(getattr(values, "width", WIDTH), bits), lambda emit: emit.lanes(0)

    return lowering


def store(array: Any, _start: Any, _lanes: LanesType) -> Any:
    if array.dtype not in (types.int16, types.int32):
        return None
    return types.none, lambda emit: emit.store(emit.number(1), emit.values[2])


def store_all(array: Any, rows: Any) -> Any:
    def code(emit: _Emitter) -> None:
        for index, row in enumerate(cgutils.unpack_tuple(emit.builder, emit.values[1])):
            emit.store(_I64(index * WIDTH), row)

    return (types.none, code) if array.shape == (len(rows) * WIDTH,) else None


def gather(table: Any, indices: LanesType) -> Any:
    wide = LanesType(indices.width)

    def code(emit: _Emitter) -> Any:
        builder, width, offsets = emit.builder, indices.width, emit.lanes(1, wide)
        if emit.context.enable_boundscheck:
            for lane in range(width):
                index = builder.sext(builder.extract_element(offsets, _I32(lane)), _I64)
                emit.address(index, 4, _I8)
        base = builder.bitcast(emit.address(_I64(0), 1, _I8), _I8.as_pointer())
        pointers = builder.gep(base, [_I32(0)])  # llvmlite refuses a vector index, but prints one
        pointers.indices, pointers.type = [offsets], ir.VectorType(base.type, width)
        every_lane = ir.VectorType(_I1, width)([1] * width)
        # Processors gather words, not bytes, so the three bytes after each are read and dropped.
        words = emit.intrinsic(
            f"masked.gather.v{width}i32.v{width}p0",
            *(offsets.type, pointers, _I32(1), every_lane, offsets.type(None)),
        )
        return builder.and_(words, emit.spread(_I32(0xFF), width))

    return (wide, code) if table.dtype == types.uint8 else None


def pick(table: LanesType, indices: LanesType) -> Any:
    def code(emit: _Emitter) -> Any:
        builder, picked = emit.builder, emit.call.return_type.vector(None)
        for lane in map(_I32, range(indices.width)):
            item = builder.extract_element(
                emit.values[0], builder.extract_element(emit.values[1], lane)
            )
            picked = builder.insert_element(picked, item, lane)
        return picked

    return LanesType(indices.width, table.bits), code


def full(_value: Any) -> Any:
    return LanesType(WIDTH), lambda emit: emit.lanes(0)


def numbers(like: LanesType) -> Any:
    return like, lambda _: like.vector(list(range(like.width)))


def where(condition: LanesType, then: Any, otherwise: Any) -> Any:
    kind = _lanes_among(then, otherwise) or condition
    return kind, lambda emit: emit.builder.select(emit.is_set(0), emit.lanes(1), emit.lanes(2))


def elementwise(name: str) -> Lowering:
    def lowering(left: LanesType, right: Any) -> Any:
        kind = _lanes_among(left, right) or left
        return kind, lambda emit: emit.intrinsic(
            f"{name}.v{kind.width}i{kind.bits}", kind.vector, emit.lanes(0), emit.lanes(1)
        )

    return lowering


def scaled(left: Any, right: Any, divisor: LanesType, _most: Any) -> Any:
    def code(emit: _Emitter) -> Any:
        builder, reals = emit.builder, ir.VectorType(ir.DoubleType(), divisor.width)
        one, other, below, most = (builder.sitofp(emit.lanes(i), reals) for i in range(4))
        exact = builder.fdiv(builder.fmul(one, other), below)
        capped = builder.select(builder.fcmp_ordered("<", exact, most), exact, most)
        return builder.fptosi(capped, divisor.vector)

    return divisor, code


def dot_halves(left: LanesType, _right: Any) -> Any:
    def code(emit: _Emitter) -> Any:
        builder, count = emit.builder, 2 * left.width
        halves = (builder.bitcast(emit.lanes(i), ir.VectorType(_I16, count)) for i in (0, 1))
        products = builder.mul(*(builder.sext(h, ir.VectorType(_I32, count)) for h in halves))
        picks = (ir.VectorType(_I32, left.width)(list(range(i, count, 2))) for i in (0, 1))
        return builder.add(*(builder.shuffle_vector(products, products, pick) for pick in picks))

    return left, code


def reduction(name: str) -> Lowering:
    def lowering(lanes: LanesType) -> Any:
        full_name = f"vector.reduce.{name}.v{lanes.width}i{lanes.bits}"
        return types.int64, lambda emit: emit.builder.sext(
            emit.intrinsic(full_name, lanes.vector.element, emit.values[0]), _I64
        )

    return lowering


def bits(condition: LanesType) -> Any:
    return types.int64, lambda emit: emit.builder.zext(
        emit.builder.bitcast(emit.is_set(0), ir.IntType(condition.width)), _I64
    )


def count_bits(_number: Any) -> Any:
    return types.int64, lambda emit: emit.builder.ctpop(emit.number(0))


def nth_bit(_number: Any, _skipped: Any) -> Any:
    def code(emit: _Emitter) -> Any:
        builder, number, skipped = emit.builder, emit.number(0), emit.number(1)
        if "+bmi2" in emit.context.codegen().magic_tuple()[-1]:
            only = emit.intrinsic("x86.bmi.pdep.64", _I64, builder.shl(_I64(1), skipped), number)
            return builder.cttz(only, _I1(0))
        index = _I64(0)  # elsewhere, count the prefixes that hold too few set bits
        for length in range(1, WIDTH):
            prefix = builder.ctpop(builder.and_(number, _I64((1 << length) - 1)))
            index = builder.add(
                index, builder.zext(builder.icmp_signed("<=", prefix, skipped), _I64)
            )
        return index

    return types.int64, code


def lowest_bit(_number: Any) -> Any:
    return types.int64, lambda emit: emit.builder.cttz(emit.number(0), _I1(0))


def _bytes_of(emit: _Emitter, position: int) -> tuple[Any, Any]:
    """Where a record or a contiguous array begins, and its size."""
    kind, value = emit.call.args[position], emit.values[position]
    if isinstance(kind, types.Record):
        return value, _I64(kind.size)
    array = emit.context.make_array(kind)(emit.context, emit.builder, value)
    if isinstance(kind, types.NestedArray):
        return array.data, _I64(kind.nitems * kind.strides[-1])
    return array.data, emit.builder.mul(array.nitems, array.itemsize)


def copy_into(source: Any, target: Any) -> Any:
    def copy_whole(emit: _Emitter) -> None:
        (start, size), (end, _) = _bytes_of(emit, 0), _bytes_of(emit, 1)
        cgutils.raw_memcpy(emit.builder, end, start, size, 1)

    def copy_part(emit: _Emitter) -> None:
        (start, size), (end, room) = _bytes_of(emit, 0), _bytes_of(emit, 1)
        with cgutils.if_unlikely(emit.builder, emit.builder.icmp_signed("!=", size, room)):
            message = "copy_into needs two arrays of the same length"
            emit.context.call_conv.return_user_exc(emit.builder, ValueError, (message,))
        cgutils.raw_memmove(emit.builder, end, start, size, 1)  # slices may overlap

    if source == target and isinstance(source, types.Record | types.NestedArray):
        return types.none, copy_whole
    if all(isinstance(each, types.Array) and each.layout == "C" for each in (source, target)):
        is_alike = (source.dtype, source.ndim) == (target.dtype, target.ndim)
        return (types.none, copy_part) if is_alike else None
    return None


def clear(record: Any) -> Any:
    return types.none, lambda emit: cgutils.memset(emit.builder, *_bytes_of(emit, 0), 0)


def call_kernel_at(_address: Any, records: Any) -> Any:
    def code(emit: _Emitter) -> Any:
        builder, convention, kinds = emit.builder, emit.context.call_conv, tuple(records)
        kind = convention.get_function_type(types.int64, kinds).as_pointer()
        function = builder.inttoptr(emit.number(0), kind)
        values = cgutils.unpack_tuple(builder, emit.values[1])
        status, result = convention.call_function(builder, function, types.int64, kinds, values)
        with cgutils.if_unlikely(builder, status.is_error):
            convention.return_status_propagate(builder, status)
        return result

    return types.int64, code


def add_row(_target: Any, _row: Any, _source: Any, _other: Any, _amount: Any) -> Any:
    def code(emit: _Emitter) -> None:
        builder, row = emit.builder, ir.VectorType(ir.FloatType(), _FLOATS_A_ROW)

        def address(table: int) -> Any:
            array = emit.context.make_array(emit.call.args[table])(
                emit.context, builder, emit.values[table]
            )
            return builder.gep(
                builder.bitcast(array.data, row.as_pointer()), [emit.number(table + 1)]
            )

        amount = emit.spread(emit.number(4, types.float32), _FLOATS_A_ROW)
        added = builder.fmul(amount, builder.load(address(2), align=4), flags=["fast"])
        total = builder.fadd(builder.load(address(0), align=4), added, flags=["fast"])
        builder.store(total, address(0), align=4)

    return types.none, code


def word_at(_record: Any, _offset: Any) -> Any:
    def code(emit: _Emitter) -> Any:
        builder = emit.builder
        start = builder.gep(builder.bitcast(emit.values[0], _I8.as_pointer()), [emit.number(1)])
        return builder.sext(builder.load(builder.bitcast(start, _I32.as_pointer()), align=1), _I64)

    return types.int64, code


def scratch(length: Any) -> Any:
    kind = types.Array(types.int32, 1, "C")

    def code(emit: _Emitter) -> Any:
        array = emit.context.make_array(kind)(emit.context, emit.builder)
        space = cgutils.alloca_once(emit.builder, _I32, length.literal_value)
        space.align = 4 * WIDTH  # so that no block of lanes straddles two cache lines
        array.data, array.nitems, array.itemsize = space, _I64(length.literal_value), _I64(4)
        array.shape = cgutils.pack_array(emit.builder, [array.nitems])
        array.strides = cgutils.pack_array(emit.builder, [array.itemsize])
        return array._getvalue()

    return (kind, code) if isinstance(length, types.IntegerLiteral) else None


def _define_operator(function: Any, instruction: Callable[[Any, Any, Any], Any]) -> None:
    def lowering(left: Any, right: Any) -> Any:
        if kind := _lanes_among(left, right):
            return kind, lambda emit: instruction(emit.builder, emit.lanes(0), emit.lanes(1))
        return None

    patterns = [(LanesType, other) for other in (LanesType, types.Integer, types.Boolean)]
    compiled_as(lowering, *patterns, *(pair[::-1] for pair in patterns[1:]))(function)


def _comparison(symbol: str) -> Callable[[Any, Any, Any], Any]:
    return lambda builder, a, b: builder.zext(builder.icmp_signed(symbol, a, b), a.type)


_INSTRUCTIONS = {"add": "add", "sub": "sub", "mul": "mul", "and": "and_", "or": "or_"}
_INSTRUCTIONS |= {"xor": "xor", "lshift": "shl", "rshift": "ashr"}
_COMPARISONS = {"lt": "<", "le": "<=", "eq": "==", "ne": "!=", "ge": ">=", "gt": ">"}

for _name, _instruction in _INSTRUCTIONS.items():
    for _form in (f"__{_name}__", f"__i{_name}__"):
        _define_operator(getattr(operator, _form), getattr(ir.IRBuilder, _instruction))
for _name, _symbol in _COMPARISONS.items():
    _define_operator(getattr(operator, _name), _comparison(_symbol))

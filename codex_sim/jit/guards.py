"""How users' kernels are compiled, so that a slip is an error that names its line.

Every index and every division is checked, no computed index counts from the end, and no fraction
goes into a whole number. The same holds for those of our kernels that a user's game is built into.
"""

import re
from pathlib import Path
from typing import Any

import numba
from llvmlite import ir as llvm
from numba.core import cgutils, compiler, errors, ir, lowering, typed_passes, types
from numba.core.compiler_machinery import register_pass
from numba.core.ir_utils import get_definition, guard
from numba.core.targetconfig import ConfigStack
from numba.extending import overload

from codex_sim.jit.faults import NOTE, is_users_file
from codex_sim.jit.remedies import UnknownName

_REAL = llvm.DoubleType()
_NOTE_TYPE = llvm.FunctionType(llvm.VoidType(), [cgutils.voidptr_t] * 2 + [_REAL] * 2)


def is_guarded() -> bool:
    """In a kernel: whether it is compiled for a user's code. A constant, so it costs no time."""
    return False


def is_compiling_guarded() -> bool:
    flags = ConfigStack.top_or_none()
    return flags is not None and bool(flags.boundscheck)


@overload(is_guarded, inline="always")
def _is_guarded() -> Any:
    answer = is_compiling_guarded()
    return lambda: answer


def _counts_up(constant: Any) -> bool:
    """Whether a constant index counts from the start. One such as -1 may count from the end."""
    parts = constant if isinstance(constant, tuple) else (constant,)
    return all(isinstance(part, int) and part >= 0 for part in parts)


class _Guards(lowering.Lower):
    def pre_lower(self) -> None:
        super().pre_lower()
        self._is_users = is_users_file(self.func_ir.loc.filename)

    def lower_inst(self, instruction: Any) -> None:
        if not self._is_users or isinstance(instruction, ir.Return):
            super().lower_inst(instruction)
            return
        self._check(instruction)
        first, known = self.builder.block, len(self.function.blocks)
        try:
            super().lower_inst(instruction)
        except AssertionError as error:  # which Numba would pass on with no word and no place
            is_assignment = isinstance(instruction, ir.SetAttr)
            cause = (
                "Cannot cast this array to nestedarray" if is_assignment else "It is unclear why"
            )
            raise errors.LoweringError(cause, self.loc) from error
        for block in [first, *self.function.blocks[known:]]:
            if isinstance(block.terminator, llvm.Ret):  # only an error leaves the function here
                with self.builder.goto_block(block):
                    self._note("", _REAL(0), _REAL(0))

    def _check(self, instruction: Any) -> None:
        read = instruction.value if isinstance(instruction, ir.Assign) else None
        if isinstance(read, ir.Expr) and read.op == "getitem":
            self._check_indices(read.value, read.index)
        if isinstance(read, ir.Expr) and read.op == "static_getitem" and _counts_up(read.index):
            self._check_indices(read.value, read.index_var)
        if isinstance(instruction, ir.SetItem):
            self._check_indices(instruction.target, instruction.index)
        if isinstance(instruction, ir.StaticSetItem) and _counts_up(instruction.index):
            self._check_indices(instruction.target, instruction.index_var)
        if isinstance(instruction, ir.SetAttr):
            self._check_whole(instruction.target, instruction.attr, instruction.value)
        if isinstance(instruction, ir.SetItem | ir.StaticSetItem):
            self._check_whole(instruction.target, instruction.index, instruction.value)

    def _check_indices(self, target: Any, index: Any) -> None:
        if index is None:
            return
        kind, index_kind = self.typeof(target.name), self.typeof(index.name)
        if isinstance(kind, types.Array):
            array = self.context.make_array(kind)(
                self.context, self.builder, self.loadvar(target.name)
            )
            sizes = cgutils.unpack_tuple(self.builder, array.shape)
        elif isinstance(kind, types.BaseTuple):
            sizes = [cgutils.intp_t(len(kind))]
        else:
            return
        kinds, values, parts = [index_kind], [self.loadvar(index.name)], [index]
        if isinstance(index_kind, types.BaseTuple):
            kinds, values = list(index_kind), cgutils.unpack_tuple(self.builder, values[0])
            made = guard(get_definition, self.func_ir, index)
            is_written_out = getattr(made, "op", "") == "build_tuple"
            parts = made.items if is_written_out else [index] * len(kinds)
        for part, part_kind, value, size in zip(parts, kinds, values, sizes, strict=False):
            if isinstance(part_kind, types.SliceType):
                continue
            if not isinstance(part_kind, types.Integer):
                return  # after `...` or a new axis, the sizes no longer line up
            source = guard(get_definition, self.func_ir, part)
            is_constant = isinstance(source, ir.Const | ir.Global | ir.FreeVar)
            if not is_constant or _counts_up(source.value):
                self._check_index(self._cast(value, part_kind, types.intp), size)

    def _check_index(self, index: Any, size: Any) -> None:
        with cgutils.if_unlikely(self.builder, self.builder.icmp_unsigned(">=", index, size)):
            numbers = (self.builder.sitofp(number, _REAL) for number in (index, size))
            cause = "the index {:.0f} is out of range for an array of length {:.0f}"
            self._fail(IndexError, cause, *numbers)

    def _check_whole(self, target: Any, field: Any, value: Any) -> None:
        kind, value_kind = self.typeof(target.name), self.typeof(value.name)
        if isinstance(kind, types.Record) and isinstance(field, str):
            kind = kind.typeof(field)
        is_whole = isinstance(getattr(kind, "dtype", kind), types.Integer)
        if not is_whole or not isinstance(value_kind, types.Float):
            return
        number = self._cast(self.loadvar(value.name), value_kind, types.float64)
        truncate = self.module.declare_intrinsic("llvm.trunc", [_REAL])
        fraction = self.builder.fsub(number, self.builder.call(truncate, [number]))
        with cgutils.if_unlikely(
            self.builder, self.builder.fcmp_unordered("!=", fraction, _REAL(0))
        ):
            cause = (
                "the fraction {:g} cannot go into a field of whole numbers. "
                "Divide with //, or use round() or int()"
            )
            self._fail(ValueError, cause, number, _REAL(0))

    def _cast(self, value: Any, kind: Any, wanted: Any) -> Any:
        return self.context.cast(self.builder, value, kind, wanted)

    def _fail(self, error: type[Exception], cause: str, first: Any, second: Any) -> None:
        self._note(f"{error.__name__}: {cause}", first, second)
        self.call_conv.return_user_exc(self.builder, error, ())

    def _note(self, cause: str, first: Any, second: Any) -> None:
        if getattr(self.builder, "_in_try_block", False):
            return  # the user's own `except` deals with it
        place = f"{Path(self.loc.filename).name}, line {self.loc.line}"
        texts = [self.context.insert_const_string(self.module, text) for text in (place, cause)]
        note = cgutils.get_or_insert_function(self.module, _NOTE_TYPE, NOTE)
        note.attributes.add("cold")
        self.builder.call(note, [*texts, first, second])


def _name_missed(error: Exception) -> Any:
    if isinstance(error, KeyError):
        return error.args[0]
    if isinstance(error, AttributeError):
        return error.name
    undefined = re.search(r"name '(\w+)' is not defined", str(error))
    return undefined and undefined[1]


def options(base: Any = typed_passes.NativeLowering) -> dict[str, Any]:
    """Numba's options for guarded code, which `base` would otherwise turn into LLVM's."""

    @register_pass(mutates_CFG=True, analysis_only=False)
    class GuardedLowering(base):
        _name = f"guarded_{base.name()}"

        @property
        def lowering_class(self) -> Any:
            return type("Lowering", (_Guards, super().lowering_class), {})

        def run_pass(self, state: Any) -> Any:
            # NUMBA_BOUNDSCHECK=0 would overrule the option. Numba compiles one function at a time.
            before, numba.config.BOUNDSCHECK = numba.config.BOUNDSCHECK, 1
            try:
                return super().run_pass(state)
            finally:
                numba.config.BOUNDSCHECK = before

    class GuardedCompiler(compiler.CompilerBase):
        def define_pipelines(self) -> Any:
            return [pipeline_with(GuardedLowering, self.state)]

        def compile_extra(self, function: Any) -> Any:
            try:
                return super().compile_extra(function)
            except (KeyError, AttributeError, errors.TypingError) as error:
                name = _name_missed(error)
                if name not in function.__code__.co_names:
                    raise
                raise UnknownName(function, name, self.state.args) from error

    return {"boundscheck": True, "error_model": "python", "pipeline_class": GuardedCompiler}


def pipeline_with(lowering_pass: Any, state: Any) -> Any:
    """Numba's usual passes, with this one in place of its own that emits the code."""
    pipeline = compiler.DefaultPassBuilder.define_nopython_pipeline(state)
    pipeline.passes = [
        (lowering_pass if step is typed_passes.NativeLowering else step, description)
        for step, description in pipeline.passes
    ]
    pipeline.finalize()
    return pipeline


FOR_FUNCTIONS = options()  # users' functions that are no kernels, and so may allocate

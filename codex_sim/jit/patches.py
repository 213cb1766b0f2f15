"""Changes to Numba's private parts, for tested versions only. docs/developing.md has each gain."""

import functools
from types import SimpleNamespace
from typing import Any

from llvmlite import ir as llvm
from numba.core import codegen, compiler, config, ir, lowering, typed_passes, types
from numba.core.compiler_machinery import register_pass

from codex_sim.jit import guards

# As in the tests. With a check at every index, Codex's `master` takes LLVM minutes as one function.
_LEAVES_INLINING_TO_LLVM = bool(config.BOUNDSCHECK)

# Every pass over every function spells out its argument types, and our records are long.
types.Record.__repr__ = functools.cache(types.Record.__repr__)


class _Lowering(lowering.Lower):
    def pre_lower(self) -> None:
        super().pre_lower()
        is_subroutine = getattr(self.func_ir.func_id.func, "is_subroutine", False)
        if _LEAVES_INLINING_TO_LLVM or is_subroutine:
            self.function.attributes.discard("alwaysinline")

    def lower_inst(self, instruction: Any) -> None:
        if isinstance(instruction, ir.SetItem):
            self._index_without_wrapping(instruction)
        elif (
            isinstance(instruction, ir.Assign) and getattr(instruction.value, "op", "") == "getitem"
        ):
            self._index_without_wrapping(instruction.value)
        super().lower_inst(instruction)
        if isinstance(instruction, ir.Jump | ir.Branch):
            self._keep_loop_rolled(self.builder.block.terminator)

    def _index_without_wrapping(self, access: Any) -> None:
        """A computed index never counts from the end, so a stray NOTHING fails a bounds check."""
        call = self.fndesc.calltypes[access]
        target, index, *rest = call.args
        if isinstance(target, types.Array) and isinstance(index, types.Integer):
            del self.fndesc.calltypes[access]
            self.fndesc.calltypes[access] = call.replace(args=(target, types.uintp, *rest))

    def _keep_loop_rolled(self, branch: Any) -> None:
        """Unrolling and vectorising a loop of three or four turns costs more than the loop."""
        module = self.builder.module
        hints = [
            module.add_metadata([llvm.MetaDataString(module, "llvm.loop.unroll.runtime.disable")]),
            module.add_metadata(
                [llvm.MetaDataString(module, "llvm.loop.isvectorized"), llvm.IntType(32)(1)]
            ),
        ]
        loop = llvm.MDValue(module, hints, name=str(len(module.metadata)))
        loop.operands = (loop, *hints)  # LLVM knows a loop's hints by their first entry
        branch.set_metadata("llvm.loop", loop)


class _HelperLibrary(codegen.JITCodeLibrary):
    """The code of a function that is only ever inlined.

    Numba would optimise it and make machine code of it, and again within each of its callers.
    Leaving both to the outermost kernel halves the time to compile.
    """

    def _optimize_final_module(self) -> None:
        pass

    def _finalize_final_module(self) -> None:
        self._finalized = True

    def get_pointer_to_function(self, _name: str) -> int:
        return 0

    @property
    def codegen(self) -> Any:
        return SimpleNamespace(set_env=lambda _name, _environment: None)


@register_pass(mutates_CFG=True, analysis_only=False)
class _LoweringPass(typed_passes.NativeLowering):
    _name = "codex_sim_lowering"

    @property
    def lowering_class(self) -> Any:
        return _Lowering

    def run_pass(self, state: Any) -> Any:
        if state.flags.forceinline:
            state.library = _HelperLibrary(state.targetctx.codegen(), state.func_id.func_qualname)
        return super().run_pass(state)


class KernelCompiler(compiler.CompilerBase):
    def define_pipelines(self) -> Any:
        return [guards.pipeline_with(_LoweringPass, self.state)]


# Kernels allocate nothing, so they need no reference counts.
OPTIONS = {"_nrt": False, "pipeline_class": KernelCompiler}
GUARDED_OPTIONS = OPTIONS | guards.options(_LoweringPass)

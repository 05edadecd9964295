"""Leaving out of a kernel the rules that its scenario has no use for.

A record with a field `never_X` promises that its flag `X` is always false. A branch on that flag
is then dropped before Numba reads it, so the rules behind it cost no time to compile or to run.
They behave just as they would without this.
"""

from typing import Any

from numba.core import ir, types
from numba.core.compiler_machinery import FunctionPass, register_pass
from numba.core.ir_utils import build_definitions
from numba.core.untyped_passes import IRProcessing

from .linking import RuleCompiler


@register_pass(mutates_CFG=False, analysis_only=False)  # type: ignore[no-untyped-call]
class _FoldFalseFlags(FunctionPass):
    _name = "hullbreach_fold_false_flags"

    def __init__(self) -> None:
        super().__init__()  # type: ignore[no-untyped-call]

    def run_pass(self, state: Any) -> bool:
        function = state.func_ir
        records = {
            name: argument.fields
            for name, argument in zip(function.arg_names, state.args, strict=False)
            if isinstance(argument, types.Record) and len(function._definitions[name]) == 1
        }
        reads = [
            statement
            for block in function.blocks.values()
            for statement in block.find_insts(ir.Assign)
            if _reads_false_flag(statement.value, records)
        ]
        for statement in reads:
            statement.value = ir.Const(False, statement.loc)  # type: ignore[no-untyped-call]
        if reads:
            function._definitions = build_definitions(function.blocks)  # type: ignore[no-untyped-call]
        return bool(reads)


def _reads_false_flag(value: Any, records: dict[str, Any]) -> bool:
    if not (isinstance(value, ir.Expr) and value.op == "getattr"):
        return False
    return f"never_{value.attr}" in records.get(value.value.name, ())


class PruningCompiler(RuleCompiler):
    def define_pipelines(self) -> Any:
        (passes,) = super().define_pipelines()
        passes.add_pass_after(_FoldFalseFlags, IRProcessing)
        passes.finalize()
        return [passes]

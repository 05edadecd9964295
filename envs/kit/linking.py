"""Optimising a kernel once, as a whole.

Numba optimises each function and makes its machine code, and does that again in every caller, which
is half of the time that a mission takes to compile. Here a rule stays unoptimised LLVM code until a
kernel links all that it calls. These are private parts of Numba, so its version has an upper bound.
"""

from typing import Any

from llvmlite.binding import Linkage
from numba.core.codegen import JITCodeLibrary
from numba.core.compiler import Compiler
from numba.core.environment import lookup_environment
from numba.core.typed_passes import IRLegalization, NopythonRewrites

from .diagnostics import explaining_failure


class _NoMachineCode:
    """Numba would store a function's environment in machine code, which a rule does not have."""

    def __init__(self, codegen: Any) -> None:
        self._codegen = codegen

    def __getattr__(self, name: str) -> Any:
        return getattr(self._codegen, name)

    def set_env(self, name: str, environment: Any) -> None:
        pass


class _Library(JITCodeLibrary):
    def _optimize_functions(self, module: Any) -> None:
        module.data_layout = self._codegen._data_layout


class _RuleLibrary(_Library):
    @property
    def codegen(self) -> Any:
        return _NoMachineCode(self._codegen)

    def finalize(self) -> None:
        self._finalized = True

    def get_pointer_to_function(self, name: str) -> int:
        return 0

    def _get_module_for_linking(self) -> Any:
        """With all that it calls. LLVM links only what is already called, so callers come first."""
        module = self._final_module.clone()
        for library in _callees_first(self._linking_libraries, {})[::-1]:
            own = JITCodeLibrary._get_module_for_linking(library)  # type: ignore[no-untyped-call]
            module.link_in(own, preserve=True)
        for function in module.functions:
            if not function.is_declaration and function.linkage == Linkage.external:
                function.linkage = Linkage.linkonce_odr  # another rule may bring it too
        return module


def _callees_first(libraries: list[Any], found: dict[Any, None]) -> list[Any]:
    for library in libraries:
        if library not in found:
            if isinstance(library, _RuleLibrary):
                _callees_first(library._linking_libraries, found)
            found[library] = None
    return list(found)


class _KernelLibrary(_Library):
    _codegen: Any

    def finalize(self) -> None:
        super().finalize()  # type: ignore[no-untyped-call]
        for variable in self._final_module.global_variables:
            if environment := lookup_environment(variable.name):  # type: ignore[no-untyped-call]
                self._codegen.set_env(variable.name, environment)

    def _optimize_final_module(self) -> None:
        for function in self._final_module.functions:
            if not function.is_declaration and function.linkage == Linkage.linkonce_odr:
                function.linkage = Linkage.internal
        passes, builder = self._codegen._module_pass_manager()
        passes.run(self._final_module, builder)


class _Arguments(tuple[Any, ...]):
    """Numba prints a function's argument types before each pass, and a record's run to pages."""

    def __str__(self) -> str:
        return "(...)"


class _LeanCompiler(Compiler):
    def define_pipelines(self) -> Any:
        """Without the passes that fuse array expressions and free memory: rules allocate none."""
        (pipeline,) = super().define_pipelines()  # type: ignore[no-untyped-call]
        needless = NopythonRewrites, IRLegalization
        pipeline.passes = [entry for entry in pipeline.passes if entry[0] not in needless]
        pipeline.finalize()
        return [pipeline]


class RuleCompiler(_LeanCompiler):
    def compile_extra(self, function: Any) -> Any:
        self.state.args = _Arguments(self.state.args)
        self.state.library = _RuleLibrary(self.state.targetctx.codegen(), function.__name__)  # type: ignore[no-untyped-call]
        with explaining_failure(function):
            return super().compile_extra(function)  # type: ignore[no-untyped-call]


class KernelCompiler(_LeanCompiler):
    def compile_extra(self, function: Any) -> Any:
        self.state.library = _KernelLibrary(self.state.targetctx.codegen(), function.__name__)  # type: ignore[no-untyped-call]
        self.state.library.enable_object_caching()
        return super().compile_extra(function)  # type: ignore[no-untyped-call]

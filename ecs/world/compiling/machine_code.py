"""Makes a kernel's machine code, in a child process that does nothing else.

Left to itself, numba optimises every helper and makes its machine code, then does both again in each caller.
Here it only translates. LLVM optimises each kernel once, whole, and again for each set of features.
"""

from __future__ import annotations

import copy
from typing import Any

_ENVIRONMENT = "_ZN08NumbaEnv"
"""How numba names the places that linking points at a function's globals."""


def only_translate() -> None:
    """Change numba, in this process, so that it runs no LLVM pass. Nothing that it compiles can be called."""
    from llvmlite.binding import set_option
    from numba.core import base, codegen, funcdesc, typed_passes, types
    from numba.core.registry import cpu_target
    from numba.core.typing import npydecl, templates

    cpu_target.target_context.refresh()  # its own runtime is compiled as usual

    def finish(library: Any) -> None:
        library._finalize_dynamic_globals()
        library._finalized = True

    def lay_out(library: Any, module: Any) -> None:
        module.data_layout = library.codegen._data_layout

    def short_name(context: Any, name: str, arguments: Any, *, abi_tags: Any = (), uid: Any = None) -> Any:
        return funcdesc.default_mangler(name, () if uid else arguments, uid=uid)

    def shared_helper(template: Any, arguments: Any, keywords: Any) -> Any:
        """numba's own key has the caller's options too, so an inlined caller would get a second copy."""
        key = template.context, tuple(arguments), tuple(keywords.items())
        return template._impl_cache.get(key) or template._build_impl(key, arguments, keywords)

    def array_operator(template: Any, arguments: Any, keywords: Any) -> Any:
        """numba searches the ufuncs before it sees that there is no array."""
        wanted = any(isinstance(one, types.ArrayCompatible) for one in arguments)
        return search_ufuncs(template, arguments, keywords) if wanted else None

    search_ufuncs = npydecl.NumpyRulesArrayOperator.generic
    codegen.JITCodeLibrary._optimize_functions = lay_out
    codegen.JITCodeLibrary._optimize_final_module = lambda library: None
    codegen.JITCodeLibrary._finalize_final_module = finish
    codegen.JITCPUCodegen.set_env = lambda *_: None
    base.BaseContext.mangler = short_name
    templates._OverloadFunctionTemplate._get_impl = shared_helper
    npydecl.NumpyRulesArrayOperator.generic = array_operator
    typed_passes.NopythonRewrites.run_pass = lambda *_: False  # it fuses array expressions, which allocate
    # A loop that is inlined must check for overlap by itself. Its caller's rows interleave, and would fail.
    set_option("", "-hoist-runtime-checks=false")


def saved(result: Any, features: str) -> tuple[Any, ...]:
    """What numba's `CompileResult._rebuild` takes, for a kernel that has been translated."""
    import llvmlite.binding as llvm
    from numba.core.environment import lookup_environment

    module, entry = result.library._final_module.clone(), result.fndesc.llvm_cpython_wrapper_name
    for one in (*module.functions, *module.global_variables):
        if not one.is_declaration and one.name != entry:  # so that what is unused, or inlined, is dropped
            one.linkage = "linkonce_odr" if one.name.startswith(_ENVIRONMENT) else "internal"
    machine = _machine(result.library.codegen, features)
    tuning = llvm.create_pipeline_tuning_options(speed_level=3)
    tuning.loop_vectorization, tuning.slp_vectorization = True, False
    builder = llvm.create_pass_builder(machine, tuning)
    builder.getModulePassManager().run(module, builder)

    # numba saves bitcode beside the machine code. It is slow to parse, and linking needs only its names.
    places = [one.name for one in module.global_variables if one.name.startswith(_ENVIRONMENT)]
    lines = [f'define void @"{entry}"() {{ ret void }}', *(f'@"{name}" = global i8 0' for name in places)]
    code = machine.emit_object(module), llvm.parse_assembly("\n".join(lines)).as_bitcode()
    description = copy.copy(result.fndesc)
    description.typemap = description.calltypes = None
    library, environments = (result.library.name, "object", code), tuple(map(lookup_environment, places))
    return library, description, result.environment, result.signature, False, (), "", [], environments


def _machine(codegen: Any, features: str) -> Any:
    """As numba's own, but for the features."""
    import llvmlite.binding as llvm

    options: dict[str, Any] = {"opt": 3}
    codegen._customize_tm_options(options)
    target = llvm.Target.from_triple(llvm.get_process_triple())
    return target.create_target_machine(**options | {"features": features})

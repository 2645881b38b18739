"""Links the kernels' code into this process, one at a time, by the steps of numba's own cache."""

from __future__ import annotations

import pickle
from collections.abc import Callable
from typing import Any

import numpy as np

from tidewright.ecs.world.compiling.calls import checked_call
from tidewright.ecs.world.compiling.compiler import WIDE
from tidewright.ecs.world.kernels import KERNELS


class Linker:
    def __init__(self, code: bytes) -> None:
        import numba

        numba.typeof(np.zeros(1))  # it imports numpy.ma, which would otherwise hold up the first call
        self._saved = {name: one for share in pickle.loads(code) for name, one in pickle.loads(share).items()}
        listed = np.show_config("dicts")["SIMD Extensions"]
        self._features = WIDE if "X86_V3" in (*listed.get("baseline", ()), *listed.get("found", ())) else ""
        self.linked: dict[str, Callable[..., Any]] = {}

    def link(self, name: str) -> Callable[..., Any]:
        """A kernel's code, to call. Any thread may ask."""
        from numba.core.compiler import CompileResult
        from numba.core.compiler_lock import global_compiler_lock
        from numba.core.registry import CPUDispatcher, cpu_target

        with global_compiler_lock:
            if name not in self.linked:
                saved = self._saved.get(name + self._features, self._saved[name])
                dispatcher = CPUDispatcher(KERNELS[name])
                dispatcher.add_overload(CompileResult._rebuild(cpu_target.target_context, *saved))
                dispatcher.disable_compile()
                self.linked[name] = checked_call(dispatcher)
            return self.linked[name]

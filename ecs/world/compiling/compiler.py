"""Compiles kernels in child processes, and links their code into this one. Both import numba, late.

In a child, compiling holds up no frame, and neither sees nor changes an author's settings for numba.
"""

from __future__ import annotations

import atexit
import gc
import os
import pickle
import platform
import queue
import signal
import subprocess
import sys
import threading
import typing
from collections.abc import Callable, Iterator
from contextlib import ExitStack, suppress
from pathlib import Path
from typing import Any

import numpy as np

from tidewright.ecs.world.compiling.calls import checked_call
from tidewright.ecs.world.compiling.key import key_of
from tidewright.ecs.world.errors import TidewrightError
from tidewright.ecs.world.kernels import JITABLE, KERNELS, Array, Matrix, dtype_of

PROCESSOR = "x86-64-v2" if platform.machine().lower() in ("x86_64", "amd64") else "generic"
"""The oldest that numpy runs on, so that every player runs the same instructions."""
WIDE = "+avx2" if PROCESSOR != "generic" else ""
"""`threaded` kernels are compiled again with these features, which halve their time and change no bit."""
FROZEN_ARGUMENT = "--compile-kernels"
"""With this, a shipped game's program is the child."""
MOST_CHILDREN = 4
_OPTIONS = {"error_model": "numpy", "_nrt": False, "no_cfunc_wrapper": True}
_STEP, _END = b"compiled a kernel\n", b"the code follows\n"
_FAILED = "The engine's kernels could not be compiled"
_IMPORT_PATH = os.pathsep.join(map(os.path.abspath, sys.path))
_registered: set[Callable[..., Any]] = set()


def current_key() -> bytes:
    return key_of(KERNELS, compile_kernel, main, PROCESSOR, WIDE)


def wide_names() -> list[str]:
    return [name for name in sorted(KERNELS) if WIDE and vars(KERNELS[name])]


def compile_in_child(key: bytes, step: Callable[[], None]) -> bytes:
    """The code of every kernel. A child that is free takes the next, and `step` is called as each is done."""
    tasks = [("", iter(sorted(KERNELS)))] * min(MOST_CHILDREN, processors(), len(KERNELS))
    tasks += [(WIDE, iter(wide_names()))] * bool(wide_names())
    shares: list[bytes] = []
    news: queue.SimpleQueue[bytes | Exception | None] = queue.SimpleQueue()

    def attend(child: subprocess.Popen[bytes], names: Iterator[str], counts: bool) -> None:
        try:
            news.put(_code_of(child, key, names, lambda: news.put(None) if counts else None))
        except Exception as error:
            news.put(error)

    with ExitStack() as stack:
        for features, names in tasks:
            child = stack.enter_context(_start(features))
            atexit.register(child.kill)
            # Python would wait at exit for the threads of a pool.
            thread = threading.Thread(
                target=attend, args=[child, names, not features], name="kernels", daemon=True
            )
            thread.start()
            stack.callback(thread.join)  # so that what it passes on comes before the error
            stack.callback(child.kill)  # if another fails
        while len(shares) < len(tasks):
            if (one := news.get()) is None:
                step()
            elif isinstance(one, Exception):
                raise one
            else:
                shares.append(one)
    return pickle.dumps(shares)


def processors() -> int:
    return len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count() or 1


def _start(features: str) -> subprocess.Popen[bytes]:
    variables = {name: value for name, value in os.environ.items() if not name.startswith("NUMBA_")}
    variables |= {"NUMBA_CPU_NAME": PROCESSOR, "NUMBA_CPU_FEATURES": features}
    variables |= {"PYTHONPATH": _IMPORT_PATH, "PYTHONOPTIMIZE": str(sys.flags.optimize)}
    script = ["-P", "-c", f"from {__name__} import main; main()"]
    return subprocess.Popen(
        [sys.executable, *([FROZEN_ARGUMENT] if getattr(sys, "frozen", False) else script)],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,  # with no window, it has nowhere of its own to show an error
        env=variables,
        cwd=Path(__file__).parent,  # numba obeys a .numba_config.yaml in the working folder
        creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
    )


def _read_to(mark: bytes, child: subprocess.Popen[bytes]) -> None:
    """Passes on whatever else the child says."""
    assert child.stdout is not None
    said = ""
    while not (line := child.stdout.readline()).endswith(mark):
        if not line:
            raise TidewrightError(f"{_FAILED} (exit status {child.wait()}). {said}".strip())
        said = line.decode(errors="replace").rstrip()
        if sys.stderr is not None:  # a windowed program has none
            print(said, file=sys.stderr)


def _code_of(
    child: subprocess.Popen[bytes], key: bytes, names: Iterator[str], step: Callable[[], None]
) -> bytes:
    assert child.stdin is not None and child.stdout is not None
    for name in names:
        with suppress(OSError):  # it has ended, and its output says why
            os.write(child.stdin.fileno(), f"{name}\n".encode())
        _read_to(_STEP, child)
        step()
    child.stdin.close()
    _read_to(_END, child)
    its_key, code = child.stdout.read(len(key)), child.stdout.read()
    if child.wait():
        raise TidewrightError(f"{_FAILED} (exit status {child.returncode}).")
    if its_key != key:
        raise TidewrightError("The engine's kernels have changed since this program began. Start it again.")
    return code


def main() -> None:
    """A child's side of `compile_in_child`."""
    from numba.core.serialize import dumps

    signal.signal(signal.SIGINT, signal.SIG_DFL)  # Ctrl+C is the parent's to report
    gc.disable()  # it lives for seconds, and makes little garbage
    key, results, output = current_key(), {}, sys.stdout.buffer
    for name in map(str.strip, sys.stdin):
        (result,) = compile_kernel(KERNELS[name]).overloads.values()
        if result.library.has_dynamic_globals:
            raise TidewrightError(f"{name} holds an address, such as a large array's. Pass that in instead.")
        _keep_only_names(result.library)
        result = result._replace(type_annotation="")  # a listing, with this install's paths
        results[name + os.environ["NUMBA_CPU_FEATURES"]] = result._reduce()
        output.write(_STEP)
        output.flush()
    output.write(_END + key + dumps(results))
    output.flush()


def _keep_only_names(library: Any) -> None:
    """numba saves bitcode beside the machine code. It is slow to parse, and linking needs only its names."""
    from llvmlite.binding import parse_assembly

    module = library._get_module_for_linking()
    lines = [
        f'define void @"{one.name}"() {{ ret void }}' for one in module.functions if not one.is_declaration
    ]
    lines += [f'@"{one.name}" = global i8 0' for one in module.global_variables if "NumbaEnv" in one.name]
    library._shared_module = parse_assembly("\n".join(lines))


def link(code: bytes) -> dict[str, Any]:
    """Each kernel's code, to call. These are the steps of numba's own cache."""
    import numba
    from numba.core.compiler import CompileResult
    from numba.core.compiler_lock import global_compiler_lock
    from numba.core.registry import CPUDispatcher, cpu_target
    from numba.core.runtime import rtsys

    rtsys.initialize(cpu_target.target_context)
    numba.typeof(np.zeros(1))  # it imports numpy.ma, which would otherwise hold up the first call
    results = {name: one for share in pickle.loads(code) for name, one in pickle.loads(share).items()}
    dispatchers, wide = {}, WIDE if "X86_V3" in _extensions() else ""
    with global_compiler_lock:
        for name in KERNELS:
            result = results.get(name + wide, results[name])
            dispatcher = dispatchers[name] = CPUDispatcher(KERNELS[name])
            dispatcher.add_overload(CompileResult._rebuild(cpu_target.target_context, *result))
            dispatcher.disable_compile()
    return {name: checked_call(one) for name, one in dispatchers.items()}


def _extensions() -> set[str]:
    listed = np.show_config("dicts")["SIMD Extensions"]
    return {*listed.get("baseline", ()), *listed.get("found", ())}


def compile_kernel(function: Callable[..., Any]) -> Any:
    import numba
    from numba.extending import register_jitable

    for helper in JITABLE.keys() - _registered:
        register_jitable(forceinline=JITABLE[helper], **_OPTIONS)(helper)
        _registered.add(helper)
    hints = typing.get_type_hints(function)
    del hints["return"]
    return numba.njit(tuple(map(_numba_type, hints.values())), **_OPTIONS, **vars(function))(function)


def _numba_type(kind: Any) -> Any:
    import numba

    if (origin := typing.get_origin(kind)) in (Array, Matrix):
        item = numba.from_dtype(dtype_of(typing.get_args(kind)[0]))
        return numba.types.Array(item, 1 if origin is Array else 2, "C")
    if issubclass(kind, tuple):
        members = [_numba_type(one) for one in typing.get_type_hints(kind).values()]
        return numba.types.BaseTuple.from_types(members, kind)
    return numba.from_dtype(dtype_of(kind))

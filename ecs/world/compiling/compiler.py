"""Compiles kernels in child processes, which import numba late.

In a child, compiling holds up no frame, and neither sees nor changes an author's settings for numba.
"""

from __future__ import annotations

import atexit
import functools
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
from collections import deque
from collections.abc import Callable, Iterator
from contextlib import ExitStack, suppress
from pathlib import Path
from typing import Any

from tidewright.ecs.world.compiling import machine_code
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
    """The code of every kernel. `step` is called as each is done."""
    tasks = share_out(sorted(KERNELS), min(MOST_CHILDREN, processors(), len(KERNELS)))
    shares: list[bytes] = []
    news: queue.SimpleQueue[bytes | Exception | None] = queue.SimpleQueue()

    def attend(child: subprocess.Popen[bytes], names: Iterator[str]) -> None:
        try:
            news.put(_code_of(child, key, names, lambda: news.put(None)))
        except Exception as error:
            news.put(error)

    with ExitStack() as stack:
        for names in tasks:
            child = stack.enter_context(_start())
            atexit.register(child.kill)
            # Python would wait at exit for the threads of a pool.
            thread = threading.Thread(target=attend, args=[child, names], name="kernels", daemon=True)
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


def share_out(names: list[str], count: int) -> list[Iterator[str]]:
    """Neighbours share helpers, so each child has a run of them. Then it takes the end of the longest."""
    runs = [deque(names[len(names) * at // count : len(names) * (at + 1) // count]) for at in range(count)]
    lock = threading.Lock()

    def take(own: deque[str]) -> str | None:
        with lock:
            longest = max(runs, key=len)
            return own.popleft() if own else longest.pop() if longest else None

    return [iter(functools.partial(take, run), None) for run in runs]


def processors() -> int:
    return len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count() or 1


def _start() -> subprocess.Popen[bytes]:
    variables = {name: value for name, value in os.environ.items() if not name.startswith("NUMBA_")}
    variables |= {"NUMBA_CPU_NAME": PROCESSOR, "NUMBA_CPU_FEATURES": ""}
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
    key, output = current_key(), sys.stdout.buffer
    results: dict[str, Any] = {}
    machine_code.only_translate()
    for name in map(str.strip, sys.stdin):
        results |= code_for(name)
        output.write(_STEP)
        output.flush()
    output.write(_END + key + dumps(results))
    output.flush()


def code_for(name: str) -> dict[str, Any]:
    """A kernel's saved code, by its name and features."""
    (result,) = compile_kernel(KERNELS[name]).overloads.values()
    if result.library.has_dynamic_globals:
        raise TidewrightError(f"{name} holds an address, such as a large array's. Pass that in instead.")
    kinds = ["", WIDE] if name in wide_names() else [""]
    return {name + features: machine_code.saved(result, features) for features in kinds}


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

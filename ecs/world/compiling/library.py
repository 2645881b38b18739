"""The code of the engine's kernels, in this process: read from the cache or else compiled, then linked."""

from __future__ import annotations

import functools
import sys
import threading
import time
from concurrent.futures import Future

from tidewright.ecs.world.compiling import cache, compiler
from tidewright.ecs.world.compiling.linker import Linker
from tidewright.ecs.world.kernels import KERNELS


class Library:
    """Compiles if it must, from a thread that does little but wait for the compiler's process."""

    def __init__(self) -> None:
        self.key = compiler.current_key()
        self.code: Future[bytes] = Future()
        self.compiled = 0
        """How many kernels the compiler has finished."""
        if found := cache.read(self.key):
            self.code.set_result(found.code)
        else:
            threading.Thread(target=self._compile, name="kernels", daemon=True).start()

    @property
    def ready(self) -> bool:
        return self.code.done() and self.code.exception() is None

    def _compile(self) -> None:
        try:
            started = time.monotonic()
            _say("Compiling the engine's kernels. This happens once, and takes up to a minute.")
            code = compiler.compile_in_child(self.key, self._step)
            _say(f"Compiled {len(KERNELS)} kernels in {time.monotonic() - started:.0f} s.")
            if not cache.write(self.key, code):
                _say(f"They cannot be kept, so it will happen again. Make {cache.USERS_FOLDER} writable.")
            self.code.set_result(code)
        except Exception as error:
            self.code.set_exception(error)

    def _step(self) -> None:
        self.compiled += 1
        _say(f"  {self.compiled} of {len(KERNELS)}", passing=True)


@functools.cache
def prepare() -> Library:
    """Start getting the code. It neither waits for the compiler nor imports numba."""
    return Library()


@functools.cache
def linker() -> Linker:
    """The first call waits for the code, and imports numba."""
    return Linker(prepare().code.result())


def load(package: str = "tidewright") -> None:
    """Link every kernel in a package now, so that none waits for that at its first call."""
    for name in KERNELS:
        if name.startswith(f"{package}."):
            linker().link(name)


def _say(message: str, passing: bool = False) -> None:
    if sys.stderr is not None:  # a windowed program has none
        print(message, end="\r" if passing and sys.stderr.isatty() else "\n", file=sys.stderr, flush=True)

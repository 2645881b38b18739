"""Packs and writes a replay's chunks on a thread of its own, so that no tick waits for them."""

from __future__ import annotations

import contextlib
import io
import os
import queue
import secrets
import threading
from collections.abc import Callable, Iterable
from pathlib import Path

from tidewright.ecs.files.atomic import PARTIAL_SUFFIX
from tidewright.systems.replay import format as wire
from tidewright.systems.replay.outputs import REPLAY

MAX_WAITING = 16
Job = Callable[[], bytes]


class Writer:
    """Writes to a draft until `publish`, so that whatever is at `path` can always be opened."""

    def __init__(self, path: Path, start: Iterable[bytes]) -> None:
        self.path = path
        self.problem = ""
        """Why writing has stopped, if it has."""
        self._jobs: queue.Queue[Job | None] = queue.Queue(MAX_WAITING)
        self._draft: Path | None = None
        try:
            self._target = Path(os.path.realpath(path))
            REPLAY.check(path)
            self._target.parent.mkdir(parents=True, exist_ok=True)
            if path.is_file() or not path.exists():  # a device or a pipe is written as it is
                self._draft = self._target.with_name(f".{secrets.token_hex(6)}{wire.SUFFIX}{PARTIAL_SUFFIX}")
            self._file = io.FileIO(self._draft or path, "w")
        except OSError as error:
            raise wire.cannot_record(self.path, error.strerror) from None
        self._thread = threading.Thread(target=self._work, name="replay writer", daemon=True)
        self._thread.start()
        try:
            for block in start:
                self._attempt(block)
        except BaseException:
            self.close()
            raise

    def write(self, job: Job) -> None:
        """`job` gives whole chunks. It runs on the other thread, so it must not touch the tree."""
        self._jobs.put(job)

    def publish(self) -> None:
        """Put what has been written so far at `path`."""
        self._jobs.join()
        if self.problem:
            raise wire.cannot_record(self.path, self.problem)
        if self._draft is not None:
            try:
                self._file.close()  # Windows cannot rename an open file
                self._draft.replace(self._target)
                self._draft, self._file = None, io.FileIO(self._target, "a")
            except OSError as error:
                raise wire.cannot_record(self.path, error.strerror) from None

    def close(self) -> None:
        if self._thread.is_alive():
            self._jobs.put(None)
            self._thread.join()
        try:
            self._file.close()
        except OSError as error:
            self.problem = self.problem or str(error.strerror)
        if self._draft is not None:
            with contextlib.suppress(OSError):
                self._draft.unlink()

    def _work(self) -> None:
        while (job := self._jobs.get()) is not None:
            try:
                if not self.problem:
                    self._attempt(job())
            except Exception as error:  # were this thread to die, the game would wait for it for ever
                self.problem = str(error) or type(error).__name__
            finally:
                self._jobs.task_done()

    def _attempt(self, data: bytes) -> None:
        rest = memoryview(data)
        try:
            while rest and not self.problem:
                rest = rest[self._file.write(rest) :]
        except OSError as error:
            self.problem = str(error.strerror)

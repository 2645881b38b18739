"""Packs and writes a replay's chunks on a thread of its own, so that no tick waits for them."""

from __future__ import annotations

import contextlib
import io
import os
import queue
import secrets
import stat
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
        self._tail: list[bytes] | None = None
        """What has been written since the place that is kept."""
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

    def keep_place(self) -> None:
        """Note where `insert` is to write: after the jobs so far."""
        self._jobs.put(self._start_tail)

    def insert(self, job: Job) -> None:
        """As `write`, but at the place that was last kept. A device or a pipe goes without."""
        self._jobs.put(lambda: self._insert(job()))

    def publish(self) -> None:
        """Put what has been written so far at `path`."""
        self._jobs.join()
        if self.problem:
            raise wire.cannot_record(self.path, self.problem)
        if self._draft is not None:
            try:
                self._file.close()  # Windows cannot rename an open file
                self._draft.replace(self._target)
                self._draft, self._file = None, io.FileIO(self._target, "r+")
                self._file.seek(0, os.SEEK_END)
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

    def _start_tail(self) -> bytes:
        self._tail = []
        return b""

    def _insert(self, data: bytes) -> bytes:
        """Moves back to the place, and returns all that is to be written from there."""
        if not data or self._tail is None or not stat.S_ISREG(os.fstat(self._file.fileno()).st_mode):
            return b""
        tail, self._tail = b"".join(self._tail), None
        place = self._file.tell() - len(tail)
        self._attempt(bytes(len(data)))  # if the disk is full, it says so before the tail is overwritten
        self._file.seek(place)
        return data + tail

    def _attempt(self, data: bytes) -> None:
        if self._tail is not None:
            self._tail.append(data)
        rest = memoryview(data)
        try:
            while rest and not self.problem:
                rest = rest[self._file.write(rest) :]
        except OSError as error:
            self.problem = str(error.strerror)

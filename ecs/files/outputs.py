"""The rule for a path that a user names: an output replaces only an earlier one of its kind."""

from __future__ import annotations

import errno
import os
import shutil
import tempfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from tidewright.ecs.files.atomic import replacing
from tidewright.ecs.world.errors import InvalidValueError


@dataclass(frozen=True)
class OutputKind:
    name: str
    """Completes "this file is not ..."."""
    recognises: Callable[[Path], bool]
    error: Callable[[str], Exception] = InvalidValueError
    failure: str = "cannot be written"

    def check(self, path: Path) -> None:
        """Raise unless `path` may be written. It changes nothing, so call it before the work starts."""
        with self._explaining(path):
            if path.is_dir():
                raise self.error(f"{path}: this is a folder.")
            if path.is_file() and path.stat().st_size and not self.recognises(path):
                raise self.error(
                    f"{path}: this file is not {self.name}, so it will not be replaced. "
                    "Choose another name, or delete it first."
                )
            nearest = next((one for one in (path, *path.absolute().parents) if one.exists()), None)
            if nearest is None or (nearest != path and not nearest.is_dir()):
                raise OSError(errno.ENOTDIR, os.strerror(errno.ENOTDIR))
            if not os.access(nearest, os.W_OK):
                raise OSError(errno.EACCES, os.strerror(errno.EACCES))

    @contextmanager
    def writing(self, path: Path) -> Iterator[Path]:
        """Gives a temporary file to write. Whatever is at `path` stays until the block has ended well."""
        self.check(path)
        with self._explaining(path):
            if path.exists() and not path.is_file():  # a device or a pipe must not be renamed over
                with tempfile.TemporaryDirectory() as folder:
                    yield (temporary := Path(folder, "temporary"))
                    with temporary.open("rb") as source, path.open("wb") as device:
                        shutil.copyfileobj(source, device)
            else:
                with replacing(Path(os.path.realpath(path))) as temporary:  # a link stays a link
                    yield temporary
                    self.check(path)  # the work may have taken minutes

    @contextmanager
    def _explaining(self, path: Path) -> Iterator[None]:
        try:
            yield
        except OSError as error:
            raise self.error(f"{path}: {self.failure} ({error.strerror or error}).") from None

"""Every file that the editor has open, with one history of edits over them all."""

from __future__ import annotations

import errno
import stat
from collections.abc import Container, Iterable, Mapping
from contextlib import ExitStack
from dataclasses import dataclass
from pathlib import Path

from tidewright.ecs.files.atomic import replacing
from tidewright.ecs.files.text import SceneError, shown
from tidewright.editor.files.history import Edit, Place, Splice
from tidewright.editor.files.recovery import Draft, Recovery, digest


@dataclass
class _Open:
    data: bytes | None
    """As edited. None is a file that does not exist."""
    base: str
    """The digest of what was on disk when it was last read or saved."""
    unsaved: bool = False

    def put(self, data: bytes | None) -> None:
        self.data, self.unsaved = data, data is not None and digest(data) != self.base


def _on_disk(file: Path) -> bytes | None:
    try:
        return file.read_bytes() if file.is_file() else None
    except OSError as error:
        raise SceneError(f"{shown(file)} cannot be read ({error.strerror}).") from None


class Workspace:
    """A link stands for the file that it leads to. Nothing but `save` writes to the author's folder."""

    def __init__(self, folder: Path, on_show: Container[Path] = ()) -> None:
        """Only the reloading of a file that is `on_show` can be undone."""
        self.recovery, self._on_show = Recovery(folder), on_show
        self.done: list[Edit] = []
        self.undone: list[Edit] = []
        self.conflicts: list[Path] = []
        """Changed both here and on disk. `reload` or `keep_mine` settles one."""
        self.changed: set[Path] = set()
        """Whoever shows the files takes these."""
        self._open: dict[Path, _Open] = {}
        recovered = self.recovery.read()
        self.edit("Recover unsaved work", {file: draft.data for file, draft in recovered.items()})
        for file, draft in recovered.items():
            if self._open[file].unsaved:
                self._open[file].base = draft.base
        self.notice(recovered)

    @property
    def unsaved(self) -> list[Path]:
        return [file for file, one in self._open.items() if one.unsaved]

    @property
    def files(self) -> list[Path]:
        return list(self._open)

    def read(self, file: Path) -> bytes | None:
        if file not in self._open and (file := file.resolve()) not in self._open:
            data = _on_disk(file)
            self._open[file] = _Open(data, digest(data))
        return self._open[file].data

    def edit(self, label: str, contents: Mapping[Path, bytes | None]) -> Edit | None:
        """One step of the history, if it changes anything."""
        different = {file.resolve(): data for file, data in contents.items() if data != self.read(file)}
        if not different:
            return None
        edit = Edit(label, {file: Splice.between(self.read(file), data) for file, data in different.items()})
        self.done.append(edit)
        self.undone.clear()
        self._apply(edit)
        return edit

    def undo(self) -> Edit:
        """Gives the edit that took the last one back."""
        self.undone.append(self.done.pop())
        self._apply(edit := self.undone[-1].reversed())
        return edit

    def redo(self) -> Edit:
        self.done.append(edit := self.undone.pop())
        self._apply(edit)
        return edit

    def save(self) -> None:
        """All of it, or nothing while there is a conflict. Scenes go last, as they name the other files."""
        self.notice(self.unsaved)
        if self.conflicts:
            return
        files = sorted(self.unsaved, key=lambda file: file.suffix != ".toml")
        try:
            with ExitStack() as written:  # as it unwinds, they take their places, from the last
                for file in files:
                    if file.exists() and not file.stat().st_mode & stat.S_IWUSR:
                        raise OSError(errno.EACCES, "it is read-only")
                    written.enter_context(replacing(file)).write_bytes(self._open[file].data or b"")
        except OSError as error:
            raise SceneError(f"{shown(file)} cannot be written ({error.strerror}).") from None
        finally:
            self.notice(files)

    def notice(self, files: Iterable[Path]) -> None:
        """These may have changed on disk. One with no unsaved edit is reloaded."""
        for file in map(Path.resolve, files):
            if (one := self._open.get(file)) is None:
                self.changed.add(file)
            elif digest(data := _on_disk(file)) == one.base:
                self._settle(file)
            elif data == one.data:
                one.base, one.unsaved = digest(data), False
                self._settle(file)
            elif not one.unsaved:
                (self.reload if file in self._on_show else self._forget)(file)
            elif file not in self.conflicts:
                self.conflicts.append(file)
        self._keep()

    def reload(self, file: Path) -> None:
        """It is an edit like any other, so undoing it brings back what was here."""
        data = _on_disk(file)
        self._open[file].base = digest(data)
        if edit := self.edit(f"Reload {file.name}", {file: data}):
            edit.before = edit.after = Place(file) if file in self._on_show else None
        self._open[file].put(data)
        self._settle(file)
        self._keep()

    def keep_mine(self, file: Path) -> None:
        """The next save replaces what is on disk now. Undoing brings that back."""
        mine = self._open[file].data
        self.reload(file)
        self.edit(f"Keep my {file.name}", {file: mine})

    def discard(self) -> None:
        """On leaving without saving."""
        self.recovery.keep({})

    def close(self) -> None:
        self.recovery.close()

    def _settle(self, file: Path) -> None:
        if file in self.conflicts:
            self.conflicts.remove(file)

    def _forget(self, file: Path) -> None:
        """Or an undo would take back, out of sight, what the author wrote in another program."""
        del self._open[file]
        self._settle(file)
        self.changed.add(file)
        for edits in (self.done, self.undone):
            for edit in edits:
                edit.splices.pop(file, None)
            edits[:] = [edit for edit in edits if edit.splices]

    def _apply(self, edit: Edit) -> None:
        for file, splice in edit.splices.items():
            one = self._open[file]
            one.put(splice.applied(one.data))
            if one.data is None and one.base:  # a file that has been saved is never deleted
                del self._open[file]
                self.read(file)
        self.changed |= edit.splices.keys()
        self._keep()

    def _keep(self) -> None:
        unsaved = ((file, self._open[file]) for file in self.unsaved)
        self.recovery.keep({file: Draft(one.data or b"", one.base) for file, one in unsaved})

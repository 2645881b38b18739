"""Puts a new build in the place of an earlier one, and keeps what the author did to that."""

from __future__ import annotations

import hashlib
import json
import os
import secrets
import shutil
import tempfile
from pathlib import Path, PurePosixPath

from tidewright.ecs.world.errors import InvalidValueError
from tidewright.systems.replay.library import unused_path

MANIFEST = ".tidewright-ship"
"""Lists what `ship` put in a folder, which tells that from the author's own."""
FOLDER = "folder"
Contents = dict[str, str]
"""Each path within a folder, and a digest of what is there."""


def check_replaceable(out: Path) -> None:
    if out.exists() and not (out.is_dir() and ((out / MANIFEST).is_file() or not any(out.iterdir()))):
        raise InvalidValueError(f"{out} exists and was not made by `tidewright ship`; nothing was changed.")
    if Path.cwd().resolve().is_relative_to(out.resolve()):
        raise InvalidValueError(
            f"{out} holds the working folder, so it cannot be replaced. Ship from outside it."
        )


def replace(built: Path, out: Path) -> list[str]:
    """Moves `built` to `out`, and returns notes for the author. On any error, `out` stays as it was."""
    check_replaceable(out)
    real, new, notes = out.resolve(), _contents(built), []
    old, listed = _contents(real) if real.exists() else {}, _listed(real)
    if listed is None:  # so any file may be the author's, and the whole folder is kept
        tops = {name.partition("/")[0] for name in new}
        kept = [name for name in old if name.partition("/")[0] not in tops]
    else:
        kept = _authors(out, listed, old, new)
    real.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(
        prefix=".tidewright-", dir=real.parent, ignore_cleanup_errors=True
    ) as near:
        draft = Path(shutil.move(built, Path(near, "new")))
        (draft / MANIFEST).write_text(json.dumps({"format": 1, "files": new}, indent=0), encoding="utf-8")
        for name in kept:
            _copy(real / name, draft / name)
        if not real.exists():
            draft.rename(real)
            return []
        # Not within `near`, which is deleted whatever happens.
        suffix = "-before" if listed is None else f"-before-{secrets.token_hex(3)}"
        aside = unused_path(real.with_name(real.name + suffix))
        real.rename(aside)
        try:
            draft.rename(real)
        except BaseException:
            aside.rename(real)
            raise
        if listed is None:
            notes.append(f"The earlier {out} had no list of its files, so it is kept whole as {aside.name}.")
        else:
            aside.rename(Path(near, "old"))
    if files := [name for name in kept if old[name] != FOLDER]:
        notes.append(f"Kept what you added or changed: {some(files)}.")
    return notes


def some(names: list[str], most: int = 8) -> str:
    return ", ".join(names[:most]) + f" and {len(names) - most} more" * (len(names) > most)


def _authors(out: Path, listed: Contents, old: Contents, new: Contents) -> list[str]:
    """What the author added or changed. Raises if the new build has changed the same."""
    kept = [name for name, digest in old.items() if digest not in (listed.get(name), new.get(name))]
    clashes = [
        name
        for name in kept
        if (name in new and (new[name] != listed.get(name) or FOLDER in (new[name], old[name])))
        or any(new.get(str(up), FOLDER) != FOLDER for up in PurePosixPath(name).parents)
    ]
    if clashes:
        raise InvalidValueError(
            f"The new build would replace what you added to or changed in {out}: {some(clashes)}. "
            "Move that away, or choose another --out; nothing was changed."
        )
    return kept


def _listed(out: Path) -> Contents | None:
    """None if the list is damaged, or empty as version 0.1.0 left it."""
    if not (out / MANIFEST).exists():
        return {}
    try:
        manifest = json.loads((out / MANIFEST).read_text(encoding="utf-8-sig"))
        return dict(manifest["files"]) if manifest["format"] == 1 else None
    except (ValueError, KeyError, TypeError):
        return None


def _contents(folder: Path) -> Contents:
    def fail(error: OSError) -> None:
        raise error

    contents = {}
    for place, inner, names in os.walk(folder, onerror=fail):
        for path in (Path(place, name) for name in sorted(inner + names)):
            if path != folder / MANIFEST:
                contents[path.relative_to(folder).as_posix()] = _digest(path)
    return contents


def _digest(path: Path) -> str:
    if path.is_symlink():
        return f"link to {path.readlink()}"
    if not path.is_file():
        return FOLDER if path.is_dir() else "special"
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def _copy(source: Path, place: Path) -> None:
    place.parent.mkdir(parents=True, exist_ok=True)
    if source.is_dir() and not source.is_symlink():
        place.mkdir(exist_ok=True)
    else:
        place.unlink(missing_ok=True)
        shutil.copy2(source, place, follow_symlinks=False)

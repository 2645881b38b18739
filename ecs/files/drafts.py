"""Files that the editor has changed and not yet saved. Loading reads the draft in place of the file."""

from pathlib import Path

drafts: dict[Path, Path] = {}
"""By the resolved path of the author's file, which may not exist yet."""


def draft_or(path: Path) -> Path:
    return drafts.get(path.resolve(), path) if drafts else path

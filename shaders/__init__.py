"""The GLSL sources and their one loader."""

import re
from collections.abc import Iterator, Mapping
from pathlib import Path

ROOT = Path(__file__).parent
_INCLUDE = re.compile(r'^\s*#include\s+"([^"]+)"\s*$')


def load(name: str | Path, *, version: int = 330, defines: Mapping[str, object] | None = None) -> str:
    """Return a shader's source with its version line, `defines` and every `#include "file"`.

    Names are looked up beside the including file, then in this folder. Each file is included once.
    """
    lines = [f"#version {version} core"]
    lines += [f"#define {key} {value}" for key, value in (defines or {}).items()]
    lines += [line for _, _, line in source_lines(ROOT / name, set())]
    return "\n".join(lines) + "\n"


def source_lines(path: Path, seen: set[Path]) -> Iterator[tuple[Path, int, str]]:
    """Each line with its file and number, and includes expanded. The files in `seen` are left out."""
    if path.resolve() in seen:
        return
    seen.add(path.resolve())
    for number, line in enumerate(path.read_text(encoding="utf-8-sig").splitlines(), start=1):
        if match := _INCLUDE.match(line):
            found = [file for file in (path.parent / match[1], ROOT / match[1]) if file.is_file()]
            if not found:
                raise FileNotFoundError(f"{path}, line {number}: there is no {match[1]!r} to include")
            yield from source_lines(found[0], seen)
        else:
            yield path, number, line

"""Checks which folder may import which (docs/architecture.md). `python run.py lint` runs it."""

import ast
import sys
from pathlib import Path

ROOT = Path(__file__).parent.parent
BENEATH = {"ecs": (), "shaders": (), "assets": (), "systems": ("ecs", "shaders", "assets")}
GRAPHICS = ("arcade", "pyglet", "moderngl")


def imported_names(path, module):
    """(line, dotted name) for each import, and each attribute taken from the package itself."""
    nodes = list(ast.walk(ast.parse(path.read_text(encoding="utf-8"))))
    aliases = set()
    for node in nodes:
        if isinstance(node, ast.Import):
            yield from ((node.lineno, alias.name) for alias in node.names)
            aliases |= {alias.asname or alias.name for alias in node.names if alias.name == "tidewright"}
        elif isinstance(node, ast.ImportFrom):
            base = [*(module[: -node.level] if node.level else ()), *filter(None, [node.module])]
            yield from ((node.lineno, ".".join([*base, alias.name])) for alias in node.names)
    for node in nodes:
        if isinstance(node, ast.Attribute) and isinstance(node.value, ast.Name) and node.value.id in aliases:
            yield node.lineno, f"tidewright.{node.attr}"


def allowed(parts, name, public):
    folder, (package, *inner) = parts[0], name.split(".")
    if package != "tidewright":
        return not (folder == "ecs" and package in GRAPHICS)
    if folder in BENEATH:
        return bool(inner) and inner[0] in (folder, *BENEATH[folder])
    if folder == "app":
        return inner[:1] != ["scenes"]
    return not inner or inner[0] in public or (folder == "scenes" and inner[:2] == list(parts[:2]))


def violations(root, public):
    for folder in (*BENEATH, "app", "scenes", "examples"):
        for path in sorted((root / folder).rglob("*.py")):
            parts = path.relative_to(root).with_suffix("").parts
            module = ["tidewright", *parts[folder == "app" :]]
            for line, name in imported_names(path, module):
                if not allowed(parts, name, public):
                    yield f"{path.relative_to(root).as_posix()}:{line}: {folder}/ may not use {name}"


if __name__ == "__main__":
    import tidewright

    found = list(violations(ROOT, tidewright.__all__))
    print("\n".join(found) or "Import rules hold.")
    sys.exit(bool(found))

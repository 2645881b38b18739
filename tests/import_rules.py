"""Enforces the layers of docs/engine/architecture.md. `python run.py lint` runs it."""

import ast
import graphlib
import sys
from pathlib import Path

ROOT = Path(__file__).parent.parent
LAYERS = [
    "app",  # the public names, and the program's two entry points
    "app/commands",
    "app/editor",
    "app/tools",
    "app/shell",
    "app/matches",
    "app/projects app/terminal",
    "systems/net",
    "systems/turns systems/overlays",
    "systems/replay systems/ui systems/navigation systems/tiles",
    "systems/water systems/liquid systems/sprite_animation",
    "systems/physics systems/render systems/animation",
    "systems/gpu systems/input systems/audio systems/text",
    "systems/storage systems/translation",
    "ecs/state",
    "ecs/files",
    "ecs/scene",
    "ecs/world assets shaders",
]
"""A folder imports only from the rows beneath its own, even for types."""
DEPTH = {folder: depth for depth, row in enumerate(LAYERS) for folder in row.split()}
GAMES = ("scenes", "examples", "app/templates")
"""These use only the public API, and their own folder."""
NODE = "ecs/scene/node.py"
NO_CIRCLES = "app/shell/"
GRAPHICS = ("arcade", "pyglet", "moderngl")
OVERRIDDEN = {
    "_enter_tree", "_ready", "_decorate", "_input", "_unhandled_input", "_physics_process", "_process",
    "_exit_tree", "_draw", "_migrate", "_get_minimum_size", "_reset", "_show", "_animate", "_ask",
    "_attached", "_detaching", "_process_mode_changed", "_save_state", "_load_state", "_measured",
    "_asdict", "_field_defaults", "_fields", "_make", "_replace",
}  # fmt: skip
"""Open despite the underscore: nodes' callbacks and hooks, and a named tuple's members."""


class Module:
    def __init__(self, root, path):
        self.file = path.relative_to(root).as_posix()
        self.place = self.file.removesuffix(".py").removesuffix("/__init__")
        self.folder = folder_of(self.place)
        self.nodes = list(ast.walk(ast.parse(path.read_text(encoding="utf-8"))))

    def imports(self):
        """(line, dotted name) for each import, and each attribute taken from the package itself."""
        package = ["tidewright", *self.file.removeprefix("app/").split("/")]
        aliases = set()
        for node in self.nodes:
            if isinstance(node, ast.Import):
                yield from ((node.lineno, alias.name) for alias in node.names)
                aliases |= {alias.asname or alias.name for alias in node.names if alias.name == "tidewright"}
            elif isinstance(node, ast.ImportFrom):
                base = [*(package[: -node.level] if node.level else ()), *filter(None, [node.module])]
                yield from ((node.lineno, ".".join([*base, alias.name])) for alias in node.names)
        for node in self.nodes:
            if isinstance(node, ast.Attribute) and getattr(node.value, "id", None) in aliases:
                yield node.lineno, f"tidewright.{node.attr}"

    def defines(self):
        for node in self.nodes:
            if isinstance(node, ast.Attribute) and isinstance(node.ctx, ast.Store) and is_own(node):
                yield node.attr
            for member in node.body if isinstance(node, ast.ClassDef | ast.Module) else ():
                targets = getattr(member, "targets", [getattr(member, "target", member)])
                yield from (getattr(one, "id", getattr(one, "name", "")) for one in targets)

    def private_uses(self):
        """(line, name) for each private member of another object, however it is spelt."""
        for node in self.nodes:
            if isinstance(node, ast.Attribute) and not is_own(node) and ast.unparse(node.value) != "esper":
                name = node.attr
            elif isinstance(node, ast.Call) and getattr(node.func, "id", "") in (
                "delattr",
                "getattr",
                "hasattr",
                "setattr",
            ):
                name = str(getattr(node.args[1], "value", ""))
            else:
                continue
            if is_private(name):
                yield node.lineno, name


def is_own(attribute):
    return ast.unparse(attribute.value) in ("self", "cls", "super()")


def is_private(name):
    return name.startswith("_") and not name.startswith("__") and name not in OVERRIDDEN


def place_of(name):
    parts = name.split(".")[1:]
    return "/".join(
        parts if parts and parts[0] in ("assets", "ecs", "scenes", "shaders", "systems") else ["app", *parts]
    )


def folder_of(place):
    """A game is a folder of its own."""
    if place.startswith("scenes/"):
        return "/".join(place.split("/")[:2])
    holders = [folder for folder in (*DEPTH, *GAMES) if f"{place}/".startswith(f"{folder}/")]
    return max(holders, key=len, default=place)


def may_import(folder, name, public):
    package, *inner = name.split(".")
    if package != "tidewright":
        if package == "esper":
            return folder == "ecs/world"
        return not (package in GRAPHICS and folder.startswith("ecs/"))
    other = folder_of(place_of(name))
    if other == folder:
        return True
    if folder.startswith(GAMES):
        return not inner or inner[0] in public
    return DEPTH.get(other, -1) > DEPTH[folder] and not any(map(is_private, inner))


def circle_among(modules):
    places = {module.place for module in modules}
    graph = {
        module.place: {
            place if place in places else place.rpartition("/")[0]
            for place in (place_of(name) for _, name in module.imports() if name.startswith("tidewright."))
        }
        for module in modules
    }
    try:
        graphlib.TopologicalSorter(graph).prepare()
    except graphlib.CycleError as error:
        yield f"a circle of imports: {' <- '.join(error.args[1])}"


def violations(root, public):
    tops = ("app", "assets", "ecs", "examples", "scenes", "shaders", "systems")
    modules = [Module(root, path) for top in tops for path in sorted((root / top).rglob("*.py"))]
    defined = {(module.folder, name) for module in modules for name in module.defines()}
    engines = {name for _, name in defined}  # a library's private names are its importer's business
    of_node = {name for module in modules if module.file == NODE for name in module.defines()}
    for module in modules:
        folder, imports = module.folder, list(module.imports())
        if folder not in DEPTH and not folder.startswith(GAMES):
            if imports:
                yield f"{module.file}: {folder} has no place among the layers"
            continue
        if folder == "app" and module.place.count("/") + module.file.endswith("/__init__.py") > 1:
            yield f"{module.file}: its folder has no place among the layers"
        for line, name in imports:
            if not may_import(folder, name, public):
                yield f"{module.file}:{line}: {folder} may not import {name}"
        for line, name in module.private_uses():
            # A folder that sets one of Node's names on its own objects does not thereby own it.
            own = (folder, name) in defined and (name not in of_node or folder in ("ecs/scene", "ecs/world"))
            if name in engines and not own:
                yield f"{module.file}:{line}: {name} is private to another folder"
    yield from circle_among([module for module in modules if module.file.startswith(NO_CIRCLES)])


if __name__ == "__main__":
    import tidewright

    found = list(violations(ROOT, tidewright.__all__))
    print("\n".join(found) or "The layers hold.")
    sys.exit(bool(found))

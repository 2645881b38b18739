"""Writes docs/reference/api.md from the public names' docstrings: `.venv/bin/python docs/make_api.py`."""

import ast
import functools
import inspect
import re
import textwrap
import typing
from pathlib import Path

import tidewright as tw
from tidewright.ecs.scene.signal import BoundSignal
from tidewright.systems.animation.tweeners import PropertyTweener, Tweener
from tidewright.systems.water.node import WaterReading
from tidewright.systems.water.solver import GaugeRecord, WaterSample

PAGE = Path(__file__).parent / "reference" / "api.md"
INTRODUCTION = """# API reference

Every name here is in `tidewright`, and **only what this page lists is public**. [Later releases keep
it](../making/shipping.md#what-later-releases-keep). `docs/make_api.py` makes the page from the docstrings.

A `Point` is any pair of numbers, such as a `Vector2`. A `ColorLike` is a `Color`, `"#rrggbb[aa]"`, or
three or four numbers. A `Plugin` is a function that takes a tree.
`F32`, `F64` and `Mask` are numpy arrays.
"""
RETURNED = (BoundSignal, GaugeRecord, PropertyTweener, Tweener, WaterReading, WaterSample)
"""Authors use these classes' members, but never need their names."""
CALLBACKS = {
    "Node": "_enter_tree _ready _decorate _input _unhandled_input _physics_process _process _exit_tree",
    "Control": "_get_minimum_size",
    "turns.Table": "_reset _show _animate _ask",
}
UNLISTED = {
    "BoundSignal": "__init__",
    "Canvas": "__init__",
    "Coach": "__init__",
    "Control": "move_child",
    "InputEvent": "__init__ command",
    "InputMap": "check defaults",
    "KinematicCollision2D": "__init__",
    "PackedScene": "__init__",
    "PropertyTweener": "target path end relative fixed_start start cosmetic_start",
    "RandomNumberGenerator": "state",
    "RayHit": "__init__",
    "Signal": "name",
    "Snapshot": "__init__ document arrays types shared grafts",
    "System": "seconds process",
    "Tree": "__init__ serialiser index deferred cosmetic_writes streams stepping saved_types known_by_path"
    " extras",
    "Tween": "__init__",
    "Tweener": "duration delay transition ease begun done",
    "View": "__init__ having fingerprint",
    "World": "__init__ store",
}
"""What the engine's own parts need of each other, and is promised to nobody."""
AREAS = {
    "ecs": "Tree and entities",
    "systems.water": "Water",
    "systems.physics.hull": "Water",
    "systems.physics": "Physics",
    "systems.navigation": "Navigation",
    "systems.input": "Input",
    "systems.render": "Drawing",
    "systems.animation": "Time and animation",
    "systems.sprite_animation": "Time and animation",
    "systems.audio": "Sound",
    "systems.ui": "Controls",
    "systems.translation": "Translation",
    "systems.turns": "Turn-based games",
    "": "Games, replays and tests",
}


def public_things():
    for name in tw.__all__:
        thing = getattr(tw, name)
        if inspect.ismodule(thing):
            yield from ((f"{name}.{inner}", getattr(thing, inner)) for inner in thing.__all__)
        else:
            yield name, thing
    yield from ((kind.__name__, kind) for kind in RETURNED)


def is_class(thing):
    return inspect.isclass(thing) and not typing.get_origin(thing)


def definition(thing):
    return ast.parse(textwrap.dedent(inspect.getsource(thing))).body[0]


def signature(name, function):
    arguments = re.sub(r"^(self|cls)(: Node)?(, )?", "", ast.unparse(function.args))
    returns = ast.unparse(function.returns) if function.returns else "None"
    line = f"{name}({arguments})" + ("" if returns == "None" else f" -> {returns}")
    return line.replace("[Processor]", "[esper.Processor]")


def documented(body):
    """Each statement, with the docstring that follows it."""
    for node, following in zip(body, [*body[1:], None], strict=True):
        has_one = isinstance(following, ast.Expr) and isinstance(following.value, ast.Constant)
        yield node, following.value.value if has_one else None


def attributes_set_by(constructor):
    for node, doc in documented(constructor.body):
        if isinstance(node, ast.Assign | ast.AnnAssign):
            target = node.target if isinstance(node, ast.AnnAssign) else node.targets[0]
            hint = f": {ast.unparse(node.annotation)}" if isinstance(node, ast.AnnAssign) else ""
            for one in getattr(target, "elts", [target]):
                if isinstance(one, ast.Attribute) and ast.unparse(one.value) == "self":
                    yield one.attr, one.attr + hint, doc


def without_units(line):
    line = re.sub(r"Annotated\[(.*), Quantity\(.*\)\]", r"\1", line)
    line = re.sub(
        r"\b(?:Metres|MetresPerSecond|Seconds|PerSecond|Radians)\[(.*?)\](?= = |$|\]\()", r"\1", line
    )
    return re.sub(r", unit='.*'|(?<=Setting)\[float\](?=\()", "", line)


def members(cls):
    """Each member that one class defines, as (name, how it is written, docstring)."""
    attributes = []
    for node, doc in documented(definition(cls).body):
        if isinstance(node, ast.FunctionDef):
            decorators = [ast.unparse(decorator) for decorator in node.decorator_list]
            if node.name == "__init__":
                yield node.name, signature(cls.__name__, node), ast.get_docstring(node)
                attributes = [one for one in attributes_set_by(node) if not hasattr(cls, one[0])]
            elif "property" in decorators:
                yield node.name, f"{node.name}: {ast.unparse(node.returns)}", ast.get_docstring(node)
            elif not any(decorator.endswith(("overload", ".setter")) for decorator in decorators):
                yield node.name, signature(node.name, node), ast.get_docstring(node)
        elif isinstance(node, ast.Assign | ast.AnnAssign):
            target = node.target if isinstance(node, ast.AnnAssign) else node.targets[0]
            if isinstance(target, ast.Tuple):
                yield from ((one.id, f"{one.id} = {getattr(cls, one.id)!r}", doc) for one in target.elts)
            else:
                # A descriptor's own arguments mean nothing to an author.
                hidden = r"(: _\w+)? = (Bits|Forwarded|Ranged|_\w+)\(.*|(?<=\])\(\)$"
                yield target.id, without_units(re.sub(hidden, "", ast.unparse(node))), doc
    yield from attributes


@functools.cache
def class_names():
    return {thing: name for name, thing in public_things() if is_class(thing)}


def public_base(cls):
    return next((base for base in cls.__mro__[1:] if base in class_names()), None)


def public_members(cls):
    """What it inherits from private classes is listed as its own."""
    name, base = class_names()[cls], public_base(cls)
    seen = set(UNLISTED.get(name, "").split())
    for owner in cls.__mro__:
        if owner.__module__.startswith("tidewright") and not (base and issubclass(base, owner)):
            underscored = [*CALLBACKS.get(name, "").split(), *["__init__"] * (owner is cls)]
            for member, text, doc in members(owner):
                if member not in seen and (member[0] != "_" or member in underscored):
                    seen.add(member)
                    yield member, text, doc


def link(name):
    return f"[{name}](#{name.lower().replace('.', '')})"


def describe_class(cls):
    if cls in RETURNED:
        yield "The engine gives you these; the name is not in `tidewright`.\n"
    if base := public_base(cls):
        yield f"Extends {link(class_names()[base])}.\n"
    yield f"{ast.get_docstring(definition(cls)) or ''}\n"
    for _, text, doc in public_members(cls):
        yield f"- `{text}`" + (f": {' '.join(doc.split())}" if doc else "")


def page():
    things = dict(public_things())
    sections = {title: [] for title in AREAS.values()}
    for name, thing in sorted(things.items()):
        module = getattr(thing, "__module__", "tidewright.ecs").removeprefix("tidewright.")
        module = "systems.turns" if name.startswith("turns.") else module
        sections[next(title for prefix, title in AREAS.items() if module.startswith(prefix))].append(name)
    lines = [INTRODUCTION]
    for title, names in sections.items():
        lines.append(f"- **{title}:** {', '.join(map(link, names))}")
    for title, names in sections.items():
        lines.append(f"\n## {title}")
        for name in names:
            lines.append(f"\n### {name}\n")
            if typing.get_origin(thing := things[name]):
                lines.append(f"The type `{re.sub(r'[a-z_.]+[.](?=[A-Z])', '', repr(thing))}`.")
            elif inspect.isclass(thing):
                lines += describe_class(thing)
            elif inspect.isfunction(thing):
                lines += [f"`{signature(name, definition(thing))}`\n", inspect.getdoc(thing) or ""]
            else:
                lines.append(f"`{thing!r}`")
    return re.sub(r"\n{3,}", "\n\n", "\n".join(lines)) + "\n"


if __name__ == "__main__":
    PAGE.write_text(page(), encoding="utf-8")

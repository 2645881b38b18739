"""What is promised to programs. `python -m tests.docs.surface` adds what is new to surface.json.

It refuses to record a broken promise. After a release, mend the code and never the file.
"""

import argparse
import contextlib
import dataclasses
import enum
import functools
import inspect
import io
import json
import runpy
import sys
from inspect import Parameter
from pathlib import Path

from tests.fixtures.record import FOLDER, shipped_games
from tidewright import cli

PINS = Path(__file__).with_name("surface.json")
ANY = "..."
"""A value that is not plain enough to pin."""


def plain(value):
    value = value.value if isinstance(value, enum.Enum) else value
    if isinstance(value, tuple | list):
        return ANY if ANY in (items := [plain(one) for one in value]) else f"({', '.join(items)})"
    return repr(value) if value is None or isinstance(value, bool | int | float | str) else ANY


def arguments(function):
    """A list such as ["a", "b=1", "*rest", "*c=2", "**more"]. Here "*c=2" goes only by keyword."""
    marks = {Parameter.VAR_POSITIONAL: "*", Parameter.KEYWORD_ONLY: "*", Parameter.VAR_KEYWORD: "**"}
    return [
        marks.get(one.kind, "") + one.name + (f"={plain(one.default)}" * (one.default is not one.empty))
        for one in inspect.signature(function).parameters.values()
        if one.name != "self"
    ]


def python_surface():
    reference = runpy.run_path(Path(__file__).parents[2] / "docs" / "make_api.py")
    for name, thing in reference["public_things"]():
        if not reference["is_class"](thing):
            yield name, arguments(thing) if inspect.isfunction(thing) else plain(thing)
            continue
        names = reference["class_names"]()
        yield name, {"is": [names[base] for base in thing.__mro__[1:] if base in names]}
        record = dataclasses.is_dataclass(thing) or issubclass(thing, tuple)
        if record and not (
            thing in reference["RETURNED"] or "__init__" in reference["UNLISTED"].get(name, "")
        ):
            yield f"{name}.__init__", arguments(thing)
        for member, _, _ in reference["public_members"](thing):
            value = getattr(thing, member, ...)
            if inspect.isroutine(value) and not hasattr(value, "__set_name__"):
                yield f"{name}.{member}", arguments(value)
            else:
                yield f"{name}.{member}", plain(getattr(value, "default", value))


def command_surface():
    parser = cli.build_parser()
    (commands,) = (one for one in parser._actions if isinstance(one, argparse._SubParsersAction))
    yield "tidewright --version", plain("--version" in parser._option_string_actions)
    for name, command in commands.choices.items():
        needed = [one for one in command._actions if not one.option_strings or one.required]
        yield (
            f"tidewright {name}",
            [(one.metavar or one.dest) + f"={ANY}" * (not one.required) for one in needed],
        )
        for flag, action in command._option_string_actions.items():
            if action.dest != "help":
                facts = {"default": [plain(action.default)], "values": [action.nargs != 0]}
                yield f"tidewright {name} {flag}", facts | {"choices": list(action.choices or ())}
    for game in shipped_games():
        yield f"game {game.name} {game.mode}", {one.name: list(one.choices) for one in game.options}


def output_surface():
    project = str(FOLDER / "project")
    for words in (["simulate", project, "--ticks", "1", "--backend", "numpy"], ["check", project]):
        with contextlib.redirect_stdout(io.StringIO()) as output:
            assert cli.main(words) == 0
        yield f"output of {words[0]}", {"keys": list(json.loads(output.getvalue()))}


@functools.cache
def surface():
    return dict([*python_surface(), *command_surface(), *output_surface()])


def still_takes(old, new):
    """Whether every call that suited the arguments `old` means the same with `new`."""
    positional = [one for one in new if one[0] != "*"]
    kept = set()
    for place, one in enumerate(old):
        now = new if one[0] == "*" else positional[place : place + 1]
        fits = [other for other in now if _allows(one, other)]
        if not fits:
            return False
        kept.update(fits)
    return all("=" in one or one.startswith("**") for one in new if one not in kept)


def _allows(old, new):
    (name, _, default), (new_name, _, new_default) = old.partition("="), new.partition("=")
    same_name = new_name in (name, name.removeprefix("*"))
    return same_name and (not default or new_default == default or (default == ANY and bool(new_default)))


def keeps(old, new):
    if isinstance(old, list):
        return isinstance(new, list) and still_takes(old, new)
    if isinstance(old, dict):
        return isinstance(new, dict) and all(key in new and set(old[key]) <= set(new[key]) for key in old)
    return isinstance(new, str) and old in (ANY, new)


def broken_promises(pins, now):
    for name, old in pins.items():
        owner, _, member = name.rpartition(".")
        bases = now[owner].get("is", []) if isinstance(now.get(owner), dict) else []
        found = [now[key] for key in (name, *(f"{base}.{member}" for base in bases)) if key in now]
        if not found:
            yield f"{name} is gone"
        elif not keeps(old, found[0]):
            yield f"{name} was {old}, and is now {found[0]}"


def pinned():
    return json.loads(PINS.read_text(encoding="utf-8"))


if __name__ == "__main__":
    if broken := list(broken_promises(pinned() if PINS.exists() else {}, surface())):
        sys.exit("\n".join(broken))
    entries = sorted(((pinned() if PINS.exists() else {}) | surface()).items())
    lines = ",\n".join(f"{json.dumps(name)}: {json.dumps(value)}" for name, value in entries)
    PINS.write_text(f"{{\n{lines}\n}}\n", encoding="utf-8")

"""Finds where simulation code reads a clock, or draws from randomness that no snapshot holds.

It reads the source, and so costs a tick nothing.
"""

from __future__ import annotations

import ast
import datetime
import inspect
import os
import random
import time
from collections.abc import Iterable, Iterator
from types import FunctionType
from typing import Any

from tidewright.ecs.world.random import RandomNumberGenerator
from tidewright.ecs.world.slips import Place, warn
from tidewright.ecs.world.source import Source, authors_function, methods_of, source_of

CLOCK = "reads a clock, so replays would differ. Add up `delta`, count `tree.tick`, or use a tw.Timer."
CHANCE = (
    "is randomness that no save holds, so replays would differ. Draw from `self.get_tree().rng`, "
    "or from its `cosmetic_rng` for what is only shown or heard."
)
SLEEP = "stops the whole game. Connect a method to `self.get_tree().create_timer(seconds).timeout`."
_CLOCKS = [
    *(
        getattr(time, name + unit)
        for name in ("time", "monotonic", "perf_counter", "process_time", "thread_time")
        for unit in ("", "_ns")
    ),
    *(datetime.datetime.now, datetime.datetime.utcnow, datetime.datetime.today, datetime.date.today),
]
_FRAME_CALLBACKS = ("_process", "_draw", "_decorate")


def review_system(kind: type) -> None:
    """For a system, or a turn-based game's rules, all of whose public methods the simulation calls."""
    for place, message in impure_calls(kind, [name for name, _ in methods_of(kind) if name[0] != "_"]):
        warn(message, place)


def impure_calls(kind: type, entries: Iterable[str]) -> Iterator[tuple[Place, str]]:
    """In the methods that `entries` name, and the author's functions that those lead to."""
    entries = set(entries)
    todo = [(kind, function) for name, function in methods_of(kind) if name in entries]
    for owner, function in todo:
        source = source_of(function)
        for node in source.nodes:
            if isinstance(node, ast.Call) and (fault := _fault(node, source)):
                yield source.place(node), f"In the simulation, `{ast.unparse(node.func)}` {fault}"
        todo += [one for one in dict.fromkeys(_reached(owner, source)) if one not in todo]


def _reached(kind: type, source: Source) -> Iterator[tuple[type, FunctionType]]:
    calls = [node for node in source.nodes if isinstance(node, ast.Call)]
    transient = (call for call in calls if any(one.arg == "transient" for one in call.keywords))
    for_show = {node for call in transient for argument in call.args for node in ast.walk(argument)}
    known = [one for one in source.function.__globals__.values() if inspect.isclass(one)]
    simulated = [one for one in known if getattr(one, "cosmetic", False) is not True]
    for node in source.nodes:
        if node in for_show or not isinstance(node, ast.Name | ast.Attribute):
            continue
        if function := authors_function(source.named(node)):
            yield object, function
        elif isinstance(node, ast.Attribute) and node.attr not in _FRAME_CALLBACKS:
            # Another object's class is not known, but it will do that only one in sight has such a method.
            owners = [kind] if source.own(node) else [one for one in known if node.attr in vars(one)]
            if len(owners) == 1 and (source.own(node) or owners[0] in simulated):
                yield from ((owners[0], one) for name, one in methods_of(owners[0]) if name == node.attr)


def _fault(call: ast.Call, source: Source) -> str:
    called = source.named(call.func)
    if called is time.sleep:
        return SLEEP
    if inspect.isbuiltin(called) and called in _CLOCKS:
        return CLOCK
    holder = source.named(call.func.value) if isinstance(call.func, ast.Attribute) else None
    if called is os.urandom or _is_generator(holder) or _is_generator(getattr(called, "__self__", None)):
        return CHANCE
    module, name = (str(getattr(called, key, "")) for key in ("__module__", "__name__"))
    if module == "secrets" or (module, name) in (("uuid", "uuid1"), ("uuid", "uuid4")):
        return CHANCE
    seeds = called is random.Random or (module.startswith("numpy.random") and name == "default_rng")
    return CHANCE if called is random.SystemRandom or (seeds and not (call.args or call.keywords)) else ""


def _is_generator(value: Any) -> bool:
    """numpy's are told by name, as importing them is slow."""
    numpys = type(value).__module__.startswith("numpy.random") and hasattr(value, "standard_normal")
    return numpys or isinstance(value, random.Random | RandomNumberGenerator)

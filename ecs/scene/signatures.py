"""Catches callbacks of the wrong shape where they are defined: a traceback would not show them."""

import inspect
from typing import get_origin

from tidewright.ecs.scene.handlers import WAIT, suspends
from tidewright.ecs.scene.signal import Signal
from tidewright.ecs.world.errors import InvalidValueError
from tidewright.ecs.world.slips import place_of

ARGUMENTS = {
    "_enter_tree": (),
    "_ready": (),
    "_decorate": (),
    "_exit_tree": (),
    "_physics_process": ("delta",),
    "_process": ("delta",),
    "_input": ("event",),
    "_unhandled_input": ("event",),
    "_draw": ("canvas",),
}


def check_callbacks(cls: type) -> None:
    for name, value in vars(cls).items():
        if value is Signal or get_origin(value) is Signal:
            raise InvalidValueError(
                f"In {cls.__name__}, end the signal with (), as in `{name} = tw.Signal[int]()`."
            )
    for name, arguments in ARGUMENTS.items():
        if not inspect.isfunction(method := vars(cls).get(name)):
            continue
        if suspends(method):
            raise InvalidValueError(
                f"{place_of(method)}: {cls.__name__}.{name} cannot be async or yield. {WAIT}"
            )
        try:
            inspect.signature(method).bind("self", *arguments)
        except TypeError:
            wanted = ", ".join(("self", *arguments))
            fix = f"In {cls.__name__}, write `def {name}({wanted})`."
            raise InvalidValueError(f"{place_of(method)}: {fix}") from None

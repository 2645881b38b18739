"""The errors that Tidewright raises on purpose."""

import difflib
from collections.abc import Iterable


class TidewrightError(Exception):
    """A mistake in what the engine was given. The message names the cause and stands alone."""


class InvalidValueError(TidewrightError, ValueError):
    """An argument or setting is out of range or has the wrong shape."""


class FreedError(TidewrightError):
    """A node or entity was used after it was freed."""


class StateError(TidewrightError):
    """Simulation state cannot be saved, restored or written at this moment."""


def suggestion(wrong: str, valid: Iterable[str]) -> str:
    """The end of a message about an unknown name: the nearest valid one, or else a list of them."""
    names = sorted(valid)
    if nearest := difflib.get_close_matches(wrong, names, n=1):
        return f" Did you mean {nearest[0]!r}?"
    return f" Choose from: {', '.join(names)}." if 0 < len(names) <= 24 else ""

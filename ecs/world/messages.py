"""Text that is translated where it is shown, so that the player's language never reaches the simulation."""

from __future__ import annotations

import contextlib
import numbers
import operator
import re
import string
from collections.abc import Callable, Iterable, Mapping
from typing import Any, Self

from tidewright.ecs.world import guard
from tidewright.ecs.world.errors import InvalidValueError, StateError

Recipe = tuple[Any, ...]
"""How a message is made: the name of a step, and its arguments. These are scalars, or recipes."""
Lookup = Callable[[str, str, str, int | None], str]
"""Takes a message, its context, its plural and the count, if it has one."""
FORMAT_ERRORS = (LookupError, ValueError, TypeError, AttributeError, ArithmeticError)
_PLACEHOLDER = {"format": re.compile(r"\{.*\}"), "%": re.compile(r"%[-+#.\d]*[(sdifx]")}
WIDEST = 999
"""Characters, or decimal places, to which a translation may pad a value."""
_PERCENT_SPEC = re.compile(r"%(?:\(.*?\))?([-+#0 ]*[\d*]*\.?[\d*]*)[a-zA-Z%]")


def untranslated(message: str, context: str = "", plural: str = "", count: int | None = None) -> str:
    return message if count in (None, 1) else plural


lookups: Callable[[], list[Lookup]] = list
"""The player's language, and then the game's first. `systems/translation` supplies it."""


class Message(str):
    """What `tr` returns. It stays translatable through `format`, `%`, `+`, `upper` and `lower`.

    To cosmetic code it reads as the translation, and to the simulation as it was written.
    """

    recipe: Recipe

    def __new__(cls, recipe: Recipe, as_written: bool = False) -> Self:
        written = _written(recipe)  # first, so that the author's own mistake shows in every language
        shown = guard.is_for_show() and not as_written
        made = super().__new__(cls, _translated(recipe) if shown else written)
        made.recipe = recipe
        return made

    def __getnewargs__(self) -> tuple[Any, ...]:
        return (self.recipe,)

    def format(self, *args: Any, **named: Any) -> Message:
        """Takes Python's arguments, or Godot's one dictionary."""
        if len(args) == 1 and isinstance(values := args[0], Mapping):
            args, named = (), {**values, **named}
        return Message(("format", self.recipe, tuple(map(_part, args)), _named_parts(named)))

    def __mod__(self, values: Any) -> Message:
        if isinstance(values, Mapping):
            return Message(("%", self.recipe, (), _named_parts(values)))
        listed = values if type(values) in (tuple, list) else [values]
        return Message(("%", self.recipe, tuple(map(_part, listed)), ()))

    def __rmod__(self, template: str) -> Message:
        return Message(("%", _part(template), (self.recipe,), ()))

    def __add__(self, other: str) -> Message:
        return _joined(self, other) if isinstance(other, str) else NotImplemented

    def __radd__(self, other: str) -> Message:
        return _joined(other, self) if isinstance(other, str) else NotImplemented

    def upper(self) -> Message:
        return Message(("upper", self.recipe))

    def lower(self) -> Message:
        return Message(("lower", self.recipe))

    def __format__(self, spec: str) -> str:
        if not guard.is_for_show():
            raise StateError(
                f"In the simulation, an f-string would leave {self!r} untranslated. "
                'Write tr("Score: {n}").format(n=score), or join the parts with +.'
            )
        return format(_translated(self.recipe), spec)


def tr(message: str, context: str = "") -> Message:
    """`message` in the player's language, wherever it is shown. `context` tells two meanings apart."""
    return message if isinstance(message, Message) else Message(("tr", *_texts(message, context), "", None))


def tr_n(message: str, plural_message: str, n: int, context: str = "") -> Message:
    """As `tr`, in the form that the language uses for `n` things. It does not put `n` into the text."""
    if not isinstance(n, numbers.Integral):
        raise InvalidValueError(f"tr_n counts in whole numbers, not {n!r}.")
    return Message(("tr", *_texts(message, context, plural_message), abs(int(n))))


def shown_text(text: str) -> str:
    """A message in the player's language, or any other text as it is."""
    return _translated(text.recipe) if isinstance(text, Message) else text


def _texts(*texts: str) -> list[str]:
    for text in texts:
        if not isinstance(text, str):
            raise InvalidValueError(f"tr takes text, not {text!r}.")
    return [*map(str, texts)]


def _part(value: Any) -> Any:
    if isinstance(value, Message):
        return value.recipe
    if type(value) is bool or not isinstance(value, numbers.Real):
        return str(value)
    return int(value) if isinstance(value, numbers.Integral) else float(value)


def _joined(*texts: str) -> Message:
    """Flat, so that a log which grows line by line does not nest."""
    parts = [one[1:] if type(one) is tuple and one[0] == "+" else [one] for one in map(_part, texts)]
    return Message(("+", *parts[0], *parts[1]))


def _named_parts(values: Mapping[Any, Any]) -> Recipe:
    return tuple((str(name), _part(value)) for name, value in values.items())


def pads_too_far(template: str, values: Iterable[Any] = ()) -> bool:
    """Whether a width or a precision is over `WIDEST`, or could be given one that is by `values`."""
    specs = _PERCENT_SPEC.findall(template) if "%" in template else []
    with contextlib.suppress(ValueError):
        specs += [spec for _, _, spec, _ in string.Formatter().parse(template) if spec]
    if any("{" in spec or "*" in spec for spec in specs):
        widest = max(re.findall(r"\d+", " ".join(map(str, values))), key=float, default="")
        specs = [re.sub(r"\{.*?\}|\*", lambda _: widest, spec) for spec in specs]
    return any(float(digits) > WIDEST for spec in specs for digits in re.findall(r"\d+", spec))


def _translated(recipe: Recipe) -> str:
    """A translator's mistake must not end a match, so a text that cannot take its values gives way."""
    for lookup in lookups():
        with contextlib.suppress(*FORMAT_ERRORS):
            return str(_made(recipe, lookup, strict=True))
    return _written(recipe)


def _written(recipe: Recipe) -> str:
    return str(_made(recipe, untranslated, strict=False))


def _made(part: Any, lookup: Lookup, strict: bool) -> Any:
    match part:
        case ("tr", message, context, plural, count):
            return lookup(message, context, plural, count)
        case ("+", *parts):
            return "".join(_made(one, lookup, strict) for one in parts)
        case ("upper" | "lower" as case, inner):
            return operator.methodcaller(case)(_made(inner, lookup, strict))
        case (step, inner, listed, named):
            template, args = _made(inner, lookup, strict), tuple(_made(one, lookup, strict) for one in listed)
            values = {name: _made(one, lookup, strict) for name, one in named}
            if strict and pads_too_far(template, (*args, *values.values())):
                raise ValueError(template)
            try:
                if step == "format":
                    return template.format(*args, **values)
                # A form for one thing, such as "A coin", may leave the number out.
                is_counted = isinstance(inner, tuple) and inner[0] == "tr" and inner[4] is not None
                return template if is_counted and "%" not in template else template % (values or args)
            except FORMAT_ERRORS as error:
                if strict:
                    raise
                if _PLACEHOLDER[step].search(template):
                    raise InvalidValueError(
                        f"{template!r} cannot take the values {values or args} ({error!r}). "
                        "Give one number or text for each placeholder."
                    ) from None
                return " ".join(map(str, [template, *args, *values.values()]))  # a key has no placeholders
    return part

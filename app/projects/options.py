"""A game's own choices for a match, such as its length or its map."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from pathlib import Path

from tidewright.ecs.world.errors import InvalidValueError, suggestion

LONGEST_FILE = 256 * 1024


@dataclass(frozen=True)
class Option:
    """A choice made before a match, and kept in its replay. The game reads `tree.options[name]`."""

    name: str
    label: str
    choices: Mapping[str, str]
    """Each value, and how the menu names it. The first is the default."""
    help: str = ""
    suffix: str = ""
    """With a suffix such as ".toml", a player may name a file instead, and the value is that file's text."""
    formerly: str = ""
    """Its value in a replay or save from before the game had this option, if that is not the default."""

    def __post_init__(self) -> None:
        if not isinstance(self.choices, Mapping) or not self.choices:
            raise InvalidValueError(
                f"The option {self.name!r} needs choices, as in {{'on': 'On', 'off': 'Off'}}."
            )
        if not all(isinstance(text, str) for pair in self.choices.items() for text in pair):
            raise InvalidValueError(f"The choices of the option {self.name!r} must be text.")
        if self.formerly and self.formerly not in self.choices:
            raise InvalidValueError(
                f"The option {self.name!r} has no choice {self.formerly!r} for `formerly`."
            )


def as_recorded(options: Iterable[Option], values: Mapping[str, str]) -> dict[str, str]:
    """A replay's `values`, with those of options that the game has gained since."""
    return {option.name: option.formerly for option in options if option.formerly} | dict(values)


def with_defaults(options: Iterable[Option], values: Mapping[str, str]) -> dict[str, str]:
    """`values` may come from a replay, so none is taken for a file's name, and unknown ones are dropped."""
    return {option.name: values.get(option.name, next(iter(option.choices))) for option in options}


def choose_options(options: Iterable[Option], chosen: Mapping[str, str | Path]) -> dict[str, str]:
    """Check what a player chose, and read the files that they named."""
    known = {option.name: option for option in options}
    values = {}
    for name, value in chosen.items():
        if name not in known:
            hint = suggestion(name, known) if known else " It has none."
            raise InvalidValueError(f"This game has no option {name!r}.{hint}")
        option = known[name]
        if isinstance(value, str) and value in option.choices:
            values[name] = value
        elif option.suffix and str(value).lower().endswith(option.suffix):
            values[name] = _read(Path(value).expanduser())
        else:
            choices = [*option.choices, *([f"a {option.suffix} file"] if option.suffix else [])]
            raise InvalidValueError(f"The option {name} is {' or '.join(choices)}, not {value!r}.")
    return with_defaults(known.values(), values)


def _read(path: Path) -> str:
    try:
        if not path.is_file():
            raise InvalidValueError(f"There is no file {path}.")
        if path.stat().st_size > LONGEST_FILE:
            raise InvalidValueError(f"{path}: an option's file may have {LONGEST_FILE >> 10} KB at most.")
        return path.read_text(encoding="utf-8-sig")
    except OSError as error:
        raise InvalidValueError(f"{path}: cannot be read ({error.strerror}).") from None
    except UnicodeDecodeError:
        raise InvalidValueError(f"{path}: this is not UTF-8 text; save the file as UTF-8.") from None

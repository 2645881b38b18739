"""Names of languages, such as "pt_BR", and which suits a player."""

from __future__ import annotations

import contextlib
import ctypes
import functools
import locale as windows
import os
import plistlib
import re
import sys
from collections.abc import Iterable
from pathlib import Path

_LOCALE = re.compile(
    r"([a-z]{2,3})(?:[_-]([a-z]{4}))?(?:[_-]([a-z]{2}|\d{3}))?(?:\.[\w-]+)?(?:@(\w+))?", re.I
)
_FORMERLY = {"iw": "he", "in": "id", "no": "nb"}
_MODIFIERS = {"latin": "Latn", "cyrillic": "Cyrl"}


def standardized(name: str) -> str:
    """ "pt-br.UTF-8" as "pt_BR", or "" if it is not a locale's name."""
    if not (match := _LOCALE.fullmatch(name.strip())):
        return ""
    language, script, country, modifier = (part or "" for part in match.groups())
    script = script.title() or _MODIFIERS.get(modifier, "")
    return "_".join(
        filter(None, [_FORMERLY.get(language.lower(), language.lower()), script, country.upper()])
    )


def is_known(locale: str) -> bool:
    import babel

    return locale.partition("_")[0] in babel.Locale("en").languages


def suiting(wanted: str, offered: Iterable[str]) -> list[str]:
    """Those of the same language, best first: by script, and then by country."""
    language = wanted.partition("_")[0]

    def faults(other: str) -> tuple[bool, ...]:
        return (
            other != wanted,
            _script(other) != _script(wanted),
            other[-3:] != wanted[-3:],
            other != language,
        )

    return sorted((one for one in offered if one.partition("_")[0] == language), key=faults)


def _script(locale: str) -> str:
    """Taiwan, for one, implies traditional characters."""
    from babel.core import get_global

    likely = get_global("likely_subtags")
    named = f"{locale} {likely.get(locale) or likely.get(locale.partition('_')[0], '')}"
    return next(iter(re.findall(r"[A-Z][a-z]{3}", named)), "")


def own_name(locale: str) -> str:
    """As its speakers write it."""
    import babel

    with contextlib.suppress(ValueError, babel.UnknownLocaleError):
        parsed = babel.Locale.parse(locale)
        name = (parsed.get_display_name() if "_" in locale else parsed.get_language_name()) or locale
        return name[0].upper() + name[1:]
    return str(babel.Locale("en").languages.get(locale, locale))


@functools.cache
def of_the_system() -> tuple[str, ...]:
    """The languages that the player has asked their system for, best first."""
    names: list[str] = []
    if sys.platform == "win32":
        names = [windows.windows_locale.get(ctypes.windll.kernel32.GetUserDefaultUILanguage(), "")]
    elif sys.platform == "darwin":  # a program that the Finder starts has no LANG
        with contextlib.suppress(OSError, ValueError, KeyError):
            preferences = Path.home() / "Library/Preferences/.GlobalPreferences.plist"
            names = plistlib.loads(preferences.read_bytes())["AppleLanguages"]
    usual = next(filter(None, map(os.environ.get, ("LC_ALL", "LC_MESSAGES", "LANG"))), "")
    return tuple(filter(None, map(standardized, [*os.environ.get("LANGUAGE", "").split(":"), *names, usual])))

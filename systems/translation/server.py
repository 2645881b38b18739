"""The player's language, which every tree shares, and the catalogues of each tree's game."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from pathlib import Path

from tidewright.ecs.scene.tree import Tree, open_trees
from tidewright.ecs.world import guard, messages
from tidewright.ecs.world.errors import InvalidValueError, StateError
from tidewright.ecs.world.store import active_name
from tidewright.systems.translation import locales
from tidewright.systems.translation.catalog import Catalog, key_of

on_change: list[Callable[[], None]] = []
"""Called when the player's language may have changed."""


class Preference:
    chosen: str = ""
    follows_system: bool = False
    """The shell turns it on, so that a test reads the same on every machine."""

    def __setattr__(self, name: str, value: object) -> None:
        if getattr(self, name) != value:
            super().__setattr__(name, value)
            for listener in on_change:
                listener()

    @property
    def wanted(self) -> tuple[str, ...]:
        return (self.chosen, *(locales.of_the_system() if self.follows_system else ()))


preference = Preference()


class Translations:
    """A tree's resource. `fallback` is the game's first language, for whatever another lacks."""

    def __init__(self, paths: Iterable[Path] = (), fallback: str = "en") -> None:
        self.fallback = locales.standardized(fallback)
        if not self.fallback:
            raise InvalidValueError(f'fallback_locale is a code such as "en" or "pt_BR", not {fallback!r}.')
        self.by_locale: dict[str, list[Catalog]] = {}
        for path in paths:
            from tidewright.systems.translation.files import read  # slow to import

            for catalog in read(path):
                self.by_locale.setdefault(catalog.locale, []).append(catalog)
        self.building = False
        """Whether the first scene is being made, which is simulation although no tick runs."""
        self._chosen: dict[tuple[str, ...], tuple[str, list[messages.Lookup]]] = {}

    @property
    def offered(self) -> list[str]:
        """The first language is among them, since a .po file's messages are written in it."""
        implied = [] if locales.suiting(self.fallback, self.by_locale) else [self.fallback]
        return [*implied, *self.by_locale] if self.by_locale else []

    def current(self) -> tuple[str, list[messages.Lookup]]:
        """The locale that is shown, and where to look: in it, and then in the first language alone."""
        if (wanted := preference.wanted) not in self._chosen:
            offered = self.offered
            first = locales.suiting(self.fallback, offered)
            best = next(filter(None, (locales.suiting(one, offered) for one in wanted)), first)
            shown = best[0] if best else next(filter(None, wanted), self.fallback)
            self._chosen[wanted] = shown, [self._lookup([*best, *first]), self._lookup(first)]
        return self._chosen[wanted]

    def _lookup(self, order: list[str]) -> messages.Lookup:
        catalogs = [catalog for locale in order for catalog in self.by_locale.get(locale, ())]

        def lookup(message: str, context: str, plural: str, count: int | None) -> str:
            key = key_of(message, context)
            found = (catalog.get(key, count) for catalog in catalogs)
            return next(filter(None, found), None) or messages.untranslated(message, context, plural, count)

        return lookup


_NONE = Translations()


def translations_of(tree: Tree | None) -> Translations:
    return tree.world.resource(Translations) if tree and tree.world.has_resource(Translations) else _NONE


def _active() -> Translations:
    return translations_of(open_trees.get(active_name()))


messages.lookups = lambda: _active().current()[1]


def shown_locale() -> str:
    return _active().current()[0]


def translated(tree: Tree | None, text: str) -> str:
    """For a control, whose own text is a message."""
    if isinstance(text, messages.Message):
        return messages.shown_text(text)
    translations = translations_of(tree)
    return translations.current()[1][0](text, "", "", None) if translations.by_locale else text


def is_simulating(tree: Tree | None) -> bool:
    return tree is not None and (tree.stepping or translations_of(tree).building) and not guard.is_for_show()


def _refuse_simulation(what: str) -> None:
    if is_simulating(open_trees.get(active_name())):
        raise StateError(
            f"The simulation cannot call TranslationServer.{what}, as a replay must be the same in every "
            "language. Use tr(), or call it from _process, _draw, a control's signal or a cosmetic node."
        )


class TranslationServer:
    """The language in which text is shown. It is the player's, so the simulation cannot ask for it."""

    @staticmethod
    def set_locale(locale: str) -> None:
        """Such as "de" or "pt_BR", or "" for the system's. In play, it is kept in the player's settings."""
        _refuse_simulation("set_locale")
        if not isinstance(locale, str) or (locale and not locales.standardized(locale)):
            raise InvalidValueError(f'A locale is a code such as "de" or "pt_BR", not {locale!r}.')
        preference.chosen = locales.standardized(locale)

    @staticmethod
    def get_locale() -> str:
        """The one of the game's that is shown."""
        _refuse_simulation("get_locale")
        return shown_locale()

    @staticmethod
    def get_loaded_locales() -> list[str]:
        return _active().offered

    @staticmethod
    def get_locale_name(locale: str) -> str:
        """As its speakers write it, such as "Deutsch"."""
        return locales.own_name(locales.standardized(locale) or locale)

    @staticmethod
    def translate(message: str, context: str = "") -> str:
        """As `tr`, but always the translation, as plain text."""
        _refuse_simulation("translate")
        return messages.shown_text(messages.tr(message, context))

    @staticmethod
    def translate_plural(message: str, plural_message: str, n: int, context: str = "") -> str:
        _refuse_simulation("translate_plural")
        return messages.shown_text(messages.tr_n(message, plural_message, n, context))

"""Finds translations that could not take the values which the game puts into them."""

from __future__ import annotations

import re
import string
from collections.abc import Iterator

from tidewright.ecs.world.messages import WIDEST, pads_too_far
from tidewright.systems.translation import locales
from tidewright.systems.translation.server import Translations

# With no space as a flag, so that "50% sure" is only words.
_PERCENT = re.compile(r"%(\(\w+\))?[-+#0]*\d*(?:\.\d+)?([sdifx%])")


def mismatches(translations: Translations) -> Iterator[str]:
    """The model for each is the game's first language, if a file has that, or else the message itself."""
    first = locales.suiting(translations.fallback, translations.by_locale)
    models = [catalog for locale in first for catalog in translations.by_locale[locale]]
    for catalog in (one for catalogs in translations.by_locale.values() for one in catalogs):
        for key, entry in catalog.entries.items():
            model = next((one.entries[key].forms for one in models if key in one.entries), entry.source)
            wanted = max(map(_placeholders, model), key=len)
            for form in entry.forms:
                if wanted and pads_too_far(form):
                    yield f"{entry.place}: the {catalog.locale} text {form!r} has a width of over {WIDEST}."
                found = _placeholders(form)
                # A plural form may say "a coin" for "1 coins".
                fits = found == wanted or (len(model) > 1 and (not found or _is_named_part(found, wanted)))
                if wanted and not fits:
                    yield (
                        f"{entry.place}: the {catalog.locale} text {form!r} should have the placeholders "
                        f"{' '.join(wanted)}, as {model[-1]!r} does."
                    )


def _is_named_part(found: list[str], wanted: list[str]) -> bool:
    return set(found) <= set(wanted) and not any(len(one) == 2 and one[0] == "%" for one in found)


def _placeholders(text: str) -> list[str]:
    """Those of % in their order, and then the named and numbered ones, sorted."""
    percents = [(name, kind) for name, kind in _PERCENT.findall(text) if kind != "%"]
    try:
        fields = [name for _, name, _, _ in string.Formatter().parse(text) if name is not None]
    except ValueError:
        fields = []
    numbers = iter(range(len(fields)))
    named = {f"{{{name or next(numbers)}}}" for name in fields} | {
        f"%{name}s" for name, _ in percents if name
    }
    return [f"%{kind}" for name, kind in percents if not name] + sorted(named)

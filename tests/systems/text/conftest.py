import pytest

from tests.systems.text.made_fonts import write_fonts
from tidewright.systems.text import shaping, system_fonts


@pytest.fixture(scope="session")
def folder(tmp_path_factory):
    return write_fonts(tmp_path_factory.mktemp("fonts"))


@pytest.fixture(autouse=True)
def system(folder, monkeypatch):
    """The system has the fonts in `system/`, and none of this machine's."""
    caches = system_fonts.installed, system_fonts.find, shaping.shape, shaping._font_for
    monkeypatch.setattr(system_fonts, "folders", lambda: [folder / "system", folder / "missing"])
    for cache in caches:
        cache.cache_clear()
    yield
    for cache in caches:
        cache.cache_clear()

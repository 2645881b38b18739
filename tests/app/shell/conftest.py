from importlib.metadata import EntryPoint

import pytest

from tests.app.shell.sitting import Sitting
from tidewright.projects import catalog
from tidewright.systems.audio.buses import AudioServer


@pytest.fixture
def install(monkeypatch):
    """Makes these the only installed games."""

    def only(**games):
        entries = {name: EntryPoint(name, value, "tidewright.games") for name, value in games.items()}
        monkeypatch.setattr(catalog, "_installed", lambda: entries)

    return only


@pytest.fixture
def sit(install, monkeypatch):
    install(regatta="tests.app.shell.toys:REGATTA", **{"last-crate": "tests.app.shell.toys:CRATES"})
    monkeypatch.setattr(AudioServer, "_volumes", {})
    sittings = []

    def start(*arguments, **keywords):
        for earlier in sittings:
            earlier.close()
        sittings[:] = [Sitting(*arguments, **keywords)]
        return sittings[0]

    yield start
    for sitting in sittings:
        sitting.close()

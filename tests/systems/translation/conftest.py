import pytest

from tidewright.systems.translation.server import preference


@pytest.fixture(autouse=True)
def no_language_chosen():
    preference.chosen, preference.follows_system = "", False
    yield
    preference.chosen, preference.follows_system = "", False

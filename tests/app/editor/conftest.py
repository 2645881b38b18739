import contextlib

import pytest

from tests.app.editor.user import User
from tidewright import cli


@pytest.fixture
def open_editor():
    """Gives a `User` of a project or a scene. Opening another closes the last."""
    with contextlib.ExitStack() as stack:

        def opened(target, **options):
            stack.close()
            return stack.enter_context(User(target, **options))

        yield opened


@pytest.fixture
def bay(tmp_path):
    """The project that `tidewright new` makes."""
    assert cli.main(["new", str(tmp_path / "bay")]) == 0
    return (tmp_path / "bay").resolve()

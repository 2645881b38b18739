"""The quick tests on other machines. MACHINE_TESTS holds further arguments for their pytest."""

import os
import shlex
from xml.etree import ElementTree

import pytest

from tests.install.clean import ROOT
from tests.machines import pythons

pytestmark = pytest.mark.slow


def check_suite(python, report, *arguments):
    """Returns the reasons for which tests were skipped or expected to fail."""
    chosen = shlex.split(os.environ.get("MACHINE_TESTS", ""))
    flags = ["-q", "-rfEsx", "--tb=short", "-p", "no:cacheprovider", f"--junitxml={python.path(report)}"]
    done = python.run("-m", "pytest", *flags, *arguments, *chosen)
    print(done.stdout)
    assert done.returncode == 0, "the captured output says which tests failed"
    assert python.home.is_dir()
    assert not list(python.home.rglob("tidewright*")), "a test wrote into the player's own folders"
    # A module that is skipped whole has its reason in the text.
    return {f"{one.get('message')} {one.text}" for one in ElementTree.parse(report).iter("skipped")}


@pytest.mark.parametrize("version", ["3.12", "3.13"])
def test_the_suite_passes_on_python(folder, wheel, version):
    python = pythons.linux(folder, version, wheel)
    assert python.run("--version").stdout.startswith(f"Python {version}.")
    check_suite(python, folder / "report.xml")


def test_the_suite_passes_under_wine(windows, folder):
    python, _ = windows
    # faulthandler would print an access violation that pyglet's search for speakers handles.
    reasons = check_suite(python, folder / "report.xml", "-p", "no:faulthandler")
    page = (ROOT / "docs" / "engine" / "checks.md").read_text("utf-8")
    table = page.split("### What does not run under Wine")[1].split("\n#")[0]
    listed = [row.split("|")[2].strip() for row in table.splitlines() if row.startswith("| `")]
    unlisted = [reason for reason in reasons if not any(one in reason for one in listed)]
    assert not unlisted, "docs/engine/checks.md must list these reasons"

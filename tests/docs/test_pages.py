import inspect
import re
import runpy
from pathlib import Path

import esper
import pytest

import tidewright as tw

ROOT = Path(__file__).parents[2]
PAGES = sorted([*ROOT.glob("docs/**/*.md"), *ROOT.glob("*.md"), ROOT / "examples" / "README.md"])


def test_the_api_reference_is_up_to_date():
    maker = runpy.run_path(ROOT / "docs" / "make_api.py")
    assert maker["PAGE"].read_text(encoding="utf-8") == maker["page"](), "run docs/make_api.py"


def test_every_public_class_and_function_has_a_docstring():
    things = {name: getattr(tw, name) for name in tw.__all__}
    assert [name for name, thing in things.items() if callable(thing) and not thing.__doc__] == []
    assert not any(inspect.ismodule(thing) and not thing.__all__ for thing in things.values())


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.relative_to(ROOT).as_posix())
def test_links_lead_somewhere(page):
    prose = re.sub(r"```.*?```|`.*?`", "", page.read_text(encoding="utf-8"), flags=re.DOTALL)
    for target, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", prose):
        file = page.parent / target if target else page
        assert file.exists(), target
        if anchor:
            headings = re.findall(r"^#+ (.*)", file.read_text(encoding="utf-8"), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", one).lower().replace(" ", "-") for one in headings]


@pytest.mark.parametrize("name", ["making/tree.md", "making/floating.md", "making/navigation.md"])
def test_a_pages_python_runs_from_top_to_bottom(name):
    blocks = re.findall(r"```python\n(.*?)```", (ROOT / "docs" / name).read_text(encoding="utf-8"), re.DOTALL)
    names = {"__name__": __name__}
    exec(compile("\n".join(blocks), name, "exec"), names)
    assert names["tree"].tick > 0
    names["tree"].close()
    assert esper.current_world == "default"


def test_the_index_lists_every_page():
    index = (ROOT / "docs" / "README.md").read_text(encoding="utf-8")
    pages = [page.relative_to(ROOT / "docs").as_posix() for page in ROOT.glob("docs/*/*.md")]
    assert pages and [page for page in pages if f"]({page})" not in index] == []

import re
from pathlib import Path

import pytest

DOCS = Path(__file__).parents[3] / "docs" / "making"


@pytest.mark.parametrize("page", ["ui.md", "input.md"])
def test_the_examples_run(page):
    blocks = re.findall(r"```python\n(.*?)```", (DOCS / page).read_text(encoding="utf-8"), re.DOTALL)
    assert blocks
    exec("\n".join(blocks), {"__name__": "example"})

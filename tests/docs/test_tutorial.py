"""Follows docs/making/tutorial.md word for word. Comments in the page say where each block of code goes."""

import re
import subprocess
import sys
from pathlib import Path

import pytest

from tests.desktop import Desktop

PAGE = Path(__file__).parents[2] / "docs" / "making" / "tutorial.md"
BLOCK = re.compile(r"(?:<!-- (\w+) (\S+)(?: after (.+?))? -->\n)?```(\w+)\n(.*?)```", re.DOTALL)


def edit(file, verb, anchor, code):
    if verb == "write":
        file.write_text(code, "utf-8")
    elif verb == "append":
        file.write_text(file.read_text("utf-8") + f"\n\n{code}", "utf-8")
    else:
        assert (verb, file.read_text("utf-8").count(f"{anchor}\n")) == ("insert", 1)
        file.write_text(file.read_text("utf-8").replace(f"{anchor}\n", f"{anchor}\n{code}"), "utf-8")


def run(words, folder):
    if words[1:2] in (["play"], ["watch"]):
        if sys.platform == "linux":  # elsewhere there is no Xvfb, and the other steps are still worth taking
            with Desktop() as desktop:
                desktop.launch(*words[1:], cwd=folder)
                desktop.wait_until(lambda: desktop.pixel(640, 400).sum() > 0, "the first frame")
        return ""
    done = subprocess.run([sys.executable, "-m", *words], cwd=folder, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


@pytest.mark.slow
def test_the_tutorial_works_as_written(tmp_path):
    folder, printed = tmp_path, ""
    for verb, name, anchor, language, code in BLOCK.findall(PAGE.read_text("utf-8")):
        if language != "sh":
            edit(folder / name, verb, anchor, code)
            continue
        for words in map(str.split, code.splitlines()):
            if words[0] == "cd":
                folder /= words[1]
            else:
                printed += run(words, folder)
    assert "3 passed" in printed
    assert (folder / "out" / "bot.png").exists()

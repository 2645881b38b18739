"""Follows docs/making/tutorial.md word for word, for its tests and its pictures.

In a numbered step, what is bold is clicked or pressed, and code is typed. Comments in the page give the
mouse's places in the world, the waits, the pictures, and the file for each block of code.
"""

import contextlib
import re
import subprocess
import sys
from pathlib import Path

from tests.app.editor.user import User
from tests.desktop import Desktop
from tidewright import TICK_RATE

PAGE = Path(__file__).parents[2] / "docs" / "making" / "tutorial.md"
PART = re.compile(r"(?:<!-- write (\S+) -->\n)?```\w+\n((?s:.*?))```|^\d+\. (.*(?:\n +.*)*)", re.MULTILINE)
ACT = re.compile(r"(?:([Dd]rag|double-click) )?\*\*(.+?)\*\*|`(.+?)`|<!-- (\w+) (.+?) -->")
KEYS = re.compile(r"(Ctrl\+)?(\w|F\d|Tab)")


class Reader(contextlib.ExitStack):
    def __init__(self, folder, size=(1280, 720)):
        super().__init__()
        self.folder, self.size, self.printed = folder, size, ""

    def follow(self):
        """Pauses at each picture, and gives its name."""
        for file, code, step in PART.findall(PAGE.read_text("utf-8")):
            if step:
                yield from self._take(ACT.findall(" ".join(step.split())))
                assert not self.user.editor.problems, step
            elif file:
                (self.folder / file).write_text(code, "utf-8")
                self.user.wait(3, seconds=1)
            else:
                for line in code.splitlines():
                    self.run(*line.split())

    def run(self, *words):
        if words[0] == "mkdir":
            (self.folder / words[1]).mkdir()
        elif words[0] == "cd":
            self.folder /= words[1]
        elif words[1:2] == ("edit",):
            self.user = self.enter_context(User(self.folder / words[2], self.size))
        elif words[1:2] in (("play",), ("watch",)):
            if sys.platform == "linux":  # elsewhere there is no Xvfb, and the other steps are still worth it
                with Desktop() as desktop:
                    desktop.launch(*words[1:], cwd=self.folder, title=self.folder.name)
                    desktop.wait_until(lambda: desktop.pixel(640, 400).sum() > 0, "the first frame")
        else:
            command = [sys.executable, "-m", *words]
            done = subprocess.run(command, cwd=self.folder, capture_output=True, text=True)
            assert done.returncode == 0, done.stdout + done.stderr
            self.printed += done.stdout

    @property
    def tree(self):
        """The one in the viewport."""
        return self.user.editor.run_tree or self.user.editor.stage.tree

    def arrive(self):
        """The timeline takes some frames to reach a tick."""
        before = None
        while before != self.tree.tick:
            before = self.tree.tick
            self.user.wait(3)

    def _take(self, acts):
        user = self.user
        while acts:
            verb, bold, typed, gesture, detail = acts.pop(0)
            if typed:
                user.type(typed)
                if not acts or acts[0][1] != "Tab":
                    user.press("Return")
            elif verb == "double-click":
                user.click(self._find(bold), times=2)
            elif verb:
                _, target, _, _, place = acts.pop(0)
                user.drag(self._find(bold), self._find(target) if target else self._places(place)[0])
            elif KEYS.fullmatch(bold):
                user.press(re.sub(r"Ctrl|\b[A-Z]$", lambda found: found[0].lower(), bold))
            elif bold:
                for label in bold.split(" > "):
                    user.click(self._find(label))
            elif gesture == "picture":
                yield detail
            else:
                self._gesture(gesture, detail)

    def _gesture(self, name, detail):
        user = self.user
        if name == "wait":
            end = self.tree.tick + float(detail) * TICK_RATE
            for _ in range(int(detail) * TICK_RATE):
                if self.tree.tick < end:
                    user.wait(1, seconds=0.09, shown=False)
            assert self.tree.tick >= end
            user.wait(1)
        elif name == "scrub":
            y, area = user.find("Timeline")[1], user.bench.viewport.view.area
            user.drag((area.end.x - 60, y), (area.position.x + float(detail) * area.size.x, y))
            self.arrive()
        else:
            {"click": user.click, "drag": user.drag}[name](*self._places(detail))

    def _places(self, text):
        return [self.user.at(*map(float, pair.split(","))) for pair in text.split()]

    def _find(self, label):
        """The Inspector shows `shape.size` as Size, and may have to be scrolled to it."""
        user, field = self.user, re.compile(rf"(\w+\.)?{label.lower().replace(' ', '_')}(\.x)?")
        if any(dock.name == label for dock in user.bench.docks):
            return user.tab(label)
        if user.sees(label):
            return user.find(label)
        for notches in (0, 30, *[-3] * 12):
            if notches:
                x, y = user.find("Filter properties")
                user.move((x, y + 100))
                user.scroll(notches)
            if found := next(filter(field.fullmatch, user.labels("Inspector")), None):
                return user.find(found, "Inspector")
        return user.find(label)

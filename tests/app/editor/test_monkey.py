"""Random real events over the whole editor. Its stage keeps to its text, and Undo takes everything back."""

import random

import numpy as np
import pytest
from imgui_bundle import imgui

import tidewright as tw
from tests.app.editor.user import _seen
from tidewright import cli
from tidewright.editor import outside

KEYS = """
    q 2 7 p shift+p ctrl+p F3 f shift+f g bracketright Escape Escape Return Tab
    Delete Left Up space F2 ctrl+z ctrl+z ctrl+y ctrl+s ctrl+d ctrl+c ctrl+x ctrl+v ctrl+a ctrl+Up ctrl+o
    ctrl+w F6 F7 F8 t
"""
SIZES = (1280, 720), (1280, 720), (900, 520), (260, 160), (1920, 1080)
SHUNNED = {"Quit", "Larger interface", "Smaller interface"}


class Monkey:
    def __init__(self, user, seed):
        self.user, self.editor, self.random = user, user.editor, random.Random(seed)

    def act(self):
        acts = {self.press: 8, self.click_widget: 5, self.click_stage: 4, self.drag: 8, self.drag_widget: 2}
        acts |= {self.type: 1, self.scroll: 1, self.resize: 0.4, self.save_outside: 0.3, self.use_tool: 6}
        self.random.choices(list(acts), list(acts.values()))[0]()
        if self.random.random() < 0.4:
            self.leave()

    def widget(self):
        return self.random.choice([place for labels, _, place in _seen if not labels & SHUNNED] or [(0, 0)])

    def point(self):
        """On a node, or anywhere in the viewport."""
        area = self.user.bench.viewport.view.area
        node = self.editor.stage.live(self.random.choice(list(self.editor.stage.nodes)))
        if isinstance(node, tw.Node2D) and area.has_point(place := self.user.at(*node.global_position)):
            return place
        return area.position + area.size * (self.random.random(), self.random.random())

    def press(self):
        self.user.press(self.random.choice(KEYS.split()))

    def use_tool(self):
        self.user.press(self.random.choice("qqqwes123456789"))
        self.drag()

    def click_widget(self):
        self.user.click(self.widget(), button=self.random.choice(["left"] * 5 + ["right"]))

    def click_stage(self):
        self.user.click(self.point(), button=self.random.choice(["left"] * 3 + ["right"]))

    def drag(self, start=None):
        """Something else may happen while the button is down."""
        user, start = self.user, start or self.point()
        user.move(start)
        user.button(True)
        for _ in range(2):
            user.move((start[0] + self.random.uniform(-60, 60), start[1] + self.random.uniform(-40, 40)))
            if self.random.random() < 0.15:
                self.random.choice([self.press, self.scroll, user.lose_focus, lambda: user.press("Escape")])()
        user.button(False)
        user.wait(1)

    def drag_widget(self):
        self.drag(self.widget())

    def type(self):
        self.user.type(self.random.choice(["2", "0", "-1", "Mast", "Sprite2D"]))
        self.user.press("Return")

    def scroll(self):
        self.user.scroll(self.random.choice([-2, 2]))

    def resize(self):
        self.user.size = self.random.choice(SIZES)
        self.user.screenshot()

    def save_outside(self):
        """The scene, or its Tiled map."""
        file = self.random.choice([self.editor.scene, *self.editor.folder.glob("maps/well.tmx")])
        if self.editor.workspace.read(file) and file.is_file():
            file.write_bytes(file.read_bytes() + b"\n")
        self.user.wait(3, seconds=0.31)

    def leave(self):
        """Or it would spend most of its time in dialogs, runs and tiny windows."""
        self.user.size = SIZES[0]
        if self.editor.workspace.conflicts and self.user.sees("Keep mine"):
            self.user.click(self.random.choice(["Keep mine", "Load theirs"]))
        elif self.user.bench.dialogs or imgui.is_popup_open("", imgui.PopupFlags_.any_popup):
            self.user.press("Escape")
        elif self.editor.run_tree is not None:
            self.user.press("F8")


def looks(stage):
    found = {}
    for path in stage.nodes:
        if isinstance(node := stage.live(path), tw.Node2D) and not isinstance(node, tw.Control):
            found[path] = [*node.position, node.rotation, *node.scale]
        if isinstance(node, tw.Water2D):
            found[path, "bed"] = node.solver.bed
            found[path, "sources"] = [(*one.position, one.rate) for one in node.sources]
    return found


@pytest.mark.slow
@pytest.mark.parametrize(
    ("template", "scene", "seed"), [("bay", "main.toml", 4), ("platformer", "levels/well.toml", 5)]
)
def test_a_monkey_breaks_nothing_and_all_its_work_is_undone(
    open_editor, tmp_path, monkeypatch, template, scene, seed
):
    monkeypatch.setattr(outside, "_start", lambda *arguments: None)
    folder = tmp_path.resolve() / template
    assert cli.main(["new", str(folder), "--template", template]) == 0
    original = {file: file.read_bytes() for file in folder.rglob("*") if file.is_file()}
    user = open_editor(folder / scene, size=SIZES[0])
    editor, monkey = user.editor, Monkey(user, seed)
    for _ in range(80):
        stage, revision = editor.stage, editor.stage.revision
        monkey.act()
        if editor.stage is stage and stage.revision != revision and user.bench.is_editing():
            if imgui.is_any_item_active():  # a value that is being typed is shown already
                continue
            shown = looks(stage)
            editor.restage()
            for what, wanted in looks(editor.stage).items():
                np.testing.assert_allclose(shown[what], wanted, atol=1e-3, err_msg=str(what))
    for _ in range(8):
        user.wait(1, seconds=0.31)
        monkey.leave()
    assert len(editor.workspace.done) > 5
    touched = {file for edit in editor.workspace.done for file in edit.splices}
    while editor.workspace.done:
        editor.undo()
    user.press("ctrl+s")
    assert {file: file.read_bytes() for file in original} == original
    assert all(editor.workspace.read(file) is None for file in touched - original.keys())

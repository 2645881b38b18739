"""The scene dock's dialogs: a searchable list of classes or scenes, and the name of a new file."""

from __future__ import annotations

import inspect
import re
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import Generic, NamedTuple, TypeVar

from imgui_bundle import imgui

from tidewright.ecs.files.document import read_document
from tidewright.ecs.files.text import SceneError
from tidewright.ecs.files.writer import relative_name
from tidewright.ecs.scene.node import Node
from tidewright.ecs.scene.node2d import Node2D
from tidewright.ecs.world.color import Color
from tidewright.ecs.world.vector import Vector2
from tidewright.editor.docks.scene_dialogs import new_scene_file
from tidewright.editor.docks.tree_icons import class_icon
from tidewright.editor.editor import Editor
from tidewright.editor.files.scene_text import NodePath
from tidewright.editor.gui import style
from tidewright.editor.gui.widgets import colored
from tidewright.editor.structure.classes import engine_classes, project_classes, script_of
from tidewright.editor.structure.converting import save_branch
from tidewright.editor.structure.dependents import places_of, project_scenes
from tidewright.editor.workbench import Workbench
from tidewright.systems.ui.control import Control

T = TypeVar("T")
WIDTH, ROW, INDENT, HELP_HEIGHT = 560.0, 23.0, 16.0, 104.0


class Choice(NamedTuple, Generic[T]):
    value: T
    name: str
    icon: tuple[str, Color]
    help: str
    note: str = ""
    depth: int = 0
    is_refused: bool = False


def rank(choice: Choice[T], search: str) -> int | None:
    """Lower is better, and None is no match."""
    name, words = choice.name.lower(), search.lower().split()
    wanted = "".join(words)
    tests = (
        wanted in (name, name.removesuffix("2d")),
        name.startswith(wanted),
        all(word in name for word in words),
        all(re.search(rf"\b{re.escape(word)}", choice.help.lower()) for word in words),
        re.match(".*?".join(map(re.escape, wanted[:12])), name),
    )
    return next((number for number, passed in enumerate(tests) if passed), None)


class Picker(Generic[T]):
    def __init__(self, choices: Sequence[Choice[T]], verb: str, empty: str) -> None:
        self._all = self._shown = choices
        self._verb, self._empty = verb, empty
        self._search, self._cursor = "", 0

    def show(self, bench: Workbench, title: str, take: Callable[[T], object]) -> None:
        def draw() -> bool:
            if choice := self._draw():
                with bench.editor.reporting():
                    take(choice.value)
            imgui.same_line()
            return imgui.button("Cancel") or bool(choice)

        bench.dialogs.show(title, draw, WIDTH)

    def _draw(self) -> Choice[T] | None:
        """What has just been taken."""
        if not (imgui.is_any_item_active() or imgui.is_any_mouse_down() or imgui.is_mouse_released(0)):
            imgui.set_keyboard_focus_here()
        imgui.set_next_item_width(-1)
        typed, self._search = imgui.input_text_with_hint("##Search", "Search", self._search)
        if typed:
            self._find()
        step = imgui.is_key_pressed(imgui.Key.down_arrow) - imgui.is_key_pressed(imgui.Key.up_arrow)
        self._cursor = max(min(self._cursor + step, len(self._shown) - 1), 0)
        taken = self._draw_list(follows=typed or bool(step))
        choice = self._shown[self._cursor] if self._shown else None
        imgui.begin_child("Help", (0, HELP_HEIGHT if len(self._all) > 20 else HELP_HEIGHT / 2))
        if choice:
            colored(choice.name, style.ACCENT)
            colored(choice.help, style.ERROR if choice.is_refused else style.TEXT, wrapped=True)
        imgui.end_child()
        imgui.begin_disabled(refused := choice is None or choice.is_refused)
        taken |= imgui.button(self._verb, (90, 0))
        imgui.end_disabled()
        entered = any(imgui.is_key_pressed(key, False) for key in (imgui.Key.enter, imgui.Key.keypad_enter))
        return choice if (taken or entered) and not refused else None

    def _find(self) -> None:
        ranks = ((rank(choice, self._search), choice) for choice in self._all)
        found = [(number, choice._replace(depth=0)) for number, choice in ranks if number is not None]
        found.sort(key=lambda pair: (pair[1].is_refused, pair[0], not pair[1].note, len(pair[1].name)))
        self._shown, self._cursor = [choice for _, choice in found] if self._search.strip() else self._all, 0

    def _draw_list(self, follows: bool) -> bool:
        """Whether a row was double clicked."""
        height = min(
            ROW * (len(self._all) + 2), imgui.get_main_viewport().size.y * 0.85 - HELP_HEIGHT - 130, 560
        )
        imgui.push_style_color(imgui.Col_.child_bg, style.rgba(style.WELL))
        imgui.begin_child("Choices", (0, max(height, 3 * ROW)), imgui.ChildFlags_.always_use_window_padding)
        imgui.pop_style_color()
        imgui.push_style_var(imgui.StyleVar_.item_spacing, imgui.ImVec2(6, 0))
        canvas, taken = imgui.get_window_draw_list(), False
        for number, choice in enumerate(self._shown):
            corner = Vector2(*imgui.get_cursor_screen_pos()) + (2 + INDENT * choice.depth, 4)
            imgui.push_id(number)
            if imgui.selectable(f"##{choice.name}", number == self._cursor, size=(0, ROW))[0]:
                self._cursor = number
            imgui.pop_id()
            taken |= number == self._cursor and imgui.is_item_hovered() and imgui.is_mouse_double_clicked(0)
            if follows and number == self._cursor:
                imgui.set_scroll_here_y()
            canvas.add_text(corner, style.packed(choice.icon[1]), choice.icon[0])
            color = style.DIM if choice.is_refused else style.TEXT
            canvas.add_text(corner + (24, 0), style.packed(color), choice.name)
            right = imgui.get_item_rect_max().x - imgui.calc_text_size(choice.note).x - 6
            canvas.add_text((right, corner.y), style.packed(style.DIM), choice.note)
        imgui.pop_style_var()
        if not self._shown:
            colored("Nothing matches that." if self._all else self._empty, style.DIM, wrapped=True)
        imgui.end_child()
        return taken


def class_picker(editor: Editor, verb: str) -> Picker[type[Node]]:
    """The project's own classes, and then the engine's by inheritance."""
    public = engine_classes()

    def choice(kind: type[Node], depth: int = 0) -> Choice[type[Node]]:
        script = script_of(kind)
        told = re.sub(r"(?<!\n)\n(?!\s)", " ", inspect.cleandoc(kind.__doc__ or "")).replace("`", "")
        bases = " < ".join(base.__name__ for base in kind.__mro__[1:] if base in public)
        help = told or f"It is a {bases}."
        return Choice(kind, kind.__name__, class_icon(kind), help, script.name if script else "", depth)

    def family(kind: type[Node], depth: int) -> Iterator[Choice[type[Node]]]:
        yield choice(kind, depth)
        heirs = [
            one for one in public if next((base for base in one.__mro__[1:] if base in public), 0) is kind
        ]
        for heir in sorted(heirs, key=lambda heir: (heir is not Node2D, heir is Control)):
            yield from family(heir, depth + 1)

    return Picker([*map(choice, project_classes(editor)), *family(Node, 0)], verb, "")


def scene_picker(editor: Editor) -> Picker[Path]:
    def choice(file: Path) -> Choice[Path]:
        try:
            document = read_document(file)
            if any(True for _ in places_of(editor.scene, document)):
                raise SceneError(f"It holds {editor.scene.name}, which would then hold itself.")
            help, refused = f"It has {document.count:,} node{'s' * (document.count > 1)}.", False
        except SceneError as error:
            help, refused = str(error), True
        name, icon = relative_name(file, editor.folder / file.name), (style.icon("clapperboard"), style.DIM)
        return Choice(file, name, icon, help, is_refused=refused)

    choices = [choice(file) for file in project_scenes(editor) if file != editor.scene]
    empty = "The project has no other scene. Make one, or save a branch of this one as a scene."
    return Picker(sorted(choices, key=lambda one: one.is_refused), "Instance", empty)


def ask_branch_file(bench: Workbench, top: NodePath) -> None:
    editor, refusal = bench.editor, ""
    stem = re.sub(r"(?<=[a-z])(?=[A-Z])|\W+", "_", top[-1]).lower()
    name = relative_name(editor.scene.with_name(stem), editor.folder / stem)

    def draw() -> bool:
        nonlocal name, refusal
        if imgui.is_window_appearing():
            imgui.set_keyboard_focus_here()
        imgui.set_next_item_width(-1)
        name = imgui.input_text("##Scene's name", name, imgui.InputTextFlags_.auto_select_all)[1]
        about = f"{top[-1]} and what is beneath it go into this file, and an instance takes their place."
        colored(refusal or about, style.ERROR if refusal else style.DIM, wrapped=True)
        if imgui.button("Create") or imgui.is_key_pressed(imgui.Key.enter, False):
            try:
                save_branch(editor, top, new_scene_file(editor, name))
                return True
            except SceneError as error:
                refusal = str(error)
        imgui.same_line()
        return imgui.button("Cancel")

    bench.dialogs.show("Save the branch as a scene", draw)

"""The values of what is selected in a run, on whichever tick is shown."""

from __future__ import annotations

from imgui_bundle import imgui

from tidewright.ecs.scene.internal import entity_of, name_of, tree_of
from tidewright.ecs.scene.node import Node, is_instance_valid
from tidewright.editor.docks import rows
from tidewright.editor.docks.inspector_dock.slots import title
from tidewright.editor.editor import Editor
from tidewright.editor.gui import style
from tidewright.editor.gui.widgets import colored, tip
from tidewright.projects.scene_tree import SceneTree
from tidewright.tools.inspector import values
from tidewright.tools.inspector.fields import TREE, Field, sections


class RunView:
    def __init__(self, editor: Editor) -> None:
        self.editor = editor
        self._closed: set[str] = set()
        self._unfolded: set[str] = set()

    def heading(self, tree: SceneTree) -> None:
        entity = self.editor.run_entity
        node = tree.node_of(entity) if entity != TREE and tree.world.exists(entity) else None
        imgui.align_text_to_frame_padding()
        colored(name_of(node) if node else "The tree" if entity == TREE else f"Entity {entity}", style.TEXT)
        imgui.same_line()
        colored(f"{style.icon('lock')} tick {tree.tick:,}", style.DIM)
        tip("A run cannot be edited.")

    def draw(self, tree: SceneTree, query: str) -> None:
        if not (found := sections(tree, self.editor.run_entity)):
            rows.note("It does not exist on this tick.")
        for name, fields in found.items():
            wanted = [field for field in fields if rows.matches(query, field.name)]
            if wanted and rows.heading(name, name, self._closed, bool(query)):
                for field in wanted:
                    self._row(field, f"{name}.{field.name}", 0)

    def _row(self, field: Field, id: str, depth: int) -> None:
        is_open, side = id in self._unfolded, imgui.get_frame_height()
        if not (is_open or imgui.is_rect_visible((1, side))):  # a getter may read back a whole water
            imgui.dummy((1, side))
            return
        value, parts = field.read(), field.parts()
        label = title(field.name) if field.info else field.name
        if rows.label(label, id, depth, style.DIM, is_open if parts else None) and parts:
            self._unfolded ^= {id}
        if imgui.is_item_hovered():
            tip(f"{field.name}\n{field.help()}".strip())
        imgui.same_line()
        # Through a Field, since an author's __repr__ may fail or write as a getter may.
        text = str(value if isinstance(value, Exception) else Field("", lambda: field.text(value)).read())
        linked = (
            isinstance(value, Node) and is_instance_valid(value) and tree_of(value) is self.editor.run_tree
        )
        color = style.ERROR if isinstance(value, Exception) else style.WATER if linked else style.TEXT
        width, fill = imgui.get_content_region_avail().x, style.PANEL.lerp(style.WELL, 0.5)
        if rows.well(f"{id} = {text[:60]}", text, width, color, fill=fill) and linked:
            self.editor.run_entity = entity_of(value)
        tip(text if rows.shortened(text) else "")
        if swatch := values.as_color(value):
            end = imgui.get_item_rect_max() - imgui.ImVec2(4, 4)
            start = end - imgui.ImVec2(side - 8, side - 8)
            imgui.get_window_draw_list().add_rect_filled(start, end, style.packed(swatch), 3)
        for part in parts if is_open else ():
            self._row(part, f"{id}.{part.name}", depth + 1)

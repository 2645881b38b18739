"""The look of a list of values: a label on the left, and wells on the right."""

from __future__ import annotations

from imgui_bundle import imgui

from tidewright.ecs.world.color import Color
from tidewright.editor.gui import style
from tidewright.editor.gui.widgets import colored, tip

LABEL_SHARE, WIDEST_LABEL = 0.45, 210.0
GAP, INDENT, PAD = 3.0, 10.0, 6.0


def clipped(text: str, color: Color, left: float, right: float) -> None:
    """On the last item's line, cut short if need be."""
    top = imgui.get_item_rect_min().y + imgui.get_style().frame_padding.y
    imgui.push_style_color(imgui.Col_.text, style.rgba(color))
    text = text[:200].partition("\n")[0].replace("##", "# #")  # ImGui hides what follows that
    end = (right, top + imgui.get_text_line_height())
    size = imgui.calc_text_size(text)
    imgui.internal.render_text_ellipsis(imgui.get_window_draw_list(), (left, top), end, right, text, size)
    imgui.pop_style_color()


def shortened(text: str) -> bool:
    """Whether the last item is too narrow for it."""
    return imgui.calc_text_size(text).x > imgui.get_item_rect_size().x - 2 * PAD


def heading(text: str, id: str, closed: set[str], forced: bool = False) -> bool:
    """Whether its section is open. A button may be put over it."""
    imgui.spacing()
    imgui.set_next_item_open(forced or id not in closed)
    imgui.push_style_color(imgui.Col_.header, style.rgba(style.RAISED))
    is_open = imgui.collapsing_header(f"{text}###{id}", imgui.TreeNodeFlags_.allow_overlap)
    imgui.pop_style_color()
    if imgui.is_item_toggled_open():
        closed ^= {id}
    return is_open


def label(text: str, id: str, depth: int, color: Color, is_open: bool | None = None, spare: int = 0) -> bool:
    """Begins a row, and tells whether it was clicked. It leaves room for `spare` buttons."""
    side, indent = imgui.get_frame_height(), INDENT * depth
    width = min(imgui.get_content_region_avail().x * LABEL_SHARE, WIDEST_LABEL) - spare * (side - 4)
    clicked = imgui.invisible_button(f"##{id} label", (max(width, 1), side))
    low, high = imgui.get_item_rect_min(), imgui.get_item_rect_max()
    for level in range(depth):
        x = low.x + INDENT * level + 4
        imgui.get_window_draw_list().add_line((x, low.y - GAP), (x, high.y), style.packed(style.RAISED))
    if is_open is not None:
        clipped(style.icon("caret-down" if is_open else "caret-right"), style.DIM, low.x + indent - 3, high.x)
    clipped(text, color, low.x + indent + 12, high.x - 2)
    return clicked


def small(icon: str, id: str, help: str, color: Color = style.DIM, enabled: bool = True) -> bool:
    """A bare icon."""
    side = imgui.get_frame_height()
    pressed = imgui.invisible_button(f"##{id}", (side - 4, side))
    low, high, glyph = imgui.get_item_rect_min(), imgui.get_item_rect_max(), style.icon(icon)
    if enabled and imgui.is_item_hovered():
        imgui.get_window_draw_list().add_rect_filled(low, high, style.packed(style.HOVERED), 4)
        color = style.TEXT
    left = (low.x + high.x - imgui.calc_text_size(glyph).x) / 2
    clipped(glyph, color if enabled else color.with_alpha(0.35), left, high.x + 9)
    tip(help)
    return pressed and enabled


def to_right(buttons: int) -> None:
    """Makes room on the last line for so many `small` ones."""
    right = imgui.get_cursor_pos_x() + imgui.get_content_region_avail().x
    imgui.same_line(right - buttons * (imgui.get_frame_height() - 4))


def well(
    id: str, text: str, width: float, color: Color = style.TEXT, after: str = "", fill: Color | None = None
) -> bool:
    """A button that looks like a text box. `after` is a unit or an icon. A unit gives way to long text."""
    pressed = imgui.invisible_button(f"##{id}", (max(width, 1), imgui.get_frame_height()))
    if imgui.is_item_visible():
        low, high = imgui.get_item_rect_min(), imgui.get_item_rect_max()
        lit = imgui.is_item_hovered() or imgui.is_item_active()
        usual = imgui.get_color_u32(imgui.Col_.frame_bg_hovered if lit else imgui.Col_.frame_bg)
        imgui.get_window_draw_list().add_rect_filled(low, high, style.packed(fill) if fill else usual, 4)
        right = high.x - PAD
        if after and (not shortened(f"{text} {after}") or after >= "\ue000"):
            right -= imgui.calc_text_size(after).x
            clipped(after, style.DIM, right, high.x)
        clipped(text, color, low.x + PAD, right + PAD / 2 * (right == high.x - PAD))
    return pressed


def begin_dropdown(id: str, opened: bool, lines: float, width: float = 0.0) -> bool:
    """A popup beneath the last item, or above it if so many lines would not fit. `end_dropdown` ends it."""
    if opened:
        imgui.open_popup(id)
    if not imgui.is_popup_open(id):
        return False
    low, high, screen = imgui.get_item_rect_min(), imgui.get_item_rect_max(), imgui.get_io().display_size
    above = high.y + lines * imgui.get_frame_height_with_spacing() + 16 > screen.y and low.y > screen.y / 2
    right = imgui.get_cursor_screen_pos().x + imgui.get_content_region_avail().x
    flush = bool(width) or right - high.x < 60  # with the dock's right side, or else with the item's left
    corner = max(right, width) if flush else low.x, low.y if above else high.y
    imgui.set_next_window_pos(corner, 0, (float(flush), float(above)))
    imgui.set_next_window_size_constraints((width or high.x - low.x, 0), (width or screen.x, screen.y / 1.5))
    return imgui.begin_popup(id)


def end_dropdown(done: bool = False) -> None:
    if done or imgui.is_key_pressed(imgui.Key.escape, False):
        imgui.close_current_popup()
    imgui.end_popup()


def note(text: str, color: Color = style.DIM) -> None:
    imgui.spacing()
    colored(text, color, wrapped=True)
    imgui.spacing()


def search_box(id: str, hint: str, text: str) -> str:
    imgui.set_next_item_width(-1)
    return imgui.input_text_with_hint(f"##{id}", f"{style.icon('magnifying-glass')}  {hint}", text)[1]


def matches(query: str, name: str) -> bool:
    return all(word in name.lower() for word in query.lower().replace("_", " ").split())


def begin_list(id: str) -> None:
    """A part that scrolls, with rows close together. `end_list` ends it."""
    imgui.begin_child(id)
    imgui.push_style_var(imgui.StyleVar_.item_spacing, imgui.ImVec2(GAP, GAP))


def end_list() -> None:
    imgui.pop_style_var()
    imgui.end_child()

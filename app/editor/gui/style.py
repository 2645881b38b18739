"""The editor's colours, type and icons, in the engine's own art direction."""

from __future__ import annotations

from pathlib import Path

import imgui_bundle
from imgui_bundle import icons_fontawesome_6, imgui

from tidewright.ecs.world.color import Color
from tidewright.systems.ui import theme

FONT_SIZE = 15.0
BACKGROUND = theme.INK.lerp("#000", 0.5)
PANEL = theme.INK.lerp("#000", 0.08)
WELL = theme.INK.lerp("#000", 0.38)
RAISED = theme.INK.lerp(theme.DEEP_SEA, 0.42).lerp("#fff", 0.03)
HOVERED = theme.DEEP_SEA.lerp(theme.SHALLOWS, 0.1)
CHOSEN = theme.DEEP_SEA.lerp(theme.SHALLOWS, 0.2)
TEXT = theme.PARCHMENT.lerp("#fff", 0.3)
DIM = TEXT.lerp(theme.INK, 0.42)
ACCENT, WATER, ERROR = theme.GOLD, theme.SHALLOWS, theme.EMBER
_CLEAR = Color(0.0, 0.0, 0.0, 0.0)
_FONTS = Path(imgui_bundle.__file__).parent / "assets" / "fonts"
_COLORS = {
    "text input_text_cursor": TEXT,
    "text_disabled": DIM,
    "window_bg tab_selected tab_dimmed_selected": PANEL,
    "popup_bg": PANEL.lerp(RAISED, 0.35),
    "frame_bg": WELL,
    "frame_bg_hovered frame_bg_active": WELL.lerp(RAISED, 0.7),
    "title_bg title_bg_active title_bg_collapsed menu_bar_bg docking_empty_bg tab tab_dimmed": BACKGROUND,
    "border separator table_border_light table_border_strong": RAISED,
    "button table_header_bg tab_hovered scrollbar_grab tree_lines": RAISED,
    "button_hovered header_hovered scrollbar_grab_hovered": HOVERED,
    "header button_active header_active scrollbar_grab_active": CHOSEN,
    "check_mark slider_grab_active tab_selected_overline drag_drop_target nav_cursor": ACCENT,
    "slider_grab separator_hovered separator_active text_link": WATER,
    "text_selected_bg docking_preview": WATER.with_alpha(0.35),
    "modal_window_dim_bg": BACKGROUND.with_alpha(0.6),
    "table_row_bg_alt": TEXT.with_alpha(0.025),
    "child_bg scrollbar_bg tab_dimmed_selected_overline resize_grip": _CLEAR,
}


def icon(name: str) -> str:
    """One of Font Awesome 6's solid ones, such as "floppy-disk"."""
    return str(getattr(icons_fontawesome_6, f"ICON_FA_{name.upper().replace('-', '_')}"))


def rgba(color: Color) -> imgui.ImVec4:
    return imgui.ImVec4(*color)


def packed(color: Color) -> int:
    """For a draw list."""
    return imgui.color_convert_float4_to_u32(rgba(color))


def apply_style() -> None:
    fonts, style = imgui.get_io().fonts, imgui.get_style()
    fonts.add_font_from_file_ttf(str(_FONTS / "Roboto" / "Roboto-Regular.ttf"), FONT_SIZE)
    icons = imgui.ImFontConfig()
    icons.merge_mode, icons.glyph_min_advance_x = True, FONT_SIZE
    fonts.add_font_from_file_ttf(str(_FONTS / "Font_Awesome_6_Free-Solid-900.otf"), FONT_SIZE * 0.85, icons)
    for names, color in _COLORS.items():
        for name in names.split():
            style.set_color_(imgui.Col_[name], rgba(color))
    style.window_padding, style.frame_padding = imgui.ImVec2(8, 8), imgui.ImVec2(7, 4)
    style.item_spacing, style.indent_spacing = imgui.ImVec2(6, 5), 16
    style.frame_rounding = style.grab_rounding = style.tab_rounding = style.child_rounding = 4
    style.popup_rounding, style.scrollbar_size, style.window_border_size = 6, 11, 0
    style.tab_bar_border_size, style.tab_bar_overline_size, style.docking_separator_size = 0, 2, 3
    style.window_menu_button_position = imgui.Dir.none

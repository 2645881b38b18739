import numpy as np
import pytest

import tidewright as tw
from tidewright.systems.render import glyphs
from tidewright.systems.render.gl.renderer import renderer


def box(width, height, **properties):
    return tw.Control(custom_minimum_size=(width, height), **properties)


def rect(control):
    position, size = control.get_global_rect()
    return (*position, *size)


@pytest.mark.parametrize(
    ("preset", "expected"),
    [
        ("top_left", (10, 670, 100, 40)),
        ("top_right", (1170, 670, 100, 40)),
        ("center", (590, 340, 100, 40)),
        ("center_bottom", (590, 10, 100, 40)),
        ("bottom_left", (10, 10, 100, 40)),
        ("top_wide", (10, 670, 1260, 40)),
        ("right_wide", (1170, 10, 100, 700)),
        ("full_rect", (10, 10, 1260, 700)),
    ],
)
def test_presets(show, preset, expected):
    control = show(box(100, 40, anchors_preset=preset, anchor_margin=10))
    assert rect(control) == expected
    assert control.anchors_preset == preset


def test_anchors_follow_the_parent(show):
    child = tw.Control(anchor_left=0.5, anchor_right=1, anchor_top=1, offset_right=-10, offset_bottom=5)
    parent = show(tw.Control(position=(100, 50), size=(200, 100), children=[child]))
    assert rect(child) == (200, 55, 90, 95)
    parent.size = (400, 100)
    assert rect(child) == (300, 55, 190, 95)


def test_a_row_shares_spare_room_by_ratio_but_never_below_a_minimum(show):
    expand = {"size_flags_horizontal": "expand_fill"}
    children = [box(50, 10), box(0, 10, **expand), box(0, 10, size_flags_stretch_ratio=3, **expand)]
    show(tw.HBoxContainer(size=(470, 30), children=children))
    assert [rect(child) for child in children] == [(0, 0, 50, 30), (60, 0, 100, 30), (170, 0, 300, 30)]
    children[1].custom_minimum_size = (250, 10)
    assert [child.size.x for child in children] == [50, 250, 150]


def test_a_column_runs_downwards_and_follows_edits(show):
    a, b, c = box(10, 20), box(30, 20, size_flags_horizontal="shrink_end"), box(10, 20)
    column = show(tw.VBoxContainer(size=(100, 100), children=[a, b, c]))
    assert [rect(a), rect(b), rect(c)] == [(0, 80, 100, 20), (70, 50, 30, 20), (0, 20, 100, 20)]
    a.visible = False
    assert rect(b)[1] == 80
    column.move_child(c, 0)
    assert rect(c)[1] == 80
    c.free()
    assert rect(b)[1] == 80
    column.alignment = "end"
    assert rect(b)[1] == 0


def test_grid_margin_and_centre_nest(show):
    cells = [box(10, 10), box(40, 20), box(30, 5)]
    margin = tw.MarginContainer(
        margin=5, margin_left=15, children=[tw.GridContainer(columns=2, children=cells)]
    )
    show(tw.CenterContainer(size=(200, 145), children=[margin]))
    assert rect(margin) == (50, 50, 100, 45)
    assert [rect(cell) for cell in cells] == [(65, 70, 30, 20), (105, 70, 40, 20), (65, 55, 30, 5)]


def test_wrapped_text_fits_its_panel_and_sets_its_height(show):
    label = tw.Label(text="Keep their ships from your shore. " * 3 + "W" * 40, autowrap=True)
    panel = show(tw.PanelContainer(size=(240, 0), children=[label]))
    assert panel.size == (240, 40 + 26 * len(label._lines))
    assert max(glyphs.text_width(line, 20) for line in label._lines) <= 200
    assert "".join(label._lines).replace(" ", "") == label.text.replace(" ", "")
    label.text = "Calm"
    assert panel.size == (240, 66)


def test_a_theme_passes_down(show):
    label = tw.Label(text="Ahoy")
    column = show(tw.VBoxContainer(children=[label]))
    before = label.size
    column.theme = tw.Theme(font_size=40)
    assert label.size == before * 2


def test_layout_is_ready_for_the_frame_in_which_a_script_changes_text(tree, show):
    class Counter(tw.Label):
        def _process(self, delta):
            self.text += "0"

    label = show(Counter(anchors_preset="top_right"))
    tree.process_frame(0.1)
    assert label.position.x == pytest.approx(1280 - glyphs.text_width("0", 20))


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda: tw.Label(text=3), "Label.text takes text, not 3"),
        (lambda: tw.Label(font_color="reddish"), "takes a colour"),
        (lambda: tw.Control(anchors_preset="centre"), "Did you mean 'center'"),
        (lambda: tw.Control(size=(1, float("nan"))), "two finite numbers"),
        (lambda: tw.Control(theme="dark"), "takes a Theme"),
        (lambda: tw.Control(cosmetic=False), "always cosmetic"),
        (lambda: tw.HSlider(value="7"), "finite number"),
        (lambda: tw.GridContainer(columns=0), "1 or more"),
        (lambda: tw.Theme(font_size=0), "from 1 to 400"),
    ],
)
def test_bad_properties_are_refused_by_name(make, message):
    with pytest.raises(tw.InvalidValueError, match=message):
        make()


def test_a_control_in_the_world_says_where_it_belongs(tree):
    label = tree.root.add_child(tw.Label(text="Huge"))
    with pytest.raises(tw.InvalidValueError, match=r"beneath a tw.CanvasLayer"):
        renderer().capture(tree)
    label.scale = (1 / 40, 1 / 40)
    assert np.ptp(np.asarray(renderer().capture(tree))[-30:, :60, 0]) > 150


@pytest.mark.parametrize("size", [(1280, 720), (640, 600)])
def test_scrolled_content_is_cut_at_the_edge_at_any_window_size(tree, show, size):
    empty = np.asarray(renderer().capture(tree, size))
    buttons = [tw.Button(text="Level", icon="ui/heart.png") for _ in range(12)]
    column = tw.VBoxContainer(children=buttons)
    show(tw.ScrollContainer(position=(400, 200), size=(300, 200), scroll_vertical=85, children=[column]))
    rows = np.flatnonzero((np.asarray(renderer().capture(tree, size)) != empty).any(axis=(1, 2)))
    zoom = size[0] / 1280
    top = (size[1] - 720 * zoom) / 2 + 320 * zoom
    assert (rows[0], rows[-1] + 1) == pytest.approx((top, top + 200 * zoom), abs=1)


def test_any_text_is_drawn_as_it_stands(tree, show):
    label = show(tw.Label(text="<b>{x}</b> [i]%s\x00\t\U0001f30a\r\nΩ"))
    renderer().capture(tree)
    assert label._lines == ("<b>{x}</b> [i]%s  \U0001f30a", "Ω")


SCENE_TYPES = (
    tw.ActionPrompt, tw.Button, tw.CenterContainer, tw.CheckBox, tw.GridContainer, tw.HBoxContainer,
    tw.HSlider, tw.Label, tw.LineEdit, tw.MarginContainer, tw.Panel, tw.ProgressBar, tw.RemapButton,
    tw.ScrollContainer, tw.TextureRect,
)  # fmt: skip


def test_controls_look_the_same_after_a_trip_through_a_scene_file(tree, show, tmp_path):
    controls = [kind() for kind in SCENE_TYPES]
    controls += [tw.HSlider(value=150, max_value=200), tw.CheckBox(text="Foam", button_pressed=True)]
    controls += [tw.Label(text="Ahoy", font_color="#ff7a3c"), tw.LineEdit(text="Sloop")]
    controls += [tw.TextureRect(texture="ui/heart.png")]
    panel = tw.PanelContainer(
        anchors_preset="center",
        theme=tw.Theme(accent_color="#6fd6cf"),
        children=[tw.GridContainer(columns=3, children=controls)],
    )
    before = renderer().capture(show(panel).get_tree())
    tw.save_scene(panel, tmp_path / "panel.toml")
    panel.free()
    assert renderer().capture(tree) != before
    show(tw.load_scene(tmp_path / "panel.toml").instantiate())
    assert renderer().capture(tree) == before


def test_small_text_follows_the_players_size_as_far_as_it_has_room(tree, show, devices):
    labels = [tw.Label(text="Wind", **one) for one in ({}, {"font_size": 10}, {"font_size": 40})]
    fixed = tw.Label(text="Wind", theme=tw.Theme(follows_text_size=False))
    boxed = tw.Button(text="Restart", size=(200, 52))
    show(*labels, fixed, boxed)
    before = [one.size.y for one in (*labels, fixed, boxed)]
    tree.text_scale = 1.3
    devices.wait(0.1)
    after = [one.size.y for one in (*labels, fixed, boxed)]
    assert [new / old for new, old in zip(after, before, strict=True)] == pytest.approx([1.3, 1.3, 1, 1, 1])
    assert boxed._em == pytest.approx(22)


def test_the_simulation_reads_the_same_sizes_at_any_text_size(tree, show, devices):
    label, read = show(tw.Label(text="Wind", anchors_preset="center")), []
    usual = label.get_global_rect()
    tree.text_scale = 1.3
    devices.wait(0.1)

    class Reader(tw.Node):
        def _physics_process(self, delta):
            read.append((label.position, label.size))

    tree.root.add_child(Reader())
    tree.step()
    assert read == [tuple(usual)]


def test_a_hud_that_is_filled_in_every_frame_is_laid_out_only_when_its_text_changes(tree, show):
    measured = []

    class Witness(tw.Control):
        def _get_minimum_size(self):
            measured.append(tree.tick)
            return 10, 10

    label, bar = tw.Label(text="3 crates"), tw.ProgressBar()
    panel = show(tw.HBoxContainer(children=[label, bar, Witness()]))
    before, width = renderer().capture(tree), panel.size.x
    measured.clear()
    label.text, label.visible, label.font_color, bar.value = "3 crates", True, "#ff0000", 60
    assert renderer().capture(tree) != before and not measured
    label.text = "300 crates"
    assert panel.size.x > width
    label.visible = False
    assert panel.size.x < width

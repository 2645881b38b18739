import subprocess
import sys
import unicodedata
from types import SimpleNamespace

import numpy as np
import pytest

import tidewright as tw
from tests.systems.text.made_fonts import FAMILY, write_font
from tidewright.cli import main
from tidewright.shell.widgets.rich_text import RichText
from tidewright.systems.render import glyphs
from tidewright.systems.replay.video import capture
from tidewright.systems.text import fonts, segments, shaping
from tidewright.systems.text.fonts import EM
from tidewright.systems.text.typeface import GameFonts
from tidewright.systems.translation.server import preference

BEH, LAM, ALEF = "\u0628", "\u0644", "\u0627"
A, B, G = "\u05d0", "\u05d1", "\u05d2"  # Hebrew


@pytest.fixture
def tree(folder):
    with tw.SceneTree(backend="numpy", folder=folder) as made:
        yield made


def names(text, **style):
    """From left to right."""
    drawn = glyphs.lay_out(text, **style).glyphs
    return [one.font.shaper.get_glyph_name(one.number) if one.font else chr(one.number) for one in drawn]


def seen(text):
    return "".join(
        text[cell.start : cell.end] for cell in sorted(glyphs.lay_out(text).cells, key=lambda one: one.left)
    )


def picture(folder, control):
    game = tw.Game("text", lambda: tw.CanvasLayer(children=[control]), folder=folder)
    with tw.testing.GameRunner(game, backend="numpy") as runner:
        return np.asarray(runner.screenshot().convert("RGB")).astype(int)


@pytest.mark.slow
def test_plain_text_loads_no_library():
    script = (
        "import sys, tidewright; from tidewright.systems.render import glyphs\n"
        "glyphs.wrap('Zo\\u00eb \\u2026 m\\u00b2 \\u03a9', 20, 50)\n"
        "assert not {'uharfbuzz', 'bidi', 'babel', 'polib', 'unicode_segmentation_rs'} & set(sys.modules)"
    )
    subprocess.run([sys.executable, "-P", "-c", script], check=True)


def test_combining_accents_look_like_composed_ones(folder):
    composed, apart = (
        picture(folder, tw.Label(text=unicodedata.normalize(form, "Zoë café Việt"), font_size=50))
        for form in ("NFC", "NFD")
    )
    assert np.array_equal(composed, apart) and composed.std() > 0
    base, tilde = (line := glyphs.lay_out("q\u0303")).glyphs  # which has no composed form
    assert base.font is tilde.font and line.width == base.font.shaper.get_glyph_h_advance(base.number) / EM


def test_arabic_joins_and_runs_right_to_left():
    assert names(BEH * 3) == ["beh.fina", "beh.medi", "beh.init"]
    assert [one for one in names(f"{BEH}\u200c{BEH}") if one.startswith("beh")] == ["beh", "beh"]
    assert names(LAM + ALEF) == ["lam_alef"]
    assert glyphs.lay_out(LAM + ALEF).carets() == pytest.approx({0: 0.5, 1: 0.25, 2: 0})


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (f"a {A}{B} 12 {G} b", f"a {G} 12 {B}{A} b"),
        (f"{A}{B} ab 12!", f"!ab 12 {B}{A}"),
        (f"\u2068{A}{B}\u2069: 12", f"\u2068{B}{A}\u2069: 12"),
        (f"{A} levels: [7] paragraphs: [", f"[ :levels: [7] paragraphs {A}"),
    ],
    ids=["embedded", "right to left", "isolate", "like the library's output"],
)
def test_mixed_lines_are_put_in_order(text, expected):
    assert seen(text) == expected


def test_brackets_are_mirrored():
    assert names(f"({BEH})") == ["parenleft", "beh", "parenright"]


def test_fonts_are_tried_in_order(tree):
    assert names("a日本") == ["a", "JP", "JP"]
    tree.world.add_resource(GameFonts(fallbacks=("shipped.ttf",)))
    assert names("A日本x", font="own.ttf") == ["A", "shipped", "JP", "x"]
    assert names("\u0e01") == [".notdef"]


def test_the_language_chooses_among_han_fonts(monkeypatch):
    monkeypatch.setattr(preference, "chosen", "zh_CN")
    assert names("日") == ["SC"]


@pytest.mark.parametrize("font", ["own.ttf", "own.woff"])
def test_an_authors_font_is_kerned_and_drawn(tree, folder, font):
    assert glyphs.text_width("AV", 100, font=font) == pytest.approx(110, abs=0.1)
    label = tw.Label(text="A", font_size=100, font_color="#0f0", theme=tw.Theme(font=font))
    assert (picture(folder, label) == (0, 255, 0)).all(axis=2).sum() == pytest.approx(60 * 70, rel=0.04)


def test_bold_is_the_file_beside_it_or_else_thickened(tree):
    assert glyphs.text_width("A", 100, True, "pair-Regular.ttf") == pytest.approx(90, abs=0.1)
    assert 61 < glyphs.text_width("A", 100, True, "own.ttf") < 66


def test_an_emoji_is_one_picture_in_its_own_colours(folder):
    assert names(FAMILY) == ["family"] and names("♥") == ["♥"]
    assert glyphs.lay_out("♥\ufe0f").glyphs[0].font.colored
    shown = picture(folder, tw.Label(text=FAMILY, font_size=100, font_color="#00f"))
    assert (shown == (255, 0, 0)).all(axis=2).sum() == pytest.approx(100 * 70, rel=0.04)


def test_cjk_breaks_between_characters_but_not_before_a_full_stop():
    lines = ["日本", "語。", "「で", "す」日"]
    assert glyphs.wrap("".join(lines), 10, 30)[:2] == ["日本", "語。"]
    for width in range(20, 80, 10):
        rich = RichText("".join(lines), 10, width)
        for wrapped in (glyphs.wrap("".join(lines), 10, width), [line[0].span.text for line in rich.lines]):
            assert "".join(wrapped) == "".join(lines)
            assert not any(one[0] in "。」" or one[-1] == "「" or len(one) * 10 > width for one in wrapped)


def test_a_wrapped_line_keeps_its_paragraphs_direction_and_whole_graphemes():
    _, second = glyphs.wrap(f"{A * 9} ab {B}", 10, 60)
    assert segments.is_right_to_left(second) and seen(second).startswith(f"{B} ab")
    assert glyphs.wrap(FAMILY * 3, 10, 5) == [FAMILY] * 3


def test_any_text_can_be_laid_out(tree):
    pieces = [
        *f"a (1.{BEH}{LAM}{ALEF}{A}日。\u0301\u200d\u200b\u202e\u2066\u2069\ufe0f\ud800\n\0\u3000",
        FAMILY,
    ]
    rng = np.random.default_rng(1)
    for _ in range(300):
        text = segments.one_line(
            "".join(pieces[one] for one in rng.integers(len(pieces), size=rng.integers(12)))
        )
        font = ("", "own.ttf")[rng.integers(2)]
        line = glyphs.lay_out(text, font=font)
        assert list(line.carets()) == segments.boundaries(text)
        assert line.lengths()[len(text)] == pytest.approx(line.width)
        kept = str.maketrans("", "", " \u3000\u200e\u200f")
        assert "".join(glyphs.wrap(text, 10, 15, font=font)).translate(kept) == text.translate(kept)
        RichText(text, 10, 15)


@pytest.fixture
def edit(tree):
    made = tw.LineEdit(size=(400, 40))
    tree.root.add_child(tw.CanvasLayer(children=[made]))
    made.grab_focus()
    return made


def test_a_line_edit_moves_and_deletes_by_grapheme(tree, edit):
    devices = tw.VirtualDevices(tree)
    devices.type_text(f"e\u0301{FAMILY}x")
    for key in ("left", "backspace"):
        devices.tap(f"key:{key}")
    assert edit.text == "e\u0301x"
    for key in ("left", "delete"):
        devices.tap(f"key:{key}")
    assert edit.text == "x"
    edit.max_length = 3
    edit._type(FAMILY)
    assert edit.text == "x"


def test_a_line_edit_of_right_to_left_text_starts_at_the_right(tree, edit):
    devices = tw.VirtualDevices(tree)
    edit.text = A + B + G
    for key in ("right", "backspace"):
        devices.tap(f"key:{key}")
    assert edit.text == A + G
    assert [edit._index_at(tw.Vector2(x, 20)) for x in (edit.size.x, 200)] == [0, 2]
    assert len(glyphs.lay_out(f"ab{A}{B}").spans(1, 3)) == 2


@pytest.mark.parametrize("measure", ["size", "position", "global_position"])
@pytest.mark.parametrize(("text", "allowed"), [("Tide", True), ("日本", False)])
def test_the_simulation_cannot_read_a_size_that_depends_on_the_systems_fonts(tree, measure, text, allowed):
    box = tw.PanelContainer(anchors_preset="center", children=[tw.Label(text=text)])

    class Reader(tw.Node):
        def _physics_process(self, delta):
            self.width = getattr(box, measure).x

    tree.change_scene(Reader(children=[tw.CanvasLayer(children=[box])]))
    tree.process_frame(0)
    if allowed:
        tree.step()
    else:
        with pytest.raises(tw.StateError, match="language and fonts"):
            tree.step()


@pytest.mark.parametrize(("project", "label"), [('font = "bad.ttf"', ""), ("", 'font = "bad.ttf"')])
def test_check_reports_a_damaged_font(folder, tmp_path, capsys, project, label):
    (tmp_path / "bad.ttf").write_bytes((folder / "own.ttf").read_bytes()[:300])
    (tmp_path / "project.toml").write_text(project)
    (tmp_path / "main.toml").write_text(f'[[node]]\ntype = "Label"\n{label}\n')
    assert main(["check", str(tmp_path)]) == 2
    assert "bad.ttf is damaged" in capsys.readouterr().err


@pytest.mark.parametrize("name", ["own.ttf", "own.woff"])
def test_a_font_that_is_cut_short_is_refused(folder, tmp_path, name):
    (tmp_path / name).write_bytes((folder / name).read_bytes()[:-12])
    with pytest.raises(tw.InvalidValueError, match="damaged"):
        fonts.load(tmp_path / name, False)


def test_a_damaged_picture_in_a_font_is_left_blank(folder):
    font = fonts.Font(fonts.load(folder / "own.ttf", False).shaper.face)
    font.shaper = SimpleNamespace(
        face=SimpleNamespace(has_color_png=True),
        get_glyph_extents=font.shaper.get_glyph_extents,
        get_glyph_color_png=lambda glyph: SimpleNamespace(data=b"\x89PNG"),
    )
    assert font.draw(1, 40).image.getbbox() is None


def test_a_long_word_is_shaped_once_and_cut_between_graphemes():
    shaping.shape.cache_clear()
    assert glyphs.wrap(BEH * 400, 10, 20) == [BEH * 4] * 100
    assert shaping.shape.cache_info().misses == 1
    heaped = "q" + "\u0301" * 60
    assert glyphs.wrap(heaped * 2, 10, 7) == [heaped] * 2


def test_a_line_of_many_different_characters_fits_the_atlas(tmp_path):
    text = "".join(map(chr, range(0x4E00, 0x4E00 + 200)))
    write_font(tmp_path / "many.ttf", {one: f"han{ord(one)}" for one in text})
    label = tw.Label(text=text, font="many.ttf", font_size=400, font_color="#0f0")
    assert (picture(tmp_path, label) == (0, 255, 0)).all(axis=2).sum() == pytest.approx(1280 * 280, rel=0.04)


def test_so_do_many_lines_and_text_is_sharp_again_when_they_go(tmp_path):
    text = "".join(map(chr, range(0x4E00, 0x4E00 + 200)))
    write_font(tmp_path / "many.ttf", {one: f"han{ord(one)}" for one in text})
    label = tw.Label(
        text=text, font="many.ttf", font_size=400, font_color="#0f0", autowrap=True, size=(1280, 0)
    )
    with tw.SceneTree(backend="numpy", folder=tmp_path) as tree:
        tree.root.add_child(tw.CanvasLayer(children=[label, tw.Label(text="Sharp", font_size=300)]))
        label.hide()
        before = capture(tree)
        label.show()
        assert (np.asarray(capture(tree)) == (0, 255, 0)).all(axis=2).mean() > 0.1
        label.hide()
        capture(tree)
        assert capture(tree) == before

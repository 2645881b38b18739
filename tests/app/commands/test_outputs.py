"""Whatever writes to a path that a user names replaces only an earlier output of its kind."""

import os
import threading
from pathlib import Path

import pytest
from PIL import Image, PngImagePlugin

import tidewright as tw
from tidewright import cli
from tidewright.systems.replay import video
from tidewright.testing import GameRunner

SCENE = b'[[node]]\ntype = "Node2D"\n'
SIMULATE = "simulate main.toml --ticks 3 --backend numpy"
EXPORT = "export a.replay {} --size 32x18 --project main.toml"


@pytest.fixture
def run(tmp_path, monkeypatch, capsys):
    def run(line):
        status = cli.main(line.split())
        return status, *capsys.readouterr()

    (tmp_path / "work").mkdir()
    monkeypatch.chdir(tmp_path / "work")
    Path("main.toml").write_bytes(SCENE)
    Image.new("RGB", (1280, 720), "blue").save("bed.png")
    assert run(f"{SIMULATE} --record a.replay")[0] == 0
    return run


def files():
    return {path: path.read_bytes() for path in Path().rglob("*") if path.is_file()}


def frames(count=2):
    return (Image.new("RGB", (32, 18), (40 * n, 0, 0)) for n in range(count))


@pytest.mark.parametrize(
    "line",
    [
        f"{SIMULATE} --screenshot main.toml",
        f"{SIMULATE} --screenshot bed.png --record new.replay",
        f"{SIMULATE} --screenshot a.replay",
        f"{SIMULATE} --screenshot shot.png --matches 2",
        f"{SIMULATE} --record shot.png --matches 2",
        *(EXPORT.format(name) for name in ("bed.png", "art.gif", "art.webp", "trailer.mp4")),
        "play campus --join 127.0.0.1 --record bed.png",
    ],
)
def test_another_file_is_refused_before_any_work(run, line):
    for name in ("shot-1.png", "art.gif", "art.webp"):
        Image.new("RGB", (8, 8)).save(name)
    Path("trailer.mp4").write_bytes(b"\0\0\0\x18ftypmp42")
    before = files()
    status, out, said = run(line)
    assert (status, out, said.count("\n")) == (2, "", 1) and "will not be replaced" in said
    assert files() == before


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        ("--screenshot .", "is a folder"),
        ("--screenshot main.toml/a.png", "cannot be written"),
        ("--screenshot x --record ./x", "both name"),
    ],
)
def test_a_place_that_cannot_take_a_picture_is_refused_before_any_work(run, flags, cause):
    before = files()
    status, out, said = run(f"{SIMULATE} {flags}")
    assert (status, out, files()) == (2, "", before) and cause in said


@pytest.mark.parametrize("suffix", ["png", "gif", "webp", "mp4"])
def test_a_command_replaces_its_own_output_until_that_is_changed(run, suffix):
    path = Path(f"made.{suffix}")
    path.touch()
    assert run(EXPORT.format(path))[0] == 0
    first = path.read_bytes()
    assert run(EXPORT.format(path).replace("32x18", "64x36"))[0] == 0 and path.read_bytes() != first
    changed = bytearray(first)
    changed[len(first) // 2] ^= 1
    path.write_bytes(changed)
    assert run(EXPORT.format(path))[0] == 2 and path.read_bytes() == changed


def test_a_screenshot_that_was_painted_on_is_the_authors(run):
    assert [run(f"{SIMULATE} --screenshot cover.png")[0] for _ in range(2)] == [0, 0]
    with Image.open("cover.png") as picture:
        picture.verify()  # its checksums
    with Image.open("cover.png") as picture:
        kept = PngImagePlugin.PngInfo()
        kept.add_text("Software", picture.text["Software"])
        painted = picture.copy()
    painted.putpixel((0, 0), (255, 0, 255))
    painted.save("cover.png", pnginfo=kept)
    assert run(f"{SIMULATE} --screenshot cover.png")[0] == 2


def test_an_output_of_another_kind_is_not_replaced(run):
    assert run(EXPORT.format("film.gif"))[0] == 0
    assert run(f"{SIMULATE} --screenshot film.gif")[0] == 2


@pytest.mark.parametrize("suffix", ["png", "gif", "webp", "mp4"])
def test_a_failure_midway_leaves_the_earlier_output(run, suffix):
    def failing():
        yield from frames(suffix != "png")
        raise KeyboardInterrupt

    video.save(path := Path(f"a.{suffix}"), frames(), 2, 10)
    before = files()
    with pytest.raises(KeyboardInterrupt):
        video.save(path, failing(), 2, 10)
    assert files() == before


def test_a_file_that_appears_during_the_work_is_kept(tmp_path):
    def meanwhile():
        path.write_bytes(b"mine")
        yield from frames()

    with pytest.raises(tw.InvalidValueError, match="will not be replaced"):
        video.save(path := tmp_path / "a.gif", meanwhile(), 2, 10)
    assert [one.read_bytes() for one in tmp_path.iterdir()] == [b"mine"]


@pytest.mark.skipif(os.name == "nt", reason="Windows has no named pipes in folders, and restricts links")
def test_a_link_and_a_pipe_are_written_through(tmp_path):
    (link := tmp_path / "link.png").symlink_to("real.png")
    for _ in range(2):
        video.save(link, frames(), 1, 1)
    os.mkfifo(pipe := tmp_path / "pipe.png")
    heard = []
    reader = threading.Thread(target=lambda: heard.append(pipe.read_bytes()), daemon=True)
    reader.start()
    video.save(pipe, frames(), 1, 1)
    reader.join(30)
    assert link.is_symlink() and pipe.is_fifo() and heard == [(tmp_path / "real.png").read_bytes()]


def test_the_bare_command_steps_round_a_file_that_is_in_its_way(run):
    Path("out").mkdir()
    Path("bed.png").rename("out/duel.png")
    assert Path(cli._offscreen_arguments()[-1]) == Path("out/duel-2.png")


@pytest.mark.parametrize("suffix", ["png", "JPG", "webp", "gif", "bmp", "tiff"])
def test_a_tests_screenshot_follows_the_rule_in_any_format(run, suffix):
    Image.new("RGB", (8, 8)).save(f"art.{suffix}")
    with GameRunner("main.toml", backend="numpy") as game:
        for _ in range(2):
            game.screenshot(f"out/shot.{suffix}")
        with pytest.raises(tw.InvalidValueError, match="will not be replaced"):
            game.screenshot(f"art.{suffix}")
        with pytest.raises(tw.InvalidValueError, match="suffix"):
            game.screenshot("main.toml")
    with Image.open(f"out/shot.{suffix}") as shot, Image.open(f"art.{suffix}") as art:
        assert (shot.format, shot.convert("RGB").size, art.size) == (art.format, (1280, 720), (8, 8))


def test_a_saved_scene_replaces_only_a_scene(run):
    Path("project.toml").write_text('name = "bay"\n', encoding="utf-8")
    before = files()
    for name in ("project.toml", "bed.png", "a.replay"):
        with pytest.raises(tw.InvalidValueError, match="not a scene file"):
            tw.save_scene(tw.Node(name="New"), Path(name).absolute())
    assert files() == before
    tw.save_scene(tw.Node(name="New"), Path("main.toml").absolute())
    assert b"New" in Path("main.toml").read_bytes()

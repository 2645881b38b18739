"""The committed art and sound: where it comes from, and that it is fit to use."""

import re
import wave

import numpy as np
import pytest
import soundfile
from PIL import Image, ImageFont

from tidewright.assets import ROOT
from tidewright.assets.make.beds import BEDS, TEMPLATES
from tidewright.assets.make.catalogue import WRITERS

IMAGES = [name for name in WRITERS if name.endswith(".png")]
SOUNDS = [name for name in WRITERS if name.endswith(".wav")]
LOOPS = {"sounds/sea.wav", "sounds/wind.wav", *(name for name in SOUNDS if "/loop_" in name)}
CLICK = 0.001  # 60 dB below full scale

# The edges (left, right, top, bottom) that a picture is meant to touch.
TOUCHING = {
    "duel/castle": "b",
    "duel/cliff": "lb",
    "duel/backdrop": "lrtb",
    "duel/shore": "l",
    "duel/reef": "b",
    "duel/mountains": "lrb",
    "duel/hills": "lrb",
    "duel/seabed": "lrb",
    "flume/backdrop": "lrtb",
    "flume/cask": "r",
    "flume/ground": "lrb",
    "flume/mill": "l",
    "flume/strongbox": "lrtb",
    "icewave/bank": "lrtb",
    "icewave/bridge": "lr",
    "icewave/city": "lrtb",
    "icewave/grain": "lrtb",
    "icewave/park_left": "l",
    "icewave/park_right": "r",
    "shell/curtain": "lrtb",
    "bay/crate": "lrtb",
    "bay/dam": "lrtb",
    "river/floats": "lr",
}


def pixels(path):
    with Image.open(path) as image:
        assert image.mode == "RGBA"
        return np.asarray(image) / 255


def samples(path):
    with wave.open(str(path)) as file:
        assert (file.getnchannels(), file.getsampwidth(), file.getframerate()) == (1, 2, 22050)
        return np.frombuffer(file.readframes(file.getnframes()), "<i2") / 32768


def loudest_click(signal, loop):
    """The peak above 10 kHz, where the instruments play nothing but a jump always shows."""
    played = signal if loop else np.pad(signal, 1000)
    spectrum = np.fft.rfft(played)
    spectrum[np.fft.rfftfreq(len(played), 1 / 22050) < 10_000] = 0
    return np.abs(np.fft.irfft(spectrum, len(played))).max()


def test_every_shipped_file_is_made_or_credited():
    files = (path for path in ROOT.rglob("*") if path.is_file() and path.suffix not in {".py", ".pyc", ".md"})
    credited = re.findall(r"^\| `(.+?)`", (ROOT / "CREDITS.md").read_text(encoding="utf-8"), re.MULTILINE)
    assert {path.relative_to(ROOT).as_posix() for path in files} == {*WRITERS, *credited}


def test_the_assets_stay_under_four_megabytes_for_each_of_the_five_games():
    assert sum((ROOT / name).stat().st_size for name in WRITERS) < 5 * 4_000_000


@pytest.mark.slow
@pytest.mark.parametrize("name", WRITERS)
def test_the_scripts_make_what_is_committed(name, tmp_path):
    fresh = tmp_path / name.replace("/", "_")
    WRITERS[name](fresh)
    if name in SOUNDS:
        np.testing.assert_allclose(samples(fresh), samples(ROOT / name), atol=1e-4)
    elif name.endswith(".ogg"):  # a codec magnifies any difference in rounding
        made, shipped = (np.abs(np.fft.rfft(soundfile.read(one)[0], axis=0)) for one in (fresh, ROOT / name))
        assert np.linalg.norm(made - shipped) < 0.4 * np.linalg.norm(shipped)
    else:
        # Skia rounds differently from one processor to another.
        made, shipped = (image * image[..., 3:] for image in (pixels(fresh), pixels(ROOT / name)))
        assert (np.abs(made - shipped) > 0.04).mean() < 0.001


@pytest.mark.slow
@pytest.mark.parametrize("name", BEDS)
def test_the_templates_beds_are_what_their_script_makes(name):
    with Image.open(TEMPLATES / name) as committed:
        assert np.abs(np.asarray(BEDS[name](), int) - np.asarray(committed)).max() <= 1


@pytest.mark.parametrize("name", IMAGES)
def test_sprites_have_a_clear_margin(name):
    alpha = pixels(ROOT / name)[..., 3]
    edges = {"l": alpha[:, :2], "r": alpha[:, -2:], "t": alpha[:2], "b": alpha[-2:]}
    expected = next((sides for prefix, sides in TOUCHING.items() if prefix in name), "")
    assert {side for side, strip in edges.items() if strip.any()} == set(expected)


@pytest.mark.parametrize("team", ["red", "blue"])
@pytest.mark.parametrize("stage", ["", "_1", "_2", "_3", "_4"])
def test_platform_and_flagpole_stand_until_the_ruin(team, stage):
    solid = pixels(ROOT / f"images/duel/castle_{team}{stage}.png")[..., 3] > 0.5
    assert 10 - solid[:, round(5.3 * 64)].argmax() / 64 == pytest.approx(4.5, abs=0.02)
    assert solid[round(0.2 * 64) : round(1.2 * 64), round(2.5 * 64)].all()


def test_the_dam_tiles_along_y():
    dam = pixels(ROOT / "images/bay/dam.png")
    assert np.abs(dam[0] - dam[-1]).mean() <= np.abs(np.diff(dam, axis=0)).mean()


@pytest.mark.parametrize("name", ["regular", "bold"])
def test_pillow_draws_with_the_fonts(name):
    font = ImageFont.truetype(ROOT / f"fonts/{name}.woff", 32)
    assert font.getname()[0].startswith("Aileron")
    assert font.getmask("Tidewright").getbbox()


@pytest.mark.parametrize("name", SOUNDS)
def test_sounds_neither_clip_nor_click(name):
    signal = samples(ROOT / name)
    assert 0.1 < np.abs(signal).max() < 0.9
    assert loudest_click(signal, name in LOOPS) < CLICK


def test_the_click_check_hears_a_cut_and_a_bad_seam():
    horn, wind = samples(ROOT / "sounds/horn.wav"), samples(ROOT / "sounds/wind.wav")
    assert loudest_click(horn[: horn.argmax()], loop=False) > CLICK
    assert loudest_click(wind[: wind.argmax()], loop=True) > CLICK

import re
import types

import av
import numpy as np
import pytest

import tidewright as tw
from tests.systems.audio.sounds import tone, write
from tidewright.cli import main
from tidewright.systems.audio import decoding

EXACT, LOSSY = 0.0001, 0.06
KINDS = [
    ("wav", "WAV", "PCM_U8", 0.01),
    *(
        ("wav", container, subtype, EXACT)
        for container in ("WAV", "WAVEX")
        for subtype in ("PCM_16", "PCM_24", "PCM_32", "FLOAT", "DOUBLE")
    ),
    ("flac", "FLAC", "PCM_S8", 0.01),
    ("flac", "FLAC", "PCM_16", EXACT),
    ("flac", "FLAC", "PCM_24", EXACT),
    ("ogg", "OGG", "VORBIS", LOSSY),
    ("ogg", "OGG", "OPUS", LOSSY),
    ("mp3", "MP3", "MPEG_LAYER_III", LOSSY),
]


def decoded(path):
    return np.concatenate(list(decoding.blocks(path)))


def check(folder, stream):
    scene = folder / "scene.toml"
    scene.write_text(f'[[node]]\ntype = "AudioStreamPlayer"\nstream = "{stream}"\n', encoding="utf-8")
    return main(["check", str(scene)])


def encode(target, container, codec, samples, layout="mono"):
    """By FFmpeg, so that the files do not all come from the library that reads them."""
    with av.open(target, "w", format=container) as output:
        stream = output.add_stream(codec, rate=48000, layout=layout)
        frame = av.AudioFrame.from_ndarray(np.atleast_2d(samples).astype("f4"), format="fltp", layout=layout)
        frame.sample_rate = 48000
        output.mux(stream.encode(frame))
        output.mux(stream.encode(None))


@pytest.mark.parametrize("channels", [1, 2])
@pytest.mark.parametrize(("suffix", "container", "subtype", "error"), KINDS)
def test_ordinary_files_decode_to_what_was_saved(tmp_path, suffix, container, subtype, error, channels):
    saved = np.stack([tone(1, 48000), tone(1, 48000, 660)], axis=1)[:, :channels]
    path = write(tmp_path / f"Волна 波.{suffix.upper()}", saved, 48000, format=container, subtype=subtype)
    heard = decoded(path)
    assert (heard.shape, decoding.duration(path)) == ((48000, 2), 1)
    assert np.abs(heard - saved)[1000:-1000].max() < error
    assert check(tmp_path, path.name) == 0


@pytest.mark.parametrize("suffix", ["mp3", "flac", "wav"])
def test_tags_and_cover_art_change_nothing(tmp_path, suffix):
    plain = write(tmp_path / f"plain.{suffix}", tone())
    picture = b"\0image/png\0\3\0" + np.random.default_rng(1).bytes(600_000)
    frame = b"APIC" + len(picture).to_bytes(4) + b"\0\0" + picture
    size = bytes(len(frame) >> shift & 127 for shift in (21, 14, 7, 0))
    tagged = plain.with_stem("tagged")
    tagged.write_bytes(b"ID3\3\0\0" + size + frame + plain.read_bytes() + b"TAG" + bytes(125))
    assert decoding.duration(tagged) == 1 and np.array_equal(decoded(tagged), decoded(plain))


@pytest.mark.parametrize(
    ("container", "codec"),
    [("wav", "pcm_s24le"), ("flac", "flac"), ("mp3", "libmp3lame"), ("ogg", "libopus")],
)
def test_a_file_encoded_into_a_pipe_plays_whole(tmp_path, container, codec):
    path = tmp_path / f"piped.{container}"
    with path.open("wb") as file:
        encode(types.SimpleNamespace(write=file.write), container, codec, tone(2, 48000))
    assert len(decoded(path)) / 48000 == decoding.duration(path) == pytest.approx(2, abs=0.05)


def test_a_variable_rate_mp3_that_does_not_state_its_length_plays_whole(tmp_path):
    loud_then_quiet = np.concatenate([np.random.default_rng(1).uniform(-0.5, 0.5, 44100), tone(3)])
    path = write(tmp_path / "a.mp3", loud_then_quiet, bitrate_mode="VARIABLE", compression_level=0.2)
    data = path.read_bytes()
    path.write_bytes(data[data.index(data[:2], 100) :])  # from the second frame
    assert len(decoded(path)) / 44100 == decoding.duration(path) == pytest.approx(4, abs=0.06)


@pytest.mark.parametrize(("container", "codec"), [("wav", "pcm_s16le"), ("flac", "flac"), ("ogg", "libopus")])
@pytest.mark.parametrize(
    ("channel", "shares"), [(0, (1, 0)), (1, (0, 1)), (2, (0.71, 0.71)), (4, (0.71, 0)), (5, (0, 0.71))]
)
def test_surround_channels_keep_their_sides(tmp_path, container, codec, channel, shares):
    saved = np.zeros((6, 24000))
    saved[channel] = tone(0.5, 48000)
    with (tmp_path / "six").open("wb") as file:
        encode(file, container, codec, saved, "5.1")
    assert decoded(tmp_path / "six").std(axis=0) / saved[channel].std() == pytest.approx(shares, abs=0.03)


def test_samples_that_are_not_numbers_are_silent(tmp_path):
    path = write(tmp_path / "a.wav", np.array([0.5, np.nan, np.inf, -0.5]), subtype="FLOAT")
    assert decoded(path)[:, 0].tolist() == [0.5, 0, 0, -0.5]


@pytest.mark.parametrize("name", ["a.wav", "a.OGG", "a.mp3", "a.flac", "a.m4a", "a.raw", "a"])
@pytest.mark.parametrize(
    "content", [None, b"", b"<html>Not found</html>" * 50], ids=["none", "empty", "text"]
)
def test_what_is_not_a_sound_is_refused_by_name(tmp_path, capsys, name, content):
    if content is not None:
        (tmp_path / name).write_bytes(content)
    with pytest.raises(tw.InvalidValueError, match=re.escape(f"{tmp_path / name} cannot be played")):
        decoding.duration(tmp_path / name)
    assert check(tmp_path, name) != 0
    assert re.search(rf"key 'stream': .*{name}", capsys.readouterr().err)


@pytest.mark.parametrize("suffix", ["flac", "ogg"])
def test_check_refuses_a_file_that_is_cut_short(tmp_path, capsys, suffix):
    path = write(tmp_path / f"a.{suffix}", tone(4))
    assert check(tmp_path, path.name) == 0
    path.write_bytes(path.read_bytes()[: path.stat().st_size * 3 // 4])
    assert check(tmp_path, path.name) != 0
    assert f"{path.name} cannot be played" in capsys.readouterr().err


def test_an_interrupted_recording_is_not_played_as_silence(tmp_path):
    path = write(tmp_path / "a.wav", tone(1))
    whole = path.read_bytes()
    size_at = whole.index(b"data") + 4
    path.write_bytes(whole[:size_at] + bytes(4) + whole[size_at + 4 :])
    with pytest.raises(tw.InvalidValueError, match="cut short"):
        decoding.verify(path)

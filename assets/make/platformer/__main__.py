"""Rebuild the platformer template's art and sound, which lie in its own folder."""

from collections.abc import Callable
from pathlib import Path

import soundfile

from tidewright.assets.make.canvas import Canvas
from tidewright.assets.make.flume import works
from tidewright.assets.make.platformer import music, stone, things
from tidewright.assets.make.synth import RATE, write_wav

TEMPLATE = Path(__file__).resolve().parents[3] / "app" / "templates" / "platformer"
PAINTERS: tuple[Callable[[], Canvas], ...] = (
    stone.stone, stone.wall, stone.vaults, works.wheel, works.wheel_back,
    things.hero, things.eel, things.coin, things.coin_icon, things.flame, things.torch, things.brazier,
    things.lever, things.door, things.gate, things.lift, things.raft, things.spout, things.drain,
    things.chain,
)  # fmt: skip


def main() -> None:
    for paint in PAINTERS:
        paint().image().save(TEMPLATE / "art" / f"{paint.__name__}.png", optimize=True)
    for play in (music.jump, music.coin, music.kindle):
        write_wav(play(), TEMPLATE / "sounds" / f"{play.__name__}.wav")
    soundfile.write(TEMPLATE / "sounds" / "music.ogg", music.music(), RATE)


if __name__ == "__main__":
    main()

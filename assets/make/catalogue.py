"""Every file the scripts make, by its path under assets/."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from tidewright.assets.make import backdrop, badges, bay, castles, cliff, effects, fleet, sounds, tools
from tidewright.assets.make.canvas import Canvas
from tidewright.assets.make.synth import Signal, write_wav


def _write_picture(paint: Callable[[], Canvas], path: Path) -> None:
    paint().image().save(path, optimize=True)


def _write_sound(play: Callable[[], Signal], path: Path) -> None:
    write_wav(play(), path)


WRITERS: dict[str, Callable[[Path], None]] = {
    f"images/{name}.png": partial(_write_picture, paint)
    for module in (backdrop, badges, bay, castles, cliff, effects, fleet, tools)
    for name, paint in module.PICTURES.items()
} | {f"sounds/{name}.wav": partial(_write_sound, play) for name, play in sounds.SOUNDS.items()}

"""Every file the scripts make, by its path under assets/. A script lists PICTURES, SOUNDS or LONG_LOOPS."""

import importlib
import pkgutil
from collections.abc import Callable
from functools import partial
from pathlib import Path

import oxipng

from tidewright.assets import make
from tidewright.assets.make.canvas import Canvas
from tidewright.assets.make.synth import Signal, write_ogg, write_wav

WORTH_SQUEEZING = 150_000
"""Bytes. It takes a second or two."""


def _write_picture(paint: Callable[[], Canvas], path: Path) -> None:
    paint().image().save(path, optimize=True)
    if path.stat().st_size > WORTH_SQUEEZING:
        squeeze(path)


def squeeze(path: Path) -> None:
    """About a tenth smaller, with the same RGBA pixels."""
    oxipng.optimize(path, color_type_reduction=False, grayscale_reduction=False, bit_depth_reduction=False)


def _write_sound(write: Callable[[Signal, Path], None], play: Callable[[], Signal], path: Path) -> None:
    write(play(), path)


def _writers() -> dict[str, Callable[[Path], None]]:
    writers: dict[str, Callable[[Path], None]] = {}
    for found in pkgutil.walk_packages(make.__path__, f"{make.__name__}."):
        if found.name not in (__name__, f"{make.__name__}.__main__"):
            script = importlib.import_module(found.name)
            for name, paint in getattr(script, "PICTURES", {}).items():
                writers[f"images/{name}.png"] = partial(_write_picture, paint)
            for name, play in getattr(script, "SOUNDS", {}).items():
                writers[f"sounds/{name}.wav"] = partial(_write_sound, write_wav, play)
            for name, play in getattr(script, "LONG_LOOPS", {}).items():
                writers[f"sounds/{name}.ogg"] = partial(_write_sound, write_ogg, play)
    return writers


WRITERS = _writers()

"""Every file the scripts make, by its path under assets/."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from tidewright.assets.make import backdrop, badges, castles, cliff, effects, fleet
from tidewright.assets.make.canvas import Canvas


def _write_picture(paint: Callable[[], Canvas], path: Path) -> None:
    paint().image().save(path, optimize=True)


WRITERS: dict[str, Callable[[Path], None]] = {
    f"images/{name}.png": partial(_write_picture, paint)
    for module in (backdrop, badges, castles, cliff, effects, fleet)
    for name, paint in module.PICTURES.items()
}

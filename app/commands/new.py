"""Make a small working game, with a test, in a new folder."""

from __future__ import annotations

from argparse import ArgumentParser, Namespace
from pathlib import Path

import numpy as np
from PIL import Image

from tidewright import terminal
from tidewright.ecs.world.errors import InvalidValueError
from tidewright.projects.project import plain_name

TEMPLATE = Path(__file__).parents[1] / "template"
# The x, y, radius (m) and height (m) of each mound on a bed that is 40 x 22.5 m.
MOUNDS = (
    (1.0, 21.5, 7.5, 2.2), (9.0, 24.0, 5.5, 1.7), (-1.5, 14.0, 4.0, 1.3), (39.0, 0.5, 6.0, 2.3),
    (32.5, -1.5, 4.0, 1.3), (22.5, 12.0, 3.3, 2.0), (24.8, 13.2, 2.2, 0.9),
)  # fmt: skip


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("folder", type=Path, metavar="DIR", help="a folder that is new or empty")


def run(options: Namespace) -> int:
    folder: Path = options.folder
    name = plain_name(folder.resolve().name)
    title = name.replace("-", " ").replace("_", " ").strip().capitalize()
    try:
        if folder.exists() and not (folder.is_dir() and not any(folder.iterdir())):
            raise InvalidValueError(f"{folder} exists and is not an empty folder; nothing was changed.")
        folder.mkdir(parents=True, exist_ok=True)
        for source in sorted(TEMPLATE.glob("[a-zA-Z]*.*")):
            content = source.read_text(encoding="utf-8-sig")
            content = content.replace("my-game", name).replace("My game", title)
            (folder / source.name).write_text(content, encoding="utf-8")
        _sea_bed().save(folder / "bed.png")
    except OSError as error:
        raise InvalidValueError(f"{folder}: cannot make a project there ({error.strerror}).") from None
    steps = terminal.block(["cd", folder], terminal.engine("play", ".", "--reload"), ["pytest"])
    print(f"Made {folder}. Next:\n\n{steps}")
    return 0


def _sea_bed() -> Image.Image:
    """Black is 0 m and white is 3 m."""
    y, x = np.mgrid[22.5:0:180j, 0:40:320j]
    x, y = x + 0.45 * np.sin(y * 0.9 + x * 0.3), y + 0.45 * np.sin(x * 0.8 - y * 0.2)
    heights = 0.12 + 0.1 * np.sin(x * 0.35) * np.sin(y * 0.45)
    for middle_x, middle_y, radius, height in MOUNDS:
        heights += height * np.exp(-((x - middle_x) ** 2 + (y - middle_y) ** 2) / radius**2)
    return Image.fromarray(np.rint(heights.clip(0, 3) * 85).astype(np.uint8))

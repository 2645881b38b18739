"""Small pictures of the project's images and scenes."""

from __future__ import annotations

import re
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple

from imgui_bundle import imgui
from PIL import Image

from tidewright.ecs.files.drafts import draft_or
from tidewright.ecs.world.errors import TidewrightError
from tidewright.editor.files.recovery import digest
from tidewright.editor.workbench import Workbench
from tidewright.systems.overlays.overlays import Overlays
from tidewright.systems.render.camera import current_camera
from tidewright.systems.render.gl.renderer import renderer
from tidewright.systems.storage.files import Files
from tidewright.systems.storage.images import open_image
from tidewright.systems.water.node import all_waters
from tidewright.tools.reloading.versions import IMAGES

SIZE = (192, 108)
_TEXTURE = re.compile(r"""\btexture\s*=\s*["']([^"']+)""")


class Thumbnail(NamedTuple):
    picture: imgui.ImTextureRef
    size: tuple[int, int]


class Thumbnails:
    """A level is pictured whenever it is opened. Any other scene shows its first texture."""

    def __init__(self, bench: Workbench) -> None:
        self._bench, self._editor = bench, bench.editor
        self._made: dict[Path, Thumbnail | None] = {}
        self._made_in_frame = -1

    def of(self, file: Path) -> Thumbnail | None:
        """One is made in a frame, so that a folder of large pictures does not hold up the rest."""
        if file not in self._made:
            self._bench.busy = True
            if self._made_in_frame != imgui.get_frame_count():
                self._made_in_frame, self._made[file] = imgui.get_frame_count(), None
                with suppress(TidewrightError, OSError):
                    if image := self._image(file):
                        image.thumbnail(SIZE)
                        self._made[file] = Thumbnail(self._bench.painter.picture(image), image.size)
        return self._made.get(file)

    def forget(self, files: set[Path]) -> None:
        for file in files:
            if made := self._made.pop(file, None):
                self._bench.painter.forget(made.picture)

    def _image(self, file: Path) -> Image.Image | None:
        if file.suffix.lower() in IMAGES:
            return open_image(draft_or(file))
        kept = self._editor.workspace.recovery.folder / f"{digest(bytes(file))}.png"
        tree = self._editor.stage.tree
        if (
            file == self._editor.scene
            and not self._editor.run_tree
            and (current_camera(tree) or all_waters(tree))
        ):
            overlay: list[Any] = [
                part for one in tree.root.find_children(Overlays) for part in one.get_children()
            ]
            for part in overlay:
                part.hide()
            try:
                renderer().capture(tree, SIZE).save(kept)
            finally:
                for part in overlay:
                    part.show()
            self._editor.stage.revision += 1  # the viewport's picture was drawn over
        if kept.is_file():
            return open_image(kept)
        named = _TEXTURE.search(draft_or(file).read_text(encoding="utf-8-sig", errors="replace"))
        return open_image(Files(self._editor.folder).find(named[1])) if named else None

import pytest
from PIL import Image

import tidewright as tw
from tests.systems.render.pictures import RED, quartered


@pytest.fixture
def tree(tmp_path):
    """In its sheet.png, the first tile is quartered and the rest are red."""
    sheet = Image.new("RGB", (128, 16), RED)
    sheet.paste(quartered())
    sheet.save(tmp_path / "sheet.png")
    with tw.SceneTree(backend="numpy", folder=tmp_path) as made:
        yield made


@pytest.fixture
def level(tree, tmp_path):
    def load(text, name="level.tmx", **properties):
        (tmp_path / name).write_text(text, encoding="utf-8")
        return tree.root.add_child(tw.TiledMap(map_file=name, tile_size=(1, 1), **properties))

    return load

import numpy as np
import pytest

import tidewright as tw
from tests.systems.render.pictures import Picture
from tests.systems.tiles.maps import drawn

ELL = [(0, 0), (3, 0), (3, 1), (1, 1), (1, 2), (0, 2)]


@pytest.mark.parametrize(
    ("rows", "colliding", "corners"),
    [
        ((".  ", "#./"), False, ELL),
        (("#. ", "###"), True, ELL),
        ((" . ", " / "), True, [(1, 0), (2, 0), (2, 1)]),
        ((" - ", "   "), True, [(1, 1.75), (2, 1.75), (2, 2), (1, 2)]),
    ],
)
@pytest.mark.parametrize("torch", [(6, 13), (26, 4)])
def test_tiles_cast_the_shadow_of_their_outline(tree, tmp_path, rows, colliding, corners, torch):
    (tmp_path / "a.tmx").write_text(drawn(*rows))
    tree.background_color = "#ffffff"
    tree.root.add_child(tw.CanvasModulate(color="#000000"))
    tree.root.add_child(tw.PointLight2D(position=torch, radius=30))
    tiles = tw.TileMapLayer(map_file="a.tmx", tile_size=(2, 3), position=(12, 6), modulate=(1, 1, 1, 0))
    tree.root.add_child(tiles).collision_enabled = colliding
    bare = Picture(tree).pixels
    given = tiles.add_child(tw.LightOccluder2D(occluder=tw.OccluderPolygon2D(corners), scale=(2, 3)))
    wanted = Picture(tree).pixels
    given.occluder = None
    assert np.abs(Picture(tree).pixels - wanted).max() <= 2 and np.abs(bare - wanted).max() > 50
    for cell in tiles.get_used_cells():
        tiles.erase_cell(cell)
    assert np.array_equal(Picture(tree).pixels, bare)

import base64
import json
import zlib

import numpy as np
import pytest
from PIL import Image

import tidewright as tw
from tests.systems.render.pictures import BLANK, BLUE, GREEN, RED, WHITE, Picture, quartered

H, V, D = 1 << 31, 1 << 30, 1 << 29
TILESET = """<?xml version="1.0" encoding="UTF-8"?>
<tileset name="Côte" tilewidth="16" tileheight="16" tilecount="3" columns="3" margin="1" spacing="2">
 <image source="côte.png" width="54" height="18"/>
 <tile id="1"><properties>
  <property name="solid" type="bool" value="true"/><property name="name" value="récif"/>
 </properties></tile>
 <tile id="2"><animation>
  <frame tileid="2" duration="500"/><frame tileid="1" duration="500"/>
 </animation></tile>
</tileset>"""
MAP = """<?xml version="1.0" encoding="UTF-8"?>
<map version="1.10" tiledversion="1.10.2" orientation="orthogonal" renderorder="right-down"
     width="3" height="2" tilewidth="16" tileheight="16" infinite="0" nextlayerid="3" nextobjectid="1">
 <tileset firstgid="1" source="art/côte.tsx"/>
 <layer id="1" name="Mer" width="3" height="2"><data encoding="csv">2,0,3,
1,2,2</data></layer>
 <group name="Haut" offsetx="16" offsety="-16">
  <layer id="2" name="Île" width="3" height="2" tintcolor="#00ff00">
   <data encoding="csv">0,0,0,1,0,0</data></layer>
 </group>
</map>"""


@pytest.fixture
def tree(tmp_path):
    (tmp_path / "art").mkdir()
    sheet = Image.new("RGB", (54, 18), (255, 0, 255))
    for index, tile in enumerate(
        (quartered(), Image.new("RGB", (16, 16), RED), Image.new("RGB", (16, 16), BLUE))
    ):
        sheet.paste(tile, (1 + 18 * index, 1))
    sheet.save(tmp_path / "art/côte.png")
    (tmp_path / "art/côte.tsx").write_text(TILESET, encoding="utf-8-sig", newline="\r\n")
    with tw.SceneTree(backend="numpy", folder=tmp_path) as made:
        yield made


@pytest.fixture
def load(tree, tmp_path):
    def load(text=MAP, name="baie é.tmx", **properties):
        (tmp_path / name).write_text(text, encoding="utf-8-sig", newline="\r\n")
        return tree.root.add_child(tw.TileMapLayer(map_file=name, tile_size=(2, 2), **properties))

    return load


def test_cells_count_from_the_lower_left(tree, load):
    tiles = load(position=(4, 2))
    assert [tiles.get_cell(cell) for cell in [(0, 0), (0, 1), (1, 1), (-1, 0)]] == [1, 2, 0, 0]
    assert tiles.get_cell_tile_data((1, 0)) == {"solid": True, "name": "récif"}
    assert tiles.get_used_cells(2) == [(1, 0), (2, 0), (0, 1)] and tiles.get_used_rect() == (0, 0, 3, 2)
    assert tiles.map_to_local((2, 1)) == (5, 3) and tiles.local_to_map((-0.1, 3.9)) == (-1, 1)
    picture = Picture(tree)
    assert picture.quarters(5, 3) == [RED, GREEN, BLUE, WHITE]
    assert [picture.at(x, 5) for x in (5, 7, 9)] == [RED, BLANK, BLUE]


@pytest.mark.parametrize("flips", [h | v | d for h in (0, H) for v in (0, V) for d in (0, D)])
def test_all_eight_flips(tree, load, flips):
    tiles = load(MAP.replace("1,2,2", f"{1 | flips},0,0"))
    tiles.set_cell((1, 0), 1, flip_h=flips & H, flip_v=flips & V, transpose=flips & D)
    colors = np.array([[RED, GREEN], [BLUE, WHITE]])
    colors = colors.swapaxes(0, 1) if flips & D else colors
    expected = list(map(tuple, colors[:: -1 if flips & V else 1, :: -1 if flips & H else 1].reshape(4, 3)))
    picture = Picture(tree)
    assert picture.quarters(1, 1) == picture.quarters(3, 1) == expected
    assert (tiles.get_cell((0, 0)), tiles.is_cell_flipped_h((0, 0))) == (1, bool(flips & H))


def test_a_named_layer_has_its_groups_offset_and_its_tint(tree, load):
    tiles = load(layer="Île")
    assert tiles.map_to_local((0, 0)) == (3, 3)
    assert Picture(tree).quarters(3, 3) == [(0, 0, 0), GREEN, (0, 0, 0), GREEN]


def test_animated_tiles(tree, load):
    load()
    assert [(tree.step(20), Picture(tree).at(5, 3))[1] for _ in range(4)][::3] == [BLUE, BLUE]
    tree.step(20)
    assert Picture(tree).at(5, 3) == RED


def test_a_large_infinite_json_map_has_no_cracks_under_any_camera(tree, load):
    data = base64.b64encode(zlib.compress(np.full(200 * 200, 2, "<u4").tobytes())).decode()
    chunks = [{"x": x, "y": -100, "width": 200, "height": 200, "data": data} for x in (-200, 0)]
    layer = {"type": "tilelayer", "name": "a", "opacity": 1, "visible": True, "chunks": chunks}
    tiled = {
        "version": "1.10",
        "orientation": "orthogonal",
        "renderorder": "right-down",
        "nextobjectid": 1,
        "width": 3,
        "height": 2,
        "tilewidth": 16,
        "tileheight": 16,
        "infinite": True,
        "tilesets": [{"firstgid": 1, "source": "art/côte.tsx"}],
        "layers": [layer | {"encoding": "base64", "compression": "zlib"}],
    }
    tiles = load(json.dumps(tiled, ensure_ascii=False), "sea.tmj", scale=(0.7, -0.9))
    assert tiles.get_used_rect() == (-200, -98, 400, 200)
    camera = tree.root.add_child(tw.Camera2D(ignore_rotation=False))
    for step in range(6):
        camera.position, camera.rotation, camera.zoom = (step * 13.05 - 40, step), step * 0.4, 1 + step * 0.13
        assert (Picture(tree).pixels == RED).all()


def test_edits_are_simulation_state(tree, load):
    tiles = load()
    tiles.set_cell((-2, 4), 2)
    tiles.erase_cell((1, 0))
    snapshot = tree.snapshot()
    tiles.set_cell((0, 0), 3)
    assert tree.state_hash() != snapshot.hash()
    for _ in range(2):
        tree.restore(snapshot)
        tiles = tree.root.get_node("TileMapLayer")
        assert [tiles.get_cell(cell) for cell in [(-2, 4), (1, 0), (0, 0)]] == [2, 0, 1]
        assert Picture(tree).at(3, 1) == BLANK and tree.state_hash() == snapshot.hash()
        tiles.free()


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "not a Tiled map"),
        ("{}", "'tilesets' is missing"),
        (MAP[:300], "not a Tiled map.*line"),
        (MAP.replace('"orthogonal"', '"isometric"'), "only orthogonal"),
        (MAP.replace("art/côte", "gone"), "gone.tsx, which is missing"),
        (MAP.replace("1,2,2", "1,2,9"), "no tileset has the tile 9"),
        (MAP.replace("1,2,2", "1,2"), "need 6 tiles, not 5"),
        (MAP.replace("1,2,2", "1,2,-2"), "does not hold a tile number"),
        (MAP.replace('tilewidth="16"', 'tilewidth="0"'), "above 0"),
        (MAP.replace('"Mer" width="3"', '"Mer" width="99999999"'), "the most is"),
    ],
    ids=range(10),
)
def test_a_bad_map_is_named(load, text, message):
    with pytest.raises(tw.InvalidValueError, match=rf"baie é\.tmx.*{message}"):
        load(text)


def test_other_mistakes_are_named_and_lose_nothing(tree, load, tmp_path):
    tiles = load()
    for mistake, message in [
        (lambda: load(layer="Ile"), "Did you mean 'Île'"),
        (lambda: tiles.set_cell((0, 0), 7), "a tile 7"),
        (lambda: tiles.set_cell((0.5, 0), 1), "two integers"),
        (lambda: tiles.set_cell((10**9, 0), 1), "the most is"),
    ]:
        with pytest.raises(tw.InvalidValueError, match=message):
            mistake()
        assert len(tiles.get_used_cells()) == 5 and not tiles._edits
    (tmp_path / "art/côte.png").unlink()
    with pytest.raises(tw.InvalidValueError, match="needs the image"):
        load(name="other.tmx")


def test_a_layers_name_matches_however_its_accent_is_written(load):
    assert load(MAP.replace("Île", "I\u0302le"), layer="Île").get_used_cells() == [(0, 0)]


def test_an_empty_map_says_so(tree, tmp_path):
    (tmp_path / "empty.tmx").touch()
    with pytest.raises(tw.InvalidValueError, match=r"empty\.tmx is empty"):
        tree.root.add_child(tw.TileMapLayer(map_file="empty.tmx")).get_used_cells()

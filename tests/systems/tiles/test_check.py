import json

import pytest

import tidewright as tw
from tests.ecs.files.cast import nodes, write
from tests.systems.tiles.maps import drawn, objects, properties, tile_layer, tmx
from tidewright.cli import main

MAP = "name = 'Map'; type = 'TiledMap'; map_file = 'a.tmx'"
LAYER = "name = 'Map'; type = 'TileMapLayer'; map_file = 'a.tmx'; collision_enabled = true"


def with_object(attributes="", **values):
    thing = f'<object id="1" name="Door" width="8" height="8" {attributes}>{properties(**values)}</object>'
    return tmx(tile_layer(["#"]) + objects(thing), (1, 1))


@pytest.fixture
def check(tree, tmp_path):
    def run(node, text):
        write(tmp_path, "a.tmx", text)
        write(tmp_path, "main.toml", nodes(node))
        return main(["check", str(tmp_path / "main.toml")])

    return run


def test_check_prints_what_the_objects_become(check, capsys):
    assert check(MAP, with_object(solid=True)) == 0
    tiles, things = json.loads(capsys.readouterr().out)["children"]
    assert (tiles["type"], things["children"][0]["type"]) == ("TileMapLayer", "StaticBody2D")


@pytest.mark.parametrize(
    ("node", "text", "message"),
    [
        (MAP, drawn([99]), "no tileset has the tile 99"),
        (MAP, with_object('type="Water2d"'), "Did you mean 'Water2D'"),
        (MAP, with_object(scene=("file", "gone.toml")), "gone.toml"),
        (MAP, with_object(scene=("file", "main.toml")), "would hold itself"),
        (f"{LAYER}; layer = 'Tile'", drawn("#"), "has no tile layer 'Tile'"),
        (LAYER, drawn("#", inside=properties(bounce=7.0)), "bounce"),
    ],
    ids=["tile", "class", "scene", "itself", "layer", "surface"],
)
def test_check_finds_a_fault_in_a_map(check, capsys, node, text, message):
    assert check(node, text) != 0
    assert message in capsys.readouterr().err


def test_a_map_whose_door_is_its_own_scene_is_refused(level, tmp_path):
    write(tmp_path, "main.toml", nodes(MAP))
    with pytest.raises(tw.InvalidValueError, match="would hold itself"):
        level(with_object(scene=("file", "main.toml")), "a.tmx")

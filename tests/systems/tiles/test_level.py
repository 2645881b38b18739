import json
import math

import pytest

import tidewright as tw
from tests.systems.render.pictures import BLANK, BLUE, GREEN, RED, WHITE, Picture, quartered
from tests.systems.tiles.maps import H, objects, properties, tile_layer, tmx


class MapDoor(tw.StaticBody2D):
    locks: int = 0


class MapLever(tw.Area2D):
    door: MapDoor | None = None
    glow: tw.Color = tw.Color()
    sound: str = ""
    throw: tw.Vector2 = tw.Vector2()
    locks_at_ready: int = -1

    def _ready(self):
        self.locks_at_ready = self.door.locks if self.door else -1


def thing(attributes, inside="", id=1):
    return f'<object id="{id}" {attributes}>{inside}</object>'


def test_objects_become_their_classes_with_their_properties(tree, level, tmp_path):
    (tmp_path / "maps").mkdir()
    throw = f'<property name="throw" type="class">{properties(y=2.0)}</property></properties>'
    given = properties(door=("object", 2), glow=("color", "#ff00ff00"), sound=("file", "a.wav"), note="hi")
    things = objects(
        thing('type="MapLever" x="32" y="16" width="32" height="16"', given.replace("</properties>", throw)),
        thing(
            'name="Gate" class="MapDoor" x="64" y="32" width="32" height="16" rotation="90"',
            properties(locks=3),
            2,
        ),
    )
    loaded = level(tmx(things), "maps/a.tmx", children=[tw.Node("Own")])
    lever, door = loaded.get_node("Things/MapLever"), loaded.get_node("Things/Gate")
    assert (lever.position, lever.shape, lever.door) == ((3, 16.5), tw.RectangleShape2D((2, 1)), door)
    assert (lever.glow, lever.sound, lever.throw, lever.locks_at_ready) == (
        (0, 1, 0, 1),
        "maps/a.wav",
        (0, 2),
        3,
    )
    assert (door.position, door.rotation) == ((3.5, 15), -math.pi / 2)
    assert loaded.get_properties(lever)["note"] == "hi" and loaded.get_properties(lever)["door"] is door
    assert loaded.get_object(2) is door and loaded.get_rect() == tw.Rect2((0, 0), (32, 18))
    assert [child.name for child in loaded.get_children()] == ["Things", "Own"]


class Star(tw.Node2D, saved_as="Star"):
    """Not what an object of the type "start" means."""


def test_objects_with_no_type_of_node(tree, level):
    loaded = level(
        tmx(
            objects(
                thing('type="start" x="16" y="16"', "<point/>"),
                thing('x="0" y="0" width="32" height="32"', "<ellipse/>", 2),
                thing('x="64" y="64"', '<polyline points="0,0 16,32"/>', 3),
                thing(
                    'x="160" y="160"', properties(solid=True) + '<polygon points="0,0 64,0 16,16 0,64"/>', 4
                ),
                thing('gid="2" x="320" y="288" width="64" height="32"', id=5),
            )
        )
    )
    start, zone, route, rock, ramp = map(loaded.get_object, range(1, 6))
    assert tree.get_nodes_in_group("start") == [start] and start.position == (1, 17)
    assert (type(zone), zone.shape) == (tw.Area2D, tw.CircleShape2D(1))
    assert [route.to_global(point) for point in loaded.get_points(route)] == [(4, 14), (5, 12)]
    points = (10.5, 7.5), (12, 6), (23.5, 1), (20.5, 1)
    assert [[hit.collider for hit in tw.intersect_point(tree, one)] for one in points] == [
        [rock],
        [],
        [ramp],
        [],
    ]


def test_scenes_by_class_and_by_property(tree, level, tmp_path):
    (tmp_path / "door.toml").write_text('[[node]]\nname = "Door"\ntype = "MapDoor"\nlocks = 7\n')
    things = objects(
        thing('type="door" gid="4" x="0" y="288"'),
        thing('x="32" y="0"', properties(scene=("file", "door.toml"), locks=1), 2),
    )
    first, second = map(level(tmx(things), classes={"door": "door.toml"}).get_object, (1, 2))
    assert (first.locks, first.position, first.get_children()) == (7, (0.5, 0.5), [])
    assert (second.locks, second.scene_file_path) == (1, "door.toml")


def test_templates_tiles_and_the_project_give_defaults(tree, level, tmp_path):
    members = [{"name": name, "type": "int", "value": 0} for name in "abcd"]
    types = [{"name": "chest", "type": "class", "members": members}]
    (tmp_path / "game.tiled-project").write_text(json.dumps({"propertyTypes": types}))
    (tmp_path / "parts").mkdir()
    (tmp_path / "parts/own.tsx").write_text(
        f'<tileset name="o"><tile id="3" type="chest">{properties(b=1, c=1, d=1)}'
        '<image source="../sheet.png"/></tile></tileset>'
    )
    (tmp_path / "parts/chest.tx").write_text(
        '<template><tileset firstgid="1" source="own.tsx"/>'
        f'<object name="Chest" gid="4" width="32" height="16">{properties(c=2, d=2)}</object></template>'
    )
    loaded = level(
        tmx(objects(thing('template="parts/chest.tx" x="0" y="288" height="32"', properties(d=3))))
    )
    chest = loaded.get_node("Things/Chest")
    assert loaded.get_properties(chest) == {"a": 0, "b": 1, "c": 2, "d": 3}
    assert (chest.size, chest.region_rect) == ((2, 2), (0, 0, 128, 16)) and Picture(tree).at(1.5, 1) == RED


def test_tile_objects_flip_turn_and_animate(tree, level):
    frames = '<frame tileid="3" duration="500"/><frame tileid="0" duration="500"/>'
    things = objects(
        thing(f'gid="{1 | H}" x="32" y="256" width="32" height="32"'),
        thing('gid="1" x="128" y="224" width="32" height="32" rotation="90"', id=2),
        thing('gid="8" x="256" y="256" width="32" height="32"', id=3),
    )
    level(tmx(things, tiles=f'<tile id="7"><animation>{frames}</animation></tile>'))
    picture = Picture(tree)
    assert picture.quarters(3, 3) == [GREEN, RED, WHITE, BLANK]  # blue is the transparent colour
    assert picture.quarters(9, 3) == [BLANK, RED, WHITE, GREEN] and picture.quarters(17, 3) == [RED] * 4
    tree.step(40)
    assert Picture(tree).quarters(17, 3) == [RED, GREEN, BLANK, WHITE]


def test_groups_hide_tint_and_shift_their_layers(tree, level):
    layers = tile_layer(["#"], attributes='offsetx="16"') + tile_layer(["."], attributes='visible="0"')
    group = f'<group name="G" offsety="-16" tintcolor="#00ff00">{layers}</group>'
    loaded = level(tmx(group, (1, 1), attributes='backgroundcolor="#0000ff"'))
    black = 0, 0, 0
    assert Picture(tree).quarters(1.5, 1.5, 0.25) == [black, GREEN, BLUE, GREEN]
    assert Picture(tree).at(0.5, 1.5) == BLUE
    loaded.get_node("G/Tiles2").visible = True
    assert Picture(tree).at(0.5, 1.5) == black
    loaded.free()
    assert Picture(tree).at(0.5, 1.5) == BLANK


def test_image_layers_repeat_and_parallax_is_about_the_views_middle(tree, level, tmp_path):
    quartered(64).save(tmp_path / "sky.png")
    sky = '<imagelayer name="Sky" repeatx="1" parallaxx="0.5"><image source="sky.png"/></imagelayer>'
    tiles = tile_layer(["."], attributes='parallaxx="0" offsety="128" offsetx="16"')
    level(tmx(f'<imagelayer name="Empty"/>{sky}{tiles}', attributes='parallaxoriginx="256"'))
    camera = tree.root.add_child(tw.Camera2D(position=(16, 9)))
    for shift in (0, 2):
        camera.position = (16 + shift, 9)
        picture = Picture(tree)
        assert [picture.quarters(x - shift / 2, 16) for x in (2, 30)] == [[RED, GREEN, BLUE, WHITE]] * 2
        assert (picture.at(1.5, 9.5), picture.at(2, 12)) == (RED, BLANK)


def test_text_and_water(tree, level):
    text = thing('x="0" y="0" width="256" height="64"', '<text color="#00ff00" pixelsize="48">Hi</text>')
    pool = thing('type="Water2D" x="320" y="224" width="64" height="32"', properties(level=1.0), 2)
    loaded = level(tmx(objects(text, pool)))
    assert (loaded.get_object(2).position, loaded.get_object(2).size) == ((20, 2), (4, 2))
    assert (Picture(tree).pixels[140:, :40] == GREEN).all(axis=2).sum() > 50


def test_a_style_of_text_that_cannot_be_drawn_is_named(level):
    with pytest.warns(UserWarning, match="text 1 is drawn without its italic, fontfamily"):
        level(tmx(objects(thing('width="9" height="9"', '<text italic="1" fontfamily="Arial">Hi</text>'))))


def test_objects_are_made_once_and_saved_as_any_node_is(tree, level, tmp_path):
    loaded = level(tmx(tile_layer(["#"]) + objects(thing('x="0" y="0"'), thing('x="0" y="0"', id=2))))
    loaded.get_object(1).free()
    snapshot = tree.snapshot()
    loaded.reparent(tree.root.add_child(tw.Node2D()))
    assert len(loaded.find_children(tw.Node)) == 4
    tree.restore(snapshot)
    loaded = tree.root.get_node("TiledMap")
    assert loaded.get_object(1) is None and loaded.get_properties(loaded.get_object(2)) == {}
    assert tree.state_hash() == snapshot.hash()
    tw.save_scene(loaded, tmp_path / "saved.toml")
    again = tree.root.add_child(tw.load_scene(tmp_path / "saved.toml").instantiate())
    assert [child.name for child in again.get_children()] == ["Tiles", "Things"]
    with pytest.raises(tw.InvalidValueError, match="make a new TiledMap"):
        loaded.map_file = "other.tmx"


@pytest.mark.parametrize(
    ("layers", "message"),
    [
        (objects(thing('type="mapdoor"')), "object 1: there is no type 'mapdoor'. Did you mean 'MapDoor'"),
        (objects(thing('type="MapDoor"', properties(lock=1))), "property 'lock': .*Did you mean 'locks'"),
        (objects(thing('type="MapDoor"', properties(locks="two"))), "property 'locks': needs a whole number"),
        (objects(thing('type="MapLever"', properties(door=("object", 9)))), "has no object 9"),
        (objects(thing('type="MapLever"', properties(door=("object", 1)))), "needs a MapDoor"),
        (objects(thing('type="MapLever"', properties(door="Gate"))), "give it the type 'object'"),
        (objects(thing('template="gone.tx"')), r"gone\.tx, which is missing"),
        (objects(thing('gid="99"')), "no tileset has the tile 99"),
        (objects(thing('x="1,5"')), "its x must be a number, not '1,5'"),
        (objects(thing("", '<polygon points="0,0 9,9 9,0 0,9"/>')), "object 1: .*crosses itself"),
        (tile_layer(["#"], attributes='mode="multiply"'), "the mode 'multiply' is not supported"),
        ('<imagelayer name="Sky"><image source="gone.png"/></imagelayer>', "needs the image"),
    ],
    ids=range(12),
)
def test_mistakes_are_named(tree, level, layers, message):
    with pytest.raises(tw.InvalidValueError, match=rf"level\.tmx, layer .*{message}"):
        level(tmx(layers))
    assert not tree.root.get_children()


def test_a_background_lasts_from_one_level_to_the_next(tree, tmp_path):
    (tmp_path / "a.tmx").write_text(tmx("", attributes='backgroundcolor="#0000ff"'))
    for scene, color in [*[(tw.TiledMap(map_file="a.tmx"), BLUE) for _ in range(2)], (tw.Node(), BLANK)]:
        tree.change_scene(scene)
        tree.step()
        assert Picture(tree).at(1, 1) == color


@pytest.mark.parametrize("fluid", [lambda: tw.Water2D(side_view=True), lambda: tw.Liquid2D(size=(2, 2))])
def test_a_background_takes_the_place_of_a_side_views_sky(tree, level, fluid):
    tree.root.add_child(fluid())
    sky = Picture(tree).at(9, 16)
    level(tmx(""))
    assert Picture(tree).at(9, 16) == sky != BLANK
    blue = level(tmx("", attributes='backgroundcolor="#0000ff"'), "blue.tmx")
    tree.restore(tree.snapshot())
    assert Picture(tree).at(9, 16) == BLUE
    blue.free()
    assert Picture(tree).at(9, 16) == sky

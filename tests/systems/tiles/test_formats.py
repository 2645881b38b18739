import base64
import gzip
import json
import zlib

import numpy as np
import pytest
import zstandard

import tidewright as tw
from tests.systems.render.pictures import BLANK, GREEN, RED, WHITE, Picture
from tests.systems.tiles.maps import TILESET, H, properties, tile_layer, tmx

CELLS = [1, 0, 2 | H, 4]
PACKERS = {"": bytes, "zlib": zlib.compress, "gzip": gzip.compress, "zstd": zstandard.compress}
VALUES = {
    "text": "Keep\nout", "count": 3, "share": 0.5, "on": False, "glow": tw.Color(1, 0, 0, 0), "unset": None,
    "file": "a.wav", "other": 7, "some": [1, "a"],
    "body": {"mass": 2.0, "tint": tw.Color(0, 0, 1), "rest": 9},
}  # fmt: skip


@pytest.fixture
def load(tree, tmp_path):
    def load(text, encoding="utf-8", **more):
        (tmp_path / "a.tmx").write_text(text if isinstance(text, str) else json.dumps(text), encoding)
        return tree.root.add_child(tw.TileMapLayer(map_file="a.tmx", **{"tile_size": (2, 2)} | more))

    return load


def tmj(layer, tiles=()):
    tile = {"tilewidth": 16, "tileheight": 16}
    tileset = {"firstgid": 1, "image": "sheet.png", "tiles": tiles, **tile}
    layers = [{"type": "tilelayer", "width": 2, "height": 2, **layer}]
    return {
        "orientation": "orthogonal",
        "width": 2,
        "height": 2,
        "tilesets": [tileset],
        "layers": layers,
        **tile,
    }


def encodings():
    def layer(data):
        return tmx(f'<layer width="2" height="2">{data}</layer>', (2, 2))

    tags = "".join(f'<tile gid="{one}"/>' if one else "<tile/>" for one in CELLS)
    yield layer(f"<data>{tags}</data>")
    yield layer(f'<data><chunk x="0" y="0" width="2" height="2">{tags}</chunk></data>')
    yield tmj({"data": CELLS})
    for name, pack in PACKERS.items():
        data = base64.b64encode(pack(np.array(CELLS, "<u4").tobytes())).decode()
        yield layer(f'<data encoding="base64" compression="{name}">\n  {data}\n </data>')
        yield tmj({"data": data, "encoding": "base64", "compression": name})


@pytest.mark.parametrize("text", [*encodings()], ids=range(11))
def test_every_encoding(load, text):
    tiles = load(text, "utf-16")
    assert [tiles.get_cell(cell) for cell in [(0, 1), (1, 1), (0, 0), (1, 0)]] == [1, 0, 2, 4]
    assert tiles.is_cell_flipped_h((0, 0))


def test_every_type_of_property_reads_alike_from_both_formats(load, tmp_path):
    members = [("mass", "float", 1), ("tint", "color", ""), ("rest", "int", 9)]
    body = {
        "name": "Body",
        "members": [dict(zip(("name", "type", "value"), one, strict=True)) for one in members],
    }
    (tmp_path / "a.tiled-project").write_text(json.dumps({"propertyTypes": [body]}))
    plain = {
        "count": ("int", 3), "share": ("float", 0.5), "on": ("bool", False), "glow": ("color", "#00ff0000"),
        "unset": ("color", ""), "file": ("file", "a.wav"), "other": ("object", 7),
    }  # fmt: skip
    xml = properties(**plain).removesuffix("</properties>") + (
        '<property name="text">Keep\nout</property><property name="body" type="class" propertytype="Body">'
        f"{properties(mass=2.0, tint=('color', '#0000ff'))}</property>"
        '<property name="some" type="list"><item type="int" value="1"/><item value="a"/></property>'
        "</properties>"
    )
    listed = [{"name": name, "type": kind, "value": value} for name, (kind, value) in plain.items()] + [
        {"name": "text", "type": "string", "value": "Keep\nout"},
        {"name": "body", "type": "class", "propertytype": "Body", "value": {"mass": 2, "tint": "#0000ff"}},
        {"name": "some", "type": "list", "value": [{"type": "int", "value": 1}, {"value": "a"}]},
    ]
    both = (
        tmx(tile_layer(["#"]), (1, 1), f'<tile id="0">{xml}</tile>'),
        tmj({"data": [1] * 4}, [{"id": 0, "properties": listed}]),
    )
    for text in both:
        data = load(text).get_cell_tile_data((0, 0))
        assert data == VALUES and (type(data["count"]), type(data["body"]["mass"])) == (int, float)


def test_json_from_before_tiled_1_2(load):
    old = tmj({"data": CELLS, "properties": {"a": 1}}, {})
    old["tilesets"][0]["tileproperties"] = {"1": {"depth": 3}}
    assert load(old).get_cell_tile_data((0, 0)) == {"depth": 3}


def test_hidden_layers_transparent_colours_and_paths(tree, load):
    groups = f'<group name="Day" visible="0">{tile_layer(["."])}</group>'
    groups += f'<group name="Night">{tile_layer(["#"])}</group>'
    assert load(tmx(groups, (1, 1))).get_cell((0, 0)) == 4 and Picture(tree).at(1, 1) == BLANK
    load(tmx(groups, (1, 1)), layer="Night/Tiles")
    assert Picture(tree).quarters(1, 1) == [RED, GREEN, BLANK, WHITE]


@pytest.mark.parametrize(("order", "on_top"), [("right-down", RED), ("left-down", GREEN)])
def test_the_render_order_decides_between_wide_tiles(tree, load, order, on_top):
    text = tmx(tile_layer(["#."]), (2, 1), attributes=f'renderorder="{order}"')
    load(text.replace('tilewidth="16"', 'tilewidth="8"', 1), tile_size=(1, 2))
    assert Picture(tree).at(1.5, 1.5) == on_top


def test_tiles_that_fit_the_grid(tree, load):
    tileset = TILESET.replace('name="t"', 'tilerendersize="grid" fillmode="preserve-aspect-fit"')
    load(tmx(tile_layer(["."]), (1, 1), tileset=tileset).replace('"16"', '"8"', 1), tile_size=(2, 4))
    assert [Picture(tree).at(*at) for at in [(1, 0.5), (1, 2), (1, 3.5), (3, 2)]] == [
        BLANK,
        RED,
        BLANK,
        BLANK,
    ]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ({"maps": []}, "worlds are not supported"),
        ("<tileset/>", "it is a tileset"),
        ('{"width": 1, "width": 2}', "'width' is given twice"),
        (tmj({}), "it has no tile data"),
        (tmj({"data": [1, 1.5, 1, 1]}), "does not hold a tile number"),
        (tmj({"data": "AAAA", "encoding": "base64", "compression": "zstd"}), "zstd data is damaged"),
        (tmj({"data": "AAAA", "encoding": "base64", "compression": "lz4"}), "'lz4' is not supported"),
        (tmj({"data": CELLS, "visible": "no"}), "must be true or false"),
        (tmj({"data": CELLS, "properties": [{"name": "a", "type": "date", "value": ""}]}), "'date' is not"),
        (tmx("", tiles='<tile id="0"><image><data/></image></tile>'), "an image is embedded"),
    ],
    ids=range(10),
)
def test_what_cannot_be_read_is_refused_by_name(load, text, message):
    with pytest.raises(tw.InvalidValueError, match=rf"a\.tmx.*{message}"):
        load(text)

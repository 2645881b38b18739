"""Which files `ship` takes. No build is made."""

import json
import os
import shutil
import sys
from importlib.metadata import EntryPoint
from pathlib import Path

import pytest
from PIL import Image

import tidewright as tw
from tidewright.cli import main
from tidewright.projects import catalog
from tidewright.testing import GameRunner
from tidewright.tools.shipping.build import copy_files
from tidewright.tools.shipping.bundle import bundle_of

ROOT = '[[node]]\ntype = "Node2D"\n'
needs_links = pytest.mark.skipif(os.name == "nt", reason="Windows restricts links")


def sprite(texture):
    return f'[[node]]\nname = "{Path(texture).stem}"\ntype = "Sprite2D"\ntexture = {json.dumps(texture)}\n'


def put(*empty):
    for name in empty:
        write(name, "")


def write(name, content):
    path = Path("town", name)
    path.parent.mkdir(parents=True, exist_ok=True)
    if path.suffix == ".png":
        Image.new("RGB", (16, 16), content or "red").save(path)
    else:
        path.write_text(content, encoding="utf-8")


def script(body):
    """Never called, since a name counts even in code that has yet to run."""
    write("game.py", f"import os\nfrom pathlib import Path\n\ndef later(n, self):\n    {body}\n\n" + HERE)


HERE = "HERE = Path(__file__).resolve().parent\n"


@pytest.fixture(autouse=True)
def town(tmp_path, monkeypatch):
    (tmp_path / "author/games").mkdir(parents=True)
    monkeypatch.chdir(tmp_path / "author/games")
    write("project.toml", "")
    write("main.toml", ROOT)


def shipped(include=(), exclude=()):
    collector = bundle_of(
        "town", *([Path("town", name) for name in names] for names in (include, exclude))
    ).collector
    names = {Path(os.path.relpath(place, collector.folder)).as_posix() for place in collector.files}
    return names - {"project.toml", "main.toml", "game.py"}


def assert_draws_the_same_when_moved(tmp_path, monkeypatch):
    with GameRunner("town", backend="numpy") as game:
        before = game.screenshot()
    assert len(before.getcolors(10**6)) > 1
    bundle = bundle_of("town")
    copy_files(bundle, tmp_path / "bundle")
    monkeypatch.chdir(tmp_path)
    shutil.rmtree(tmp_path / "author")
    with GameRunner(tmp_path / "bundle" / bundle.target, backend="numpy") as game:
        assert game.screenshot().tobytes() == before.tobytes()


def test_pictures_ship_from_wherever_a_scene_names_them(tmp_path, monkeypatch):
    pictures = [
        "sprites/build/a.png",
        "dist/b.png",
        ".art/c.png",
        "tests/d.png",
        "../shared/e[1].png",
        "../../f.png",
    ]
    put(*pictures, "../shared/unused.png", ".art/unused.png", "tests/unused.png", "../parts/g.png")
    write(
        "../parts/hut.toml",
        ROOT + sprite("../parts/g.png") + '[[node]]\nname = "D"\ninstance = "door.toml"\n',
    )
    write("../parts/door.toml", ROOT)
    write(
        "main.toml",
        ROOT + "".join(map(sprite, pictures)) + '[[node]]\nname = "H"\ninstance = "../parts/hut.toml"\n',
    )
    assert shipped() == {*pictures, "../parts/hut.toml", "../parts/door.toml", "../parts/g.png"}
    assert_draws_the_same_when_moved(tmp_path, monkeypatch)


TILESET = """<tileset version="1.10" name="t" tilewidth="16" tileheight="16" tilecount="1" columns="1">
<editorsettings><export target="export.json" format="json"/></editorsettings>
<image source="../pictures/tiles.png" width="16" height="16"/></tileset>"""
MAP = """<map version="1.10" tiledversion="1.10" orientation="orthogonal" renderorder="right-down" width="1"
height="1" tilewidth="16" tileheight="16" infinite="0" nextlayerid="2" nextobjectid="1">
<tileset firstgid="1" source="{}"/>
<layer id="1" name="a" width="1" height="1"><data encoding="csv">1</data></layer></map>"""


@pytest.mark.parametrize("linked", [False, pytest.param(True, marks=needs_links)])
def test_a_map_brings_its_tileset_and_that_its_picture(tmp_path, monkeypatch, linked):
    put("../shared/pictures/tiles.png", "../shared/sets/export.json")
    write("../shared/sets/t.tsx", TILESET)
    write("../shared/maps/a.tmx", MAP.format("../sets/t.tsx"))
    if linked:
        Path("town/maps").symlink_to("../shared/maps")
    folder = "" if linked else "../shared/"
    write(
        "main.toml", ROOT + f'[[node]]\nname = "M"\ntype = "TileMapLayer"\nmap_file = "{folder}maps/a.tmx"\n'
    )
    assert shipped() == {folder + name for name in ("maps/a.tmx", "sets/t.tsx", "pictures/tiles.png")}
    assert_draws_the_same_when_moved(tmp_path, monkeypatch)


def test_a_level_brings_its_templates_backdrops_scenes_and_project(tmp_path, monkeypatch):
    put("../shared/pictures/tiles.png", "../shared/pictures/sky.png", "../shared/pictures/spare.png")
    write("../shared/sets/t.tsx", TILESET)
    write("../shared/maps/own.tiled-project", '{"folders": ["../pictures"], "propertyTypes": []}')
    write("../shared/door.toml", ROOT)
    write(
        "../shared/sets/door.tx",
        '<template><object><properties><property name="scene" type="file" value="../door.toml"/>'
        "</properties></object></template>",
    )
    layers = '<imagelayer><image source="../pictures/sky.png" trans="ff00ff"/></imagelayer>'
    layers += '<objectgroup><object id="1" template="../sets/door.tx"/></objectgroup></map>'
    write("../shared/maps/a.tmx", MAP.format("../sets/t.tsx").replace("</map>", layers))
    write("main.toml", ROOT + '[[node]]\nname = "M"\ntype = "TiledMap"\nmap_file = "../shared/maps/a.tmx"\n')
    names = "maps/a.tmx maps/own.tiled-project sets/t.tsx sets/door.tx door.toml pictures/tiles.png"
    assert shipped() == {f"../shared/{name}" for name in (*names.split(), "pictures/sky.png")}
    assert_draws_the_same_when_moved(tmp_path, monkeypatch)


def test_shaders_rulebooks_and_data_bring_what_they_name():
    named = ["../lib/noise.glsl", "../book/page.png", "../a.ogg", ".sounds/b.mp3", "../c.flac", "../d.ttf"]
    put(*named, "../logo.png")
    write("glow.glsl", '#include "../lib/noise.glsl"\n')
    write("project.toml", 'rulebook = "rules.md"\n')
    write("rules.md", "## Rules\n![A page](../book/page.png)\n")
    write("README.md", "![Not the game's](../logo.png)\n")
    write("songs.json", json.dumps({"songs": ["../a.ogg", {"file": ".sounds/b.mp3"}]}))
    write("cast.csv", "name,file\nbell,../c.flac\n")
    script('return "songs.json", "cast.csv", HERE / "../d.ttf"')
    assert shipped() == {*named, "glow.glsl", "rules.md", "README.md", "songs.json", "cast.csv"}


@pytest.mark.parametrize("folder", ["../shared", ".data", "build", "tests"])
@pytest.mark.parametrize(
    "expression",
    [
        'f"FOLDER/level{n}.json"',
        '"FOLDER/level" + str(n) + ".json"',
        '"FOLDER/level%d.json" % n',
        '"FOLDER/level{}.json".format(n)',
        'HERE / "FOLDER" / f"level{n}.json"',
        'self.folder / "FOLDER" / f"level{n}.json"',
        'os.path.join(os.path.dirname(__file__), "FOLDER", f"level{n}.json")',
        'sorted(Path(__file__).parent.joinpath("FOLDER").glob("level*.json"))',
    ],
)
def test_a_computed_name_ships_every_file_that_it_could_mean(folder, expression):
    put(f"{folder}/level1.json", f"{folder}/level2.json", f"{folder}/notes.txt")
    script("return " + expression.replace("FOLDER", folder))
    assert shipped() == {f"{folder}/level1.json", f"{folder}/level2.json"}


@pytest.mark.parametrize(
    "folder", ['HERE.parent / "shared"', 'Path(__file__).parents[1] / "shared"', '"../shared/"']
)
def test_a_named_folder_ships_whole_but_for_its_secrets(folder):
    put(
        "../shared/a.png", "../shared/deep/b.dat", "../shared/.env", "../shared/.git/config", "../other/c.png"
    )
    script(f"self.art = {folder}")
    assert shipped() == {"../shared/a.png", "../shared/deep/b.dat"}


def test_an_imported_script_ships_from_any_folder_with_its_libraries():
    write("build/menu.py", "import statistics\nfrom . import prices\n")
    put("build/prices.py", "build/junk.py")
    script("from build import menu")
    assert shipped() == {"build/menu.py", "build/prices.py"}
    assert "statistics" in bundle_of("town").collector.imports


def test_secrets_environments_and_version_control_stay_out():
    put(".env", "prod.env", "keys/store.p12", "credentials.json", ".git/logo.png", ".hg/a", ".idea/a.png")
    put("env/pyvenv.cfg", "env/a.png", "conda/conda-meta/a", "conda/a.png", "web/node_modules/a.png")
    put("dist/town/.tidewright-ship", "dist/town/a.png", "dist/town.zip", "test_town.py", "tests/golden.png")
    write("deploy", "-----BEGIN OPENSSH PRIVATE KEY-----\n")
    write("pyproject.toml", 'exclude = [".idea", "dist", "tests"]\n')
    script('return ".git", "env", ".", "..", "/", f"{n}/{self}", f"../{n}", f"{n}.png", f"{n}/a.png", "out"')
    assert main(["simulate", "town", "--ticks", "1", "--record", "town/out/a.replay"]) == 0
    assert shipped() == {"pyproject.toml"}
    left = {path.name for path in bundle_of("town").collector.left_out}
    assert {".env", "credentials.json", "deploy", ".idea", "town.zip", "a.replay"} <= left


@pytest.mark.parametrize(
    ("file", "name", "cause"),
    [
        (".env", '".env"', "names .*env, which looks like a secret"),
        ("rooms/secrets.toml", 'f"rooms/{n}.toml"', "may name .*secrets.toml"),
        ("env/lib/a.png", '"env/lib/a.png"', "a.png, which is among a tool's own files"),
        ("../holiday.png", 'f"../{n}.png"', "may name holiday.png"),
    ],
)
def test_a_doubtful_file_is_named_and_the_author_decides(file, name, cause):
    put(file, "env/pyvenv.cfg")
    script(f"return {name}")
    with pytest.raises(tw.InvalidValueError, match=f"game.py .*{cause}.*--include"):
        shipped()
    assert (shipped(include=[file]), shipped(exclude=[file])) == ({file}, set())


def test_a_whole_path_is_refused_by_name(capsys):
    put("crest.png")
    write("main.toml", ROOT + sprite(str(Path("town/crest.png").absolute())))
    assert main(["ship", "town"]) == 2
    assert "crest.png by its whole path" in capsys.readouterr().err
    assert main(["ship", "town", "--include", "nothing.png"]) == 2
    assert "no file or folder nothing.png" in capsys.readouterr().err


@needs_links
def test_links_ship_as_what_they_lead_to(tmp_path, monkeypatch):
    put("../shared/art/a.png", "../shared/b.png", "../shared/.env")
    write("../shared/hut.toml", ROOT + '[[node]]\nname = "D"\ninstance = "door.toml"\n')
    write("../shared/door.toml", ROOT)
    links = {
        "art": "art",
        "b.png": "b.png",
        "hut.toml": "hut.toml",
        "settings": ".env",
        "gone": "x",
        "up": "..",
    }
    for name, target in links.items():
        Path("town", name).symlink_to(f"../shared/{target}")
    Path("shared/art/loop").symlink_to(".")
    write(
        "main.toml",
        ROOT + sprite("art/a.png") + sprite("b.png") + '[[node]]\nname = "H"\ninstance = "hut.toml"\n',
    )
    assert shipped() == {"art/a.png", "b.png", "hut.toml", "door.toml"}
    assert_draws_the_same_when_moved(tmp_path, monkeypatch)


def test_an_installed_game_follows_the_same_rules(monkeypatch):
    game = "import tidewright as tw\nfrom pathlib import Path\n"
    game += "GAME = tw.Game('pier', tw.Node, cover='../pier_art/a.png', folder=Path(__file__).parent)\n"
    write("pier/__init__.py", game)
    put("pier/.env", "pier/build/b.png", "pier_art/a.png", "../c.png")
    monkeypatch.syspath_prepend(Path("town").absolute())
    monkeypatch.setattr(
        catalog, "_installed", lambda: {"pier": EntryPoint("pier", "pier:GAME", catalog.GROUP)}
    )
    try:
        assert set(bundle_of("pier").files) == set(
            map(Path, ["pier/__init__.py", "pier/build/b.png", "pier_art/a.png"])
        )
        write("pier/more.py", "PICTURE = '../../c.png'\n")
        with pytest.raises(tw.InvalidValueError, match=r"c\.png, which is outside its package"):
            bundle_of("pier")
    finally:
        del sys.modules["pier"]


def test_a_scene_that_dos_ended_with_ctrl_z_still_names_its_pictures():
    put("../shared/a.png")
    write("main.toml", ROOT + sprite("../shared/a.png") + "\x1a")
    assert shipped() == {"../shared/a.png"}


@pytest.mark.parametrize(
    ("line", "wanted"), [("'rock.png'", False), ("':resources:images/items/star.png'", True)]
)
def test_arcades_art_ships_only_with_a_game_that_names_it(line, wanted):
    script(f"self.texture = {line}")
    assert bundle_of("town").collector.names_arcades_art == wanted

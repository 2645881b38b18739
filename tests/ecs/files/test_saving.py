import functools
import random
import tomllib

import numpy as np
import pytest

import tidewright as tw
from tests.ecs.files.cast import Hold, Mooring, Rig, Sail, Tug, Yacht, connection, nodes, write
from tidewright.ecs.scene.internal import components_of, connections_by_signal, groups_of, walk

PROPERTIES = ("speed", "crew", "motto", "type", "rig", "sails", "berth", "draught", "scores", "soundings")
PROPERTIES += ("rival", "convoy", "extra", "position", "rotation", "modulate", "texture", "material")


def plain(value):
    """A value in a form that compares by content and by type, made without the code under test."""
    if isinstance(value, tw.Node):
        return value.get_path() if tw.is_instance_valid(value) else None
    if isinstance(value, np.ndarray):
        return value.dtype.name, value.tolist()
    if isinstance(value, dict):
        return [(plain(key), plain(item)) for key, item in value.items()]
    if isinstance(value, list | tuple):
        return type(value), [plain(item) for item in value]
    if isinstance(value, functools.partial):
        return plain((value.func, value.args, value.keywords))
    if hasattr(value, "__self__"):
        return plain(value.__self__), value.__name__
    if isinstance(value, Hold | tw.ShaderMaterial):
        return plain(dict(sorted(vars(value).items())))
    return None if value is None else (type(value), value)


def picture(root):
    return [
        (
            node.get_path(),
            type(node),
            node is root or node.scene_file_path,
            groups_of(node),
            {name: plain(getattr(node, name)) for name in PROPERTIES if hasattr(node, name)},
            {k: plain(v) if k is Hold else repr(v) for k, v in components_of(node).items()},
            [
                (plain(c.callback), c.one_shot, c.deferred)
                for c in connections_by_signal(node).get("hailed", ())
                if c.alive
            ],
        )
        for node in walk(root)
    ]


def anything(rng, everyone, depth=0):
    def some():
        return [anything(rng, everyone, depth + 1) for _ in range(rng.randrange(3))]

    simple = [None, True, 3, 3.0, rng.random(), 'a"\\\n\té🌊', tw.Vector2(1.0, 2.5), tw.Color(0.1, 0.2, 0.3)]
    simple += [Rig.KETCH, Sail(2.0), Mooring(1), {1, 2}, np.arange(4, dtype=np.int16), rng.choice(everyone)]
    nested = [some, lambda: tuple(some()), lambda: dict(zip(("a b", "type"), some(), strict=False))]
    nested.append(lambda: dict(enumerate(some())))
    return rng.choice(nested)() if depth < 3 and rng.random() < 0.5 else rng.choice(simple)


def edit(rng, root, parts):
    everyone = list(walk(root))
    node, yachts = rng.choice(everyone), [one for one in everyone if isinstance(one, Yacht)]
    match rng.randrange(10):
        case 0 | 1:
            makers = [Yacht, Tug, tw.Node2D, tw.Sprite2D, *(part.instantiate for part in parts)]
            child = rng.choice(makers)()
            child.name = rng.choice(["A", "Île", "two words", "a.b", "Tow"])
            node.add_child(child)
        case 2 if node is not root:
            rng.choice([node.free, lambda: node.get_parent().move_child(node, 0)])()
        case 3:
            rng.choice([node.add_to_group, node.remove_from_group])(rng.choice("xy"))
        case 4 if node.has_component(Hold):
            node.remove_component(Hold)
        case 4:
            node.add_component(Hold(rng.random(), ["tea"], rng.choice([None, *everyone])))
            node.add_component(tw.Hull(size=(rng.randrange(1, 3), 1)))
        case 5:
            node.position, node.rotation = (rng.uniform(-9, 9), 1e-7), rng.random()
            node.modulate = rng.choice(["#12ab34", "#12ab3480", (0.1, 0.2, 2.0)])
            if isinstance(node, tw.Sprite2D):
                node.material = tw.ShaderMaterial("a.glsl", {"sun": anything(rng, [1])})
        case 6 | 7 if yachts:
            values = {
                "speed": rng.choice([1.0, rng.random()]), "crew": rng.randrange(4), "type": "junk",
                "rig": rng.choice(list(Rig)), "sails": [Sail(1.0, tw.Color(0.0))] * rng.randrange(9),
                "berth": rng.choice([None, Mooring(2)]),
                "draught": rng.choice([None, 1.5]), "scores": {-1: 2.0},
                "soundings": np.full((2, 2), rng.random(), np.float32), "rival": rng.choice([None, *yachts]),
                "convoy": [root], "extra": anything(rng, everyone),
            }  # fmt: skip
            yacht = rng.choice(yachts)
            for name in rng.sample(sorted(values), 4):
                setattr(yacht, name, values[name])
        case 8 | 9 if yachts:
            signal, method = (
                rng.choice(yachts).hailed,
                getattr(rng.choice(yachts), rng.choice(["hear", "answer"])),
            )
            if signal.is_connected(method):
                signal.disconnect(method)
            else:
                callback = rng.choice([method, method, functools.partial(method, (1, 2), loud=True)])
                signal.connect(callback, one_shot=rng.random() < 0.3, deferred=rng.random() < 0.3)


@pytest.mark.parametrize("seed", range(40))
def test_a_scene_saved_and_loaded_is_the_same_scene(seed, tmp_path):
    rng, parts = random.Random(seed), []
    for number in range(3):
        path = tmp_path / f"folder{number % 2}" / f"{number}.toml"
        root = rng.choice([Yacht, Tug, *(part.instantiate for part in parts)])()
        for _ in range(50):
            edit(rng, root, parts)
        tw.save_scene(root, path)
        text, loaded = path.read_text(encoding="utf-8"), tw.load_scene(path).instantiate()
        assert picture(loaded) == picture(root)
        tw.save_scene(loaded, path)
        assert path.read_text(encoding="utf-8") == text
        parts.append(tw.load_scene(path))


def test_only_the_differences_are_written(tmp_path, tree):
    write(tmp_path, "yacht.toml", nodes("type = 'Yacht'; speed = 2", "name = 'Dinghy'; type = 'Yacht'"))
    tables = ("name = 'Bay'; type = 'Tug'", "name = 'A'; instance = 'yacht.toml'", "type = 'Camera2D'")
    path = write(
        tmp_path, "bay.toml", nodes(*tables) + connection("signal = 'ready'; to = 'A'; method = 'hear'")
    )
    tree.change_scene(bay := tw.load_scene(path).instantiate())
    bay.get_node("A/Dinghy").position = (1, 2)
    bay.get_node("A").cache["seen"] = 1
    tw.save_scene(bay, path)
    assert tomllib.loads(path.read_text()) == {
        "format": 1,
        "node": [
            {"name": "Bay", "type": "Tug"},
            {"name": "A", "instance": "yacht.toml", "motto": "()"},
            {"name": "Dinghy", "parent": "A", "position": [1, 2]},
            {"name": "Camera2D", "type": "Camera2D"},
        ],
        "connection": [{"from": ".", "signal": "ready", "to": "A", "method": "hear"}],
    }


def test_an_inherited_scene_keeps_its_base(tmp_path):
    write(tmp_path, "yacht.toml", nodes("type = 'Yacht'; speed = 2"))
    path = write(tmp_path, "fast.toml", nodes("instance = 'yacht.toml'; crew = 9"))
    tw.save_scene(tw.load_scene(path).instantiate(), path)
    assert tomllib.loads(path.read_text())["node"] == [{"name": "Yacht", "instance": "yacht.toml", "crew": 9}]


def test_running_water_is_saved_as_it_was_laid_out(tmp_path, tree):
    lines = "type = 'Water2D'; bed = [[0, 1, 0, 0], [1, 0, 0, 0]]; edges.left = {type = 'Absorbing'}"
    tree.change_scene(tw.load_scene(write(tmp_path, "sea.toml", nodes(lines))).instantiate())
    start = tree.current_scene.solver.depth.copy()
    tree.step(3)
    tw.save_scene(tree.current_scene, tmp_path / "sea.toml")
    tree.change_scene(tw.load_scene(tmp_path / "sea.toml").instantiate())
    assert np.array_equal(tree.current_scene.solver.depth, start)
    assert type(tree.current_scene.edges["left"]).__name__ == "Absorbing"
    assert "groups" not in (tmp_path / "sea.toml").read_text()


@pytest.mark.parametrize(
    ("spoil", "message"),
    [
        (lambda node, scene: setattr(node, "extra", [object()]), "'extra' of Yacht 'A'.*transient"),
        (lambda node, scene: setattr(node, "speed", "fast"), "'speed'.*needs a number"),
        (lambda node, scene: setattr(node, "rival", Yacht()), "outside the scene"),
        (lambda node, scene: node.sails.append(node.sails), "holds itself"),
        (lambda node, scene: node.hailed.connect(print), "no node's method"),
        (lambda node, scene: node.add_child(scene.instantiate()), "cycle"),
    ],
)
def test_a_failed_save_leaves_the_file_alone(tmp_path, spoil, message):
    path = write(tmp_path, "a.toml", text := nodes("name = 'A'; type = 'Yacht'"))
    scene = tw.load_scene(path)
    spoil(node := scene.instantiate(), scene)
    with pytest.raises(tw.InvalidValueError, match=message):
        tw.save_scene(node, path)
    assert (path.read_text(), list(tmp_path.iterdir())) == (text, [path])

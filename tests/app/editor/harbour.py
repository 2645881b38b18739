"""A project whose scene files are as awkward as they may be, and what a loaded scene means."""

import tidewright as tw
from tidewright.ecs.scene.internal import connections_by_signal, walk
from tidewright.ecs.scene.node2d import global_pose

SCRIPT = '''
from dataclasses import dataclass
from typing import Any

import tidewright as tw


@tw.saved()
@dataclass
class Leash:
    post: tw.Node | None = None
    length: float = 1.0


class Keeper(tw.Node2D):
    """Minds other nodes."""

    target: tw.Node | None = None
    crew: list[tw.Node] = []
    posts: dict[str, tw.Node] = {}
    shot: tw.PackedScene | None = None
    anything: Any = None
    rang = tw.Signal[()]()

    def hear(self, *who: object) -> None:
        pass


class Twin(Keeper):
    def __init__(self) -> None:
        super().__init__(children=[tw.Node2D("Shadow")])
'''
BOAT = """[[node]]
name = "Boat"
type = "Keeper"
target = "%Mast"

[[node]]
name = "Mast"
type = "Keeper"
unique_name_in_owner = true
position = [0, 1]

[[node]]
name = "Flag"
parent = "Mast"
type = "Node2D"

[[node]]
name = "Anchor"
type = "Node2D"

[[node]]
name = "Oar"
type = "Node2D"
"""
MAIN = """# opening
format = 1

# about Harbour
[[node]]
name = "Harbour"
type = "Keeper"
target = "Quay/Crane"   # beside target
child_order = ["Quay"]

# about Ferry
[[node]]
name = 'Ferry'
instance = "parts/boat.toml"
position = [ 4.0, 2 ]
rotation = 0.5
without.children = ["Oar"]
crew = [
    "../Quay",
    "Mast/%Light",
]

# free one

[[node]]
  name = "Quay"
  type = "Twin"
  scale = [2, 2]
  shot = "parts/boat.toml"
  [node.components.Leash]
  post = "../Ferry/Mast"
  length = 2.50
  [node.posts]
  north = "Crane"
  south = "../Ferry"
# below Quay

[[connection]]
from = "Quay"
signal = "rang"
to = "Ferry/Mast"
method = "hear"
args = [{ type = "Node", value = "Quay/Crane" }]
[[node]]
name = "Mast"
parent = "Ferry"
target = "../../Quay/Shadow"
# about Crane
[[node]]
name = "Crane"
parent = "./Quay"
type = "Keeper"
rotation_degrees = 90
anything = { type = "tuple", value = [1, { type = "Node", value = "../../Hull" }] }

[[node]]
name = "Light"
parent = "Ferry/Mast"
type = "Keeper"
unique_name_in_owner = true
target = "../Flag"

# free two

[[node]]
name = "Hull"
type = "RigidBody2D"
shape = { type = "CircleShape2D", radius = 1 }

[[node]]
type = "PinJoint2D"
parent = "Quay"
node_b = "../../Hull"

[[node]]
name = "Player"
type = "AnimationPlayer"
[[node.animations.swing.tracks]]
path = "Hull:rotation"
keys = [[0, 0.0], [1, 1.0]]

[[node]]
name = "Buoy"
type = "Keeper"
unique_name_in_owner = true
target = "%Buoy"
crew = ["../Quay/Crane", "."]

# about the bell
[[connection]]
from = "%Buoy"
signal = "rang"
method = "hear"

[[connection]]
from = "Quay/Crane"
signal = "rang"
to = "Quay"
method = "hear"
one_shot = true

# free three"""
NIGHT = """[[node]]
instance = "main.toml"
crew = ["%Buoy", "Quay/Crane"]

# about Moon
[[node]]
name = "Moon"
type = "Keeper"
target = "../Ferry/Anchor"

[[node]]
name = "Crane"
parent = "Quay"
position = [1, 1]

[[node]]
name = "Lamp"
parent = "Quay/Crane"
type = "Keeper"
target = "../../../Moon"

[[connection]]
from = "Quay/Crane"
signal = "rang"
to = "Moon"
method = "hear"
"""


def make_harbour(folder, newline="\n", mark=""):
    files = {"main.toml": MAIN, "night.toml": NIGHT, "parts/boat.toml": BOAT}
    (folder / "parts").mkdir(parents=True)
    for name, text in files.items():
        (folder / name).write_bytes((mark + text.replace("\n", newline)).encode())
    (folder / "keepers.py").write_text(SCRIPT)
    (folder / "project.toml").write_text('format = 1\nname = "harbour"\nscene = "main.toml"\n')
    return folder.resolve()


def load(file):
    """As a game would, so a slip in the file raises."""
    return tw.load_scene(file).instantiate()


def path_of(node, root):
    return () if node is root else (*path_of(node.get_parent(), root), node.name)


def links(root):
    """Each node that a node names or is connected to, as (holder, how, other)."""
    found = set()
    for node in walk(root):
        named = [("target", getattr(node, "target", None)), *getattr(node, "posts", {}).items()]
        named += [("crew", one) for one in getattr(node, "crew", ())]
        named += [("anything", one) for one in getattr(node, "anything", None) or ()]
        named += [("leash", getattr(one, "post", None)) for one in node._components.values()]
        if isinstance(node, tw.PinJoint2D) and node.node_b:
            named.append(("joint", node.get_node(node.node_b)))
        for animation in getattr(node, "animations", {}).values():
            start = node.get_node(node.root_node)
            named += [("track", start.get_node(one.path.partition(":")[0])) for one in animation.tracks]
        for one in (one for one in connections_by_signal(node).get("rang", ()) if one.alive):
            bound = getattr(one.callback, "args", ())
            named += [("call" if bound else "signal", one.receiver), *(("argument", arg) for arg in bound)]
        valid = ((how, one) for how, one in named if isinstance(one, tw.Node) and tw.is_instance_valid(one))
        found |= {(path_of(node, root), how, path_of(one, root)) for how, one in valid}
    return found


def poses(root):
    placed = (node for node in walk(root) if isinstance(node, tw.Node2D))
    return {path_of(node, root): _flat(global_pose(node)) for node in placed}


def _flat(pose):
    return *pose.position, pose.rotation, *pose.scale


def layout(root):
    return [(path_of(node, root), type(node).__name__) for node in walk(root)]

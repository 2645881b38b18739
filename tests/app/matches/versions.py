"""A toy game, and the ways in which a later version of it may differ."""

from tidewright.ecs.scene.internal import components_of
from tidewright.ecs.world import registry
from tidewright.projects.catalog import find_game

SCRIPT = """
import dataclasses
import tidewright as tw

class Cargo(tw.Component):
    tonnes: float = 1.0

class Wear(tw.DenseComponent):
    level = tw.column(0.0)

@tw.saved()
@dataclasses.dataclass(slots=True)
class Log:
    laps: int = 0
    flags: int = 0

class Tide(tw.Component):
    height: float = 0.0

class Flag(tw.Node2D):
    def _physics_process(self, delta):
        self.rotation += delta

class Dinghy(tw.Node2D):
    def __init__(self, name=None, **properties):
        super().__init__(name, **properties)
        self.add_child(tw.Node2D("Oar"))  # dinghy

    def _physics_process(self, delta):
        self.position += (delta, 0)  # rows

class Boat(tw.Node2D):
    def _physics_process(self, delta):
        self.position += (tw.Input.get_axis("left", "right") * delta + delta, 0)

class Hud(tw.Node2D):
    cosmetic = True

    def _ready(self):
        self.watched = [node for node in self.get_parent().get_children() if node.name not in ("Hud", "Gull")]

    def _process(self, delta):
        self.paths = [node.get_path() for node in self.watched]

class Race(tw.Node):
    def _ready(self):
        world = self.get_tree().world
        self.log, self.crew = Log(), ["Ann"]
        self.roll = self.crew
        self.boat = self.get_node("Boat")
        self.boat.add_component(Cargo(3.0))
        self.boat.add_component(Wear(level=1.0))
        self.buoy = world.spawn(tw.Transform(), tw.Velocity(linear=(1, 0)))
        self.flag = self.add_child(Flag("Flag"))
        self.lasting = [self.boat, self.flag]
        self.gull = self.add_child(tw.Node2D("Gull"))
        world.add_resource(Tide())
        self.get_node("Bell").timeout.connect(self.ring)
        self.add_child(Hud("Hud"))  # ready

    def ring(self):
        self.log.laps += 1
        self.crew.append("Bob")

    def _physics_process(self, delta):
        tree = self.get_tree()
        tree.world.get(self.buoy, tw.Transform).position
        [node.position for node in self.lasting]
        if tree.tick == 5:
            self.gull.free()
            self.add_child(Dinghy("Dinghy"))
            self.add_child(Dinghy("Wreck")).get_node("Oar").free()
            self.add_child(tw.load_scene(FOLDER / "raft.toml").instantiate())
        if tree.tick == 329:  # each tick
            tree.finish(1)

FOLDER = __import__("pathlib").Path(__file__).parent
GAME = tw.Game("race", "main.toml", seats=("A", "B"))
"""
MAIN = """
[[node]]
name = "Race"
type = "Race"

[[node]]
name = "Boat"
type = "Boat"
parent = "."

[[node]]
name = "Bell"
type = "Timer"
parent = "."
wait_time = 1.0
autostart = true
"""
RAFT = """
[[node]]
name = "Raft"
type = "Node2D"

[[node]]
name = "Pole"
type = "Node2D"
parent = "."
"""
BOAT = '[[node]]\nname = "Boat"'
READY, TICK = 'self.add_child(Hud("Hud"))  # ready', "if tree.tick == 329:  # each tick"


def node(name, kind="Node2D", extra=""):
    return f'[[node]]\nname = "{name}"\ntype = "{kind}"\nparent = "."\n{extra}\n'


def when_ready(line):
    return READY, f"{line}\n        {READY}"


def each_tick(line):
    return TICK, f"{line}\n        {TICK}"


def without(*texts):
    return [part for text in texts for part in (text, "")]


NO_FLAG = without(
    SCRIPT[SCRIPT.index("class Flag") : SCRIPT.index("class Dinghy")],
    'self.flag = self.add_child(Flag("Flag"))',
    ", self.flag",
)
LAMP = [
    BOAT,
    node("Lamp", extra="position = [4, 5]") + BOAT,
    *each_tick('self.get_node("Lamp").rotation += 1'),
]
CHANGES = {
    "a node in the scene file": (LAMP, lambda race: race.get_node("Lamp").position == (4, 5)),
    "a node in _ready, with a connection": (
        [
            *when_ready("self.horn = self.add_child(tw.Timer(wait_time=0.01, autostart=True))"),
            *when_ready("self.horn.timeout.connect(self.ring)"),
            *each_tick("self.horn.wait_time"),
        ],
        lambda race: race.horn.timeout.is_connected(race.ring),
    ),
    "a node in a list": (
        [*when_ready("self.lasting.append(self.add_child(Flag()))"), *each_tick("self.lasting[2]")],
        lambda race: race.lasting[0] is race.boat and race.lasting[2].get_parent() is race,
    ),
    "a node with a name that play had used": (
        when_ready('self.spare = self.add_child(Flag("Dinghy"))'),
        lambda race: race.get_node("Dinghy") is race.spare and race.has_node("Dinghy_/Oar"),
    ),
    "a field that needs a local": (
        [*when_ready("n = 2\n        self.sails = [[n]] * n"), *each_tick("self.sails[1]")],
        lambda race: race.sails == [[2], [2]] and race.sails[0] is race.sails[1],
    ),
    "a field within a value": (
        ["flags: int = 0", "flags: int = 0\n    keel: int = 0", "Log(), ", "Log(keel=7), "],
        lambda race: race.log.keel == 7,
    ),
    "components and a resource": (
        [
            "class Flag(", "class Fuel(tw.Component):\n    litres: int = 0\n\nclass Flag(",
            *when_ready("self.boat.add_component(Fuel(9)); self.flag.add_component(Wear(level=2.0))"),
            *when_ready("world.add(self.buoy, Fuel(4)); world.add_resource(Fuel(5)); world.spawn(Tide(6.0))"),
            *each_tick("[one.get_component(Wear) for one in self.lasting]; tree.world.resource(Fuel)"),
        ],
        lambda race: (
            [one.litres for _, one in race.get_tree().world.query(race.get_tree().saved_types["Fuel"])]
            == [9, 4]
            and len(race.get_tree().world.query(race.get_tree().saved_types["Tide"])) == 1
        ),
    ),
    "a child of a spawned class": (
        [
            "# dinghy", '\n        self.sail = self.add_child(Flag("Sail"))  # dinghy',
            "# dinghy", "\n        self.add_component(Cargo(8.0))",
            "# rows", "; self.sail.rotation; self.get_component(Cargo)",
        ],
        lambda race: race.get_node("Wreck").sail is race.get_node("Wreck/Sail"),
    ),
    "a child of a spawned scene": (
        [
            '[[node]]\nname = "Pole"', node("Tent", "Flag") + '[[node]]\nname = "Pole"',
            *each_tick('tree.tick > 5 and self.get_node("Raft/Tent")'),
        ],
        lambda race: race.has_node("Raft/Tent") and race.has_node("Raft/Pole"),
    ),
    "no node, nor its class": (
        NO_FLAG,
        lambda race: not race.has_node("Flag") and race.lasting == [race.boat],
    ),
    "no child of a spawned scene": (
        without(RAFT[RAFT.index('[[node]]\nname = "Pole"') :]),
        lambda race: race.get_node("Raft").get_children() == [],
    ),
    "no components, nor their classes": (
        [
            *without("self.boat.add_component(Cargo(3.0))", "self.boat.add_component(Wear(level=1.0))"),
            *without("world.add_resource(Tide())", SCRIPT[SCRIPT.index("class Cargo") : SCRIPT.index("@tw")]),
            "class Tide(tw.Component)", "class Unsaved",
        ],
        lambda race: not {"Cargo", "Wear"} & {kind.__name__ for kind in components_of(race.boat)},
    ),
    "no field": (without("    flags: int = 0\n"), lambda race: not hasattr(race.log, "flags")),
    "a handler's new name": (
        ["self.ring)", "self.chime)", "def ring", "def chime"],
        lambda race: race.get_node("Bell").timeout.is_connected(race.chime),
    ),
    "a node's new name": (
        ['name = "Boat"', 'name = "Yacht"', 'get_node("Boat")', 'get_node("Yacht")'],
        lambda race: race.get_node("Yacht") is race.boat,
    ),
    "a node's new parent": (
        [
            BOAT, node("Fleet") + BOAT, 'type = "Boat"\nparent = "."', 'type = "Boat"\nparent = "Fleet"',
            'get_node("Boat")', 'get_node("Fleet/Boat")',
        ],
        lambda race: race.get_node("Fleet/Boat") is race.boat,
    ),
    "a node's new class": (
        ["class Boat(", "class Ketch(", 'type = "Boat"', 'type = "Ketch"'],
        lambda race: type(race.boat).__name__ == "Ketch",
    ),
}  # fmt: skip


def release(folder, *edits, script=SCRIPT):
    """Loads a version as a new process would, with no memory of the classes of any other."""
    files = {"race.py": script, "main.toml": MAIN, "raft.toml": RAFT}
    for old, new in zip(edits[::2], edits[1::2], strict=True):
        (name,) = (name for name, text in files.items() if old in text)
        files[name] = files[name].replace(old, new)
    folder.mkdir(exist_ok=True)
    for name, text in files.items():
        (folder / name).write_text(text)
    for name, kind in list(registry.registered().items()):
        if kind.__module__.startswith("_tidewright_project_") and kind.__module__.endswith(".race"):
            del registry.registered()[name]
    return find_game(folder / "race.py")

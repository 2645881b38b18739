import dataclasses
import importlib
import math
import pkgutil
from dataclasses import MISSING
from enum import Enum
from typing import Annotated, Any, ClassVar, Literal, NamedTuple

import numpy as np
import pytest

import tidewright as tw
from tests.ecs.files.cast import nodes, write
from tidewright import scenes, turns
from tidewright.ecs.scene.node2d import Appearance
from tidewright.ecs.scene.properties import node_properties, property_info, record_fields
from tidewright.ecs.scene.units import range_text
from tidewright.ecs.world import registry
from tidewright.systems.turns.wire import pack_command, unpack_command, wrong_field


@tw.saved()
class Bollard(NamedTuple):
    number: Annotated[int, tw.Quantity(low=1)]
    load: Annotated[float, tw.Quantity("kN", high=50)] = 5.0


class Bunker(tw.Component):
    fuel: Annotated[float, tw.Quantity("t", 0, 40)] = 10.0
    ports: list[str] = ["Hull"]
    burnt: float = tw.transient(0.0)


class Boiler(tw.DenseComponent):
    kelvin = tw.column(300.0, unit="K")
    fuel = tw.column("coal")
    glow = tw.column(0.0, transient=True)


class Packet(tw.Node2D):
    LIMIT: ClassVar[int] = 3
    speed: Annotated[float, tw.Quantity("m/s", 0, 20)] = 3.0
    """At full power.

    Less in a swell.
    """
    draught: Annotated[float, tw.Quantity("m", 0, 9)] | None = None
    beam: Annotated[tuple[float, float], tw.Quantity("m", 1, 8)] = (2.0, 2.0)
    side: Literal["port", "starboard"] | None = None
    berth: Bollard | None = None
    escort: "Yawl | None" = None
    foreign: "ImportedOnlyForTypeChecking" = None  # noqa: F821
    noted: Annotated[int, "a remark", []] = 0
    crew = 4
    cache: dict = tw.transient({})
    docked = tw.Signal[()]()
    _trim = 0.0

    @property
    def trim(self) -> Annotated[float, tw.Quantity("rad", -1, 1)]:
        """By the stern."""
        return self._trim

    @trim.setter
    def trim(self, trim: float):
        self._trim = trim

    @property
    def laden(self) -> bool:
        return True

    def sail(self):
        pass


Packet(crew=5)  # before the class that `escort` names


class Yawl(Packet):
    speed: float = 9.0


@pytest.mark.parametrize(
    ("kind", "name", "kinds", "default", "unit", "limits", "stored", "editable"),
    [
        (Packet, "speed", [float], 3.0, "m/s", "from 0 to 20 m/s", True, True),
        (Yawl, "speed", [float], 9.0, "m/s", "from 0 to 20 m/s", True, True),
        (Packet, "draught", [float, type(None)], None, "m", "from 0 to 9 m", True, True),
        (Packet, "beam", [tw.Vector2], (2, 2), "m", "from 1 to 8 m", True, True),
        (Packet, "side", [Literal, type(None)], None, "", "", True, True),
        (Packet, "escort", [Yawl, type(None)], None, "", "", True, True),
        (Packet, "foreign", [Any], None, "", "", True, True),
        (Packet, "noted", [int], 0, "", "", True, True),
        (Packet, "crew", [int], 4, "", "", True, True),
        (Packet, "cache", [dict], {}, "", "", False, True),
        (Packet, "trim", [float], MISSING, "rad", "from -1 to 1 rad", True, True),
        (Packet, "laden", [bool], MISSING, "", "", False, False),
        (Packet, "position", [tw.Vector2], (0, 0), "m", "", True, True),
        (Packet, "global_position", [tw.Vector2], MISSING, "m", "", False, True),
        (Bollard, "number", [int], MISSING, "", "1 or more", True, True),
        (Bollard, "load", [float], 5.0, "kN", "50 kN or less", True, True),
        (Bunker, "ports", [list], ["Hull"], "", "", True, True),
        (Bunker, "burnt", [float], 0.0, "", "", False, True),
        (Boiler, "kelvin", [float], 300.0, "K", "", True, True),
        (Boiler, "fuel", [str], "coal", "", "", True, True),
        (Boiler, "glow", [float], 0.0, "", "", False, True),
        (tw.RigidBody2D, "mass", [float], MISSING, "kg", "", True, True),
        (tw.RigidBody2D, "bounce", [float], 0.0, "", "from 0 to 1", True, True),
        (tw.RigidBody2D, "linear_damp", [float], 0.0, "/s", "from 0 to 1e+06 /s", True, True),
        (tw.Water2D, "wind", [tw.Vector2], (0, 0), "m/s", "", True, True),
        (tw.Water2D, "bed", [np.ndarray, str, type(None)], None, "", "", True, True),
        (tw.Water2D, "deep_color", [tw.Color], "#12476b", "", "", True, True),
        (tw.Hull, "water_level", [float], 0.0, "m", "", False, True),
        (tw.Inflow, "discharge", [float], 0.0, "m²/s", "from 0 to 10000 m²/s", True, True),
    ],
)
def test_a_description(kind, name, kinds, default, unit, limits, stored, editable):
    info = (node_properties if issubclass(kind, tw.Node) else record_fields)(kind)[name]
    assert (list(info.type.kinds), info.default) == (kinds, default)
    assert (info.quantity.unit, range_text(info.quantity)) == (unit, limits)
    assert (info.stored, info.editable) == (stored, editable)


def test_properties_come_base_first_without_methods_signals_or_private_names():
    found = node_properties(Yawl)
    assert list(dict.fromkeys(info.owner for info in found.values())) == [tw.Node, tw.Node2D, Packet]
    assert found.keys().isdisjoint({"sail", "docked", "_trim"})
    assert not found["LIMIT"].editable


def test_help_comes_from_docstrings_and_is_inherited():
    assert property_info(Yawl, "speed").help == "At full power.\n\nLess in a swell."
    assert property_info(Yawl, "trim").help == "By the stern."
    assert property_info(Yawl, "rotation").help == "Radians, counter-clockwise."
    assert property_info(Yawl, "crew").help == ""
    assert property_info(type("Sourceless", (), {"speed": 1}), "speed").help == ""


def test_each_default_from_a_factory_is_a_new_one():
    ports = property_info(Bunker, "ports")
    assert ports.default is not ports.default


def engine_classes():
    for module in pkgutil.walk_packages(scenes.__path__, "tidewright.scenes."):
        if not module.name.endswith("__main__"):
            importlib.import_module(module.name)
    return [kind for kind in registry.registered().values() if kind.__module__.startswith("tidewright.")]


def test_every_registered_class_is_described_with_types_that_fit_its_defaults():
    described = 0
    for kind in engine_classes():
        for info in (node_properties if issubclass(kind, tw.Node) else record_fields)(kind).values():
            described += 1
            assert isinstance(info.help, str) and isinstance(info.stored, bool)
            assert not info.range_fault(info.default)
            if info.editable and type(info.default) in (bool, str, type(None)):
                assert {type(info.default), Literal, tw.Color, Any} & set(info.type.kinds), (kind, info.name)
    assert described > 3000


def test_every_property_of_a_public_node_has_a_known_type():
    public = [getattr(tw, name) for name in tw.__all__]
    for kind in (kind for kind in public if isinstance(kind, type) and issubclass(kind, tw.Node)):
        untyped = [
            one.name for one in node_properties(kind).values() if one.editable and Any in one.type.kinds
        ]
        assert untyped == [], kind


@pytest.mark.parametrize(
    "sample",
    [
        tw.RigidBody2D, tw.GridContainer, tw.Theme, tw.WaveMaker, tw.Absorbing,
        lambda: tw.Inflow(1), lambda: tw.FixedLevel(1), lambda: tw.Source((0, 0), 1),
    ],
)  # fmt: skip
def test_the_engine_keeps_to_the_ranges_that_it_declares(sample, tree):
    made = sample()
    if is_node := isinstance(made, tw.Node):
        tree.root.add_child(made)

    def put(name, value):
        return setattr(made, name, value) if is_node else dataclasses.replace(made, **{name: value})

    infos = (node_properties if is_node else record_fields)(type(made)).values()
    ends = [(one, end, way) for one in infos for end, way in ((one.quantity.low, -1), (one.quantity.high, 1))]
    ends = [(info, end, way) for info, end, way in ends if math.isfinite(end)]
    assert ends
    for info, end, way in ends:
        put(info.name, end)
        with pytest.raises(tw.InvalidValueError, match=info.name):
            put(info.name, end + way if info.type.kind is int else math.nextafter(end, way * math.inf))


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("speed = 21", "'speed': Packet.speed must be from 0 to 20 m/s, not 21.0"),
        ("speed = -inf", "not -inf"),
        ("beam = [2, 9]", "Packet.beam must be from 1 to 8 m"),
        ("trim = 2", "Packet.trim must be from -1 to 1 rad"),
        ("berth = { number = 0 }", "'berth.number': Bollard.number must be 1 or more, not 0"),
        ("components.Bunker.fuel = 41", "'components.Bunker.fuel': Bunker.fuel must be from 0 to 40 t"),
        ("laden = false", "Packet has no such property"),
    ],
)
def test_a_scene_file_is_held_to_the_description(tmp_path, line, message):
    with pytest.raises(tw.InvalidValueError, match=message):
        tw.load_scene(write(tmp_path, "main.toml", nodes(f"type = 'Packet'; {line}"))).instantiate()


def test_values_at_the_ends_of_their_ranges_save_and_load(tmp_path):
    tw.save_scene(Packet(speed=20, draught=0, beam=(1, 8), trim=-1), tmp_path / "main.toml")
    packet = tw.load_scene(tmp_path / "main.toml").instantiate()
    assert (packet.speed, packet.draught, packet.beam, packet.trim) == (20, 0, (1, 8), -1)
    with pytest.raises(tw.InvalidValueError, match=r"cannot save 'speed'.*from 0 to 20"):
        tw.save_scene(Packet(speed=21), tmp_path / "main.toml")


class Course(turns.Command):
    class Way(Enum):
        AHEAD = 1

    knots: Annotated[int, tw.Quantity("kn", 0, 12)]
    to: tuple[float, float] = (0.0, 0.0)
    way: "Way | None" = None


def test_a_command_is_held_to_its_range_and_keeps_plain_tuples():
    command = Course(12, (1.0, 2.0), Course.Way.AHEAD)
    assert wrong_field(command) == ""
    assert repr(unpack_command(pack_command(command), [Course])) == repr(command)
    assert wrong_field(Course(13)) == "Course.knots must be from 0 to 12 kn, not 13."


@pytest.mark.parametrize("arguments", [(0, 10), ("m", 5, 1), ("m", "0"), ("m", math.nan)])
def test_a_quantity_that_makes_no_sense_is_refused(arguments):
    with pytest.raises(tw.InvalidValueError, match="a unit as text, then the least and the most"):
        tw.Quantity(*arguments)


def saved_and_loaded(node, folder):
    tw.save_scene(node, folder / "main.toml")
    return tw.load_scene(folder / "main.toml").instantiate()


class Lookout(tw.Component):
    hours: int = 0
    seen: list = tw.transient([])


def test_a_components_transient_list_is_left_out_of_a_scene(tmp_path):
    node = saved_and_loaded(tw.Node(components=[Lookout(hours=1, seen=["land"])]), tmp_path)
    assert (node.get_component(Lookout).hours, node.get_component(Lookout).seen) == (1, [])


class Trampoline(tw.StaticBody2D):
    bounce: float = 4.0


class Fender(tw.StaticBody2D):
    bounce: float


def test_replacing_a_descriptor_drops_its_range_but_annotating_it_does_not(tmp_path):
    assert saved_and_loaded(Trampoline(bounce=6.0), tmp_path).bounce == 6.0
    assert range_text(property_info(Fender, "bounce").quantity) == "from 0 to 1"


class Tender(Packet):
    LIMIT: int = 5
    speed: ClassVar[float] = 1.0


def test_the_nearest_annotation_says_what_is_a_constant(tmp_path):
    assert saved_and_loaded(Tender(LIMIT=6), tmp_path).LIMIT == 6
    assert not property_info(Tender, "speed").editable


class Stove(tw.DenseComponent):
    kelvin = tw.column(300.0)

    def __init__(self, kelvin):
        super().__init__(kelvin=kelvin)


class Kiln(tw.DenseComponent):
    kelvin = tw.column(300.0)

    def __init__(self, kelvin=900.0):
        super().__init__(kelvin=kelvin)


@pytest.mark.parametrize("kind", [Stove, Kiln])
@pytest.mark.parametrize("kelvin", [5.0, 300.0, 900.0])
def test_a_dense_component_with_its_own_constructor_saves_and_loads(tmp_path, kind, kelvin):
    node = saved_and_loaded(tw.Node(components=[kind(kelvin)]), tmp_path)
    assert node.get_component(kind).kelvin == kelvin


def test_waters_settings_are_checked_by_its_solver_and_not_on_loading(tmp_path, tree):
    water = saved_and_loaded(tw.Water2D(size=(4, 4), foam_lifetime=0.0), tmp_path)
    assert water.foam_lifetime == 0
    with pytest.raises(tw.InvalidValueError, match=r"foam_lifetime must be a number from 0\.001"):
        tree.root.add_child(water)


Square = Annotated[int, tw.Quantity("", 0, 7)]


class Voyage(turns.Command):
    to: tuple[Square, int] = (0, 0)
    calls: tuple[Square | None, ...] | None = None
    path: Annotated[tuple[tuple[int, int], ...], tw.Quantity("", 0, 7)] = ()
    either: tuple[str, ...] | tuple[int, int, int] | tuple[Square, ...] = ()
    aim: tuple[Annotated[float, tw.Quantity("", 0, 7)], float] | None = None


@pytest.mark.parametrize(
    ("name", "good", "bad"),
    [
        ("to", (7, 99), (8, 0)),
        ("calls", (0, None, 7), (0, None, -1)),
        ("path", ((0, 7), (7, 0)), ((0, 7), (50, 0))),
        ("either", (9, 9, 9), (9, 9)),
        ("aim", (7.0, 9.0), (7.5, 0.0)),
    ],
)
def test_a_range_holds_however_deep_in_a_command(name, good, bad):
    def fault(value):
        return wrong_field(unpack_command(pack_command(Voyage(**{name: value})), [Voyage]))

    assert fault(good) == ""
    assert fault(bad) == f"Voyage.{name} must be from 0 to 7, not {bad}."


class Soundings(tw.Node):
    depths: Annotated[dict[str, float], tw.Quantity("m", 0, 20)] = {}


def test_a_range_holds_for_a_dicts_values():
    fault = property_info(Soundings, "depths").range_fault
    assert (fault({"bar": 20.0}), "from 0 to 20 m" in fault({"bar": 30.0})) == ("", True)


class Heavy:
    mass = 40.0


class Doubled(tw.Node2D):
    z_index: int = 2
    scale = (2, 2)


class Anvil(Heavy, Doubled, tw.RigidBody2D):
    z_index = 3
    shape = tw.CircleShape2D(2.0)


def test_a_value_in_the_class_is_where_a_built_in_property_starts(tmp_path):
    anvil = Anvil(scale=(3, 3))
    assert Doubled().to_global((1, 1)) == (2, 2) and anvil.to_global((1, 1)) == (3, 3)
    assert (anvil.get_component(Appearance).z_index, anvil.get_component(tw.Body).mass) == (3, 40)
    assert property_info(Anvil, "z_index").default == 3 and Heavy.mass == 40
    anvil.z_index = 0
    tw.save_scene(anvil, tmp_path / "anvil.toml")
    assert "mass" not in (tmp_path / "anvil.toml").read_text()
    assert tw.load_scene(tmp_path / "anvil.toml").instantiate().get_component(Appearance).z_index == 0


def test_a_value_that_the_property_cannot_take_is_the_authors_own():
    class Penny(tw.Sprite2D):
        size = "large"  # slip: ignore
        name = "Old"

    assert (Penny().size, Penny().name, Penny().get_path()) == ("large", "Old", "Penny")

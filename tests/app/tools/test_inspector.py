import contextlib
import enum
import functools
from dataclasses import dataclass, replace
from typing import Annotated, Literal

import numpy as np
import pytest

import tidewright as tw
from tidewright.ecs.scene.tree import MotionSystem
from tidewright.matches.playback import MatchPlayback
from tidewright.matches.replays import Setup
from tidewright.projects.tree_builder import build_tree
from tidewright.shell.loop import Loop
from tidewright.shell.play.live import LiveScreen
from tidewright.shell.viewer.viewer import ViewerScreen
from tidewright.systems.render.gl.renderer import renderer
from tidewright.systems.replay.reader import Replay
from tidewright.systems.replay.verification import verify
from tidewright.tools.inspector.inspector import Inspector
from tidewright.tools.inspector.outline import NODELESS, Outline


@tw.saved()
class Tack(enum.Enum):
    PORT = 1
    STARBOARD = 2


@tw.saved()
@dataclass(frozen=True)
class Rigging:
    sails: int = 2


class Ballast(tw.Component):
    tonnes: float = 1.0


class Sloop(tw.Sprite2D):
    speed: Annotated[float, tw.Quantity("m/s", -50, 50)] = 3
    """Through the water."""
    crew = 4
    moored = False
    motto = "Ahoy"
    paint = "#e2503f"
    tack = Tack.PORT
    flag: Literal["red", "blue"] = "red"
    limit: float | None = None
    rigging = Rigging()
    stops: list[float] = [1.0, 2.0]
    _depth = 1.0

    @property
    def depth(self):
        return self._depth

    @depth.setter
    def depth(self, depth):
        self._depth = depth
        if depth < 0:
            raise ValueError("it would fly")

    @property
    def restless(self):
        self.crew += 1

    @functools.cached_property
    def lazy(self):
        return 1

    def _physics_process(self, delta):
        self.position += (self.speed * delta / self.crew, 0)


def quay():
    sloop = Sloop("Sloop", texture="ui/heart.png", position=(16, 9), components=[Ballast()])
    return tw.Node("Quay", children=[sloop, tw.Node("Fleet")])


GAME = tw.Game("quay", quay)


class User(tw.VirtualDevices):
    """Works a whole screen, as the main loop would."""

    def __init__(self, screen):
        super().__init__(screen.tree)
        screen.context.make_inspector = Inspector
        self.screen, self._control, self._point = screen, screen.deliver, screen.deliver_pointer

    def inspect(self, path):
        self.tap("key:f1")
        node = self.screen.tree.current_scene.get_node(path)
        self.screen.inspector.outline.select(node.entity)
        return node

    def choose(self, name):
        rows = self.screen.inspector.property_list
        index = next(index for index, line in enumerate(rows._lines) if line.path[-1] == name)
        rows.move_cursor(index)
        self.click(rows.to_global((200, rows._y_of(index))))

    def enter(self, name, text):
        self.choose(name)
        self.type_text(text)
        self.tap("key:enter")

    def look(self):
        self.screen.gui.update(1.0)
        return np.asarray(renderer().capture(self.screen.tree))


@pytest.fixture
def screen(tmp_path):
    made = LiveScreen(Setup(GAME, ["human"], 1, "numpy", tmp_path / "quay.replay"))
    yield made
    made.close()


@pytest.fixture
def user(screen):
    return User(screen)


def test_browsing_everything_leaves_the_hash_alone(screen, user):
    screen.tree.world.spawn(tw.Transform(), Ballast())
    before = screen.tree.state_hash()
    user.tap("key:f1")
    seen = set()
    for _ in range(12):
        user.tap("key:down")
        if screen.inspector.outline._children(screen.inspector.outline.subject):
            user.tap("key:right")
            screen.inspector.outline.grab_focus()
        user.look()
        seen.add(screen.inspector.title.text)
    assert {"root", "Quay", "Sloop", "Fleet", "Entity 5"} <= seen
    user.tap("key:f1")
    assert (screen.inspector, screen.tree.state_hash()) == (None, before)


@pytest.mark.parametrize(
    ("name", "text", "expected"),
    [
        ("speed", "2.5", 2.5),
        ("crew", "7", 7),
        ("motto", "Über <b>", "Über <b>"),
        ("paint", "#123456", "#123456"),
        ("position", "(3, -4.5)", (3, -4.5)),
        ("modulate", "#ff000080", (1, 0, 0, 128 / 255)),
        ("modulate", "1, 0.5, 0", (1, 0.5, 0, 1)),
        ("limit", "9", 9.0),
        ("texture", "ui/icon.png", "ui/icon.png"),
    ],
)
def test_typed_edits(user, name, text, expected):
    sloop = user.inspect("Sloop")
    user.enter(name, text)
    assert getattr(sloop, name) == expected


def test_switches_enums_components_and_nested_values(user):
    sloop = user.inspect("Sloop")
    for name in ("moored", "tack", "flag", "rigging", "stops"):
        user.choose(name)
    for name, text in (("sails", "3"), ("1", "8.5"), ("tonnes", "4")):
        user.enter(name, text)
    assert (sloop.moored, sloop.tack, sloop.flag) == (True, Tack.STARBOARD, "blue")
    assert (sloop.rigging, sloop.stops, sloop.get_component(Ballast).tonnes) == (Rigging(3), [1, 8.5], 4)


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("speed", "fast", "'fast' is not a number"),
        ("speed", "nan", "finite number"),
        ("crew", "2.5", "not a whole number"),
        ("z_index", "9" * 30, "finite number"),
        ("position", "1", "2 numbers"),
        ("paint", "red", "not a colour"),
        ("texture", "ui/hart.png", "Did you mean 'ui/heart.png'"),
        ("texture", "horn.wav", "a .png file"),
    ],
)
def test_a_bad_value_shows_its_error_and_changes_nothing(screen, user, name, text, message):
    user.inspect("Sloop")
    before = screen.tree.state_hash()
    user.enter(name, text)
    assert message in screen.inspector.status.text
    user.tap("key:escape")
    assert (screen.tree.state_hash(), screen.menu) == (before, None)


def test_a_setter_that_fails_half_way_is_undone(screen, user):
    sloop = user.inspect("Sloop")
    user.enter("depth", "-1")
    assert (sloop.depth, screen.inspector.status.text) == (1.0, "depth: ValueError: it would fly")


def test_an_edit_that_breaks_the_next_tick_is_taken_back(screen, user):
    loop = Loop(screen, inspector=Inspector)
    try:
        sloop = user.inspect("Sloop")
        user.enter("crew", "0")
        for _ in range(3):
            loop.frame(1 / 30)
        assert (sloop.crew, screen.tree.tick) == (4, 4)
        assert "crew was put back" in screen.inspector.status.text
        sloop.crew = 0
        with pytest.raises(ZeroDivisionError):
            loop.frame(1 / 30)
    finally:
        loop.devices.close()


def test_an_edited_match_replays_exactly_and_cannot_be_edited_again(screen, user):
    user.inspect("Sloop")
    screen.update(0.1)
    user.enter("speed", "40")
    screen.update(0.1)
    played = screen.tree.state_hash()
    screen.match.recorder.close()
    playback = MatchPlayback(Replay(screen.match.recorder.path), build_tree(GAME, 1, "numpy"))
    assert verify(playback.replay, playback.tree) is None
    viewer = User(ViewerScreen(GAME, playback))
    viewer.inspect("Sloop")
    viewer.choose("moored")
    assert viewer.screen.inspector.status.text == "A replay cannot be edited."
    assert playback.tree.state_hash() == played
    viewer.screen.close()


def test_the_game_runs_beneath_it_until_held(screen, user):
    user.inspect("Sloop")
    user.press("key:d")
    screen.update(0.05)
    assert tw.Input.is_action_pressed("right")
    user.click(screen.inspector.hold)
    screen.update(0.05)
    user.click(screen.inspector.step)
    screen.update(0.05)
    assert (screen.tree.tick, screen.tree.paused) == (4, False)


def test_the_selection_is_marked_picked_and_live(screen, user):
    user.tap("key:f1")
    unmarked = user.look()
    user.click(screen.inspector.pick)
    user.click((650, 370))
    marked = user.look()
    assert screen.inspector.title.text == "Sloop"
    assert tuple(marked[360, 626]) == pytest.approx((255, 200, 87), abs=12) != tuple(unmarked[360, 626])
    screen.tree.current_scene.get_node("Sloop").motto = "Avast"
    assert (user.look()[:, 940:] != marked[:, 940:]).any()


def test_it_picks_and_marks_beyond_the_middle_of_an_expanded_window():
    screen = LiveScreen(Setup(replace(GAME, stretch_aspect="expand"), ["human"], 1, "numpy"))
    with contextlib.closing(screen):
        user = User(screen)
        screen.tree.current_scene.get_node("Sloop").position = 16, 22
        user.tap("key:f1")
        renderer().capture(screen.tree, (64, 64))
        user.click(screen.inspector.pick)
        user.click((650, 880))
        marked = np.asarray(renderer().capture(screen.tree, (1280, 1280)))
        assert screen.inspector.title.text == "Sloop"
        assert tuple(marked[120, 626]) == pytest.approx((255, 200, 87), abs=12)


def test_a_selection_freed_while_being_edited(screen, user):
    sloop = user.inspect("Sloop")
    user.choose("speed")
    user.type_text("5")
    sloop.free()
    user.tap("key:enter")
    user.look()
    assert screen.inspector.kind.text == "freed"


def test_ten_thousand_nodes_cost_only_the_rows_in_sight(screen, user, monkeypatch):
    fleet = screen.tree.current_scene.get_node("Fleet")
    for number in range(10_000):
        fleet.add_child(tw.Node(f"Boat{number}"))
    bare = screen.tree.world.spawn_many(10_000, tw.Velocity())
    user.inspect("Fleet/Boat9999")
    outline, drawn, draw_row = screen.inspector.outline, [], Outline._draw_row
    monkeypatch.setattr(Outline, "_draw_row", lambda *args: (drawn.append(args[2]), draw_row(*args)))
    user.look()
    assert outline._cursor in drawn
    assert len(drawn) < 30 < 10_000 < outline._count()
    user.tap("key:left", "key:left")
    assert (outline.subject, outline._count() < 10) == (fleet.entity, True)
    user.tap("key:end")
    assert outline.subject == NODELESS
    user.tap("key:right", "key:end")
    assert outline.subject == bare.entities[-1]
    user.click(screen.inspector.search)
    user.type_text("ballast")
    assert [entity for entity, _ in outline._rows[1:]] == [fleet.get_node("../Sloop").entity]


def test_each_system_has_its_time(screen, user):
    screen.update(0.05)
    user.tap("key:f1")
    user.look()
    system = screen.tree.get_system(MotionSystem)
    assert screen.inspector.timings._milliseconds["MotionSystem"] == pytest.approx(system.seconds * 1e3)
    assert screen.inspector.timings._count() == len(screen.tree.get_systems()) + 1


def test_a_row_shows_its_unit_and_help_and_keeps_to_its_range(screen, user, monkeypatch):
    sloop, status, drawn = user.inspect("Sloop"), screen.inspector.status, []
    draw = tw.Canvas.draw_string
    monkeypatch.setattr(
        tw.Canvas, "draw_string", lambda *args, **more: drawn.append(args[1]) or draw(*args, **more)
    )
    user.look()
    assert {"3 m/s", "4"} <= set(drawn)
    user.choose("speed")
    assert status.text == "It must be from -50 to 50 m/s. Through the water."
    user.type_text("51")
    user.tap("key:enter")
    assert (sloop.speed, status.text) == (3, "speed: Sloop.speed must be from -50 to 50 m/s, not 51.0.")
    user.tap("key:escape")
    user.enter("speed", "50")
    assert sloop.speed == 50

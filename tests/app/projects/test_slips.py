"""A slip is told with its line and its fix, and an author's own names are left alone."""

import re
import textwrap
import warnings

import pytest

import tidewright as tw
from tidewright import cli

HEAD = """\
import datetime, functools, random, time
from time import perf_counter as now
import numpy as np
import tidewright as tw

DICE = random.Random(1)

class Main(tw.Node2D):
"""
READY, TICK = "def _ready(self):\n    ", "def _physics_process(self, delta):\n    "
TIMEOUT = "self.get_tree().create_timer(0.01).timeout"
RIGID = READY + "b = self.add_child(tw.RigidBody2D())\n    "
BANK = "\n@@class Bank(tw.Progress):\n  coins = 0\n  def reset(self): self.coins = Bank.coins"
WARNINGS = {
    "def _physics_proces(self, delta): pass #!": "def _physics_process(self, delta)",
    "def physics_process(self, delta): pass #!": "def _physics_process(self, delta)",
    "def ready(self): pass #!": "def _ready(self)",
    "def _Raedy(self): pass #!": "def _ready(self)",
    "def _unhandledInput(self, event): pass #!": "def _unhandled_input(self, event)",
    "def _init(self): pass #!": "`__init__`",
    "def _integrate_forces(self, state): pass #!": "`_physics_process`",
    TICK + "self.postion = (1, 1) #!": "'position'",
    READY + "self.postion = (1, 1) #!\n    print(self.postion)": "'position'",
    READY + "self.zIndex = 1 #!": "'z_index'",
    READY + "self.scael = (2, 2) #!": "'scale'",
    "health = 3\n" + READY + "self.helth = 2 #!": "'health'",
    RIGID + "b.velocity = (5, 0) #!\n    print(b.velocity)": "`linear_velocity`",
    RIGID + "b.contact_monitor = True #!": "Leave it out",
    "def later(self): self.get_global_mouse_position() #!": "tw.Input.get_pointer",
    "def later(self): self.set_position((1, 1)) #!": "the property `position`",
    "def _input(self, event): event.is_action_pressed('fier') #!": "Did you mean 'fire'?",
    READY + "self.modulate = (255, 128, 0) #!": '"#ff8000"',
    READY + "self.tint = tw.Color(0, 0, 0, 128) #!": "from_rgba8(0, 0, 0, 128)",
    TICK + "self.n = random.random() #!": ".rng",
    TICK + "from random import choice\n    self.n = choice([1, 2]) #!": ".rng",
    TICK + "self.n = DICE.random() #!": ".rng",
    TICK + "self.n = np.random.rand() #!": ".rng",
    READY + "self.n = np.random.default_rng().random() #!": ".rng",
    TICK + "self.n = now() #!": "`delta`",
    TICK + "self.n = datetime.datetime.now().second #!": "`delta`",
    READY + "time.sleep(0) #!": "create_timer",
    READY + f"{TIMEOUT}.connect(self.roll)\ndef roll(self): self.n = random.random() #!": ".rng",
    TICK + "self.n = roll()\n@@def roll(): return random.random() #!": ".rng",
    TICK + "Die().roll()\n@@class Die:\n  def roll(self): return random.random() #!": ".rng",
    READY + "b = self.add_child(tw.CharacterBody2D())\n    if b.is_on_floor: pass #!": "`is_on_floor()`",
    READY + "self.get_tree().reload_current_scene #!": "`reload_current_scene()`",
    READY + "self.tree_exiting.emit #!": "`emit()`",
    READY + f"{TIMEOUT} #!": "does not wait",
    READY + "self.position.move_toward((1, 1), 1) #!": "Assign what it gives to `self.position`",
    READY + "self.get_tree().pause = True #!": "'paused'",
    READY + "self.add_child(tw.Node2D(modulate=(255, 0, 0))) #!": '"#ff0000"',
    READY + "self.add_child(Door())\n@@class Door(tw.Area2D):\n  def body_entered(self, b): pass #!": "hides",
    READY + "self.n = Bank.coins #!" + BANK: '`self.get_node("/root/Bank").coins`',
    READY + "Bank().coins += 1 #!" + BANK: '`self.get_node("/root/Bank").coins`',
    READY + "self.queue_free #!": "`queue_free()`",
    "def _on_coin_taken(self): pass #!": "Nothing connects",
    "postion = (1, 1) #!": "'position'",
    READY + "self.add_child(B())\n@@class B(tw.RigidBody2D):\n  contact_monitor = True #!": "Leave it out",
    "scale = 'big' #!": "hides the property",
    READY + "self.n = 1\n    def _physics_process(self, delta): pass #!": "inside `_ready`",
    "pass\n@@def _process(self, delta): pass #!": "outside any class",
    "def later(self): self.go() #!\nasync def go(self): pass": "connect a method to a timer",
}
ERRORS = {
    READY + f"{TIMEOUT}.connect(self.go)\nasync def go(self): pass #!": "connect a method to a timer",
    READY + "self.call_deferred(self.go)\ndef go(self): yield #!": "connect a method to a timer",
    READY + "self.create_tween().tween_callback(self.go)\nasync def go(self): pass #!": "cannot be async",
    READY + f"{TIMEOUT}.connect(self.go)\ndef go(self, body): pass #!": "timeout carries 0 arguments",
    "n = 0\ndef _draw(self): pass #!": "def _draw(self, canvas)",
    READY + "self.f = lambda: 1 #!": "tw.transient(None)",
    TICK + "self.states = {'idle': [lambda: 1]} #!": "tw.transient(None)",
    "def __init__(self):\n    super().__init__()\n    self.f = lambda: 1 #!": "tw.transient(None)",
    READY + f"{TIMEOUT}.connect(lambda: 1) #!": "transient=True",
    READY + f"{TIMEOUT}.connect(self.get_tree().finish) #!": "a node's method",
    READY
    + "t = tw.Timer()\n    t.timeout.connect(functools.partial(print, 1)) #!\n    self.add_child(t)": "print",
    READY + "self.create_tween().tween_callback(lambda: 1) #!": "a node's method",
}
INNOCENT = """
ready = False
velocity = (1, 0)
cache = tw.transient(None)
SCALE, rotations, notation = 2, 3, 4
def _ready(self):
    self.positions, self.position2, self.scaled, self.speed = [], 1, True, 2
    self.ready, self.hide, self.owner, self.game, self.notation = True, True, "me", 1, 2
    self.postion = 1  # slip: ignore
    self.modulate, self.cache = (2, 2, 2), lambda: 1
    body = self.add_child(tw.RigidBody2D())
    body.mast, self.is_on_wall = 1, False
    self.n = (body.mast, self.game, self.notation, self.show(3), 1 if self.is_on_wall else 2)
    self.n = np.random.default_rng(self.get_tree().rng.randi()).random()
    self.tree_exiting.connect(lambda: 1, transient=True)
    spark = tw.Node2D()
    spark.fade = lambda: 1
    self.add_child(tw.Node2D(cosmetic=True)).add_child(spark)
    self.add_child(tw.Node2D(cosmetic=True)).add_child(Spark())
    self._init()
    self.fame, self.ink_color, self.n = 1, (255, 0, 0), dict(color=(255, 0, 0))
    self.add_child(Star(cosmetic=True))
    self.get_tree().input_map.bind("dash", ["key:q"])
def _init(self):
    def _process(self, delta): pass
    class Inner(tw.Node):
        def _ready(self): pass
    return _process, Inner, getattr(self, f"_on_key_{1}"), self._on_hit
def _on_key_1(self): pass
def _on_hit(self): pass
def _input(self, event): event.is_action_pressed("dash")
def show(self, times): return times
def _process_hit(self): pass
def _process(self, delta): self.twinkle()
def twinkle(self): self.cache = random.random() + time.time()
@@class Spark(tw.Node2D):
  cosmetic = True
  def _physics_process(self, delta): self.rotation = random.random()
class Star(tw.Node2D):
  def _ready(self): self.rotation = random.random()
"""


def script(folder, body):
    """The file, and the number of the line that is marked with #!. What follows @@ is outside the class."""
    inside, _, outside = body.partition("@@")
    text = HEAD + textwrap.indent(inside, "    ") + "\n" + outside + "\n"
    (file := folder / "game.py").write_text(text)
    return file, text[: text.find("#!")].count("\n") + 1


def play(file, **options):
    with tw.testing.GameRunner(file, backend="numpy", **options) as game:
        game.tap("fire")
        game.step(3)


def check(file):
    assert cli.main(["check", str(file)]) == ("#!" in file.read_text())


def slips_from(run, file, **options):
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        run(file, **options)
    return {(one.filename, one.lineno, str(one.message)) for one in caught if one.category is tw.SlipWarning}


@pytest.mark.parametrize("run", [play, check])
@pytest.mark.parametrize("body", WARNINGS)
def test_a_probable_slip_warns_once_with_its_line_and_fix(tmp_path, body, run):
    file, line = script(tmp_path, body)
    ((named, number, message),) = slips_from(run, file)
    assert (named, number) == (str(file), line) and WARNINGS[body] in message


@pytest.mark.filterwarnings("ignore::tidewright.SlipWarning")
@pytest.mark.parametrize("body", ERRORS)
def test_a_certain_slip_fails_with_its_line_and_fix_though_nothing_records(tmp_path, body):
    file, line = script(tmp_path, body)
    with pytest.raises((tw.TidewrightError, TypeError), match=f"game.py:{line}: .*{re.escape(ERRORS[body])}"):
        play(file)


@pytest.mark.parametrize(
    ("body", "fix"),
    [
        (TICK + "tw.Input.get_axis('left', 'rihgt') #!", "Did you mean 'right'?"),
        (READY + f"{TIMEOUT}.connect(lambda: 1) #!", "A lambda cannot be saved"),
        (
            "pass" + BANK + "\n  @property #!\n  def gems(self): return self._gems\n"
            "  @gems.setter\n  def gems(self, value): self._gems = value",
            "'gems' is not kept",
        ),
        (READY + "self.f = lambda: 1 #!", "A lambda cannot be saved"),
        (READY + f"{TIMEOUT}.connect(self.go) #!\nasync def go(self): pass", "go is async"),
        ("pass\n@@class Zephyr(tw.System):\n  def update(self, delta): random.random() #!", ".rng"),
    ],
)
def test_check_finds_what_would_fail_without_running_it(tmp_path, body, fix):
    file, line = script(tmp_path, body)
    ((_, number, message),) = slips_from(check, file)
    assert number == line and fix in message


def test_an_authors_own_names_and_cosmetic_chance_are_left_alone(tmp_path):
    file, _ = script(tmp_path, INNOCENT)
    assert slips_from(check, file) | slips_from(play, file, record=tmp_path / "a.replay") == set()


def test_a_near_miss_on_another_node_is_found_as_it_runs(tmp_path):
    file, line = script(tmp_path, READY + "self.get_parent().proces_mode = 1 #!")
    ((_, number, message),) = slips_from(play, file)
    assert number == line and "'process_mode'" in message


def test_a_scene_files_colour_out_of_255_names_its_line(tmp_path):
    (file := tmp_path / "a.toml").write_text(
        'format = 1\n[[node]]\nname = "A"\ntype = "Node2D"\nmodulate = [255, 0, 0] #!\n'
    )
    ((named, number, message),) = slips_from(check, file)
    assert (named, number) == (str(file), 5) and '"#ff0000"' in message


def test_check_ends_with_a_count_of_the_slips(tmp_path, capsys):
    slips_from(check, script(tmp_path, "def ready(self): pass #!\ndef _init(self): pass")[0])
    assert "2 lines look like slips" in capsys.readouterr().err


@pytest.mark.filterwarnings("error::tidewright.SlipWarning")
def test_a_test_can_fail_on_a_slip(tmp_path):
    with pytest.raises(tw.SlipWarning, match="_ready"):
        play(script(tmp_path, "def ready(self): pass")[0])


def test_change_scene_names_the_method_for_a_file(tmp_path):
    with pytest.raises(tw.InvalidValueError, match="Use change_scene_to_file"):
        play(script(tmp_path, TICK + "self.get_tree().change_scene('a.toml')")[0])


def test_a_test_may_listen_to_a_game_with_any_function():
    heard, timer = [], tw.Timer(wait_time=0.01, autostart=True)
    timer.timeout.connect(lambda: heard.append("before"))
    with tw.testing.GameRunner(timer, backend="numpy") as game:
        timer.timeout.connect(lambda: heard.append("after"))
        game.step()
    assert heard == ["before", "after"]


def test_the_command_prints_one_place_for_an_error(tmp_path, capsys):
    file, line = script(tmp_path, READY + "self.f = lambda: 1 #!")
    with pytest.warns(tw.SlipWarning):
        assert cli.main(["simulate", str(file), "--ticks", "1", "--backend", "numpy"]) == 2
    assert re.findall(r"game.py:(\d+)", capsys.readouterr().err) == [str(line)]


def test_a_handler_may_be_connected_by_any_file_of_the_project(tmp_path):
    for folder in ("scripts", "levels"):
        (tmp_path / folder).mkdir()
    (tmp_path / "project.toml").write_text("")
    (tmp_path / "levels/two.toml").write_text("method = '_on_bell_rang'")
    assert not slips_from(play, script(tmp_path / "scripts", "def _on_bell_rang(self): pass")[0])


def test_the_main_scene_may_reload_itself_as_it_opens(tmp_path):
    file, _ = script(tmp_path, READY + "self.get_tree().reload_current_scene()")
    with pytest.raises(tw.StateError, match="changes to another as it enters"):
        play(file)

"""A crash in any part of a game leaves a replay, names it, and gives a command that raises the same again."""

import os
import re
import shlex
from pathlib import Path

import pytest

import tidewright as tw
from tests.app.shell.sitting import ControlEvent, PointerMoved, Sitting
from tidewright.cli import main
from tidewright.commands import play
from tidewright.matches.replays import Setup, resume_setup
from tidewright.projects.catalog import find_game
from tidewright.shell.loop import Loop
from tidewright.shell.play.live import LiveScreen
from tidewright.systems.replay import library
from tidewright.systems.replay.reader import Replay

COMMON = """
import tidewright as tw
from tidewright import turns

def trap(place, sprung, *detail):
    if place == PLACE and sprung:
        raise RuntimeError(f"{place} {detail}")
"""
REAL_TIME = """
class Boat(tw.Node2D):
    shots: int = 0
    fired = tw.Signal[()]()

    def _ready(self):
        trap("ready", True)
        self.fired.connect(self._on_fired)
        button = tw.Button(text="Go", position=(0, 0), size=(200, 200))
        self.add_child(tw.CanvasLayer(children=[button]))
        button.pressed.connect(lambda: self.check("button", True), transient=True)

    def check(self, place, sprung):
        trap(place, sprung, self.get_tree().tick, self.shots)

    def _input(self, event):
        self.check("input", event.is_action_pressed("fire") and self.shots == 2)

    def _physics_process(self, delta):
        if tw.Input.is_action_just_pressed("fire"):
            self.shots += 1
            self.fired.emit()
            self.check("physics", self.shots == 3)
            self.check("after the finish", self.shots == 3)
        if PLACE == "after the finish" and self.shots:
            self.get_tree().finish(0)
        if PLACE == "unsavable" and self.shots == 3:
            self.note = object()

    def _on_fired(self):
        self.check("signal", self.shots == 3)

    def _process(self, delta):
        self.check("process", self.shots >= 3)

    def _draw(self, canvas):
        self.check("draw", self.shots >= 3)

class Watch(tw.System):
    def update(self, delta):
        self.tree.current_scene.check("system", self.tree.current_scene.shots == 3)

class Gunner(tw.Bot):
    thoughts = 0

    def think(self, look):
        self.thoughts += 1
        roll = self.rng.randf()
        trap("bot", look().shots == 3, self.thoughts, roll)
        return {"fire": float(roll < 0.3)}

GAME = tw.Game(
    "boat", Boat, seats=("A", "B"), bot=Gunner, plugins=[lambda tree: tree.add_system(Watch())],
    simulate_ticks=70,
)
"""
TURNS = """
class Pile(turns.State):
    taken: list[int] = []

class Take(turns.Command):
    count: int

class Took(turns.Event):
    pass

class Rules(turns.Rules[Pile]):
    commands = (Take,)

    def start(self, dice):
        return Pile()

    def waiting(self, state):
        return [len(state.taken) % 2] if len(state.taken) < 6 else []

    def legal(self, state, seat):
        return [Take(count) for count in range(1, 99)]

    def apply(self, state, seat, command, dice):
        state.taken.append(command.count)
        trap("apply", len(state.taken) == 5, state.taken, dice.roll(1000))
        yield Took()

    def winner(self, state):
        return 0

class Taker(turns.Bot):
    def choose(self, view, legal):
        trap("bot", len(view.taken) == 3, view.taken, self.rng.randf())
        return self.rng.pick(legal)

class Board(turns.Table):
    presses = 0

    def _ready(self):
        trap("ready", True)

    def _input(self, event):
        if event.is_action_pressed("fire"):
            self.presses += 1
            trap("input", self.legal and len(self.view.taken) == 4, self.presses, self.get_tree().tick)
            self.submit(Take(self.presses))

    def _ask(self):
        trap("ask", len(self.view.taken) == 4, self.view.taken, self.viewer)

    def _show(self, view):
        trap("show", len(view.taken) >= 3, view.taken)

    def _animate(self, event, after):
        yield 0.1
        trap("last animation", len(after.taken) == 6, after.taken, self.get_tree().tick)

    def _draw(self, canvas):
        trap("draw", len(self.view.taken) >= 3, self.view.taken)

GAME = tw.Game("pile", Board, seats=("A", "B"), rules=Rules, bot=Taker)
"""
SCRIPTS = {"real time": REAL_TIME, "turns": TURNS}
IN_THE_TICK = [("real time", place) for place in ("physics", "input", "signal", "system", "bot")]
IN_THE_TICK += [("turns", "apply"), ("turns", "bot")]


@pytest.fixture
def write(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def script(kind, place):
        Path("my game.py").write_text(f"PLACE = {place!r}\n{COMMON}{SCRIPTS[kind]}")
        return "my game.py"

    return script


def press_on(loop):
    """Runs the real loop at 20 frames a second, with taps of fire and then a click, in a small window."""
    frame, frames = loop.frame, iter(range(150))
    loop.game_window.draw = lambda tree, blend, seconds: loop.renderer.capture(tree, (32, 18), seconds)

    def scripted(seconds):
        number = next(frames)
        control = "key:space" if number < 100 else "mouse:left"
        loop.devices._events += [PointerMoved(50, 50), ControlEvent(control, float(number % 4 == 1))]
        frame(0.05)

    loop.frame = scripted
    loop.run()


@pytest.fixture
def run(capsys, monkeypatch):
    monkeypatch.setattr(play, "require_display", lambda alternative: None)
    monkeypatch.setattr(play, "show", lambda screen: press_on(Loop(screen)))

    def command(*words):
        return main(words), "".join(capsys.readouterr())

    return command


def advised_command(said):
    line = said.splitlines()[-1]
    if os.name == "nt":  # where a backslash escapes nothing
        return [word.strip('"') for word in shlex.split(line, posix=False)]
    return shlex.split(line)


def check_it_repeats(run, said):
    """Returns the replay that the message names."""
    (error,), (when,) = re.findall(r"RuntimeError: .*", said), re.findall(r"crashed at (\w+ \d+)", said)
    program, *words = advised_command(said)
    status, again = run(*words)
    assert (program, status) == ("tidewright", 2)
    assert f"{error}\nThis is the crash that was recorded, at {when}." in again
    assert "my game.py" in again
    assert f"Its replay is {words[1]}" in said
    return Replay(Path(words[1]))


@pytest.mark.parametrize("record", [(), ("--record", "kept.replay")], ids=["unasked", "recorded"])
@pytest.mark.parametrize(("kind", "place"), [*IN_THE_TICK, ("real time", "draw"), ("turns", "show")])
def test_simulate(write, run, kind, place, record):
    picture = ("--screenshot", "end.png") * (place in ("draw", "show"))
    status, said = run("simulate", write(kind, place), "--backend", "numpy", *record, *picture)
    assert status == 2 and f"RuntimeError: {place} " in said
    replay = check_it_repeats(run, said)
    assert library.in_library(replay.path) == (not record)


@pytest.mark.parametrize(
    ("kind", "place"),
    [
        *IN_THE_TICK,
        *(("real time", place) for place in ("process", "draw", "button", "after the finish")),
        *(("turns", place) for place in ("ready", "input", "ask", "show", "draw", "last animation")),
    ],
)
def test_play(write, run, kind, place):
    status, said = run("play", write(kind, place), "--backend", "numpy")
    assert status == 2 and f"RuntimeError: {place} " in said
    replay = check_it_repeats(run, said)
    assert replay.result.finished == (place in ("after the finish", "last animation"))


def test_a_match_from_the_menu_and_its_continuation(write, run):
    game = find_game(write("real time", "bot"))
    with Sitting(LiveScreen(Setup(game, ["human", "bot:easy"], backend="numpy"))) as sitting:
        sitting.wait(0.5)
        sitting.pause()
        sitting.choose("Save and leave", "Continue")
        with pytest.raises(RuntimeError) as crash:
            press_on(sitting.loop)
    replay = check_it_repeats(run, f"RuntimeError: {crash.value}\n{crash.value.__notes__[0]}")
    assert replay.result.crash.seated == 30


def test_a_mended_game_says_so_and_the_match_goes_on(write, run):
    run("play", write("real time", "physics"), "--record", "kept.replay")
    mended, replay = write("real time", "nowhere"), Replay(Path("kept.replay"))
    assert [replay.ticks + 1, 0, "action", "fire", 1.0] in replay.result.crash.inputs
    status, said = run("verify", "kept.replay", "--project", mended)
    assert status == 0 and "does not happen now" in said
    with resume_setup(find_game(mended), replay, "numpy").start() as match:
        assert (match.tree.tick, match.tree.current_scene.shots) == (replay.ticks, 2)
    status, said = run("verify", "kept.replay", "--project", write("real time", "signal"))
    assert status == 2 and "the recording has RuntimeError: physics" in said


def test_state_that_cannot_be_saved(write, run):
    status, said = run("simulate", write("real time", "unsavable"))
    assert status == 2 and "Cannot save 'note'" in said
    status, again = run(*advised_command(said)[1:])
    assert status == 2 and "Cannot save 'note'" in again and "This is the crash" in again


def test_a_crash_before_the_first_tick_gives_the_seed(write, run):
    status, said = run("play", write("real time", "ready"))
    assert status == 2 and re.search(r"play with --seed \d+", said)
    assert library.entries() == []


def test_a_crash_with_nowhere_to_record_says_so(write, run):
    library.replay_folder().parent.mkdir(parents=True)
    library.replay_folder().touch()
    for command in ("play", "simulate"):
        status, said = run(command, write("real time", "physics"))
        assert status == 2 and "RuntimeError: physics" in said and "cannot record there" in said
        assert "verify" not in said


def test_an_edit_that_spoils_the_state_is_taken_back_with_all_that_it_spoiled():
    class Spoiling(tw.Node):
        rate: float = 1.0
        total: float = 0.0

        def _physics_process(self, delta):
            assert self.total >= 0
            self.total += self.rate

    with Sitting(screen := LiveScreen(Setup(tw.Game("spoiling", Spoiling), ["human"]))) as sitting:
        sitting.tap("key:f1")
        scene, sheet = screen.tree.current_scene, screen.inspector.property_list
        sheet.inspect(scene.entity)
        sheet._write(next(line.field for line in sheet._lines if line.path[-1] == "rate"), -5.0)
        sitting.wait(0.5)
        assert scene.rate == 1 and scene.total > 0
    assert Replay(screen.match.recorder.path).result.error == ""

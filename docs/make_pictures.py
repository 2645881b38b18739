"""Makes the pictures in docs/images, and each game's cover, from real frames.

python docs/make_pictures.py duel
"""

import argparse
import math
import os
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from importlib import import_module
from pathlib import Path
from types import SimpleNamespace
from typing import Any, cast

import numpy as np
from PIL import Image, ImageSequence

import tidewright as tw
from tidewright.scenes.campus.bot import Strategist
from tidewright.scenes.campus.state import Move
from tidewright.scenes.duel import tuning
from tidewright.scenes.duel.board.pieces import Fire
from tidewright.scenes.duel.fireballs import launch_fireball
from tidewright.scenes.duel.ships import Ship, launch_ship
from tidewright.scenes.icewave.surges import send_surge
from tidewright.scenes.seawatch.navigator import Navigator
from tidewright.scenes.seawatch.rules.board import CENTRES
from tidewright.systems.replay.video import capture
from tidewright.systems.turns.bots import decide

ROOT = Path(__file__).parent.parent
IMAGES = ROOT / "docs" / "images"


def save_cover(frame: Image.Image, game: str) -> None:
    frame.resize((640, 360), Image.Resampling.LANCZOS).save(
        ROOT / "scenes" / game / "cover.png", optimize=True
    )


def play(game: tw.testing.GameRunner, seconds: float) -> None:
    """Step, and draw often enough over the last two seconds for particles to meet the water."""
    for left in reversed(range(round(seconds * tw.TICK_RATE))):
        game.step()
        if left < 2 * tw.TICK_RATE and game.tree.tick % 6 == 0:
            game.screenshot()


def _open_water(game: tw.testing.GameRunner, near: float) -> float:
    run = game.scene.ship_speed * tuning.flight_time(0, tuning.WIDTH / 2)
    ships = [
        at.position.x + tuning.heading(ship.team) * run
        for _, ship, at in game.tree.world.query(Ship, tw.Transform)
    ]
    return max(
        (near + step / 4 for step in range(-12, 13)), key=lambda x: min(abs(x - ship) for ship in ships)
    )


def _duel_frame(
    season: int, seconds: float, lives: tuple[int, int], orders: str, cover: bool = False
) -> Image.Image:
    """`seconds` into a bout that began in `season`.

    Each order is the seconds before the picture, a seat, an action and an x. "cast" and "aim" hand the seat
    power, and "miss" lands a shot in open water near the x.
    """
    with tw.testing.GameRunner("duel", seed=3) as game:
        duel = game.scene
        duel.seasons.start_in(season)
        duel.next_pearl, duel.bout, duel.wins = math.inf, 2, [1, 0]
        for castle, left in zip(duel.castles, lives, strict=True):
            castle.lives = left
        game.step_until(lambda: duel.phase == "fight")
        for before, seat, action, x in map(str.split, orders.split(",")):
            play(game, seconds - float(before) - duel.phase_time)
            if action == "miss":
                launch_fireball(game.tree, int(seat), _open_water(game, float(x)))
                continue
            castle = duel.castles[int(seat)]
            castle.power, castle.reload = castle.power or int(action != "fire"), 0.0
            game.point((float(x), 8), seat=int(seat))
            if action != "aim":
                game.tap(action, seat=int(seat))
        play(game, seconds - duel.phase_time)
        frame = game.screenshot()
        if cover:
            for path in ("Look/Screen/Hud", "Look/AimGuides"):
                duel.get_node(path).visible = False
            save_cover(game.screenshot(), "duel")
        return frame


def duel() -> None:
    shots = {
        "summer": ((5, 4), "3.1 1 miss 14, 1.15 0 cast 30, 0.7 0 fire 36, 0.55 1 cast 17, 0.1 0 aim 37"),
        "fall": ((4, 3), "3.3 0 miss 36, 2.6 1 miss 16, 1.02 0 cast 30, 0.75 0 fire 24, 0.1 1 aim 12"),
        "winter": (
            (3, 5),
            "3.2 1 cast 19, 3 0 miss 37, 2.7 1 miss 11, 1.35 0 cast 30, 0.8 0 fire 38, 0.1 1 aim 12",
        ),
        "spring": (
            (5, 2),
            "3.6 0 cast 15, 2.9 0 miss 35, 2.5 1 miss 16, 1.35 1 cast 28, 0.6 0 fire 33, 0.1 1 aim 19",
        ),
    }
    for season, (name, (lives, orders)) in enumerate(shots.items()):
        _duel_frame(season, 5.0, lives, orders).save(IMAGES / f"duel-{name}.png", optimize=True)
    orders = "3.2 0 cast 24, 1.02 1 cast 31, 0.55 0 cast 19, 0.45 1 fire 14"
    _duel_frame(0, 9.95, (4, 3), orders, cover=True).save(IMAGES / "duel.png", optimize=True)


def _save_page(strip: Image.Image, name: str) -> None:
    """For the duel's rulebooks."""
    strip.save(ROOT / "scenes" / "duel" / "pages" / f"{name}.png", optimize=True)


def duel_pages() -> None:
    seasons = Image.new("RGB", (720, 200))
    with tw.testing.GameRunner("duel", seed=3) as game:
        duel = game.scene
        duel.phase, duel.practice = "fight", True
        duel.get_node("Look/Screen/Hud").visible = False
        duel.clear_sea()
        for x in (27.5, 31.0):
            launch_ship(game.tree.world, 1, x, tuning.SHIP_SPEED)
        game.point((20.6, 8))
        play(game, 0.2)
        launch_fireball(game.tree, 0, 20.0)
        play(game, 1.68)
        _save_page(game.screenshot().crop((290, 390, 1010, 610)), "aim")
        duel.get_node("Look/AimGuides").visible = False
        play(game, 0.85)
        _save_page(game.screenshot().crop((280, 390, 1000, 590)), "wave")
        duel.clear_sea()
        for season in range(4):
            duel.seasons.start_in(season)
            play(game, 0.1)
            view = game.screenshot().crop((0, 150, 360, 550))
            seasons.paste(view.resize((180, 200), Image.Resampling.LANCZOS), (180 * season, 0))
    _save_page(seasons, "seasons")


def duel_board() -> None:
    with tw.testing.GameRunner("duel", mode="board", seed=11) as game:
        referee, dice = game.referee, tw.turns.Dice(11)
        while referee.state.round < 7:
            referee.play(referee.waiting[0], Fire(dice.roll(20)))
        game.refresh()
        game.step(60)
        game.play(Fire(14))
        game.play(Fire(7), seat=1)
        game.step_until(lambda: game.scene.master.shot and game.scene.master.shot.seat == 1)
        game.step(92)
        frame = game.screenshot()
        frame.save(IMAGES / "duel-board.png")
        save_cover(frame, "duel/board")
        _save_page(frame.crop((150, 455, 1130, 680)), "ruler")


def sandbox() -> None:
    with tw.testing.GameRunner("sandbox") as game:
        bay = game.scene.bay
        bay.pour_dye((57, 27), 3, "#ff4f8b")
        bay.set_dam(False)
        game.step(200)
        bay.splash((35, 14), 2.0, 1.2)
        game.step(50)
        game.scene.get_node("Screen/Toolbar").visible = False
        save_cover(game.screenshot().crop((240, 60, 1280, 645)), "sandbox")


def flume() -> None:
    """The bot's tour, as its first wave curls."""
    with tw.testing.GameRunner("sandbox", mode="flume", players="bot:normal") as game:
        play(game, 5.15)
        game.screenshot().save(IMAGES / "flume.png", optimize=True)
        game.scene.get_node("Screen/Toolbar").visible = False
        save_cover(game.screenshot(), "sandbox/flume")


def breaker() -> None:
    """An export of the flume's first wave, which comes with no input, cut down to leave out the HUD."""
    with tempfile.TemporaryDirectory() as folder:
        replay, film = f"{folder}/flume.replay", f"{folder}/breaker.webp"
        with tw.testing.GameRunner("sandbox", mode="flume", record=replay) as game:
            game.point(game.scene.button_place("pour"))
            game.step(round(6.8 * tw.TICK_RATE))
        command = ["export", replay, film, "--start=2", "--size=800x450", "--fps=20"]
        subprocess.run([sys.executable, "-m", "tidewright", *command], check=True)
        with Image.open(film) as whole:
            first, *rest = (frame.crop((0, 38, 800, 402)) for frame in ImageSequence.Iterator(whole))
        first.save(IMAGES / "breaker.webp", save_all=True, append_images=rest, duration=50, quality=55)


def wake() -> None:
    """A boat passes a moored one and some crates, off a beach."""
    y, x = np.mgrid[:108, :192] / 4
    bed = np.clip(0.4 * (y - 18.5 - 2 * np.sin(x / 7 + 2.6)), -3.0, 1.2)
    with tw.SceneTree() as tree:
        tree.root.add_child(tw.Camera2D(position=(24, 13.5), zoom=2 / 3))
        open_sea = dict.fromkeys(("left", "right", "bottom"), tw.Absorbing())
        tree.root.add_child(tw.Water2D(bed=bed, level=0, edges=open_sea, foam_lifetime=1.0))

        def afloat(
            name: str, position: tuple[float, float], size: tuple[float, float], **given: Any
        ) -> tw.RigidBody2D:
            picture, shape = tw.Sprite2D(texture=f"bay/{name}.png"), tw.RectangleShape2D(size)
            return tree.root.add_child(
                tw.RigidBody2D(position=position, shape=shape, children=[picture], **given)
            )

        afloat("boat", (23, 16), (2.9, 1.3), rotation=0.5, mass=500)
        for place in ((19, 4), (21, 3.2), (33, 16.5)):
            afloat("crate", place, (1, 1), rotation=place[0])
        boat = afloat("boat", (1, 10), (2.9, 1.3), mass=600, lock_rotation=True)
        tree.step(180)
        while boat.position.x < 42:
            boat.linear_velocity = (3.0, 0)
            tree.step()
        capture(tree).crop((0, 100, 1280, 720)).save(IMAGES / "wake.png", optimize=True)


def river() -> None:
    """The river template's bot, with a pirate closing on it."""
    with tw.testing.GameRunner(ROOT / "app/templates/river/levels/rapids.toml", players="bot") as game:
        play(game, 25.3)
        game.scene.get_node("Hud/Bottom").visible = False  # a bot has no keys to show
        game.screenshot().save(IMAGES / "river.png", optimize=True)


def menu() -> None:
    from tidewright.shell.loop import Loop
    from tidewright.shell.title.screen import TitleScreen

    loop = Loop(screen := TitleScreen())
    screen.tree.step(500)
    screen.background.ripple(140)
    for _ in range(12):
        loop.frame(1 / 30)
    loop.renderer.capture(screen.tree).save(IMAGES / "menu.png", optimize=True)
    loop.close()


def _icewave_cover(game: tw.testing.GameRunner, name: str, left: float, top: float, width: float) -> None:
    frame = game.screenshot().crop((left, top, left + width, top + width * 9 / 16))
    frame.resize((640, 360), Image.Resampling.LANCZOS).save(ROOT / "scenes" / "icewave" / name, optimize=True)


def icewave() -> None:
    with tw.testing.GameRunner("icewave", mode="versus", players="bot:hard,bot:hard", seed=2) as game:
        ride = game.scene

        def duelling() -> bool:
            red, blue = ride.surfers
            apart = (
                2.2 < abs(red.position.x - blue.position.x) < 4.5
                and 4 < (red.position.x + blue.position.x) / 2 < 8
            )
            carving = min(red.spray, blue.spray) > 0.3 and max(red.spray, blue.spray) > 0.55
            return apart and carving and any(10.5 < surge.y < 13 for surge in ride.surges)

        game.step_until(duelling, 6000)
        game.step(5)
        ride.wins, ride.bout, ride.scores[0].excitement = (2, 1), 4, 0.7
        game.screenshot().save(IMAGES / "icewave.png", optimize=True)
        ride.get_node("Look/Screen/Hud").visible = False
        _icewave_cover(game, "cover.png", 30, 14, 1220)
    with tw.testing.GameRunner("icewave", mode="solo") as game:
        ride = game.scene
        game.step(140)
        send_surge(game.tree, 6.0, 0.25)
        game.press("down", 0.6)
        game.step_until(lambda: ride.surges[0].y < 16)
        game.press("left")
        game.press("crouch")
        game.step_until(lambda: ride.surges[0].y < 10.6)
        game.tap("jump")
        game.release("crouch")
        game.step(27)
        ride.scores[0].excitement, ride.get_node("Look/Screen/Hud").visible = 1.0, False
        _icewave_cover(game, "solo_cover.png", 20, 105, 1000)


def platformer() -> None:
    """The platformer template's last level, as the tank empties on to the wheel."""
    with tw.testing.GameRunner(ROOT / "app/templates/platformer/levels/flood.toml") as game:
        things, hero = game.scene.get_node("Map/Things"), game.scene.get_node("Hero")
        things.get_node("DamLever").use()
        things.get_node("HatchLever").use()
        hero.position = things.get_node("Checkpoint1").position + (0, 0.2)
        game.step(1200)
        things.get_node("HatchLever").use()
        game.step(50)
        game.press("right")
        game.step_until(lambda: hero.position.x > 26.5)
        game.press("jump")
        game.step(8)
        game.screenshot().save(IMAGES / "platformer.png", optimize=True)


def icewave_board() -> None:
    with tw.testing.GameRunner("icewave", mode="board", seed=2) as game:
        wave = game.referee.state
        wave.cells, wave.cards, wave.wins, wave.bout = [(3, 2), (3, 4)], (3, 4, 8), [1, 2], 4
        game.refresh()
        game.step(60)
        game.tap("weight_6")
        game.step(30)
        game.screenshot().save(IMAGES / "icewave-board.png", optimize=True)
        _icewave_cover(game, "board/cover.png", 0, 0, 1280)


def campus() -> None:
    """The middle of a bot match, arranged so that the Foxes row the lake's length to attack Derwent."""
    with tw.testing.GameRunner("campus", seed=3, players="human") as game:
        referee, table = game.referee, game.scene
        played = tw.turns.play_out(referee.rules, Strategist, ["normal"] * 4, seed=34, most=40).state
        vars(referee.state).update(vars(played), seat=0, moves=2)
        state, at = referee.state, played.chart.index
        for name, piece in {
            "Music": (0, 5),
            "Derwent": (1, 3),
            "Central Hall": (state.owners[at("Library")], 4),
        }.items():
            state.owners[at(name)], state.levels[at(name)] = piece
        game.refresh()
        for name, seat in (("Goose Lawn", 0), ("Greg's Place", 2), ("Physics", 3), ("Topiary", 1)):
            table.troops.spill(at(name), seat)
        game.step(150)
        referee.dice.rig([7, 4])
        game.play(Move(at("Music"), at("Derwent")))
        game.step(145)
        table.hud.visible = False
        cover = game.screenshot().crop((240, 130, 1040, 580))
        save_cover(cover, "campus")
        table.hud.visible = True
        game.step_until(lambda: table.view.owners[at("Derwent")] == 0)
        tw.VirtualDevices(game.tree)  # a keyboard, for the prompts
        game.step(24)
        game.screenshot().save(IMAGES / "campus.png", optimize=True)


def seawatch() -> None:
    with tw.testing.GameRunner("seawatch", seed=4) as game:
        referee, table = game.referee, game.scene
        tw.VirtualDevices(game.tree)  # so that there are prompts
        bots = [Navigator(referee.rules, seat, "normal", tw.RandomNumberGenerator(seat)) for seat in range(4)]

        def order() -> tuple[int, tw.turns.Command]:
            seat = referee.waiting[0]
            return seat, bots[seat].choose(referee.view(seat), referee.legal(seat))

        while (referee.state.round, referee.state.seat) < (10, 2):
            referee.play(*order())
        game.refresh()
        while (referee.state.round, referee.state.seat) < (11, 2) or referee.state.phase != "sail":
            seat, command = order()
            game.play(command, seat=seat)
            game.step_until(lambda: table.legal)
        game.point(CENTRES[getattr(order()[1], "to", referee.state.ships[2].hex)])
        game.step(90)
        game.screenshot().save(IMAGES / "seawatch.png", optimize=True)
        table.screen.visible = table.marks.visible = False
        save_cover(game.screenshot().crop((104, 20, 1160, 614)), "seawatch")


def playtime() -> None:
    """Two bots play into round 2, and then the first seat aims a turn of its own."""
    from tidewright.scenes.playtime.bot import Child
    from tidewright.scenes.playtime.rules.state import Cheat, Deploy

    teams = ("soldier", "teddy", "dinosaur", "duck", "horse"), ("car", "robot", "jack", "top", "plane")
    with tw.testing.GameRunner("playtime", seed=5, players="human,bot") as game:
        referee, table = game.referee, game.scene
        bots = [Child(referee.rules, seat, "hard", tw.RandomNumberGenerator(seat)) for seat in (0, 1)]
        for seat, team in enumerate(teams):
            referee.play(seat, Deploy(team, (0, 2, 3, 4, 6)))
        while (referee.state.round, referee.state.turn) != (2, 1):
            seat = referee.waiting[0]
            referee.play(seat, decide(bots[seat], referee))
        game.refresh()
        tw.VirtualDevices(game.tree)  # so that prompts name their keys
        game.step(150)
        honest = [one for one in table.legal if not isinstance(one, Cheat)]
        plan = decide(bots[0], cast(Any, SimpleNamespace(view=referee.view, legal=lambda _: honest)))
        table.intent.touch(table.room.sides[0].toys[plan.toy].tile)
        table.intent.touch(plan.to)
        table.inspect(table.intent.chosen.tile)
        table.intent.aim = plan.aim
        game.point((24, 9))
        game.step(300)
        game.screenshot().save(IMAGES / "playtime.png", optimize=True)
        _playtime_cover(game)


def _playtime_cover(game: tw.testing.GameRunner) -> None:
    """The toys close up, as a bucket is poured among them."""
    from tidewright.scenes.playtime.table.effects import Puddle
    from tidewright.scenes.playtime.table.marks import Layer
    from tidewright.systems.render.gl.renderer import renderer

    table, places = game.scene, ((1, 2), (2, 3), (2, 4), (1, 4), (3, 2))
    for side in game.referee.state.sides:
        for toy, (x, y) in zip(side.toys, places, strict=True):
            toy.tile, toy.shield = (6 - x, 6 - y) if toy.seat else (x, y), 0
    game.refresh()
    table.add_child(Puddle(table.rug.place((3, 3)), ()))
    game.step(36)
    for layer in table.find_children(Layer):
        layer.visible = False
    save_cover(renderer().capture(game.tree, (1920, 1080)).crop((592, 300, 1328, 714)), "playtime")


def animation() -> None:
    """The README's: six seconds of a bot match, by the commands that anyone would use."""
    with tempfile.TemporaryDirectory() as folder:
        replay, film = str(Path(folder) / "duel.replay"), str(Path(folder) / "duel.webp")
        for command in (
            [
                "simulate",
                "duel",
                "--seed=7",
                "--players=bot:normal,bot:normal",
                "--ticks=1100",
                "--record",
                replay,
            ],
            ["export", replay, film, "--start=10.5", "--end=16.5", "--size=720x405"],
        ):
            subprocess.run([sys.executable, "-m", "tidewright", *command], check=True)
        (IMAGES / "duel.webp").write_bytes(Path(film).read_bytes())


@contextmanager
def _new_author() -> Iterator[Path]:
    """An empty folder, with none of your own preferences. The tests' helpers work the editor."""
    sys.path.insert(0, str(ROOT))
    with tempfile.TemporaryDirectory() as folder:
        moved = import_module("tests.user_folders").moved_to(Path(folder, "user"))
        os.environ.update(moved, TIDEWRIGHT_HEADLESS="1")
        yield Path(folder)


def tutorial() -> None:
    with _new_author() as folder, import_module("tests.docs.reader").Reader(folder) as reader:
        for name in reader.follow():
            reader.user.move((640, 710))  # off anything that has a tip
            picture = capture(reader.tree) if name == "game" else reader.user.screenshot()
            picture.save(IMAGES / f"tutorial-{name}.webp", quality=90, method=6)
            if name == "game":  # the last
                break


def editor() -> None:
    """A new channel off the river template's first reach, with the water on its way in."""
    with _new_author() as folder:
        project = folder / "river"
        subprocess.run([sys.executable, "-m", "tidewright", "new", project, "--template=river"], check=True)
        with import_module("tests.app.editor.user").User(project / "levels/rapids.toml", (1600, 900)) as user:
            user.choose("Screen layers", "Fold Scenery", "River", "parts")
            for marking in ("Grid", "Outlines", "Camera frame"):
                user.choose("View", marking)
            view = user.bench.viewport.view
            user.drag((800, view.area.end.y + 1), (800, 815))  # less room for Problems
            view.center, view.zoom = tw.Vector2(25.5, 16.6), 21.0
            user.press("2")
            for field, metres in (("Size", "5"), ("Depth", "2.4")):
                user.click(field)
                user.type(metres)
                user.press("Return")
            user.press("p")
            bends = np.array([(15, 14.5), (17, 11.5), (18.8, 8), (20.5, 5.2), (23.5, 3.6), (27.5, 3.6)])
            user.move(user.at(*bends[0]))
            user.button(True)
            for place in np.linspace(bends[:-1], bends[1:], 8, axis=1).reshape(-1, 2):
                user.move(user.at(*place))
                user.wait(1, seconds=0.07)
            user.screenshot().save(IMAGES / "editor.png", optimize=True)


GAMES: dict[str, Callable[[], None]] = {
    "animation": animation,
    "campus": campus,
    "menu": menu,
    "editor": editor,
    "tutorial": tutorial,
    "seawatch": seawatch,
    "sandbox": sandbox,
    "flume": flume,
    "breaker": breaker,
    "duel": duel,
    "playtime": playtime,
    "wake": wake,
    "river": river,
    "duel-pages": duel_pages,
    "duel-board": duel_board,
    "platformer": platformer,
    "icewave": icewave,
    "icewave-board": icewave_board,
}

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("games", nargs="+", choices=GAMES)
    for name in parser.parse_args().games:
        GAMES[name]()

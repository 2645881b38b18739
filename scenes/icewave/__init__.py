"""Icewave: ride a standing river wave that the water solver makes.

What the look may read. It changes none of it.

**Nodes.** The root is `Ride` (a `ride.Versus` or a `ride.Solo`), with the children `Events`, `River` (a
hidden `tw.Water2D` at the origin) and `Look`, which is look.toml.

**Geometry** (river.py), in metres. The banks are walls at x = 0 and `WIDTH` (12). The river enters at
y = `LENGTH` (18) and runs towards y = 0, which is up the screen. Its surface falls from 1.95 to 0.3 at
`TROUGH_Y` (9.8), rises through `POCKET_Y` (7.4) to 1.5 at `CREST_Y` (4.7), and boils on at 1.55.
`resting_surface(y)` gives that profile, which `ride.reach.bend(x)` slides along the river.
The mouse leans from `controls.POINTER_CENTRE`, so the `Camera2D` stays there, about 14 m high. Move the
tilted view with its own `focus`.

**Surfers** (`ride.surfers`, by seat; surfer.py describes each field). Ask again each frame, because a seek
replaces them.

- Pose: `position`, `face_y`, `height`, `heading`, `pitch`, `roll`, `crouch`, and `switched`, which turns the
  rider round. `ahead` and `right` are the board's axes, and `surface` is the water beneath it.
- Balance: `weight` and `pressure` (the water's centre of force) are points of the board, which rest at
  `STANCE`. `lean` is the player's input, `stagger` follows a bump, and `strain` (0 to 1) builds over a bout.
- Motion: `velocity`, `climb`, `flow`, `force`, `lift`, `carve` (-1 to 1) and `spray` (0 to 1).
- State: `phase` (`HELD`, `RIDING`, `AIRBORNE` or `FALLEN`), `phase_time`, and `fall`, a key of `FALLS`.

**Scores** (`ride.scores`, by seat; score.py): `points`, `stake`, `combo`, `combo_time` (out of
`COMBO_TIME`), and the crowd's `excitement` (0 to 1) and `call`.

**The match** (ride.py): `countdown`, `clock`, `time_left` and `practice`, which is set in the tutorial.
`Solo` has `falls`, `run` and `result`, and `Versus` has `wins`, `bout` and `contested`.
`assist.is_assisted(tree)` is the option.

**Surges** (`ride.surges`; surges.py): `x`, `y` and `height`, reaching `HALF_WIDTH` to each side. One is
announced `WARNING` seconds before its water enters, and until then its `y` is beyond `LENGTH`.

**The peak and the ice**: `ride.peak.x` (peak.py), and `ride.floes` (floes.py).

**Signals** (`ride.events`; events.py): `dropped_in`, `jumped`, `landed`, `tricked`, `cashed`, `fell`,
`bumped`, `scraped`, `surged`, `bout_started` and `bout_ended`.
"""

import dataclasses
from pathlib import Path

import tidewright as tw
from tidewright.scenes.icewave import assist, bot, challenges, river, tutorial
from tidewright.scenes.icewave.board import table
from tidewright.scenes.icewave.board import tutorial as board_tutorial
from tidewright.scenes.icewave.board.bot import CardBot
from tidewright.scenes.icewave.board.rules import CardRules
from tidewright.scenes.icewave.contact import ContactSystem
from tidewright.scenes.icewave.controls import ACTIONS, ControlSystem
from tidewright.scenes.icewave.floes import FloeSystem
from tidewright.scenes.icewave.look import match_view  # noqa: F401 - look.toml uses its nodes
from tidewright.scenes.icewave.look.style import PORTRAITS
from tidewright.scenes.icewave.peak import Peak, PeakSystem
from tidewright.scenes.icewave.riding import RidingSystem, WakeSystem
from tidewright.scenes.icewave.surfer import NAMES
from tidewright.scenes.icewave.surges import SurgeSystem
from tidewright.scenes.icewave.tricks import TrickSystem


def ride_plugin(tree: tw.Tree) -> None:
    tree.world.add_resource(Peak())
    stirring = SurgeSystem, PeakSystem, WakeSystem
    for system in (ControlSystem, *stirring, RidingSystem, ContactSystem, FloeSystem, TrickSystem):
        tree.add_system(system())


VERSUS = tw.Game(
    name="icewave",
    title="Icewave",
    mode="versus",
    mode_title="Versus",
    summary="Share a standing river wave, and push the other surfer in.",
    scene="versus.toml",
    seats=NAMES,
    actions=ACTIONS,
    options=(assist.OPTION, river.OPTION),
    plugins=(ride_plugin,),
    bot=bot.SurfBot,
    view=bot.look,
    folder=Path(__file__).parent,
    cover="cover.png",
    seat_icons=PORTRAITS,
    rulebook="rulebook.md",
    tutorial=tw.Tutorial(tutorial.versus_lessons),
    stretch_aspect="expand",
)
SOLO = dataclasses.replace(
    VERSUS,
    mode="solo",
    mode_title="Solo",
    summary="A minute on the wave to win the crowd with carves, airs and spins.",
    scene="solo.toml",
    seats=NAMES[:1],
    cover="solo_cover.png",
    seat_icons=PORTRAITS[:1],
    tutorial=tw.Tutorial(tutorial.solo_lessons, players="human"),
    challenges=challenges.LADDER,
)
BOARD = dataclasses.replace(
    VERSUS,
    mode="board",
    mode_title="Board game",
    summary="Read three cards, place your weight, and ram your rival off the wave.",
    scene="board/board.toml",
    actions=table.ACTIONS,
    options=(),
    plugins=(),
    rules=CardRules,
    bot=CardBot,
    cover="board/cover.png",
    rulebook="board/rulebook.md",
    tutorial=tw.Tutorial(board_tutorial.lessons),
)
GAME = [VERSUS, SOLO, BOARD]

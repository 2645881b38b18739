"""The castle duel: sink or wash away the other castle's ships before five of them arrive."""

from pathlib import Path

import tidewright as tw
from tidewright.scenes.duel import effects, hud, scenery, tuning  # noqa: F401 - duel.toml uses their nodes
from tidewright.scenes.duel.bot import DuelBot, look
from tidewright.scenes.duel.fireballs import FireballSystem
from tidewright.scenes.duel.ships import ArrivalSystem, SailingSystem, SinkingSystem


def duel_plugin(tree: tw.Tree) -> None:
    for system in (SailingSystem(), SinkingSystem(), FireballSystem(), ArrivalSystem()):
        tree.add_system(system)


GAME = tw.Game(
    name="duel",
    title="Castle duel",
    mode="realtime",
    scene="duel.toml",
    seats=tuning.TEAM_NAMES,
    actions={
        "left": ("key:a", "key2:left", "pad:stick_left", "pad:dpad_left"),
        "right": ("key:d", "key2:right", "pad:stick_right", "pad:dpad_right"),
        "fire": ("key:space", "key2:enter", "mouse:left", "pad:a", "pad:right_trigger"),
    },
    plugins=(duel_plugin,),
    bot=DuelBot,
    view=look,
    folder=Path(__file__).parent,
)

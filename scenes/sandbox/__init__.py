"""The sandbox: a bay from above and a flume from the side, in which to try all that water does."""

import dataclasses
from pathlib import Path

import tidewright as tw
from tidewright.scenes.sandbox import effects, hud, scenery  # noqa: F401 - sandbox.toml uses their nodes
from tidewright.scenes.sandbox.bot import Visitor
from tidewright.scenes.sandbox.fireballs import FireballSystem
from tidewright.scenes.sandbox.flume import flume
from tidewright.scenes.sandbox.flume import tutorial as flume_tutorial
from tidewright.scenes.sandbox.flume.bot import Miller
from tidewright.scenes.sandbox.toolbox import actions_for
from tidewright.scenes.sandbox.tools import TOOLS
from tidewright.scenes.sandbox.tutorial import lessons


def sandbox_plugin(tree: tw.Tree) -> None:
    tree.add_system(FireballSystem())


BAY = tw.Game(
    name="sandbox",
    title="Sandbox",
    mode_title="Bay",
    summary="A bay with no goal: splash it, dam it, freeze it, dye it and raise a storm.",
    cover="cover.png",
    seat_icons=("ui/tool_boat.png",),
    rulebook="rulebook.md",
    tutorial=tw.Tutorial(lessons, players="human"),
    scene="sandbox.toml",
    actions=actions_for(TOOLS),
    plugins=(sandbox_plugin,),
    bot=Visitor,
    folder=Path(__file__).parent,
    simulate_ticks=60 * tw.TICK_RATE,
)
FLUME = dataclasses.replace(
    BAY,
    mode="flume",
    mode_title="Flume",
    summary="Water from the side: pour it, wall it in, pull its plugs and make a wave curl.",
    cover="flume/cover.png",
    seat_icons=("ui/tool_ship.png",),
    rulebook="flume/rulebook.md",
    tutorial=tw.Tutorial(flume_tutorial.lessons, players="human"),
    scene="flume/flume.toml",
    actions=actions_for(flume.TOOLS),
    plugins=(),
    bot=Miller,
)
GAME = [BAY, FLUME]

"""The sandbox: a bay in which to try everything that the water does."""

from pathlib import Path

import tidewright as tw
from tidewright.scenes.sandbox import effects, hud, scenery  # noqa: F401 - sandbox.toml uses their nodes
from tidewright.scenes.sandbox.bot import Visitor
from tidewright.scenes.sandbox.fireballs import FireballSystem
from tidewright.scenes.sandbox.tools import TOOLS
from tidewright.scenes.sandbox.tutorial import lessons


def sandbox_plugin(tree: tw.Tree) -> None:
    tree.add_system(FireballSystem())


GAME = tw.Game(
    name="sandbox",
    title="Sandbox",
    summary="A bay with no goal: splash it, dam it, freeze it, dye it and raise a storm.",
    cover="cover.png",
    seat_icons=("ui/tool_boat.png",),
    rulebook="rulebook.md",
    tutorial=tw.Tutorial(lessons, players="human"),
    scene="sandbox.toml",
    actions={
        "left": ("key:a", "key2:left", "pad:stick_left"),
        "right": ("key:d", "key2:right", "pad:stick_right"),
        "down": ("key:s", "key2:down", "pad:stick_down"),
        "up": ("key:w", "key2:up", "pad:stick_up"),
        "fire": ("key:space", "mouse:left", "pad:a", "pad:right_trigger"),
        "other": ("key:x", "mouse:right", "pad:b", "pad:left_trigger"),
        "previous": ("key:q", "mouse:wheel_up", "pad:left_shoulder", "pad:dpad_left"),
        "next": ("key:e", "mouse:wheel_down", "pad:right_shoulder", "pad:dpad_right"),
        **{tool.name: (f"key:{number}",) for number, tool in enumerate(TOOLS, start=1)},
    },
    plugins=(sandbox_plugin,),
    bot=Visitor,
    folder=Path(__file__).parent,
    simulate_ticks=60 * tw.TICK_RATE,
)

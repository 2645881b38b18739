"""Everything cosmetic in Icewave.

Every mode instances stage.toml, calls `Stage.use_river`, and hands `Stage.show` a `Stance` for each rider
each frame. The real-time modes add look.toml, whose `Feeder` does that from the simulation. Only it, the
`Hud` and the `Herald` read the `Ride`.
"""

from tidewright.scenes.icewave.look.feeder import Feeder
from tidewright.scenes.icewave.look.stage import Stage
from tidewright.scenes.icewave.look.style import TEAMS

SEAT_ICONS = tuple(f"icewave/portrait_{team}.png" for team in TEAMS)

__all__ = ["SEAT_ICONS", "Feeder", "Stage"]

"""Everything cosmetic in Icewave.

Every mode instances riverside.toml, calls `Riverside.use_river`, and hands `Riverside.show` a `Stance` for
each rider each frame. The real-time modes add look.toml, whose `MatchView` does that from the simulation.
Only it, the `Hud` and the `Announcer` read the `Ride`.
"""

from tidewright.scenes.icewave.look.match_view import MatchView
from tidewright.scenes.icewave.look.riverside import Riverside
from tidewright.scenes.icewave.look.style import TEAMS

SEAT_ICONS = tuple(f"icewave/portrait_{team}.png" for team in TEAMS)

__all__ = ["SEAT_ICONS", "MatchView", "Riverside"]

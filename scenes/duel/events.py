"""What happens in a duel, as signals. The systems emit them; the rules and the effects listen."""

from __future__ import annotations

import tidewright as tw


class DuelEvents(tw.Node):
    """Each carries a place in the world, then a team."""

    fired = tw.Signal[tw.Vector2, int]()
    splashed = tw.Signal[tw.Vector2, int]()
    ship_sank = tw.Signal[tw.Vector2, int]()
    ship_arrived = tw.Signal[tw.Vector2, int]()
    reloaded = tw.Signal[tw.Vector2, int]()


def events_of(tree: tw.Tree) -> DuelEvents:
    return tree.root.get_node("Duel/Events", DuelEvents)

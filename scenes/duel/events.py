"""What happens in a duel, as signals. The systems emit them; the rules and the effects listen."""

from __future__ import annotations

import tidewright as tw


class DuelEvents(tw.Node):
    """Each carries a place in the world, then a team, unless it says otherwise."""

    fired = tw.Signal[tw.Vector2, int]()
    splashed = tw.Signal[tw.Vector2, int]()
    fizzled = tw.Signal[tw.Vector2, int]()
    """A fireball has met ice or land."""
    reloaded = tw.Signal[tw.Vector2, int]()
    ship_sank = tw.Signal[tw.Vector2, int]()
    ship_arrived = tw.Signal[tw.Vector2, int]()
    backfired = tw.Signal[tw.Vector2, int]()
    """A team has sunk its own ship. It follows `ship_sank`."""
    flooded = tw.Signal[tw.Vector2, int]()
    """A wave has filled another third of a ship."""
    starred = tw.Signal[tw.Vector2, int]()
    star_broke = tw.Signal[tw.Vector2, int]()

    cast = tw.Signal[tw.Vector2, int, int]()
    """Place, team and season, as the button is pressed."""
    struck = tw.Signal[tw.Vector2, int, int]()
    """The same, `specials.WIND_UP` seconds later, as the special takes effect."""
    thawed = tw.Signal[tw.Vector2, float]()
    """The middle of a floe, and its width."""
    pearl_rose = tw.Signal[tw.Vector2]()
    collected = tw.Signal[tw.Vector2, int]()
    """A pearl has become a castle's power."""
    season_turned = tw.Signal[int]()
    """The season whose front is entering from the right."""
    bout_began = tw.Signal[int]()
    """The bout's number, as its ready count starts."""
    bout_ended = tw.Signal[int]()
    """The winning seat, or -1."""


def events_of(tree: tw.Tree) -> DuelEvents:
    return tree.root.get_node("Duel/Events", DuelEvents)

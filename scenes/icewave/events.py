"""What happens on the wave, as signals. The systems emit them; the rules and the effects listen."""

from __future__ import annotations

import tidewright as tw


class RideEvents(tw.Node):
    dropped_in = tw.Signal[int]()
    """A seat is let go, and rides."""
    jumped = tw.Signal[int]()
    landed = tw.Signal[int, float, int]()
    """The seat, its seconds in the air, and its half turns."""
    tricked = tw.Signal[int, str, int]()
    """The seat, the trick's name and its points."""
    cashed = tw.Signal[int, int]()
    """The seat whose combo has ended well, and what it paid."""
    fell = tw.Signal[int, str]()
    """The seat, and a key of `FALLS`."""
    bumped = tw.Signal[tw.Vector2, float]()
    """Where two surfers met, and their closing speed in m/s."""
    scraped = tw.Signal[int, float]()
    """The seat that bounced off a bank, and its speed towards it."""
    surged = tw.Signal[float, float]()
    """A surge is coming: the x of its middle, and its height."""
    bout_started = tw.Signal[int]()
    """Its number, from 1."""
    bout_ended = tw.Signal[int]()
    """The winner's seat, or -1 if both fell at once."""


def events_of(tree: tw.Tree) -> RideEvents:
    return tree.root.get_node("Ride/Events", RideEvents)

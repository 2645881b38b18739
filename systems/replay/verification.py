"""Simulates a replay from tick 0 without snapping to its keyframes."""

from __future__ import annotations

from dataclasses import dataclass

from tidewright.ecs.scene.tree import Tree
from tidewright.systems.replay import format as wire
from tidewright.systems.replay.difference import describe_differences
from tidewright.systems.replay.format import ReplayError
from tidewright.systems.replay.playback import try_tick
from tidewright.systems.replay.reader import Replay
from tidewright.systems.replay.restorer import Restorer


@dataclass(frozen=True)
class Difference:
    after_tick: int
    """The last tick known to agree; -1 if the starting states differ."""
    tick: int
    """The first tick known to differ."""
    detail: str


def verify(replay: Replay, tree: Tree) -> Difference | None:
    """`tree` holds the game at tick 0. It takes jumps, skips gaps, and stops at the first difference.

    What another simulation recorded is compared only at its keyframes, once they have been migrated.
    """
    agreed, restorer = -1, Restorer(replay, tree)
    while True:
        tick = tree.tick
        if not replay.origin(tick).other_simulation:
            if tick in replay.hashes:
                if tree.state_hash() != replay.hash(tick):
                    return Difference(agreed, tick, _explain(replay, tree))
                agreed = tick
            if tick in replay.keyframes and replay.state(wire.KEYFRAME, tick).hash() != tree.state_hash():
                return Difference(min(agreed, tick - 1), tick, _explain(replay, tree))
        elif tick in replay.keyframes:
            if detail := _compare_migrated(replay, tree, restorer):
                return Difference(agreed, tick, f"at the keyframe of tick {tick}, {detail}")
            agreed = tick
        if tick in replay.jumps:
            restorer.restore(wire.JUMP, tick)
        if tick >= replay.ticks:
            return None
        if tick in replay.gaps:
            restorer.restore(wire.JUMP, replay.gaps[tick])
        elif (failure := try_tick(replay, tree)) is not None:
            return Difference(agreed, tick + 1, _raised(failure))


def _compare_migrated(replay: Replay, tree: Tree, restorer: Restorer) -> str:
    """Leaves the tree in the keyframe's state."""
    simulated, tick = tree.snapshot(), tree.tick
    restorer.restore(wire.KEYFRAME, tick)
    if (recorded := tree.snapshot()).hash() != simulated.hash():
        return describe_differences(recorded, simulated) or "other fields share one value"
    if tick in replay.hashes and replay.hash(tick) != replay.state(wire.KEYFRAME, tick).hash():
        return "the stored hash is not that of the stored state"
    return ""


def _raised(error: Exception) -> str:
    return f"the game raised {type(error).__name__} ({wire.printable(str(error))})"


def _explain(replay: Replay, tree: Tree) -> str:
    """Only keyframes hold values, so run on to the next."""
    while tree.tick not in replay.keyframes:
        if tree.tick >= replay.ticks or tree.tick in replay.jumps or tree.tick in replay.gaps:
            return "no keyframe follows, so the field is unknown"
        if (failure := try_tick(replay, tree)) is not None:
            return f"later {_raised(failure)}"
    recorded = replay.state(wire.KEYFRAME, tree.tick)
    try:
        detail = describe_differences(recorded, tree.snapshot())
    except (*wire.MALFORMED, AttributeError) as error:
        problem = f"the keyframe at tick {tree.tick} is corrupt ({error!r:.80})"
        raise ReplayError(f"{replay.path}: {problem}.") from None
    return f"at the keyframe of tick {tree.tick}, {detail or 'the states agree again'}"

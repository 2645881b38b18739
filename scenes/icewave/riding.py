"""The systems that put each board on the solver's water, and its wake into it."""

from __future__ import annotations

import math

import tidewright as tw
from tidewright.scenes.icewave import motion, river
from tidewright.scenes.icewave.assist import help_given, is_assisted
from tidewright.scenes.icewave.events import events_of
from tidewright.scenes.icewave.planing import DENSITY, PROBES, Probe, probe_points
from tidewright.scenes.icewave.surfer import Phase, Surfer, surfers_of

TIPPING_ROLL = 1.1
DIVING_DEPTH, SINKING_DEPTH = 0.5, 0.45
WASHED_Y = river.CREST_Y + 0.1
THROWN_HEIGHT = 0.3
"""A board this far above the water is in the air, though it never jumped."""
JUMP_REST = 0.3
CROOKED, CROOKED_WITH_HELP = 0.7, 1.0
BANK_ROOM = 0.4
BANK_SPEED, BANK_SPEED_WITH_HELP = 1.2, 3.8
"""Slower than this, a board bounces off a bank."""
GRINDING_TIME, RECOVERY_TIME = 1.0, 5.0
"""Knocks against a bank add up, as do seconds along it. They are forgotten over the second time."""
WAKE_TICKS = 3
"""The river moves about a cell in this time, so a wake made more often would be no smoother."""
WAKE_BEHIND, WAKE_SPREAD = 1.2, 0.55
PLOUGHED_AREA = 0.06
"""The m² of furrow that a board leaves when it carries its rider."""


def topple(tree: tw.Tree, surfer: Surfer, cause: str) -> None:
    surfer.enter(Phase.FALLEN)
    surfer.fall = cause
    events_of(tree).fell.emit(surfer.seat, cause)


class RidingSystem(tw.System):
    """Samples the water under every board in one read, moves the boards, and judges landings and falls."""

    stage = tw.Stage.FORCES

    def update(self, delta: float) -> None:
        surfers, assisted, reach = surfers_of(self.tree), is_assisted(self.tree), river.reach_of(self.tree)
        if not surfers:
            return
        found = river.water_of(self.tree).sample([point for one in surfers for point in probe_points(one)])
        probes = list(map(Probe, found.surface.tolist(), found.velocity.tolist(), found.slope.tolist()))
        for index, surfer in enumerate(surfers):
            own = probes[index * len(PROBES) : (index + 1) * len(PROBES)]
            slope, helped = motion.feel_water(surfer, own), help_given(surfer, assisted)
            surfer.phase_time, surfer.bend = surfer.phase_time + delta, reach.bend(surfer.position.x)
            motion.shift_weight(surfer, helped)
            if surfer.phase is Phase.RIDING:
                self._ride(surfer, own, helped, delta)
            elif surfer.phase is Phase.AIRBORNE:
                self._fly(surfer, slope, helped, delta)
            elif surfer.phase is Phase.HELD:
                motion.hold(surfer, slope, delta)
            else:
                motion.drift(surfer, delta)
            self._keep_to_river(surfer, helped, delta)

    def _ride(self, surfer: Surfer, probes: list[Probe], helped: float, delta: float) -> None:
        load = motion.ride(surfer, probes, helped, delta)
        if abs(surfer.roll) > TIPPING_ROLL:
            topple(self.tree, surfer, "tipped")
        elif surfer.surface - surfer.height > SINKING_DEPTH and surfer.flow.length() < 3:
            topple(self.tree, surfer, "sank")
        elif load.nose_depth > DIVING_DEPTH and surfer.flow.length() >= 3:
            topple(self.tree, surfer, "nose")
        elif surfer.face_y < WASHED_Y:
            topple(self.tree, surfer, "washed")
        elif surfer.jump_wanted and surfer.phase_time > JUMP_REST:
            motion.jump(surfer)
            events_of(self.tree).jumped.emit(surfer.seat)
        elif surfer.height - surfer.surface > THROWN_HEIGHT and not load.support:
            surfer.enter(Phase.AIRBORNE)
            surfer.leapt = False

    def _fly(self, surfer: Surfer, slope: tw.Vector2, helped: float, delta: float) -> None:
        motion.fly(surfer, slope, helped, delta)
        if surfer.climb > 0 or surfer.height > surfer.surface:
            return
        seconds, crooked = surfer.phase_time, abs(motion.crookedness(surfer))
        if surfer.face_y < WASHED_Y:
            topple(self.tree, surfer, "washed")
        elif crooked > tw.lerp(CROOKED, CROOKED_WITH_HELP, helped):
            topple(self.tree, surfer, "landing")
        else:
            events_of(self.tree).landed.emit(surfer.seat, seconds, motion.touch_down(surfer))

    def _keep_to_river(self, surfer: Surfer, helped: float, delta: float) -> None:
        (x, y), (across, along) = surfer.position, surfer.velocity
        inside = tw.clamp(x, BANK_ROOM, river.WIDTH - BANK_ROOM)
        if inside == x:
            surfer.grinding = max(surfer.grinding - delta / RECOVERY_TIME, 0.0)
            return
        speed = across * math.copysign(1.0, x - inside)
        surfer.position = tw.Vector2(inside, y)
        if speed > 0:
            surfer.velocity = tw.Vector2(-0.3 * across, along)
        surfer.grinding += delta / GRINDING_TIME + max(speed, 0.0) / tw.lerp(
            BANK_SPEED, BANK_SPEED_WITH_HELP, helped
        )
        if surfer.afloat and surfer.grinding >= 1:
            topple(self.tree, surfer, "bank")
        elif surfer.afloat and speed > 0.5:
            events_of(self.tree).scraped.emit(surfer.seat, speed)


class WakeSystem(tw.System):
    """Gives the water the reaction to its force on each board, and heaps what the board ploughs up on the
    outside of the turn. One kind of change a tick spreads the cost."""

    stage = tw.Stage.DISTURB_WATER

    def update(self, delta: float) -> None:
        riders = [one for one in surfers_of(self.tree) if one.phase is Phase.RIDING and one.lift > 0]
        if not riders:
            return
        water, span = river.water_of(self.tree), WAKE_TICKS * delta
        tails = [one.position + one.flow.normalized() * WAKE_BEHIND for one in riders]
        turn = self.tree.tick % WAKE_TICKS
        if turn == 0:
            water.push(tails, [one.force * (-span / DENSITY) for one in riders])
        elif turn == 1:
            points, volumes = [], []
            for one, tail in zip(riders, tails, strict=True):
                side = one.right * WAKE_SPREAD
                volume = PLOUGHED_AREA * min(one.lift + one.spray, 2.0) * one.flow.length() * span
                points += [tail, tail - side, tail + side]
                volumes += [-volume, volume * (1 + one.carve) / 2, volume * (1 - one.carve) / 2]
            water.displace(points, volumes)
        else:
            outsides = [tail - one.right * (one.carve * 0.4) for one, tail in zip(riders, tails, strict=True)]
            water.add_foam(outsides, [(1.2 + 4 * one.spray) * span for one in riders])

"""Draws the surfers: shadow, wash, board and jointed body."""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import NamedTuple

import tidewright as tw
from tidewright.scenes.icewave.look import skeleton
from tidewright.scenes.icewave.look.lens import BEHIND, FACING, Lens
from tidewright.scenes.icewave.look.skeleton import ARMS, HEAD, HIP, LEGS, NECK, Point3, Stance, dot, moved
from tidewright.scenes.icewave.look.style import FOAM, GOLD, PARCHMENT, TEAMS, draw_text
from tidewright.scenes.icewave.surfer import BOARD_LENGTH, BOARD_WIDTH

STATURE = 1.12
UPWARD, NEARER = (0.0, 0.66, 0.94), (0.0, -0.75, 0.4)
"""On the screen. Riders are seen from lower than the river is, so that they stand tall."""
FORESHORTENED = 0.5
"""From upstream, a board's nose is tipped up towards the viewer."""
SOLID = 0.999
"""Just short of opaque, which spares a polygon its hairline. The rail smooths that edge."""
Ramp = tuple[tw.Color, ...]


def _ramp(*codes: str) -> Ramp:
    return tuple(map(tw.Color.of, codes))


class Kit(NamedTuple):
    legs: Ramp
    arms: Ramp
    gloves: tw.Color
    girth: float
    trailing: Ramp
    """Red's scarf, and Blue's plait."""
    deck: Ramp
    """The rail, the deck and its stripe."""
    widths: tuple[float, ...]
    """The board's half width at each of `STATIONS`."""


STATIONS = (-1.0, -0.93, -0.75, -0.4, 0.0, 0.4, 0.75, 0.93, 1.0)
KITS = (
    Kit(
        _ramp("#2b1c3c", "#6b3450", "#c9766a"), _ramp("#8a2c45", "#e2503f", "#ffb07a"), PARCHMENT, 1.12,
        _ramp("#c98a35", "#ffc857"), _ramp("#b8672f", "#ffd978", "#e2503f"),
        (0.22, 0.56, 0.84, 0.98, 1.0, 0.98, 0.84, 0.56, 0.22),
    ),
    Kit(
        _ramp("#1a2258", "#3052ad", "#8fc3f5"), _ramp("#233a8c", "#3d7fe0", "#b5e2f7"), FOAM, 0.92,
        _ramp("#1c2140", "#4d5675"), _ramp("#6f86b8", "#f4fbf7", "#3d7fe0"),
        (0.02, 0.2, 0.55, 0.88, 1.0, 0.88, 0.55, 0.2, 0.02),
    ),
)  # fmt: skip


def board_outline(seat: int, scale: tw.Point) -> list[tw.Point]:
    """As (right, ahead), in metres times `scale`. Red's board has round ends, and Blue's has points."""
    half_x, half_y = scale[0] * BOARD_WIDTH / 2, scale[1] * BOARD_LENGTH / 2
    side = list(zip(KITS[seat].widths, STATIONS, strict=True))
    return [(way * width * half_x, way * station * half_y) for way in (1, -1) for width, station in side]


_OUTLINES = [board_outline(seat, (1.1, 1.1)) for seat in range(len(KITS))]


class Riders(tw.Node2D):
    cosmetic = True
    stances: Sequence[Stance] = ()
    stature: float = STATURE
    view: Lens = BEHIND

    def figures(self) -> list[Figure]:
        """The further first."""
        stances = sorted(self.stances, key=lambda one: -one.y * self.view.away)
        return [Figure(self.view, stance, tw.get_time(self), self.stature) for stance in stances]

    def _draw(self, canvas: tw.Canvas) -> None:
        for figure in self.figures():
            figure.draw(canvas)


class Ghost(tw.Node2D):
    """A pale outline of a rider."""

    cosmetic = True
    stance: Stance | None = None

    def _draw(self, canvas: tw.Canvas) -> None:
        if self.stance is not None:
            Figure(FACING, self.stance, tw.get_time(self)).draw_ghost(canvas)


class Figure:
    """One rider in one frame."""

    def __init__(self, view: Lens, stance: Stance, time: float, stature: float = STATURE) -> None:
        self.away, self.stance, self.time, self.kit = view.away, stance, time, KITS[stance.seat]
        self.size = view.scale_at(stance.y, stance.surface) * stature
        self.foot = view.on_screen(stance.shown_x, stance.y, stance.surface)
        self.clearance = max(stance.height - stance.surface, 0.0)
        self.origin = self.foot + (0, self.clearance * self.size)
        self.joints = skeleton.pose(stance, time)
        self.axes, self.offset = skeleton.board_frame(stance)
        self.seen = self._seen(self.joints)
        """The joints, on the screen."""

    def _seen(self, points: Sequence[Point3]) -> list[tw.Point]:
        (left, bottom), size, by_y, by_z = (
            self.origin,
            self.size,
            UPWARD[1] if self.away > 0 else -FORESHORTENED,
            UPWARD[2],
        )
        return [(left + x * size, bottom + (y * by_y + z * by_z) * size) for x, y, z in points]

    def _nearness(self, point: Point3) -> float:
        return point[1] * NEARER[1] * self.away + point[2] * NEARER[2]

    def _on_board(self, points: Sequence[tw.Point], above: float = 0.0) -> list[tw.Point]:
        (a, b, c), (d, e, f), up = self.axes
        x, y, z = moved(self.offset, up, above)
        return self._seen([(x + u * a + v * d, y + u * b + v * e, z + u * c + v * f) for u, v in points])

    @property
    def outline(self) -> list[tw.Point]:
        """Of the board, on the screen."""
        return self._on_board(_OUTLINES[self.stance.seat])

    def draw(self, canvas: tw.Canvas) -> None:
        self.canvas = canvas
        if self.stance.fallen < skeleton.PLUNGE_TIME:
            self._draw_shadow()
        self._draw_wash()
        self._draw_board()
        self._draw_body()

    def draw_ghost(self, canvas: tw.Canvas) -> None:
        pale, seen = FOAM.with_alpha(0.4), self.seen
        canvas.draw_polygon(self.outline, pale)
        if self.stance.fallen < skeleton.PLUNGE_TIME:
            for limb in (*ARMS, *LEGS):
                canvas.draw_polyline([seen[joint] for joint in limb], pale, 0.14 * self.size)
            canvas.draw_line(seen[HIP], seen[NECK], pale, 0.36 * self.size)
            head = tw.Vector2(*seen[HEAD])
            canvas.draw_circle(head + (0, 6), 0.17 * self.size, pale)
            draw_text(canvas, "Best", head + (0, 32), 14 * canvas.text_scale, FOAM.with_alpha(0.8))

    def _draw_shadow(self) -> None:
        """Of the body and of the board, cast down and to the left."""
        body, size = (self.joints[LEGS[1][2]], self.joints[HEAD]), self.size
        board = moved((0, 0, 0.1), self.axes[1], -0.7), moved((0, 0, 0.1), self.axes[1], 0.7)
        for ends, girth in ((body, 0.55), (board, 0.75)):
            lift = self.clearance * 0.4
            (x, y), (far_x, far_y) = [
                (x - 0.5 * (z + lift), 0.66 * y * self.away - 0.3 * (z + lift)) for x, y, z in ends
            ]
            middle = self.foot + ((x + far_x) / 2 * size, (y + far_y) / 2 * size)
            length, turn = math.hypot(far_x - x, far_y - y) + girth, math.atan2(far_y - y, far_x - x)
            self.canvas.draw_texture(
                "icewave/shadow.png", middle, (length * size, girth * size), rotation=turn
            )

    def _draw_wash(self) -> None:
        """Water peels from both rails, and most from the outside of a turn."""
        stance = self.stance
        if stance.fallen:
            centre = tw.Vector2(*self._seen([(*self.joints[NECK][:2], 0.0)])[0])
            wide = self.size * 1.5 * min(max(stance.fallen - 0.25, 0.0) * 5, 1.0)
            for side in (-1, 1):
                middle = centre + (side * 0.2 * wide, 0.1 * wide)
                self.canvas.draw_texture("icewave/plume.png", middle, (side * wide, wide * 0.6))
            return
        for side in (-1, 1):
            thrown = max(-side * stance.carve, 0.0)
            flutter = 1 + 0.08 * math.sin(self.time * 37 + side) + 0.06 * math.sin(self.time * 23)
            reach = self.size * (0.62 + 1.9 * thrown) * flutter * (1 - stance.air)
            trailing = 1.75 if self.away > 0 else -0.25
            turn = stance.heading * 0.6 * self.away - side * tw.lerp(trailing, 0.1, min(thrown * 1.6, 1.0))
            ((x, y),) = self._on_board([(side * 0.14, 0.15 - 0.6 * min(thrown * 2, 1.0))])
            sin, cos = 0.4 * reach * math.sin(turn), 0.4 * reach * math.cos(turn)
            centre = tw.Vector2(x + side * cos - sin, y + side * sin + cos)
            self.canvas.draw_texture("icewave/spray.png", centre, (side * reach, reach), rotation=turn)

    def _draw_board(self) -> None:
        canvas, (rail, deck, stripe) = self.canvas, self.kit.deck
        top = self.outline
        edge, light = [*top, top[0]], dot(self.axes[2], (0.6, 0.0, 0.8))
        if upturned := self._nearness(self.axes[2]) < -0.1:
            deck, stripe, light = stripe, deck, 1.0
        canvas.draw_polyline([(x, y - 0.035 * self.size) for x, y in edge], rail, 0.06 * self.size)
        canvas.draw_polygon(top, rail.lerp(deck, tw.clamp(0.35 + 0.8 * light, 0.3, 1.0)).with_alpha(SOLID))
        canvas.draw_polyline(edge, rail.lerp(deck, 0.45), 0.03 * self.size)
        for across in (-0.06, 0.06) if self.stance.seat else (0.0,):
            tail, nose = self._on_board([(across, -0.72), (across, 0.72)])
            canvas.draw_line(tail, nose, stripe, (0.035 if across else 0.11) * self.size)
        if upturned:
            fin = [(0.0, -0.68), (0.0, -0.4)]
            canvas.draw_polygon([*self._on_board(fin), self._on_board(fin, -0.26)[0]], rail)

    @property
    def _trunk_is_dry(self) -> bool:
        return not self.stance.fallen or self.joints[HIP][2] + self.joints[NECK][2] > 0

    def _draw_body(self) -> None:
        joints, kit = self.joints, self.kit
        if not self._trunk_is_dry and joints[HEAD][2] < 0:
            return  # a limb alone above the water would look torn off
        nearness = [self._nearness(joint) for joint in joints]
        middle = (nearness[HIP] + nearness[NECK]) / 2
        for leg in sorted(LEGS, key=lambda limb: nearness[limb[2]]):
            self._draw_limb(leg, kit.legs, (0.2, 0.15), kit.legs[0])
        for arm in ARMS:
            if nearness[arm[1]] < middle:
                self._draw_limb(arm, kit.arms, (0.135, 0.11), kit.gloves)
        self._draw_trunk()
        for arm in ARMS:
            if nearness[arm[1]] >= middle:
                self._draw_limb(arm, kit.arms, (0.135, 0.11), kit.gloves)

    def _draw_limb(self, limb: Sequence[int], ramp: Ramp, widths: Sequence[float], end: tw.Color) -> None:
        """Shade, colour and a rim of light from the upper right. Whatever is under water is left out."""
        seen, dry = [self.seen[joint] for joint in limb], [True] * 3
        if self.stance.fallen:
            joints = [self.joints[joint] for joint in limb]
            seen, dry = self._seen([(x, y, max(z, 0.0)) for x, y, z in joints]), [z > 0 for _, _, z in joints]
        girth = self.size * self.kit.girth
        bones = [(*seen[n], *seen[n + 1], widths[n] * girth) for n in (0, 1) if dry[n] or dry[n + 1]]
        for color, share, shift in zip(ramp, (1.0, 0.72, 0.2), (0.0, 0.09, 0.27), strict=True):
            for x, y, next_x, next_y, width in bones:
                right, up = width * shift, width * shift * 0.7
                self.canvas.draw_line(
                    (x + right, y + up), (next_x + right, next_y + up), color, width * share
                )
        if dry[2]:
            self.canvas.draw_circle(seen[2], widths[1] * girth * 0.62, end)

    def _draw_trunk(self) -> None:
        canvas, stance, team, size = self.canvas, self.stance, TEAMS[self.stance.seat], self.size
        hip, neck, head = (tw.Vector2(*point) for point in self.seen[:3])
        tilt = math.atan2(neck.y - hip.y, neck.x - hip.x) - math.pi / 2
        if self._trunk_is_dry:
            span = self.joints[ARMS[0][0]][0] - self.joints[ARMS[1][0]][0]
            wide, tall = 0.44 + 0.5 * abs(span), 0.18 + 1.25 * hip.distance_to(neck) / size
            torso = f"icewave/torso_{team}.png"
            canvas.draw_texture(torso, hip.lerp(neck, 0.48), (wide * size, tall * size), rotation=tilt)
        if stance.fallen and self.joints[HEAD][2] < 0:
            return
        turned = math.cos(stance.heading) * self.away < -0.2 or stance.fallen or stance.joy > 0.5
        way = math.copysign(1.0, -math.sin(stance.heading) + (-0.2 if stance.seat else 0.2))
        picture = f"icewave/{'face' if turned else 'head'}_{team}.png"
        nod = tilt if stance.fallen else tilt * 0.4
        if stance.seat and turned and not stance.fallen:  # her plait is behind her face
            self._draw_trailing(neck.lerp(head, 0.75))
        canvas.draw_texture(picture, head, (0.52 * size * way, 0.866 * size), rotation=nod)
        if not (stance.fallen or (stance.seat and turned)):
            self._draw_trailing(neck.lerp(head, 0.75 if stance.seat else 0.2))

    def _draw_trailing(self, root: tw.Vector2) -> None:
        (dark, light), stance, size = self.kit.trailing, self.stance, self.size
        way = (0.55 if stance.seat else -0.75) - stance.carve + 0.8 * math.sin(stance.heading)
        across, droop, points = 0.5 * tw.clamp(way, -1, 1), 0.22 - 0.4 * stance.air, []
        for along in (0.0, 0.2, 0.4, 0.6, 0.8, 1.0):
            ripple = 0.06 * math.sin(along * 6 - self.time * 13)
            points.append((root.x + along * across * size, root.y + along * (ripple - droop) * size))
        if not stance.seat:
            self.canvas.draw_line(root - (0.1 * size, 0), root + (0.1 * size, 0), GOLD, 0.1 * size)
        self.canvas.draw_polyline(points, dark, 0.095 * size)
        self.canvas.draw_polyline([(x + 0.5, y + 1) for x, y in points], light, 0.06 * size)

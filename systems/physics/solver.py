"""Moves the rigid bodies, after everything else has moved, and finds who touches whom."""

from __future__ import annotations

from typing import NoReturn

import numpy as np

from tidewright.ecs.scene.system import System
from tidewright.ecs.world.errors import InvalidValueError
from tidewright.ecs.world.schedule import Stage
from tidewright.ecs.world.transform import Transform
from tidewright.systems.physics import joints
from tidewright.systems.physics.body import Body, describe
from tidewright.systems.physics.character import carry_characters
from tidewright.systems.physics.collider import Collider
from tidewright.systems.physics.columns import Columns
from tidewright.systems.physics.contacts import NO_MANIFOLDS, NO_MEMORIES, Contacts
from tidewright.systems.physics.kernels.bodies import FARTHEST
from tidewright.systems.physics.kernels.records import AREA, RIGID
from tidewright.systems.physics.motions import NO_STATES, Motions
from tidewright.systems.physics.protocols import terrains_of
from tidewright.systems.physics.shapes import number
from tidewright.systems.physics.tick import NO_NUMBERS, Tick


class ContactSystem(System):
    """Solves contacts and joints. All that it carries from tick to tick is in the saved state."""

    stage = Stage.MOVE

    def update(self, delta: float) -> None:
        contacts = self.world.resource(Contacts)
        self.world.resource(Motions).bodies = NO_STATES
        if delta <= 0:
            return
        if len(self.world.view(Transform, Collider)):
            self._solve(contacts, delta)
        elif any(map(len, (contacts._memories, contacts.touching, contacts.entered, contacts.exited))):
            contacts._memories = NO_MEMORIES.copy()
            contacts._manifolds = NO_MANIFOLDS.copy()
            contacts._update(NO_NUMBERS)

    def _solve(self, contacts: Contacts, delta: float) -> None:
        terrains = terrains_of(self.tree) if len(self.world.view(Collider, Body)) else []
        tick = Tick(self.world.resource(Columns), contacts._memories, terrains, joints.load(self.tree), delta)
        if entity := tick.unsound():
            self._refuse(entity)
        manifolds, touching = NO_MANIFOLDS.copy(), NO_NUMBERS
        if tick.has(RIGID):
            manifolds, touching = tick.solve(contacts._manifolds)
        events = [(entity, "sleeping_state_changed") for entity in tick.store()]
        events += [(entity, "broken") for entity in joints.store(self.tree, tick.joints, delta)]
        carry_characters(self.tree, delta)
        self.world.resource(Motions).bodies = tick.bodies
        contacts._memories, contacts._manifolds, contacts._events = tick.memories, manifolds, events
        contacts._update(np.concatenate((touching, tick.overlaps())) if tick.has(AREA) else touching)

    def _refuse(self, entity: int) -> NoReturn:
        who, world = describe(self.tree, entity), self.world
        if world.has(entity, Collider):
            number(f"The friction of {who}", world.get(entity, Collider).friction, 0, 100)
            number(f"The bounce of {who}", world.get(entity, Collider).bounce, 0, 1)
        if world.has(entity, Body):
            number(f"The mass of {who}", world.get(entity, Body).mass, 0, 1e12, " kg")
            number(f"The inertia of {who}", world.get(entity, Body).inertia, 0, 1e18)
        raise InvalidValueError(f"The transform or velocity of {who} is NaN, or beyond {FARTHEST:g}.")

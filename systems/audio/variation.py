"""Small differences between the plays of one sound."""

from __future__ import annotations

from random import Random

from tidewright.ecs.world import maths
from tidewright.ecs.world.errors import InvalidValueError
from tidewright.systems.audio.buses import db_to_linear

_rng = Random()  # not the tree's, or what is drawn would depend on whether there is a speaker


def check_variation(pitch: float, volume_db: float) -> None:
    if not 1 <= pitch <= 16:
        raise InvalidValueError(f"random_pitch is a factor from 1 to 16, such as 1.1, not {pitch!r}.")
    if not 0 <= volume_db <= 40:
        raise InvalidValueError(f"random_volume_offset_db is from 0 to 40, not {volume_db!r}.")


def varied(pitch: float, volume_db: float) -> tuple[float, float]:
    """Factors for one play's pitch and volume. Each is as likely to be above 1 as below."""
    return maths.pow(pitch, _rng.uniform(-1, 1)), db_to_linear(volume_db * _rng.uniform(-1, 1))

"""Sounds that need no node."""

from __future__ import annotations

from pathlib import Path

from tidewright.ecs.scene.node import ProcessMode
from tidewright.ecs.scene.tree import active_tree
from tidewright.ecs.world.errors import InvalidValueError
from tidewright.ecs.world.vector import Point, Vector2
from tidewright.systems.audio.buses import db_to_linear
from tidewright.systems.audio.player import AudioStreamPlayer, Mixer, is_opening
from tidewright.systems.audio.positional import MAX_DISTANCE, AudioStreamPlayer2D, from_listener
from tidewright.systems.audio.variation import check_variation
from tidewright.systems.storage.files import Files


def play_sound(
    stream: str,
    volume_db: float = 0.0,
    pitch_scale: float = 1.0,
    *,
    position: Point | None = None,
    max_distance: float = MAX_DISTANCE,
    bus: str = "Effects",
    max_polyphony: int = 4,
    random_pitch: float = 1.0,
    random_volume_offset_db: float = 0.0,
) -> None:
    """Play a sound once, in the running tree. It outlasts its caller. A name with no suffix is a WAV file's.

    With a `position` in the world, it is heard as from an `AudioStreamPlayer2D` there.
    Beyond `max_polyphony` plays of one file, the oldest is cut off. A pause holds only earlier sounds.
    """
    tree, stream = active_tree(), stream if Path(stream).suffix else f"{stream}.wav"
    # A wrong name, volume or place fails with no speaker too, so any test notices.
    tree.world.resource(Files).find(stream)
    db_to_linear(volume_db)
    check_variation(random_pitch, random_volume_offset_db)
    try:
        place = None if position is None else Vector2(float(position[0]), float(position[1]))
    except (TypeError, ValueError, LookupError):
        raise InvalidValueError(f"A sound's position is two numbers, not {position!r}.") from None

    def start() -> None:
        if place is None:
            player = AudioStreamPlayer()
        elif from_listener(tree, place)[0].length() < max_distance:
            player = AudioStreamPlayer2D(position=place, max_distance=max_distance)
        else:
            return  # or it would cut off one that is heard
        group = f"tw.one_shots:{stream}"
        player.stream, player.volume_db, player.pitch_scale, player.bus = stream, volume_db, pitch_scale, bus
        player.random_pitch, player.random_volume_offset_db = random_pitch, random_volume_offset_db
        player.process_mode = ProcessMode.ALWAYS if tree.paused else ProcessMode.INHERIT
        player.add_to_group(group)
        player.finished.connect(player.queue_free)
        tree.root.add_child(player).play()
        for oldest in tree.get_nodes_in_group(group)[::-1][max_polyphony:]:
            oldest.free()

    if (mixer := tree.world.resource(Mixer)).speaker is not None:
        start()
    elif is_opening(tree):
        mixer.opening.append(start)

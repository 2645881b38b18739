"""A speaker that notes what it is given."""

from tidewright.systems.audio.player import Mixer


def listen(tree):
    """The names of the sounds that the tree starts from now on, such as "splash"."""
    names = []

    class Voice:
        playing = True

        def __init__(self, path, *settings):
            names.append(path.stem)

        def set_volume(self, value=None): ...

        set_pan = set_paused = stop = set_volume

    tree.world.resource(Mixer).speaker = Voice
    return names
